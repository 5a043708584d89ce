//! A terrain with all its files read.

use std::collections::{BTreeMap, btree_map};

use loftworks_voxel::Slot;

use crate::error::FileError;
use crate::folders::{FileTree, ModFolders, PALETTES, TEMPLATES, block_files, set_files};
use crate::formats::{Block, FixedSize, FormatError, GamePalette, PackedSprites, Pixels, Record, RouteNode, Templates};
use crate::needs::{BLANKS, MasterMod, TerrainNeeds};
use crate::notes::Notes;
use crate::rules::yaml::{YamlNode, mapping, text};
use crate::rules::{BlockRule, DEPLOYMENTS, McdPatch, Ruleset, SCRIPTS, TerrainRule};
use crate::{Error, Selection, names};

/// A map holds this many tiles.
const MAX_RECORDS: usize = loftworks_voxel::Tileset::MAX_TILES;

#[derive(Debug)]
pub(crate) struct RecordSet {
    /// As the ruleset spells it.
    pub name: String,
    /// With the patches applied.
    pub records: Vec<Record>,
    pub sprites: PackedSprites,
    pub patch: McdPatch,
    /// The names of its MCD, PCK and TAB; none if it is a stand-in.
    pub files: Option<[String; 3]>,
}

#[derive(Debug)]
pub(crate) struct BlockFiles {
    pub cells: Block,
    pub nodes: Vec<RouteNode>,
    /// The names of its MAP and RMP.
    pub files: [String; 2],
}

#[derive(Debug)]
pub(crate) struct TerrainFiles {
    pub needs: TerrainNeeds,
    /// All that the folders have.
    pub rules: Ruleset,
    /// By the spelling that tiles' names have.
    pub sets: BTreeMap<String, RecordSet>,
    /// By their names in lower case.
    blocks: BTreeMap<String, BlockFiles>,
    pub templates: Templates,
    pub palette: GamePalette,
    /// Every binary file that was read.
    pub files: FileTree,
}

/// Reads files, and keeps a copy of each.
struct CopyingReader<'a> {
    folders: &'a ModFolders<'a>,
    files: FileTree,
}

impl CopyingReader<'_> {
    /// The file's own spelling of its name, and what `parse` makes of it.
    fn read<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> Result<T, FormatError>,
    ) -> Result<(String, T), Error> {
        let file = self.folders.find(name).ok_or_else(|| Error::file(name, FileError::Missing))?;
        let bytes = self.folders.read(file)?;
        let parsed = parse(&bytes).map_err(|cause| file.error(cause))?;
        // One spelling of each folder, so that the files of several mods can share them.
        let (folder, rest) = file.name.split_once('/').unwrap_or_default();
        let name = format!("{}/{rest}", folder.to_uppercase());
        self.files.insert(name.clone(), bytes);
        Ok((name, parsed))
    }

    fn set(&mut self, name: &str, ruleset: &Ruleset, notes: &mut Notes) -> Result<RecordSet, Error> {
        let is_absent = set_files(name).iter().any(|file| self.folders.find(file).is_none());
        let mut set = if is_absent && name.eq_ignore_ascii_case(BLANKS) {
            RecordSet::blanks()
        } else {
            self.unpatched_set(name, notes)?
        };
        set.patch = McdPatch::find(ruleset, name)?;
        set.patch.apply(name, &mut set.records, notes)?;
        Ok(set)
    }

    fn unpatched_set(&mut self, name: &str, notes: &mut Notes) -> Result<RecordSet, Error> {
        let [wanted_mcd, pck, tab] = set_files(name);
        let (mcd, records) = self.read(&wanted_mcd, read_records)?;
        if !self.files[&mcd].len().is_multiple_of(Record::BYTES) {
            notes.add("files", "an incomplete last record is ignored in", &wanted_mcd);
        }
        let (tab, offsets) = self.read(&tab, |bytes| Ok(bytes.to_vec()))?;
        let (pck, sprites) = self.read(&pck, |bytes| Ok(PackedSprites::read(bytes, &offsets)))?;
        if sprites.is_cut_short() {
            notes.add("files", "the last sprite is cut short in", &pck);
        }
        Ok(RecordSet {
            name: name.to_owned(),
            records,
            sprites,
            patch: McdPatch::default(),
            files: Some([mcd, pck, tab]),
        })
    }

    fn block(&mut self, rule: &BlockRule, notes: &mut Notes) -> Result<BlockFiles, Error> {
        let [map, rmp] = block_files(&rule.name);
        let (map, cells) = self.read(&map, Block::read)?;
        let (rmp, nodes) = self.read(&rmp, |bytes| Ok(RouteNode::read_all(bytes)))?;
        let is_as_ruled = [cells.size().width(), cells.size().depth()] == rule.size;
        if !is_as_ruled {
            notes.add("files", "the ruleset gives another size, which the game refuses, for", &map);
        }
        if cells.surplus_cells() < 0 {
            notes.add("files", "cells are left empty at the early end of", &map);
        }
        if cells.surplus_cells() > 0 {
            notes.add("files", "cells past the block's size are ignored in", &map);
        }
        Ok(BlockFiles { cells, nodes, files: [map, rmp] })
    }
}

fn read_records(bytes: &[u8]) -> Result<Vec<Record>, FormatError> {
    match bytes.len() / Record::BYTES {
        1..MAX_RECORDS => Ok(Record::read_all(bytes)),
        count => Err(FormatError::RecordCount { count, limit: MAX_RECORDS }),
    }
}

impl RecordSet {
    /// Stands in for the game's first set.
    fn blanks() -> Self {
        let is_ground = |x: usize, y: usize| (2 * x).abs_diff(31) + 2 * (2 * y).abs_diff(63) <= 34;
        let soot = |at: usize| [13, 14, 14, 174, 173][(at * at / 7 + at / 32) % 5];
        let scorched: Pixels = std::array::from_fn(|at| if is_ground(at % 32, at / 32) { soot(at) } else { 0 });
        let mut sprites = PackedSprites::default();
        let nothing = [sprites.add(&PackedSprites::BLANK).unwrap_or(0); 8];
        let scorched = [sprites.add(&scorched).unwrap_or(0); 8];
        let floor = Record { costs: [4; 3], ..Record::new(Slot::Floor) };
        let mut earth = Record { frames: scorched, ..floor.clone() };
        earth.layers[0] = Templates::FULL;
        let records = vec![Record { frames: nothing, no_floor: 1, ..floor }, earth];
        Self { name: BLANKS.to_owned(), records, sprites, patch: McdPatch::default(), files: None }
    }
}

impl TerrainFiles {
    pub fn read(folders: &ModFolders<'_>, selection: &Selection, notes: &mut Notes) -> Result<Self, Error> {
        let ruleset = Ruleset::read(folders);
        let needs = TerrainNeeds::new(folders, &ruleset, &MasterMod::of(folders), selection, notes)?;
        if needs.lacks.iter().any(|lack| !lack.has_stand_in) {
            return Err(Error::Lacks { terrain: needs.terrains[0].name.clone(), lacks: needs.lacks });
        }
        for lack in &needs.lacks {
            notes.add("missing", &format!("a stand-in is used for what is usually in {}", lack.usually_in), &lack.name);
        }
        for problem in &ruleset.problems {
            notes.add("ruleset", "left out, since it cannot be read", problem);
        }
        for name in ruleset.custom_palettes() {
            notes.add("unsupported", "`customPalettes` are not applied", name);
        }

        let mut reader = CopyingReader { folders, files: FileTree::new() };
        let mut sets = BTreeMap::new();
        let mut blocks = BTreeMap::new();
        for terrain in &needs.terrains {
            terrain.note_unused(notes);
            for name in &terrain.sets {
                if let btree_map::Entry::Vacant(entry) = sets.entry(names::set(name)) {
                    entry.insert(reader.set(name, &ruleset, notes)?);
                }
            }
            for rule in &terrain.blocks {
                blocks.insert(rule.name.to_lowercase(), reader.block(rule, notes)?);
            }
        }
        let templates = reader.read(folders.templates().map_or(TEMPLATES[1], |file| &file.name), Templates::read)?.1;
        let palette = match folders.find(PALETTES) {
            Some(_) => reader.read(PALETTES, GamePalette::read)?.1,
            None => GamePalette::own(),
        };
        Ok(Self { needs, rules: ruleset, sets, blocks, templates, palette, files: reader.files })
    }

    pub fn own(&self) -> &TerrainRule {
        &self.needs.terrains[0]
    }

    pub fn block(&self, rule: &BlockRule) -> &BlockFiles {
        &self.blocks[&rule.name.to_lowercase()]
    }

    /// The set and index of each of a terrain's records, in the order that its blocks number them.
    pub fn records<'a>(&'a self, terrain: &'a TerrainRule) -> impl Iterator<Item = (&'a RecordSet, usize)> {
        let sets = terrain.sets.iter().map(|name| &self.sets[&names::set(name)]);
        sets.flat_map(|set| (0..set.records.len()).map(move |index| (set, index)))
    }

    /// The deployment, or else the terrain or vessel.
    pub fn name(&self) -> &str {
        self.needs.deployment.as_ref().map_or(&self.own().name, |deployment| &deployment.name)
    }

    /// Just the entries that the terrain needs, as they were merged.
    pub fn entries(&self) -> Vec<(&'static str, yaml_rust2::Yaml)> {
        let terrains = self.needs.terrains.iter().map(|terrain| terrain.owner.entry(&terrain.name, terrain.to_yaml()));
        let mut entries: Vec<_> = terrains.collect();
        if let Some(script) = &self.needs.script {
            entries.push(script_entry(&script.name, script.nodes.iter().filter_map(YamlNode::to_yaml).collect()));
        }
        entries.extend(self.sets.values().filter_map(|set| set.patch.to_yaml(&set.name, &set.records, &set.records)));
        entries.extend(self.needs.deployment.iter().map(|deployment| (DEPLOYMENTS, deployment.to_yaml())));
        entries
    }
}

pub(crate) fn script_entry(name: &str, commands: Vec<yaml_rust2::Yaml>) -> (&'static str, yaml_rust2::Yaml) {
    (SCRIPTS, mapping([("type", Some(text(name))), ("commands", Some(yaml_rust2::Yaml::Array(commands)))]))
}

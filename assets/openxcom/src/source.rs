//! A terrain with all its files read.

use std::collections::{BTreeMap, btree_map};

use crate::error::FileError;
use crate::folders::{FileTree, ModFolders, TEMPLATES, block_files};
use crate::formats::{Block, FixedSize, FormatError, GamePalette, RouteNode, Templates};
use crate::needs::{MasterMod, TerrainNeeds};
use crate::notes::Notes;
use crate::origin::{Edition, Origin};
use crate::record_set::RecordSet;
use crate::rules::yaml::{YamlNode, mapping, text};
use crate::rules::{BlockRule, DEPLOYMENTS, Ruleset, SCRIPTS, TerrainRule};
use crate::{Error, Selection, names};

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
    pub edition: Edition,
    /// By the spelling that tiles' names have.
    pub sets: BTreeMap<String, RecordSet>,
    /// By the terrain's key.
    added_sets: BTreeMap<String, Vec<String>>,
    /// By their names in lower case.
    blocks: BTreeMap<String, BlockFiles>,
    pub templates: Templates,
    pub palette: GamePalette,
    /// Every binary file that was read.
    pub files: FileTree,
}

/// Reads a mod's files, and keeps a copy of each.
pub(crate) struct SourceReader<'a> {
    pub folders: &'a ModFolders<'a>,
    pub rules: &'a Ruleset,
    pub origin: &'a Origin,
    pub notes: &'a mut Notes,
    pub files: FileTree,
}

impl<'a> SourceReader<'a> {
    pub fn new(folders: &'a ModFolders<'a>, rules: &'a Ruleset, origin: &'a Origin, notes: &'a mut Notes) -> Self {
        Self { folders, rules, origin, notes, files: FileTree::new() }
    }

    /// The file's own spelling of its name, and what `parse` makes of it.
    pub fn read<T>(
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

    pub fn palette(&mut self, depth: u8) -> Result<GamePalette, Error> {
        let Some(file) = self.folders.palette(depth) else { return Ok(GamePalette::own()) };
        Ok(self.read(&file.name, GamePalette::read)?.1)
    }

    pub fn templates(&mut self) -> Result<Templates, Error> {
        let name = self.folders.templates().map_or(TEMPLATES[1], |file| &file.name);
        let mut templates = self.read(name, Templates::read)?.1;
        templates.is_stand_in = name.eq_ignore_ascii_case(TEMPLATES[2]);
        Ok(templates)
    }

    fn block(&mut self, rule: &BlockRule) -> Result<BlockFiles, Error> {
        let [map, rmp] = block_files(&rule.name);
        let (map, cells) = self.read(&map, Block::read)?;
        let (rmp, nodes) = self.read(&rmp, |bytes| Ok(RouteNode::read_all(bytes)))?;
        let is_as_ruled = [cells.size().width(), cells.size().depth()] == rule.size;
        if !is_as_ruled {
            self.notes.add("files", "the ruleset gives another size, which the game refuses, for", &map);
        }
        if cells.surplus_cells() < 0 {
            self.notes.add("files", "cells are left empty at the early end of", &map);
        }
        if cells.surplus_cells() > 0 {
            self.notes.add("files", "cells past the block's size are ignored in", &map);
        }
        Ok(BlockFiles { cells, nodes, files: [map, rmp] })
    }

    pub fn terrain(mut self, selection: &Selection) -> Result<TerrainFiles, Error> {
        let needs = TerrainNeeds::new(self.folders, self.rules, &MasterMod::of(self.folders), selection, self.notes)?;
        if needs.lacks.iter().any(|lack| !lack.has_stand_in) {
            return Err(Error::Lacks { terrain: needs.terrains[0].name.clone(), lacks: needs.lacks });
        }
        for lack in &needs.lacks {
            self.notes.add(
                "missing",
                &format!("a stand-in is used for what is usually in {}", lack.usually_in),
                &lack.name,
            );
        }
        for problem in &self.rules.problems {
            self.notes.add("ruleset", "left out, since it cannot be read", problem);
        }
        for name in self.rules.custom_palettes() {
            self.notes.add("unsupported", "`customPalettes` are not applied", name);
        }

        let added_sets = self.origin.added_sets.clone();
        let mut sets = BTreeMap::new();
        let mut blocks = BTreeMap::new();
        for terrain in &needs.terrains {
            terrain.note_unused(self.notes);
            for name in terrain.sets.iter().chain(added_sets.get(&terrain.key()).into_iter().flatten()) {
                if let btree_map::Entry::Vacant(entry) = sets.entry(names::set(name)) {
                    entry.insert(self.set(name)?);
                }
            }
            for rule in &terrain.blocks {
                blocks.insert(rule.name.to_lowercase(), self.block(rule)?);
            }
        }
        let templates = self.templates()?;
        let palette = self.palette(needs.depth())?;
        Ok(TerrainFiles {
            needs,
            edition: self.rules.edition,
            sets,
            added_sets,
            blocks,
            templates,
            palette,
            files: self.files,
        })
    }
}

impl TerrainFiles {
    pub fn own(&self) -> &TerrainRule {
        &self.needs.terrains[0]
    }

    pub fn block(&self, rule: &BlockRule) -> &BlockFiles {
        &self.blocks[&rule.name.to_lowercase()]
    }

    /// The set and index of each record, in the order that the terrain's blocks numbered them when they were imported.
    pub fn imported_records<'a>(&'a self, terrain: &'a TerrainRule) -> impl Iterator<Item = (&'a RecordSet, usize)> {
        let sets = terrain.sets.iter().map(|name| &self.sets[&names::set(name)]);
        sets.flat_map(|set| (0..set.imported.len()).map(move |index| (set, index)))
    }

    /// A terrain's sets as it has them now, each under the name that it gives.
    pub fn sets_of<'a>(&'a self, terrain: &'a TerrainRule) -> impl Iterator<Item = (&'a String, &'a RecordSet)> {
        let names = terrain.sets.iter().chain(self.added_sets.get(&terrain.key()).into_iter().flatten());
        names.map(|name| (name, &self.sets[&names::set(name)]))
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
        entries.extend(self.sets.values().filter_map(|set| set.patch.to_yaml(&set.name, &set.imported, &set.imported)));
        entries.extend(self.needs.deployment.iter().map(|deployment| (DEPLOYMENTS, deployment.to_yaml())));
        entries
    }
}

pub(crate) fn script_entry(name: &str, commands: Vec<yaml_rust2::Yaml>) -> (&'static str, yaml_rust2::Yaml) {
    (SCRIPTS, mapping([("type", Some(text(name))), ("commands", Some(yaml_rust2::Yaml::Array(commands)))]))
}

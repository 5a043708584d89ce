//! One terrain's blocks, with the sets that they need.
//!
//! Sections are read twice, first for the records that they need and then to be written, so that only one is held as a
//! map at a time.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Catalogue, Kind};
use loftworks_voxel::{Cell, Map, Orient, Place, Size, Slot};

use super::limits::{GameLimit, SectionsToCut};
use super::records::RecordMaker;
use super::script::{BlockRow, TerrainScript};
use super::sets::{NUMBERS, RecordDrafts, RecordOverflow};
use super::slots::{TurnedTile, bare_ground, fixed_map, in_game_slots};
use super::{OriginalTerrain, routes};
use crate::error::FileError;
use crate::folders::{FileTree, block_files, set_files};
use crate::formats::{Block, FixedSize, Record, RouteNode};
use crate::needs::BLANKS;
use crate::notes::Notes;
use crate::origin::Edition;
use crate::rules::{BlockRule, TerrainRule};
use crate::source::{BlockFiles, TerrainFiles};
use crate::{Error, names};

/// The records of the game's first set.
pub(super) const BLANK_RECORDS: usize = 2;
/// How many sections a limit's message names.
const CUTS_NAMED: usize = 6;

/// For each turned tile, the sections that have it.
type TileUsers<'a> = BTreeMap<TurnedTile, BTreeSet<&'a str>>;

/// A row of the table as the ruleset will list it.
pub(super) struct ExportedBlock<'a> {
    pub name: String,
    pub size: Size,
    pub groups: Vec<i32>,
    pub rule: Option<&'a BlockRule>,
}

pub(super) struct ExportedTerrain<'a> {
    /// What the location calls it.
    pub key: String,
    pub name: String,
    pub rule: Option<&'a TerrainRule>,
    /// Each with its number of records.
    pub sets: Vec<(String, usize)>,
    pub blocks: Vec<ExportedBlock<'a>>,
    /// Where each turned tile is among all the sets' records.
    pub numbers: BTreeMap<TurnedTile, usize>,
    /// For each number that its blocks had when they were imported, that of the same record now.
    renumbered: Vec<usize>,
}

impl<'a> ExportedTerrain<'a> {
    /// With only the game's first set. `own_name` is that of the location's own terrain.
    fn new(own_name: &str, key: &str) -> Self {
        let name = if key.is_empty() {
            own_name.to_owned()
        } else {
            names::plain(&format!("{own_name}_{key}")).to_uppercase()
        };
        Self {
            key: key.to_owned(),
            name,
            rule: None,
            sets: vec![(BLANKS.to_owned(), BLANK_RECORDS)],
            blocks: Vec::new(),
            numbers: BTreeMap::new(),
            renumbered: Vec::new(),
        }
    }

    /// Takes the name and sets of the imported terrain with its key, if there is one.
    fn take_imported_sets(&mut self, source: &'a TerrainFiles, catalogue: &Catalogue) {
        let terrains = &source.needs.terrains;
        let Some(position) = (0..terrains.len()).find(|&position| source.needs.key(position) == self.key) else {
            return;
        };
        let rule = &terrains[position];
        self.name = rule.name.clone();
        self.rule = Some(rule);
        let mut number = 0;
        self.sets.clear();
        for (position, (name, set)) in source.sets_of(rule).enumerate() {
            self.sets.push((name.clone(), set.records.len()));
            if position < rule.sets.len() {
                self.renumbered.extend(number..number + set.imported.len());
            }
            for index in 0..set.records.len() {
                if let Ok(tile) = catalogue.current_name(Kind::Tile, &names::tile(name, index))
                    && number > 0
                {
                    self.numbers.entry(TurnedTile::unturned(tile)).or_insert(number);
                }
                number += 1;
            }
        }
    }

    fn record_count(&self) -> usize {
        self.sets.iter().map(|(_, records)| records).sum()
    }

    /// What a block holds for a tile; 0 is empty.
    fn number(&self, tile: Option<&TurnedTile>) -> u8 {
        tile.map_or(0, |tile| self.numbers[tile] as u8)
    }

    /// The rule for the next listing of an imported block. One that is listed twice has other keys each time.
    fn next_rule(&self, first: &'a BlockRule) -> &'a BlockRule {
        let earlier = self.blocks.iter().filter(|block| block.name == first.name).count();
        let rules = self.rule.map_or(&[][..], |terrain| &terrain.blocks);
        rules.iter().filter(|rule| rule.name.eq_ignore_ascii_case(&first.name)).nth(earlier).unwrap_or(first)
    }
}

/// A section in the game's slots.
struct SectionParts {
    map: Map,
    parts: BTreeMap<Place, TurnedTile>,
}

impl SectionParts {
    fn new(row: &BlockRow, maker: &RecordMaker<'_>, notes: &mut Notes) -> Result<Self, Error> {
        let catalogue = maker.catalogue;
        let name = &row.entry.section;
        let section = &catalogue.kit().sections[name];
        Block::check_sides(section.size).map_err(|cause| GameLimit::BlockSides { section: name.clone(), cause })?;
        let map = fixed_map(catalogue.kit(), section, row.orient, notes)
            .and_then(|map| if row.is_bare { bare_ground(&map) } else { Some(map) })
            .ok_or_else(|| Error::file(name, FileError::NoMap))?;
        let parts = in_game_slots(&map, name, maker.project, maker.records, notes);
        Ok(Self { map, parts })
    }

    /// Whether units stand on something over an impassable floor.
    fn has_bridge(&self) -> bool {
        let is_impassable = |cell: Cell| self.map.tile(cell.at(Slot::Floor)).is_some_and(|floor| !floor.is_passable());
        self.map.size().cells().any(|cell| self.map.can_stand(cell) && is_impassable(cell))
    }
}

/// The block that a section was imported from.
struct ImportedBlock<'a> {
    rule: &'a BlockRule,
    files: &'a BlockFiles,
    /// The section as it was then.
    map: Map,
}

/// Adds terrains' sets and blocks to a mod's files.
pub(super) struct TerrainWriter<'a, 'b> {
    script: &'a TerrainScript,
    original: Option<&'a OriginalTerrain>,
    maker: &'b mut RecordMaker<'a>,
    files: &'b mut FileTree,
    /// The names of the mod's sets and blocks.
    names: names::UniqueNames,
    /// The files of blocks that have been written, or whose imported bytes have been changed.
    rewritten: BTreeSet<String>,
}

impl<'a, 'b> TerrainWriter<'a, 'b> {
    pub fn new(
        script: &'a TerrainScript,
        original: Option<&'a OriginalTerrain>,
        maker: &'b mut RecordMaker<'a>,
        files: &'b mut FileTree,
    ) -> Self {
        let mut names = names::UniqueNames::default();
        names.reserve(BLANKS);
        for (stem, _) in files.keys().filter_map(|file| file.split_once('/')?.1.rsplit_once('.')) {
            names.reserve(stem);
        }
        for name in original.and_then(|original| original.origin.as_ref()).into_iter().flat_map(|origin| &origin.taken)
        {
            names.reserve(name);
        }
        Self { script, original, maker, files, names, rewritten: BTreeSet::new() }
    }

    /// `key` is what the location calls the terrain, and `own_name` is the name of the location's own.
    pub fn write(&mut self, own_name: &str, key: &str) -> Result<ExportedTerrain<'a>, Error> {
        let mut terrain = ExportedTerrain::new(own_name, key);
        if let Some(original) = self.original {
            terrain.take_imported_sets(&original.source, self.maker.catalogue);
        }
        let rows: Vec<&BlockRow> = self.script.rows.iter().filter(|row| row.entry.terrain == key).collect();
        let users = self.tiles_without_records(&terrain, &rows)?;
        self.add_sets(&mut terrain, &users)?;

        let distinct: BTreeMap<_, _> =
            rows.iter().map(|&row| ((&row.entry.section, row.orient, row.is_bare), row)).collect();
        let mut written = BTreeMap::new();
        let steps = TaskSteps::of("Writing the blocks", distinct.len());
        for (key @ (section, ..), row) in distinct {
            steps.take();
            let heights = rows.iter().filter(|row| row.entry.section == *section).filter_map(|row| row.entry.height);
            written.insert(key, self.write_block(&terrain, row, heights.max().unwrap_or(0))?);
        }
        for row in rows {
            let block = &written[&(&row.entry.section, row.orient, row.is_bare)];
            let rule = block.rule.map(|first| terrain.next_rule(first));
            let groups = row.entry.groups.clone();
            terrain.blocks.push(ExportedBlock { name: block.name.clone(), size: block.size, groups, rule });
        }
        Ok(terrain)
    }

    fn tiles_without_records(
        &mut self,
        terrain: &ExportedTerrain<'_>,
        rows: &[&'a BlockRow],
    ) -> Result<TileUsers<'a>, Error> {
        let mut users = TileUsers::new();
        for row in rows {
            let name = row.entry.section.as_str();
            let mut notes = std::mem::take(&mut self.maker.notes);
            let section = SectionParts::new(row, self.maker, &mut notes)?;
            self.maker.notes = notes;
            if section.has_bridge() && self.imported_block(&terrain.key, name).is_none() {
                let lost = "the game lets nobody walk on what stands on an impassable floor, as a boat on water, in";
                self.maker.notes.add("tiles", lost, name);
            }
            for tile in section.parts.into_values() {
                if terrain.numbers.get(&tile).is_none_or(|&number| number >= NUMBERS) {
                    users.entry(tile).or_default().insert(name);
                }
            }
        }
        Ok(users)
    }

    fn add_sets(&mut self, terrain: &mut ExportedTerrain<'_>, users: &TileUsers<'_>) -> Result<(), Error> {
        let mut drafts = RecordDrafts::default();
        for tile in users.keys() {
            drafts.add(tile, self.maker)?;
        }
        for command in self.script.commands.iter().filter(|command| tunnel_terrain(command) == terrain.key) {
            for tile in command
                .tile_names()
                .map(|tile| TurnedTile::unturned(tile))
                .filter(|tile| !terrain.numbers.contains_key(tile))
            {
                drafts.add(&tile, self.maker)?;
            }
        }
        let first = terrain.record_count();
        let room = NUMBERS.saturating_sub(first);
        let sets = drafts.pack(room, self.maker)?.map_err(|overflow| too_many(&terrain.name, overflow, room, users))?;
        terrain.numbers.extend(sets.positions.into_iter().map(|(tile, position)| (tile, first + position)));
        for set in sets.files {
            let name = self.names.take(&format!("{}_TILES", terrain.name).to_uppercase());
            terrain.sets.push((name.clone(), set[0].len() / Record::BYTES));
            self.files.extend(set_files(&name).into_iter().zip(set));
        }
        Ok(())
    }

    /// `height` is the least number of levels that it is to have.
    fn write_block(
        &mut self,
        terrain: &ExportedTerrain<'_>,
        row: &BlockRow,
        height: u8,
    ) -> Result<ExportedBlock<'a>, Error> {
        let section = SectionParts::new(row, self.maker, &mut Notes::default())?;
        let imported = self.imported_block(&terrain.key, &row.entry.section);
        let name = match &imported {
            Some(imported) => imported.rule.name.clone(),
            None => self.new_block_name(&terrain.name, &row.entry.section),
        };
        let extent = section.map.size();
        let levels = extent.levels().max(height.into());
        let size = Size::new(extent.width(), extent.depth(), levels).map_err(|error| Error::file(&name, error))?;
        let cells = match &imported {
            Some(imported) if imported.files.cells.size() == size => self.edited_cells(terrain, imported, &section),
            _ => new_cells(terrain, size, &section),
        };
        let entities = if row.orient == Orient::IDENTITY && !row.is_bare {
            &self.maker.catalogue.kit().sections[&row.entry.section].entities[..]
        } else {
            &[]
        };
        let has_entities = self.original.is_some_and(|original| original.source.edition == Edition::Present);
        let old_routes = imported.as_ref().map(|imported| routes::ImportedRoutes {
            files: imported.files,
            map: &imported.map,
            has_entities,
        });
        let nodes = routes::nodes(&name, entities, &section.map, size, old_routes, &mut self.maker.notes);
        let nodes = nodes.ok_or_else(|| GameLimit::Nodes { block: name.clone() })?;

        let old = imported.as_ref().map(|imported| imported.files);
        let [map_file, route_file] = old.map_or_else(|| block_files(&name), |old| old.files.clone());
        let is_resized = old.is_none_or(|old| old.cells.size() != size);
        if old.is_none_or(|old| old.cells != cells) {
            self.put(map_file, cells.bytes())?;
        }
        if is_resized || old.is_some_and(|old| old.nodes != nodes) {
            self.put(route_file, RouteNode::write_all(&nodes))?;
        }
        Ok(ExportedBlock { name, size, groups: Vec::new(), rule: imported.map(|imported| imported.rule) })
    }

    /// The section's own name is safe if the mod's names are known, unless two terrains would number it differently.
    fn new_block_name(&mut self, terrain: &str, section: &str) -> String {
        let origin = self.original.and_then(|original| original.origin.as_ref());
        let is_safe = origin.is_some_and(|origin| origin.terrains_with(self.maker.project, section).len() < 2);
        let wanted = if is_safe { section.to_owned() } else { format!("{terrain}_{section}") };
        self.names.take(&wanted.to_uppercase())
    }

    /// Two terrains may share a block, which is then two sections here, and only one of their edits could be kept.
    fn put(&mut self, file: String, bytes: Vec<u8>) -> Result<(), Error> {
        if self.rewritten.contains(&file) && self.files[&file] != bytes {
            return Err(Error::file(file, FileError::EditedTwice));
        }
        self.rewritten.insert(file.clone());
        self.files.insert(file, bytes);
        Ok(())
    }

    /// The imported cells, with only the places changed whose parts are not as they were.
    fn edited_cells(
        &self,
        terrain: &ExportedTerrain<'_>,
        imported: &ImportedBlock<'_>,
        section: &SectionParts,
    ) -> Block {
        let renamed = |old: &TurnedTile| {
            let name = self.maker.catalogue.current_name(Kind::Tile, &old.tile).unwrap_or(&old.tile);
            TurnedTile { tile: name.to_owned(), orient: old.orient }
        };
        let before = in_game_slots(
            &imported.map,
            &imported.rule.name,
            self.maker.project,
            self.maker.records,
            &mut Notes::default(),
        );
        let mut cells = imported.files.cells.clone();
        for place in cells.places() {
            let tile = section.parts.get(&place);
            let number = usize::from(cells.get(place));
            let is_edited = before.get(&place).map(renamed).as_ref() != tile;
            let kept = match terrain.renumbered.get(number) {
                _ if is_edited => None,
                Some(&now) => u8::try_from(now).ok(),
                // A number past the last record is nothing to the game, and must not come to name a new one.
                None if number >= terrain.record_count() => Some(cells.get(place)),
                None => None,
            };
            cells.set(place, kept.unwrap_or_else(|| terrain.number(tile)));
        }
        cells
    }

    fn imported_block(&self, key: &str, section: &str) -> Option<ImportedBlock<'a>> {
        let OriginalTerrain { source, converted, .. } = self.original?;
        let is_section =
            |old: &str| self.maker.catalogue.current_name(Kind::Section, old).is_ok_and(|name| name == section);
        let mut rows = converted.location.table.iter().zip(&converted.origins);
        let (row, origin) = rows.find(|(row, _)| row.terrain == key && is_section(&row.section))?;
        let kit = &converted.kit;
        let map = fixed_map(kit, &kit.sections[&row.section], Orient::IDENTITY, &mut Notes::default())?;
        let rule = &source.needs.terrains[origin.terrain].blocks[origin.block];
        Some(ImportedBlock { rule, files: source.block(rule), map })
    }
}

fn new_cells(terrain: &ExportedTerrain<'_>, size: Size, section: &SectionParts) -> Block {
    let mut cells = Block::new(size);
    for (&place, tile) in &section.parts {
        cells.set(place, terrain.number(Some(tile)));
    }
    cells
}

/// The key of the terrain whose sets a tunnel is cut with.
pub(super) fn tunnel_terrain(command: &loftworks_mapgen::Command) -> &str {
    command.terrain.first().map_or("", String::as_str)
}

fn too_many(terrain: &str, overflow: RecordOverflow, room: usize, users: &TileUsers<'_>) -> GameLimit {
    let mut own_records: BTreeMap<String, usize> = BTreeMap::new();
    for &section in users.values().filter(|sections| sections.len() == 1).flatten() {
        *own_records.entry(section.to_owned()).or_default() += 1;
    }
    let mut cuts: Vec<_> = own_records.into_iter().collect();
    cuts.sort_by_key(|&(_, records)| std::cmp::Reverse(records));
    cuts.truncate(CUTS_NAMED);
    let terrain = terrain.to_owned();
    let cuts = SectionsToCut(cuts);
    match overflow {
        RecordOverflow::Placed(count) => GameLimit::PlacedRecords { terrain, count, room, cuts },
        RecordOverflow::Breakable(count) => GameLimit::BreakableRecords { terrain, count, cuts },
    }
}

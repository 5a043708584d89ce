//! A section's or a prefab's file: a legend, and for each level a text grid for each slot.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;

use loftworks_mapgen::{Building, Choice, Edges, PrefabKind, Section};
use loftworks_voxel::{Cell, Marker, Place, Size, Slot, Values};
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use super::buildings::BuildingRow;
use super::entities::EntityRow;
use super::grids::{checked_rows, checked_symbols};
use super::placements::{OneOrMany, PlaceRow, read_chance};
use super::terrain::TerrainTable;
use super::toml_problems::from_toml;
use super::{EMPTY, FACINGS, Grid, MARKERS, Outline, folder_of, grid_rows, name_of};
use crate::Input::{Either, Flag, Keyed, List, Number, Table, Text, Tuple, Word};
use crate::problem::{KeyPath, LineFinder, RawProblem};
use crate::schema::declare_fields;
use crate::schema::inputs::{CHANCE, EARLIER_NAMES, EDGES, PROPERTIES, THEMES, TILE};
use crate::{Field, Kind, Problem, Severity, Vocabulary};

/// In bytes. Reading and editing TOML takes about a hundred times its size in memory.
const MAX_OUTLINE_WITH_ENTITIES: usize = 8 << 20;

declare_fields! {
    struct SectionFile {
        size: [i32; 2] = required(Tuple(&Number(1, 1024, 10), 2));
        /// Fills every empty floor of level 0
        ground: Option<String> = optional("none", TILE);
        /// Names that rules and placements can use for it and others like it
        tags: Vec<String> = usual(List(&Word(Vocabulary::SectionTag))).editor_only();
        /// One is drawn each time that it is laid
        themes: OneOrMany = usual(THEMES);
        edges: Edges = usual(EDGES);
        properties: Values = usual(PROPERTIES);
        terrain: TerrainTable = usual(Table(TerrainTable::FIELDS));
        building: Vec<BuildingRow> = usual(List(&Table(BuildingRow::FIELDS)));
        legend: BTreeMap<String, Meaning> = usual(Keyed(&Text, &Either(&Table(MeaningTable::FIELDS), &TILE)));
        level: Vec<LevelGrids> = usual(List(&Table(LevelGrids::FIELDS)));
        place: Vec<PlaceRow> = usual(List(&Table(PlaceRow::FIELDS)));
        entity: Vec<EntityRow> = usual(List(&Table(EntityRow::FIELDS)));
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// Its parts share their health, and break, explode or fall as one
        whole: bool = usual(Flag);
        /// The damage that destroys a whole prefab
        health: Option<NonZeroU32> = optional("its toughest part's", Number(1, 100_000, 80));
    }
}

impl SectionFile {
    /// The last three are for prefabs alone.
    pub const SECTION_FIELDS: &[Field] = Self::FIELDS.split_at(Self::FIELDS.len() - 3).0;

    /// None for a section.
    fn prefab_kind(&self, root: &KeyPath) -> Result<Option<PrefabKind>, RawProblem> {
        if folder_of(&root.file) == Kind::Prefab.folder() {
            let health = self.health.map(NonZeroU32::get);
            return Ok(Some(if self.whole { PrefabKind::Whole { health } } else { PrefabKind::Loose }));
        }
        let given = [("was", !self.was.is_empty()), ("whole", self.whole), ("health", self.health.is_some())];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((key, _)) => Err(root.key(key).error(format!("only a prefab takes `{key}`, and this is a section"))),
            None => Ok(None),
        }
    }
}

declare_fields! {
    struct LevelGrids {
        floor: Option<String> = optional("", Text);
        north: Option<String> = optional("", Text);
        east: Option<String> = optional("", Text);
        south: Option<String> = optional("", Text);
        west: Option<String> = optional("", Text);
        object: Option<String> = optional("", Text);
        marker: Option<String> = optional("", Text);
        facing: Option<String> = optional("", Text);
    }
}

impl LevelGrids {
    fn get(&self, grid: Grid) -> Option<&str> {
        let text = match grid {
            Grid::Parts(Slot::Floor) => &self.floor,
            Grid::Parts(Slot::North) => &self.north,
            Grid::Parts(Slot::East) => &self.east,
            Grid::Parts(Slot::South) => &self.south,
            Grid::Parts(Slot::West) => &self.west,
            Grid::Parts(Slot::Object) => &self.object,
            Grid::Markers => &self.marker,
            Grid::Facings => &self.facing,
        };
        text.as_deref()
    }
}

/// What a symbol stands for: a tile's name, or a table.
#[derive(Clone, Debug)]
pub(crate) struct Meaning(Choice);

declare_fields! {
    struct MeaningTable {
        tile: Option<String> = optional("", TILE);
        any: Vec<String> = usual(List(&TILE));
        chance: Option<u8> = usual(CHANCE);
        turn: Option<u8> = optional("", Number(0, 3, 0));
        mirror: bool = usual(Flag);
        spin: bool = usual(Flag);
        exact: bool = usual(Flag);
    }
}

impl MeaningTable {
    fn into_choice(self) -> Result<Choice, &'static str> {
        let mut choice = Choice::tile("");
        choice.tiles = self.tile.into_iter().chain(self.any).collect();
        choice.chance = read_chance(self.chance)?;
        choice.turn = self.turn;
        choice.mirror = self.mirror;
        choice.spin = self.spin;
        choice.exact = self.exact;
        if choice.tiles.is_empty() {
            return Err("give a `tile`, or `any` with a list of tiles");
        }
        if choice.turn.is_some_and(|turn| turn > 3) {
            return Err("`turn` counts clockwise quarter turns, 0 to 3");
        }
        Ok(choice)
    }
}

impl<'de> Deserialize<'de> for Meaning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrTable;
        impl<'de> de::Visitor<'de> for NameOrTable {
            type Value = Meaning;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a tile's name, or a table such as { tile = \"stairs\", turn = 1 }")
            }
            fn visit_str<E>(self, name: &str) -> Result<Meaning, E> {
                Ok(Meaning(Choice::tile(name)))
            }
            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Meaning, A::Error> {
                let table = MeaningTable::deserialize(MapAccessDeserializer::new(table))?;
                table.into_choice().map(Meaning).map_err(de::Error::custom)
            }
        }
        deserializer.deserialize_any(NameOrTable)
    }
}

#[derive(Debug)]
pub(crate) struct SectionDocument {
    /// Its parts are in the file's order: by level, slot, row and column.
    pub section: Arc<Section>,
    /// The legend's key for each of the section's choices.
    pub symbols: Vec<char>,
    pub outline: Outline,
    /// A prefab's earlier names.
    pub was: Vec<String>,
    /// The family that each symbol of its terrain stands for.
    pub terrain_legend: BTreeMap<String, String>,
    /// As the outline has them.
    levels: Vec<LevelGrids>,
}

/// A legend's key.
pub(super) fn read_symbol(key: &str) -> Result<char, String> {
    let symbol = key.parse::<char>().ok().filter(|&symbol| symbol != EMPTY && !symbol.is_whitespace());
    symbol.ok_or_else(|| format!("`{key}` cannot be a symbol: use one character, other than `.` or a space"))
}

/// What parts are sorted by.
fn file_order(Place { cell, slot }: Place) -> (i32, Slot, i32, i32) {
    (cell.z, slot, cell.y, cell.x)
}

/// Markers are in the file's order too.
fn marker_position(markers: &[Marker], cell: Cell) -> Option<usize> {
    let order = |cell: Cell| [cell.z, cell.y, cell.x];
    markers.binary_search_by_key(&order(cell), |marker| order(marker.cell)).ok()
}

impl SectionDocument {
    /// Rows that are as `earlier` has them are not read again.
    pub fn read(file: &str, text: &Arc<String>, earlier: Option<&Self>) -> Result<Self, Vec<Problem>> {
        let mut outline = Outline::new(text);
        if outline.text.len() > MAX_OUTLINE_WITH_ENTITIES && outline.text.contains("entity") {
            let message = "a file with entities has at most 8 MB outside its grids: move some into prefabs";
            return Err(vec![Problem::with_file(Severity::Error, file, message)]);
        }
        let has_every_grid = |written: &SectionFile| {
            let grids = written.level.iter().flat_map(|level| Grid::all().filter_map(|grid| level.get(grid)));
            grids.filter_map(|grid| outline.taken_out(grid)).count() == outline.count()
        };
        let written = match toml::from_str(&outline.text).ok().filter(has_every_grid) {
            Some(written) => written,
            None => {
                outline = Outline::whole(text);
                from_toml(file, text)?
            }
        };
        Self::from_file(written, outline, &KeyPath::file(file), earlier).map_err(|problems| {
            let lines = LineFinder::new(text, 0);
            problems.into_iter().map(|problem| lines.locate(problem)).collect()
        })
    }

    /// The position in `choices` of what is in a place.
    pub fn choice_at(&self, place: Place) -> Option<usize> {
        let parts = &self.section.parts;
        let found = parts.binary_search_by_key(&file_order(place), |&(place, _)| file_order(place)).ok()?;
        Some(parts[found].1)
    }

    pub fn marker_at(&self, cell: Cell) -> Option<Marker> {
        let markers = &self.section.markers;
        Some(markers[marker_position(markers, cell)?])
    }

    fn from_file(
        file: SectionFile,
        outline: Outline,
        root: &KeyPath,
        earlier: Option<&Self>,
    ) -> Result<Self, Vec<RawProblem>> {
        let mut problems = Vec::new();
        let mut section = Section::new(name_of(&root.file), file.size);
        section.prefab = file.prefab_kind(root).map_err(|problem| vec![problem])?;
        section.themes = file.themes.into_list();
        for (index, row) in file.place.into_iter().enumerate() {
            match row.into_placement(&root.key("place").index(index)) {
                Ok(placement) => section.placed.push(placement),
                Err(problem) => problems.push(problem),
            }
        }
        for (index, row) in file.entity.into_iter().enumerate() {
            match row.into_placement(|| root.key("entity").index(index)) {
                Ok(placement) => section.entities.push(placement),
                Err(problem) => problems.push(problem),
            }
        }
        section.properties = file.properties;
        section.ground = file.ground;
        section.tags = file.tags;
        section.edges = file.edges;
        let mut symbols = Vec::new();
        for (key, Meaning(choice)) in file.legend {
            match read_symbol(&key) {
                Ok(symbol) => {
                    symbols.push(symbol);
                    section.choices.push(choice);
                }
                Err(message) => problems.push(root.key("legend").key(&key).error(message)),
            }
        }
        if let Err(error) = Size::new(file.size[0], file.size[1], file.level.len().max(1) as i32) {
            problems.push(root.key("size").error(error));
            return Err(problems);
        }

        match file.terrain.to_terrain(file.size, &root.key("terrain")) {
            Ok(terrain) => section.terrain = terrain,
            Err(problem) => problems.push(problem),
        }
        for (index, row) in file.building.into_iter().enumerate() {
            match row.into_building(file.size, &root.key("building").index(index)) {
                Ok(building) => section.buildings.push(building),
                Err(problem) => problems.push(problem),
            }
        }
        if section.buildings.iter().map(Building::cell_count).sum::<u64>() > Building::MAX_CELLS {
            let message = format!("the rooms of one section come to at most {} cells", Building::MAX_CELLS);
            problems.push(root.key("building").error(message));
        }

        let earlier = earlier.filter(|earlier| earlier.section.size == file.size);
        let mut reader = GridReader::new(&mut section, &symbols, earlier);
        for (z, level) in file.level.iter().enumerate() {
            for grid in Grid::all() {
                let Some(text) = level.get(grid) else { continue };
                let at = root.key("level").index(z).key(grid.key());
                if let Err(problem) = reader.read(outline.grid(text), z, grid, &at) {
                    problems.push(problem);
                }
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Self {
            section: section.into(),
            symbols,
            outline,
            was: file.was,
            terrain_legend: file.terrain.legend,
            levels: file.level,
        })
    }
}

/// Adds what grids hold to a section.
struct GridReader<'a> {
    section: &'a mut Section,
    /// In order, as the legend's keys are.
    symbols: &'a [char],
    earlier: Option<&'a SectionDocument>,
    /// Where each of the earlier choices is now, if its symbol is still in the legend.
    moved_to: Vec<Option<usize>>,
}

impl<'a> GridReader<'a> {
    fn new(section: &'a mut Section, symbols: &'a [char], earlier: Option<&'a SectionDocument>) -> Self {
        let mut moved_to = Vec::new();
        if let Some(earlier) = earlier {
            moved_to.extend(earlier.symbols.iter().map(|symbol| symbols.binary_search(symbol).ok()));
            // With room for a long stroke, so that the list is not copied as it grows.
            section.parts.reserve(earlier.section.parts.len() * 9 / 8);
        }
        Self { section, symbols, earlier, moved_to }
    }

    /// Spaces and blank lines mean nothing.
    fn read(&mut self, text: &str, z: usize, grid: Grid, at: &KeyPath) -> Result<(), RawProblem> {
        let rows = checked_rows(text, self.section.size[1]).map_err(|message| at.error(message))?;
        let earlier_text = self.earlier.and_then(|old| Some(old.outline.grid(old.levels.get(z)?.get(grid)?)));
        let mut earlier_rows = grid_rows(earlier_text.unwrap_or_default());
        for (y, (line, row)) in (0..).zip(rows) {
            let first = Cell::new(0, y, z as i32);
            let is_same = earlier_rows.next().is_some_and(|(_, earlier)| earlier == row);
            if !(is_same && self.copy_row(first, grid)) {
                self.read_row(row, first, grid).map_err(|message| at.row(line).error(message))?;
            }
        }
        Ok(())
    }

    /// Takes a row from the earlier version. Returns whether it could.
    fn copy_row(&mut self, first: Cell, grid: Grid) -> bool {
        let Some(SectionDocument { section: earlier, .. }) = self.earlier else { return false };
        if grid == Grid::Facings {
            return false;
        }
        let Grid::Parts(slot) = grid else {
            let start = earlier.markers.partition_point(|marker| (marker.cell.z, marker.cell.y) < (first.z, first.y));
            let row = earlier.markers[start..].iter().take_while(|one| (one.cell.z, one.cell.y) == (first.z, first.y));
            self.section.markers.extend(row.map(|marker| Marker::new(marker.kind, marker.cell)));
            return true;
        };
        let start = earlier.parts.partition_point(|&(place, _)| file_order(place) < file_order(first.at(slot)));
        let is_in_row = |place: Place| place.cell.y == first.y && place.cell.z == first.z && place.slot == slot;
        let length = self.section.parts.len();
        for &(place, choice) in earlier.parts[start..].iter().take_while(|&&(place, _)| is_in_row(place)) {
            let Some(choice) = self.moved_to[choice] else {
                self.section.parts.truncate(length);
                return false;
            };
            self.section.parts.push((place, choice));
        }
        true
    }

    fn read_facing(&mut self, mark: char, cell: Cell) -> Result<(), String> {
        let Some(&(_, facing)) = FACINGS.iter().find(|&&(arrow, _)| arrow == mark) else {
            return Err(format!("`{mark}` is not a facing: write one of ^ > v < ↗ ↘ ↙ ↖, or `.`"));
        };
        let Some(position) = marker_position(&self.section.markers, cell) else {
            return Err(format!("the facing at {cell} has no marker: add one, or write `.`"));
        };
        self.section.markers[position].facing = Some(facing);
        Ok(())
    }

    fn read_row(&mut self, row: &str, first: Cell, grid: Grid) -> Result<(), String> {
        for (x, mark) in checked_symbols(row, self.section.size[0])? {
            let cell = Cell::new(x, first.y, first.z);
            match grid {
                Grid::Parts(slot) => {
                    let Ok(choice) = self.symbols.binary_search(&mark) else {
                        return Err(format!("`{mark}` is not in the legend; add it, or write `.` for nothing"));
                    };
                    self.section.parts.push((cell.at(slot), choice));
                }
                Grid::Markers => {
                    let Some(&(_, kind)) = MARKERS.iter().find(|(letter, _)| *letter == mark.to_ascii_uppercase())
                    else {
                        return Err(format!(
                            "`{mark}` is not a marker: write L (landing), S (spawn), O (objective) or `.`"
                        ));
                    };
                    self.section.markers.push(Marker::new(kind, cell));
                }
                Grid::Facings => self.read_facing(mark, cell)?,
            }
        }
        Ok(())
    }
}

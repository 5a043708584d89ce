//! A section's file: a legend, and for each level a text grid for each slot.

use std::collections::BTreeMap;
use std::fmt;

use loftworks_mapgen::{Choice, Edges, Section};
use loftworks_voxel::{Cell, Marker, MarkerKind, Size, Slot};
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use super::name_of;
use crate::problem::{Fault, Spot};

pub(crate) const EMPTY: char = '.';
pub(crate) const MARKER_GRID: &str = "marker";
pub(crate) const MARKERS: [(char, MarkerKind); 3] =
    [('L', MarkerKind::Landing), ('S', MarkerKind::Spawn), ('O', MarkerKind::Objective)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SectionFile {
    size: [i32; 2],
    ground: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    edges: Edges,
    #[serde(default)]
    legend: BTreeMap<String, Meaning>,
    #[serde(default)]
    level: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    floor: Option<String>,
    north: Option<String>,
    east: Option<String>,
    south: Option<String>,
    west: Option<String>,
    object: Option<String>,
    marker: Option<String>,
}

/// What a symbol stands for: a tile's name, or a table.
struct Meaning(Choice);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MeaningTable {
    tile: Option<String>,
    #[serde(default)]
    any: Vec<String>,
    chance: Option<u8>,
    turn: Option<u8>,
    #[serde(default)]
    mirror: bool,
    #[serde(default)]
    spin: bool,
    #[serde(default)]
    exact: bool,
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
                let mut choice = Choice::tile("");
                choice.tiles = table.tile.into_iter().chain(table.any).collect();
                (choice.chance, choice.turn) = (table.chance.unwrap_or(100), table.turn);
                (choice.mirror, choice.spin, choice.exact) = (table.mirror, table.spin, table.exact);
                match choice {
                    _ if choice.tiles.is_empty() => {
                        Err(de::Error::custom("give a `tile`, or `any` with a list of tiles"))
                    }
                    Choice { chance: 101.., .. } => Err(de::Error::custom("`chance` is a percentage, 0 to 100")),
                    Choice { turn: Some(4..), .. } => {
                        Err(de::Error::custom("`turn` counts clockwise quarter turns, 0 to 3"))
                    }
                    _ => Ok(Meaning(choice)),
                }
            }
        }
        deserializer.deserialize_any(NameOrTable)
    }
}

#[derive(Debug)]
pub(crate) struct SectionDocument {
    pub section: std::sync::Arc<Section>,
    /// The legend's key for each of the section's choices.
    pub symbols: Vec<String>,
}

impl SectionDocument {
    pub fn read(file: SectionFile, root: &Spot, faults: &mut Vec<Fault>) -> Self {
        let mut section = Section::new(name_of(&root.file), file.size);
        (section.ground, section.tags, section.edges) = (file.ground, file.tags, file.edges);
        let mut positions = BTreeMap::new();
        let (symbols, meanings): (Vec<String>, Vec<Meaning>) = file.legend.into_iter().unzip();
        section.choices = meanings.into_iter().map(|Meaning(choice)| choice).collect();
        for (position, symbol) in symbols.iter().enumerate() {
            match symbol.parse::<char>() {
                Ok(mark) if mark != EMPTY && !mark.is_whitespace() => drop(positions.insert(mark, position)),
                _ => faults.push(
                    root.key("legend")
                        .key(symbol)
                        .error(format!("`{symbol}` cannot be a symbol: use one character, other than `.` or a space")),
                ),
            }
        }
        if let Err(error) = Size::new(file.size[0], file.size[1], file.level.len().max(1) as i32) {
            faults.push(root.key("size").error(error));
            return Self { section: section.into(), symbols };
        }

        for (z, level) in (0..).zip(file.level) {
            let spot = root.key("level").key(z);
            let grids = [level.floor, level.north, level.east, level.south, level.west, level.object];
            for (slot, grid) in Slot::ALL.into_iter().zip(grids) {
                let read = read_grid(grid, file.size, &spot.key(slot), |x, y, mark| {
                    let choice = positions
                        .get(&mark)
                        .ok_or_else(|| format!("`{mark}` is not in the legend; add it, or write `.` for nothing"))?;
                    section.parts.push((Cell::new(x, y, z).at(slot), *choice));
                    Ok(())
                });
                faults.extend(read.err());
            }
            let read = read_grid(level.marker, file.size, &spot.key(MARKER_GRID), |x, y, mark| {
                let found = MARKERS.iter().find(|(letter, _)| *letter == mark.to_ascii_uppercase());
                let (_, kind) = found.ok_or_else(|| {
                    format!("`{mark}` is not a marker: write L (landing), S (spawn), O (objective) or `.`")
                })?;
                section.markers.push(Marker::new(*kind, Cell::new(x, y, z)));
                Ok(())
            });
            faults.extend(read.err());
        }
        Self { section: section.into(), symbols }
    }
}

/// Calls `mark` for each square that is not empty. Spaces and blank lines mean nothing.
fn read_grid(
    grid: Option<String>,
    [width, depth]: [i32; 2],
    spot: &Spot,
    mut mark: impl FnMut(i32, i32, char) -> Result<(), String>,
) -> Result<(), Fault> {
    let Some(grid) = grid else { return Ok(()) };
    let rows: Vec<_> = grid.lines().enumerate().filter(|(_, row)| !row.trim().is_empty()).collect();
    if rows.len() != depth as usize {
        return Err(spot.error(format!("this grid has {} rows, and the section is {depth} cells deep", rows.len())));
    }
    for (y, (line, row)) in (0..).zip(rows) {
        let symbols = || row.chars().filter(|symbol| !symbol.is_whitespace());
        if symbols().count() != width as usize {
            return Err(spot
                .row(line)
                .error(format!("this row has {} symbols, and the section is {width} cells wide", symbols().count())));
        }
        for (x, symbol) in (0..).zip(symbols()).filter(|&(_, symbol)| symbol != EMPTY) {
            mark(x, y, symbol).map_err(|message| spot.row(line).error(message))?;
        }
    }
    Ok(())
}

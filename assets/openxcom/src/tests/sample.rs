//! A small mod with one of everything, and the quirks of real ones.

use std::path::Path;

use loftworks_voxel::{Cell, Size, Slot};
use tempfile::TempDir;

use crate::formats::{Block, FixedSize, PackedSprites, Record, RouteNode, Templates};
use crate::{Imported, import};

/// The records of the set YARD.
pub const GRASS: u8 = 0;
pub const WALL: u8 = 1;
pub const RUBBLE: u8 = 2;
pub const WINDOW: u8 = 3;
pub const DOOR: u8 = 4;
pub const SWUNG: u8 = 5;
pub const BARREL: u8 = 6;
pub const STEP: u8 = 7;
pub const LIFT: u8 = 8;
pub const HULL: u8 = 9;
pub const HATCH: u8 = 10;

const WEST: u8 = 9;
const NORTH: u8 = 10;

pub const RULESET: &str = "\u{feff}terrains:\r
  - name: YARD\r
    script: YARD\r
    music: [GMTACTIC]\r
    mapDataSets: [BLANKS, Yard]\r
    mapBlocks:\r
      - &flat { name: FLAT, width: 10, length: 10, groups: [0, 1] }\r
      - { refNode: *flat, name: hut, groups: 0, revealedFloors: [0] }\r
  - name: BARE\r
    mapDataSets: [BLANKS, YARD]\r
    mapBlocks: [*flat]\r
  - name: PARTIAL\r
    mapDataSets: [BLANKS, ROADS]\r
    mapBlocks: [{ name: STREET }]\r
mapScripts:\r
  - type: YARD\r
    commands:\r
      - type: addCraft\r
      - { type: addBlock, blocks: 01, executions: 12 }\r
      - type: fillArea\r
MCDPatches:\r
  - type: YARD\r
    data: [{ MCDIndex: 1, armor: 70 }]\r
";

fn records() -> (Vec<Record>, PackedSprites) {
    let part = |slot, layers: [u8; 12], cost| Record { layers, costs: [cost; 3], armour: 20, ..Record::new(slot) };
    let low = |template, count| std::array::from_fn(|layer| if layer < count { template } else { 0 });
    let window = std::array::from_fn(|layer| if (6..9).contains(&layer) { 0 } else { NORTH });
    let mut records = vec![
        part(Slot::Floor, low(Templates::FULL, 1), 6),
        Record { dies_into: RUBBLE, ..part(Slot::North, [NORTH; 12], 255) },
        part(Slot::Object, low(3, 1), 2),
        part(Slot::North, window, 255),
        Record { hinged_door: 1, opens_into: SWUNG, ..part(Slot::North, [NORTH; 12], 4) },
        part(Slot::West, [WEST; 12], 255),
        Record { blast_power: 55, dies_into: 200, ..part(Slot::Object, low(5, 6), 255) },
        Record { standing_level: -8, raised: 8, ..part(Slot::Object, low(Templates::FULL, 4), 0) },
        Record { lift: 1, ..part(Slot::Floor, low(Templates::FULL, 1), 4) },
        Record { big_wall: 6, ..part(Slot::Object, [Templates::FULL; 12], 255) },
        Record { sliding_door: 1, ..part(Slot::West, [WEST; 12], 4) },
    ];
    let mut sprites = PackedSprites::default();
    for (index, record) in records.iter_mut().enumerate() {
        record.frames = [sprites.add(&std::array::from_fn(|at| (at * (index + 2) % 97) as u8)).unwrap(); 8];
        record.spare = [index as u8; 8];
    }
    (records, sprites)
}

pub fn write(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
    std::fs::write(folder.join(file), bytes).unwrap();
}

/// It has no BLANKS and no palette. The hut is a room of 2x2 cells with its door at 4,4 and a lift at 5,5.
pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let put = |file: &str, bytes: &[u8]| write(folder.path(), file, bytes);
    let (records, sprites) = records();
    let [pck, tab] = sprites.bytes();
    put("TERRAIN/YARD.mcd", &Record::write_all(&records));
    put("TERRAIN/yard.PCK", &pck);
    // The offsets are wrong, as the game allows.
    put("TERRAIN/YARD.TAB", &tab.iter().map(|byte| byte | 1).collect::<Vec<_>>());
    put("GEODATA/LOFTEMPS.DAT", &Templates::stand_in().bytes());
    put("Ruleset/yard.rul", RULESET.as_bytes());

    let grassed = |levels| {
        let mut block = Block::new(Size::new(10, 10, levels).unwrap());
        for cell in Size::new(10, 10, 1).unwrap().cells() {
            block.set(cell.at(Slot::Floor), GRASS + 2);
        }
        block
    };
    let mut hut = grassed(3);
    let parts = [
        (DOOR, [4, 4, 0], Slot::North),
        (WINDOW, [5, 4, 0], Slot::North),
        (WALL, [4, 6, 0], Slot::North),
        (WALL, [5, 6, 0], Slot::North),
        (SWUNG, [4, 4, 0], Slot::West),
        (HATCH, [4, 5, 0], Slot::West),
        (SWUNG, [6, 5, 0], Slot::West),
        (HULL, [5, 4, 0], Slot::Object),
        (LIFT, [5, 5, 0], Slot::Floor),
        (LIFT, [5, 5, 1], Slot::Floor),
        (GRASS, [4, 5, 1], Slot::Floor),
        (BARREL, [8, 1, 0], Slot::Object),
        (STEP, [1, 8, 0], Slot::Object),
        (200, [0, 0, 0], Slot::Object),
    ];
    for (record, cell, slot) in parts {
        hut.set(Cell::from(cell).at(slot), record + 2);
    }
    let nodes = [Cell::new(4, 5, 0), Cell::new(4, 5, 1), Cell::new(40, 0, 0)].map(|cell| RouteNode::new(cell, 3));
    put("maps/HUT.MAP", &[hut.bytes(), vec![0]].concat());
    put("ROUTES/HUT.RMP", &RouteNode::write_all(&nodes));
    put("maps/flat.map", &grassed(1).bytes());
    put("ROUTES/FLAT.RMP", &[]);
    folder
}

pub fn imported() -> (TempDir, Imported) {
    let folder = folder();
    let imported = import(&[folder.path()], "yard").unwrap();
    (folder, imported)
}

pub fn tile(record: u8) -> String {
    crate::names::tile("YARD", record.into())
}

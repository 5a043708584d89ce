//! A section's `[[building]]` rows.

use glam::IVec3;
use loftworks_mapgen::{Building, BuildingRoom, CellBox, Opening, Ridge, RoofForm, Stairs, WallKind};
use loftworks_voxel::{Side, Size};

use super::placements::{CELL, read_cell};
use crate::Input::{self, Choice, Flag, List, Name, Number, Table, Tuple};
use crate::Kind;
use crate::problem::{KeyPath, RawProblem};
use crate::schema::declare_fields;

const FAMILY: Input = Name(Kind::Family);
const SIDE: Input = Choice(&["north", "east", "south", "west"]);

declare_fields! {
    struct BuildingRow {
        style: String = required(FAMILY);
        flooring: Option<String> = optional("", FAMILY);
        roofing: Option<String> = optional("", FAMILY);
        roof: Option<RoofForm> = optional("", Choice(&RoofForm::NAMES));
        ridge: Option<Ridge> = optional("", Choice(&Ridge::NAMES));
        automatic: Option<bool> = optional("", Flag);
        rooms: Vec<RoomRow> = required(List(&Table(RoomRow::FIELDS)));
        openings: Vec<OpeningRow> = usual(List(&Table(OpeningRow::FIELDS)));
        stairs: Vec<StairsRow> = usual(List(&Table(StairsRow::FIELDS)));
    }
}

declare_fields! {
    struct RoomRow {
        at: Vec<i32> = required(CELL);
        size: [i32; 2] = required(Tuple(&Number(1, Building::MAX_SIDE as i64, 1), 2));
        storeys: Option<i32> = usual(Number(1, 30, 1));
        cellar: bool = usual(Flag);
        joined: bool = usual(Flag);
    }
}

declare_fields! {
    struct OpeningRow {
        at: Vec<i32> = required(CELL);
        side: Side = required(SIDE);
        kind: WallKind = required(Choice(&WallKind::NAMES));
    }
}

declare_fields! {
    struct StairsRow {
        at: Vec<i32> = required(CELL);
        up: Side = required(SIDE);
    }
}

impl RoomRow {
    fn to_room(&self, [width, depth]: [i32; 2]) -> Result<BuildingRoom, String> {
        let at = read_cell(&self.at)?;
        let extent = IVec3::new(self.size[0], self.size[1], self.storeys.unwrap_or(1));
        if extent.min_element() < 1 || extent.max_element() > Building::MAX_SIDE {
            return Err(format!("a room's `size` and `storeys` are 1 to {}", Building::MAX_SIDE));
        }
        let end = at + extent;
        if at.vector().min_element() < 0 || end.x > width || end.y > depth {
            return Err(format!("this room sticks out of the section, which is {width}x{depth} cells"));
        }
        if self.cellar && at.z == 0 {
            return Err(
                "there is nothing under level 0 for a cellar: give the `terrain` a `level` of 1, and raise the room"
                    .into(),
            );
        }
        let mut room = BuildingRoom::new(CellBox::between(at, at + (extent - 1)));
        room.has_cellar = self.cellar;
        room.is_joined = self.joined;
        Ok(room)
    }
}

impl BuildingRow {
    pub fn into_building(self, size: [i32; 2], at: &KeyPath) -> Result<Building, RawProblem> {
        let mut building = Building::new(self.style);
        building.flooring = self.flooring;
        building.roofing = self.roofing;
        building.roof = self.roof.unwrap_or_default();
        building.ridge = self.ridge;
        building.is_automatic = self.automatic.unwrap_or(true);
        let error = |key: &str, index: usize, message: String| at.key(key).index(index).error(message);
        for (index, row) in self.rooms.iter().enumerate() {
            building.rooms.push(row.to_room(size).map_err(|message| error("rooms", index, message))?);
        }
        for (index, row) in self.openings.iter().enumerate() {
            let at = read_cell(&row.at).map_err(|message| error("openings", index, message))?;
            building.openings.push(Opening { at, side: row.side, kind: row.kind });
        }
        for (index, row) in self.stairs.iter().enumerate() {
            let at = read_cell(&row.at).map_err(|message| error("stairs", index, message))?;
            building.stairs.push(Stairs { at, up: row.up });
        }
        if !building.is_small_enough() {
            return Err(at.key("rooms").error(format!(
                "a building has at most {} rooms, within {} cells a side, and ends below level {}",
                Building::MAX_ROOMS,
                Building::MAX_SIDE,
                Size::MAX_LEVELS
            )));
        }
        Ok(building)
    }
}

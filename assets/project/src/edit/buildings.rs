//! A building as a `[[building]]` row.

use loftworks_mapgen::{Building, BuildingRoom, Ridge, RoofForm, WallKind};
use loftworks_voxel::Cell;
use toml_edit::{Array, InlineTable, Value};

use super::lists;
use super::rows::Row;

fn at(cell: Cell) -> (&'static str, Value) {
    ("at", cell.vector().to_array().map(i64::from).into_iter().collect())
}

fn room_table(room: &BuildingRoom) -> InlineTable {
    let mut table = InlineTable::from_iter([at(room.at), ("size", room.size.map(i64::from).into_iter().collect())]);
    if room.storeys > 1 {
        table.insert("storeys", i64::from(room.storeys).into());
    }
    table.extend([("cellar", room.has_cellar), ("joined", room.is_joined)].into_iter().filter(|&(_, is_set)| is_set));
    table
}

/// One to a line.
fn list(tables: impl Iterator<Item = InlineTable>) -> Value {
    let mut list: Array = tables.collect();
    lists::spread(&mut list);
    list.into()
}

impl Row for Building {
    const KEY: &'static str = "building";

    fn is_like(&self, _: &Self) -> bool {
        true
    }

    fn is_in_place_of(&self, other: &Self) -> bool {
        self.rooms.first() == other.rooms.first()
    }

    fn to_table(&self) -> InlineTable {
        let mut row = InlineTable::from_iter([("style", &self.style)]);
        row.extend(self.flooring.iter().map(|family| ("flooring", family)));
        row.extend(self.roofing.iter().map(|family| ("roofing", family)));
        row.insert("roof", RoofForm::NAMES[self.roof as usize].into());
        row.extend(self.ridge.map(|ridge| ("ridge", Ridge::NAMES[ridge as usize])));
        if !self.is_automatic {
            row.insert("automatic", false.into());
        }
        row.insert("rooms", list(self.rooms.iter().map(room_table)));
        if !self.openings.is_empty() {
            let tables = self.openings.iter().map(|opening| {
                let kind = WallKind::NAMES[opening.kind as usize];
                InlineTable::from_iter([
                    at(opening.at),
                    ("side", opening.side.slot().name().into()),
                    ("kind", kind.into()),
                ])
            });
            row.insert("openings", list(tables));
        }
        if !self.stairs.is_empty() {
            let tables =
                self.stairs.iter().map(|one| InlineTable::from_iter([at(one.at), ("up", one.up.slot().name().into())]));
            row.insert("stairs", list(tables));
        }
        row
    }
}

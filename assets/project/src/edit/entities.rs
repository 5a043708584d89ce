//! An entity as an `[[entity]]` row.

use loftworks_mapgen::EntityPlacement;
use loftworks_voxel::{Direction, Values};
use toml_edit::{InlineTable, Value};

use super::rows::Row;
use super::to_plain;
use super::values::from_plain;

impl Row for EntityPlacement {
    const KEY: &'static str = "entity";

    fn is_like(&self, other: &Self) -> bool {
        self.entity.kind == other.entity.kind
    }

    fn to_table(&self) -> InlineTable {
        let entity = &self.entity;
        let mut row = InlineTable::new();
        row.insert("kind", entity.kind.as_str().into());
        if let Some(name) = &entity.name {
            row.insert("name", name.into());
        }
        row.insert("at", numbers(entity.at.vector().to_array()));
        if entity.facing != Direction::North {
            row.insert("facing", entity.facing.name().into());
        }
        if let Some(size) = entity.size {
            row.insert("size", numbers(size));
        }
        if !entity.path.is_empty() {
            row.insert("path", entity.path.iter().map(|cell| numbers(cell.vector().to_array())).collect());
        }
        if self.chance < 100 {
            row.insert("chance", i64::from(self.chance).into());
        }
        if !entity.values.is_empty() {
            row.insert("values", values_table(&entity.values));
        }
        row
    }
}

fn numbers(numbers: [i32; 3]) -> Value {
    numbers.map(i64::from).into_iter().collect()
}

pub(super) fn values_table(values: &Values) -> Value {
    values.iter().map(|(name, value)| (name, from_plain(&to_plain(value)))).collect()
}

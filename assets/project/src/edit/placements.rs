//! A prefab's placement as a `[[place]]` row.

use loftworks_mapgen::PrefabPlacement;
use toml_edit::InlineTable;

use super::rows::Row;

impl Row for PrefabPlacement {
    const KEY: &'static str = "place";

    fn is_like(&self, other: &Self) -> bool {
        self.any == other.any || self.at == other.at
    }

    fn is_in_place_of(&self, other: &Self) -> bool {
        self.any == other.any && self.at == other.at
    }

    fn to_table(&self) -> InlineTable {
        let mut row = InlineTable::new();
        row.insert("any", self.any.iter().collect());
        row.insert("at", self.at.vector().to_array().map(i64::from).into_iter().collect());
        if self.orient.quarters() > 0 {
            row.insert("turn", i64::from(self.orient.quarters()).into());
        }
        if self.orient.mirrored() {
            row.insert("mirror", true.into());
        }
        if self.chance < 100 {
            row.insert("chance", i64::from(self.chance).into());
        }
        if !self.themes.is_empty() {
            row.insert("themes", self.themes.iter().collect());
        }
        row
    }
}

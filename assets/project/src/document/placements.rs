//! A section's `[[place]]` rows, each of which lays a prefab.

use loftworks_mapgen::PrefabPlacement;
use loftworks_voxel::{Cell, Orient, Size};
use serde::Deserialize;

use super::tile::Quarters;
use crate::Input::{self, Flag, List, Number, Tuple, Word};
use crate::Vocabulary;
use crate::problem::{KeyPath, RawProblem};
use crate::schema::declare_fields;
use crate::schema::inputs::{CHANCE, THEMES};

pub(super) const CELL: Input = Tuple(&Number(0, 1023, 0), 3);

declare_fields! {
    struct PlaceRow {
        /// Names or tags of prefabs, of which one is drawn
        any: OneOrMany = required(List(&Word(Vocabulary::PrefabOrTag)));
        at: Vec<i32> = required(CELL);
        turn: Option<Quarters> = optional("", Number(0, 3, 0));
        mirror: bool = usual(Flag);
        /// The percentage of maps that have it
        chance: Option<u8> = usual(CHANCE);
        /// One is drawn, in place of the prefab's own
        themes: OneOrMany = usual(THEMES);
    }
}

/// A list of words, which may be written as its only one.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a name in quotes, or a list of them, is needed here")]
pub(crate) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl Default for OneOrMany {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl OneOrMany {
    pub fn into_list(self) -> Vec<String> {
        match self {
            Self::One(word) => vec![word],
            Self::Many(words) => words,
        }
    }
}

impl PlaceRow {
    pub fn into_placement(self, at: &KeyPath) -> Result<PrefabPlacement, RawProblem> {
        let cell = read_cell(&self.at).map_err(|message| at.key("at").error(message))?;
        let mut placement = PrefabPlacement::new("", cell);
        placement.any = self.any.into_list();
        placement.orient = Orient::new(self.turn.map_or(0, |turn| turn.0), self.mirror);
        placement.chance = read_chance(self.chance).map_err(|message| at.key("chance").error(message))?;
        placement.themes = self.themes.into_list();
        if placement.any.is_empty() {
            return Err(at.key("any").error("`any` needs the name or tag of at least one prefab"));
        }
        Ok(placement)
    }
}

pub(super) fn read_cell(numbers: &[i32]) -> Result<Cell, String> {
    let cell = match *numbers {
        [x, y] => Cell::new(x, y, 0),
        [x, y, z] => Cell::new(x, y, z),
        _ => return Err("this is a cell: x, y and the level".into()),
    };
    if numbers.iter().any(|number| !(-Size::MAX_SIDE..=Size::MAX_SIDE).contains(number)) {
        return Err(format!("this sticks out: no map is over {} cells a side", Size::MAX_SIDE));
    }
    Ok(cell)
}

pub(super) fn read_chance(chance: Option<u8>) -> Result<u8, &'static str> {
    match chance.unwrap_or(100) {
        chance @ 0..=100 => Ok(chance),
        _ => Err("`chance` is a percentage, 0 to 100"),
    }
}

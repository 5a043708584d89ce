//! Families as terrain and buildings use them: which tile has which role.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Kit, RoofForm};

/// A family's tiles, and how it is drawn with.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FamilyTiles {
    /// By role.
    pub tiles: BTreeMap<String, String>,
    /// The ground that its `edge`, `corner` and `nook` give way to.
    pub beside: Option<String>,
    pub is_water: bool,
    /// Whether its edges are the designer's own art, which a blend can only stand in for.
    pub has_own_edges: bool,
    /// The families that a building in this style takes its floors and its roof from.
    pub flooring: Option<String>,
    pub roofing: Option<String>,
    /// What a building starts with when it is given this style.
    pub roof: Option<RoofForm>,
    /// The cells of wall for each window; 0 for none.
    pub window_every: Option<u8>,
}

impl FamilyTiles {
    pub fn tile(&self, role: &str) -> Option<&str> {
        self.tiles.get(role).map(String::as_str)
    }
}

impl Kit {
    /// The names of the families that have a tile in a role.
    #[doc(hidden)]
    pub fn families_with<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a String> {
        self.families.iter().filter(move |(_, family)| family.tiles.contains_key(role)).map(|(name, _)| name)
    }

    /// The family whose plain ground a tile is.
    #[doc(hidden)]
    pub fn family_of_ground(&self, tile: &str) -> Option<&String> {
        self.families.iter().find(|(_, family)| family.tile("ground") == Some(tile)).map(|(name, _)| name)
    }
}

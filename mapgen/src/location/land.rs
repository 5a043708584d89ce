//! What a location does to the ground between and across its sections.

use loftworks_voxel::Side;
use serde::{Deserialize, Serialize};

use super::{always, is_default};
use crate::section::one_or_many;

const fn number<const NUMBER: u8>() -> u8 {
    NUMBER
}

/// Sets sections at different levels, by a noise field.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Relief {
    pub field: String,
    /// How far the highest section lies above the lowest.
    #[serde(default = "number::<1>")]
    pub levels: u8,
    /// The percentage of the map that lies above the lowest level.
    #[serde(default = "number::<40>")]
    pub raised: u8,
    /// About what percentage of the banks between levels are cliffs.
    #[serde(default)]
    pub cliffs: u8,
    /// The sections that stay on the lowest level, such as those with water.
    #[serde(default, deserialize_with = "one_or_many")]
    pub low: Vec<String>,
    /// The family that a line's painted floors turn into where they climb.
    pub ramps: Option<String>,
}

impl Relief {
    pub(crate) const MAX_LEVELS: u8 = 6;
}

/// Another ground, wherever a noise field is high.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Patch {
    pub ground: String,
    /// The family that it takes the place of.
    pub on: String,
    pub field: String,
    #[serde(default)]
    pub above: i8,
}

/// A way that is painted across sections, cell by cell: from doors, or else from a side of the map.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Path {
    pub ground: String,
    /// The sections that each get one, from a door.
    pub doors: Option<String>,
    pub from: Option<Side>,
    /// The floors of the roads that it leads to. With none it leads off the map.
    #[serde(default, deserialize_with = "one_or_many")]
    pub to: Vec<String>,
    /// The sections in which those floors count as roads; all if none.
    #[serde(rename = "in")]
    pub within: Option<String>,
    #[serde(default = "number::<1>")]
    pub width: u8,
    #[serde(default = "always")]
    pub chance: u8,
}

impl Path {
    pub(crate) const MAX_WIDTH: u8 = 5;
}

/// Makes a map of rooms and tunnels, by closing the sides between modules.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Enclosure {
    /// The labels of closed edges.
    #[serde(deserialize_with = "one_or_many")]
    pub walls: Vec<String>,
    /// How many ways lead from the landing zone to each objective, without sharing a passage.
    #[serde(default = "number::<2>")]
    pub routes: u8,
    /// The fewest loops.
    #[serde(default)]
    pub loops: u16,
    /// How many sections that are larger than a module are laid before any wall.
    #[serde(default)]
    pub halls: u16,
    /// Makes `loops` and `halls` count for every this many modules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per: Option<u32>,
}

impl Enclosure {
    pub(crate) const MAX_ROUTES: u8 = 4;

    /// One of its counts, on a map of so many modules.
    pub(crate) fn scaled(&self, count: u16, modules: usize) -> usize {
        self.per.map_or(count.into(), |per| usize::from(count) * modules / per.max(1) as usize)
    }
}

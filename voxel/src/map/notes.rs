//! What a map records beside its parts: markers, layout and origin.

use serde::{Deserialize, Serialize};

use crate::tile::is_default;
use crate::{Cell, Direction, Orient, Seed};

/// What a marked cell is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MarkerKind {
    /// The attacking squad may start here.
    Landing,
    /// A defender may start here.
    Spawn,
    /// Something to recover or destroy may lie here.
    Objective,
}

impl MarkerKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Landing, Self::Spawn, Self::Objective];

    /// The name used in files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Landing => "landing",
            Self::Spawn => "spawn",
            Self::Objective => "objective",
        }
    }
}

/// A marked cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// What it is for.
    pub kind: MarkerKind,
    /// Where it is.
    pub cell: Cell,
    /// The way that a unit on it starts by looking, if the designer chose one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<Direction>,
}

impl Marker {
    /// A marker of this kind on this cell.
    pub const fn new(kind: MarkerKind, cell: Cell) -> Self {
        Self { kind, cell, facing: None }
    }

    /// The same on another cell, turned.
    #[doc(hidden)]
    #[must_use]
    pub fn moved(self, cell: Cell, orient: Orient) -> Self {
        Self { kind: self.kind, cell, facing: self.facing.map(|facing| orient.direction(facing)) }
    }
}

/// A section as it lies on a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// The section's name.
    pub section: String,
    /// Its north-west cell, after turning.
    pub at: [i32; 2],
    /// How it is turned.
    #[serde(default)]
    pub orient: Orient,
    /// Whether it lies over other sections, as a landed craft does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overlay: bool,
    /// The level that its ground lies on, if it is stacked on others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: i32,
}

impl Placement {
    /// A section on the ground.
    pub fn new(section: impl Into<String>, at: [i32; 2], orient: Orient) -> Self {
        Self { section: section.into(), at, orient, overlay: false, level: 0 }
    }
}

/// What it takes to generate a map again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The location's name.
    pub location: String,
    /// The seed.
    pub seed: Seed,
    /// A hash of the location with its sections and tiles.
    pub content: String,
}

impl Origin {
    /// The origin of a map of this location.
    pub fn new(location: impl Into<String>, seed: Seed, content: impl Into<String>) -> Self {
        Self { location: location.into(), seed, content: content.into() }
    }
}

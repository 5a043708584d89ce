//! A game's own thing on a map.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{FieldValue, Values};
use crate::tile::is_default;
use crate::{Cell, Direction, Orient};

/// No two entities of one map have the same. It means nothing on another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityId(pub u32);

/// A lamp, a patrol or a trigger: something that the game knows, and the rules of rays and walking do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entity {
    /// What references know it by.
    pub id: EntityId,
    /// The name of its kind.
    pub kind: String,
    /// What it is called in its section. Each copy of that section has the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its cell: for a box the lowest north-west one, and for a path the first.
    pub at: Cell,
    /// The way that it looks.
    pub facing: Direction,
    /// A box's width, depth and levels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<[i32; 3]>,
    /// A path's cells after the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<Cell>,
    /// On a map, a value for each field of its kind.
    #[serde(default)]
    pub values: Values,
}

impl Entity {
    /// A point that faces north, with no values and no id yet.
    pub fn new(kind: impl Into<String>, at: Cell) -> Self {
        Self {
            id: EntityId(0),
            kind: kind.into(),
            name: None,
            at,
            facing: Direction::North,
            size: None,
            path: Vec::new(),
            values: Values::new(),
        }
    }

    /// What one of its fields holds.
    pub fn value(&self, field: &str) -> Option<&FieldValue> {
        self.values.get(field)
    }

    /// Its cell, and the rest of its path.
    pub fn points(&self) -> impl Iterator<Item = Cell> + Clone {
        std::iter::once(self.at).chain(self.path.iter().copied())
    }

    /// The highest south-east cell of its box; for another form, its own.
    pub fn far_corner(&self) -> Cell {
        let size = self.size.map_or(IVec3::ONE, IVec3::from);
        self.at.vector().saturating_add(size.saturating_sub(IVec3::ONE)).into()
    }

    /// Whether a cell is its own, lies in its box, or is one of its path's.
    pub fn covers(&self, cell: Cell) -> bool {
        let is_in_box =
            self.at.vector().cmple(cell.vector()).all() && cell.vector().cmple(self.far_corner().vector()).all();
        is_in_box || self.path.contains(&cell)
    }

    /// Cells whose bounds are its own.
    #[doc(hidden)]
    pub fn extremes(&self) -> impl Iterator<Item = Cell> + Clone {
        self.points().chain([self.far_corner()])
    }

    /// Takes it where `moved` takes each cell, which turns things by `orient`.
    #[doc(hidden)]
    pub fn transform(&mut self, orient: Orient, moved: impl Fn(Cell) -> Cell) {
        let one = moved(self.at).vector();
        let other = moved(self.far_corner()).vector();
        self.at = one.min(other).into();
        if let Some(size) = &mut self.size {
            *size = ((one - other).abs() + 1).into();
        }
        for cell in &mut self.path {
            *cell = moved(*cell);
        }
        self.facing = orient.direction(self.facing);
    }
}

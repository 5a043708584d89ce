//! Where a section's own cells land.

use glam::IVec3;
use loftworks_voxel::{Cell, Orient, Part, Place};

#[derive(Clone, Copy, Debug)]
pub(crate) struct StampFrame {
    /// Where its cell 0,0,0 lands.
    origin: Cell,
    pub orient: Orient,
}

impl StampFrame {
    /// Leaves each cell where it is.
    pub const IDENTITY: Self = Self { origin: Cell::new(0, 0, 0), orient: Orient::IDENTITY };

    /// For a section of this size whose north-west cell, after turning, is `corner`.
    pub fn new(corner: Cell, orient: Orient, size: [i32; 2]) -> Self {
        Self { origin: corner + orient.square(IVec3::ZERO, size.into()), orient }
    }

    /// This frame as it lies in another.
    pub fn within(self, outer: Self) -> Self {
        Self { origin: outer.cell(self.origin), orient: self.orient.then(outer.orient) }
    }

    pub fn cell(self, cell: Cell) -> Cell {
        self.origin + self.orient.vector(cell.vector())
    }

    pub fn place(self, place: Place) -> Place {
        self.cell(place.cell).at(self.orient.slot(place.slot))
    }

    pub fn part(self, part: Part) -> Part {
        Part::new(part.tile, part.orient.then(self.orient))
    }
}

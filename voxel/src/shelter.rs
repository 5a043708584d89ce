//! Whether a cell is in a building, and whether it is above that building's ground.

use crate::{Cell, Map, Shape, Slot};

impl Map {
    /// Whether there is a floor or a ceiling over a cell.
    #[doc(hidden)]
    pub fn is_indoors(&self, cell: Cell) -> bool {
        (cell.z + 1..self.size().levels()).any(|z| self.tile(Cell { z, ..cell }.at(Slot::Floor)).is_some())
    }

    /// Whether there is open space under a cell, as there is under a storey or a roof and not under a hill.
    #[doc(hidden)]
    pub fn is_upstairs(&self, cell: Cell) -> bool {
        (0..cell.z).any(|z| self.shape(Cell { z, ..cell }.at(Slot::Object)) != Shape::FULL)
    }
}

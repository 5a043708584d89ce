//! What walking needs to know about one cell, in four bytes.

use crate::{Cell, Side, Slot, Tile};

const FLOOR: u16 = 1;
const BLOCKED: u16 = 1 << 1;
/// A ladder that is a wall or an object.
const LADDER: u16 = 1 << 2;
/// A ladder that is a floor.
const HATCH: u16 = 1 << 3;
/// Shifted by the side: a wall that cannot be passed.
const WALLED: u16 = 1 << 4;
/// Shifted by the side: a wall that cannot be passed, costs time or is a door.
const HINDERS: u16 = 1 << 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ground {
    flags: u16,
    height: u8,
    cost: u8,
}

impl Ground {
    pub const EMPTY: Self = Self { flags: 0, height: 0, cost: Tile::PLAIN_COST };
    pub const OUTSIDE: Self = Self { flags: BLOCKED, ..Self::EMPTY };

    /// Takes in one of the cell's parts. The floor must come first.
    pub fn add(&mut self, slot: Slot, tile: &Tile, passable: bool) {
        if tile.ladder {
            self.flags |= if slot == Slot::Floor { HATCH } else { LADDER };
        }
        if let Some(side) = slot.side() {
            if !passable {
                self.flags |= WALLED << side as u16;
            }
            if !passable || tile.walking_cost() > 0 || tile.opens.is_some() {
                self.flags |= HINDERS << side as u16;
            }
        } else {
            if slot == Slot::Floor {
                self.flags |= FLOOR;
            }
            if !passable {
                self.flags |= BLOCKED;
            } else if tile.height > 0 {
                // Something to stand on bridges a floor that cannot be walked, as a boat does deep water.
                self.flags &= !BLOCKED;
            }
            self.height = self.height.max(tile.height);
            self.cost = match slot {
                Slot::Floor if tile.slot == Slot::Floor => tile.walking_cost().max(1),
                _ => self.cost.saturating_add(tile.walking_cost()),
            };
        }
    }

    pub fn height(self) -> i32 {
        self.height.into()
    }

    pub fn cost(self) -> u32 {
        self.cost.into()
    }

    pub fn has_floor(self) -> bool {
        self.flags & FLOOR != 0
    }

    pub fn is_blocked(self) -> bool {
        self.flags & BLOCKED != 0
    }

    pub fn is_walled(self, side: Side) -> bool {
        self.flags & WALLED << side as u16 != 0
    }

    pub fn hinders(self, side: Side) -> bool {
        self.flags & HINDERS << side as u16 != 0
    }

    pub fn bears_cell_above(self) -> bool {
        self.height() == Cell::HEIGHT || self.flags & LADDER != 0
    }

    /// A ladder leads to open air or a hatch, and a lift to another lift.
    pub fn climbs_to(self, above: Self) -> bool {
        (self.flags & LADDER != 0 && !above.has_floor())
            || (self.flags & (LADDER | HATCH) != 0 && above.flags & HATCH != 0)
    }
}

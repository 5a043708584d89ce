//! RMP: the nodes at which a block's units spawn, and between which they patrol.

use binrw::{BinRead, BinWrite};
use loftworks_voxel::{Cell, Side};

use super::FixedSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, BinRead, BinWrite)]
pub(crate) struct RouteLink {
    pub target: u8,
    pub distance: u8,
    pub unit_type: u8,
}

impl RouteLink {
    pub const UNUSED: Self = Self { target: u8::MAX, distance: 0, unit_type: 0 };

    /// A way out of the block.
    pub fn exit(side: Side) -> Self {
        Self { target: 254 - side as u8, ..Self::UNUSED }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, BinRead, BinWrite)]
pub(crate) struct RouteNode {
    pub y: u8,
    pub x: u8,
    pub from_top: u8,
    pub spare: u8,
    pub links: [RouteLink; 5],
    pub unit_type: u8,
    pub rank: u8,
    pub patrol_priority: u8,
    pub base_target: u8,
    pub spawn_priority: u8,
}

impl FixedSize for RouteNode {
    const BYTES: usize = 24;
}

impl RouteNode {
    /// Higher link targets are exits.
    pub const MAX_NODES: usize = 251;
    /// Bits of `unit_type`.
    pub const FLYERS_ONLY: u8 = 1;
    pub const SMALL_ONLY: u8 = 2;

    /// A node with no links, at which a unit spawns only when the marked ones are taken.
    pub fn new(cell: Cell, levels: i32) -> Self {
        Self {
            y: cell.y as u8,
            x: cell.x as u8,
            from_top: (levels - 1 - cell.z) as u8,
            spare: 0,
            links: [RouteLink::UNUSED; 5],
            unit_type: 0,
            rank: 0,
            patrol_priority: 1,
            base_target: 0,
            spawn_priority: 1,
        }
    }

    pub fn cell(&self, levels: i32) -> Cell {
        Cell::new(self.x.into(), self.y.into(), levels - 1 - i32::from(self.from_top))
    }

    pub fn is_for_flyers(&self) -> bool {
        self.unit_type & Self::FLYERS_ONLY != 0
    }
}

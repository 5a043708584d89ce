//! RMP: the nodes at which a block's units spawn, and between which they patrol.

use binrw::{BinRead, BinWrite};
use loftworks_voxel::{Cell, MarkerKind, Side};

use super::FixedSize;

const XCOM_RANK: u8 = 1;
const FLYERS_ONLY: u8 = 1;
/// The spawn priority of a node that was marked by hand, out of 10.
const MARKED_PRIORITY: u8 = 8;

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
        self.unit_type & FLYERS_ONLY != 0
    }

    /// Who spawns here, if anyone.
    pub fn marker(&self) -> Option<MarkerKind> {
        if self.spawn_priority == 0 {
            None
        } else if self.rank == XCOM_RANK {
            Some(MarkerKind::Landing)
        } else {
            Some(MarkerKind::Spawn)
        }
    }

    pub fn mark(&mut self, kind: Option<MarkerKind>) {
        self.spawn_priority = if kind.is_some() { MARKED_PRIORITY } else { 0 };
        self.rank = match kind {
            Some(MarkerKind::Landing) => XCOM_RANK,
            Some(_) if self.rank == XCOM_RANK => 0,
            _ => self.rank,
        };
    }

    /// Takes the link if it has room.
    pub fn link(&mut self, link: RouteLink) {
        if self.links.iter().any(|known| known.target == link.target) {
            return;
        }
        if let Some(free) = self.links.iter_mut().find(|known| known.target == RouteLink::UNUSED.target) {
            *free = link;
        }
    }
}

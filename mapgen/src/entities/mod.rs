//! Entities as sections hold them. Within a section a reference is the other's name, and on a map it is an id.

mod ground;
mod links;
mod quotas;
mod stamp;

use loftworks_voxel::{Cell, Entity, Size};
use serde::Serialize;

pub(crate) use self::ground::{cells_kept_clear, clear_game_data};
pub use self::links::EntityNames;
pub(crate) use self::links::{add_copies, drop_links_outside, placements_of};
pub use self::quotas::EntityQuota;
pub(crate) use self::quotas::thin_out;
pub(crate) use self::stamp::EntityStamps;

/// An entity as it lies in a section or prefab. It has no id, and only the values that were set.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntityPlacement {
    pub entity: Entity,
    /// The percentage of maps on which it appears.
    pub chance: u8,
}

impl EntityPlacement {
    /// One that is always there.
    pub fn new(entity: Entity) -> Self {
        Self { entity, chance: 100 }
    }

    /// The first of its cells that lies outside a section of this width and depth.
    pub fn cell_outside(&self, [width, depth]: [i32; 2]) -> Option<Cell> {
        let is_inside = |cell: Cell| {
            (0..width).contains(&cell.x) && (0..depth).contains(&cell.y) && (0..Size::MAX_LEVELS).contains(&cell.z)
        };
        self.entity.extremes().find(|&cell| !is_inside(cell))
    }
}

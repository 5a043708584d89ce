//! Rays. A solid voxel blocks a ray when its closed box touches the open segment.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
mod obstacles;
mod occluders;
mod portable;
mod reference;
mod segment;
mod solid_box;
mod solids;
mod sweep;

use rayon::prelude::*;

pub use obstacles::FinerShapes;
pub(crate) use obstacles::first_obstacle;
pub(crate) use occluders::{Occluders, Sightlines, TargetPlace};
use portable::Portable;
pub(crate) use segment::{Ratio, Segment, Touch};
pub(crate) use solid_box::trace_sight;
pub(crate) use solids::Solids;

use crate::{Cell, Map, Place, Point, Slot, Tile, Voxel};

/// What travels along a ray, which decides the tiles that stop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Medium {
    /// Stopped by all but foliage.
    Shot,
    /// Stopped by all but see-through tiles.
    Sight,
}

impl Medium {
    pub(crate) const ALL: [Self; 2] = [Self::Shot, Self::Sight];
}

/// A way of tracing rays. All give the same answers; the choice is for tests and benchmarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Walker {
    /// The plain voxel-by-voxel walk that defines the answers.
    Reference,
    /// The bit-mask sweep, with no vectors wider than the four lanes that nearly every processor has.
    Portable,
    /// The sweep with the best vector instructions that this processor has.
    Fastest,
}

/// Where a ray was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'map> {
    /// How far along the ray, from 0 to 1.
    pub t: f64,
    /// The nearest world unit to the point of contact.
    pub point: Point,
    /// The voxel touched. Of several touched at once, the lowest, then northmost, then westmost.
    pub voxel: Voxel,
    /// The voxel's cell.
    pub cell: Cell,
    /// The slot of the part that owns the voxel.
    pub slot: Slot,
    /// That part's tile.
    pub tile: &'map Tile,
}

impl Hit<'_> {
    /// The address of the part that was hit.
    pub fn place(&self) -> Place {
        self.cell.at(self.slot)
    }
}

impl Walker {
    /// The first thing that stops the ray.
    pub fn trace(self, map: &Map, medium: Medium, from: Point, to: Point) -> Option<Hit<'_>> {
        let segment = Segment { from, to };
        let touch = self.walk::<true>(map, medium, segment)?;
        let place = map.owner(touch.voxel, medium)?;
        let t = touch.time.to_f64();
        let point = segment.point_at(touch.time);
        Some(Hit { t, point, voxel: touch.voxel, cell: place.cell, slot: place.slot, tile: map.tile(place)? })
    }

    /// Whether anything stops the ray, which is quicker than finding what.
    #[inline]
    pub fn blocked(self, map: &Map, medium: Medium, from: Point, to: Point) -> bool {
        self.walk::<false>(map, medium, Segment { from, to }).is_some()
    }

    /// With `FIRST` false, the touch has any voxel that the ray meets, and no time.
    #[inline]
    pub(crate) fn walk<const FIRST: bool>(self, map: &Map, medium: Medium, segment: Segment) -> Option<Touch> {
        if self == Self::Reference || !sweep::can_trace(segment) {
            return reference::first_touch(map, medium, segment);
        }
        let solids = map.solids(medium);
        #[cfg(target_arch = "x86_64")]
        if self == Self::Fastest {
            if let Some(kernel) = avx512::Avx512::detect() {
                return kernel.trace::<FIRST>(solids, segment);
            }
            if let Some(kernel) = avx2::Avx2::detect() {
                return kernel.trace::<FIRST>(solids, segment);
            }
        }
        if FIRST { Portable::first_touch(solids, segment) } else { Portable::any_touch(solids, segment) }
    }
}

impl Map {
    /// The first thing that stops a shot. A ray of no length hits nothing, and one that starts
    /// inside a solid hits it at once.
    pub fn trace(&self, from: Point, to: Point) -> Option<Hit<'_>> {
        self.trace_as(Medium::Shot, from, to)
    }

    /// The first thing that stops a shot or a line of sight.
    pub fn trace_as(&self, medium: Medium, from: Point, to: Point) -> Option<Hit<'_>> {
        Walker::Fastest.trace(self, medium, from, to)
    }

    /// Whether anything stops the ray.
    #[inline]
    pub fn blocked(&self, medium: Medium, from: Point, to: Point) -> bool {
        Walker::Fastest.blocked(self, medium, from, to)
    }

    /// The first hit of each ray, in order, traced on all cores.
    pub fn trace_all(&self, medium: Medium, rays: &[[Point; 2]]) -> Vec<Option<Hit<'_>>> {
        rays.par_iter().with_min_len(1024).map(|&[from, to]| self.trace_as(medium, from, to)).collect()
    }

    /// Whether each of the rays is stopped, traced on this thread. It fills as many answers as there are rays.
    pub fn find_blocked(&self, medium: Medium, rays: &[[Point; 2]], answers: &mut [bool]) {
        Walker::Fastest.find_blocked(self, medium, rays, answers);
    }

    /// How many of the rays are stopped, traced on this thread.
    pub fn count_blocked(&self, medium: Medium, rays: &[[Point; 2]]) -> usize {
        let mut answers = vec![false; rays.len()];
        self.find_blocked(medium, rays, &mut answers);
        answers.into_iter().filter(|&is_blocked| is_blocked).count()
    }

    /// The part that makes a voxel solid. Where shapes overlap, a wall comes before the object and the floor last.
    pub(crate) fn owner(&self, voxel: Voxel, medium: Medium) -> Option<Place> {
        let owns = |place: &Place| {
            self.undamaged(*place).is_some_and(|part| {
                self.tiles().resolved(part.tile).stops[medium as usize] && self.shape_of(part).contains(voxel.local())
            })
        };
        let by_rank = [Slot::North, Slot::East, Slot::South, Slot::West, Slot::Object, Slot::Floor];
        by_rank.into_iter().map(|slot| voxel.cell().at(slot)).find(owns)
    }
}

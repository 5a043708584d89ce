//! Remembers what stopped the last few rays. Rays that fan out from one eye mostly meet the same walls, and testing a
//! box costs a tenth of a trace.
//!
//! The test is in `f32`, and can only say "blocked": a ray that it passes is traced exactly. Ends and faces are exact in
//! `f32`, and two roundings move a crossing by at most 2^-23 of a ray's length. That is about 1/16 of a world unit on
//! the longest ray that is remembered, so a ray that seems to meet a box truly passes through the solid round it.

use glam::{IVec3, Vec4};

use super::{Medium, Segment, Solids, Walker, sweep};
use crate::{Cell, Map, Point, Voxel};

/// Boxes are this much smaller than their solids, in world units, which is far more than rounding can move a ray.
/// The half keeps a face from lying exactly on a ray that runs along it.
const INSET: f32 = 1.5;
/// How many cells a box may grow in each direction.
const REACH: i32 = 6;
/// For each axis: a shape's voxels at the low end, and the bits from one voxel to the next.
const ENDS: [(u64, u32); 3] = [(0x1111_1111_1111_1111, 1), (0x000f_000f_000f_000f, 4), (0xffff, 16)];

/// Gives just the answers of [`Map::blocked`], for rays between the map and the bodies that it was made for.
pub(crate) struct Occluders<'map> {
    map: &'map Map,
    medium: Medium,
    /// For each axis, the low and high faces of four boxes.
    faces: [[Vec4; 2]; 3],
    oldest: usize,
    /// From far off the map, rounding could outgrow the inset, so nothing is remembered.
    is_near_map: bool,
}

impl<'map> Occluders<'map> {
    /// `eyes` are those of the bodies at the two ends.
    pub fn new(map: &'map Map, medium: Medium, eyes: [Point; 2]) -> Self {
        let is_near_map = sweep::can_trace(Segment { from: eyes[0], to: eyes[1] });
        Self { map, medium, faces: [[Vec4::splat(f32::MAX); 2]; 3], oldest: 0, is_near_map }
    }

    #[inline]
    pub fn blocked(&mut self, from: Point, to: Point) -> bool {
        if self.is_pierced(from, to) {
            return true;
        }
        let Some(touch) = Walker::Fastest.walk::<false>(self.map, self.medium, Segment { from, to }) else {
            return false;
        };
        if !self.is_near_map {
            return true;
        }
        let [low, high] =
            solid_box(self.map.solids(self.medium), touch.voxel).map(|corner| (corner * Voxel::UNITS).as_vec3());
        for (axis, [lows, highs]) in self.faces.iter_mut().enumerate() {
            lows[self.oldest] = low[axis] + INSET;
            highs[self.oldest] = high[axis] - INSET;
        }
        self.oldest = (self.oldest + 1) % 4;
        true
    }

    #[inline]
    fn is_pierced(&self, from: Point, to: Point) -> bool {
        let start = from.vector().as_vec3a();
        let per_unit = (to.vector().as_vec3a() - start).recip();
        let mut enter = Vec4::ZERO;
        let mut leave = Vec4::ONE;
        for (axis, [lows, highs]) in self.faces.iter().enumerate() {
            let one = (lows - start[axis]) * per_unit[axis];
            let other = (highs - start[axis]) * per_unit[axis];
            enter = enter.max(one.min(other));
            leave = leave.min(one.max(other));
        }
        enter.cmple(leave).any() && from != to
    }
}

/// The corners, in voxels, of a large box that holds a solid voxel and only solid ones.
fn solid_box(solids: &Solids, voxel: Voxel) -> [IVec3; 2] {
    let cell = voxel.cell();
    let local = voxel.local();
    let shape = solids.shape(cell).bits();
    let mut mask = 1u64 << local.dot(IVec3::new(1, 4, 16));
    let mut low = local;
    let mut high = local + 1;
    for axis in [2, 0, 1] {
        let (low_end, shift) = ENDS[axis];
        while mask & low_end == 0 && (mask >> shift) & !shape == 0 {
            mask |= mask >> shift;
            low[axis] -= 1;
        }
        while mask & low_end << (3 * shift) == 0 && (mask << shift) & !shape == 0 {
            mask |= mask << shift;
            high[axis] += 1;
        }
    }
    // A box that crosses its cell runs on through neighbours that have the same voxels, as along a wall.
    if let Some(axis) = (0..2).find(|&axis| high[axis] - low[axis] == 4) {
        let run = |sign: i32| {
            let beside = |count: &i32| Cell::from(cell.vector() + IVec3::AXES[axis] * sign * count);
            4 * (1..=REACH).take_while(|count| mask & !solids.shape(beside(count)).bits() == 0).count() as i32
        };
        low[axis] -= run(-1);
        high[axis] += run(1);
    }
    [low, high].map(|corner| cell.vector() * 4 + corner)
}

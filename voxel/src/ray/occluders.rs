//! Remembers what stopped the last few rays. Rays that fan out from one eye mostly meet the same walls, and testing a
//! box costs a tenth of a trace.

use glam::{IVec3, Vec4};

use super::{Medium, Segment, Solids, Walker};
use crate::{Cell, Map, Point, Voxel};

/// Boxes are this much smaller than their solids, in world units, which is far more than rounding can move a ray.
/// The half keeps a face from lying exactly on a ray that runs along it.
const INSET: f32 = 1.5;
/// How many cells a box may grow in each direction.
const REACH: i32 = 6;
/// For each axis: a shape's voxels at the low end, and the bits from one voxel to the next.
const ENDS: [(u64, u32); 3] = [(0x1111_1111_1111_1111, 1), (0x000f_000f_000f_000f, 4), (0xffff, 16)];

/// Gives just the answers of [`Map::blocked`], for rays that begin and end on the map.
pub(crate) struct Occluders<'map> {
    map: &'map Map,
    medium: Medium,
    /// For each axis, the low and high faces of four boxes.
    faces: [[Vec4; 2]; 3],
    oldest: usize,
}

impl<'map> Occluders<'map> {
    pub fn new(map: &'map Map, medium: Medium) -> Self {
        Self { map, medium, faces: [[Vec4::splat(f32::MAX); 2]; 3], oldest: 0 }
    }

    #[inline]
    pub fn blocked(&mut self, from: Point, to: Point) -> bool {
        if self.is_pierced(from, to) {
            return true;
        }
        let Some(touch) = Walker::Fastest.walk::<false>(self.map, self.medium, Segment { from, to }) else {
            return false;
        };
        let [low, high] =
            solid_box(self.map.solids(self.medium), touch.voxel).map(|corner| (corner * Voxel::UNITS).as_vec3());
        for (axis, [lows, highs]) in self.faces.iter_mut().enumerate() {
            (lows[self.oldest], highs[self.oldest]) = (low[axis] + INSET, high[axis] - INSET);
        }
        self.oldest = (self.oldest + 1) % 4;
        true
    }

    #[inline]
    fn is_pierced(&self, from: Point, to: Point) -> bool {
        let start = from.vector().as_vec3a();
        let per_unit = (to.vector().as_vec3a() - start).recip();
        let (mut enter, mut leave) = (Vec4::ZERO, Vec4::ONE);
        for (axis, faces) in self.faces.iter().enumerate() {
            let [one, other] = faces.map(|face| (face - start[axis]) * per_unit[axis]);
            (enter, leave) = (enter.max(one.min(other)), leave.min(one.max(other)));
        }
        enter.cmple(leave).any() && from != to
    }
}

/// The corners, in voxels, of a large box that holds a solid voxel and only solid ones.
fn solid_box(solids: &Solids, voxel: Voxel) -> [IVec3; 2] {
    let (cell, local) = (voxel.cell(), voxel.local());
    let (shape, mut mask) = (solids.shape(cell).bits(), 1u64 << local.dot(IVec3::new(1, 4, 16)));
    let (mut low, mut high) = (local, local + 1);
    for axis in [2, 0, 1] {
        let (low_end, shift) = ENDS[axis];
        while mask & low_end == 0 && (mask >> shift) & !shape == 0 {
            (mask, low[axis]) = (mask | mask >> shift, low[axis] - 1);
        }
        while mask & low_end << (3 * shift) == 0 && (mask << shift) & !shape == 0 {
            (mask, high[axis]) = (mask | mask << shift, high[axis] + 1);
        }
    }
    // A box that crosses its cell runs on through neighbours that have the same voxels, as along a wall.
    if let Some(axis) = (0..2).find(|&axis| high[axis] - low[axis] == 4) {
        let run = |sign: i32| {
            let beside = |count: &i32| Cell::from(cell.vector() + IVec3::AXES[axis] * sign * count);
            4 * (1..=REACH).take_while(|count| mask & !solids.shape(beside(count)).bits() == 0).count() as i32
        };
        (low[axis], high[axis]) = (low[axis] - run(-1), high[axis] + run(1));
    }
    [low, high].map(|corner| cell.vector() * 4 + corner)
}

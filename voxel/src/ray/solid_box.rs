//! Grows the voxel that stopped a ray into a box of solid voxels, for [`Occluders`](super::Occluders) to remember.

use glam::IVec3;

use super::occluders::{Bounds, NOWHERE, Traced};
use super::{Medium, Segment, Solids, Walker, sweep};
use crate::{Cell, Map, Voxel};

/// Boxes are this much smaller than their solids, in world units. Rounding moves the longest ray that is tested against
/// them by about 1/16, so a ray that seems to meet a box truly passes through the solid round it. The half keeps a face
/// from lying exactly on a ray that runs along it.
const INSET: f32 = 1.5;
/// For each axis: a shape's voxels at the low end, and the bits from one voxel to the next.
const ENDS: [(u64, u32); 3] = [(0x1111_1111_1111_1111, 1), (0x000f_000f_000f_000f, 4), (0xffff, 16)];

/// Traces a line of sight. The box round what stops it grows by up to `reach` cells each way.
#[inline]
pub(crate) fn trace_sight(map: &Map, from: IVec3, to: IVec3, reach: i32) -> Traced {
    let segment = Segment { from: from.into(), to: to.into() };
    match Walker::Fastest.walk::<false>(map, Medium::Sight, segment) {
        None => Traced::Clear,
        // From far off the map, rounding could outgrow the inset.
        Some(_) if !sweep::can_trace(segment) => Traced::Blocked(NOWHERE),
        Some(touch) => Traced::Blocked(bounds_round(map.solids(Medium::Sight), touch.voxel, reach)),
    }
}

fn bounds_round(solids: &Solids, voxel: Voxel, reach: i32) -> Bounds {
    let [low, high] = solid_box(solids, voxel, reach).map(|corner| (corner * Voxel::UNITS).as_vec3());
    [low + INSET, high - INSET]
}

/// The corners, in voxels, of a large box that holds a solid voxel and only solid ones.
fn solid_box(solids: &Solids, voxel: Voxel, reach: i32) -> [IVec3; 2] {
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
    let mut first = cell.vector();
    let mut last = first;
    for axis in 0..3 {
        if high[axis] - low[axis] < 4 {
            continue;
        }
        // Growing along a second axis takes a whole row of cells at each step.
        let reach = if first == last { reach } else { (reach + 1) / 2 };
        let middle = first[axis];
        while first[axis] > middle - reach && slice_holds(solids, mask, [first, last], axis, first[axis] - 1) {
            first[axis] -= 1;
        }
        while last[axis] < middle + reach && slice_holds(solids, mask, [first, last], axis, last[axis] + 1) {
            last[axis] += 1;
        }
    }
    [first * 4 + low, last * 4 + high]
}

/// Whether every cell from `first` to `last`, but at `position` on one axis, has all of the voxels.
#[inline(always)]
fn slice_holds(solids: &Solids, voxels: u64, [mut first, mut last]: [IVec3; 2], axis: usize, position: i32) -> bool {
    first[axis] = position;
    last[axis] = position;
    for y in first.y..last.y + 1 {
        for x in first.x..last.x + 1 {
            for z in first.z..last.z + 1 {
                if voxels & !solids.shape(Cell::new(x, y, z)).bits() != 0 {
                    return false;
                }
            }
        }
    }
    true
}

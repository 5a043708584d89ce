//! The sweep's kernel for any processor.

use super::sweep::{self, FRACTION, FlatView, Kernel, RayCourse, SlabPass};
use super::{Segment, Solids, Touch};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Portable {
    // These are neither generic nor inlined, so that a caller which is built for size does not get a slow copy of its own.

    #[inline(never)]
    pub fn first_touch(solids: &Solids, segment: Segment) -> Option<Touch> {
        sweep::trace::<_, true>(Self, solids, segment)
    }

    #[inline(never)]
    pub fn any_touch(solids: &Solids, segment: Segment) -> Option<Touch> {
        sweep::trace::<_, false>(Self, solids, segment)
    }
}

impl Kernel for Portable {
    const LANES: i32 = 8;

    #[inline(always)]
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, pass: &mut SlabPass) -> u64 {
        let across = course.across;
        let up = course.up;
        let mut offered = 0;
        for lane in 0..Self::LANES.min(course.last_slab - slab + 1) {
            let slab = slab + lane;
            let height = up.start + slab * up.per_slab;
            let low = (height >> FRACTION).max(up.min);
            let high = ((height + up.spread) >> FRACTION).min(up.max);
            if low > high {
                continue;
            }
            let bands = (u32::MAX << low) & (u32::MAX >> (31 - high));
            let side = across.start + slab * across.per_slab;
            let [first, last] =
                [side, side + across.spread].map(|side| (side >> FRACTION).clamp(across.min, across.max));
            pass.across[lane as usize] = first;
            for column in first..=last {
                let index = course.first_column + slab * course.slab_stride + column;
                let entry = (column - first) * Self::LANES + lane;
                pass.bands[entry as usize] = columns[index as usize] & bands;
                offered |= u64::from(pass.bands[entry as usize] != 0) << entry;
            }
        }
        offered
    }

    #[inline(always)]
    fn squares(self, view: FlatView, cross: i32) -> u64 {
        // Four lanes of 32 bits, which compilers turn into the vector instructions that every target has.
        let [along, down] = view.steps;
        let mut row = [0, along, along.wrapping_mul(2), along.wrapping_mul(3)].map(|step| cross.wrapping_add(step));
        let mut columns = [0u32; 4];
        for first_bit in [0, 4, 8, 12] {
            for lane in 0..4 {
                columns[lane] |= u32::from(row[lane] as u32 <= view.width).wrapping_neg() & 1 << (first_bit + lane);
                row[lane] = row[lane].wrapping_add(down);
            }
        }
        u64::from(columns[0] | columns[1] | columns[2] | columns[3])
    }

    #[inline]
    fn spread_to_layers(self, squares: u64) -> u64 {
        let halves = (squares | squares << 24) & 0x0000_00ff_0000_00ff;
        (halves | halves << 12) & 0x000f_000f_000f_000f
    }

    #[inline]
    fn spread_to_rows(self, squares: u64) -> u64 {
        let layers = self.spread_to_layers(squares);
        let pairs = (layers | layers << 6) & 0x0303_0303_0303_0303;
        (pairs | pairs << 3) & 0x1111_1111_1111_1111
    }
}

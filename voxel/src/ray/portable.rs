//! The sweep's kernel for any processor.

use super::sweep::{FRACTION, FlatView, Kernel, LANES, RayCourse, SlabPass};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    #[inline]
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, pass: &mut SlabPass) -> u32 {
        let across = course.across;
        let up = course.up;
        let mut offered = 0;
        for lane in 0..LANES.min(course.last_slab - slab + 1) {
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
                let index = course.first_column + slab * course.slab_stride + column * course.across_stride;
                let entry = (column - first) * LANES + lane;
                pass.bands[entry as usize] = columns[index as usize] & bands;
                offered |= u32::from(pass.bands[entry as usize] != 0) << entry;
            }
        }
        offered
    }

    #[inline]
    fn squares(self, view: FlatView, cross: i32) -> u64 {
        (0..16).fold(0, |squares, square| {
            let cross = cross.wrapping_add(view.steps[0] * (square % 4) + view.steps[1] * (square / 4));
            squares | u64::from(cross as u32 <= view.width) << square
        })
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

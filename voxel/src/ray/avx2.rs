//! The sweep's kernel for x86-64 processors with AVX2 and BMI2.
#![allow(unsafe_code, reason = "vector instructions chosen at run time")]

use std::arch::x86_64::*;

use super::sweep::{self, FRACTION, FlatView, Kernel, RayCourse, SlabPass};
use super::{Segment, Solids, Touch};

/// Proof that this processor has the instructions: only [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
            Some(Self(()))
        } else {
            None
        }
    }

    #[inline]
    pub fn trace<const FIRST: bool>(self, solids: &Solids, segment: Segment) -> Option<Touch> {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn compiled_for_avx2<const FIRST: bool>(kernel: Avx2, solids: &Solids, segment: Segment) -> Option<Touch> {
            sweep::trace::<_, FIRST>(kernel, solids, segment)
        }
        // SAFETY: `self` proves that the instructions exist.
        unsafe { compiled_for_avx2::<FIRST>(self, solids, segment) }
    }
}

// These are functions of their own so that their closures are compiled for AVX2 too. Otherwise every instruction in
// one is a call.

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn pass(columns: &[u32], course: &RayCourse, slab: i32, pass: &mut SlabPass) -> u32 {
    let across = course.across;
    let up = course.up;
    let all = |value: i32| _mm256_set1_epi32(value);
    let slabs = _mm256_add_epi32(all(slab), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    let moved = |start: i32, per_slab: i32| _mm256_add_epi32(all(start), _mm256_mullo_epi32(slabs, all(per_slab)));

    let height = moved(up.start, up.per_slab);
    let low = _mm256_max_epi32(_mm256_srai_epi32::<FRACTION>(height), all(up.min));
    let high = _mm256_min_epi32(_mm256_srai_epi32::<FRACTION>(_mm256_add_epi32(height, all(up.spread))), all(up.max));
    // A shift of 32 or more gives 0, which is right for heights off the map.
    let bands =
        _mm256_and_si256(_mm256_sllv_epi32(all(-1), low), _mm256_srlv_epi32(all(-1), _mm256_sub_epi32(all(31), high)));
    let bands = _mm256_andnot_si256(_mm256_cmpgt_epi32(slabs, all(course.last_slab)), bands);

    let side = moved(across.start, across.per_slab);
    let column = |side| {
        _mm256_min_epi32(_mm256_max_epi32(_mm256_srai_epi32::<FRACTION>(side), all(across.min)), all(across.max))
    };
    let first = column(side);
    let extra_columns = _mm256_sub_epi32(column(_mm256_add_epi32(side, all(across.spread))), first);
    // SAFETY: `across` has eight entries.
    unsafe { _mm256_storeu_si256(pass.across.as_mut_ptr().cast(), first) };

    let index = _mm256_add_epi32(moved(course.first_column, course.slab_stride), first);
    let pairs_from = |index| {
        // The shuffles below work within each half, and this order undoes that.
        let index = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_min_epu32(index, all(columns.len() as i32 - 2)));
        // SAFETY: the indices are capped at the last pair of `columns`, which always has one.
        let fetch = |half| unsafe { _mm256_castsi256_ps(_mm256_i32gather_epi64::<4>(columns.as_ptr().cast(), half)) };
        let (near, far) = (fetch(_mm256_castsi256_si128(index)), fetch(_mm256_extracti128_si256::<1>(index)));
        let (evens, odds) =
            (_mm256_shuffle_ps::<0b10_00_10_00>(near, far), _mm256_shuffle_ps::<0b11_01_11_01>(near, far));
        [_mm256_castps_si256(evens), _mm256_castps_si256(odds)]
    };
    let mut offer = |extra: i32, solid| {
        let found = _mm256_and_si256(solid, _mm256_andnot_si256(_mm256_cmpgt_epi32(all(extra), extra_columns), bands));
        // SAFETY: `extra` is at most 2, and `bands` has eight entries for each.
        unsafe { _mm256_storeu_si256(pass.bands.as_mut_ptr().add((extra * Avx2::LANES) as usize).cast(), found) };
        let empty = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(found, _mm256_setzero_si256())));
        (empty as u32 ^ 0xff) << (extra * Avx2::LANES)
    };
    let [one, two] = pairs_from(index);
    let mut offered = offer(0, one) | offer(1, two);
    if course.is_diagonal() {
        offered |= offer(2, pairs_from(_mm256_add_epi32(index, all(1)))[1]);
    }
    offered
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn squares(view: FlatView, cross: i32) -> u64 {
    let along = _mm256_mullo_epi32(_mm256_set1_epi32(view.steps[0]), _mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3));
    let down = _mm256_and_si256(_mm256_set1_epi32(view.steps[1]), _mm256_setr_epi32(0, 0, 0, 0, -1, -1, -1, -1));
    let near = _mm256_add_epi32(_mm256_add_epi32(along, down), _mm256_set1_epi32(cross));
    let far = _mm256_add_epi32(near, _mm256_set1_epi32(2 * view.steps[1]));
    let touched = |cross| {
        let within = _mm256_cmpeq_epi32(_mm256_min_epu32(cross, _mm256_set1_epi32(view.width as i32)), cross);
        _mm256_movemask_ps(_mm256_castsi256_ps(within)) as u64
    };
    touched(near) | touched(far) << 8
}

impl Kernel for Avx2 {
    const LANES: i32 = 8;

    #[inline(always)]
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, found: &mut SlabPass) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { pass(columns, course, slab, found).into() }
    }

    #[inline(always)]
    fn squares(self, view: FlatView, cross: i32) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { squares(view, cross) }
    }

    #[inline(always)]
    fn spread_to_layers(self, squares: u64) -> u64 {
        // SAFETY: `self` proves that the instruction exists.
        unsafe { _pdep_u64(squares, 0x000f_000f_000f_000f) }
    }

    #[inline(always)]
    fn spread_to_rows(self, squares: u64) -> u64 {
        // SAFETY: `self` proves that the instruction exists.
        unsafe { _pdep_u64(squares, 0x1111_1111_1111_1111) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ray::portable::Portable;
    use crate::{Cell, Point, Seed, Shape, Size};

    /// On a processor with AVX-512, no other test comes this way.
    #[test]
    fn finds_the_first_hit_that_the_portable_kernel_does() {
        let Some(kernel) = Avx2::detect() else { return };
        let mut dice = Seed(1).dice("kernel");
        let size = Size::new(30, 24, 3).unwrap();
        let mut solids = Solids::new(size);
        for (index, cell) in size.cells().enumerate() {
            if dice.index(6) == 0 {
                solids.set(cell, index, Shape::from_bits(0x0033_0033_0000_1111 << dice.index(48)));
            }
        }
        let mut hits = 0;
        for _ in 0..20_000 {
            let mut end =
                || Point::from((size.vector() * Cell::UNITS).to_array().map(|most| dice.between(-300, most + 300)));
            let segment = Segment { from: end(), to: end() };
            let expected = sweep::trace::<_, true>(Portable, &solids, segment);
            assert_eq!(kernel.trace::<true>(&solids, segment), expected, "{segment:?}");
            assert_eq!(kernel.trace::<false>(&solids, segment).is_some(), expected.is_some(), "{segment:?}");
            hits += usize::from(expected.is_some());
        }
        assert!((2_000..18_000).contains(&hits), "{hits}");
    }
}

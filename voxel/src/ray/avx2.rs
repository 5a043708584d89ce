//! The sweep's kernel for x86-64 processors with AVX2 and BMI2.
#![allow(unsafe_code, reason = "vector instructions chosen at run time")]

use std::arch::x86_64::*;

use super::sweep::{self, FRACTION, FlatView, Kernel, LANES, RayCourse, SlabPass};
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

    let start = _mm256_add_epi32(
        moved(course.first_column, course.slab_stride),
        _mm256_mullo_epi32(first, all(course.across_stride)),
    );
    let mut offer = |extra: i32| {
        let index =
            _mm256_min_epu32(_mm256_add_epi32(start, all(extra * course.across_stride)), all(columns.len() as i32 - 1));
        let wanted = _mm256_andnot_si256(_mm256_cmpgt_epi32(all(extra), extra_columns), bands);
        // SAFETY: the indices are capped at the last of `columns`, which is never empty.
        let found = _mm256_and_si256(unsafe { _mm256_i32gather_epi32::<4>(columns.as_ptr().cast(), index) }, wanted);
        // SAFETY: `extra` is at most 2, and `bands` has eight entries for each.
        unsafe { _mm256_storeu_si256(pass.bands.as_mut_ptr().add((extra * LANES) as usize).cast(), found) };
        let empty = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(found, _mm256_setzero_si256())));
        (empty as u32 ^ 0xff) << (extra * LANES)
    };
    offer(0) | offer(1) | if course.is_diagonal() { offer(2) } else { 0 }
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
    #[inline(always)]
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, found: &mut SlabPass) -> u32 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { pass(columns, course, slab, found) }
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

//! The sweep's kernel for x86-64 processors with AVX-512 and BMI2: that for AVX2, with twice the lanes.
#![allow(unsafe_code, reason = "vector instructions chosen at run time")]

use std::arch::x86_64::*;

use super::sweep::{self, FRACTION, FlatView, Kernel, RayCourse, SlabPass};
use super::{Segment, Solids, Touch};

/// Proof that this processor has the instructions: only [`Avx512::detect`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    #[inline]
    pub fn detect() -> Option<Self> {
        if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2")
        {
            Some(Self(()))
        } else {
            None
        }
    }

    #[inline]
    pub fn trace<const FIRST: bool>(self, solids: &Solids, segment: Segment) -> Option<Touch> {
        #[target_feature(enable = "avx512bw,bmi1,bmi2")]
        fn compiled_for_avx512<const FIRST: bool>(kernel: Avx512, solids: &Solids, segment: Segment) -> Option<Touch> {
            sweep::trace::<_, FIRST>(kernel, solids, segment)
        }
        // SAFETY: `self` proves that the instructions exist.
        unsafe { compiled_for_avx512::<FIRST>(self, solids, segment) }
    }
}

#[inline]
#[target_feature(enable = "avx512bw,bmi1,bmi2")]
fn pass(columns: &[u32], course: &RayCourse, slab: i32, pass: &mut SlabPass) -> u64 {
    let across = course.across;
    let up = course.up;
    let all = |value: i32| _mm512_set1_epi32(value);
    let slabs = _mm512_add_epi32(all(slab), _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    let moved = |start: i32, per_slab: i32| _mm512_add_epi32(all(start), _mm512_mullo_epi32(slabs, all(per_slab)));

    let height = moved(up.start, up.per_slab);
    let low = _mm512_max_epi32(_mm512_srai_epi32::<{ FRACTION as u32 }>(height), all(up.min));
    let high = _mm512_min_epi32(
        _mm512_srai_epi32::<{ FRACTION as u32 }>(_mm512_add_epi32(height, all(up.spread))),
        all(up.max),
    );
    let bands =
        _mm512_and_si512(_mm512_sllv_epi32(all(-1), low), _mm512_srlv_epi32(all(-1), _mm512_sub_epi32(all(31), high)));
    let live = _mm512_cmple_epi32_mask(slabs, all(course.last_slab));

    let side = moved(across.start, across.per_slab);
    let column = |side| {
        _mm512_min_epi32(
            _mm512_max_epi32(_mm512_srai_epi32::<{ FRACTION as u32 }>(side), all(across.min)),
            all(across.max),
        )
    };
    let first = column(side);
    let extra_columns = _mm512_sub_epi32(column(_mm512_add_epi32(side, all(across.spread))), first);
    // SAFETY: `across` has 16 entries.
    unsafe { _mm512_storeu_si512(pass.across.as_mut_ptr().cast(), first) };

    let index = _mm512_add_epi32(moved(course.first_column, course.slab_stride), first);
    let pairs_from = |index| {
        let index = _mm512_min_epu32(index, all(columns.len() as i32 - 2));
        // SAFETY: the indices are capped at the last pair of `columns`, which always has one.
        let fetch = |half| unsafe { _mm512_i32gather_epi64::<4>(half, columns.as_ptr().cast()) };
        let (near, far) = (fetch(_mm512_castsi512_si256(index)), fetch(_mm512_extracti64x4_epi64::<1>(index)));
        let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
        let odds = _mm512_add_epi32(evens, all(1));
        [_mm512_permutex2var_epi32(near, evens, far), _mm512_permutex2var_epi32(near, odds, far)]
    };
    let mut offer = |extra: i32, solid| {
        let wanted = _mm512_mask_cmple_epi32_mask(live, all(extra), extra_columns);
        let found = _mm512_maskz_and_epi32(wanted, solid, bands);
        // SAFETY: `extra` is at most 2, and `bands` has 16 entries for each.
        unsafe { _mm512_storeu_si512(pass.bands.as_mut_ptr().add((extra * Avx512::LANES) as usize).cast(), found) };
        u64::from(_mm512_test_epi32_mask(found, found)) << (extra * Avx512::LANES)
    };
    let [one, two] = pairs_from(index);
    let mut offered = offer(0, one) | offer(1, two);
    if course.is_diagonal() {
        offered |= offer(2, pairs_from(_mm512_add_epi32(index, all(1)))[1]);
    }
    offered
}

#[inline]
#[target_feature(enable = "avx512bw,bmi1,bmi2")]
fn squares(view: FlatView, cross: i32) -> u64 {
    let rows = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    let along = _mm512_mullo_epi32(_mm512_set1_epi32(view.steps[0]), _mm512_setr4_epi32(0, 1, 2, 3));
    let down = _mm512_mullo_epi32(_mm512_set1_epi32(view.steps[1]), rows);
    let crosses = _mm512_add_epi32(_mm512_add_epi32(along, down), _mm512_set1_epi32(cross));
    _mm512_cmple_epu32_mask(crosses, _mm512_set1_epi32(view.width as i32)).into()
}

impl Kernel for Avx512 {
    const LANES: i32 = 16;

    #[inline(always)]
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, found: &mut SlabPass) -> u64 {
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
        // SAFETY: `self` proves that the instructions exist.
        unsafe { _pdep_u64(squares, 0x000f_000f_000f_000f) }
    }

    #[inline(always)]
    fn spread_to_rows(self, squares: u64) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { _pdep_u64(squares, 0x1111_1111_1111_1111) }
    }
}

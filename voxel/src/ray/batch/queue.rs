//! Rays in flight, with an array for each of their numbers.

use fearless_simd::prelude::*;

use crate::Point;
use crate::ray::sweep::ONE;

/// The most rays in both queues together. Both then stay in the first cache.
pub(super) const ROOM: usize = 240;
/// The widest vector. Steps run on to a multiple of it, over stale lanes whose results are not read.
pub(super) const LANES: usize = 16;

pub(super) type Field = [i32; ROOM + LANES];

/// What a ray waits for.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Sweeping,
    Testing,
    Blocked,
    Clear,
}

/// What a new ray needs.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    OneLane,
    /// It may touch three columns of a slab, and a lane checks two.
    TwoLanes,
    NoLane,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Queue {
    pub ray: Field,
    pub from: [Field; 3],
    pub direction: [Field; 3],
    /// The least column to the side in the first of the present slabs, and its step to the next, in fixed point.
    pub side: [Field; 2],
    /// The same for height bands.
    pub height: [Field; 2],
    /// Where the first of the present slabs is, along the longer ground axis.
    pub along: Field,
    /// From that slab on.
    pub slabs_left: Field,
    /// A bit for each cell of the present slabs that is still to be tested: by slab, then column, then level.
    pub offered: Field,
    /// A [`Stage`], as the last step left it; of a new ray, a [`Fit`].
    pub stage: Field,
    /// Within a test: the index of the cell, and the halves of the voxels there that the ray touches.
    pub cell: Field,
    pub touched: [Field; 2],
    pub length: usize,
}

impl Queue {
    pub const EMPTY: Self = {
        const ZERO: Field = [0; _];
        Self {
            ray: ZERO,
            from: [ZERO; 3],
            direction: [ZERO; 3],
            side: [ZERO; 2],
            height: [ZERO; 2],
            along: ZERO,
            slabs_left: ZERO,
            offered: ZERO,
            stage: ZERO,
            cell: ZERO,
            touched: [ZERO; 2],
            length: 0,
        }
    };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    /// The lanes that a step runs over, from the one at `start`.
    #[inline(always)]
    pub fn lanes(&self, start: usize) -> std::ops::Range<usize> {
        let start = start.min(ROOM);
        start..(start + (self.length - start).next_multiple_of(LANES)).min(ROOM + LANES)
    }

    /// `first` is the number of the first of them.
    #[inline(always)]
    pub fn push(&mut self, first: usize, rays: &[[Point; 2]]) {
        let lanes = self.length..self.length + rays.len();
        let numbers = &mut self.ray[lanes.clone()];
        let [x, y, z] = self.from.each_mut().map(|field| &mut field[lanes.clone()]);
        let [run_x, run_y, run_z] = self.direction.each_mut().map(|field| &mut field[lanes.clone()]);
        assert!([x.len(), y.len(), z.len(), run_x.len(), run_y.len(), run_z.len()] == [rays.len(); 6]);
        for (index, [from, to]) in rays.iter().enumerate() {
            numbers[index] = (first + index) as i32;
            x[index] = from.x;
            y[index] = from.y;
            z[index] = from.z;
            run_x[index] = to.x.wrapping_sub(from.x);
            run_y[index] = to.y.wrapping_sub(from.y);
            run_z[index] = to.z.wrapping_sub(from.z);
        }
        self.length = lanes.end;
    }

    /// Adds a lane for the same ray, one column further to the side.
    #[inline(always)]
    pub fn push_beside(&mut self, lane: usize) {
        self.copy(lane, self.length);
        self.side[0][self.length] = self.side[0][lane].wrapping_add(ONE);
        self.length += 1;
    }

    /// The last lane takes its place.
    #[inline(always)]
    pub fn remove(&mut self, lane: usize) {
        self.length -= 1;
        self.copy(self.length, lane);
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        for field in self.carried() {
            field[to] = field[from];
        }
    }

    /// Keeps the rays whose stage is `staying`, moves those that are `leaving`, answers the blocked and drops the clear.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, other: &mut Self, [staying, leaving]: [Stage; 2], answers: &mut [bool]) {
        let width = S::i32s::LEN;
        let mut blocked: Field = [0; _];
        let (mut kept_end, mut moved_end, mut blocked_end) = (0, other.length, 0);
        self.stage[self.length..][..LANES].fill(Stage::Clear as i32);
        for start in (0..self.length).step_by(width) {
            let stages = S::i32s::from_slice(simd, &self.stage[start..][..width]);
            let kept = stages.simd_eq(staying as i32);
            let moved = stages.simd_eq(leaving as i32);
            let stopped = stages.simd_eq(Stage::Blocked as i32);
            let rays = S::i32s::from_slice(simd, &self.ray[start..][..width]);
            rays.compress(stopped).store_slice(&mut blocked[blocked_end..][..width]);
            let (fields, other_fields) = (self.carried(), other.carried());
            for index in 0..fields.len() {
                let values = S::i32s::from_slice(simd, &fields[index][start..][..width]);
                values.compress(kept).store_slice(&mut fields[index][kept_end..][..width]);
                values.compress(moved).store_slice(&mut other_fields[index][moved_end..][..width]);
            }
            kept_end += kept.to_bitmask().count_ones() as usize;
            moved_end += moved.to_bitmask().count_ones() as usize;
            blocked_end += stopped.to_bitmask().count_ones() as usize;
        }
        self.length = kept_end;
        other.length = moved_end;
        for &ray in &blocked[..blocked_end] {
            answers[ray as usize] = true;
        }
    }

    /// The numbers that go with a ray from queue to queue.
    #[inline(always)]
    fn carried(&mut self) -> [&mut Field; 14] {
        let Self {
            ray,
            from: [x, y, z],
            direction: [run_x, run_y, run_z],
            side: [side, sway],
            height: [height, climb],
            along,
            slabs_left,
            offered,
            ..
        } = self;
        [ray, x, y, z, run_x, run_y, run_z, side, sway, height, climb, along, slabs_left, offered]
    }
}

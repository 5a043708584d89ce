//! The steps of a batch. Stale lanes hold any numbers at all, so sums wrap and indices are capped.

use std::num::Wrapping;

use glam::IVec3;

use super::capped::Capped;
use super::queue::{Field, Fit, LANES, Queue, ROOM, Stage};
use crate::ray::Solids;
use crate::ray::solids::SlabLayout;
use crate::ray::sweep::{FRACTION, ONE};
use crate::{Cell, Voxel};

/// Slabs in one sweep: with two columns and two levels each, they fill `Queue::offered`.
const SLABS: i32 = 8;

/// A loop that is written out. Only an innermost loop is spread over the lanes, and that must be the one over the rays.
macro_rules! unrolled {
    (for $index:ident in [$($number:literal),*] $body:block) => { $({ let $index = $number; $body })* };
}

/// For each slab of a sweep, the solid bands of its two columns, in each lane of one vector.
#[repr(align(64))]
struct SlabColumns([[[u32; 2]; LANES]; SLABS as usize]);

type Number = Wrapping<i32>;

pub(super) struct Grid<'a> {
    columns: Capped<'a, u32>,
    cells: Capped<'a, u64>,
    size: IVec3,
    /// A level is `1 << level_shift` bands.
    level_shift: u32,
    /// Rounding loses less than one unit of fixed point for each slab.
    margin: i32,
}

impl<'a> Grid<'a> {
    #[inline(always)]
    pub fn new(solids: &'a Solids) -> Self {
        let size = solids.size.vector();
        Self {
            columns: Capped::columns(&solids.columns),
            cells: Capped::cells(&solids.cells),
            size,
            level_shift: 2 - solids.band_shift,
            margin: size.x.max(size.y) + 2 * SLABS,
        }
    }

    /// Whether lanes suit a ray: both its ends are on the map, and it meets at most two levels in a slab.
    #[inline(always)]
    fn suits(&self, queue: &Queue, lane: usize, run: Number) -> bool {
        let extent = self.size * Cell::UNITS;
        let mut suits = queue.direction[2][lane].wrapping_abs().wrapping_mul(4) < run.0.wrapping_mul(5);
        unrolled!(for axis in [0, 1, 2] {
            let from = queue.from[axis][lane];
            suits &= (from as u32).max(from.wrapping_add(queue.direction[axis][lane]) as u32) < extent[axis] as u32;
        });
        suits
    }
}

/// `1 << exponent`. WebAssembly cannot shift lane by lane, but can turn floats into whole numbers.
#[inline(always)]
fn power_of_two(exponent: u32) -> u32 {
    if cfg!(target_family = "wasm") { power_of_two_by_float(exponent) } else { 1 << exponent }
}

#[inline(always)]
fn power_of_two_by_float(exponent: u32) -> u32 {
    // Only the negative of 2^31 fits.
    (f32::from_bits((-1.0f32).to_bits() + (exponent << 23)) as i32).wrapping_neg() as u32
}

/// The nearest whole number, below 2^22. `as` would add a check of the range that has no vector form.
#[inline(always)]
fn rounded(value: f32) -> Number {
    const SHIFT: f32 = (3 << 22) as f32;
    Wrapping((value + SHIFT).to_bits() as i32) - Wrapping(SHIFT.to_bits() as i32)
}

/// Whether the ray's longer ground axis is y, and 1 or -1 for its way along that axis.
#[inline(always)]
fn heading(queue: &Queue, lane: usize) -> (bool, Number) {
    let (x, y) = (queue.direction[0][lane], queue.direction[1][lane]);
    let is_along_y = y.unsigned_abs() > x.unsigned_abs();
    (is_along_y, Wrapping((if is_along_y { y } else { x }) >> 31 | 1))
}

/// Works out the course of each ray from `first` on, as it would be one sweep before its start, and its [`Fit`].
#[inline(always)]
pub(super) fn set_out(grid: &Grid<'_>, queue: &mut Queue, first: usize) {
    let band_per_unit = (ONE << grid.level_shift) as f32 / Cell::UNITS.z as f32;
    let (margin, slabs) = (Wrapping(grid.margin), Wrapping(SLABS));
    for lane in queue.lanes(first) {
        let (is_along_y, way) = heading(queue, lane);
        let order = |[x, y, _]: &[Field; 3]| {
            let (x, y) = (Wrapping(x[lane]), Wrapping(y[lane]));
            if is_along_y { (y, x) } else { (x, y) }
        };
        let (from_along, from_side) = order(&queue.from);
        let (run, sway) = order(&queue.direction);
        let backwards = (way >> 1) & Wrapping(1);
        let first_slab = (from_along - backwards) >> 8;
        let last_slab = (from_along + run - Wrapping(1) + backwards) >> 8;
        let slabs_to_entry = ((((first_slab + backwards) << 8) - from_along) * way).0 as f32 / Cell::UNITS.x as f32;
        let per_run = 1.0 / (run * way).0 as f32;

        let sway = sway.0 as f32 * per_run * ONE as f32;
        let side = (from_side << 8) + rounded(sway * slabs_to_entry);
        let is_diagonal = rounded(sway).0.wrapping_abs() >= ONE - 2 * grid.margin;
        let fit = if is_diagonal { Fit::TwoLanes } else { Fit::OneLane };
        queue.stage[lane] = if grid.suits(queue, lane, run * way) { fit } else { Fit::NoLane } as i32;
        let climb = queue.direction[2][lane] as f32 * per_run * (band_per_unit * Cell::UNITS.x as f32);
        let height = rounded(queue.from[2][lane] as f32 * band_per_unit + climb * slabs_to_entry);
        for ([starts, steps], start, step) in
            [(&mut queue.side, side, rounded(sway)), (&mut queue.height, height, rounded(climb))]
        {
            starts[lane] = (start + step.min(Wrapping(0)) - margin - step * slabs).0;
            steps[lane] = step.0;
        }
        queue.along[lane] = (first_slab - way * slabs).0;
        queue.slabs_left[lane] = ((last_slab - first_slab) * way + Wrapping(1) + slabs).0;
    }
}

#[inline(always)]
fn band_of(height: Number) -> u32 {
    (height.0 >> FRACTION).clamp(0, 31) as u32
}

#[inline(always)]
fn next_stage(offered: i32, slabs_left: i32) -> i32 {
    let unless_offered = if slabs_left > SLABS { Stage::Sweeping } else { Stage::Clear };
    (if offered == 0 { unless_offered } else { Stage::Testing }) as i32
}

/// Moves each ray on to its next slabs, and finds the cells there that may stop it.
#[inline(always)]
pub(super) fn sweep(grid: &Grid<'_>, queue: &mut Queue) {
    let mut columns = SlabColumns([[[0; _]; _]; _]);
    let mut indices = [[Wrapping(0); LANES]; SLABS as usize];
    for start in queue.lanes(0).step_by(LANES) {
        // Fetching is a loop of its own, so that a target which cannot fetch by lanes still vectorises the other.
        find_columns(grid, queue, start.min(ROOM), &mut indices);
        for (pair, &index) in columns.0.as_flattened_mut().iter_mut().zip(indices.as_flattened()) {
            *pair = grid.columns.pair(index);
        }
        offer_cells(grid, queue, start.min(ROOM), &columns);
    }
}

#[inline(always)]
fn offer_cells(grid: &Grid<'_>, queue: &mut Queue, start: usize, SlabColumns(columns): &SlabColumns) {
    // The lowest band of each level.
    let lowest_bands = u32::MAX / ((1 << (1 << grid.level_shift)) - 1);
    for (place, lane) in (start..start + LANES).enumerate() {
        let [sway, climb] = [Wrapping(queue.side[1][lane]), Wrapping(queue.height[1][lane])];
        let first_height = Wrapping(queue.height[0][lane]) + climb * Wrapping(SLABS);
        let slabs_left = queue.slabs_left[lane].wrapping_sub(SLABS);
        queue.height[0][lane] = first_height.0;
        queue.slabs_left[lane] = slabs_left;

        let spread = |step: Number| Wrapping(step.0.wrapping_abs()) + Wrapping(2 * grid.margin);
        let mut side = Wrapping(queue.side[0][lane]) - sway;
        let mut height = first_height - climb;
        let mut offered = 0u32;
        unrolled!(for slab in [0, 1, 2, 3, 4, 5, 6, 7] {
            side += sway;
            height += climb;
            let bands =
                (power_of_two(band_of(height + spread(climb))) << 1).wrapping_sub(power_of_two(band_of(height)));
            // The bands meet at most two levels, so at most one level starts within them.
            let upper_level = (bands & bands << 1 & lowest_bands).wrapping_neg();
            let is_two = (side + spread(sway)) >> FRACTION as usize != side >> FRACTION as usize;
            let first = columns[slab][place][0] & bands;
            let second = columns[slab][place][1] & if is_two { bands } else { 0 };
            let levels = |found: u32| u32::from(found & !upper_level != 0) | u32::from(found & upper_level != 0) << 1;
            offered |= (levels(first) | levels(second) << 2) << (4 * slab);
        });
        let offered = (offered & (power_of_two(4 * slabs_left.clamp(1, SLABS) as u32 - 1) << 1).wrapping_sub(1)) as i32;
        queue.offered[lane] = offered;
        queue.stage[lane] = next_stage(offered, slabs_left);
    }
}

/// Moves each ray on over the ground, and finds the first column of each of its slabs.
#[inline(always)]
fn find_columns(grid: &Grid<'_>, queue: &mut Queue, start: usize, indices: &mut [[Number; LANES]; SLABS as usize]) {
    for (place, lane) in (start..start + LANES).enumerate() {
        let (is_along_y, way) = heading(queue, lane);
        let sway = Wrapping(queue.side[1][lane]);
        let first_side = Wrapping(queue.side[0][lane]) + sway * Wrapping(SLABS);
        let along = Wrapping(queue.along[lane]) + way * Wrapping(SLABS);
        queue.side[0][lane] = first_side.0;
        queue.along[lane] = along.0;

        let layout = SlabLayout::new(grid.size, is_along_y);
        let mut slab_start = Wrapping(layout.index((along - way).0, 0));
        let mut side = first_side - sway;
        unrolled!(for slab in [0, 1, 2, 3, 4, 5, 6, 7] {
            side += sway;
            slab_start += Wrapping(layout.stride) * way;
            indices[slab][place] = slab_start + (side >> FRACTION as usize);
        });
    }
}

/// The voxels that the open segment's box touches on one axis, as four bits of a cell. `voxel_of` rounds down.
#[inline(always)]
fn within(from: Number, run: Number, cell: Number, voxel_of: impl Fn(Number) -> Number) -> u32 {
    let still = Wrapping(i32::from(run.0 == 0));
    let bit = |voxel: Number| power_of_two((voxel - (cell << 2)).0.clamp(0, 4) as u32);
    let low = voxel_of(from + run.min(Wrapping(0)) - still);
    let high = voxel_of(from + run.max(Wrapping(0)) - Wrapping(1) + still);
    bit(high + Wrapping(1)).wrapping_sub(bit(low))
}

/// A shape's lower and upper two layers.
type Halves = [u32; 2];

/// The voxels of the squares that the line touches when seen along one axis, as in the sweep's `FlatView`. `offset` is
/// from the cell's corner to the line's start.
#[inline(always)]
fn touched<const FIRST: usize, const SECOND: usize>(offset: [Number; 3], direction: [Number; 3]) -> Halves {
    const SLICES: [[u64; 4]; 3] = {
        let mut slices = [[0x1111_1111_1111_1111; 4], [0x000f_000f_000f_000f; 4], [0xffff; 4]];
        let mut index = 0;
        while index < 12 {
            slices[index / 4][index % 4] <<= (index % 4) << (index / 4 * 2);
            index += 1;
        }
        slices
    };
    let steps = [direction[SECOND] * Wrapping(-Voxel::UNITS[FIRST]), direction[FIRST] * Wrapping(Voxel::UNITS[SECOND])];
    let width = steps[0].0.unsigned_abs().wrapping_add(steps[1].0.unsigned_abs());
    let cross = offset[FIRST] * direction[SECOND] - offset[SECOND] * direction[FIRST];
    let corner = cross + steps[0].max(Wrapping(0)) + steps[1].max(Wrapping(0));
    let mut halves = [0; 2];
    unrolled!(for second in [0, 1, 2, 3] {
        let row = corner + steps[1] * Wrapping(second as i32);
        unrolled!(for first in [0, 1, 2, 3] {
            let voxels = SLICES[FIRST][first] & SLICES[SECOND][second];
            if (row + steps[0] * Wrapping(first as i32)).0 as u32 <= width {
                halves[0] |= voxels as u32;
                if SECOND == 2 {
                    halves[1] |= (voxels >> 32) as u32;
                }
            }
        });
    });
    if SECOND == 2 { halves } else { [halves[0]; 2] }
}

/// Tests each ray exactly against the nearest cell that it was offered.
#[inline(always)]
pub(super) fn test(grid: &Grid<'_>, queue: &mut Queue) {
    // The cells are fetched by a loop of its own, so that targets which cannot fetch by lanes still vectorise this one.
    for lane in queue.lanes(0) {
        let (is_along_y, way) = heading(queue, lane);
        let offered = queue.offered[lane];
        // The exponent of the lowest bit as a float. Few processors count zeros in vectors.
        let entry = ((offered & offered.wrapping_neg()) as f32).to_bits() as i32 >> 23 & 0xff;
        let entry = Wrapping(entry - 127);
        let slab = entry >> 2;
        let at_slab = |[start, step]: &[Field; 2]| Wrapping(start[lane]) + Wrapping(step[lane]) * slab;
        let along = Wrapping(queue.along[lane]) + way * slab;
        let side = (at_slab(&queue.side) >> FRACTION as usize) + (entry >> 1 & Wrapping(1));
        let z = Wrapping((band_of(at_slab(&queue.height)) >> grid.level_shift) as i32) + (entry & Wrapping(1));
        let (x, y) = if is_along_y { (side, along) } else { (along, side) };
        queue.cell[lane] = ((y * Wrapping(grid.size.x) + x) * Wrapping(grid.size.z) + z).0;

        let from = [Wrapping(queue.from[0][lane]), Wrapping(queue.from[1][lane]), Wrapping(queue.from[2][lane])];
        let direction = [
            Wrapping(queue.direction[0][lane]),
            Wrapping(queue.direction[1][lane]),
            Wrapping(queue.direction[2][lane]),
        ];
        let offset = [from[0] - (x << 8), from[1] - (y << 8), from[2] - z * Wrapping(Cell::UNITS.z)];
        let [above, south, east] = [
            touched::<0, 1>(offset, direction),
            touched::<0, 2>(offset, direction),
            touched::<1, 2>(offset, direction),
        ];

        let columns = within(from[0], direction[0], x, |unit| unit >> 6).wrapping_mul(0x1111_1111);
        let rows = within(from[1], direction[1], y, |unit| unit >> 6);
        // A product and a shift divide by 96 exactly, up to the top of the tallest map.
        let layers =
            within(from[2], direction[2], z, |unit| (((unit + Wrapping(96)) * Wrapping(43_691)) >> 22) - Wrapping(1));
        let spread = |bits: u32, bit: u32, voxels: u32| if bits >> bit & 1 == 1 { voxels } else { 0 };
        let rows = spread(rows, 0, 0x000f_000f)
            | spread(rows, 1, 0x00f0_00f0)
            | spread(rows, 2, 0x0f00_0f00)
            | spread(rows, 3, 0xf000_f000);
        let lower = south[0] & east[0] & (spread(layers, 0, 0xffff) | spread(layers, 1, 0xffff_0000));
        let upper = south[1] & east[1] & (spread(layers, 2, 0xffff) | spread(layers, 3, 0xffff_0000));
        let ground = above[0] & columns & rows;
        queue.touched[0][lane] = (lower & ground) as i32;
        queue.touched[1][lane] = (upper & ground) as i32;

        let offered = offered & offered.wrapping_sub(1);
        queue.offered[lane] = offered;
        queue.stage[lane] = next_stage(offered, queue.slabs_left[lane]);
    }
    for lane in queue.lanes(0) {
        let shape = grid.cells.get(Wrapping(queue.cell[lane]));
        let is_blocked = shape as i32 & queue.touched[0][lane] | (shape >> 32) as i32 & queue.touched[1][lane] != 0;
        queue.stage[lane] = if is_blocked { Stage::Blocked as i32 } else { queue.stage[lane] };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_give_every_power_of_two() {
        for exponent in 0..32 {
            assert_eq!(super::power_of_two_by_float(exponent), 1 << exponent);
        }
    }
}

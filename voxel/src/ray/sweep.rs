//! The tuned tracer: a generous sweep over columns picks candidate cells, and an exact test decides.
//!
//! The ray is cut into slabs one cell thick along its longer ground axis. A [`Kernel`] checks several
//! slabs at a time against the columns' height bands, in fixed point with a margin, so it may offer
//! too many cells but never too few. In each cell offered, a line meets a voxel exactly when it does
//! so in all three flat views: three masks of 16 integer cross products, joined with the cell's shape.
//!
//! The sweep's starts and slopes are worked out in `f64` and cut to fixed point. They only choose the
//! cells that are offered, and the margin is wider than all that the cutting can lose.

use glam::IVec3;

use super::solids::SlabLayout;
use super::{Ratio, Segment, Solids, Touch};
use crate::{Cell, Point, Shape, Voxel};

/// The most slabs that a kernel checks in one pass.
const MOST_LANES: usize = 16;
/// Bits after the point in the sweep's fixed-point numbers.
pub(super) const FRACTION: i32 = 16;
pub(super) const ONE: i32 = 1 << FRACTION;
/// A ray that climbs more than this for each unit along is checked over its whole height in every slab.
const STEEP: i32 = 4;

/// Whether the ends are near enough to a map for every product below to fit 32 bits.
#[inline]
pub(super) fn can_trace(segment: Segment) -> bool {
    let near = |point: Point| {
        let shifted = point.vector().wrapping_add(IVec3::new(1 << 17, 1 << 17, 1 << 13)).as_uvec3();
        (shifted.x | shifted.y) >> 19 | shifted.z >> 15
    };
    near(segment.from) | near(segment.to) == 0
}

/// How one coordinate moves from slab to slab.
#[derive(Clone, Copy)]
pub(super) struct SlabRange {
    /// Its least value in the first slab, in fixed point.
    pub start: i32,
    pub per_slab: i32,
    /// From its least to its greatest value within a slab.
    pub spread: i32,
    /// The whole numbers that it stays between.
    pub min: i32,
    pub max: i32,
}

impl SlabRange {
    /// `start` is the value where the ray's line enters the first slab.
    #[inline(always)]
    fn new(start: i32, per_slab: i32, margin: i32, min: i32, max: i32) -> Self {
        Self { start: start + per_slab.min(0) - margin, per_slab, spread: per_slab.abs() + 2 * margin, min, max }
    }
}

/// A ray's course over the columns.
pub(super) struct RayCourse {
    /// Columns to the side of the long axis.
    pub across: SlabRange,
    /// Height bands.
    pub up: SlabRange,
    /// The index in `Solids::columns` of the first slab's column 0.
    pub first_column: i32,
    pub slab_stride: i32,
    pub last_slab: i32,
}

impl RayCourse {
    /// Only a ray within the margin of the diagonal can touch three columns of a slab.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn is_diagonal(&self) -> bool {
        self.across.spread > ONE
    }
}

/// What a pass found in its slabs.
pub(super) struct SlabPass {
    /// For each slab, the first column to the side that the ray may touch.
    pub across: [i32; MOST_LANES],
    /// For that column and the next two, `Kernel::LANES` apart: the solid bands that the ray may touch.
    pub bands: [u32; 3 * MOST_LANES],
}

/// A ray seen along one axis, as a line across a cell's 4x4 squares.
#[derive(Clone, Copy)]
pub(super) struct FlatView {
    /// How the cross product changes from square to square, along each of the view's axes.
    pub steps: [i32; 2],
    /// The line touches a square when its cross product is from 0 to this.
    pub width: u32,
    /// The cross product for the first square of cell 0,0,0.
    pub origin: i32,
}

impl FlatView {
    #[inline(always)]
    fn new(from: IVec3, direction: IVec3, first: usize, second: usize) -> Self {
        let steps = [-Voxel::UNITS[first] * direction[second], Voxel::UNITS[second] * direction[first]];
        // These wrap, but their sum for a cell near the ray does not.
        let cross =
            from[first].wrapping_mul(direction[second]).wrapping_sub(from[second].wrapping_mul(direction[first]));
        let origin = cross.wrapping_add(steps[0].max(0) + steps[1].max(0));
        Self { steps, width: steps[0].unsigned_abs() + steps[1].unsigned_abs(), origin }
    }

    /// The cross product for the first square of a cell.
    #[inline(always)]
    fn at(self, first: i32, second: i32) -> i32 {
        self.origin
            .wrapping_add(self.steps[0].wrapping_mul(4 * first))
            .wrapping_add(self.steps[1].wrapping_mul(4 * second))
    }
}

/// The steps that vector instructions speed up.
pub(super) trait Kernel: Copy {
    /// Slabs checked in one pass.
    const LANES: i32;

    /// Checks the `LANES` slabs from `slab` on. Returns a bit for each entry of `pass.bands` that is not 0.
    fn pass(self, columns: &[u32], course: &RayCourse, slab: i32, pass: &mut SlabPass) -> u64;

    /// The 16 squares that the line touches, given the first square's cross product.
    fn squares(self, view: FlatView, cross: i32) -> u64;

    /// Moves each group of four bits to the start of a shape's layer.
    fn spread_to_layers(self, squares: u64) -> u64;

    /// Moves each bit to the start of a shape's row.
    fn spread_to_rows(self, squares: u64) -> u64;
}

#[inline(always)]
pub(super) fn trace<K: Kernel, const FIRST: bool>(kernel: K, solids: &Solids, segment: Segment) -> Option<Touch> {
    let from = segment.from.vector();
    let to = segment.to.vector();
    let direction = to - from;
    if direction == IVec3::ZERO {
        return None;
    }
    // The voxels that the open segment's bounding box touches.
    let still = IVec3::from(direction.cmpeq(IVec3::ZERO));
    let low = voxel_of(from.min(to) - still);
    let high = voxel_of(from.max(to) - 1 + still);

    // From here `along` is the longer ground axis and `across` the other.
    let swap = direction.y.abs() > direction.x.abs();
    let order = |vector: IVec3| if swap { (vector.y, vector.x) } else { (vector.x, vector.y) };
    let size = solids.size.vector();
    let (from_along, from_across) = order(from);
    let (run, sway) = order(direction);
    let (low_along, low_across) = order(low >> 2);
    let (high_along, high_across) = order(high >> 2);
    let (length, breadth) = order(size);
    let low_along = low_along.max(0);
    let high_along = high_along.min(length - 1);
    if low_along > high_along {
        return None;
    }
    let (first_along, step) = if run < 0 { (high_along, -1) } else { (low_along, 1) };

    let entry = (first_along + i32::from(run < 0)) * Cell::UNITS.x;
    let slabs_to_entry = f64::from((entry - from_along) * step) / f64::from(Cell::UNITS.x);
    let per_unit_run = f64::from(ONE) / f64::from(run.abs().max(1));
    // Rounding loses less than one unit of fixed point for each slab.
    let margin = high_along - low_along + 4;
    let across_slope = f64::from(sway) * per_unit_run;
    let across_start = f64::from(from_across * (ONE / Cell::UNITS.x)) + across_slope * slabs_to_entry;
    let across = SlabRange::new(
        rounded(across_start),
        rounded(across_slope),
        margin,
        low_across.clamp(-1, breadth),
        high_across.clamp(-1, breadth),
    );

    let low_band = (low.z >> solids.band_shift).max(0);
    let high_band = (high.z >> solids.band_shift).min(31);
    if low_band > high_band {
        return None;
    }
    let up = if direction.z.abs() > STEEP * run.abs() {
        SlabRange {
            start: low_band * ONE,
            per_slab: 0,
            spread: (high_band - low_band) * ONE,
            min: low_band,
            max: high_band,
        }
    } else {
        let per_unit = [1.0 / 96.0, 1.0 / 192.0, 1.0 / 384.0, 0.0][solids.band_shift as usize & 3];
        let slope = f64::from(direction.z * Cell::UNITS.x) * per_unit * per_unit_run;
        let start = f64::from(from.z) * f64::from(ONE) * per_unit + slope * slabs_to_entry;
        SlabRange::new(rounded(start), rounded(slope), margin, low_band, high_band)
    };

    let layout = SlabLayout::new(size, swap);
    let mut course = RayCourse {
        across,
        up,
        first_column: layout.index(first_along, 0),
        slab_stride: layout.stride * step,
        last_slab: high_along - low_along,
    };

    let views = [
        FlatView::new(from, direction, 0, 1),
        FlatView::new(from, direction, 0, 2),
        FlatView::new(from, direction, 1, 2),
    ];
    let bands_per_level = 2 - solids.band_shift;
    let mut pass = SlabPass { across: [0; _], bands: [0; _] };
    let mut first: Option<Touch> = None;
    let mut slab = 0;
    while slab <= course.last_slab {
        let mut offered = kernel.pass(&solids.columns, &course, slab, &mut pass);
        while offered != 0 {
            let entry = offered.trailing_zeros() as i32;
            offered &= offered - 1;
            let lane = entry % K::LANES;
            let (x, y) =
                order(IVec3::new(first_along + (slab + lane) * step, pass.across[lane as usize] + entry / K::LANES, 0));
            let from_above = kernel.squares(views[0], views[0].at(x, y)) * 0x0001_0001_0001_0001;
            let mut bands = pass.bands[entry as usize];
            while bands != 0 {
                let z = (bands.trailing_zeros() >> bands_per_level) as i32;
                bands &= (u64::MAX << ((z + 1) << bands_per_level)) as u32;
                let solid = solids.cells[((y * size.x + x) * size.z + z) as usize] & from_above;
                let from_south = kernel.spread_to_layers(kernel.squares(views[1], views[1].at(x, z))) * 0x1111;
                let from_east = kernel.spread_to_rows(kernel.squares(views[2], views[2].at(y, z))) * 0xf;
                let on_line = solid & from_south & from_east;
                if on_line == 0 {
                    continue;
                }
                let cell = Cell::new(x, y, z);
                let touched = on_line & within(cell, low, high);
                if touched == 0 {
                    continue;
                } else if !FIRST {
                    let bit = touched.trailing_zeros() as i32;
                    let voxel = Voxel::in_cell(cell, IVec3::new(bit & 3, bit >> 2 & 3, bit >> 4));
                    return Some(Touch { time: Ratio::ZERO, voxel });
                }
                if let Some(touch) = earliest(segment, cell, touched)
                    && first.is_none_or(|known| touch <= known)
                {
                    first = Some(touch);
                }
                // The next slab can still tie, on the plane between the two.
                course.last_slab = course.last_slab.min(slab + lane + 1);
            }
        }
        slab += K::LANES;
    }
    first
}

/// `Point::voxel` for points that [`can_trace`] allows, without a signed division.
#[inline(always)]
fn voxel_of(point: IVec3) -> IVec3 {
    const LIFT: i32 = 128;
    IVec3::new(
        point.x >> 6,
        point.y >> 6,
        ((point.z + LIFT * Voxel::UNITS.z) as u32 / Voxel::UNITS.z as u32) as i32 - LIFT,
    )
}

/// The nearest whole number. `as` would wait for a check of the range, which [`can_trace`] has made.
#[inline(always)]
fn rounded(value: f64) -> i32 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}

/// The voxels of a cell that lie from `low` to `high`.
#[inline(always)]
fn within(cell: Cell, low: IVec3, high: IVec3) -> u64 {
    let corner = cell.vector() * 4;
    let start = (low - corner).clamp(IVec3::ZERO, IVec3::splat(4));
    let end = (high + 1 - corner).clamp(IVec3::ZERO, IVec3::splat(4));
    let run = |axis: usize, bits: i32| {
        ((1u128 << (end[axis] * bits)) - 1) as u64 & !(((1u128 << (start[axis] * bits)) - 1) as u64)
    };
    (run(0, 1) * 0x1111_1111_1111_1111) & (run(1, 4) * 0x0001_0001_0001_0001) & run(2, 16)
}

fn earliest(segment: Segment, cell: Cell, touched: u64) -> Option<Touch> {
    let voxels = Shape::from_bits(touched).voxels().map(|local| Voxel::in_cell(cell, local));
    voxels.filter_map(|voxel| Some(Touch { time: segment.crossing(voxel.corner(), Voxel::UNITS)?.0, voxel })).min()
}

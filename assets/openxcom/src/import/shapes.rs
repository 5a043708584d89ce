//! Reduces a record's 16x16x12 voxels to a 4x4x4 shape that stops the same shots.
//!
//! A rule for each slot keeps floors and walls whole. Then single voxels are flipped for as long as that brings the
//! shape's answers to a fixed set of rays nearer to the original's.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::{Mutex, PoisonError};

use glam::{IVec3, Vec2, Vec3};
use loftworks_voxel::{Dice, Seed, Shape, Slot};

use crate::formats::RecordVoxels;

/// The original's voxels in one of the shape's.
const BLOCK: IVec3 = IVec3::new(4, 4, 3);
const FINE: IVec3 = IVec3::new(16, 16, 12);
const PROBES: usize = 1536;
/// A shot that wrongly passes is worse than one that is wrongly stopped.
const LEAK_COST: u32 = 5;
const BLOCK_COST: u32 = 3;
/// The share of the rays that meet either form on which they may differ before the tile is doubted.
const DOUBT: f32 = 0.45;
/// A hole this many voxels square, or more, is a window.
const WINDOW: u32 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ReducedShape {
    pub shape: Shape,
    pub is_doubtful: bool,
    /// Whether the original, as a wall, has any gap.
    pub has_gap: bool,
}

/// A ray across a cell, as the voxels that it touches.
struct ProbeRay {
    fine: RecordVoxels,
    coarse: Shape,
}

/// Nearly level, as shots are, and mostly between a body's waist and its eyes.
static RAYS: LazyLock<Vec<ProbeRay>> = LazyLock::new(|| {
    let mut dice = Seed(0).dice("probes");
    (0..PROBES).map(|index| ProbeRay::new(index, &mut dice)).collect()
});

fn between(dice: &mut Dice, low: f32, high: f32) -> f32 {
    low + (high - low) * dice.below(1 << 16) as f32 / 65536.0
}

impl ProbeRay {
    fn new(index: usize, dice: &mut Dice) -> Self {
        // A point of the unit circle, found without trigonometry so that every machine finds the same.
        let slope = between(dice, -1.0, 1.0);
        let along = Vec2::new(1.0 - slope * slope, 2.0 * slope) / (1.0 + slope * slope);
        let height = if index.is_multiple_of(3) { between(dice, 1.0, 12.0) } else { between(dice, 5.0, 11.0) };
        let middle = (Vec2::splat(8.0) + along.perp() * between(dice, -10.0, 10.0)).extend(height);
        let step: Vec3 = along.extend(between(dice, -0.06, 0.06)) / 4.0;
        let mut probe = Self { fine: RecordVoxels([[0; 16]; 12]), coarse: Shape::EMPTY };
        let voxels = (-48..=48).map(|count| (middle + step * count as f32).floor().as_ivec3());
        for voxel in voxels.filter(|voxel| voxel.as_uvec3().cmplt(FINE.as_uvec3()).all()) {
            probe.fine.0[voxel.z as usize][voxel.y as usize] |= 1 << (15 - voxel.x);
            probe.coarse = probe.coarse.with(voxel / BLOCK, true);
        }
        probe
    }

    fn meets(&self, solid: &RecordVoxels) -> bool {
        let rows = self.fine.0.as_flattened().iter().zip(solid.0.as_flattened());
        rows.fold(0, |met, (ray, row)| met | ray & row) != 0
    }
}

/// The voxels of a shape that a ray touches, and whether the original stops it.
struct ProbeAnswer {
    touched: Shape,
    is_stopped: bool,
}

impl ProbeAnswer {
    fn is_stopped_by(&self, shape: Shape) -> bool {
        !(self.touched & shape).is_empty()
    }

    /// What it costs if a shape answers otherwise.
    fn cost(&self, shape: Shape) -> u32 {
        if self.is_stopped_by(shape) == self.is_stopped {
            0
        } else if self.is_stopped {
            LEAK_COST
        } else {
            BLOCK_COST
        }
    }
}

/// Flips the best of the free voxels, for as long as that lowers the cost.
fn improved(mut shape: Shape, free: Shape, answers: &[ProbeAnswer]) -> Shape {
    let cost = |shape: Shape| answers.iter().map(|answer| answer.cost(shape)).sum::<u32>();
    loop {
        let flips = free.voxels().map(|voxel| shape.with(voxel, !shape.contains(voxel)));
        match flips.map(|flipped| (cost(flipped), flipped)).min() {
            Some((least, better)) if least < cost(shape) => shape = better,
            _ => return shape,
        }
    }
}

fn voxels(extent: IVec3) -> impl Iterator<Item = IVec3> {
    (0..extent.z).flat_map(move |z| (0..extent.y).flat_map(move |y| (0..extent.x).map(move |x| IVec3::new(x, y, z))))
}

/// How many of the lines along an axis through a box meet something solid, and how many there are.
fn silhouette(solid: &RecordVoxels, corner: IVec3, extent: IVec3, axis: usize) -> (u32, u32) {
    let along = IVec3::AXES[axis];
    let is_met = |start: &IVec3| {
        (0..extent[axis]).map(|step| corner + start + along * step).any(|at| solid.contains(at.x, at.y, at.z))
    };
    let face = extent * (1 - along) + along;
    (voxels(face).filter(is_met).count() as u32, face.element_product() as u32)
}

/// The voxels of which more than this percentage is covered, seen along an axis.
fn covered(solid: &RecordVoxels, axis: usize, percent: u32) -> Shape {
    let is_covered = |voxel: &IVec3| {
        let (met, all) = silhouette(solid, voxel * BLOCK, BLOCK, axis);
        100 * met > percent * all
    };
    Shape::FULL.voxels().filter(is_covered).collect()
}

/// The line of four voxels through a wall at which its widest hole is, if it has a window.
fn window(solid: &RecordVoxels, axis: usize) -> Option<Shape> {
    let along = IVec3::AXES[axis];
    let gap = |voxel: &IVec3| {
        let (met, all) = silhouette(solid, voxel * BLOCK, BLOCK * (1 - along) + FINE * along, axis);
        all - met
    };
    let starts = || Shape::FULL.voxels().filter(|voxel| voxel[axis] == 0 && voxel.z > 0);
    let widest = starts().max_by_key(gap)?;
    let whole_gap: u32 = starts().map(|voxel| gap(&voxel)).sum();
    if whole_gap < WINDOW || gap(&widest) < 4 {
        return None;
    }
    Some((0..4).map(|step| widest + along * step).collect())
}

pub(super) fn reduce(solid: &RecordVoxels, slot: Slot) -> ReducedShape {
    // Sets share most of their solids, and each edit of a record converts its set again.
    static KNOWN: Mutex<BTreeMap<(RecordVoxels, Slot), ReducedShape>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&reduced) = known().get(&(*solid, slot)) {
        return reduced;
    }
    let reduced = search(solid, slot);
    known().insert((*solid, slot), reduced);
    reduced
}

fn search(solid: &RecordVoxels, slot: Slot) -> ReducedShape {
    let possible = covered(solid, 2, 0);
    let axis = slot.side().map(|side| if side.offset().x == 0 { 1 } else { 0 });
    let open = axis.and_then(|axis| window(solid, axis)).unwrap_or_default();
    let lowest = Shape::layer(0) & covered(solid, 2, if slot == Slot::Floor { 25 } else { 50 });
    let kept = (lowest | axis.map_or(Shape::EMPTY, |axis| covered(solid, axis, 75))) & !open;
    let free = possible & !kept & !open;

    let near = RAYS.iter().filter(|probe| !(probe.coarse & possible).is_empty());
    let answers: Vec<_> =
        near.map(|probe| ProbeAnswer { touched: probe.coarse, is_stopped: probe.meets(solid) }).collect();
    let half_covered = covered(solid, 0, 50) | covered(solid, 1, 50) | covered(solid, 2, 50);
    let shape = improved(kept | (free & half_covered), free, &answers);

    // Every floor is thicker here than in the game, which is no cause for doubt.
    let above_floor = || answers.iter().filter(|answer| !answer.is_stopped_by(lowest));
    let met = above_floor().filter(|answer| answer.is_stopped || answer.is_stopped_by(shape)).count();
    let wrong = above_floor().filter(|answer| answer.is_stopped != answer.is_stopped_by(shape)).count();
    let has_gap = axis.map(|axis| silhouette(solid, IVec3::ZERO, FINE, axis)).is_some_and(|(met, all)| met < all);
    ReducedShape { shape, has_gap, is_doubtful: wrong > PROBES / 25 && wrong as f32 > DOUBT * met as f32 }
}

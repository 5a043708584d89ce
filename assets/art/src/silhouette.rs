//! Guesses a flat sprite's slot and shape from its outline.

use std::cmp::Reverse;

use glam::{IVec2, IVec3};
use loftworks_voxel::{Orient, Shape, Side, Slot};

use super::sheet::squares;
use super::{Cutout, LevelHeight, Model, Sprite};

/// How much better, in percent, an object must explain a sprite than a floor or wall does, since it can mimic either.
const OBJECT_HANDICAP: u32 = 10;
/// The rows above a cell's frame that the tallest level reaches.
const HEADROOM: i32 = 40;
const ROWS: usize = (HEADROOM + Sprite::SIZE.y) as usize;
/// A slab of up to so many pixels at zoom 1 is a floor.
const THICKEST_FLOOR: i32 = 5;
/// The percentage of a floor's pixels that may stick out of its slab, as grass does.
const MOST_STICKING_OUT: u32 = 13;

/// The filled pixels of a cell's frame at zoom 1, a row to a word.
#[derive(Clone, Copy)]
struct Mask([u32; ROWS]);

/// The pixel of the frame on which a voxel's top lands.
pub(super) fn pixel_of(voxel: IVec3, level: LevelHeight) -> IVec2 {
    let across = voxel.x - voxel.y;
    let height = voxel.z * level.rise(1) / Model::SIZE.z;
    Sprite::ORIGIN + IVec2::new(across - i32::from(across > 0), (voxel.x + voxel.y) / 2 - height)
}

impl Mask {
    fn of(pixels: impl Iterator<Item = IVec2>) -> Self {
        let mut mask = Self([0; _]);
        for pixel in pixels {
            mask.0[(pixel.y + HEADROOM) as usize] |= 1 << pixel.x;
        }
        mask
    }

    fn has(&self, pixel: IVec2) -> bool {
        self.0[(pixel.y + HEADROOM) as usize] >> pixel.x & 1 != 0
    }

    fn joined(self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    /// The share of what either fills that both do, from 0 to 100.
    fn likeness(&self, other: &Self) -> u32 {
        let count = |join: fn(u32, u32) -> u32| {
            self.0.iter().zip(other.0).map(|(&one, other)| join(one, other).count_ones()).sum::<u32>()
        };
        (100 * count(|one, other| one & other)).checked_div(count(|one, other| one | other)).unwrap_or(0)
    }
}

/// Every box that stands on the cell's bottom.
fn standing_boxes() -> impl Iterator<Item = Shape> {
    let spans = || (0..4).flat_map(|low| (low..4).map(move |high| low..=high));
    let plans = spans().flat_map(move |x| spans().map(move |y| (x.clone(), y)));
    plans.flat_map(|(x, y)| {
        let plan: Shape = Shape::layer(0).voxels().filter(|at| x.contains(&at.x) && y.contains(&at.y)).collect();
        [0x1, 0x1_0001, 0x1_0001_0001, 0x1_0001_0001_0001].map(|layers| Shape::from_bits(plan.bits() * layers))
    })
}

/// What a sprite covers of its cell, to be held against shapes.
struct Outline {
    mask: Mask,
    level: LevelHeight,
    /// That of each voxel of a shape.
    blocks: Vec<Mask>,
}

impl Outline {
    fn new(cutout: &Cutout) -> Self {
        let level = cutout.level();
        let frame = squares(IVec2::NEG_Y * level.headroom(), Sprite::SIZE);
        let of_block = |block: IVec3| {
            // Stretched voxels land more than a pixel apart.
            let pixels = Model::voxels_in(block).map(|voxel| pixel_of(voxel, level));
            let below = Model::voxels_in(block).map(|voxel| pixel_of(voxel, level) + IVec2::Y);
            let gaps = below.filter(|pixel| level.headroom() > 0 && pixel.y < Sprite::SIZE.y);
            Mask::of(pixels.chain(gaps))
        };
        let mask = Mask::of(frame.filter(|&pixel| cutout.sample(pixel, 1)[3] >= 64));
        Self { mask, level, blocks: Shape::FULL.voxels().map(of_block).collect() }
    }

    fn likeness(&self, shape: Shape) -> u32 {
        let blocks = Shape::FULL.voxels().zip(&self.blocks).filter(|(voxel, _)| shape.contains(*voxel));
        self.mask.likeness(&blocks.fold(Mask([0; _]), |all, (_, block)| all.joined(block)))
    }

    fn covers(&self, voxel: IVec3) -> bool {
        self.mask.has(pixel_of(voxel, self.level))
    }

    fn carved(&self, slot: Slot) -> Vec<IVec3> {
        let plan = Model::SIZE.truncate();
        let is_kept = |&voxel: &IVec3| match (slot, slot.side()) {
            (Slot::Floor, _) => voxel.z == 0 && self.covers(voxel),
            (_, Some(side)) => {
                let turn = Orient::between(Side::North, side);
                let on_north = turn.inverse().square(voxel, plan);
                on_north.y < 3 && self.covers(turn.square(on_north.with_y(1), plan))
            }
            _ => (0..4).all(|quarters| self.covers(Orient::turn(quarters).square(voxel, plan))),
        };
        Model::voxels_between(IVec3::ZERO, Model::SIZE).filter(is_kept).collect()
    }

    fn traced(&self, slot: Slot) -> Shape {
        let mut model = Model::empty();
        for voxel in self.carved(slot) {
            model.paint(voxel, Some([0; 3]));
        }
        let carved = model.bulk(slot).traced();
        if slot != Slot::Object {
            return carved;
        }
        // Carving leaves a peak on a flat top, so a plain box that looks about as good is the likelier.
        let best_box = standing_boxes().min_by_key(|&shape| Reverse(self.likeness(shape)));
        let is_as_good =
            |&shape: &Shape| self.likeness(shape) >= 40 && self.likeness(shape) + 5 >= self.likeness(carved);
        best_box.filter(is_as_good).unwrap_or(carved)
    }

    /// How like a floor it is, at the thickness that suits it best.
    fn floor_likeness(&self) -> u32 {
        let base: Vec<IVec2> = self.carved(Slot::Floor).into_iter().map(|voxel| pixel_of(voxel, self.level)).collect();
        let mut slab = Mask([0; _]);
        let mut best = 0;
        for height in 0..=THICKEST_FLOOR {
            slab = slab.joined(&Mask::of(base.iter().map(|&pixel| pixel - IVec2::Y * height)));
            best = best.max(self.mask.likeness(&slab));
        }
        if slab.likeness(&slab.joined(&self.mask)) + MOST_STICKING_OUT < 100 { 0 } else { best }
    }
}

impl Cutout {
    /// The voxels that the sprite could be a picture of, if it is flat on the floor, flat on a side, or else
    /// the same from all four sides.
    pub(super) fn carved(&self, slot: Slot) -> Vec<IVec3> {
        Outline::new(self).carved(slot)
    }

    /// The shape that best explains its outline, as a tile in this slot.
    pub fn traced(&self, slot: Slot) -> Shape {
        Outline::new(self).traced(slot)
    }

    /// The slot in which its outline is best explained.
    pub fn likely_slot(&self) -> Slot {
        self.likeliest(&Sprite::ORDER)
    }

    /// The same among some slots.
    pub fn likeliest(&self, slots: &[Slot]) -> Slot {
        let outline = Outline::new(self);
        let score = |slot: Slot| {
            let shape = outline.traced(slot);
            let columns = Shape::layer(0).voxels().filter(|at| (0..4).any(|z| shape.contains(at.with_z(z)))).count();
            match slot {
                Slot::Floor if columns >= 12 => outline.floor_likeness(),
                Slot::Floor => 0,
                Slot::Object => outline.likeness(shape).saturating_sub(OBJECT_HANDICAP).max(1),
                _ if columns == 4 || !slots.contains(&Slot::Object) => outline.likeness(shape),
                _ => 0,
            }
        };
        slots.iter().copied().min_by_key(|&slot| Reverse(score(slot))).unwrap_or(Slot::Object)
    }
}

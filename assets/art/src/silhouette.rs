//! Guesses a flat sprite's slot and shape from its outline.

use std::cmp::Reverse;
use std::sync::LazyLock;

use glam::{IVec2, IVec3};
use loftworks_voxel::{Orient, Shape, Side, Slot};

use super::sheet::squares;
use super::{Cutout, Model, Sprite};

/// How much better, in percent, an object must explain a sprite than a floor or wall does, since it can mimic either.
const OBJECT_HANDICAP: u32 = 10;

/// The filled pixels of a cell's 32x40 frame, a row to a word.
#[derive(Clone, Copy)]
struct Mask([u32; Sprite::SIZE.y as usize]);

/// The outline of each voxel of a shape.
static BLOCKS: LazyLock<Vec<Mask>> = LazyLock::new(|| {
    let outline = |block: IVec3| Mask::of(Model::voxels_in(block).map(pixel_of));
    Shape::FULL.voxels().map(outline).collect()
});

/// The pixel of the frame on which a voxel's top lands.
pub(super) fn pixel_of(voxel: IVec3) -> IVec2 {
    let across = voxel.x - voxel.y;
    Sprite::ORIGIN + IVec2::new(across - i32::from(across > 0), (voxel.x + voxel.y) / 2 - voxel.z)
}

impl Mask {
    fn of(pixels: impl Iterator<Item = IVec2>) -> Self {
        let mut mask = Self([0; _]);
        for pixel in pixels {
            mask.0[pixel.y as usize] |= 1 << pixel.x;
        }
        mask
    }

    fn of_shape(shape: Shape) -> Self {
        let blocks = Shape::FULL.voxels().zip(BLOCKS.iter()).filter(|(voxel, _)| shape.contains(*voxel));
        blocks.fold(Self([0; _]), |all, (_, block)| Self(std::array::from_fn(|row| all.0[row] | block.0[row])))
    }

    fn covers(&self, voxel: IVec3) -> bool {
        let pixel = pixel_of(voxel);
        self.0[pixel.y as usize] >> pixel.x & 1 != 0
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

impl Cutout {
    fn mask(&self) -> Mask {
        Mask::of(squares(IVec2::ZERO, Sprite::SIZE).filter(|&pixel| self.sample(pixel, 1)[3] >= 64))
    }

    /// The voxels that the sprite could be a picture of, if it is flat on the floor, flat on a side, or else
    /// the same from all four sides.
    pub(super) fn carved(&self, slot: Slot) -> Vec<IVec3> {
        let mask = self.mask();
        let plan = Model::SIZE.truncate();
        let is_kept = |&voxel: &IVec3| match (slot, slot.side()) {
            (Slot::Floor, _) => voxel.z == 0 && mask.covers(voxel),
            (_, Some(side)) => {
                let turn = Orient::between(Side::North, side);
                let on_north = turn.inverse().square(voxel, plan);
                on_north.y < 3 && mask.covers(turn.square(on_north.with_y(1), plan))
            }
            _ => (0..4).all(|quarters| mask.covers(Orient::turn(quarters).square(voxel, plan))),
        };
        Model::voxels_between(IVec3::ZERO, Model::SIZE).filter(is_kept).collect()
    }

    /// The shape that best explains its outline, as a tile in this slot.
    pub fn traced(&self, slot: Slot) -> Shape {
        let mut model = Model::empty();
        for voxel in self.carved(slot) {
            model.paint(voxel, Some([0; 3]));
        }
        let carved = model.bulk(slot).traced();
        if slot != Slot::Object {
            return carved;
        }
        // Carving leaves a peak on a flat top, so a plain box that looks about as good is the likelier.
        let mask = self.mask();
        let score = |shape: Shape| mask.likeness(&Mask::of_shape(shape));
        let best_box = standing_boxes().min_by_key(|&shape| Reverse(score(shape)));
        best_box.filter(|&shape| score(shape) >= 40 && score(shape) + 5 >= score(carved)).unwrap_or(carved)
    }

    /// The slot in which its outline is best explained.
    pub fn likely_slot(&self) -> Slot {
        let mask = self.mask();
        let score = |slot: Slot| {
            let shape = self.traced(slot);
            let columns = Shape::layer(0).voxels().filter(|at| (0..4).any(|z| shape.contains(at.with_z(z)))).count();
            match slot {
                Slot::Floor if columns >= 12 => mask.likeness(&Mask::of(self.carved(slot).into_iter().map(pixel_of))),
                Slot::Object => mask.likeness(&Mask::of_shape(shape)).saturating_sub(OBJECT_HANDICAP).max(1),
                Slot::North | Slot::East | Slot::South | Slot::West if columns == 4 => {
                    mask.likeness(&Mask::of_shape(shape))
                }
                _ => 0,
            }
        };
        Sprite::ORDER.into_iter().min_by_key(|&slot| Reverse(score(slot))).unwrap_or(Slot::Object)
    }
}

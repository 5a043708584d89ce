//! How solid a model looks in each voxel of a shape.

use glam::IVec3;
use loftworks_voxel::{Shape, Slot};

use super::Model;

/// A model at the coarseness of a shape.
#[derive(Clone, Debug)]
pub struct Bulk {
    /// For each voxel of a shape, the percentage of shots through it that the art looks as if it would stop.
    cover: [u8; 64],
    /// Where anything is drawn.
    drawn: Shape,
    /// Where so much is drawn that a shot cannot be expected to pass.
    filled: Shape,
}

impl Model {
    /// The art voxels in one voxel of a shape.
    pub const BLOCK: IVec3 = IVec3::new(4, 4, 6);

    /// How solid it looks, as the art of a tile in this slot.
    #[doc(hidden)]
    pub fn bulk(&self, slot: Slot) -> Bulk {
        let mut bulk = Bulk { cover: [0; 64], drawn: Shape::EMPTY, filled: Shape::EMPTY };
        for (block, cover) in Shape::FULL.voxels().zip(&mut bulk.cover) {
            let mut count = 0;
            let mut shadows = [0u32; 3];
            for local in Self::voxels_between(IVec3::ZERO, Self::BLOCK)
                .filter(|&local| self.get(block * Self::BLOCK + local).is_some())
            {
                count += 1;
                for (shadow, square) in
                    shadows.iter_mut().zip([local.y + 4 * local.z, local.x + 4 * local.z, local.x + 4 * local.y])
                {
                    *shadow |= 1 << square;
                }
            }
            let [from_side, from_front, from_above] = [0, 1, 2].map(|axis| {
                shadows[axis].count_ones() * 100 / (Self::BLOCK.element_product() / Self::BLOCK[axis]) as u32
            });
            let through_wall = slot.side().map(|side| if side.offset().x == 0 { from_front } else { from_side });
            *cover = match (slot, through_wall) {
                (Slot::Floor, _) if block.z == 0 => from_above,
                (_, Some(cover)) => cover,
                _ => (from_side + from_front + 2 * (count * 100 / 96)) / 4,
            } as u8;
            bulk.drawn = bulk.drawn.with(block, count > 0);
            // Layer 0 is not judged for being open, since a floor is there already.
            bulk.filled =
                bulk.filled.with(block, block.z > 0 && (count >= 72 || (count >= 48 && through_wall == Some(100))));
        }
        bulk
    }
}

impl Bulk {
    /// Art that looks just as solid as a shape.
    pub fn of_shape(shape: Shape) -> Self {
        let cover = std::array::from_fn(|bit| 100 * (shape.bits() >> bit & 1) as u8);
        Self { cover, drawn: shape, filled: shape & !Shape::layer(0) }
    }

    /// The voxels of a shape that the art contradicts: solid with nothing drawn in them, or open though it fills them.
    pub fn disagreement(&self, shape: Shape) -> Shape {
        (shape & !self.drawn) | (self.filled & !shape)
    }

    /// The voxels that look at least half solid.
    pub fn traced(&self) -> Shape {
        Shape::FULL.voxels().zip(self.cover).filter(|&(_, cover)| cover >= 50).map(|(voxel, _)| voxel).collect()
    }

    /// The share of what either fills that both do, from 0 to 100. Wisps of art count as air.
    pub fn likeness(&self, shape: Shape) -> u32 {
        let mut both: u32 = 0;
        let mut either = 0;
        for (voxel, cover) in Shape::FULL.voxels().zip(self.cover) {
            let art = (2 * u32::from(cover)).saturating_sub(40).min(100);
            let solid = if shape.contains(voxel) { 100 } else { 0 };
            both += art.min(solid);
            either += art.max(solid);
        }
        (100 * both).checked_div(either).unwrap_or(100)
    }
}

//! A seamless picture, at the coarseness that a paint needs.

use glam::{IVec2, Vec3};
use image::RgbaImage;

use crate::sheet::squares;

/// A cell's 16 voxels and a level's 24 both divide it.
const SIDE: i32 = 48;

#[derive(Debug, PartialEq)]
pub(crate) struct Texture(Vec<Vec3>);

/// The squares of a finer or coarser grid that one square covers; at least one.
fn covered(square: IVec2, own: IVec2, other: IVec2) -> impl Iterator<Item = IVec2> {
    let low = square * other / own;
    squares(low, ((square + 1) * other / own).max(low + 1))
}

fn mean(colours: impl Iterator<Item = Vec3>) -> Vec3 {
    let sum: glam::Vec4 = colours.map(|colour| colour.extend(1.0)).sum();
    sum.truncate() / sum.w
}

impl Texture {
    pub fn new(picture: &RgbaImage) -> Self {
        let size = IVec2::new(picture.width() as i32, picture.height() as i32);
        let colour = |pixel: IVec2| {
            let [red, green, blue, _] = picture.get_pixel(pixel.x as u32, pixel.y as u32).0;
            Vec3::new(red.into(), green.into(), blue.into())
        };
        let side = IVec2::splat(SIDE);
        Self(squares(IVec2::ZERO, side).map(|texel| mean(covered(texel, side, size).map(colour))).collect())
    }

    /// The colour of one voxel, where the picture repeats every `period` voxels.
    pub fn colour(&self, voxel: IVec2, period: IVec2) -> Vec3 {
        let texels = covered(voxel.rem_euclid(period), period, IVec2::splat(SIDE));
        mean(texels.map(|texel| self.0[(texel.y * SIDE + texel.x) as usize]))
    }

    pub fn mean_colour(&self) -> Vec3 {
        mean(self.0.iter().copied())
    }
}

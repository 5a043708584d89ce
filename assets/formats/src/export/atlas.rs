//! Sprites at zoom 1, in a grid of equal frames.

use glam::IVec2;
use image::{RgbaImage, imageops};
use loftworks_assets::{Error, Sprite};
use loftworks_voxel::{Orient, TileId};
use rayon::prelude::*;

use super::Subject;

/// The largest texture that most graphics cards take.
const MAX_SIDE: i32 = 16_384;

pub(super) struct Atlas {
    pub picture: RgbaImage,
    pub columns: i32,
    /// The size of each frame.
    pub frame: IVec2,
    /// Where a cell's own 32x40 frame starts in it. It has as much to spare on the right as on the left.
    pub inset: IVec2,
}

impl Atlas {
    pub fn new(subject: Subject<'_>, sprites: &[(TileId, Orient)]) -> Result<Self, Error> {
        let sprites: Vec<&Sprite> =
            sprites.par_iter().map(|&(tile, orient)| subject.art(tile).sprite(orient, 1)).collect();
        let widen = |(before, after): (IVec2, IVec2), sprite: &&Sprite| {
            (before.max(-sprite.offset()), after.max(sprite.offset() + sprite.size() - Sprite::SIZE))
        };
        let (before, after) = sprites.iter().fold((IVec2::ZERO, IVec2::ZERO), widen);
        let inset = before.with_x(before.x.max(after.x));
        let frame = inset + Sprite::SIZE + after.with_x(inset.x);
        // Whole rows of eight keep a tile's orientations together.
        let columns = (sprites.len().isqrt() as i32 / 8 + 1) * 8;
        let size = frame * IVec2::new(columns, sprites.len().div_ceil(columns as usize).max(1) as i32);
        if size.max_element() > MAX_SIDE {
            let IVec2 { x, y } = size;
            return Err(Error::Refused(format!(
                "the sprites need a {x}x{y} picture, and the limit is {MAX_SIDE} a side"
            )));
        }
        let mut atlas = Self { picture: RgbaImage::new(size.x as u32, size.y as u32), columns, frame, inset };
        for (index, sprite) in sprites.into_iter().enumerate() {
            let (corner, size) = (atlas.corner(index) + inset + sprite.offset(), sprite.size().as_uvec2());
            let pixels = RgbaImage::from_raw(size.x, size.y, sprite.to_rgba()).expect("a sprite fills its size");
            imageops::replace(&mut atlas.picture, &pixels, corner.x.into(), corner.y.into());
        }
        Ok(atlas)
    }

    pub fn corner(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.columns, index as i32 / self.columns) * self.frame
    }
}

//! Sprites at zoom 1, in a grid of equal frames.

use glam::IVec2;
use image::{RgbaImage, imageops};
use loftworks_assets::Sprite;
use loftworks_voxel::{Orient, TileId};
use rayon::prelude::*;

use super::encode::{encode, write_png};
use super::{ExportError, MapWithArt};

/// The largest texture that most graphics cards take.
const MAX_SIDE: i32 = 16_384;
/// How many sprites are baked between two checks of the size.
const BATCH: usize = 256;

pub(super) struct Atlas<'a> {
    sprites: Vec<&'a Sprite>,
    pub columns: i32,
    pub rows: i32,
    /// The size of each frame.
    pub frame: IVec2,
    /// Where a cell's own 32x40 frame starts in it. It has as much to spare on the right as on the left.
    pub inset: IVec2,
}

impl<'a> Atlas<'a> {
    pub fn new(source: &'a MapWithArt<'_>, wanted: &[(TileId, Orient)]) -> Result<Self, ExportError> {
        // Whole rows of eight keep a tile's orientations together.
        let columns = (wanted.len().isqrt() as i32 / 8 + 1) * 8;
        let rows = wanted.len().div_ceil(columns as usize).max(1) as i32;
        let mut atlas = Self { sprites: Vec::new(), columns, rows, frame: Sprite::SIZE, inset: IVec2::ZERO };
        for batch in wanted.chunks(BATCH) {
            let baked: Vec<&Sprite> =
                batch.par_iter().map(|&(tile, orient)| source.art(tile).sprite(orient, 1)).collect();
            for sprite in baked {
                atlas.add(sprite);
            }
            if atlas.size().max_element() > MAX_SIDE {
                return Err(ExportError::AtlasTooLarge { size: atlas.size(), limit: MAX_SIDE });
            }
        }
        Ok(atlas)
    }

    /// Widens every frame if the sprite needs it.
    fn add(&mut self, sprite: &'a Sprite) {
        let before = self.inset.max(-sprite.offset());
        let after = (self.frame - self.inset).max(sprite.offset() + sprite.size()) - Sprite::SIZE;
        self.inset = before.with_x(before.x.max(after.x));
        self.frame = self.inset + Sprite::SIZE + after.with_x(self.inset.x);
        self.sprites.push(sprite);
    }

    /// The picture's width and height.
    pub fn size(&self) -> IVec2 {
        self.frame * IVec2::new(self.columns, self.rows)
    }

    pub fn corner(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.columns, index as i32 / self.columns) * self.frame
    }

    pub fn to_png(&self) -> Result<Vec<u8>, ExportError> {
        encode(|out| write_png(out, self.size(), (0..self.rows).map(|row| self.draw_row(row))))
    }

    fn draw_row(&self, row: i32) -> RgbaImage {
        let mut band = RgbaImage::new(self.size().x as u32, self.frame.y as u32);
        let first = (row * self.columns) as usize;
        for (column, sprite) in (0..self.columns).zip(&self.sprites[first..]) {
            let corner = IVec2::new(column * self.frame.x, 0) + self.inset + sprite.offset();
            let size = sprite.size().as_uvec2();
            let pixels = RgbaImage::from_raw(size.x, size.y, sprite.to_rgba()).expect("a sprite fills its size");
            imageops::replace(&mut band, &pixels, corner.x.into(), corner.y.into());
        }
        band
    }
}

//! Sprites in a grid of equal frames.

use glam::IVec2;
use image::{RgbaImage, imageops};
use loftworks_assets::Sprite;
use loftworks_assets::progress::TaskSteps;
use loftworks_voxel::{Orient, TileId};
use rayon::prelude::*;

use super::encode::{encode, write_png};
use super::{ExportError, MAX_TEXTURE_SIDE, MapWithArt, losses, picture_of};

/// How many sprites are baked between two checks of the size.
const BATCH: usize = 256;

pub(super) struct Atlas<'a> {
    sprites: Vec<&'a Sprite>,
    pub columns: i32,
    pub rows: i32,
    /// The size of each frame.
    pub frame: IVec2,
    /// Where a cell's own frame starts in it. It has as much to spare on the right as on the left.
    pub inset: IVec2,
    pub zoom: i32,
    /// The pixels between one level and the next.
    pub rise: i32,
}

impl<'a> Atlas<'a> {
    /// With no zoom asked for, it is as sharp as the sharpest sprite, or as near to that as fits.
    pub fn new(source: &'a MapWithArt<'_>, wanted: &[(TileId, Orient)]) -> Result<Self, ExportError> {
        let mut zoom = source.zoom.unwrap_or_else(|| source.own_zoom());
        loop {
            match Self::at_zoom(source, wanted, zoom) {
                Err(_) if source.zoom.is_none() && zoom > 1 => zoom /= 2,
                result => return result,
            }
        }
    }

    fn at_zoom(source: &'a MapWithArt<'_>, wanted: &[(TileId, Orient)], zoom: u8) -> Result<Self, ExportError> {
        let level = source.looks.level_height();
        let scale = i32::from(zoom);
        // Whole rows of eight keep a tile's orientations together.
        let columns = (wanted.len().isqrt() as i32 / 8 + 1) * 8;
        let rows = wanted.len().div_ceil(columns as usize).max(1) as i32;
        let mut atlas = Self {
            sprites: Vec::new(),
            columns,
            rows,
            frame: Sprite::SIZE * scale,
            inset: IVec2::ZERO,
            zoom: scale,
            rise: level.rise(scale),
        };
        atlas.check_size()?;
        let steps = TaskSteps::of("Drawing the sprites", wanted.len());
        for batch in wanted.chunks(BATCH) {
            let baked: Vec<&Sprite> = batch
                .par_iter()
                .inspect(|_| steps.take())
                .map(|&(tile, orient)| source.art(tile).sprite_at(orient, zoom, level))
                .collect();
            for sprite in baked {
                atlas.add(sprite);
            }
            atlas.check_size()?;
        }
        Ok(atlas)
    }

    fn check_size(&self) -> Result<(), ExportError> {
        if self.size().max_element() > MAX_TEXTURE_SIDE {
            return Err(ExportError::AtlasTooLarge { size: self.size(), limit: MAX_TEXTURE_SIDE });
        }
        Ok(())
    }

    /// What to say if the designer's own sprites come out smaller than they are.
    pub fn note(&self, source: &MapWithArt<'_>) -> Option<String> {
        losses::shrunk(source.widest_cell().filter(|_| source.zoom.is_none()), self.zoom)
    }

    /// Widens every frame if the sprite needs it.
    fn add(&mut self, sprite: &'a Sprite) {
        let before = self.inset.max(-sprite.offset());
        let after = (self.frame - self.inset).max(sprite.offset() + sprite.size()) - Sprite::SIZE * self.zoom;
        self.inset = before.with_x(before.x.max(after.x));
        self.frame = self.inset + Sprite::SIZE * self.zoom + after.with_x(self.inset.x);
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
            imageops::replace(&mut band, &picture_of(sprite), corner.x.into(), corner.y.into());
        }
        band
    }
}

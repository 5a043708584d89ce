//! PNG sprite sheets, and the sprites that are cut from them.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec4, Vec2};
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, RgbaImage};

use crate::texture::Texture;
use crate::{ArtError, LevelHeight, Sprite};

/// The middle of a cell's floor in a 32x40 sprite.
pub(super) const FLOOR_MIDDLE: IVec2 = IVec2::new(Sprite::ORIGIN.x, Sprite::ORIGIN.y + 8);
/// How many cell widths a sprite may measure on each side.
const MAX_CELLS: i32 = 8;
/// How many pixels wide a sheet may draw a cell.
pub(super) const CELL_WIDTHS: RangeInclusive<i32> = 8..=512;

/// A picture that holds sprites.
#[derive(Clone, Debug)]
pub struct Sheet {
    picture: RgbaImage,
    texture: OnceLock<Arc<Texture>>,
}

/// How a sprite is cut from a sheet and stood on its cell, in the sheet's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cut {
    /// Width and height.
    pub size: IVec2,
    /// The point, from the sprite's top left corner, that lies on the middle of the cell's floor.
    pub anchor: IVec2,
    /// How wide a cell is drawn.
    pub cell_width: i32,
    /// How tall a level is drawn.
    pub level: LevelHeight,
    /// The colour that stands for nothing.
    pub key: Option<[u8; 3]>,
}

impl Cut {
    /// A sprite that is centred on its cell, with its bottom edge on the cell's near corner.
    pub fn new(size: IVec2, cell_width: i32) -> Self {
        let anchor = IVec2::new(size.x / 2, size.y.saturating_sub(cell_width / 4));
        Self { size, anchor, cell_width, level: LevelHeight::USUAL, key: None }
    }

    /// Refuses numbers that are past the limits.
    pub fn check(self) -> Result<(), ArtError> {
        let Self { size, anchor, cell_width, .. } = self;
        let most = cell_width.saturating_mul(MAX_CELLS);
        if !CELL_WIDTHS.contains(&cell_width) {
            return Err(ArtError::CellWidth(cell_width));
        }
        if size.min_element() < 1 || size.max_element() > most {
            return Err(ArtError::SpriteSize { size, most });
        }
        if anchor.min_element() < -most || anchor.max_element() > 2 * most {
            return Err(ArtError::Anchor { anchor, most });
        }
        Ok(())
    }
}

impl Sheet {
    /// The most pixels on a side.
    pub const MAX_SIDE: u32 = 8192;

    /// Reads a PNG file of any colour type and depth.
    pub fn from_png(bytes: &[u8]) -> Result<Self, ArtError> {
        let unreadable = |cause: image::ImageError| ArtError::BadPng(cause.to_string());
        let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > Self::MAX_SIDE {
            return Err(ArtError::SheetTooLarge { width, height });
        }
        let picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8();
        Ok(Self { picture, texture: OnceLock::new() })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.picture.width() as i32, self.picture.height() as i32)
    }

    /// Red, green, blue and alpha, row by row. The colours are not multiplied by alpha.
    pub fn rgba(&self) -> &[u8] {
        &self.picture
    }

    /// One pixel, which is clear if it has the key's colour. It must be on the sheet.
    pub fn pixel(&self, at: IVec2, key: Option<[u8; 3]>) -> [u8; 4] {
        let pixel @ [red, green, blue, alpha] = self.picture.get_pixel(at.x as u32, at.y as u32).0;
        // What a clear pixel's colour happens to be must not make two sprites differ.
        if alpha == 0 || key == Some([red, green, blue]) { [0; 4] } else { pixel }
    }

    /// The whole picture, as a paint samples it.
    pub(crate) fn texture(&self) -> &Arc<Texture> {
        self.texture.get_or_init(|| Arc::new(Texture::new(&self.picture)))
    }

    /// The sprite whose top left corner is `at`.
    pub fn cut(&self, at: IVec2, cut: Cut) -> Result<Cutout, ArtError> {
        cut.check()?;
        let size = cut.size;
        if at.min_element() < 0 || at.cmpgt(self.size() - size).any() {
            return Err(ArtError::OffSheet { at, size, sheet: self.size() });
        }
        Ok(Cutout::new(cut, |offset| self.pixel(at + offset, cut.key)))
    }
}

/// Row by row, from `low` up to but not including `high`.
pub(super) fn squares(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
}

fn filled_box(filled: impl Iterator<Item = IVec2>) -> (IVec2, IVec2) {
    let boxes = filled.map(|square| (square, square + 1));
    boxes.reduce(|(low, high), (start, end)| (low.min(start), high.max(end))).unwrap_or_default()
}

/// One sprite of a sheet, without its clear border.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cutout {
    pub(super) cut: Cut,
    pub(super) pixels: Vec<[u8; 4]>,
}

impl Cutout {
    pub(super) fn new(cut: Cut, pixel: impl Fn(IVec2) -> [u8; 4]) -> Self {
        let (low, high) = filled_box(squares(IVec2::ZERO, cut.size).filter(|&offset| pixel(offset)[3] != 0));
        let pixels = squares(low, high).map(pixel).collect();
        Self { cut: Cut { size: high - low, anchor: cut.anchor - low, ..cut }, pixels }
    }

    /// Its size and anchor, without the clear border.
    pub fn trimmed(&self) -> Cut {
        self.cut
    }

    pub(super) fn level(&self) -> LevelHeight {
        self.cut.level
    }

    /// In pixels at zoom 1.
    pub(super) fn drawn_width(&self) -> f32 {
        self.cut.size.x as f32 * self.magnification(1)
    }

    /// Whether every pixel is clear.
    pub fn is_blank(&self) -> bool {
        self.pixels.is_empty()
    }

    /// Screen pixels for each of its own.
    fn magnification(&self, zoom: i32) -> f32 {
        (Sprite::SIZE.x * zoom) as f32 / self.cut.cell_width as f32
    }

    /// The corners of what it covers at zoom 1, from the corner of the cell's 32x40 frame.
    pub(super) fn drawn_corners(&self) -> Option<[IVec2; 2]> {
        if self.is_blank() {
            return None;
        }
        let on_screen = |pixel: IVec2| (pixel - self.cut.anchor).as_vec2() * self.magnification(1);
        Some([on_screen(IVec2::ZERO).floor(), on_screen(self.cut.size).ceil()].map(|at| at.as_ivec2() + FLOOR_MIDDLE))
    }

    /// One of its own pixels, from its top left corner. Any beyond it is clear.
    pub fn get(&self, pixel: IVec2) -> [u8; 4] {
        let inside = pixel.as_uvec2().cmplt(self.cut.size.as_uvec2()).all();
        if inside { self.pixels[(pixel.y * self.cut.size.x + pixel.x) as usize] } else { [0; 4] }
    }

    /// The colour of a pixel of the cell's frame. Enlarging repeats pixels, and reducing averages them.
    pub(super) fn sample(&self, pixel: IVec2, zoom: i32) -> [u8; 4] {
        let magnification = self.magnification(zoom);
        let own = |part: f32| {
            ((pixel - FLOOR_MIDDLE * zoom).as_vec2() + Vec2::splat(part)) / magnification + self.cut.anchor.as_vec2()
        };
        if magnification >= 1.0 {
            return self.get(own(0.5).floor().as_ivec2());
        }
        let low = (own(0.0) + 0.5).floor().as_ivec2();
        let high = (own(1.0) + 0.5).floor().as_ivec2();
        let weighted = |[red, green, blue, alpha]: [u8; 4]| {
            UVec4::new(red.into(), green.into(), blue.into(), 1) * u32::from(alpha)
        };
        let sum: UVec4 = squares(low, high).map(|square| weighted(self.get(square))).sum();
        // Neighbouring floors share their edge pixels, and two half-clear ones would leave a seam.
        let is_solid = squares(low, high).all(|square| matches!(self.get(square)[3], 0 | u8::MAX));
        let mut alpha = sum.w / (high - low).element_product().max(1) as u32;
        if is_solid {
            alpha = if alpha >= 96 { 255 } else { 0 };
        }
        if alpha == 0 { [0; 4] } else { (sum / sum.w).with_w(alpha).to_array().map(|channel| channel as u8) }
    }

    /// The mean of its colours.
    pub(super) fn mean_colour(&self) -> [u8; 3] {
        let filled = || self.pixels.iter().filter(|pixel| pixel[3] != 0);
        let count = filled().count().max(1) as u64;
        [0, 1, 2].map(|channel| (filled().map(|pixel| u64::from(pixel[channel])).sum::<u64>() / count) as u8)
    }
}

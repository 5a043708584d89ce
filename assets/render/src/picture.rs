//! Finished pictures.

use glam::IVec2;
use image::{ImageEncoder, RgbaImage};
use rayon::prelude::*;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum PictureError {
    #[error("the picture would be {}x{} pixels, and the limit is {} million: use a lower zoom or a smaller map", .0.x, .0.y, Picture::MAX_PIXELS / 1_000_000)]
    TooLarge(IVec2),
    #[error("there is not enough memory for a picture of {}x{} pixels: use a lower zoom or a smaller map", .0.x, .0.y)]
    NoMemory(IVec2),
    #[error(transparent)]
    Encoding(#[from] image::ImageError),
}

/// Pixels on a transparent background.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) RgbaImage);

impl Picture {
    /// The most pixels in a picture.
    pub const MAX_PIXELS: i64 = 600_000_000;

    pub(crate) fn new(size: IVec2) -> Result<Self, PictureError> {
        if size.as_i64vec2().element_product() > Self::MAX_PIXELS {
            return Err(PictureError::TooLarge(size));
        }
        let count = size.element_product() as usize;
        let mut pixels = Vec::new();
        pixels.try_reserve_exact(count).map_err(|_| PictureError::NoMemory(size))?;
        pixels.resize(count, [0; 4]);
        Ok(Self::from_pixels(size, pixels))
    }

    pub(crate) fn from_pixels(size: IVec2, pixels: Vec<[u8; 4]>) -> Self {
        Self(
            RgbaImage::from_raw(size.x.max(0) as u32, size.y.max(0) as u32, pixels.into_flattened())
                .unwrap_or_default(),
        )
    }

    /// Width and height.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.0.width() as i32, self.0.height() as i32)
    }

    /// Red, green, blue and alpha, row by row.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    /// The same, shrunk if need be to fit a size.
    #[must_use]
    pub fn shrunk_to(&self, most: IVec2) -> Self {
        let shrink = (most.as_vec2() / self.size().as_vec2()).min_element().min(1.0);
        let size = (self.size().as_vec2() * shrink).as_uvec2().max(glam::UVec2::ONE);
        Self(image::imageops::thumbnail(&self.0, size.x, size.y))
    }

    /// The same without its clear border.
    #[doc(hidden)]
    #[must_use]
    pub fn trimmed(&self) -> Self {
        let drawn =
            self.0.enumerate_pixels().filter(|(.., pixel)| pixel[3] != 0).map(|(x, y, _)| [glam::UVec2::new(x, y); 2]);
        let [low, last] = drawn.reduce(|[low, last], [at, _]| [low.min(at), last.max(at)]).unwrap_or_default();
        Self(image::imageops::crop_imm(&self.0, low.x, low.y, last.x - low.x + 1, last.y - low.y + 1).to_image())
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, PictureError> {
        let mut bytes = Vec::new();
        image::codecs::png::PngEncoder::new(&mut bytes).write_image(
            &self.0,
            self.0.width(),
            self.0.height(),
            image::ExtendedColorType::Rgba8,
        )?;
        Ok(bytes)
    }

    /// Its rows, so many at a time, for all cores.
    pub(crate) fn bands_mut(&mut self, rows: i32) -> impl IndexedParallelIterator<Item = &mut [[u8; 4]]> {
        let band = (self.size().x * rows) as usize;
        self.0.as_chunks_mut().0.par_chunks_mut(band)
    }
}

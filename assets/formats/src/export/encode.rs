//! Makes a file's bytes in no more memory than they take, and refuses a file that is too large before it takes any.

use std::borrow::Borrow;
use std::io::{self, Write};

use glam::IVec2;
use image::RgbaImage;

use super::ExportError;

const MAX_FILE: usize = 1 << 30;
/// A file of up to this many bytes is made in one pass. A larger one is measured first.
const ONE_PASS: usize = 64 << 20;
/// A picture of more pixels than this is compressed as it is drawn, and never held whole.
const HELD_PIXELS: i32 = 1 << 24;
/// The most data in one chunk of such a picture.
const PNG_CHUNK: usize = 16 << 20;

/// Keeps what is written while it has room, and from then on only counts.
pub(super) struct MeasuredBytes {
    kept: Vec<u8>,
    length: usize,
    room: usize,
    limit: usize,
}

impl MeasuredBytes {
    /// How many bytes have been written.
    pub fn length(&self) -> usize {
        self.length
    }
}

impl Write for MeasuredBytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len();
        if self.length <= self.room {
            self.kept.extend_from_slice(bytes);
        } else if self.length > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `write` may be called twice, and must write the same each time.
pub(super) fn encode(write: impl Fn(&mut MeasuredBytes) -> io::Result<()>) -> Result<Vec<u8>, ExportError> {
    encode_within(ONE_PASS, MAX_FILE, write)
}

fn encode_within(
    room: usize,
    limit: usize,
    write: impl Fn(&mut MeasuredBytes) -> io::Result<()>,
) -> Result<Vec<u8>, ExportError> {
    let mut out = MeasuredBytes { kept: Vec::new(), length: 0, room, limit };
    let written = write(&mut out);
    if out.length > limit {
        return Err(ExportError::FileTooLarge { limit });
    }
    written?;
    if out.length > room {
        out = MeasuredBytes { kept: Vec::with_capacity(out.length), length: 0, room: limit, limit };
        write(&mut out)?;
    }
    Ok(out.kept)
}

/// Writes a PNG picture from bands of its full width, top first.
pub(super) fn write_png(
    out: &mut MeasuredBytes,
    size: IVec2,
    bands: impl IntoIterator<Item = impl Borrow<RgbaImage>>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let mut file = encoder.write_header()?;
    if size.element_product() <= HELD_PIXELS {
        let mut pixels = Vec::new();
        for band in bands {
            pixels.extend_from_slice(band.borrow().as_raw());
        }
        file.write_image_data(&pixels)?;
    } else {
        let mut pixels = file.stream_writer_with_size(PNG_CHUNK)?;
        for band in bands {
            pixels.write_all(band.borrow().as_raw())?;
        }
        pixels.finish()?;
    }
    Ok(file.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hundred_bytes(out: &mut MeasuredBytes) -> io::Result<()> {
        for byte in 0..100 {
            out.write_all(&[byte])?;
        }
        Ok(())
    }

    #[test]
    fn a_file_that_is_measured_first_is_whole_and_has_no_spare_room() {
        let bytes = encode_within(10, 100, hundred_bytes).unwrap();
        assert_eq!(bytes, Vec::from_iter(0..100));
        assert_eq!(bytes.capacity(), 100);
    }

    #[test]
    fn a_picture_that_is_too_large_to_hold_reads_back() {
        let band = RgbaImage::from_fn(4096, 41, |x, y| image::Rgba([x as u8, y as u8, 7, 255]));
        let size = IVec2::new(4096, 4100);
        assert!(size.element_product() > HELD_PIXELS);
        let bytes = encode(|out| write_png(out, size, [&band; 100])).unwrap();
        let pixels = image::load_from_memory(&bytes).unwrap().into_rgba8().into_raw();
        assert!(pixels == band.as_raw().repeat(100));
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        assert!(matches!(encode_within(10, 99, hundred_bytes), Err(ExportError::FileTooLarge { limit: 99 })));
        let picture = RgbaImage::from_fn(64, 64, |x, y| image::Rgba([(x * y) as u8, x as u8, y as u8, 255]));
        let refused = encode_within(10, 99, |out| write_png(out, IVec2::splat(64), [&picture]));
        assert!(matches!(refused, Err(ExportError::FileTooLarge { limit: 99 })));
    }
}

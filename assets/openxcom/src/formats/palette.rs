//! PALETTES.DAT, or the LBM pictures of Terror from the Deep: the colours of the battlescape.

use std::ops::RangeInclusive;

use super::{FixedSize, FormatError};

/// Where the fifth palette, which is the battlescape's, begins.
const BATTLESCAPE: usize = 4 * 774;
const RAMP: usize = 16;
/// The game puts a ramp from this grey to near black in place of the file's last. Here it fades evenly.
const GREY: [f32; 3] = [140.0, 152.0, 148.0];
/// The colours that a sprite can hold.
const USABLE: RangeInclusive<u8> = 1..=253;

/// The lightest, middle and darkest of each ramp of our own palette. The hues come in the order that players know,
/// so that a sprite made with it keeps its character under the game's.
const OWN_RAMPS: [[u32; 3]; 15] = [
    [0xffffff, 0x808082, 0x101012],
    [0xffd88a, 0xbc6420, 0x2c0e04],
    [0xff9488, 0xa83430, 0x2a0608],
    [0xb0e488, 0x4a8c3c, 0x06240c],
    [0xd8dc84, 0x6c8030, 0x141e06],
    [0xe8e2d2, 0x887c66, 0x1e1812],
    [0xf8cca4, 0x9c5c40, 0x24100a],
    [0xc8d4e4, 0x5c6c84, 0x0e121e],
    [0xa4c8f4, 0x3464b0, 0x061038],
    [0xfff48c, 0xbc942c, 0x301c04],
    [0xdcb880, 0x80582e, 0x1e1006],
    [0xe4bcd4, 0x84506c, 0x1e0c18],
    [0xd4a8f8, 0x6c3ca4, 0x16082c],
    [0xb4ecf0, 0x3888a0, 0x041c2c],
    [0xd4d0dc, 0x686474, 0x121018],
];

impl FixedSize for [u8; 3] {
    const BYTES: usize = 3;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GamePalette([[u8; 3]; 256]);

fn blend(from: [u8; 3], to: [u8; 3], step: usize, steps: usize) -> [u8; 3] {
    [0, 1, 2].map(|at| ((usize::from(from[at]) * (steps - step) + usize::from(to[at]) * step) / steps) as u8)
}

impl GamePalette {
    fn with_greys(colour: impl Fn(usize) -> [u8; 3]) -> Self {
        let grey = |shade| GREY.map(|light| (light * (RAMP - shade) as f32 / RAMP as f32).round_ties_even() as u8);
        let is_grey = |index| index / RAMP == OWN_RAMPS.len();
        Self(std::array::from_fn(|index| if is_grey(index) { grey(index % RAMP) } else { colour(index) }))
    }

    /// Stands in for the game's, which cannot be shipped.
    pub fn own() -> Self {
        Self::with_greys(|index| {
            let [light, middle, dark] = OWN_RAMPS[index / RAMP].map(|hex| [16, 8, 0].map(|shift| (hex >> shift) as u8));
            match index % RAMP {
                shade @ 0..8 => blend(light, middle, shade, 8),
                shade => blend(middle, dark, shade - 8, 7),
            }
        })
    }

    /// An LBM is a list of chunks, each with its name and length, and padded to an even length.
    fn read_picture(mut chunks: &[u8]) -> Option<Self> {
        loop {
            let (name, rest) = chunks.split_first_chunk::<4>()?;
            let (length, rest) = rest.split_first_chunk()?;
            let length = u32::from_be_bytes(*length) as usize;
            if name == b"CMAP" {
                return Some(Self(*<[u8; 3]>::read_all(rest.get(..length)?).first_chunk()?));
            }
            chunks = rest.get(length.checked_next_multiple_of(2)?..)?;
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.starts_with(b"FORM") {
            return bytes.get(12..).and_then(Self::read_picture).ok_or(FormatError::NoColours);
        }
        let end = BATTLESCAPE + 3 * 256;
        let colours = bytes.get(BATTLESCAPE..end).ok_or(FormatError::ShortPalette { length: bytes.len(), end })?;
        let colours = <[u8; 3]>::read_all(colours);
        Ok(Self::with_greys(|index| colours[index].map(|channel| channel.saturating_mul(4))))
    }

    /// Red, green, blue and alpha.
    pub fn rgba(&self, index: u8) -> [u8; 4] {
        let [red, green, blue] = self.0[usize::from(index)];
        if index == 0 { [0; 4] } else { [red, green, blue, u8::MAX] }
    }

    /// The index that looks most like a pixel.
    pub fn nearest(&self, pixel: [u8; 4]) -> u8 {
        let distance = |&index: &u8| {
            let [red, green, blue] =
                [0, 1, 2].map(|at| i32::from(self.0[usize::from(index)][at]) - i32::from(pixel[at]));
            // A change of hue shows more than one of brightness.
            2 * red * red + 4 * green * green + blue * blue + 2 * (red - green).pow(2) + (green - blue).pow(2)
        };
        if pixel[3] < 128 { 0 } else { USABLE.min_by_key(distance).unwrap_or(0) }
    }
}

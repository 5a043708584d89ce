//! PCK and TAB: a set's sprites.

const WIDTH: usize = 32;
const HEIGHT: usize = 40;
const SKIP: u8 = 0xfe;
const END: u8 = 0xff;

/// Palette indices, row by row; 0 is clear.
pub(crate) type Pixels = [u8; WIDTH * HEIGHT];

/// Each sprite as it is packed, so that those that are not edited keep their bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedSprites {
    packed: Vec<Vec<u8>>,
    /// Sprites that no record can name, and their lengths.
    rest: Vec<u8>,
    rest_lengths: Vec<usize>,
}

impl PackedSprites {
    /// A record names a sprite in one byte.
    pub const MAX: usize = 256;
    pub const BLANK: Pixels = [0; _];

    /// As in the game, the TAB only counts the sprites: real ones hold wrong offsets.
    pub fn read(mut pck: &[u8], tab: &[u8]) -> Self {
        let count = tab.len() / if tab.starts_with(&[0; 4]) { 4 } else { 2 };
        let mut sprites = Self::default();
        for _ in 0..count {
            if pck.is_empty() {
                break;
            }
            let mut length = 1;
            while let Some(&code) = pck.get(length).filter(|&&code| code != END) {
                length += if code == SKIP { 2 } else { 1 };
            }
            let (sprite, after) = pck.split_at((length + 1).min(pck.len()));
            pck = after;
            if sprites.packed.len() < Self::MAX {
                sprites.packed.push(sprite.to_vec());
            } else {
                sprites.rest.extend(sprite);
                sprites.rest_lengths.push(sprite.len());
            }
        }
        sprites
    }

    /// The PCK and the TAB, whose offsets are 32 bits if 16 cannot hold them. The game reads four bytes to tell
    /// which, so a single offset is 32 bits too.
    pub fn bytes(&self) -> [Vec<u8>; 2] {
        let pck = [self.packed.concat(), self.rest.clone()].concat();
        let width = if pck.len() > u16::MAX.into() || self.packed.len() == 1 { 4 } else { 2 };
        let mut tab = Vec::new();
        let mut offset = 0;
        for length in self.packed.iter().map(Vec::len).chain(self.rest_lengths.iter().copied()) {
            tab.extend(&(offset as u32).to_le_bytes()[..width]);
            offset += length;
        }
        [pck, tab]
    }

    pub fn is_cut_short(&self) -> bool {
        self.rest.last().or_else(|| self.packed.last()?.last()).is_some_and(|&code| code != END)
    }

    pub fn count(&self) -> usize {
        self.packed.len()
    }

    /// Blank if there is no such sprite.
    pub fn pixels(&self, frame: u8) -> Pixels {
        let mut pixels = Self::BLANK;
        let Some(packed) = self.packed.get(usize::from(frame)) else { return pixels };
        let mut codes = packed.iter().copied();
        let mut position = codes.next().map_or(0, usize::from) * WIDTH;
        while let Some(code) = codes.next().filter(|&code| code != END && position < pixels.len()) {
            if code == SKIP {
                position += codes.next().map_or(0, usize::from);
            } else {
                pixels[position] = code;
                position += 1;
            }
        }
        pixels
    }

    /// The numbers of a record's frames. None if the set is full.
    pub fn add_all(&mut self, frames: &[Pixels; 8]) -> Option<[u8; 8]> {
        let mut numbers = [0; 8];
        for (number, pixels) in numbers.iter_mut().zip(frames) {
            *number = self.add(pixels)?;
        }
        Some(numbers)
    }

    pub fn replace(&mut self, frame: u8, pixels: &Pixels) {
        self.packed[usize::from(frame)] = pack(pixels);
    }

    /// The number of an equal sprite, which is added if there is none. None if the set is full.
    pub fn add(&mut self, pixels: &Pixels) -> Option<u8> {
        let packed = pack(pixels);
        let frame = u8::try_from(self.packed.iter().position(|known| *known == packed).unwrap_or(self.count())).ok()?;
        if usize::from(frame) == self.count() {
            // A file that was cut short would otherwise run on into the new sprite.
            if let Some(last) = frame.checked_sub(1).filter(|&last| !self.packed[usize::from(last)].ends_with(&[END])) {
                self.replace(last, &self.pixels(last));
            }
            self.packed.push(packed);
        }
        Some(frame)
    }
}

/// The two highest colours are codes, and must not be used.
fn pack(pixels: &Pixels) -> Vec<u8> {
    let blank_rows = pixels.iter().position(|&pixel| pixel != 0).unwrap_or(0) / WIDTH;
    let end = pixels.iter().rposition(|&pixel| pixel != 0).map_or(0, |last| last + 1);
    let mut packed = vec![blank_rows as u8];
    for run in pixels[blank_rows * WIDTH..end].chunk_by(|one, other| (*one == 0) == (*other == 0)) {
        match run[0] {
            // Some tools take any 0xFF for the end, so no count is a code.
            0 => packed.extend(run.chunks(usize::from(SKIP - 1)).flat_map(|gap| [SKIP, gap.len() as u8])),
            _ => packed.extend(run.iter().map(|&colour| colour.min(SKIP - 1))),
        }
    }
    packed.push(END);
    packed
}

//! LOFTEMPS.DAT: the 16x16 slices of which every record's voxels are stacked.

use loftworks_voxel::Shape;

use super::{FixedSize, FormatError};

/// Rows from the north; bit 15 is the west.
type Template = [u16; 16];

const MAX_TEMPLATES: usize = 256;
/// The numbers that the games' own records and units use.
const STOCK_TEMPLATES: usize = 114;

impl FixedSize for Template {
    const BYTES: usize = 32;
}

/// A record's 16x16x12 voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RecordVoxels(pub [Template; 12]);

impl RecordVoxels {
    pub fn contains(&self, x: i32, y: i32, layer: i32) -> bool {
        self.0[layer as usize][y as usize] >> (15 - x) & 1 != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Templates {
    all: Vec<Template>,
    /// Whether the table is ours to add to.
    is_own: bool,
}

fn drawn(is_solid: impl Fn(i32, i32) -> bool) -> Template {
    std::array::from_fn(|y| (0..16).fold(0, |row, x| row << 1 | u16::from(is_solid(x, y as i32))))
}

impl Templates {
    /// The number of the template that is all solid, in every table.
    pub const FULL: u8 = 6;

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let all = Template::read_all(&bytes[..bytes.len().min(MAX_TEMPLATES * Template::BYTES)]);
        if all.is_empty() { Err(FormatError::NoTemplates) } else { Ok(Self { all, is_own: false }) }
    }

    /// A table that begins as the game's does, with discs for its units, a block and thin walls. The rest of the
    /// game's numbers are blocks too.
    pub fn own() -> Self {
        let disc = |radius: i32| drawn(|x, y| (2 * x - 15).pow(2) + (2 * y - 15).pow(2) < (2 * radius).pow(2));
        let mut all = [0, 2, 3, 4, 5, 6, 16].map(disc).to_vec();
        all.extend([1, 2].into_iter().flat_map(|thick| [drawn(|x, _| x < thick), drawn(|_, y| y < thick)]));
        all.resize(STOCK_TEMPLATES, [u16::MAX; 16]);
        Self { all, is_own: true }
    }

    /// The file, if the table is our own.
    pub fn own_bytes(&self) -> Option<Vec<u8>> {
        if self.is_own { Some(Template::write_all(&self.all)) } else { None }
    }

    pub fn has(&self, number: u8) -> bool {
        usize::from(number) < self.all.len()
    }

    /// A template that the table lacks is empty.
    pub fn solid(&self, layers: [u8; 12]) -> RecordVoxels {
        RecordVoxels(layers.map(|number| self.all.get(usize::from(number)).copied().unwrap_or_default()))
    }

    /// The number of the template most like one layer of a shape, and whether it is just the same.
    pub fn nearest(&mut self, shape: Shape, z: i32) -> (u8, bool) {
        let wanted = drawn(|x, y| shape.contains([x / 4, y / 4, z].into()));
        if self.is_own && self.all.len() < MAX_TEMPLATES && !self.all.contains(&wanted) {
            self.all.push(wanted);
        }
        let distance = |template: &Template| {
            let count = |pick: fn(u16, u16) -> u16| -> u32 {
                wanted.iter().zip(template).map(|(&wanted, &offered)| pick(wanted, offered).count_ones()).sum()
            };
            // Nothing solid may vanish, and a gap is worse than a thicker wall.
            let vanishes = wanted != [0; 16] && count(|wanted, offered| wanted & offered) == 0;
            (vanishes, 2 * count(|wanted, offered| wanted & !offered) + count(|wanted, offered| offered & !wanted))
        };
        let number = (0..self.all.len()).min_by_key(|&number| distance(&self.all[number])).unwrap_or(0);
        (number as u8, self.all[number] == wanted)
    }
}

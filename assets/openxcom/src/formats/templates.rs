//! LOFTEMPS.DAT: the 16x16 slices of which every record's voxels are stacked.

use loftworks_voxel::Shape;

use super::{FixedSize, FormatError};

/// Rows from the north; bit 15 is the west.
pub(crate) type Template = [u16; 16];

const MAX_TEMPLATES: usize = 256;
/// The number of the thin south wall, which the east one follows.
const SOUTH_WALL: usize = 23;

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
    pub is_stand_in: bool,
}

fn drawn(is_solid: impl Fn(i32, i32) -> bool) -> Template {
    std::array::from_fn(|y| (0..16).fold(0, |row, x| row << 1 | u16::from(is_solid(x, y as i32))))
}

impl Templates {
    /// The number of the template that is all solid, in every table.
    pub const FULL: u8 = 6;

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let all = Template::read_all(&bytes[..bytes.len().min(MAX_TEMPLATES * Template::BYTES)]);
        if all.is_empty() { Err(FormatError::NoTemplates) } else { Ok(Self { all, is_stand_in: false }) }
    }

    /// Only what every table has under these numbers: discs for units, a block and thin walls. The rest are empty.
    pub fn stand_in() -> Self {
        let disc = |radius: i32| drawn(|x, y| (2 * x - 15).pow(2) + (2 * y - 15).pow(2) < (2 * radius).pow(2));
        let mut all = [0, 2, 3, 4, 5, 6, 16].map(disc).to_vec();
        all.extend([1, 2].into_iter().flat_map(|thick| [drawn(|x, _| x < thick), drawn(|_, y| y < thick)]));
        all.resize(SOUTH_WALL, Template::default());
        all.extend([drawn(|_, y| y >= 14), drawn(|x, _| x >= 14)]);
        Self { all, is_stand_in: true }
    }

    pub fn bytes(&self) -> Vec<u8> {
        Template::write_all(&self.all)
    }

    pub fn all(&self) -> &[Template] {
        &self.all
    }

    pub fn has(&self, number: u8) -> bool {
        usize::from(number) < self.all.len()
    }

    /// A template that the table lacks is empty.
    pub fn solid(&self, layers: [u8; 12]) -> RecordVoxels {
        RecordVoxels(layers.map(|number| self.all.get(usize::from(number)).copied().unwrap_or_default()))
    }

    /// One layer of a shape.
    pub fn layer_of(shape: Shape, z: i32) -> Template {
        drawn(|x, y| shape.contains([x / 4, y / 4, z].into()))
    }

    /// The number of the template most like this one, and whether it is just the same.
    pub fn nearest(&self, wanted: Template) -> (u8, bool) {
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

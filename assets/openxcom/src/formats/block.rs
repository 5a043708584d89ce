//! MAP: a block's cells, each with four indices into its terrain's records.

use binrw::{BinRead, BinWrite};
use loftworks_voxel::{Cell, Place, Size, Slot};

use super::{FixedSize, FormatError};

/// The game's slots, in its order.
pub(crate) const SLOTS: [Slot; 4] = [Slot::Floor, Slot::West, Slot::North, Slot::Object];

#[derive(BinRead, BinWrite)]
struct BlockHeader {
    depth: u8,
    width: u8,
    levels: u8,
}

impl FixedSize for BlockHeader {
    const BYTES: usize = 3;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    size: Size,
    /// As in the file, which may stop short or run on.
    values: Vec<u8>,
}

impl Block {
    /// The cells on a side of the game's modules.
    pub const MODULE: i32 = 10;
    /// The game reads the header as signed bytes.
    pub const MAX_SIDE: i32 = 120;

    /// Its sides must be within [`Block::MAX_SIDE`].
    pub fn new(size: Size) -> Self {
        Self { size, values: vec![0; size.cells().count() * SLOTS.len()] }
    }

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let (header, values) = bytes.split_at(bytes.len().min(BlockHeader::BYTES));
        let BlockHeader { depth, width, levels } = BlockHeader::read_all(header).pop().ok_or(FormatError::NoSize)?;
        let size = Size::new(width.into(), depth.into(), levels.into())?;
        Self::check_sides([size.width(), size.depth()])?;
        Ok(Self { size, values: values.to_vec() })
    }

    pub fn check_sides([width, depth]: [i32; 2]) -> Result<(), FormatError> {
        let fits = |side: i32| side % Self::MODULE == 0 && (Self::MODULE..=Self::MAX_SIDE).contains(&side);
        if fits(width) && fits(depth) { Ok(()) } else { Err(FormatError::BlockSides { width, depth }) }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [width, depth, levels] = self.size.vector().to_array().map(|side| side as u8);
        [BlockHeader { depth, width, levels }.bytes(), self.values.clone()].concat()
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Whole cells that the file has beyond its size or, below 0, lacks.
    pub fn surplus_cells(&self) -> i32 {
        (self.values.len() / SLOTS.len()) as i32 - self.size.vector().element_product()
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        self.size.cells().flat_map(|cell| SLOTS.map(|slot| cell.at(slot)))
    }

    /// Levels run from the top down.
    fn position(&self, place: Place) -> Option<usize> {
        if !self.size.contains(place.cell) {
            return None;
        }
        let Cell { x, y, z } = place.cell;
        let slot = SLOTS.iter().position(|&own| own == place.slot)?;
        let cells = ((self.size.levels() - 1 - z) * self.size.depth() + y) * self.size.width() + x;
        Some(cells as usize * SLOTS.len() + slot)
    }

    /// 0 is empty.
    pub fn get(&self, place: Place) -> u8 {
        self.position(place).and_then(|position| self.values.get(position)).copied().unwrap_or(0)
    }

    pub fn set(&mut self, place: Place, value: u8) {
        if let Some(position) = self.position(place)
            && self.get(place) != value
        {
            if position >= self.values.len() {
                self.values.resize(Self::new(self.size).values.len(), 0);
            }
            self.values[position] = value;
        }
    }
}

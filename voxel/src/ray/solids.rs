//! The map's solid voxels for one medium, laid out for the sweep.

use crate::{Cell, Shape, Size};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solids {
    pub(super) size: Size,
    /// The union of each cell's shapes.
    pub(super) cells: Vec<u64>,
    /// For each column, the bands of height in which it has any solid voxel. A ring of empty
    /// columns surrounds the map, so that rays from outside need no special case.
    pub(super) columns: Vec<u32>,
    /// A band is `1 << band_shift` voxel layers, so that any map's height fits in 32 bits.
    pub(super) band_shift: u32,
}

impl Solids {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            cells: vec![0; size.volume()],
            columns: vec![0; ((size.width() + 2) * (size.depth() + 2)) as usize],
            band_shift: (size.levels() as u32).div_ceil(8).next_power_of_two().ilog2(),
        }
    }

    pub fn set(&mut self, cell: Cell, index: usize, shape: Shape) {
        self.cells[index] = shape.bits();
        let band = |layer: i32| 1u32 << ((4 * cell.z + layer) >> self.band_shift);
        let column = &mut self.columns[((cell.y + 1) * (self.size.width() + 2) + cell.x + 1) as usize];
        // Layers may share a band, so all are cleared before any is set.
        for layer in 0..4 {
            *column &= !band(layer);
        }
        for layer in 0..4 {
            if !(shape & Shape::layer(layer)).is_empty() {
                *column |= band(layer);
            }
        }
    }

    pub fn shape(&self, cell: Cell) -> Shape {
        Shape::from_bits(self.size.index(cell).map_or(0, |index| self.cells[index]))
    }
}

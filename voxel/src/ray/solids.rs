//! The map's solid voxels for one medium, laid out for the sweep.

use glam::IVec3;

use crate::{Cell, Shape, Size};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solids {
    pub(super) size: Size,
    /// The union of each cell's shapes.
    pub(super) cells: Vec<u64>,
    /// For each column, the bands of height in which it has any solid voxel. They are listed twice, by y and then by
    /// x, so that the two that a ray passes side by side are one fetch, whichever way it heads. A ring of empty
    /// columns surrounds the map, so that rays from outside need no special case.
    pub(super) columns: Vec<u32>,
    /// A band is `1 << band_shift` voxel layers, so that any map's height fits in 32 bits.
    pub(super) band_shift: u32,
}

/// Where `Solids::columns` has a ray's slabs, each of which runs across its longer ground axis.
#[derive(Clone, Copy)]
pub(super) struct SlabLayout {
    /// The index of column 0 in slab 0, just inside the ring.
    pub origin: i32,
    pub stride: i32,
}

impl SlabLayout {
    #[inline(always)]
    pub fn new(size: IVec3, is_along_y: bool) -> Self {
        let start = if is_along_y { 0 } else { (size.x + 2) * (size.y + 2) };
        let stride = if is_along_y { size.x + 2 } else { size.y + 2 };
        Self { origin: start + stride + 1, stride }
    }

    #[inline(always)]
    pub fn index(self, along: i32, across: i32) -> i32 {
        self.origin.wrapping_add(along.wrapping_mul(self.stride)).wrapping_add(across)
    }
}

impl Solids {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            cells: vec![0; size.volume()],
            // One more, so that the last has a neighbour.
            columns: vec![0; (2 * (size.width() + 2) * (size.depth() + 2)) as usize + 1],
            band_shift: (size.levels() as u32).div_ceil(8).next_power_of_two().ilog2(),
        }
    }

    pub fn set(&mut self, cell: Cell, index: usize, shape: Shape) {
        self.cells[index] = shape.bits();
        let band = |layer: i32| 1u32 << ((4 * cell.z + layer) >> self.band_shift);
        let by_y = SlabLayout::new(self.size.vector(), true).index(cell.y, cell.x) as usize;
        let by_x = SlabLayout::new(self.size.vector(), false).index(cell.x, cell.y) as usize;
        let mut column = self.columns[by_y];
        // Layers may share a band, so all are cleared before any is set.
        for layer in 0..4 {
            column &= !band(layer);
        }
        for layer in 0..4 {
            if !(shape & Shape::layer(layer)).is_empty() {
                column |= band(layer);
            }
        }
        self.columns[by_y] = column;
        self.columns[by_x] = column;
    }

    pub fn shape(&self, cell: Cell) -> Shape {
        Shape::from_bits(self.size.index(cell).map_or(0, |index| self.cells[index]))
    }
}

//! The cells that a path must keep out of, which a search asks about at every step.

use loftworks_voxel::Cell;

pub(crate) struct TakenCells {
    /// A bit for each column, wrapped at 64, which answers for most cells at once.
    columns: [u64; 64],
    cells: Vec<Cell>,
}

impl TakenCells {
    pub fn contains(&self, cell: &Cell) -> bool {
        self.columns[(cell.y & 63) as usize] >> (cell.x & 63) & 1 == 1 && self.cells.contains(cell)
    }
}

impl FromIterator<Cell> for TakenCells {
    fn from_iter<T: IntoIterator<Item = Cell>>(cells: T) -> Self {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let mut columns = [0; 64];
        for cell in &cells {
            columns[(cell.y & 63) as usize] |= 1 << (cell.x & 63);
        }
        Self { columns, cells }
    }
}

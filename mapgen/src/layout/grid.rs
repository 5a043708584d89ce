//! The grid of modules, and pieces laid on it.

use loftworks_voxel::Side;

use super::table::Table;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub width: i32,
    pub depth: i32,
}

impl Grid {
    pub fn squares(self) -> usize {
        (self.width * self.depth) as usize
    }

    pub fn square(self, [x, y]: [i32; 2]) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.depth).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    pub fn position(self, square: usize) -> [i32; 2] {
        [square as i32 % self.width, square as i32 / self.width]
    }

    /// The neighbours in the order of [`Side::ALL`].
    pub fn neighbours(self, square: usize) -> [Option<usize>; 4] {
        let ([x, y], width) = (self.position(square), self.width as usize);
        [
            (y > 0).then(|| square - width),
            (x + 1 < self.width).then_some(square + 1),
            (y + 1 < self.depth).then_some(square + width),
            (x > 0).then(|| square - 1),
        ]
    }

    pub fn beside(self, square: usize, side: Side) -> Option<usize> {
        self.neighbours(square)[side as usize]
    }
}

/// A piece on the grid, wholly inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Laid {
    pub piece: usize,
    /// Its north-west square.
    pub corner: usize,
}

impl Laid {
    /// The piece that puts this state on this square.
    pub fn covering(table: &Table, grid: Grid, square: usize, state: usize) -> Self {
        let state = &table.states[state];
        Self { piece: state.piece, corner: square - (state.offset[1] * grid.width + state.offset[0]) as usize }
    }

    pub fn row(self, table: &Table) -> usize {
        table.pieces[self.piece].row
    }

    /// Each square that it covers, with the state there.
    pub fn cover(self, table: &Table, grid: Grid) -> impl Iterator<Item = (usize, usize)> {
        table.pieces[self.piece].states.clone().map(move |state| {
            let [x, y] = table.states[state].offset;
            (self.corner + (y * grid.width + x) as usize, state)
        })
    }

    /// Each square that shares an edge with it, with its own state and side that face that square.
    pub fn rim(self, table: &Table, grid: Grid) -> impl Iterator<Item = (usize, usize, Side)> {
        self.cover(table, grid).flat_map(move |(square, state)| {
            let outer =
                move |side: Side| !matches!(table.states[state].faces[side as usize], super::table::Face::Seam(_));
            let sides = Side::ALL.into_iter().zip(grid.neighbours(square)).filter(move |&(side, _)| outer(side));
            sides.filter_map(move |(side, neighbour)| Some((neighbour?, state, side)))
        })
    }
}

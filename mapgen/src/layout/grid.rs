//! The grid of modules, and pieces laid on it.

use loftworks_voxel::Side;

use super::table::{CompiledTable, ModuleEdge};

#[derive(Clone, Copy, Debug)]
pub(super) struct ModuleGrid {
    pub width: i32,
    pub depth: i32,
}

impl ModuleGrid {
    pub fn module_count(self) -> usize {
        (self.width * self.depth) as usize
    }

    pub fn module_at(self, [x, y]: [i32; 2]) -> Option<usize> {
        let is_inside = (0..self.width).contains(&x) && (0..self.depth).contains(&y);
        if is_inside { Some((y * self.width + x) as usize) } else { None }
    }

    pub fn position(self, module: usize) -> [i32; 2] {
        [module as i32 % self.width, module as i32 / self.width]
    }

    /// The neighbours in the order of [`Side::ALL`].
    pub fn neighbours(self, module: usize) -> [Option<usize>; 4] {
        let [x, y] = self.position(module);
        let width = self.width as usize;
        [
            if y > 0 { Some(module - width) } else { None },
            if x + 1 < self.width { Some(module + 1) } else { None },
            if y + 1 < self.depth { Some(module + width) } else { None },
            if x > 0 { Some(module - 1) } else { None },
        ]
    }

    pub fn beside(self, module: usize, side: Side) -> Option<usize> {
        self.neighbours(module)[side as usize]
    }
}

/// A piece on the grid, wholly inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LaidPiece {
    pub piece: usize,
    /// Its north-west module.
    pub corner: usize,
}

/// An edge between a piece and a module outside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct RimEdge {
    /// The module outside.
    pub neighbour: usize,
    /// The piece's own state at this edge.
    pub state: usize,
    /// The side of that state on which the neighbour lies.
    pub side: Side,
}

impl LaidPiece {
    /// The piece that puts this state on this module.
    pub fn covering(table: &CompiledTable, grid: ModuleGrid, module: usize, state: usize) -> Self {
        let state = &table.states[state];
        Self { piece: state.piece, corner: module - (state.offset[1] * grid.width + state.offset[0]) as usize }
    }

    pub fn row(self, table: &CompiledTable) -> usize {
        table.pieces[self.piece].row
    }

    /// Each module that it covers, with the state there.
    pub fn cover(self, table: &CompiledTable, grid: ModuleGrid) -> impl Iterator<Item = (usize, usize)> {
        table.pieces[self.piece].states.clone().map(move |state| {
            let [x, y] = table.states[state].offset;
            (self.corner + (y * grid.width + x) as usize, state)
        })
    }

    /// Each module that it covers.
    pub fn footprint(self, table: &CompiledTable, grid: ModuleGrid) -> impl Iterator<Item = usize> {
        self.cover(table, grid).map(|(module, _)| module)
    }

    /// Each edge that it shares with another module.
    pub fn rim(self, table: &CompiledTable, grid: ModuleGrid) -> impl Iterator<Item = RimEdge> {
        self.cover(table, grid).flat_map(move |(module, state)| {
            let is_outer = move |side: Side| !matches!(table.states[state].edges[side as usize], ModuleEdge::Seam(_));
            let sides = Side::ALL.into_iter().zip(grid.neighbours(module)).filter(move |&(side, _)| is_outer(side));
            sides.filter_map(move |(side, neighbour)| Some(RimEdge { neighbour: neighbour?, state, side }))
        })
    }

    /// Each module that shares an edge with it.
    pub fn neighbours(self, table: &CompiledTable, grid: ModuleGrid) -> impl Iterator<Item = usize> {
        self.rim(table, grid).map(|edge| edge.neighbour)
    }
}

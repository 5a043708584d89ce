//! The grid of modules that a script fills.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::Dice;

use super::pool::Piece;

/// A module's x and y.
pub(super) type Square = [i32; 2];

pub(super) struct Board<'a> {
    pub size: [i32; 2],
    /// The piece that covers each square, and its north-west square.
    squares: Vec<Option<(&'a Piece, Square)>>,
    /// For each footprint, the places that the present command has not yet ruled out.
    open: BTreeMap<[i32; 2], Vec<Square>>,
}

/// The squares of a footprint, row by row.
pub(super) fn footprint([left, top]: Square, [width, depth]: [i32; 2]) -> impl Iterator<Item = Square> {
    (top..top + depth).flat_map(move |y| (left..left + width).map(move |x| [x, y]))
}

impl<'a> Board<'a> {
    pub fn new(size: [i32; 2]) -> Self {
        Self { size, squares: vec![None; (size[0] * size[1]) as usize], open: BTreeMap::new() }
    }

    fn index(&self, [x, y]: Square) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)).then(|| (y * self.size[0] + x) as usize)
    }

    pub fn cover(&self, square: Square) -> Option<(&'a Piece, Square)> {
        self.squares[self.index(square)?]
    }

    /// The piece whose north-west corner is here.
    pub fn corner(&self, square: Square) -> Option<&'a Piece> {
        self.cover(square).filter(|&(_, corner)| corner == square).map(|(piece, _)| piece)
    }

    /// As in the game, a large piece counts as group 0 in all but its north-west square.
    pub fn is_in_group(&self, square: Square, group: i32) -> bool {
        self.cover(square)
            .is_some_and(|(piece, corner)| if corner == square { piece.groups.contains(&group) } else { group == 0 })
    }

    pub fn is_free(&self, corner: Square, size: [i32; 2]) -> bool {
        footprint(corner, size).all(|square| self.index(square).is_some_and(|index| self.squares[index].is_none()))
    }

    pub fn is_untouched(&self) -> bool {
        self.squares.iter().all(Option::is_none)
    }

    pub fn first_hole(&self) -> Option<Square> {
        footprint([0, 0], self.size).find(|&square| self.cover(square).is_none())
    }

    pub fn fill(&mut self, corner: Square, size: [i32; 2], piece: Option<&'a Piece>) {
        for square in footprint(corner, size) {
            if let Some(index) = self.index(square) {
                self.squares[index] = piece.map(|piece| (piece, corner));
            }
        }
    }

    /// The distinct corners at which a footprint lies wholly in the map and in one of the rectangles.
    pub fn within(&self, rects: &[[i32; 4]], size: [i32; 2]) -> Vec<Square> {
        let corners = |&[x, y, width, depth]: &[i32; 4]| {
            let low = [x.max(0), y.max(0)];
            let high = [(x + width).min(self.size[0]), (y + depth).min(self.size[1])];
            footprint(low, [0, 1].map(|axis| high[axis] - low[axis] - size[axis] + 1))
        };
        rects.iter().flat_map(corners).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Forgets the places that were gathered for the last command's rectangles.
    pub fn next_command(&mut self) {
        self.open.clear();
    }

    /// A free place, drawn evenly. With no rectangles it may be anywhere.
    pub fn draw_place(&mut self, rects: &[[i32; 4]], size: [i32; 2], dice: &mut Dice) -> Option<Square> {
        let whole = [[0, 0, self.size[0], self.size[1]]];
        let mut open =
            self.open.remove(&size).unwrap_or_else(|| self.within(if rects.is_empty() { &whole } else { rects }, size));
        let mut found = None;
        while found.is_none() && !open.is_empty() {
            let index = dice.index(open.len());
            if self.is_free(open[index], size) {
                found = Some(open[index]);
            } else {
                open.swap_remove(index);
            }
        }
        self.open.insert(size, open);
        found
    }
}

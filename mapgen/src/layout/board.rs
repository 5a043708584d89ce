//! The states that each square may still take, narrowed by edges and forbidden pairs, with undo.

use loftworks_voxel::Side;

use super::bits;
use super::grid::Grid;
use super::table::Table;

/// A square that no state can fill.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocked(pub usize);

#[derive(Clone)]
pub(super) struct Board<'t> {
    pub table: &'t Table,
    pub grid: Grid,
    words: usize,
    options: Vec<u64>,
    /// Each word of `options` that changed, with its value before.
    trail: Vec<(usize, u64)>,
    /// Squares whose neighbours have yet to hear of a change.
    changed: Vec<usize>,
    waiting: Vec<bool>,
    scratch: Vec<u64>,
}

impl<'t> Board<'t> {
    pub fn new(table: &'t Table, grid: Grid, options: Vec<u64>) -> Self {
        let (words, squares) = (table.words(), grid.squares());
        Self {
            table,
            grid,
            words,
            options,
            trail: Vec::new(),
            changed: (0..squares).rev().collect(),
            waiting: vec![true; squares],
            scratch: vec![0; 2 * words],
        }
    }

    pub fn options(&self, square: usize) -> &[u64] {
        &self.options[square * self.words..][..self.words]
    }

    /// Keeps the states in `mask`, which gives each word. A square that would be left empty is left as it was.
    #[inline]
    pub fn keep(&mut self, square: usize, mask: impl Fn(usize) -> u64) -> Result<(), Blocked> {
        let start = square * self.words;
        let options = &mut self.options[start..start + self.words];
        if options.iter().enumerate().all(|(word, options)| options & mask(word) == 0) {
            return Err(Blocked(square));
        }
        for (word, options) in options.iter_mut().enumerate() {
            if *options & !mask(word) != 0 {
                self.trail.push((start + word, *options));
                *options &= mask(word);
                if !std::mem::replace(&mut self.waiting[square], true) {
                    self.changed.push(square);
                }
            }
        }
        Ok(())
    }

    pub fn fix(&mut self, square: usize, state: usize) -> Result<(), Blocked> {
        self.keep(square, |word| single(word, state))
    }

    pub fn rule_out(&mut self, square: usize, state: usize) -> Result<(), Blocked> {
        self.keep(square, |word| !single(word, state))
    }

    /// Passes changes on until every state has a possible neighbour on each side.
    pub fn propagate(&mut self) -> Result<(), Blocked> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let result = self.propagate_with(&mut scratch);
        self.scratch = scratch;
        result
    }

    fn propagate_with(&mut self, scratch: &mut [u64]) -> Result<(), Blocked> {
        let (unseen, accepted) = scratch.split_at_mut(self.words);
        while let Some(square) = self.changed.pop() {
            self.waiting[square] = false;
            for (side, neighbour) in Side::ALL.into_iter().zip(self.grid.neighbours(square)) {
                let Some(neighbour) = neighbour else { continue };
                for ((unseen, accepted), options) in
                    unseen.iter_mut().zip(accepted.iter_mut()).zip(self.options(square))
                {
                    (*unseen, *accepted) = (*options, 0);
                }
                // One state speaks for its whole class.
                for word in 0..self.words {
                    while unseen[word] != 0 {
                        let state = &self.table.states[word * 64 + unseen[word].trailing_zeros() as usize];
                        let class = &self.table.classes[state.classes[side as usize]];
                        for word in 0..self.words {
                            unseen[word] &= !class.members[word];
                            accepted[word] |= class.accepts[word];
                        }
                    }
                }
                self.keep(neighbour, |word| accepted[word])?;
            }
        }
        Ok(())
    }

    /// A point to undo to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (index, before) in self.trail.drain(mark..).rev() {
            self.options[index] = before;
        }
        for square in self.changed.drain(..) {
            self.waiting[square] = false;
        }
    }

    /// Whether any square may still take one of these states.
    pub fn has_room_for(&self, states: &[u64]) -> bool {
        self.options.chunks(self.words).any(|options| bits::meet(options, states))
    }
}

fn single(word: usize, state: usize) -> u64 {
    u64::from(word == state / 64) << (state % 64)
}

//! The states that each module may still take, narrowed by edges and forbidden pairs, with undo.

use loftworks_voxel::Side;

use super::bits;
use super::grid::ModuleGrid;
use super::table::CompiledTable;

/// A module that no state can fill.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockedModule(pub usize);

#[derive(Clone)]
pub(super) struct ModuleOptions<'t> {
    pub table: &'t CompiledTable,
    pub grid: ModuleGrid,
    words: usize,
    states: Vec<u64>,
    /// Each word of `states` that changed, with its value before.
    trail: Vec<(usize, u64)>,
    /// Modules whose neighbours have yet to be narrowed to suit them.
    changed: Vec<usize>,
    /// By module, whether it is in `changed`.
    waiting: Vec<bool>,
    scratch: Vec<u64>,
}

impl<'t> ModuleOptions<'t> {
    pub fn new(table: &'t CompiledTable, grid: ModuleGrid, states: Vec<u64>) -> Self {
        let words = table.words();
        let modules = grid.module_count();
        Self {
            table,
            grid,
            words,
            states,
            trail: Vec::new(),
            changed: (0..modules).rev().collect(),
            waiting: vec![true; modules],
            scratch: vec![0; 2 * words],
        }
    }

    pub fn at(&self, module: usize) -> &[u64] {
        &self.states[module * self.words..][..self.words]
    }

    /// Keeps the states in `mask`, which gives each word. A module that would be left empty is left as it was.
    #[inline]
    pub fn keep(&mut self, module: usize, mask: impl Fn(usize) -> u64) -> Result<(), BlockedModule> {
        let start = module * self.words;
        let options = &mut self.states[start..start + self.words];
        if options.iter().enumerate().all(|(word, options)| options & mask(word) == 0) {
            return Err(BlockedModule(module));
        }
        for (word, options) in options.iter_mut().enumerate() {
            if *options & !mask(word) != 0 {
                self.trail.push((start + word, *options));
                *options &= mask(word);
                if !self.waiting[module] {
                    self.waiting[module] = true;
                    self.changed.push(module);
                }
            }
        }
        Ok(())
    }

    pub fn fix(&mut self, module: usize, state: usize) -> Result<(), BlockedModule> {
        self.keep(module, |word| single(word, state))
    }

    pub fn rule_out(&mut self, module: usize, state: usize) -> Result<(), BlockedModule> {
        self.keep(module, |word| !single(word, state))
    }

    /// Passes changes on until every state has a possible neighbour on each side.
    pub fn propagate(&mut self) -> Result<(), BlockedModule> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let result = self.propagate_with(&mut scratch);
        self.scratch = scratch;
        result
    }

    fn propagate_with(&mut self, scratch: &mut [u64]) -> Result<(), BlockedModule> {
        let (unseen, accepted) = scratch.split_at_mut(self.words);
        while let Some(module) = self.changed.pop() {
            self.waiting[module] = false;
            for (side, neighbour) in Side::ALL.into_iter().zip(self.grid.neighbours(module)) {
                let Some(neighbour) = neighbour else { continue };
                for ((unseen, accepted), options) in unseen.iter_mut().zip(accepted.iter_mut()).zip(self.at(module)) {
                    *unseen = *options;
                    *accepted = 0;
                }
                // All the states of a class accept the same neighbours, so one is enough.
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
            self.states[index] = before;
        }
        for module in self.changed.drain(..) {
            self.waiting[module] = false;
        }
    }

    /// Whether any module may still take one of these states.
    pub fn has_room_for(&self, states: &[u64]) -> bool {
        self.states.chunks(self.words).any(|options| bits::overlap(options, states))
    }
}

/// One word of the set that holds only this state.
fn single(word: usize, state: usize) -> u64 {
    if word == state / 64 { 1 << (state % 64) } else { 0 }
}

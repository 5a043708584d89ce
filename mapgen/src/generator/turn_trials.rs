//! Finds out, by trying it, whether letting some rows rotate or mirror would give a layout.

use loftworks_voxel::Seed;

use super::arrangement::Arrangement;
use super::{Generator, bounds_of};
use crate::layout::{CompiledTable, LayoutSolver, SolverEffort, StepLog};
use crate::{Remedy, Request};

/// The most modules that the sections turned in a trial may cover between them, since each multiplies the solver's states.
const MAX_TURNED_MODULES: u64 = 500;
/// The most trials spent on shortening a list of changes that works.
const MAX_TRIALS: usize = 32;
/// The most seeds in one trial.
const MAX_SEEDS: usize = 6;

/// Trials of a location with changed rows, on seeds that gave no layout.
pub(super) struct TurnTrials<'a> {
    pub generator: &'a Generator,
    pub request: &'a Request,
    pub arrangement: Arrangement,
    pub size: [i32; 2],
    pub failed_seeds: &'a [Seed],
    /// Whether other seeds gave a layout without any change, so that one success could be luck.
    pub may_be_luck: bool,
}

impl TurnTrials<'_> {
    /// A short list of changes that together give a layout; empty if none was found.
    pub fn remedies(&self) -> Vec<Remedy> {
        let mut changes = self.possible_changes();
        if !self.gives_layouts(&changes) {
            return Vec::new();
        }
        // Drops what is not needed: by halves, then by quarters, and at last one by one.
        let mut run = changes.len().div_ceil(2);
        let mut start = 0;
        for _ in 0..MAX_TRIALS {
            if start >= changes.len() {
                if run == 1 {
                    break;
                }
                run = run.div_ceil(2);
                start = 0;
            }
            let end = (start + run).min(changes.len());
            let fewer = [&changes[..start], &changes[end..]].concat();
            if self.gives_layouts(&fewer) {
                changes = fewer;
            } else {
                start = end;
            }
        }
        changes
    }

    /// Mirrorings come first, so that they are dropped if a rotation does as well.
    fn possible_changes(&self) -> Vec<Remedy> {
        let table = &self.generator.tables[self.arrangement.plan];
        let mut rows: Vec<usize> = table.rows().collect();
        rows.sort_by_key(|&row| table.area(row));
        let mut mirrorings = Vec::new();
        let mut rotations = Vec::new();
        let mut modules = 0;
        for row in rows {
            let entry = &table.location.table[row];
            modules += table.area(row);
            if modules > MAX_TURNED_MODULES {
                break;
            }
            if !entry.mirror {
                mirrorings.push(Remedy::AllowMirror { row, section: entry.section.clone() });
            }
            if !entry.rotate {
                rotations.push(Remedy::AllowRotate { row, section: entry.section.clone() });
            }
        }
        [mirrorings, rotations].concat()
    }

    fn gives_layouts(&self, changes: &[Remedy]) -> bool {
        if changes.is_empty() || self.failed_seeds.is_empty() || self.request.cancel.is_cancelled() {
            return false;
        }
        let table = self.changed_table(changes);
        let Ok(solver) = LayoutSolver::new(&table, self.size, self.arrangement.turn, &self.request.pins) else {
            return false;
        };
        let seeds = &self.failed_seeds[..self.failed_seeds.len().min(MAX_SEEDS)];
        let needed = if self.may_be_luck { seeds.len() / 2 + 1 } else { 1 };
        let solved = seeds.iter().filter(|&&seed| {
            let mut log = StepLog::unrecorded(self.request.cancel.clone());
            solver.lay_out(seed, &self.request.pinned_from, SolverEffort::Brief, &mut log).is_ok()
        });
        solved.take(needed).count() == needed
    }

    fn changed_table(&self, changes: &[Remedy]) -> CompiledTable {
        let mut location = self.generator.tables[self.arrangement.plan].location.clone();
        for change in changes {
            match *change {
                Remedy::AllowRotate { row, .. } => location.table[row].rotate = true,
                Remedy::AllowMirror { row, .. } => location.table[row].mirror = true,
                Remedy::OpenSection { .. } | Remedy::AddSection { .. } => {}
            }
        }
        CompiledTable::new(location, &bounds_of(&self.generator.stamps))
    }
}

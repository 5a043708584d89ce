//! Layout: which section lies where, turned how.
//!
//! Analysis refuses what counts and sizes rule out. Lines are routed, then a backtracking search lays
//! zones, required sections and the rest. If it stalls, local repair takes over, and last a long
//! search tries to prove that there is no answer.

mod analysis;
mod bits;
mod board;
mod counts;
mod explain;
mod grid;
mod lines;
mod puzzle;
mod repair;
mod search;
mod table;
mod weights;

use loftworks_voxel::{Placement, Seed};

pub(crate) use table::Table;

use self::board::Board;
use self::grid::Laid;
use self::lines::Lines;
use self::puzzle::Puzzle;
use self::repair::Repair;
use self::search::{Outcome, Search};
use self::weights::Weights;
use crate::{Cancel, Conflict, Request, Verdict};

/// Dead ends without progress after which the first search hands over to repair.
const SHORT_PATIENCE: u64 = 100;
/// Dead ends without progress after which a proof is given up, for a table of 64 states.
const LONG_PATIENCE: u64 = 30_000;
/// Repair's steps, for a table of 64 states.
const REPAIR_STEPS: u64 = 60_000;
const REPAIR_STEPS_PER_SQUARE: u64 = 20;
/// With lines, another route is a better hope than a long repair.
const REPAIR_STEPS_WITH_LINES: u64 = 1_000;
/// The most steps kept for replay.
const MAX_RECORDED: usize = 200_000;

/// One move of the solver. Applying them in order to an empty map ends at the layout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolverStep {
    /// A section was put down. Turns that have the same edges are chosen later.
    Laid(Placement),
    /// A section was taken up again.
    Lifted(Placement),
    /// Everything was taken up, to start again.
    Cleared,
}

impl SolverStep {
    /// The sections in place after some steps.
    pub fn replay(steps: &[Self]) -> Vec<Placement> {
        let mut laid = std::collections::BTreeMap::new();
        for step in steps {
            match step {
                Self::Laid(placement) => drop(laid.insert(placement.at, placement)),
                Self::Lifted(placement) => drop(laid.remove(&placement.at)),
                Self::Cleared => laid.clear(),
            }
        }
        laid.into_values().cloned().collect()
    }
}

/// The solver's link to the outside: the record of its steps, and the switch that stops it.
pub(crate) struct Journal {
    pub steps: Option<Vec<SolverStep>>,
    cancel: Cancel,
}

impl Journal {
    pub fn new(request: &Request) -> Self {
        Self { steps: request.record.then(Vec::new), cancel: request.cancel.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn note(&mut self, step: impl FnOnce() -> SolverStep) {
        if let Some(steps) = self.steps.as_mut().filter(|steps| steps.len() < MAX_RECORDED) {
            steps.push(step());
        }
    }

    fn laid(&mut self, puzzle: &Puzzle<'_>, laid: Laid) {
        self.note(|| SolverStep::Laid(puzzle.placement(laid, puzzle.table.pieces[laid.piece].orients[0])));
    }

    fn lifted(&mut self, puzzle: &Puzzle<'_>, laid: Laid) {
        self.note(|| SolverStep::Lifted(puzzle.placement(laid, puzzle.table.pieces[laid.piece].orients[0])));
    }

    pub fn start_again(&mut self) {
        if self.steps.as_ref().is_some_and(|steps| !steps.is_empty()) {
            self.note(|| SolverStep::Cleared);
        }
    }
}

/// Where and why there is no layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stuck {
    pub at: Option<[i32; 2]>,
    pub conflicts: Vec<Conflict>,
    pub wanted: Option<Box<[Option<String>; 4]>>,
    pub partial: Vec<Placement>,
}

impl Stuck {
    pub fn over(conflicts: Vec<Conflict>) -> Self {
        Self { conflicts, ..Self::default() }
    }
}

/// A table at one size that analysis could not rule out.
pub(crate) struct Solver<'t> {
    puzzle: Puzzle<'t>,
    board: Board<'t>,
}

impl<'t> Solver<'t> {
    /// An error here means that no seed can work.
    pub fn new(table: &'t Table, size: [i32; 2], pins: &[Placement]) -> Result<Self, Stuck> {
        let puzzle = Puzzle::new(table, size, pins)?;
        let mut board = puzzle.board();
        let refuse =
            |conflicts: Vec<Conflict>| if conflicts.is_empty() { Ok(()) } else { Err(Stuck::over(conflicts).tidy()) };
        refuse(table.counts.hopeless.clone())?;
        refuse(puzzle.impossibilities(&board))?;
        let mut pinned = puzzle.pins.iter().flat_map(|(pin, _)| pin.cover(table, puzzle.grid));
        let narrowed = pinned.try_for_each(|(square, state)| board.fix(square, state)).and_then(|()| board.propagate());
        drop(pinned);
        narrowed.map_err(|blocked| puzzle.explain(&board, &[], blocked.into()))?;
        if board.mark() > 0 {
            refuse(puzzle.impossibilities(&board))?;
        }
        Ok(Self { puzzle, board })
    }

    /// Rows that can never appear or have edges that nothing meets.
    pub fn oddities(&self) -> Vec<(usize, Vec<Conflict>)> {
        self.puzzle.oddities(&self.board)
    }

    /// Whether a failure to lay out may be down to the seed's routes, and so worth another try.
    pub fn has_lines(&self) -> bool {
        !self.puzzle.table.location.lines.is_empty()
    }

    pub fn lay_out(
        &self,
        seed: Seed,
        pinned_from: &[Placement],
        journal: &mut Journal,
    ) -> Result<Vec<Placement>, (Verdict, Stuck)> {
        let puzzle = &self.puzzle;
        journal.start_again();
        let mut board = self.board.clone();
        let mut lines = Lines::new(puzzle);
        if !lines.keep(pinned_from) {
            lines.route_all(&board, &mut seed.dice("lines")).map_err(|stuck| (Verdict::GaveUp, stuck))?;
        }
        lines.apply(&mut board).map_err(|blocked| (Verdict::GaveUp, puzzle.explain(&board, &[], blocked.into())))?;
        let mut laid = self.fill(&board, seed, journal)?;

        laid.sort_by_key(|laid| laid.corner);
        let mut dice = seed.dice("turns");
        let turned = |laid: Laid| {
            let orients = &puzzle.table.pieces[laid.piece].orients;
            let pinned = puzzle.pins.iter().find(|(pin, _)| *pin == laid);
            puzzle.placement(laid, pinned.map_or_else(|| orients[dice.index(orients.len())], |&(_, orient)| orient))
        };
        Ok(laid.into_iter().map(turned).collect())
    }

    fn fill(&self, board: &Board<'t>, seed: Seed, journal: &mut Journal) -> Result<Vec<Laid>, (Verdict, Stuck)> {
        let puzzle = &self.puzzle;
        let (weights, mut dice) = (Weights::new(puzzle, seed), seed.dice("layout"));
        // With lines, only this route has been ruled out.
        let exhausted = if self.has_lines() { Verdict::GaveUp } else { Verdict::Impossible };
        let start = match Search::new(puzzle, board.clone(), &weights, journal, &mut dice).run(SHORT_PATIENCE) {
            Outcome::Solved(laid) => return Ok(laid),
            Outcome::Exhausted(stuck) => return Err((exhausted, stuck)),
            Outcome::Stalled(laid) => laid,
        };

        // Steps cost more with more states, so larger tables get fewer.
        let scaled = |steps: u64| steps / (puzzle.table.words() as u64).isqrt();
        let steps = if self.has_lines() { REPAIR_STEPS_WITH_LINES } else { scaled(REPAIR_STEPS) };
        let (laid, snag) = Repair::new(puzzle, board, journal, &mut dice, &start)
            .run(steps + REPAIR_STEPS_PER_SQUARE * puzzle.grid.squares() as u64);
        let Some(snag) = snag else { return Ok(laid) };
        let nearest_miss = puzzle.explain(board, &laid, snag);
        if self.has_lines() {
            return Err((Verdict::GaveUp, nearest_miss));
        }

        journal.start_again();
        let patience = scaled(LONG_PATIENCE) / (puzzle.grid.squares() as u64).div_ceil(256);
        match Search::new(puzzle, board.clone(), &weights, journal, &mut dice).run(patience) {
            Outcome::Solved(laid) => Ok(laid),
            Outcome::Exhausted(stuck) => Err((exhausted, stuck)),
            Outcome::Stalled(_) => Err((Verdict::GaveUp, nearest_miss)),
        }
    }
}

//! Layout: which section lies where, turned how.
//!
//! Analysis refuses what counts and sizes rule out. Lines are routed and walls drawn, then a backtracking search lays
//! zones, required sections and the rest. If it stalls, local repair takes over, and last a long
//! search tries to prove that there is no answer.

mod analysis;
mod bits;
mod constraints;
mod counts;
mod enclosure;
mod explain;
mod frontage;
mod grid;
mod lines;
mod markers;
mod options;
mod repair;
mod search;
mod steps;
mod table;
mod weights;

use loftworks_voxel::{MarkerKind, Orient, Placement, Seed};

pub use steps::SolverStep;
pub(crate) use steps::StepLog;
pub(crate) use table::CompiledTable;

use self::constraints::Constraints;
use self::grid::LaidPiece;
use self::lines::LineRouter;
use self::options::{BlockedModule, ModuleOptions};
use self::repair::LocalRepair;
use self::search::{BacktrackingSearch, SearchOutcome};
use self::weights::RowWeights;
use crate::failure::Explanation;
use crate::{Conflict, Verdict};

/// Dead ends without progress after which the first search hands over to repair.
const SHORT_PATIENCE: u64 = 100;
/// Dead ends without progress after which a proof is given up, for a table of 64 states.
const LONG_PATIENCE: u64 = 30_000;
/// Repair's steps, for a table of 64 states.
const REPAIR_STEPS: u64 = 60_000;
const REPAIR_STEPS_PER_MODULE: u64 = 20;
const BRIEF_REPAIR_STEPS: u64 = 1_000;

/// How long the solver keeps trying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SolverEffort {
    /// The first search and a short repair.
    Brief,
    /// A long repair as well, and then an attempt at a proof.
    Full,
}

/// A table at one size that analysis could not rule out.
pub(crate) struct LayoutSolver<'t> {
    constraints: Constraints<'t>,
    options: ModuleOptions<'t>,
}

impl<'t> LayoutSolver<'t> {
    /// An error here means that no seed can work.
    pub fn new(
        table: &'t CompiledTable,
        size: [i32; 2],
        turn: Orient,
        pins: &[Placement],
    ) -> Result<Self, Explanation> {
        let constraints = Constraints::new(table, size, turn, pins)?;
        let mut options = constraints.initial_options();
        refuse_any(table.counts.unmeetable.clone())?;
        refuse_any(constraints.impossibilities(&options))?;
        if let Err(blocked) = fix_pins(&constraints, &mut options) {
            return Err(constraints.explain(&options, &[], blocked.into()));
        }
        if options.mark() > 0 {
            refuse_any(constraints.impossibilities(&options))?;
        }
        Ok(Self { constraints, options })
    }

    /// Rows that can never appear or have edges that nothing meets.
    pub fn row_warnings(&self) -> Vec<(usize, Vec<Conflict>)> {
        self.constraints.row_warnings(&self.options)
    }

    /// A number of markers that no layout exceeds.
    pub fn most_markers(&self, kind: MarkerKind) -> u64 {
        self.constraints.most_markers(&self.options, kind)
    }

    /// Whether a failure to lay out may be down to the seed's routes, and so worth another try.
    pub fn depends_on_seed(&self) -> bool {
        self.constraints.table.location.depends_on_seed()
    }

    /// Whether the table can lay each section of a layout just so.
    pub fn could_give(&self, layout: &[Placement]) -> bool {
        layout.iter().all(|placement| placement.overlay || self.constraints.find(placement).is_some())
    }

    pub fn lay_out(
        &self,
        seed: Seed,
        pinned_from: &[Placement],
        effort: SolverEffort,
        log: &mut StepLog,
    ) -> Result<Vec<Placement>, (Verdict, Explanation)> {
        let constraints = &self.constraints;
        log.start_again();
        let mut options = self.options.clone();
        let mut lines = LineRouter::new(constraints);
        if !lines.keep(pinned_from) {
            lines.route_all(&options, &mut seed.dice("lines")).map_err(|explanation| (Verdict::GaveUp, explanation))?;
        }
        let mut routed = lines.apply(&mut options);
        if let Some(enclosure) = &constraints.table.location.enclosure {
            routed = routed.and_then(|()| constraints.enclose(enclosure, &mut options, &mut seed.dice("walls")));
        }
        routed.map_err(|blocked| (Verdict::GaveUp, constraints.explain(&options, &[], blocked.into())))?;
        // With lines, another route is a better hope than a long repair.
        let effort = if self.depends_on_seed() { SolverEffort::Brief } else { effort };
        let mut laid = self.fill(&options, seed, effort, log)?;

        laid.sort_by_key(|laid| laid.corner);
        let mut dice = seed.dice("turns");
        let mut layout = Vec::with_capacity(laid.len());
        for piece in laid {
            let orients = &constraints.table.pieces[piece.piece].orients;
            let orient = match constraints.pins.iter().find(|(pin, _)| *pin == piece) {
                Some(&(_, pinned)) => pinned,
                None => orients[dice.index(orients.len())],
            };
            layout.push(constraints.placement(piece, orient));
        }
        Ok(layout)
    }

    fn fill(
        &self,
        options: &ModuleOptions<'t>,
        seed: Seed,
        effort: SolverEffort,
        log: &mut StepLog,
    ) -> Result<Vec<LaidPiece>, (Verdict, Explanation)> {
        let constraints = &self.constraints;
        let weights = RowWeights::new(constraints, seed);
        let mut dice = seed.dice("layout");
        // With lines, only this route has been ruled out.
        let exhausted = if self.depends_on_seed() { Verdict::GaveUp } else { Verdict::Impossible };
        let start =
            match BacktrackingSearch::new(constraints, options.clone(), &weights, log, &mut dice).run(SHORT_PATIENCE) {
                SearchOutcome::Solved(laid) => return Ok(laid),
                SearchOutcome::Exhausted(explanation) => return Err((exhausted, explanation)),
                SearchOutcome::Stalled(laid) => laid,
            };

        // Steps cost more with more states, so larger tables get fewer.
        let scaled = |steps: u64| steps / (constraints.table.words() as u64).isqrt();
        let steps = if effort == SolverEffort::Brief { BRIEF_REPAIR_STEPS } else { scaled(REPAIR_STEPS) };
        let (laid, need) = LocalRepair::new(constraints, options, log, &mut dice, &start)
            .run(steps + REPAIR_STEPS_PER_MODULE * constraints.grid.module_count() as u64);
        let Some(need) = need else { return Ok(laid) };
        let nearest_miss = constraints.explain(options, &laid, need);
        if effort == SolverEffort::Brief {
            return Err((Verdict::GaveUp, nearest_miss));
        }

        log.start_again();
        let patience = scaled(LONG_PATIENCE) / (constraints.grid.module_count() as u64).div_ceil(256);
        match BacktrackingSearch::new(constraints, options.clone(), &weights, log, &mut dice).run(patience) {
            SearchOutcome::Solved(laid) => Ok(laid),
            SearchOutcome::Exhausted(explanation) => Err((exhausted, explanation)),
            SearchOutcome::Stalled(_) => Err((Verdict::GaveUp, nearest_miss)),
        }
    }
}

fn refuse_any(conflicts: Vec<Conflict>) -> Result<(), Explanation> {
    if conflicts.is_empty() { Ok(()) } else { Err(Explanation::of(conflicts).tidy()) }
}

fn fix_pins(constraints: &Constraints<'_>, options: &mut ModuleOptions<'_>) -> Result<(), BlockedModule> {
    for (pin, _) in &constraints.pins {
        for (module, state) in pin.cover(constraints.table, constraints.grid) {
            options.fix(module, state)?;
        }
    }
    options.propagate()
}

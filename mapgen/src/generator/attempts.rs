//! Lays a location out on one derived seed after another until a map is accepted, or says why none was.

use loftworks_voxel::{MarkerKind, Placement, Seed, Size};

use super::Generator;
use super::arrangement::Arrangement;
use super::turn_trials::TurnTrials;
use crate::deploy::{MarkerSupply, impossible_demands};
use crate::failure::{Explanation, RejectedAttempt, RejectionTally};
use crate::layout::{LayoutSolver, SolverEffort, StepLog};
use crate::script::{BuildPlan, CompiledScript};
use crate::{Conflict, Failure, Rejection, Remedy, Request, SolverStep, Verdict};

/// Attempts at a playable map before giving up.
const MAX_ATTEMPTS: u64 = 40;
/// So many share a plan and a turn, so that a plan whose maps are often rejected still gets its share.
const ATTEMPTS_PER_PLAN: u64 = 10;

/// How a location is laid out.
pub(super) enum LayoutMethod<'a> {
    Solver(Box<LayoutSolver<'a>>),
    Script(&'a CompiledScript),
}

impl<'a> LayoutMethod<'a> {
    /// An error here means that no seed can give a layout.
    pub fn new(
        generator: &'a Generator,
        size: [i32; 2],
        Arrangement { plan, turn }: Arrangement,
        pins: &[Placement],
    ) -> Result<Self, Explanation> {
        Ok(match &generator.script {
            Some(script) => Self::Script(script),
            None => Self::Solver(Box::new(LayoutSolver::new(&generator.tables[plan], size, turn, pins)?)),
        })
    }

    /// Why no layout of this size can pass the location's deployment; empty if one may.
    pub fn impossible_demands(&self, generator: &Generator, size: [i32; 2]) -> Vec<Conflict> {
        let Some(deployment) = generator.location().deployment else { return Vec::new() };
        let size = match self {
            Self::Solver(_) => size,
            Self::Script(script) => script.largest_size(size),
        };
        let mut conflicts = impossible_demands(deployment, size, |kind| self.marker_supply(generator, size, kind));
        if let Some(enclosure) = &generator.location().enclosure {
            let [width, depth] = size.map(|cells| (cells / generator.location().module) as usize);
            let needed = enclosure.scaled(enclosure.loops, width * depth);
            let found = (width - 1) * (depth - 1);
            if needed > found {
                conflicts.push(Conflict::FewLoops { needed, found });
            }
        }
        conflicts
    }

    fn marker_supply(&self, generator: &Generator, size: [i32; 2], kind: MarkerKind) -> MarkerSupply {
        let count = |name: &str| generator.stamps[name].bounds().marked_cells(kind).count() as u64;
        let in_overlays: u64 = generator.location().overlays.iter().map(|overlay| count(&overlay.section)).sum();
        let sections = generator.stamps.values().map(|stamp| &**stamp.bounds());
        match self {
            Self::Solver(solver) => MarkerSupply::of_sections(kind, solver.most_markers(kind) + in_overlays, sections),
            Self::Script(script) if kind == MarkerKind::Landing && script.has_craft() => MarkerSupply::UNLIMITED,
            Self::Script(script) => {
                let most = script.most_markers(size, count).saturating_add(in_overlays);
                // A script may stack its sections.
                MarkerSupply { levels: u64::MAX, ..MarkerSupply::of_sections(kind, most, sections) }
            }
        }
    }
}

/// What the accepted attempt made, and how it came about.
pub(super) struct AcceptedAttempt<T> {
    pub value: T,
    pub plan: usize,
    pub rejections: Vec<Rejection>,
    pub steps: Vec<SolverStep>,
}

/// The attempts at one request.
pub(super) struct Attempts<'a> {
    generator: &'a Generator,
    request: &'a Request,
    size: [i32; 2],
    arrangement: Arrangement,
    /// The plans that have given no layout, and would give none on another seed.
    failed_plans: Vec<usize>,
    log: StepLog,
    rejected: RejectionTally,
    seeds_without_layout: Vec<Seed>,
}

impl<'a> Attempts<'a> {
    pub fn new(generator: &'a Generator, request: &'a Request) -> Self {
        Self {
            generator,
            request,
            size: request.size.unwrap_or_else(|| generator.draw_size(request.seed)),
            arrangement: Arrangement::default(),
            failed_plans: Vec::new(),
            log: StepLog::new(request),
            rejected: RejectionTally::default(),
            seeds_without_layout: Vec::new(),
        }
    }

    fn seeds(&self) -> impl Iterator<Item = Seed> + use<> {
        let seed = self.request.seed;
        (0..MAX_ATTEMPTS).map(move |attempt| seed.derive(attempt))
    }

    /// Refuses a size or table that no seed can lay out.
    pub fn layout_method(&mut self) -> Result<LayoutMethod<'a>, Box<Failure>> {
        let generator = self.generator;
        if let Some(reason) = generator.location().size_problem(self.size, generator.levels) {
            return Err(self.impossible(vec![Conflict::BadSize { reason }]));
        }
        self.arrange(self.request.seed).map_err(|explanation| {
            // Only a location with routes gets another attempt at a layout.
            let tried = if generator.tables[self.arrangement.plan].location.depends_on_seed() {
                MAX_ATTEMPTS as usize
            } else {
                1
            };
            self.seeds_without_layout = self.seeds().take(tried).collect();
            self.fail(Verdict::Impossible, explanation)
        })
    }

    /// Those that are left to try, in a seed's order.
    fn arrangements(&self, seed: Seed) -> Vec<Arrangement> {
        if let Some(plan) = self.request.plan.filter(|&plan| plan < self.generator.tables.len()) {
            return vec![Arrangement { plan, ..Arrangement::default() }];
        }
        let mut arrangements = self.generator.arrangements(seed);
        arrangements.retain(|arrangement| !self.failed_plans.contains(&arrangement.plan));
        arrangements
    }

    /// Takes the first plan and turn that are not ruled out, and if there are pins best one that gave their map.
    fn arrange(&mut self, seed: Seed) -> Result<LayoutMethod<'a>, Explanation> {
        let Request { pins, pinned_from, .. } = self.request;
        let mut best: Option<(Arrangement, Result<LayoutMethod<'a>, Explanation>)> = None;
        for arrangement in self.arrangements(seed) {
            let method = LayoutMethod::new(self.generator, self.size, arrangement, pins);
            let is_ideal = match &method {
                Ok(method @ LayoutMethod::Solver(solver)) => {
                    let is_only_plan = self.generator.tables.len() == 1;
                    (pins.is_empty() || solver.could_give(pinned_from))
                        && (is_only_plan || method.impossible_demands(self.generator, self.size).is_empty())
                }
                other => other.is_ok(),
            };
            if is_ideal || best.as_ref().is_none_or(|(_, best)| best.is_err() && method.is_ok()) {
                best = Some((arrangement, method));
            }
            if is_ideal {
                break;
            }
        }
        let (arrangement, method) = best.ok_or_else(Explanation::default)?;
        self.arrangement = arrangement;
        method
    }

    /// Refuses a deployment that no layout can pass.
    pub fn check_demands(&mut self, method: &LayoutMethod<'_>) -> Result<(), Box<Failure>> {
        let conflicts = method.impossible_demands(self.generator, self.size);
        if conflicts.is_empty() { Ok(()) } else { Err(self.impossible(conflicts)) }
    }

    /// Lays out and finishes until `finish` accepts a layout.
    pub fn run<T>(
        mut self,
        mut method: LayoutMethod<'a>,
        finish: impl Fn(BuildPlan, Size, Seed) -> Result<T, RejectedAttempt>,
    ) -> Result<AcceptedAttempt<T>, Box<Failure>> {
        let location = self.generator.location();
        let has_choice = location.plans.len() > 1 || location.rotate || location.mirror;
        for (attempt, seed) in (0_u64..).zip(self.seeds()) {
            let has_had_its_turn = has_choice && attempt > 0 && attempt.is_multiple_of(ATTEMPTS_PER_PLAN);
            if has_had_its_turn || self.failed_plans.contains(&self.arrangement.plan) {
                method = self.arrange(seed).map_err(|explanation| self.fail(Verdict::GaveUp, explanation))?;
            }
            let Some(mut plan) = self.lay_out(&method, seed)? else { continue };
            plan.turn = self.arrangement.turn;
            let size = match Size::new(plan.size[0], plan.size[1], plan.levels(self.generator.levels)) {
                Ok(size) => size,
                Err(error) => return Err(self.impossible(vec![Conflict::BadSize { reason: error.to_string() }])),
            };
            match finish(plan, size, seed) {
                Ok(value) => {
                    let steps = self.log.steps.unwrap_or_default();
                    return Ok(AcceptedAttempt {
                        value,
                        plan: self.arrangement.plan,
                        rejections: self.rejected.causes,
                        steps,
                    });
                }
                // Each further attempt would be as large.
                Err(attempt) if attempt.cause == Rejection::TooManyEntities => {
                    return Err(self.failure(Verdict::GaveUp, attempt.explanation));
                }
                Err(attempt) => self.rejected.add(attempt),
            }
        }
        let turns = self.turn_remedies();
        let mut explanation = std::mem::take(&mut self.rejected).explain();
        explanation.remedies.extend(turns);
        Err(self.failure(Verdict::GaveUp, explanation))
    }

    /// One attempt's layout. None if its lines left no way to finish, so that other routes or plans are worth trying.
    fn lay_out(&mut self, method: &LayoutMethod<'_>, seed: Seed) -> Result<Option<BuildPlan>, Box<Failure>> {
        let request = self.request;
        let planned = match method {
            LayoutMethod::Solver(solver) => solver
                .lay_out(seed, &request.pinned_from, SolverEffort::Full, &mut self.log)
                .map(|layout| BuildPlan::of(self.size, self.generator.set_on_levels(layout, seed))),
            LayoutMethod::Script(script) => script
                .run(self.size, seed, &request.pins, &mut self.log)
                .map_err(|explanation| (Verdict::GaveUp, explanation)),
        };
        if self.log.is_cancelled() {
            return Err(self.failure(Verdict::Cancelled, Explanation::default()));
        }
        let (verdict, explanation) = match planned {
            Ok(plan) => return Ok(Some(plan)),
            Err(unsolved) => unsolved,
        };
        // A script's hole would stop the game, so it is shown and not tried again.
        if let LayoutMethod::Solver(solver) = method {
            self.seeds_without_layout.push(seed);
            let has_other_plan = self.arrangements(seed).iter().any(|other| other.plan != self.arrangement.plan);
            if solver.depends_on_seed() || has_other_plan {
                if !solver.depends_on_seed() {
                    self.failed_plans.push(self.arrangement.plan);
                }
                self.rejected.add(RejectedAttempt { cause: Rejection::Layout, explanation });
                return Ok(None);
            }
        }
        Err(self.fail(if self.failed_plans.is_empty() { verdict } else { Verdict::GaveUp }, explanation))
    }

    fn turn_remedies(&self) -> Vec<Remedy> {
        let trials = TurnTrials {
            generator: self.generator,
            request: self.request,
            arrangement: self.arrangement,
            size: self.size,
            failed_seeds: &self.seeds_without_layout,
            may_be_luck: self.rejected.has_layout(),
        };
        trials.remedies()
    }

    fn impossible(&mut self, conflicts: Vec<Conflict>) -> Box<Failure> {
        self.failure(Verdict::Impossible, Explanation::of(conflicts))
    }

    /// Ends for want of a layout, and also tells why any earlier layouts were rejected.
    fn fail(&mut self, verdict: Verdict, mut explanation: Explanation) -> Box<Failure> {
        explanation.remedies.extend(self.turn_remedies());
        let earlier = std::mem::take(&mut self.rejected).explain();
        explanation.conflicts.splice(0..0, earlier.conflicts);
        explanation.remedies.splice(0..0, earlier.remedies);
        self.failure(verdict, explanation)
    }

    fn failure(&mut self, verdict: Verdict, mut explanation: Explanation) -> Box<Failure> {
        explanation.conflicts.extend(self.generator.plan_conflict(self.arrangement.plan));
        let mut failure = Failure::new(verdict, self.generator.origin(self.request.seed), self.size, explanation);
        failure.steps = self.log.steps.take().unwrap_or_default();
        Box::new(failure)
    }
}

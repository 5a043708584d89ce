//! Local search for tables too tight to backtrack through: lay what is needed and lift what is in its way.
//!
//! Each hole and each missing section grows more urgent for as long as it lasts, until it outweighs
//! the sections that must go to make room. That keeps the search from circling.

use loftworks_voxel::Dice;

use super::constraints::Constraints;
use super::explain::UnmetNeed;
use super::grid::LaidPiece;
use super::options::ModuleOptions;
use super::{StepLog, bits};

/// The most modules tried for a missing section, and the most of a used-up group considered for lifting.
const SAMPLE: usize = 24;
/// A section just laid is left alone for this many steps.
const GRACE: u64 = 2;
/// The percentage of steps on which a section that lacks a neighbour is lifted, and not given one.
const LIFT_CHANCE: u32 = 25;

/// A piece on the grid, which may be lifted again.
#[derive(Clone, Copy)]
struct RepairPiece {
    laid: LaidPiece,
    /// The step from which it may be lifted.
    safe_until: u64,
}

/// A set of modules, in an order that seeds depend on.
#[derive(Clone, Default)]
struct ModuleSet {
    members: Vec<usize>,
}

impl ModuleSet {
    fn remove(&mut self, module: usize) {
        // What was added last is usually what goes next.
        if let Some(position) = self.members.iter().rposition(|&member| member == module) {
            self.members.swap_remove(position);
        }
    }
}

pub(super) struct LocalRepair<'a, 't> {
    constraints: &'a Constraints<'t>,
    options: &'a ModuleOptions<'t>,
    log: &'a mut StepLog,
    dice: &'a mut Dice,
    step: u64,
    /// For each module, the corner of the piece on it and the state there.
    cover: Vec<Option<(usize, usize)>>,
    /// By corner.
    pieces: Vec<Option<RepairPiece>>,
    holes: ModuleSet,
    /// For each group, the corners of its pieces.
    corners: Vec<ModuleSet>,
    used: Vec<u64>,
    /// For each group, its minimum or what the other rows' limits leave it to fill.
    least: Vec<u64>,
    module_urgency: Vec<i64>,
    group_urgency: Vec<i64>,
    /// Scratch for the corners in the way of a piece.
    in_the_way: Vec<usize>,
}

impl<'a, 't> LocalRepair<'a, 't> {
    pub fn new(
        constraints: &'a Constraints<'t>,
        options: &'a ModuleOptions<'t>,
        log: &'a mut StepLog,
        dice: &'a mut Dice,
        start: &[LaidPiece],
    ) -> Self {
        let modules = constraints.grid.module_count();
        let groups = constraints.bounds.len();
        let mut repair = Self {
            constraints,
            options,
            log,
            dice,
            step: 0,
            cover: vec![None; modules],
            pieces: vec![None; modules],
            holes: ModuleSet::default(),
            corners: vec![ModuleSet::default(); groups],
            used: vec![0; groups],
            least: constraints.implied_minimums(),
            module_urgency: vec![1; modules],
            group_urgency: vec![1; groups],
            in_the_way: Vec::new(),
        };
        for &laid in start {
            let pinned = constraints.pins.iter().any(|&(pin, _)| pin == laid);
            repair.put_down(RepairPiece { laid, safe_until: if pinned { u64::MAX } else { 0 } });
        }
        repair.holes.members = (0..modules).rev().filter(|&module| repair.cover[module].is_none()).collect();
        repair
    }

    /// Returns what is laid at the end and, unless that is a whole layout, what is still wrong with it.
    pub fn run(mut self, budget: u64) -> (Vec<LaidPiece>, Option<UnmetNeed>) {
        let mut fewest_holes = usize::MAX;
        let need = loop {
            let Some(need) = self.next_need() else { break None };
            fewest_holes = fewest_holes.min(self.holes.members.len());
            // Ending at a moment as good as any so far leaves the real obstacle on show.
            let is_telling = self.holes.members.len() <= fewest_holes || self.step >= budget + budget / 8;
            if self.log.is_cancelled() || (self.step >= budget && is_telling) {
                break Some(need);
            }
            self.step += 1;
            self.mend(need);
        };
        (self.pieces.iter().flatten().map(|piece| piece.laid).collect(), need)
    }

    fn least(&self, group: usize) -> u64 {
        self.least[group].max(self.constraints.table.counts.least(group, &self.constraints.bounds, &self.used))
    }

    fn next_need(&mut self) -> Option<UnmetNeed> {
        let short: Vec<usize> = (0..self.used.len()).filter(|&group| self.used[group] < self.least(group)).collect();
        let holes = &self.holes.members[self.holes.members.len().saturating_sub(SAMPLE)..];
        for &group in &short {
            self.group_urgency[group] += 1;
        }
        for &module in holes {
            self.module_urgency[module] += 1;
        }
        let pick = self.dice.index(holes.len() + short.len());
        if let Some(&module) = holes.get(pick) {
            Some(UnmetNeed::Empty(module))
        } else if let Some(&group) = short.get(pick - holes.len()) {
            Some(UnmetNeed::Unplaced(group))
        } else {
            self.pick_missing_neighbour()
        }
    }

    fn pick_missing_neighbour(&mut self) -> Option<UnmetNeed> {
        let Constraints { table, grid, .. } = self.constraints;
        let mut missing = Vec::new();
        for (rule, &[first, second]) in table.counts.always_adjacent.iter().enumerate() {
            let is_wanted = |module: usize| {
                self.cover[module].is_some_and(|(_, state)| table.counts.holds(second, table.states[state].row))
            };
            for piece in self.corners[first].members.iter().filter_map(|&corner| self.pieces[corner]) {
                if !piece.laid.neighbours(table, *grid).any(is_wanted) {
                    missing.push(UnmetNeed::MissingNeighbour(piece.laid, rule));
                }
            }
        }
        self.dice.pick(&missing).copied()
    }

    fn mend(&mut self, need: UnmetNeed) {
        let Constraints { table, grid, .. } = self.constraints;
        match need {
            UnmetNeed::Empty(module) => self.lay_cheapest(&[module], None),
            UnmetNeed::Unplaced(group) => {
                let mut modules: Vec<usize> = self.holes.members.iter().rev().take(SAMPLE / 2).copied().collect();
                for _ in 0..SAMPLE / 2 {
                    modules.push(self.dice.index(grid.module_count()));
                }
                self.lay_cheapest(&modules, Some(group));
            }
            UnmetNeed::MissingNeighbour(laid, rule) => {
                if self.dice.chance(LIFT_CHANCE) && self.may_lift(laid.corner) {
                    self.lift(laid.corner);
                } else {
                    let modules: Vec<usize> = laid.neighbours(table, *grid).collect();
                    self.lay_cheapest(&modules, Some(table.counts.always_adjacent[rule][1]));
                }
            }
        }
    }

    /// Lays the piece that costs least on one of these modules, from a group if one is given.
    fn lay_cheapest(&mut self, modules: &[usize], group: Option<usize>) {
        let Constraints { table, grid, .. } = self.constraints;
        let mut best: Option<LaidPiece> = None;
        let mut best_rank = (0, 0);
        let mut to_lift = Vec::new();
        let mut in_the_way = std::mem::take(&mut self.in_the_way);
        for &module in modules {
            for state in bits::members(self.options.at(module)) {
                if group.is_some_and(|group| !bits::contains(&table.counts.groups[group].states, state)) {
                    continue;
                }
                let laid = LaidPiece::covering(table, *grid, module, state);
                let Some(cost) = self.cost(laid, &mut in_the_way) else { continue };
                let rank = (cost, self.dice.below(1 << 20));
                if best.is_none() || rank < best_rank {
                    best = Some(laid);
                    best_rank = rank;
                    to_lift.clone_from(&in_the_way);
                }
            }
        }
        self.in_the_way = in_the_way;
        let Some(laid) = best else { return };
        for corner in to_lift {
            self.lift(corner);
        }
        self.log.laid(self.constraints, laid);
        let safe_until = self.step + 1 + self.dice.below(GRACE + 1);
        self.put_down(RepairPiece { laid, safe_until });
    }

    /// The urgency that laying a piece would uncover, less what it would meet. None if it cannot be laid yet.
    /// Leaves the corners of the pieces that it would displace in `in_the_way`.
    fn cost(&self, laid: LaidPiece, in_the_way: &mut Vec<usize>) -> Option<i64> {
        if self.pieces[laid.corner].is_some_and(|piece| piece.laid == laid) {
            return None;
        }
        let Constraints { table, bounds, .. } = self.constraints;
        self.find_clashes(laid, in_the_way);
        let mut gain = self.urgency_under(laid);
        for &group in &table.counts.of_row[laid.row(table)] {
            let used = self.used[group];
            let leaving =
                in_the_way.iter().filter(|&&corner| table.counts.holds(group, self.row_at(corner))).count() as u64;
            if used - leaving >= bounds[group].max {
                in_the_way.push(self.cheapest_to_lift(group)?);
            }
            let least = self.least(group);
            if used < least || (used == least && (leaving > 0 || used == bounds[group].max)) {
                gain += self.group_urgency[group];
            }
        }
        if !in_the_way.iter().all(|&corner| self.may_lift(corner)) {
            return None;
        }
        let loss: i64 = in_the_way.iter().map(|&corner| self.loss(corner)).sum();
        Some(loss - gain)
    }

    /// Lists the corners of the pieces that overlap this one, or may not touch it or be on a map with it.
    fn find_clashes(&self, laid: LaidPiece, corners: &mut Vec<usize>) {
        let Constraints { table, grid, .. } = self.constraints;
        corners.clear();
        for module in laid.footprint(table, *grid) {
            if let Some((corner, _)) = self.cover[module] {
                push_once(corners, corner);
            }
        }
        for edge in laid.rim(table, *grid) {
            if let Some((corner, facing)) = self.cover[edge.neighbour]
                && !bits::contains(table.accepts(edge.state, edge.side), facing)
            {
                push_once(corners, corner);
            }
        }
        for group in table.counts.excluded_by(laid.row(table)) {
            for &corner in &self.corners[group].members {
                push_once(corners, corner);
            }
        }
    }

    fn cheapest_to_lift(&self, group: usize) -> Option<usize> {
        let sample = self.corners[group].members.iter().take(SAMPLE).copied();
        sample.filter(|&corner| self.may_lift(corner)).min_by_key(|&corner| self.urgency_at(corner))
    }

    /// The urgency that lifting a piece would uncover: of its modules, and of the groups that it would leave short.
    fn loss(&self, corner: usize) -> i64 {
        let groups = &self.constraints.table.counts.of_row[self.row_at(corner)];
        let needed = groups.iter().filter(|&&group| self.used[group] <= self.least(group));
        self.urgency_at(corner) + needed.map(|&group| self.group_urgency[group]).sum::<i64>()
    }

    fn row_at(&self, corner: usize) -> usize {
        self.cover[corner].map_or(0, |(_, state)| self.constraints.table.states[state].row)
    }

    fn may_lift(&self, corner: usize) -> bool {
        self.pieces[corner].is_some_and(|piece| piece.safe_until <= self.step)
    }

    /// The urgency of the modules under the piece with this corner.
    fn urgency_at(&self, corner: usize) -> i64 {
        self.pieces[corner].map_or(0, |piece| self.urgency_under(piece.laid))
    }

    fn urgency_under(&self, laid: LaidPiece) -> i64 {
        laid.footprint(self.constraints.table, self.constraints.grid).map(|module| self.module_urgency[module]).sum()
    }

    fn put_down(&mut self, piece: RepairPiece) {
        let table = self.constraints.table;
        let laid = piece.laid;
        self.pieces[laid.corner] = Some(piece);
        for (module, state) in laid.cover(table, self.constraints.grid) {
            self.cover[module] = Some((laid.corner, state));
            self.holes.remove(module);
        }
        for &group in &table.counts.of_row[laid.row(table)] {
            self.used[group] += 1;
            self.corners[group].members.push(laid.corner);
        }
    }

    fn lift(&mut self, corner: usize) {
        let table = self.constraints.table;
        let Some(RepairPiece { laid, .. }) = self.pieces[corner].take() else { return };
        self.log.lifted(self.constraints, laid);
        for module in laid.footprint(table, self.constraints.grid) {
            self.cover[module] = None;
            self.holes.members.push(module);
        }
        for &group in &table.counts.of_row[laid.row(table)] {
            self.used[group] -= 1;
            self.corners[group].remove(corner);
        }
    }
}

fn push_once(corners: &mut Vec<usize>, corner: usize) {
    if !corners.contains(&corner) {
        corners.push(corner);
    }
}

//! Backtracking search. It follows the weights, and given enough steps it proves a table impossible.

use loftworks_voxel::{Dice, MarkerKind};

use super::constraints::Constraints;
use super::counts::UNLIMITED;
use super::explain::UnmetNeed;
use super::grid::LaidPiece;
use super::options::{BlockedModule, ModuleOptions};
use super::weights::RowWeights;
use super::{StepLog, bits, frontage};
use crate::failure::Explanation;

/// How many open modules are compared when choosing the next. It is fixed so that time grows only with area.
const LOOKAHEAD: usize = 64;
/// The most sections in the partial layout that explains a dead end, so that noting one stays cheap.
const MAX_EXPLAINED: usize = 400;
/// Random modules tried for a needed section before every module is.
const RANDOM_TRIES: usize = 16;
/// Stands for the state of a module that has none yet.
const OPEN: usize = usize::MAX;

pub(super) enum SearchOutcome {
    Solved(Vec<LaidPiece>),
    /// Every possibility was tried.
    Exhausted(Explanation),
    /// It stopped with these in place.
    Stalled(Vec<LaidPiece>),
}

/// A choice to take back if it leads nowhere, with the search's progress before it.
struct SearchDecision {
    module: usize,
    state: usize,
    mark: usize,
    laid: usize,
    first_open: usize,
    neighbours_checked: usize,
}

pub(super) struct BacktrackingSearch<'a, 't> {
    constraints: &'a Constraints<'t>,
    weights: &'a RowWeights,
    log: &'a mut StepLog,
    dice: &'a mut Dice,
    options: ModuleOptions<'t>,
    laid: Vec<LaidPiece>,
    /// For each module, the state laid there.
    filled: Vec<usize>,
    free: usize,
    /// By group.
    used: Vec<u64>,
    /// No module before this is open.
    first_open: usize,
    /// This many of `laid` are known to have the neighbours that they need.
    neighbours_checked: usize,
    /// Scratch for the states being drawn among, with their weights.
    draw: Vec<(usize, u64)>,
}

impl<'a, 't> BacktrackingSearch<'a, 't> {
    pub fn new(
        constraints: &'a Constraints<'t>,
        options: ModuleOptions<'t>,
        weights: &'a RowWeights,
        log: &'a mut StepLog,
        dice: &'a mut Dice,
    ) -> Self {
        let modules = constraints.grid.module_count();
        let used = vec![0; constraints.bounds.len()];
        Self {
            constraints,
            weights,
            log,
            dice,
            options,
            laid: Vec::new(),
            filled: vec![OPEN; modules],
            free: modules,
            used,
            first_open: 0,
            neighbours_checked: 0,
            draw: Vec::new(),
        }
    }

    /// Searches until `patience` dead ends in a row bring no more of the map filled.
    pub fn run(mut self, patience: u64) -> SearchOutcome {
        let mut decisions: Vec<SearchDecision> = Vec::new();
        let mut deepest: Option<(usize, Explanation)> = None;
        let mut least_free = usize::MAX;
        let mut dead_ends = 0;
        let mut last_move = self.lay_pins();
        loop {
            let need = match last_move.and_then(|()| self.choose()) {
                Ok(None) => return SearchOutcome::Solved(self.laid),
                Ok(Some(_)) if self.log.is_cancelled() || dead_ends > patience => {
                    return SearchOutcome::Stalled(self.laid);
                }
                Ok(Some((module, state))) => {
                    decisions.push(SearchDecision {
                        module,
                        state,
                        mark: self.options.mark(),
                        laid: self.laid.len(),
                        first_open: self.first_open,
                        neighbours_checked: self.neighbours_checked,
                    });
                    last_move =
                        self.lay(LaidPiece::covering(self.constraints.table, self.constraints.grid, module, state));
                    continue;
                }
                Err(need) => need,
            };
            dead_ends = if self.free < least_free { 0 } else { dead_ends + 1 };
            least_free = least_free.min(self.free);
            if deepest.as_ref().is_none_or(|(depth, _)| self.laid.len() > *depth && self.laid.len() <= MAX_EXPLAINED) {
                deepest = Some((self.laid.len(), self.constraints.explain(&self.options, &self.laid, need)));
            }
            let Some(last) = decisions.pop() else {
                return SearchOutcome::Exhausted(deepest.map(|(_, explanation)| explanation).unwrap_or_default());
            };
            self.take_back(&last);
            last_move = self
                .options
                .rule_out(last.module, last.state)
                .and_then(|()| self.options.propagate())
                .map_err(UnmetNeed::from);
        }
    }

    fn lay_pins(&mut self) -> Result<(), UnmetNeed> {
        for &(pin, _) in &self.constraints.pins {
            self.lay(pin)?;
        }
        Ok(())
    }

    fn lay(&mut self, laid: LaidPiece) -> Result<(), UnmetNeed> {
        let Constraints { table, grid, bounds, .. } = self.constraints;
        let row = laid.row(table);
        for (module, state) in laid.cover(table, *grid) {
            self.options.fix(module, state)?;
        }
        self.log.laid(self.constraints, laid);
        self.laid.push(laid);
        for (module, state) in laid.cover(table, *grid) {
            self.filled[module] = state;
            self.free -= 1;
        }
        let groups = &table.counts.of_row[row];
        for &group in groups {
            self.used[group] += 1;
        }
        for &group in groups {
            if self.used[group] == bounds[group].max {
                self.ban(group)?;
            }
        }
        if groups.first().is_some_and(|&own| self.used[own] == 1) {
            for group in table.counts.excluded_by(row) {
                self.ban(group)?;
            }
        }
        Ok(self.options.propagate()?)
    }

    fn ban(&mut self, group: usize) -> Result<(), BlockedModule> {
        let states = &self.constraints.table.counts.groups[group].states;
        for module in self.first_open..self.filled.len() {
            if self.filled[module] == OPEN {
                self.options.keep(module, |word| !states[word])?;
            }
        }
        Ok(())
    }

    fn take_back(&mut self, decision: &SearchDecision) {
        let Constraints { table, grid, .. } = self.constraints;
        for laid in self.laid.drain(decision.laid..).rev() {
            self.log.lifted(self.constraints, laid);
            for &group in &table.counts.of_row[laid.row(table)] {
                self.used[group] -= 1;
            }
            for module in laid.footprint(table, *grid) {
                self.filled[module] = OPEN;
                self.free += 1;
            }
        }
        self.options.undo(decision.mark);
        self.first_open = decision.first_open;
        self.neighbours_checked = decision.neighbours_checked;
    }

    /// The next module and state to try: for a needed neighbour, then a needed section, then to fill. None when done.
    fn choose(&mut self) -> Result<Option<(usize, usize)>, UnmetNeed> {
        let Constraints { table, bounds, .. } = self.constraints;
        let counts = &table.counts;
        let short = counts
            .placing_order
            .iter()
            .find(|&&group| self.used[group] < counts.least(group, bounds, &self.used))
            .copied();
        let (module, group) = if let Some((module, group)) = self.needed_neighbour()? {
            (module, Some(group))
        } else if let Some(group) = short {
            (self.module_for(group).ok_or(UnmetNeed::Unplaced(group))?, Some(group))
        } else if let Some(module) = self.tightest_module() {
            if !self.can_still_fill() {
                return Err(UnmetNeed::Empty(module));
            }
            (module, None)
        } else {
            return Ok(None);
        };
        Ok(Some((module, self.draw_state(module, group))))
    }

    /// An open module beside a section that still needs a neighbour, and the group that it needs.
    fn needed_neighbour(&mut self) -> Result<Option<(usize, usize)>, UnmetNeed> {
        let Constraints { table, grid, .. } = self.constraints;
        while let Some(&laid) = self.laid.get(self.neighbours_checked) {
            for (rule, &[first, second]) in table.counts.always_adjacent.iter().enumerate() {
                if !table.counts.holds(first, laid.row(table)) {
                    continue;
                }
                let wanted = &table.counts.groups[second].states;
                let possible: Vec<usize> = laid
                    .neighbours(table, *grid)
                    .filter(|&module| bits::overlap(self.options.at(module), wanted))
                    .collect();
                let has_neighbour = possible.iter().any(|&module| self.filled[module] != OPEN);
                if !has_neighbour {
                    let &module = self.dice.pick(&possible).ok_or(UnmetNeed::MissingNeighbour(laid, rule))?;
                    return Ok(Some((module, second)));
                }
            }
            self.neighbours_checked += 1;
        }
        Ok(None)
    }

    /// A random open module that can take one of a group; for spawns and objectives, far from the landing zone if it can be.
    fn module_for(&mut self, group: usize) -> Option<usize> {
        let Constraints { table, grid, .. } = self.constraints;
        let modules = grid.module_count();
        let states = &table.counts.groups[group].states;
        // A few random tries are even-handed and usually enough; the scan after them makes sure.
        let mut tries = [0; RANDOM_TRIES];
        for module in &mut tries {
            *module = self.dice.index(modules);
        }
        let scan = (tries[0]..modules).chain(0..tries[0]);
        let can_take = |&module: &usize| self.filled[module] == OPEN && bits::overlap(self.options.at(module), states);
        let mut candidates = tries.into_iter().chain(scan).filter(can_take);
        if table.counts.groups[group].marker > Some(MarkerKind::Landing)
            && let Some(landing) = self.landing_corner()
            && let Some(far) = candidates.clone().find(|&module| self.is_far_from(module, landing))
        {
            return Some(far);
        }
        candidates.next()
    }

    /// The corner of the first piece that was laid with landing markers.
    fn landing_corner(&self) -> Option<usize> {
        let table = self.constraints.table;
        let is_landing = |&group: &usize| table.counts.groups[group].marker == Some(MarkerKind::Landing);
        let landing = self.laid.iter().find(|laid| table.counts.of_row[laid.row(table)].iter().any(is_landing))?;
        Some(landing.corner)
    }

    /// Whether every cell of a module is the deployment's distance from every cell of another.
    fn is_far_from(&self, module: usize, other: usize) -> bool {
        let location = &self.constraints.table.location;
        let distance = location.deployment.map_or(0, |deployment| i32::from(deployment.distance));
        let [x, y] = self.constraints.cell(module);
        let [other_x, other_y] = self.constraints.cell(other);
        (x - other_x).abs().max((y - other_y).abs()) >= distance + location.module
    }

    fn tightest_module(&mut self) -> Option<usize> {
        self.first_open += self.filled[self.first_open..].iter().position(|&state| state == OPEN)?;
        let window = (self.filled.len() - self.first_open).min(LOOKAHEAD);
        // Starting anywhere in the window keeps ties from always going to the north-west.
        let start = self.first_open + self.dice.index(window);
        let open = (start..self.first_open + window)
            .chain(self.first_open..start)
            .filter(|&module| self.filled[module] == OPEN);
        open.min_by_key(|&module| bits::count(self.options.at(module)))
    }

    fn can_still_fill(&self) -> bool {
        let Constraints { table, bounds, .. } = self.constraints;
        let mut spare = 0;
        for row in table.rows() {
            spare += (bounds[row].max - self.used[row]) * table.area(row);
            if spare >= self.free as u64 {
                return true;
            }
        }
        false
    }

    fn draw_state(&mut self, module: usize, group: Option<usize>) -> usize {
        let table = self.constraints.table;
        let mut draw = std::mem::take(&mut self.draw);
        draw.clear();
        for state in bits::members(self.options.at(module)) {
            if group.is_none_or(|group| bits::contains(&table.counts.groups[group].states, state)) {
                let in_turn = group.is_some() || !self.is_ahead(table.states[state].row);
                let mut weight = if in_turn { self.weights.of(table, state, module) } else { 0 };
                if !table.location.should_face.is_empty() {
                    let laid = LaidPiece::covering(table, self.constraints.grid, module, state);
                    weight = weight.div_ceil(frontage::reluctance(laid, &self.options));
                }
                draw.push((state, weight));
            }
        }
        let drawn =
            self.dice.weighted(draw.iter().map(|&(_, weight)| weight)).unwrap_or_else(|| self.dice.index(draw.len()));
        let state = draw[drawn].0;
        self.draw = draw;
        state
    }

    /// A large map fills from the north, so limited sections are held to their share of what is filled so far.
    fn is_ahead(&self, row: usize) -> bool {
        let modules = self.filled.len() as u64;
        let over_share = |&group: &usize| {
            let max = self.constraints.bounds[group].max;
            max < UNLIMITED
                && self.used[group] * modules + self.weights.head_start(group, modules)
                    > max * (modules - self.free as u64)
        };
        self.filled.len() > LOOKAHEAD && self.constraints.table.counts.of_row[row].iter().any(over_share)
    }
}

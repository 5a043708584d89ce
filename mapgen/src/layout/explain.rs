//! Turns a dead end into the module, the rules that meet there and the section that is missing.

use loftworks_voxel::Side;

use super::bits;
use super::constraints::Constraints;
use super::grid::LaidPiece;
use super::options::{BlockedModule, ModuleOptions};
use super::table::{ModuleEdge, ModuleState};
use crate::Conflict;
use crate::failure::Explanation;

/// The most conflicts worth reading.
const MAX_CONFLICTS: usize = 12;

/// What a partial layout lacks.
#[derive(Clone, Copy, Debug)]
pub(super) enum UnmetNeed {
    /// Something to fill this module.
    Empty(usize),
    /// More of this group.
    Unplaced(usize),
    /// The neighbour that this `always_adjacent` rule gives a piece.
    MissingNeighbour(LaidPiece, usize),
}

impl From<BlockedModule> for UnmetNeed {
    fn from(BlockedModule(module): BlockedModule) -> Self {
        Self::Empty(module)
    }
}

/// What is certain about one neighbour of a module.
#[derive(Clone, Copy, Default)]
struct KnownNeighbour {
    edge: Option<ModuleEdge>,
    row: Option<usize>,
}

impl Constraints<'_> {
    pub fn explain(&self, options: &ModuleOptions<'_>, laid: &[LaidPiece], need: UnmetNeed) -> Explanation {
        let table = self.table;
        let mut used = vec![0; table.counts.groups.len()];
        for piece in laid {
            for &group in &table.counts.of_row[piece.row(table)] {
                used[group] += 1;
            }
        }
        let mut explanation = match need {
            UnmetNeed::Empty(module) => self.explain_module(options, laid, &used, module),
            UnmetNeed::Unplaced(group) => self.explain_unplaced(group, &used),
            UnmetNeed::MissingNeighbour(piece, rule) => self.explain_missing_neighbour(piece, rule, &used),
        };
        explanation.partial = laid.iter().map(|&piece| self.provisional_placement(piece)).collect();
        explanation.tidy()
    }

    fn explain_unplaced(&self, group: usize, used: &[u64]) -> Explanation {
        let table = self.table;
        let counts = &table.counts;
        let rows = &counts.groups[group].rows;
        let min = counts.least(group, &self.bounds, used).max(used[group] + 1);
        let mut conflicts = vec![Conflict::Unplaced { name: counts.groups[group].name.clone(), min }];
        conflicts.extend(counts.demands_for(group, used));
        for &row in rows {
            conflicts.extend(self.obstacles(row));
            conflicts.extend(self.limits_reached(row, used));
        }
        let laid_rows = table.rows().filter(|&row| used[row] > 0);
        for row in rows.iter().copied().chain(laid_rows) {
            let edges = table.states.iter().filter(|state| state.row == row).flat_map(|state| state.edges);
            for label in edges.filter_map(|edge| table.label(edge)) {
                conflicts.push(Conflict::Edge { section: table.name(row), label: label.clone() });
            }
        }
        Explanation::of(conflicts)
    }

    fn explain_missing_neighbour(&self, piece: LaidPiece, rule: usize, used: &[u64]) -> Explanation {
        let counts = &self.table.counts;
        let pair = counts.always_adjacent[rule];
        let [first, second] = counts.names(pair);
        let mut conflicts = vec![Conflict::AlwaysAdjacent { first, second }];
        for &row in &counts.groups[pair[1]].rows {
            conflicts.extend(self.limits_reached(row, used));
            conflicts.extend(self.obstacles(row));
        }
        Explanation { at: Some(self.cell(piece.corner)), ..Explanation::of(conflicts) }
    }

    fn explain_module(
        &self,
        options: &ModuleOptions<'_>,
        laid: &[LaidPiece],
        used: &[u64],
        module: usize,
    ) -> Explanation {
        let table = self.table;
        let neighbours = Side::ALL.map(|side| self.neighbour(options, laid, module, side));
        let mut conflicts = Vec::new();
        let mut wanted = neighbours.map(|neighbour| table.label(neighbour.edge?).cloned());
        for side in Side::ALL {
            let labels = table.location.border.side(side);
            if let Some(row) = neighbours[side as usize].row
                && let Some(label) = &wanted[side as usize]
            {
                conflicts.push(Conflict::Edge { section: table.name(row), label: label.clone() });
                conflicts.extend(table.frontage_conflicts(row));
            } else if self.grid.beside(module, side).is_none() && !labels.is_empty() {
                wanted[side as usize] = labels.first().cloned();
                conflicts.push(Conflict::Border { side, labels: labels.to_vec() });
            }
        }
        for state in table.states.iter().filter(|state| edges_fit(state, neighbours)) {
            conflicts.extend(self.rules_against(state, module, neighbours, used));
        }
        for &(pin, orient) in &self.pins {
            if pin.footprint(table, self.grid).chain(pin.neighbours(table, self.grid)).any(|near| near == module) {
                conflicts.push(Conflict::Pin { pin: self.placement(pin, orient), reason: "cannot move".into() });
            }
        }
        conflicts.extend(table.rows().flat_map(|row| self.unmet_edges(row)));
        if conflicts.is_empty() {
            conflicts.extend(table.rows().flat_map(|row| self.obstacles(row)));
        }
        if conflicts.is_empty() {
            let sections = table.rows().map(|row| table.name(row)).collect();
            conflicts.push(Conflict::Sizes { what: "area".into(), modules: self.area(), sections });
        }
        Explanation { at: Some(self.cell(module)), wanted: Some(wanted.into()), ..Explanation::of(conflicts) }
    }

    /// Why a state whose edges would fit is not on a module.
    fn rules_against(
        &self,
        state: &ModuleState,
        module: usize,
        neighbours: [KnownNeighbour; 4],
        used: &[u64],
    ) -> Vec<Conflict> {
        let table = self.table;
        let mut conflicts = self.limits_reached(state.row, used);
        let banned = neighbours.iter().filter_map(|beside| table.forbidden_pair(state.row, beside.row?));
        conflicts.extend(banned.map(Conflict::never_adjacent));
        conflicts.extend(table.frontage_conflicts(state.row));
        let [x, y] = self.grid.position(module);
        if let Some(region) = table.location.table[state.row].region
            && !self.may_lie(state.piece, [x - state.offset[0], y - state.offset[1]])
        {
            conflicts.push(Conflict::Region { section: table.name(state.row), region });
        }
        conflicts
    }

    fn neighbour(&self, options: &ModuleOptions<'_>, laid: &[LaidPiece], module: usize, side: Side) -> KnownNeighbour {
        let Some(beside) = self.grid.beside(module, side) else { return KnownNeighbour::default() };
        let covering =
            laid.iter().flat_map(|laid| laid.cover(self.table, self.grid)).find(|&(module, _)| module == beside);
        let states: Vec<usize> = match covering {
            Some((_, state)) => vec![state],
            None => bits::members(options.at(beside)).collect(),
        };
        let states = || states.iter().map(|&state| &self.table.states[state]);
        let edge = unanimous(states().map(|state| state.edges[side.opposite() as usize]))
            .filter(|edge| !matches!(edge, ModuleEdge::Seam(_)));
        KnownNeighbour { edge, row: unanimous(states().map(|state| state.row)) }
    }

    fn limits_reached(&self, row: usize, used: &[u64]) -> Vec<Conflict> {
        let counts = &self.table.counts;
        let mut conflicts = Vec::new();
        for &group in &counts.of_row[row] {
            let max = self.bounds[group].max;
            if used[group] >= max {
                conflicts.push(Conflict::UsedUp { name: counts.groups[group].name.clone(), max });
            }
        }
        for &pair in &counts.not_both {
            if counts.excluded_by(row).any(|group| used[group] > 0 && pair.contains(&group)) {
                conflicts.push(counts.not_both_conflict(pair));
            }
        }
        conflicts
    }
}

fn edges_fit(state: &ModuleState, neighbours: [KnownNeighbour; 4]) -> bool {
    state.edges.iter().zip(neighbours).all(|(edge, beside)| beside.edge.is_none_or(|facing| edge.fits(facing)))
}

/// The value, if all are the same.
fn unanimous<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    if values.all(|value| value == first) { Some(first) } else { None }
}

impl Explanation {
    /// Drops repeated conflicts, and names the missing section after an edge that nothing meets if there is no better clue.
    pub(super) fn tidy(mut self) -> Self {
        let mut distinct = Vec::new();
        for conflict in self.conflicts {
            if distinct.len() < MAX_CONFLICTS && !distinct.contains(&conflict) {
                distinct.push(conflict);
            }
        }
        let has_clue = self.wanted.as_ref().is_some_and(|wanted| wanted.iter().any(Option::is_some));
        let unmet = distinct.iter().find(|conflict| matches!(conflict, Conflict::UnmetEdge { .. }));
        if !has_clue && let Some(Conflict::UnmetEdge { side, label, .. }) = unmet {
            let mut wanted: [Option<String>; 4] = Default::default();
            wanted[side.opposite() as usize] = Some(label.clone());
            self.wanted = Some(Box::new(wanted));
        }
        Self { conflicts: distinct, ..self }
    }
}

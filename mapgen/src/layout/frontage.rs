//! Edges that must, or should, touch certain sections.

use loftworks_voxel::Side;

use super::bits;
use super::grid::LaidPiece;
use super::options::ModuleOptions;
use super::table::{CompiledTable, ModuleEdge};
use crate::Conflict;

/// A piece's weight is divided by these for each front that cannot face as it should, and that only may.
const FACING_AWAY: u64 = 200;
const UNDECIDED: u64 = 4;

/// All that edges with one label are to face.
#[derive(Debug)]
pub(super) struct Frontage {
    edge: ModuleEdge,
    pub is_hard: bool,
    /// By row, whether it is such a section. Those are not held to the rule themselves.
    pub faced_rows: Vec<bool>,
    faced_states: Vec<u64>,
}

impl CompiledTable {
    pub(super) fn add_frontages(&mut self) {
        for (pairs, is_hard) in [(&self.location.must_face, true), (&self.location.should_face, false)] {
            for [label, _] in pairs {
                let Some(edge) = self.edge(label) else { continue };
                let words = || pairs.iter().filter(|[other, _]| other == label).map(|[_, word]| word);
                let faced_rows: Vec<bool> =
                    self.sections.iter().map(|section| words().any(|word| section.answers_to(word))).collect();
                let faced_states = self.states_where(|state| faced_rows[state.row]);
                self.frontages.push(Frontage { edge, is_hard, faced_rows, faced_states });
            }
        }
    }

    fn frontage(&self, row: usize, edge: ModuleEdge, is_hard: bool) -> Option<&Frontage> {
        self.frontages.iter().find(|rule| rule.edge == edge && rule.is_hard == is_hard && !rule.faced_rows[row])
    }

    /// The hard rule that holds one edge of a row's section.
    pub(super) fn must_face(&self, row: usize, edge: ModuleEdge) -> Option<&Frontage> {
        self.frontage(row, edge, true)
    }

    /// The same for a soft rule.
    fn should_face(&self, row: usize, edge: ModuleEdge) -> Option<&Frontage> {
        self.frontage(row, edge, false)
    }

    /// Whether an edge of one row may touch another row's section, or with none the side of the map.
    pub(super) fn may_face(&self, row: usize, edge: ModuleEdge, other: Option<usize>) -> bool {
        self.must_face(row, edge).is_none_or(|rule| other.is_some_and(|other| rule.faced_rows[other]))
    }

    /// The hard rules that hold a row's section.
    pub(super) fn frontage_conflicts(&self, row: usize) -> impl Iterator<Item = Conflict> {
        let edges = move || self.states.iter().filter(move |state| state.row == row).flat_map(|state| state.edges);
        let holds = move |edge: ModuleEdge| edges().any(|own| own == edge) && self.must_face(row, edge).is_some();
        let rules = self.location.must_face.iter().filter(move |[label, _]| self.edge(label).is_some_and(holds));
        rules.map(move |[label, faced]| Conflict::MustFace {
            section: self.name(row),
            label: label.clone(),
            faced: faced.clone(),
        })
    }
}

/// What a piece's weight is divided by, for its own fronts and for those of the neighbours that are certain.
pub(super) fn reluctance(laid: LaidPiece, options: &ModuleOptions<'_>) -> u64 {
    let ModuleOptions { table, grid, .. } = *options;
    let row = laid.row(table);
    let mut divisor: u64 = 1;
    for (module, state) in laid.cover(table, grid) {
        for (side, neighbour) in Side::ALL.into_iter().zip(grid.neighbours(module)) {
            let beside = neighbour.map_or(&[][..], |neighbour| options.at(neighbour));
            if let Some(rule) = table.should_face(row, table.states[state].edges[side as usize]) {
                if !bits::overlap(beside, &rule.faced_states) {
                    divisor = divisor.saturating_mul(FACING_AWAY);
                } else if bits::members(beside).any(|other| !bits::contains(&rule.faced_states, other)) {
                    divisor = divisor.saturating_mul(UNDECIDED);
                }
            }
            if bits::count(beside) == 1
                && let Some(other) = bits::members(beside).next()
            {
                let other = &table.states[other];
                let rule = table.should_face(other.row, other.edges[side.opposite() as usize]);
                if rule.is_some_and(|rule| !rule.faced_rows[row]) {
                    divisor = divisor.saturating_mul(FACING_AWAY);
                }
            }
        }
    }
    divisor
}

//! Turns a dead end into the place, the rules that meet there and the section that is missing.

use loftworks_voxel::Side;

use super::board::{Blocked, Board};
use super::grid::Laid;
use super::puzzle::Puzzle;
use super::table::{Face, State};
use super::{Stuck, bits};
use crate::Conflict;

/// The most conflicts worth reading.
const MAX_CONFLICTS: usize = 12;

/// What a partial layout lacks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Snag {
    /// Something to fill this square.
    Square(usize),
    /// More of this group.
    Unplaced(usize),
    /// The neighbour that this `always_adjacent` rule gives a piece.
    Lonely(Laid, usize),
}

impl From<Blocked> for Snag {
    fn from(Blocked(square): Blocked) -> Self {
        Self::Square(square)
    }
}

/// What is certain about one neighbour of a square.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    face: Option<Face>,
    row: Option<usize>,
}

impl Puzzle<'_> {
    pub fn explain(&self, board: &Board<'_>, laid: &[Laid], snag: Snag) -> Stuck {
        let (table, counts) = (self.table, &self.table.counts);
        let mut used = vec![0; counts.groups.len()];
        laid.iter().flat_map(|laid| &counts.of_row[laid.row(table)]).for_each(|&group| used[group] += 1);
        let mut stuck = match snag {
            Snag::Square(square) => self.explain_square(board, laid, &used, square),
            Snag::Unplaced(group) => {
                let min = counts.least(group, &self.bounds, &used).max(used[group] + 1);
                let mut conflicts = vec![Conflict::Unplaced { name: counts.groups[group].name.clone(), min }];
                let demands = counts.requires.iter().filter(|&&[first, second]| second == group && used[first] > 0);
                conflicts.extend(
                    demands.map(|&pair| counts.names(pair)).map(|(first, second)| Conflict::Requires { first, second }),
                );
                for &row in &counts.groups[group].rows {
                    conflicts.extend(self.obstacles(row).into_iter().chain(self.limits_reached(row, &used)));
                }
                let laid_rows = (0..table.sections.len()).filter(|&row| used[row] > 0);
                for row in counts.groups[group].rows.iter().copied().chain(laid_rows) {
                    let faces = table.states.iter().filter(|state| state.row == row).flat_map(|state| state.faces);
                    conflicts.extend(
                        faces
                            .filter_map(|face| table.label(face))
                            .map(|label| Conflict::Edge { section: table.name(row), label: label.clone() }),
                    );
                }
                Stuck::over(conflicts)
            }
            Snag::Lonely(lonely, rule) => {
                let pair = counts.always_adjacent[rule];
                let (first, second) = counts.names(pair);
                let reasons = counts.groups[pair[1]]
                    .rows
                    .iter()
                    .flat_map(|&row| self.limits_reached(row, &used).into_iter().chain(self.obstacles(row)));
                Stuck {
                    at: Some(self.cell(lonely.corner)),
                    ..Stuck::over([Conflict::AlwaysAdjacent { first, second }].into_iter().chain(reasons).collect())
                }
            }
        };
        stuck.partial = laid.iter().map(|&laid| self.placement(laid, table.pieces[laid.piece].orients[0])).collect();
        stuck.tidy()
    }

    fn explain_square(&self, board: &Board<'_>, laid: &[Laid], used: &[u64], square: usize) -> Stuck {
        let table = self.table;
        let neighbours = Side::ALL.map(|side| self.neighbour(board, laid, square, side));
        let mut conflicts = Vec::new();
        let mut wanted = neighbours.map(|neighbour| table.label(neighbour.face?).cloned());
        for side in Side::ALL {
            let labels = table.location.border.side(side);
            if let (Some(row), Some(label)) = (neighbours[side as usize].row, &wanted[side as usize]) {
                conflicts.push(Conflict::Edge { section: table.name(row), label: label.clone() });
            } else if self.grid.beside(square, side).is_none() && !labels.is_empty() {
                wanted[side as usize] = labels.first().cloned();
                conflicts.push(Conflict::Border { side, labels: labels.to_vec() });
            }
        }

        // Why each section whose edges would fit is not here.
        let [x, y] = self.grid.position(square);
        let edges_fit = |state: &&State| {
            state.faces.iter().zip(neighbours).all(|(face, beside)| beside.face.is_none_or(|facing| face.fits(facing)))
        };
        for state in table.states.iter().filter(edges_fit) {
            conflicts.extend(self.limits_reached(state.row, used));
            let banned = neighbours.iter().filter_map(|beside| table.forbidden_pair(state.row, beside.row?));
            conflicts.extend(banned.cloned().map(|[first, second]| Conflict::NeverAdjacent { first, second }));
            if !self.may_lie(state.piece, [x - state.offset[0], y - state.offset[1]]) {
                conflicts.extend(
                    table.location.table[state.row]
                        .region
                        .map(|region| Conflict::Region { section: table.name(state.row), region }),
                );
            }
        }
        let pins = self.pins.iter().filter(|(pin, _)| {
            pin.cover(table, self.grid)
                .map(|(square, _)| square)
                .chain(pin.rim(table, self.grid).map(|(square, ..)| square))
                .any(|near| near == square)
        });
        conflicts.extend(
            pins.map(|&(pin, orient)| Conflict::Pin { pin: self.placement(pin, orient), reason: "cannot move".into() }),
        );
        conflicts.extend((0..table.sections.len()).flat_map(|row| self.unmet_edges(row)));
        if conflicts.is_empty() {
            conflicts.extend((0..table.sections.len()).flat_map(|row| self.obstacles(row)));
        }
        if conflicts.is_empty() {
            let sections = (0..table.sections.len()).map(|row| table.name(row)).collect();
            conflicts.push(Conflict::Sizes { what: "area".into(), modules: self.grid.squares() as u64, sections });
        }
        Stuck { at: Some(self.cell(square)), wanted: Some(wanted.into()), ..Stuck::over(conflicts) }
    }

    fn neighbour(&self, board: &Board<'_>, laid: &[Laid], square: usize, side: Side) -> Neighbour {
        let Some(beside) = self.grid.beside(square, side) else { return Neighbour::default() };
        let covering =
            laid.iter().flat_map(|laid| laid.cover(self.table, self.grid)).find(|&(square, _)| square == beside);
        let states: Vec<usize> =
            covering.map_or_else(|| bits::members(board.options(beside)).collect(), |(_, state)| vec![state]);
        let states = || states.iter().map(|&state| &self.table.states[state]);
        let face = unanimous(states().map(|state| state.faces[side.opposite() as usize]))
            .filter(|face| !matches!(face, Face::Seam(_)));
        Neighbour { face, row: unanimous(states().map(|state| state.row)) }
    }

    fn limits_reached(&self, row: usize, used: &[u64]) -> Vec<Conflict> {
        let counts = &self.table.counts;
        let full = counts.of_row[row].iter().filter(|&&group| used[group] >= self.bounds[group].max);
        let used_up = full
            .map(|&group| Conflict::UsedUp { name: counts.groups[group].name.clone(), max: self.bounds[group].max });
        let excluded = counts
            .not_both
            .iter()
            .filter(|pair| counts.excluded_by(row).any(|group| used[group] > 0 && pair.contains(&group)));
        used_up
            .chain(excluded.map(|&pair| counts.names(pair)).map(|(first, second)| Conflict::NotBoth { first, second }))
            .collect()
    }
}

fn unanimous<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

impl Stuck {
    /// Drops repeated conflicts, and names the missing section after an edge that nothing meets if there is no better clue.
    pub(super) fn tidy(mut self) -> Self {
        let mut distinct = Vec::new();
        for conflict in self.conflicts {
            if distinct.len() < MAX_CONFLICTS && !distinct.contains(&conflict) {
                distinct.push(conflict);
            }
        }
        let unmet = distinct.iter().find_map(|conflict| match conflict {
            Conflict::UnmetEdge { side, label, .. } => {
                Some(Side::ALL.map(|own| (own == side.opposite()).then(|| label.clone())))
            }
            _ => None,
        });
        self.wanted = self
            .wanted
            .take()
            .filter(|wanted| unmet.is_none() || wanted.iter().any(Option::is_some))
            .or(unmet.map(Box::new));
        Self { conflicts: distinct, ..self }
    }
}

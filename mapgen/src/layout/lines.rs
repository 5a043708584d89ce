//! Roads, rivers and shores: routes across the grid, which then decide where their labels lie.

use loftworks_voxel::{Dice, Placement, Side};

use super::board::{Blocked, Board};
use super::puzzle::Puzzle;
use super::table::{Face, Table};
use super::{Stuck, bits};
use crate::{Conflict, Line, LineEnd};

/// For each side of a square, the label of the line that crosses it.
type Crossings = [Option<Face>; 4];

pub(super) struct Lines<'a, 't> {
    puzzle: &'a Puzzle<'t>,
    labels: Vec<Face>,
    crossings: Vec<Crossings>,
}

/// One line being routed.
struct Route<'a> {
    line: &'a Line,
    label: Face,
    heading: Side,
    /// The first square that it could not pass, with the crossings that it wanted there.
    refused: Option<(usize, Crossings)>,
    /// For each square, the sides through which it has been entered.
    tried: Vec<[bool; 4]>,
}

impl<'a, 't> Lines<'a, 't> {
    pub fn new(puzzle: &'a Puzzle<'t>) -> Self {
        let labels: Vec<Face> =
            puzzle.table.location.lines.iter().filter_map(|line| puzzle.table.face(&line.label)).collect();
        let squares = if labels.is_empty() { 0 } else { puzzle.grid.squares() };
        Self { puzzle, labels, crossings: vec![[None; 4]; squares] }
    }

    /// Takes the lines of an earlier layout, if a pin lies on one. A new route would hardly ever meet the pin.
    pub fn keep(&mut self, layout: &[Placement]) -> bool {
        let Puzzle { table, grid, pins, .. } = self.puzzle;
        let on_line = |state: usize| table.states[state].faces.map(|face| self.labels.contains(&face).then_some(face));
        if layout.is_empty()
            || pins.iter().flat_map(|(pin, _)| pin.cover(table, *grid)).all(|(_, state)| on_line(state) == [None; 4])
        {
            return false;
        }
        let pieces =
            layout.iter().filter(|placement| !placement.overlay).filter_map(|placement| self.puzzle.find(placement));
        for (square, state) in pieces.flat_map(|laid| laid.cover(table, *grid)) {
            self.crossings[square] = on_line(state);
        }
        true
    }

    pub fn route_all(&mut self, board: &Board<'_>, dice: &mut Dice) -> Result<(), Stuck> {
        let Puzzle { table, grid, .. } = self.puzzle;
        for (line, label) in table.location.lines.iter().zip(self.labels.clone()) {
            let end = line.to.and_then(LineEnd::side);
            let from = line.from.or(end.map(Side::opposite)).unwrap_or_else(|| Side::ALL[dice.index(4)]);
            let mut starts: Vec<usize> =
                (0..grid.squares()).filter(|&square| grid.beside(square, from).is_none()).collect();
            let repeats = line.every.map_or(1, |every| (starts.len() / every as usize).max(1));
            let breadth = starts.len();
            for repeat in 0..repeats {
                if !dice.chance(line.chance.into()) {
                    continue;
                }
                // Each repeat starts in its own band if it can, and off its last row, which spreads them out.
                starts.sort_unstable();
                starts.rotate_left(repeat * breadth / repeats);
                let (band, rest) = starts.split_at_mut((breadth / repeats - usize::from(repeats > 1)).max(1));
                dice.shuffle(band);
                dice.shuffle(rest);
                let mut route = Route {
                    line,
                    label,
                    heading: end.unwrap_or(from.opposite()),
                    refused: None,
                    tried: vec![[false; 4]; grid.squares()],
                };
                if !starts.iter().any(|&start| self.extend(&mut route, board, dice, start, from)) {
                    return Err(self.no_route(&route));
                }
            }
        }
        Ok(())
    }

    /// Searches depth first from a square entered through one side, and keeps the route if it reaches its end.
    fn extend(&mut self, route: &mut Route<'_>, board: &Board<'_>, dice: &mut Dice, start: usize, from: Side) -> bool {
        // Each square on the way, its crossings before the line came, and the exits not yet tried.
        let mut way: Vec<(usize, Side, Crossings, Vec<Side>)> = Vec::new();
        let mut next = Some((start, from));
        loop {
            if let Some((square, entry)) = next.take()
                && self.may_enter(route, square, entry)
            {
                let before = self.crossings[square];
                let joins = route.line.to == Some(LineEnd::Junction) && before.contains(&Some(route.label));
                if joins && !way.is_empty() && self.try_crossing(route, board, square, before, &[entry]) {
                    return true;
                }
                way.push((square, entry, before, if joins { Vec::new() } else { exits(route, entry, dice) }));
            }
            let Some((square, entry, before, exits)) = way.last_mut() else { return false };
            let Some(exit) = exits.pop() else {
                self.crossings[*square] = *before;
                way.pop();
                continue;
            };
            let beyond = self.puzzle.grid.beside(*square, exit);
            let may_leave = exit == route.heading && route.line.to != Some(LineEnd::Junction);
            if before[exit as usize].is_none()
                && (beyond.is_some() || may_leave)
                && self.try_crossing(route, board, *square, *before, &[*entry, exit])
            {
                let Some(beyond) = beyond else { return true };
                next = Some((beyond, exit.opposite()));
            }
        }
    }

    fn may_enter(&self, route: &mut Route<'_>, square: usize, entry: Side) -> bool {
        let (puzzle, margin) = (self.puzzle, i32::from(route.line.margin));
        let [x, y] = puzzle.grid.position(square);
        let (across, breadth) =
            if route.heading.offset().x == 0 { (x, puzzle.grid.width) } else { (y, puzzle.grid.depth) };
        let runs_in_from_side = route.line.from.is_some_and(|from| from != route.heading.opposite());
        let in_region = route
            .line
            .region
            .is_none_or(|region| region.holds(puzzle.cell(square), [puzzle.table.location.module; 2], puzzle.size()));
        let is_new = !std::mem::replace(&mut route.tried[square][entry as usize], true);
        is_new
            && in_region
            && (runs_in_from_side || (margin..breadth - margin).contains(&across))
            && self.crossings[square][entry as usize].is_none()
    }

    /// Adds crossings to a square if some section that may lie there has just those.
    fn try_crossing(
        &mut self,
        route: &mut Route<'_>,
        board: &Board<'_>,
        square: usize,
        mut crossings: Crossings,
        sides: &[Side],
    ) -> bool {
        sides.iter().for_each(|&side| crossings[side as usize] = Some(route.label));
        let table = self.puzzle.table;
        // A larger section may suit one square of a route and not the next, so a route never counts on one.
        let is_whole = |state: usize| table.pieces[table.states[state].piece].states.len() == 1;
        let small_pieces_exist = || {
            bits::members(board.options(square))
                .any(|state| is_whole(state) && table.states[state].faces.contains(&route.label))
        };
        let carriers = || bits::members(board.options(square)).filter(|&state| self.carries(table, state, crossings));
        let possible = carriers().any(is_whole) || (carriers().next().is_some() && !small_pieces_exist());
        if possible {
            self.crossings[square] = crossings;
        } else {
            route.refused.get_or_insert((square, crossings));
        }
        possible
    }

    /// Whether a state has line labels on just these sides. A line may also run inside a piece that has its label.
    fn carries(&self, table: &Table, state: usize, crossings: Crossings) -> bool {
        let state = &table.states[state];
        let piece_has = |label| {
            table.states[table.pieces[state.piece].states.clone()].iter().any(|state| state.faces.contains(&label))
        };
        state.faces.into_iter().zip(crossings).all(|pair| match pair {
            (Face::Seam(_), Some(label)) => piece_has(label),
            (face, Some(label)) => face == label,
            (face, None) => !self.labels.contains(&face),
        })
    }

    fn no_route(&self, route: &Route<'_>) -> Stuck {
        let wanted = route.refused.map(|(_, crossings)| crossings.map(|face| self.puzzle.table.label(face?).cloned()));
        Stuck {
            at: route.refused.map(|(square, _)| self.puzzle.cell(square)),
            wanted: wanted.map(Box::new),
            ..Stuck::over(vec![Conflict::Line { label: route.line.label.clone() }])
        }
    }

    /// Leaves each square only the states that carry its lines.
    pub fn apply(&self, board: &mut Board<'_>) -> Result<(), Blocked> {
        let table = self.puzzle.table;
        let mut masks = std::collections::BTreeMap::new();
        for (square, &crossings) in self.crossings.iter().enumerate() {
            let mask = masks
                .entry(crossings)
                .or_insert_with(|| bits::from_fn(table.states.len(), |state| self.carries(table, state, crossings)));
            board.keep(square, |word| mask[word])?;
        }
        board.propagate()
    }
}

/// The ways on, with the preferred one last.
fn exits(route: &Route<'_>, entry: Side, dice: &mut Dice) -> Vec<Side> {
    let mut exits = vec![route.heading.turned(1), route.heading.turned(3)];
    dice.shuffle(&mut exits);
    let turns_aside = dice.chance(route.line.bends.into());
    exits.insert(if turns_aside { 0 } else { 2 }, route.heading);
    exits.retain(|&exit| exit != entry);
    exits
}

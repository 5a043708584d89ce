//! Backtracking search. It follows the weights, and given enough steps it proves a table impossible.

use loftworks_voxel::{Dice, MarkerKind};

use super::board::{Blocked, Board};
use super::counts::UNLIMITED;
use super::explain::Snag;
use super::grid::Laid;
use super::puzzle::Puzzle;
use super::weights::Weights;
use super::{Journal, Stuck, bits};

/// How many open squares are compared when choosing the next. It is fixed so that time grows only with area.
const LOOKAHEAD: usize = 64;
/// The most sections that a dead end keeps as a picture of itself, so that noting one stays cheap.
const PICTURE_LIMIT: usize = 400;
const OPEN: usize = usize::MAX;

pub(super) enum Outcome {
    Solved(Vec<Laid>),
    /// Every possibility was tried.
    Exhausted(Stuck),
    /// It stopped with these in place.
    Stalled(Vec<Laid>),
}

/// A choice to take back if it leads nowhere, with the search's progress before it.
struct Decision {
    square: usize,
    state: usize,
    mark: usize,
    laid: usize,
    first_open: usize,
    accompanied: usize,
}

pub(super) struct Search<'a, 't> {
    puzzle: &'a Puzzle<'t>,
    weights: &'a Weights,
    journal: &'a mut Journal,
    dice: &'a mut Dice,
    board: Board<'t>,
    laid: Vec<Laid>,
    /// For each square, the state laid there.
    filled: Vec<usize>,
    free: usize,
    /// By group.
    used: Vec<u64>,
    /// No square before this is open.
    first_open: usize,
    /// This many of `laid` are known to have the neighbours that they need.
    accompanied: usize,
    /// Scratch for the states being drawn among, with their weights.
    draw: Vec<(usize, u64)>,
}

impl<'a, 't> Search<'a, 't> {
    pub fn new(
        puzzle: &'a Puzzle<'t>,
        board: Board<'t>,
        weights: &'a Weights,
        journal: &'a mut Journal,
        dice: &'a mut Dice,
    ) -> Self {
        let squares = puzzle.grid.squares();
        let used = vec![0; puzzle.bounds.len()];
        Self {
            puzzle,
            weights,
            journal,
            dice,
            board,
            laid: Vec::new(),
            filled: vec![OPEN; squares],
            free: squares,
            used,
            first_open: 0,
            accompanied: 0,
            draw: Vec::new(),
        }
    }

    /// Searches until `patience` dead ends in a row bring no more of the map filled.
    pub fn run(mut self, patience: u64) -> Outcome {
        let mut decisions: Vec<Decision> = Vec::new();
        let mut deepest: Option<(usize, Stuck)> = None;
        let (mut least_free, mut dead_ends) = (usize::MAX, 0);
        let mut state_of_play = self.puzzle.pins.iter().try_for_each(|&(pin, _)| self.lay(pin));
        loop {
            let snag = match state_of_play.and_then(|()| self.choose()) {
                Ok(None) => return Outcome::Solved(self.laid),
                Ok(Some(_)) if self.journal.is_cancelled() || dead_ends > patience => {
                    return Outcome::Stalled(self.laid);
                }
                Ok(Some((square, state))) => {
                    let (mark, laid) = (self.board.mark(), self.laid.len());
                    decisions.push(Decision {
                        square,
                        state,
                        mark,
                        laid,
                        first_open: self.first_open,
                        accompanied: self.accompanied,
                    });
                    state_of_play = self.lay(Laid::covering(self.puzzle.table, self.puzzle.grid, square, state));
                    continue;
                }
                Err(snag) => snag,
            };
            dead_ends = if self.free < least_free { 0 } else { dead_ends + 1 };
            least_free = least_free.min(self.free);
            if deepest.as_ref().is_none_or(|(depth, _)| self.laid.len() > *depth && self.laid.len() <= PICTURE_LIMIT) {
                deepest = Some((self.laid.len(), self.puzzle.explain(&self.board, &self.laid, snag)));
            }
            let Some(last) = decisions.pop() else {
                return Outcome::Exhausted(deepest.map(|(_, stuck)| stuck).unwrap_or_default());
            };
            self.take_back(&last);
            state_of_play =
                self.board.rule_out(last.square, last.state).and_then(|()| self.board.propagate()).map_err(Snag::from);
        }
    }

    fn lay(&mut self, laid: Laid) -> Result<(), Snag> {
        let Puzzle { table, grid, bounds, .. } = self.puzzle;
        let row = laid.row(table);
        laid.cover(table, *grid).try_for_each(|(square, state)| self.board.fix(square, state))?;
        self.journal.laid(self.puzzle, laid);
        self.laid.push(laid);
        for (square, state) in laid.cover(table, *grid) {
            self.filled[square] = state;
            self.free -= 1;
        }
        let groups = &table.counts.of_row[row];
        groups.iter().for_each(|&group| self.used[group] += 1);
        for &group in groups {
            if self.used[group] == bounds[group].max {
                self.ban(group)?;
            }
        }
        if groups.first().is_some_and(|&own| self.used[own] == 1) {
            table.counts.excluded_by(row).try_for_each(|group| self.ban(group))?;
        }
        Ok(self.board.propagate()?)
    }

    fn ban(&mut self, group: usize) -> Result<(), Blocked> {
        let states = &self.puzzle.table.counts.groups[group].states;
        let mut open = (self.first_open..self.filled.len()).filter(|&square| self.filled[square] == OPEN);
        open.try_for_each(|square| self.board.keep(square, |word| !states[word]))
    }

    fn take_back(&mut self, decision: &Decision) {
        let Puzzle { table, grid, .. } = self.puzzle;
        for laid in self.laid.drain(decision.laid..).rev() {
            self.journal.lifted(self.puzzle, laid);
            table.counts.of_row[laid.row(table)].iter().for_each(|&group| self.used[group] -= 1);
            for (square, _) in laid.cover(table, *grid) {
                self.filled[square] = OPEN;
                self.free += 1;
            }
        }
        self.board.undo(decision.mark);
        (self.first_open, self.accompanied) = (decision.first_open, decision.accompanied);
    }

    /// The next square and state to try: for a needed neighbour, then a needed section, then to fill. None when done.
    fn choose(&mut self) -> Result<Option<(usize, usize)>, Snag> {
        let Puzzle { table, bounds, .. } = self.puzzle;
        let counts = &table.counts;
        let short = counts
            .placing_order
            .iter()
            .find(|&&group| self.used[group] < counts.least(group, bounds, &self.used))
            .copied();
        let (square, group) = if let Some((square, group)) = self.lonely_neighbour()? {
            (square, Some(group))
        } else if let Some(group) = short {
            (self.square_for(group).ok_or(Snag::Unplaced(group))?, Some(group))
        } else if let Some(square) = self.tightest_square() {
            if !self.can_still_fill() {
                return Err(Snag::Square(square));
            }
            (square, None)
        } else {
            return Ok(None);
        };
        Ok(Some((square, self.draw_state(square, group))))
    }

    /// An open square beside a section that still needs a neighbour, and the group that it needs.
    fn lonely_neighbour(&mut self) -> Result<Option<(usize, usize)>, Snag> {
        let Puzzle { table, grid, .. } = self.puzzle;
        while let Some(&laid) = self.laid.get(self.accompanied) {
            for (rule, &[first, second]) in table.counts.always_adjacent.iter().enumerate() {
                let wanted = &table.counts.groups[second].states;
                let hopeful = || {
                    laid.rim(table, *grid)
                        .map(|(square, ..)| square)
                        .filter(|&square| bits::meet(self.board.options(square), wanted))
                };
                if table.counts.holds(first, laid.row(table)) && hopeful().all(|square| self.filled[square] == OPEN) {
                    let squares: Vec<usize> = hopeful().collect();
                    return self
                        .dice
                        .pick(&squares)
                        .map(|&square| Some((square, second)))
                        .ok_or(Snag::Lonely(laid, rule));
                }
            }
            self.accompanied += 1;
        }
        Ok(None)
    }

    /// A random open square that can take one of a group; for spawns and objectives, far from the landing zone if it can be.
    fn square_for(&mut self, group: usize) -> Option<usize> {
        let Puzzle { table, grid, .. } = self.puzzle;
        let (groups, squares) = (&table.counts.groups, grid.squares());
        let landing = self.laid.iter().find(|laid| {
            table.counts.of_row[laid.row(table)].iter().any(|&group| groups[group].marker == Some(MarkerKind::Landing))
        });
        let apart = landing.zip(table.location.deployment).filter(|_| groups[group].marker > Some(MarkerKind::Landing));
        let is_far = |square: usize| {
            apart.is_none_or(|(landing, zones)| {
                let ([x, y], [other_x, other_y]) = (self.puzzle.cell(square), self.puzzle.cell(landing.corner));
                (x - other_x).abs().max((y - other_y).abs()) >= i32::from(zones.distance) + table.location.module
            })
        };
        let can_take = |square: &usize| {
            self.filled[*square] == OPEN && bits::meet(self.board.options(*square), &groups[group].states)
        };
        // A few darts are even-handed and usually enough; the scan makes sure.
        let darts: [usize; 16] = std::array::from_fn(|_| self.dice.index(squares));
        let candidates = || darts.into_iter().chain((darts[0]..squares).chain(0..darts[0])).filter(can_take);
        candidates().find(|&square| is_far(square)).or_else(|| candidates().next())
    }

    fn tightest_square(&mut self) -> Option<usize> {
        self.first_open += self.filled[self.first_open..].iter().position(|&state| state == OPEN)?;
        let window = (self.filled.len() - self.first_open).min(LOOKAHEAD);
        // Starting anywhere in the window keeps ties from always going to the north-west.
        let start = self.first_open + self.dice.index(window);
        let open = (start..self.first_open + window)
            .chain(self.first_open..start)
            .filter(|&square| self.filled[square] == OPEN);
        open.min_by_key(|&square| bits::count(self.board.options(square)))
    }

    fn can_still_fill(&self) -> bool {
        let Puzzle { table, bounds, .. } = self.puzzle;
        let mut spare = 0;
        (0..table.sections.len()).any(|row| {
            spare += (bounds[row].max - self.used[row]) * table.area(row);
            spare >= self.free as u64
        })
    }

    fn draw_state(&mut self, square: usize, group: Option<usize>) -> usize {
        let table = self.puzzle.table;
        let mut draw = std::mem::take(&mut self.draw);
        draw.clear();
        for state in bits::members(self.board.options(square)) {
            if group.is_none_or(|group| bits::contains(&table.counts.groups[group].states, state)) {
                let in_turn = group.is_some() || !self.is_ahead(table.states[state].row);
                draw.push((state, if in_turn { self.weights.of(table, state, square) } else { 0 }));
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
        let squares = self.filled.len() as u64;
        let over_share = |&group: &usize| {
            let max = self.puzzle.bounds[group].max;
            max < UNLIMITED
                && self.used[group] * squares + self.weights.head_start(group, squares)
                    > max * (squares - self.free as u64)
        };
        self.filled.len() > LOOKAHEAD && self.puzzle.table.counts.of_row[row].iter().any(over_share)
    }
}

//! Local search for tables too tight to backtrack through: lay what is needed and lift what is in its way.
//!
//! Each hole and each missing section grows more urgent for as long as it lasts, until it outweighs
//! the sections that must go to make room. That keeps the search from circling.

use loftworks_voxel::Dice;

use super::board::Board;
use super::explain::Snag;
use super::grid::Laid;
use super::puzzle::Puzzle;
use super::{Journal, bits};

/// The most squares tried for a missing section, and the most of a used-up group considered for lifting.
const SAMPLE: usize = 24;
/// A section just laid is left alone for this many steps.
const GRACE: u64 = 2;

#[derive(Clone, Copy)]
struct Tenant {
    laid: Laid,
    /// The step from which it may be lifted.
    safe_until: u64,
}

/// A set of squares with constant-time changes and random picks.
#[derive(Clone, Default)]
struct Pool {
    members: Vec<usize>,
}

impl Pool {
    fn remove(&mut self, square: usize) {
        // What was added last is usually what goes next.
        if let Some(position) = self.members.iter().rposition(|&member| member == square) {
            self.members.swap_remove(position);
        }
    }
}

pub(super) struct Repair<'a, 't> {
    puzzle: &'a Puzzle<'t>,
    board: &'a Board<'t>,
    journal: &'a mut Journal,
    dice: &'a mut Dice,
    step: u64,
    /// For each square, the corner of the piece on it and the state there.
    cover: Vec<Option<(usize, usize)>>,
    /// By corner.
    tenants: Vec<Option<Tenant>>,
    holes: Pool,
    /// For each group, the corners of its pieces.
    corners: Vec<Pool>,
    used: Vec<u64>,
    /// For each group, its minimum or what the other rows' limits leave it to fill.
    least: Vec<u64>,
    square_urgency: Vec<i64>,
    group_urgency: Vec<i64>,
    /// Scratch for the corners in the way of a piece.
    in_the_way: Vec<usize>,
}

impl<'a, 't> Repair<'a, 't> {
    pub fn new(
        puzzle: &'a Puzzle<'t>,
        board: &'a Board<'t>,
        journal: &'a mut Journal,
        dice: &'a mut Dice,
        start: &[Laid],
    ) -> Self {
        let (squares, groups) = (puzzle.grid.squares(), puzzle.bounds.len());
        let mut repair = Self {
            puzzle,
            board,
            journal,
            dice,
            step: 0,
            cover: vec![None; squares],
            tenants: vec![None; squares],
            holes: Pool::default(),
            corners: vec![Pool::default(); groups],
            used: vec![0; groups],
            least: puzzle.implied_minimums(),
            square_urgency: vec![1; squares],
            group_urgency: vec![1; groups],
            in_the_way: Vec::new(),
        };
        for &laid in start {
            let pinned = puzzle.pins.iter().any(|&(pin, _)| pin == laid);
            repair.settle(Tenant { laid, safe_until: if pinned { u64::MAX } else { 0 } });
        }
        repair.holes.members = (0..squares).rev().filter(|&square| repair.cover[square].is_none()).collect();
        repair
    }

    /// Returns what is laid at the end and, unless that is a whole layout, what is still wrong with it.
    pub fn run(mut self, budget: u64) -> (Vec<Laid>, Option<Snag>) {
        let mut fewest_holes = usize::MAX;
        let snag = loop {
            let Some(snag) = self.next_snag() else { break None };
            fewest_holes = fewest_holes.min(self.holes.members.len());
            // Ending at a moment as good as any so far leaves the real obstacle on show.
            let is_telling = self.holes.members.len() <= fewest_holes || self.step >= budget + budget / 8;
            if self.journal.is_cancelled() || (self.step >= budget && is_telling) {
                break Some(snag);
            }
            self.step += 1;
            self.mend(snag);
        };
        (self.tenants.iter().flatten().map(|tenant| tenant.laid).collect(), snag)
    }

    fn least(&self, group: usize) -> u64 {
        self.least[group].max(self.puzzle.table.counts.least(group, &self.puzzle.bounds, &self.used))
    }

    fn next_snag(&mut self) -> Option<Snag> {
        let short: Vec<usize> = (0..self.used.len()).filter(|&group| self.used[group] < self.least(group)).collect();
        let holes = &self.holes.members[self.holes.members.len().saturating_sub(SAMPLE)..];
        short.iter().for_each(|&group| self.group_urgency[group] += 1);
        holes.iter().for_each(|&square| self.square_urgency[square] += 1);
        let pick = self.dice.index(holes.len() + short.len());
        let snags = holes.iter().map(|&square| Snag::Square(square)).chain(short.into_iter().map(Snag::Unplaced));
        snags.into_iter().nth(pick).or_else(|| self.lonely())
    }

    fn lonely(&mut self) -> Option<Snag> {
        let Puzzle { table, grid, .. } = self.puzzle;
        let mut lonely = Vec::new();
        for (rule, &[first, second]) in table.counts.always_adjacent.iter().enumerate() {
            let is_company = |square: usize| {
                self.cover[square].is_some_and(|(_, state)| table.counts.holds(second, table.states[state].row))
            };
            let needy =
                self.corners[first].members.iter().filter_map(|&corner| self.tenants[corner]).map(|tenant| tenant.laid);
            lonely.extend(
                needy
                    .filter(|laid| !laid.rim(table, *grid).any(|(square, ..)| is_company(square)))
                    .map(|laid| Snag::Lonely(laid, rule)),
            );
        }
        self.dice.pick(&lonely).copied()
    }

    fn mend(&mut self, snag: Snag) {
        let Puzzle { table, grid, .. } = self.puzzle;
        let (squares, group): (Vec<usize>, _) = match snag {
            Snag::Square(square) => (vec![square], None),
            Snag::Unplaced(group) => {
                let holes = self.holes.members.iter().rev().take(SAMPLE / 2).copied();
                (holes.chain((0..SAMPLE / 2).map(|_| self.dice.index(grid.squares()))).collect(), Some(group))
            }
            Snag::Lonely(laid, _) if self.dice.chance(25) && self.may_lift(laid.corner) => {
                return self.lift(laid.corner);
            }
            Snag::Lonely(laid, rule) => (
                laid.rim(table, *grid).map(|(square, ..)| square).collect(),
                Some(table.counts.always_adjacent[rule][1]),
            ),
        };
        let mut best: Option<((i64, u64), Laid)> = None;
        let mut chosen_victims = Vec::new();
        for square in squares {
            for state in bits::members(self.board.options(square)) {
                if group.is_some_and(|group| !bits::contains(&table.counts.groups[group].states, state)) {
                    continue;
                }
                let laid = Laid::covering(table, *grid, square, state);
                let Some(cost) = self.cost(laid) else { continue };
                let rank = (cost, self.dice.below(1 << 20));
                if best.is_none_or(|(least, _)| rank < least) {
                    best = Some((rank, laid));
                    chosen_victims.clone_from(&self.in_the_way);
                }
            }
        }
        if let Some((_, laid)) = best {
            chosen_victims.into_iter().for_each(|corner| self.lift(corner));
            self.journal.laid(self.puzzle, laid);
            let safe_until = self.step + 1 + self.dice.below(GRACE + 1);
            self.settle(Tenant { laid, safe_until });
        }
    }

    /// The urgency that laying a piece would uncover, less what it would meet. Leaves its victims in `in_the_way`.
    fn cost(&mut self, laid: Laid) -> Option<i64> {
        let Puzzle { table, grid, bounds, .. } = self.puzzle;
        let row = laid.row(table);
        let mut victims = std::mem::take(&mut self.in_the_way);
        victims.clear();
        let mut add = |corner: usize| {
            if !victims.contains(&corner) {
                victims.push(corner);
            }
        };
        let mut gain = 0;
        for (square, _) in laid.cover(table, *grid) {
            gain += self.square_urgency[square];
            self.cover[square].into_iter().for_each(|(corner, _)| add(corner));
        }
        for (square, state, side) in laid.rim(table, *grid) {
            let clash = self.cover[square].filter(|&(_, facing)| !bits::contains(table.accepts(state, side), facing));
            clash.into_iter().for_each(|(corner, _)| add(corner));
        }
        table.counts.excluded_by(row).flat_map(|group| &self.corners[group].members).for_each(|&corner| add(corner));

        let mut possible = self.tenants[laid.corner].is_none_or(|tenant| tenant.laid != laid);
        for &group in &table.counts.of_row[row] {
            let leaving =
                victims.iter().filter(|&&corner| table.counts.holds(group, self.row_at(corner))).count() as u64;
            if self.used[group] - leaving >= bounds[group].max {
                let candidates =
                    self.corners[group].members.iter().take(SAMPLE).copied().filter(|&corner| self.may_lift(corner));
                let cheapest = candidates.min_by_key(|&corner| self.squares_under(corner));
                possible &= cheapest.is_some();
                victims.extend(cheapest);
            }
            if self.used[group] <= self.least(group)
                && (self.used[group] < self.least(group) || leaving > 0 || self.used[group] == bounds[group].max)
            {
                gain += self.group_urgency[group];
            }
        }
        possible &= victims.iter().all(|&corner| self.may_lift(corner));
        let loss = |&corner: &usize| {
            let needed =
                table.counts.of_row[self.row_at(corner)].iter().filter(|&&group| self.used[group] <= self.least(group));
            self.squares_under(corner) + needed.map(|&group| self.group_urgency[group]).sum::<i64>()
        };
        let cost = possible.then(|| victims.iter().map(loss).sum::<i64>() - gain);
        self.in_the_way = victims;
        cost
    }

    fn row_at(&self, corner: usize) -> usize {
        self.cover[corner].map_or(0, |(_, state)| self.puzzle.table.states[state].row)
    }

    fn may_lift(&self, corner: usize) -> bool {
        self.tenants[corner].is_some_and(|tenant| tenant.safe_until <= self.step)
    }

    fn squares_under(&self, corner: usize) -> i64 {
        let squares =
            self.tenants[corner].into_iter().flat_map(|tenant| tenant.laid.cover(self.puzzle.table, self.puzzle.grid));
        squares.map(|(square, _)| self.square_urgency[square]).sum()
    }

    fn settle(&mut self, tenant: Tenant) {
        let (table, laid) = (self.puzzle.table, tenant.laid);
        self.tenants[laid.corner] = Some(tenant);
        for (square, state) in laid.cover(table, self.puzzle.grid) {
            self.cover[square] = Some((laid.corner, state));
            self.holes.remove(square);
        }
        for &group in &table.counts.of_row[laid.row(table)] {
            self.used[group] += 1;
            self.corners[group].members.push(laid.corner);
        }
    }

    fn lift(&mut self, corner: usize) {
        let table = self.puzzle.table;
        let Some(Tenant { laid, .. }) = self.tenants[corner].take() else { return };
        self.journal.lifted(self.puzzle, laid);
        for (square, _) in laid.cover(table, self.puzzle.grid) {
            self.cover[square] = None;
            self.holes.members.push(square);
        }
        for &group in &table.counts.of_row[laid.row(table)] {
            self.used[group] -= 1;
            self.corners[group].remove(corner);
        }
    }
}

//! Walking: where units can stand and the steps between those cells, for generator and battle alike.

mod ground;
mod search;

use serde::{Deserialize, Serialize};

pub(crate) use ground::Ground;
pub use search::{CellSet, Reachable};

use crate::{Cell, Change, Map, Part, Place, Side, TileId};

/// The highest step up, in art voxels. A step down of more is a one-way drop.
const MAX_RISE: i32 = 8;
/// The longest drop that a unit takes by choice.
const MAX_DROP: i32 = Cell::HEIGHT + MAX_RISE;
const DROP_COST: u32 = 4;
const CLIMB_COST: u32 = 8;

/// How a step is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Gait {
    /// On the level, or on stairs and ramps.
    Walk,
    /// Through a door, which opens.
    Door,
    /// Up or down a ladder or lift.
    Climb,
    /// Down a height that cannot be climbed back.
    Drop,
}

/// A move to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// Where it ends.
    pub to: Cell,
    /// The time that it takes.
    pub cost: u32,
    /// How it is taken.
    pub gait: Gait,
}

/// What the walls on an edge add to a step across it.
struct EdgeCrossing {
    cost: u32,
    gait: Gait,
}

impl Map {
    /// Whether a unit can stand in a cell: it is not blocked, and has the ground, a floor, stairs,
    /// a full-height block or a ladder's top underfoot.
    #[inline]
    pub fn can_stand(&self, cell: Cell) -> bool {
        let ground = self.ground(cell);
        !ground.is_blocked() && self.has_footing(cell, ground)
    }

    /// How far above the cell's bottom a unit stands, in art voxels.
    #[inline]
    pub fn standing_height(&self, cell: Cell) -> i32 {
        self.ground(cell).height() % Cell::HEIGHT
    }

    /// Where something dropped in this cell comes to rest.
    pub fn resting_cell(&self, mut cell: Cell) -> Cell {
        cell.z = cell.z.clamp(0, self.size().levels() - 1);
        while !self.has_footing(cell, self.ground(cell)) {
            cell = cell.below();
        }
        cell
    }

    #[inline]
    fn has_footing(&self, cell: Cell, ground: Ground) -> bool {
        cell.z <= 0 || ground.has_floor() || ground.height() > 0 || self.ground(cell.below()).bears_cell_above()
    }

    /// Every step from a cell, in a fixed order.
    pub fn steps(&self, from: Cell) -> Vec<Step> {
        let mut steps = Vec::new();
        self.for_each_step(from, true, |step| steps.push(step));
        steps
    }

    /// Diagonals never connect anything new, so searches for connection leave them out.
    #[doc(hidden)]
    pub fn for_each_step(&self, from: Cell, diagonals: bool, mut visit: impl FnMut(Step)) {
        if !self.size().contains(from) {
            return;
        }
        let here = self.ground(from);
        let straight = Side::ALL.map(|side| self.step_across(from, here, side));
        for step in straight.into_iter().flatten() {
            visit(step);
        }
        if here.height() + MAX_RISE >= Cell::HEIGHT {
            for side in Side::ALL {
                if let Some(step) = self.step_upstairs(from, here, side) {
                    visit(step);
                }
            }
        }
        for (low, to) in [(from, from.above()), (from.below(), from.below())] {
            if self.ground(low).climbs_to(self.ground(low.above())) && self.can_stand(to) {
                visit(Step { to, cost: CLIMB_COST, gait: Gait::Climb });
            }
        }
        if diagonals {
            let level =
                |side: Side| straight[side as usize].is_some_and(|step| step.gait == Gait::Walk && step.to.z == from.z);
            for side in Side::ALL {
                if level(side)
                    && level(side.turned(1))
                    && let Some(step) = self.step_diagonally(from, here, side)
                {
                    visit(step);
                }
            }
        }
    }

    fn step_across(&self, from: Cell, here: Ground, side: Side) -> Option<Step> {
        let mut to = from.beside(side);
        let mut there = self.ground(to);
        let edge = self.cross_edge(from, here, there, side)?;
        while !there.is_blocked() && !self.has_footing(to, there) {
            to = to.below();
            there = self.ground(to);
        }
        let fall = (from.z - to.z) * Cell::HEIGHT + here.height() - there.height();
        if there.is_blocked() || !(-MAX_RISE..=MAX_DROP).contains(&fall) {
            return None;
        }
        let cost = there.cost() + edge.cost;
        if fall > MAX_RISE {
            return Some(Step { to, cost: cost + DROP_COST, gait: Gait::Drop });
        }
        Some(Step { to, cost, gait: edge.gait })
    }

    /// From the top of a stair to the next level.
    fn step_upstairs(&self, from: Cell, here: Ground, side: Side) -> Option<Step> {
        let overhead = self.ground(from.above());
        let to = from.above().beside(side);
        let there = self.ground(to);
        let rise = Cell::HEIGHT + there.height() - here.height();
        if overhead.has_floor()
            || overhead.is_blocked()
            || overhead.height() > 0
            || rise > MAX_RISE
            || !self.can_stand(to)
        {
            return None;
        }
        let edge = self.cross_edge(from.above(), overhead, there, side)?;
        Some(Step { to, cost: there.cost() + edge.cost, gait: edge.gait })
    }

    /// Between `side` and the next side clockwise. No corner is cut: both ways round must be plain walks.
    fn step_diagonally(&self, from: Cell, here: Ground, side: Side) -> Option<Step> {
        let other = side.turned(1);
        let to = from.beside(side).beside(other);
        let there = self.ground(to);
        let way_round = |first: Side, second: Side| {
            let middle = self.ground(from.beside(first));
            let walls = here.hinders(first)
                || middle.hinders(first.opposite())
                || middle.hinders(second)
                || there.hinders(second.opposite());
            !walls && (middle.height() - there.height()).abs() <= MAX_RISE
        };
        let open = self.can_stand(to) && (here.height() - there.height()).abs() <= MAX_RISE;
        if !open || !way_round(side, other) || !way_round(other, side) {
            return None;
        }
        Some(Step { to, cost: there.cost() * 3 / 2, gait: Gait::Walk })
    }

    /// None if a wall on the edge cannot be passed.
    fn cross_edge(&self, from: Cell, here: Ground, there: Ground, side: Side) -> Option<EdgeCrossing> {
        let mut crossing = EdgeCrossing { cost: 0, gait: Gait::Walk };
        if !here.hinders(side) && !there.hinders(side.opposite()) {
            return Some(crossing);
        } else if here.is_walled(side) || there.is_walled(side.opposite()) {
            return None;
        }
        for wall in Self::edge(from, side).into_iter().filter_map(|place| self.tile(place)) {
            crossing.cost += u32::from(wall.walking_cost());
            if wall.opens.is_some() {
                crossing.gait = Gait::Door;
            }
        }
        Some(crossing)
    }

    /// Opens the doors on one edge of a cell, and returns what changed.
    pub fn open_doors(&mut self, cell: Cell, side: Side) -> Vec<Change> {
        let mut changes = Vec::new();
        for place in Self::edge(cell, side) {
            let Some(shut) = self.part(place) else { continue };
            let Some(tile) = self.tiles().resolved(shut.tile).opens else { continue };
            changes.push(self.swing_door(place, tile));
        }
        changes
    }

    /// Makes a door another tile, with the damage that it has.
    #[doc(hidden)]
    pub fn swing_door(&mut self, place: Place, tile: TileId) -> Change {
        let before = self.part(place);
        let after = before.map(|door| Part { tile, ..door });
        self.set(place, after);
        Change { place, before, after }
    }
}

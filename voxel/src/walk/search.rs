//! Paths, movement ranges and connection, over the steps of the map as it is now.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Step;
use crate::geometry::Area;
use crate::{Cell, Map, Size};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Visit {
    cell: Cell,
    cost: u32,
    /// The visit that it was reached from, and how.
    via: Option<(u32, Step)>,
}

/// The cheapest way to each cell that a unit can reach.
#[derive(Clone, Debug)]
pub struct Reachable {
    area: Area,
    /// For each cell of the area, its position in `visits`.
    visit_of: Vec<u32>,
    visits: Vec<Visit>,
}

impl Reachable {
    /// The cost of the cheapest path to a cell.
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        self.visit(cell).map(|visit| visit.cost)
    }

    /// The steps of that path.
    pub fn path(&self, cell: Cell) -> Option<Vec<Step>> {
        let back = std::iter::successors(self.visit(cell)?.via, |&(previous, _)| self.visits[previous as usize].via);
        let mut steps: Vec<Step> = back.map(|(_, step)| step).collect();
        steps.reverse();
        Some(steps)
    }

    /// Each cell reached, with its cost.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.visits.iter().map(|visit| (visit.cell, visit.cost))
    }

    fn visit(&self, cell: Cell) -> Option<&Visit> {
        self.visits.get(self.visit_of[self.area.index(cell)?] as usize)
    }

    /// Keeps a visit if it is the cheapest to its cell so far, and returns its position.
    #[inline]
    fn keep_if_cheaper(&mut self, visit: Visit) -> Option<u32> {
        let position = &mut self.visit_of[self.area.index(visit.cell)?];
        match self.visits.get_mut(*position as usize) {
            Some(known) if known.cost <= visit.cost => return None,
            Some(known) => *known = visit,
            None => {
                *position = self.visits.len() as u32;
                self.visits.push(visit);
            }
        }
        Some(*position)
    }
}

/// Some of a map's cells.
#[derive(Clone, Debug)]
pub struct CellSet {
    size: Size,
    members: Vec<bool>,
}

impl CellSet {
    /// Whether a cell is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.size.index(cell).is_some_and(|index| self.members[index])
    }

    /// The cells in the set, column by column.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().zip(&self.members).filter(|(_, is_member)| **is_member).map(|(cell, _)| cell)
    }
}

impl Map {
    /// Every cell that can be reached for at most `budget`, keeping out of those that are `occupied`.
    pub fn reachable(&self, from: &[Cell], budget: u32, occupied: impl Fn(Cell) -> bool) -> Reachable {
        self.search(from, budget, None, occupied)
    }

    /// The cheapest path between two cells, keeping out of those that are `occupied`.
    pub fn path(&self, from: Cell, to: Cell, occupied: impl Fn(Cell) -> bool) -> Option<Vec<Step>> {
        if !self.size().contains(to) {
            return None;
        }
        self.search(&[from], u32::MAX, Some(to), occupied).path(to)
    }

    /// Dijkstra's search, or A* when there is a goal.
    fn search(&self, from: &[Cell], budget: u32, goal: Option<Cell>, occupied: impl Fn(Cell) -> bool) -> Reachable {
        let cheapest = self.tiles().cheapest_step();
        let area = match *from {
            [only] => Area::around(self.size(), only, only, (budget / cheapest).min(Size::MAX_SIDE as u32) as i32),
            _ => Area::whole(self.size()),
        };
        let still_to_go =
            |cell: Cell| goal.map_or(0, |goal| (goal - cell).truncate().abs().max_element() as u32 * cheapest);
        let mut found = Reachable { area, visit_of: vec![UNREACHED; area.volume()], visits: Vec::new() };
        let mut queue = BinaryHeap::new();
        for &cell in from {
            if let Some(position) = found.keep_if_cheaper(Visit { cell, cost: 0, via: None }) {
                queue.push(Reverse((still_to_go(cell), position)));
            }
        }
        while let Some(Reverse((estimate, position))) = queue.pop() {
            let Visit { cell, cost, .. } = found.visits[position as usize];
            if Some(cell) == goal {
                break;
            } else if estimate > cost + still_to_go(cell) {
                continue;
            }
            self.for_each_step(cell, true, |step| {
                if step.cost > budget - cost || occupied(step.to) {
                    return;
                }
                let visit = Visit { cell: step.to, cost: cost + step.cost, via: Some((position, step)) };
                if let Some(next) = found.keep_if_cheaper(visit) {
                    queue.push(Reverse((visit.cost + still_to_go(visit.cell), next)));
                }
            });
        }
        found
    }

    /// The cells that a unit can walk to from here and also walk back from.
    pub fn connected(&self, from: Cell) -> CellSet {
        let size = self.size();
        let mut members = vec![false; size.volume()];
        let Some(start) = size.index(from) else { return CellSet { size, members } };

        // Flood outwards, chaining each cell's incoming steps so that the flood back needs no rules.
        let mut last_arrival = vec![UNREACHED; size.volume()];
        let mut arrivals: Vec<(u32, u32)> = Vec::new();
        let mut frontier = vec![(from, start)];
        while let Some((cell, source)) = frontier.pop() {
            self.for_each_step(cell, false, |step| {
                let Some(target) = size.index(step.to) else { return };
                if last_arrival[target] == UNREACHED && target != start {
                    frontier.push((step.to, target));
                }
                arrivals.push((source as u32, last_arrival[target]));
                last_arrival[target] = arrivals.len() as u32 - 1;
            });
        }
        members[start] = true;
        let mut frontier = vec![start];
        while let Some(target) = frontier.pop() {
            let mut arrival = last_arrival[target];
            while let Some(&(source, earlier)) = arrivals.get(arrival as usize) {
                if !members[source as usize] {
                    members[source as usize] = true;
                    frontier.push(source as usize);
                }
                arrival = earlier;
            }
        }
        CellSet { size, members }
    }
}

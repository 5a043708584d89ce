//! Places that are joined by passages, and how many separate ways lead from one to another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Places are numbered from 0.
pub(crate) struct PassageGraph {
    neighbours: Vec<Vec<usize>>,
    passages: usize,
}

impl PassageGraph {
    pub fn new(places: usize) -> Self {
        Self { neighbours: vec![Vec::new(); places], passages: 0 }
    }

    /// Two places have at most one passage between them.
    pub fn join(&mut self, one: usize, other: usize) {
        if one != other && !self.neighbours[one].contains(&other) {
            self.neighbours[one].push(other);
            self.neighbours[other].push(one);
            self.passages += 1;
        }
    }

    /// They must be joined.
    pub fn part(&mut self, one: usize, other: usize) {
        self.neighbours[one].retain(|&place| place != other);
        self.neighbours[other].retain(|&place| place != one);
        self.passages -= 1;
    }

    /// How many passages could be closed without dividing it.
    pub fn loops(&self) -> usize {
        (self.passages + 1).saturating_sub(self.neighbours.len())
    }

    /// Whether so many routes join two places without sharing a passage. Each search sees at most `reach` places.
    pub fn has_routes(&self, from: usize, to: usize, routes: u8, reach: usize) -> bool {
        let mut taken: BTreeSet<[usize; 2]> = BTreeSet::new();
        for _ in 0..routes {
            let mut came_from = BTreeMap::from([(from, from)]);
            let mut waiting = VecDeque::from([from]);
            while !came_from.contains_key(&to) {
                if came_from.len() > reach {
                    return false;
                }
                let Some(place) = waiting.pop_front() else { return false };
                for &next in &self.neighbours[place] {
                    if !taken.contains(&[place, next]) && !came_from.contains_key(&next) {
                        came_from.insert(next, place);
                        waiting.push_back(next);
                    }
                }
            }
            // To go back along an earlier route is to swap ends with it.
            let mut place = to;
            while place != from {
                let earlier = came_from[&place];
                if !taken.remove(&[place, earlier]) {
                    taken.insert([earlier, place]);
                }
                place = earlier;
            }
        }
        true
    }
}

//! Nodes and links worked out from a block's walking rules.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Map, MarkerKind, Side};
use rayon::prelude::*;

use super::walking::{BlockWalker, Reach};
use super::{Node, Routes, UnitSize};
use crate::formats::RouteNode;

/// Patrol nodes are about this many cells apart.
const SPACING: i32 = 5;
/// A node is given so many links, and more only where that joins two parts of the routes.
const USUAL_LINKS: usize = 2;
/// The spawn priority of a node that was marked by hand, out of 10.
const MARKED_PRIORITY: u8 = 8;

/// Squared, and with a level as three cells.
pub(super) fn apart(one: Cell, other: Cell) -> i32 {
    one.plan_distance_squared(other) + (3 * (one.z - other.z)).pow(2)
}

fn middle_of_patch(cell: Cell) -> Cell {
    Cell::new(cell.x / SPACING * SPACING + SPACING / 2, cell.y / SPACING * SPACING + SPACING / 2, cell.z)
}

impl Node {
    /// Scouts start in the open, soldiers indoors and leaders upstairs.
    fn suited_to(cell: Cell, map: &Map, large_ground: &BTreeSet<Cell>) -> Self {
        let indoors = if cell.z > 0 { Self::LEADER } else { Self::SOLDIER };
        Self {
            rank: if map.is_indoors(cell) { indoors } else { 0 },
            is_small_only: !large_ground.contains(&cell),
            ..Self::new(cell)
        }
    }

    fn mark(&mut self, kind: Option<MarkerKind>) {
        self.spawn_priority = if kind.is_some() { MARKED_PRIORITY } else { 0 };
        if kind == Some(MarkerKind::Landing) {
            self.rank = Self::XCOM;
        } else if kind.is_some() && self.rank == Self::XCOM {
            self.rank = 0;
        }
    }
}

fn large_ground(map: &Map) -> BTreeSet<Cell> {
    BlockWalker { map, size: UnitSize::Large }.open_ground()
}

impl Routes {
    /// Adds a node that is linked to the nearest that can be walked to and from.
    pub fn add(&mut self, cell: Cell, map: &Map) {
        let new = self.nodes.len();
        self.nodes.push(Node::suited_to(cell, map, &large_ground(map)));
        let reach = BlockWalker { map, size: UnitSize::Small }.reach([cell]);
        let ground = map.connected(cell);
        let is_near = |&old: &usize| {
            self.nodes[old].has_room()
                && self.nodes[old].is_for(UnitSize::Small)
                && ground.contains(self.nodes[old].cell)
        };
        let mut near: Vec<usize> = (0..new).filter(is_near).collect();
        near.sort_by_key(|&old| reach.get(&self.nodes[old].cell));
        for old in near.into_iter().take(USUAL_LINKS) {
            self.toggle_link(new, old);
        }
    }

    /// Gives a node to each spawn marker, and to each patch of ground that has none which such a unit can use.
    pub fn suggest_nodes(&mut self, map: &Map, size: UnitSize) {
        let walker = BlockWalker { map, size };
        let large_ground = large_ground(map);
        // The craft brings the squad, so a landing zone needs no nodes of its own.
        for marker in map.markers.iter().filter(|marker| marker.kind == MarkerKind::Spawn) {
            if walker.can_stand(marker.cell) && self.at(marker.cell).is_none() {
                self.nodes
                    .push(Node { spawn_priority: MARKED_PRIORITY, ..Node::suited_to(marker.cell, map, &large_ground) });
            }
        }
        let patch = |cell: Cell| (middle_of_patch(cell), map.is_indoors(cell));
        let served: BTreeSet<_> =
            self.nodes.iter().filter(|node| node.is_for(size)).map(|node| patch(node.cell)).collect();
        let mut patches: BTreeMap<(Cell, bool), Vec<Cell>> = BTreeMap::new();
        for cell in
            walker.open_ground().into_iter().filter(|&cell| self.at(cell).is_none() && !served.contains(&patch(cell)))
        {
            patches.entry(patch(cell)).or_default().push(cell);
        }
        let room = RouteNode::MAX_NODES.saturating_sub(self.nodes.len());
        // A doorstep or the top of some stairs is no place to stop.
        for ((middle, _), cells) in patches.into_iter().filter(|(_, cells)| cells.len() > 2).take(room) {
            let best = cells.into_iter().min_by_key(|&cell| (map.standing_height(cell), apart(cell, middle)));
            self.nodes.extend(best.map(|cell| Node::suited_to(cell, map, &large_ground)));
        }
    }

    /// Where such a unit can walk from each node that it can use.
    pub(super) fn reaches(&self, walker: BlockWalker<'_>) -> Vec<Reach> {
        self.nodes
            .par_iter()
            .map(|node| if node.is_for(walker.size) { walker.reach([node.cell]) } else { Reach::new() })
            .collect()
    }

    /// Joins the nodes that such a unit can walk between, the nearest first, and gives each side an exit.
    pub fn suggest_links(&mut self, map: &Map, size: UnitSize) {
        let walker = BlockWalker { map, size };
        let reaches = self.reaches(walker);
        let count = self.nodes.len();
        for side in Side::ALL {
            let steps = |node: usize| {
                reaches[node].iter().filter(|(cell, _)| walker.touches(**cell, side)).map(|(_, &steps)| steps).min()
            };
            let nearest = (0..count)
                .filter(|&node| self.nodes[node].has_room())
                .filter_map(|node| Some((steps(node)?, node)))
                .min();
            if let Some((_, node)) = nearest
                && !self.nodes.iter().any(|node| node.is_for(size) && node.exits.contains(&side))
            {
                self.nodes[node].exits.push(side);
            }
        }
        let steps = |from: usize, to: usize| reaches[from].get(&self.nodes[to].cell).copied();
        let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        let mut pairs: Vec<_> =
            pairs.filter_map(|(one, other)| Some((steps(one, other)? + steps(other, one)?, one, other))).collect();
        let is_linked = |routes: &Self, one: usize, other: usize| {
            routes.nodes[one].links.contains(&other) || routes.nodes[other].links.contains(&one)
        };
        pairs.sort_by_key(|&(steps, one, other)| (!is_linked(self, one, other), steps));
        let mut parts: Vec<usize> = (0..count).collect();
        for (steps, one, other) in pairs {
            let are_lonely = [one, other].iter().all(|&node| self.nodes[node].links.len() < USUAL_LINKS)
                && steps <= 4 * SPACING as u32;
            let is_wanted = parts[one] != parts[other] || are_lonely;
            if is_linked(self, one, other) || (is_wanted && self.toggle_link(one, other)) {
                let [kept, joined] = [parts[one], parts[other]];
                for part in parts.iter_mut().filter(|part| **part == joined) {
                    *part = kept;
                }
            }
        }
    }

    /// Follows the markers that were moved, added or removed by themselves. `imported` are those that the block came with.
    pub(crate) fn follow_markers(
        &mut self,
        imported: &BTreeMap<Cell, MarkerKind>,
        now: &BTreeMap<Cell, MarkerKind>,
        map: &Map,
    ) {
        let own = self.markers();
        let cells: BTreeSet<Cell> = imported.keys().chain(now.keys()).copied().collect();
        let changed =
            cells.into_iter().filter(|cell| imported.get(cell) != now.get(cell) && own.get(cell) != now.get(cell));
        let (marked, mut cleared): (Vec<Cell>, Vec<Cell>) = changed.partition(|cell| now.contains_key(cell));
        let walkers_at = |routes: &Self, cell: Cell| -> Vec<usize> {
            (0..routes.nodes.len())
                .filter(|&node| routes.nodes[node].cell == cell && !routes.nodes[node].is_flying_only)
                .collect()
        };
        for cell in marked {
            if walkers_at(self, cell).is_empty() {
                let same_kind = (0..cleared.len()).filter(|&old| own.get(&cleared[old]) == now.get(&cell));
                if let Some(nearest) = same_kind.min_by_key(|&old| apart(cleared[old], cell)) {
                    for node in walkers_at(self, cleared.remove(nearest)) {
                        self.move_to(node, cell);
                    }
                    continue;
                }
                self.add(cell, map);
            }
            for node in walkers_at(self, cell) {
                self.nodes[node].mark(now.get(&cell).copied());
            }
        }
        for cell in cleared {
            for node in walkers_at(self, cell) {
                self.nodes[node].mark(None);
            }
        }
    }

    /// After a block has shrunk. A node that is left outside comes to the rim, and nobody spawns there.
    pub(crate) fn keep_within(&mut self, size: loftworks_voxel::Size) {
        for node in self.nodes.iter_mut().filter(|node| !size.contains(node.cell)) {
            node.cell = node.cell.vector().clamp(glam::IVec3::ZERO, size.vector() - 1).into();
            node.spawn_priority = 0;
        }
    }
}

//! What is wrong with a block's routes.

use std::fmt;

use loftworks_voxel::{Cell, Map};

use super::walking::BlockWalker;
use super::{MAX_LINKS, Routes, UnitSize};

/// A fault of one node, which is given by its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteFinding {
    /// No walk leads from it to a node that it is linked to.
    UnwalkableLink(Cell, Cell),
    /// Units spawn there, and cannot stand.
    NoFooting(Cell),
    /// Units spawn there, and cannot walk to the block's rim.
    ShutIn(Cell),
    /// It has more links and exits than the game's file holds.
    TooManyLinks(Cell),
}

impl RouteFinding {
    /// That of its node.
    pub fn cell(self) -> Cell {
        match self {
            Self::UnwalkableLink(cell, _) | Self::NoFooting(cell) | Self::ShutIn(cell) | Self::TooManyLinks(cell) => {
                cell
            }
        }
    }
}

impl fmt::Display for RouteFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnwalkableLink(from, to) => write!(f, "the link from {from} to {to} cannot be walked"),
            Self::NoFooting(cell) => write!(f, "the spawn at {cell} has no room to stand"),
            Self::ShutIn(cell) => write!(f, "the spawn at {cell} has no way out"),
            Self::TooManyLinks(cell) => write!(f, "the node at {cell} has over {MAX_LINKS} links"),
        }
    }
}

impl Routes {
    /// For walkers of one size. A walk may leave the block and come back.
    pub fn findings(&self, map: &Map, size: UnitSize) -> Vec<RouteFinding> {
        let walker = BlockWalker { map, size };
        let entered = walker.reach(walker.rim());
        let mut findings = Vec::new();
        for (node, reach) in self.nodes.iter().zip(self.reaches(walker)) {
            if node.links.len() + node.exits.len() > MAX_LINKS {
                findings.push(RouteFinding::TooManyLinks(node.cell));
            }
            if !node.is_for(size) {
                continue;
            }
            let gets_out = reach.keys().any(|&cell| walker.is_on_rim(cell));
            if node.spawn_priority > 0 && !walker.can_stand(node.cell) {
                findings.push(RouteFinding::NoFooting(node.cell));
            } else if node.spawn_priority > 0 && !gets_out {
                findings.push(RouteFinding::ShutIn(node.cell));
            }
            for target in node.links.iter().map(|&target| &self.nodes[target]).filter(|target| target.is_for(size)) {
                if !(reach.contains_key(&target.cell) || (gets_out && entered.contains_key(&target.cell))) {
                    findings.push(RouteFinding::UnwalkableLink(node.cell, target.cell));
                }
            }
        }
        findings
    }
}

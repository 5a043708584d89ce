//! Routes from an RMP file's nodes, and back.

use loftworks_mapgen::EntityPlacement;
use loftworks_voxel::{Side, Size};

use super::{MAX_LINKS, Node, RANKS, Routes};
use crate::formats::{RouteLink, RouteNode};

fn name_of(number: usize) -> String {
    format!("node_{number}")
}

pub(crate) fn entities(nodes: &[RouteNode], size: Size) -> Vec<EntityPlacement> {
    Routes::read(nodes, size).among(&[])
}

impl Routes {
    /// As in the game, a node outside the block counts for nothing, and nor do the links to it.
    pub(crate) fn read(written: &[RouteNode], size: Size) -> Self {
        let inside: Vec<usize> =
            (0..written.len()).filter(|&number| size.contains(written[number].cell(size.levels()))).collect();
        let node = |&number: &usize| {
            let one = &written[number];
            let targets =
                one.links.iter().map(|link| usize::from(link.target)).filter(|&target| target < RouteNode::MAX_NODES);
            Node {
                name: Some(name_of(number)),
                cell: one.cell(size.levels()),
                links: targets.filter_map(|target| inside.binary_search(&target).ok()).collect(),
                exits: Side::ALL
                    .into_iter()
                    .filter(|&side| one.links.iter().any(|link| link.target == RouteLink::exit(side).target))
                    .collect(),
                rank: if usize::from(one.rank) < RANKS.len() { one.rank } else { 0 },
                is_small_only: one.unit_type & RouteNode::SMALL_ONLY != 0,
                is_flying_only: one.is_for_flyers(),
                spawn_priority: one.spawn_priority,
                patrol_priority: one.patrol_priority,
                base_target: one.base_target,
            }
        };
        Self { nodes: inside.iter().map(node).collect() }
    }

    /// Whether the game's file can hold them.
    pub(crate) fn fit(&self) -> bool {
        self.nodes.len() <= RouteNode::MAX_NODES
            && self.nodes.iter().all(|node| node.links.len() + node.exits.len() <= MAX_LINKS)
    }

    /// For a block of so many levels. A node keeps the bytes that mean nothing here of the one that it was imported as.
    pub(crate) fn written(&self, imported: &[RouteNode], levels: i32) -> Vec<RouteNode> {
        let number_of = |node: &Node| (0..imported.len()).find(|&number| node.name == Some(name_of(number)));
        let numbers: Vec<Option<usize>> = self.nodes.iter().map(number_of).collect();
        let mut written = Vec::new();
        for (node, number) in self.nodes.iter().zip(&numbers) {
            let new = RouteNode::new(node.cell, levels);
            let old = number.map_or(&new, |number| &imported[number]);
            let mut links = Vec::new();
            for &target in &node.links {
                let distance = super::suggest::apart(node.cell, self.nodes[target].cell).isqrt().min(255) as u8;
                let kept = old.links.iter().position(|link| Some(usize::from(link.target)) == numbers[target]);
                let link = kept.map_or(RouteLink { distance, ..RouteLink::UNUSED }, |slot| old.links[slot]);
                links.push((kept, RouteLink { target: target as u8, ..link }));
            }
            for exit in node.exits.iter().map(|&side| RouteLink::exit(side)) {
                let kept = old.links.iter().position(|link| link.target == exit.target);
                links.push((kept, kept.map_or(exit, |slot| old.links[slot])));
            }
            let bit = |is_set: bool, bit: u8| if is_set { bit } else { 0 };
            let other_bits = old.unit_type & !(RouteNode::FLYERS_ONLY | RouteNode::SMALL_ONLY);
            written.push(RouteNode {
                spare: old.spare,
                links: in_slots(links, old),
                unit_type: other_bits
                    | bit(node.is_flying_only, RouteNode::FLYERS_ONLY)
                    | bit(node.is_small_only, RouteNode::SMALL_ONLY),
                rank: if node.rank == 0 && usize::from(old.rank) >= RANKS.len() { old.rank } else { node.rank },
                spawn_priority: node.spawn_priority,
                patrol_priority: node.patrol_priority,
                base_target: node.base_target,
                ..new.clone()
            });
        }
        written
    }
}

/// Each link stays in the slot that it had, if any.
fn in_slots(mut links: Vec<(Option<usize>, RouteLink)>, old: &RouteNode) -> [RouteLink; MAX_LINKS] {
    let is_free = |link: &RouteLink| link.target == RouteLink::UNUSED.target;
    let mut slots = old.links.map(|link| if is_free(&link) { link } else { RouteLink::UNUSED });
    links.sort_by_key(|(slot, _)| slot.is_none());
    for (kept, link) in links {
        if let Some(slot) = kept.filter(|&slot| is_free(&slots[slot])).or_else(|| slots.iter().position(is_free)) {
            slots[slot] = link;
        }
    }
    slots
}

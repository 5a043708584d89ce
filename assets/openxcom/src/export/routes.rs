//! Route nodes: made from a section's walkable ground, or edited to match its markers.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Map, MarkerKind, Side, Size, Slot, Tile};

use crate::formats::{RouteLink, RouteNode};

/// Patrol nodes are about this many cells apart.
const SPACING: i32 = 5;
/// The links that a node starts by itself, which leaves room for others' and for exits.
const OWN_LINKS: usize = 2;

/// In cells.
const LEAST_GROUND: usize = 20;

fn apart(one: Cell, other: Cell) -> i32 {
    one.plan_distance_squared(other) + (3 * (one.z - other.z)).pow(2)
}

/// The game spawns units at nodes, and has none for objectives.
pub(super) fn spawns(map: &Map) -> BTreeMap<Cell, MarkerKind> {
    map.markers.iter().filter(|marker| marker.kind != MarkerKind::Objective).map(|one| (one.cell, one.kind)).collect()
}

/// The game has no footing on a ladder's top, or on something that bridges an impassable floor.
fn bears_in_game(map: &Map, cell: Cell) -> bool {
    let has_footing = cell.z == 0 || map.standing_height(cell) > 0;
    map.can_stand(cell) && map.tile(cell.at(Slot::Floor)).map_or(has_footing, Tile::is_passable)
}

/// Joins a node to the nearest of those before it that can be walked to.
fn join(nodes: &mut [RouteNode], new: usize, map: &Map, levels: i32) {
    let cell = nodes[new].cell(levels);
    let ground = map.connected(cell);
    let has_room = |node: &RouteNode| node.links.contains(&RouteLink::UNUSED);
    let mut near: Vec<usize> =
        (0..new).filter(|&old| has_room(&nodes[old]) && ground.contains(nodes[old].cell(levels))).collect();
    near.sort_by_key(|&old| apart(cell, nodes[old].cell(levels)));
    for old in near.into_iter().take(OWN_LINKS) {
        let distance = apart(cell, nodes[old].cell(levels)).isqrt().min(u8::MAX.into()) as u8;
        nodes[new].link(RouteLink { target: old as u8, distance, ..RouteLink::UNUSED });
        nodes[old].link(RouteLink { target: new as u8, distance, ..RouteLink::UNUSED });
    }
}

/// The cells that can be walked to from the rim of the ground, and back. A strip of rim by itself may be walled in by the
/// next block, so it does not count.
fn open_ground(map: &Map) -> BTreeSet<Cell> {
    let size = map.size();
    let is_on_rim = |cell: &Cell| cell.z == 0 && Side::ALL.into_iter().any(|side| !size.contains(cell.beside(side)));
    let mut seen = BTreeSet::new();
    let mut open = BTreeSet::new();
    for start in size.cells().filter(is_on_rim).filter(|&cell| map.can_stand(cell)) {
        if !seen.contains(&start) {
            let ground: Vec<Cell> = map.connected(start).iter().collect();
            seen.extend(ground.iter().copied());
            if ground.len() >= LEAST_GROUND {
                open.extend(ground);
            }
        }
    }
    open
}

/// A node for each spawn and for each patch of ground, and a way out on each side. None if there are too many spawns.
pub(super) fn generated(map: &Map, levels: i32) -> Option<Vec<RouteNode>> {
    // The craft brings the squad, so a landing zone needs no nodes of its own.
    let spawns: BTreeSet<Cell> = spawns(map)
        .into_iter()
        .filter(|&(cell, kind)| kind == MarkerKind::Spawn && bears_in_game(map, cell))
        .map(|(cell, _)| cell)
        .collect();
    let mut patches: BTreeMap<Cell, Cell> = BTreeMap::new();
    for cell in open_ground(map).into_iter().filter(|&cell| bears_in_game(map, cell)) {
        let middle =
            Cell::new(cell.x / SPACING * SPACING + SPACING / 2, cell.y / SPACING * SPACING + SPACING / 2, cell.z);
        let best = patches.entry(middle).or_insert(cell);
        *best = std::cmp::min_by_key(*best, cell, |&cell| (!spawns.contains(&cell), apart(cell, middle)));
    }
    let room = RouteNode::MAX_NODES.checked_sub(spawns.len())?;
    let patrols = patches.into_values().filter(|cell| !spawns.contains(cell)).take(room);
    let cells: BTreeSet<Cell> = patrols.chain(spawns.iter().copied()).collect();
    let mut nodes: Vec<RouteNode> = cells.iter().map(|&cell| RouteNode::new(cell, levels)).collect();
    for side in Side::ALL {
        let outwards = |node: &&mut RouteNode| node.cell(levels).vector().dot(side.offset());
        let grounded = nodes.iter_mut().filter(|node| node.cell(levels).z == 0);
        if let Some(outermost) = grounded.max_by_key(outwards) {
            outermost.link(RouteLink::exit(side));
        }
    }
    for (index, cell) in cells.iter().enumerate() {
        if spawns.contains(cell) {
            nodes[index].mark(Some(MarkerKind::Spawn));
        }
        join(&mut nodes, index, map, levels);
    }
    Some(nodes)
}

/// A node of a block that has changed its size. One that is left outside comes to the rim, so that links keep their
/// numbers, and nobody spawns there.
pub(super) fn moved(node: &RouteNode, from: Size, to: Size) -> RouteNode {
    let cell = node.cell(from.levels()).vector();
    let inside = cell.clamp(glam::IVec3::ZERO, to.vector() - 1);
    let RouteNode { x, y, from_top, .. } = RouteNode::new(inside.into(), to.levels());
    RouteNode { x, y, from_top, spawn_priority: if inside == cell { node.spawn_priority } else { 0 }, ..node.clone() }
}

/// Marks, clears and adds nodes where the markers are not as they were imported. None if there would be too many.
pub(super) fn edited(
    mut nodes: Vec<RouteNode>,
    before: &BTreeMap<Cell, MarkerKind>,
    map: &Map,
    levels: i32,
) -> Option<Vec<RouteNode>> {
    let after = spawns(map);
    let changed: BTreeSet<Cell> =
        before.keys().chain(after.keys()).copied().filter(|cell| before.get(cell) != after.get(cell)).collect();
    for cell in changed {
        let is_here = |node: &RouteNode| node.cell(levels) == cell && !node.is_for_flyers();
        if after.contains_key(&cell) && !nodes.iter().any(is_here) {
            let new = nodes.len();
            if new >= RouteNode::MAX_NODES {
                return None;
            }
            nodes.push(RouteNode::new(cell, levels));
            join(&mut nodes, new, map, levels);
        }
        for node in nodes.iter_mut().filter(|node| is_here(node)) {
            node.mark(after.get(&cell).copied());
        }
    }
    Some(nodes)
}

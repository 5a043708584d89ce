//! A block's nodes: those of its section, or else those that its walkable ground suggests.

use std::collections::BTreeMap;

use loftworks_mapgen::EntityPlacement;
use loftworks_voxel::{Cell, Map, MarkerKind, Size};

use crate::formats::{RouteLink, RouteNode};
use crate::notes::Notes;
use crate::source::BlockFiles;
use crate::{Routes, UnitSize};

/// The game spawns units at nodes, and has none for objectives.
fn spawns(map: &Map) -> BTreeMap<Cell, MarkerKind> {
    map.markers.iter().filter(|marker| marker.kind != MarkerKind::Objective).map(|one| (one.cell, one.kind)).collect()
}

/// The block that a section was imported from.
pub(super) struct ImportedRoutes<'a> {
    pub files: &'a BlockFiles,
    /// The section as it was then.
    pub map: &'a Map,
    /// Whether its nodes were made entities.
    pub has_entities: bool,
}

/// None if the game's file cannot hold them.
pub(super) fn nodes(
    name: &str,
    entities: &[EntityPlacement],
    map: &Map,
    size: Size,
    imported: Option<ImportedRoutes<'_>>,
    notes: &mut Notes,
) -> Option<Vec<RouteNode>> {
    let mut routes = Routes::of(entities);
    let mut markers = spawns(map);
    let mut known = Vec::new();
    if let Some(old) = &imported {
        let before = Routes::read(&old.files.nodes, old.files.cells.size());
        if routes.count() == 0 && !old.has_entities {
            routes = before.clone();
        }
        routes.follow_markers(&spawns(old.map), &markers, map);
        if routes == before && size == old.files.cells.size() {
            return Some(old.files.nodes.clone());
        }
        known = before.findings(old.map, UnitSize::Small);
    } else if routes.count() == 0 {
        routes.suggest_nodes(map, UnitSize::Small);
        routes.suggest_links(map, UnitSize::Small);
    } else {
        // The craft brings the squad, so a landing zone needs no nodes of its own.
        markers.retain(|_, kind| *kind == MarkerKind::Spawn);
        routes.follow_markers(&BTreeMap::new(), &markers, map);
    }
    routes.keep_within(size);
    if imported.is_some() || !entities.is_empty() {
        for finding in routes.findings(map, UnitSize::Small).into_iter().filter(|finding| !known.contains(finding)) {
            notes.add("routes", &format!("in {name}"), finding);
        }
    }
    let old_nodes = imported.as_ref().map_or(&[][..], |old| &old.files.nodes);
    let mut nodes = routes.written(old_nodes, size.levels());
    // The game ignores a node outside the block, but it is the author's.
    if imported.is_some_and(|old| old.files.cells.size() == size) {
        let outside = old_nodes.iter().filter(|node| !size.contains(node.cell(size.levels())));
        nodes.extend(outside.map(|node| RouteNode { links: [RouteLink::UNUSED; 5], ..node.clone() }));
    }
    if routes.fit() { Some(nodes) } else { None }
}

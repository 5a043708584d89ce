//! The ground that entities take up: what scatter leaves clear for them, and which must go when something lands on it.

use std::collections::BTreeSet;

use glam::IVec3;
use loftworks_voxel::{Cell, DataTypes, Entity, Map};

use crate::CellBox;

/// Its own cell, and each that its path crosses.
fn cells_along(entity: &Entity) -> Vec<Cell> {
    let mut cells = vec![entity.at];
    for (from, &to) in entity.points().zip(&entity.path) {
        let way = to - from;
        let steps = way.abs().max_element();
        cells.extend((1..=steps).map(|step| from + (2 * way * step + steps).div_euclid(IVec3::splat(2 * steps))));
    }
    cells
}

fn keeps_clear(entity: &Entity, types: &DataTypes) -> bool {
    types.kinds.get(&entity.kind).is_some_and(|kind| kind.keeps_clear)
}

/// Each entity's own cells and, if its kind asks, the ground within its box and along its path.
pub(crate) fn cells_kept_clear(entities: &[Entity], types: &DataTypes) -> BTreeSet<Cell> {
    let mut cells: BTreeSet<Cell> = entities.iter().flat_map(Entity::points).collect();
    for entity in entities.iter().filter(|entity| keeps_clear(entity, types)) {
        cells.extend(cells_along(entity));
        cells.extend(CellBox::between(entity.at, entity.far_corner()).lowest_level().cells());
    }
    cells
}

/// Removes the markers, entities and prefabs' properties that reach into a box. A zone that only overlaps it stays,
/// unless it must be kept clear.
pub(crate) fn clear_game_data(map: &mut Map, patch: CellBox) {
    map.markers.retain(|marker| !patch.contains(marker.cell));
    if map.entities().is_empty() && map.placed_sections().is_empty() {
        return;
    }
    let overlaps = |low: Cell, high: Cell| {
        low.vector().cmple(patch.far_corner().vector()).all() && patch.corner().vector().cmple(high.vector()).all()
    };
    let types = std::sync::Arc::clone(&map.data().types);
    map.retain_entities(|entity| match entity.size {
        Some(_) if keeps_clear(entity, &types) => !overlaps(entity.at, entity.far_corner()),
        Some(_) => !entity.extremes().all(|cell| patch.contains(cell)),
        None => !cells_along(entity).into_iter().any(|cell| patch.contains(cell)),
    });
    let placed = &mut map.data_mut().placed;
    placed.retain(|placed| !placed.prefab || !overlaps(placed.at, placed.at + (IVec3::from(placed.size) - 1)));
}

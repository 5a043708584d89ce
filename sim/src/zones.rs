//! Where a mission's units and items start: on the map's markers, or as far apart as it allows if it has too few.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Map, MarkerKind, Seed};

/// Cells tried in looking for an unmarked map's largest stretch of ground.
const PROBES: usize = 8;

pub(crate) struct Zones {
    pub sides: [Vec<Cell>; 2],
    pub objectives: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub(crate) struct CellsNeeded {
    pub attackers: usize,
    pub defenders: usize,
    pub items: usize,
}

impl Zones {
    /// None if there is no room for so many attackers, defenders and items.
    pub fn new(map: &Map, CellsNeeded { attackers, defenders, items }: CellsNeeded, seed: Seed) -> Option<Self> {
        let mut taken = BTreeSet::new();
        let mut landing = take_marked_cells(map, MarkerKind::Landing, &mut taken);
        let mut objectives = take_marked_cells(map, MarkerKind::Objective, &mut taken);
        let mut spawns = take_marked_cells(map, MarkerKind::Spawn, &mut taken);
        let mut dice = seed.dice("zones");
        dice.shuffle(&mut spawns);
        dice.shuffle(&mut objectives);

        if landing.len() < attackers || spawns.len() < defenders || objectives.len() < items {
            let origin = landing.first().copied().or_else(|| corner_of_widest_ground(map, seed))?;
            let connected = map.connected(origin);
            let mut free: Vec<(u32, Cell)> = map
                .reachable(&[origin], u32::MAX, |_| false)
                .iter()
                .filter(|&(cell, _)| connected.contains(cell) && !taken.contains(&cell))
                .map(|(cell, cost)| (cost, cell))
                .collect();
            free.sort_unstable();
            let mut free = free.into_iter().map(|(_, cell)| cell);
            landing.extend(free.by_ref().take(attackers.saturating_sub(landing.len())));
            // The rest are drawn from the furthest quarter, so that they are spread out.
            let more_objectives = items.saturating_sub(objectives.len());
            let more_spawns = defenders.saturating_sub(spawns.len());
            let far = (free.len() / 4).max(more_objectives + more_spawns);
            let mut far: Vec<Cell> = free.rev().take(far).collect();
            dice.shuffle(&mut far);
            let mut far = far.into_iter();
            objectives.extend(far.by_ref().take(more_objectives));
            spawns.extend(far.take(more_spawns));
        }
        if landing.len() < attackers || spawns.len() < defenders || objectives.len() < items {
            return None;
        }
        objectives.truncate(items);
        Some(Self { sides: [landing, spawns], objectives })
    }
}

/// The cells with one kind of marker that can be stood on and are not yet taken.
fn take_marked_cells(map: &Map, kind: MarkerKind, taken: &mut BTreeSet<Cell>) -> Vec<Cell> {
    let mut cells = Vec::new();
    for marker in &map.markers {
        if marker.kind == kind && map.can_stand(marker.cell) && taken.insert(marker.cell) {
            cells.push(marker.cell);
        }
    }
    cells
}

fn corner_of_widest_ground(map: &Map, seed: Seed) -> Option<Cell> {
    let mut footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
    seed.dice("ground").shuffle(&mut footings);
    let widest = footings.iter().take(PROBES).map(|&cell| map.connected(cell)).max_by_key(|set| set.iter().count())?;
    widest.iter().min_by_key(|cell| (cell.z, cell.x + cell.y))
}

//! Where a mission's units and items start: on the map's markers, or as far apart as it allows if it has too few.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Map, MarkerKind, Seed};

/// Places tried in looking for an unmarked map's largest stretch of ground.
const PROBES: usize = 8;

pub(crate) struct Zones {
    pub sides: [Vec<Cell>; 2],
    pub objectives: Vec<Cell>,
}

impl Zones {
    /// None if there is no room for so many attackers, defenders and items.
    pub fn new(map: &Map, [attackers, defenders, items]: [usize; 3], seed: Seed) -> Option<Self> {
        let mut taken = BTreeSet::new();
        let [mut landing, mut objectives, mut spawns] = [MarkerKind::Landing, MarkerKind::Objective, MarkerKind::Spawn]
            .map(|kind| {
                let cells = map.markers.iter().filter(|marker| marker.kind == kind).map(|marker| marker.cell);
                cells.filter(|&cell| map.can_stand(cell) && taken.insert(cell)).collect::<Vec<_>>()
            });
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
            let wanted = [items.saturating_sub(objectives.len()), defenders.saturating_sub(spawns.len())];
            let far = (free.len() / 4).max(wanted[0] + wanted[1]);
            let mut far: Vec<Cell> = free.rev().take(far).collect();
            dice.shuffle(&mut far);
            let mut far = far.into_iter();
            objectives.extend(far.by_ref().take(wanted[0]));
            spawns.extend(far.take(wanted[1]));
        }
        objectives.truncate(items);
        (landing.len() >= attackers && spawns.len() >= defenders && objectives.len() == items)
            .then_some(Self { sides: [landing, spawns], objectives })
    }
}

fn corner_of_widest_ground(map: &Map, seed: Seed) -> Option<Cell> {
    let mut footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
    seed.dice("ground").shuffle(&mut footings);
    let widest = footings.iter().take(PROBES).map(|&cell| map.connected(cell)).max_by_key(|set| set.iter().count())?;
    widest.iter().min_by_key(|cell| (cell.z, cell.x + cell.y))
}

//! Where a mission's units and items start: on the map's markers, or as far apart as it allows if it has too few.

use std::collections::BTreeSet;

use loftworks_voxel::{Body, Cell, Entity, Map, MarkerKind, Seed, Tile};

use crate::rules::Zone;
use crate::{Mission, Team};

/// Cells tried in looking for an unmarked map's largest stretch of ground.
const PROBES: usize = 8;
/// How far a zone reaches from an objective marker, and from a landing marker or an entity with no box, in cells' walk.
const OBJECTIVE_ZONE: u32 = 3;
const MARKER_ZONE: u32 = 1;
/// A standoff is shortened until each defender has this many cells to choose from.
const CHOICES: usize = 25;
/// Within this many cells of an objective, its guards keep no standoff.
const AT_OBJECTIVE: i32 = 4;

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

    /// Free cells for civilians, as near to the last objective as there are.
    pub fn shelter(&self, map: &Map, count: usize) -> Option<Vec<Cell>> {
        if count == 0 {
            return Some(Vec::new());
        }
        let Some(&site) = self.objectives.last() else { return Some(Vec::new()) };
        let is_taken = |cell: &Cell| {
            *cell != site && self.sides.iter().flatten().chain(&self.objectives).any(|taken| taken == cell)
        };
        let connected = map.connected(site);
        let mut cells = within_walk(map, &[site], count as u32 + OBJECTIVE_ZONE);
        cells.retain(|cell| connected.contains(*cell) && !is_taken(cell));
        cells.get(..count).map(<[Cell]>::to_vec)
    }

    /// Gives the defenders the mission's posts and the ground that they may roam, and keeps them at its standoff.
    pub fn widen_defence(&mut self, map: &Map, mission: &Mission, defenders: usize, civilians: &[Cell]) {
        if mission.posts.is_empty() && mission.roam == 0 && mission.standoff == 0 {
            return;
        }
        let [landing, spawns] = &self.sides;
        let distance =
            |cell: Cell| landing.iter().map(|landed| landed.plan_distance_squared(cell)).min().unwrap_or(0).isqrt();
        let nearest_spawn = spawns.iter().map(|&cell| distance(cell)).min().unwrap_or(0);
        let connected = map.connected(landing[0]);
        let mut sources = spawns.clone();
        sources.extend(posts(map, mission).map(|post| post.at).filter(|&cell| connected.contains(cell)));
        let is_taken =
            |cell: &Cell| landing.contains(cell) || self.objectives.contains(cell) || civilians.contains(cell);
        let mut cells = within_walk(map, &sources, mission.roam.into());
        cells.retain(|cell| {
            spawns.contains(cell) || (connected.contains(*cell) && !is_taken(cell) && distance(*cell) >= nearest_spawn)
        });

        let mut distances: Vec<i32> = cells.iter().map(|&cell| distance(cell)).collect();
        distances.sort_unstable();
        let room = (defenders * CHOICES).min(distances.len().div_ceil(2)).max(defenders);
        let standoff = distances[distances.len() - room].min(mission.standoff.into());
        let is_guard =
            |cell: Cell| self.objectives.iter().any(|site| site.plan_distance_squared(cell) <= AT_OBJECTIVE.pow(2));
        let is_seen = |cell: Cell| landing.iter().any(|&landed| map.sees(Body::standing(landed), Body::standing(cell)));
        cells.retain(|&cell| distance(cell) >= standoff || is_guard(cell));
        let mut hidden = cells.clone();
        hidden.retain(|&cell| distance(cell) >= mission.standoff.into() || !is_seen(cell));
        self.sides[Team::Defenders as usize] = if hidden.len() >= defenders { hidden } else { cells };
    }

    /// In order. The zone of a kind of entity that the map lacks is the landing zone.
    pub fn cells_of(&self, map: &Map, zone: &Zone) -> Vec<Cell> {
        let mut cells = Vec::new();
        match zone {
            Zone::Objective => cells = within_walk(map, self.objectives.last().copied().as_slice(), OBJECTIVE_ZONE),
            Zone::Entity(kind) => {
                for entity in map.entities_of(kind) {
                    cells.extend(ground_of(map, entity));
                }
            }
            Zone::Landing => {}
        }
        if cells.is_empty() {
            cells = within_walk(map, &self.sides[Team::Attackers as usize], MARKER_ZONE);
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

pub(crate) fn posts<'a>(map: &'a Map, mission: &'a Mission) -> impl Iterator<Item = &'a Entity> {
    map.entities().iter().filter(|entity| mission.posts.contains(&entity.kind))
}

/// The cells of an entity's box that can be stood on, or else those round its points.
fn ground_of(map: &Map, entity: &Entity) -> Vec<Cell> {
    let Some([width, depth, _]) = entity.size else {
        let points: Vec<Cell> = entity.points().filter(|&cell| map.can_stand(cell)).collect();
        return within_walk(map, &points, MARKER_ZONE);
    };
    let reach = width.saturating_add(depth).try_into().unwrap_or(u16::MAX);
    map.footings_near(entity.at, reach).filter(|&cell| entity.covers(cell)).collect()
}

/// The cells within so many plain steps of any of some, the nearest first.
fn within_walk(map: &Map, from: &[Cell], steps: u32) -> Vec<Cell> {
    // A half step more takes in the diagonals.
    let time = steps * u32::from(Tile::PLAIN_COST) + if steps > 0 { 2 } else { 0 };
    let mut cells: Vec<(Cell, u32)> = map.reachable(from, time, |_| false).iter().collect();
    cells.sort_by_key(|&(_, cost)| cost);
    cells.into_iter().map(|(cell, _)| cell).collect()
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

//! Chooses where both sides start, and so proves that a map can be played.

mod demands;

use loftworks_voxel::{Body, Cell, CellSet, Dice, Map, Marker, MarkerKind, Place};

pub(crate) use demands::{MarkerSupply, impossible_demands};

use crate::Deployment;

/// Landing markers this near to one of them make one zone, in cells.
pub(crate) const ZONE_RADIUS: i32 = 8;
/// Landing zones tried before the map is rejected.
const ZONES_TRIED: usize = 4;
/// Markers kept for each unit, so that a player or a mission has a choice.
const MARKERS_PER_UNIT: usize = 2;

/// The check that a map did not pass, and what it found.
#[derive(Debug)]
pub(crate) enum Unplayable {
    Floating(Place),
    /// Too few markers of a kind can be stood on, anywhere on the map.
    FewMarkers {
        kind: MarkerKind,
        found: usize,
    },
    SmallLandingZone {
        centre: Cell,
        found: usize,
    },
    TooNear {
        kind: MarkerKind,
        found: usize,
    },
    CrowdedObjectives {
        found: usize,
    },
    /// These cells and the landing zone cannot be walked between.
    CutOff {
        kind: MarkerKind,
        landing: Cell,
        cells: Vec<Cell>,
    },
    InSight {
        spawn: Cell,
    },
}

impl Unplayable {
    /// How near a landing zone came to passing.
    fn progress(&self) -> u8 {
        match self {
            Self::Floating(_) | Self::FewMarkers { .. } => 0,
            Self::SmallLandingZone { .. } => 1,
            Self::TooNear { .. } | Self::CrowdedObjectives { .. } => 2,
            Self::CutOff { .. } => 3,
            Self::InSight { .. } => 4,
        }
    }
}

impl Deployment {
    /// The kinds of marker that it asks for.
    pub(crate) fn kinds(self) -> impl Iterator<Item = MarkerKind> {
        let kinds = [MarkerKind::Landing, MarkerKind::Spawn, MarkerKind::Objective];
        kinds.into_iter().filter(move |&kind| self.needed(kind) > 0)
    }

    pub(crate) fn needed(self, kind: MarkerKind) -> usize {
        match kind {
            MarkerKind::Landing => self.landing.into(),
            MarkerKind::Spawn => self.spawns.into(),
            MarkerKind::Objective => self.objectives.into(),
            _ => 0,
        }
    }

    /// The least distance between two objectives, in cells.
    pub(crate) fn objective_gap(self) -> u16 {
        self.distance / 2
    }
}

/// Replaces the map's markers with one landing zone and the spawns and objectives that suit it.
pub(crate) fn deploy(map: &mut Map, deployment: Deployment, dice: &mut Dice) -> Result<(), Unplayable> {
    if let Some(&place) = map.floating().first() {
        return Err(Unplayable::Floating(place));
    }
    let mut markers: Vec<Marker> = map.markers.iter().copied().filter(|marker| map.can_stand(marker.cell)).collect();
    dice.shuffle(&mut markers);
    map.markers = MarkerChooser { map, deployment, markers }.choose()?;
    Ok(())
}

struct MarkerChooser<'a> {
    map: &'a Map,
    deployment: Deployment,
    /// Those that can be stood on, in random order.
    markers: Vec<Marker>,
}

struct LandingZone {
    centre: Cell,
    cells: Vec<Cell>,
    /// Every cell that can be walked to from it and back.
    connected: CellSet,
}

impl MarkerChooser<'_> {
    fn cells(&self, kind: MarkerKind) -> impl Iterator<Item = Cell> {
        self.markers.iter().filter(move |marker| marker.kind == kind).map(|marker| marker.cell)
    }

    fn choose(&self) -> Result<Vec<Marker>, Unplayable> {
        for kind in self.deployment.kinds() {
            let found = self.cells(kind).count();
            if found < self.deployment.needed(kind) {
                return Err(Unplayable::FewMarkers { kind, found });
            }
        }
        let mut nearest_miss = Unplayable::FewMarkers { kind: MarkerKind::Landing, found: 0 };
        for centre in self.cells(MarkerKind::Landing).take(ZONES_TRIED) {
            match self.choose_around(centre) {
                Ok(chosen) => return Ok(chosen),
                Err(miss) if miss.progress() > nearest_miss.progress() => nearest_miss = miss,
                Err(_) => {}
            }
        }
        Err(nearest_miss)
    }

    fn choose_around(&self, centre: Cell) -> Result<Vec<Marker>, Unplayable> {
        let zone = self.landing_zone(centre)?;
        let objectives = self.objectives(&zone)?;
        let spawns = self.spawns(&zone)?;
        let mut chosen = Vec::new();
        chosen.extend(zone.cells.iter().map(|&cell| Marker::new(MarkerKind::Landing, cell)));
        chosen.extend(spawns.iter().map(|&cell| Marker::new(MarkerKind::Spawn, cell)));
        chosen.extend(objectives.iter().map(|&cell| Marker::new(MarkerKind::Objective, cell)));
        for faced in self.markers.iter().filter(|marker| marker.facing.is_some()) {
            if let Some(marker) =
                chosen.iter_mut().find(|marker| marker.kind == faced.kind && marker.cell == faced.cell)
            {
                *marker = *faced;
            }
        }
        Ok(chosen)
    }

    fn landing_zone(&self, centre: Cell) -> Result<LandingZone, Unplayable> {
        let needed = self.deployment.needed(MarkerKind::Landing);
        let connected = self.map.connected(centre);
        let mut cells: Vec<Cell> = self
            .cells(MarkerKind::Landing)
            .filter(|&cell| is_in_zone(cell, centre) && connected.contains(cell))
            .collect();
        if cells.len() < needed {
            return Err(Unplayable::SmallLandingZone { centre, found: cells.len() });
        }
        cells.sort_by_key(|cell| cell.plan_distance_squared(centre));
        cells.truncate(MARKERS_PER_UNIT * needed);
        Ok(LandingZone { centre, cells, connected })
    }

    /// The marked cells that are far enough from a zone, and can be walked to from it and back.
    fn usable(&self, kind: MarkerKind, zone: &LandingZone) -> Result<Vec<Cell>, Unplayable> {
        let needed = self.deployment.needed(kind);
        let distance = self.deployment.distance.into();
        let far: Vec<Cell> =
            self.cells(kind).filter(|&cell| zone.cells.iter().all(|&start| are_apart(cell, start, distance))).collect();
        if far.len() < needed {
            return Err(Unplayable::TooNear { kind, found: far.len() });
        }
        let (reached, cut_off): (Vec<Cell>, Vec<Cell>) = far.iter().partition(|&&cell| zone.connected.contains(cell));
        if reached.len() < needed {
            return Err(Unplayable::CutOff { kind, landing: zone.centre, cells: cut_off });
        }
        Ok(reached)
    }

    fn objectives(&self, zone: &LandingZone) -> Result<Vec<Cell>, Unplayable> {
        let needed = self.deployment.needed(MarkerKind::Objective);
        let gap = self.deployment.objective_gap().into();
        let mut chosen: Vec<Cell> = Vec::new();
        for cell in self.usable(MarkerKind::Objective, zone)? {
            if chosen.len() < needed && chosen.iter().all(|&other| are_apart(cell, other, gap)) {
                chosen.push(cell);
            }
        }
        if chosen.len() < needed {
            return Err(Unplayable::CrowdedObjectives { found: chosen.len() });
        }
        Ok(chosen)
    }

    fn spawns(&self, zone: &LandingZone) -> Result<Vec<Cell>, Unplayable> {
        let needed = self.deployment.needed(MarkerKind::Spawn);
        let mut hidden = Vec::new();
        let mut seen = None;
        for cell in self.usable(MarkerKind::Spawn, zone)? {
            if hidden.len() == MARKERS_PER_UNIT * needed {
                break;
            }
            if zone.cells.iter().any(|&start| self.map.sees(Body::standing(start), Body::standing(cell))) {
                seen = Some(cell);
            } else {
                hidden.push(cell);
            }
        }
        match seen {
            Some(spawn) if hidden.len() < needed => Err(Unplayable::InSight { spawn }),
            _ => Ok(hidden),
        }
    }
}

fn is_in_zone(cell: Cell, centre: Cell) -> bool {
    !are_apart(cell, centre, ZONE_RADIUS + 1)
}

pub(crate) fn are_apart(one: Cell, other: Cell, distance: i32) -> bool {
    one != other && i64::from(one.plan_distance_squared(other)) >= i64::from(distance).pow(2)
}

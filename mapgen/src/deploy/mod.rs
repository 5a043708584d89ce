//! Chooses where both sides start, and so proves that a map can be played.

mod demands;
mod passages;

use loftworks_voxel::{Body, Cell, CellSet, Dice, Map, Marker, MarkerKind, Place};

pub(crate) use demands::{MarkerSupply, impossible_demands};

use self::passages::Passages;
use crate::footprint::{footprint, is_in_footprint};
use crate::{Deployment, Location, Requirement, Section};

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
    Unmet {
        requirement: &'static Requirement,
        found: usize,
    },
    /// The cell is a corner of the section's ground.
    Stranded(Cell),
    FewRoutes {
        kind: MarkerKind,
        needed: u8,
    },
    FewLoops {
        needed: usize,
        found: usize,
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
            Self::InSight { .. }
            | Self::Unmet { .. }
            | Self::Stranded(_)
            | Self::FewRoutes { .. }
            | Self::FewLoops { .. } => 4,
        }
    }
}

/// A section where it lies on a map.
pub(crate) struct LaidSection<'a> {
    pub section: &'a Section,
    /// On the level of its usual ground.
    pub corner: Cell,
    pub extent: [i32; 2],
    pub is_overlay: bool,
}

impl LaidSection<'_> {
    pub fn covers(&self, cell: Cell) -> bool {
        is_in_footprint([self.corner.x, self.corner.y], self.extent, [cell.x, cell.y])
    }

    pub fn ground(&self) -> impl Iterator<Item = Cell> {
        footprint([self.corner.x, self.corner.y], self.extent).map(|[x, y]| Cell::new(x, y, self.corner.z))
    }

    fn middle(&self) -> Cell {
        Cell::new(self.corner.x + self.extent[0] / 2, self.corner.y + self.extent[1] / 2, self.corner.z)
    }
}

/// Replaces the map's markers with one landing zone and the spawns and objectives that suit it.
pub(crate) fn deploy(
    map: &mut Map,
    location: &Location,
    deployment: Deployment,
    laid: &[LaidSection<'_>],
    dice: &mut Dice,
) -> Result<(), Unplayable> {
    if let Some(&place) = map.floating().first() {
        return Err(Unplayable::Floating(place));
    }
    let mut markers: Vec<Marker> = map.markers.iter().copied().filter(|marker| map.can_stand(marker.cell)).collect();
    dice.shuffle(&mut markers);
    map.markers = MarkerChooser { map, location, laid, deployment, markers }.choose()?;
    Ok(())
}

struct MarkerChooser<'a> {
    map: &'a Map,
    location: &'a Location,
    laid: &'a [LaidSection<'a>],
    deployment: Deployment,
    /// Those that can be stood on, in random order.
    markers: Vec<Marker>,
}

struct LandingZone {
    centre: Cell,
    cells: Vec<Cell>,
    /// Every cell that can be walked to from it and back.
    connected: CellSet,
    /// If the map is enclosed.
    passages: Option<Passages>,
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
        for centre in self.likely_centres().into_iter().take(ZONES_TRIED) {
            match self.choose_around(centre) {
                Ok(chosen) => return Ok(chosen),
                Err(miss) if miss.progress() > nearest_miss.progress() => nearest_miss = miss,
                Err(_) => {}
            }
        }
        Err(nearest_miss)
    }

    /// The sections that a requirement is about.
    fn sections_of(&self, requirement: &Requirement) -> Vec<&LaidSection<'_>> {
        self.laid.iter().filter(|laid| laid.section.answers_to(&requirement.within)).collect()
    }

    /// The landing markers, first those that lie where some are required and far from where others are.
    fn likely_centres(&self) -> Vec<Cell> {
        let mut centres: Vec<Cell> = self.cells(MarkerKind::Landing).collect();
        let far = i32::from(self.deployment.distance) + self.location.module / 2;
        let required: Vec<_> = self.deployment.require.iter().map(|one| (one.marker, self.sections_of(one))).collect();
        centres.sort_by_cached_key(|&centre| {
            let mut outside: usize = 0;
            let mut too_near: usize = 0;
            for (kind, sections) in &required {
                if *kind == MarkerKind::Landing {
                    outside += usize::from(!sections.iter().any(|laid| laid.covers(centre)));
                } else {
                    too_near += usize::from(!sections.iter().any(|laid| are_apart(laid.middle(), centre, far)));
                }
            }
            (outside, too_near)
        });
        centres
    }

    /// The first of some cells that will do for each requirement of a kind.
    fn required(
        &self,
        kind: MarkerKind,
        cells: &[Cell],
        will_do: impl Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>, Unplayable> {
        let mut chosen = Vec::new();
        for requirement in self.deployment.requirements(kind) {
            let sections = self.sections_of(requirement);
            let is_inside = |cell: &Cell| sections.iter().any(|laid| laid.covers(*cell));
            let fitting =
                cells.iter().copied().filter(|cell| is_inside(cell) && !chosen.contains(cell) && will_do(*cell));
            let found: Vec<Cell> = fitting.take(requirement.count as usize).collect();
            if found.len() < requirement.count as usize {
                return Err(Unplayable::Unmet { requirement, found: found.len() });
            }
            chosen.extend(found);
        }
        Ok(chosen)
    }

    /// Relief must leave at least a third of each section's ground within reach, and walls must leave their loops.
    fn check_ground(&self, zone: &LandingZone) -> Result<(), Unplayable> {
        for laid in self.laid.iter().filter(|laid| !laid.is_overlay && self.location.relief.is_some()) {
            let reached = laid.ground().filter(|&cell| zone.connected.contains(cell)).count();
            let is_mostly_reached = 3 * reached as i32 >= laid.extent[0] * laid.extent[1];
            if !is_mostly_reached && 3 * reached < laid.ground().filter(|&cell| self.map.can_stand(cell)).count() {
                return Err(Unplayable::Stranded(laid.corner));
            }
        }
        if let Some((enclosure, passages)) = self.location.enclosure.as_ref().zip(zone.passages.as_ref()) {
            let modules = self.map.size().width() * self.map.size().depth() / self.location.module.pow(2);
            let needed = enclosure.scaled(enclosure.loops, modules as usize);
            if passages.loops() < needed {
                return Err(Unplayable::FewLoops { needed, found: passages.loops() });
            }
        }
        Ok(())
    }

    fn choose_around(&self, centre: Cell) -> Result<Vec<Marker>, Unplayable> {
        let zone = self.landing_zone(centre)?;
        let objectives = self.objectives(&zone)?;
        let spawns = self.spawns(&zone)?;
        self.check_ground(&zone)?;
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
        cells.sort_by_key(|cell| cell.plan_distance_squared(centre));
        let mut spread: Vec<Cell> = Vec::new();
        for cell in cells {
            if self.deployment.spread == 0
                || spread.iter().all(|&other| are_apart(cell, other, self.deployment.spread.into()))
            {
                spread.push(cell);
            }
        }
        if spread.len() < needed {
            return Err(Unplayable::SmallLandingZone { centre, found: spread.len() });
        }
        let mut cells = self.required(MarkerKind::Landing, &spread, |_| true)?;
        spread.retain(|cell| !cells.contains(cell));
        cells.extend(spread);
        cells.truncate(MARKERS_PER_UNIT * needed);
        let passages =
            self.location.enclosure.as_ref().map(|_| Passages::new(self.map, &connected, self.location.module));
        Ok(LandingZone { centre, cells, connected, passages })
    }

    /// Whether an enclosed map has its routes from a zone to a marker: to each objective or, with none, each spawn.
    fn has_routes(&self, kind: MarkerKind, zone: &LandingZone, cell: Cell) -> bool {
        let is_held_to_it = kind == MarkerKind::Objective || self.deployment.needed(MarkerKind::Objective) == 0;
        let (Some(enclosure), Some(passages)) = (&self.location.enclosure, &zone.passages) else { return true };
        !is_held_to_it || passages.has_routes(zone.centre, cell, enclosure.routes)
    }

    fn few_routes(&self, kind: MarkerKind) -> Unplayable {
        Unplayable::FewRoutes { kind, needed: self.location.enclosure.as_ref().map_or(1, |enclosure| enclosure.routes) }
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
        let usable = self.usable(MarkerKind::Objective, zone)?;
        let has_routes = |cell: Cell| self.has_routes(MarkerKind::Objective, zone, cell);
        let mut chosen = self.required(MarkerKind::Objective, &usable, has_routes)?;
        let mut miss = None;
        for cell in usable {
            if chosen.len() < needed && chosen.iter().all(|&other| are_apart(cell, other, gap)) {
                if has_routes(cell) {
                    chosen.push(cell);
                } else {
                    miss = Some(self.few_routes(MarkerKind::Objective));
                }
            }
        }
        if chosen.len() < needed {
            return Err(miss.unwrap_or(Unplayable::CrowdedObjectives { found: chosen.len() }));
        }
        Ok(chosen)
    }

    fn spawns(&self, zone: &LandingZone) -> Result<Vec<Cell>, Unplayable> {
        let needed = self.deployment.needed(MarkerKind::Spawn);
        let usable = self.usable(MarkerKind::Spawn, zone)?;
        let is_seen = |cell| zone.cells.iter().any(|&start| self.map.sees(Body::standing(start), Body::standing(cell)));
        let has_routes = |cell: Cell| self.has_routes(MarkerKind::Spawn, zone, cell);
        let guards = self.required(MarkerKind::Spawn, &usable, |cell| !is_seen(cell) && has_routes(cell))?;
        // With any to spare, a battle might leave the required ones empty.
        let kept = if guards.is_empty() { MARKERS_PER_UNIT * needed } else { needed };
        let mut hidden = guards.clone();
        let mut miss = None;
        for cell in usable.into_iter().filter(|cell| !guards.contains(cell)) {
            if hidden.len() == kept {
                break;
            }
            if is_seen(cell) {
                miss = Some(Unplayable::InSight { spawn: cell });
            } else if has_routes(cell) {
                hidden.push(cell);
            } else {
                miss = Some(self.few_routes(MarkerKind::Spawn));
            }
        }
        match miss {
            Some(miss) if hidden.len() < needed => Err(miss),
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

//! Chooses where both sides start, and so proves that a map can be played.

use loftworks_voxel::{Body, Cell, Dice, Map, Marker, MarkerKind};
use serde::Serialize;

use crate::Deployment;

/// Landing markers this near to one another make one zone, in cells.
const ZONE_RADIUS: i32 = 8;
/// Landing zones tried before the map is rejected.
const ZONES_TRIED: usize = 4;
/// Markers kept for each unit, so that a player or a mission has a choice.
const PLACES_PER_UNIT: usize = 2;

/// Why an attempt at a map was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum Rejection {
    #[error("the sections could not be fitted round the lines")]
    Layout,
    #[error("an overlay found no section to lie on")]
    NoHost,
    #[error("a part floats")]
    Floating,
    #[error("too few landing markers lie together on connected ground")]
    NoLandingRoom,
    #[error("too few spawns or objectives are far enough from the landing zone")]
    TooClose,
    #[error("too few spawns or objectives can be walked to and back")]
    CutOff,
    #[error("too few spawns are out of sight of the landing zone")]
    InSight,
}

/// Replaces the map's markers with one landing zone and the spawns and objectives that suit it.
/// An error has a cell that shows the fault, if there is one.
pub(crate) fn deploy(map: &mut Map, zones: Deployment, dice: &mut Dice) -> Result<(), (Rejection, Option<Cell>)> {
    if let Some(place) = map.floating().first() {
        return Err((Rejection::Floating, Some(place.cell)));
    }
    let mut markers: Vec<Marker> = map.markers.iter().copied().filter(|marker| map.can_stand(marker.cell)).collect();
    dice.shuffle(&mut markers);
    let of_kind =
        |kind| markers.iter().filter(|marker| marker.kind == kind).map(|marker| marker.cell).collect::<Vec<_>>();
    let candidates = Candidates {
        landing: of_kind(MarkerKind::Landing),
        spawns: of_kind(MarkerKind::Spawn),
        objectives: of_kind(MarkerKind::Objective),
    };

    let mut furthest = (Rejection::NoLandingRoom, None);
    for &centre in candidates.landing.iter().take(ZONES_TRIED) {
        match candidates.around(map, zones, centre) {
            Ok(chosen) => {
                map.markers = chosen;
                return Ok(());
            }
            Err(rejection) => furthest = furthest.max((rejection, Some(centre))),
        }
    }
    Err(furthest)
}

/// Marked cells that can be stood on, in random order.
struct Candidates {
    landing: Vec<Cell>,
    spawns: Vec<Cell>,
    objectives: Vec<Cell>,
}

impl Candidates {
    fn around(&self, map: &Map, zones: Deployment, centre: Cell) -> Result<Vec<Marker>, Rejection> {
        let enough = |cells: Vec<Cell>, needed: u16, otherwise| {
            if cells.len() >= needed.into() { Ok(cells) } else { Err(otherwise) }
        };
        let apart = |one: Cell, other: Cell, distance: i32| {
            one != other && i64::from(one.plan_distance_squared(other)) >= i64::from(distance).pow(2)
        };
        let connected = map.connected(centre);

        let mut landing: Vec<Cell> = self
            .landing
            .iter()
            .copied()
            .filter(|&cell| !apart(cell, centre, ZONE_RADIUS + 1) && connected.contains(cell))
            .collect();
        landing.sort_by_key(|cell| cell.plan_distance_squared(centre));
        landing.truncate(PLACES_PER_UNIT * usize::from(zones.landing));
        let landing = enough(landing, zones.landing, Rejection::NoLandingRoom)?;

        let usable = |cells: &[Cell], needed: u16| {
            let far = cells
                .iter()
                .copied()
                .filter(|&cell| landing.iter().all(|&start| apart(cell, start, zones.distance.into())));
            let far = enough(far.collect(), needed, Rejection::TooClose)?;
            enough(far.into_iter().filter(|&cell| connected.contains(cell)).collect(), needed, Rejection::CutOff)
        };
        let mut objectives: Vec<Cell> = Vec::new();
        for cell in usable(&self.objectives, zones.objectives)? {
            if objectives.len() < zones.objectives.into()
                && objectives.iter().all(|&other| apart(cell, other, i32::from(zones.distance / 2)))
            {
                objectives.push(cell);
            }
        }
        let objectives = enough(objectives, zones.objectives, Rejection::TooClose)?;

        let is_hidden =
            |&cell: &Cell| landing.iter().all(|&start| !map.sees(Body::standing(start), Body::standing(cell)));
        let hidden = usable(&self.spawns, zones.spawns)?
            .into_iter()
            .filter(is_hidden)
            .take(PLACES_PER_UNIT * usize::from(zones.spawns));
        let spawns = enough(hidden.collect(), zones.spawns, Rejection::InSight)?;

        let kinds = [(MarkerKind::Landing, landing), (MarkerKind::Spawn, spawns), (MarkerKind::Objective, objectives)];
        Ok(kinds
            .into_iter()
            .flat_map(|(kind, cells)| cells.into_iter().map(move |cell| Marker::new(kind, cell)))
            .collect())
    }
}

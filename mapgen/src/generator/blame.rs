//! Traces a check that a map did not pass back to the section that is to blame.

use loftworks_voxel::{Cell, Map, MarkerKind, Place, Placement};

use super::Generator;
use crate::deploy::Unplayable;
use crate::failure::{Explanation, RejectedAttempt};
use crate::{Conflict, Deployment, Rejection, Remedy, Requirement, Section};

/// How many cut-off markers have the ground round them measured against the landing zone's.
const AREAS_COMPARED: usize = 4;

/// A cell of a map, and where it comes from.
struct TracedCell<'map> {
    on_map: Cell,
    placement: &'map Placement,
    in_section: Cell,
}

impl TracedCell<'_> {
    fn section(&self) -> String {
        self.placement.section.clone()
    }

    /// Points at this cell on the map and in its section.
    fn blame(&self, conflict: Conflict) -> Explanation {
        Explanation {
            at: Some([self.on_map.x, self.on_map.y]),
            remedies: vec![Remedy::OpenSection { section: self.section(), cell: self.in_section }],
            ..Explanation::of(vec![conflict])
        }
    }
}

/// A map that cannot be played, with what it was made from.
pub(super) struct RejectedMap<'a> {
    pub generator: &'a Generator,
    pub map: &'a Map,
    pub deployment: Deployment,
}

impl<'a> RejectedMap<'a> {
    pub fn explain(&self, unplayable: Unplayable) -> RejectedAttempt {
        let (cause, explanation) = match unplayable {
            Unplayable::Floating(place) => (Rejection::Floating, self.floating(place)),
            Unplayable::FewMarkers { kind: kind @ MarkerKind::Landing, found } => {
                (Rejection::NoLandingRoom, self.few_markers(kind, found))
            }
            Unplayable::FewMarkers { kind, found } => (Rejection::TooFewMarkers, self.few_markers(kind, found)),
            Unplayable::SmallLandingZone { centre, found } => {
                (Rejection::NoLandingRoom, self.small_landing_zone(centre, found))
            }
            Unplayable::TooNear { kind, found } => {
                let needed = self.deployment.needed(kind);
                let conflict = Conflict::TooNear { kind, needed, found, distance: self.deployment.distance };
                (Rejection::TooClose, Some(Explanation::of(vec![conflict])))
            }
            Unplayable::CrowdedObjectives { found } => {
                let needed = self.deployment.needed(MarkerKind::Objective);
                let conflict = Conflict::CrowdedObjectives { needed, found, gap: self.deployment.objective_gap() };
                (Rejection::TooClose, Some(Explanation::of(vec![conflict])))
            }
            Unplayable::CutOff { kind, landing, cells } => self.cut_off(kind, landing, &cells),
            Unplayable::InSight { spawn } => (Rejection::InSight, self.in_sight(spawn)),
            Unplayable::Unmet { requirement: Requirement { marker, within, count }, found } => {
                let conflict = Conflict::FewMarkersIn { kind: *marker, within: within.clone(), needed: *count, found };
                (Rejection::Requirement, Some(Explanation::of(vec![conflict])))
            }
            Unplayable::Stranded(cell) => {
                let blame = |traced: TracedCell<'_>| {
                    traced.blame(Conflict::Stranded { section: traced.section(), level: cell.z })
                };
                (Rejection::Stranded, self.trace(cell, |_, traced| !traced.placement.overlay).map(blame))
            }
            Unplayable::FewRoutes { kind, needed } => {
                (Rejection::FewRoutes, Some(Explanation::of(vec![Conflict::FewRoutes { kind, needed }])))
            }
            Unplayable::FewLoops { needed, found } => {
                (Rejection::FewRoutes, Some(Explanation::of(vec![Conflict::FewLoops { needed, found }])))
            }
        };
        RejectedAttempt { cause, explanation: explanation.unwrap_or_default() }
    }

    /// Of the sections that cover a cell, the last that `holds` the thing in question, or else the last.
    fn trace(&self, cell: Cell, holds: impl Fn(&Section, &TracedCell<'_>) -> bool) -> Option<TracedCell<'a>> {
        let covering = || {
            let sources = self.generator.sources_of(self.map, cell);
            sources.map(|(placement, in_section)| TracedCell { on_map: cell, placement, in_section })
        };
        let holder = covering().find(|traced| holds(self.generator.stamps[&traced.placement.section].bounds(), traced));
        holder.or_else(|| covering().next())
    }

    fn trace_marker(&self, kind: MarkerKind, cell: Cell) -> Option<TracedCell<'a>> {
        self.trace(cell, |section, traced| section.marked_cells(kind).any(|marked| marked == traced.in_section))
    }

    fn floating(&self, place: Place) -> Option<Explanation> {
        let own_place =
            |traced: &TracedCell<'_>| traced.in_section.at(traced.placement.orient.inverse().slot(place.slot));
        let traced =
            self.trace(place.cell, |section, traced| section.parts.iter().any(|&(own, _)| own == own_place(traced)))?;
        let tile = self.map.tile(place)?.name.clone();
        Some(traced.blame(Conflict::Floats { section: traced.section(), tile, place: own_place(&traced) }))
    }

    fn few_markers(&self, kind: MarkerKind, found: usize) -> Option<Explanation> {
        let blocked = self.map.markers.iter().find(|marker| marker.kind == kind && !self.map.can_stand(marker.cell));
        let Some(marker) = blocked else {
            let needed = self.deployment.needed(kind);
            return Some(Explanation::of(vec![Conflict::FewMarkers { kind, needed, found }]));
        };
        let traced = self.trace_marker(kind, marker.cell)?;
        Some(traced.blame(Conflict::NoFooting { kind, section: traced.section(), cell: traced.in_section }))
    }

    fn small_landing_zone(&self, centre: Cell, found: usize) -> Option<Explanation> {
        let traced = self.trace_marker(MarkerKind::Landing, centre)?;
        let needed = self.deployment.needed(MarkerKind::Landing);
        let section = traced.section();
        let mut explanation =
            traced.blame(Conflict::SmallLandingZone { section, cell: traced.in_section, needed, found });
        explanation.conflicts.extend(self.deployment.spread_conflict());
        Some(explanation)
    }

    fn in_sight(&self, spawn: Cell) -> Option<Explanation> {
        let traced = self.trace_marker(MarkerKind::Spawn, spawn)?;
        Some(traced.blame(Conflict::InSight { section: traced.section(), cell: traced.in_section }))
    }

    /// Of two cells that cannot be walked between, the one with less ground round it is shut in.
    fn cut_off(&self, kind: MarkerKind, landing: Cell, cells: &[Cell]) -> (Rejection, Option<Explanation>) {
        let area = |cell: Cell| self.map.connected(cell).iter().count();
        let landing_area = area(landing);
        if cells.iter().take(AREAS_COMPARED).any(|&cell| area(cell) > landing_area) {
            if let Some(explanation) = self.shut_in(MarkerKind::Landing, landing) {
                return (Rejection::LandingShutIn, Some(explanation));
            }
        } else if let Some(explanation) = cells.iter().take(AREAS_COMPARED).find_map(|&cell| self.shut_in(kind, cell)) {
            return (Rejection::CutOff, Some(explanation));
        }
        (Rejection::CutOff, Some(Explanation::of(vec![Conflict::Divided { kind, area: landing_area }])))
    }

    /// Blames a marker's section, unless a walk from the marker leads out of it.
    fn shut_in(&self, kind: MarkerKind, marker: Cell) -> Option<Explanation> {
        let traced = self.trace_marker(kind, marker)?;
        let mut area = 0;
        for cell in self.map.connected(marker).iter() {
            if !self.generator.covers(traced.placement, [cell.x, cell.y]) {
                return None;
            }
            area += 1;
        }
        Some(traced.blame(Conflict::ShutIn { kind, section: traced.section(), cell: traced.in_section, area }))
    }
}

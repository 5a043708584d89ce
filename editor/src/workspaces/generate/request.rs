//! Which map the designer has asked for, and what came of it.

use std::sync::Arc;

use loftworks_assets::Catalogue;
use loftworks_mapgen::{Failure, Generated, Generator, Rejection, Request, SolverStep};
use loftworks_sim::Setup;
use loftworks_voxel::{Map, Placement, Seed};

use crate::context::WorkspaceContext;
use crate::jobs::{self, Job, JobProgress};
use crate::theme;

/// The map that a new editor opens on.
const FIRST_SEED: Seed = Seed(3);

#[derive(Clone, Debug, PartialEq)]
pub struct MapRequest {
    pub location: String,
    pub seed: Seed,
    /// None takes the location's own.
    pub size: Option<[i32; 2]>,
    pub mission: Option<String>,
    /// The plan that is being drawn, which the map is to follow.
    pub plan: Option<usize>,
    /// The sections to keep at the next seed, and the map that they were chosen on.
    pub pins: Vec<Placement>,
    pub pinned_on: Option<PinnedLayout>,
    /// Those that this seed keeps. Pinning alone must not change the map.
    pub kept: Option<(Vec<Placement>, PinnedLayout)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PinnedLayout {
    size: [i32; 2],
    placements: Vec<Placement>,
}

impl Default for MapRequest {
    fn default() -> Self {
        Self {
            location: String::new(),
            seed: FIRST_SEED,
            size: None,
            mission: None,
            plan: None,
            pins: Vec::new(),
            pinned_on: None,
            kept: None,
        }
    }
}

pub struct MapResult {
    pub asked: MapRequest,
    pub generator: Arc<Generator>,
    pub size: [i32; 2],
    pub plan: Option<String>,
    pub steps: Vec<SolverStep>,
    pub warnings: Vec<String>,
    pub outcome: Result<Vec<Rejection>, Box<Failure>>,
    /// After a failure, what was in place.
    pub map: Option<Arc<Map>>,
}

/// The forms are beside the message, so it leaves files and lines to the Problems panel.
fn what_is_wrong(error: loftworks_assets::Error) -> String {
    match error {
        loftworks_assets::Error::Problems(problems) => {
            problems.iter().map(|problem| theme::message(&problem.message)).collect::<Vec<_>>().join("\n")
        }
        other => theme::message(other),
    }
}

impl MapRequest {
    pub fn gives_the_same_map(&self, other: &Self) -> bool {
        (&self.location, self.seed, self.size, &self.kept) == (&other.location, other.seed, other.size, &other.kept)
            && (&self.mission, self.plan) == (&other.mission, other.plan)
    }

    /// Whether its location, seed and size alone give its map.
    pub fn is_plain(&self) -> bool {
        self.kept.is_none() && self.mission.is_none() && self.plan.is_none()
    }

    /// A pinned section keeps its place, but its level is drawn again.
    pub fn pin_of(&self, placement: &Placement) -> Option<usize> {
        self.pins
            .iter()
            .position(|pin| (&pin.section, pin.at, pin.orient) == (&placement.section, placement.at, placement.orient))
    }

    pub fn toggle_pin(&mut self, placement: Placement, map: &Map) {
        match self.pin_of(&placement) {
            Some(index) => {
                self.pins.remove(index);
            }
            None => self.pins.push(placement),
        }
        self.pinned_on =
            Some(PinnedLayout { size: [map.size().width(), map.size().depth()], placements: map.layout.clone() });
    }

    /// Moves to another seed, which keeps the pinned sections.
    pub fn reroll(&mut self, seed: Seed) {
        self.seed = seed;
        self.kept = match &self.pinned_on {
            Some(layout) if !self.pins.is_empty() => Some((self.pins.clone(), layout.clone())),
            _ => None,
        };
    }

    pub fn unpin(&mut self) {
        self.pins.clear();
        self.kept = None;
    }

    /// The request, which the job's Stop button cancels.
    pub fn request(&self, progress: &JobProgress) -> Request {
        let mut request = Request::new(self.seed).sized(self.size);
        if let Some((pins, layout)) = self.kept.clone() {
            request.pins = pins;
            request.pinned_from = layout.placements;
            request.size = Some(layout.size);
        }
        request.plan = self.plan;
        request.cancel = progress.cancel.clone();
        request
    }

    /// For battles of the mission that is chosen.
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.mission.clone_from(&self.mission);
        setup
    }

    /// If the location names sections that are missing, its maps are only to look at.
    pub fn generator(&self, catalogue: &Catalogue) -> Result<Arc<Generator>, loftworks_assets::Error> {
        let generator = catalogue.mission_location(&self.location, self.mission.as_deref());
        generator.or_else(|_| catalogue.draft_location(&self.location))
    }

    pub fn start(&self, cx: &WorkspaceContext<'_>) -> Job<Result<MapResult, String>> {
        let asked = self.clone();
        let catalogue = Arc::clone(cx.catalogue());
        cx.jobs.start(Some("Generating"), 0, move |progress| {
            let generator = asked.generator(&catalogue).map_err(what_is_wrong)?;
            let mut request = asked.request(progress);
            request.record = true;
            Ok(jobs::on_own_threads(|| MapResult::new(asked, generator, &request)))
        })
    }
}

impl MapResult {
    fn new(asked: MapRequest, generator: Arc<Generator>, request: &Request) -> Self {
        match generator.run(request) {
            Ok(generated) => {
                let warnings = generated.warnings();
                let Generated { map, rejections, steps, plan, .. } = generated;
                let size = [map.size().width(), map.size().depth()];
                Self {
                    asked,
                    generator,
                    size,
                    plan,
                    steps,
                    warnings,
                    outcome: Ok(rejections),
                    map: Some(Arc::new(map)),
                }
            }
            Err(mut failure) => {
                let map = generator.preview(&failure.partial, failure.size, asked.seed).map(Arc::new);
                let steps = std::mem::take(&mut failure.steps);
                Self {
                    asked,
                    generator,
                    size: failure.size,
                    plan: None,
                    steps,
                    warnings: Vec::new(),
                    outcome: Err(failure),
                    map,
                }
            }
        }
    }

    /// What stays the same while the project is edited under one map.
    pub fn identity(&self) -> (&str, Seed, [i32; 2]) {
        (&self.asked.location, self.asked.seed, self.size)
    }

    /// The sections in place after some of the solver's steps, short of all.
    pub fn map_after(&self, steps: usize) -> Option<Map> {
        let taken = self.steps.get(..steps).filter(|taken| taken.len() < self.steps.len())?;
        self.generator.preview(&SolverStep::replay(taken), self.size, self.asked.seed)
    }
}

//! Which map the designer has asked for, and what came of it.

use std::sync::Arc;

use loftworks_mapgen::{Failure, Generated, Generator, Rejection, Request, SolverStep};
use loftworks_voxel::{Map, Placement, Seed};

use crate::context::WorkspaceContext;
use crate::jobs::{self, Job, JobProgress};
use crate::theme;

/// The map that a new editor opens on.
const FIRST_SEED: Seed = Seed(3);

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub location: String,
    pub seed: Seed,
    /// None takes the location's own.
    pub size: Option<[i32; 2]>,
    /// The sections to keep at the next seed, and the map that they were chosen on.
    pub pins: Vec<Placement>,
    pub pinned_on: Option<Layout>,
    /// Those that this seed keeps. Pinning alone must not change the map.
    pub kept: Option<(Vec<Placement>, Layout)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    size: [i32; 2],
    placements: Vec<Placement>,
}

impl Default for Order {
    fn default() -> Self {
        Self { location: String::new(), seed: FIRST_SEED, size: None, pins: Vec::new(), pinned_on: None, kept: None }
    }
}

pub struct Report {
    pub order: Order,
    pub generator: Arc<Generator>,
    pub size: [i32; 2],
    pub steps: Vec<SolverStep>,
    pub outcome: Result<Vec<Rejection>, Box<Failure>>,
    /// After a failure, what was in place.
    pub map: Option<Arc<Map>>,
}

/// The forms are beside the message, so it leaves files and lines to the Problems panel.
fn what_is_wrong(error: loftworks_assets::Error) -> String {
    match error {
        loftworks_assets::Error::Problems(problems) => {
            problems.iter().map(|problem| theme::sentence(&problem.message)).collect::<Vec<_>>().join("\n")
        }
        other => theme::sentence(other),
    }
}

impl Order {
    pub fn gives_the_same_map(&self, other: &Self) -> bool {
        (&self.location, self.seed, self.size, &self.kept) == (&other.location, other.seed, other.size, &other.kept)
    }

    pub fn keeps_sections(&self) -> bool {
        self.kept.is_some()
    }

    pub fn toggle_pin(&mut self, placement: Placement, map: &Map) {
        match self.pins.iter().position(|pin| *pin == placement) {
            Some(index) => drop(self.pins.remove(index)),
            None => self.pins.push(placement),
        }
        self.pinned_on =
            Some(Layout { size: [map.size().width(), map.size().depth()], placements: map.layout.clone() });
    }

    /// Moves to another seed, which keeps the pinned sections.
    pub fn reroll(&mut self, seed: Seed) {
        self.seed = seed;
        self.kept = self.pinned_on.clone().filter(|_| !self.pins.is_empty()).map(|layout| (self.pins.clone(), layout));
    }

    pub fn unpin(&mut self) {
        (self.pins, self.kept) = (Vec::new(), None);
    }

    /// The request, which the job's Stop button cancels.
    pub fn request(&self, meter: &JobProgress) -> Request {
        let mut request = Request::new(self.seed).sized(self.size);
        if let Some((pins, layout)) = self.kept.clone() {
            (request.pins, request.pinned_from, request.size) = (pins, layout.placements, Some(layout.size));
        }
        request.cancel = meter.cancel.clone();
        request
    }

    pub fn start(&self, cx: &WorkspaceContext<'_>) -> Job<Result<Report, String>> {
        let (order, catalogue) = (self.clone(), Arc::clone(cx.catalogue()));
        cx.jobs.start(Some("Generating"), 0, move |meter| {
            let generator = catalogue.draft_location(&order.location).map_err(what_is_wrong)?;
            let mut request = order.request(meter);
            request.record = true;
            Ok(jobs::on_own_threads(|| Report::new(order, generator, &request)))
        })
    }
}

impl Report {
    fn new(order: Order, generator: Arc<Generator>, request: &Request) -> Self {
        let (size, steps, outcome, map) = match generator.run(request) {
            Ok(Generated { map, rejections, steps, .. }) => {
                ([map.size().width(), map.size().depth()], steps, Ok(rejections), Some(map))
            }
            Err(mut failure) => {
                let map = generator.preview(&failure.partial, failure.size, order.seed);
                (failure.size, std::mem::take(&mut failure.steps), Err(failure), map)
            }
        };
        Self { order, generator, size, steps, outcome, map: map.map(Arc::new) }
    }

    /// What stays the same while the project is edited under one map.
    pub fn identity(&self) -> (&str, Seed, [i32; 2]) {
        (&self.order.location, self.order.seed, self.size)
    }

    /// The sections in place after some of the solver's steps, short of all.
    pub fn map_after(&self, steps: usize) -> Option<Map> {
        let taken = self.steps.get(..steps).filter(|taken| taken.len() < self.steps.len())?;
        self.generator.preview(&SolverStep::replay(taken), self.size, self.order.seed)
    }
}

//! Generating maps in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use loftworks_assets::{Catalogue, Error};
use loftworks_mapgen::{Cancel, Failure, Generated, Generator, Rejection, Request, SolverStep};
use loftworks_voxel::{Map, Placement, Seed};

/// What the designer has asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    pub location: String,
    /// As typed, since no number widget holds every seed.
    pub seed: String,
    /// None takes the location's own.
    pub size: Option<[i32; 2]>,
}

impl Form {
    pub fn seed(&self) -> Option<Seed> {
        self.seed.trim().parse().ok().map(Seed)
    }
}

/// How the last request ended.
pub struct Report {
    pub generator: Arc<Generator>,
    pub seed: Seed,
    pub size: [i32; 2],
    pub steps: Vec<SolverStep>,
    pub outcome: Result<Vec<Rejection>, Box<Failure>>,
}

struct Job {
    cancel: Cancel,
    result: Receiver<(Report, Option<Map>)>,
}

#[derive(Default)]
pub struct Generation {
    pub form: Form,
    pub pins: Vec<Placement>,
    pub report: Option<Report>,
    /// How many of the solver's steps are shown, if not the finished map.
    pub replay: Option<usize>,
    /// The last whole layout, which pins are taken from.
    layout: Vec<Placement>,
    job: Option<Job>,
}

impl Generation {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn cancel(&mut self) {
        if let Some(job) = self.job.take() {
            job.cancel.cancel();
        }
    }

    pub fn start(&mut self, catalogue: &Catalogue) -> Result<(), Error> {
        self.cancel();
        let generator = catalogue.location(&self.form.location)?;
        let pinned_size = self.report.as_ref().filter(|_| !self.pins.is_empty()).map(|report| report.size);
        let mut request = Request::new(self.form.seed().unwrap_or_default()).sized(self.form.size.or(pinned_size));
        (request.pins, request.pinned_from, request.record) = (self.pins.clone(), self.layout.clone(), true);
        let (sender, result) = mpsc::channel();
        self.job = Some(Job { cancel: request.cancel.clone(), result });
        // Nobody is listening if the job was replaced.
        std::thread::spawn(move || drop(sender.send(run(generator, &request))));
        Ok(())
    }

    /// The map to show, if a job has just ended: the finished one, or what was in place at its failure.
    pub fn poll(&mut self) -> Option<Option<Map>> {
        let received = self.job.as_ref()?.result.try_recv();
        if !matches!(received, Err(TryRecvError::Empty)) {
            self.job = None;
        }
        let (report, map) = received.ok()?;
        if let (Ok(_), Some(map)) = (&report.outcome, &map) {
            self.layout.clone_from(&map.layout);
        }
        (self.report, self.replay) = (Some(report), None);
        Some(map)
    }

    /// The sections in place after some of the solver's steps.
    pub fn map_at(&self, steps: usize) -> Option<Map> {
        let report = self.report.as_ref()?;
        report.generator.preview(&SolverStep::replay(report.steps.get(..steps)?), report.size, report.seed)
    }

    pub fn toggle_pin(&mut self, placement: Placement) {
        match self.pins.iter().position(|pin| *pin == placement) {
            Some(index) => drop(self.pins.remove(index)),
            None => self.pins.push(placement),
        }
    }
}

fn run(generator: Arc<Generator>, request: &Request) -> (Report, Option<Map>) {
    let seed = request.seed;
    match generator.run(request) {
        Ok(Generated { map, rejections, steps, .. }) => (
            Report { generator, seed, size: [map.size().width(), map.size().depth()], steps, outcome: Ok(rejections) },
            Some(map),
        ),
        Err(mut failure) => {
            let map = generator.preview(&failure.partial, failure.size, seed);
            (
                Report {
                    generator,
                    seed,
                    size: failure.size,
                    steps: std::mem::take(&mut failure.steps),
                    outcome: Err(failure),
                },
                map,
            )
        }
    }
}

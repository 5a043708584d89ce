//! What many battles say about a location or a map, and what to change.
#![allow(missing_docs, reason = "it serves the window and the command line")]

mod estimate;
mod figures;
mod findings;
mod moves;
mod sample;
mod study;
mod tune;

use loftworks_mapgen::{Request, Survey};
use loftworks_sim::Setup;

pub use self::estimate::Estimate;
pub use self::figures::{Figures, SectionFigures, Verdict};
pub use self::findings::Finding;
pub use self::moves::{Change, Knob};
pub(crate) use self::sample::Sample;
pub use self::study::{KillingLine, Landmark, MapStudy};
pub use self::tune::{TuneRequest, Tuning, TuningStep};
use crate::{BattleSurvey, Catalogue, Error};

/// Fresh seeds lie this far on from those surveyed, out of the way of other jobs' shares.
const FRESH_SEEDS: u64 = 1_000_000_000;

#[derive(Clone, Debug)]
pub struct SurveyRequest {
    pub location: String,
    /// With the first seed.
    pub request: Request,
    pub seeds: u64,
    pub setup: Setup,
    /// Whether a battle is fought on each map.
    pub fights: bool,
}

impl SurveyRequest {
    /// How often a survey calls `tick`, at most: for each map, each battle, and each battle on a fresh seed.
    pub fn steps(&self) -> u64 {
        self.seeds.saturating_mul(if self.fights { 3 } else { 1 })
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub maps: Survey,
    pub battles: Option<BattleSurvey>,
    pub figures: Option<Figures>,
    pub findings: Vec<Finding>,
    /// One for each of the location's aims that was measured.
    pub aims: Vec<Verdict>,
}

impl Report {
    pub fn passes(&self) -> bool {
        self.maps.failed.is_empty() && self.aims.iter().all(|verdict| verdict.is_met)
    }
}

impl Catalogue {
    /// Surveys a location on all cores. `interim` gets the figures again and again as they sharpen.
    #[doc(hidden)]
    pub fn survey(
        &self,
        asked: &SurveyRequest,
        tick: &(dyn Fn() + Sync),
        interim: &(dyn Fn(Figures) + Sync),
    ) -> Result<Report, Error> {
        let generator = self.mission_location(&asked.location, asked.setup.mission.as_deref())?;
        let aims = generator.location().aims;
        let mission = self.mission_of(&asked.setup);
        let maps = generator.survey(&asked.request, asked.seeds, tick);
        let mut report = Report { maps, battles: None, figures: None, findings: Vec::new(), aims: Vec::new() };
        if asked.fights {
            let samples =
                self.samples(asked, 0, tick, &|so_far| interim(Figures::of(&asked.location, mission, so_far)))?;
            let figures = Figures::of(&asked.location, mission, &samples);
            report.aims = figures.verdicts(aims);
            interim(figures.clone());
            report.findings = self.findings(asked, &samples, aims, tick)?;
            report.battles = Some(BattleSurvey::of(mission, &samples));
            report.figures = Some(figures);
        } else if let Some((aim, cover)) = aims.cover.zip(report.maps.cover_density) {
            report.aims.push(Verdict::new(
                loftworks_mapgen::Measure::Cover,
                aim,
                Estimate { value: cover.mean, margin: 0.0 },
            ));
        }
        if asked.request.cancel.is_cancelled() { Err(Error::Stopped) } else { Ok(report) }
    }
}

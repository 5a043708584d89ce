//! The search for numbers that bring a location to its aims, and their proof on seeds that it never saw.

use loftworks_mapgen::{Aims, Measure};
use serde::Serialize;

use super::figures::{measured, section_names};
use super::findings::FAIR;
use super::moves::Standing;
use super::{Change, FRESH_SEEDS, Figures, Knob, Sample, SurveyRequest, Verdict};
use crate::{Edit, Error, Kind, Project};

/// The most sets of changes that are tried, and that are put to the proof.
const TRIALS: usize = 12;
const PROOFS: usize = 3;
/// The most sets of seeds that are pooled to settle a close result.
const BATCHES: usize = 3;
/// A section that was placed so often before is in play, and must be after.
const IN_PLAY: usize = 5;

#[derive(Clone, Debug)]
pub struct TuneRequest {
    /// Its seeds are those of each trial; 0 has them chosen by how narrow the aims are.
    pub survey: SurveyRequest,
    /// They come before the location's own. With none at all, it aims at a fair fight.
    pub aims: Aims,
    /// What is to be left as it is.
    pub kept: Vec<Knob>,
}

/// What a search tells as it goes.
#[derive(Clone, Copy, Debug)]
pub enum TuningStep<'a> {
    /// It begins to try so many maps, for this purpose.
    Begun { purpose: &'a str, maps: u64 },
    /// One of them is done.
    Tried,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    pub location: String,
    pub before: Vec<Verdict>,
    /// On fresh seeds, if anything was changed.
    pub after: Vec<Verdict>,
    /// Those that reach the aims or, if none do, that came nearest.
    pub changes: Vec<Change>,
    pub is_reached: bool,
    /// Whether the figures lie within the aims, on too few seeds to rely on.
    pub is_unproven: bool,
    /// How many maps were tried in all.
    pub maps: usize,
}

impl Tuning {
    /// All the changes as one step. None if they do not reach the aims, or none are needed.
    pub fn edit(&self) -> Option<Edit> {
        if self.is_reached && !self.changes.is_empty() { Some(edit(&self.location, &self.changes)) } else { None }
    }

    pub fn headline(&self) -> &'static str {
        match (self.is_reached, self.changes.is_empty()) {
            (true, true) => "It meets its aims as it is",
            (true, false) => "These changes meet the aims, on seeds that were not searched",
            (false, _) if self.is_unproven => "Not proven: the figures meet the aims, but it takes more seeds to tell",
            (false, true) => "The aims cannot be reached: no change that was tried came nearer",
            (false, false) => "The aims cannot be reached. These changes came nearest",
        }
    }
}

fn edit(location: &str, changes: &[Change]) -> Edit {
    let set = |change: &Change| Edit::Set {
        subject: Kind::Location.named(location),
        path: change.path.clone(),
        value: Some(change.to.into()),
    };
    Edit::Many(format!("tune {location}"), changes.iter().map(set).collect())
}

/// Some changes, and how the location plays with them.
struct Trial {
    changes: Vec<Change>,
    project: Project,
    samples: Vec<Sample>,
}

/// How a measure stands to its aim.
struct Gap {
    measure: Measure,
    /// What it must rise by to reach the aim's middle.
    to_middle: f64,
    /// How far it is from being safely inside, in the aim's widths.
    miss: f64,
}

struct Search<'a> {
    project: &'a Project,
    asked: SurveyRequest,
    aims: Aims,
    kept: &'a [Knob],
    mission: String,
    in_play: Vec<String>,
    tried: Vec<Vec<Change>>,
    /// How many of the searched seeds gave a map before any change.
    made: usize,
    /// How many sets of fresh seeds have been used.
    fresh: u64,
    maps: usize,
    progress: &'a (dyn Fn(TuningStep<'_>) + Sync),
}

impl Project {
    /// It changes nothing.
    #[doc(hidden)]
    pub fn tune(&self, request: &TuneRequest, progress: &(dyn Fn(TuningStep<'_>) + Sync)) -> Result<Tuning, Error> {
        let catalogue = self.sound_catalogue()?;
        let mut asked = request.survey.clone();
        asked.location = catalogue.current_name(Kind::Location, &asked.location)?.to_owned();
        let mut aims = request.aims.or(catalogue.written_location(&asked.location)?.aims);
        if aims.stated().next().is_none() {
            aims.attackers_win = Some(FAIR);
        }
        asked.fights = aims.need_battles();
        if asked.seeds == 0 {
            // So many that a standard error is a quarter of the aim's width.
            let width = aims.attackers_win.map_or(100, |[least, most]| most.saturating_sub(least).max(1));
            asked.seeds = (200 / u64::from(width)).pow(2).clamp(150, 400);
        }
        let mission = catalogue.mission_of(&asked.setup).to_owned();
        Search {
            project: self,
            asked,
            aims,
            kept: &request.kept,
            mission,
            in_play: Vec::new(),
            tried: Vec::new(),
            made: 0,
            fresh: 0,
            maps: 0,
            progress,
        }
        .run()
    }
}

impl Search<'_> {
    fn run(&mut self) -> Result<Tuning, Error> {
        let project = self.project.detached();
        let mut best =
            Trial { changes: Vec::new(), samples: self.measure(&project, 0, "Measuring it as it is")?, project };
        if best.samples.is_empty() {
            let generator =
                self.project.catalogue().mission_location(&self.asked.location, self.asked.setup.mission.as_deref())?;
            generator.run(&self.asked.request).map_err(Error::NoMap)?;
        }
        let placements = |name: &str| best.samples.iter().map(|sample| sample.placements(name)).sum::<usize>();
        self.in_play =
            section_names(&best.samples).into_iter().filter(|name| placements(name) >= IN_PLAY).cloned().collect();
        self.made = best.samples.len();
        self.settle(&best.project, &mut best.samples)?;
        let before = self.verdicts(&best.samples);
        let first_defenders = self.defenders(&best.project);
        let mut after = before.clone();
        let mut changes = Vec::new();
        let mut is_sound = true;
        for _ in 0..PROOFS {
            if after.iter().all(|verdict| verdict.is_met) {
                break;
            }
            let mut has_moved = false;
            while let Some(better) = self.improve(&best, first_defenders)? {
                best = better;
                has_moved = true;
            }
            if !has_moved {
                break;
            }

            let mut proof = self.measure_afresh(&best.project, "Proving it on fresh seeds")?;
            is_sound = proof.len() as u64 == self.asked.seeds || (self.made as u64) < self.asked.seeds;
            self.settle(&best.project, &mut proof)?;
            changes.clone_from(&best.changes);
            after = self.verdicts(&proof);
            // A proof that fails tells the search where it really stands.
            best.samples.extend(proof);
        }
        let is_met = is_sound && after.iter().all(|verdict| verdict.is_met);
        let is_unproven = is_met && after.iter().any(|verdict| verdict.is_doubtful() && !verdict.is_precise());
        Ok(Tuning {
            location: self.asked.location.clone(),
            before,
            after,
            changes,
            is_reached: is_met && !is_unproven,
            is_unproven,
            maps: self.maps,
        })
    }

    /// Adds fresh seeds while chance could turn the result.
    fn settle(&mut self, project: &Project, samples: &mut Vec<Sample>) -> Result<(), Error> {
        for _ in 1..BATCHES {
            let verdicts = self.verdicts(samples);
            let is_missed = verdicts.iter().any(|verdict| !verdict.is_met && !verdict.is_doubtful());
            if is_missed || !verdicts.iter().any(Verdict::is_doubtful) {
                break;
            }

            samples.extend(self.measure_afresh(project, "It is close: measuring more seeds")?);
        }
        Ok(())
    }

    fn measure_afresh(&mut self, project: &Project, purpose: &str) -> Result<Vec<Sample>, Error> {
        self.fresh += 1;
        self.measure(project, self.fresh * FRESH_SEEDS, purpose)
    }

    fn measure(&mut self, project: &Project, offset: u64, purpose: &str) -> Result<Vec<Sample>, Error> {
        (self.progress)(TuningStep::Begun { purpose, maps: self.asked.seeds });
        let samples =
            project.catalogue().samples(&self.asked, offset, &|| (self.progress)(TuningStep::Tried), &|_| ())?;
        self.maps += samples.len();
        if self.asked.request.cancel.is_cancelled() { Err(Error::Stopped) } else { Ok(samples) }
    }

    fn verdicts(&self, samples: &[Sample]) -> Vec<Verdict> {
        Figures::of(&self.asked.location, &self.mission, samples).verdicts(self.aims)
    }

    fn defenders(&self, project: &Project) -> u16 {
        let catalogue = project.catalogue();
        let rules = catalogue.rulebook();
        let faction = rules.missions.get(&self.mission).and_then(|mission| rules.factions.get(&mission.defenders));
        catalogue
            .defender_count(&self.asked.location, &self.mission)
            .or(faction.map(|faction| faction.squad.len() as u16))
            .unwrap_or(1)
    }

    /// One for each aim.
    fn gaps(&self, samples: &[Sample]) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (measure, [least, most]) in self.aims.stated() {
            let half = (f64::from(most) - f64::from(least)) / 2.0;
            let Some(estimate) = measured(samples, measure) else {
                gaps.push(Gap { measure, to_middle: -half, miss: f64::INFINITY });
                continue;
            };
            let to_middle = f64::from(least) + half - estimate.value;
            let safely = half - (estimate.margin / 2.0).min(half / 2.0);
            let miss = (to_middle.abs() - safely).max(0.0) / (2.0 * half).max(1.0);
            gaps.push(Gap { measure, to_middle, miss });
        }
        gaps
    }

    fn miss(&self, samples: &[Sample]) -> f64 {
        self.gaps(samples).iter().map(|gap| gap.miss).sum()
    }

    /// The first move that comes nearer. None if it is near enough, or nothing does.
    fn improve(&mut self, best: &Trial, first_defenders: u16) -> Result<Option<Trial>, Error> {
        let gaps = self.gaps(&best.samples);
        let worst = gaps.into_iter().filter(|gap| gap.miss > 0.0).max_by(|one, other| one.miss.total_cmp(&other.miss));
        let Some(worst) = worst else { return Ok(None) };
        let catalogue = best.project.catalogue();
        let standing = Standing {
            location: catalogue.written_location(&self.asked.location)?,
            kit: catalogue.kit(),
            mission: &self.mission,
            defenders: self.defenders(&best.project),
            first_defenders,
            samples: &best.samples,
        };
        for (knob, step) in standing.moves(worst.measure, worst.to_middle) {
            let changes = joined(&best.changes, &step);
            if self.kept.contains(&knob)
                || changes.is_empty()
                || self.tried.contains(&changes)
                || self.tried.len() >= TRIALS
            {
                continue;
            }
            self.tried.push(changes.clone());
            let mut project = self.project.detached();
            if project.apply(&edit(&self.asked.location, &changes), None).is_err()
                || project.location(&self.asked.location).is_err()
            {
                continue;
            }
            let purpose = format!("Trying: {}", crate::words::listed(&step, 2));
            let samples = match self.measure(&project, 0, &purpose) {
                Err(Error::Stopped) => return Err(Error::Stopped),
                // Such as more defenders than there is room for.
                Err(_) => continue,
                Ok(samples) => samples,
            };
            let keeps_all = self.in_play.iter().all(|name| samples.iter().any(|sample| sample.placements(name) > 0));
            let has_no_new_failures = samples.len() >= self.made;
            if keeps_all && has_no_new_failures && self.miss(&samples) < self.miss(&best.samples) {
                return Ok(Some(Trial { changes, project, samples }));
            }
        }
        Ok(None)
    }
}

/// Each number once, from its first value to its last.
fn joined(earlier: &[Change], later: &[Change]) -> Vec<Change> {
    let mut changes = earlier.to_vec();
    for change in later {
        match changes.iter_mut().find(|known| known.path == change.path) {
            Some(known) => known.to = change.to,
            None => changes.push(change.clone()),
        }
    }
    changes.retain(|change| change.from != change.to);
    changes
}

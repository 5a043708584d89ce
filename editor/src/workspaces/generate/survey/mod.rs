//! Many seeds of a location: how they play, what is worth changing, and the tuning that changes it.

mod maps;
mod play;
mod tuning;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use egui::{CentralPanel, TextureHandle, Ui};
use loftworks_assets::survey::{Figures, Report, SurveyRequest};
use loftworks_assets::{Catalogue, Error};
use loftworks_render::study::finding_picture;
use loftworks_render::{Heat, Picture};
use loftworks_voxel::{Cell, Seed};

use self::tuning::Tuner;
use super::request::MapRequest;
use crate::context::WorkspaceContext;
use crate::jobs::{self, Job, JobProgress};
use crate::widgets::number_field::NumberField;
use crate::{textures, theme};

const HEAT_MAPS: usize = 6;
/// With fewer deaths, a section's heat map would be chance.
const LEAST_DEATHS: usize = 20;
const INTRODUCTION: &str = "A survey makes many maps, and shows how often each section appears, what fails, and how the maps \
    differ. With battles it tells who wins, where, and what is worth changing. The Battle tab holds the location's aims.";

/// A seed to open, and a place on its map.
#[derive(Clone, Copy)]
pub struct Destination {
    pub seed: Seed,
    pub cell: Option<Cell>,
}

/// A location, and the mission that was chosen for it.
type Subject = (String, Option<String>);

struct Results<Image> {
    revision: u64,
    report: Report,
    /// One for each finding.
    pictures: Vec<Image>,
    /// The deadliest sections.
    heat: Vec<(String, Image)>,
}

struct RunningSurvey {
    subject: Subject,
    job: Job<Result<Results<Picture>, Error>>,
    so_far: Arc<Mutex<Option<Figures>>>,
}

pub struct SurveyPage {
    seeds: u64,
    fights: bool,
    running: Option<RunningSurvey>,
    results: BTreeMap<Subject, Results<TextureHandle>>,
    /// Those of the run before.
    last_figures: BTreeMap<Subject, Figures>,
    tuner: Tuner,
}

impl Default for SurveyPage {
    fn default() -> Self {
        Self {
            seeds: 100,
            fights: false,
            running: None,
            results: BTreeMap::new(),
            last_figures: BTreeMap::new(),
            tuner: Tuner::default(),
        }
    }
}

fn subject(asked: &MapRequest) -> Subject {
    (asked.location.clone(), asked.mission.clone())
}

fn survey_request(asked: &MapRequest, seeds: u64, fights: bool, progress: &JobProgress) -> SurveyRequest {
    let asked = MapRequest { seed: Seed(0), kept: None, plan: None, ..asked.clone() };
    SurveyRequest { request: asked.request(progress), setup: asked.setup(), location: asked.location, seeds, fights }
}

impl SurveyPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, asked: &MapRequest) -> Option<Destination> {
        self.take_results(cx);
        let mut opened = None;
        let subject = subject(asked);
        CentralPanel::no_frame().frame(theme::padded().fill(theme::BACKDROP)).show(ui, |ui| {
            ui.horizontal(|ui| self.controls(ui, cx, asked));
            theme::scrolling(ui, "charts", |ui| {
                self.tuner.show(ui, cx, &subject);
                let aims =
                    cx.catalogue().written_location(&asked.location).map(|location| location.aims).unwrap_or_default();
                let results = self.results.get(&subject);
                let running = self.running.as_ref().filter(|running| running.subject == subject);
                if let Some(figures) = running.and_then(|running| running.so_far.lock().ok()?.clone()) {
                    let last =
                        results.and_then(|results| results.report.figures.as_ref()).or(self.last_figures.get(&subject));
                    play::measures(ui, &figures, last, aims);
                    theme::note(ui, "Findings follow, once they have been tried on fresh seeds.");
                } else if let Some(results) = results {
                    if results.revision != cx.revision {
                        ui.multiply_opacity(0.55);
                    }
                    show_results(ui, results, self.last_figures.get(&subject), aims, &mut opened);
                } else {
                    theme::note(ui, INTRODUCTION);
                }
            });
        });
        opened
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, asked: &MapRequest) {
        let has_rules = !cx.catalogue().rulebook().missions.is_empty();
        let must_fight =
            cx.catalogue().written_location(&asked.location).is_ok_and(|location| location.aims.need_battles());
        self.fights = has_rules && (self.fights || must_fight);
        NumberField::new("Seeds to survey", 1..=100_000).suffix(" seeds").edit(ui, &mut self.seeds);
        ui.add_enabled(has_rules && !must_fight, egui::Checkbox::new(&mut self.fights, "Fight a battle on each"))
            .on_disabled_hover_text(if has_rules {
                "The location's aims need battles"
            } else {
                "The project has no mission type"
            });
        if ui.add_enabled(self.running.is_none(), theme::primary("Run survey")).clicked() {
            self.running = Some(self.start(cx, asked));
        }
        ui.add_enabled_ui(has_rules, |ui| self.tuner.buttons(ui, cx, asked));
        let is_outdated = self.results.get(&subject(asked)).is_some_and(|old| old.revision != cx.revision);
        theme::note_if(ui, is_outdated && self.running.is_none(), "The project has changed since this was run.");
    }

    fn take_results(&mut self, cx: &mut WorkspaceContext<'_>) {
        let Some(RunningSurvey { subject, job, so_far }) = self.running.take() else { return };
        let mut job = Some(job);
        match jobs::finished(&mut job) {
            Some(Ok(Results { revision, report, pictures, heat })) => {
                let pictures = pictures.iter().map(|picture| textures::texture(cx.egui, picture)).collect();
                let heat =
                    heat.into_iter().map(|(name, picture)| (name, textures::texture(cx.egui, &picture))).collect();
                let earlier = self.results.insert(subject.clone(), Results { revision, report, pictures, heat });
                self.last_figures.extend(earlier.and_then(|earlier| Some((subject, earlier.report.figures?))));
            }
            Some(Err(Error::Stopped)) => cx.report_error("The survey was stopped"),
            Some(Err(error)) => cx.report_error(error),
            None => self.running = job.map(|job| RunningSurvey { subject, job, so_far }),
        }
    }

    fn start(&self, cx: &WorkspaceContext<'_>, asked: &MapRequest) -> RunningSurvey {
        let catalogue = Arc::clone(cx.catalogue());
        let revision = cx.revision;
        let context = cx.egui.clone();
        let own = asked.clone();
        let Self { seeds, fights, .. } = *self;
        let so_far = Arc::new(Mutex::new(None));
        let shared = Arc::clone(&so_far);
        let work = move |progress: &JobProgress| {
            let share = |figures| {
                *shared.lock().expect("no holder panics") = Some(figures);
                context.request_repaint();
            };
            let report =
                catalogue.survey(&survey_request(&own, seeds, fights, progress), &|| progress.tick(), &share)?;
            let pictures = report.findings.iter().map(|finding| finding_picture(finding, &catalogue)).collect();
            Ok(Results { revision, pictures, heat: heat_maps(&report, &catalogue), report })
        };
        let steps = if fights { 3 * seeds } else { seeds };
        let job = cx.jobs.start(Some("Surveying"), steps, move |progress| jobs::on_own_threads(|| work(progress)));
        RunningSurvey { subject: subject(asked), job, so_far }
    }
}

fn heat_maps(report: &Report, catalogue: &Catalogue) -> Vec<(String, Picture)> {
    let Some((figures, battles)) = report.figures.as_ref().zip(report.battles.as_ref()) else { return Vec::new() };
    let drawn = figures.sections.iter().filter_map(|section| {
        let deaths = battles.deaths.get(&section.section).filter(|deaths| deaths.len() >= LEAST_DEATHS)?;
        let caption =
            format!("{}: {:.1} down for each", theme::words(&section.section), section.deaths_per_placement.value);
        Some((caption, Heat::new(deaths).picture(catalogue, &section.section)?.trimmed()))
    });
    drawn.take(HEAT_MAPS).collect()
}

fn show_results(
    ui: &mut Ui,
    results: &Results<TextureHandle>,
    last: Option<&Figures>,
    aims: loftworks_mapgen::Aims,
    opened: &mut Option<Destination>,
) {
    let Report { maps, figures, findings, aims: verdicts, .. } = &results.report;
    let mut seed = None;
    maps::headline(ui, maps);
    ui.columns_const(|[left, right]| match figures {
        Some(figures) => {
            play::measures(left, figures, last, aims);
            maps::ranges(right, maps, &mut seed);
        }
        None => {
            maps::ranges(left, maps, &mut seed);
            for verdict in verdicts {
                left.colored_label(if verdict.is_met { theme::GOOD } else { theme::BAD }, verdict.to_string());
            }
        }
    });
    if figures.is_some() {
        play::findings(ui, findings, &results.pictures, opened);
        play::heat(ui, &results.heat);
    }
    maps::sections(ui, &maps.sections, figures.as_ref(), last, &mut seed);
    maps::making(ui, maps);
    *opened = opened.or(seed.map(|seed| Destination { seed, cell: None }));
}

//! Charts of many seeds of a location. A click on any figure opens the seed behind it.

use std::sync::Arc;

use egui::{Button, CentralPanel, Grid, Image, Rect, RichText, Sense, TextureHandle, Ui, Vec2};
use loftworks_assets::BattleSurvey;
use loftworks_mapgen::{Range, Share, Survey};
use loftworks_render::{Heat, Picture};
use loftworks_sim::Setup;
use loftworks_voxel::Seed;

use super::request::MapRequest;
use crate::context::WorkspaceContext;
use crate::jobs::{self, Job, JobProgress};
use crate::widgets::number_field::NumberField;
use crate::{textures, theme};

const BAR: Vec2 = Vec2::new(150.0, 12.0);
const HEAT_MAPS: usize = 6;

/// The battles' figures, and the sections where most units fell.
type Battles<Image> = (BattleSurvey, Vec<(String, Image)>);

struct SurveyResults<Image> {
    location: String,
    revision: u64,
    maps: Survey,
    battles: Option<Battles<Image>>,
}

pub struct SurveyPage {
    seeds: u64,
    fights: bool,
    job: Option<Job<Result<SurveyResults<Picture>, String>>>,
    results: Option<SurveyResults<TextureHandle>>,
}

impl Default for SurveyPage {
    fn default() -> Self {
        Self { seeds: 100, fights: false, job: None, results: None }
    }
}

impl SurveyPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, asked: &MapRequest) -> Option<Seed> {
        match jobs::finished(&mut self.job) {
            Some(Ok(SurveyResults { location, revision, maps, battles })) => {
                let loaded = |(name, picture): (String, Picture)| (name, textures::texture(cx.egui, &picture));
                let battles = battles.map(|(survey, heat)| (survey, heat.into_iter().map(loaded).collect()));
                self.results = Some(SurveyResults { location, revision, maps, battles });
            }
            Some(Err(error)) => cx.report_error(error),
            None => {}
        }
        let mut opened = None;
        CentralPanel::no_frame().frame(theme::padded().fill(theme::BACKDROP)).show(ui, |ui| {
            let results = self.results.take().filter(|results| results.location == asked.location);
            ui.horizontal(|ui| {
                NumberField::new("Seeds to survey", 1..=100_000).suffix(" seeds").edit(ui, &mut self.seeds);
                ui.checkbox(&mut self.fights, "Fight a battle on each");
                if ui.add_enabled(self.job.is_none(), theme::primary("Run survey")).clicked() {
                    self.job = Some(self.start(cx, asked));
                }
                theme::note_if(ui, results.as_ref().is_some_and(|old| old.revision != cx.revision), "The project has changed since this was run.");
            });
            match &results {
                Some(results) => theme::scrolling(ui, "charts", |ui| charts(ui, results, &mut opened)),
                None => theme::note(ui, "A survey makes many maps, and shows how often each section appears, what fails, and how the maps differ."),
            }
            self.results = results;
        });
        opened
    }

    fn start(&self, cx: &WorkspaceContext<'_>, asked: &MapRequest) -> Job<Result<SurveyResults<Picture>, String>> {
        let catalogue = Arc::clone(cx.catalogue());
        let revision = cx.revision;
        let Self { seeds, fights, .. } = *self;
        let asked = MapRequest { seed: Seed(0), kept: None, ..asked.clone() };
        let work = move |progress: &JobProgress| {
            let location = asked.location.clone();
            let request = asked.request(progress);
            let mut setup = Setup::new(Seed(0));
            setup.mission.clone_from(&asked.mission);
            let maps = catalogue
                .mission_location(&location, setup.mission.as_deref())?
                .survey(&request, seeds, || progress.tick());
            let mut battles = None;
            if fights {
                let survey = catalogue.survey_battles(&location, (&request, seeds), &setup, || progress.tick())?;
                let drawn = survey.deadliest().into_iter().take(HEAT_MAPS).filter_map(|(section, deaths)| {
                    Some((format!("{section}: {} down", deaths.len()), Heat::new(deaths).picture(&catalogue, section)?))
                });
                let heat = drawn.collect();
                battles = Some((survey, heat));
            }
            Ok(SurveyResults { location, revision, maps, battles })
        };
        cx.jobs.start(Some("Surveying"), if fights { 2 * seeds } else { seeds }, move |progress| {
            let results: Result<_, loftworks_assets::Error> = jobs::on_own_threads(|| work(progress));
            if progress.cancel.is_cancelled() {
                Err("The survey was stopped".into())
            } else {
                results.map_err(|error| error.to_string())
            }
        })
    }
}

fn charts(ui: &mut Ui, results: &SurveyResults<TextureHandle>, opened: &mut Option<Seed>) {
    let survey = &results.maps;
    let made = survey.seeds - survey.failed.len() as u64;
    ui.add_space(4.0);
    ui.heading(format!(
        "{made} of {} seeds gave a map, in {}",
        survey.seeds,
        theme::counted(survey.distinct_layouts, "different layout")
    ));
    ui.columns_const(|[left, right]| {
        shares(left, &survey.sections, opened);
        theme::heading(right, "From least to most");
        Grid::new("ranges").show(right, |ui| {
            let measures = [
                ("Cover density", &survey.cover_density),
                ("Longest sight line", &survey.longest_sight_line),
                ("Walking distance", &survey.walking_distance),
                ("Off the commonest level, %", &survey.off_level),
            ];
            for (name, range) in measures {
                if let Some(range) = range {
                    spread(ui, name, range, opened);
                }
            }
        });
        let shares = [
            (survey.fronts_facing, "of fronts face as they are asked to"),
            (survey.commonest_lines, "of maps have the commonest run of lines"),
        ];
        for (share, what) in shares.into_iter().filter_map(|(share, what)| Some((share?, what))) {
            right.label(format!("{share:.0}% {what}"));
        }
        if !survey.plans.is_empty() {
            theme::heading(right, "Plans");
            for (plan, count) in &survey.plans {
                right.label(format!("{count} × {}", theme::words(plan)));
            }
        }
        if !survey.rejections.is_empty() {
            theme::heading(right, "Attempts thrown away");
            for (cause, count) in &survey.rejections {
                right.label(format!("{count} × {cause}"));
            }
        }
        if !survey.failed.is_empty() {
            theme::heading(right, "Seeds with no map");
            right.horizontal_wrapped(|ui| {
                for failed in survey.failed.iter().take(40) {
                    link(ui, &failed.seed.to_string(), Some(failed.seed), opened);
                }
            });
        }
        if let Some(fought) = &results.battles {
            battles(right, fought, opened);
        }
    });
}

fn link(ui: &mut Ui, text: &str, seed: Option<Seed>, opened: &mut Option<Seed>) {
    let button = Button::new(RichText::new(text).color(if seed.is_some() { theme::FRIEND } else { theme::BAD }))
        .frame_when_inactive(false);
    if ui
        .add(button)
        .on_hover_text(seed.map_or("It never appeared".into(), |seed| format!("Open seed {seed}")))
        .clicked()
    {
        *opened = seed;
    }
}

fn bar(ui: &mut Ui, share: f64, colour: egui::Color32) -> (Rect, egui::Response) {
    let (rect, response) = ui.allocate_exact_size(BAR, Sense::click());
    theme::gauge(ui.painter(), rect, share as f32, colour);
    (rect, response)
}

fn tick(ui: &Ui, rect: Rect, share: f64) {
    ui.painter().vline(rect.lerp_inside([share as f32, 0.0]).x, rect.y_range().expand(2.0), (2.0, theme::TEXT));
}

fn shares(ui: &mut Ui, shares: &[Share], opened: &mut Option<Seed>) {
    theme::heading(ui, "Share of the sections laid");
    theme::note(ui, "The white mark is its share of the weight.");
    let most = shares.iter().map(|share| share.actual).fold(1.0, f64::max) * 1.25;
    ui.spacing_mut().button_padding = Vec2::new(2.0, 0.0);
    ui.spacing_mut().interact_size.y = 18.0;
    Grid::new("shares").spacing([8.0, 2.0]).show(ui, |ui| {
        for share in shares {
            link(ui, &share.section, share.seed, opened);
            let (rect, response) = bar(ui, share.actual / most, theme::ACCENT);
            tick(ui, rect, (share.weight / most).min(1.0));
            if response.clicked() {
                *opened = share.seed;
            }
            theme::note(ui, format!("{:.1}%, on {:.0}% of maps", share.actual, share.maps));
            ui.end_row();
        }
    });
}

fn spread(ui: &mut Ui, name: &str, Range { min, mean, max, .. }: &Range, opened: &mut Option<Seed>) {
    ui.label(name);
    link(ui, &format!("{:.1}", min.value), Some(min.seed), opened);
    let (rect, response) = bar(ui, 1.0, theme::CONTROL);
    tick(ui, rect, (mean - min.value) / (max.value - min.value).max(f64::EPSILON));
    response.on_hover_text(format!("The mean is {mean:.1}"));
    link(ui, &format!("{:.1}", max.value), Some(max.seed), opened);
    ui.end_row();
}

fn battles(ui: &mut Ui, (survey, heat): &Battles<TextureHandle>, opened: &mut Option<Seed>) {
    theme::heading(ui, &format!("Battles: {}", survey.mission));
    Grid::new("wins").show(ui, |ui| {
        for (name, count, colour) in [
            ("Attackers won", survey.attackers, theme::FRIEND),
            ("Defenders won", survey.defenders, theme::BAD),
            ("Drawn", survey.draws, theme::FAINT),
        ] {
            ui.label(name);
            bar(ui, count as f64 / survey.battles.max(1) as f64, colour);
            theme::note(ui, count.to_string());
            ui.end_row();
        }
    });
    if let Some((rounds, seed)) = survey.longest {
        link(ui, &format!("{:.1} rounds on average, and {rounds} at most", survey.mean_rounds), Some(seed), opened);
    }
    theme::heading(ui, "Where units fell");
    let size = Vec2::new(ui.available_width() / 2.0 - 10.0, 150.0);
    Grid::new("heat").show(ui, |ui| {
        for pair in heat.chunks(2) {
            for (_, texture) in pair {
                ui.add(Image::new(texture).fit_to_exact_size(size));
            }
            ui.end_row();
            for (caption, _) in pair {
                theme::note(ui, caption);
            }
            ui.end_row();
        }
    });
}

//! The Tune button: the search as it runs, and the change that it offers.

use std::sync::{Arc, Mutex};

use egui::{Grid, RichText, Ui};
use loftworks_assets::survey::{Knob, TuneRequest, Tuning, TuningStep};
use loftworks_assets::{Error, Kind, Value};
use loftworks_mapgen::Aims;

use super::{MapRequest, Subject, subject, survey_request};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::jobs::{self, Job};
use crate::theme;

#[derive(Clone, Default)]
struct SearchProgress {
    /// What the search is doing.
    purpose: String,
    /// How many maps it has tried for that, and will.
    done: u64,
    total: u64,
}

impl SearchProgress {
    fn follow(&mut self, step: TuningStep<'_>) {
        match step {
            TuningStep::Begun { purpose, maps } => *self = Self { purpose: purpose.to_owned(), done: 0, total: maps },
            TuningStep::Tried => self.done += 1,
        }
    }
}

#[derive(Default)]
pub struct Tuner {
    kept: Vec<Knob>,
    /// What the job or the result is for, and the location as it was written then.
    subject: Option<(Subject, Option<Value>)>,
    job: Option<Job<Result<Tuning, Error>>>,
    doing: Arc<Mutex<SearchProgress>>,
    result: Option<Tuning>,
}

impl Tuner {
    pub fn buttons(&mut self, ui: &mut Ui, cx: &WorkspaceContext<'_>, asked: &MapRequest) {
        let help = "Search for numbers that meet the location's aims or, if it has none, give the attackers 40% to 60%. Nothing changes until you apply them";
        if ui.add_enabled(self.job.is_none(), egui::Button::new("Tune")).on_hover_text(help).clicked() {
            self.start(cx, asked);
        }
        theme::note(ui, "by");
        for (knob, name) in Knob::ALL {
            let mut is_free = !self.kept.contains(&knob);
            if ui.checkbox(&mut is_free, name).changed() {
                self.kept.retain(|&other| other != knob);
                if !is_free {
                    self.kept.push(knob);
                }
            }
        }
    }

    fn start(&mut self, cx: &WorkspaceContext<'_>, asked: &MapRequest) {
        self.subject = Some((subject(asked), written(cx, &asked.location)));
        self.result = None;
        self.doing = Arc::default();
        let project = cx.project.detached();
        let asked = asked.clone();
        let kept = self.kept.clone();
        let doing = Arc::clone(&self.doing);
        self.job = Some(cx.jobs.start(Some("Tuning"), 0, move |progress| {
            let request =
                TuneRequest { survey: survey_request(&asked, 0, true, progress), aims: Aims::default(), kept };
            jobs::on_own_threads(|| {
                project.tune(&request, &|step| doing.lock().expect("no holder panics").follow(step))
            })
        }));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
        match jobs::finished(&mut self.job) {
            Some(Ok(tuning)) => self.result = Some(tuning),
            Some(Err(Error::Stopped)) => cx.report_error("Tuning was stopped, and nothing has changed"),
            Some(Err(error)) => cx.report_error(error),
            None => {}
        }
        let Some((_, tuned)) = self.subject.as_ref().filter(|(tuned, _)| tuned == subject) else { return };
        if self.job.is_some() {
            let SearchProgress { purpose, done, total } = self.doing.lock().expect("no holder panics").clone();
            theme::card(ui, theme::ACCENT, |ui| {
                ui.label(theme::in_words(purpose));
                theme::progress_bar(ui, done as f32 / total.max(1) as f32);
                theme::note(ui, format!("{done} of {total} maps"));
            });
            ui.ctx().request_repaint_after_secs(0.2);
        }
        let Some(tuning) = &self.result else { return };
        let mut is_done = false;
        theme::card(ui, if tuning.is_reached { theme::GOOD } else { theme::BAD }, |ui| {
            describe(ui, tuning);
            ui.horizontal(|ui| {
                if let Some(edit) = tuning.edit() {
                    let is_current = *tuned == written(cx, &tuning.location);
                    theme::note_if(ui, !is_current, "The location has changed since, so tune it again.");
                    if ui.add_enabled(is_current, theme::primary("Apply")).clicked() {
                        cx.edit(edit);
                        let location = loftworks_sim::words(&tuning.location);
                        cx.ask(EditorAction::Tell(format!("Tuned {location}. Undo takes it all back")));
                        is_done = true;
                    }
                }
                is_done |= ui.button("Dismiss").clicked();
            });
        });
        if is_done {
            self.result = None;
        }
    }
}

fn written(cx: &WorkspaceContext<'_>, location: &str) -> Option<Value> {
    cx.project.form_fields(&Kind::Location.named(location)).cloned()
}

fn describe(ui: &mut Ui, tuning: &Tuning) {
    ui.label(RichText::new(tuning.headline()).size(16.0));
    for change in &tuning.changes {
        ui.label(theme::in_words(change));
    }
    Grid::new("tuned").spacing([16.0, 2.0]).min_row_height(20.0).show(ui, |ui| {
        for title in ["", "Before", "After", "Aim"] {
            theme::note(ui, title);
        }
        ui.end_row();
        for (before, after) in tuning.before.iter().zip(&tuning.after) {
            ui.label(before.measure.to_string());
            for verdict in [before, after] {
                ui.colored_label(
                    if verdict.is_met { theme::GOOD } else { theme::BAD },
                    verdict.measured.written(verdict.measure.is_share()),
                );
            }
            ui.label(before.written_aim());
            ui.end_row();
        }
    });
}

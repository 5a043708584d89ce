//! The project's problems, found in the background by the same checks as the command line's.

use std::sync::Arc;

use egui::{Align, Button, Layout, Panel, RichText, ScrollArea, TextWrapMode, Ui};
use loftworks_assets::{Problem, Severity};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::{SeenRevision, WorkspaceContext};
use crate::jobs::{self, Job};
use crate::theme;

/// With more, each takes one line, so that only those in view need be laid out.
const MOST_WRAPPED: usize = 100;

#[derive(Default)]
pub struct Problems {
    /// None until the first check has ended.
    found: Option<Vec<Problem>>,
    checking: Option<Job<Vec<Problem>>>,
    seen: SeenRevision,
}

impl Problems {
    /// One check runs at a time, so a burst of edits costs two.
    pub fn update(&mut self, cx: &WorkspaceContext<'_>) {
        if let Some(found) = jobs::finished(&mut self.checking) {
            self.found = Some(found);
        }
        if self.checking.is_none() && self.seen.catch_up(cx) {
            let catalogue = Arc::clone(cx.catalogue());
            self.checking = Some(cx.jobs.start(None, 0, move |_| jobs::on_one_thread(|| catalogue.check())));
        }
    }

    pub fn summary(&self) -> RichText {
        let Some(found) = &self.found else { return RichText::new("Checking…").color(theme::FAINT) };
        let errors = found.iter().filter(|problem| problem.severity == Severity::Error).count();
        let counts = [(errors, "error"), (found.len() - errors, "warning")].into_iter().filter(|&(count, _)| count > 0);
        if found.is_empty() {
            return RichText::new("No problems").color(theme::GOOD);
        }
        let text = counts.map(|(count, noun)| theme::counted(count, noun)).collect::<Vec<_>>().join(", ");
        RichText::new(text).color(if errors > 0 { theme::BAD } else { theme::ACCENT })
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let found = self.found.as_deref().unwrap_or_default();
        Panel::bottom("problems").frame(theme::padded()).resizable(true).default_size(170.0).min_size(90.0).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.vertical(|ui| theme::heading(ui, "Problems"));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if theme::named(ui.add(Button::new("×").frame_when_inactive(false)), "Close the problems").clicked() {
                        cx.ask(EditorAction::Run(Command::ToggleProblems));
                    }
                });
            });
            if found.is_empty() {
                theme::note(ui, "References, supports, leaks, chains, shapes, markers and saved shots are checked after every edit.");
            }
            let list = ScrollArea::vertical().auto_shrink(false);
            let mut show = |ui: &mut Ui, problems: &[Problem], wrap_mode: TextWrapMode| {
                for problem in problems {
                    ui.horizontal_top(|ui| row(ui, cx, problem, self.checking.is_none(), wrap_mode));
                }
            };
            if found.len() <= MOST_WRAPPED {
                list.show(ui, |ui| show(ui, found, TextWrapMode::Wrap));
            } else {
                let height = ui.spacing().interact_size.y;
                list.show_rows(ui, height, found.len(), |ui, rows| show(ui, &found[rows], TextWrapMode::Truncate));
            }
        });
    }
}

/// A problem with no subject is in a file's text, so it keeps the spelling that is there.
fn headline(problem: &Problem) -> String {
    let message = problem.message.replace('\n', " ");
    match &problem.subject {
        Some(subject) => format!("{}: {}", theme::words(&subject.name), theme::in_words(message)),
        None => message,
    }
}

/// A fix is only offered while it was worked out for the project as it is.
fn row(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, problem: &Problem, is_current: bool, wrap_mode: TextWrapMode) {
    let (word, colour) =
        if problem.severity == Severity::Error { ("Error", theme::BAD) } else { ("Warning", theme::ACCENT) };
    let height = ui.spacing().interact_size.y;
    ui.add_sized([56.0, height], egui::Label::new(RichText::new(word).small().color(colour)));
    ui.allocate_ui_with_layout([ui.available_width(), height].into(), Layout::right_to_left(Align::Center), |ui| {
        theme::note(ui, format!("{}:{}", problem.file, problem.line));
        if let Some(fix) = &problem.fix
            && ui.add_enabled(is_current, Button::new(theme::message(&fix.label))).clicked()
        {
            cx.edit(fix.edit.clone());
        }
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            let line = Button::new(headline(problem)).frame_when_inactive(false).wrap_mode(wrap_mode);
            if ui.add(line).on_hover_text(RichText::new(problem.to_string()).monospace()).clicked() {
                cx.ask(match &problem.subject {
                    Some(subject) => EditorAction::Reveal(subject.clone(), problem.cell),
                    None if problem.excerpt.is_empty() => {
                        EditorAction::Tell(format!("{}: {}", problem.file, problem.message))
                    }
                    None => EditorAction::Tell(format!(
                        "Mend line {} of {} in a text editor; it reloads when saved",
                        problem.line, problem.file
                    )),
                });
            }
        });
    });
}

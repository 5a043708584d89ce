//! Questions that must be answered before anything else.

use std::path::{Path, PathBuf};

use egui::{Id, Key, Modal, RichText, TextEdit, Ui};

use crate::command::TABLE;
use crate::theme;

const MOUSE: [(&str, &str); 5] = [
    ("Drag, or arrow keys", "Move the map"),
    ("Wheel", "Zoom"),
    ("Click", "Pick a part, or in the range place a unit"),
    ("Right click", "Pick a part"),
    ("Drag a unit", "Move the shooter or the target"),
];

/// What was about to happen when unsaved changes got in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Open,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Open,
    SaveAs(Option<Errand>),
    SaveMap,
    SavePicture,
    Bake,
    Unsaved(Errand),
    Shortcuts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Cancel,
}

pub struct Dialog {
    pub question: Question,
    pub text: String,
    pub error: Option<String>,
    is_new: bool,
}

impl Dialog {
    /// A path is offered whole, so that it is plain where the files will go.
    pub fn new(question: Question, suggestion: &str) -> Self {
        let is_path = question != Question::Bake && !suggestion.is_empty();
        let whole = std::path::absolute(suggestion).ok().filter(|_| is_path).map(|path| path.display().to_string());
        Self { question, text: whole.unwrap_or_else(|| suggestion.to_owned()), error: None, is_new: true }
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Answer> {
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(18);
        let shown = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(520.0);
            match self.question {
                Question::Open => {
                    self.ask(ui, "Open a project", "Choose the folder that holds its loftworks.toml.", "Folder", "Open")
                }
                Question::SaveAs(_) => self.ask(
                    ui,
                    "Where should the project go?",
                    "Choose a new or empty folder. It gets a copy of everything, with your edits.",
                    "Folder",
                    "Save here",
                ),
                Question::SaveMap => self.ask(
                    ui,
                    "Save the map",
                    "A map holds all its rules, so games and the command line need nothing else.",
                    "Map file",
                    "Write map",
                ),
                Question::SavePicture => self.ask(
                    ui,
                    "Save a picture",
                    "The whole map, at this turn, zoom and level.",
                    "Picture file",
                    "Write picture",
                ),
                Question::Bake => self.ask(
                    ui,
                    "Bake the map into a section",
                    "The section can be edited by hand and used in any location.",
                    "Name",
                    "Bake",
                ),
                Question::Unsaved(_) => unsaved(ui),
                Question::Shortcuts => shortcuts(ui),
            }
        });
        shown.inner.or(shown.should_close().then_some(Answer::Cancel))
    }

    fn ask(&mut self, ui: &mut Ui, title: &str, explanation: &str, field: &str, verb: &str) -> Option<Answer> {
        ui.heading(title);
        ui.label(RichText::new(explanation).color(theme::FAINT));
        ui.add_space(6.0);
        let mut entered = false;
        ui.horizontal(|ui| {
            let label = ui.label(field);
            let mut edit =
                TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 90.0).margin([6, 4]).show(ui);
            let response = edit.response.response.clone().labelled_by(label.id);
            entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.is_new) || entered {
                response.request_focus();
                let all = egui::text::CCursorRange::select_all(&edit.galley);
                edit.state.cursor.set_char_range(Some(all));
                edit.state.store(ui.ctx(), response.id);
            }
            if self.question != Question::Bake && ui.button("Browse…").clicked() {
                self.text = self.browse().map_or(self.text.clone(), |path| path.display().to_string());
            }
        });
        let replaces =
            matches!(self.question, Question::SaveMap | Question::SavePicture) && Path::new(self.text.trim()).is_file();
        if let Some(error) = self.error.as_deref().or(replaces.then_some("That file exists, and will be replaced.")) {
            ui.colored_label(theme::BAD, error);
        }
        let answer = buttons(ui, &[(Answer::Yes, verb), (Answer::Cancel, "Cancel")]).or(entered.then_some(Answer::Yes));
        answer.filter(|&answer| answer != Answer::Yes || !self.text.trim().is_empty())
    }

    fn browse(&self) -> Option<PathBuf> {
        let name = Path::new(&self.text).file_name().unwrap_or_default().to_string_lossy();
        match self.question {
            Question::SaveMap | Question::SavePicture => rfd::FileDialog::new().set_file_name(name).save_file(),
            _ => rfd::FileDialog::new().pick_folder(),
        }
    }
}

fn buttons(ui: &mut Ui, answers: &[(Answer, &str)]) -> Option<Answer> {
    ui.add_space(8.0);
    let button = |answer, label: &str| {
        if answer == Answer::Yes { theme::primary(label) } else { egui::Button::new(label.to_owned()) }
    };
    ui.horizontal(|ui| {
        answers
            .iter()
            .filter(|&&(answer, label)| ui.add(button(answer, label)).clicked())
            .last()
            .map(|&(answer, _)| answer)
    })
    .inner
}

fn unsaved(ui: &mut Ui) -> Option<Answer> {
    ui.heading("Save your changes?");
    ui.label(RichText::new("The project has edits that are not on disk yet.").color(theme::FAINT));
    buttons(ui, &[(Answer::Yes, "Save changes"), (Answer::No, "Discard them"), (Answer::Cancel, "Cancel")])
}

fn shortcuts(ui: &mut Ui) -> Option<Answer> {
    ui.heading("Keys and mouse");
    let keys = TABLE.iter().filter_map(|entry| Some((ui.ctx().format_shortcut(&entry.shortcut?), entry.tooltip)));
    let rows: Vec<_> = MOUSE.map(|(how, what)| (how.to_owned(), what)).into_iter().chain(keys).collect();
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 200.0).show(ui, |ui| {
        egui::Grid::new("shortcuts").min_row_height(16.0).spacing([18.0, 3.0]).show(ui, |ui| {
            for (how, what) in rows {
                ui.colored_label(theme::ACCENT, how);
                ui.label(what);
                ui.end_row();
            }
        });
    });
    buttons(ui, &[(Answer::Cancel, "Close")])
}

//! Questions that must be answered before anything else.

use std::path::{Path, PathBuf};

use egui::{Id, Key, Modal, RichText, TextEdit, Ui};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

/// What the text field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Name,
    Folder,
    FileToRead,
    FileToWrite,
}

/// More controls, between the text field and the buttons.
type Body = Box<dyn FnMut(&mut Ui, &mut WorkspaceContext<'_>)>;
/// What a button does with the text.
type Answer = Box<dyn Fn(&str) -> Vec<EditorAction>>;

/// Windows puts quotes round a path that is copied.
pub fn typed(text: &str) -> &str {
    text.trim().trim_matches('"')
}

/// The current folder, unless that is just where the program was double-clicked.
fn usual_folder() -> Option<PathBuf> {
    let (current, program) = (std::env::current_dir().ok()?, std::env::current_exe().ok());
    let is_incidental = current.parent().is_none() || program.is_some_and(|program| program.parent() == Some(&current));
    std::env::home_dir().filter(|_| is_incidental).or(Some(current))
}

pub struct Dialog {
    title: String,
    explanation: String,
    field: Option<Wanted>,
    text: String,
    body: Option<Body>,
    /// The first is what Enter does.
    answers: Vec<(&'static str, Answer)>,
    /// The label of the button that does nothing, if it may be put off.
    way_out: Option<&'static str>,
    pub error: Option<String>,
    is_new: bool,
}

impl Dialog {
    pub fn new(title: impl Into<String>, explanation: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            explanation: explanation.into(),
            field: None,
            text: String::new(),
            body: None,
            answers: Vec::new(),
            way_out: Some("Cancel"),
            error: None,
            is_new: true,
        }
    }

    /// Titled and explained as a command is.
    pub fn for_command(command: Command) -> Self {
        Self::new(command.entry().label.trim_end_matches('…'), format!("{}.", command.entry().tooltip))
    }

    /// A path is offered whole, so that it is plain where the files will go.
    pub fn field(self, wanted: Wanted, suggestion: &str) -> Self {
        let whole = usual_folder()
            .map(|folder| folder.join(suggestion).components().collect::<PathBuf>())
            .filter(|_| wanted != Wanted::Name);
        Self {
            field: Some(wanted),
            text: whole.map_or_else(|| suggestion.to_owned(), |path| path.display().to_string()),
            ..self
        }
    }

    pub fn body(self, body: impl FnMut(&mut Ui, &mut WorkspaceContext<'_>) + 'static) -> Self {
        Self { body: Some(Box::new(body)), ..self }
    }

    pub fn answer(mut self, label: &'static str, actions: impl Fn(&str) -> Vec<EditorAction> + 'static) -> Self {
        self.answers.push((label, Box::new(actions)));
        self
    }

    pub fn way_out(self, way_out: Option<&'static str>) -> Self {
        Self { way_out, ..self }
    }

    /// Returns the actions of the answer given, which are none if it was put off.
    pub fn show(&mut self, cx: &mut WorkspaceContext<'_>) -> Option<Vec<EditorAction>> {
        let frame = egui::Frame::popup(&cx.egui.global_style()).inner_margin(18);
        // With one id for all, a dialog would creep from its predecessor's size to its own.
        let shown = Modal::new(Id::unique(("dialog", &self.title))).frame(frame).show(cx.egui, |ui| {
            ui.set_width(540.0);
            ui.heading(&self.title);
            ui.label(RichText::new(&self.explanation).color(theme::FAINT));
            ui.add_space(6.0);
            let entered = self.field.is_some_and(|wanted| self.text_field(ui, wanted));
            self.body.iter_mut().for_each(|body| body(ui, cx));
            let replaces = self.field == Some(Wanted::FileToWrite) && Path::new(typed(&self.text)).is_file();
            if let Some(error) = self.error.as_deref().or(replaces.then_some("That file exists, and will be replaced."))
            {
                ui.colored_label(theme::BAD, error);
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| self.buttons(ui, entered)).inner
        });
        let is_put_off = self.way_out.is_some() && shown.should_close();
        shown.inner.or(is_put_off.then(Vec::new))
    }

    fn buttons(&self, ui: &mut Ui, entered: bool) -> Option<Vec<EditorAction>> {
        let (text, mut given) = (typed(&self.text), None);
        let is_filled = self.field.is_none() || !text.is_empty();
        for (index, (label, actions)) in self.answers.iter().enumerate() {
            let button = if index == 0 { theme::primary(label) } else { egui::Button::new(*label) };
            if ui.add_enabled(is_filled, button).clicked() || (entered && is_filled && index == 0) {
                given = Some(actions(text));
            }
        }
        self.way_out.filter(|&label| ui.button(label).clicked()).map(|_| Vec::new()).or(given)
    }

    /// Returns whether Enter was pressed in it.
    fn text_field(&mut self, ui: &mut Ui, wanted: Wanted) -> bool {
        let row = |ui: &mut Ui| {
            let label = ui.label(match wanted {
                Wanted::Name => "Name",
                Wanted::Folder => "Folder",
                Wanted::FileToRead | Wanted::FileToWrite => "Path",
            });
            let width = ui.available_width() - if wanted == Wanted::Name { 0.0 } else { 90.0 };
            let mut edit = TextEdit::singleline(&mut self.text).desired_width(width).margin([6, 4]).show(ui);
            let response = edit.response.response.clone().labelled_by(label.id);
            let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (!ui.is_sizing_pass() && std::mem::take(&mut self.is_new)) || entered {
                response.request_focus();
                edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
                edit.state.store(ui.ctx(), response.id);
            }
            if wanted != Wanted::Name && ui.button("Browse…").clicked() {
                self.text = self.browse(wanted).map_or(self.text.clone(), |path| path.display().to_string());
            }
            entered
        };
        ui.horizontal(row).inner
    }

    fn browse(&self, wanted: Wanted) -> Option<PathBuf> {
        let name = Path::new(&self.text).file_name().unwrap_or_default().to_string_lossy();
        match wanted {
            Wanted::FileToWrite => rfd::FileDialog::new().set_file_name(name).save_file(),
            Wanted::FileToRead => rfd::FileDialog::new().pick_file(),
            Wanted::Name | Wanted::Folder => rfd::FileDialog::new().pick_folder(),
        }
    }
}

//! Questions that must be answered before anything else.

use std::path::{Path, PathBuf};

use egui::{Id, Key, Modal, RichText, TextEdit, Ui};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;

/// A chooser that was cancelled and one that never opened give the same answer.
pub const NOTHING_CHOSEN: &str =
    "Nothing was chosen. If no window opened, this desktop has no file chooser: type the path.";

/// What the text field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Name,
    Folder,
    /// With one of these extensions.
    FileToRead(&'static [&'static str]),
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
    let current = std::env::current_dir().ok()?;
    let program = std::env::current_exe().ok();
    let is_incidental = current.parent().is_none() || program.is_some_and(|program| program.parent() == Some(&current));
    if is_incidental { std::env::home_dir().or(Some(current)) } else { Some(current) }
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
    width: f32,
    enter: EnterKey,
    /// Whether a click beside it leaves it open.
    ignores_stray_clicks: bool,
    /// The dialog that it interrupted, which comes back if it is put off.
    pub covered: Option<Box<Dialog>>,
}

/// What Enter does in a dialog that has no text field of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EnterKey {
    Nothing,
    /// The first answer, unless it ends the typing in one of the body's fields.
    AnswersOutsideFields,
    Answers,
}

impl Dialog {
    pub fn new(title: impl Into<String>, explanation: impl Into<String>) -> Self {
        Self {
            title: theme::in_words(title.into()),
            explanation: theme::in_words(explanation.into()),
            field: None,
            text: String::new(),
            body: None,
            answers: Vec::new(),
            way_out: Some("Cancel"),
            error: None,
            is_new: true,
            width: 540.0,
            enter: EnterKey::Nothing,
            ignores_stray_clicks: false,
            covered: None,
        }
    }

    /// Titled and explained as a command is.
    pub fn for_command(command: Command) -> Self {
        Self::new(command.entry().label.trim_end_matches('…'), format!("{}.", command.entry().tooltip))
    }

    /// A path is offered whole, so that it is plain where the files will go.
    pub fn field(self, wanted: Wanted, suggestion: &str) -> Self {
        let text = match usual_folder() {
            Some(folder) if wanted != Wanted::Name => {
                folder.join(suggestion).components().collect::<PathBuf>().display().to_string()
            }
            _ if wanted == Wanted::Name && theme::unspaced(&theme::spaced(suggestion)) == suggestion => {
                theme::spaced(suggestion)
            }
            _ => suggestion.to_owned(),
        };
        Self { field: Some(wanted), text, ..self }
    }

    pub fn body(self, body: impl FnMut(&mut Ui, &mut WorkspaceContext<'_>) + 'static) -> Self {
        Self { body: Some(Box::new(body)), ..self }
    }

    pub fn answer(mut self, label: &'static str, actions: impl Fn(&str) -> Vec<EditorAction> + 'static) -> Self {
        self.answers.push((label, Box::new(actions)));
        self
    }

    /// For a body that is a small editor, with fields of its own.
    pub fn wide(self) -> Self {
        Self { width: 900.0, enter: EnterKey::AnswersOutsideFields, ..self.ignoring_stray_clicks() }
    }

    /// For a body whose only typing is a name or a path.
    pub fn answered_by_enter(self) -> Self {
        Self { enter: EnterKey::Answers, ..self.ignoring_stray_clicks() }
    }

    /// For one whose closing throws work away.
    pub fn ignoring_stray_clicks(self) -> Self {
        Self { ignores_stray_clicks: true, ..self }
    }

    /// Asked twice, it is there once.
    pub fn covering(self, open: Option<Self>) -> Self {
        let covered = open.and_then(|open| if open.title == self.title { open.covered } else { Some(Box::new(open)) });
        Self { covered, ..self }
    }

    pub fn way_out(self, way_out: Option<&'static str>) -> Self {
        Self { way_out, ..self }
    }

    /// Returns the actions of the answer given, which are none if it was put off.
    pub fn show(&mut self, cx: &mut WorkspaceContext<'_>) -> Option<Vec<EditorAction>> {
        let frame = egui::Frame::popup(&cx.egui.global_style()).inner_margin(18);
        // With one id for all, a dialog would creep from its predecessor's size to its own.
        let shown = Modal::new(Id::unique(("dialog", &self.title))).frame(frame).show(cx.egui, |ui| {
            ui.set_width(self.width);
            ui.heading(&self.title);
            ui.label(RichText::new(&self.explanation).color(theme::FAINT));
            ui.add_space(6.0);
            // A click on one of the body's buttons leaves nothing with the focus.
            let is_unfocused = ui.memory(|memory| memory.focused().is_none()) && !self.is_new;
            let takes_enter = match self.enter {
                EnterKey::Nothing => false,
                EnterKey::AnswersOutsideFields => ui.memory(|memory| memory.focused().is_none()),
                EnterKey::Answers => true,
            };
            let is_entered = takes_enter
                && self.field.is_none()
                && !egui::Popup::is_any_open(ui.ctx())
                && ui.input(|input| input.key_pressed(Key::Enter));
            // The reason for a refusal goes once the designer sets about mending it.
            if ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_)))) {
                self.error = None;
            }
            let entered = is_entered
                || self.field.is_some_and(|wanted| {
                    self.text_field(ui, wanted) || (is_unfocused && ui.input(|input| input.key_pressed(Key::Enter)))
                });
            if let Some(body) = &mut self.body {
                body(ui, cx);
            }
            let replaces = self.field == Some(Wanted::FileToWrite) && Path::new(typed(&self.text)).is_file();
            if let Some(error) = &self.error {
                ui.colored_label(theme::BAD, error);
            } else if replaces {
                ui.colored_label(theme::BAD, "That file exists, and will be replaced.");
            }
            ui.add_space(8.0);
            ui.horizontal(|ui| self.buttons(ui, entered)).inner
        });
        let is_stray = self.ignores_stray_clicks && shown.backdrop_response.clicked();
        if shown.inner.is_none() && self.way_out.is_some() && !is_stray && shown.should_close() {
            return Some(Vec::new());
        }
        shown.inner
    }

    fn buttons(&self, ui: &mut Ui, entered: bool) -> Option<Vec<EditorAction>> {
        let text = &if self.field == Some(Wanted::Name) {
            theme::unspaced(typed(&self.text))
        } else {
            typed(&self.text).to_owned()
        };
        let mut given = None;
        let is_filled = self.field.is_none() || !text.is_empty();
        for (index, (label, actions)) in self.answers.iter().enumerate() {
            let button = if index == 0 { theme::primary(label) } else { egui::Button::new(*label) };
            if ui.add_enabled(is_filled, button).clicked() || (entered && is_filled && index == 0) {
                given = Some(actions(text));
            }
        }
        if let Some(label) = self.way_out
            && ui.button(label).clicked()
        {
            return Some(Vec::new());
        }
        given
    }

    /// Returns whether Enter was pressed in it.
    fn text_field(&mut self, ui: &mut Ui, wanted: Wanted) -> bool {
        let row = |ui: &mut Ui| {
            let label = ui.label(match wanted {
                Wanted::Name => "Name",
                Wanted::Folder => "Folder",
                Wanted::FileToRead(_) | Wanted::FileToWrite => "Path",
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
                self.error = None;
                match browse(wanted, &self.text) {
                    Some(path) => self.text = path.display().to_string(),
                    None => self.error = Some(NOTHING_CHOSEN.into()),
                }
            }
            entered
        };
        ui.horizontal(row).inner
    }
}

/// Opens the desktop's own chooser, in the nearest folder to what is typed.
pub fn browse(wanted: Wanted, text: &str) -> Option<PathBuf> {
    let path = Path::new(typed(text));
    let mut chooser = rfd::FileDialog::new();
    if let Some(folder) = path.ancestors().find(|above| above.is_dir()).map(Path::to_owned).or_else(usual_folder) {
        chooser = chooser.set_directory(folder);
    }
    match wanted {
        Wanted::FileToWrite => {
            if let Some(extension) = path.extension().and_then(|extension| extension.to_str()) {
                chooser = chooser.add_filter(extension.to_uppercase(), &[extension]);
            }
            chooser.set_file_name(path.file_name().unwrap_or_default().to_string_lossy()).save_file()
        }
        Wanted::FileToRead(extensions) => chooser
            .add_filter(extensions.join(" or ").to_uppercase(), extensions)
            .add_filter("Any file", &["*"])
            .pick_file(),
        Wanted::Name | Wanted::Folder => chooser.pick_folder(),
    }
}

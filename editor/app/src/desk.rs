//! What a workspace gets: the project to read, and a queue for what it wants done.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Image, Ui};
use loftworks_assets::{Catalogue, Edit, Gesture, Project, Stage, Subject};
use loftworks_formats::{ArtFile, Cutting};
use loftworks_render::Picture;
use loftworks_sim::Battle;
use loftworks_voxel::{Cell, Map, Orient};

use crate::command::{Command, Status};
use crate::dialog::Dialog;
use crate::jobs::Jobs;
use crate::pictures::Pictures;

/// What the editor does between frames.
pub enum Action {
    Run(Command),
    Edit(Edit, Option<Gesture>),
    /// Goes to where an entry is edited, and for a section to one of its cells.
    Reveal(Subject, Option<Cell>),
    TestFire(Stage),
    ShowInMap(String),
    Ask(Box<Dialog>),
    Tell(String),
    Complain(String),
    /// Keeps a dialog open, with this reason.
    Refuse(String),
    /// Leaves the project, after asking about unsaved edits.
    Request(Errand),
    /// Leaves the project whatever is unsaved.
    Go(Errand),
    /// Saves in the project's own folder or a new one, and then goes on.
    Save(Option<PathBuf>, Option<Errand>),
    Write(PathBuf, Export),
    OpenMap(PathBuf),
    OpenBattle(PathBuf),
    /// Asks how to cut up a file of art.
    OpenArt(PathBuf),
    ImportArt(ArtFile, Cutting),
    ExportMap(loftworks_formats::Export, Arc<Map>, PathBuf),
    ExportMod {
        location: String,
        game: Vec<PathBuf>,
        folder: PathBuf,
    },
    SettleClashes {
        keep_edits: bool,
    },
    Recover(bool),
}

/// A reason to leave the project.
#[derive(Clone, Debug)]
pub enum Errand {
    Open(PathBuf),
    New { folder: PathBuf, is_empty: bool },
    Import { mods: Vec<PathBuf>, terrain: String, folder: PathBuf },
    Quit,
}

#[derive(Clone)]
pub enum Export {
    Map(Arc<Map>),
    Picture(Arc<Picture>),
    Battle(Arc<Battle>),
}

pub struct Desk<'a> {
    pub project: &'a Project,
    /// Goes up with every change to the project.
    pub edition: u64,
    /// In the order of the command table.
    pub statuses: &'a [Status],
    pub pictures: &'a mut Pictures,
    pub jobs: &'a Jobs,
    pub queue: &'a mut Vec<Action>,
    pub context: &'a egui::Context,
}

/// The edition of the project that something was last brought up to.
#[derive(Default)]
pub struct Seen(Option<u64>);

impl Seen {
    /// Whether the project has changed since this was last asked.
    pub fn catch_up(&mut self, desk: &Desk<'_>) -> bool {
        self.0.replace(desk.edition) != Some(desk.edition)
    }
}

impl<'a> Desk<'a> {
    pub fn catalogue(&self) -> &'a Arc<Catalogue> {
        self.project.catalogue()
    }

    /// Seconds on the window's clock.
    pub fn now(&self) -> f64 {
        self.context.input(|input| input.time)
    }

    pub fn ask(&mut self, action: Action) {
        self.queue.push(action);
    }

    pub fn edit(&mut self, edit: Edit) {
        self.ask(Action::Edit(edit, None));
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.ask(Action::Ask(Box::new(dialog)));
    }

    pub fn complain(&mut self, error: impl ToString) {
        self.ask(Action::Complain(error.to_string()));
    }

    /// A section's picture, fitted into a size.
    pub fn thumbnail(&mut self, section: &str, turn: Orient, size: [f32; 2]) -> Option<Image<'static>> {
        let texture = self.pictures.section(self.context, (self.project.catalogue(), self.edition), section, turn)?;
        Some(Image::new(texture).fit_to_exact_size(size.into()))
    }

    pub fn button(&mut self, ui: &mut Ui, command: Command) {
        self.custom_button(ui, command, Button::new(command.entry().label));
    }

    pub fn buttons(&mut self, ui: &mut Ui, commands: &[Command]) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            commands.iter().for_each(|&command| self.button(ui, command));
        });
    }

    /// The reason why a command is refused is also its disabled button's tooltip.
    pub fn custom_button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) {
        let (entry, status) = (command.entry(), self.statuses[command as usize]);
        let button = if status == Status::On { button.selected(true) } else { button };
        let response = ui.add_enabled(status.refusal().is_none(), button).on_hover_ui(|ui| {
            ui.label(entry.tooltip);
            entry.shortcut.iter().for_each(|_| crate::theme::note(ui, entry.keys(ui.ctx())));
        });
        if response.on_disabled_hover_text(status.refusal().unwrap_or_default()).clicked() {
            self.ask(Action::Run(command));
        }
    }
}

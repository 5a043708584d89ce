//! What a workspace gets: the project to read, and a queue for what it wants done.

use std::sync::Arc;

use egui::{Button, Image, Ui};
use loftworks_assets::{Catalogue, Edit, Kind, Project, Subject};
use loftworks_voxel::Orient;

use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::dialog::Dialog;
use crate::drafts::Drafts;
use crate::jobs::Jobs;
use crate::textures::Textures;

pub struct WorkspaceContext<'a> {
    pub project: &'a Project,
    pub drafts: &'a Drafts,
    /// Goes up with every change to the project.
    pub revision: u64,
    /// In the order of the command table.
    pub statuses: &'a [Status],
    pub textures: &'a mut Textures,
    pub jobs: &'a Jobs,
    pub queue: &'a mut Vec<EditorAction>,
    pub egui: &'a egui::Context,
}

#[derive(Clone)]
struct KnownUsers {
    users: Vec<Subject>,
    /// That they were looked up in.
    revision: u64,
    /// The revision in which they were last asked for.
    asked_at: u64,
}

/// The revision of the project that something was last brought up to.
#[derive(Default)]
pub struct SeenRevision(Option<u64>);

impl SeenRevision {
    /// Whether the project has changed since this was last asked.
    pub fn catch_up(&mut self, cx: &WorkspaceContext<'_>) -> bool {
        self.0.replace(cx.revision) != Some(cx.revision)
    }
}

impl<'a> WorkspaceContext<'a> {
    pub fn catalogue(&self) -> &'a Arc<Catalogue> {
        self.project.catalogue()
    }

    /// The entries that name one. After an edit they are a frame behind, and during a drag they wait for its end.
    pub fn users(&self, subject: &Subject) -> Vec<Subject> {
        let id = egui::Id::unique("users").with(subject);
        let known: Option<KnownUsers> = self.egui.data(|data| data.get_temp(id));
        let known = match known {
            Some(known) if known.revision == self.revision => return known.users,
            Some(known) if known.asked_at + 1 == self.revision => {
                self.egui.request_repaint();
                known
            }
            _ => KnownUsers {
                users: self.project.users(subject).into_iter().collect(),
                revision: self.revision,
                asked_at: 0,
            },
        };
        self.egui.data_mut(|data| data.insert_temp(id, KnownUsers { asked_at: self.revision, ..known.clone() }));
        known.users
    }

    /// Seconds on the window's clock.
    pub fn now(&self) -> f64 {
        self.egui.input(|input| input.time)
    }

    pub fn ask(&mut self, action: EditorAction) {
        self.queue.push(action);
    }

    pub fn edit(&mut self, edit: Edit) {
        self.ask(EditorAction::Edit(edit, None));
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.ask(EditorAction::Ask(Box::new(dialog)));
    }

    pub fn report_error(&mut self, error: impl ToString) {
        self.ask(EditorAction::ReportError(error.to_string()));
    }

    /// A section's or a prefab's picture, fitted into a size.
    pub fn thumbnail(&mut self, section: &Subject, turn: Orient, size: [f32; 2]) -> Option<Image<'static>> {
        let texture = self.textures.section(self.egui, self.project.catalogue(), self.revision, section, turn)?;
        Some(Image::new(texture).fit_to_exact_size(size.into()))
    }

    /// That of a tile, a family, a paint or a model, so many points to an art voxel.
    pub fn picture(&mut self, subject: &Subject, scale: f32) -> Option<Image<'static>> {
        let catalogue = self.catalogue();
        match subject.kind {
            Kind::Tile => self.textures.tile(self.egui, catalogue, &subject.name, scale),
            Kind::Family => self.textures.tile(self.egui, catalogue, catalogue.emblem(&subject.name)?, scale),
            _ => {
                let art = self.textures.preview(self.project, self.revision, subject)?;
                Some(self.textures.sprite(self.egui, &art, Orient::IDENTITY, scale))
            }
        }
    }

    pub fn button(&mut self, ui: &mut Ui, command: Command) {
        self.custom_button(ui, command, Button::new(command.entry().label));
    }

    pub fn buttons(&mut self, ui: &mut Ui, commands: &[Command]) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for &command in commands {
                self.button(ui, command);
            }
        });
    }

    /// The reason why a command is refused is also its disabled button's tooltip.
    pub fn custom_button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) {
        let entry = command.entry();
        let status = self.statuses[command.index()];
        let button = if status == Status::On { button.selected(true) } else { button };
        let response = ui.add_enabled(status.refusal().is_none(), button).on_hover_ui(|ui| {
            ui.label(entry.tooltip);
            if entry.shortcut.is_some() {
                crate::theme::note(ui, entry.keys(ui.ctx()));
            }
        });
        if response.on_disabled_hover_text(status.refusal().unwrap_or_default()).clicked() {
            self.ask(EditorAction::Run(command));
        }
    }
}

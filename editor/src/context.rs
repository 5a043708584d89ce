//! What a workspace gets: the project to read, and a queue for what it wants done.

use std::sync::Arc;

use egui::{Button, Image, Response, RichText, Ui};
use loftworks_assets::{Catalogue, Edit, Kind, Project, Subject};
use loftworks_voxel::Orient;
use lucide_icons::Icon;

use crate::action::EditorAction;
use crate::commands::{Command, Status};
use crate::dialog::Dialog;
use crate::drafts::Drafts;
use crate::imported_mod::ImportedMod;
use crate::jobs::Jobs;
use crate::textures::Textures;
use crate::theme;

pub struct WorkspaceContext<'a> {
    pub project: &'a Project,
    pub drafts: &'a Drafts,
    pub imported_mod: &'a ImportedMod,
    /// Goes up with every change to the project.
    pub revision: u64,
    /// In the order of the command table.
    pub statuses: &'a [Status],
    pub textures: &'a mut Textures,
    pub jobs: &'a Jobs,
    pub queue: &'a mut Vec<EditorAction>,
    pub egui: &'a egui::Context,
    /// Whether the project is another one, which is only shown.
    pub is_read_only: bool,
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

    /// Makes an edit that a plan has come to, or says why there is none.
    pub fn edit_or_report(&mut self, plan: Result<Edit, impl ToString>) {
        match plan {
            Ok(edit) => self.edit(edit),
            Err(error) => self.report_error(error),
        }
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

    pub fn shows_side_panels(&self) -> bool {
        self.statuses[Command::ToggleSidePanels.index()] != Status::On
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

    /// Only its picture. The tooltip has its name and its key.
    pub fn icon_button(&mut self, ui: &mut Ui, command: Command) {
        let entry = command.entry();
        let Some(icon) = entry.icon else { return self.button(ui, command) };
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, egui::Vec2::ZERO);
        let button = Button::new(theme::icon(self.egui, icon, 17.0)).min_size([30.0, 28.0].into());
        let is_on = self.statuses[command.index()] == Status::On;
        theme::named(
            self.command_button(ui, command, button.frame_when_inactive(is_on)),
            entry.label.trim_end_matches('…'),
        );
        ui.spacing_mut().button_padding = padding;
    }

    /// Its picture and its name.
    pub fn pictured_button(
        &mut self,
        ui: &mut Ui,
        command: Command,
        label: &str,
        style: impl FnOnce(Button<'static>) -> Button<'static>,
    ) {
        let icon = command.entry().icon.map(|icon| theme::icon(self.egui, icon, 15.0)).unwrap_or_default();
        theme::named(self.command_button(ui, command, style(Button::new((icon, label.to_owned())))), label);
    }

    pub fn menu_item(&mut self, ui: &mut Ui, command: Command, label: &str) {
        let entry = command.entry();
        let keys = entry.keys(self.egui);
        let item = menu_line(self.egui, entry.icon, label).shortcut_text(&keys);
        theme::named(self.command_button(ui, command, item), &format!("{label} {keys}"));
    }

    /// A line of a menu that is not a command. Returns whether it was clicked.
    pub fn menu_choice(&self, ui: &mut Ui, icon: Option<Icon>, label: &str) -> bool {
        let label = &theme::spaced(label);
        theme::named(ui.add(menu_line(self.egui, icon, label)), label).clicked()
    }

    pub fn custom_button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) {
        self.command_button(ui, command, button);
    }

    /// The reason why a command is refused is in its disabled button's tooltip.
    fn command_button(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) -> Response {
        let entry = command.entry();
        let status = self.statuses[command.index()];
        let button = if status == Status::On { button.selected(true) } else { button };
        let tooltip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(entry.label.trim_end_matches('…')).color(theme::ACCENT));
                theme::note(ui, entry.keys(ui.ctx()));
            });
            ui.label(status.refusal().unwrap_or(entry.tooltip));
        };
        let response =
            ui.add_enabled(status.refusal().is_none(), button).on_hover_ui(tooltip).on_disabled_hover_ui(tooltip);
        if response.clicked() {
            self.ask(EditorAction::Run(command));
        }
        response
    }
}

/// A line with no icon has a clear one, so that the words line up.
pub fn menu_line(context: &egui::Context, icon: Option<Icon>, label: &str) -> Button<'static> {
    let colour = if icon.is_some() { theme::FAINT } else { egui::Color32::TRANSPARENT };
    Button::new((theme::icon(context, icon.unwrap_or(Icon::Square), 14.0).color(colour), label.to_owned())).gap(8.0)
}

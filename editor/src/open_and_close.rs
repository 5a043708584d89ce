//! Opens, starts and leaves projects, asking first about whatever would be lost.

use std::path::Path;

use anyhow::Result;
use egui::ViewportCommand;
use loftworks_assets::Project;

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::dialog::{Dialog, Wanted};
use crate::drafts::Drafts;
use crate::imported_mod::{ImportedMod, is_bare_mod};
use crate::saving::DiskState;
use crate::shell::Problems;
use crate::theme;
use crate::workspaces::{WorkspaceKind, Workspaces};

pub fn new_project_dialog() -> Dialog {
    let start = |is_empty| {
        move |folder: &str| vec![EditorAction::AskToClose(CloseReason::New { folder: folder.into(), is_empty })]
    };
    Dialog::new(
        "New project",
        "Choose a new or empty folder. The bundled tiles, sections and rules are yours to change and to ship.",
    )
    .field(Wanted::Folder, "my-project")
    .answer("Start from the bundled world", start(false))
    .answer("Start empty", start(true))
}

pub fn open_project_dialog(current: Option<&Path>) -> Dialog {
    Dialog::new("Open project", "A project's folder can also be dropped on the window.")
        .field(Wanted::Folder, &current.unwrap_or(Path::new(".")).to_string_lossy())
        .answer("Open", |folder| vec![EditorAction::AskToClose(CloseReason::Open(folder.into()))])
}

impl Editor {
    pub(crate) fn ask_to_close(&mut self, reason: CloseReason) -> Result<()> {
        match self.question_before_closing(&reason) {
            Some(question) => self.dialog = Some(question),
            None => self.close(reason)?,
        }
        Ok(())
    }

    /// None if nothing would be lost.
    fn question_before_closing(&self, reason: &CloseReason) -> Option<Dialog> {
        let project = &self.services.project;
        let mut losses = Vec::new();
        if project.is_folder_gone() {
            losses.push("The project's folder is gone, so only this window holds it.".to_owned());
        } else if let Some(snapshot) = project.snapshot() {
            losses.push(format!("These files have unsaved edits: {}.", theme::listed(snapshot.files())));
        }
        losses.extend(self.describe_unapplied_entries());
        if self.spaces.play.has_unsaved_battle() {
            losses.push("The battle is not saved as it stands.".to_owned());
        }
        if losses.is_empty() {
            return None;
        }

        let discarding = reason.clone();
        let discard = move |_: &str| vec![EditorAction::Close(discarding.clone())];
        if !project.has_unsaved_changes() {
            return Some(Dialog::new("Leave this behind?", losses.join(" ")).answer("Leave it", discard));
        }
        let saving = reason.clone();
        let question = Dialog::new("Save your changes?", losses.join(" "))
            .answer("Save changes", move |_| vec![EditorAction::Save(Some(saving.clone()))]);
        Some(question.answer("Discard changes", discard))
    }

    /// Holds the window open while there is something to ask.
    pub(crate) fn intercept_closing(&mut self) {
        if self.services.egui.input(|input| input.viewport().close_requested())
            && !self.is_quitting
            && let Some(question) = self.question_before_closing(&CloseReason::Quit)
        {
            self.services.egui.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(question.covering(self.dialog.take()));
        }
    }

    pub(crate) fn close(&mut self, reason: CloseReason) -> Result<()> {
        match reason {
            CloseReason::Open(folder) => self.switch_to(Project::open(&folder)?),
            CloseReason::New { folder, is_empty } => {
                let mut project = if is_empty { Project::empty() } else { Project::bundled() };
                project.save_as(&folder)?;
                self.switch_to(project);
            }
            CloseReason::OpenMod { mods, folder } => self.open_mod(mods, folder),
            CloseReason::Quit => {
                self.recovery.discard();
                self.is_quitting = true;
                self.services.egui.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    pub(crate) fn switch_to(&mut self, project: Project) {
        self.preferences.space = if is_bare_mod(&project) {
            WorkspaceKind::Mod
        } else if project.catalogue().tiles().next().is_some() {
            WorkspaceKind::Generate
        } else {
            WorkspaceKind::Tiles
        };
        self.services.project = project;
        self.services.drafts = Drafts::default();
        self.services.imported_mod = ImportedMod::default();
        self.spaces = Workspaces::default();
        self.problems = Problems::default();
        self.disk = DiskState::default();
        self.message = None;
        self.last_project_export = None;
        self.changed();
        self.watch_folder();
        self.start_recovery();
    }
}

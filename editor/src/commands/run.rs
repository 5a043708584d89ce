//! The commands that belong to no one workspace.

use anyhow::Result;
use loftworks_assets::{Kind, Subject};
use loftworks_openxcom::is_imported;

use crate::action::CloseReason;
use crate::app::Editor;
use crate::commands::{Command, Menu, Status, TABLE};
use crate::import_export::{art, borrowing, into_mod, maps, openxcom};
use crate::shell::{Palette, Tutorial, shortcuts};
use crate::widgets::entries;
use crate::workspaces::{Workspace, WorkspaceKind};
use crate::{open_and_close, output_files, saving};

fn workspace_shown_by(command: Command) -> Option<WorkspaceKind> {
    WorkspaceKind::TABS.into_iter().find(|&(_, own)| own == command).map(|(workspace, _)| workspace)
}

impl Editor {
    pub(crate) fn statuses(&mut self) -> Vec<Status> {
        TABLE.iter().map(|entry| self.status(entry.command)).collect()
    }

    /// The workspace is asked first, then its viewport.
    fn status(&mut self, command: Command) -> Status {
        let space = self.preferences.space;
        let project = &self.services.project;
        let has_battle = self.spaces.play.battle().is_some();
        let has_mission = self.spaces.generate.map().is_some();
        let is_for_start = matches!(command.entry().menu, Menu::File | Menu::Import | Menu::Help)
            || command == Command::ToggleProblems;
        if self.shows_start && !is_for_start && workspace_shown_by(command).is_none() {
            return Status::Refused("Not on the start page");
        }
        let workspace = self.spaces.get(space);
        if let Some(status) = workspace.status(command, project).or_else(|| workspace.viewport()?.status(command)) {
            return status;
        }
        if command == Command::ShowMod && !is_imported(project) {
            return Status::Refused("The project has no OpenXcom mod");
        }
        if let Some(tab) = workspace_shown_by(command) {
            return Status::switch(tab == space && !self.shows_start);
        }
        let has_map = workspace.map().is_some();
        match command {
            Command::NewProject | Command::Open | Command::SaveAs | Command::OpenMap | Command::OpenBattle => {
                Status::Ready
            }
            // Only a look at the folder can tell whether there is anything to save.
            Command::Save => Status::Ready,
            Command::StartPage | Command::Tutorial | Command::Borrow => Status::Ready,
            Command::OpenLesson | Command::ShortLesson | Command::Quit | Command::Palette | Command::Shortcuts => {
                Status::Ready
            }
            Command::Reload => Status::when(project.folder().is_some(), "The bundled project has no folder yet"),
            Command::SaveMap | Command::SavePicture => Status::when(has_map, "No map is shown"),
            Command::ImportArt | Command::ImportOpenxcom | Command::LevelHeight | Command::NewFamily => Status::Ready,
            Command::InferSupports => Status::when(is_imported(project), "The project has no imported terrain"),
            Command::ExportGame | Command::ExportTiled | Command::ExportGltf | Command::ExportVox => {
                Status::when(has_map, "No map is shown")
            }
            Command::RestoreMod | Command::ExportProject => Status::Ready,
            Command::SaveIntoMod => Status::when(is_imported(project), "The project has no imported terrain"),
            Command::ExportOpenxcom => Status::when(has_mission, "Make a map in Generate first"),
            Command::SaveBattle => Status::when(has_battle, "No battle has begun"),
            Command::Undo if workspace.subjects().iter().any(|subject| self.services.drafts.get(subject).is_some()) => {
                Status::Ready
            }
            Command::Undo => Status::when(project.undo_label().is_some(), "There is nothing to undo"),
            Command::Redo => Status::when(project.redo_label().is_some(), "There is nothing to redo"),
            Command::New if workspace.kind().is_some() => Status::Ready,
            Command::Duplicate | Command::Delete => {
                Status::when(!workspace.subjects().is_empty(), "Nothing is selected")
            }
            Command::Rename => Status::when(workspace.subjects().len() == 1, "Select one thing to rename"),
            Command::Fight => Status::when(has_map || has_mission, "Make a map first"),
            Command::TestFire if space != WorkspaceKind::Range => {
                Status::when(has_map || !workspace.subjects().is_empty(), "There is nothing to fire at")
            }
            Command::ToggleSidePanels if has_map => Status::switch(self.hides_side_panels),
            Command::ToggleProblems => Status::switch(self.preferences.shows_problems),
            _ => Status::Refused("Not in this workspace"),
        }
    }

    pub(crate) fn run(&mut self, command: Command) -> Result<()> {
        if let Some(reason) = self.status(command).refusal() {
            // Escape is pressed to be sure, and needs no answer.
            if command != Command::Cancel {
                self.tell(format!("{}: {reason}", command.entry().label.trim_end_matches('…')));
            }
            return Ok(());
        }
        // News is about the last command, and an error stays until the next edit.
        self.message.take_if(|message| !message.is_bad);
        let workspace = self.spaces.get(self.preferences.space);
        if workspace.status(command, &self.services.project).is_some() {
            workspace.run(command, &mut self.services.context());
        } else if let Some(viewport) = workspace.viewport().filter(|viewport| viewport.status(command).is_some()) {
            viewport.run(command);
        } else if let Some(tab) = workspace_shown_by(command) {
            self.preferences.space = tab;
            self.shows_start = false;
        } else {
            self.run_in_editor(command)?;
        }
        Ok(())
    }

    fn run_in_editor(&mut self, command: Command) -> Result<()> {
        let workspace = self.spaces.get(self.preferences.space);
        let project = &mut self.services.project;
        let subjects = workspace.subjects();
        match command {
            Command::NewProject => self.dialog = Some(open_and_close::new_project_dialog()),
            Command::Open => self.dialog = Some(open_and_close::open_project_dialog(project.folder())),
            Command::Save => self.save(None)?,
            Command::SaveAs => self.dialog = Some(saving::save_as_dialog(None)),
            Command::Reload => self.reload()?,
            Command::OpenMap | Command::OpenBattle | Command::OpenLesson => {
                self.dialog = Some(output_files::open_dialog(command))
            }
            Command::SaveMap | Command::SavePicture | Command::SaveBattle => {
                self.dialog = self.write_dialog(command)?
            }
            Command::LevelHeight => self.dialog = Some(art::level_height(project)),
            Command::NewFamily => self.dialog = Some(entries::create(Kind::Family, project)),
            Command::Borrow => self.dialog = Some(borrowing::dialog()),
            Command::ImportArt => self.dialog = Some(art::choose_file()),
            Command::ImportOpenxcom => self.dialog = Some(openxcom::chooser(None)),
            Command::InferSupports => self.infer_supports(),
            Command::ExportGame | Command::ExportTiled | Command::ExportGltf | Command::ExportVox => {
                self.dialog = workspace.map().and_then(|map| maps::destination(command, map.clone()));
            }
            Command::ExportOpenxcom => {
                let location = self.spaces.generate.map().and_then(|map| Some(map.origin.clone()?.location));
                self.dialog = location.map(|location| openxcom::mod_destination(location, is_imported(project)));
            }
            Command::SaveIntoMod => self.dialog = Some(into_mod::ask_where_to_save(project)),
            Command::ExportProject => self.dialog = Some(maps::project_destination(self.last_project_export.clone())),
            Command::RestoreMod => self.dialog = Some(into_mod::ask_what_to_restore(project)),
            Command::Quit => self.ask_to_close(CloseReason::Quit)?,
            Command::Undo => self.undo(&subjects),
            Command::Redo => {
                let message = format!("Redone: {}", project.redo_label().unwrap_or_default());
                project.redo();
                self.changed();
                self.tell(message);
            }
            Command::New if subjects.first().is_some_and(|shown| shown.kind == Kind::Section) => {
                self.dialog = Some(entries::section_beside(&subjects[0].name, project))
            }
            // With a prefab on show there would be no way to a first section.
            Command::New
                if workspace.kind() == Some(Kind::Prefab)
                    && self.preferences.space == WorkspaceKind::Sections
                    && project.catalogue().sections().next().is_none() =>
            {
                self.dialog = Some(entries::create(Kind::Section, project))
            }
            Command::New => self.dialog = workspace.kind().map(|kind| entries::create(kind, project)),
            Command::Duplicate => self.dialog = subjects.first().map(|subject| entries::duplicate(subject, project)),
            Command::Rename => self.dialog = subjects.first().map(entries::rename),
            Command::Delete => self.dialog = Some(entries::delete(subjects, project)),
            Command::Fight => self.toggle_battle(),
            Command::TestFire => {
                if let Some(shared_map) = workspace.shared_map(project) {
                    self.test_fire(shared_map);
                }
            }
            Command::ToggleSidePanels => self.hides_side_panels = !self.hides_side_panels,
            Command::ToggleProblems => self.preferences.shows_problems = !self.preferences.shows_problems,
            Command::ShortLesson => {
                self.shows_start = false;
                self.spaces.play.start_short_lesson(&self.services.context());
                self.preferences.space = WorkspaceKind::Play;
            }
            Command::StartPage => self.shows_start = true,
            Command::Tutorial => self.tutorial = Some(Tutorial::default()),
            Command::Palette => self.palette = Some(Palette::default()),
            Command::Shortcuts => self.dialog = Some(shortcuts(self.preferences.space)),
            _ => {}
        }
        Ok(())
    }

    /// What is typed into the form on show and not applied came last, so it goes first.
    fn undo(&mut self, subjects: &[Subject]) {
        let drafts = &mut self.services.drafts;
        if let Some(subject) = subjects.iter().find(|subject| drafts.get(subject).is_some()) {
            drafts.discard(subject);
            return self.tell("Undone: what was typed and not applied");
        }
        let message = format!("Undone: {}", self.services.project.undo_label().unwrap_or_default());
        self.services.project.undo();
        self.changed();
        self.tell(message);
    }

    /// Into the battle, or back out of it.
    fn toggle_battle(&mut self) {
        let space = self.preferences.space;
        if space == WorkspaceKind::Play && self.spaces.play.battle().is_some() {
            self.preferences.space = self.came_from;
            return;
        }
        self.came_from = if space == WorkspaceKind::Play { WorkspaceKind::Generate } else { space };
        let source = if self.spaces.get(space).map().is_some() { space } else { WorkspaceKind::Generate };
        if let Some(shared_map) = self.spaces.get(source).shared_map(&self.services.project) {
            let mission = self.spaces.generate.mission().filter(|_| source == WorkspaceKind::Generate);
            self.spaces.play.enter(shared_map, mission, &self.services.context());
            self.preferences.space = WorkspaceKind::Play;
        }
    }
}

//! Keeps the window and the disk in step: saving, reloading, clashes, and saying so whenever the two are not.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use loftworks_assets::Error;

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::dialog::{Dialog, Wanted};
use crate::shell::Warning;
use crate::theme;
use crate::watcher::FolderWatcher;

#[derive(Default)]
pub struct DiskState {
    watcher: Option<FolderWatcher>,
    /// Why the last save failed, until one succeeds.
    save_error: Option<String>,
    /// Why the last look at the folder failed, until one succeeds.
    reload_error: Option<String>,
    /// A save that a clash has stopped, with what is to follow it.
    waiting_save: Option<Option<CloseReason>>,
}

pub fn save_as_dialog(then: Option<CloseReason>) -> Dialog {
    Dialog::new("Save project", "Choose a new or empty folder for the project's files.")
        .field(Wanted::Folder, "my-project")
        .answer("Save here", move |folder| vec![EditorAction::SaveAs(folder.into(), then.clone())])
}

fn folder_gone_dialog(folder: &Path, then: Option<CloseReason>) -> Dialog {
    let explanation = format!(
        "{} was moved or deleted, or has lost its loftworks.toml, so nothing was saved. The whole project is still open \
         here. Save all of it there, where the folder has moved to, or in a new folder.",
        folder.display()
    );
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    Dialog::new("The project's folder is gone", explanation)
        .field(Wanted::Folder, &folder.to_string_lossy())
        .answer("Save the whole project", move |folder| vec![EditorAction::SaveAs(folder.into(), then.clone())])
}

fn save_failed_dialog(reason: &str, then: Option<CloseReason>) -> Dialog {
    let elsewhere = then.clone();
    let mut dialog =
        Dialog::new("Not saved", "The files on disk are as they were, and your edits are still open here.")
            .answer("Try again", move |_| vec![EditorAction::Save(then.clone())])
            .answer("Save elsewhere…", move |_| vec![EditorAction::Ask(Box::new(save_as_dialog(elsewhere.clone())))]);
    dialog.error = Some(reason.to_owned());
    dialog
}

impl Editor {
    /// The folder is looked at first, so that "saved" means that it holds what the window does.
    pub(crate) fn save(&mut self, then: Option<CloseReason>) -> Result<()> {
        match self.reload().and_then(|()| self.services.project.save()) {
            Ok(()) => return self.finish_saving(then),
            Err(Error::NoFolder) => self.dialog = Some(save_as_dialog(then)),
            Err(Error::FolderGone(folder)) => self.dialog = Some(folder_gone_dialog(&folder, then)),
            Err(Error::Clash(_)) => self.disk.waiting_save = Some(then),
            Err(error) => {
                let reason = theme::sentence(error);
                self.dialog = Some(save_failed_dialog(&reason, then));
                self.disk.save_error = Some(reason);
            }
        }
        self.message = None;
        Ok(())
    }

    pub(crate) fn save_as(&mut self, folder: &Path, then: Option<CloseReason>) -> Result<()> {
        self.services.project.save_as(folder)?;
        self.disk.reload_error = None;
        self.watch_folder();
        self.finish_saving(then)
    }

    fn finish_saving(&mut self, then: Option<CloseReason>) -> Result<()> {
        self.disk.save_error = None;
        self.changed();
        self.tell(format!("Saved in {}", self.services.project.folder().unwrap_or(Path::new("")).display()));
        if let Some(reason) = then {
            // Whatever a save does not hold is asked about next.
            return self.ask_to_close(reason);
        }
        if let Some(unapplied) = self.describe_unapplied_entries() {
            let explanation = format!("{unapplied} Mend or discard that, and save again. Everything else is saved.");
            self.dialog = Some(
                Dialog::new("Saved, except for entries that are not applied yet", explanation).way_out(Some("Close")),
            );
        }
        Ok(())
    }

    pub(crate) fn reload(&mut self) -> Result<(), Error> {
        let before = Arc::clone(self.services.project.catalogue());
        let result = self.services.project.reload();
        self.disk.reload_error = result.as_ref().err().map(theme::sentence);
        if !Arc::ptr_eq(&before, self.services.project.catalogue()) {
            self.changed();
        }
        if result? {
            self.tell("Reloaded the files that changed on disk");
        }
        Ok(())
    }

    pub(crate) fn settle_clashes(&mut self, keep_edits: bool) -> Result<()> {
        self.services.project.settle_clashes(keep_edits);
        self.changed();
        self.tell("Undo gives the other version");
        match self.disk.waiting_save.take() {
            Some(then) => self.save(then),
            None => Ok(()),
        }
    }

    /// Watches the project's folder, and puts it first among the recent ones.
    pub(crate) fn watch_folder(&mut self) {
        let Some(folder) = self.services.project.folder() else { return };
        if self.disk.watcher.as_ref().is_none_or(|watcher| watcher.folder() != folder) {
            self.disk.watcher = Some(FolderWatcher::new(folder, &self.services.egui));
        }
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        self.preferences.remember(folder);
    }

    /// Runs at the start of each frame.
    pub(crate) fn follow_disk(&mut self) {
        if self.disk.watcher.as_ref().is_some_and(FolderWatcher::take_change) {
            // An error stays on show as a warning.
            let _ = self.reload();
        }
        if self.dialog.is_none() && self.services.project.clashes().next().is_some() {
            let explanation = format!(
                "Another program changed {} while you had unsaved edits there. Whichever you choose, Undo gives the other.",
                theme::listed(self.services.project.clashes())
            );
            let question = Dialog::new("Changed on disk", explanation)
                .answer("Keep my edits", |_| vec![EditorAction::SettleClashes { keep_edits: true }])
                .answer("Take the disk's", |_| vec![EditorAction::SettleClashes { keep_edits: false }]);
            self.dialog = Some(question.way_out(None));
        }
    }

    /// The worst way in which work is at risk.
    pub(crate) fn disk_warning(&mut self) -> Option<Warning> {
        let project = &self.services.project;
        if project.is_folder_gone() {
            let text =
                format!("The project's folder, {}, is gone. Only this window holds it.", project.folder()?.display());
            return Some(Warning { text, button: Some("Save the whole project…") });
        }
        if let Some(error) = &self.disk.save_error
            && project.has_unsaved_changes()
        {
            return Some(Warning { text: format!("Not saved. {error}"), button: Some("Save again") });
        }
        if let Some(error) = &self.disk.reload_error {
            return Some(Warning { text: format!("The folder cannot be read. {error}"), button: None });
        }
        let error = self.recovery.error()?;
        Some(Warning { text: format!("Unsaved edits will not outlive a crash: {error}"), button: Some("Save now") })
    }
}

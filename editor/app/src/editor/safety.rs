//! So that nothing is lost: the journal, recovery, files changed on disk, and the question on closing.

use std::path::PathBuf;

use egui::ViewportCommand;
use loftworks_assets::{Error, Journal, Project, Snapshot};

use super::Editor;
use crate::desk::{Action, Errand};
use crate::dialog::Dialog;
use crate::keeper::{Scribe, Watch};
use crate::theme;

const RECENT_PROJECTS: usize = 8;

#[derive(Default)]
pub(super) struct Safety {
    journals: Option<PathBuf>,
    scribe: Option<Scribe>,
    watch: Option<Watch>,
    /// Unsaved work of an editor that was killed, until the designer says what to do with it.
    found: Option<(Journal, Snapshot)>,
    may_close: bool,
}

impl Safety {
    pub fn new(journals: Option<PathBuf>) -> Self {
        Self { journals, ..Self::default() }
    }

    pub fn keep(&self, project: &Project) {
        self.scribe.iter().for_each(|scribe| scribe.keep(project.snapshot()));
    }

    /// Lets the window close, and forgets what is unsaved.
    pub fn release(&mut self) {
        self.scribe.take().into_iter().for_each(|scribe| scribe.keep(None));
        self.may_close = true;
    }
}

impl Editor {
    /// Starts to look after a project that has just been opened.
    pub(super) fn move_in(&mut self) {
        self.mind_folder();
        let Some(journals) = self.safety.journals.clone() else { return };
        self.safety.found = Journal::abandoned(&journals, &self.office.project);
        if let Some((_, snapshot)) = &self.safety.found {
            let explanation =
                format!("Loftworks was stopped with unsaved edits to {}.", theme::listed(snapshot.files()));
            let question = Dialog::new("Recover unsaved work?", explanation)
                .answer("Recover", |_| vec![Action::Recover(true)])
                .answer("Discard it", |_| vec![Action::Recover(false)]);
            self.dialog = Some(question.way_out(Some("Ask me next time")));
        }
        if self.safety.scribe.is_none() {
            match Journal::start(&journals) {
                Ok(journal) => self.safety.scribe = Some(Scribe::new(journal)),
                Err(error) => self.complain(format!("Unsaved edits will not outlive a crash: {error}")),
            }
        }
    }

    /// Watches the project's folder, and puts it first among the recent ones.
    pub(super) fn mind_folder(&mut self) {
        self.safety.watch = None;
        let Some(folder) = self.office.project.folder().and_then(|folder| std::path::absolute(folder).ok()) else {
            return;
        };
        match Watch::new(&folder, &self.office.context) {
            Ok(watch) => self.safety.watch = Some(watch),
            Err(error) => self.complain(format!("Changed files will only be seen with File > Reload files: {error}")),
        }
        let recent = &mut self.preferences.recent;
        recent.retain(|other| *other != folder);
        recent.insert(0, folder);
        recent.truncate(RECENT_PROJECTS);
    }

    pub(super) fn recover(&mut self, is_wanted: bool) {
        let Some((journal, snapshot)) = self.safety.found.take() else { return };
        if is_wanted {
            self.office.project.restore(&snapshot);
            // The old journal is carried on, so that the work is on disk throughout.
            self.safety.scribe = Some(Scribe::new(journal));
            self.changed();
            self.tell("Recovered; save to keep it");
        } else if let Err(error) = journal.keep(None) {
            self.complain(error);
        }
    }

    pub(super) fn reload(&mut self) -> Result<(), Error> {
        if self.office.project.reload()? {
            self.changed();
            self.tell("Reloaded the files that changed on disk");
        }
        Ok(())
    }

    /// Runs at the start of each frame.
    pub(super) fn keep_safe(&mut self) {
        let context = self.office.context.clone();
        if self.safety.watch.as_mut().is_some_and(|watch| watch.has_news(&context)) {
            self.reload().unwrap_or_else(|error| self.complain(error));
        }
        if let Some(error) = self.safety.scribe.as_ref().and_then(Scribe::error) {
            self.complain(format!("Unsaved edits will not outlive a crash: {error}"));
        }
        if self.dialog.is_none() && self.office.project.clashes().next().is_some() {
            let explanation = format!(
                "Another program changed {} while you had unsaved edits there. Whichever you choose, Undo gives the other.",
                theme::listed(self.office.project.clashes())
            );
            let question = Dialog::new("Changed on disk", explanation)
                .answer("Keep my edits", |_| vec![Action::SettleClashes { keep_edits: true }])
                .answer("Take the disk's", |_| vec![Action::SettleClashes { keep_edits: false }]);
            self.dialog = Some(question.way_out(None));
        }
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && !self.safety.may_close && self.office.project.has_unsaved_changes() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.office.queue.push(Action::Request(Errand::Quit));
        }
    }
}

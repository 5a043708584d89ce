//! So that nothing is lost: the journal, recovery, files changed on disk, and the question on closing.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use egui::ViewportCommand;
use loftworks_assets::{Error, Journal, Project, Snapshot};

use crate::action::{CloseReason, EditorAction};
use crate::app::Editor;
use crate::dialog::Dialog;
use crate::theme;
use crate::watcher::FolderWatcher;

const RECENT_PROJECTS: usize = 8;

#[derive(Default)]
pub(crate) struct Recovery {
    journals: Option<PathBuf>,
    writer: Option<JournalWriter>,
    watch: Option<FolderWatcher>,
    /// Unsaved work of an editor that was killed, until the designer says what to do with it.
    found: Option<(Journal, Snapshot)>,
    may_close: bool,
}

impl Recovery {
    pub fn new(journals: Option<PathBuf>) -> Self {
        Self { journals, ..Self::default() }
    }

    pub fn keep(&self, project: &Project) {
        self.writer.iter().for_each(|writer| writer.keep(project.snapshot()));
    }

    /// Lets the window close, and forgets what is unsaved.
    pub fn release(&mut self) {
        self.writer.take().into_iter().for_each(|writer| writer.keep(None));
        self.may_close = true;
    }
}

impl Editor {
    /// Starts to look after a project that has just been opened.
    pub(crate) fn move_in(&mut self) {
        self.mind_folder();
        let Some(journals) = self.recovery.journals.clone() else { return };
        self.recovery.found = Journal::abandoned(&journals, &self.services.project);
        if let Some((_, snapshot)) = &self.recovery.found {
            let explanation =
                format!("Loftworks was stopped with unsaved edits to {}.", theme::listed(snapshot.files()));
            let question = Dialog::new("Recover unsaved work?", explanation)
                .answer("Recover", |_| vec![EditorAction::Recover(true)])
                .answer("Discard it", |_| vec![EditorAction::Recover(false)]);
            self.dialog = Some(question.way_out(Some("Ask me next time")));
        }
        if self.recovery.writer.is_none() {
            match Journal::start(&journals) {
                Ok(journal) => self.recovery.writer = Some(JournalWriter::new(journal)),
                Err(error) => self.report_error(format!("Unsaved edits will not outlive a crash: {error}")),
            }
        }
    }

    /// Watches the project's folder, and puts it first among the recent ones.
    pub(crate) fn mind_folder(&mut self) {
        self.recovery.watch = None;
        let Some(folder) = self.services.project.folder().and_then(|folder| std::path::absolute(folder).ok()) else {
            return;
        };
        match FolderWatcher::new(&folder, &self.services.egui) {
            Ok(watch) => self.recovery.watch = Some(watch),
            Err(error) => {
                self.report_error(format!("Changed files will only be seen with File > Reload files: {error}"))
            }
        }
        let recent = &mut self.preferences.recent;
        recent.retain(|other| *other != folder);
        recent.insert(0, folder);
        recent.truncate(RECENT_PROJECTS);
    }

    pub(crate) fn recover(&mut self, is_wanted: bool) {
        let Some((journal, snapshot)) = self.recovery.found.take() else { return };
        if is_wanted {
            self.services.project.restore(&snapshot);
            // The old journal is carried on, so that the work is on disk throughout.
            self.recovery.writer = Some(JournalWriter::new(journal));
            self.changed();
            self.tell("Recovered; save to keep it");
        } else if let Err(error) = journal.keep(None) {
            self.report_error(error);
        }
    }

    pub(crate) fn reload(&mut self) -> Result<(), Error> {
        if self.services.project.reload()? {
            self.changed();
            self.tell("Reloaded the files that changed on disk");
        }
        Ok(())
    }

    /// Runs at the start of each frame.
    pub(crate) fn keep_safe(&mut self) {
        let context = self.services.egui.clone();
        if self.recovery.watch.as_mut().is_some_and(|watch| watch.has_news(&context)) {
            self.reload().unwrap_or_else(|error| self.report_error(error));
        }
        if let Some(error) = self.recovery.writer.as_ref().and_then(JournalWriter::error) {
            self.report_error(format!("Unsaved edits will not outlive a crash: {error}"));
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
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && !self.recovery.may_close && self.services.project.has_unsaved_changes() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.services.queue.push(EditorAction::Request(CloseReason::Quit));
        }
    }
}

/// Writes snapshots in order on a thread of its own. Dropping it waits for the last.
pub struct JournalWriter {
    snapshots: Option<Sender<Option<Snapshot>>>,
    errors: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
}

impl JournalWriter {
    pub fn new(journal: Journal) -> Self {
        let ((snapshots, waiting), (failed, errors)) = (mpsc::channel::<Option<Snapshot>>(), mpsc::channel());
        let write = move || {
            while let Ok(first) = waiting.recv() {
                let latest = waiting.try_iter().last().unwrap_or(first);
                let _ = journal.keep(latest.as_ref()).map_err(|error| failed.send(error));
            }
        };
        Self { snapshots: Some(snapshots), errors, thread: Some(std::thread::spawn(write)) }
    }

    pub fn keep(&self, snapshot: Option<Snapshot>) {
        let _ = self.snapshots.as_ref().map(|snapshots| snapshots.send(snapshot));
    }

    pub fn error(&self) -> Option<Error> {
        self.errors.try_recv().ok()
    }
}

impl Drop for JournalWriter {
    fn drop(&mut self) {
        self.snapshots = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

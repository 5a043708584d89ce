//! Keeps unsaved edits in a journal, and offers those that a killed editor left.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use loftworks_assets::{Error, Journal, Project, Snapshot};

use crate::action::EditorAction;
use crate::app::Editor;
use crate::dialog::Dialog;
use crate::theme;

#[derive(Default)]
pub struct Recovery {
    /// The folder of all of a user's journals; none keeps no journal.
    journals: Option<PathBuf>,
    writer: Option<JournalWriter>,
    /// Unsaved work of an editor that was killed, until the designer says what to do with it.
    found: Option<(Journal, Snapshot)>,
    /// Why the journal could not be written the last time.
    error: Option<Error>,
}

impl Recovery {
    pub fn new(journals: Option<PathBuf>) -> Self {
        Self { journals, ..Self::default() }
    }

    pub fn keep(&self, project: &Project) {
        if let Some(writer) = &self.writer {
            writer.write(project.snapshot());
        }
    }

    /// Forgets what is unsaved, and keeps no more.
    pub fn discard(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.write(None);
        }
    }

    /// Why unsaved edits would not outlive a crash, if they would not.
    pub fn error(&mut self) -> Option<&Error> {
        if let Some(latest) = self.writer.as_ref().and_then(|writer| writer.results.try_iter().last()) {
            self.error = latest.err();
        }
        self.error.as_ref()
    }
}

impl Editor {
    /// For a project that has just been opened.
    pub(crate) fn start_recovery(&mut self) {
        let Some(journals) = &self.recovery.journals else { return };
        self.recovery.found = Journal::abandoned(journals, &self.services.project);
        if let Some((_, snapshot)) = &self.recovery.found {
            let explanation =
                format!("Loftworks was stopped with unsaved edits to {}.", theme::listed(snapshot.files()));
            let question = Dialog::new("Recover unsaved work?", explanation)
                .answer("Recover", |_| vec![EditorAction::Recover])
                .answer("Discard it", |_| vec![EditorAction::DiscardRecovered]);
            self.dialog = Some(question.way_out(Some("Ask me next time")));
        }
        if self.recovery.writer.is_none() {
            match Journal::start(journals) {
                Ok(journal) => self.recovery.writer = Some(JournalWriter::new(journal, &self.services.egui)),
                Err(error) => self.recovery.error = Some(error),
            }
        }
    }

    pub(crate) fn recover(&mut self) {
        let Some((journal, snapshot)) = self.recovery.found.take() else { return };
        self.services.project.restore(&snapshot);
        // The old journal is carried on, so that the work is on disk throughout.
        self.recovery.writer = Some(JournalWriter::new(journal, &self.services.egui));
        self.changed();
        self.tell("Recovered; save to keep it");
    }

    pub(crate) fn discard_recovered(&mut self) -> Result<(), Error> {
        self.recovery.found.take().map_or(Ok(()), |(journal, _)| journal.keep(None))
    }
}

/// Writes snapshots in order on a thread of its own. Dropping it waits for the last.
struct JournalWriter {
    snapshots: Option<Sender<Option<Snapshot>>>,
    results: Receiver<Result<(), Error>>,
    thread: Option<JoinHandle<()>>,
}

impl JournalWriter {
    fn new(journal: Journal, context: &egui::Context) -> Self {
        let (snapshots, waiting) = mpsc::channel::<Option<Snapshot>>();
        let (report, results) = mpsc::channel();
        let context = context.clone();
        let write = move || {
            while let Ok(first) = waiting.recv() {
                let latest = waiting.try_iter().last().unwrap_or(first);
                // The receiver outlives this thread.
                let _ = report.send(journal.keep(latest.as_ref()));
                context.request_repaint();
            }
        };
        Self { snapshots: Some(snapshots), results, thread: Some(std::thread::spawn(write)) }
    }

    fn write(&self, snapshot: Option<Snapshot>) {
        if let Some(snapshots) = &self.snapshots {
            // The thread runs until the sender is dropped.
            let _ = snapshots.send(snapshot);
        }
    }
}

impl Drop for JournalWriter {
    fn drop(&mut self) {
        self.snapshots = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

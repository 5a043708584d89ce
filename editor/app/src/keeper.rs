//! Keeps work safe: a journal of unsaved edits, and a watch on the project's folder.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use loftworks_assets::{Error, Journal, Snapshot};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Other programs save in several steps, so a reload waits for this long a quiet.
const QUIET: Duration = Duration::from_millis(150);

/// Writes snapshots in order on a thread of its own. Dropping it waits for the last.
pub struct Scribe {
    snapshots: Option<Sender<Option<Snapshot>>>,
    errors: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
}

impl Scribe {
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

impl Drop for Scribe {
    fn drop(&mut self) {
        self.snapshots = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Notices when other programs change a folder.
pub struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
}

impl Watch {
    pub fn new(folder: &Path, context: &egui::Context) -> notify::Result<Self> {
        let ((sender, changes), context) = (mpsc::channel(), context.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reloading reads the files, which must not count as news.
            if !event.is_ok_and(|event| event.kind.is_access()) && sender.send(Instant::now()).is_ok() {
                context.request_repaint();
            }
        })?;
        watcher.watch(folder, RecursiveMode::Recursive)?;
        Ok(Self { _watcher: watcher, changes, last_change: None })
    }

    /// Whether something has changed and gone quiet again.
    pub fn has_news(&mut self, context: &egui::Context) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        let is_due = self.last_change.take_if(|last| last.elapsed() >= QUIET).is_some();
        self.last_change.iter().for_each(|_| context.request_repaint_after(QUIET));
        is_due
    }
}

//! Notices when other programs change the project's folder.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Other programs save in several steps, so a reload waits for this long a quiet.
const QUIET: Duration = Duration::from_millis(150);

/// Notices when other programs change a folder.
pub struct FolderWatcher {
    _watcher: RecommendedWatcher,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
}

impl FolderWatcher {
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

//! Notices when other programs change the project's folder.
//!
//! It looks at the files' sizes and times, again and again. The systems' own notifications miss a folder that is
//! replaced, files behind links, network shares and WSL.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use loftworks_assets::folder_stamp;

const PAUSE: Duration = Duration::from_millis(300);
/// Other programs save in several steps, so a change is told once the next look, this much later, finds the same.
const SETTLING: Duration = Duration::from_millis(100);
/// On a slow disk or share, the pause is this many times as long as a look.
const PAUSES_PER_LOOK: u32 = 20;

pub struct FolderWatcher {
    folder: PathBuf,
    changes: Receiver<()>,
    /// Dropping it ends the thread.
    _stop: Sender<()>,
}

impl FolderWatcher {
    /// The first look counts as a change, since the files may differ from those that were opened.
    pub fn new(folder: &Path, context: &egui::Context) -> Self {
        let (changed, changes) = mpsc::channel();
        let (stop, stopped) = mpsc::channel();
        let watched = folder.to_owned();
        let context = context.clone();
        std::thread::spawn(move || {
            watch(&watched, &stopped, || {
                // Nobody listens once the project is closed.
                let _ = changed.send(());
                context.request_repaint();
            });
        });
        Self { folder: folder.to_owned(), changes, _stop: stop }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether something has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}

fn watch(folder: &Path, stopped: &Receiver<()>, tell: impl Fn()) {
    let mut last_seen = None;
    let mut last_told = None;
    loop {
        let start = Instant::now();
        let stamp = Some(folder_stamp(folder));
        let pause = if stamp == last_seen { PAUSE } else { SETTLING };
        if stamp == last_seen && stamp != last_told {
            tell();
            last_told = stamp;
        }
        last_seen = stamp;
        if stopped.recv_timeout(pause.max(start.elapsed() * PAUSES_PER_LOOK)) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

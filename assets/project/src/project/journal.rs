//! Unsaved work, kept outside the project so that it outlives a crash or a kill.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Contents, Project, is_project_name};
use crate::files::{read_text, resolved};
use crate::{Error, write_file};

const FORMAT: u64 = 1;
const MAX_SNAPSHOT: u64 = 1 << 30;

/// A project's unsaved edits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    format: u64,
    /// None for the bundled project.
    folder: Option<String>,
    files: BTreeMap<String, Unsaved>,
}

/// None stands for a file that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Unsaved {
    on_disk: Option<Contents>,
    edited: Option<Contents>,
}

impl Snapshot {
    /// The names of the files that have edits.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }
}

impl Project {
    /// Its unsaved edits, if it has any.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Option<Snapshot> {
        let unsaved = |file: &String| {
            let on_disk = self.saved.get(file).cloned();
            (file.clone(), Unsaved { on_disk, edited: self.contents(file).cloned() })
        };
        let files: BTreeMap<_, _> = self.unsaved_files().map(unsaved).collect();
        if files.is_empty() {
            return None;
        }
        Some(Snapshot { format: FORMAT, folder: self.identity(), files })
    }

    /// Makes a snapshot's edits again, as one undo step. A file that has since changed on disk becomes a clash.
    #[doc(hidden)]
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let mut changes = BTreeMap::new();
        for (file, Unsaved { on_disk, edited }) in &snapshot.files {
            // A snapshot is a file like any other, and must not name anything outside the project.
            if !is_project_name(file) || edited.as_ref() == self.contents(file) {
                continue;
            }
            changes.insert(file.clone(), edited.clone());
            let now = self.saved.get(file).cloned();
            if self.folder.is_some() && now != *on_disk {
                self.clashes.insert(file.clone(), now);
            }
            self.note_saved(file, on_disk.clone());
        }
        self.record("recover unsaved work", changes);
    }

    fn identity(&self) -> Option<String> {
        self.folder().map(|folder| resolved(folder).display().to_string())
    }
}

/// One program's place for snapshots. Its lock tells others that the program is still running.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    lock: File,
}

impl Journal {
    /// Starts a journal in a folder that all of a user's windows share.
    pub fn start(folder: &Path) -> Result<Self, Error> {
        let start = || {
            fs::create_dir_all(folder)?;
            let (lock, path) =
                tempfile::Builder::new().prefix("unsaved-").suffix(".lock").tempfile_in(folder)?.keep()?;
            lock.lock()?;
            Ok(Self { path: path.with_extension("json"), lock })
        };
        start().map_err(Error::io("write", folder))
    }

    /// A journal of this project whose program has ended without saving or discarding, with what it holds.
    pub fn abandoned(folder: &Path, project: &Project) -> Option<(Self, Snapshot)> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "lock")).find_map(|path| {
            let lock = File::options().write(true).open(&path).ok().filter(|lock| lock.try_lock().is_ok())?;
            let journal = Self { path: path.with_extension("json"), lock };
            let snapshot: Snapshot = serde_json::from_str(&read_text(&journal.path, MAX_SNAPSHOT).ok()?).ok()?;
            let is_of_project = snapshot.format == FORMAT && snapshot.folder == project.identity();
            if is_of_project { Some((journal, snapshot)) } else { None }
        })
    }

    /// Replaces what it holds; none means that nothing is unsaved.
    pub fn keep(&self, snapshot: Option<&Snapshot>) -> Result<(), Error> {
        match snapshot.map(serde_json::to_vec) {
            Some(bytes) => write_file(&self.path, &bytes.expect("a snapshot is only text")),
            None if self.path.exists() => fs::remove_file(&self.path).map_err(Error::io("remove", &self.path)),
            None => Ok(()),
        }
    }
}

/// A journal that holds something stays, to be found as abandoned.
impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
        if !self.path.exists() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

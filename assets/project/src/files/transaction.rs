//! Writes several files so that neither a failure nor a kill leaves some changed and some not.
//!
//! A locked record, `.saving-ID.record`, lists the steps. Each new file waits beside its target as `.saving-ID.N.new`,
//! and the old one is kept as `.saving-ID.N.old` until the record says that all are done. A record that nobody has
//! locked belongs to a program that was killed, and its steps are taken back.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::replace::replace;
use crate::Error;

const PREFIX: &str = ".saving-";
const RECORD: &str = "record";
const FORMAT: u64 = 1;
const DONE: &str = "\ndone";

/// Paths are from the record's folder.
#[derive(Default, Serialize, Deserialize)]
struct StepList {
    format: u64,
    steps: Vec<FileStep>,
    // Serde knows no `OsString` in a browser, which has no files either.
    #[cfg_attr(target_family = "wasm", serde(skip))]
    new_folders: BTreeSet<OsString>,
}

#[derive(Serialize, Deserialize)]
struct FileStep {
    #[cfg_attr(target_family = "wasm", serde(skip))]
    path: OsString,
    existed: bool,
    /// Of the new bytes; none removes the file.
    hash: Option<u64>,
}

/// Where one step's files lie.
struct StepFiles {
    target: PathBuf,
    new: PathBuf,
    old: PathBuf,
}

struct Transaction {
    folder: PathBuf,
    record_path: PathBuf,
    record: File,
    list: StepList,
}

/// Writes or, with no bytes, removes files that all lie under one folder.
pub(crate) fn write_in(folder: &Path, files: &[(PathBuf, Option<&[u8]>)]) -> Result<(), Error> {
    let Some((first, _)) = files.first() else { return Ok(()) };
    undo_unfinished_writes(folder);
    let list = StepList::new(folder, files)?;
    let made: Vec<&Path> = folder.ancestors().take_while(|above| !here_if_empty(above).exists()).collect();
    let result = Transaction::begin(folder, list).map_err(Error::io("write", first)).and_then(|mut transaction| {
        let result = transaction.run(files);
        match result {
            Ok(()) => transaction.clear_away(),
            Err(_) => transaction.take_back(),
        }
        result
    });
    if result.is_err() {
        for folder in made {
            // Only an empty folder goes.
            let _ = fs::remove_dir(folder);
        }
    }
    result
}

/// Whether a file is one that a write makes on its way.
pub(crate) fn is_left_by_a_write(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Takes back what killed programs had begun to write in a folder. What cannot be is left for the next time.
pub fn undo_unfinished_writes(folder: &Path) {
    let Ok(entries) = fs::read_dir(here_if_empty(folder)) else { return };
    for name in entries.flatten().map(|entry| entry.file_name()).filter(|name| is_left_by_a_write(name)) {
        let path = folder.join(name);
        match path.extension() {
            Some(extension) if extension == RECORD => match Transaction::abandoned(folder, path) {
                Some((transaction, true)) => transaction.clear_away(),
                Some((transaction, false)) => transaction.take_back(),
                None => {}
            },
            // It belongs to a record, which may be in a folder above.
            Some(_) => {}
            // Version 0.1 kept no record of its new files.
            None => {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn here_if_empty(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

impl StepList {
    fn new(folder: &Path, files: &[(PathBuf, Option<&[u8]>)]) -> Result<Self, Error> {
        let mut list = Self { format: FORMAT, ..Self::default() };
        let mut will_exist: BTreeMap<&Path, bool> = BTreeMap::new();
        for (path, bytes) in files {
            if let Ok(existing) = fs::metadata(path) {
                if !existing.is_file() {
                    return Err(Error::io("write", path)(io::Error::other("it is not a plain file")));
                }
                if existing.permissions().readonly() {
                    return Err(Error::ReadOnly(path.clone()));
                }
            }
            let relative = path.strip_prefix(folder).unwrap_or(path);
            let existed = will_exist.insert(path, bytes.is_some()).unwrap_or_else(|| is_present(path));
            list.steps.push(FileStep { path: relative.into(), existed, hash: bytes.map(xxh3_64) });
            if bytes.is_some() {
                let above = relative.ancestors().skip(1).filter(|above| !above.as_os_str().is_empty());
                list.new_folders.extend(above.take_while(|above| !folder.join(above).exists()).map(OsString::from));
            }
        }
        Ok(list)
    }

    /// A record is a file like any other, and must not name anything outside its folder.
    fn stays_inside(&self) -> bool {
        let mut paths = self.steps.iter().map(|step| &step.path).chain(&self.new_folders);
        paths.all(|path| Path::new(path).components().all(|part| matches!(part, Component::Normal(_))))
    }
}

impl Transaction {
    fn begin(folder: &Path, list: StepList) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let suffix = format!(".{RECORD}");
        let mut record = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(&suffix)
            .make_in(here_if_empty(folder), |path| File::create_new(path))?;
        // Where files cannot be locked, nobody else can lock it either, and so nobody takes it for abandoned.
        let _ = record.as_file().lock();
        record.as_file_mut().write_all(&serde_json::to_vec(&list)?)?;
        record.as_file().sync_all()?;
        let (record, record_path) = record.keep()?;
        Ok(Self { folder: folder.to_owned(), record_path, record, list })
    }

    /// The transaction of a record that nobody has locked, and whether all its steps were done.
    fn abandoned(folder: &Path, record_path: PathBuf) -> Option<(Self, bool)> {
        let mut record = File::options().read(true).write(true).open(&record_path).ok()?;
        record.try_lock().ok()?;
        let mut text = String::new();
        record.read_to_string(&mut text).ok()?;
        // Its owner may have removed it between the opening and the locking.
        if !is_present(&record_path) {
            return None;
        }
        // A list that is cut short had no step taken.
        let list: serde_json::Value = serde_json::from_str(text.lines().next().unwrap_or_default()).unwrap_or_default();
        // Only the release that wrote a newer one can take it back.
        if list["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return None;
        }
        let list = serde_json::from_value(list).ok();
        let list = list.filter(StepList::stays_inside).unwrap_or_default();
        Some((Self { folder: folder.to_owned(), record_path, record, list }, text.ends_with(DONE)))
    }

    fn files_of(&self, index: usize) -> StepFiles {
        let step = &self.list.steps[index];
        let mut target = self.folder.join(&step.path);
        // A link is followed, so that the file behind it is what changes.
        if step.hash.is_some()
            && target.is_symlink()
            && let Ok(behind) = fs::canonicalize(&target)
        {
            target = behind;
        }
        let id = self.record_path.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |ending: &str| target.with_file_name(format!("{id}.{index}.{ending}"));
        StepFiles { new: beside("new"), old: beside("old"), target }
    }

    fn run(&mut self, files: &[(PathBuf, Option<&[u8]>)]) -> Result<(), Error> {
        for (index, (path, bytes)) in files.iter().enumerate() {
            if let Some(bytes) = bytes {
                self.prepare(index, bytes).map_err(Error::io("write", path))?;
            }
        }
        for (index, (path, bytes)) in files.iter().enumerate() {
            self.take_step(index).map_err(Error::io(if bytes.is_some() { "write" } else { "remove" }, path))?;
        }
        let marked = self.record.write_all(DONE.as_bytes()).and_then(|()| self.record.sync_all());
        marked.map_err(Error::io("write", &files[0].0))
    }

    fn prepare(&self, index: usize, bytes: &[u8]) -> io::Result<()> {
        let StepFiles { target, new, old } = self.files_of(index);
        fs::create_dir_all(target.parent().unwrap_or(&self.folder))?;
        let mut file = File::create_new(new)?;
        file.write_all(bytes)?;
        if let Ok(existing) = fs::metadata(&target) {
            file.set_permissions(existing.permissions())?;
            // Some file systems have no hard links.
            if self.list.steps[index].existed && fs::hard_link(&target, &old).is_err() {
                fs::copy(&target, &old)?;
            }
        }
        file.sync_all()
    }

    fn take_step(&self, index: usize) -> io::Result<()> {
        let StepFiles { target, new, old } = self.files_of(index);
        if self.list.steps[index].hash.is_some() {
            replace(&new, &target)
        } else if is_present(&target) {
            replace(&target, &old)
        } else {
            Ok(())
        }
    }

    /// A file that someone has changed since is left as it is.
    fn take_step_back(&self, index: usize) -> io::Result<()> {
        let step = &self.list.steps[index];
        let StepFiles { target, new, old } = self.files_of(index);
        let is_ours = !is_present(&new) && fs::read(&target).is_ok_and(|bytes| Some(xxh3_64(&bytes)) == step.hash);
        if is_present(&old) && (is_ours || !is_present(&target)) {
            replace(&old, &target)
        } else if is_ours && !step.existed {
            fs::remove_file(&target)
        } else {
            Ok(())
        }
    }

    /// If that fails, the record and the old files stay for the next time.
    fn take_back(self) {
        for index in (0..self.list.steps.len()).rev() {
            if self.take_step_back(index).is_err() {
                return;
            }
        }
        self.remove_spare_files();
        for folder in self.list.new_folders.iter().rev() {
            // Only an empty folder goes.
            let _ = fs::remove_dir(self.folder.join(folder));
        }
        let _ = fs::remove_file(&self.record_path);
    }

    fn clear_away(self) {
        self.remove_spare_files();
        let _ = fs::remove_file(&self.record_path);
    }

    fn remove_spare_files(&self) {
        for index in 0..self.list.steps.len() {
            let StepFiles { new, old, .. } = self.files_of(index);
            // Most are gone already, or never were.
            let _ = fs::remove_file(old);
            let _ = fs::remove_file(new);
        }
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// Every file and folder, with the files' text.
    fn listing(folder: &Path) -> Vec<(String, String)> {
        let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten();
        let name = |path: &Path| path.strip_prefix(folder).unwrap().display().to_string();
        entries.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap_or_default())).collect()
    }

    fn old_files() -> TempDir {
        let folder = TempDir::new().unwrap();
        for name in ["changed", "removed", "same", "twice"] {
            fs::write(folder.path().join(name), "old").unwrap();
        }
        folder
    }

    fn steps(folder: &Path) -> Vec<(PathBuf, Option<&'static [u8]>)> {
        let steps = [
            ("twice", None),
            ("deep/er/added", Some("new")),
            ("changed", Some("new")),
            ("same", Some("old")),
            ("removed", None),
            ("twice", Some("new")),
        ];
        steps.map(|(name, text)| (folder.join(name), text.map(str::as_bytes))).into()
    }

    /// A transaction that has made so many of its moves: each file's preparing, and then each step.
    fn stopped_after(folder: &Path, moves: usize) -> Transaction {
        let files = steps(folder);
        let transaction = Transaction::begin(folder, StepList::new(folder, &files).unwrap()).unwrap();
        for (index, (_, bytes)) in files.iter().enumerate().take(moves) {
            if let Some(bytes) = bytes {
                transaction.prepare(index, bytes).unwrap();
            }
        }
        for index in 0..moves.saturating_sub(files.len()) {
            transaction.take_step(index).unwrap();
        }
        transaction
    }

    /// Lets go of the lock as a kill would, even while a child process of another test shares the file.
    fn kill(transaction: Transaction) {
        transaction.record.unlock().unwrap();
    }

    #[test]
    fn a_write_that_is_killed_at_any_move_is_taken_back_with_its_litter() {
        for moves in 0..=12 {
            let folder = old_files();
            let before = listing(folder.path());
            kill(stopped_after(folder.path(), moves));
            assert_ne!(listing(folder.path()), before);
            undo_unfinished_writes(folder.path());
            assert_eq!(listing(folder.path()), before, "after {moves} moves");
        }
    }

    #[test]
    fn a_write_that_is_killed_after_its_last_step_is_kept() {
        let whole = old_files();
        write_in(whole.path(), &steps(whole.path())).unwrap();
        assert_eq!(fs::read_to_string(whole.path().join("twice")).unwrap(), "new");

        let killed = old_files();
        let mut transaction = stopped_after(killed.path(), 0);
        transaction.run(&steps(killed.path())).unwrap();
        kill(transaction);
        undo_unfinished_writes(killed.path());
        assert_eq!(listing(killed.path()), listing(whole.path()));
    }

    #[test]
    fn a_write_that_is_under_way_is_left_alone() {
        let folder = old_files();
        let _running = stopped_after(folder.path(), 9);
        let before = listing(folder.path());
        undo_unfinished_writes(folder.path());
        assert_eq!(listing(folder.path()), before);
    }

    #[test]
    fn what_was_typed_after_a_kill_is_not_taken_back() {
        let folder = old_files();
        kill(stopped_after(folder.path(), 12));
        for name in ["changed", "deep/er/added", "removed"] {
            fs::write(folder.path().join(name), "typed").unwrap();
        }
        undo_unfinished_writes(folder.path());
        assert_eq!(listing(folder.path()).iter().filter(|(_, text)| text == "typed").count(), 3);
    }

    #[test]
    fn a_step_that_fails_takes_back_those_before_it() {
        let folder = old_files();
        let before = listing(folder.path());
        let mut files = steps(folder.path());
        // Preparing the earlier file makes a folder of this one.
        files.push((folder.path().join("deep"), Some(b"new")));
        assert!(write_in(folder.path(), &files).is_err());
        assert_eq!(listing(folder.path()), before);
    }

    /// Serde spells a path in another way on Windows.
    #[cfg(unix)]
    #[test]
    fn a_record_of_format_1_is_taken_back_and_a_newer_one_is_left() {
        let frozen = include_str!("../../tests/formats/save-1.record");
        let newer = frozen.replace(r#""format":1"#, r#""format":2"#);
        for (record, kept, files) in [(frozen, "old", 1), (&newer, "new", 3)] {
            let folder = tempfile::tempdir().unwrap();
            for (name, text) in [("a", "new"), (".saving-x.0.old", "old"), (".saving-x.record", record)] {
                fs::write(folder.path().join(name), text).unwrap();
            }
            undo_unfinished_writes(folder.path());
            assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), kept);
            assert_eq!(listing(folder.path()).len(), files);
        }
    }

    #[test]
    fn a_record_that_names_a_file_outside_its_folder_touches_nothing() {
        let outer = old_files();
        let folder = outer.path().join("inner");
        let step = FileStep { path: "../changed".into(), existed: false, hash: Some(xxh3_64(b"old")) };
        kill(Transaction::begin(&folder, StepList { steps: vec![step], ..StepList::default() }).unwrap());
        undo_unfinished_writes(&folder);
        assert_eq!(fs::read_to_string(outer.path().join("changed")).unwrap(), "old");
        assert_eq!(listing(&folder), []);
    }
}

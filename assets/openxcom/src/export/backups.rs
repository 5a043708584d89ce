//! What each save into a mod replaced, kept in a hidden folder of the mod, where the game does not look.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use loftworks_assets::{read_file, undo_unfinished_writes, write_together};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::FileError;
use crate::folders::{MAX_FILE, fingerprint};

const FOLDER: &str = ".loftworks-backups";
const LIST: &str = "backup.toml";
pub(super) const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Backup {
    pub format: u32,
    /// A fingerprint of the folder of the project that was saved.
    pub project: String,
    /// The fingerprints of the pieces of ruleset that the save left.
    pub entries: BTreeSet<String>,
    /// In the order that they were written.
    pub files: Vec<SavedFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedFile {
    pub name: String,
    pub existed: bool,
    /// The fingerprint of what was written.
    pub written: String,
}

pub(super) fn list_path(folder: &Path, number: u32) -> PathBuf {
    folder.join(FOLDER).join(number.to_string()).join(LIST)
}

/// Its extension keeps a copy of a ruleset from being taken for one.
pub(super) fn copy_path(folder: &Path, number: u32, name: &str) -> PathBuf {
    list_path(folder, number).with_file_name(format!("{name}.bak"))
}

/// Each with its number, the oldest first.
pub(super) fn all(folder: &Path) -> Result<Vec<(u32, Backup)>, Error> {
    undo_unfinished_writes(folder);
    read_all(folder)
}

/// What saves have added to a mod.
#[derive(Default)]
pub(crate) struct SavedAdditions {
    /// Their names within the mod.
    pub files: BTreeSet<String>,
    /// The fingerprints of pieces of ruleset.
    pub entries: BTreeSet<String>,
}

impl SavedAdditions {
    pub fn of(folder: &Path) -> Self {
        let mut additions = Self::default();
        // A backup that cannot be read stops the next save, which says why. It need not stop an import.
        for (_, backup) in read_all(folder).unwrap_or_default() {
            additions.files.extend(backup.files.into_iter().filter(|file| !file.existed).map(|file| file.name));
            additions.entries.extend(backup.entries);
        }
        additions
    }
}

fn read_all(folder: &Path) -> Result<Vec<(u32, Backup)>, Error> {
    let entries = match std::fs::read_dir(folder.join(FOLDER)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listed => listed.map_err(|cause| Error::Folder { folder: folder.join(FOLDER), cause })?,
    };
    let numbers: BTreeSet<u32> =
        entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    let mut backups = Vec::new();
    for number in numbers.into_iter().filter(|&number| list_path(folder, number).exists()) {
        let path = list_path(folder, number);
        let backup: Backup =
            toml::from_slice(&read_file(&path, MAX_FILE)?).map_err(|cause| Error::file(path.display(), cause))?;
        if backup.format > FORMAT {
            return Err(Error::file(path.display(), FileError::LaterFormat(backup.format)));
        }
        backups.push((number, backup));
    }
    Ok(backups)
}

fn last(folder: &Path) -> Result<(u32, Backup), Error> {
    all(folder)?.pop().ok_or_else(|| Error::file(folder.display(), FileError::NoBackup))
}

/// What [`restore`] would take back: each file's name, and whether the save added it.
#[doc(hidden)]
pub fn last_saved_files(folder: &Path) -> Result<Vec<(String, bool)>, Error> {
    Ok(last(folder)?.1.files.into_iter().map(|file| (file.name, !file.existed)).collect())
}

/// Takes back the last save into a mod, and returns the names of its files. Each call goes one save further back. It
/// refuses if one of them has been changed since.
pub fn restore(folder: &Path) -> Result<Vec<String>, Error> {
    let (number, backup) = last(folder)?;
    let list = list_path(folder, number);
    let mut steps: Vec<(PathBuf, Option<Vec<u8>>)> = Vec::new();
    let mut copies = vec![(list.clone(), None)];
    let mut changed = Vec::new();
    for SavedFile { name, existed, written } in backup.files.iter().rev() {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::file(list.display(), FileError::NameOutside(name.clone())));
        }
        let path = folder.join(name);
        let copy = copy_path(folder, number, name);
        let before = if *existed { Some(read_file(&copy, MAX_FILE)?) } else { None };
        let now = if path.exists() { Some(read_file(&path, MAX_FILE)?) } else { None };
        if now != before && now.as_deref().is_some_and(|now| fingerprint(now) != *written) {
            changed.push(name.clone());
        }
        if *existed {
            copies.push((copy, None));
        }
        if now != before {
            steps.push((path, before));
        }
    }
    if !changed.is_empty() {
        let copies = list.with_file_name("").display().to_string();
        return Err(Error::file(folder.display(), FileError::ChangedSinceSave { files: changed, copies }));
    }
    write_together(steps.iter().chain(&copies).map(|(path, bytes)| (path.clone(), bytes.as_deref())))?;
    remove_empty_folders(&folder.join(FOLDER));
    Ok(backup.files.into_iter().map(|file| file.name).collect())
}

fn remove_empty_folders(folder: &Path) {
    for entry in walkdir::WalkDir::new(folder).contents_first(true).into_iter().flatten() {
        // It fails for a file, and for a folder that holds another backup.
        let _ = std::fs::remove_dir(entry.path());
    }
}

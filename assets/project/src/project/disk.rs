//! A project's folder: reading, reloading and saving.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path};

use walkdir::WalkDir;

use super::contents::Contents;
use super::history::Changes;
use super::{Files, Project};
use crate::Error;
use crate::document::{Document, FOLDERS, MANIFEST, ORIGINALS, folder_of};
use crate::error::NOT_TEXT;
use crate::files::{read_file, read_text, write_together};
use crate::{Problem, Severity};

/// The largest project file, in bytes.
pub(super) const MAX_FILE: u64 = 64 << 20;

/// Hidden files and folders are editors' locks and backups, or saves in progress.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn has_extension(file: &str, wanted: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_art(file: &str, extension: &str) -> bool {
    folder_of(file) == "art" && has_extension(file, extension)
}

/// Whether a file is held as bytes, and not as TOML.
pub(super) fn is_binary(file: &str) -> bool {
    is_art(file, "png") || is_art(file, "vox") || folder_of(file) == ORIGINALS
}

/// Whether a name is that of a file inside a project.
pub(super) fn is_project_name(file: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(name) if !is_hidden(name));
    let is_inside = file.contains('/') && Path::new(file).components().all(is_plain);
    let is_toml = FOLDERS.contains(&folder_of(file)) && has_extension(file, "toml");
    file == MANIFEST || (is_inside && (is_toml || is_binary(file)))
}

pub(super) fn is_same_but_for_case(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

fn read_at(path: &Path, file: &str) -> Result<Contents, Error> {
    Ok(match is_binary(file) {
        true => Contents::Bytes(read_file(path, MAX_FILE)?.into()),
        false => Contents::Text(read_text(path, MAX_FILE)?.into()),
    })
}

pub(super) fn file_name(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(super) fn read_all(folder: &Path) -> Result<Files, Error> {
    if !folder.join(MANIFEST).is_file() {
        return Err(Error::NotAProject(folder.to_owned()));
    }
    let manifest = read_text(&folder.join(MANIFEST), MAX_FILE)?;
    Document::parse(MANIFEST, &manifest).map_err(Error::Problems)?;
    let mut files = Files::from([(MANIFEST.to_owned(), Contents::Text(manifest.into()))]);
    let name = |path: &Path| file_name(path.strip_prefix(folder).unwrap_or(path));
    let mut problems = Vec::new();
    let is_wanted = |path: &Path| is_project_name(&name(path));
    for root in FOLDERS.into_iter().chain([ORIGINALS]).map(|kind| folder.join(kind)).filter(|root| root.is_dir()) {
        let entries = WalkDir::new(&root).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
            let path = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) if error.path().is_some_and(|path| path.is_symlink() && !is_wanted(path)) => continue,
                Err(error) => return Err(Error::io("read", &root)(error.into())),
            };
            if is_wanted(&path) && path.is_file() {
                match read_at(&path, &name(&path)) {
                    Err(Error::NotText { line, .. }) => {
                        problems.push(Problem::new(Severity::Error, &name(&path), "", line, NOT_TEXT.into()));
                    }
                    contents => _ = files.insert(name(&path), contents?),
                }
            }
        }
    }
    if problems.is_empty() { Ok(files) } else { Err(Error::Problems(problems)) }
}

impl Project {
    /// The largest file that a project holds, in bytes.
    pub const MAX_FILE: u64 = MAX_FILE;

    /// Writes the files that changed: all of them, or if any step fails, none. A file that another program
    /// changed meanwhile stops the save, and becomes a [clash](Project::clashes).
    pub fn save(&mut self) -> Result<(), Error> {
        let folder = self.folder.clone().ok_or(Error::NoFolder)?;
        let files: Vec<String> = self.unsaved_files().cloned().collect();
        let mut clashes = Changes::new();
        for file in &files {
            let path = folder.join(file);
            let Some(on_disk) = path.exists().then(|| read_at(&path, file)).transpose()? else { continue };
            // After a rename that changes only case, some file systems find the old file by the new name.
            let spellings = files.iter().filter(|other| is_same_but_for_case(file, other));
            let mut known = spellings.filter_map(|file| self.saved.get(file)).chain(self.contents(file));
            if known.all(|known| *known != on_disk) {
                clashes.insert(file.clone(), Some(on_disk));
            }
        }
        if let Some(path) = clashes.keys().next().map(|file| folder.join(file)) {
            self.clashes.extend(clashes);
            return Err(Error::Clash(path));
        }
        // A renamed file is written before its old name goes, unless a file system could take the two for one.
        let is_respelt = |file: &String| files.iter().any(|other| other != file && is_same_but_for_case(file, other));
        let mut order: Vec<&String> = files.iter().collect();
        order.sort_by_cached_key(
            |file| if self.sources.contains_key(*file) { 1 } else { 2 * u8::from(!is_respelt(file)) },
        );
        self.write(&folder, &order)?;
        for file in &files {
            self.clashes.remove(file);
            self.note_saved(file, self.contents(file).cloned());
        }
        Ok(())
    }

    /// Writes the whole project to a folder that is new or empty, which becomes its folder.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), Error> {
        if folder.exists() {
            let mut entries = fs::read_dir(folder).map_err(Error::io("read", folder))?.flatten();
            // A fresh repository, or a folder that a desktop has looked at, is still empty.
            let is_litter = |name: &OsStr| {
                is_hidden(name) || ["desktop.ini", "thumbs.db"].iter().any(|own| name.eq_ignore_ascii_case(own))
            };
            if entries.any(|entry| !is_litter(&entry.file_name())) {
                return Err(Error::Occupied(folder.to_owned()));
            }
        }
        let roots = FOLDERS.map(|kind| folder.join(kind));
        let made = roots.iter().try_for_each(fs::create_dir_all).map_err(Error::io("create", folder));
        // The manifest goes last, so that a folder is a project only once it is whole.
        let mut order: Vec<&String> = self.sources.keys().collect();
        order.sort_by_key(|file| *file == MANIFEST);
        made.and_then(|()| self.write(folder, &order)).inspect_err(|_| {
            let left = roots
                .into_iter()
                .chain([folder.join(ORIGINALS)])
                .flat_map(|root| WalkDir::new(root).contents_first(true))
                .flatten();
            left.for_each(|entry| drop(fs::remove_dir(entry.path())));
        })?;
        self.folder = Some(folder.to_owned());
        self.saved = self.sources.iter().map(|(file, source)| (file.clone(), source.contents.clone())).collect();
        self.clashes.clear();
        Ok(())
    }

    fn write(&self, folder: &Path, files: &[&String]) -> Result<(), Error> {
        write_together(files.iter().map(|file| (folder.join(file), self.bytes(file))))
    }

    /// Takes in files that changed on disk, as one undo step, and returns whether there were any.
    /// A file that is now broken keeps its last good content, and one with unsaved edits becomes a [clash](Project::clashes).
    pub fn reload(&mut self) -> Result<bool, Error> {
        let Some(folder) = &self.folder else { return Ok(false) };
        let on_disk = read_all(folder)?;
        let changed =
            on_disk.keys().chain(self.saved.keys()).filter(|file| on_disk.get(*file) != self.saved.get(*file));
        let is_edited = |(file, theirs): &(String, Option<Contents>)| {
            self.contents(file) != self.saved.get(file) && self.contents(file) != theirs.as_ref()
        };
        let (clashes, mut changes): (Changes, Changes) =
            changed.map(|file| (file.clone(), on_disk.get(file).cloned())).partition(is_edited);
        self.clashes = clashes;
        changes.iter().for_each(|(file, text)| self.note_saved(file, text.clone()));
        changes.retain(|file, theirs| self.contents(file) != theirs.as_ref());
        let any = !changes.is_empty();
        self.record("reload changed files", changes);
        Ok(any)
    }

    /// The files that changed on disk while they had unsaved edits, as of the last reload or save.
    pub fn clashes(&self) -> impl Iterator<Item = &String> {
        self.clashes.keys()
    }

    /// Settles every clash, for the edits or for the disk. The other version is one undo step away.
    pub fn settle_clashes(&mut self, keep_edits: bool) {
        let theirs = std::mem::take(&mut self.clashes);
        let ours: Changes = theirs.keys().map(|file| (file.clone(), self.contents(file).cloned())).collect();
        theirs.iter().for_each(|(file, text)| self.note_saved(file, text.clone()));
        self.record("take the files on disk", theirs);
        if keep_edits {
            self.record("keep the edits over the files on disk", ours);
        }
    }
}

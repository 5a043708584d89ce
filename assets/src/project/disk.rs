//! A project's folder: reading, reloading and saving.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path};
use std::sync::Arc;

use walkdir::WalkDir;

use super::history::Changes;
use super::{Project, Texts};
use crate::Error;
use crate::document::{Document, FOLDERS, MANIFEST, folder_of};
use crate::files::{read_text, write_together};

/// The largest project file, in bytes.
const MAX_FILE: u64 = 64 << 20;

/// Hidden files and folders are editors' locks and backups, or saves in progress.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub(super) fn is_project_file(path: &Path) -> bool {
    !path.file_name().is_some_and(is_hidden)
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Whether a name is that of a file inside a project.
pub(super) fn is_project_name(file: &str) -> bool {
    let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    file == MANIFEST || (is_inside && FOLDERS.contains(&folder_of(file)) && is_project_file(Path::new(file)))
}

fn is_same_but_for_case(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

pub(super) fn file_name(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(super) fn read_all(folder: &Path) -> Result<Texts, Error> {
    if !folder.join(MANIFEST).is_file() {
        return Err(Error::NotAProject(folder.to_owned()));
    }
    let manifest = read_text(&folder.join(MANIFEST), MAX_FILE)?;
    Document::parse(MANIFEST, &manifest).map_err(Error::Problems)?;
    let mut texts = Texts::from([(MANIFEST.to_owned(), manifest.into())]);
    for root in FOLDERS.map(|kind| folder.join(kind)).into_iter().filter(|root| root.is_dir()) {
        let entries = WalkDir::new(&root).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
            let path = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) if error.path().is_some_and(|path| path.is_symlink() && !is_project_file(path)) => continue,
                Err(error) => return Err(Error::io("read", &root)(error.into())),
            };
            if is_project_file(&path) && path.is_file() {
                texts.insert(file_name(path.strip_prefix(folder).unwrap_or(&path)), read_text(&path, MAX_FILE)?.into());
            }
        }
    }
    Ok(texts)
}

impl Project {
    /// Writes the files that changed: all of them, or if any step fails, none. A file that another program
    /// changed meanwhile stops the save, and becomes a [clash](Project::clashes).
    pub fn save(&mut self) -> Result<(), Error> {
        let folder = self.folder.clone().ok_or(Error::NoFolder)?;
        let files: Vec<String> = self.unsaved_files().cloned().collect();
        let mut clashes = Changes::new();
        for file in &files {
            let path = folder.join(file);
            let Some(on_disk) = path.exists().then(|| read_text(&path, MAX_FILE)).transpose()? else { continue };
            // After a rename that changes only case, some file systems find the old file by the new name.
            let spellings = files.iter().filter(|other| is_same_but_for_case(file, other));
            let mut known =
                spellings.filter_map(|file| self.saved.get(file)).map(|text| &**text).chain(self.text(file));
            if known.all(|text| text != on_disk) {
                clashes.insert(file.clone(), Some(on_disk.into()));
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
            self.note_saved(file, self.sources.get(file).map(|source| Arc::clone(&source.text)));
        }
        Ok(())
    }

    /// Writes the whole project to a folder that is new or empty, which becomes its folder.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), Error> {
        if folder.exists() {
            let mut entries = fs::read_dir(folder).map_err(Error::io("read", folder))?.flatten();
            // A fresh repository, or a folder that a desktop has looked at, is still empty.
            if entries.any(|entry| !is_hidden(&entry.file_name())) {
                return Err(Error::Occupied(folder.to_owned()));
            }
        }
        let roots = FOLDERS.map(|kind| folder.join(kind));
        let made = roots.iter().try_for_each(fs::create_dir_all).map_err(Error::io("create", folder));
        // The manifest goes last, so that a folder is a project only once it is whole.
        let mut order: Vec<&String> = self.sources.keys().collect();
        order.sort_by_key(|file| *file == MANIFEST);
        made.and_then(|()| self.write(folder, &order)).inspect_err(|_| {
            let left = roots.iter().flat_map(|root| WalkDir::new(root).contents_first(true)).flatten();
            left.for_each(|entry| drop(fs::remove_dir(entry.path())));
        })?;
        self.folder = Some(folder.to_owned());
        self.saved = self.sources.iter().map(|(file, source)| (file.clone(), Arc::clone(&source.text))).collect();
        self.clashes.clear();
        Ok(())
    }

    fn write(&self, folder: &Path, files: &[&String]) -> Result<(), Error> {
        write_together(files.iter().map(|file| (folder.join(file), self.text(file).map(str::as_bytes))))
    }

    /// Takes in files that changed on disk, as one undo step, and returns whether there were any.
    /// A file that is now broken keeps its last good content, and one with unsaved edits becomes a [clash](Project::clashes).
    pub fn reload(&mut self) -> Result<bool, Error> {
        let Some(folder) = &self.folder else { return Ok(false) };
        let on_disk = read_all(folder)?;
        let changed =
            on_disk.keys().chain(self.saved.keys()).filter(|file| on_disk.get(*file) != self.saved.get(*file));
        let is_edited = |(file, text): &(String, Option<Arc<str>>)| {
            self.text(file) != self.saved.get(file).map(|text| &**text) && self.text(file) != text.as_deref()
        };
        let (clashes, mut changes): (Changes, Changes) =
            changed.map(|file| (file.clone(), on_disk.get(file).cloned())).partition(is_edited);
        self.clashes = clashes;
        changes.iter().for_each(|(file, text)| self.note_saved(file, text.clone()));
        changes.retain(|file, text| self.text(file) != text.as_deref());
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
        let ours: Changes = theirs.keys().map(|file| (file.clone(), self.text(file).map(Arc::from))).collect();
        theirs.iter().for_each(|(file, text)| self.note_saved(file, text.clone()));
        self.record("take the files on disk", theirs);
        if keep_edits {
            self.record("keep the edits over the files on disk", ours);
        }
    }
}

//! Keeps a project and its folder in step: saving, reloading, and clashes between the two.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::Project;
use super::folder::{FolderContents, is_litter, is_project_name, name_within, read_one};
use super::history::FileChanges;
use crate::document::{FOLDERS, MANIFEST};
use crate::files::{is_same_but_for_case, refuse_clashing_outputs, undo_unfinished_writes, write_in};
use crate::{Error, Problem};

impl Project {
    /// The largest file that a project holds, in bytes.
    pub const MAX_FILE: u64 = 64 << 20;

    /// Writes the files that changed: all of them, or if any step fails, none. A file that another program
    /// changed meanwhile stops the save, and becomes a [clash](Project::clashes).
    pub fn save(&mut self) -> Result<(), Error> {
        let folder = self.present_folder()?;
        let files: Vec<String> = self.unsaved_files().cloned().collect();
        let clashes = self.changed_by_others(&folder, &files)?;
        if let Some(path) = clashes.keys().next().map(|file| folder.join(file)) {
            self.clashes.extend(clashes);
            return Err(Error::Clash(path));
        }
        // Old names go first, since a file system may take a name that changed only in case for the same.
        let mut order: Vec<&String> = files.iter().collect();
        order.sort_by_key(|file| self.sources.contains_key(*file));
        self.write(&folder, &order)?;
        for file in &files {
            self.clashes.remove(file);
            self.note_saved(file, self.contents(file).cloned());
        }
        Ok(())
    }

    /// Its folder, if that still holds a project.
    fn present_folder(&mut self) -> Result<PathBuf, Error> {
        let folder = self.folder.clone().ok_or(Error::NoFolder)?;
        undo_unfinished_writes(&folder);
        self.is_folder_gone = !folder.join(MANIFEST).is_file();
        if self.is_folder_gone { Err(Error::FolderGone(folder)) } else { Ok(folder) }
    }

    /// Those of some files that are on disk, but neither as they were last seen nor as they are now.
    fn changed_by_others(&self, folder: &Path, files: &[String]) -> Result<FileChanges, Error> {
        let mut changed = FileChanges::new();
        for file in files.iter().filter(|file| folder.join(file).exists()) {
            let on_disk = read_one(folder, file)?;
            // After a rename that changes only case, some file systems find the old file by the new name.
            let spellings = files.iter().filter(|other| is_same_but_for_case(file, other));
            let mut known = spellings.filter_map(|file| self.saved.get(file)).chain(self.contents(file));
            if known.all(|known| *known != on_disk) {
                changed.insert(file.clone(), Some(on_disk));
            }
        }
        Ok(changed)
    }

    /// Writes the whole project to a folder that is new or empty, which becomes its folder. If its own folder has
    /// gone, what is left of that will do too, or the folder that it has been moved to.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), Error> {
        undo_unfinished_writes(folder);
        let is_own =
            self.folder.as_ref().is_some_and(|own| std::path::absolute(own).ok() == std::path::absolute(folder).ok());
        let has_manifest = |folder: &Path| folder.join(MANIFEST).exists();
        let is_gone = self.folder.as_deref().is_some_and(|own| !has_manifest(own));
        let is_restoring = is_gone && (is_own || has_manifest(folder));
        let files = files_in(folder).take(if is_restoring { usize::MAX } else { 1 }).collect::<Result<Vec<_>, _>>()?;
        let left: Vec<String> = files.iter().filter(|file| is_project_name(file)).cloned().collect();
        let is_occupied =
            if is_restoring { !self.changed_by_others(folder, &left)?.is_empty() } else { !files.is_empty() };
        if is_occupied {
            return Err(Error::Occupied(folder.to_owned()));
        }

        // The manifest goes last, so that a folder is a project only once it is whole.
        let removed = left.iter().filter(|file| !self.sources.contains_key(*file));
        let mut order: Vec<&String> = removed.chain(self.sources.keys()).collect();
        order.sort_by_key(|file| *file == MANIFEST);
        self.write(folder, &order)?;
        for name in FOLDERS {
            // An empty folder only shows where files go.
            let _ = fs::create_dir(folder.join(name));
        }
        self.folder = Some(folder.to_owned());
        self.is_folder_gone = false;
        self.saved = self.sources.iter().map(|(file, source)| (file.clone(), source.contents.clone())).collect();
        self.clashes.clear();
        self.set_folder_problems(Vec::new());
        Ok(())
    }

    fn write(&self, folder: &Path, files: &[&String]) -> Result<(), Error> {
        write_in(folder, &files.iter().map(|file| (folder.join(file), self.bytes(file))).collect::<Vec<_>>())
    }

    /// Refuses outputs that would overwrite each other, a file that they are made from, or one of the project's own.
    #[doc(hidden)]
    pub fn refuse_clashing_outputs(&self, outputs: &[&Path], inputs: &[&Path]) -> Result<(), Error> {
        let mut kept: Vec<PathBuf> = inputs.iter().map(PathBuf::from).collect();
        if let Some(folder) = &self.folder {
            kept.extend(self.files().map(|file| folder.join(file)));
        }
        refuse_clashing_outputs(outputs, &kept)
    }

    /// Whether the last save or reload found no project in its folder. All of it is unsaved then.
    #[doc(hidden)]
    pub fn is_folder_gone(&self) -> bool {
        self.is_folder_gone
    }

    /// Takes in files that changed on disk, as one undo step, and returns whether there were any.
    /// A file that is now broken keeps its last good content, and one with unsaved edits becomes a [clash](Project::clashes).
    pub fn reload(&mut self) -> Result<bool, Error> {
        if self.folder.is_none() {
            return Ok(false);
        }
        let on_disk = FolderContents::read(&self.present_folder()?)?;
        let mut clashes = FileChanges::new();
        let mut changes = FileChanges::new();
        for file in on_disk.files.keys().chain(self.saved.keys()) {
            let theirs = on_disk.files.get(file);
            if theirs == self.saved.get(file) || on_disk.is_unreadable(file) {
                continue;
            }
            let ours = self.contents(file);
            if ours != self.saved.get(file) && ours != theirs {
                clashes.insert(file.clone(), theirs.cloned());
            } else {
                changes.insert(file.clone(), theirs.cloned());
            }
        }
        self.clashes = clashes;
        for (file, theirs) in &changes {
            self.note_saved(file, theirs.clone());
        }
        changes.retain(|file, theirs| self.contents(file) != theirs.as_ref());
        let has_changes = !changes.is_empty();
        self.set_folder_problems(on_disk.problems);
        self.record("reload changed files", changes);
        Ok(has_changes)
    }

    fn set_folder_problems(&mut self, problems: Vec<Problem>) {
        if *self.catalogue.folder_problems != problems {
            self.catalogue = Arc::new(self.catalogue.updated(&self.sources, &problems.into()));
        }
    }

    /// The files that changed on disk while they had unsaved edits, as of the last reload or save.
    pub fn clashes(&self) -> impl Iterator<Item = &String> {
        self.clashes.keys()
    }

    /// Settles every clash, for the edits or for the disk. The other version is one undo step away.
    pub fn settle_clashes(&mut self, keep_edits: bool) {
        let theirs = std::mem::take(&mut self.clashes);
        let ours: FileChanges = theirs.keys().map(|file| (file.clone(), self.contents(file).cloned())).collect();
        for (file, contents) in &theirs {
            self.note_saved(file, contents.clone());
        }
        self.record("take the files on disk", theirs);
        if keep_edits {
            self.record("keep the edits over the files on disk", ours);
        }
    }
}

/// A fresh repository, a folder that a desktop has looked at, and one with only empty folders have none.
fn files_in(folder: &Path) -> impl Iterator<Item = Result<String, Error>> {
    let entries =
        WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()));
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() || (entry.depth() == 0 && folder.is_dir()) => None,
        Ok(entry) => Some(Ok(name_within(folder, entry.path()))),
        Err(_) if !folder.exists() => None,
        Err(error) => Some(Err(Error::io("read", folder)(error.into()))),
    })
}

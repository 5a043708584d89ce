//! Writes an export's files so that another program never finds half of one set with half of another.
//!
//! The names are fixed, so no one rename can switch several files. Instead the main file, through which a reader finds
//! the rest, is removed first and written last: whenever it is there, the files beside it belong to it.

use std::fs;
use std::path::{Path, PathBuf};

use loftworks_assets::{
    Error, Project, behind_links, refuse_clashing_outputs, refuse_overwriting, undo_unfinished_writes, write_together,
};

/// A file with its new contents or, to remove it, none.
pub type WriteStep<'a> = (PathBuf, Option<&'a [u8]>);

/// The files of one export.
#[derive(Debug)]
pub struct OutputSet<'a> {
    /// The file that a reader opens.
    pub main: (PathBuf, &'a [u8]),
    /// The files that it leads to.
    pub companions: Vec<(PathBuf, &'a [u8])>,
    /// The files of an earlier export that this one lacks, in the order in which to remove them.
    pub stale: Vec<PathBuf>,
}

impl<'a> OutputSet<'a> {
    fn files(&self) -> impl Iterator<Item = (&Path, &'a [u8])> {
        self.companions.iter().chain([&self.main]).map(|(path, bytes)| (path.as_path(), *bytes))
    }

    /// Writes every file, or leaves what was there before.
    pub fn write(&self) -> Result<(), Error> {
        // What is on the disk decides the steps, so a killed export is taken back first.
        undo_unfinished_writes(self.main.0.parent().unwrap_or(Path::new("")));
        write_together(self.steps()?.into_iter())
    }

    /// What to do, in order. After any step the main file is either missing or among its own companions.
    /// Names that clash are refused.
    pub fn steps(&self) -> Result<Vec<WriteStep<'a>>, Error> {
        let paths: Vec<&Path> = self.files().map(|(path, _)| path).collect();
        refuse_clashing_outputs(&paths, &[])?;
        let mut steps = Vec::new();
        if self.changes_several_files() {
            steps.push((behind_links(&self.main.0), None));
        }
        steps.extend(self.stale.iter().map(|path| (path.clone(), None)));
        steps.extend(self.files().map(|(path, bytes)| (behind_links(path), Some(bytes))));
        Ok(steps)
    }

    /// If only one file changes, its rename switches the whole set.
    fn changes_several_files(&self) -> bool {
        if self.companions.is_empty() && self.stale.is_empty() {
            return false;
        }
        let changed = self.files().filter(|(path, bytes)| !holds(path, bytes)).count();
        changed + self.stale.len() > 1
    }

    /// Refuses to replace or remove any of these files.
    pub fn check_inputs(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        let stale = self.stale.iter().map(PathBuf::as_path);
        let outputs: Vec<&Path> = self.files().map(|(path, _)| path).chain(stale).collect();
        refuse_overwriting(&outputs, inputs)
    }
}

/// Where a project's files are on disk, if it has a folder.
pub fn project_files(project: &Project) -> Vec<PathBuf> {
    match project.folder() {
        Some(folder) => project.files().map(|file| folder.join(file)).collect(),
        None => Vec::new(),
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let is_as_long = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
    is_as_long && fs::read(path).is_ok_and(|present| present == bytes)
}

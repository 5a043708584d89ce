//! Writes an export's files so that another program never finds half of one set with half of another.
//!
//! The names are fixed, so no one rename can switch several files. Instead the main file, through which a reader finds
//! the rest, is removed first and written last: whenever it is there, the files beside it belong to it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use loftworks_assets::{Error, Project, words, write_together};

/// How many links in a row are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A file with its new contents or, to remove it, none.
pub type WriteStep<'a> = (PathBuf, Option<&'a [u8]>);

#[derive(Debug, thiserror::Error)]
enum OutputError {
    #[error("cannot write {}: Windows cannot hold the name `{name}`, so choose another", path.display())]
    WindowsName { path: PathBuf, name: String },
    #[error("cannot write both {} and {}: on some systems they are one file", .0.display(), .1.display())]
    SameFile(PathBuf, PathBuf),
    #[error("cannot write both {} and {}: the first would be the second's folder", .0.display(), .1.display())]
    FileAsFolder(PathBuf, PathBuf),
    #[error("that would overwrite {}, which the export is made from: choose another path", .0.display())]
    OverwritesInput(PathBuf),
}

impl From<OutputError> for Error {
    fn from(error: OutputError) -> Self {
        Self::Refused(error.to_string())
    }
}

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
        write_together(self.steps()?.into_iter())
    }

    /// What to do, in order. After any step the main file is either missing or among its own companions.
    /// Names that clash are refused.
    pub fn steps(&self) -> Result<Vec<WriteStep<'a>>, Error> {
        self.check_names()?;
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
        let inputs: BTreeMap<PathBuf, &PathBuf> =
            inputs.iter().filter_map(|input| Some((input.canonicalize().ok()?, input))).collect();
        for output in self.files().map(|(path, _)| path).chain(self.stale.iter().map(PathBuf::as_path)) {
            if let Some(&input) = inputs.get(&real_path(output)) {
                return Err(OutputError::OverwritesInput(input.clone()).into());
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), OutputError> {
        let mut seen: BTreeMap<PathBuf, &Path> = BTreeMap::new();
        for (path, _) in self.files() {
            check_windows_names(path)?;
            let caseless = PathBuf::from(real_path(path).to_string_lossy().to_lowercase());
            if let Some(other) = seen.insert(caseless, path) {
                return Err(OutputError::SameFile(other.to_owned(), path.to_owned()));
            }
        }
        for (caseless, &path) in &seen {
            if let Some(&folder) = caseless.ancestors().skip(1).find_map(|folder| seen.get(folder)) {
                return Err(OutputError::FileAsFolder(folder.to_owned(), path.to_owned()));
            }
        }
        Ok(())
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

/// Checks the file's name, and those of the folders that would be made for it.
fn check_windows_names(path: &Path) -> Result<(), OutputError> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !folder.exists());
    for name in new_folders.chain([path]).filter_map(Path::file_name) {
        let name = name.to_string_lossy();
        let has_bad_mark = name.contains(|mark: char| mark.is_ascii_control() || r#"<>:"\|?*"#.contains(mark));
        if has_bad_mark || name.ends_with(['.', ' ']) || words::is_device(&name) {
            return Err(OutputError::WindowsName { path: path.to_owned(), name: name.into_owned() });
        }
    }
    Ok(())
}

/// What a link leads to, even if a stopped export has left nothing there. Any other path stays as it is.
fn behind_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// One spelling of a path that need not exist.
fn real_path(path: &Path) -> PathBuf {
    let path = behind_links(path);
    let path = std::path::absolute(&path).unwrap_or(path);
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

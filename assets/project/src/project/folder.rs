//! What a project's folder holds: the files that are read, and those that cannot be or are passed over.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::Files;
use super::source::Contents;
use crate::document::{FOLDERS, MANIFEST, ORIGINALS, check_format, folder_of, has_extension};
use crate::files::{is_left_by_a_write, read_file, undo_unfinished_writes};
use crate::words::nearest;
use crate::{Error, Kind, Problem, Project, Severity};

/// Notes, and the files that art programs and engines keep beside a picture.
const COMPANIONS: [&str; 10] = ["md", "ase", "aseprite", "blend", "kra", "psd", "xcf", "import", "meta", "uid"];
/// The coarsest step of a file's time, which is FAT's.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// Hidden files and folders are editors' locks and backups, or saves in progress.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// What a repository, a text editor or a desktop leaves in a folder by itself.
pub(super) fn is_litter(name: &OsStr) -> bool {
    let is_desktops = ["desktop.ini", "thumbs.db"].iter().any(|own| name.eq_ignore_ascii_case(own));
    is_hidden(name) || is_desktops || name.as_encoded_bytes().ends_with(b"~")
}

pub(crate) fn is_art(file: &str, extension: &str) -> bool {
    folder_of(file) == "art" && has_extension(file, extension)
}

/// Whether a file is held as bytes, and not as TOML.
pub(crate) fn is_binary(file: &str) -> bool {
    is_art(file, "png") || is_art(file, "vox") || folder_of(file) == ORIGINALS
}

/// Whether a name is that of a file inside a project.
pub(crate) fn is_project_name(file: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(name) if !is_hidden(name));
    let is_inside = file.contains('/') && Path::new(file).components().all(is_plain);
    let is_toml = FOLDERS.contains(&folder_of(file)) && has_extension(file, "toml");
    file == MANIFEST || (is_inside && (is_toml || is_binary(file)))
}

/// A path from the project's folder, with `/` between folders.
pub(super) fn name_within(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(super) fn read_one(folder: &Path, file: &str) -> Result<Contents, Error> {
    Ok(Contents::of(file, &read_file(&folder.join(file), Project::MAX_FILE)?))
}

/// Everything under the project's own folders, through links. Hidden things are listed, but not entered.
fn walk(folder: &Path) -> Vec<walkdir::Result<walkdir::DirEntry>> {
    let mut found = Vec::new();
    for root in FOLDERS.into_iter().chain([ORIGINALS]).map(|name| folder.join(name)) {
        if root.symlink_metadata().is_err() {
            continue;
        }
        let mut entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            if entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir() && is_hidden(entry.file_name())) {
                entries.skip_current_dir();
            }
            found.push(entry);
        }
    }
    found
}

#[derive(Default)]
pub(super) struct FolderContents {
    pub files: Files,
    /// Errors name the files and folders that are there but cannot be read.
    pub problems: Vec<Problem>,
}

impl FolderContents {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        undo_unfinished_writes(folder);
        if !folder.join(MANIFEST).is_file() {
            return Err(Error::NotAProject(folder.to_owned()));
        }
        let manifest = read_one(folder, MANIFEST)?;
        check_format(&String::from_utf8_lossy(manifest.bytes())).map_err(Error::Problems)?;

        let mut entries = walk(folder);
        let litter = entries.iter().flatten().filter(|entry| is_left_by_a_write(entry.file_name()));
        let littered: BTreeSet<PathBuf> = litter.filter_map(|entry| Some(entry.path().parent()?.to_owned())).collect();
        if !littered.is_empty() {
            for folder in &littered {
                undo_unfinished_writes(folder);
            }
            entries = walk(folder);
        }

        let mut contents = Self::default();
        contents.files.insert(MANIFEST.to_owned(), manifest);
        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => contents.add(folder, entry.path()),
                Err(error) => contents.add_unreachable(folder, &error),
            }
        }
        contents.add_strays(folder);
        Ok(contents)
    }

    /// Whether a file may be there, though it could not be read.
    pub fn is_unreadable(&self, file: &str) -> bool {
        let mut errors = self.problems.iter().filter(|problem| problem.severity == Severity::Error);
        errors.any(|problem| Path::new(file).starts_with(&problem.file))
    }

    fn warn(&mut self, file: &str, message: String) {
        self.problems.push(Problem::with_file(Severity::Warning, file, message));
    }

    fn add(&mut self, folder: &Path, path: &Path) {
        let file = name_within(folder, path);
        if path.file_name().is_some_and(is_hidden) {
            return;
        }
        if !is_project_name(&file) {
            if !path.file_name().is_some_and(is_litter) && !is_companion(&file) {
                let kinds = if folder_of(&file) == "art" { ".toml, .png and .vox" } else { ".toml" };
                self.warn(&file, format!("this is ignored: only {kinds} files inside `{}` are read", folder_of(&file)));
            }
            return;
        }
        if !path.is_file() {
            return self.warn(&file, "this is ignored, since it is not a plain file".into());
        }
        let message = match read_file(path, Project::MAX_FILE) {
            Ok(bytes) => return self.files.extend([(file.clone(), Contents::of(&file, &bytes))]),
            Err(Error::TooLarge { limit, .. }) => format!("this is larger than the limit of {} MB", limit >> 20),
            Err(Error::Io { cause, .. }) => format!("this cannot be read: {cause}"),
            Err(error) => error.to_string(),
        };
        self.problems.push(Problem::with_file(Severity::Error, &file, message));
    }

    fn add_unreachable(&mut self, folder: &Path, error: &walkdir::Error) {
        let path = error.path().unwrap_or(folder);
        let file = name_within(folder, path);
        if path.file_name().is_some_and(is_hidden) {
            return;
        }
        let cause = error.io_error().map_or("it leads round in a circle".into(), ToString::to_string);
        if path.is_symlink() && !is_project_name(&file) {
            self.warn(&file, format!("this link is ignored: {cause}"));
        } else {
            self.problems.push(Problem::with_file(Severity::Error, &file, format!("this cannot be read: {cause}")));
        }
    }

    /// Content that lies beside the project's folders. Whatever else is there, such as a game's code, is not ours.
    fn add_strays(&mut self, folder: &Path) {
        let top = WalkDir::new(folder).min_depth(1).max_depth(1).follow_links(true).sort_by_file_name();
        for entry in top.into_iter().flatten().filter(|entry| !is_hidden(entry.file_name())) {
            let name = name_within(folder, entry.path());
            if self.files.contains_key(&name) || FOLDERS.contains(&name.as_str()) || name == ORIGINALS {
                continue;
            }
            let inside = WalkDir::new(entry.path()).max_depth(1).sort_by_file_name().into_iter().flatten();
            let Some(home) = inside.filter_map(|inner| home_of(inner.path())).next() else { continue };
            // Where case does not count, `Tiles` is `tiles`, and was read.
            if entry.file_type().is_dir()
                && fs::canonicalize(entry.path()).ok() == fs::canonicalize(folder.join(home)).ok()
            {
                continue;
            }
            if entry.file_type().is_dir() && nearest(&name, FOLDERS.into_iter()).is_none() {
                continue;
            }
            self.warn(
                &name,
                format!("this is ignored, since it is outside the project's folders: move it into `{home}`"),
            );
        }
    }
}

fn is_companion(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or_default().to_lowercase();
    let is_notice = ["readme", "license", "licence", "copying", "credits"].iter().any(|start| name.starts_with(start));
    is_notice || COMPANIONS.iter().any(|extension| has_extension(file, extension))
}

/// The folder that a TOML file belongs in, if it holds a project's content.
fn home_of(path: &Path) -> Option<&'static str> {
    if !has_extension(path.to_str()?, "toml") {
        return None;
    }
    let table: toml::Table = toml::from_slice(&read_file(path, Project::MAX_FILE).ok()?).ok()?;
    let has_only = |kind: &Kind| table.keys().all(|key| kind.fields().iter().any(|field| field.key == key));
    let is_its_kind = |kind: &&Kind| {
        if kind.is_file() {
            table.contains_key("size") && has_only(kind)
        } else {
            table.get(kind.key()).is_some_and(toml::Value::is_table)
        }
    };
    Kind::ALL.iter().find(is_its_kind).map(|kind| kind.folder())
}

/// A number that changes when a project's files do, behind links and on network shares too. None if it has gone.
pub fn folder_stamp(folder: &Path) -> Option<u64> {
    let mut stamp = DefaultHasher::new();
    add_to_stamp(&mut stamp, &fs::metadata(folder.join(MANIFEST)).ok()?);
    for entry in walk(folder) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || is_hidden(entry.file_name()) => {}
            Ok(entry) => {
                entry.path().hash(&mut stamp);
                if let Ok(metadata) = entry.metadata() {
                    add_to_stamp(&mut stamp, &metadata);
                }
            }
            // A broken link is a problem, which comes and goes with it.
            Err(error) => error.path().hash(&mut stamp),
        }
    }
    Some(stamp.finish())
}

fn add_to_stamp(stamp: &mut DefaultHasher, metadata: &Metadata) {
    let modified = metadata.modified().ok();
    // A fresh file may change again within one step of its clock, so it is looked at once more when that has passed.
    let is_fresh = modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < COARSEST_CLOCK);
    (metadata.len(), modified, metadata.created().ok(), metadata.permissions().readonly(), is_fresh).hash(stamp);
}

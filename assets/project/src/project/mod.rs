//! A project: its files, the catalogue that they resolve to, and the edits made since it was opened.

mod folder;
mod forms;
mod game_values;
mod history;
mod journal;
mod pack;
mod references;
mod saving;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loftworks_mapgen::Generator;
use rayon::prelude::*;

pub use self::game_values::Declaration;
pub(crate) use self::game_values::WrittenValue;
pub use folder::folder_stamp;
pub(crate) use folder::{is_art, is_binary, is_project_name};
pub(crate) use history::FileChanges;
pub use history::Gesture;
pub use journal::{Journal, Snapshot};
pub(crate) use references::{Reference, word_for};
pub(crate) use source::{Contents, Source, Sources};

use self::folder::FolderContents;
use self::history::UndoHistory;
use crate::document::{FORMAT, MANIFEST, folder_of};
use crate::edit::admit;
use crate::{Catalogue, Error, Kind, Problem};

/// File names, from the project's folder with `/` between folders, and what each holds.
type Files = BTreeMap<String, Contents>;

/// A set of shapes, tiles, art, sections, locations and rules.
#[derive(Debug)]
pub struct Project {
    folder: Option<PathBuf>,
    is_folder_gone: bool,
    pub(crate) sources: Sources,
    /// The files as they were when last read or written.
    saved: Files,
    catalogue: Arc<Catalogue>,
    history: UndoHistory,
    /// What is on disk for each file that changed there while it had unsaved edits.
    clashes: FileChanges,
}

impl Project {
    /// The project that is built into the program.
    pub fn bundled() -> Self {
        Self::from_files(loftworks_content::files()).expect("the bundled project is tested")
    }

    /// A project with nothing in it.
    pub fn empty() -> Self {
        Self::from_texts([])
    }

    /// A project made of files that are in memory, each named from the project's folder with `/` between folders.
    /// It is given a `loftworks.toml` if they have none.
    pub fn from_texts<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.into_iter().filter(|(file, _)| is_project_name(file));
        Self::in_memory(files.map(|(file, text)| (file.to_owned(), Contents::of(file, text.as_bytes()))).collect())
    }

    /// The same with files of any kind: TOML, art, and anything in `originals`. A name that a project cannot
    /// hold is an error.
    pub fn from_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Result<Self, Error> {
        let admitted = files.into_iter().map(|(file, bytes)| {
            admit(file.as_ref(), bytes.as_ref()).map(|contents| (file.as_ref().to_owned(), contents))
        });
        admitted.collect::<Result<_, _>>().map(Self::in_memory)
    }

    fn in_memory(mut files: Files) -> Self {
        files.entry(MANIFEST.to_owned()).or_insert_with(|| Contents::Text(format!("format = {FORMAT}\n").into()));
        Self::new(None, FolderContents { files, problems: Vec::new() })
    }

    /// Reads the project in a folder. What is wrong in its files is among its [problems](Catalogue::problems), and no
    /// error, unless it leaves its format in doubt.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self::new(Some(folder.to_owned()), FolderContents::read(folder)?))
    }

    /// The project in the given folder; with none, the one in the current folder, or else the bundled one.
    pub fn find(folder: Option<&Path>) -> Result<Self, Error> {
        match folder {
            Some(folder) => Self::open(folder),
            None if Path::new(MANIFEST).exists() => Self::open(Path::new(".")),
            None => Ok(Self::bundled()),
        }
    }

    /// The project as it is now, with no folder and no history, for another thread to read.
    #[must_use]
    pub fn detached(&self) -> Self {
        Self {
            folder: None,
            is_folder_gone: false,
            sources: self.sources.clone(),
            saved: self.saved.clone(),
            catalogue: Arc::clone(&self.catalogue),
            history: UndoHistory::default(),
            clashes: FileChanges::default(),
        }
    }

    /// The folder of a project that the current folder lies within.
    pub fn enclosing() -> Option<PathBuf> {
        std::env::current_dir().ok()?.ancestors().find(|folder| folder.join(MANIFEST).exists()).map(Into::into)
    }

    fn new(folder: Option<PathBuf>, FolderContents { files, problems }: FolderContents) -> Self {
        let sources = files
            .par_iter()
            .map(|(file, contents)| (file.clone(), Source::new(file, contents.clone(), None)))
            .collect();
        Self {
            folder,
            is_folder_gone: false,
            catalogue: Arc::new(Catalogue::of_nothing().updated(&sources, &problems.into())),
            sources,
            saved: files,
            history: UndoHistory::default(),
            clashes: BTreeMap::new(),
        }
    }

    /// Where it is saved; none until a bundled or empty project is given a folder.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Its content as it is now. Each change makes a new catalogue.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// The catalogue, if all its files can be read and all their names lead somewhere.
    pub fn sound_catalogue(&self) -> Result<&Arc<Catalogue>, Error> {
        let problems = self.catalogue.problems();
        // Version 0.1 did not read that folder, so a project may keep anything there until it places a prefab.
        let is_idle = |problem: &Problem| folder_of(&problem.file) == Kind::Prefab.folder();
        if problems.is_empty() || (problems.iter().all(is_idle) && !self.catalogue.places_prefabs()) {
            return Ok(&self.catalogue);
        }
        Err(Error::Problems(problems.to_vec()))
    }

    /// A location's generator.
    pub fn location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        self.catalogue.location(name)
    }

    /// The names of its files, in order.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.sources.keys()
    }

    /// The text of one TOML file as it is now.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.contents(file)?.text().map(|text| text.as_str())
    }

    /// The bytes of any file as it is now.
    pub fn bytes(&self, file: &str) -> Option<&[u8]> {
        self.contents(file).map(Contents::bytes)
    }

    fn contents(&self, file: &str) -> Option<&Contents> {
        self.sources.get(file).map(|source| &source.contents)
    }

    /// Whether anything would be lost by closing it.
    pub fn has_unsaved_changes(&self) -> bool {
        self.is_folder_gone || self.unsaved_files().next().is_some()
    }

    fn unsaved_files(&self) -> impl Iterator<Item = &String> {
        let removed = self.saved.keys().filter(|file| !self.sources.contains_key(*file));
        self.files().filter(|file| self.saved.get(*file) != self.contents(file)).chain(removed)
    }

    fn note_saved(&mut self, file: &str, contents: Option<Contents>) {
        match contents {
            Some(contents) => self.saved.insert(file.to_owned(), contents),
            None => self.saved.remove(file),
        };
    }
}

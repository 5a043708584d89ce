//! A project: its files, the catalogue that they resolve to, and the edits made since it was opened.

mod art_edits;
mod contents;
mod disk;
mod edit;
mod entries;
mod history;
mod lists;
mod painting;
mod patch;
mod recovery;
mod references;
mod section_edits;
mod templates;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use loftworks_mapgen::Generator;
use rayon::prelude::*;

pub use edit::Edit;
pub use history::Gesture;
pub use recovery::{Journal, Snapshot};
pub use templates::TileTemplate;

use self::contents::Contents;
use self::history::History;
use crate::document::{Document, FORMAT, MANIFEST};
use crate::{Catalogue, Error, Problem, Value};

/// File names, from the project's folder with `/` between folders, and what each holds.
type Files = BTreeMap<String, Contents>;

/// Other versions of some files; none removes the file.
type Replacements = BTreeMap<String, Option<Source>>;

/// One file of a project.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub contents: Contents,
    /// The last version that could be read.
    pub document: Option<Arc<Document>>,
    /// Why this version cannot be.
    pub problems: Vec<Problem>,
    value: OnceLock<Option<Value>>,
}

impl Source {
    fn new(file: &str, contents: Contents, previous: Option<&Self>) -> Self {
        let read = match &contents {
            Contents::Text(text) => Document::parse(file, text),
            Contents::Bytes(bytes) => Document::decode(file, bytes),
        };
        let (document, problems) = match read {
            Ok(document) => (Some(Arc::new(document)), Vec::new()),
            Err(problems) => (previous.and_then(|previous| previous.document.clone()), problems),
        };
        Self { contents, document, problems, value: OnceLock::new() }
    }

    /// Empty for a file that is not text.
    pub fn text(&self) -> &str {
        self.contents.text().map_or("", |text| text)
    }

    /// The file as plain TOML, read on first use.
    fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| self.text().parse().ok().map(Value::Table)).as_ref()
    }
}

/// A set of shapes, tiles, art, sections, locations and rules.
#[derive(Debug)]
pub struct Project {
    folder: Option<PathBuf>,
    sources: BTreeMap<String, Source>,
    /// The files as they were when last read or written.
    saved: Files,
    catalogue: Arc<Catalogue>,
    history: History,
    /// What is on disk for each file that changed there while it had unsaved edits.
    clashes: history::Changes,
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
        let files = files.into_iter().filter(|(file, _)| disk::is_project_name(file));
        let read = |(file, text): (&str, &str)| Some((file.to_owned(), Contents::of(file, text.as_bytes()).ok()?));
        Self::in_memory(files.filter_map(read).collect())
    }

    /// The same with files of any kind: TOML, art, and anything in `originals`. A name that a project cannot
    /// hold is an error.
    pub fn from_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Result<Self, Error> {
        let admitted = files.into_iter().map(|(file, bytes)| {
            contents::admit(file.as_ref(), bytes.as_ref()).map(|contents| (file.as_ref().to_owned(), contents))
        });
        admitted.collect::<Result<_, _>>().map(Self::in_memory)
    }

    fn in_memory(mut files: Files) -> Self {
        files.entry(MANIFEST.to_owned()).or_insert_with(|| Contents::Text(format!("format = {FORMAT}\n").into()));
        Self::new(None, files)
    }

    /// Reads the project in a folder. Mistakes in its files are [problems](Catalogue::problems), not errors,
    /// unless they leave its format in doubt.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self::new(Some(folder.to_owned()), disk::read_all(folder)?))
    }

    /// The project in the given folder; with none, the one in the current folder, or else the bundled one.
    pub fn find(folder: Option<&Path>) -> Result<Self, Error> {
        let current = Path::new(".");
        folder.or(current.join(MANIFEST).exists().then_some(current)).map_or_else(|| Ok(Self::bundled()), Self::open)
    }

    /// The project as it is now, with no folder and no history, for another thread to read.
    #[must_use]
    pub fn detached(&self) -> Self {
        Self {
            folder: None,
            sources: self.sources.clone(),
            saved: self.saved.clone(),
            catalogue: Arc::clone(&self.catalogue),
            history: History::default(),
            clashes: history::Changes::default(),
        }
    }

    /// The folder of a project that the current folder lies within.
    pub fn enclosing() -> Option<PathBuf> {
        std::env::current_dir().ok()?.ancestors().find(|folder| folder.join(MANIFEST).exists()).map(Into::into)
    }

    fn new(folder: Option<PathBuf>, files: Files) -> Self {
        let sources = files
            .par_iter()
            .map(|(file, contents)| (file.clone(), Source::new(file, contents.clone(), None)))
            .collect();
        Self {
            folder,
            catalogue: Arc::new(Catalogue::new(&sources, None)),
            sources,
            saved: files,
            history: History::default(),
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
        match self.catalogue.problems() {
            [] => Ok(&self.catalogue),
            problems => Err(Error::Problems(problems.to_vec())),
        }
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
        self.contents(file)?.text().map(|text| &**text)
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
        self.unsaved_files().next().is_some()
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

    /// Reads the files that differ from the present ones.
    fn read(&self, changes: history::Changes) -> Replacements {
        let read = |(file, contents): (String, Option<Contents>)| {
            let source = contents.map(|contents| Source::new(&file, contents, self.sources.get(&file)));
            (file, source)
        };
        changes.into_iter().filter(|(file, contents)| self.contents(file) != contents.as_ref()).map(read).collect()
    }

    /// Replaces or removes files, and returns what they were.
    fn replace(&mut self, sources: Replacements) -> Replacements {
        let replace = |(file, source): (String, Option<Source>)| {
            let old = match source {
                Some(source) => self.sources.insert(file.clone(), source),
                None => self.sources.remove(&file),
            };
            (file, old)
        };
        sources.into_iter().map(replace).collect()
    }

    /// The same, with a new catalogue to match.
    fn swap(&mut self, sources: Replacements) -> Replacements {
        let before = self.replace(sources);
        if !before.is_empty() {
            self.catalogue = Arc::new(Catalogue::new(&self.sources, Some(&self.catalogue)));
        }
        before
    }
}

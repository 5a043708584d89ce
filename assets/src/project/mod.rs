//! A project: the text of its files, the catalogue that they resolve to, and the edits made since it was opened.

mod art_edits;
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

use include_dir::{Dir, include_dir};
use loftworks_mapgen::Generator;
use rayon::prelude::*;

pub use edit::Edit;
pub use history::Gesture;
pub use recovery::{Journal, Snapshot};
pub use templates::TileTemplate;

use self::history::History;
use crate::document::{Document, FORMAT, MANIFEST};
use crate::{Catalogue, Error, Problem, Value};

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

/// File names, from the project's folder with `/` between folders, and their text.
type Texts = BTreeMap<String, Arc<str>>;

/// Other versions of some files; none removes the file.
type Replacements = BTreeMap<String, Option<Source>>;

/// One file of a project.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub text: Arc<str>,
    /// The last version that could be read.
    pub document: Option<Arc<Document>>,
    /// Why this version cannot be.
    pub problems: Vec<Problem>,
    value: OnceLock<Option<Value>>,
}

impl Source {
    fn new(file: &str, text: Arc<str>, previous: Option<&Self>) -> Self {
        let (document, problems) = match Document::parse(file, &text) {
            Ok(document) => (Some(Arc::new(document)), Vec::new()),
            Err(problems) => (previous.and_then(|previous| previous.document.clone()), problems),
        };
        Self { text, document, problems, value: OnceLock::new() }
    }

    /// The file as plain TOML, read on first use.
    fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| self.text.parse().ok().map(Value::Table)).as_ref()
    }
}

/// A set of shapes, tiles, art, sections, locations and rules.
#[derive(Debug)]
pub struct Project {
    folder: Option<PathBuf>,
    sources: BTreeMap<String, Source>,
    /// The files as they were when last read or written.
    saved: Texts,
    catalogue: Arc<Catalogue>,
    history: History,
    /// What is on disk for each file that changed there while it had unsaved edits.
    clashes: history::Changes,
}

impl Project {
    /// The project that is built into the program.
    pub fn bundled() -> Self {
        let mut texts = Texts::new();
        let mut folders = vec![&BUNDLED];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            let files = folder.files().filter(|file| disk::is_project_file(file.path()));
            texts.extend(files.filter_map(|file| Some((disk::file_name(file.path()), file.contents_utf8()?.into()))));
        }
        Self::new(None, texts)
    }

    /// A project with nothing in it.
    pub fn empty() -> Self {
        Self::from_texts([])
    }

    /// A project made of files that are in memory, each named from the project's folder with `/` between folders.
    /// It is given a `loftworks.toml` if they have none.
    pub fn from_texts<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.into_iter().filter(|(file, _)| disk::is_project_name(file));
        let mut texts: Texts = files.map(|(file, text)| (file.to_owned(), text.into())).collect();
        texts.entry(MANIFEST.to_owned()).or_insert_with(|| format!("format = {FORMAT}\n").into());
        Self::new(None, texts)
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

    fn new(folder: Option<PathBuf>, texts: Texts) -> Self {
        let sources =
            texts.par_iter().map(|(file, text)| (file.clone(), Source::new(file, Arc::clone(text), None))).collect();
        Self {
            folder,
            catalogue: Arc::new(Catalogue::new(&sources, None)),
            sources,
            saved: texts,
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

    /// The text of one file as it is now.
    pub fn text(&self, file: &str) -> Option<&str> {
        self.sources.get(file).map(|source| &*source.text)
    }

    /// Whether anything would be lost by closing it.
    pub fn has_unsaved_changes(&self) -> bool {
        self.unsaved_files().next().is_some()
    }

    fn unsaved_files(&self) -> impl Iterator<Item = &String> {
        let removed = self.saved.keys().filter(|file| !self.sources.contains_key(*file));
        let is_saved = |file: &String, now: &Arc<str>| {
            self.saved.get(file).is_some_and(|saved| Arc::ptr_eq(saved, now) || saved == now)
        };
        self.sources
            .iter()
            .filter(move |(file, source)| !is_saved(file, &source.text))
            .map(|(file, _)| file)
            .chain(removed)
    }

    fn note_saved(&mut self, file: &str, text: Option<Arc<str>>) {
        match text {
            Some(text) => self.saved.insert(file.to_owned(), text),
            None => self.saved.remove(file),
        };
    }

    /// Reads the files that differ from the present ones.
    fn read(&self, changes: history::Changes) -> Replacements {
        let read = |(file, text): (String, Option<Arc<str>>)| {
            let source = text.map(|text| Source::new(&file, text, self.sources.get(&file)));
            (file, source)
        };
        changes.into_iter().filter(|(file, text)| self.text(file) != text.as_deref()).map(read).collect()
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

//! Gathers a catalogue's problems, and gives each its line and its suggestion.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Catalogue;
use crate::document::{NameTable, PieceText, folder_of};
use crate::problem::{KeyPath, LineFinder, PathStep, RawProblem, in_order};
use crate::project::Source;
use crate::spelling::Speller;
use crate::{Error, Kind, Problem, Severity, Subject};

impl Catalogue {
    /// Files that cannot be read and names that lead nowhere. [`Catalogue::check`] looks further.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let mut problems = self.locate(self.raw_problems().cloned());
            problems.extend(self.sources.values().flat_map(|source| source.problems.iter().cloned()));
            problems.extend(self.folder_errors().cloned());
            in_order(problems)
        })
    }

    /// A problem that this catalogue has and an earlier one had not, if it has more than that one. The entries that
    /// were edited are also tried as locations.
    pub(crate) fn new_problem(&self, earlier: &Self, edited: &[Subject]) -> Option<Problem> {
        if self.raw_problems().count() > earlier.raw_problems().count() {
            let is_new = |raw: &&RawProblem| earlier.raw_problems().all(|known| known != *raw);
            let raw = self.raw_problems().find(is_new).or(self.raw_problems().next());
            return self.locate(raw.cloned()).pop();
        }
        for location in edited.iter().filter(|subject| subject.kind == Kind::Location && earlier.has(subject)) {
            let Err(Error::Problems(now)) = self.location(&location.name) else { continue };
            let before = match earlier.location(&location.name) {
                Err(Error::Problems(before)) => before,
                _ => Vec::new(),
            };
            if now.len() > before.len() {
                let is_new = |problem: &&Problem| before.iter().all(|known| known.message != problem.message);
                return now.iter().find(is_new).or(now.first()).cloned();
            }
        }
        None
    }

    fn folder_errors(&self) -> impl Iterator<Item = &Problem> {
        self.folder_problems.iter().filter(|problem| problem.severity == Severity::Error)
    }

    /// A missing name is no news while a file that may hold it cannot be read.
    fn raw_problems(&self) -> impl Iterator<Item = &RawProblem> {
        let all = self.found_in_resolving(Severity::Error).chain(&self.index.clashes).chain(&self.rules.problems);
        let unread: Vec<&str> = self.unread_folders().collect();
        all.filter(move |raw| raw.missing.as_ref().is_none_or(|name| !unread.iter().any(|&one| name.table.is_in(one))))
    }

    /// Its warnings stop nothing, so only [`Catalogue::check`] lists them.
    pub(crate) fn found_in_resolving(&self, severity: Severity) -> impl Iterator<Item = &RawProblem> {
        let resolutions = self.resolutions.values().flat_map(|table| table.values());
        resolutions.flat_map(|one| &one.problems).filter(move |raw| raw.severity == severity)
    }

    fn unread_folders(&self) -> impl Iterator<Item = &str> {
        let broken = self.sources.iter().filter(|(_, source)| source.document.is_none()).map(|(file, _)| file);
        broken.chain(self.folder_errors().map(|problem| &problem.file)).map(|file| folder_of(file))
    }

    /// Whether every file that may hold this kind of entry has been read.
    pub(crate) fn has_read_all(&self, kind: Kind) -> bool {
        self.unread_folders().all(|folder| folder != kind.folder())
    }

    /// Looks up lines and suggestions, reading each text and each list of names once.
    pub(crate) fn locate(&self, problems: impl IntoIterator<Item = RawProblem>) -> Vec<Problem> {
        let mut spellers: BTreeMap<NameTable, Speller<'_>> = BTreeMap::new();
        let mut lines_above: HashMap<Arc<str>, HashMap<*const PieceText, usize>> = HashMap::new();
        let mut finders: HashMap<*const str, LineFinder<'_>> = HashMap::new();
        let mut located = Vec::new();
        for mut raw in problems {
            if let Some(name) = raw.missing.take() {
                let speller =
                    spellers.entry(name.table).or_insert_with(|| Speller::new(self.index.choices(name.table)));
                raw = raw.suggesting(name.table.kind(), &name.text, speller);
            }
            let source = self.sources.get(&*raw.at.file);
            let mut text = source.map_or("", |source| source.text());
            let mut above = 0;
            if let Some(source) = source
                && let Some(piece) = self.piece_at(source, &raw.at)
            {
                let pieces = lines_above.entry(Arc::clone(&raw.at.file)).or_insert_with(|| lines_above_pieces(source));
                text = &piece.text;
                above = pieces[&std::ptr::from_ref(piece)];
            }
            located.push(finders.entry(text).or_insert_with(|| LineFinder::new(text, above)).locate(raw));
        }
        located
    }

    /// The piece of a file of several that a path leads into.
    fn piece_at(&self, source: &Source, path: &KeyPath) -> Option<&PieceText> {
        if !source.is_in_pieces() {
            return None;
        }
        let [_, PathStep::Key(name), ..] = &path.steps[..] else { return None };
        let definition = self.index.exact(Subject::at(path)?.kind, name)?;
        if definition.file == path.file { Some(&definition.piece) } else { None }
    }
}

fn lines_above_pieces(source: &Source) -> HashMap<*const PieceText, usize> {
    let mut lines_above = HashMap::new();
    let mut lines = 0;
    for piece in source.pieces() {
        lines_above.insert(Arc::as_ptr(&piece.text), lines);
        lines += memchr::memchr_iter(b'\n', piece.text.text.as_bytes()).count();
    }
    lines_above
}

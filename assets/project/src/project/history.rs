//! Undo and redo, which swap whole files, so that no edit needs an inverse.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Contents, Project, Source};
use crate::edit::Patch;
use crate::{Catalogue, Edit, Error};

/// New contents for some files; none removes the file.
pub(crate) type FileChanges = BTreeMap<String, Option<Contents>>;

/// Other versions of some files; none removes the file.
type Replacements = BTreeMap<String, Option<Arc<Source>>>;

fn contents(sources: Replacements) -> FileChanges {
    sources.into_iter().map(|(file, source)| (file, source.map(|source| source.contents.clone()))).collect()
}

/// Edits in a row that have the same gesture, such as one drag, are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(pub u64);

#[derive(Debug)]
struct UndoStep {
    label: String,
    changes: FileChanges,
}

#[derive(Debug, Default)]
pub(super) struct UndoHistory {
    past: Vec<UndoStep>,
    future: Vec<UndoStep>,
    /// The gesture that may still add to the last step.
    open: Option<Gesture>,
}

impl Project {
    /// Makes an edit, as one undo step or as more of the last step's gesture. An edit that would leave
    /// a file unreadable is refused, and changes nothing.
    pub fn apply(&mut self, edit: &Edit, gesture: Option<Gesture>) -> Result<(), Error> {
        self.apply_if(edit, gesture, |_, _| Ok(()))
    }

    /// The same, but an edit is also refused if it would give the project one more error, such as a name that leads
    /// nowhere or a location that breaks its own rules.
    #[doc(hidden)]
    pub fn apply_unless_it_breaks(&mut self, edit: &Edit, gesture: Option<Gesture>) -> Result<(), Error> {
        self.apply_if(edit, gesture, |before, after| match after.new_problem(before, &edit.subjects_set()) {
            Some(problem) => Err(Error::WouldBreak(Box::new(problem))),
            None => Ok(()),
        })
    }

    /// `approve` is given the catalogues before and after.
    fn apply_if(
        &mut self,
        edit: &Edit,
        gesture: Option<Gesture>,
        approve: impl FnOnce(&Catalogue, &Catalogue) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let catalogue = Arc::clone(&self.catalogue);
        let mut before = Replacements::new();
        let result = self.make(edit, &mut before).and_then(|()| approve(&catalogue, &self.catalogue));
        if result.is_ok() {
            self.add_step(edit.label(), contents(before), gesture);
            // Freeing a catalogue takes milliseconds, which a frame cannot spare.
            rayon::spawn(move || drop(catalogue));
        } else {
            self.replace(before);
            self.catalogue = catalogue;
        }
        result
    }

    /// Notes in `before` what each file was, as soon as it is changed.
    fn make(&mut self, edit: &Edit, before: &mut Replacements) -> Result<(), Error> {
        for run in edit.steps().chunk_by(|one, next| one.goes_with(next)) {
            let mut patch = Patch::new(self);
            for edit in run {
                patch.edit(edit)?;
            }
            let sources = self.read(patch.finish());
            if let Some(problem) = sources.values().flatten().find_map(|source| source.problems.first()) {
                return Err(Error::WouldBreak(Box::new(problem.clone())));
            }
            for (file, old) in self.swap(sources) {
                before.entry(file).or_insert(old);
            }
        }
        Ok(())
    }

    /// Reads the files that differ from the present ones.
    fn read(&self, changes: FileChanges) -> Replacements {
        let read = |(file, contents): (String, Option<Contents>)| {
            let earlier = self.sources.get(&file).map(|earlier| &**earlier);
            let source = contents.map(|contents| Source::new(&file, contents, earlier));
            (file, source)
        };
        changes.into_iter().filter(|(file, contents)| self.contents(file) != contents.as_ref()).map(read).collect()
    }

    /// Replaces or removes files, and returns what they were.
    fn replace(&mut self, sources: Replacements) -> Replacements {
        let mut before = Replacements::new();
        for (file, source) in sources {
            let old = match source {
                Some(source) => self.sources.insert(file.clone(), source),
                None => self.sources.remove(&file),
            };
            before.insert(file, old);
        }
        before
    }

    /// The same, with a new catalogue to match.
    fn swap(&mut self, sources: Replacements) -> Replacements {
        let before = self.replace(sources);
        if !before.is_empty() {
            self.catalogue = Arc::new(self.catalogue.updated(&self.sources, &self.catalogue.folder_problems));
        }
        before
    }

    /// Replaces files as one undo step.
    pub(super) fn record(&mut self, label: &str, changes: FileChanges) {
        let before = contents(self.swap(self.read(changes)));
        self.add_step(label.to_owned(), before, None);
    }

    fn add_step(&mut self, label: String, mut before: FileChanges, gesture: Option<Gesture>) {
        if before.is_empty() {
            return;
        }
        if gesture.is_some()
            && gesture == self.history.open
            && let Some(last) = self.history.past.pop()
        {
            before.extend(last.changes);
        }
        // A drag that ends where it began leaves nothing to undo.
        before.retain(|file, old| self.contents(file) != old.as_ref());
        self.history.future.clear();
        self.history.open = None;
        if !before.is_empty() {
            self.history.open = gesture;
            self.history.past.push(UndoStep { label, changes: before });
        }
    }

    /// What [`Project::undo`] would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.history.past.last().map(|step| step.label.as_str())
    }

    /// What [`Project::redo`] would do again.
    pub fn redo_label(&self) -> Option<&str> {
        self.history.future.last().map(|step| step.label.as_str())
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self) {
        if let Some(step) = self.history.past.pop() {
            let reversed = self.reverse(step);
            self.history.future.push(reversed);
        }
    }

    /// Does again the last step that was taken back, if there is one.
    pub fn redo(&mut self) {
        if let Some(step) = self.history.future.pop() {
            let reversed = self.reverse(step);
            self.history.past.push(reversed);
        }
    }

    fn reverse(&mut self, step: UndoStep) -> UndoStep {
        self.history.open = None;
        UndoStep { label: step.label, changes: contents(self.swap(self.read(step.changes))) }
    }
}

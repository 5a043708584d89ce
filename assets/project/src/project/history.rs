//! Undo and redo, which swap whole files, so that no edit needs an inverse.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::contents::Contents;
use super::patch::Patch;
use super::{Edit, Project, Replacements};
use crate::Error;

/// New contents for some files; none removes the file.
pub(super) type Changes = BTreeMap<String, Option<Contents>>;

fn contents(sources: Replacements) -> Changes {
    sources.into_iter().map(|(file, source)| (file, source.map(|source| source.contents))).collect()
}

/// Edits in a row that have the same gesture, such as one drag, are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(pub u64);

#[derive(Debug)]
struct Step {
    label: String,
    changes: Changes,
}

#[derive(Debug, Default)]
pub(super) struct History {
    past: Vec<Step>,
    future: Vec<Step>,
    /// The gesture that may still add to the last step.
    open: Option<Gesture>,
}

impl Project {
    /// Makes an edit, as one undo step or as more of the last step's gesture. An edit that would leave
    /// a file unreadable is refused, and changes nothing.
    pub fn apply(&mut self, edit: &Edit, gesture: Option<Gesture>) -> Result<(), Error> {
        let (catalogue, mut before) = (Arc::clone(&self.catalogue), Replacements::new());
        for run in edit.steps().chunk_by(|one, next| one.goes_with(next)) {
            match self.patched(run) {
                Ok(sources) => {
                    self.swap(sources).into_iter().for_each(|(file, old)| _ = before.entry(file).or_insert(old))
                }
                Err(error) => {
                    self.replace(before);
                    self.catalogue = catalogue;
                    return Err(error);
                }
            }
        }
        self.add_step(edit.label(), contents(before), gesture);
        Ok(())
    }

    fn patched(&self, edits: &[&Edit]) -> Result<Replacements, Error> {
        let mut patch = Patch::new(self);
        edits.iter().try_for_each(|edit| patch.edit(edit))?;
        let sources = self.read(patch.finish());
        match sources.values().flatten().flat_map(|source| &source.problems).next() {
            Some(problem) => Err(Error::Refused(problem.message.clone())),
            None => Ok(sources),
        }
    }

    /// Replaces files as one undo step.
    pub(super) fn record(&mut self, label: &str, changes: Changes) {
        let before = contents(self.swap(self.read(changes)));
        self.add_step(label.to_owned(), before, None);
    }

    fn add_step(&mut self, label: String, mut before: Changes, gesture: Option<Gesture>) {
        if before.is_empty() {
            return;
        }
        if gesture.is_some() && gesture == self.history.open {
            before.extend(self.history.past.pop().into_iter().flat_map(|step| step.changes));
        }
        // A drag that ends where it began leaves nothing to undo.
        before.retain(|file, old| self.contents(file) != old.as_ref());
        self.history.future.clear();
        self.history.open = gesture.filter(|_| !before.is_empty());
        self.history.past.extend((!before.is_empty()).then_some(Step { label, changes: before }));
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
        let step = self.history.past.pop().map(|step| self.reverse(step));
        self.history.future.extend(step);
    }

    /// Does again the last step that was taken back, if there is one.
    pub fn redo(&mut self) {
        let step = self.history.future.pop().map(|step| self.reverse(step));
        self.history.past.extend(step);
    }

    fn reverse(&mut self, step: Step) -> Step {
        self.history.open = None;
        Step { label: step.label, changes: contents(self.swap(self.read(step.changes))) }
    }
}

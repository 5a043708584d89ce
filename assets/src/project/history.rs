//! Undo and redo, which swap whole files' text, so that no edit needs an inverse.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::patch::Patch;
use super::{Edit, Project, Source};
use crate::Error;

/// New text for some files; none removes the file.
pub(super) type Changes = BTreeMap<String, Option<Arc<str>>>;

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
        let mut patch = Patch::new(self);
        patch.edit(edit)?;
        let mut changes = patch.finish();
        changes.retain(|file, text| self.text(file) != text.as_deref());
        let sources = self.read(changes);
        if let Some(problem) = sources.values().flatten().flat_map(|source| &source.problems).next() {
            return Err(Error::Refused(problem.message.clone()));
        }
        self.record_sources(edit.label(), sources, gesture);
        Ok(())
    }

    pub(super) fn record(&mut self, label: String, changes: Changes, gesture: Option<Gesture>) {
        self.record_sources(label, self.read(changes), gesture);
    }

    fn record_sources(&mut self, label: String, sources: BTreeMap<String, Option<Source>>, gesture: Option<Gesture>) {
        if sources.is_empty() {
            return;
        }
        let mut before = self.swap(sources);
        let history = &mut self.history;
        if gesture.is_some() && gesture == history.open {
            before.extend(history.past.pop().into_iter().flat_map(|step| step.changes));
        }
        history.past.push(Step { label, changes: before });
        history.future.clear();
        history.open = gesture;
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
        Step { label: step.label, changes: self.swap(self.read(step.changes)) }
    }
}

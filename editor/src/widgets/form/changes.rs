//! Turns what is done in a form into changes to its entries' fields.

use egui::{RichText, Ui};
use loftworks_assets::{Edit, Gesture, Subject, Value};

use super::{Form, items};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::drafts::FieldChange;
use crate::theme;

/// One step into a field's value.
#[derive(Clone, Debug, Hash)]
pub enum Inner {
    Key(String),
    Index(usize),
}

impl From<&str> for Inner {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Inner {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// What a path leads to.
pub fn inner<'a>(whole: Option<&'a Value>, path: &[Inner]) -> Option<&'a Value> {
    path.iter().try_fold(whole?, |value, step| match step {
        Inner::Key(key) => value.get(key),
        Inner::Index(index) => value.get(index),
    })
}

/// A value with what a path leads to set or removed. A position after a list's last appends.
fn with_inner(whole: Option<&Value>, path: &[Inner], value: Option<Value>) -> Option<Value> {
    match path {
        [] => value,
        [Inner::Key(key), rest @ ..] => {
            let mut table = whole.and_then(Value::as_table).cloned().unwrap_or_default();
            match with_inner(table.get(key), rest, value) {
                Some(inner) => table.insert(key.clone(), inner),
                None => table.remove(key),
            };
            Some(Value::Table(table))
        }
        [Inner::Index(index), rest @ ..] => {
            let mut list = items(whole).to_vec();
            let inner = with_inner(list.get(*index), rest, value);
            list.splice((*index).min(list.len())..(index + 1).min(list.len()), inner);
            Some(Value::Array(list))
        }
    }
}

impl Form<'_, '_> {
    /// From the entry to the control that is being drawn, as an edit spells it.
    pub(super) fn words(&self) -> Vec<String> {
        let inner = self.path.iter().map(|step| match step {
            Inner::Key(key) => key.clone(),
            Inner::Index(index) => index.to_string(),
        });
        [self.key.to_owned()].into_iter().chain(inner).collect()
    }

    pub(super) fn set(&mut self, value: Option<Value>) {
        self.set_during(value, None);
    }

    /// Sets what the control that is being drawn shows, in every subject.
    pub(super) fn set_during(&mut self, value: Option<Value>, gesture: Option<Gesture>) {
        let written = |subject| self.cx.project.form_value(subject)?.get(self.key);
        let mut edits = Vec::new();
        for subject in self.subjects {
            // Half a table would not read, so the others first get the one on show.
            if !self.path.is_empty()
                && written(subject).is_none()
                && let Some(whole) = written(&self.subjects[0])
            {
                edits.push(Edit::set(subject.clone(), self.key, whole.clone()));
            }
            edits.push(Edit::Set { subject: subject.clone(), path: self.words(), value: value.clone() });
        }
        let mut whole = with_inner(self.shown(), &self.path, value.clone());
        for follower in self.goals_that_follow() {
            let path = vec![self.key.to_owned(), follower.to_string(), "after".to_owned()];
            edits.push(Edit::Set { subject: self.subjects[0].clone(), path, value: value.clone() });
            whole = with_inner(whole.as_ref(), &[follower.into(), "after".into()], value.clone());
        }
        if let [Inner::Index(_), Inner::Key(key), ..] = &self.path[..] {
            let value = inner(whole.as_ref(), &self.path[..2]).cloned();
            for &twin in self.twins {
                let path = vec![self.key.to_owned(), twin.to_string(), key.clone()];
                edits.push(Edit::Set { subject: self.subjects[0].clone(), path, value: value.clone() });
                whole = with_inner(whole.as_ref(), &[twin.into(), key.as_str().into()], value.clone());
            }
        }
        self.send(whole, edits, gesture);
    }

    /// If the control is a goal's name, the positions of the goals that know it by that name.
    fn goals_that_follow(&self) -> Vec<usize> {
        let is_name =
            self.key == "goal" && matches!(&self.path[..], [Inner::Index(_), Inner::Key(key)] if key == "name");
        let Some(name) = inner(self.shown(), &self.path).filter(|_| is_name) else { return Vec::new() };
        let goals = items(self.shown()).iter().enumerate();
        goals.filter(|(_, goal)| goal.get("after") == Some(name)).map(|(position, _)| position).collect()
    }

    /// Adds a word to the list that is being drawn or, given its position, removes it. With several subjects, it joins
    /// or leaves the list of each.
    pub(super) fn toggle_word(&mut self, words: &[Value], word: &Value, remove_at: Option<usize>) {
        let (index, value) = match remove_at {
            Some(index) => (index, None),
            None => (words.len(), Some(word.clone())),
        };
        if self.subjects.len() == 1 || !self.path.is_empty() {
            self.path.push(index.into());
            self.set(value);
            self.path.pop();
            return;
        }
        let mut edits = Vec::new();
        for subject in self.subjects {
            let list = items(self.cx.project.form_value(subject).and_then(|entry| entry.get(self.key)));
            let index = match (list.iter().position(|other| other == word), &value) {
                (Some(index), None) => index,
                (None, Some(_)) => list.len(),
                _ => continue,
            };
            let path = vec![self.key.to_owned(), index.to_string()];
            edits.push(Edit::Set { subject: subject.clone(), path, value: value.clone() });
        }
        self.send(with_inner(self.shown(), &[index.into()], value), edits, None);
    }

    fn send(&mut self, value: Option<Value>, mut edits: Vec<Edit>, gesture: Option<Gesture>) {
        let whose = match self.subjects {
            [only] => only.name.clone(),
            several => theme::counted(several.len(), several[0].kind.noun()),
        };
        let label = format!("set {} of {whose}", self.subjects[0].kind.field_in_words(&self.words()));
        let edit = if edits.len() == 1 { edits.remove(0) } else { Edit::Many(label, edits) };
        let change =
            FieldChange { subjects: self.subjects.to_vec(), key: self.key, value, edit, gesture, may_break: false };
        self.cx.ask(EditorAction::ChangeField(Box::new(change)));
    }
}

/// Says why what was entered in a field is not applied, if it is not.
pub fn draft_card(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, key: &str) {
    let Some(draft) = cx.drafts.get(subject).filter(|draft| draft.last_key == key) else { return };
    theme::card(ui, theme::BAD, |ui| {
        // A recipe's reason quotes its words as they are typed.
        let is_recipe = matches!(key, "art" | "recipe");
        let reason = if is_recipe { draft.reason.clone() } else { theme::message(&draft.reason) };
        if is_recipe {
            ui.label(RichText::new(draft.excerpt.trim_start_matches("art = ").trim_matches(['"', '\''])).monospace());
        }
        ui.colored_label(theme::BAD, format!("Not applied yet. {}.", reason.trim_end_matches('.')).replace("?.", "?"));
        if ui.button("Discard what I entered").clicked() {
            cx.ask(EditorAction::DiscardDraft(subject.clone()));
        }
    });
}

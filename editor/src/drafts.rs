//! What was entered in a form and cannot be applied yet, such as a recipe with half a line typed.
//!
//! The form goes on showing it, with the reason. Each further change tries the whole draft again, so two fields that
//! only make sense together can be entered one after the other.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_assets::{Edit, Error, Gesture, Project, Subject, Value};

use crate::app::Editor;
use crate::theme;
use crate::widgets::refusal;

/// A change to one field of some entries.
pub struct FieldChange {
    /// The one on show first.
    pub subjects: Vec<Subject>,
    pub key: &'static str,
    /// All of the field, as the form is to show it.
    pub value: Option<Value>,
    /// The least edit that makes it so.
    pub edit: Edit,
    pub gesture: Option<Gesture>,
    /// Whether it is applied even if it names something that is missing.
    pub may_break: bool,
}

pub struct Draft {
    values: BTreeMap<&'static str, Option<Value>>,
    /// Those of the fields that are lists, as the project had them. A draft of a list holds all its rows.
    lists_replaced: BTreeMap<&'static str, Value>,
    /// The field that was changed last, under which the reason is shown.
    pub last_key: &'static str,
    pub reason: String,
    /// The line of the file that the reason points at.
    pub excerpt: String,
}

/// By the entry that the form shows.
#[derive(Default)]
pub struct Drafts(BTreeMap<Subject, Draft>);

impl Drafts {
    pub fn get(&self, subject: &Subject) -> Option<&Draft> {
        self.0.get(subject)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.0.keys()
    }

    /// A field as it was entered, or else as the project has it.
    pub fn value<'a>(&'a self, project: &'a Project, subject: &Subject, key: &str) -> Option<&'a Value> {
        match self.0.get(subject).and_then(|draft| draft.values.get(key)) {
            Some(entered) => entered.as_ref(),
            None => project.form_fields(subject)?.get(key),
        }
    }

    pub fn discard(&mut self, subject: &Subject) -> Option<Draft> {
        self.0.remove(subject)
    }

    /// A draft follows its entry through a rename, and goes when the entry does. That of a list goes when the list changes,
    /// since it would bring the old rows back. Returns a sentence on that.
    pub fn follow(&mut self, project: &Project) -> Option<String> {
        let mut news = None;
        for (subject, mut draft) in std::mem::take(&mut self.0) {
            let Ok(name) = project.catalogue().current_name(subject.kind, &subject.name) else { continue };
            let subject = subject.kind.named(name);
            let lists = lists_among(project, &subject, &draft.values);
            for (key, _) in draft.values.extract_if(.., |key, _| lists.get(key) != draft.lists_replaced.get(key)) {
                news = Some(format!("The {key} of the {subject} has changed, so what was not applied there is gone"));
            }
            let Some(&first) = draft.values.keys().next() else { continue };
            if !draft.values.contains_key(draft.last_key) {
                draft.last_key = first;
            }
            self.0.insert(subject, draft);
        }
        news
    }

    /// A sentence on them all, if there are any.
    fn describe(&self) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let fields = self.0.iter().map(|(subject, draft)| {
            format!("the {} of the {subject}", theme::listed(draft.values.keys().map(|key| theme::spaced(key))))
        });
        Some(format!("What you entered for {} has a problem, and is not in the project.", theme::listed(fields)))
    }
}

impl Editor {
    /// What is on show in fields and is not in the project, if anything is.
    pub(crate) fn describe_unapplied_entries(&self) -> Option<String> {
        let found = [self.services.drafts.describe(), refusal::describe(&self.services.egui)];
        found.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }

    pub(crate) fn change_field(&mut self, change: FieldChange) {
        let FieldChange { subjects, key, value, edit, gesture, may_break } = change;
        let earlier = self.services.drafts.discard(&subjects[0]).map(|draft| draft.values).unwrap_or_default();
        let mut values = earlier.clone();
        values.insert(key, value);
        let project = &mut self.services.project;
        let before = Arc::clone(project.catalogue());
        let mut apply = |edit: &Edit| {
            if may_break { project.apply(edit, gesture) } else { project.apply_unless_it_breaks(edit, gesture) }
        };

        let mut result = if earlier.is_empty() { apply(&edit) } else { apply(&set_all(&subjects, &values)) };
        // A field that is sound need not wait for another that is not.
        if result.is_err() && values.len() > 1 {
            let alone = BTreeMap::from([(key, values[key].clone())]);
            if apply(&set_all(&subjects, &alone)).is_ok() {
                values.remove(key);
                result = apply(&set_all(&subjects, &values));
            }
        }
        if let Err(error) = result {
            let last_key = if values.contains_key(key) { key } else { values.keys().next().copied().unwrap_or(key) };
            let excerpt = if let Error::WouldBreak(problem) = &error { problem.excerpt.clone() } else { String::new() };
            let lists_replaced = lists_among(&self.services.project, &subjects[0], &values);
            let draft = Draft { values, lists_replaced, last_key, reason: theme::sentence(error), excerpt };
            self.services.drafts.0.insert(subjects[0].clone(), draft);
        }
        self.message = None;
        if !Arc::ptr_eq(&before, self.services.project.catalogue()) {
            self.changed();
        }
    }
}

/// What the project has for those of some fields that are lists.
fn lists_among(
    project: &Project,
    subject: &Subject,
    values: &BTreeMap<&'static str, Option<Value>>,
) -> BTreeMap<&'static str, Value> {
    let mut lists = BTreeMap::new();
    for &key in values.keys() {
        if let Some(list @ Value::Array(_)) = project.form_fields(subject).and_then(|fields| fields.get(key)) {
            lists.insert(key, list.clone());
        }
    }
    lists
}

fn set_all(subjects: &[Subject], values: &BTreeMap<&'static str, Option<Value>>) -> Edit {
    let mut edits = Vec::new();
    for subject in subjects {
        for (key, value) in values {
            edits.push(Edit::Set { subject: subject.clone(), path: vec![(*key).to_owned()], value: value.clone() });
        }
    }
    let keys = theme::listed(values.keys().map(|key| theme::spaced(key)));
    Edit::Many(format!("set {keys} of {}", theme::listed(subjects.iter().map(|subject| &subject.name))), edits)
}

//! Finds what names what.

use std::collections::BTreeSet;

use loftworks_art::used_models;

use super::{Project, Source};
use crate::catalogue::POSE_SUFFIXES;
use crate::document::{folder_of, name_of};
use crate::schema::Mention;
use crate::{Input, Kind, Subject, Value, Vocabulary};

/// Where one entry names another.
pub(crate) struct Reference<'a> {
    pub file: &'a str,
    pub owner: Subject,
    pub mention: Mention<'a>,
}

impl Mention<'_> {
    /// Whether it names the entry of a kind that has these present and earlier names.
    fn names(&self, kind: Kind, spellings: &[&str]) -> bool {
        match self.input {
            Input::Name(Kind::Model) if kind == Kind::Tile => spellings.contains(&self.text),
            Input::Name(named) => named == kind && spellings.contains(&self.text),
            Input::Word(Vocabulary::SectionOrTag) => kind == Kind::Section && spellings.contains(&self.text),
            Input::Recipe => {
                matches!(kind, Kind::Tile | Kind::Model) && used_models(self.text).any(|used| spellings.contains(&used))
            }
            _ => false,
        }
    }
}

impl Project {
    /// Where entries of some kinds name one, by its present name or an earlier one.
    pub(crate) fn references(&self, subject: &Subject, within: &[Kind]) -> Vec<Reference<'_>> {
        let spellings = self.catalogue.spellings(subject);
        let mut references = Vec::new();
        for (file, source) in &self.sources {
            for (owner, value) in entries_that_may_name(file, source, &spellings) {
                if !within.contains(&owner.kind) {
                    continue;
                }
                let mut mentions = Vec::new();
                Input::Table(owner.kind.fields()).find_mentions(value, &owner.path(), &mut mentions);
                for mention in mentions.into_iter().filter(|mention| mention.names(subject.kind, &spellings)) {
                    references.push(Reference { file, owner: owner.clone(), mention });
                }
            }
        }
        references
    }

    /// The other entries that name one, by its present name or an earlier one.
    pub fn users(&self, subject: &Subject) -> BTreeSet<Subject> {
        let is_pose =
            |model: &str| POSE_SUFFIXES.iter().any(|pose| Kind::Model.named(format!("{model}{pose}")) == *subject);
        let figures = self.catalogue.figure_models().filter(|(_, model)| is_pose(model)).map(|(row, _)| row);
        let owners = self.references(subject, Kind::ALL).into_iter().map(|reference| reference.owner);
        figures.chain(owners.filter(|owner| owner != subject)).collect()
    }
}

/// A file's entries as plain values, but for those whose text plainly has none of some names.
fn entries_that_may_name<'a>(file: &str, source: &'a Source, names: &[&str]) -> Vec<(Subject, &'a Value)> {
    let mut entries = Vec::new();
    if source.problems.is_empty() {
        // An escape may spell any name.
        let may_name = |text: &str| text.contains('\\') || names.iter().any(|name| text.contains(name));
        for piece in source.pieces().iter().filter(|piece| may_name(&piece.text.text)) {
            entries.extend(piece.definitions.iter().filter_map(|entry| Some((entry.subject()?, entry.value()?))));
        }
        return entries;
    }
    // A file with a problem in it may still be TOML.
    let Some(root) = source.value() else { return entries };
    for &kind in Kind::ALL.iter().filter(|kind| kind.folder() == folder_of(file)) {
        if kind.is_file() {
            entries.push((kind.named(name_of(file)), root));
        } else if let Some(rows) = root.get(kind.key()).and_then(Value::as_table) {
            entries.extend(rows.iter().map(|(name, value)| (kind.named(name), value)));
        }
    }
    entries
}

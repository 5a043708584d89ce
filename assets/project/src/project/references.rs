//! Finds what names what.

use std::collections::BTreeSet;

use loftworks_art::{WordKind, named_in};
use loftworks_mapgen::{BLEND_MARK, REPAINT_MARK};

use super::{Project, Source};
use crate::catalogue::POSE_SUFFIXES;
use crate::document::{folder_of, name_of};
use crate::schema::Mention;
use crate::{Catalogue, Input, Kind, Subject, Value, Vocabulary};

/// Where one entry names another.
pub(crate) struct Reference<'a> {
    pub file: &'a str,
    pub owner: Subject,
    pub mention: Mention<'a>,
}

/// Where in a recipe an entry of a kind is named.
pub(crate) fn word_for(kind: Kind) -> WordKind {
    if kind == Kind::Paint { WordKind::Paint } else { WordKind::Model }
}

impl Mention<'_> {
    /// Whether it names the entry of a kind that has these present and earlier names.
    fn names(&self, kind: Kind, spellings: &[&str], catalogue: &Catalogue) -> bool {
        let is_spelt = spellings.contains(&self.text);
        // Where a word may be either, a tile or a section comes before a prefab.
        let is_a = |kind: Kind| catalogue.index.get(kind, self.text).is_some();
        match (self.input, kind) {
            (Input::Name(Kind::Tile), Kind::Tile | Kind::Theme) if !is_a(Kind::Tile) && self.is_compound_tile() => {
                self.compound_words(kind).any(|(_, word)| spellings.contains(&word))
            }
            (Input::Name(Kind::Model), Kind::Tile) => is_spelt,
            (Input::Name(named), _) => named == kind && is_spelt,
            (
                Input::Word(Vocabulary::SectionOrTag | Vocabulary::SectionOrPrefab | Vocabulary::LaidSection),
                Kind::Section,
            ) => is_spelt,
            (Input::Word(Vocabulary::TileOrPrefab), Kind::Tile) => is_spelt,
            (Input::Word(Vocabulary::Table), Kind::Table) => is_spelt,
            (Input::Word(Vocabulary::PrefabOrTag), Kind::Prefab) => is_spelt,
            (Input::Word(Vocabulary::TileOrPrefab), Kind::Prefab) => is_spelt && !is_a(Kind::Tile),
            (Input::Word(Vocabulary::SectionOrPrefab | Vocabulary::LaidSection), Kind::Prefab) => {
                is_spelt && !is_a(Kind::Section)
            }
            (Input::Word(Vocabulary::Paint), Kind::Paint) => is_spelt,
            (Input::Recipe, Kind::Tile | Kind::Model | Kind::Paint) => {
                named_in(self.text, word_for(kind)).any(|used| spellings.contains(&used))
            }
            _ => false,
        }
    }

    /// Whether it is a name such as `car@blue` or `sand~1~rock`.
    fn is_compound_tile(&self) -> bool {
        self.input == Input::Name(Kind::Tile) && self.text.contains([REPAINT_MARK, BLEND_MARK])
    }

    /// The tiles or else the themes in such a name, each with the byte at which it starts.
    fn compound_words(&self, kind: Kind) -> impl Iterator<Item = (usize, &str)> {
        let tiles = self.text.split(BLEND_MARK).step_by(2);
        let words = tiles.flat_map(|tile| tile.split(REPAINT_MARK).enumerate());
        let words = words.filter(move |&(position, _)| (position == 0) == (kind == Kind::Tile));
        words.map(|(_, word)| (word.as_ptr().addr() - self.text.as_ptr().addr(), word))
    }

    /// What it is to say once an entry that it names is called something else.
    pub(crate) fn renamed(&self, kind: Kind, spellings: &[&str], name: &str) -> String {
        if spellings.contains(&self.text) || !self.is_compound_tile() {
            return name.to_owned();
        }
        let mut renamed = self.text.to_owned();
        for (start, word) in Vec::from_iter(self.compound_words(kind)).into_iter().rev() {
            if spellings.contains(&word) {
                renamed.replace_range(start..start + word.len(), name);
            }
        }
        renamed
    }
}

impl Project {
    /// Where entries of some kinds name one, by any of some names.
    pub(crate) fn references(&self, kind: Kind, spellings: &[&str], within: &[Kind]) -> Vec<Reference<'_>> {
        let mut references = Vec::new();
        for (file, source) in &self.sources {
            for (owner, value) in entries_that_may_name(file, source, spellings) {
                if !within.contains(&owner.kind) {
                    continue;
                }
                let mut mentions = self.rows_mentioned(&owner, value);
                Input::Table(owner.kind.fields()).find_mentions(value, &owner.path(), &mut mentions);

                for mention in mentions.into_iter().filter(|mention| mention.names(kind, spellings, &self.catalogue)) {
                    references.push(Reference { file, owner: owner.clone(), mention });
                }
            }
        }
        references
    }

    /// The entries that the values of an entry's fields and properties name.
    fn rows_mentioned<'a>(&self, owner: &Subject, entry: &'a Value) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        for written in self.values_in(owner, entry) {
            let table = written.declaration.field_type(&self.catalogue).and_then(|field| field.table.as_deref());
            let Some(kind) = table.and_then(Kind::of_table) else { continue };
            for (path, text) in written.names() {
                mentions.push(Mention {
                    input: Input::Name(kind),
                    text,
                    path: [owner.path(), path].concat(),
                    is_key: false,
                });
            }
        }

        mentions
    }

    /// The entries of some kinds that the keys of one name.
    pub(crate) fn named_by(&self, owner: &Subject, value: &Value, kinds: &[Kind]) -> BTreeSet<Subject> {
        let mut mentions = self.rows_mentioned(owner, value);
        Input::Table(owner.kind.fields()).find_mentions(value, &owner.path(), &mut mentions);
        let mut named = BTreeSet::new();
        for mention in mentions {
            for word in mention.text.split(|mark: char| !mark.is_alphanumeric() && !['_', '-'].contains(&mark)) {
                let known = kinds.iter().map(|kind| kind.named(word)).filter(|subject| self.catalogue.has(subject));
                named.extend(known.filter(|subject| mention.names(subject.kind, &[word], &self.catalogue)));
            }
        }
        named
    }

    /// The other entries that name one, by its present name or an earlier one, or a prefab by one of its tags.
    pub fn users(&self, subject: &Subject) -> BTreeSet<Subject> {
        let is_pose =
            |model: &str| POSE_SUFFIXES.iter().any(|pose| Kind::Model.named(format!("{model}{pose}")) == *subject);
        let figures = self.catalogue.figure_models().filter(|(_, model)| is_pose(model)).map(|(row, _)| row);
        let mut spellings = self.catalogue.spellings(subject);
        if let Ok(definition) = self.catalogue.definition(subject) {
            spellings.extend(definition.prefab_tags().iter().map(String::as_str));
        }
        let owners = self.references(subject.kind, &spellings, Kind::ALL).into_iter().map(|reference| reference.owner);
        let mut users: BTreeSet<Subject> = figures.chain(owners.filter(|owner| owner != subject)).collect();
        if subject.kind == Kind::Family && self.catalogue.has(subject) {
            let members = self.catalogue.family(&subject.name).into_iter().flat_map(|family| family.members());
            let members: Vec<&str> = members.map(|(_, name)| name.as_str()).collect();
            let owners = self.references(Kind::Tile, &members, Kind::ALL).into_iter().map(|reference| reference.owner);
            users.extend(owners.filter(|owner| owner != subject && !members.contains(&owner.name.as_str())));
        }
        users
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

//! Reads a project's entries as plain values: for forms, and to find what names what.

use std::collections::BTreeSet;

use toml::Value;

use super::Project;
use crate::art::used_models;
use crate::catalogue::POSES;
use crate::document::{folder_of, name_of};
use crate::schema::Mention;
use crate::{Input, Kind, Presence, Subject, Vocabulary};

impl Mention<'_> {
    /// Whether it names the entry of a kind that has these present and earlier names.
    pub(super) fn names(&self, kind: Kind, spellings: &[&str]) -> bool {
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
    /// An entry as it is written, if its file is TOML.
    pub fn value(&self, subject: &Subject) -> Option<&Value> {
        let file = self.sources.get(&self.catalogue.spot(subject).ok()?.file)?.value()?;
        subject.path().iter().try_fold(file, |value, key| value.get(key))
    }

    /// Calls `found` for each piece of text in each entry of some kinds, with the entry and its file.
    pub(super) fn mentions<'a>(&'a self, kinds: &[Kind], mut found: impl FnMut(&'a str, &Subject, Mention<'a>)) {
        for (file, source) in &self.sources {
            for &kind in kinds.iter().filter(|kind| kind.folder() == folder_of(file)) {
                let Some(root) = source.value() else { continue };
                let rows = root.get(kind.key()).and_then(Value::as_table).filter(|_| !kind.is_file());
                let rows = rows.into_iter().flatten().map(|(name, value)| (name.as_str(), value));
                for (name, value) in rows.chain(kind.is_file().then(|| (name_of(file), root))) {
                    let owner = kind.named(name);
                    Input::Table(kind.fields())
                        .walk(value, &mut owner.path(), &mut |mention| found(file, &owner, mention));
                }
            }
        }
    }

    /// The other entries that name one, by its present name or an earlier one.
    pub fn users(&self, subject: &Subject) -> BTreeSet<Subject> {
        let spellings = self.catalogue.spellings(subject);
        let is_pose =
            |model: &str| POSES.iter().any(|(pose, _)| Kind::Model.named(format!("{model}{pose}")) == *subject);
        let figures = self.catalogue.figure_models().filter(|(_, model)| is_pose(model));
        let mut users: BTreeSet<Subject> = figures.map(|(row, _)| row).collect();
        self.mentions(Kind::ALL, |_, owner, mention| {
            if mention.names(subject.kind, &spellings) && owner != subject {
                users.insert(owner.clone());
            }
        });
        users
    }

    /// The choices for a drop-down, in order. `owner` is the entry that the form is for.
    pub fn choices(&self, input: Input, owner: &Subject) -> Vec<String> {
        let catalogue = &self.catalogue;
        let sections = || catalogue.kit().sections.values();
        let tags = || sections().flat_map(|section| &section.tags);
        let words: BTreeSet<&String> = match input {
            Input::Choice(words) => return words.iter().map(|&word| word.to_owned()).collect(),
            Input::Name(kind) => catalogue.names(kind).collect(),
            Input::Word(Vocabulary::SectionOrTag) => catalogue.sections().chain(tags()).collect(),
            Input::Word(Vocabulary::SectionTag) => tags().collect(),
            Input::Word(Vocabulary::TileTag) => catalogue.tiles().flat_map(|tile| catalogue.tags(tile)).collect(),
            Input::Word(Vocabulary::Label) => sections()
                .flat_map(|section| loftworks_voxel::Side::ALL.map(|side| section.edges.side(side)))
                .flatten()
                .collect(),
            Input::Word(Vocabulary::Sheet) => self.files().filter(|file| super::disk::is_art(file, "png")).collect(),
            Input::Word(Vocabulary::Field) => {
                let fields = self.value(owner).and_then(|location| location.get("field")?.as_table());
                fields.into_iter().flat_map(|fields| fields.keys()).collect()
            }
            _ => BTreeSet::new(),
        };
        words.into_iter().filter(|word| !word.is_empty()).cloned().collect()
    }

    /// A value to start a field with: its usual one, or the first choice other than the entry itself.
    pub fn starter(&self, input: Input, owner: &Subject) -> Value {
        match input {
            Input::Flag => false.into(),
            Input::Number(_, _, usual) => usual.into(),
            Input::List(_) => Value::Array(Vec::new()),
            Input::Tuple(item, length) => Value::Array(vec![self.starter(*item, owner); length]),
            Input::Keyed(..) => Value::Table(toml::Table::new()),
            Input::Table(fields) => {
                let needed = fields.iter().filter(|field| field.presence == Presence::Required);
                Value::Table(needed.map(|field| (field.key.to_owned(), self.starter(field.input, owner))).collect())
            }
            Input::Variant(words, _) => words.first().copied().unwrap_or_default().into(),
            Input::Either(_, plain) => self.starter(*plain, owner),
            Input::Text if owner.kind == Kind::Shape => loftworks_voxel::Shape::EMPTY.to_grid().into(),
            _ => {
                let is_own = |name: &String| input == Input::Name(owner.kind) && *name == owner.name;
                self.choices(input, owner).into_iter().min_by_key(is_own).unwrap_or_default().into()
            }
        }
    }
}

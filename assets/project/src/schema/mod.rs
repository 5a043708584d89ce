//! What each kind of entry in a project holds. Forms are built from it, and references are found by it.

mod fields;

use std::fmt;

use toml::Value;

use crate::document::{folder_of, name_of};
use crate::problem::Spot;

/// A kind of named entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the product's own words")]
pub enum Kind {
    Shape,
    Tile,
    Model,
    Section,
    Location,
    Shot,
    Weapon,
    Ability,
    Unit,
    Faction,
    Item,
    Mission,
    Material,
    DamageType,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Shape,
        Self::Tile,
        Self::Model,
        Self::Section,
        Self::Location,
        Self::Shot,
        Self::Mission,
        Self::Faction,
        Self::Unit,
        Self::Weapon,
        Self::Ability,
        Self::Item,
        Self::Material,
        Self::DamageType,
    ];

    /// The data rows of `rules/*.toml`, each of which has a stable `id`.
    pub const ROWS: &[Self] = Self::ALL.split_at(6).1;

    /// The word for it.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::DamageType => "damage type",
            _ => self.key(),
        }
    }

    /// The table that holds its entries in a file.
    pub(crate) const fn key(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Tile => "tile",
            Self::Model => "model",
            Self::Section => "section",
            Self::Location => "location",
            Self::Shot => "shot",
            Self::Weapon => "weapon",
            Self::Ability => "ability",
            Self::Unit => "unit",
            Self::Faction => "faction",
            Self::Item => "item",
            Self::Mission => "mission",
            Self::Material => "material",
            Self::DamageType => "damage_type",
        }
    }

    pub(crate) const fn folder(self) -> &'static str {
        match self {
            Self::Shape => "shapes",
            Self::Tile => "tiles",
            Self::Model => "art",
            Self::Section => "sections",
            Self::Location => "locations",
            Self::Shot => "shots",
            _ => "rules",
        }
    }

    /// Whether each entry is a file of its own.
    pub(crate) const fn is_file(self) -> bool {
        matches!(self, Self::Section | Self::Location)
    }

    /// Whether maps, battles or commands may hold its name, so that a rename must leave the old one working.
    pub(crate) fn keeps_old_names(self) -> bool {
        self.fields().iter().any(|field| field.key == "was")
    }

    /// The kind of entry that is named where a path leads within one of this kind.
    pub(crate) fn named_by(self, path: &[String]) -> Option<Self> {
        let field = |input: Input, key: &String| match input.item() {
            Input::Table(fields) => fields.iter().find(|field| field.key == key).map(|field| field.input),
            _ => None,
        };
        let mut keys = path.iter().filter(|key| key.parse::<usize>().is_err());
        match keys.try_fold(Input::Table(self.fields()), field)?.item() {
            Input::Name(kind) => Some(kind),
            Input::Word(Vocabulary::SectionOrTag) => Some(Self::Section),
            _ => None,
        }
    }

    /// The keys that lead to an entry in its file.
    pub(crate) fn path(self, name: &str) -> Vec<String> {
        if self.is_file() { Vec::new() } else { vec![self.key().to_owned(), name.to_owned()] }
    }

    /// The entry of this kind with a name.
    pub fn named(self, name: impl Into<String>) -> Subject {
        Subject { kind: self, name: name.into() }
    }
}

/// One entry of a project, which may or may not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subject {
    /// What it is.
    pub kind: Kind,
    /// What it is called.
    pub name: String,
}

impl Subject {
    /// The entry that a place in a file belongs to.
    pub(crate) fn at(spot: &Spot) -> Option<Self> {
        let mut kinds = Kind::ALL.iter().filter(|kind| kind.folder() == folder_of(&spot.file));
        kinds.find_map(|&kind| match spot.path.as_slice() {
            _ if kind.is_file() => Some(kind.named(name_of(&spot.file))),
            [key, name, ..] if key == kind.key() => Some(kind.named(name)),
            _ => None,
        })
    }

    /// The keys that lead to it in its file.
    pub(crate) fn path(&self) -> Vec<String> {
        self.kind.path(&self.name)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.noun(), self.name)
    }
}

/// One key of an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// As it is written in the file.
    pub key: &'static str,
    /// What it holds.
    pub input: Input,
    /// Whether it can be left out.
    pub presence: Presence,
    /// A sentence on what it does. A field with none has an editor of its own, and is left out of forms.
    pub help: &'static str,
}

/// What leaving a field out means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It is a mistake.
    Required,
    /// The same as its input's usual value.
    Usual,
    /// Something that no value means, such as "no limit".
    Optional(&'static str),
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// True or false.
    Flag,
    /// A whole number: the least, the most and the usual.
    Number(i64, i64, i64),
    /// Any text.
    Text,
    /// An art recipe, whose `use` steps name tiles and models.
    Recipe,
    /// One of some words.
    Choice(&'static [&'static str]),
    /// The name of an entry.
    Name(Kind),
    /// A word that the project's own data gives meaning to.
    Word(Vocabulary),
    /// Any number of values.
    List(&'static Input),
    /// Just so many values.
    Tuple(&'static Input, usize),
    /// Fields.
    Table(&'static [Field]),
    /// Values under keys that the designer chooses.
    Keyed(&'static Input, &'static Input),
    /// One of some words, or a table with just one of some fields.
    Variant(&'static [&'static str], &'static [Field]),
    /// The first if it is a table, or else the second.
    Either(&'static Input, &'static Input),
}

/// Where a drop-down's words come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vocabulary {
    /// Sections' names and tags.
    SectionOrTag,
    /// Sections' tags.
    SectionTag,
    /// Tiles' tags.
    TileTag,
    /// Edge labels.
    Label,
    /// Locations' noise fields.
    Field,
    /// The files of sprite sheets.
    Sheet,
}

/// A name in a file.
pub(crate) struct Mention<'a> {
    /// What is written there.
    pub input: Input,
    pub text: &'a str,
    pub path: Vec<String>,
    /// Whether the name is the last key of the path, and not the value there.
    pub is_key: bool,
}

impl Input {
    /// What a list holds, or else the input itself.
    fn item(self) -> Self {
        if let Self::List(item) | Self::Tuple(item, _) = self { item.item() } else { self }
    }

    /// Calls `found` for each piece of text in a value.
    pub(crate) fn walk<'a>(self, value: &'a Value, path: &mut Vec<String>, found: &mut impl FnMut(Mention<'a>)) {
        let mut inside = |key: String, input: Self, value: &'a Value, found: &mut _| {
            path.push(key);
            input.walk(value, path, found);
            path.pop();
        };
        match (self, value) {
            (Self::List(item) | Self::Tuple(item, _), Value::Array(items)) => {
                items.iter().enumerate().for_each(|(index, value)| inside(index.to_string(), *item, value, found));
            }
            (Self::Table(fields) | Self::Variant(_, fields), Value::Table(table)) => {
                for (field, value) in fields.iter().filter_map(|field| Some((field, table.get(field.key)?))) {
                    inside(field.key.to_owned(), field.input, value, found);
                }
            }
            (Self::Keyed(key_input, item), Value::Table(table)) => {
                table.iter().for_each(|(key, value)| inside(key.clone(), *item, value, found));
                for key in table.keys() {
                    let path = path.iter().chain([key]).cloned().collect();
                    found(Mention { input: *key_input, text: key, path, is_key: true });
                }
            }
            // Some lists may be written as their only item.
            (Self::Either(input, _), Value::Table(_)) | (Self::List(input) | Self::Either(_, input), _) => {
                input.walk(value, path, found);
            }
            (input, Value::String(text)) => found(Mention { input, text, path: path.clone(), is_key: false }),
            _ => {}
        }
    }
}

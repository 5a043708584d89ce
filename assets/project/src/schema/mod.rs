//! What each kind of entry in a project holds. Forms are built from it, and references are found by it.

mod core_fields;
mod declare;
mod kind;
mod relevance;

use toml::Value;

pub(crate) use self::declare::declare_fields;
pub use self::kind::{Kind, Subject};
use crate::problem::PathStep;
pub use core_fields::ORDER_KEYS;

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
    /// The heading that a form shows it under; empty for those that come first.
    pub group: &'static str,
    /// Whether it only helps a designer to find and check things, so that no export has any use for it.
    pub is_editor_only: bool,
    /// Whether it has done its work once a map exists, so that only the export of a location can lose it.
    pub is_generator_only: bool,
}

impl Field {
    const fn new(key: &'static str, input: Input, presence: Presence, help: &'static str) -> Self {
        // A key that is one of Rust's own words is declared as a raw name.
        let key = if let [b'r', b'#', ..] = key.as_bytes() { key.split_at(2).1 } else { key };
        Self {
            key,
            input,
            presence,
            help: help.trim_ascii(),
            group: "",
            is_editor_only: false,
            is_generator_only: false,
        }
    }

    pub(crate) const fn required(key: &'static str, input: Input, help: &'static str) -> Self {
        Self::new(key, input, Presence::Required, help)
    }

    pub(crate) const fn usual(key: &'static str, input: Input, help: &'static str) -> Self {
        Self::new(key, input, Presence::Usual, help)
    }

    /// `without` says what leaving it out means.
    pub(crate) const fn optional(key: &'static str, without: &'static str, input: Input, help: &'static str) -> Self {
        Self::new(key, input, Presence::Optional(without), help)
    }

    /// For a key that a file may leave out only if it gets it from another entry.
    pub(crate) const fn needed(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    pub(crate) const fn under(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub(crate) const fn editor_only(self) -> Self {
        Self { is_editor_only: true, ..self }
    }

    pub(crate) const fn generator_only(self) -> Self {
        Self { is_generator_only: true, ..self }
    }
}

/// Inputs that many kinds of entry have.
pub(crate) mod inputs {
    use super::Input::{self, List, Name, Number, Text, Tuple};
    use super::Kind;

    pub const ID: Input = Number(0, 65_535, 1);
    pub const EARLIER_NAMES: Input = List(&Text);
    pub const TILE: Input = Name(Kind::Tile);
    pub const THEMES: Input = List(&Name(Kind::Theme));
    pub const PROPERTIES: Input = Input::Keyed(&Name(Kind::Property), &Input::Value);
    pub const CHANCE: Input = Number(0, 100, 100);
    pub const MAP_SIZE: Input = Tuple(&Number(1, 1024, 50), 2);
    pub use super::core_fields::{EDGES, LOOK, SMOKE};
}

/// What leaving a field out means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// It is a problem.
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
    /// Two values, each of its own sort.
    #[doc(hidden)]
    Pair(&'static Input, &'static Input),
    /// Fields.
    Table(&'static [Field]),
    /// Values under keys that the designer chooses.
    Keyed(&'static Input, &'static Input),
    /// One of some words, or a table with just one of some fields.
    Variant(&'static [&'static str], &'static [Field]),
    /// The first if it is a table, or else the second.
    Either(&'static Input, &'static Input),
    /// `#rrggbb`.
    Colour,
    /// Whatever the designer's own field or property is declared to hold.
    Value,
}

/// Where a drop-down's words come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vocabulary {
    /// Sections' names and tags.
    SectionOrTag,
    /// Sections' tags or, for a prefab, prefabs'.
    SectionTag,
    /// Tiles' tags.
    TileTag,
    /// Edge labels.
    Label,
    /// Locations' noise fields.
    Field,
    /// The files of sprite sheets.
    Sheet,
    /// Prefabs' names and tags.
    PrefabOrTag,
    /// Tiles' names, and then prefabs' names and tags.
    TileOrPrefab,
    /// Sections' names, and then prefabs'.
    SectionOrPrefab,
    /// Paints' names, and colours.
    Paint,
    /// The designer's tables, and the kinds of entry that count as tables.
    Table,
    /// The names and tags of the sections and prefabs that a location lays or, for a mission, that any does.
    #[doc(hidden)]
    LaidSection,
    /// What a member is to its family, such as its door.
    Role,
    /// The names of a mission's goals.
    #[doc(hidden)]
    Goal,
}

/// A name in a file.
pub(crate) struct Mention<'a> {
    /// What is written there.
    pub input: Input,
    pub text: &'a str,
    pub path: Vec<PathStep>,
    /// Whether the name is the last key of the path, and not the value there.
    pub is_key: bool,
}

impl Input {
    /// What a list holds, or else the input itself.
    fn item(self) -> Self {
        if let Self::List(item) | Self::Tuple(item, _) = self { item.item() } else { self }
    }

    /// What is one step inside it.
    fn inside(self, step: &PathStep) -> Option<Self> {
        match (self, step) {
            (Self::List(item) | Self::Tuple(item, _), PathStep::Index(_)) => Some(*item),
            (Self::Pair(first, second), PathStep::Index(index)) => Some(if *index == 0 { *first } else { *second }),
            (Self::Keyed(_, item), PathStep::Key(_)) => Some(*item),
            (Self::Table(fields) | Self::Variant(_, fields), PathStep::Key(key)) => {
                fields.iter().find(|field| field.key == key).map(|field| field.input)
            }
            (Self::Either(table, _), _) => table.inside(step),
            (Self::Value, PathStep::Index(_)) => Some(self),
            _ => None,
        }
    }

    /// Adds each piece of text in a value to `found`.
    pub(crate) fn find_mentions<'a>(self, value: &'a Value, path: &[PathStep], found: &mut Vec<Mention<'a>>) {
        let below = |step: PathStep| [path, &[step]].concat();
        match (self, value) {
            (Self::List(item) | Self::Tuple(item, _), Value::Array(items)) => {
                for (index, value) in items.iter().enumerate() {
                    item.find_mentions(value, &below(PathStep::Index(index)), found);
                }
            }
            (Self::Pair(first, second), Value::Array(items)) => {
                for (index, (item, value)) in [first, second].into_iter().zip(items).enumerate() {
                    item.find_mentions(value, &below(PathStep::Index(index)), found);
                }
            }
            (Self::Table(fields) | Self::Variant(_, fields), Value::Table(table)) => {
                for field in fields {
                    if let Some(value) = table.get(field.key) {
                        field.input.find_mentions(value, &below(field.key.into()), found);
                    }
                }
            }
            (Self::Keyed(key_input, item), Value::Table(table)) => {
                for (key, value) in table {
                    item.find_mentions(value, &below(key.as_str().into()), found);
                }
                // Keys come last, so that a rename changes what is under them before it changes them.
                for key in table.keys() {
                    found.push(Mention {
                        input: *key_input,
                        text: key,
                        path: below(key.as_str().into()),
                        is_key: true,
                    });
                }
            }
            // Some lists may be written as their only item.
            (Self::Either(input, _), Value::Table(_)) | (Self::List(input) | Self::Either(_, input), _) => {
                input.find_mentions(value, path, found);
            }
            (input, Value::String(text)) => found.push(Mention { input, text, path: path.to_vec(), is_key: false }),
            _ => {}
        }
    }
}

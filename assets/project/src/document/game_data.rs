//! The rows of `rules/*.toml` that declare a game's own data: kinds of entity, properties and tables.

use std::collections::BTreeMap;

use loftworks_voxel::{EntityForm, FieldValue, MarkerKind, ValueType};
use serde::Deserialize;

use crate::Input::{self, Choice, Colour, Flag, Keyed, List, Name, Number, Table, Text, Word};
use crate::problem::{KeyPath, RawProblem};
use crate::schema::declare_fields;
use crate::schema::inputs::{EARLIER_NAMES, ID};
use crate::{Field, Kind, Vocabulary};

/// The names of the icons that a kind of entity can have.
#[doc(hidden)]
pub const ICONS: &[&str] = &[
    "lamp", "person", "shield", "flag", "path", "exit", "target", "star", "crate", "key", "lock", "door", "skull",
    "bomb", "fire", "bolt", "sound", "camera", "eye", "heart", "gear", "money", "note", "warning", "gun", "burst",
    "reload", "kneel", "smoke", "fist", "rocket", "cross",
];

const LIMIT: Input = Number(0, 250_000, 1);

declare_fields! {
    struct KindRow {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        /// A sentence on what it is for
        help: String = usual(Text);
        form: EntityForm = usual(Choice(&["point", "box", "path"]));
        /// What the editor draws it in
        colour: Option<String> = optional("by its id", Colour);
        icon: Option<String> = optional("", Choice(ICONS));
        /// A model or tile that the editor draws where it stands
        model: Option<String> = optional("none", Name(Kind::Model));
        /// The most that one section or prefab may hold
        max_per_section: Option<u32> = optional("no limit", LIMIT);
        /// The most on a map; the generator leaves out the rest
        max_per_map: Option<u32> = optional("no limit", LIMIT);
        /// Scatter puts nothing in the way in its box, or along its path
        keeps_clear: bool = usual(Flag);
        fields: BTreeMap<String, TypeRow> = usual(Keyed(&Text, &Table(TypeRow::FIELDS_OF_A_FIELD)));
    }
}

declare_fields! {
    /// A property, or a field of a kind of entity.
    struct TypeRow {
        id: Option<u16> = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        on: Vec<Holder> = usual(List(&Choice(&["tile", "prefab", "section", "location"])));
        r#type: ValueType = required(Choice(&["int", "float", "text", "flag", "colour", "row", "entity"]));
        list: bool = usual(Flag);
        table: Option<String> = optional("", Word(Vocabulary::Table));
        kind: Option<String> = optional("", Name(Kind::Entity));
        min: Option<FieldValue> = optional("", Input::Value);
        max: Option<FieldValue> = optional("", Input::Value);
        default: Option<FieldValue> = optional("", Input::Value);
        help: String = usual(Text);
        drawn: bool = usual(Flag);
    }
}

/// What a property may go on, in the order of [`Kind::WITH_PROPERTIES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Holder {
    Tile,
    Prefab,
    Section,
    Location,
}

declare_fields! {
    struct TableEntry {
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
        next_id: Option<u16> = optional("", ID);
        rows: Vec<RowEntry> = usual(List(&Table(RowEntry::FIELDS)));
    }
}

declare_fields! {
    struct RowEntry {
        name: String = required(Text);
        id: u16 = required(ID);
        was: Vec<String> = usual(EARLIER_NAMES).editor_only();
    }
}

impl KindRow {
    pub(super) fn checked(self, at: &KeyPath) -> Result<Box<Self>, RawProblem> {
        for (name, field) in &self.fields {
            let given = [("id", field.id.is_some()), ("was", !field.was.is_empty()), ("on", !field.on.is_empty())];
            if let Some((key, _)) = given.into_iter().find(|&(_, is_given)| is_given) {
                let message = format!("only a property takes `{key}`, and this is a field");
                return Err(at.key("fields").key(name).key(key).error(message));
            }
        }
        Ok(Box::new(self))
    }
}

impl TypeRow {
    /// The first three are for properties alone.
    const FIELDS_OF_A_FIELD: &[Field] = Self::FIELDS.split_at(3).1;

    pub(super) fn checked(self, at: &KeyPath) -> Result<Box<Self>, RawProblem> {
        if self.id.is_some() { Ok(Box::new(self)) } else { Err(at.error("missing field `id`")) }
    }

    /// Only a section or a prefab has entities to refer to.
    pub fn may_go_on(&self, kind: Kind) -> bool {
        let is_listed = self.on.is_empty() || self.on.iter().any(|&on| Kind::WITH_PROPERTIES[on as usize] == kind);
        is_listed && (kind.is_drawn() || self.r#type != ValueType::Entity)
    }
}

impl TableEntry {
    /// One above any that a row has had or, if there is none so high, the first gap.
    pub fn free_id(&self) -> u16 {
        let highest = self.rows.iter().map(|row| row.id).max().unwrap_or(0);
        let gap = || (0..u16::MAX).find(|&id| self.rows.iter().all(|row| row.id != id)).unwrap_or(0);
        highest.checked_add(1).map_or_else(gap, |id| id.max(self.next_id.unwrap_or(0)))
    }

    /// The row that has a name now, or else had it.
    pub fn row(&self, name: &str) -> Option<&RowEntry> {
        let had_it = || self.rows.iter().find(|row| row.was.iter().any(|earlier| earlier == name));
        self.rows.iter().find(|row| row.name == name).or_else(had_it)
    }
}

/// Why a kind of entity or a table cannot have a name, if that name already means something built in.
pub(crate) fn why_reserved(kind: Kind, name: &str) -> Option<String> {
    match kind {
        Kind::Entity if MarkerKind::ALL.iter().any(|marker| marker.name() == name) => {
            Some(format!("`{name}` is a marker, which every project has"))
        }
        Kind::Table => Kind::of_table(name).map(|own| format!("`{name}` is the table of every {}", own.noun())),
        _ => None,
    }
}

//! The kinds of entity, properties and tables that a designer has declared.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::value::read_colour;
use super::{FieldType, ValueType, Values};
use crate::tile::is_default;

/// What an entity covers on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntityForm {
    /// One cell.
    #[default]
    Point,
    /// A box of cells: a zone.
    Box,
    /// Cells in order.
    Path,
}

impl EntityForm {
    /// The name used in files.
    pub const fn name(self) -> &'static str {
        ["point", "box", "path"][self as usize]
    }
}

/// A sort of entity, such as a lamp or a patrol.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EntityKind {
    /// A number that stays when it is renamed.
    pub id: u16,
    /// What its entities cover.
    pub form: EntityForm,
    /// What the editor draws it in, as `#rrggbb`.
    pub colour: String,
    /// The name of its icon.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "is_default")]
    pub icon: Option<String>,
    /// The model or tile that it is drawn with.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<String>,
    /// A sentence on what it is for.
    #[serde(skip_serializing_if = "is_default")]
    pub help: String,
    /// The most in one section or prefab.
    #[serde(skip_serializing_if = "is_default")]
    pub max_per_section: Option<u32>,
    /// The most on one map.
    #[serde(skip_serializing_if = "is_default")]
    pub max_per_map: Option<u32>,
    /// Whether scatter puts nothing in the way in its boxes or along its paths.
    #[serde(skip_serializing_if = "is_default")]
    pub keeps_clear: bool,
    /// What each of its entities holds.
    pub fields: BTreeMap<String, FieldType>,
}

impl EntityKind {
    /// Its colour's red, green and blue; white if it has none.
    pub fn rgb(&self) -> [u8; 3] {
        read_colour(&self.colour).unwrap_or([u8::MAX; 3])
    }
}

/// A row of one of the designer's tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableRow {
    /// What values know it by.
    pub name: String,
    /// A number that stays when it is renamed or moved.
    pub id: u16,
}

impl TableRow {
    /// A row with this name and number.
    pub fn new(name: impl Into<String>, id: u16) -> Self {
        Self { name: name.into(), id }
    }
}

/// What entities and properties mean. Each is by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DataTypes {
    /// The kinds of entity.
    pub kinds: BTreeMap<String, EntityKind>,
    /// The properties.
    pub properties: BTreeMap<String, FieldType>,
    /// The designer's own tables. A field may also name one of the project's, such as `weapon`.
    pub tables: BTreeMap<String, Vec<TableRow>>,
}

impl DataTypes {
    /// Whether it declares nothing.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.properties.is_empty() && self.tables.is_empty()
    }

    /// The properties of a tile or a location as a map has them. Those that are not declared are left out.
    #[doc(hidden)]
    pub fn fit_properties(&self, written: &Values) -> Values {
        let mut values = Values::new();
        for (name, value) in written {
            if let Some(property) = self.properties.get(name).filter(|property| property.holds != ValueType::Entity) {
                values.insert(name.clone(), property.fit_or_default(Some(value)));
            }
        }
        values
    }

    /// Just some kinds and properties, with the tables that they name.
    #[doc(hidden)]
    #[must_use]
    pub fn subset(&self, kinds: &BTreeSet<&String>, properties: &BTreeSet<&String>) -> Self {
        let kinds = entries_named(&self.kinds, kinds.iter().copied());
        let properties = entries_named(&self.properties, properties.iter().copied());
        let fields = kinds.values().flat_map(|kind| kind.fields.values()).chain(properties.values());
        let tables = entries_named(&self.tables, fields.filter_map(|field| field.table.as_ref()));
        Self { kinds, properties, tables }
    }
}

fn entries_named<'a, T: Clone>(
    all: &BTreeMap<String, T>,
    names: impl Iterator<Item = &'a String>,
) -> BTreeMap<String, T> {
    names.filter_map(|name| Some((name.clone(), all.get(name)?.clone()))).collect()
}

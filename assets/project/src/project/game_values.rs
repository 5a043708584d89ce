//! Finds the values that are written for a game's own fields and properties.

use loftworks_voxel::FieldType;

use super::Project;
use crate::problem::PathStep;
use crate::{Catalogue, Kind, Subject, Value};

/// A field of a kind of entity, or a property, by its present names.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Declaration {
    Field { kind: String, name: String },
    Property(String),
}

impl Declaration {
    pub fn name(&self) -> &str {
        let (Self::Field { name, .. } | Self::Property(name)) = self;
        name
    }

    /// The entry that holds it.
    pub fn subject(&self) -> Subject {
        match self {
            Self::Field { kind, .. } => Kind::Entity.named(kind),
            Self::Property(name) => Kind::Property.named(name),
        }
    }

    /// The keys that lead to it within that entry.
    pub fn path(&self) -> Vec<String> {
        match self {
            Self::Field { name, .. } => vec!["fields".into(), name.clone()],
            Self::Property(_) => Vec::new(),
        }
    }

    pub fn field_type<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a FieldType> {
        let types = catalogue.data_types();
        match self {
            Self::Field { kind, name } => types.kinds.get(kind)?.fields.get(name),
            Self::Property(name) => types.properties.get(name),
        }
    }
}

/// A value in a file. A default counts as one.
pub(crate) struct WrittenValue<'a> {
    pub owner: Subject,
    /// Within the owner.
    pub path: Vec<PathStep>,
    pub value: &'a Value,
    pub declaration: Declaration,
}

impl<'a> WrittenValue<'a> {
    /// Each name that it holds, with the path to it.
    pub fn names(&self) -> Vec<(Vec<PathStep>, &'a str)> {
        let Some(items) = self.value.as_array() else {
            return self.value.as_str().map(|name| (self.path.clone(), name)).into_iter().collect();
        };
        let path = |index: usize| [&self.path[..], &[PathStep::Index(index)]].concat();
        items.iter().enumerate().filter_map(|(index, item)| Some((path(index), item.as_str()?))).collect()
    }
}

impl Project {
    /// Those of the whole project.
    pub(crate) fn written_values(&self) -> Vec<WrittenValue<'_>> {
        let mut found = Vec::new();
        for &kind in Kind::WITH_PROPERTIES.iter().chain(&[Kind::Entity, Kind::Property]) {
            for definition in self.catalogue.index.all(kind) {
                // Reading every tile as plain TOML would be slow.
                let is_plain_tile = definition.tile().is_some_and(|tile| tile.properties.is_empty());
                if !is_plain_tile && let Some(entry) = definition.value() {
                    found.extend(self.values_in(&kind.named(&definition.name), entry));
                }
            }
        }
        found
    }

    /// Those of one entry.
    pub(crate) fn values_in<'a>(&self, owner: &Subject, entry: &'a Value) -> Vec<WrittenValue<'a>> {
        let present = |kind: Kind, name: &str| Some(self.catalogue.index.get(kind, name)?.name.clone());
        let mut found = Vec::new();
        let mut add = |path: Vec<PathStep>, value: Option<&'a Value>, declaration: Declaration| {
            found.extend(value.map(|value| WrittenValue { owner: owner.clone(), path, value, declaration }));
        };
        if owner.kind == Kind::Property {
            add(vec!["default".into()], entry.get("default"), Declaration::Property(owner.name.clone()));
        }
        for (name, field) in keys_under(entry, "fields") {
            let declaration = Declaration::Field { kind: owner.name.clone(), name: name.to_owned() };
            add(vec!["fields".into(), name.into(), "default".into()], field.get("default"), declaration);
        }
        for (name, value) in keys_under(entry, "properties") {
            if let Some(property) = present(Kind::Property, name) {
                add(vec!["properties".into(), name.into()], Some(value), Declaration::Property(property));
            }
        }
        for (index, row) in entry.get("entity").and_then(Value::as_array).into_iter().flatten().enumerate() {
            let Some(kind) = row.get("kind").and_then(|kind| present(Kind::Entity, kind.as_str()?)) else { continue };
            for (name, value) in keys_under(row, "values") {
                let path = vec!["entity".into(), PathStep::Index(index), "values".into(), name.into()];
                add(path, Some(value), Declaration::Field { kind: kind.clone(), name: name.to_owned() });
            }
        }
        found
    }
}

fn keys_under<'a>(table: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    table.get(key).and_then(Value::as_table).into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

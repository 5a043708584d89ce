//! Writes a section's entities, each as an `[[entity]]` row.

use loftworks_mapgen::{EntityPlacement, Section};
use loftworks_voxel::{Direction, FieldValue, ValueType, Values};
use toml_edit::{InlineTable, Value};

use super::patch::Patch;
use super::rows::Row;
use super::to_plain;
use super::values::from_plain;
use crate::{Error, Subject};

impl Patch<'_> {
    /// A property that led to one that goes no longer does.
    pub(super) fn set_entities(
        &mut self,
        subject: &Subject,
        old: &Section,
        new: &[EntityPlacement],
    ) -> Result<(), Error> {
        let has = |entities: &[EntityPlacement], item: &FieldValue| {
            entities.iter().any(|placed| placed.entity.name.as_deref() == item.as_text())
        };
        let types = &self.project.catalogue().data_types().properties;
        for (name, value) in &old.properties {
            if types.get(name).is_none_or(|property| property.holds != ValueType::Entity) {
                continue;
            }
            let kept = value
                .with_items(|item| if has(&old.entities, item) && !has(new, item) { None } else { Some(item.clone()) });
            if kept != *value {
                let kept = if kept.items().is_empty() { None } else { Some(from_plain(&to_plain(&kept))) };
                self.set(subject, &["properties", name], kept)?;
            }
        }
        self.set_rows(subject, &old.entities, new)
    }
}

impl Row for EntityPlacement {
    const KEY: &'static str = "entity";

    fn is_like(&self, other: &Self) -> bool {
        self.entity.kind == other.entity.kind
    }

    fn is_in_place_of(&self, other: &Self) -> bool {
        self.is_like(other) && self.entity.at == other.entity.at && self.entity.name == other.entity.name
    }

    fn to_table(&self) -> InlineTable {
        let entity = &self.entity;
        let mut row = InlineTable::new();
        row.insert("kind", entity.kind.as_str().into());
        if let Some(name) = &entity.name {
            row.insert("name", name.into());
        }
        row.insert("at", numbers(entity.at.vector().to_array()));
        if entity.facing != Direction::North {
            row.insert("facing", entity.facing.name().into());
        }
        if let Some(size) = entity.size {
            row.insert("size", numbers(size));
        }
        if !entity.path.is_empty() {
            row.insert("path", entity.path.iter().map(|cell| numbers(cell.vector().to_array())).collect());
        }
        if self.chance < 100 {
            row.insert("chance", i64::from(self.chance).into());
        }
        if !entity.values.is_empty() {
            row.insert("values", values_table(&entity.values));
        }
        row
    }
}

fn numbers(numbers: [i32; 3]) -> Value {
    numbers.map(i64::from).into_iter().collect()
}

pub(super) fn values_table(values: &Values) -> Value {
    values.iter().map(|(name, value)| (name, from_plain(&to_plain(value)))).collect()
}

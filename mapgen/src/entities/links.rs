//! Keeps the names of a section's entities apart, and its references sound, as entities come and go.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{DataTypes, Entity, EntityId, FieldValue, Map, ValueType};

use super::EntityPlacement;

/// The names that a section's entities have.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct EntityNames {
    taken: BTreeSet<String>,
    /// The last number that was tried after each stem.
    numbers: BTreeMap<String, usize>,
}

impl EntityNames {
    pub fn of(entities: &[EntityPlacement]) -> Self {
        Self { taken: entities.iter().filter_map(|placed| placed.entity.name.clone()).collect(), ..Self::default() }
    }

    /// Takes a name: the one that is wanted, or else its stem with the first number that is free.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = match wanted.rsplit_once('_') {
            Some((stem, number)) if number.parse::<usize>().is_ok() => stem,
            _ => wanted,
        };
        let mut name = wanted.to_owned();
        while self.taken.contains(&name) {
            let number = self.numbers.entry(stem.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone());
        name
    }
}

/// Replaces each item of an entity's references, or drops it. A field that comes to hold none is left unset.
fn rewrite_links(entity: &mut Entity, types: &DataTypes, mut new: impl FnMut(&FieldValue) -> Option<FieldValue>) {
    let Some(kind) = types.kinds.get(&entity.kind) else { return };
    for (name, _) in kind.fields.iter().filter(|(_, field)| field.holds == ValueType::Entity) {
        let Some(value) = entity.values.remove(name) else { continue };
        let rewritten = value.with_items(&mut new);
        if !rewritten.items().is_empty() {
            entity.values.insert(name.clone(), rewritten);
        }
    }
}

/// Drops the references to some names, and returns how many there were.
fn drop_links(entities: &mut [EntityPlacement], types: &DataTypes, is_dropped: impl Fn(&str) -> bool) -> usize {
    let mut dropped = 0;
    for placed in entities {
        rewrite_links(&mut placed.entity, types, |item| {
            if item.as_text().is_some_and(&is_dropped) {
                dropped += 1;
                return None;
            }
            Some(item.clone())
        });
    }
    dropped
}

/// Drops the references that lead from some entities to those that they have been parted from, and counts them.
pub(crate) fn drop_links_outside(kept: &mut [EntityPlacement], before: &[EntityPlacement], types: &DataTypes) -> usize {
    let gone = &EntityNames::of(before).taken - &EntityNames::of(kept).taken;
    if gone.is_empty() { 0 } else { drop_links(kept, types, |name| gone.contains(name)) }
}

/// Adds copies under names of their own. A reference among them leads to the copy, and any other is dropped
/// unless they are copies of the section's own.
pub(crate) fn add_copies(
    entities: &mut Vec<EntityPlacement>,
    mut copies: Vec<EntityPlacement>,
    are_its_own: bool,
    types: &DataTypes,
) {
    let mut names = EntityNames::of(entities);
    let mut renamed: BTreeMap<String, String> = BTreeMap::new();
    if are_its_own {
        renamed.extend(names.taken.iter().map(|name| (name.clone(), name.clone())));
    }
    for name in copies.iter_mut().filter_map(|copy| copy.entity.name.as_mut()) {
        let new = names.claim(name);
        renamed.insert(std::mem::replace(name, new.clone()), new);
    }
    for copy in &mut copies {
        rewrite_links(&mut copy.entity, types, |item| Some(renamed.get(item.as_text()?)?.as_str().into()));
    }
    entities.append(&mut copies);
}

/// A map's entities as one section would hold them.
pub(crate) fn placements_of(map: &Map) -> Vec<EntityPlacement> {
    let types = map.data_types();
    let mut targets = BTreeSet::new();
    let mut entities = map.entities().to_vec();
    for entity in &mut entities {
        rewrite_links(entity, types, |item| {
            targets.insert(item.as_entity()?);
            Some(item.clone())
        });
    }
    let mut names = EntityNames::default();
    let mut name_of = BTreeMap::new();
    for entity in entities.iter_mut().filter(|entity| entity.name.is_some() || targets.contains(&entity.id)) {
        let name = names.claim(entity.name.as_ref().unwrap_or(&entity.kind));
        entity.name = Some(name.clone());
        name_of.insert(entity.id, name);
    }
    for entity in &mut entities {
        entity.id = EntityId(0);
        rewrite_links(entity, types, |item| Some(name_of.get(&item.as_entity()?)?.as_str().into()));
        if let Some(kind) = types.kinds.get(&entity.kind) {
            entity.values.retain(|name, value| kind.fields.get(name).is_none_or(|field| field.default != *value));
        }
        // A project has no other way to write that a row was cleared.
        for value in entity.values.values_mut().filter(|value| **value == FieldValue::Nothing) {
            *value = "".into();
        }
    }
    entities.into_iter().map(EntityPlacement::new).collect()
}

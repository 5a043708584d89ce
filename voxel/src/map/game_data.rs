//! A map's entities and properties.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Map;
use crate::{Cell, DataTypes, Entity, EntityId, FieldType, FieldValue, Orient, ValueType, Values};

/// One copy of a section or prefab that has properties.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedSection {
    /// The section's or the prefab's.
    pub name: String,
    /// Whether it is a prefab.
    pub prefab: bool,
    /// Its lowest north-west cell, after turning.
    pub at: Cell,
    /// Its width, depth and levels, after turning.
    pub size: [i32; 3],
    /// How it is turned.
    pub orient: Orient,
    /// Those that it was given.
    pub properties: Values,
}

impl PlacedSection {
    /// An unturned section with no properties yet.
    pub fn new(name: impl Into<String>, at: Cell, size: [i32; 3]) -> Self {
        Self { name: name.into(), prefab: false, at, size, orient: Orient::IDENTITY, properties: Values::new() }
    }
}

/// All of a map that only a game reads.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameData {
    pub types: Arc<DataTypes>,
    /// In order of id.
    pub entities: Vec<Entity>,
    pub placed: Vec<PlacedSection>,
    pub properties: Values,
}

impl GameData {
    /// The id for one more entity.
    pub fn next_id(&self) -> EntityId {
        EntityId(self.entities.last().map_or(1, |last| last.id.0.saturating_add(1)))
    }

    /// Calls `visit` with each field and property that holds references.
    fn visit_references(&mut self, mut visit: impl FnMut(&mut FieldValue)) {
        let is_reference = |field: Option<&FieldType>| field.is_some_and(|field| field.holds == ValueType::Entity);
        for entity in &mut self.entities {
            let Some(kind) = self.types.kinds.get(&entity.kind) else { continue };
            for (name, value) in &mut entity.values {
                if is_reference(kind.fields.get(name)) {
                    visit(value);
                }
            }
        }
        for (name, value) in self.placed.iter_mut().flat_map(|placed| &mut placed.properties) {
            if is_reference(self.types.properties.get(name)) {
                visit(value);
            }
        }
    }

    /// The first reference that leads to no entity.
    pub(super) fn dangling_reference(&mut self) -> Option<FieldValue> {
        let ids: BTreeSet<EntityId> = self.entities.iter().map(|entity| entity.id).collect();
        let mut dangling = None;
        self.visit_references(|value| {
            let is_dangling = |item: &&FieldValue| item.as_entity().is_none_or(|id| !ids.contains(&id));
            if dangling.is_none() {
                dangling = value.items().iter().find(is_dangling).cloned();
            }
        });
        dangling
    }
}

impl Map {
    /// The most entities, with the copies of sections that have properties, that the generator puts on a map.
    pub const MAX_ENTITIES: usize = 250_000;

    /// Its entities, in order of id.
    pub fn entities(&self) -> &[Entity] {
        &self.data.entities
    }

    /// The entity that a reference leads to.
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities().get(self.entities().binary_search_by_key(&id, |entity| entity.id).ok()?)
    }

    /// The entities of one kind.
    pub fn entities_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities().iter().filter(move |entity| entity.kind == kind)
    }

    /// The entities that cover a cell, such as the zones that it lies in.
    pub fn entities_at(&self, cell: Cell) -> impl Iterator<Item = &Entity> {
        self.entities().iter().filter(move |entity| entity.covers(cell))
    }

    /// Removes the entities that are not to be kept, and every reference to them. The rest keep their ids.
    pub fn retain_entities(&mut self, mut is_kept: impl FnMut(&Entity) -> bool) {
        let gone: BTreeSet<EntityId> =
            self.entities().iter().filter(|entity| !is_kept(entity)).map(|entity| entity.id).collect();
        if gone.is_empty() {
            return;
        }
        let data = self.data_mut();
        data.entities.retain(|entity| !gone.contains(&entity.id));
        data.visit_references(|value| {
            *value = value.with_items(|item| if gone.contains(&item.as_entity()?) { None } else { Some(item.clone()) });
        });
    }

    /// The properties of the location that it was generated from.
    pub fn properties(&self) -> &Values {
        &self.data.properties
    }

    /// Each copy of a section or prefab that has properties.
    pub fn placed_sections(&self) -> &[PlacedSection] {
        &self.data.placed
    }

    /// The kinds of entity and the properties that its location may bring, and the tables that those name.
    pub fn data_types(&self) -> &DataTypes {
        &self.data.types
    }

    /// It is replaced, and never changed while it is shared.
    #[doc(hidden)]
    pub fn data(&self) -> &Arc<GameData> {
        &self.data
    }

    #[doc(hidden)]
    pub fn set_data(&mut self, data: Arc<GameData>) {
        self.data = data;
    }

    /// For building a map.
    #[doc(hidden)]
    pub fn data_mut(&mut self) -> &mut GameData {
        Arc::make_mut(&mut self.data)
    }

    /// Whether it has anything that format 1 does not.
    pub(super) fn has_game_data(&self) -> bool {
        *self.data != GameData::default()
            || self.markers.iter().any(|marker| marker.facing.is_some())
            || self.tiles.iter().any(|(_, tile)| !tile.properties.is_empty())
    }
}

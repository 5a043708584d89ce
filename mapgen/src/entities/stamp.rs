//! Gives each copy of a section entities of its own, with ids of their own, and references among themselves.

use std::collections::BTreeMap;

use glam::IVec3;
use loftworks_voxel::{
    Cell, DataTypes, Entity, EntityForm, EntityId, EntityKind, FieldType, FieldValue, GameData, Map, PlacedSection,
    ValueType, Values,
};

use crate::stamp::{Draws, StampFrame};
use crate::{CellBox, EntityPlacement, Section};

/// A section's entities and properties, with their defaults filled in. What has a problem is left out.
#[derive(Debug, Default)]
pub(crate) struct EntityStamps {
    entities: Vec<EntityStamp>,
    properties: ValuesStamp,
}

#[derive(Debug)]
struct EntityStamp {
    /// Its position among the section's.
    position: usize,
    /// With no values.
    entity: Entity,
    values: ValuesStamp,
    chance: u8,
    /// How many entities before it have the same cell, and so would roll the same dice.
    earlier_twins: u64,
}

#[derive(Debug, Default)]
struct ValuesStamp {
    /// A reference holds the position of its entity in the section.
    values: Values,
    references: Vec<String>,
}

/// Each named entity's position and kind. Of two with one name, the first counts.
type Targets<'a> = BTreeMap<&'a str, (usize, &'a String)>;

impl ValuesStamp {
    fn add(&mut self, name: &str, field: &FieldType, written: Option<&FieldValue>, targets: &Targets<'_>) {
        let mut value = field.fit_or_default(written);
        if field.holds == ValueType::Entity {
            value = value.with_items(|item| {
                let &(position, kind) = targets.get(item.as_text()?)?;
                let is_allowed = field.kind.as_ref().is_none_or(|wanted| wanted == kind);
                if is_allowed { Some(FieldValue::Int(position as i64)) } else { None }
            });
            self.references.push(name.to_owned());
        }
        self.values.insert(name.to_owned(), value);
    }

    /// `ids` is by position in the section, and has none for an entity that this copy lacks.
    fn for_copy(&self, ids: &[Option<EntityId>]) -> Values {
        let mut values = self.values.clone();
        for name in &self.references {
            let value =
                self.values[name].with_items(|item| Some(FieldValue::Int(ids[item.as_int()? as usize]?.0.into())));
            values.insert(name.clone(), value);
        }
        values
    }
}

impl EntityStamps {
    pub fn new(section: &Section, types: &DataTypes) -> Self {
        let mut targets = Targets::new();
        for (position, EntityPlacement { entity, .. }) in section.entities.iter().enumerate().rev() {
            targets.extend(entity.name.as_deref().map(|name| (name, (position, &entity.kind))));
        }
        let mut stamps = Self::default();
        let mut twins = BTreeMap::new();
        for (position, placed) in section.entities.iter().enumerate() {
            let Some(kind) = types.kinds.get(&placed.entity.kind) else { continue };
            if placed.cell_outside(section.size).is_some() {
                continue;
            }
            let mut values = ValuesStamp::default();
            for (name, field) in &kind.fields {
                values.add(name, field, placed.entity.value(name), &targets);
            }
            let count = twins.entry(placed.entity.at).or_insert(0);
            let entity = outline(&placed.entity, kind);
            stamps.entities.push(EntityStamp {
                position,
                entity,
                values,
                chance: placed.chance,
                earlier_twins: *count,
            });
            *count += 1;
        }
        for (name, value) in &section.properties {
            if let Some(property) = types.properties.get(name) {
                stamps.properties.add(name, property, Some(value), &targets);
            }
        }
        stamps
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.properties.values.is_empty()
    }

    /// Adds one copy of a section of so many levels. Returns the position in the section of each entity that it added.
    pub fn lay(
        &self,
        section: &Section,
        levels: i32,
        frame: StampFrame,
        draws: Draws,
        data: &mut GameData,
    ) -> Vec<usize> {
        if data.entities.len() + data.placed.len() > Map::MAX_ENTITIES {
            return Vec::new();
        }
        let appears = |stamp: &&EntityStamp| {
            stamp.chance >= 100 || draws.for_entity(stamp.entity.at).for_twin(stamp.earlier_twins).appears(stamp.chance)
        };
        let present: Vec<&EntityStamp> = self.entities.iter().filter(appears).collect();
        let mut ids = vec![None; section.entities.len()];
        for (id, stamp) in (data.next_id().0..).zip(&present) {
            ids[stamp.position] = Some(EntityId(id));
        }
        for stamp in &present {
            let mut entity = stamp.entity.clone();
            entity.id = data.next_id();
            entity.values = stamp.values.for_copy(&ids);
            entity.transform(frame.orient, |cell| frame.cell(cell));
            data.entities.push(entity);
        }
        if !self.properties.values.is_empty() {
            let far_corner = Cell::from(IVec3::new(section.size[0], section.size[1], levels) - 1);
            let cells = CellBox::between(frame.cell(Cell::new(0, 0, 0)), frame.cell(far_corner));
            let mut placed = PlacedSection::new(&section.name, cells.corner(), cells.extent().into());
            placed.prefab = section.prefab.is_some();
            placed.orient = frame.orient;
            placed.properties = self.properties.for_copy(&ids);
            data.placed.push(placed);
        }
        present.iter().map(|stamp| stamp.position).collect()
    }
}

/// An entity without its values, and with just what its kind's form has.
fn outline(written: &Entity, kind: &EntityKind) -> Entity {
    let mut entity = Entity::new(&written.kind, written.at);
    entity.name.clone_from(&written.name);
    entity.facing = written.facing;
    match kind.form {
        EntityForm::Box => entity.size = Some(written.size.unwrap_or([1; 3])),
        EntityForm::Path => entity.path.clone_from(&written.path),
        _ => {}
    }
    entity
}

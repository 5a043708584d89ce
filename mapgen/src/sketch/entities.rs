//! The entities in a sketch: its own, which can be changed, and those that its prefabs bring.

use std::collections::BTreeSet;
use std::sync::Arc;

use loftworks_voxel::GameData;

use super::Sketch;
use crate::entities::{EntityStamps, add_copies, drop_links_outside};
use crate::stamp::{Draws, Instance, StampFrame};
use crate::{EntityPlacement, Kit, Section};

/// Where an entity on a sketch's map comes from.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityOwner {
    /// Its position among the sketch's own.
    Own(usize),
    /// The position of the placement that brings it.
    Prefab(usize),
}

impl Sketch {
    /// Its own entities. One that has no kind, or lies outside it, is not on its map.
    #[doc(hidden)]
    pub fn entities(&self) -> &[EntityPlacement] {
        &self.section.entities
    }

    /// For each of its map's entities, in order.
    #[doc(hidden)]
    pub fn entity_owners(&self) -> &[EntityOwner] {
        &self.entity_owners
    }

    /// Replaces all its own entities.
    #[doc(hidden)]
    pub fn set_entities(&mut self, entities: Vec<EntityPlacement>, kit: &Kit) {
        if entities != self.section.entities {
            let replaced = std::mem::replace(&mut self.section.entities, entities);
            self.replaced.entities.get_or_insert(replaced);
            self.expand_prefabs(kit);
        }
    }

    /// Takes some out, with the references to them.
    pub(super) fn remove_entities(&mut self, positions: &BTreeSet<usize>, kit: &Kit) {
        if positions.is_empty() {
            return;
        }
        let kept = self.entities().iter().enumerate().filter(|(position, _)| !positions.contains(position));
        let mut kept: Vec<EntityPlacement> = kept.map(|(_, placed)| placed.clone()).collect();
        drop_links_outside(&mut kept, self.entities(), &kit.types);
        self.set_entities(kept, kit);
    }

    /// Adds those of some copies that lie within the section, and returns their positions.
    pub(super) fn add_entities(
        &mut self,
        mut copies: Vec<EntityPlacement>,
        are_its_own: bool,
        kit: &Kit,
    ) -> BTreeSet<usize> {
        copies.retain(|copy| copy.entity.extremes().all(|cell| self.plot.contains(cell)));
        if copies.is_empty() {
            return BTreeSet::new();
        }
        let mut entities = self.entities().to_vec();
        add_copies(&mut entities, copies, are_its_own, &kit.types);
        let added = (self.entities().len()..entities.len()).collect();
        self.set_entities(entities, kit);
        added
    }

    /// Puts on its map its own entities, and then those of some instances of its prefabs.
    pub(super) fn show_entities(&mut self, prefabs: &[Instance<'_>], kit: &Kit) {
        let size = self.map.size();
        let own = Section { size: [size.width(), size.depth()], ..self.section.without_contents() };
        self.grow_to(own.levels());
        let mut data = GameData::default();
        data.types = Arc::clone(&kit.types);
        let shown = Draws::Shown(self.preview.seed);
        let stamps = EntityStamps::new(&own, &kit.types);
        let positions = stamps.lay(&own, size.levels(), StampFrame::IDENTITY, shown, &mut data);
        self.entity_owners = positions.into_iter().map(EntityOwner::Own).collect();
        for instance in prefabs {
            let Some(placement) = instance.placement else { continue };
            instance.add_game_data(&mut data);
            self.entity_owners.resize(data.entities.len(), EntityOwner::Prefab(placement));
        }
        if **self.map.data() != data {
            self.map.set_data(Arc::new(data));
        }
    }
}

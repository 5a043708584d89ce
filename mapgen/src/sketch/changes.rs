//! Passes changes between a sketch and its section, at a cost in step with their number.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_voxel::{Cell, DataTypes, Map, Marker, Orient, Place, Size, Tileset};

use super::{CellBox, Sketch};
use crate::{Building, Choice, EntityPlacement, FamilyTiles, Kit, PrefabPlacement, Section, Terrain, Theme, Variety};

/// How a sketch differs from its section, in the section's own cells.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SketchChanges {
    pub parts: Vec<(Place, Option<Choice>)>,
    pub markers: Vec<(Cell, Option<Marker>)>,
    /// All of them, if any has changed.
    pub placed: Option<Vec<PrefabPlacement>>,
    /// The same.
    pub entities: Option<Vec<EntityPlacement>>,
    pub terrain: Option<Terrain>,
    pub buildings: Option<Vec<Building>>,
}

/// What the section had wherever the sketch has been drawn on.
#[derive(Clone, Debug, Default)]
pub(super) struct Replaced {
    pub parts: BTreeMap<Place, Option<usize>>,
    pub markers: BTreeMap<Cell, Option<Marker>>,
    pub entities: Option<Vec<EntityPlacement>>,
    pub placed: Option<Vec<PrefabPlacement>>,
    pub intent: Option<(Terrain, Vec<Building>)>,
}

/// All that a sketch's map took from the kit, but for the tiles, which the map has.
#[derive(Clone, Debug)]
pub(super) struct KitAsDrawn {
    variety: BTreeMap<String, Variety>,
    paints: BTreeMap<String, Vec<String>>,
    themes: BTreeMap<String, Theme>,
    prefabs: BTreeMap<String, Arc<Section>>,
    types: Arc<DataTypes>,
    families: Arc<BTreeMap<String, FamilyTiles>>,
}

fn of_tiles<T: Clone>(tiles: &Tileset, table: &BTreeMap<String, T>) -> BTreeMap<String, T> {
    let entries = tiles.iter().filter_map(|(_, tile)| table.get_key_value(&tile.name));
    entries.map(|(name, entry)| (name.clone(), entry.clone())).collect()
}

impl KitAsDrawn {
    pub fn new(tiles: &Tileset, kit: &Kit) -> Self {
        Self {
            variety: of_tiles(tiles, &kit.variety),
            paints: of_tiles(tiles, &kit.paints),
            themes: kit.themes.clone(),
            prefabs: kit.prefabs.clone(),
            types: Arc::clone(&kit.types),
            families: Arc::clone(&kit.families),
        }
    }

    pub fn note_tiles(&mut self, tiles: &Tileset, kit: &Kit) {
        self.variety = of_tiles(tiles, &kit.variety);
        self.paints = of_tiles(tiles, &kit.paints);
    }

    fn has_same_tiles(&self, tiles: &Tileset, kit: &Kit) -> bool {
        tiles.iter().all(|(_, tile)| kit.tile(&tile.name).is_some_and(|now| *now == *tile))
            && self.variety == of_tiles(tiles, &kit.variety)
            && self.themes == kit.themes
            && self.families == kit.families
            && (kit.themes.is_empty() || self.paints == of_tiles(tiles, &kit.paints))
    }
}

impl Sketch {
    /// What has been drawn since it was made or last followed its section.
    #[doc(hidden)]
    pub fn changes(&self) -> SketchChanges {
        let offset = -self.plot.corner().vector();
        let mut changes = SketchChanges::default();
        for (&place, &replaced) in &self.replaced.parts {
            if self.get(place) != replaced.map(|choice| &self.section.choices[choice]) {
                changes.parts.push(((place.cell + offset).at(place.slot), self.get(place).cloned()));
            }
        }
        for (&cell, &replaced) in &self.replaced.markers {
            let marker = self.marker(cell);
            if marker != replaced {
                changes
                    .markers
                    .push((cell + offset, marker.map(|marker| marker.moved(cell + offset, Orient::IDENTITY))));
            }
        }
        if self.replaced.placed.as_ref().is_some_and(|replaced| *replaced != self.section.placed) {
            let moved = |one: &PrefabPlacement| PrefabPlacement { at: one.at + offset, ..one.clone() };
            changes.placed = Some(self.section.placed.iter().map(moved).collect());
        }
        if self.replaced.entities.as_ref().is_some_and(|replaced| *replaced != self.section.entities) {
            let mut entities = self.section.entities.clone();
            for placed in &mut entities {
                placed.entity.transform(Orient::IDENTITY, |cell| cell + offset);
            }
            changes.entities = Some(entities);
        }
        if let Some((terrain, buildings)) = &self.replaced.intent {
            if *terrain != self.section.terrain {
                changes.terrain = Some(self.section.terrain.clone());
            }
            if *buildings != self.section.buildings {
                let mut buildings = self.section.buildings.clone();
                for building in &mut buildings {
                    building.transform(Orient::IDENTITY, |cell| cell + offset);
                }
                changes.buildings = Some(buildings);
            }
        }
        changes
    }

    /// Adds levels on top until it has so many, if a map can.
    #[doc(hidden)]
    pub fn grow_to(&mut self, levels: i32) {
        let size = self.map.size();
        let Ok(taller) = Size::new(size.width(), size.depth(), levels.max(size.levels())) else { return };
        if taller == size {
            return;
        }
        let mut map = Map::new(taller, self.map.tiles().clone());
        for (place, part) in self.map.parts() {
            map.set(place, Some(part));
        }
        map.set_data(Arc::clone(self.map.data()));
        self.map = map;
        self.plot = CellBox::between(self.plot.corner(), Cell { z: levels - 1, ..self.plot.far_corner() });
    }

    /// Becomes a sketch of `new`, and drops whatever was drawn that `new` does not have. `old` is the section that it
    /// was made from or last followed. Returns false if too much has changed, and a new sketch is needed.
    #[doc(hidden)]
    pub fn follow(&mut self, old: &Section, new: &Section, kit: &Kit) -> bool {
        let has_same_frame = self.surroundings.is_none() && old.size == new.size && old.ground == new.ground;
        // A new sketch forgets the tiles that are no longer used.
        if !has_same_frame || self.lacks_room_for_tiles || !self.kit_as_drawn.has_same_tiles(self.map.tiles(), kit) {
            return false;
        }
        let mut parts: BTreeMap<Place, Option<Choice>> = BTreeMap::new();
        for (&place, replaced) in &self.replaced.parts {
            parts.insert(place, replaced.map(|choice| self.section.choices[choice].clone()));
        }
        if !std::ptr::eq(old, new) {
            parts.extend(changed_parts(old, new));
        }
        let mut cells = parts.keys().map(|place| place.cell).chain(new.markers.iter().map(|marker| marker.cell));
        if !cells.all(|cell| self.plot.contains(cell)) || self.add_tiles(new.tile_names(), kit).is_err() {
            return false;
        }

        for (place, choice) in parts {
            self.set(place, choice.as_ref(), kit);
        }
        self.follow_intent(new.terrain.clone(), new.buildings.clone(), kit);
        self.markers = new.markers_by_cell();
        let has_same_prefabs = self.section.placed == new.placed && self.kit_as_drawn.prefabs == kit.prefabs;
        let has_same_entities = self.section.entities == new.entities
            && self.section.properties == new.properties
            && self.kit_as_drawn.types == kit.types;
        let choices = std::mem::take(&mut self.section.choices);
        self.section = Section { choices, ..new.without_contents() };
        if !has_same_prefabs || !has_same_entities || self.prefabs.is_incomplete {
            self.kit_as_drawn.types = Arc::clone(&kit.types);
            self.kit_as_drawn.prefabs.clone_from(&kit.prefabs);
            self.expand_prefabs(kit);
        }
        self.replaced = Replaced::default();
        true
    }
}

/// What `new` has in each place where `old` differs. It is quickest if both list their parts as a file does.
fn changed_parts(old: &Section, new: &Section) -> BTreeMap<Place, Option<Choice>> {
    let file_order = |Place { cell, slot }: Place| (cell.z, slot, cell.y, cell.x);
    // A legend keeps its order, so each search starts where the last one ended.
    let mut same_choice: Vec<Option<usize>> = Vec::new();
    let mut next = 0;
    for choice in &old.choices {
        let found = (next..new.choices.len()).chain(0..next).find(|&index| new.choices[index] == *choice);
        next = found.map_or(next, |index| index + 1);
        same_choice.push(found);
    }
    let mut changed = BTreeMap::new();
    let mut old_parts = old.parts.iter().copied().peekable();
    for &(place, choice) in &new.parts {
        let mut is_kept = false;
        while let Some(&(old_place, old_choice)) = old_parts.peek() {
            let order =
                if old_place == place { Ordering::Equal } else { file_order(old_place).cmp(&file_order(place)) };
            if order == Ordering::Greater {
                break;
            }
            old_parts.next();
            if order == Ordering::Equal {
                is_kept = same_choice[old_choice] == Some(choice);
                break;
            }
            changed.entry(old_place).or_insert(None);
        }
        if !is_kept {
            changed.insert(place, Some(new.choices[choice].clone()));
        }
    }
    for (place, _) in old_parts {
        changed.entry(place).or_insert(None);
    }
    changed
}

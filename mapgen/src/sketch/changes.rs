//! Passes changes between a sketch and its section, at a cost in step with their number.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use loftworks_voxel::{Cell, MarkerKind, Place};

use super::{Sketch, variety_of};
use crate::{Choice, Kit, Section};

/// How a sketch differs from its section.
#[doc(hidden)]
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SketchChanges {
    pub parts: Vec<(Place, Option<Choice>)>,
    pub markers: Vec<(Cell, Option<MarkerKind>)>,
}

impl Sketch {
    /// What has been drawn since it was made or last followed its section.
    #[doc(hidden)]
    pub fn changes(&self) -> SketchChanges {
        let mut changes = SketchChanges::default();
        for (&place, &replaced) in &self.replaced_parts {
            if self.get(place) != replaced.map(|choice| &self.section.choices[choice]) {
                changes.parts.push((place, self.get(place).cloned()));
            }
        }
        for (&cell, &replaced) in &self.replaced_markers {
            let kind = self.markers.get(&cell).copied();
            if kind != replaced {
                changes.markers.push((cell, kind));
            }
        }
        changes
    }

    /// Becomes a sketch of `new`, and drops whatever was drawn that `new` does not have. `old` is the section that it
    /// was made from or last followed. Returns false if too much has changed, and a new sketch is needed.
    #[doc(hidden)]
    pub fn follow(&mut self, old: &Section, new: &Section, kit: &Kit) -> bool {
        let has_same_tiles = self.map.tiles().iter().all(|(_, tile)| kit.tiles.get(&tile.name) == Some(tile))
            && self.variety == variety_of(self.map.tiles(), kit);
        if !has_same_tiles || old.size != new.size || old.ground != new.ground {
            return false;
        }
        let mut parts: BTreeMap<Place, Option<Choice>> = BTreeMap::new();
        for (&place, replaced) in &self.replaced_parts {
            parts.insert(place, replaced.map(|choice| self.section.choices[choice].clone()));
        }
        if !std::ptr::eq(old, new) {
            parts.extend(changed_parts(old, new));
        }
        let size = self.map.size();
        let fits = parts.keys().all(|place| size.contains(place.cell))
            && new.markers.iter().all(|marker| size.contains(marker.cell));
        if !fits || self.add_tiles(new.tile_names(), kit).is_err() {
            return false;
        }

        for (place, choice) in parts {
            self.set(place, choice.as_ref(), kit);
        }
        self.markers = new.markers_by_cell();
        self.section.name.clone_from(&new.name);
        self.section.tags.clone_from(&new.tags);
        self.section.edges.clone_from(&new.edges);
        self.replaced_parts.clear();
        self.replaced_markers.clear();
        true
    }
}

/// What `new` has in each place where `old` differs. It is quickest if both list their parts as a file does.
fn changed_parts(old: &Section, new: &Section) -> BTreeMap<Place, Option<Choice>> {
    let file_order = |Place { cell, slot }: Place| (cell.z, slot, cell.y, cell.x);
    let same_choice: Vec<Option<usize>> =
        old.choices.iter().map(|choice| new.choices.iter().position(|other| other == choice)).collect();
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

//! Things that are picked out of a sketch, to be copied, moved, removed or made into a prefab.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Orient, Place};

use super::{CellBox, Clip, Sketch};
use crate::entities::drop_links_outside;
use crate::{Kit, PrefabPlacement, Section};

/// Some of a sketch's own parts, markers, entities, placements and buildings.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    pub places: BTreeSet<Place>,
    pub markers: BTreeSet<Cell>,
    /// Positions among the sketch's.
    pub placements: BTreeSet<usize>,
    /// The same.
    pub entities: BTreeSet<usize>,
    /// The same.
    pub buildings: BTreeSet<usize>,
}

impl Selection {
    /// How many things it has.
    pub fn count(&self) -> usize {
        self.places.len() + self.markers.len() + self.placements.len() + self.entities.len() + self.buildings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn add(&mut self, other: &Self) {
        self.places.extend(&other.places);
        self.markers.extend(&other.markers);
        self.placements.extend(&other.placements);
        self.entities.extend(&other.entities);
        self.buildings.extend(&other.buildings);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.places.retain(|place| !other.places.contains(place));
        self.markers.retain(|cell| !other.markers.contains(cell));
        self.placements.retain(|placement| !other.placements.contains(placement));
        self.entities.retain(|entity| !other.entities.contains(entity));
        self.buildings.retain(|building| !other.buildings.contains(building));
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.places.is_superset(&other.places)
            && self.markers.is_superset(&other.markers)
            && self.placements.is_superset(&other.placements)
            && self.entities.is_superset(&other.entities)
            && self.buildings.is_superset(&other.buildings)
    }
}

impl Sketch {
    /// What is shown in a place: the whole of a placement or a building, or one part. The ground is nothing.
    #[doc(hidden)]
    pub fn thing_at(&self, place: Place) -> Selection {
        let mut selection = Selection::default();
        if let Some(placement) = self.placement_at(place) {
            selection.placements.insert(placement);
        } else if self.parts.contains_key(&place) {
            selection.places.insert(place);
        } else {
            selection.buildings.extend(self.building_at(place));
        }
        selection
    }

    /// The parts and markers in a box, the entities that start in it, the buildings whose rooms stand within its
    /// columns, and the placements that show a part in it or, if they show none, start in it.
    #[doc(hidden)]
    pub fn things_in(&self, block: CellBox) -> Selection {
        let mut selection = Selection::default();
        selection.places.extend(self.parts.keys().filter(|place| block.contains(place.cell)));
        selection.markers.extend(self.markers.keys().filter(|&&cell| block.contains(cell)));
        selection
            .entities
            .extend((0..self.entities().len()).filter(|&index| block.contains(self.entities()[index].entity.at)));
        for (index, building) in self.section.buildings.iter().enumerate() {
            let is_inside = |cell: Cell| block.contains(Cell { z: block.corner().z, ..cell });
            let is_boxed = |bounds: CellBox| {
                is_inside(bounds.corner())
                    && is_inside(bounds.far_corner())
                    && block.corner().z <= bounds.far_corner().z
            };
            if building.bounds().is_some_and(is_boxed) {
                selection.buildings.insert(index);
            }
        }
        for (index, placement) in self.section.placed.iter().enumerate() {
            let mut places = self.places_of(index).peekable();
            let is_unseen = places.peek().is_none();
            if places.any(|place| block.contains(place.cell)) || (is_unseen && block.contains(placement.at)) {
                selection.placements.insert(index);
            }
        }
        selection
    }

    /// Drops from a selection whatever the sketch does not have.
    #[doc(hidden)]
    pub fn trim(&self, selection: &mut Selection) {
        selection.places.retain(|place| self.parts.contains_key(place));
        selection.markers.retain(|cell| self.markers.contains_key(cell));
        selection.placements.retain(|&placement| placement < self.section.placed.len());
        selection.entities.retain(|&entity| entity < self.entities().len());
        selection.buildings.retain(|&building| building < self.section.buildings.len());
    }

    /// The cells that a placement may fill, or else the one that it is at.
    fn cells_of_placement(&self, index: usize) -> Option<CellBox> {
        let at = self.section.placed.get(index)?.at;
        Some(self.placement_box(index).unwrap_or(CellBox::between(at, at)))
    }

    /// The least box that holds a selection.
    #[doc(hidden)]
    pub fn bounds_of(&self, selection: &Selection) -> Option<CellBox> {
        let boxes = selection.placements.iter().filter_map(|&index| self.cells_of_placement(index));
        let buildings = selection.buildings.iter().filter_map(|&index| self.section.buildings.get(index)?.bounds());
        let corners = boxes.chain(buildings).flat_map(|cells| [cells.corner(), cells.far_corner()]);
        let cells = selection.places.iter().map(|place| place.cell).chain(selection.markers.iter().copied());
        let entities = selection.entities.iter().filter_map(|&index| self.entities().get(index));
        CellBox::around(cells.chain(corners).chain(entities.flat_map(|placed| placed.entity.extremes())))
    }

    /// A copy of a selection, counted from the corner of its bounds.
    #[doc(hidden)]
    pub fn copy_selection(&self, selection: &Selection) -> Option<Clip> {
        Some(self.copy_within(selection, self.bounds_of(selection)?))
    }

    pub(super) fn copy_within(&self, selection: &Selection, block: CellBox) -> Clip {
        let local = |cell: Cell| Cell::from(cell - block.corner());
        let mut clip = Clip::empty(block.extent());
        for &place in &selection.places {
            clip.parts.extend(self.get(place).map(|choice| (local(place.cell).at(place.slot), choice.clone())));
        }
        for &cell in &selection.markers {
            clip.markers.extend(self.marker(cell).map(|marker| marker.moved(local(cell), Orient::IDENTITY)));
        }
        for mut placed in selection.entities.iter().filter_map(|&index| self.entities().get(index).cloned()) {
            placed.entity.transform(Orient::IDENTITY, local);
            clip.entities.push(placed);
            clip.source.clone_from(&self.section.name);
        }
        for mut building in selection.buildings.iter().filter_map(|&index| self.section.buildings.get(index).cloned()) {
            building.transform(Orient::IDENTITY, local);
            clip.buildings.push(building);
        }
        for &index in &selection.placements {
            if let Some(cells) = self.cells_of_placement(index) {
                let placement = &self.section.placed[index];
                clip.placed.push((PrefabPlacement { at: local(placement.at), ..placement.clone() }, cells.extent()));
            }
        }
        clip
    }

    /// The cells of a prefab of a selection, which has room for the eaves of its buildings.
    #[doc(hidden)]
    pub fn prefab_bounds(&self, selection: &Selection) -> Option<CellBox> {
        let bounds = self.bounds_of(selection)?;
        let parts = selection.buildings.iter().flat_map(|&building| self.places_of_building(building));
        let columns = parts.map(|place| Cell { z: bounds.corner().z, ..place.cell });
        CellBox::around(columns.chain([bounds.corner(), bounds.far_corner()]))
    }

    /// A prefab of a selection, and how many references between that and the rest are cut by taking it out.
    #[doc(hidden)]
    pub fn prefab_of(&self, selection: &Selection, kit: &Kit) -> Option<(Section, usize)> {
        let mut prefab = self.copy_within(selection, self.prefab_bounds(selection)?).to_prefab("");
        let rest = self.entities().iter().enumerate().filter(|(index, _)| !selection.entities.contains(index));
        let mut rest: Vec<_> = rest.map(|(_, placed)| placed.clone()).collect();
        let outward = drop_links_outside(&mut prefab.entities, self.entities(), &kit.types);
        Some((prefab, outward + drop_links_outside(&mut rest, self.entities(), &kit.types)))
    }

    /// Takes a selection out, with the references to its entities.
    #[doc(hidden)]
    pub fn remove(&mut self, selection: &Selection, kit: &Kit) {
        for &place in &selection.places {
            self.set(place, None, kit);
        }
        for &cell in &selection.markers {
            self.mark(cell, None);
        }
        self.remove_entities(&selection.entities, kit);
        let kept = self.section.buildings.iter().enumerate().filter(|(index, _)| !selection.buildings.contains(index));
        self.set_buildings(kept.map(|(_, building)| building.clone()).collect(), kit);
        let kept = self.section.placed.iter().enumerate().filter(|(index, _)| !selection.placements.contains(index));
        self.set_placed(kept.map(|(_, placement)| placement.clone()).collect(), kit);
    }

    /// Lays a copy over what is there, with the tiles and levels that it needs, and returns what it has added.
    /// Whatever would lie outside the section is left out.
    #[doc(hidden)]
    pub fn paste_selecting(&mut self, clip: &Clip, corner: Cell, kit: &Kit) -> Selection {
        self.grow_to(corner.z + clip.extent.z);
        // If they do not all fit, the parts are kept but not shown.
        let _ = self.add_tiles(clip.parts.iter().flat_map(|(_, choice)| &choice.tiles).map(String::as_str), kit);
        self.paste_within_levels(clip, corner, kit)
    }

    /// The same in place of a selection. If it has as many placements, or entities, they keep their positions in
    /// their list, and the references to them stay.
    #[doc(hidden)]
    pub fn replace(&mut self, selection: &Selection, clip: &Clip, corner: Cell, kit: &Kit) -> Selection {
        let mut placed = self.section.placed.clone();
        let mut entities = self.entities().to_vec();
        self.remove(selection, kit);
        let mut pasted = self.paste_selecting(clip, corner, kit);
        if pasted.entities.len() == selection.entities.len() {
            for (&index, moved) in selection.entities.iter().zip(clip.entities_at(corner)) {
                if let Some(placed) = entities.get_mut(index) {
                    *placed = moved;
                }
            }
            self.set_entities(entities, kit);
            pasted.entities.clone_from(&selection.entities);
        }
        if pasted.placements.len() == selection.placements.len() {
            for (&old, &new) in selection.placements.iter().zip(&pasted.placements) {
                if let Some(placement) = placed.get_mut(old) {
                    placement.clone_from(&self.section.placed[new]);
                }
            }
            self.set_placed(placed, kit);
            pasted.placements.clone_from(&selection.placements);
        }
        pasted
    }

    pub(super) fn paste_within_levels(&mut self, clip: &Clip, corner: Cell, kit: &Kit) -> Selection {
        let mut pasted = Selection::default();
        for (place, choice) in clip.parts_at(corner) {
            self.set(place, Some(choice), kit);
            pasted.places.insert(place);
        }
        for marker in clip.markers_at(corner) {
            self.set_marker(marker.cell, Some(marker));
            pasted.markers.insert(marker.cell);
        }
        pasted.entities = self.add_entities(clip.entities_at(corner), clip.source == self.section.name, kit);
        let mut placed = self.section.placed.clone();
        for (placement, (_, extent)) in clip.placed_at(corner).zip(&clip.placed) {
            if self.plot.contains(placement.at) && self.plot.contains(placement.at + (extent - 1)) {
                pasted.placements.insert(placed.len());
                placed.push(placement);
            }
        }
        self.set_placed(placed, kit);

        let mut buildings = self.section.buildings.clone();
        for mut building in clip.buildings.iter().cloned() {
            building.transform(Orient::IDENTITY, |cell| corner + cell.vector());
            let fits = |bounds: CellBox| self.plot.contains(bounds.corner()) && self.plot.contains(bounds.far_corner());
            if building.bounds().is_some_and(fits) {
                pasted.buildings.insert(buildings.len());
                buildings.push(building);
            }
        }
        self.set_buildings(buildings, kit);
        self.trim(&mut pasted);
        pasted
    }
}

//! The prefabs in a sketch: what they show, and adding, changing and exploding them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_voxel::{Marker, Part, Place};

use super::{CellBox, Selection, Sketch};
use crate::stamp::{Draws, Instance, StampBuilder, StampFrame, ThemedStamp};
use crate::{Kit, PrefabPlacement, Section, Theme};

/// What a sketch's placements put on its map.
#[derive(Clone, Debug, Default)]
pub(super) struct PrefabLayer {
    /// Each with the position of its placement.
    parts: BTreeMap<Place, (Part, usize)>,
    markers: Vec<Marker>,
    /// For each placement; none if it has nothing that can be laid.
    drawn: Vec<Option<DrawnPrefab>>,
    /// Whether the kit lacked a tile, and so may have more to show later.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug)]
struct DrawnPrefab {
    name: String,
    theme: Option<String>,
    /// What any of its placement's alternatives may fill.
    cells: CellBox,
}

impl PrefabLayer {
    pub fn part(&self, place: Place) -> Option<Part> {
        self.parts.get(&place).map(|&(part, _)| part)
    }
}

impl Sketch {
    /// The prefabs that are placed in it.
    #[doc(hidden)]
    pub fn placed(&self) -> &[PrefabPlacement] {
        &self.section.placed
    }

    /// The position of the placement whose part is shown in a place.
    #[doc(hidden)]
    pub fn placement_at(&self, place: Place) -> Option<usize> {
        self.prefabs.parts.get(&place).map(|&(_, placement)| placement)
    }

    /// The places in which a placement's parts are shown.
    #[doc(hidden)]
    pub fn places_of(&self, placement: usize) -> impl Iterator<Item = Place> {
        let first = self.placement_box(placement).into_iter().flat_map(CellBox::cells);
        let places = first.flat_map(|cell| self.map.tiles_in(cell).map(move |(slot, ..)| cell.at(slot)));
        places.filter(move |&place| self.placement_at(place) == Some(placement))
    }

    /// The cells that a placement may fill. None if it has no prefab that can be laid.
    #[doc(hidden)]
    pub fn placement_box(&self, placement: usize) -> Option<CellBox> {
        Some(self.prefabs.drawn.get(placement)?.as_ref()?.cells)
    }

    /// The prefab that is shown for a placement, and its theme.
    #[doc(hidden)]
    pub fn prefab_shown(&self, placement: usize) -> Option<(&str, Option<&str>)> {
        let drawn = self.prefabs.drawn.get(placement)?.as_ref()?;
        Some((&drawn.name, drawn.theme.as_deref()))
    }

    /// The markers that its prefabs bring.
    #[doc(hidden)]
    pub fn prefab_markers(&self) -> &[Marker] {
        &self.prefabs.markers
    }

    /// Replaces all its placements.
    #[doc(hidden)]
    pub fn set_placed(&mut self, placed: Vec<PrefabPlacement>, kit: &Kit) {
        if placed != self.section.placed {
            let replaced = std::mem::replace(&mut self.section.placed, placed);
            self.replaced.placed.get_or_insert(replaced);
            self.expand_prefabs(kit);
        }
    }

    /// The parts that one more placement would show.
    #[doc(hidden)]
    pub fn preview_placements(&mut self, placed: &[PrefabPlacement], kit: &Kit) -> Vec<(Place, Part)> {
        let stamp = self.stamp_of(placed, kit);
        let instances = self.instances(&stamp);
        let parts = instances.iter().flat_map(|instance| instance.parts(self.map.tiles()));
        let by_place: BTreeMap<Place, Part> = parts.collect();
        by_place.into_iter().collect()
    }

    /// A stamp of nothing but some placements, in the theme on show. The map is given its tiles.
    fn stamp_of(&mut self, placed: &[PrefabPlacement], kit: &Kit) -> ThemedStamp {
        let size = self.map.size();
        let mut holder = Section::new("", [size.width(), size.depth()]);
        holder.placed = placed.to_vec();
        let themes = Vec::from_iter(self.preview.theme.clone());
        let mut builder = StampBuilder::new(kit);
        let unthemed = builder.unthemed_tile_names(&holder);
        let names: Vec<String> = unthemed.into_iter().chain(builder.tiles_before_themes()).collect();
        let is_added = self.add_tiles(names.iter().map(String::as_str), kit).is_ok();
        if !is_added || names.iter().any(|name| self.map.tiles().id(name).is_none()) {
            self.prefabs.is_incomplete = true;
        }
        builder.stamp_in_themes(&Arc::new(holder), &themes, self.map.tiles())
    }

    fn instances<'a>(&self, stamp: &'a ThemedStamp) -> Vec<Instance<'a>> {
        stamp.instances(StampFrame::IDENTITY, Draws::Shown(self.preview.seed))
    }

    /// Works out what its placements and entities show, and brings the map up to date where that has changed.
    pub(super) fn expand_prefabs(&mut self, kit: &Kit) {
        let before = std::mem::take(&mut self.prefabs);
        if self.section.placed.is_empty() {
            self.show_entities(&[], kit);
        } else {
            let stamp = self.stamp_of(&self.section.placed.clone(), kit);
            self.grow_to(stamp.size().z);
            let mut resolver = kit.prefab_resolver();
            let outer_themes = usize::from(self.preview.theme.is_some());
            self.prefabs.drawn = vec![None; self.section.placed.len()];
            let instances = self.instances(&stamp);
            self.show_entities(&instances, kit);
            for instance in instances {
                let Some(index) = instance.placement else { continue };
                let parts = instance.parts(self.map.tiles());
                self.prefabs.parts.extend(parts.into_iter().map(|(place, part)| (place, (part, index))));
                self.prefabs.markers.extend(instance.markers());
                if self.prefabs.drawn[index].is_none()
                    && let Some(cells) = resolver.cells_of(&self.section.placed[index])
                {
                    let own_themes = &instance.themes[..instance.themes.len() - outer_themes];
                    let theme = own_themes.first().map(|theme| theme.name.clone());
                    self.prefabs.drawn[index] =
                        Some(DrawnPrefab { name: instance.section().name.clone(), theme, cells });
                }
            }
        }
        let gone = before.parts.keys().filter(|place| !self.prefabs.parts.contains_key(place));
        let differs = |place: &&Place| before.part(**place) != self.prefabs.part(**place);
        for place in gone.chain(self.prefabs.parts.keys().filter(differs)).copied().collect::<Vec<_>>() {
            self.refresh(place, kit);
        }
    }

    /// Turns some placements into plain parts, markers and entities, as they are shown, and returns those. The prefabs
    /// inside one stay prefabs, unless it has a theme that they would lose.
    #[doc(hidden)]
    pub fn explode(&mut self, placements: &[usize], kit: &Kit) -> Selection {
        let stamp = self.stamp_of(&self.section.placed.clone(), kit);
        let outer_themes = usize::from(self.preview.theme.is_some());
        let mut exploded = Selection::default();
        let mut inner = Vec::new();
        let mut begun = BTreeSet::new();
        let mut finished = BTreeSet::new();
        for instance in self.instances(&stamp) {
            let Some(index) =
                instance.placement.filter(|index| placements.contains(index) && !finished.contains(index))
            else {
                continue;
            };
            let themes = &instance.themes[..instance.themes.len() - outer_themes];
            if begun.insert(index)
                && themes.iter().all(|theme| kit.themes.get(&theme.name).is_none_or(|own| *own == Theme::default()))
            {
                inner.extend(inner_placements(&instance, kit));
                finished.insert(index);
            }
            for (place, choice) in instance.choices_as_laid(themes, kit) {
                // If they do not all fit, the part is kept but not shown.
                let _ = self.add_tiles(choice.tiles.iter().map(String::as_str), kit);
                self.set(place, Some(&choice), kit);
                exploded.places.insert(place);
            }
            for marker in instance.markers() {
                self.set_marker(marker.cell, Some(marker));
                exploded.markers.insert(marker.cell);
            }
            let mut entities = instance.section().entities.clone();
            for placed in &mut entities {
                placed.entity.transform(instance.frame.orient, |cell| instance.frame.cell(cell));
            }
            exploded.entities.extend(self.add_entities(entities, false, kit));
        }
        self.remove(&Selection { placements: placements.iter().copied().collect(), ..Selection::default() }, kit);
        let kept = self.section.placed.len();
        exploded.placements.extend(kept..kept + inner.len());
        self.set_placed([&self.section.placed[..], &inner].concat(), kit);
        exploded
    }
}

/// A prefab's own placements, as they lie in what holds it.
fn inner_placements(instance: &Instance<'_>, kit: &Kit) -> Vec<PrefabPlacement> {
    let mut placed = instance.section().placed.clone();
    for placement in &mut placed {
        let own = kit.cells_of(placement).unwrap_or(CellBox::between(placement.at, placement.at));
        placement.at =
            CellBox::between(instance.frame.cell(own.corner()), instance.frame.cell(own.far_corner())).corner();
        placement.orient = placement.orient.then(instance.frame.orient);
    }
    placed
}

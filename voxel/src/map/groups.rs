//! Whole objects: parts that share their health, and break or fall together.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Map, Part};
use crate::{Place, TileId};

/// Parts that are one object, such as a truck. It is whole until any of them turns into another tile or goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The prefab that it was made from.
    pub name: String,
    /// The damage that destroys all its parts; none means invulnerable. Each part's `damage` is the group's.
    pub health: Option<u32>,
    /// Where its parts stand, and their tiles while it is whole.
    pub parts: Vec<(Place, TileId)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Groups {
    all: Vec<Group>,
    /// Positions in `all`.
    by_place: BTreeMap<Place, usize>,
}

impl Map {
    /// Its whole objects, with those that have been broken since.
    pub fn groups(&self) -> &[Group] {
        &self.groups.all
    }

    /// The object that the part in a place belongs to, while that is whole.
    pub fn group_at(&self, place: Place) -> Option<&Group> {
        Some(&self.groups.all[self.group_number(place)?])
    }

    /// The position of that object in [`Map::groups`].
    pub fn group_number(&self, place: Place) -> Option<usize> {
        let number = *self.groups.by_place.get(&place)?;
        let is_whole = self.groups.all[number].parts.iter().all(|&(place, tile)| self.still_holds(place, tile));
        if is_whole { Some(number) } else { None }
    }

    /// The damage that destroys the part in a place when it is undamaged: its group's health, or else its tile's.
    pub fn health(&self, place: Place) -> Option<u32> {
        match self.group_at(place) {
            Some(group) => group.health,
            None => self.tile(place)?.health,
        }
    }

    /// The part in a place, or all of its group's.
    pub(crate) fn parts_joined_to(&self, place: Place) -> Vec<(Place, Part)> {
        let with_part = |place: Place| Some((place, self.part(place)?));
        match self.group_at(place) {
            Some(group) => group.parts.iter().filter_map(|&(place, _)| with_part(place)).collect(),
            None => Vec::from_iter(with_part(place)),
        }
    }

    /// A door that has been opened is still the same part.
    fn still_holds(&self, place: Place, tile: TileId) -> bool {
        self.undamaged(place)
            .is_some_and(|part| part.tile == tile || Some(part.tile) == self.tiles.resolved(tile).opens)
    }

    /// Makes one object of the parts in some places, taking them from any other. Empty places are left out.
    pub fn add_group(&mut self, name: &str, health: Option<u32>, places: impl IntoIterator<Item = Place>) {
        let filled = places.into_iter().filter_map(|place| Some((place, self.undamaged(place)?.tile)));
        let parts: BTreeMap<Place, TileId> = filled.collect();
        self.push_group(Group { name: name.to_owned(), health, parts: parts.into_iter().collect() });
    }

    pub(super) fn push_group(&mut self, group: Group) {
        if group.parts.is_empty() {
            return;
        }
        let groups = Arc::make_mut(&mut self.groups);
        for &(place, _) in &group.parts {
            if let Some(earlier) = groups.by_place.insert(place, groups.all.len())
                && let Some(earlier) = groups.all.get_mut(earlier)
            {
                earlier.parts.retain(|&(own, _)| own != place);
            }
        }
        groups.all.push(group);
    }

    /// Makes each group whole again without the parts that have been replaced, as a map that is being built needs.
    #[doc(hidden)]
    pub fn regroup(&mut self) {
        for mut group in Arc::unwrap_or_clone(std::mem::take(&mut self.groups)).all {
            group.parts.retain(|&(place, tile)| self.still_holds(place, tile));
            self.push_group(group);
        }
    }

    /// Turns every part of some tiles into others of the map's, in its groups too.
    #[doc(hidden)]
    pub fn swap_tiles(&mut self, swaps: &BTreeMap<TileId, TileId>) {
        if swaps.is_empty() {
            return;
        }
        for cell in self.size.cells() {
            for (slot, tile, orient) in self.tiles_in(cell) {
                if let Some(&new) = swaps.get(&tile) {
                    self.set(cell.at(slot), Some(Part::new(new, orient)));
                }
            }
        }
        self.renumber_group_tiles(|tile| swaps.get(&tile).copied());
    }

    pub(super) fn renumber_group_tiles(&mut self, new_id: impl Fn(TileId) -> Option<TileId>) {
        for (_, tile) in Arc::make_mut(&mut self.groups).all.iter_mut().flat_map(|group| &mut group.parts) {
            *tile = new_id(*tile).unwrap_or(*tile);
        }
    }
}

//! Turns a map into a section, with its whole objects placed as prefabs again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_voxel::{Cell, FieldValue, Group, Map, Orient, Place, Seed};

use crate::{Choice, Kit, PrefabPlacement, Section};

/// A map as a section.
#[doc(hidden)]
#[derive(Debug)]
#[non_exhaustive]
pub struct BakedMap {
    pub section: Section,
    /// The whole objects that no placement would give exactly, and that are plain parts.
    pub loosened: BTreeSet<String>,
    /// Whether the map has properties of its location, sections or prefabs, which one section cannot hold.
    pub drops_properties: bool,
    /// The fields whose values the entities' kinds no longer take.
    pub dropped_fields: BTreeSet<String>,
}

impl BakedMap {
    /// What has been lost, if anything.
    pub fn note(&self) -> Option<String> {
        let mut notes = Vec::new();
        if !self.loosened.is_empty() {
            let names = Vec::from_iter(self.loosened.iter().map(String::as_str)).join(", ");
            notes.push(format!(
                "These whole objects become plain parts, since no placement gives just what the map has: {names}."
            ));
        }
        if self.drops_properties {
            notes.push("The properties of its location, sections and prefabs are left behind.".into());
        }
        if !self.dropped_fields.is_empty() {
            let names = Vec::from_iter(self.dropped_fields.iter().map(String::as_str)).join(", ");
            notes.push(format!(
                "These fields have changed since the map was made, so their values are left behind: {names}."
            ));
        }
        if notes.is_empty() { None } else { Some(notes.join(" ")) }
    }
}

/// A prefab in one theme, or in none, as a map.
type PrefabLook<'a> = (Option<&'a String>, Map);

impl Kit {
    /// A section that gives a map's parts for every seed.
    #[doc(hidden)]
    pub fn bake(&self, name: &str, map: &Map) -> BakedMap {
        let drops_properties = !map.properties().is_empty() || !map.placed_sections().is_empty();
        let mut baked = BakedMap {
            section: Section::from_map(name, map),
            loosened: BTreeSet::new(),
            drops_properties,
            dropped_fields: BTreeSet::new(),
        };
        for entity in baked.section.entities.iter_mut().map(|placed| &mut placed.entity) {
            let Some(kind) = self.types.kinds.get(&entity.kind) else { continue };
            let is_taken =
                |name: &String, value: &FieldValue| kind.fields.get(name).is_some_and(|field| field.fit(value).is_ok());
            baked
                .dropped_fields
                .extend(entity.values.extract_if(.., |name, value| !is_taken(name, value)).map(|(name, _)| name));
        }
        let mut looks = BTreeMap::new();
        let mut placed_parts = BTreeSet::new();
        for group in map.groups() {
            if group.parts.first().is_none_or(|&(place, _)| map.group_at(place).is_none()) {
                continue;
            }
            let looks: &Vec<_> = looks.entry(&group.name).or_insert_with(|| self.fixed_looks(&group.name));
            match looks.iter().find_map(|look| placement_of(group, map, look)) {
                Some(placement) => {
                    baked.section.placed.push(placement);
                    placed_parts.extend(group.parts.iter().map(|&(place, _)| place));
                }
                None => {
                    baked.loosened.insert(group.name.clone());
                }
            }
        }
        baked.section.parts.retain(|(place, _)| !placed_parts.contains(place));
        baked
    }

    /// None if the prefab is gone, or leaves anything but its theme to the dice.
    fn fixed_looks(&self, name: &str) -> Vec<PrefabLook<'_>> {
        let Some(prefab) = self.prefabs.get(name).filter(|prefab| self.is_fixed(prefab)) else { return Vec::new() };
        let mut themes: Vec<Option<&String>> = prefab.themes.iter().map(Some).collect();
        if themes.is_empty() {
            themes.push(None);
        }
        let map_in = |theme: Option<&String>| self.map_of(prefab, theme.cloned().as_slice(), &mut Seed(0).dice("bake"));
        themes.into_iter().filter_map(|theme| Some((theme, map_in(theme)?))).collect()
    }

    fn is_fixed(&self, prefab: &Arc<Section>) -> bool {
        let is_sure = |choice: &Choice| {
            let has_variety = !choice.exact && choice.tiles.iter().any(|tile| self.variety.contains_key(tile));
            choice.tiles.len() == 1 && choice.chance >= 100 && !choice.spin && !has_variety
        };
        prefab.placed.is_empty()
            && prefab.markers.is_empty()
            && prefab.entities.is_empty()
            && prefab.ground.is_none()
            && !prefab.has_derived_parts()
            && prefab.choices.iter().all(is_sure)
    }
}

/// The placement that gives just a group's parts from one look of its prefab.
fn placement_of(group: &Group, map: &Map, (theme, look): &PrefabLook<'_>) -> Option<PrefabPlacement> {
    if look.groups().first()?.health != group.health || look.parts().count() != group.parts.len() {
        return None;
    }
    let plan = look.size().vector().truncate();
    for orient in Orient::ALL {
        let turned = |place: Place| Cell::from(orient.square(place.cell.vector(), plan)).at(orient.slot(place.slot));
        let first = look.parts().map(|(place, _)| turned(place)).min()?;
        let corner = group.parts[0].0.cell - first.cell;
        let is_alike = look.parts().all(|(own, part)| {
            let place = (turned(own).cell + corner).at(turned(own).slot);
            map.group_at(place) == Some(group)
                && map.part(place).is_some_and(|found| {
                    found.orient == part.orient.then(orient)
                        && map.tiles()[found.tile].name == look.tiles()[part.tile].name
                })
        });
        if is_alike {
            let mut placement = PrefabPlacement::new(&group.name, corner.into());
            placement.orient = orient;
            placement.themes.extend(theme.cloned());
            return Some(placement);
        }
    }
    None
}

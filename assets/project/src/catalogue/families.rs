//! Follows a family's references, and says which tile has which role in it.

use loftworks_mapgen::FamilyTiles;
use loftworks_voxel::Slot;

use super::resolver::Resolver;
use super::{Catalogue, themes};
use crate::document::{Definition, NameTable};
use crate::family::{Family, member_name, roles};
use crate::{Kind, Subject, TileSet, Value};

/// What a tile gets from a family or from another tile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Membership<'a> {
    /// The family that it is in, and its role there.
    pub family: Option<(&'a String, &'a String)>,
    /// The keys in which it differs from what it would be given, each with that.
    pub overrides: Vec<(&'a String, Option<&'a Value>)>,
}

pub(super) fn resolve(resolver: &mut Resolver<'_>, definition: &Definition, family: &Family) -> FamilyTiles {
    let at = definition.path();
    let entry = &family.entry;
    for (key, paint) in entry.paints() {
        if let Some(paint) = paint {
            themes::is_paint(resolver, paint, &at.key(key));
        }
    }
    if let Some(material) = &entry.material {
        resolver.follow(Kind::Material, material, || at.key("material"));
    }
    if let Some(beside) = &entry.beside {
        // Only a family with a paint draws its edges from that tile's recipe.
        let table = if entry.paint.is_some() { NameTable::Recipes } else { Kind::Tile.into() };
        resolver.follow(table, beside, || at.key("beside"));
    }
    let omitted = entry.omit.iter().enumerate().map(|(index, role)| (role, at.key("omit").index(index)));
    for (role, at) in omitted.chain(entry.names.keys().map(|role| (role, at.key("names").key(role)))) {
        if roles().all(|known| known != role) {
            let problem = at.error(format!("no member has the role `{role}`"));
            let known = crate::spelling::Speller::new(roles().map(String::as_str));
            resolver.report(problem.suggesting(None, role, &known).with_value("Remove it", None));
        }
    }
    for (role, name) in &entry.names {
        resolver.follow_tile(name, || at.key("names").key(role));
    }

    let mut tiles = FamilyTiles::default();
    for (role, name) in &family.tiles {
        tiles.tiles.extend(resolver.tile(name).map(|tile| (role.clone(), tile.name.clone())));
    }
    let mut present_name = |key: &str, name: &Option<String>| {
        Some(resolver.follow(Kind::Family, name.as_ref()?, || at.key(key))?.name.clone())
    };
    tiles.flooring = present_name("flooring", &entry.flooring);
    tiles.roofing = present_name("roofing", &entry.roofing);
    tiles.beside = entry.beside.as_ref().and_then(|name| Some(resolver.tile(name)?.name.clone()));
    tiles.is_water = entry.makes.contains(&TileSet::Water);
    tiles.has_own_edges = entry.paint.is_none();
    tiles.roof = entry.roof;
    tiles.window_every = entry.window_every;
    tiles
}

impl Catalogue {
    pub(crate) fn family(&self, name: &str) -> Option<&Family> {
        self.index.get(Kind::Family, name)?.family().map(|family| &**family)
    }

    /// A family's roles, each with its tile: first those that it makes, in their usual order.
    #[doc(hidden)]
    pub fn members(&self, family: &str) -> Vec<(&str, &String)> {
        let Some(family) = self.family(family) else { return Vec::new() };
        let mut members: Vec<(&str, &String)> = family.members().collect();
        for (role, tile) in &family.entry.names {
            if members.iter().all(|(made, _)| made != role) && self.index.get(Kind::Tile, tile).is_some() {
                members.push((role, tile));
            }
        }
        members
    }

    /// The member that shows a family best.
    #[doc(hidden)]
    pub fn emblem(&self, family: &str) -> Option<&String> {
        let tiles = &self.family(family)?.tiles;
        let roles = ["window", "roof_high_hip", "stairs", "wall", "ground", "line_bend"];
        roles.into_iter().find_map(|role| tiles.get(role)).or(tiles.values().next())
    }

    /// Each tile that is in a family, with that.
    #[doc(hidden)]
    pub fn tiles_in_families(&self) -> impl Iterator<Item = (&String, &String)> {
        let families = self.index.all(Kind::Family).filter_map(|one| Some((&one.name, one.family()?)));
        families.flat_map(|(name, family)| family.tiles.values().map(move |tile| (tile, name)))
    }

    /// What a tile gets from a family or from another tile.
    #[doc(hidden)]
    pub fn membership(&self, tile: &str) -> Membership<'_> {
        let mut membership = Membership::default();
        for definition in self.index.all(Kind::Family) {
            let found = definition.family().and_then(|family| family.tiles.iter().find(|(_, name)| *name == tile));
            membership.family = membership.family.or(found.map(|(role, _)| (&definition.name, role)));
        }
        if let Some(derivation) = self.index.exact(Kind::Tile, tile).and_then(|tile| tile.derivation.as_ref())
            && let Some(keys) = derivation.value.as_table()
        {
            let all = keys.keys().chain(derivation.base.keys().filter(|key| !keys.contains_key(*key)));
            let differing = all.filter(|key| keys.get(*key) != derivation.base.get(*key));
            let own = differing.filter(|key| !matches!(key.as_str(), "like" | "was"));
            membership.overrides = own.map(|key| (key, derivation.base.get(key))).collect();
        }
        membership
    }

    /// Whether a new family of this name might clash with anything.
    pub(crate) fn has_family_or_member(&self, name: &str) -> bool {
        let rivals = |member: String| [Kind::Tile, Kind::Model, Kind::Prefab].map(|kind| kind.named(&member));
        let members = roles().flat_map(|role| rivals(member_name(name, role)));
        members.chain([Kind::Family.named(name)]).any(|subject: Subject| self.has(&subject))
    }

    /// The floor that is painted most on the lowest level of some sections, of those that can be walked on.
    fn commonest_floor<'a>(
        &self,
        sections: impl Iterator<Item = &'a std::sync::Arc<loftworks_mapgen::Section>>,
    ) -> Option<&String> {
        let mut counts = std::collections::BTreeMap::new();
        for section in sections {
            for (_, choice) in section.parts.iter().filter(|(place, _)| place.slot == Slot::Floor && place.cell.z == 0)
            {
                if let Some(name) = section.choices[*choice].tiles.first() {
                    *counts.entry(name).or_insert(0) += 1;
                }
            }
        }
        let tiles = counts.into_iter().filter_map(|(name, count)| Some((self.kit.tiles.get(name)?, count)));
        let floors = tiles.filter(|(tile, _)| tile.slot == Slot::Floor && tile.is_passable());
        floors.max_by_key(|&(_, count)| count).map(|(tile, _)| &tile.name)
    }

    /// The ground for a new section that is to go with this one: that of its location, if that has a script.
    #[doc(hidden)]
    pub fn ground_beside(&self, section: &str) -> Option<&str> {
        let mut locations = self.locations_with(section).filter_map(|(name, _)| self.written_location(name).ok());
        let of_script = locations.find(|location| !location.script.is_empty()).and_then(|location| {
            let rows = location.table.iter().filter(|row| row.terrain.is_empty());
            self.commonest_floor(rows.filter_map(|row| self.kit.sections.get(&row.section)))
        });
        of_script.map(String::as_str).or_else(|| self.usual_ground())
    }

    /// The ground to give a new section: the one that most sections have, or else a family's, or else any floor.
    pub fn usual_ground(&self) -> Option<&str> {
        let users = |tile: &str| self.kit.sections.values().filter(|one| one.ground.as_deref() == Some(tile)).count();
        let grounds: std::collections::BTreeSet<&String> =
            self.kit.sections.values().filter_map(|section| section.ground.as_ref()).collect();
        let is_floor = |name: &&String| self.kit.tiles.get(*name).is_some_and(|tile| tile.slot == Slot::Floor);
        let commonest = grounds.into_iter().filter(is_floor).max_by_key(|name| users(name));
        let of_families = self.kit.families.values().filter_map(|family| Some((family, family.tiles.get("ground")?)));
        // The first that was added has no ground beside it.
        let dry = of_families
            .min_by_key(|(family, _)| (family.is_water, family.beside.is_some()))
            .map(|(_, tile)| tile)
            .filter(is_floor);
        let floors = self.kit.tiles.keys().filter(is_floor);
        let suitability = |name: &&String| {
            let tile = &self.kit.tiles[*name];
            let is_ground_floor =
                self.kit.families.values().any(|family| family.tiles.get("ground_floor") == Some(*name));
            (!self.is_piece(name), !tile.ladder, tile.health.is_none(), is_ground_floor)
        };
        let any = || floors.max_by_key(suitability);
        commonest.or(dry).or_else(|| self.commonest_floor(self.kit.sections.values())).or_else(any).map(String::as_str)
    }

    /// That, if it is true ground and a recipe can draw it.
    pub(crate) fn usual_land(&self) -> Option<&str> {
        let ground = self.usual_ground()?;
        let has_recipe = self.index.get(NameTable::Recipes, ground).is_some();
        if has_recipe && self.kit.tiles[ground].span == 0 { Some(ground) } else { None }
    }
}

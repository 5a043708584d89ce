//! Follows the tiles, prefabs and themes that sections and locations name. They go on making maps while one is missing.

use std::sync::Arc;

use loftworks_mapgen::{
    Blend, Location, PlacementProblem, PlacementProblemKind, PrefabResolver, REPAINT_MARK, Section,
};

use super::resolver::Resolver;
use super::{entities, game_values, themes};
use crate::Kind;
use crate::document::{Definition, NameTable, SectionDocument};
use crate::problem::{KeyPath, RawProblem};

/// The section or prefab with all that it names under their present names.
pub(super) fn resolve(
    resolver: &mut Resolver<'_>,
    definition: &Definition,
    document: &SectionDocument,
) -> Arc<Section> {
    let written = &document.section;
    let mut renamed = Vec::new();
    for (choice, symbol) in written.choices.iter().zip(&document.symbols) {
        for tile in &choice.tiles {
            let at = || definition.path().key("legend").key(&symbol.to_string());
            renamed.extend(renamed_tile(resolver, tile, at).map(|new| (tile, new)));
        }
    }
    if let Some(ground) = &written.ground {
        renamed.extend(renamed_tile(resolver, ground, || definition.path().key("ground")).map(|new| (ground, new)));
    }

    let mut section = Arc::clone(written);
    for (old, new) in renamed {
        Arc::make_mut(&mut section).replace_tile(old, &new);
    }
    let themes = themes::present_names(resolver, &written.themes, || definition.path().key("themes"));
    if themes != written.themes {
        Arc::make_mut(&mut section).themes = themes;
    }
    resolve_families(resolver, definition, document, &mut section);
    resolve_placements(resolver, definition, &mut section);
    entities::resolve(resolver, definition, written, &mut section);
    section
}

/// One that is missing keeps its name and its place, and gives no parts.
fn resolve_families(
    resolver: &mut Resolver<'_>,
    definition: &Definition,
    document: &SectionDocument,
    section: &mut Arc<Section>,
) {
    for (symbol, written) in &document.terrain_legend {
        let found =
            resolver.follow(Kind::Family, written, || definition.path().key("terrain").key("legend").key(symbol));
        if let Some(family) = found.filter(|family| family.name != *written) {
            Arc::make_mut(section).terrain.replace_family(written, &family.name);
        }
    }
    for (index, written) in document.section.buildings.iter().enumerate() {
        let keys = [
            ("style", Some(&written.style)),
            ("flooring", written.flooring.as_ref()),
            ("roofing", written.roofing.as_ref()),
        ];
        let mut building = written.clone();
        for ((key, _), name) in keys.into_iter().filter(|(_, name)| name.is_some()).zip(building.families_mut()) {
            if let Some(family) =
                resolver.follow(Kind::Family, name, || definition.path().key("building").index(index).key(key))
            {
                name.clone_from(&family.name);
            }
        }
        if building != *written {
            Arc::make_mut(section).buildings[index] = building;
        }
    }
    if section.has_derived_parts()
        && let Some(ground) = &section.ground
    {
        resolver.families_with_ground(ground);
    }
}

fn resolve_placements(resolver: &mut Resolver<'_>, definition: &Definition, section: &mut Arc<Section>) {
    let row = |index: usize| definition.path().key("place").index(index);
    let problems = PrefabResolver::new(|word| resolver.prefabs_called(word)).resolve(section).problems;
    for PlacementProblem { placement, kind } in problems {
        resolver.report(placement_problem(&row(placement), &kind));
    }
    for index in 0..section.placed.len() {
        let mut placement = section.placed[index].clone();
        placement.themes = themes::present_names(resolver, &placement.themes, || row(index).key("themes"));
        for word in &mut placement.any {
            if let Some(present) = resolver.renamed_prefab(word) {
                word.clone_from(present);
            }
        }
        if placement != section.placed[index] {
            Arc::make_mut(section).placed[index] = placement;
        }
    }
}

fn placement_problem(row: &KeyPath, kind: &PlacementProblemKind) -> RawProblem {
    let key = match kind {
        PlacementProblemKind::Unknown { word, position } => {
            return row.key("any").index(*position).missing(NameTable::from(Kind::Prefab).name(word));
        }
        PlacementProblemKind::SticksOut { .. } | PlacementProblemKind::TooHigh(_) => "at",
        _ => "any",
    };
    RawProblem { at: row.key(key), ..row.error(kind).with_value("Remove the placement", None) }
}

/// Only its decoration, themes and properties are followed here. The generator reports the rest, and needs it all.
pub(super) fn resolve_location(resolver: &mut Resolver<'_>, definition: &Definition, location: &Location) {
    for (row, scatter) in location.scatter.iter().enumerate() {
        for (key, tiles) in [("tiles", &scatter.tiles), ("on", &scatter.on)] {
            for (index, tile) in tiles.iter().enumerate() {
                let is_prefab =
                    key == "tiles" && resolver.tile(tile).is_none() && !resolver.prefabs_called(tile).is_empty();
                if !is_prefab {
                    renamed_tile(resolver, tile, || definition.path().key("scatter").index(row).key(key).index(index));
                }
            }
        }
    }
    for tile in super::locations::tile_names(&mut location.clone()) {
        resolver.tile(tile);
    }
    for row in &location.table {
        resolver.get(Kind::Section, &row.section);
    }
    for row in &location.overlays {
        resolver.get(Kind::Section, &row.section);
        resolver.get(Kind::Prefab, &row.section);
    }
    themes::present_names(resolver, &location.themes, || definition.path().key("themes"));
    resolver.result.properties = game_values::fitted_properties(resolver, definition, &location.properties);
}

/// What a tile is called now, if that is another name. One that is missing is reported, and gets a placeholder.
fn renamed_tile(resolver: &mut Resolver<'_>, written: &str, at: impl Fn() -> KeyPath) -> Option<String> {
    let Some(mut blend) = Blend::parse(written).filter(|_| resolver.tile(written).is_none()) else {
        return renamed_unblended_tile(resolver, written, at);
    };
    for tile in blend.tiles_mut() {
        if let Some(present) = renamed_unblended_tile(resolver, tile, &at) {
            *tile = present;
        }
    }
    Some(blend.to_string()).filter(|present| present != written)
}

fn renamed_unblended_tile(resolver: &mut Resolver<'_>, written: &str, at: impl Fn() -> KeyPath) -> Option<String> {
    let is_repainted = written.contains(REPAINT_MARK) && resolver.tile(written).is_none();
    let mut words = written.splitn(if is_repainted { usize::MAX } else { 1 }, REPAINT_MARK);
    let plain = words.next()?;
    let Some(tile) = resolver.follow_tile(plain, &at) else {
        resolver.result.placeholders.push(plain.to_owned());
        return None;
    };
    if !is_repainted && tile.name == written {
        return None;
    }
    let mut present = tile.name.clone();
    for theme in words {
        present.push(REPAINT_MARK);
        present += resolver.follow(Kind::Theme, theme, &at).map_or(theme, |found| &found.name);
    }
    if present == written { None } else { Some(present) }
}

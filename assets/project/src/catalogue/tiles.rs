//! Follows a tile's references, and gives a placeholder for one that is missing.

use loftworks_mapgen::Variety;
use loftworks_voxel::{Cell, Shape, Slot, Tile, Tileset, TilesetError};

use super::derived::MAX_LIKES;
use super::resolver::Resolver;
use super::{game_values, rules};
use crate::Kind;
use crate::document::{Definition, TileEntry};
use crate::problem::KeyPath;

/// A flat patch: easy to see, and in nobody's way whichever slot it is in.
pub(super) const PLACEHOLDER_SHAPE: Shape = Shape::from_bits(0x0660);

pub(super) fn placeholder(name: &str) -> Tile {
    let mut placeholder = Tile::new(name, Slot::Object, PLACEHOLDER_SHAPE);
    placeholder.anchored = true;
    placeholder.supportive = true;
    placeholder
}

/// `is_stage` says whether another tile breaks or falls into this one.
pub(super) fn resolve(
    resolver: &mut Resolver<'_>,
    definition: &Definition,
    entry: &TileEntry,
    is_stage: bool,
) -> (Tile, Variety) {
    let at = definition.path();
    check_likeness(resolver, definition, entry);
    let mut shape = None;
    if !entry.shape.is_empty() {
        shape = resolver.follow(Kind::Shape, &entry.shape, || at.key("shape")).and_then(Definition::shape);
    } else if entry.slot.is_some() {
        resolver.report(at.error("this tile needs a `shape`, or a tile that it is `like`"));
    }
    let mut tile = entry.to_tile(&definition.name, shape.unwrap_or(PLACEHOLDER_SHAPE));
    tile.destroyed = link(resolver, entry.destroyed.as_deref(), &at, "destroyed");
    tile.rubble = link(resolver, entry.rubble.as_deref(), &at, "rubble");
    tile.opens = link(resolver, entry.opens.as_deref(), &at, "opens");
    tile.properties = game_values::fitted_properties(resolver, definition, &entry.properties);
    if let Some(blast) = &entry.explosive {
        tile.explosive = Some(rules::blast(resolver, blast, &at.key("explosive")));
    }
    if let Some(material) = &entry.material {
        tile.takes = rules::takes(resolver, material, &at);
    }
    if let Err(error @ TilesetError::TooLarge { field, max, .. }) = Tileset::check_limits(&tile) {
        resolver.report(at.key(field).error(error).with_value("Use the largest", Some(max.into())));
        tile.span = tile.span.min(Tile::MAX_SPAN);
        tile.height = tile.height.min(Cell::HEIGHT as u8);
    }
    // A heap that ends a chain is still a heap after it has fallen.
    let is_heap = tile.slot == Slot::Object && tile.destroyed.is_none() && tile.is_passable();
    if is_heap && is_stage && tile.rubble.is_none() {
        tile.rubble = Some(tile.name.clone());
    }
    (tile, variety(resolver, entry, &at))
}

fn check_likeness(resolver: &mut Resolver<'_>, definition: &Definition, entry: &TileEntry) {
    let at = definition.path();
    let has_like = link(resolver, entry.like.as_deref(), &at, "like").is_some();
    if definition.derivation.as_ref().is_some_and(|derivation| derivation.has_loop) {
        let message = format!("`like` leads round in a circle, or through more than {MAX_LIKES} tiles");
        resolver.report(at.key("like").error(message).with_value("Remove it", None));
    } else if entry.slot.is_none() && (has_like || entry.like.is_none()) {
        let problem = at.key("slot").error("this tile needs a `slot`, or a tile that it is `like`");
        resolver.report(problem.with_value("Make it an object", Some("object".into())));
    }
    let written = definition.derivation.as_ref().map_or(Some(entry), |derivation| derivation.written.as_ref()?.tile());
    for (index, key) in written.into_iter().flat_map(|written| written.without.iter().enumerate()) {
        let keys = || TileEntry::FIELDS.iter().map(|field| field.key);
        if keys().all(|known| known != key) {
            let problem = at.key("without").index(index).error(format!("a tile has no field `{key}`"));
            resolver.report(problem.with_nearest(key, keys(), "Remove it"));
        }
    }
}

/// A missing name that a tile only inherits is reported once, where it is written.
pub(super) fn keep_own_problems(resolver: &mut Resolver<'_>, definition: &Definition) {
    let Some(derivation) = &definition.derivation else { return };
    let own = derivation.written.as_ref().map_or("", |written| &written.piece.text);
    let is_own = |name: &str| !name.is_empty() && own.contains(name);

    resolver.result.problems.retain(|problem| problem.missing.as_ref().is_none_or(|name| is_own(&name.text)));
}

/// The present name of the tile that a field names.
fn link(resolver: &mut Resolver<'_>, name: Option<&str>, at: &KeyPath, key: &str) -> Option<String> {
    Some(resolver.follow_tile(name?, || at.key(key))?.name.clone())
}

fn variety(resolver: &mut Resolver<'_>, entry: &TileEntry, at: &KeyPath) -> Variety {
    let mut variety = Variety::default();
    variety.spin = entry.spin;
    for (index, written) in entry.variants.iter().enumerate() {
        let at = || at.key("variants").index(index);
        let Some(variant) = resolver.follow_tile(written, at) else { continue };
        if variant.slot == entry.slot() {
            variety.variants.push(variant.name.clone());
        } else {
            let problem = at().error(format!("the variant `{written}` is in another slot"));
            resolver.report(problem.with_value("Drop the variant", None));
        }
    }
    variety
}

//! Follows a tile's references, and gives a placeholder for one that is missing.

use loftworks_mapgen::Variety;
use loftworks_voxel::{Cell, Shape, Slot, Tile, Tileset, TilesetError};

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
    let shape = resolver.follow(Kind::Shape, &entry.shape, || at.key("shape")).and_then(Definition::shape);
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
        if variant.slot == entry.slot {
            variety.variants.push(variant.name.clone());
        } else {
            let problem = at().error(format!("the variant `{written}` is in another slot"));
            resolver.report(problem.with_value("Drop the variant", None));
        }
    }
    variety
}

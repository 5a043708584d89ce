//! Follows the tiles that sections and locations name. They go on making maps while one is missing.

use std::sync::Arc;

use loftworks_mapgen::{Location, Section};

use super::resolver::Resolver;
use crate::Kind;
use crate::document::{Definition, SectionDocument};
use crate::problem::KeyPath;

/// The section with its tiles under their present names.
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
            renamed.push((tile, present_name(resolver, tile, at)));
        }
    }
    if let Some(ground) = &written.ground {
        renamed.push((ground, present_name(resolver, ground, || definition.path().key("ground"))));
    }

    let mut section = Arc::clone(written);
    for (old, new) in renamed {
        if let Some(new) = new.filter(|new| *new != old) {
            Arc::make_mut(&mut section).replace_tile(old, new);
        }
    }
    section
}

/// Only its decoration is followed here. The generator reports the rest, and needs it all.
pub(super) fn resolve_location(resolver: &mut Resolver<'_>, definition: &Definition, location: &Location) {
    for (row, scatter) in location.scatter.iter().enumerate() {
        for (key, tiles) in [("tiles", &scatter.tiles), ("on", &scatter.on)] {
            for (index, tile) in tiles.iter().enumerate() {
                present_name(resolver, tile, || definition.path().key("scatter").index(row).key(key).index(index));
            }
        }
    }
    for tile in super::locations::tile_names(&mut location.clone()) {
        resolver.tile(tile);
    }
    let in_table = location.table.iter().map(|row| &row.section);
    for section in in_table.chain(location.overlays.iter().map(|row| &row.section)) {
        resolver.get(Kind::Section, section);
    }
}

fn present_name<'a>(resolver: &mut Resolver<'a>, tile: &str, at: impl FnOnce() -> KeyPath) -> Option<&'a String> {
    let found = resolver.follow_tile(tile, at);
    if found.is_none() {
        resolver.result.placeholders.push(tile.to_owned());
    }
    found.map(|tile| tile.name)
}

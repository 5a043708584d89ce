//! The notes on what an export does not carry.

use std::collections::BTreeSet;

use loftworks_assets::{Art, Kind, Sprite, words};
use loftworks_voxel::{Orient, Slot, Tile, TileId};

use super::{Export, MapWithArt, whole_groups};
use crate::fields::unwritten;

/// How many tiles a note names.
const TILES_NAMED: usize = 5;
const FROM_ANOTHER_ANGLE: &str = "from another angle, for want of a turned sprite";

pub(super) fn notes(export: Export, source: &MapWithArt<'_>) -> Vec<String> {
    let has_no_art = |tile: TileId, _| source.catalogue.art(&source.map.tiles()[tile].name).is_none();
    let missing_art = drawn_otherwise(source, "as shapes, since the project has no art for them", has_no_art);
    let unfit_art = match export {
        Export::Game | Export::Tiled | Export::Gltf | Export::GltfParts => {
            drawn_otherwise(source, FROM_ANOTHER_ANGLE, |tile, orient| source.art(tile).lacks_sprite(orient))
        }
        Export::Vox => {
            drawn_otherwise(source, "as shapes, since their art is flat", |tile, _| source.art(tile).is_only_flat())
        }
    };
    [missing_art, unfit_art, lost_fields(export, source), lost_groups(export, source), lost_data(export, source)]
        .into_iter()
        .flatten()
        .collect()
}

fn drawn_otherwise(source: &MapWithArt<'_>, how: &str, applies: impl Fn(TileId, Orient) -> bool) -> Option<String> {
    let tiles = source.used.iter().filter(|&&(tile, orient)| applies(tile, orient));
    drawn(how, tiles.map(|&(tile, _)| source.map.tiles()[tile].name.as_str()).collect())
}

/// For an export of some tiles in every orientation, as sprites and as one mesh each.
pub(super) fn of_library(tiles: &[(&Tile, &Art)]) -> impl Iterator<Item = String> {
    let those = |applies: fn(&Art) -> bool| {
        tiles.iter().filter(|(_, art)| applies(art)).map(|(tile, _)| tile.name.as_str()).collect()
    };
    let unfit = drawn(FROM_ANOTHER_ANGLE, those(|art| Orient::ALL.into_iter().any(|orient| art.lacks_sprite(orient))));
    let flat =
        drawn("in tiles.glb with only their unturned picture, since their art is flat", those(Art::is_only_flat));
    [unfit, flat].into_iter().flatten()
}

/// If the designer's own sprites, which draw a cell so wide, come out smaller.
pub(super) fn shrunk(own_width: Option<i32>, zoom: i32) -> Option<String> {
    let width = zoom * Sprite::SIZE.x;
    let own = own_width.filter(|&own| own > width)?;
    Some(format!("Sprites that draw a cell {own} pixels wide are shrunk to {width}."))
}

fn drawn(how: &str, names: BTreeSet<&str>) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(format!("Drawn {how}: {}.", words::listed(&names, TILES_NAMED)))
}

fn lost_groups(export: Export, source: &MapWithArt<'_>) -> Option<String> {
    let groups = whole_groups(source.map).map(|(_, group)| group);
    let (names, loss): (BTreeSet<&str>, _) = match export {
        Export::Game | Export::GltfParts => return None,
        Export::Gltf => (
            groups.map(|group| group.name.as_str()).collect(),
            "Whole objects are merged with the rest, unless each part is a node",
        ),
        Export::Vox => (groups.map(|group| group.name.as_str()).collect(), "Whole objects become loose voxels"),
        Export::Tiled => {
            let with_floors = groups.filter(|group| group.parts.iter().any(|(place, _)| place.slot == Slot::Floor));
            (
                with_floors.map(|group| group.name.as_str()).collect(),
                "Floors lie in tile layers, so they leave the groups of",
            )
        }
    };
    if names.is_empty() { None } else { Some(format!("{loss}: {}.", words::listed(&names, TILES_NAMED))) }
}

fn lost_data(export: Export, source: &MapWithArt<'_>) -> Option<String> {
    if export != Export::Vox {
        return None;
    }
    let map = source.map;
    let mut names: BTreeSet<&String> = map.entities().iter().map(|entity| &entity.kind).collect();
    names.extend(
        map.placed_sections().iter().flat_map(|placed| placed.properties.keys()).chain(map.properties().keys()),
    );
    if names.is_empty() {
        return None;
    }
    Some(format!("These entities and properties are not carried: {}.", words::listed(&names, TILES_NAMED)))
}

/// A mesh wears its tile's sprite only if the tile has no model.
fn has_unshown_sprite(export: Export, art: &Art) -> bool {
    let is_worn = matches!(export, Export::Gltf | Export::GltfParts) && art.is_only_flat();
    !is_worn && art.sprite(Orient::IDENTITY, 1).flat_row(0).is_some()
}

fn lost_fields(export: Export, source: &MapWithArt<'_>) -> Option<String> {
    let tiles = export.written_tiles(source);
    let rules_in_use: BTreeSet<String> = tiles.iter().flat_map(|&tile| rule_keys(source, tile)).collect();
    let is_used = |key: &str| match key {
        "material" => rules_in_use.contains("takes"),
        "sprite" => tiles.iter().any(|&tile| has_unshown_sprite(export, source.art(tile))),
        _ => rules_in_use.contains(key),
    };
    let fields = unwritten(Kind::Tile, export.written_fields());
    let lost: Vec<String> = fields.iter().filter(|field| is_used(field.key)).map(ToString::to_string).collect();
    if lost.is_empty() {
        return None;
    }
    Some(format!("These fields of its tiles are not carried: {}.", lost.join(", ")))
}

/// The keys that a map file has for a tile, which leaves out those with their usual values.
fn rule_keys(source: &MapWithArt<'_>, tile: TileId) -> Vec<String> {
    match serde_json::to_value(&source.map.tiles()[tile]) {
        Ok(serde_json::Value::Object(rules)) => rules.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}

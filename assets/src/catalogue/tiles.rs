//! Follows the references of tiles and sections, with placeholders for what is missing.

use std::sync::Arc;

use loftworks_mapgen::{Kit, Variety};
use loftworks_voxel::{Cell, Shape, Slot, Tile, Tileset, TilesetError};

use super::gather::Gathered;
use super::{Catalogue, TileInfo, rules};
use crate::Art;
use crate::document::TileEntry;
use crate::problem::{Fault, Spot};
use crate::reference::{ContentRef, Library};

/// A flat patch: easy to see, and in nobody's way whichever slot it is in.
const PLACEHOLDER_SHAPE: Shape = Shape::from_bits(0x0660);

pub(super) fn placeholder_art() -> Art {
    Art::from_shape(PLACEHOLDER_SHAPE, [255, 0, 220])
}

pub(super) fn resolve(
    all: &Gathered<'_>,
    previous: Option<&Catalogue>,
    kit: &mut Kit,
    faults: &mut Vec<Fault>,
) -> Library<TileInfo> {
    let mut tiles = Library::new("tile");
    for (name, entry, spot) in all.tiles.iter() {
        kit.add_tile(resolve_tile(all, name, entry, spot, faults));
        let mut variety = Variety::default();
        variety.spin = entry.spin;
        for variant in &entry.variants {
            match all.tiles.resolve(variant, || spot.key("variants"), faults) {
                Some(other) if other.slot != entry.slot => faults
                    .push(spot.key("variants").error(format!("the variant `{}` is in another slot", variant.name))),
                found => variety.variants.extend(found.map(|_| variant.name.clone())),
            }
        }
        if variety != Variety::default() {
            kit.variety.insert(name.clone(), variety);
        }

        let recipe = all.workshop.recipes.get(name).filter(|_| entry.art.is_some());
        let art = recipe.map(|recipe| Art::from_blueprint(all.workshop.blueprint(recipe, faults))).map(|art| {
            previous
                .and_then(|previous| previous.art(name))
                .filter(|old| old.looks_like(&art))
                .map_or_else(|| Arc::new(art), Arc::clone)
        });
        tiles.add(name, TileInfo { shape: entry.shape.name.clone(), art }, spot.clone(), faults);
    }
    tiles
}

fn resolve_tile(all: &Gathered<'_>, name: &str, entry: &TileEntry, spot: &Spot, faults: &mut Vec<Fault>) -> Tile {
    let shape = all.shapes.resolve(&entry.shape, || spot.key("shape"), faults).copied();
    let mut tile = Tile::new(name, entry.slot, shape.unwrap_or(PLACEHOLDER_SHAPE));
    let mut link = |field: &str, reference: &Option<ContentRef<TileEntry>>| {
        let reference = reference.as_ref()?;
        all.tiles.resolve(reference, || spot.key(field), faults).map(|_| reference.name.clone())
    };
    (tile.destroyed, tile.rubble, tile.opens) =
        (link("destroyed", &entry.destroyed), link("rubble", &entry.rubble), link("opens", &entry.opens));
    (tile.see_through, tile.foliage, tile.opening) = (entry.see_through, entry.foliage, entry.opening);
    (tile.supportive, tile.span, tile.anchored) = (entry.supportive, entry.span, entry.anchored);
    (tile.height, tile.passable, tile.cost, tile.ladder) = (entry.height, entry.passable, entry.cost, entry.ladder);
    tile.health = entry.health;
    tile.takes = entry
        .material
        .as_ref()
        .map(|material| rules::takes(all, material, &spot.key("material"), faults))
        .unwrap_or_default();
    tile.explosive = entry.explosive.as_ref().map(|blast| rules::blast(all, blast, &spot.key("explosive"), faults));
    if let Err(error @ TilesetError::TooLarge { field, .. }) = Tileset::check_limits(&tile) {
        faults.push(spot.key(field).error(error));
        (tile.span, tile.height) = (tile.span.min(Tile::MAX_SPAN), tile.height.min(Cell::HEIGHT as u8));
    }
    tile
}

pub(super) fn resolve_sections(all: &Gathered<'_>, kit: &mut Kit, faults: &mut Vec<Fault>) -> Library<()> {
    let mut sections = Library::new("section");
    for (name, document, spot) in all.sections.iter() {
        let section = &document.section;
        let in_legend = section
            .choices
            .iter()
            .zip(&document.symbols)
            .flat_map(|(choice, symbol)| choice.tiles.iter().map(move |tile| (tile, Some(symbol))));
        for (tile, symbol) in in_legend.chain(section.ground.iter().map(|ground| (ground, None))) {
            let at = || symbol.map_or_else(|| spot.key("ground"), |symbol| spot.key("legend").key(symbol));
            if all.tiles.resolve(&ContentRef::new(tile), at, faults).is_none() {
                let mut placeholder = Tile::new(tile, Slot::Object, PLACEHOLDER_SHAPE);
                (placeholder.anchored, placeholder.supportive) = (true, true);
                kit.add_tile(placeholder);
            }
        }
        kit.sections.insert(name.clone(), Arc::clone(section));
        sections.add(name, (), spot.clone(), faults);
    }
    sections
}

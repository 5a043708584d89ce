//! Follows the references of tiles, sections and scatter, with placeholders for what is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_mapgen::{Kit, Variety};
use loftworks_voxel::{Cell, Shape, Slot, Tile, Tileset, TilesetError};

use super::gather::Gathered;
use super::{TileInfo, rules, sprites};
use crate::Art;
use crate::art::Drawing;
use crate::document::{Document, TileEntry, folder_of};
use crate::problem::{Fault, Spot};
use crate::project::Source;
use crate::reference::ContentRef;

/// A flat patch: easy to see, and in nobody's way whichever slot it is in.
const PLACEHOLDER_SHAPE: Shape = Shape::from_bits(0x0660);

pub(super) fn placeholder_art() -> Art {
    Art::from_shape(PLACEHOLDER_SHAPE, [255, 0, 220])
}

/// Each tile's art, and what is wrong with the recipes.
#[derive(Debug, Default)]
pub(super) struct Gallery {
    drawings: BTreeMap<String, Arc<Drawing>>,
    flats: BTreeMap<String, Arc<Art>>,
    pub faults: Vec<Fault>,
    /// The files that it was made from.
    documents: Vec<Arc<Document>>,
}

impl Gallery {
    /// The previous one if no tile or art file has changed, and otherwise as much of it as looks the same.
    pub fn new(all: &Gathered<'_>, sources: &BTreeMap<String, Source>, previous: Option<&Arc<Self>>) -> Arc<Self> {
        // A flat sprite's stand-in is made from its tile's shape.
        let has_flats = all.tiles.iter().any(|(_, entry, _)| entry.sprite.is_some());
        let matters = |folder| matches!(folder, "art" | "tiles") || (has_flats && folder == "shapes");
        let files = sources.iter().filter(|(file, _)| matters(folder_of(file)));
        let documents: Vec<_> = files.filter_map(|(_, source)| source.document.clone()).collect();
        let is_current = |old: &&Arc<Self>| old.documents.iter().map(Arc::as_ptr).eq(documents.iter().map(Arc::as_ptr));
        if let Some(current) = previous.filter(is_current) {
            return Arc::clone(current);
        }
        let mut faults = Vec::new();
        let draw = |name: &String| {
            let earlier = previous.and_then(|previous| previous.drawings.get(name));
            let drawing = all.workshop.draw(all.workshop.recipes.get(name)?, Art::from_blueprint, earlier, &mut faults);
            Some((name.clone(), drawing))
        };
        let names = all.tiles.iter().filter(|(_, entry, _)| entry.art.is_some()).map(|(name, ..)| name);
        let drawings: BTreeMap<String, Arc<Drawing>> = names.filter_map(draw).collect();
        let cut = |(name, entry, spot): (&String, &&TileEntry, &Spot)| {
            let (sprite, drawn) = (entry.sprite.as_ref()?, drawings.get(name).map(|drawing| Arc::clone(&drawing.art)));
            let art = sprites::flat_art(all, (entry, sprite), drawn, &spot.key("sprite"), &mut faults);
            Some((name.clone(), art.or_equal(previous.and_then(|previous| previous.flats.get(name)))))
        };
        let flats = all.tiles.iter().filter_map(cut).collect();
        Arc::new(Self { drawings, flats, faults, documents })
    }

    pub fn art(&self, tile: &str) -> Option<&Arc<Art>> {
        self.flats.get(tile).or_else(|| self.drawings.get(tile).map(|drawing| &drawing.art))
    }
}

pub(super) fn resolve(all: &Gathered<'_>, kit: &mut Kit, faults: &mut Vec<Fault>) -> BTreeMap<String, TileInfo> {
    let (mut tiles, mut infos, takes) = (Vec::new(), Vec::new(), rules::takes(all, faults));
    let stages: BTreeSet<&str> = all
        .tiles
        .iter()
        .flat_map(|(_, entry, _)| [&entry.destroyed, &entry.rubble])
        .flatten()
        .map(|stage| stage.name.as_str())
        .collect();
    for (name, entry, spot) in all.tiles.iter() {
        let mut tile = resolve_tile(all, name, entry, spot, faults);
        if let Some(ContentRef { name: material, .. }) = &entry.material {
            all.materials.resolve(material, || spot.key("material"), faults);
            tile.takes =
                all.materials.entry(material).map(|(material, ..)| takes[material].clone()).unwrap_or_default();
        }
        // A heap that ends a chain is still a heap after it has fallen.
        if tile.slot == Slot::Object && tile.destroyed.is_none() && tile.is_passable() && stages.contains(name.as_str())
        {
            tile.rubble.get_or_insert_with(|| name.clone());
        }
        tiles.push((name.clone(), tile));
        let mut variety = Variety::default();
        variety.spin = entry.spin;
        for (index, variant) in entry.variants.iter().enumerate() {
            let at = || spot.key("variants").key(index);
            match all.tiles.resolve(&variant.name, at, faults) {
                Some(other) if other.slot != entry.slot => {
                    let fault = at().error(format!("the variant `{}` is in another slot", variant.name));
                    faults.push(fault.with_value("Drop the variant", None));
                }
                _ => variety.variants.extend(all.tiles.entry(&variant.name).map(|(name, ..)| name.clone())),
            }
        }
        if variety != Variety::default() {
            kit.variety.insert(name.clone(), variety);
        }
        let sprite = entry.sprite.as_ref().map(|sprite| {
            (sprite.file.clone(), [sprite.at.into(), sprite.size.map_or(crate::Sprite::SIZE, Into::into)])
        });
        let first_step = entry.art.as_ref().and_then(|art| art.trim().lines().next());
        let vox_step = first_step.filter(|step| step.starts_with("vox ")).map(|step| step.trim().to_owned());
        infos.push((
            name.clone(),
            TileInfo { shape: entry.shape.name.clone(), tags: entry.tags.clone(), sprite, vox_step },
        ));
    }
    kit.tiles = tiles.into_iter().collect();
    infos.into_iter().collect()
}

fn resolve_tile(all: &Gathered<'_>, name: &str, entry: &TileEntry, spot: &Spot, faults: &mut Vec<Fault>) -> Tile {
    let shape = all.shapes.resolve(&entry.shape.name, || spot.key("shape"), faults).copied();
    let mut tile = Tile::new(name, entry.slot, shape.unwrap_or(PLACEHOLDER_SHAPE));
    let mut link = |field: &str, reference: &Option<ContentRef<TileEntry>>| {
        let reference = reference.as_ref()?;
        all.tiles
            .resolve(&reference.name, || spot.key(field), faults)
            .and(all.tiles.entry(&reference.name))
            .map(|(name, ..)| name.clone())
    };
    (tile.destroyed, tile.rubble, tile.opens) =
        (link("destroyed", &entry.destroyed), link("rubble", &entry.rubble), link("opens", &entry.opens));
    (tile.see_through, tile.foliage, tile.opening) = (entry.see_through, entry.foliage, entry.opening);
    (tile.supportive, tile.span, tile.anchored) = (entry.supportive, entry.span, entry.anchored);
    (tile.height, tile.passable, tile.cost, tile.ladder) = (entry.height, entry.passable, entry.cost, entry.ladder);
    tile.health = entry.health;
    tile.explosive = entry.explosive.as_ref().map(|blast| rules::blast(all, blast, &spot.key("explosive"), faults));
    if let Err(error @ TilesetError::TooLarge { field, max, .. }) = Tileset::check_limits(&tile) {
        faults.push(spot.key(field).error(error).with_value("Use the largest", Some(max.into())));
        (tile.span, tile.height) = (tile.span.min(Tile::MAX_SPAN), tile.height.min(Cell::HEIGHT as u8));
    }
    tile
}

pub(super) fn resolve_sections(all: &Gathered<'_>, kit: &mut Kit, faults: &mut Vec<Fault>) {
    for (name, document, spot) in all.sections.iter() {
        let (written, mut section) = (&document.section, Arc::clone(&document.section));
        let in_legend = written
            .choices
            .iter()
            .zip(&document.symbols)
            .flat_map(|(choice, symbol)| choice.tiles.iter().map(move |tile| (tile, Some(symbol))));
        for (tile, symbol) in in_legend.chain(written.ground.iter().map(|ground| (ground, None))) {
            let at = || symbol.map_or_else(|| spot.key("ground"), |symbol| spot.key("legend").key(symbol));
            match all.tiles.entry(tile) {
                Some((current, ..)) if current != tile => Arc::make_mut(&mut section).replace_tile(tile, current),
                Some(_) => {}
                None => add_placeholder(all, tile, at(), kit, faults),
            }
        }
        kit.sections.insert(name.clone(), section);
    }
}

/// A location goes on making maps while its decoration is missing.
pub(super) fn resolve_scatter(all: &Gathered<'_>, kit: &mut Kit, faults: &mut Vec<Fault>) {
    for (_, entry, spot) in all.locations.iter() {
        for (row, scatter) in entry.location.scatter.iter().enumerate() {
            for (key, tiles) in [("tiles", &scatter.tiles), ("on", &scatter.on)] {
                for (index, tile) in tiles.iter().enumerate().filter(|(_, tile)| all.tiles.get(tile).is_none()) {
                    add_placeholder(all, tile, spot.key("scatter").key(row).key(key).key(index), kit, faults);
                }
            }
        }
    }
}

fn add_placeholder(all: &Gathered<'_>, name: &str, spot: Spot, kit: &mut Kit, faults: &mut Vec<Fault>) {
    all.tiles.resolve(name, || spot, faults);
    kit.add_tile(placeholder_tile(name));
}

pub(super) fn placeholder_tile(name: &str) -> Tile {
    let mut placeholder = Tile::new(name, Slot::Object, PLACEHOLDER_SHAPE);
    (placeholder.anchored, placeholder.supportive) = (true, true);
    placeholder
}

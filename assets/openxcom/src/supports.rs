//! Gives imported tiles, which come in anchored, the support flags under which their maps stand and can fall.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Catalogue, Edit, Kind, Project};
use loftworks_mapgen::{Entry, Generator, Location, Storey, StoreyKind};
use loftworks_voxel::{Map, Seed, Size, Slot, Tile};
use rayon::prelude::*;

use crate::Error;
use crate::import::BARRIER;
use crate::names::IMPORTED;

/// Maps of each location that must stand too, since tunnels and craft change their sections.
const SAMPLES: u64 = 12;

/// New flags for the imported tiles that are anchored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Supports {
    /// Sets them, as one step to undo.
    pub edit: Edit,
    /// How many tiles can now fall.
    pub freed: usize,
    /// The tiles that stay anchored, since somewhere nothing could hold them up.
    pub anchored: Vec<String>,
}

impl std::fmt::Display for Supports {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.freed, self.anchored.len()) {
            (0, 0) => f.write_str("No imported tile is anchored."),
            (freed, anchored) => {
                write!(f, "Tiles that can now fall: {freed}. Still anchored, since nothing holds them up: {anchored}.")
            }
        }
    }
}

/// The sections that a script may stack above the ground.
fn stacked(location: &Location) -> BTreeSet<&str> {
    let mut sections = BTreeSet::new();
    for command in &location.script {
        for layer in command.vertical_levels.iter().filter(|layer| layer.kind != StoreyKind::Ground) {
            let own = [String::new()];
            let listed = [layer.terrain.as_slice(), &command.terrain, &own].into_iter().find(|list| !list.is_empty());
            for terrain in listed.unwrap_or_default() {
                let rows = (0..).zip(location.table.iter().filter(|row| row.terrain == *terrain));
                let drawn = rows.filter(|&(position, row)| may_draw(layer, position, row));
                sections.extend(drawn.map(|(_, row)| row.section.as_str()));
            }
        }
    }
    sections
}

/// Whether a layer of a stack may draw the row at this position in its terrain.
fn may_draw(layer: &Storey, position: i32, row: &Entry) -> bool {
    if !layer.blocks.is_empty() {
        return layer.blocks.contains(&position);
    }
    let groups = |groups: &[i32]| if groups.is_empty() { vec![0] } else { groups.to_vec() };
    groups(&row.groups).iter().any(|group| groups(&layer.groups).contains(group))
}

/// The same parts a level higher, with nothing under them.
fn lifted(map: &Map) -> Option<Map> {
    let size = map.size();
    let mut lifted = Map::new(Size::new(size.width(), size.depth(), size.levels() + 1).ok()?, map.tiles().clone());
    for (place, part) in map.parts() {
        lifted.set(place.cell.above().at(place.slot), Some(part));
    }
    Some(lifted)
}

fn maps_that_must_stand(catalogue: &Catalogue) -> Vec<Map> {
    let locations: Vec<_> = catalogue.locations().filter_map(|name| catalogue.location(name).ok()).collect();
    let stacked: BTreeSet<&str> = locations.iter().flat_map(|one| stacked(one.location())).collect();
    let section = |name: &String| {
        let map = catalogue.section_map(name, Seed(0)).ok()?;
        if stacked.contains(name.as_str()) { lifted(&map) } else { Some(map) }
    };
    let samples =
        |generator: &Generator| (0..SAMPLES).filter_map(|seed| generator.generate(Seed(seed)).ok()).collect::<Vec<_>>();
    catalogue.sections().filter_map(section).chain(locations.iter().flat_map(|one| samples(one))).collect()
}

/// Frees every imported tile, and then widens the span of whatever floats, or failing that anchors it again.
pub fn infer_supports(project: &Project) -> Result<Supports, Error> {
    let catalogue = project.sound_catalogue()?;
    let mut tiles = freed_tiles(catalogue);
    if !tiles.is_empty() {
        make_stand(&mut tiles, maps_that_must_stand(catalogue));
    }
    pass_to_successors(&mut tiles);
    let (anchored, freed): (Vec<&Tile>, Vec<&Tile>) = tiles.values().partition(|tile| tile.anchored);
    let mut edits = Vec::new();
    for tile in &freed {
        edits.push(Edit::unset(Kind::Tile.named(&tile.name), "anchored"));
        if tile.span > 0 {
            edits.push(Edit::set(Kind::Tile.named(&tile.name), "span", tile.span));
        }
    }
    Ok(Supports {
        edit: Edit::Many("Infer supports".into(), edits),
        freed: freed.len(),
        anchored: anchored.into_iter().map(|tile| tile.name.clone()).collect(),
    })
}

/// A copy of each imported tile that is anchored, without its anchor.
fn freed_tiles(catalogue: &Catalogue) -> BTreeMap<String, Tile> {
    let mut tiles = BTreeMap::new();
    for tile in catalogue.kit().tiles.values() {
        let is_imported = tile.name != BARRIER && catalogue.tags(&tile.name).iter().any(|tag| tag == IMPORTED);
        if is_imported && tile.anchored {
            let mut freed = tile.clone();
            freed.anchored = false;
            if freed.slot == Slot::Floor {
                freed.span = freed.span.max(2);
            }
            tiles.insert(tile.name.clone(), freed);
        }
    }
    tiles
}

fn make_stand(tiles: &mut BTreeMap<String, Tile>, mut maps: Vec<Map>) {
    while !maps.is_empty() {
        let steps = TaskSteps::of("Finding what floats", maps.len());
        let (unsound, floating): (Vec<Map>, Vec<Vec<String>>) =
            maps.into_par_iter().inspect(|_| steps.take()).filter_map(|map| lowest_floating(&map, tiles)).unzip();
        maps = unsound;
        for name in floating.into_iter().flatten().collect::<BTreeSet<_>>() {
            let Some(tile) = tiles.get_mut(&name) else { continue };
            if tile.span < Tile::MAX_SPAN {
                tile.span += 1;
            } else {
                tile.anchored = true;
            }
        }
    }
}

/// The map with these tiles, and those of them that float lowest, if any float. What is above may stand on them.
fn lowest_floating(map: &Map, tiles: &BTreeMap<String, Tile>) -> Option<(Map, Vec<String>)> {
    let map = map.with_tiles(|name| tiles.get(name).cloned()).ok()?;
    let named = map.floating().into_iter().filter_map(|place| Some((place.cell.z, map.tile(place)?.name.clone())));
    let floating: BTreeSet<_> = named.filter(|(_, name)| tiles.contains_key(name)).collect();
    let lowest = floating.first()?.0;
    let names = floating.into_iter().filter(|(level, _)| *level == lowest).map(|(_, name)| name).collect();
    Some((map, names))
}

/// A part stands as well open or damaged as it did before.
fn pass_to_successors(tiles: &mut BTreeMap<String, Tile>) {
    let mut pending: Vec<Tile> = tiles.values().cloned().collect();
    while let Some(tile) = pending.pop() {
        for (_, name) in tile.successors() {
            let Some(next) = tiles.get_mut(name) else { continue };
            let is_weaker = next.span < tile.span || (tile.anchored && !next.anchored);
            if next.slot == tile.slot && is_weaker {
                next.span = next.span.max(tile.span);
                next.anchored = next.anchored || tile.anchored;
                pending.push(next.clone());
            }
        }
    }
}

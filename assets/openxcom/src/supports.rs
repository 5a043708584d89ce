//! Gives imported tiles, which come in anchored, the support flags under which their maps stand and can fall.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::{Catalogue, Edit, Kind, Project};
use loftworks_mapgen::{Generator, Location, StoreyKind};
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
        for storey in command.vertical_levels.iter().filter(|storey| storey.kind != StoreyKind::Ground) {
            let own = [String::new()];
            let listed = [storey.terrain.as_slice(), &command.terrain, &own].into_iter().find(|list| !list.is_empty());
            for terrain in listed.unwrap_or_default() {
                let groups = |groups: &[i32]| if groups.is_empty() { vec![0] } else { groups.to_vec() };
                let rows = (0..).zip(location.table.iter().filter(|row| row.terrain == *terrain));
                let drawn = rows.filter(|(position, row)| match storey.blocks.is_empty() {
                    true => groups(&row.groups).iter().any(|group| groups(&storey.groups).contains(group)),
                    false => storey.blocks.contains(position),
                });
                sections.extend(drawn.map(|(_, row)| row.section.as_str()));
            }
        }
    }
    sections
}

/// The same parts a level higher, with nothing under them.
fn lifted(map: &Map) -> Option<Map> {
    let size = map.size();
    let mut lifted = Map::new(Size::new(size.width(), size.depth(), size.levels() + 1).ok()?, map.tiles().clone());
    map.parts().for_each(|(place, part)| _ = lifted.set(place.cell.above().at(place.slot), Some(part)));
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
    let is_imported =
        |tile: &&Tile| tile.name != BARRIER && catalogue.tags(&tile.name).iter().any(|tag| tag == IMPORTED);
    let free = |tile: &Tile| {
        let mut tile = tile.clone();
        (tile.anchored, tile.span) = (false, tile.span.max(if tile.slot == Slot::Floor { 2 } else { 0 }));
        (tile.name.clone(), tile)
    };
    let anchored = catalogue.kit().tiles.values().filter(|tile| tile.anchored);
    let mut tiles: BTreeMap<String, Tile> = anchored.filter(is_imported).map(free).collect();
    let mut maps = if tiles.is_empty() { Vec::new() } else { maps_that_must_stand(catalogue) };
    while !maps.is_empty() {
        // Only the lowest are mended, since what is above may stand on them.
        let lowest_floating = |map: Map| {
            let map = map.with_tiles(|name| tiles.get(name).cloned()).ok()?;
            let named =
                map.floating().into_iter().filter_map(|place| Some((place.cell.z, map.tile(place)?.name.clone())));
            let floating: BTreeSet<_> = named.filter(|(_, name)| tiles.contains_key(name)).collect();
            let level = floating.first()?.0;
            let names: Vec<String> = floating.into_iter().filter(|(z, _)| *z == level).map(|(_, name)| name).collect();
            Some((map, names))
        };
        let floating: Vec<Vec<String>>;
        (maps, floating) = maps.into_par_iter().filter_map(lowest_floating).unzip();
        for name in floating.into_iter().flatten().collect::<BTreeSet<_>>() {
            let Some(tile) = tiles.get_mut(&name) else { continue };
            if tile.span < Tile::MAX_SPAN { tile.span += 1 } else { tile.anchored = true }
        }
    }
    // A part stands as well open or damaged as it did before.
    let mut pending: Vec<Tile> = tiles.values().cloned().collect();
    while let Some(tile) = pending.pop() {
        for (_, name) in tile.successors() {
            let is_weaker = |next: &&mut Tile| {
                next.slot == tile.slot && (next.span < tile.span || (tile.anchored && !next.anchored))
            };
            if let Some(next) = tiles.get_mut(name).filter(is_weaker) {
                (next.span, next.anchored) = (next.span.max(tile.span), next.anchored || tile.anchored);
                pending.push(next.clone());
            }
        }
    }
    let (anchored, freed): (Vec<&Tile>, Vec<&Tile>) = tiles.values().partition(|tile| tile.anchored);
    let edits = freed.iter().flat_map(|tile| {
        let subject = Kind::Tile.named(&tile.name);
        let span = (tile.span > 0).then(|| Edit::set(subject.clone(), "span", tile.span));
        [Edit::unset(subject, "anchored")].into_iter().chain(span)
    });
    Ok(Supports {
        edit: Edit::Many("Infer supports".into(), edits.collect()),
        freed: freed.len(),
        anchored: anchored.into_iter().map(|tile| tile.name.clone()).collect(),
    })
}

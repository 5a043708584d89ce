//! Moves a section's parts from six slots to the game's four.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loftworks_assets::Project;
use loftworks_mapgen::{Kit, PrefabKind, Section};
use loftworks_voxel::{Cell, Map, Orient, Part, Place, Seed, Side, Size, Slot};

use crate::Records;
use crate::formats::Block;
use crate::import::BARRIER;
use crate::notes::Notes;

/// A tile as one record would hold it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TurnedTile {
    pub tile: String,
    pub orient: Orient,
}

impl TurnedTile {
    pub fn unturned(tile: &str) -> Self {
        Self { tile: tile.to_owned(), orient: Orient::IDENTITY }
    }
}

/// A section with one tile for each choice and none of its variants, since each would take a record, turned as a whole.
pub(super) fn fixed_map(kit: &Kit, written: &Arc<Section>, turn: Orient, notes: &mut Notes) -> Option<Map> {
    note_prefabs_and_themes(kit, written, notes);
    let section = &kit.flattened(written, Seed(0));
    let mut plain = section.clone();
    let is_fixed =
        |choice: usize| section.choices.get(choice).is_some_and(|choice| choice.turn.is_some() || choice.exact);
    let fixed: BTreeSet<Place> =
        section.parts.iter().filter(|&&(_, choice)| is_fixed(choice)).map(|&(place, _)| place).collect();
    for choice in &mut plain.choices {
        let is_random = choice.tiles.len() > 1 || choice.chance < 100 || choice.spin;
        if is_random {
            notes.add("generator", "blocks are the same on every map, so props are rolled once in", &section.name);
        }
        choice.tiles.truncate(1);
        for tile in &mut choice.tiles {
            *tile = kit.unpainted(tile).to_owned();
        }
        choice.spin = false;
    }
    let mut alone = Kit::default();
    alone.tiles =
        kit.tileset(plain.tile_names()).ok()?.iter().map(|(_, tile)| (tile.name.clone(), tile.clone())).collect();
    alone.add_section(plain);
    let map = alone.section_map(&section.name, &mut Seed(0).dice("export"))?;
    let extent = map.size().vector().truncate();
    let levels = map.size().levels();
    let mut turned =
        Map::new(Size::new(turn.extent(extent).x, turn.extent(extent).y, levels).ok()?, map.tiles().clone());
    let moved = |cell: Cell| Cell::from(turn.square(cell.vector(), extent));
    for (place, part) in map.parts() {
        // What the generator would spin looks right any way round, so one record will do.
        let spins = place.slot.side().is_none()
            && !fixed.contains(&place)
            && kit.variety.get(&map.tiles()[part.tile].name).is_some_and(|one| one.spin);
        let orient = if spins { Orient::IDENTITY } else { part.orient.then(turn) };
        turned.set(moved(place.cell).at(turn.slot(place.slot)), Some(Part::new(part.tile, orient)));
    }
    turned.markers = map.markers.iter().map(|marker| marker.moved(moved(marker.cell), turn)).collect();
    Some(turned)
}

/// One module of the floor that a map has most of under its walkers.
pub(super) fn bare_ground(map: &Map) -> Option<Map> {
    let mut counts = BTreeMap::new();
    for (_, part) in
        map.parts().filter(|(place, _)| place.slot == Slot::Floor && place.cell.z == 0 && map.can_stand(place.cell))
    {
        *counts.entry(part.tile).or_insert(0) += 1;
    }
    let (tile, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let mut bare = Map::new(Size::new(Block::MODULE, Block::MODULE, 1).ok()?, map.tiles().clone());
    for cell in bare.size().cells() {
        bare.set(cell.at(Slot::Floor), Some(Part::new(tile, Orient::IDENTITY)));
    }
    Some(bare)
}

fn note_prefabs_and_themes(kit: &Kit, section: &Section, notes: &mut Notes) {
    if !section.placed.is_empty() {
        notes.add(
            "generator",
            "blocks hold no prefabs, so each `place` is rolled once and becomes parts, in",
            &section.name,
        );
    }
    if section.has_derived_parts() {
        let message = "blocks hold only parts, so each `building` and the `terrain` become parts, with no blends at its seams, in";
        notes.add("generator", message, &section.name);
    }
    if section.terrain.level > 0 {
        let message = "the game lays every block on level 0, so ground that can be dug stands above its neighbours' in";
        notes.add("generator", message, &section.name);
    }
    if !section.themes.is_empty() {
        notes.add("generator", "a block has one look, so `themes` are left out of", &section.name);
    }
    let repaints = |name: &String| kit.themes.get(name).is_some_and(|theme| !theme.paints.is_empty());
    let prefabs = kit.prefabs_within(section);
    for one in prefabs.iter().map(|prefab| &***prefab).chain([section]) {
        let mut themes = one.placed.iter().flat_map(|placement| &placement.themes).chain(&one.themes);
        if themes.any(repaints) || one.tile_names().any(|tile| kit.unpainted(tile) != tile) {
            notes.add("generator", "each colour would take records of its own, so `paints` are left out of", &one.name);
        }
        if matches!(one.prefab, Some(PrefabKind::Whole { .. })) {
            notes.add("tiles", "the game has no `whole` objects, so each part breaks by itself in", &one.name);
        }
    }
}

/// The tiles that some sections hold as blocks.
pub(crate) fn placed_tiles<'a>(
    project: &Project,
    records: &Records,
    sections: impl Iterator<Item = &'a str>,
) -> BTreeSet<TurnedTile> {
    let kit = project.catalogue().kit();
    let mut notes = Notes::default();
    let mut tiles = BTreeSet::new();
    for section in sections.filter_map(|name| kit.sections.get(name)) {
        if let Some(map) = fixed_map(kit, section, Orient::IDENTITY, &mut notes) {
            tiles.extend(in_game_slots(&map, &section.name, project, records, &mut notes).into_values());
        }
    }
    tiles
}

/// An east or south wall becomes its neighbour's west or north wall, or else an object that bars that side. A wall of
/// the mod's that has been turned becomes its set's own.
pub(super) fn in_game_slots(
    map: &Map,
    name: &str,
    project: &Project,
    records: &Records,
    notes: &mut Notes,
) -> BTreeMap<Place, TurnedTile> {
    let is_object = |turned: &TurnedTile| {
        turned.orient == Orient::IDENTITY
            && records.find(project, &turned.tile).is_some_and(|found| found.record().slot() == Slot::Object)
    };
    let mut placed = in_four_slots(map, name, is_object, notes);
    for (place, turned) in &mut placed {
        if let Some(own) = records.own_wall(project, &turned.tile, turned.orient, place.slot) {
            *turned = TurnedTile::unturned(&own);
        }
    }
    placed
}

/// `is_object` tells the tiles that came from the game as objects that bar a side.
pub(super) fn in_four_slots(
    map: &Map,
    name: &str,
    is_object: impl Fn(&TurnedTile) -> bool,
    notes: &mut Notes,
) -> BTreeMap<Place, TurnedTile> {
    let turned_tile = |part: Part| TurnedTile { tile: map.tiles()[part.tile].name.clone(), orient: part.orient };
    let is_ladder = |place: Place| map.tile(place).is_some_and(|tile| tile.ladder);
    // In the game a ladder leads only to a cell with no floor, and a hatch would be a lift.
    let is_hatch = |place: Place| {
        let below = Cell { z: place.cell.z - 1, ..place.cell };
        let is_over_a_ladder = || Slot::ALL.into_iter().any(|slot| slot != Slot::Floor && is_ladder(below.at(slot)));
        place.slot == Slot::Floor && is_ladder(place) && is_over_a_ladder()
    };
    let parts = map
        .parts()
        .filter(|&(place, _)| !is_hatch(place))
        .map(|(place, part)| (place, turned_tile(part)))
        .filter(|(_, turned_tile)| turned_tile.tile != BARRIER);
    let is_near_wall = |place: &Place| matches!(place.slot.side(), Some(Side::East | Side::South));
    let (near_walls, mut placed): (BTreeMap<_, _>, _) = parts.partition(|(place, _)| is_near_wall(place));
    for (place, turned_tile) in near_walls {
        let side = place.slot.side().unwrap_or(Side::East);
        let across = place.cell.beside(side).at(side.opposite().slot());
        let object = place.cell.at(Slot::Object);
        let can_cross = !is_ladder(place) && map.size().contains(across.cell) && !placed.contains_key(&across);
        let has_object = placed.contains_key(&object);
        if can_cross && (!is_object(&turned_tile) || has_object) {
            // Turned round, it shares the record of a wall drawn on that side. One that slopes must be mirrored.
            let turned = Orient::turn(2);
            let mirrored = Orient::new(if side == Side::East { 0 } else { 2 }, true);
            let is_even = turned.shape(map.shape(place)) == mirrored.shape(map.shape(place));
            let orient = turned_tile.orient.then(if is_even { turned } else { mirrored });
            placed.insert(across, TurnedTile { orient, ..turned_tile });
        } else if has_object {
            notes.add("walls", "the game has no slot left for these, so they are left out", format!("{name} {place}"));
        } else {
            placed.insert(object, turned_tile);
        }
    }
    placed
}

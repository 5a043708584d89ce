//! What can be wrong with terrain, buildings and stairs.

use loftworks_mapgen::{Kit, Section, ShortfallKind, Terrain};
use loftworks_voxel::{Cell, Map, Place, Side, Slot};

use super::sections::{CheckedSection, Reachability};
use crate::document::Definition;
use crate::problem::RawProblem;

/// One for each sort of shortfall in its terrain and in each building. What floats has a check of its own.
pub(super) fn shortfalls(kit: &Kit, definition: &Definition, section: &Section) -> Vec<RawProblem> {
    let mut shortfalls = kit.shortfalls(section);
    shortfalls.retain(|(_, shortfall)| shortfall.kind != ShortfallKind::Unsupported);
    let mut problems = Vec::new();
    while let Some((building, first)) = shortfalls.first().cloned() {
        let more =
            shortfalls.extract_if(.., |(other, shortfall)| *other == building && shortfall.kind == first.kind).count()
                - 1;
        let more = if more > 0 { format!(" (and {more} more)") } else { String::new() };
        let at = match building {
            Some(index) => definition.path().key("building").index(index),
            None => definition.path().key("terrain"),
        };
        problems.push(RawProblem {
            cell: Some(first.cell),
            ..at.warning(format!("at {}, {}{more}", first.cell, first.kind))
        });
    }
    problems
}

/// A section's own buildings level the ground under them, but a prefab's cannot.
pub(super) fn prefabs_on_uneven_ground(kit: &Kit, definition: &Definition, section: &Section) -> Vec<RawProblem> {
    if section.terrain.is_empty() {
        return Vec::new();
    }
    let mut problems = Vec::new();
    for (index, placement) in section.placed.iter().enumerate() {
        let mut prefabs = placement.any.iter().flat_map(|word| kit.prefabs_called(word));
        let Some(house) = prefabs.find(|prefab| !prefab.buildings.is_empty()) else { continue };
        let rooms = house.buildings.iter().flat_map(|building| &building.rooms);
        let own = rooms.flat_map(|room| room.cells().cells());
        let mut cells = own.map(|cell| placement.at + placement.orient.square(cell.vector(), house.size.into()));
        if let Some(cell) = cells.find(|cell| section.terrain.height([cell.x, cell.y]) > cell.z * Terrain::STEPS) {
            let message = format!("at {cell}, the ground rises into a room of `{}`: flatten it", house.name);
            let problem = definition.path().key("place").index(index).warning(message);
            problems.push(RawProblem { cell: Some(cell), ..problem });
        }
    }
    problems
}

/// A room counts as reached if any of its cells is, on each storey. Furniture may shut off the rest.
pub(super) fn unreachable_rooms(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let map = &checked.map;
    let mut reachability = Reachability::default();
    let mut cut_off = Vec::new();
    for building in &checked.section.buildings {
        for (index, room) in building.rooms.iter().enumerate() {
            let is_own = |cell: &Cell| building.room_at(*cell) == Some(index) && map.can_stand(*cell);
            let cells: Vec<Cell> = room.cells().cells().filter(is_own).collect();
            for storey in cells.chunk_by(|one, next| one.z == next.z) {
                if !storey.iter().any(|&cell| reachability.reaches(checked, cell)) {
                    cut_off.push(storey[storey.len() / 2]);
                }
            }
        }
    }
    let cell = *cut_off.first()?;
    let message = format!("no unit can walk into the room at {cell}: give it a door or stairs");
    Some(checked.warning(cell, None, message, cut_off.len()))
}

/// The upper half of stairs that are drawn by hand is known by the lower half beside it.
pub(super) fn stairs_to_nowhere(checked: &CheckedSection<'_>) -> Option<RawProblem> {
    let map = &checked.map;
    let height = |cell: Cell| if map.can_stand(cell) { map.standing_height(cell) } else { 0 };
    let is_under_ceiling = |cell: &Cell| {
        let is_upper_half = height(*cell) == 16 && Side::ALL.iter().any(|&side| height(cell.beside(side)) == 8);
        is_upper_half && map.part(cell.above().at(Slot::Floor)).is_some()
    };
    let painted = checked.section.parts.iter().filter(|(place, _)| place.slot == Slot::Object);
    let of_buildings =
        checked.section.buildings.iter().flat_map(|building| &building.stairs).map(|stairs| stairs.cells()[1]);
    let tops = painted
        .map(|(place, _)| place.cell)
        .filter(is_under_ceiling)
        .chain(of_buildings.filter(|&cell| height(cell) > 0));
    let places: Vec<Place> = tops.filter(|&cell| !leads_up(map, cell)).map(|cell| cell.at(Slot::Object)).collect();
    checked.about_parts(&places, "leads nowhere: stairs need a hole above them, and a floor beyond that")
}

fn leads_up(map: &Map, cell: Cell) -> bool {
    map.steps(cell).iter().any(|step| step.to.z > cell.z)
}

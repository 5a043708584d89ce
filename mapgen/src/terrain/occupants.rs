//! What sections have put on a map's ground, and whether a bank or a path may take its place.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Map, Slot, Tile};

use super::{Column, Landscape};

/// A floor that is slower to cross is taken for water.
const DEAREST_DRY_FLOOR: u8 = 6;

/// From the least in the way to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occupant {
    /// Nothing, or what can be walked through.
    Nothing,
    /// A painted floor.
    Paving,
    /// A hedge, or a crop in its bed.
    Growth,
    /// Water, a solid object, or part of a whole.
    Obstacle,
}

pub(super) struct Occupants {
    grouped: BTreeSet<Cell>,
}

impl Occupants {
    pub fn new(map: &Map) -> Self {
        Self { grouped: map.groups().iter().flat_map(|group| &group.parts).map(|(place, _)| place.cell).collect() }
    }

    /// What is in the cell on top of a column's ground, walls apart.
    pub fn of(&self, map: &Map, landscape: &Landscape<'_>, at: Column) -> Occupant {
        let cell = landscape.surface(at);
        let floor = map.tile(cell.at(Slot::Floor));
        let object = map.tile(cell.at(Slot::Object));
        let is_plain =
            |floor: &Tile| floor.is_passable() && floor.height == 0 && floor.walking_cost() <= DEAREST_DRY_FLOOR;
        let is_dry = floor.map_or_else(|| !landscape.is_water(at), is_plain);
        let gives_way =
            |object: &Tile| (object.foliage || object.is_passable()) && object.height == 0 && !object.supportive;
        if !is_dry || !object.is_none_or(gives_way) || (object.is_some() && self.grouped.contains(&cell)) {
            Occupant::Obstacle
        } else if object.is_some_and(|object| floor.is_some() || !object.is_passable()) || landscape.has_line(at) {
            Occupant::Growth
        } else if floor.is_some() {
            Occupant::Paving
        } else {
            Occupant::Nothing
        }
    }
}

/// Takes every part out of a cell.
pub(super) fn clear_cell(map: &mut Map, cell: Cell) {
    for (slot, ..) in map.tiles_in(cell) {
        map.set(cell.at(slot), None);
    }
}

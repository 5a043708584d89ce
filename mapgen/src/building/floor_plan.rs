//! Which cells a building has, and on which of their edges it has walls.

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Place, Side};

use super::{Building, Stairs};
use crate::terrain::Column;

pub(super) struct FloorPlan {
    /// Each cell's room. Rooms that are joined have one number.
    rooms: BTreeMap<Cell, usize>,
    /// The levels of each column's lowest floor and of its ceiling.
    pub spans: BTreeMap<Column, [i32; 2]>,
}

impl FloorPlan {
    pub fn new(building: &Building) -> Self {
        let mut rooms = BTreeMap::new();
        let mut numbers: Vec<usize> = Vec::new();
        for (index, room) in building.rooms.iter().enumerate() {
            let joined = building.rooms[..index].iter().position(|earlier| room.is_joined && earlier.touches(room));
            numbers.push(joined.map_or(index, |earlier| numbers[earlier]));
            rooms.extend(room.cells().cells().map(|cell| (cell, numbers[index])));
        }

        let mut spans: BTreeMap<Column, [i32; 2]> = BTreeMap::new();
        for cell in rooms.keys() {
            spans.entry([cell.x, cell.y]).or_insert([cell.z; 2])[1] = cell.z + 1;
        }
        // Nothing may float, so a room reaches up to any that is above it.
        for (&[x, y], &[bottom, top]) in &spans {
            for cell in (bottom + 1..top).map(|z| Cell::new(x, y, z)) {
                let below = rooms[&cell.below()];
                rooms.entry(cell).or_insert(below);
            }
        }
        Self { rooms, spans }
    }

    /// Level by level.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rooms.keys().copied()
    }

    pub fn cells_on(&self, z: i32) -> impl Iterator<Item = Cell> {
        let first = |z: i32| Cell::new(i32::MIN, i32::MIN, z);
        self.rooms.range(first(z)..first(z + 1)).map(|(&cell, _)| cell)
    }

    pub fn has(&self, cell: Cell) -> bool {
        self.rooms.contains_key(&cell)
    }

    pub fn are_one_room(&self, one: Cell, other: Cell) -> bool {
        self.has(one) && self.rooms.get(&one) == self.rooms.get(&other)
    }

    /// Where the wall on an edge stands, if it has one: in the building, and in the later of two rooms.
    pub fn wall_on(&self, cell: Cell, side: Side) -> Option<Place> {
        let across = cell.beside(side);
        match self.rooms.get(&cell).cmp(&self.rooms.get(&across)) {
            std::cmp::Ordering::Greater => Some(cell.at(side.slot())),
            std::cmp::Ordering::Less => Some(across.at(side.opposite().slot())),
            std::cmp::Ordering::Equal => None,
        }
    }

    /// Each wall's cell and side.
    pub fn walls(&self) -> impl Iterator<Item = (Cell, Side)> {
        let edges = self.cells().flat_map(|cell| Side::ALL.map(|side| (cell, side)));
        edges.filter(|&(cell, side)| self.wall_on(cell, side).is_some_and(|wall| wall.cell == cell))
    }

    /// The outer walls, in straight runs that each lie in one room, from the west or the north.
    pub fn outer_runs(&self) -> Vec<(Side, Vec<Cell>)> {
        let mut runs = Vec::new();
        for (first, side) in self.walls() {
            let along = side.turned(1).offset().abs();
            let is_in_run = |cell: &Cell| self.are_one_room(first, *cell) && !self.has(cell.beside(side));
            if is_in_run(&first) && !is_in_run(&(first + -along)) {
                runs.push((side, (0..).map(|cells| first + along * cells).take_while(is_in_run).collect()));
            }
        }
        runs
    }

    pub fn fits(&self, stairs: Stairs) -> bool {
        self.are_one_room(stairs.at, stairs.cells()[1])
    }

    pub fn has_landing(&self, stairs: Stairs) -> bool {
        self.are_one_room(stairs.cells()[1].above(), stairs.landing())
    }
}

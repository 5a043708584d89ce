//! Boxes of cells in a sketch: outlines, rooms, and what is copied, turned and pasted.

use glam::IVec3;
use loftworks_voxel::{Cell, Map, MarkerKind, Orient, Place, Side, Slot};

use super::Sketch;
use crate::{Choice, Kit};

/// A box of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellBox {
    low: Cell,
    high: Cell,
}

impl CellBox {
    /// The box with two cells at opposite corners.
    pub fn between(one: Cell, other: Cell) -> Self {
        Self { low: one.vector().min(other.vector()).into(), high: one.vector().max(other.vector()).into() }
    }

    /// Its lowest north-west cell.
    pub fn corner(self) -> Cell {
        self.low
    }

    /// Width, depth and levels.
    pub fn extent(self) -> IVec3 {
        self.high - self.low + 1
    }

    /// Whether a cell is in it.
    pub fn contains(self, cell: Cell) -> bool {
        self.low.vector().cmple(cell.vector()).all() && self.high.vector().cmpge(cell.vector()).all()
    }

    /// Its cells, level by level.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { low, high } = self;
        (low.z..=high.z)
            .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y, z))))
    }

    /// The places for walls round it, each inside its own cell.
    pub fn outline(self) -> impl Iterator<Item = Place> {
        self.cells().flat_map(move |cell| {
            Side::ALL
                .into_iter()
                .filter(move |&side| !self.contains(cell.beside(side)))
                .map(move |side| cell.at(side.slot()))
        })
    }
}

/// What a room is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room {
    /// Its walls.
    pub wall: Option<Choice>,
    /// Its floor.
    pub floor: Option<Choice>,
    /// The floor of the level above it.
    pub roof: Option<Choice>,
}

/// A copy of a box of cells, counted from its corner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    extent: IVec3,
    parts: Vec<(Place, Choice)>,
    markers: Vec<(Cell, MarkerKind)>,
}

impl Clip {
    /// The box that it would fill from a corner.
    pub fn block_at(&self, corner: Cell) -> CellBox {
        CellBox::between(corner, corner + (self.extent - 1))
    }

    /// Its parts as they would lie from a corner.
    pub fn parts_at(&self, corner: Cell) -> impl Iterator<Item = (Place, &Choice)> {
        self.parts.iter().map(move |(place, choice)| ((corner + place.cell.vector()).at(place.slot), choice))
    }

    /// The same, turned or mirrored with all its walls, stairs and markers.
    #[must_use]
    pub fn oriented(&self, orient: Orient, kit: &Kit) -> Self {
        let plan = self.extent.truncate();
        let moved = |cell: Cell| Cell::from(orient.square(cell.vector(), plan));
        let turned = |(place, choice): &(Place, Choice)| {
            let (slot, first) = (orient.slot(place.slot), choice.tiles.first());
            let home = first.and_then(|name| kit.tiles.get(name)).map_or(place.slot, |tile| tile.slot);
            let would_spin = slot.side().is_none()
                && !choice.exact
                && first.and_then(|name| kit.variety.get(name)).is_some_and(|variety| variety.spin);
            let spins = (choice.spin && slot.side().is_none()) || (would_spin && choice.turn.is_none());
            let mut choice = choice.clone();
            if !spins {
                choice = choice.facing(choice.orient(home, place.slot).then(orient), home, slot);
                // Only a written turn holds such a tile still.
                choice.turn = choice.turn.or(would_spin.then_some(0));
            }
            (moved(place.cell).at(slot), choice)
        };
        Self {
            extent: orient.extent(plan).extend(self.extent.z),
            parts: self.parts.iter().map(turned).collect(),
            markers: self.markers.iter().map(|&(cell, kind)| (moved(cell), kind)).collect(),
        }
    }
}

impl Sketch {
    /// The parts of a room on a box of cells. A wall is left out where one stands already, on either side of the edge.
    pub fn room<'a>(&self, block: CellBox, room: &'a Room) -> Vec<(Place, &'a Choice)> {
        let is_free = |place: &Place| {
            place
                .slot
                .side()
                .is_some_and(|side| Map::edge(place.cell, side).iter().all(|&either| self.get(either).is_none()))
        };
        let walls = block.outline().filter(is_free).map(|place| (place, &room.wall));
        let floors = block
            .cells()
            .flat_map(|cell| [(cell.at(Slot::Floor), &room.floor), (cell.above().at(Slot::Floor), &room.roof)]);
        floors.chain(walls).filter_map(|(place, choice)| Some((place, choice.as_ref()?))).collect()
    }

    /// A copy of everything in a box.
    pub fn copy(&self, block: CellBox) -> Clip {
        let local = |cell: Cell| Cell::from(cell - block.corner());
        let parts = self.parts.iter().filter(|(place, _)| block.contains(place.cell));
        let markers = self.markers.iter().filter(|(cell, _)| block.contains(**cell));
        Clip {
            extent: block.extent(),
            parts: parts
                .map(|(place, &choice)| (local(place.cell).at(place.slot), self.section.choices[choice].clone()))
                .collect(),
            markers: markers.map(|(&cell, &kind)| (local(cell), kind)).collect(),
        }
    }

    /// Empties a box.
    pub fn clear(&mut self, block: CellBox, kit: &Kit) {
        for cell in block.cells() {
            Slot::ALL.into_iter().for_each(|slot| self.set(cell.at(slot), None, kit));
            self.mark(cell, None);
        }
    }

    /// Lays a copy over what is there. Its empty places change nothing.
    pub fn paste(&mut self, clip: &Clip, corner: Cell, kit: &Kit) {
        clip.parts_at(corner).for_each(|(place, choice)| self.set(place, Some(choice), kit));
        clip.markers.iter().for_each(|&(cell, kind)| self.mark(corner + cell.vector(), Some(kind)));
    }
}

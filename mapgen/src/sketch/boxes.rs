//! Boxes of cells in a sketch: outlines, rooms, and what is copied, turned and pasted.

use glam::IVec3;
use loftworks_voxel::{Cell, MarkerKind, Orient, Place, Side, Slot};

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
            (moved(place.cell).at(orient.slot(place.slot)), turned_choice(choice, place.slot, orient, kit))
        };
        Self {
            extent: orient.extent(plan).extend(self.extent.z),
            parts: self.parts.iter().map(turned).collect(),
            markers: self.markers.iter().map(|&(cell, kind)| (moved(cell), kind)).collect(),
        }
    }
}

/// The choice that gives the same part after its slot has been turned. One that spins is left to spin.
fn turned_choice(choice: &Choice, slot: Slot, orient: Orient, kit: &Kit) -> Choice {
    let first = choice.tiles.first();
    let is_wall = slot.side().is_some();
    let tile_spins =
        !is_wall && !choice.exact && first.and_then(|name| kit.variety.get(name)).is_some_and(|variety| variety.spin);
    if (choice.spin && !is_wall) || (tile_spins && choice.turn.is_none()) {
        return choice.clone();
    }
    let home = first.and_then(|name| kit.tiles.get(name)).map_or(slot, |tile| tile.slot);
    let mut turned = choice.facing(choice.orient(home, slot).then(orient), home, orient.slot(slot));
    // Only a written turn holds such a tile still.
    if tile_spins && turned.turn.is_none() {
        turned.turn = Some(0);
    }
    turned
}

impl Sketch {
    /// The parts of a room on a box of cells. A wall is left out where one stands already, on either side of the edge.
    pub fn room<'a>(&self, block: CellBox, room: &'a Room) -> Vec<(Place, &'a Choice)> {
        let mut parts = Vec::new();
        for cell in block.cells() {
            if let Some(floor) = &room.floor {
                parts.push((cell.at(Slot::Floor), floor));
            }
            if let Some(roof) = &room.roof {
                parts.push((cell.above().at(Slot::Floor), roof));
            }
        }
        if let Some(wall) = &room.wall {
            for place in block.outline() {
                if place.slot.side().is_some_and(|side| !self.has_wall(place.cell, side)) {
                    parts.push((place, wall));
                }
            }
        }
        parts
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
            for slot in Slot::ALL {
                self.set(cell.at(slot), None, kit);
            }
            self.mark(cell, None);
        }
    }

    /// Lays a copy over what is there. Its empty places change nothing.
    pub fn paste(&mut self, clip: &Clip, corner: Cell, kit: &Kit) {
        for (place, choice) in clip.parts_at(corner) {
            self.set(place, Some(choice), kit);
        }
        for &(cell, kind) in &clip.markers {
            self.mark(corner + cell.vector(), Some(kind));
        }
    }
}

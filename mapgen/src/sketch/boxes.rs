//! Boxes of cells in a sketch: outlines, rooms, and what is copied, turned and pasted.

use glam::IVec3;
use loftworks_voxel::{Cell, Marker, Orient, Place, Side, Slot};

use super::{Selection, Sketch};
use crate::{Building, Choice, EntityPlacement, Kit, PrefabKind, PrefabPlacement, Section};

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

    /// Its highest south-east cell.
    #[doc(hidden)]
    pub fn far_corner(self) -> Cell {
        self.high
    }

    /// The least box that holds some cells.
    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let grown = |block: Self, other: Self| Self {
            low: block.low.vector().min(other.low.vector()).into(),
            high: block.high.vector().max(other.high.vector()).into(),
        };
        cells.into_iter().map(|cell| Self::between(cell, cell)).reduce(grown)
    }

    /// The same with one more cell on each of its four sides.
    pub(crate) fn with_ring(self) -> Self {
        let step = IVec3::new(1, 1, 0);
        Self { low: self.low + -step, high: self.high + step }
    }

    pub(crate) fn lowest_level(self) -> Self {
        Self { low: self.low, high: Cell { z: self.low.z, ..self.high } }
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
    pub(super) extent: IVec3,
    pub(super) parts: Vec<(Place, Choice)>,
    pub(super) markers: Vec<Marker>,
    pub(super) entities: Vec<EntityPlacement>,
    /// The name of what its entities were copied from, where their links to others still mean something.
    pub(super) source: String,
    /// Each with its extent as it lies.
    pub(super) placed: Vec<(PrefabPlacement, IVec3)>,
    pub(super) buildings: Vec<Building>,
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

    /// Its markers as they would lie from a corner.
    #[doc(hidden)]
    pub fn markers_at(&self, corner: Cell) -> impl Iterator<Item = Marker> {
        self.markers.iter().map(move |marker| marker.moved(corner + marker.cell.vector(), Orient::IDENTITY))
    }

    /// The same for its entities.
    #[doc(hidden)]
    pub fn entities_at(&self, corner: Cell) -> Vec<EntityPlacement> {
        let mut entities = self.entities.clone();
        for placed in &mut entities {
            placed.entity.transform(Orient::IDENTITY, |cell| corner + cell.vector());
        }
        entities
    }

    /// Its prefabs as they would lie from a corner.
    #[doc(hidden)]
    pub fn placed_at(&self, corner: Cell) -> impl Iterator<Item = PrefabPlacement> {
        self.placed.iter().map(move |(own, _)| PrefabPlacement { at: corner + own.at.vector(), ..own.clone() })
    }

    /// One placement alone, whatever its cell. None if it has no prefab that can be laid.
    #[doc(hidden)]
    pub fn of_placement(placement: &PrefabPlacement, kit: &Kit) -> Option<Self> {
        let placement = PrefabPlacement { at: Cell::new(0, 0, 0), ..placement.clone() };
        let extent = kit.cells_of(&placement)?.extent();
        Some(Self { placed: vec![(placement, extent)], ..Self::empty(extent) })
    }

    pub(super) fn empty(extent: IVec3) -> Self {
        Self {
            extent,
            parts: Vec::new(),
            markers: Vec::new(),
            entities: Vec::new(),
            source: String::new(),
            placed: Vec::new(),
            buildings: Vec::new(),
        }
    }

    /// A prefab of all that it has.
    pub(super) fn to_prefab(&self, name: &str) -> Section {
        let mut prefab = Section::new(name, self.extent.truncate().into());
        prefab.prefab = Some(PrefabKind::Loose);
        for (place, choice) in &self.parts {
            prefab.put(*place, choice.clone());
        }
        prefab.markers.clone_from(&self.markers);
        prefab.entities.clone_from(&self.entities);
        prefab.buildings.clone_from(&self.buildings);
        prefab.placed = self.placed_at(Cell::new(0, 0, 0)).collect();
        prefab
    }

    /// The same, turned or mirrored with all its walls, stairs, markers, entities and prefabs.
    #[must_use]
    pub fn oriented(&self, orient: Orient, kit: &Kit) -> Self {
        let plan = self.extent.truncate();
        let moved = |cell: Cell| Cell::from(orient.square(cell.vector(), plan));
        let turned = |(place, choice): &(Place, Choice)| {
            (moved(place.cell).at(orient.slot(place.slot)), choice.turned(place.slot, orient, kit))
        };
        let turned_placement = |(placement, extent): &(PrefabPlacement, IVec3)| {
            let cells = CellBox::between(moved(placement.at), moved(placement.at + (extent - 1)));
            let turned =
                PrefabPlacement { at: cells.corner(), orient: placement.orient.then(orient), ..placement.clone() };
            (turned, cells.extent())
        };
        let mut entities = self.entities.clone();
        for placed in &mut entities {
            placed.entity.transform(orient, moved);
        }
        let mut buildings = self.buildings.clone();
        for building in &mut buildings {
            building.transform(orient, moved);
        }
        Self {
            buildings,
            source: self.source.clone(),
            placed: self.placed.iter().map(turned_placement).collect(),
            entities,
            extent: orient.extent(plan).extend(self.extent.z),
            parts: self.parts.iter().map(turned).collect(),
            markers: self.markers.iter().map(|marker| marker.moved(moved(marker.cell), orient)).collect(),
        }
    }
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

    /// Everything that lies wholly in a box.
    fn contents_of(&self, block: CellBox) -> Selection {
        let mut contents = self.things_in(block);
        contents.placements.retain(|&index| {
            self.placement_box(index)
                .is_none_or(|cells| block.contains(cells.corner()) && block.contains(cells.far_corner()))
        });
        contents.entities.retain(|&index| self.entities()[index].entity.extremes().all(|cell| block.contains(cell)));
        let is_inside = |bounds: CellBox| block.contains(bounds.corner()) && block.contains(bounds.far_corner());
        contents.buildings.retain(|&index| self.buildings()[index].bounds().is_some_and(is_inside));
        contents
    }

    /// A copy of everything in a box.
    pub fn copy(&self, block: CellBox) -> Clip {
        self.copy_within(&self.contents_of(block), block)
    }

    /// Empties a box.
    pub fn clear(&mut self, block: CellBox, kit: &Kit) {
        self.remove(&self.contents_of(block), kit);
    }

    /// Lays a copy over what is there. Its empty places change nothing.
    pub fn paste(&mut self, clip: &Clip, corner: Cell, kit: &Kit) {
        self.paste_within_levels(clip, corner, kit);
    }
}

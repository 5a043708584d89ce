//! The map: parts in cells, with the tables that rays and walking read kept in step.

mod file;
mod game_data;
mod groups;
mod notes;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use file::MapError;
pub use game_data::{GameData, PlacedSection};
pub use groups::Group;
pub use notes::{Marker, MarkerKind, Origin, Placement};

use crate::ray::Solids;
use crate::walk::Ground;
use crate::{Cell, Medium, Orient, Place, Shape, Side, Size, Slot, Tile, TileId, Tileset, TilesetError};

/// A tile as it stands in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Which of the map's tiles it is.
    pub tile: TileId,
    /// How its shape and art are turned.
    pub orient: Orient,
    /// The damage that it has taken, out of [`Map::health`]. In a [`Group`], that may be more than its tile's.
    pub damage: u32,
}

impl Part {
    /// An undamaged part.
    pub const fn new(tile: TileId, orient: Orient) -> Self {
        Self { tile, orient, damage: 0 }
    }
}

/// A slot's tile and orientation in 16 bits; 0 is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct PackedPart(u16);

impl PackedPart {
    fn new(part: Option<Part>) -> Self {
        Self(part.map_or(0, |part| (part.tile.0 + 1) << 3 | u16::from(part.orient.number())))
    }

    fn unpack(self) -> Option<Part> {
        if self.0 == 0 {
            return None;
        }
        Some(Part::new(TileId((self.0 >> 3) - 1), Orient::ALL[usize::from(self.0 & 7)]))
    }
}

/// A battlefield. It holds all that the rules need, so it outlives the project that made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The sections that it was stitched from.
    pub layout: Vec<Placement>,
    /// Where units start and objectives lie.
    pub markers: Vec<Marker>,
    /// What generated it.
    pub origin: Option<Origin>,
    size: Size,
    tiles: Tileset,
    cells: Vec<[PackedPart; 6]>,
    damage: BTreeMap<Place, u32>,
    groups: Arc<groups::Groups>,
    data: Arc<GameData>,
    solids: [Solids; 2],
    ground: Vec<Ground>,
    /// For each column, a bit for each level on which a unit can stand.
    footings: Vec<u32>,
}

impl Map {
    /// An empty map.
    pub fn new(size: Size, tiles: Tileset) -> Self {
        Self {
            layout: Vec::new(),
            markers: Vec::new(),
            origin: None,
            size,
            tiles,
            cells: vec![Default::default(); size.volume()],
            damage: BTreeMap::new(),
            groups: Arc::default(),
            data: Arc::default(),
            solids: [Solids::new(size), Solids::new(size)],
            ground: vec![Ground::EMPTY; size.volume()],
            footings: vec![1; (size.width() * size.depth()) as usize],
        }
    }

    /// Its extent.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles that its parts are, or can become.
    pub fn tiles(&self) -> &Tileset {
        &self.tiles
    }

    /// The part in a place. Outside the map is empty.
    pub fn part(&self, place: Place) -> Option<Part> {
        let part = self.undamaged(place)?;
        Some(Part { damage: self.damage.get(&place).copied().unwrap_or(0), ..part })
    }

    /// The tile of the part in a place.
    pub fn tile(&self, place: Place) -> Option<&Tile> {
        self.undamaged(place).map(|part| &self.tiles[part.tile])
    }

    /// The shape of the part in a place, turned as it stands.
    pub fn shape(&self, place: Place) -> Shape {
        self.undamaged(place).map_or(Shape::EMPTY, |part| self.shape_of(part))
    }

    /// The tile and orientation in each filled slot of a cell.
    pub fn tiles_in(&self, cell: Cell) -> impl Iterator<Item = (Slot, TileId, Orient)> + use<> {
        let slots = self.size.index(cell).map(|index| self.cells[index]).unwrap_or_default();
        Slot::ALL
            .into_iter()
            .zip(slots)
            .filter_map(|(slot, packed)| packed.unpack().map(|part| (slot, part.tile, part.orient)))
    }

    /// Every part, column by column.
    pub fn parts(&self) -> impl Iterator<Item = (Place, Part)> {
        let places = self.size.cells().flat_map(|cell| self.tiles_in(cell).map(move |(slot, ..)| cell.at(slot)));
        places.filter_map(|place| Some((place, self.part(place)?)))
    }

    /// The two places that can hold a wall on one edge of a cell: its own, then its neighbour's.
    pub fn edge(cell: Cell, side: Side) -> [Place; 2] {
        [cell.at(side.slot()), cell.beside(side).at(side.opposite().slot())]
    }

    /// Fills or empties a place, with no damage or collapse. Returns false, and changes nothing,
    /// if the place is off the map or the tile is not one of the map's.
    pub fn set(&mut self, place: Place, part: Option<Part>) -> bool {
        let Some(index) = self.size.index(place.cell) else { return false };
        if part.is_some_and(|part| self.tiles.get(part.tile).is_none()) {
            return false;
        }
        self.cells[index][place.slot as usize] = PackedPart::new(part);
        match part {
            Some(part) if part.damage > 0 => self.damage.insert(place, part.damage),
            _ => self.damage.remove(&place),
        };
        self.refresh(place.cell, index);
        true
    }

    /// The same map with each tile replaced by the one that `current` gives for its name, if any.
    /// Tiles that the new ones can turn into are added, and IDs stay as they were.
    pub fn with_tiles(&self, current: impl Fn(&str) -> Option<Tile>) -> Result<Self, TilesetError> {
        let mut tiles: Vec<Tile> =
            self.tiles.iter().map(|(_, old)| current(&old.name).unwrap_or_else(|| old.clone())).collect();
        let mut visited = 0;
        while let Some(tile) = tiles.get(visited).cloned() {
            for (_, name) in tile.successors() {
                if self.tiles.id(name).is_none()
                    && tiles.iter().all(|known| known.name != name)
                    && let Some(successor) = current(name)
                {
                    tiles.push(successor);
                }
            }
            visited += 1;
        }
        let mut map = Self { tiles: Tileset::new(tiles)?, ..self.clone() };
        for (index, cell) in self.size.cells().enumerate() {
            if self.cells[index] != [PackedPart::default(); 6] {
                map.refresh(cell, index);
            }
        }
        Ok(map)
    }

    /// Lets it hold more tiles. Those that it has keep their IDs.
    #[doc(hidden)]
    pub fn add_tiles(&mut self, more: impl IntoIterator<Item = Tile>) -> Result<(), TilesetError> {
        self.tiles = self.tiles.extended(more.into_iter().collect())?;
        Ok(())
    }

    /// Forgets the tiles that none of its parts is or can become. The rest get new IDs.
    #[doc(hidden)]
    pub fn drop_unused_tiles(&mut self) {
        let mut is_used = vec![false; self.tiles.iter().len()];
        for part in self.cells.as_flattened().iter().filter_map(|packed| packed.unpack()) {
            is_used[part.tile.index()] = true;
        }
        for &(_, tile) in self.groups().iter().flat_map(|group| &group.parts) {
            is_used[tile.index()] = true;
        }
        let (tiles, new_ids) = self.tiles.subset(self.tiles.iter().map(|(id, _)| id).filter(|id| is_used[id.index()]));
        for packed in self.cells.as_flattened_mut() {
            if let Some(part) = packed.unpack() {
                *packed = PackedPart::new(new_ids[part.tile.index()].map(|tile| Part { tile, ..part }));
            }
        }
        self.renumber_group_tiles(|tile| new_ids[tile.index()]);
        self.tiles = tiles;
    }

    fn refresh(&mut self, cell: Cell, index: usize) {
        let mut ground = Ground::EMPTY;
        let mut solid = [Shape::EMPTY; 2];
        for (slot, tile, orient) in self.tiles_in(cell) {
            let resolved = self.tiles.resolved(tile);
            ground.add(slot, &self.tiles[tile], resolved.passable);
            for (solid, stops) in solid.iter_mut().zip(resolved.stops) {
                if stops {
                    *solid = *solid | resolved.shapes[usize::from(orient.number())];
                }
            }
        }
        if std::mem::replace(&mut self.ground[index], ground) != ground {
            self.refresh_footings(cell);
        }
        for (solids, shape) in self.solids.iter_mut().zip(solid) {
            solids.set(cell, index, shape);
        }
    }

    /// A cell's ground decides whether a unit can stand in it, and on top of it.
    fn refresh_footings(&mut self, cell: Cell) {
        let column = (cell.y * self.size.width() + cell.x) as usize;
        for z in cell.z..(cell.z + 2).min(self.size.levels()) {
            self.footings[column] =
                self.footings[column] & !(1 << z) | u32::from(self.can_stand(Cell { z, ..cell })) << z;
        }
    }

    /// A bit for each level of one of its columns on which a unit can stand.
    #[inline]
    pub(crate) fn footing_levels(&self, x: i32, y: i32) -> u32 {
        self.footings[(y * self.size.width() + x) as usize]
    }

    /// The part in a place, without the look-up of its damage.
    pub(crate) fn undamaged(&self, place: Place) -> Option<Part> {
        self.cells[self.size.index(place.cell)?][place.slot as usize].unpack()
    }

    pub(crate) fn shape_of(&self, part: Part) -> Shape {
        self.tiles.resolved(part.tile).shapes[usize::from(part.orient.number())]
    }

    pub(crate) fn solids(&self, medium: Medium) -> &Solids {
        &self.solids[medium as usize]
    }

    #[inline]
    pub(crate) fn ground(&self, cell: Cell) -> Ground {
        self.size.index(cell).map_or(Ground::OUTSIDE, |index| self.ground[index])
    }
}

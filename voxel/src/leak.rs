//! Finds gaps that a designer did not mean in walls and rooms.

use glam::IVec3;

use crate::{Cell, Map, Medium, Place, Point, Shape, Side, Slot, Tile, Voxel};

/// A shot that gets through where none should.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leak {
    /// The wall or floor slot at which it crosses.
    pub place: Place,
    /// One end of a ray that nothing stops.
    pub from: Point,
    /// The other end.
    pub to: Point,
}

/// Windows, doors, fences and hedges are expected to let shots through.
fn is_meant_to_be_open(tile: &Tile) -> bool {
    tile.opening || tile.foliage || tile.opens.is_some() || (tile.slot.side().is_some() && tile.is_passable())
}

impl Map {
    /// A gap in the run of walls on one side of `length` cells, going east or south from `first`.
    /// A missing wall is a gap; the holes of an `opening` or a door are not.
    pub fn leak_in_run(&self, first: Cell, side: Side, length: i32) -> Option<Leak> {
        let along = along_wall(side);
        (0..length).find_map(|index| {
            let cell = first + along * index;
            let next = cell + along;
            let has_seam = index + 1 < length && !self.edge_tiles(next, side).any(is_meant_to_be_open);
            self.leak_at_edge(cell, side, has_seam)
        })
    }

    /// A gap in the walls or ceiling of the room that fills the cells from `low` to `high`,
    /// or in its floor if that is above the ground.
    pub fn leak_in_room(&self, low: Cell, high: Cell) -> Option<Leak> {
        let extent = high - low + 1;
        for z in low.z..=high.z {
            let leak = self
                .leak_in_run(Cell::new(low.x, low.y, z), Side::North, extent.x)
                .or_else(|| self.leak_in_run(Cell::new(low.x, high.y, z), Side::South, extent.x))
                .or_else(|| self.leak_in_run(Cell::new(low.x, low.y, z), Side::West, extent.y))
                .or_else(|| self.leak_in_run(Cell::new(high.x, low.y, z), Side::East, extent.y));
            if leak.is_some() {
                return leak;
            }
        }
        for z in [low.z, high.z + 1].into_iter().filter(|&z| z > 0) {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    if let Some(leak) = self.leak_through_floor(Cell::new(x, y, z)) {
                        return Some(leak);
                    }
                }
            }
        }
        None
    }

    /// One leak for each full-height wall that has any, alone or at its seam with the next.
    pub fn leaks(&self) -> Vec<Leak> {
        let mut leaks = Vec::new();
        for (Place { cell, slot }, _) in self.parts() {
            let Some(side) = slot.side() else { continue };
            if !self.is_meant_to_be_sealed(cell, side) {
                continue;
            }
            let has_seam = self.is_meant_to_be_sealed(cell + along_wall(side), side);
            if let Some(leak) = self.leak_at_edge(cell, side, has_seam) {
                leaks.push(leak);
            }
        }
        leaks
    }

    fn is_meant_to_be_sealed(&self, cell: Cell, side: Side) -> bool {
        let is_full_height = |tile: &Tile| !(tile.shape & Shape::layer(3)).is_empty();
        self.edge_tiles(cell, side).any(is_full_height) && !self.edge_tiles(cell, side).any(is_meant_to_be_open)
    }

    fn edge_tiles(&self, cell: Cell, side: Side) -> impl Iterator<Item = &Tile> {
        Self::edge(cell, side).into_iter().filter_map(|place| self.tile(place))
    }

    /// Tries rays across an edge, and across its seam with the next edge along the wall if it has one.
    fn leak_at_edge(&self, cell: Cell, side: Side, has_seam: bool) -> Option<Leak> {
        if self.edge_tiles(cell, side).any(is_meant_to_be_open) {
            return None;
        }
        let out = side.offset();
        let place = cell.at(side.slot());
        let across = |inner: Cell, outer: Cell| self.open_ray(place, face(inner, -out), face(outer + out, out));
        let straight = across(cell, cell);
        if straight.is_some() || !has_seam {
            return straight;
        }
        let next = cell + along_wall(side);
        across(cell, next).or_else(|| across(next, cell))
    }

    fn leak_through_floor(&self, cell: Cell) -> Option<Leak> {
        let meant = |tile: &Tile| tile.opening || tile.ladder;
        // Stairs need a hole above them.
        if self.tile(cell.at(Slot::Floor)).is_some_and(meant) || self.standing_height(cell.below()) > 0 {
            return None;
        }
        let under = face(cell.below(), IVec3::Z);
        self.open_ray(cell.at(Slot::Floor), under, face(cell, IVec3::Z).map(|point| point + IVec3::Z * Voxel::UNITS.z))
    }

    fn open_ray(&self, place: Place, starts: [Point; 16], ends: [Point; 16]) -> Option<Leak> {
        let rays = starts.into_iter().flat_map(|from| ends.map(|to| Leak { place, from, to }));
        let open = rays.filter(|ray| !self.blocked(Medium::Shot, ray.from, ray.to));
        // The most direct ray shows the gap best.
        open.min_by_key(|ray| ray.from.distance(ray.to))
    }
}

/// One cell's step along a wall on this side, to the east or south.
fn along_wall(side: Side) -> IVec3 {
    side.turned(1).offset().abs()
}

/// The centres of a cell's 16 outermost voxels in one direction.
fn face(cell: Cell, direction: IVec3) -> [Point; 16] {
    let outermost = direction.max_element() * 3;
    let voxels = Shape::FULL.voxels().filter(|voxel| voxel.dot(direction.abs()) == outermost);
    let mut centres = [Point::default(); 16];
    for (centre, voxel) in centres.iter_mut().zip(voxels) {
        *centre = Voxel::in_cell(cell, voxel).centre();
    }
    centres
}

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
        let along = side.turned(1).offset().abs();
        (0..length).find_map(|index| {
            let cell = first + along * index;
            let next = cell + along;
            let seam = index + 1 < length && !self.edge_tiles(next, side).any(is_meant_to_be_open);
            self.leak_at_edge(cell, side, seam.then_some(along))
        })
    }

    /// A gap in the walls or ceiling of the room that fills the cells from `low` to `high`,
    /// or in its floor if that is above the ground.
    pub fn leak_in_room(&self, low: Cell, high: Cell) -> Option<Leak> {
        let extent = high - low + 1;
        let walls = (low.z..=high.z).find_map(|z| {
            let runs = [
                (low.x, low.y, Side::North, extent.x),
                (low.x, high.y, Side::South, extent.x),
                (low.x, low.y, Side::West, extent.y),
                (high.x, low.y, Side::East, extent.y),
            ];
            runs.into_iter().find_map(|(x, y, side, length)| self.leak_in_run(Cell::new(x, y, z), side, length))
        });
        let slab = |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y, z)));
        let levels = [low.z, high.z + 1].into_iter().filter(|&z| z > 0);
        walls.or_else(|| levels.flat_map(slab).find_map(|cell| self.leak_through_floor(cell)))
    }

    /// One leak for each full-height wall that has any, alone or at its seam with the next.
    pub fn leaks(&self) -> Vec<Leak> {
        let sealed = |cell: Cell, side: Side| {
            let full_height = |tile: &Tile| !(tile.shape & Shape::layer(3)).is_empty();
            self.edge_tiles(cell, side).any(full_height) && !self.edge_tiles(cell, side).any(is_meant_to_be_open)
        };
        let walls = self.parts().filter_map(|(place, _)| Some((place.cell, place.slot.side()?)));
        let leak = |(cell, side): (Cell, Side)| {
            let along = side.turned(1).offset().abs();
            self.leak_at_edge(cell, side, sealed(cell + along, side).then_some(along))
        };
        walls.filter(|&(cell, side)| sealed(cell, side)).filter_map(leak).collect()
    }

    fn edge_tiles(&self, cell: Cell, side: Side) -> impl Iterator<Item = &Tile> {
        Self::edge(cell, side).into_iter().filter_map(|place| self.tile(place))
    }

    /// Tries rays across an edge, and across its seam with the edge one step `seam` along.
    fn leak_at_edge(&self, cell: Cell, side: Side, seam: Option<IVec3>) -> Option<Leak> {
        if self.edge_tiles(cell, side).any(is_meant_to_be_open) {
            return None;
        }
        let (out, place) = (side.offset(), cell.at(side.slot()));
        let across = |inner: Cell, outer: Cell| self.open_ray(place, face(inner, -out), face(outer + out, out));
        across(cell, cell)
            .or_else(|| seam.and_then(|along| across(cell, cell + along).or_else(|| across(cell + along, cell))))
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

/// The centres of a cell's 16 outermost voxels in one direction.
fn face(cell: Cell, direction: IVec3) -> [Point; 16] {
    let outermost = direction.max_element() * 3;
    let mut voxels = Shape::FULL.voxels().filter(|voxel| voxel.dot(direction.abs()) == outermost);
    std::array::from_fn(|_| Voxel::in_cell(cell, voxels.next().unwrap_or_default()).centre())
}

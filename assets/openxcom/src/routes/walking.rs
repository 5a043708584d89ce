//! Where the game's small and large units can walk within one block.

use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map};

use glam::IVec3;
use loftworks_voxel::{Cell, Gait, Map, Side, Slot, Tile};

/// In cells. A strip of rim with less ground may be walled in by the next block.
const LEAST_GROUND: usize = 20;

/// How many cells a unit takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnitSize {
    /// One.
    #[default]
    Small,
    /// Two by two, of which the north-west one is its own.
    Large,
}

/// The number of steps to each cell.
pub(super) type Reach = BTreeMap<Cell, u32>;

/// A large unit's cells: north-west, north-east, south-west and south-east. On stairs they are on two levels.
type Footprint = [Cell; 4];

#[derive(Clone, Copy)]
pub(super) struct BlockWalker<'a> {
    pub map: &'a Map,
    pub size: UnitSize,
}

impl BlockWalker<'_> {
    /// The game has no footing on a ladder's top, or on something that bridges an impassable floor.
    fn bears(self, cell: Cell) -> bool {
        let has_footing = cell.z == 0 || self.map.standing_height(cell) > 0;
        self.map.can_stand(cell) && self.map.tile(cell.at(Slot::Floor)).map_or(has_footing, Tile::is_passable)
    }

    pub fn can_stand(self, cell: Cell) -> bool {
        self.bears(cell) && (self.size == UnitSize::Small || self.footprint(cell).is_some())
    }

    /// Where one of a large unit's cells goes. It cannot open a door that swings, which is one that leaves a shape.
    fn large_step(self, from: Cell, way: IVec3, may_drop: bool) -> Option<Cell> {
        let is_that_way = |to: Cell| if way.z == 0 { (to - from).with_z(0) == way } else { to - from == way };
        let step = self.map.steps(from).into_iter().find(|step| is_that_way(step.to))?;
        let side = Side::ALL.into_iter().find(|side| side.offset() == way);
        let mut doors = side
            .into_iter()
            .flat_map(|side| Map::edge(from, side))
            .filter_map(|place| self.map.tile(place)?.opens.as_ref());
        let tiles = self.map.tiles();
        let swings = doors.any(|open| tiles.id(open).is_some_and(|open| !tiles[open].shape.is_empty()));
        if swings || (step.gait == Gait::Drop && !may_drop) { None } else { Some(step.to) }
    }

    fn footprint(self, cell: Cell) -> Option<Footprint> {
        let east = self.large_step(cell, IVec3::X, false)?;
        let south = self.large_step(cell, IVec3::Y, false)?;
        let far = self.large_step(east, IVec3::Y, false)?;
        if self.large_step(south, IVec3::X, false) == Some(far) { Some([cell, east, south, far]) } else { None }
    }

    fn steps(self, from: Cell) -> Vec<Cell> {
        if self.size == UnitSize::Small {
            return self.map.steps(from).into_iter().map(|step| step.to).collect();
        }
        let Some(cells) = self.footprint(from) else { return Vec::new() };
        let moved = |way: IVec3| {
            let cells = cells.map(|cell| self.large_step(cell, way, true));
            cells[0].filter(|&to| self.footprint(to).is_some_and(|there| there.map(Some) == cells))
        };
        Side::ALL.map(Side::offset).into_iter().chain([IVec3::Z, -IVec3::Z]).filter_map(moved).collect()
    }

    pub fn reach(self, from: impl IntoIterator<Item = Cell>) -> Reach {
        let mut queue: VecDeque<Cell> = from.into_iter().collect();
        let mut reach: Reach = queue.iter().map(|&cell| (cell, 0)).collect();
        while let Some(cell) = queue.pop_front() {
            let steps = reach[&cell] + 1;
            for to in self.steps(cell) {
                if let btree_map::Entry::Vacant(entry) = reach.entry(to) {
                    entry.insert(steps);
                    queue.push_back(to);
                }
            }
        }
        reach
    }

    /// Whether a unit there is on the ground, and against one side of the block.
    pub fn touches(self, cell: Cell, side: Side) -> bool {
        let far = if self.size == UnitSize::Small { cell } else { cell + IVec3::new(1, 1, 0) };
        cell.z == 0 && [cell, far].iter().any(|cell| !self.map.size().contains(cell.beside(side)))
    }

    pub fn is_on_rim(self, cell: Cell) -> bool {
        Side::ALL.into_iter().any(|side| self.touches(cell, side))
    }

    pub fn rim(self) -> impl Iterator<Item = Cell> {
        self.map.size().cells().filter(move |&cell| self.is_on_rim(cell) && self.can_stand(cell))
    }

    /// Where a unit can stand, having walked there from the rim, with a way back.
    pub fn open_ground(self) -> BTreeSet<Cell> {
        let mut seen = BTreeSet::new();
        let mut open = BTreeSet::new();
        for start in (Self { size: UnitSize::Small, ..self }).rim() {
            if !seen.contains(&start) {
                let ground: Vec<Cell> = self.map.connected(start).iter().collect();
                seen.extend(ground.iter().copied());
                if ground.len() >= LEAST_GROUND {
                    open.extend(ground);
                }
            }
        }
        let entered = self.reach(self.rim());
        open.retain(|&cell| self.can_stand(cell) && entered.contains_key(&cell));
        open
    }
}

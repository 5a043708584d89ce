//! Gives a building the doors and stairs that it lacks, and its style's windows. Old seeds depend on each choice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Place, Side};

use super::floor_plan::FloorPlan;
use super::{Building, Site, Stairs, WallKind};

/// A building with so many cells on the ground gets a second way in.
const LEAST_CELLS_FOR_BACK_DOOR: usize = 30;
/// The sides that a front door is put on, the likeliest first. The first two face the usual view.
const FRONTS: [Side; 4] = [Side::South, Side::East, Side::West, Side::North];

/// How one gets about in a building.
pub(super) struct Access<'a> {
    plan: &'a FloorPlan,
    pub walls: BTreeMap<Place, WallKind>,
    /// The walls that the designer has chosen.
    chosen: BTreeSet<Place>,
    pub stairs: Vec<Stairs>,
    /// The cell at the foot of each.
    pub ladders: Vec<Cell>,
    /// The cells of stairs, and of the wells above them.
    blocked: BTreeSet<Cell>,
    /// The cells before doors and stairs.
    kept_clear: BTreeSet<Cell>,
}

/// Numbers each cell by the group that it is in, given which neighbours on its level it is joined to.
fn groups(cells: impl Iterator<Item = Cell>, is_joined: impl Fn(Cell, Side) -> bool) -> BTreeMap<Cell, usize> {
    let mut groups = BTreeMap::new();
    for first in cells {
        let number = groups.len();
        let mut waiting = vec![first];
        while let Some(cell) = waiting.pop() {
            if let std::collections::btree_map::Entry::Vacant(entry) = groups.entry(cell) {
                entry.insert(number);
                waiting
                    .extend(Side::ALL.into_iter().filter(|&side| is_joined(cell, side)).map(|side| cell.beside(side)));
            }
        }
    }
    groups
}

/// Which numbered groups have been joined.
#[derive(Default)]
struct Joins(BTreeMap<usize, usize>);

impl Joins {
    fn root(&self, mut group: usize) -> usize {
        while let Some(&next) = self.0.get(&group) {
            group = next;
        }
        group
    }

    /// Returns whether they were apart.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|group| self.root(group));
        if one != other {
            self.0.insert(one.max(other), one.min(other));
        }
        one != other
    }
}

fn from_the_middle<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    let mut positions: Vec<usize> = (0..items.len()).collect();
    positions.sort_by_key(|position| (2 * position + 1).abs_diff(items.len()));
    positions.into_iter().map(|position| items[position])
}

/// Evenly spaced along a wall, and the same from either end wherever that can be.
fn window_positions(length: usize, every: usize) -> impl Iterator<Item = usize> {
    let mut count = (length / every).max(1);
    if length.is_multiple_of(2) && count > 1 {
        count -= count % 2;
    }
    let position = move |window: usize| (2 * window + 1) * length / (2 * count);
    let mirrored = move |window: usize| length - 1 - position(count - 1 - window);
    (0..count).map(move |window| if 2 * window < count { position(window) } else { mirrored(window) })
}

impl<'a> Access<'a> {
    /// With just what the designer has put in.
    pub fn new(building: &Building, plan: &'a FloorPlan) -> Self {
        let mut access = Self {
            plan,
            walls: plan.walls().map(|(cell, side)| (cell.at(side.slot()), WallKind::Wall)).collect(),
            chosen: BTreeSet::new(),
            stairs: Vec::new(),
            ladders: Vec::new(),
            blocked: BTreeSet::new(),
            kept_clear: BTreeSet::new(),
        };
        for opening in &building.openings {
            access.set_wall(opening.at, opening.side, opening.kind);
            access.chosen.extend(plan.wall_on(opening.at, opening.side));
        }
        for &stairs in building.stairs.iter().filter(|&&stairs| plan.fits(stairs)) {
            access.add_stairs(stairs);
        }
        access
    }

    fn set_wall(&mut self, cell: Cell, side: Side, kind: WallKind) {
        let Some(wall) = self.plan.wall_on(cell, side) else { return };
        self.walls.insert(wall, kind);
        if kind.can_be_passed() {
            self.kept_clear.extend([cell, cell.beside(side)]);
        }
    }

    fn add_stairs(&mut self, stairs: Stairs) {
        self.blocked.extend(stairs.cells().into_iter().flat_map(|cell| [cell, cell.above()]));
        self.kept_clear.extend(self.approach(stairs).into_iter().chain([stairs.landing()]));
        self.stairs.push(stairs);
    }

    /// Whether it is a cell of plain floor.
    fn is_free(&self, cell: Cell) -> bool {
        self.plan.has(cell) && !self.blocked.contains(&cell)
    }

    /// Whether something may be stood in a cell without being before a door or stairs.
    pub fn is_spare(&self, cell: Cell) -> bool {
        self.is_free(cell) && !self.kept_clear.contains(&cell)
    }

    /// Whether a pillar in a cell can be walked round.
    pub fn has_room_round(&self, cell: Cell) -> bool {
        let is_open = |other: Cell| self.is_free(other) && self.plan.are_one_room(cell, other);
        self.is_spare(cell) && loftworks_voxel::Direction::ALL.iter().all(|way| is_open(cell + way.offset()))
    }

    fn can_step(&self, cell: Cell, side: Side) -> bool {
        let is_open = self.plan.wall_on(cell, side).is_none_or(|wall| self.walls[&wall].can_be_passed());
        is_open && self.is_free(cell.beside(side))
    }

    /// The cell from which stairs are entered.
    fn approach(&self, stairs: Stairs) -> Option<Cell> {
        let sides = [2, 1, 3].map(|quarters| stairs.up.turned(quarters));
        sides.into_iter().find(|&side| self.can_step(stairs.at, side)).map(|side| stairs.at.beside(side))
    }

    /// The groups of cells that can be walked between with no stairs.
    fn walkable_groups(&self, cells: impl Iterator<Item = Cell>) -> BTreeMap<Cell, usize> {
        groups(cells.filter(|&cell| self.is_free(cell)), |cell, side| self.can_step(cell, side))
    }

    pub fn complete(&mut self, site: Site<'_>, window_every: usize) {
        self.add_inner_doors();
        let runs = self.plan.outer_runs();
        self.add_entrances(&runs, site);
        self.add_ways_up();
        for (side, cells) in runs.iter().filter(|(_, cells)| window_every > 0 && cells.len() > 1) {
            for cell in window_positions(cells.len(), window_every).map(|position| cells[position]) {
                let wall = cell.at(side.slot());
                let is_plain = self.walls[&wall] == WallKind::Wall && !self.chosen.contains(&wall);
                if is_plain && self.is_free(cell) && site.is_open_air(cell.beside(*side)) {
                    self.walls.insert(wall, WallKind::Window);
                }
            }
        }
    }

    /// Rooms that share the longest walls are joined first, each by a door in the middle.
    fn add_inner_doors(&mut self) {
        let groups = self.walkable_groups(self.plan.cells());
        let mut shared: BTreeMap<[usize; 2], Vec<(Cell, Side)>> = BTreeMap::new();
        for (cell, side) in self.plan.walls() {
            if let (Some(&one), Some(&other)) = (groups.get(&cell), groups.get(&cell.beside(side))) {
                shared.entry([one.min(other), one.max(other)]).or_default().push((cell, side));
            }
        }
        let mut shared = Vec::from_iter(shared);
        shared.sort_by_key(|(_, walls)| Reverse(walls.len()));
        let mut joins = Joins::default();
        for ([one, other], walls) in shared {
            let place = from_the_middle(&walls).find(|&(cell, side)| !self.chosen.contains(&cell.at(side.slot())));
            if let Some((cell, side)) = place
                && joins.join(one, other)
            {
                self.set_wall(cell, side, WallKind::Door);
            }
        }
    }

    /// What is left of some runs of outer wall where the step in is least. The likeliest for a door comes first.
    fn ways_in(&self, runs: &[&(Side, Vec<Cell>)], site: Site<'_>) -> Vec<(Side, Vec<Cell>)> {
        let steps = |cell: Cell, side: Side| if self.is_free(cell) { site.doorstep(cell.beside(side)) } else { None };
        let fewest = runs.iter().flat_map(|(side, cells)| cells.iter().filter_map(|&cell| steps(cell, *side))).min();
        if fewest.is_none() {
            return Vec::new();
        }
        let mut ways_in: Vec<(Side, Vec<Cell>)> = Vec::new();
        for (side, cells) in runs.iter().copied() {
            ways_in.push((*side, cells.iter().copied().filter(|&cell| steps(cell, *side) == fewest).collect()));
        }
        ways_in.retain(|(_, cells)| !cells.is_empty());
        ways_in.sort_by_key(|(side, cells)| {
            let outside = cells[0].beside(*side);
            let front = FRONTS.iter().position(|front| front == side);
            (!site.contains([outside.x, outside.y]), front, Reverse(cells.len()))
        });
        ways_in
    }

    /// Each detached part gets a front door, and a large one a back door too. The designer's own in the same wall
    /// takes the place of one, and either can be walled up if there is still a way in.
    fn add_entrances(&mut self, runs: &[(Side, Vec<Cell>)], site: Site<'_>) {
        let columns = self.plan.spans.keys().map(|&[x, y]| Cell::new(x, y, 0));
        let parts =
            groups(columns, |cell, side| self.plan.spans.contains_key(&[cell.beside(side).x, cell.beside(side).y]));
        for part in BTreeSet::from_iter(parts.values()) {
            let own = runs.iter().filter(|(_, cells)| parts[&Cell { z: 0, ..cells[0] }] == *part);
            let ways_in = self.ways_in(&Vec::from_iter(own), site);
            let places = |side: Option<Side>| {
                let runs = ways_in.iter().filter(move |(own, _)| side.is_none_or(|side| side == *own));
                runs.flat_map(|(side, cells)| from_the_middle(cells).map(|cell| (cell, *side)))
            };

            let Some(front) = places(None).next() else { continue };
            let is_large = parts.values().filter(|own| *own == part).count() >= LEAST_CELLS_FOR_BACK_DOOR;
            let back = if is_large { places(Some(front.1.opposite())).next() } else { None };
            let is_unchosen = |&(cell, side): &(Cell, Side)| !self.chosen.contains(&cell.at(side.slot()));
            let has_door_near = |&(cell, side): &(Cell, Side)| {
                let run = ways_in.iter().find(|(own, cells)| *own == side && cells.contains(&cell));
                run.is_some_and(|(_, cells)| cells.iter().any(|cell| self.walls[&cell.at(side.slot())].can_be_passed()))
            };
            let usual = [Some(front), back].into_iter().flatten();
            let mut doors: Vec<_> = usual.filter(|door| is_unchosen(door) && !has_door_near(door)).collect();
            if doors.is_empty() && places(None).all(|(cell, side)| !self.walls[&cell.at(side.slot())].can_be_passed()) {
                doors.extend(places(None).find(is_unchosen));
            }
            for (cell, side) in doors {
                self.set_wall(cell, side, WallKind::Door);
            }
        }
    }

    /// Joins each storey to those above it, by stairs or, where there is no room for any, by a ladder.
    fn add_ways_up(&mut self) {
        let groups = self.walkable_groups(self.plan.cells());
        let mut joins = Joins::default();
        for &stairs in &self.stairs {
            let foot = self.approach(stairs).and_then(|cell| groups.get(&cell));
            if let (Some(&foot), Some(&head)) = (foot, groups.get(&stairs.landing()))
                && self.can_step(stairs.cells()[1].above(), stairs.up)
            {
                joins.join(foot, head);
            }
        }
        let mut shared: BTreeMap<[usize; 2], Vec<Cell>> = BTreeMap::new();
        for (&cell, &below) in &groups {
            if let Some(&above) = groups.get(&cell.above()) {
                shared.entry([below, above]).or_default().push(cell);
            }
        }
        for ([below, above], cells) in shared {
            if joins.root(below) == joins.root(above) {
                continue;
            }
            let mut places: Vec<Stairs> = cells.iter().flat_map(|&at| Side::ALL.map(|up| Stairs { at, up })).collect();
            places.retain(|&stairs| self.has_room_for(stairs));
            places.sort_by_cached_key(|&stairs| Reverse(self.fitness(stairs)));
            let can_climb = |cell: &Cell| self.is_free(*cell) && self.is_free(cell.above());
            let ladder = cells.iter().copied().filter(can_climb).min_by_key(|&cell| !self.is_spare(cell));
            let groups_before = self.count_groups(cells[0].z);
            if let Some(stairs) = places.into_iter().find(|&stairs| self.count_groups_with(stairs) <= groups_before) {
                self.add_stairs(stairs);
            } else if let Some(cell) = ladder {
                self.kept_clear.extend([cell, cell.above()]);
                self.ladders.push(cell);
            } else {
                continue;
            }
            joins.join(below, above);
        }
    }

    fn has_room_for(&self, stairs: Stairs) -> bool {
        let plan = self.plan;
        // An outer wall beside the well has no floor, so it must stand on another.
        let can_be_a_well = |cell: Cell| {
            Side::ALL.into_iter().all(|side| plan.has(cell.above().beside(side)) || !plan.has(cell.beside(side)))
        };
        plan.fits(stairs)
            && plan.has_landing(stairs)
            && plan.are_one_room(stairs.at.above(), stairs.landing())
            && stairs
                .cells()
                .into_iter()
                .all(|cell| self.is_spare(cell) && self.is_spare(cell.above()) && can_be_a_well(cell))
            && self.is_free(stairs.landing())
            && self.approach(stairs).is_some()
    }

    /// Stairs belong along a wall, and best along one that does not hide them.
    fn fitness(&self, stairs: Stairs) -> (bool, bool, bool) {
        let is_along = |side: Side| stairs.cells().iter().all(|&cell| self.plan.wall_on(cell, side).is_some());
        let is_entered_straight = self.can_step(stairs.at, stairs.up.opposite());
        (Side::ALL.into_iter().any(is_along), is_along(Side::North) || is_along(Side::West), is_entered_straight)
    }

    /// The groups of cells that can be walked between, on a level and the next.
    fn count_groups(&self, z: i32) -> usize {
        let cells = self.plan.cells_on(z).chain(self.plan.cells_on(z + 1));
        BTreeSet::from_iter(self.walkable_groups(cells).into_values()).len()
    }

    fn count_groups_with(&mut self, stairs: Stairs) -> usize {
        let cells = stairs.cells().map(|cell| [cell, cell.above()]).concat();
        self.blocked.extend(&cells);
        let count = self.count_groups(stairs.at.z);
        self.blocked.retain(|cell| !cells.contains(cell));
        count
    }
}

//! The changes that a designer makes to a building, which its openings and stairs follow.

use glam::IVec3;
use loftworks_voxel::{Cell, Map, Side};

use super::floor_plan::FloorPlan;
use super::{Building, BuildingRoom, Opening, RoofForm, Stairs, WallKind};
use crate::{CellBox, Kit};

/// One of a room's four walls.
#[derive(Clone, Copy, PartialEq, Eq)]
struct RoomWall {
    room: usize,
    /// Whether it is on the east or south.
    is_far: bool,
}

/// The axis that a wall on this side moves along, and the grid line that it lies on.
fn wall_line(cell: Cell, side: Side) -> (usize, i32) {
    let axis = usize::from(side.offset().x == 0);
    (axis, cell.vector()[axis] + side.offset()[axis].max(0))
}

impl BuildingRoom {
    /// Its first and last grid lines along an axis.
    fn lines(&self, axis: usize) -> [i32; 2] {
        [self.at.vector()[axis], self.at.vector()[axis] + self.size[axis]]
    }

    fn set_lines(&mut self, axis: usize, [start, end]: [i32; 2]) {
        let mut at = self.at.vector();
        at[axis] = start;
        self.at = at.into();
        self.size[axis] = end - start;
    }
}

impl Building {
    /// Adds a room to some buildings, and returns the position of the one that has it. Those that it touches become
    /// one, if they are in one style; if there are none, it starts one that is like `new`. None if that would be
    /// past the limits.
    pub fn add_room_to(buildings: &mut Vec<Self>, mut room: BuildingRoom, new: &Self) -> Option<usize> {
        let is_touched = |building: &Self| building.rooms.iter().any(|other| other.touches(&room));
        let mut touched: Vec<usize> = (0..buildings.len()).filter(|&index| is_touched(&buildings[index])).collect();
        let style = touched.first().map(|&first| &buildings[first].style);
        touched.retain(|&index| Some(&buildings[index].style) == style);
        let mut whole = touched.first().map_or(new, |&first| &buildings[first]).clone();
        for other in touched.iter().skip(1).map(|&index| &buildings[index]) {
            whole.rooms.extend(&other.rooms);
            whole.openings.extend(&other.openings);
            whole.stairs.extend(&other.stairs);
        }

        let spans: Vec<_> = room.cells().lowest_level().cells().map(|cell| whole.span([cell.x, cell.y])).collect();
        let lowest_ceiling = spans.iter().map(|span| span.map(|[_, top]| top)).min().flatten();
        let foot = whole.rooms.iter().map(|other| other.at.z).min().unwrap_or(room.at.z);
        match lowest_ceiling {
            // A partition reaches the ceiling, or if it is drawn upstairs divides only that storey.
            Some(top) if top > room.at.z => room.storeys = if room.at.z > foot { 1 } else { top - room.at.z },
            Some(_) => room.storeys = 1,
            // What is drawn in the air stands on the ground.
            None if room.at.z > foot && spans.iter().any(Option::is_some) => {
                room.storeys = room.at.z + 1 - foot;
                room.at.z = foot;
            }
            None => {}
        }
        whole.rooms.push(room);

        let others = (0..buildings.len()).filter(|index| !touched.contains(index));
        let cells: u64 = others.map(|index| buildings[index].cell_count()).sum();
        if !whole.is_small_enough() || cells + whole.cell_count() > Self::MAX_CELLS {
            return None;
        }
        for &index in touched.iter().rev() {
            buildings.remove(index);
        }
        let position = touched.first().copied().unwrap_or(buildings.len());
        buildings.insert(position, whole);
        Some(position)
    }

    /// One in the same style, with no rooms.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self { ridge: None, rooms: Vec::new(), openings: Vec::new(), stairs: Vec::new(), ..self.clone() }
    }

    /// Takes a style with its floors and its roof. For what that lacks it keeps its own, or takes the kit's first.
    pub fn set_style(&mut self, name: &str, kit: &Kit) {
        let Some(style) = kit.families.get(name) else { return };
        let old = kit.families.get(&self.style);
        let family_for = |role: &str, named: &Option<String>, own: [Option<&String>; 2]| {
            if named.is_some() || style.tile(role).is_some() {
                return None;
            }
            let has_it = |family: &&String| kit.families.get(*family).is_some_and(|family| family.tile(role).is_some());
            own.into_iter().flatten().find(has_it).or(kit.families_with(role).next()).cloned()
        };
        self.flooring =
            family_for("floor", &style.flooring, [self.flooring.as_ref(), old.and_then(|old| old.flooring.as_ref())]);
        self.roofing =
            family_for("roof_high", &style.roofing, [self.roofing.as_ref(), old.and_then(|old| old.roofing.as_ref())]);
        name.clone_into(&mut self.style);
        let was_flat_by_style = old.is_none_or(|old| old.roof == Some(RoofForm::Flat));
        self.roof = style.roof.unwrap_or(if was_flat_by_style { RoofForm::default() } else { self.roof });
        if !self.can_be_pitched(kit) {
            self.roof = RoofForm::Flat;
        }
        // A flat roof is of the style's own floors.
        if style.roof == Some(RoofForm::Flat) {
            self.roofing = None;
        }
    }

    /// A pitched roof needs tiles that a flat-roofed style may not have, and then takes the kit's first.
    pub fn set_roof(&mut self, roof: RoofForm, kit: &Kit) {
        self.roof = roof;
        if roof != RoofForm::Flat && !self.can_be_pitched(kit) {
            self.roofing = kit.families_with("roof_high").next().cloned();
        }
    }

    /// From its lowest room's floor to its highest ceiling, cellars apart.
    pub fn storeys(&self) -> i32 {
        let foot = self.rooms.iter().map(|room| room.at.z).min().unwrap_or(0);
        self.rooms.iter().map(|room| room.top() - foot).max().unwrap_or(0)
    }

    /// Its tallest rooms grow, or all are cut down.
    pub fn set_storeys(&mut self, storeys: i32) {
        let Some(old_top) = self.rooms.iter().map(BuildingRoom::top).max() else { return };
        let top = old_top + storeys.max(1) - self.storeys();
        for room in self.rooms.iter_mut().filter(|room| room.top() == old_top || room.top() > top) {
            room.storeys = top - room.at.z;
        }
        self.rooms.retain(|room| room.storeys > 0);
        self.drop_strays();
    }

    pub fn remove_room(&mut self, room: usize) {
        self.rooms.remove(room);
        self.drop_strays();
    }

    /// Drops the openings and stairs that are in no room any more.
    fn drop_strays(&mut self) {
        let plan = FloorPlan::new(self);
        self.openings.retain(|opening| plan.wall_on(opening.at, opening.side).is_some());
        self.stairs.retain(|stairs| plan.has(stairs.at));
    }

    /// Whether an edge has one of its walls.
    pub fn has_wall(&self, cell: Cell, side: Side) -> bool {
        FloorPlan::new(self).wall_on(cell, side).is_some()
    }

    /// What the designer has put on an edge.
    pub fn opening(&self, cell: Cell, side: Side) -> Option<WallKind> {
        let edge = Map::edge(cell, side);
        self.openings.iter().rfind(|opening| edge.contains(&opening.at.at(opening.side.slot()))).map(|one| one.kind)
    }

    /// With none, the edge is left to the style.
    pub fn set_opening(&mut self, at: Cell, side: Side, kind: Option<WallKind>) {
        let edge = Map::edge(at, side);
        self.openings.retain(|opening| !edge.contains(&opening.at.at(opening.side.slot())));
        self.openings.extend(kind.map(|kind| Opening { at, side, kind }));
    }

    /// Stairs from a cell, which rise to this side or else to the next one round where there is room for them.
    pub fn stairs_from(&self, at: Cell, up: Side) -> Option<Stairs> {
        let plan = FloorPlan::new(self);
        let ways = (0..4).map(|quarters| Stairs { at, up: up.turned(quarters) }).filter(|&stairs| plan.fits(stairs));
        ways.min_by_key(|&stairs| !plan.has_landing(stairs))
    }

    /// Moves a wall of one of some buildings, and stops it short of the others.
    pub fn move_wall_among(buildings: &mut [Self], index: usize, wall: (Cell, Side), cells: i32, plot: CellBox) {
        let start = buildings[index].clone();
        let meetings = |moved: &Self, buildings: &[Self]| {
            let others = buildings.iter().enumerate().filter(|(other, _)| *other != index);
            others.filter(|(_, other)| moved.cell_shared_with(other).is_some()).count()
        };
        let before = meetings(&start, buildings);
        for distance in (1..=cells.abs().min(Self::MAX_SIDE)).rev() {
            let mut moved = start.clone();
            moved.move_wall(wall.0, wall.1, distance * cells.signum(), plot);
            if meetings(&moved, buildings) <= before {
                buildings[index] = moved;
                return;
            }
        }
    }

    /// Moves the wall on an edge outwards by so many cells, or as far as it can go within a plot. All that is one
    /// wall with it moves too, on every storey.
    pub fn move_wall(&mut self, cell: Cell, side: Side, cells: i32, plot: CellBox) {
        let (axis, line) = wall_line(cell, side);
        let (walls, [start, end]) = self.walls_in_line(axis, line, cell.vector()[1 - axis]);
        let Some(bounds) = self.bounds() else { return };
        let mut least = plot.corner().vector()[axis].max(bounds.far_corner().vector()[axis] + 1 - Self::MAX_SIDE);
        let mut most = (plot.far_corner().vector()[axis] + 1).min(bounds.corner().vector()[axis] + Self::MAX_SIDE);
        for wall in &walls {
            let [near, far] = self.rooms[wall.room].lines(axis);
            if wall.is_far {
                least = least.max(near + 1);
            } else {
                most = most.min(far - 1);
            }
        }
        let by = (line + cells * side.offset()[axis]).clamp(least.min(line), most.max(line)) - line;
        for wall in walls {
            let mut lines = self.rooms[wall.room].lines(axis);
            lines[usize::from(wall.is_far)] += by;
            self.rooms[wall.room].set_lines(axis, lines);
        }

        let step = side.offset().abs() * by;
        let is_along = |cell: Cell| (start..end).contains(&cell.vector()[1 - axis]);
        for opening in &mut self.openings {
            if wall_line(opening.at, opening.side) == (axis, line) && is_along(opening.at) {
                opening.at = opening.at + step;
            }
        }
        let plan = FloorPlan::new(self);
        self.slide_openings(&plan, step.signum());
        // Stairs that stand against the wall go with it, and so do any that it would cut.
        for stairs in self.stairs.iter_mut().filter(|stairs| is_along(stairs.at)) {
            let is_against = stairs.cells().iter().any(|cell| (line - 1..=line).contains(&cell.vector()[axis]));
            let works = |stairs: &Stairs| plan.fits(*stairs) && plan.has_landing(*stairs);
            if is_against || !works(stairs) {
                *stairs = Some(Stairs { at: stairs.at + step, ..*stairs }).filter(works).unwrap_or(*stairs);
            }
        }
        self.drop_strays();
    }

    /// Pushes each opening whose stretch of wall is gone along to the next that has none.
    fn slide_openings(&mut self, plan: &FloorPlan, way: IVec3) {
        for index in 0..self.openings.len() {
            let Opening { at, side, .. } = self.openings[index];
            if plan.wall_on(at, side).is_none() {
                let is_free = |cell: &Cell| plan.wall_on(*cell, side).is_some() && self.opening(*cell, side).is_none();
                self.openings[index].at = (1..Self::MAX_SIDE).map(|cells| at + way * cells).find(is_free).unwrap_or(at);
            }
        }
    }

    /// The walls on a grid line that are joined to one cell of it, and the stretch of the line that they cover.
    fn walls_in_line(&self, axis: usize, line: i32, along: i32) -> (Vec<RoomWall>, [i32; 2]) {
        let mut walls = Vec::new();
        let mut stretch = [along, along + 1];
        for _ in 0..self.rooms.len() {
            for (room, own) in self.rooms.iter().enumerate() {
                let [start, end] = own.lines(1 - axis);
                let Some(position) = own.lines(axis).iter().position(|&own| own == line) else { continue };
                let wall = RoomWall { room, is_far: position == 1 };
                if start <= stretch[1] && stretch[0] <= end && !walls.contains(&wall) {
                    walls.push(wall);
                    stretch = [stretch[0].min(start), stretch[1].max(end)];
                }
            }
        }
        (walls, stretch)
    }

    /// Cuts it at the east and south of a section of this size.
    pub(crate) fn cut_to(&mut self, size: [i32; 2]) {
        let rooms = self.rooms.clone();
        for room in &mut self.rooms {
            room.size = [room.size[0].min(size[0] - room.at.x), room.size[1].min(size[1] - room.at.y)];
        }
        self.rooms.retain(|room| room.size[0] > 0 && room.size[1] > 0);
        if self.rooms != rooms {
            self.drop_strays();
        }
    }
}

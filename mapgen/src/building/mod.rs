//! Buildings as they were meant: rooms, openings, stairs and a style. Their parts are derived.

mod access;
mod changes;
mod floor_plan;
mod parts;
mod pillars;
mod roof;
mod roof_plan;

use glam::IVec3;
use loftworks_voxel::{Cell, Orient, Side, Size};
use serde::{Deserialize, Serialize};

use crate::terrain::Column;
use crate::{CellBox, FamilyTiles, Kit, Terrain};

/// The shape of a building's roofs.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoofForm {
    Flat,
    /// Pitched, with a gable at the end of each wing.
    #[default]
    Gabled,
    /// Pitched on every side.
    Hipped,
}

impl RoofForm {
    /// As files spell them, in order.
    pub const NAMES: [&str; 3] = ["flat", "gabled", "hipped"];
}

/// The way that a gabled roof's ridges run.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ridge {
    WestEast,
    NorthSouth,
}

impl Ridge {
    /// As files spell them, in order.
    pub const NAMES: [&str; 2] = ["west_east", "north_south"];

    /// That of a ridge which ends at a gable on this side.
    fn ending_at(side: Side) -> Self {
        if side.offset().x == 0 { Self::NorthSouth } else { Self::WestEast }
    }
}

/// What stands on one edge of a room.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WallKind {
    #[default]
    Door,
    Window,
    Doorway,
    /// Nothing at all.
    Gap,
    Wall,
}

impl WallKind {
    /// As files spell them, in order.
    pub const NAMES: [&str; 5] = ["door", "window", "doorway", "gap", "wall"];

    fn can_be_passed(self) -> bool {
        !matches!(self, Self::Wall | Self::Window)
    }
}

/// A box of cells with walls round it. It takes its cells from any earlier room that has them.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BuildingRoom {
    /// Its lowest north-west cell, but for its cellar.
    pub at: Cell,
    pub size: [i32; 2],
    pub storeys: i32,
    pub has_cellar: bool,
    /// Whether it is one room with the first earlier one that it touches.
    pub is_joined: bool,
}

impl BuildingRoom {
    pub fn new(cells: CellBox) -> Self {
        let [width, depth, storeys] = cells.extent().to_array();
        Self { at: cells.corner(), size: [width, depth], storeys, has_cellar: false, is_joined: false }
    }

    /// With its cellar.
    pub fn cells(&self) -> CellBox {
        let far_corner = self.at + (IVec3::new(self.size[0], self.size[1], self.storeys) - 1);
        CellBox::between(Cell { z: (self.at.z - i32::from(self.has_cellar)).max(0), ..self.at }, far_corner)
    }

    fn covers(&self, at: Column) -> bool {
        crate::footprint::is_in_footprint([self.at.x, self.at.y], self.size, at)
    }

    /// The level of its ceiling.
    fn top(&self) -> i32 {
        self.at.z + self.storeys
    }

    /// Whether they share a cell, or a stretch of wall.
    fn touches(&self, other: &Self) -> bool {
        let shared = |axis: usize| {
            let [start, other_start] = [self, other].map(|room| room.at.vector()[axis]);
            (start + self.size[axis]).min(other_start + other.size[axis]) - start.max(other_start)
        };
        shared(0).min(shared(1)) >= 0 && shared(0).max(shared(1)) > 0
    }
}

/// What the designer has put on one edge.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Opening {
    pub at: Cell,
    pub side: Side,
    pub kind: WallKind,
}

/// Two cells that lead up a level.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stairs {
    /// The lower.
    pub at: Cell,
    pub up: Side,
}

impl Stairs {
    pub fn cells(self) -> [Cell; 2] {
        [self.at, self.at.beside(self.up)]
    }

    /// Where they come out.
    pub(crate) fn landing(self) -> Cell {
        self.cells()[1].beside(self.up).above()
    }
}

/// Rooms, storeys, openings and a style, which stay editable.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Building {
    /// The family of its walls.
    pub style: String,
    /// The families of its floors and its roof, if not its style's.
    pub flooring: Option<String>,
    pub roofing: Option<String>,
    pub roof: RoofForm,
    /// With none, each runs along its wing.
    pub ridge: Option<Ridge>,
    /// Whether it gets the doors and stairs that it needs, and its style's windows.
    pub is_automatic: bool,
    pub rooms: Vec<BuildingRoom>,
    pub openings: Vec<Opening>,
    pub stairs: Vec<Stairs>,
}

impl Building {
    pub const MAX_ROOMS: usize = 64;
    /// In cells.
    pub const MAX_SIDE: i32 = 64;
    /// Of all the rooms of a section.
    pub const MAX_CELLS: u64 = 100_000;

    /// One with no rooms yet.
    pub fn new(style: impl Into<String>) -> Self {
        Self {
            style: style.into(),
            flooring: None,
            roofing: None,
            roof: RoofForm::default(),
            ridge: None,
            is_automatic: true,
            rooms: Vec::new(),
            openings: Vec::new(),
            stairs: Vec::new(),
        }
    }

    pub fn families(&self) -> impl Iterator<Item = &str> {
        [Some(&self.style), self.flooring.as_ref(), self.roofing.as_ref()].into_iter().flatten().map(String::as_str)
    }

    pub fn families_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [Some(&mut self.style), self.flooring.as_mut(), self.roofing.as_mut()].into_iter().flatten()
    }

    /// The least box that holds its rooms.
    pub fn bounds(&self) -> Option<CellBox> {
        CellBox::around(self.rooms.iter().flat_map(|room| [room.cells().corner(), room.cells().far_corner()]))
    }

    /// The cells of its rooms, counting any that they share again.
    pub fn cell_count(&self) -> u64 {
        self.rooms.iter().map(|room| room.cells().extent().as_u64vec3().element_product()).sum()
    }

    /// Whether it is within the limits of one building.
    pub fn is_small_enough(&self) -> bool {
        let fits = |bounds: CellBox| {
            bounds.extent().truncate().max_element() <= Self::MAX_SIDE && bounds.far_corner().z < Size::MAX_LEVELS - 1
        };
        self.rooms.len() <= Self::MAX_ROOMS && self.bounds().is_none_or(fits)
    }

    /// No fewer levels than it fills with its roof.
    pub(crate) fn levels(&self) -> i32 {
        let Some(bounds) = self.bounds() else { return 0 };
        let extent = bounds.extent().truncate();
        let span = match (self.roof, self.ridge) {
            (RoofForm::Gabled, Some(Ridge::WestEast)) => extent.y,
            (RoofForm::Gabled, Some(Ridge::NorthSouth)) => extent.x,
            _ => extent.min_element(),
        };
        let rings = (span - 1) / 2;
        let roof = if self.roof == RoofForm::Flat { 0 } else { roof_plan::levels_up(rings) };
        (bounds.far_corner().z + 2 + roof).min(Size::MAX_LEVELS)
    }

    /// A cell that it shares with another, if there is one.
    fn cell_shared_with(&self, other: &Self) -> Option<Cell> {
        let mut pairs =
            self.rooms.iter().flat_map(|room| other.rooms.iter().map(|other| [room.cells(), other.cells()]));
        pairs.find_map(|[one, other]| {
            let first = Cell::from(one.corner().vector().max(other.corner().vector()));
            (one.contains(first) && other.contains(first)).then_some(first)
        })
    }

    /// Whether its roofing, or else its style, has the tiles for a pitched roof.
    fn can_be_pitched(&self, kit: &Kit) -> bool {
        let has_roofs = |style: &FamilyTiles| style.roofing.is_some() || style.tile("roof_high").is_some();
        self.roofing.is_some() || kit.families.get(&self.style).is_some_and(has_roofs)
    }

    /// The position of the room that has a cell.
    pub fn room_at(&self, cell: Cell) -> Option<usize> {
        self.rooms.iter().rposition(|room| room.cells().contains(cell))
    }

    /// The levels of its lowest floor and of its ceiling in one column.
    fn span(&self, at: Column) -> Option<[i32; 2]> {
        let rooms = self.rooms.iter().filter(|room| room.covers(at));
        rooms
            .map(|room| [room.cells().corner().z, room.top()])
            .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
    }

    /// Turns it, and takes each of its cells to another.
    pub(crate) fn transform(&mut self, orient: Orient, moved: impl Fn(Cell) -> Cell) {
        for room in &mut self.rooms {
            let cells = CellBox::between(moved(room.at), moved(Cell { z: room.at.z, ..room.cells().far_corner() }));
            room.at = cells.corner();
            room.size = cells.extent().truncate().into();
        }
        for opening in &mut self.openings {
            *opening = Opening { at: moved(opening.at), side: orient.side(opening.side), ..*opening };
        }
        for stairs in &mut self.stairs {
            *stairs = Stairs { at: moved(stairs.at), up: orient.side(stairs.up) };
        }
        let end = |ridge: Ridge| if ridge == Ridge::WestEast { Side::East } else { Side::North };
        self.ridge = self.ridge.map(|ridge| Ridge::ending_at(orient.side(end(ridge))));
    }
}

/// What a building stands among.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub size: [i32; 2],
    pub terrain: &'a Terrain,
    pub buildings: &'a [Building],
}

impl Site<'_> {
    fn contains(self, at: Column) -> bool {
        crate::footprint::is_in_footprint([0, 0], self.size, at)
    }

    /// The level of the lowest floor of any building in a column.
    pub fn lowest_floor(self, at: Column) -> Option<i32> {
        self.buildings.iter().filter_map(|building| Some(building.span(at)?[0])).min()
    }

    /// The same for its lowest floor but for cellars.
    pub fn ground_floor(self, at: Column) -> Option<i32> {
        let rooms = self.buildings.iter().flat_map(|building| &building.rooms);
        rooms.filter(|room| room.covers(at)).map(|room| room.at.z).min()
    }

    /// Whether a cell is above the ground, and above any building's ceiling.
    fn is_open_air(self, cell: Cell) -> bool {
        let at = [cell.x, cell.y];
        match self.buildings.iter().filter_map(|building| Some(building.span(at)?[1])).max() {
            Some(top) => cell.z >= top,
            None => self.terrain.height(at) <= cell.z * Terrain::STEPS + 1,
        }
    }

    /// How many steps up or down a unit takes from the ground of a cell into a room on its level, if it can.
    fn doorstep(self, cell: Cell) -> Option<u32> {
        let at = [cell.x, cell.y];
        let steps = self.terrain.height(at).abs_diff(cell.z * Terrain::STEPS);
        (steps <= 1 && self.lowest_floor(at).is_none() && !self.terrain.lines.contains_key(&at)).then_some(steps)
    }
}

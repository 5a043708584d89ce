//! The drawing tools: which places a drag from here to there covers.

use glam::{IVec2, IVec3};
use loftworks_mapgen::{CellBox, Choice, Kit, Sketch};
use loftworks_voxel::{Cell, Orient, Place, Point, Side, Slot};

use crate::commands::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Brush,
    Line,
    Rectangle,
    Fill,
    Room,
    Eraser,
    Eyedropper,
    Select,
    Marker,
    Paste,
}

impl Tool {
    pub const COMMANDS: [(Self, Command); 9] = [
        (Self::Brush, Command::Brush),
        (Self::Line, Command::Line),
        (Self::Rectangle, Command::Rectangle),
        (Self::Fill, Command::Fill),
        (Self::Room, Command::Room),
        (Self::Eraser, Command::Eraser),
        (Self::Eyedropper, Command::Eyedropper),
        (Self::Select, Command::Select),
        (Self::Marker, Command::Marker),
    ];
}

/// A cell on the level being drawn, and its edge that is nearest to the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    pub cell: Cell,
    pub side: Side,
}

impl Aim {
    /// A point outside the section aims at the nearest cell inside.
    pub fn at(point: Point, level: i32, size: IVec2) -> Self {
        let cell = Cell::new(point.cell().x.clamp(0, size.x - 1), point.cell().y.clamp(0, size.y - 1), level);
        let offset = (point.vector() - cell.point_at(0).vector()).with_z(0);
        Self { cell, side: Side::ALL.into_iter().max_by_key(|side| side.offset().dot(offset)).unwrap_or(Side::North) }
    }

    /// Where a tile that belongs in `home` goes.
    pub fn place(self, home: Slot) -> Place {
        self.cell.at(if home.side().is_some() { self.side.slot() } else { home })
    }
}

/// A drag in progress.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// The right button and Alt stand in for the eraser and the eyedropper.
    pub tool: Tool,
    pub start: Aim,
    pub last: Aim,
    /// The first part under the pointer. The eraser keeps to its kind, or it would dig through everything.
    pub first: Option<Place>,
    pub is_right: bool,
}

pub fn home(choice: &Choice, kit: &Kit) -> Slot {
    choice.tiles.first().and_then(|tile| kit.tiles.get(tile)).map_or(Slot::Object, |tile| tile.slot)
}

/// A wall takes its turn from its edge, so it is only ever mirrored.
pub fn oriented(brush: &Choice, orient: Orient, kit: &Kit) -> Choice {
    let (home, mut brush) = (home(brush, kit), brush.clone());
    if home.side().is_none() {
        return brush.facing(brush.orient(home, home).then(orient), home, home);
    }
    brush.mirror ^= orient.mirrored();
    brush
}

/// The cells of a straight line, with both its ends.
pub fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let way = to.vector() - from.vector();
    let steps = way.abs().max_element();
    (0..=steps).map(move |step| from + (way.as_vec3() * step as f32 / steps.max(1) as f32).round().as_ivec3())
}

/// A run of walls follows the drag's longer axis, on the grid line nearest to where it began.
fn wall_run(start: Aim, end: Cell) -> Vec<Place> {
    let way = end.vector() - start.cell.vector();
    let along = if way.x.abs() > way.y.abs() { IVec3::X } else { IVec3::Y };
    let is_across = way != IVec3::ZERO && start.side.offset().dot(along) != 0;
    let side = match (is_across, along == IVec3::X) {
        (false, _) => start.side,
        (true, true) => Side::North,
        (true, false) => Side::West,
    };
    line(start.cell, start.cell + way * along).map(|cell| cell.at(side.slot())).collect()
}

/// The places that a tool covers with a tile that belongs in `home`.
pub fn places(tool: Tool, home: Slot, [start, end]: [Aim; 2], sketch: &Sketch) -> Vec<Place> {
    let block = CellBox::between(start.cell, end.cell);
    match (tool, home.side().is_some()) {
        (Tool::Brush | Tool::Line, true) => wall_run(start, end.cell),
        (Tool::Brush | Tool::Line, false) => line(start.cell, end.cell).map(|cell| cell.at(home)).collect(),
        (Tool::Rectangle, true) => block.outline().collect(),
        (Tool::Rectangle, false) => block.cells().map(|cell| cell.at(home)).collect(),
        (Tool::Fill, _) => sketch.flood(end.place(home)),
        _ => Vec::new(),
    }
}

/// A wall replaces the one on its edge, on whichever side of the edge that stands.
pub fn onto_standing_wall(place: Place, sketch: &Sketch) -> Place {
    let other = place.slot.side().map(|side| place.cell.beside(side).at(side.opposite().slot()));
    other.filter(|&other| sketch.get(place).is_none() && sketch.get(other).is_some()).unwrap_or(place)
}

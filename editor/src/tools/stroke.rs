//! Where the pointer is in a section, and the way that it has come.

use glam::IVec3;
use loftworks_mapgen::CellBox;
use loftworks_voxel::{Cell, Place, Point, Side, Slot};

/// A cell on the level being drawn, and its edge that is nearest to the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellEdge {
    pub cell: Cell,
    pub side: Side,
    /// The cell under the pointer, even if that is outside the section.
    pub pointed: Cell,
}

impl CellEdge {
    /// A point outside the section gives the nearest cell inside.
    pub fn nearest(point: Point, level: i32, plot: CellBox) -> Self {
        let pointed = Cell { z: level, ..point.cell() };
        let cell = Cell::from(pointed.vector().clamp(plot.corner().vector(), plot.far_corner().vector()).with_z(level));
        let offset = (point.vector() - cell.point_at(0).vector()).with_z(0);
        let side = Side::ALL.into_iter().max_by_key(|side| side.offset().dot(offset)).unwrap_or(Side::North);
        Self { cell, side, pointed }
    }

    /// Where a tile that was made for `slot` goes: a wall on this edge, and anything else in its own slot.
    pub fn place(self, slot: Slot) -> Place {
        if slot.side().is_some() { self.cell.at(self.side.slot()) } else { self.cell.at(slot) }
    }
}

/// A drag, or with no button down the click that the pointer would make.
#[derive(Clone, Copy, Debug)]
pub struct ToolStroke {
    pub start: CellEdge,
    /// Where it ended one frame ago.
    pub previous: CellEdge,
    pub end: CellEdge,
    /// The first part that the pointer was over.
    pub first_part: Option<Place>,
    /// The part that it is over now.
    pub hovered_part: Option<Place>,
    pub is_pressed: bool,
    pub is_right_button: bool,
}

impl ToolStroke {
    pub fn hovering(at: CellEdge, part: Option<Place>) -> Self {
        Self {
            start: at,
            previous: at,
            end: at,
            first_part: part,
            hovered_part: part,
            is_pressed: false,
            is_right_button: false,
        }
    }

    /// The cells that have its ends at opposite corners: of one level, unless it follows the ground.
    pub fn rectangle(&self) -> CellBox {
        CellBox::between(self.start.cell, self.end.cell)
    }

    /// The cells that it has crossed in this frame.
    pub fn latest_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        cells_between(self.previous.cell, self.end.cell)
    }

    /// The places on a straight line from its start to its end, for a tile that was made for `slot`.
    pub fn line(&self, slot: Slot) -> Vec<Place> {
        if slot.side().is_some() {
            return self.wall_line();
        }
        cells_between(self.start.cell, self.end.cell).map(|cell| cell.at(slot)).collect()
    }

    /// A run of walls follows the drag's longer axis, on the grid line nearest to where it began.
    fn wall_line(&self) -> Vec<Place> {
        let start = self.start;
        let way = self.end.cell.vector() - start.cell.vector();
        let (along, usual_side) =
            if way.x.abs() > way.y.abs() { (IVec3::X, Side::North) } else { (IVec3::Y, Side::West) };
        let began_across = way != IVec3::ZERO && start.side.offset().dot(along) != 0;
        let side = if began_across { usual_side } else { start.side };
        cells_between(start.cell, start.cell + way * along).map(|cell| cell.at(side.slot())).collect()
    }
}

/// The cells of a straight line, with both its ends.
fn cells_between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let way = to.vector() - from.vector();
    let steps = way.abs().max_element();
    (0..=steps).map(move |step| from + (way.as_vec3() * step as f32 / steps.max(1) as f32).round().as_ivec3())
}

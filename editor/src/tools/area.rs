//! The cells that a stroke of the Ground or the Height tool covers.

use egui::{Color32, Ui};
use glam::{IVec3, Vec2};
use loftworks_mapgen::CellBox;
use loftworks_voxel::Cell;

use super::{ToolContext, ToolStroke, rectangle};
use crate::theme;
use crate::viewport::MapPainter;

const SIZES: [(i32, &str); 5] = [(1, "1"), (2, "2"), (3, "3"), (5, "5"), (7, "7")];

#[derive(Clone, Copy, PartialEq, Eq)]
enum AreaShape {
    Free,
    Straight,
    Box,
    Oval,
}

pub struct Area {
    shape: AreaShape,
    /// The brush's width in cells.
    pub size: i32,
}

impl Default for Area {
    fn default() -> Self {
        Self { shape: AreaShape::Free, size: 3 }
    }
}

/// The cells of a line, each of which shares a side with the next, so that a path or a fence along it is unbroken.
fn joined_cells(from: Cell, to: Cell) -> Vec<Cell> {
    let way = (to - from).with_z(0);
    let mut cells = vec![from];
    let mut gone = IVec3::ZERO;
    while gone != way.abs() {
        let axis = usize::from((2 * gone.x + 1) * way.y.abs() > (2 * gone.y + 1) * way.x.abs());
        gone[axis] += 1;
        cells.push(from + gone * way.signum());
    }
    cells
}

fn oval(block: CellBox) -> impl Iterator<Item = Cell> {
    let radii = block.extent().truncate().as_vec2() / 2.0;
    let offset = move |cell: Cell| ((cell - block.corner()).truncate().as_vec2() + 0.5 - radii) / radii;
    // A brush of three cells is a square, which leaves no lone corner cells.
    block.cells().filter(move |&cell| offset(cell).length() <= 1.0 || radii.cmple(Vec2::splat(1.5)).all())
}

fn dab(middle: Cell, size: i32) -> CellBox {
    let corner = middle + IVec3::new(1, 1, 0) * -((size - 1) / 2);
    CellBox::between(corner, corner + IVec3::new(size - 1, size - 1, 0))
}

impl Area {
    /// Whether each frame adds to the last, and does not start afresh.
    pub fn accumulates(&self) -> bool {
        self.shape == AreaShape::Free
    }

    /// Those of this frame. A line is one cell wide whatever the brush.
    pub fn cells(&self, stroke: &ToolStroke, is_line: bool) -> Vec<Cell> {
        let block = CellBox::between(stroke.start.cell, Cell { z: stroke.start.cell.z, ..stroke.end.cell });
        let along = |cells: Vec<Cell>| {
            cells.into_iter().flat_map(|cell| oval(dab(cell, if is_line { 1 } else { self.size }))).collect()
        };
        let filled: Vec<Cell> = match self.shape {
            AreaShape::Free => return along(joined_cells(stroke.previous.cell, stroke.end.cell)),
            AreaShape::Straight if is_line => {
                let corner = Cell { y: stroke.start.cell.y, ..stroke.end.cell };
                return [joined_cells(stroke.start.cell, corner), joined_cells(corner, stroke.end.cell)].concat();
            }
            AreaShape::Straight => return along(joined_cells(stroke.start.cell, stroke.end.cell)),
            AreaShape::Box => block.cells().collect(),
            AreaShape::Oval => oval(block).collect(),
        };
        if !is_line {
            return filled;
        }
        let inside = std::collections::BTreeSet::from_iter(filled);
        let is_rim =
            |cell: &Cell| loftworks_voxel::Direction::ALL.iter().any(|way| !inside.contains(&(*cell + way.offset())));
        inside.iter().copied().filter(is_rim).collect()
    }

    pub fn options(&mut self, ui: &mut Ui, has_size: bool) {
        let shapes = [
            (AreaShape::Free, "Free"),
            (AreaShape::Straight, "Straight"),
            (AreaShape::Box, "Box"),
            (AreaShape::Oval, "Oval"),
        ];
        theme::choose(ui, &mut self.shape, &shapes);
        ui.add_enabled_ui(has_size && matches!(self.shape, AreaShape::Free | AreaShape::Straight), |ui| {
            theme::row(ui, "Width", "In cells", |ui| theme::choose(ui, &mut self.size, &SIZES));
        });
    }

    pub fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, is_line: bool, cx: &ToolContext<'_, '_>) {
        if matches!(self.shape, AreaShape::Box | AreaShape::Oval) {
            return rectangle::paint_outline(painter, stroke);
        }
        let cell = Cell { z: cx.section.sketch().ground_level(stroke.end.cell), ..stroke.end.cell };
        let size = if is_line { 1 } else { self.size };
        painter.plot(dab(cell, size).corner(), [size; 2], Color32::WHITE, "");
    }
}

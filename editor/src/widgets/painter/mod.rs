//! Paints a grid of voxels, in slices or in the isometric view: a tile's shape, or a coloured model.

mod grid;
mod iso;
mod slices;
mod tools;

use std::collections::HashMap;

use egui::{PointerButton, Response, Ui};
use glam::IVec3;
use loftworks_assets::words::hex;
use loftworks_voxel::{Orient, Shape};

pub use self::grid::Grid;
use self::grid::SHAPE_COLOUR;
pub use self::tools::PaintTool;
use self::tools::VoxelBox;

/// Each with a paint's name or a colour, or none if it is cleared.
pub type VoxelChanges = Vec<(IVec3, Option<String>)>;

/// What the left button does to a model. The right one always erases, and Alt takes a colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PaintMode {
    #[default]
    Add,
    Recolour,
    Erase,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StrokeKind {
    Paint,
    Erase,
    Select,
    /// Of what was selected when it began.
    Move(VoxelBox),
}

/// A drag in progress.
struct VoxelStroke {
    kind: StrokeKind,
    start: IVec3,
    last: IVec3,
    /// The voxels that it has changed, each with how it looks now.
    voxels: HashMap<IVec3, Option<[u8; 3]>>,
}

pub struct VoxelPainter {
    /// With a paint, its mean colour.
    pub colour: [u8; 3],
    /// One of the project's, in place of the plain colour.
    pub paint: Option<String>,
    pub tool: PaintTool,
    pub mode: PaintMode,
    /// How many voxels high a box is at least.
    pub height: i32,
    /// From west to east, and from north to south.
    pub symmetry: [bool; 2],
    /// How the isometric view is turned.
    pub turn: Orient,
    selection: Option<VoxelBox>,
    stroke: Option<VoxelStroke>,
}

impl Default for VoxelPainter {
    fn default() -> Self {
        Self {
            colour: [176, 92, 64],
            paint: None,
            tool: PaintTool::Pencil,
            mode: PaintMode::Add,
            height: 1,
            symmetry: [false; 2],
            turn: Orient::IDENTITY,
            selection: None,
            stroke: None,
        }
    }
}

/// Where the voxels in a box are emptied, and where they land.
fn moved_voxels(grid: Grid<'_>, from: VoxelBox, by: IVec3) -> HashMap<IVec3, Option<[u8; 3]>> {
    if by == IVec3::ZERO {
        return HashMap::new();
    }
    let filled = || from.voxels().filter_map(|voxel| Some((voxel, grid.get(voxel)?)));
    let landed = filled().map(|(voxel, colour)| (voxel + by, Some(colour)));
    filled().map(|(voxel, _)| (voxel, None)).chain(landed).collect()
}

/// As much of a move as keeps a box in the grid, so that nothing is pushed out and lost.
fn allowed_move(grid: Grid<'_>, from: VoxelBox, by: IVec3) -> IVec3 {
    by.min(grid.size() - 1 - from.high).max(-from.low)
}

fn sorted(mut changes: VoxelChanges) -> Option<VoxelChanges> {
    changes.sort_by_key(|(voxel, _)| [voxel.z, voxel.y, voxel.x]);
    if changes.is_empty() { None } else { Some(changes) }
}

fn in_own_colours(voxels: HashMap<IVec3, Option<[u8; 3]>>) -> Option<VoxelChanges> {
    sorted(voxels.into_iter().map(|(voxel, colour)| (voxel, colour.map(hex))).collect())
}

impl VoxelPainter {
    /// What it lays down, as a recipe writes that.
    pub fn ink(&self) -> String {
        self.paint.clone().unwrap_or_else(|| hex(self.colour))
    }

    /// The stroke that has just ended, so that it is one edit. Call it after drawing.
    pub fn finish(&mut self, ui: &Ui) -> Option<VoxelChanges> {
        if ui.input(|input| input.pointer.any_down()) {
            return None;
        }
        let stroke = self.stroke.take()?;
        if let StrokeKind::Move(_) = stroke.kind {
            return in_own_colours(stroke.voxels);
        }
        sorted(stroke.voxels.into_iter().map(|(voxel, colour)| (voxel, colour.map(|_| self.ink()))).collect())
    }

    /// The same for a shape, giving the new one.
    pub fn finish_shape(&mut self, ui: &Ui, mut shape: Shape) -> Option<Shape> {
        for (voxel, colour) in self.finish(ui)? {
            shape = shape.with(voxel, colour.is_some());
        }
        Some(shape)
    }

    pub fn has_selection(&self) -> bool {
        self.selection.is_some() && self.tool == PaintTool::Select
    }

    pub fn let_go(&mut self) {
        self.selection = None;
        self.stroke = None;
    }

    pub fn move_selection(&mut self, grid: Grid<'_>, by: IVec3) -> Option<VoxelChanges> {
        let from = self.selection?;
        let by = allowed_move(grid, from, by);
        self.selection = Some(from.moved(by));
        in_own_colours(moved_voxels(grid, from, by))
    }

    pub fn clear_selection(&self, grid: Grid<'_>) -> Option<VoxelChanges> {
        sorted(self.selection?.voxels().filter(|&voxel| grid.get(voxel).is_some()).map(|voxel| (voxel, None)).collect())
    }

    /// A shape is only ever painted voxel by voxel.
    fn tool_for(&self, grid: Grid<'_>) -> PaintTool {
        if grid.is_shape() { PaintTool::Pencil } else { self.tool }
    }

    fn shown_selection(&self, grid: Grid<'_>) -> Option<VoxelBox> {
        if self.tool_for(grid) == PaintTool::Select { self.selection } else { None }
    }

    /// A voxel with the stroke in progress over it.
    fn shown_colour(&self, grid: Grid<'_>, voxel: IVec3) -> Option<[u8; 3]> {
        let painted = self.stroke.as_ref().and_then(|stroke| stroke.voxels.get(&voxel).copied());
        painted.unwrap_or_else(|| grid.get(voxel))
    }

    fn take_colour(&mut self, grid: Grid<'_>, voxel: IVec3) {
        if !grid.is_shape()
            && let Some(colour) = grid.get(voxel)
        {
            self.colour = colour;
            self.paint = None;
        }
    }

    /// Whether a stroke goes on the empty voxel before a face, and not on the one behind it.
    fn builds(&self, grid: Grid<'_>, erases: bool) -> bool {
        let is_drawing = matches!(self.tool_for(grid), PaintTool::Pencil | PaintTool::Box | PaintTool::Line);
        is_drawing && !erases && (grid.is_shape() || self.mode == PaintMode::Add)
    }

    /// Does nothing if one has begun.
    fn begin_stroke(&mut self, grid: Grid<'_>, voxel: IVec3, erases: bool) {
        if self.stroke.is_some() {
            return;
        }
        let kind = match self.shown_selection(grid) {
            Some(selection) if selection.contains(voxel) => StrokeKind::Move(selection),
            _ if self.tool_for(grid) == PaintTool::Select => StrokeKind::Select,
            _ if erases || (self.mode == PaintMode::Erase && !grid.is_shape()) => StrokeKind::Erase,
            _ => StrokeKind::Paint,
        };
        self.stroke = Some(VoxelStroke { kind, start: voxel, last: voxel, voxels: HashMap::new() });
    }

    /// Takes the stroke, if there is one, to a voxel. A pencil in a slice fills the gap that a quick hand leaves.
    fn continue_stroke(&mut self, grid: Grid<'_>, voxel: IVec3, joins_up: bool) {
        let tool = self.tool_for(grid);
        let Some(stroke) = &mut self.stroke else { return };
        let last = std::mem::replace(&mut stroke.last, voxel);
        let dragged = VoxelBox::between(stroke.start, voxel, self.height);
        let colour = match stroke.kind {
            StrokeKind::Select => {
                self.selection =
                    Some(VoxelBox { low: dragged.low.max(IVec3::ZERO), high: dragged.high.min(grid.size() - 1) });
                return;
            }
            StrokeKind::Move(from) => {
                let by = allowed_move(grid, from, voxel - stroke.start);
                self.selection = Some(from.moved(by));
                stroke.voxels = moved_voxels(grid, from, by);
                return;
            }
            StrokeKind::Erase => None,
            StrokeKind::Paint => Some(if grid.is_shape() { SHAPE_COLOUR } else { self.colour }),
        };
        let reached: Vec<IVec3> = match tool {
            PaintTool::Box => dragged.voxels().collect(),
            PaintTool::Line => tools::line(stroke.start, voxel).collect(),
            PaintTool::Fill if stroke.voxels.is_empty() => tools::patch(grid, stroke.start).into_iter().collect(),
            PaintTool::Fill | PaintTool::Select => return,
            PaintTool::Pencil => {
                // Recolouring adds no voxels, so it cannot bridge a gap in the model.
                let joins_up =
                    (joins_up && last.z == voxel.z) || (self.mode == PaintMode::Recolour && !grid.is_shape());
                tools::line(if joins_up { last } else { voxel }, voxel).collect()
            }
        };
        if tool != PaintTool::Pencil {
            stroke.voxels.clear();
        }
        let only_recolours = self.mode == PaintMode::Recolour && !grid.is_shape();
        let symmetry = if grid.is_shape() { [false; 2] } else { self.symmetry };
        for voxel in reached.into_iter().flat_map(|voxel| tools::reflections(voxel, grid.size(), symmetry)) {
            let old = grid.get(voxel);
            if grid.contains(voxel) && colour != old && (old.is_some() || !only_recolours) {
                stroke.voxels.insert(voxel, colour);
            }
        }
    }
}

/// The button that is held on a control or has clicked it.
fn pressed_button(response: &Response) -> Option<PointerButton> {
    if !(response.is_pointer_button_down_on()
        || response.clicked()
        || response.secondary_clicked()
        || response.drag_stopped())
    {
        return None;
    }
    let is_right = response.secondary_clicked() || response.ctx.input(|input| input.pointer.secondary_down());
    Some(if is_right { PointerButton::Secondary } else { PointerButton::Primary })
}

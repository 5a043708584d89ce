//! Selects a box of cells, and moves, turns or mirrors what is in it.

use egui::{Color32, Key, Ui};
use glam::IVec3;
use loftworks_mapgen::{CellBox, Choice, Clip};
use loftworks_voxel::{Cell, Orient, Place, Size};

use super::context::preview_of;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke, selection};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct SelectTool {
    /// What this stroke is moving, copied once for its preview.
    moving: Option<Clip>,
}

impl Tool for SelectTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Drag a box to copy, turn or clear, and drag inside it to move it";
        Some(ToolButton { label: "Select", key: Some(Key::S), tooltip })
    }

    fn press(&mut self, _: &ToolStroke, _: &mut ToolContext<'_, '_>) {
        self.moving = None;
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if self.moving.is_none() && moved_selection(stroke, cx).is_some() {
            self.moving = cx.state.selection.map(|selection| cx.section.copy(selection));
        }
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if let Some(to) = moved_selection(stroke, cx) {
            move_selection(to, Orient::IDENTITY, "move", cx);
        } else if cx.workspace.egui.input(|input| input.modifiers.shift) {
            cx.state.selection = Some(stroke.rectangle());
        } else {
            cx.state.selection = Some(with_levels_above(stroke, cx));
        }
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        match (&self.moving, moved_selection(stroke, cx)) {
            (Some(clip), Some(to)) => preview_of(clip.parts_at(to.corner())),
            _ => Vec::new(),
        }
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        if stroke.is_pressed {
            let block = moved_selection(stroke, cx).unwrap_or_else(|| with_levels_above(stroke, cx));
            painter.outline_box(block, Color32::WHITE);
        } else {
            painter.plot(stroke.end.cell, [1, 1], Color32::WHITE, "");
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        selection::options(ui, cx);
    }

    fn orient_status(&self, state: &DrawingState) -> Status {
        selection::status(state)
    }

    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        let Some(from) = cx.state.selection else { return };
        let extent = orient.extent(from.extent().truncate()).extend(from.extent().z);
        let verb = if orient.mirrored() { "mirror" } else { "turn" };
        match nearest_box_inside(cx.section.size(), from.corner() + (from.extent() - extent) / 2, extent) {
            Some(to) => move_selection(to, orient, verb, cx),
            None => cx.workspace.report_error("Turned, the selection would not fit in the section"),
        }
    }
}

/// A stroke's rectangle, as high as what stands on it.
fn with_levels_above(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> CellBox {
    let top = cx.section.top_level_over(stroke.rectangle()).max(cx.state.level);
    CellBox::between(stroke.start.cell, Cell::new(stroke.end.cell.x, stroke.end.cell.y, top))
}

/// Where a drag that began inside the selection takes it.
fn moved_selection(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<CellBox> {
    let selection = cx.state.selection?;
    let way = stroke.end.cell.vector() - stroke.start.cell.vector();
    if way == IVec3::ZERO || !selection.contains(stroke.start.cell) {
        return None;
    }
    nearest_box_inside(cx.section.size(), selection.corner() + way, selection.extent())
}

/// The nearest box that lies within the section, so that nothing is cut off.
fn nearest_box_inside(size: Size, corner: Cell, extent: IVec3) -> Option<CellBox> {
    let spare = size.vector() - extent;
    if spare.min_element() < 0 {
        return None;
    }
    let corner = Cell::from(corner.vector().clamp(IVec3::ZERO, spare));
    Some(CellBox::between(corner, corner + (extent - 1)))
}

fn move_selection(to: CellBox, orient: Orient, verb: &str, cx: &mut ToolContext<'_, '_>) {
    let Some(from) = cx.state.selection else { return };
    let kit = cx.kit();
    let clip = cx.section.copy(from).oriented(orient, kit);
    cx.section.clear(from, kit);
    cx.section.paste(&clip, to.corner(), kit);
    cx.state.selection = Some(to);
    cx.commit(verb);
}

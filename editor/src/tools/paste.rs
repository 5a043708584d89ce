//! Stamps what was copied.

use egui::{Color32, Ui};
use loftworks_mapgen::{CellBox, Choice, Clip, PrefabPlacement};
use loftworks_voxel::{Cell, Orient, Place};

use super::context::preview_of;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke, selection};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct PasteTool;

impl Tool for PasteTool {
    fn button(&self) -> Option<ToolButton> {
        None
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some(clip) = &cx.state.clipboard else { return };
        cx.section.paste(clip, corner_for(clip, stroke.end.cell, cx.section.plot()), cx.kit());
        cx.commit("paste");
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        let Some(clip) = &cx.state.clipboard else { return Vec::new() };
        preview_of(clip.parts_at(corner_for(clip, stroke.end.cell, cx.section.plot())))
    }

    fn preview_prefabs(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<PrefabPlacement> {
        let Some(clip) = &cx.state.clipboard else { return Vec::new() };
        clip.placed_at(corner_for(clip, stroke.end.cell, cx.section.plot())).collect()
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        if let Some(clip) = &cx.state.clipboard {
            painter.outline_box(clip.block_at(corner_for(clip, stroke.end.cell, cx.section.plot())), Color32::WHITE);
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        selection::options(ui, cx);
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::Ready
    }

    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        let kit = cx.kit();
        if let Some(clip) = &mut cx.state.clipboard {
            *clip = clip.oriented(orient, kit);
        }
    }
}

/// The corner that puts a copy's middle on a cell or, if it can lie within the section, as near to that as it can.
pub fn corner_for(clip: &Clip, cell: Cell, plot: CellBox) -> Cell {
    let extent = clip.block_at(cell).extent();
    let centred = cell + -(extent - 1).with_z(0) / 2;
    selection::nearest_box_inside(plot, centred, extent).map_or(centred, CellBox::corner)
}

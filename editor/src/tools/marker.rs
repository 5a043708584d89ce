//! Marks where units start and objectives lie.

use egui::{Key, Ui};
use loftworks_voxel::MarkerKind;

use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, marker_colour};

const KINDS: [(MarkerKind, &str); 3] =
    [(MarkerKind::Landing, "Landing"), (MarkerKind::Spawn, "Spawn"), (MarkerKind::Objective, "Objective")];

pub struct MarkerTool {
    kind: MarkerKind,
}

impl Default for MarkerTool {
    fn default() -> Self {
        Self { kind: MarkerKind::Landing }
    }
}

impl Tool for MarkerTool {
    fn button(&self) -> Option<ToolButton> {
        Some(ToolButton { label: "Marker", key: Some(Key::M), tooltip: "Mark where units start and objectives lie" })
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let kind = if stroke.is_right_button { None } else { Some(self.kind) };
        for cell in stroke.latest_cells() {
            cx.section.mark(cell, kind);
        }
    }

    fn release(&mut self, _: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        cx.commit("mark");
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, _: &ToolContext<'_, '_>) {
        painter.plot(stroke.end.cell, [1, 1], marker_colour(self.kind), "");
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, _: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Marker");
        theme::choose(ui, &mut self.kind, &KINDS);
        theme::note(ui, "Attackers start on landing cells, and defenders on spawns. The right button clears a marker.");
    }

    fn uses_right_button(&self) -> bool {
        true
    }
}

//! Paints floors and objects wherever the pointer goes, and walls in a straight run.

use egui::Key;
use loftworks_mapgen::Choice;
use loftworks_voxel::Place;
use lucide_icons::Icon;

use super::{Tool, ToolButton, ToolContext, ToolStroke};

#[derive(Default)]
pub struct BrushTool;

impl Tool for BrushTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Paint the chosen tile; a wall goes on the nearest edge";
        Some(ToolButton { label: "Brush", icon: Icon::Brush, key: Some(Key::B), tooltip })
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if let Some(slot) = cx.brush_slot()
            && slot.side().is_none()
        {
            cx.paint(stroke.latest_cells().map(|cell| cell.at(slot)));
        }
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        cx.paint_and_commit(unpainted_places(stroke, cx));
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        cx.brush_preview(unpainted_places(stroke, cx))
    }

    fn follows_the_ground(&self) -> bool {
        true
    }

    fn snaps_to_walls(&self) -> bool {
        true
    }
}

/// Walls wait for the release, whereas floors and objects are there as soon as the button is down.
fn unpainted_places(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<Place> {
    match cx.brush_slot() {
        Some(slot) if slot.side().is_some() || !stroke.is_pressed => stroke.line(slot),
        _ => Vec::new(),
    }
}

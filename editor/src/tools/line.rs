//! Draws a straight run of the brush.

use egui::Key;
use loftworks_mapgen::Choice;
use loftworks_voxel::{Place, Slot};
use lucide_icons::Icon;

use super::{Tool, ToolButton, ToolContext, ToolStroke};

#[derive(Default)]
pub struct LineTool;

impl Tool for LineTool {
    fn button(&self) -> Option<ToolButton> {
        Some(ToolButton {
            label: "Line",
            icon: Icon::Slash,
            key: Some(Key::L),
            tooltip: "Drag a straight run of the chosen tile",
        })
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        cx.paint_and_commit(places(stroke, cx));
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        cx.brush_preview(places(stroke, cx))
    }

    fn accept_tile(&mut self, _: &Choice, _: Slot) -> bool {
        true
    }
}

fn places(stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<Place> {
    cx.brush_slot().map(|slot| stroke.line(slot)).unwrap_or_default()
}

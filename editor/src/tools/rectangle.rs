//! Draws a block of floors or objects, or a ring of walls.

use egui::{Color32, Key};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Place, Slot};
use lucide_icons::Icon;

use super::{Tool, ToolButton, ToolContext, ToolStroke};
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct RectangleTool;

impl Tool for RectangleTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Drag a block of floors or objects, or a ring of walls";
        Some(ToolButton { label: "Rectangle", icon: Icon::RectangleHorizontal, key: Some(Key::U), tooltip })
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        cx.paint_and_commit(places(stroke, cx.brush_slot()));
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        cx.brush_preview(places(stroke, cx.brush_slot()))
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, _: &ToolContext<'_, '_>) {
        paint_outline(painter, stroke);
    }

    fn accept_tile(&mut self, _: &Choice, _: Slot) -> bool {
        true
    }
}

/// Listed lazily, since a preview takes only the first few.
fn places(stroke: &ToolStroke, brush_slot: Option<Slot>) -> Box<dyn Iterator<Item = Place>> {
    match brush_slot {
        Some(slot) if slot.side().is_some() => Box::new(stroke.rectangle().outline()),
        Some(slot) => Box::new(stroke.rectangle().cells().map(move |cell| cell.at(slot))),
        None => Box::new(std::iter::empty()),
    }
}

/// Outlines a stroke's rectangle, with its size while it is being dragged.
pub fn paint_outline(painter: &MapPainter, stroke: &ToolStroke) {
    let rectangle = stroke.rectangle();
    let [width, depth, _] = rectangle.extent().to_array();
    let label = if stroke.is_pressed { format!("{width} × {depth}") } else { String::new() };
    painter.plot(rectangle.corner(), [width, depth], Color32::WHITE, &label);
}

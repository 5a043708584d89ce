//! Takes a part or a prefab of the section for the brush.

use egui::Key;
use loftworks_mapgen::Choice;
use lucide_icons::Icon;

use super::{PickedBrush, Tool, ToolButton, ToolContext, ToolStroke};
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct EyedropperTool;

impl Tool for EyedropperTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Take a tile or prefab for the brush; Alt does so with any tool";
        Some(ToolButton { label: "Eyedropper", icon: Icon::Pipette, key: Some(Key::I), tooltip })
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some(place) = stroke.first_part else { return };
        let sketch = cx.section.sketch();
        if let Some(placement) = sketch.placement_at(place) {
            cx.state.picked = Some(PickedBrush::Prefabs(sketch.placed()[placement].clone()));
            return;
        }
        // The ground is on the map without being one of the section's parts.
        let shown = cx.section.map().tile(place).map(|tile| Choice::tile(cx.kit().unpainted(&tile.name)));
        let shown = sketch
            .derived_choice(place)
            .filter(|choice| cx.kit().tiles.contains_key(&choice.tiles[0]))
            .cloned()
            .or(shown);
        let Some(mut choice) = cx.section.get(place).cloned().or(shown) else { return };
        if place.slot.side().is_some() {
            // A wall must be free to face whichever edge it is put on next.
            choice.turn = None;
        }
        cx.state.picked = Some(PickedBrush::Tiles(choice));
    }

    fn paint_cursor(&self, _: &MapPainter, _: &ToolStroke, _: &ToolContext<'_, '_>) {}
}

//! Removes parts and prefabs. A stroke keeps to the kind of thing that it met first, or it would dig through everything.

use egui::Key;
use loftworks_render::Tint;
use loftworks_voxel::{Place, Slot};
use lucide_icons::Icon;

use super::{Tool, ToolButton, ToolContext, ToolStroke};
use crate::viewport::MapPainter;

const TO_BE_ERASED: Tint = Tint::new([255, 70, 60], 130);

#[derive(Default)]
pub struct EraserTool {
    has_begun: bool,
    erases_prefabs: bool,
}

impl Tool for EraserTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Remove parts and prefabs; the right button does so with any tool";
        Some(ToolButton { label: "Eraser", icon: Icon::Eraser, key: Some(Key::D), tooltip })
    }

    fn press(&mut self, _: &ToolStroke, _: &mut ToolContext<'_, '_>) {
        self.has_begun = false;
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let Some(first) = stroke.first_part else { return };
        let kit = cx.kit();
        // A prefab goes whole, and what it covered is spared.
        if !self.has_begun {
            self.has_begun = true;
            self.erases_prefabs = cx.section.sketch().placement_at(first).is_some();
            cx.section.erase(first, kit);
        }
        if !self.erases_prefabs && first.slot == Slot::Floor && first.cell.z == cx.state.level {
            for cell in stroke.latest_cells() {
                cx.section.set(cell.at(Slot::Floor), None, kit);
            }
            return;
        }
        // Until the pointer moves on, what stood behind the first is spared.
        let has_moved_on =
            stroke.end.cell != stroke.start.cell && cx.workspace.egui.input(|input| input.pointer.is_moving());
        if let Some(place) = stroke.hovered_part
            && has_moved_on
            && cx.section.sketch().placement_at(place).is_some() == self.erases_prefabs
            && (self.erases_prefabs || is_same_kind(place, first))
        {
            cx.section.erase(place, kit);
        }
    }

    fn release(&mut self, _: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        cx.commit("erase");
    }

    fn paint_cursor(&self, _: &MapPainter, _: &ToolStroke, _: &ToolContext<'_, '_>) {}

    fn hover_tint(&self) -> Option<Tint> {
        Some(TO_BE_ERASED)
    }
}

/// Whether two places on one level are both floors, both walls or both objects.
fn is_same_kind(one: Place, other: Place) -> bool {
    let are_walls = one.slot.side().is_some() && other.slot.side().is_some();
    one.cell.z == other.cell.z && (one.slot == other.slot || are_walls)
}

//! Paints grounds as areas, and hedges, fences and barriers as lines. Their edges, corners and joints follow.

use std::sync::Arc;

use egui::{Key, Ui};
use loftworks_assets::{Catalogue, Kind, TileSet};
use loftworks_mapgen::{Kit, Terrain};
use lucide_icons::Icon;

use super::area::Area;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke, family_list};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;

#[derive(Default)]
pub struct GroundTool {
    family: Option<String>,
    area: Area,
    /// As it was when the stroke began.
    before: Terrain,
}

impl GroundTool {
    fn draws_a_line(&self, kit: &Kit) -> bool {
        self.family.as_ref().and_then(|name| kit.families.get(name)).is_some_and(|family| family.tile("line").is_some())
    }
}

impl Tool for GroundTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Paint sand, water, paths, hedges and fences; their edges and corners follow";
        Some(ToolButton { label: "Ground", icon: Icon::Sprout, key: Some(Key::J), tooltip })
    }

    fn press(&mut self, _: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.before = cx.section.sketch().terrain().clone();
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let is_line = self.draws_a_line(cx.kit());
        let family: Option<Arc<str>> = self.family.as_deref().map(Arc::from);
        let sketch = cx.section.sketch();
        let mut terrain = if self.area.accumulates() { sketch.terrain() } else { &self.before }.clone();
        let layer = if is_line { &mut terrain.lines } else { &mut terrain.grounds };
        for cell in self.area.cells(stroke, is_line).into_iter().filter(|&cell| sketch.plot().contains(cell)) {
            if stroke.is_right_button {
                layer.remove(&sketch.column_of(cell));
            } else if let Some(family) = &family {
                layer.insert(sketch.column_of(cell), Arc::clone(family));
            }
        }
        cx.section.set_terrain(terrain, cx.kit());
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if self.family.is_none() && !stroke.is_right_button {
            return cx.tell("Choose a ground or a line first");
        }
        cx.commit(if stroke.is_right_button { "erase ground" } else { "paint ground" });
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        self.area.paint_cursor(painter, stroke, self.draws_a_line(cx.kit()), cx);
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        if self.family.is_none() {
            let catalogue = cx.catalogue();
            let usual = catalogue.usual_ground().and_then(|tile| catalogue.kit().family_of_ground(tile));
            self.family = catalogue.kit().families_with("ground").find(|&family| Some(family) != usual).cloned();
        }
        theme::heading(ui, "Ground");
        self.area.options(ui, !self.draws_a_line(cx.catalogue().kit()));
        theme::note(ui, "The right button takes it away. A path or a stream is a ground of width 1 or 2.");
        theme::scrolling(ui, "grounds", |ui| {
            for (title, role, makes) in [("Grounds", "ground", TileSet::Ground), ("Lines", "line", TileSet::Hedges)] {
                if let Some(family) = family_list::show(ui, cx, title, role, makes, self.family.as_deref()) {
                    self.family = Some(family);
                }
            }
            ui.add_space(8.0);
            cx.button(ui, Command::ExplodeTerrain);
        });
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }

    fn follows_the_ground(&self) -> bool {
        self.area.accumulates()
    }

    fn draws_on_the_ground(&self) -> bool {
        true
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::Refused("Ground turns by itself")
    }

    fn project_changed(&mut self, catalogue: &Catalogue) {
        let present = self.family.as_ref().and_then(|name| catalogue.current_name(Kind::Family, name).ok());
        self.family = present.map(str::to_owned);
    }
}

//! Raises, lowers and smooths the ground, and cuts ramps in its cliffs.

use egui::{Button, Color32, Key, RichText, Ui};
use loftworks_mapgen::{Column, Sculpt, Terrain};
use lucide_icons::Icon;

use super::area::Area;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::MapPainter;

#[derive(Clone, Copy, PartialEq, Eq)]
enum HeightMode {
    Sculpt(Sculpt),
    Ramp,
}

const MODES: [(HeightMode, &str, &str); 9] = [
    (HeightMode::Sculpt(Sculpt::Hill), "Hill", "Up a level, with slopes"),
    (HeightMode::Sculpt(Sculpt::Cliff), "Cliff", "Up a level, sheer"),
    (HeightMode::Sculpt(Sculpt::Dune), "Dune", "Up one step"),
    (HeightMode::Sculpt(Sculpt::Hollow), "Hollow", "Down a level, with slopes"),
    (HeightMode::Sculpt(Sculpt::Pit), "Pit", "Down a level, sheer"),
    (HeightMode::Sculpt(Sculpt::Trench), "Trench", "Down to the chest"),
    (HeightMode::Sculpt(Sculpt::Flatten), "Flatten", "To where the drag starts"),
    (HeightMode::Sculpt(Sculpt::Smooth), "Smooth", "Cliffs become slopes"),
    (HeightMode::Ramp, "Ramp", "Click a cliff"),
];

pub struct HeightTool {
    mode: HeightMode,
    area: Area,
    ramp_width: i32,
    /// As it was when the stroke began, and its height under the pointer.
    before: Terrain,
    start_height: i32,
    /// Smoothing goes on only while the pointer moves.
    has_begun: bool,
}

impl Default for HeightTool {
    fn default() -> Self {
        Self {
            mode: MODES[0].0,
            area: Area::default(),
            ramp_width: 2,
            before: Terrain::default(),
            start_height: 0,
            has_begun: false,
        }
    }
}

fn plot_size(cx: &ToolContext<'_, '_>) -> [i32; 2] {
    cx.section.plot().extent().truncate().into()
}

impl HeightTool {
    /// A click on a cliff's face means that cliff, and not the ground behind it.
    fn cut_ramp(&self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let sketch = cx.section.sketch();
        let mut terrain = sketch.terrain().clone();
        let mut cells = stroke.first_part.map(|place| place.cell).into_iter().chain([stroke.start.cell]);
        if cells.any(|cell| terrain.cut_ramp(sketch.column_of(cell), stroke.start.side, self.ramp_width, plot_size(cx)))
        {
            cx.section.set_terrain(terrain, cx.kit());
        } else {
            cx.tell("A ramp is cut in a cliff: click one, or the ground at its edge");
        }
    }
}

impl Tool for HeightTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Raise, lower and smooth the ground; slopes and cliffs follow";
        Some(ToolButton { label: "Height", icon: Icon::Mountain, key: Some(Key::K), tooltip })
    }

    fn press(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let column = cx.section.sketch().column_of(stroke.start.cell);
        if let HeightMode::Sculpt(sculpt) = self.mode
            && !stroke.is_right_button
            && sculpt.target(cx.section.sketch().terrain().height(column)) < 0
        {
            cx.make_room_to_dig();
        }
        self.before = cx.section.sketch().terrain().clone();
        self.start_height = self.before.height(column);
        self.has_begun = false;
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if std::mem::replace(&mut self.has_begun, true) && stroke.previous.cell == stroke.end.cell {
            return;
        }
        let sketch = cx.section.sketch();
        let mut terrain = if self.area.accumulates() { sketch.terrain() } else { &self.before }.clone();
        let columns: Vec<Column> =
            self.area.cells(stroke, false).into_iter().map(|cell| sketch.column_of(cell)).collect();
        match self.mode {
            _ if stroke.is_right_button => {
                terrain.sculpt(Sculpt::Flatten, &columns, terrain.usual_height(), plot_size(cx))
            }
            HeightMode::Sculpt(sculpt) => terrain.sculpt(sculpt, &columns, self.start_height, plot_size(cx)),
            HeightMode::Ramp => return,
        }
        cx.section.set_terrain(terrain, cx.kit());
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        if self.mode == HeightMode::Ramp && !stroke.is_right_button {
            self.cut_ramp(stroke, cx);
        }
        cx.commit("shape the ground");
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        match self.mode {
            HeightMode::Ramp => painter.plot(stroke.end.cell, [1, 1], Color32::WHITE, ""),
            HeightMode::Sculpt(_) => self.area.paint_cursor(painter, stroke, false, cx),
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, _: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Height");
        for (mode, label, help) in MODES {
            let row = Button::selectable(mode == self.mode, label).right_text(RichText::new(help).weak().small());
            if theme::named(ui.add(row.min_size([ui.available_width(), 26.0].into())), label).clicked() {
                self.mode = mode;
            }
        }
        ui.add_space(8.0);
        if self.mode == HeightMode::Ramp {
            theme::row(ui, "Width", "In cells", |ui| {
                theme::choose(ui, &mut self.ramp_width, &[(1, "1"), (2, "2"), (3, "3")])
            });
        } else {
            self.area.options(ui, true);
        }
        theme::note(ui, "The right button puts the ground back. What stands on it goes up and down with it.");
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }

    fn draws_on_the_ground(&self) -> bool {
        true
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::Refused("Slopes turn by themselves")
    }
}

//! The panel beside a model that is being painted: the tool, the paint, the selection and one slice.

use egui::{Button, Key, Slider, Ui};
use glam::IVec3;
use loftworks_assets::{Input, Kind, Vocabulary, words};
use loftworks_voxel::Side;

use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::NumberField;
use crate::widgets::painter::{Grid, PaintMode, PaintTool, VoxelChanges, VoxelPainter};
use crate::widgets::picker;

const MOVES: [(&str, IVec3, Key); 6] = [
    ("West", Side::West.offset(), Key::ArrowLeft),
    ("East", Side::East.offset(), Key::ArrowRight),
    ("North", Side::North.offset(), Key::ArrowUp),
    ("South", Side::South.offset(), Key::ArrowDown),
    ("Lower", IVec3::NEG_Z, Key::OpenBracket),
    ("Raise", IVec3::Z, Key::CloseBracket),
];

#[derive(Default)]
pub struct ModelControls {
    /// The one that the slice shows.
    pub level: i32,
    cuts_away: bool,
}

impl ModelControls {
    /// The highest level that is shown.
    pub fn top(&self) -> i32 {
        if self.cuts_away { self.level } else { i32::MAX }
    }

    /// Returns what a button or a key has done to the voxels.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        painter: &mut VoxelPainter,
        grid: Grid<'_>,
    ) -> Option<VoxelChanges> {
        theme::heading(ui, "Brush");
        theme::choose_by_icon(
            ui,
            &mut painter.tool,
            &PaintTool::ALL.map(|(tool, label, _)| (tool, label, tool.icon())),
        );
        let mut changes = None;
        // Of one height, so that the slice does not move when the tool changes.
        ui.vertical(|ui| {
            ui.set_height(88.0);
            if painter.tool == PaintTool::Select {
                changes = selection(ui, painter, grid);
            } else {
                ink(ui, cx, painter);
            }
        });
        ui.horizontal(|ui| {
            ui.add_enabled_ui(matches!(painter.tool, PaintTool::Box | PaintTool::Select), |ui| {
                theme::aside(ui, "Box height");
                NumberField::new("Box height", 1..=grid.size().z).edit(ui, &mut painter.height);
            });
            theme::aside(ui, "Symmetry");
            for (is_on, label) in painter.symmetry.iter_mut().zip(["W-E", "N-S"]) {
                if ui.add(Button::new(label).selected(*is_on)).on_hover_text("Paint the mirror image too").clicked() {
                    *is_on = !*is_on;
                }
            }
        });
        theme::heading(ui, "Slice, from above");
        self.level = self.level.clamp(0, grid.size().z - 1);
        ui.horizontal_wrapped(|ui| {
            theme::named(ui.add(Slider::new(&mut self.level, 0..=grid.size().z - 1).show_value(false)), "Level");
            ui.label(format!("Level {}", self.level));
            ui.checkbox(&mut self.cuts_away, "Cut away");
        });
        painter.slice(ui, grid, self.level, (ui.available_width() / 16.0).floor() * 16.0);
        changes
    }
}

fn ink(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, painter: &mut VoxelPainter) {
    let modes = [(PaintMode::Add, "Add"), (PaintMode::Recolour, "Recolour"), (PaintMode::Erase, "Erase")];
    ui.horizontal(|ui| {
        theme::choose(ui, &mut painter.mode, &modes);
        let button = picker::button(ui, "Paint", painter.paint.as_deref().unwrap_or("Paint"));
        let button = button.on_hover_text("Paint with a pattern, which follows that paint when it changes");
        if let Some(paint) = picker::list(&button, cx, Input::Word(Vocabulary::Paint), &Kind::Paint.named("")) {
            painter.colour = cx.catalogue().paint_colour(&paint).unwrap_or(painter.colour);
            painter.paint = Some(paint).filter(|paint| words::colour(paint).is_none());
        }
    });
    let before = painter.colour;
    theme::swatches(ui, &mut painter.colour);
    painter.paint.take_if(|paint| painter.colour != before || !cx.catalogue().has(&Kind::Paint.named(&*paint)));
}

fn selection(ui: &mut Ui, painter: &mut VoxelPainter, grid: Grid<'_>) -> Option<VoxelChanges> {
    let is_ready = painter.has_selection();
    let takes_keys =
        is_ready && !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.top_modal_layer().is_none());
    let is_asked = |ui: &mut Ui, label: &str, key: Key| {
        let button = ui.add_enabled(is_ready, Button::new(label)).on_hover_text(key.symbol_or_name());
        button.on_disabled_hover_text("Drag a box first").clicked()
            || (takes_keys && ui.input(|input| input.key_pressed(key)))
    };
    let mut changes = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for (label, by, key) in MOVES {
            if is_asked(ui, label, key) {
                changes = painter.move_selection(grid, by);
            }
        }
        if is_asked(ui, "Clear", Key::Delete) {
            changes = painter.clear_selection(grid);
        }
    });
    changes
}

//! One level of a grid, seen from above with north at the top.

use egui::accesskit::Role;
use egui::{PointerButton, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use glam::IVec3;

use super::{Grid, VoxelPainter, pressed_button};
use crate::theme;

const LEVEL_NAMES: [&str; 4] = ["Feet", "Waist", "Chest", "Top"];

impl VoxelPainter {
    /// A shape's four levels side by side.
    pub fn shape_slices(&mut self, ui: &mut Ui, grid: Grid<'_>, side: f32) {
        ui.horizontal(|ui| {
            for (z, name) in (0..).zip(LEVEL_NAMES) {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    self.slice(ui, grid, z, side);
                    theme::note(ui, format!("{z}  {name}"));
                });
            }
        });
    }

    /// `side` is that of the whole slice, in points.
    pub fn slice(&mut self, ui: &mut Ui, grid: Grid<'_>, z: i32, side: f32) {
        let (area, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        let count = grid.size().x;
        let step = side / count as f32;
        for voxel in (0..count * count).map(|index| IVec3::new(index % count, index / count, z)) {
            let rect =
                Rect::from_min_size(area.min + Vec2::new(voxel.x as f32, voxel.y as f32) * step, Vec2::splat(step));
            let response = ui.interact(rect, ui.make_persistent_id(voxel), Sense::click_and_drag());
            let colour = grid.get(voxel);
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::CheckBox,
                    true,
                    colour.is_some(),
                    format!("voxel {},{},{z}", voxel.x, voxel.y),
                )
            });
            if let Some(button) = pressed_button(&response) {
                if ui.input(|input| input.modifiers.alt) {
                    self.colour = colour.unwrap_or(self.colour);
                } else {
                    // A shape's voxels are switches, so a stroke that begins on a solid one empties them.
                    let is_solid_shape = matches!(grid, Grid::Shape(..)) && colour.is_some();
                    self.begin_stroke(grid, button == PointerButton::Secondary || is_solid_shape);
                }
            }
            if response.clicked() || response.contains_pointer() {
                self.paint_voxel(grid, voxel);
            }
            // What lies just below shows faintly, to line things up by.
            let below = self
                .shown_colour(grid, voxel - IVec3::Z)
                .map(|colour| theme::BACKDROP.lerp_to_gamma(theme::rgb(colour), 0.16));
            let fill = self.shown_colour(grid, voxel).map(theme::rgb).or(below).unwrap_or(theme::BACKDROP);
            let rim = if response.hovered() { theme::TEXT } else { theme::CONTROL };
            ui.painter().rect(rect.shrink(0.5), 1, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
            if grid.contradicts_art(voxel) {
                ui.painter().circle(rect.center(), step * 0.18, theme::BAD, Stroke::new(1.0, theme::BACKDROP));
            }
        }
    }
}

//! One level of a grid, seen from above with north at the top.

use egui::accesskit::Role;
use egui::{Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use glam::IVec3;

use super::{Grid, VoxelPainter, press};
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
        let (count, (area, _)) = (grid.size().x, ui.allocate_exact_size(Vec2::splat(side), Sense::hover()));
        let step = side / count as f32;
        for voxel in (0..count * count).map(|index| IVec3::new(index % count, index / count, z)) {
            let square =
                Rect::from_min_size(area.min + Vec2::new(voxel.x as f32, voxel.y as f32) * step, Vec2::splat(step));
            let response = ui.interact(square, ui.make_persistent_id(voxel), Sense::click_and_drag());
            let was = grid.get(voxel);
            response.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, was.is_some(), format!("voxel {},{},{z}", voxel.x, voxel.y))
            });
            match press(&response) {
                Some(_) if ui.input(|input| input.modifiers.alt) => self.colour = was.unwrap_or(self.colour),
                Some(is_right) => self.begin(grid, is_right || (matches!(grid, Grid::Shape(..)) && was.is_some())),
                None => {}
            }
            if response.clicked() || response.contains_pointer() {
                self.dab(grid, voxel);
            }
            // What lies just below shows faintly, to line things up by.
            let below = self
                .shown(grid, voxel - IVec3::Z)
                .map(|colour| theme::BACKDROP.lerp_to_gamma(theme::rgb(colour), 0.16));
            let fill = self.shown(grid, voxel).map(theme::rgb).or(below).unwrap_or(theme::BACKDROP);
            let rim = if response.hovered() { theme::TEXT } else { theme::CONTROL };
            ui.painter().rect(square.shrink(0.5), 1, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
            if grid.is_doubted(voxel) {
                ui.painter().circle(square.center(), step * 0.18, theme::BAD, Stroke::new(1.0, theme::BACKDROP));
            }
        }
    }
}

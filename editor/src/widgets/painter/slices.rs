//! One level of a grid, seen from above with north at the top.

use egui::accesskit::Role;
use egui::{Mesh, PointerButton, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use glam::{IVec2, IVec3};
use loftworks_assets::Model;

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
        let count = grid.size().truncate();
        let step = side / count.max_element() as f32;
        let (area, response) =
            ui.allocate_exact_size(Vec2::from(count.as_vec2().to_array()) * step, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("Slice {z}")));
        let pointer = ui.input(|input| input.pointer.interact_pos()).filter(|_| response.contains_pointer());
        let hovered = pointer.map(|pointer| {
            let offset = (pointer - area.min) / step;
            IVec2::new(offset.x as i32, offset.y as i32).min(count - 1).extend(z)
        });
        if let Some(voxel) = hovered {
            match pressed_button(&response) {
                Some(_) if ui.input(|input| input.modifiers.alt) => self.take_colour(grid, voxel),
                Some(button) => {
                    // A shape's voxels are switches, so a stroke that begins on a solid one empties them.
                    let is_solid_shape = grid.is_shape() && grid.get(voxel).is_some();
                    self.begin_stroke(grid, voxel, button == PointerButton::Secondary || is_solid_shape);
                }
                None => {}
            }
            self.continue_stroke(grid, voxel, true);
        }

        let square = |voxel: IVec3| {
            Rect::from_min_size(area.min + Vec2::from(voxel.truncate().as_vec2().to_array()) * step, Vec2::splat(step))
        };
        let gap = if step > 6.0 { 1.0 } else { 0.0 };
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(area, theme::CONTROL);
        for voxel in (0..count.element_product()).map(|index| IVec3::new(index % count.x, index / count.x, z)) {
            // What lies just below shows faintly, to line things up by.
            let below = self.shown_colour(grid, voxel - IVec3::Z);
            let below = below.map(|colour| theme::BACKDROP.lerp_to_gamma(theme::rgb(colour), 0.16));
            let fill = self.shown_colour(grid, voxel).map(theme::rgb).or(below).unwrap_or(theme::BACKDROP);
            mesh.add_colored_rect(square(voxel).shrink(gap), fill);
            if count.max_element() <= Model::SIZE.x {
                let name = || format!("voxel {},{},{z}", voxel.x, voxel.y);
                let node = ui.interact(square(voxel), ui.make_persistent_id(voxel), Sense::hover());
                node.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, grid.get(voxel).is_some(), name()));
            }
        }
        let painter = ui.painter();
        painter.add(mesh);
        let cell = Model::SIZE / grid.voxel_size();
        let seam = Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5));
        for x in (cell.x..count.x).step_by(cell.x as usize) {
            painter.vline(area.min.x + x as f32 * step, area.y_range(), seam);
        }
        for y in (cell.y..count.y).step_by(cell.y as usize) {
            painter.hline(area.x_range(), area.min.y + y as f32 * step, seam);
        }
        for voxel in grid.wrong().voxels().filter(|voxel| voxel.z == z) {
            painter.circle(square(voxel).center(), step * 0.18, theme::BAD, Stroke::new(1.0, theme::BACKDROP));
        }
        if let Some(selection) =
            self.shown_selection(grid).filter(|selection| selection.contains(selection.low.with_z(z)))
        {
            let rect = square(selection.low).union(square(selection.high));
            painter.rect_stroke(rect, 0, Stroke::new(2.0, theme::FRIEND), StrokeKind::Inside);
        }
        if let Some(voxel) = hovered {
            painter.rect_stroke(square(voxel), 0, Stroke::new(1.0, theme::TEXT), StrokeKind::Inside);
        }
    }
}

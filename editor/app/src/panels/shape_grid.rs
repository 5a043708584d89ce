//! A shape as four slices to paint in.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, accesskit::Role};
use glam::IVec3;
use loftworks_assets::Gesture;
use loftworks_voxel::Shape;

use crate::theme;

const SQUARE: f32 = 16.0;
const GAP: f32 = 8.0;
const CAPTIONS: [&str; 4] = ["0 feet", "1 waist", "2 kneeling", "3 standing"];

#[derive(Default)]
pub struct ShapeGrid {
    /// What the current stroke paints: the opposite of the voxel where it began.
    brush: Option<bool>,
    strokes: u64,
}

impl ShapeGrid {
    /// Returns the shape after this frame's painting, with its stroke. `struck` is the voxel that stops the test shot.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shape: Shape,
        colour: Color32,
        struck: Option<IVec3>,
    ) -> Option<(Shape, Gesture)> {
        let (area, _) =
            ui.allocate_exact_size(Vec2::new(16.0 * SQUARE + 3.0 * GAP, 4.0 * SQUARE + 18.0), Sense::hover());
        let corner = |voxel: IVec3| {
            area.min
                + Vec2::new((4 * voxel.z + voxel.x) as f32 * SQUARE + voxel.z as f32 * GAP, voxel.y as f32 * SQUARE)
        };
        let (pointer, pressed, down) = ui.input(|input| {
            (input.pointer.interact_pos(), input.pointer.primary_pressed(), input.pointer.primary_down())
        });
        let mut painted = shape;
        for voxel in Shape::FULL.voxels() {
            let (rect, solid) = (Rect::from_min_size(corner(voxel), Vec2::splat(SQUARE)), shape.contains(voxel));
            let response = ui.interact(rect, ui.scope_id().with(voxel.to_array()), Sense::click_and_drag());
            response.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, solid, format!("voxel {},{},{}", voxel.x, voxel.y, voxel.z))
            });
            let is_under = response.contains_pointer()
                && pointer
                    .is_some_and(|pointer| rect.contains(pointer) && pointer.x < rect.max.x && pointer.y < rect.max.y);
            if (pressed && is_under) || (response.clicked() && self.brush.is_none()) {
                (self.brush, self.strokes) = (Some(!solid), self.strokes + 1);
            }
            if let Some(brush) = self.brush.filter(|_| is_under || response.clicked()) {
                painted = painted.with(voxel, brush);
            }
            ui.painter().rect_filled(rect.shrink(1.0), 2, if solid { colour } else { theme::CONTROL });
            if is_under || struck == Some(voxel) {
                ui.painter().rect_stroke(
                    rect,
                    2,
                    Stroke::new(2.0, if is_under { theme::TEXT } else { Color32::RED }),
                    StrokeKind::Inside,
                );
            }
        }
        for (z, caption) in (0..).zip(CAPTIONS) {
            ui.painter().text(
                corner(IVec3::new(2, 4, z)) + Vec2::Y * 3.0,
                Align2::CENTER_TOP,
                caption,
                FontId::proportional(12.0),
                theme::FAINT,
            );
        }
        self.brush = self.brush.filter(|_| down);
        (painted != shape).then_some((painted, Gesture(self.strokes)))
    }
}

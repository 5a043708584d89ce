//! What battles said about a map, drawn over it, with a legend that switches each layer.

use egui::{Rect, Sense, Ui, Vec2};
use loftworks_assets::survey::MapStudy;
use loftworks_render::Tint;
use loftworks_render::study::{StudyLayer, StudyOverlay};
use loftworks_voxel::{Map, Place};

use crate::theme;
use crate::viewport::{MapLine, MapPainter, Viewport, units};

pub struct StudyView {
    pub study: MapStudy,
    layers: Vec<StudyLayer>,
    /// With the layers that it was made for.
    overlay: Option<(Vec<StudyLayer>, StudyOverlay)>,
    pub lines: Vec<MapLine>,
}

impl StudyView {
    pub fn new(study: MapStudy) -> Self {
        Self { study, layers: StudyLayer::ALL.into(), overlay: None, lines: Vec::new() }
    }

    /// It comes before painting.
    pub fn update(&mut self, map: &Map, viewport: &mut Viewport) {
        if self.overlay.as_ref().is_none_or(|(layers, _)| *layers != self.layers) {
            let overlay = StudyOverlay::new(&self.study, map, &self.layers);
            self.lines = overlay.lines.iter().map(|&(ends, colour)| MapLine { ends, colour }).collect();
            self.overlay = Some((self.layers.clone(), overlay));
            viewport.redraw();
        }
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        self.overlay.as_ref().filter(|(layers, _)| !layers.is_empty()).map(|(_, overlay)| overlay.tint(place))
    }

    /// A label that would lie on another stands higher.
    pub fn paint_marks(&self, painter: &MapPainter, map: &Map) {
        let marks = self.overlay.iter().flat_map(|(_, overlay)| &overlay.marks);
        let mut taken: Vec<(Rect, &str, egui::Color32)> = Vec::new();
        for mark in marks.filter(|mark| mark.cell.z <= painter.projection.camera.top_level) {
            let foot = painter.projection.point(units::feet(map, mark.cell));
            let mut label =
                Rect::from_center_size(foot - Vec2::Y * 26.0, Vec2::new(7.0 * mark.text.len() as f32 + 14.0, 22.0));
            while taken.iter().any(|(other, ..)| other.intersects(label)) {
                label = label.translate(Vec2::Y * -8.0);
            }
            let colour = theme::rgb(mark.layer.colours()[0]);
            painter.painter.line_segment([foot, label.center_bottom()], (1.0, colour));
            painter.painter.circle_filled(foot, 3.0, colour);
            taken.push((label, &mark.text, colour));
        }
        // After every stem, so that none crosses a label.
        for (label, text, colour) in taken {
            painter.label(label.center(), text, colour);
        }
    }

    pub fn legend(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        theme::heading(ui, "On the map");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for layer in StudyLayer::ALL {
                ui.horizontal(|ui| self.legend_row(ui, layer));
            }
        });
        let rooms = &self.study.unentered_rooms;
        if let Some(largest) = rooms.iter().max_by_key(|room| room.len())
            && ui.button(format!("Show the largest empty room, of {}", rooms.len())).clicked()
        {
            viewport.view.top_level = largest[0].z;
            viewport.glide_to(largest[0]);
        }
        theme::note(
            ui,
            "Blue is the attackers', and red the defenders'. Over many battles, labels give means. Page Down and Page Up show it level by level.",
        );
    }

    fn legend_row(&mut self, ui: &mut Ui, layer: StudyLayer) {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
        let colours = layer.colours();
        let (left, right) = rect.split_left_right_at_fraction(0.5);
        ui.painter().rect_filled(left, 0, theme::rgb(colours[0]));
        ui.painter().rect_filled(right, 0, theme::rgb(colours[colours.len() - 1]));
        let mut is_shown = self.layers.contains(&layer);
        if ui.checkbox(&mut is_shown, layer.name()).changed() {
            self.layers.retain(|&other| other != layer);
            if is_shown {
                self.layers.push(layer);
            }
        }
    }
}

//! Panning and zooming with the pointer and the keys.

use egui::{Key, Response, Ui};
use glam::Vec2;
use loftworks_voxel::Size;

use super::Viewport;

/// Points a second.
const KEY_PAN_SPEED: f32 = 900.0;
/// How far a touchpad scrolls for one step of zoom, in points.
const SCROLL_PER_ZOOM: f32 = 40.0;

impl Viewport {
    pub(super) fn pan(&mut self, ui: &Ui, response: &Response, is_dragged: bool, size: Size) {
        let keys = ui.input(arrow_key_movement);
        let mut movement = if is_dragged { response.drag_delta() } else { egui::Vec2::ZERO };
        if keys != egui::Vec2::ZERO && ui.memory(|memory| memory.focused().is_none_or(|focused| focused == response.id))
        {
            movement += keys;
            ui.ctx().request_repaint();
        }
        if movement != egui::Vec2::ZERO {
            self.stop_gliding();
        }
        self.view.pan(Vec2::new(movement.x, movement.y) * ui.pixels_per_point(), size);
    }

    pub(super) fn zoom(&mut self, ui: &Ui, response: &Response) {
        let Some(pointer) = response.hover_pos() else { return };
        let notches = |event: &egui::Event| match *event {
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / SCROLL_PER_ZOOM,
            egui::Event::MouseWheel { delta, .. } => delta.y,
            _ => 0.0,
        };
        self.scrolled += ui.input(|input| input.events.iter().map(notches).sum::<f32>());
        if self.scrolled.abs() >= 1.0 {
            self.stop_gliding();
            let anchor = (pointer - response.rect.center()) * ui.pixels_per_point();
            self.view.zoom_by(std::mem::take(&mut self.scrolled) as isize, Vec2::new(anchor.x, anchor.y));
        }
    }
}

/// How far the arrow keys move the map in this frame, in points.
fn arrow_key_movement(input: &egui::InputState) -> egui::Vec2 {
    let ways = [
        (Key::ArrowLeft, egui::Vec2::RIGHT),
        (Key::ArrowRight, egui::Vec2::LEFT),
        (Key::ArrowUp, egui::Vec2::DOWN),
        (Key::ArrowDown, egui::Vec2::UP),
    ];
    let mut movement = egui::Vec2::ZERO;
    for (key, way) in ways {
        if input.key_down(key) {
            movement += way;
        }
    }
    movement * input.stable_dt.min(0.05) * KEY_PAN_SPEED
}

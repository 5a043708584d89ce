//! The bar under a battle, to scrub through its history or to play on from any moment.

use egui::{Button, Panel, Slider, Ui};
use loftworks_sim::Outcome;

use super::session::BattleSession;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{Viewport, units};

impl BattleSession {
    pub fn timeline(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        Panel::bottom("timeline").frame(theme::padded().fill(theme::CARD)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                cx.button(ui, Command::Pause);
                theme::choose(ui, &mut self.playback.speed, &[(1.0, "1×"), (3.0, "3×"), (10.0, "10×")]);
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    cx.custom_button(ui, Command::PlayOn, Button::new("Play on from here"));
                    cx.button(ui, Command::Skip);
                    ui.add_space(6.0);
                    self.slider(ui, viewport);
                });
            });
        });
    }

    fn slider(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let mut shown = self.playback.state.frames();
        let frames = self.battle.history().frames();
        ui.spacing_mut().slider_width = (ui.available_width() - 12.0).max(40.0);
        let slider = theme::named(ui.add(Slider::new(&mut shown, 1..=frames.len()).show_value(false)), "Timeline");
        let rail = slider.rect.shrink2(egui::Vec2::X * slider.rect.height() / 2.5);
        for (index, frame) in frames.iter().enumerate() {
            // Casualties still to be shown are not given away.
            let colour = frame.outcomes.iter().find_map(|outcome| match *outcome {
                Outcome::Downed { unit } if index < shown || self.battle.is_over() => {
                    Some(units::colour(self.battle.state().unit(unit)?.team))
                }
                Outcome::TurnBegan { .. } => Some(theme::CONTROL),
                _ => None,
            });
            let x = rail.lerp_inside([index as f32 / (frames.len() - 1).max(1) as f32, 0.0]).x;
            if let Some(colour) = colour {
                ui.painter().vline(x, rail.top() - 3.0..=rail.top() + 4.0, (2.0, colour));
            }
        }
        if slider.changed() {
            self.playback.is_paused = shown < frames.len();
            self.seek(shown, viewport);
        }
    }
}

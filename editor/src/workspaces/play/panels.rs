//! The panels beside a battle: the squad and its orders, the mission, the log and the debrief.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, FontId, Grid, Label, Painter, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo,
};
use loftworks_assets::Kind;
use loftworks_sim::{Debrief, Phase, State, Team, Unit};

use super::Play;
use super::playback::LogLine;
use super::replace::BattleReplacement;
use super::session::{BattleSession, PlayMode};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{Viewport, paint_icon, units};
use crate::widgets::picker;

/// Earlier lines are reached by the timeline.
const LOG_LINES: usize = 150;

impl BattleSession {
    pub fn squad_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let state = &self.playback.state;
        if let Some(debrief) = state.debrief() {
            return show_debrief(ui, cx, state, &debrief);
        }
        let game = state.game();
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let is_before = game.phase == Phase::Before;
            ui.heading(if is_before { "Deployment".into() } else { format!("Round {}", game.round) });
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                cx.custom_button(ui, Command::EndTurn, theme::primary(if is_before { "Begin" } else { "End turn" }));
            });
        });
        let has_landing = state.map().markers.iter().any(|marker| marker.kind == loftworks_voxel::MarkerKind::Landing);
        if game.phase == Phase::Before && !has_landing {
            let advice =
                "The map has no Landing markers, so the attackers start in a corner. The Entity tool places them.";
            ui.label(egui::RichText::new(advice).small().color(theme::ACCENT));
        }
        let mut clicked = None;
        for team in Team::ALL.into_iter().filter(|&team| self.viewer().is_none_or(|viewer| viewer == team)) {
            theme::heading(ui, &format!("{team}: {}", theme::words(state.faction(team))));
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for unit in state.units().filter(|unit| unit.team == team && !unit.is_waiting) {
                    if self.unit_row(ui, unit) {
                        clicked = Some(unit.id);
                    }
                }
            });
        }
        if let Some(unit) = clicked {
            self.select(unit, viewport);
        }
        if self.viewer().is_some() && self.playback.state.game().phase == Phase::During {
            ui.add_enabled_ui(self.order_refusal().is_none(), |ui| self.orders(ui, cx));
        }
    }

    /// Returns whether it was clicked.
    fn unit_row(&self, ui: &mut Ui, unit: &Unit) -> bool {
        let (rect, response) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 25.0), Sense::click());
        let is_selected = self.selected == Some(unit.id);
        let name = theme::words(&unit.name());
        response.widget_info(|| WidgetInfo::selected(Role::Button, unit.is_up(), is_selected, &name));
        let rim = if is_selected { Stroke::new(1.0, theme::ACCENT) } else { Stroke::NONE };
        let fill = if response.hovered() || is_selected { theme::CONTROL } else { theme::CARD };
        let painter = ui.painter();
        painter.rect(rect, 4, fill, rim, StrokeKind::Inside);
        let colour = if unit.is_up() { theme::TEXT } else { theme::FAINT };
        let written = painter.text(
            rect.left_center() + Vec2::X * 8.0,
            Align2::LEFT_CENTER,
            &name,
            FontId::proportional(14.0),
            colour,
        );

        let right = rect.right_center();
        if unit.is_up()
            && let Some(kind) = self.playback.state.rules().units.get(&unit.kind)
        {
            paint_gauge(painter, right + Vec2::new(-6.0, -6.0), unit.health, kind.health.get(), theme::GOOD);
            paint_gauge(painter, right + Vec2::new(-6.0, 6.0), unit.time, kind.time, theme::ACCENT);
            let mut help = format!("{} health and {} time left", unit.health, unit.time);
            for affliction in &unit.afflictions {
                paint_icon(painter, written.right_center() + Vec2::X * 12.0, "warning", theme::ACCENT);
                help += &format!(
                    "\n{} for {}",
                    theme::words(&affliction.name),
                    theme::counted(affliction.turns_left.div_ceil(2).into(), "more round")
                );
            }
            response.on_hover_text(help).clicked()
        } else {
            painter.text(right - Vec2::X * 8.0, Align2::RIGHT_CENTER, "down", FontId::proportional(12.0), theme::BAD);
            false
        }
    }

    fn log(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let lines = self.playback.log(self.viewer());
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for line in &lines[lines.len().saturating_sub(LOG_LINES)..] {
                if log_row(ui, line) {
                    clicked = Some(line.frames);
                }
            }
        });
        if let Some(frames) = clicked {
            self.playback.is_paused = true;
            self.seek(frames, viewport);
        }
    }
}

/// A bar with its number, which ends at `right`.
fn paint_gauge(painter: &Painter, right: Pos2, value: u16, full: u16, colour: Color32) {
    let bar = Rect::from_center_size(right - Vec2::X * 56.0, Vec2::new(62.0, 5.0));
    theme::gauge(painter, bar, f32::from(value) / f32::from(full.max(1)), colour);
    painter.text(right, Align2::RIGHT_CENTER, value, FontId::proportional(11.0), colour);
}

/// Returns whether it was clicked.
fn log_row(ui: &mut Ui, LogLine { entry, .. }: &LogLine) -> bool {
    let colour = match entry.casualty {
        Some(team) => units::colour(team),
        None if entry.is_heading => theme::ACCENT,
        None => theme::FAINT,
    };
    ui.add(Label::new(RichText::new(theme::sentence(&entry.text)).small().color(colour)).wrap().sense(Sense::click()))
        .clicked()
}

impl Play {
    pub(super) fn battle_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(Ok(session)) = &mut self.session else { return };
        theme::heading(ui, "Mission");
        let state = &session.playback.state;
        let mission_row = ui.horizontal(|ui| {
            let picked = picker::entry(ui, cx, Kind::Mission, "Mission", state.mission_name());
            cx.button(ui, Command::Restart);
            picked
        });
        theme::note(ui, format!("{} It ends after round {}.", state.mission().description, state.mission().turn_limit));
        let modes = ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            theme::choose(ui, &mut self.mode, &PlayMode::ALL)
        });
        if modes.inner {
            session.set_mode(self.mode);
        }
        let anywhere = ui.checkbox(&mut self.draws_location, "Next mission in any location");
        anywhere.on_hover_text("Its location is drawn by weight, and is not always this one");
        if self.is_outdated {
            theme::card(ui, theme::ACCENT, |ui| {
                ui.label("Rules or tiles have changed since this battle began.");
                cx.custom_button(ui, Command::Restart, theme::primary("Restart with them"));
            });
        }
        if session.lesson.is_some() {
            theme::card(ui, theme::GOOD, |ui| {
                ui.label("This is a lesson, which accepts only the recorded moves.");
                cx.buttons(ui, &[Command::ShowMove, Command::LeaveLesson]);
            });
        }
        if let Some(study) = &mut session.study {
            study.legend(ui, &mut self.viewport);
        }
        let state = &session.playback.state;
        session.objective_list(ui, &mut self.viewport);
        if session.viewer().is_some() && state.game().phase == Phase::During {
            session.target_list(ui, cx, &mut self.viewport);
        }
        theme::heading(ui, "Log");
        session.log(ui, &mut self.viewport);
        if let Some(mission) = mission_row.inner {
            self.request(BattleReplacement::OtherMission(mission), cx);
        }
    }
}

fn show_debrief(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, state: &State, debrief: &Debrief) {
    theme::heading(ui, "Debrief");
    theme::card(ui, debrief.ending.winner.map_or(theme::FAINT, units::colour), |ui| {
        ui.label(RichText::new(theme::sentence(state.describe_ending(debrief.ending))).size(16.0));
        theme::note(ui, format!("After {}", theme::counted(debrief.full_rounds.into(), "full round")));
    });
    cx.buttons(ui, &[Command::NextMission, Command::SaveBattle]);
    for team in Team::ALL {
        theme::heading(ui, &team.to_string());
        Grid::new(team as usize).spacing([14.0, 1.0]).min_row_height(18.0).show(ui, |ui| {
            for record in debrief.units.iter().filter(|record| record.team == team) {
                ui.label(theme::words(&record.name));
                match record.health {
                    0 => ui.colored_label(theme::BAD, "down"),
                    health => ui.colored_label(theme::GOOD, format!("{health} health")),
                };
                if record.kills > 0 {
                    theme::note(ui, theme::counted(record.kills.into(), "kill"));
                }
                ui.end_row();
            }
        });
    }
}

//! The panels beside a battle: the squad and its orders, the mission, the log and the debrief.

use egui::accesskit::Role;
use egui::{
    Align2, Button, Color32, FontId, Grid, Label, Painter, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind,
    Ui, Vec2, WidgetInfo,
};
use loftworks_assets::Kind;
use loftworks_sim::{Action, Debrief, Offer, Phase, TargetStyle, Team, Unit};

use super::Play;
use super::playback::LogLine;
use super::preview::AbilityKey;
use super::replace::BattleReplacement;
use super::session::{BattleSession, PlayMode};
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{Viewport, units};
use crate::widgets::picker;

const LOG_ROW: f32 = 17.0;
const ORDERS_ADVICE: &str = "Click the ground to walk, or an enemy to fire. The right button turns. \
    Within the blue line there is time left for a shot.";

impl BattleSession {
    pub fn squad_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let state = &self.playback.state;
        if let Some(debrief) = state.debrief() {
            return show_debrief(ui, cx, &debrief);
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
        let mut clicked = None;
        for team in Team::ALL.into_iter().filter(|&team| self.viewer().is_none_or(|viewer| viewer == team)) {
            theme::heading(ui, &format!("{team}: {}", theme::words(state.faction(team))));
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for unit in state.squad(team) {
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
            ui.add_enabled_ui(self.order_refusal().is_none(), |ui| self.abilities(ui, cx));
        }
    }

    /// Returns whether it was clicked.
    fn unit_row(&self, ui: &mut Ui, unit: &Unit) -> bool {
        let (rect, response) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 27.0), Sense::click());
        let is_selected = self.selected == Some(unit.id);
        let name = theme::words(&unit.name());
        response.widget_info(|| WidgetInfo::selected(Role::Button, unit.is_up(), is_selected, &name));
        let rim = if is_selected { Stroke::new(1.0, theme::ACCENT) } else { Stroke::NONE };
        let fill = if response.hovered() || is_selected { theme::CONTROL } else { theme::CARD };
        let painter = ui.painter();
        painter.rect(rect, 4, fill, rim, StrokeKind::Inside);
        let colour = if unit.is_up() { theme::TEXT } else { theme::FAINT };
        painter.text(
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
            response.on_hover_text(format!("{} health and {} time left", unit.health, unit.time)).clicked()
        } else {
            painter.text(right - Vec2::X * 8.0, Align2::RIGHT_CENTER, "down", FontId::proportional(12.0), theme::BAD);
            false
        }
    }

    /// The selected unit's abilities, weapon by weapon.
    fn abilities(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let state = &self.playback.state;
        let Some(unit) = self.selected.and_then(|unit| state.unit(unit)) else { return };
        let outlook = state.outlook(unit.team);
        let mut offers = outlook.offers(unit.id);
        offers.retain(|offer| !matches!(offer.ability.target, TargetStyle::Walk | TargetStyle::Direction));
        let mut clicked = None;
        for group in offers.chunk_by(|one, other| AbilityKey::of(one).weapon == AbilityKey::of(other).weapon) {
            theme::heading(ui, &weapon_title(unit, &group[0]).unwrap_or_else(|| "Other orders".into()));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(3.0);
                for offer in group {
                    if self.ability_button(ui, offer) {
                        clicked = Some(offer);
                    }
                }
            });
        }
        theme::note(ui, ORDERS_ADVICE);

        let Some(offer) = clicked else { return };
        let is_aimed = matches!(offer.ability.target, TargetStyle::Aim | TargetStyle::Enemy);
        let key = Some(AbilityKey::of(offer));
        if let [only] = outlook.targets(offer)[..]
            && !is_aimed
        {
            self.act(Action::Use(offer.order(only)), cx);
        } else if self.chosen_ability == key {
            self.chosen_ability = None;
        } else {
            self.chosen_ability = key;
        }
    }

    /// Returns whether it was clicked.
    fn ability_button(&self, ui: &mut Ui, offer: &Offer<'_>) -> bool {
        let label = (theme::words(offer.name), RichText::new(offer.time.to_string()).small().color(theme::ACCENT));
        let is_chosen = self.chosen_ability == Some(AbilityKey::of(offer));
        let button = Button::new(label).wrap_mode(egui::TextWrapMode::Extend).selected(is_chosen);
        let refusal = self.ability_refusal(offer);
        ui.add_enabled(refusal.is_none(), button)
            .on_hover_text(format!("Takes {} time", offer.time))
            .on_disabled_hover_text(refusal.unwrap_or_default())
            .clicked()
    }

    fn ability_refusal(&self, offer: &Offer<'_>) -> Option<String> {
        if let Some(refusal) = &offer.refusal {
            return Some(theme::sentence(refusal));
        }
        let needs_target = matches!(
            offer.ability.target,
            TargetStyle::Door | TargetStyle::Item | TargetStyle::Enemy | TargetStyle::Ally
        );
        let outlook = self.playback.state.outlook(self.playback.state.game().team);
        let is_allowed = |target| outlook.check(Action::Use(offer.order(target))).is_ok();
        if needs_target && !outlook.targets(offer).into_iter().any(is_allowed) {
            return Some("There is nothing to use it on".into());
        }
        None
    }

    fn log(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let viewer = self.viewer();
        let lines: Vec<_> =
            self.playback.log.iter().filter(|line| viewer.is_none_or(|team| line.known[team as usize])).collect();
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LOG_ROW;
        let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, LOG_ROW, lines.len(), |ui, rows| {
            for line in &lines[rows] {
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

/// The name and ammunition of the weapon that an ability uses, if it uses one.
fn weapon_title(unit: &Unit, offer: &Offer<'_>) -> Option<String> {
    let (index, armament) = offer.weapon?;
    let load = unit.loads.get(index)?;
    let mut title = format!("{}: {}", theme::words(&armament.weapon.name), load.ammo);
    if load.spares > 0 {
        title += &format!(" + {}", u32::from(load.spares) * u32::from(armament.magazine));
    }
    Some(title)
}

/// Returns whether it was clicked.
fn log_row(ui: &mut Ui, line: &LogLine) -> bool {
    let colour = match line.casualty {
        Some(team) => units::colour(team),
        None if line.is_heading => theme::ACCENT,
        None => theme::FAINT,
    };
    let label = Label::new(RichText::new(theme::sentence(&line.text)).small().color(colour));
    ui.horizontal(|ui| ui.add(label.truncate().sense(Sense::click()))).inner.clicked()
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
        if theme::choose(ui, &mut self.mode, &PlayMode::ALL) {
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
        theme::heading(ui, "Log");
        session.log(ui, &mut self.viewport);
        if let Some(mission) = mission_row.inner {
            self.request(BattleReplacement::OtherMission(mission), cx);
        }
    }
}

fn show_debrief(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, debrief: &Debrief) {
    theme::heading(ui, "Debrief");
    theme::card(ui, debrief.ending.winner.map_or(theme::FAINT, units::colour), |ui| {
        ui.label(RichText::new(theme::sentence(debrief.ending)).size(16.0));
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

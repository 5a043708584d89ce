//! The panels beside a battle: the squad and its orders, the mission, the log and the debrief.

use egui::accesskit::Role;
use egui::{Align2, Button, FontId, Grid, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::Kind;
use loftworks_sim::{Action, Debrief, Offer, Phase, TargetStyle, Team, Unit};

use super::Play;
use super::fight::{Fight, Seats};
use super::orders::key;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{Viewport, units};
use crate::widgets::picker;

const LOG_ROW: f32 = 17.0;

impl Fight {
    pub fn squad_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let state = &self.playback.state;
        if let Some(debrief) = state.debrief() {
            return show_debrief(ui, cx, &debrief);
        }
        let (game, mut clicked) = (state.game(), None);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let is_before = game.phase == Phase::Before;
            ui.heading(if is_before { "Deployment".into() } else { format!("Round {}", game.round) });
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                cx.custom_button(ui, Command::EndTurn, theme::primary(if is_before { "Begin" } else { "End turn" }));
            });
        });
        for team in Team::ALL.into_iter().filter(|&team| self.viewer().is_none_or(|viewer| viewer == team)) {
            theme::heading(ui, &format!("{team}: {}", theme::words(state.faction(team))));
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                clicked =
                    state.squad(team).filter(|unit| self.unit_row(ui, unit)).last().map(|unit| unit.id).or(clicked);
            });
        }
        clicked.into_iter().for_each(|unit| self.select(unit, viewport));
        if self.viewer().is_some() && self.playback.state.game().phase == Phase::During {
            ui.add_enabled_ui(self.hindrance().is_none(), |ui| self.orders(ui, cx));
        }
    }

    fn unit_row(&self, ui: &mut Ui, unit: &Unit) -> bool {
        let (rect, response) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 27.0), Sense::click());
        let (is_selected, name) = (self.selected == Some(unit.id), theme::words(&unit.name()));
        response.widget_info(|| WidgetInfo::selected(Role::Button, unit.is_up(), is_selected, &name));
        let rim = if is_selected { Stroke::new(1.0, theme::ACCENT) } else { Stroke::NONE };
        let painter = ui.painter();
        painter.rect(
            rect,
            4,
            if response.hovered() || is_selected { theme::CONTROL } else { theme::CARD },
            rim,
            StrokeKind::Inside,
        );
        let text =
            |at, align, text: &str, size, colour| painter.text(at, align, text, FontId::proportional(size), colour);
        text(
            rect.left_center() + Vec2::X * 8.0,
            Align2::LEFT_CENTER,
            &name,
            14.0,
            if unit.is_up() { theme::TEXT } else { theme::FAINT },
        );
        let Some(kind) = self.playback.state.rules().units.get(&unit.kind).filter(|_| unit.is_up()) else {
            text(rect.right_center() - Vec2::X * 8.0, Align2::RIGHT_CENTER, "down", 12.0, theme::BAD);
            return false;
        };
        for (rise, now, full, colour) in
            [(-6.0, unit.health, kind.health.get(), theme::GOOD), (6.0, unit.time, kind.time, theme::ACCENT)]
        {
            let end = rect.right_center() + Vec2::new(-6.0, rise);
            theme::gauge(
                painter,
                Rect::from_center_size(end - Vec2::X * 56.0, Vec2::new(62.0, 5.0)),
                f32::from(now) / f32::from(full.max(1)),
                colour,
            );
            text(end, Align2::RIGHT_CENTER, &now.to_string(), 11.0, colour);
        }
        response.on_hover_text(format!("{} health and {} time left", unit.health, unit.time)).clicked()
    }

    fn orders(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let state = &self.playback.state;
        let Some(unit) = self.selected.and_then(|unit| state.unit(unit)) else { return };
        let outlook = state.outlook(unit.team);
        let mut offers = outlook.offers(unit.id);
        offers.retain(|offer| !matches!(offer.ability.target, TargetStyle::Walk | TargetStyle::Direction));
        let mut clicked = None;
        for group in offers.chunk_by(|one, other| key(one).1 == key(other).1) {
            let load = group[0].weapon.and_then(|(index, armament)| Some((armament, unit.loads.get(index)?)));
            let title = load.map_or("Other orders".into(), |(armament, load)| {
                let spares = if load.spares > 0 {
                    format!(" + {}", u32::from(load.spares) * u32::from(armament.magazine))
                } else {
                    String::new()
                };
                format!("{}: {}{spares}", theme::words(&armament.weapon.name), load.ammo)
            });
            theme::heading(ui, &title);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(3.0);
                clicked = group.iter().filter(|offer| self.offer_button(ui, offer)).last().or(clicked);
            });
        }
        theme::note(
            ui,
            "Click the ground to walk, or an enemy to fire. The right button turns. Within the blue line there is time left for a shot.",
        );
        let Some(offer) = clicked else { return };
        let is_aimed = matches!(offer.ability.target, TargetStyle::Aim | TargetStyle::Enemy);
        match outlook.targets(offer).as_slice() {
            [only] if !is_aimed => self.act(Action::Use(offer.order(*only)), cx),
            _ => self.armed = Some(key(offer)).filter(|key| self.armed.as_ref() != Some(key)),
        }
    }

    fn offer_button(&self, ui: &mut Ui, offer: &Offer<'_>) -> bool {
        let label = (theme::words(offer.name), RichText::new(offer.time.to_string()).small().color(theme::ACCENT));
        let button = Button::new(label).wrap_mode(egui::TextWrapMode::Extend).selected(self.armed == Some(key(offer)));
        let needs_target = matches!(
            offer.ability.target,
            TargetStyle::Door | TargetStyle::Item | TargetStyle::Enemy | TargetStyle::Ally
        );
        let outlook = self.playback.state.outlook(self.playback.state.game().team);
        let has_none = needs_target
            && outlook
                .targets(offer)
                .into_iter()
                .all(|target| outlook.check(Action::Use(offer.order(target))).is_err());
        let refusal =
            offer.refusal.as_ref().map(theme::sentence).or(has_none.then(|| "There is nothing to use it on".into()));
        ui.add_enabled(refusal.is_none(), button)
            .on_hover_text(format!("Takes {} time", offer.time))
            .on_disabled_hover_text(refusal.unwrap_or_default())
            .clicked()
    }

    fn log(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let viewer = self.viewer();
        let lines: Vec<_> =
            self.playback.log.iter().filter(|line| viewer.is_none_or(|team| line.known[team as usize])).collect();
        let mut clicked = None;
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, LOG_ROW);
        ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            LOG_ROW,
            lines.len(),
            |ui, rows| {
                for line in &lines[rows] {
                    let colour =
                        line.casualty.map_or(if line.is_heading { theme::ACCENT } else { theme::FAINT }, units::colour);
                    let label = egui::Label::new(RichText::new(theme::sentence(&line.text)).small().color(colour))
                        .truncate()
                        .sense(Sense::click());
                    if ui.horizontal(|ui| ui.add(label)).inner.clicked() {
                        clicked = Some(line.frames);
                    }
                }
            },
        );
        if let Some(frames) = clicked {
            self.playback.is_paused = true;
            self.seek(frames, viewport);
        }
    }
}

impl Play {
    pub(super) fn battle_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(Ok(fight)) = &mut self.fight else { return };
        theme::heading(ui, "Mission");
        let state = &fight.playback.state;
        let mission = ui.horizontal(|ui| {
            let mission = picker::entry(ui, cx, Kind::Mission, "Mission", state.mission_name());
            cx.button(ui, Command::Restart);
            mission
        });
        theme::note(ui, format!("{} It ends after round {}.", state.mission().description, state.mission().turn_limit));
        if theme::choose(ui, &mut self.seats, &Seats::ALL) {
            fight.take_seats(self.seats);
        }
        if self.is_outdated {
            theme::card(ui, theme::ACCENT, |ui| {
                ui.label("Rules or tiles have changed since this battle began.");
                cx.custom_button(ui, Command::Restart, theme::primary("Restart with them"));
            });
        }
        theme::heading(ui, "Log");
        fight.log(ui, &mut self.viewport);
        if let Some(mission) = mission.inner {
            self.mission = Some(mission);
            cx.ask(crate::action::EditorAction::Run(Command::Restart));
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
                theme::note_if(ui, record.kills > 0, &theme::counted(record.kills.into(), "kill"));
                ui.end_row();
            }
        });
    }
}

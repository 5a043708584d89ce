//! The enemies in view, with the selected unit's chance to hit each.

use egui::accesskit::Role;
use egui::{Align2, FontId, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_sim::{Action, Refusal, Target, Team, UnitId};

use super::preview::{AbilityKey, UnderPointer};
use super::session::BattleSession;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::Viewport;

/// All that the chances depend on: the frames, the viewer, the shooter and its chosen ability.
type ChanceInputs = (usize, Option<Team>, Option<UnitId>, Option<AbilityKey>);

#[derive(Default)]
pub struct Targets {
    inputs: Option<ChanceInputs>,
    /// The best chance first.
    pub rows: Vec<TargetRow>,
    pub chosen: Option<UnitId>,
}

pub struct TargetRow {
    pub enemy: UnitId,
    /// None while no order can be given, and for an order that fires nothing.
    pub chance: Option<Result<u32, Refusal>>,
}

impl BattleSession {
    pub fn update_targets(&mut self) {
        let state = &self.playback.state;
        let shooter = self.selected.filter(|_| self.order_refusal().is_none());
        let inputs = Some((state.frames(), self.viewer(), shooter, self.chosen_ability.clone()));
        if self.targets.inputs == inputs {
            return;
        }
        let mut rows = Vec::new();
        for enemy in self.viewer().into_iter().flat_map(|team| state.outlook(team).enemies()) {
            let chance = match self.attack_on(enemy.id) {
                Some(Action::Use(order)) if order.target == Target::Unit(enemy.id) => {
                    Some(self.battle.outlook().forecast(&order).map(|forecast| forecast.chance))
                }
                _ => None,
            };
            rows.push(TargetRow {
                enemy: enemy.id,
                chance: chance.filter(|chance| *chance != Err(Refusal::WrongTarget)),
            });
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.chance.clone().and_then(Result::ok)));
        let chosen = self.targets.chosen.filter(|&chosen| rows.iter().any(|row| row.enemy == chosen));
        self.targets = Targets { inputs, rows, chosen };
    }

    /// What a click on an enemy would do.
    pub fn attack_on(&self, enemy: UnitId) -> Option<Action> {
        self.action_for_click(UnderPointer { unit: Some(enemy), ..UnderPointer::default() }, false)
    }

    /// The one that is chosen, or else the one that is most easily hit.
    pub fn target(&self) -> Option<UnitId> {
        self.targets.chosen.or(self.targets.rows.first().map(|row| row.enemy))
    }

    pub fn choose_next_target(&mut self, viewport: &mut Viewport) {
        let rows = &self.targets.rows;
        let next = rows
            .iter()
            .position(|row| Some(row.enemy) == self.targets.chosen)
            .map_or(0, |position| (position + 1) % rows.len());
        if let Some(row) = rows.get(next) {
            self.choose_target(row.enemy, viewport);
        }
    }

    fn choose_target(&mut self, enemy: UnitId, viewport: &mut Viewport) {
        self.targets.chosen = Some(enemy);
        if let Some(enemy) = self.playback.state.unit(enemy) {
            viewport.glide_to(enemy.cell);
        }
    }

    pub fn target_list(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        theme::heading(ui, "Enemies in view");
        if self.targets.rows.is_empty() {
            return theme::note(ui, "None");
        }
        let mut clicked = None;
        egui::ScrollArea::vertical().id_salt("targets").max_height(150.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for row in &self.targets.rows {
                if self.target_row(ui, row) {
                    clicked = Some(row.enemy);
                }
            }
        });
        cx.buttons(ui, &[Command::NextTarget, Command::Attack]);
        if let Some(enemy) = clicked {
            self.choose_target(enemy, viewport);
        }
    }

    /// Returns whether it was clicked.
    fn target_row(&self, ui: &mut Ui, row: &TargetRow) -> bool {
        let Some(enemy) = self.playback.state.unit(row.enemy) else { return false };
        let (rect, response) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 22.0), Sense::click());
        let (chance, colour) = match &row.chance {
            Some(Ok(chance)) => (format!("{chance}%"), if *chance >= 50 { theme::GOOD } else { theme::ACCENT }),
            Some(Err(_)) => ("no shot".into(), theme::FAINT),
            None => (String::new(), theme::FAINT),
        };
        let name = theme::words(&enemy.name());
        let is_target = self.target() == Some(enemy.id);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_target, format!("{name}: {chance}")));
        let rim = if is_target { Stroke::new(1.0, theme::BAD) } else { Stroke::NONE };
        let painter = ui.painter();
        painter.rect(rect, 4, if response.hovered() { theme::CONTROL } else { theme::CARD }, rim, StrokeKind::Inside);
        let font = FontId::proportional(13.0);
        painter.text(
            rect.left_center() + Vec2::X * 8.0,
            Align2::LEFT_CENTER,
            theme::shortened(&name, 16),
            font.clone(),
            theme::TEXT,
        );
        painter.text(rect.right_center() - Vec2::X * 8.0, Align2::RIGHT_CENTER, chance, font, colour);
        let health = format!("{} health", enemy.health);
        painter.text(
            rect.right_center() - Vec2::X * 66.0,
            Align2::RIGHT_CENTER,
            health,
            FontId::proportional(11.0),
            theme::FAINT,
        );
        match &row.chance {
            Some(Err(refusal)) => response.on_hover_text(theme::sentence(refusal)).clicked(),
            _ => response.clicked(),
        }
    }
}

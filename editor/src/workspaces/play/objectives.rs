//! The objectives: their list with its progress, and the flags that show the way to them.

use egui::{Label, RichText, Sense, Shape, Stroke, Ui, Vec2};
use loftworks_sim::{Objective, Phase, Team};
use loftworks_voxel::Cell;

use super::session::BattleSession;
use crate::theme;
use crate::viewport::{MapPainter, Viewport, paint_icon, units};

/// How far within the view the flag of something beyond it stands, in points.
const EDGE: f32 = 46.0;

impl BattleSession {
    /// The civilians who wait, the items that are still to be won, and the middle of each open goal's zone.
    fn places_to_go(&self) -> Vec<Cell> {
        let state = &self.playback.state;
        let team = self.viewer().unwrap_or(Team::Attackers);
        let outlook = state.outlook(team);
        let mut cells: Vec<Cell> = outlook.civilians().take(1).map(|civilian| civilian.cell).collect();
        cells.extend(outlook.items().filter(|item| item.is_loose() || item.is_target()).map(|item| item.cell));
        let objectives = state.objectives(team);
        let zones =
            objectives.iter().filter(|one| one.is_open).map(|one| &one.cells[..]).chain(outlook.contested_zone());
        cells.extend(zones.filter_map(|zone| zone.get(zone.len() / 2)));
        cells
    }

    pub fn objective_list(&self, ui: &mut Ui, viewport: &mut Viewport) {
        theme::heading(ui, "Objectives");
        for objective in self.playback.state.objectives(self.viewer().unwrap_or(Team::Attackers)) {
            let own_place = objective.cells.get(objective.cells.len() / 2).copied();
            if objective_row(ui, &objective)
                && let Some(cell) = own_place.or(self.places_to_go().first().copied())
            {
                viewport.glide_to(cell);
            }
        }
    }

    pub fn paint_flags(&self, MapPainter { painter, projection }: &MapPainter) {
        let state = &self.playback.state;
        if state.game().phase == Phase::After {
            return;
        }
        let within = painter.clip_rect().shrink(EDGE);
        for cell in self.places_to_go() {
            let above = projection.point(units::feet(state.map(), cell)) - Vec2::Y * (18.0 + 30.0 * projection.voxel());
            let centre = within.clamp(above);
            let way = if centre == above { Vec2::Y } else { (above - centre).normalized() };
            let tip = vec![
                centre + way * 19.0,
                centre + way * 9.0 + way.rot90() * 7.0,
                centre + way * 9.0 - way.rot90() * 7.0,
            ];
            painter.add(Shape::convex_polygon(tip, theme::GOOD, Stroke::NONE));
            painter.circle(centre, 11.0, theme::BACKDROP, Stroke::new(1.5, theme::GOOD));
            paint_icon(painter, centre, "flag", theme::GOOD);
        }
    }
}

/// Returns whether it was clicked.
fn objective_row(ui: &mut Ui, objective: &Objective) -> bool {
    let (icon, colour) = match (objective.is_met, objective.is_open) {
        (true, _) => ("star", theme::GOOD),
        (_, true) => ("flag", theme::TEXT),
        _ => ("lock", theme::FAINT),
    };
    let mut is_clicked = false;
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::new(11.0, 17.0), Sense::hover());
        paint_icon(ui.painter(), rect.center(), icon, colour);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let name = Label::new(RichText::new(theme::sentence(&objective.name)).color(colour));
            is_clicked = ui.add(name.wrap().sense(Sense::click())).clicked();
            if objective.is_open {
                let steps =
                    objective.steps.iter().map(|step| format!("{} of {} {}", step.count, step.needed, step.what));
                theme::note(ui, steps.collect::<Vec<_>>().join("\n"));
            }
        });
    });
    is_clicked
}

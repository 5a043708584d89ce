//! The battle's map: units, effects, and the order under the pointer.

use egui::{Color32, Rect, Shape, Stroke, Ui, Vec2};
use glam::IVec3;
use loftworks_assets::{Catalogue, Kind, Pose};
use loftworks_render::{Figure, Tint};
use loftworks_sim::{Phase, Unit};
use loftworks_voxel::{Cell, Direction, Point};

use super::playback::impacts;
use super::preview::{ExpectedResult, UnderPointer};
use super::session::BattleSession;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, Viewport, ViewportFrame, Volley, units};

const OBSTACLE: Tint = Tint::new([255, 70, 60], 130);
/// In seconds.
const WOUND_SHOWN: f32 = 1.2;
const SMOKE_PUFFS: u8 = 24;

impl BattleSession {
    pub fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let frame = viewport.open(ui, self.playback.state.map(), true);
        let can_walk = self.order_refusal().is_none() && self.chosen_ability.is_none();
        let walker = if can_walk { self.selected } else { None };
        let viewer = self.viewer();
        self.terrain_tints.update(&self.playback.state, viewer, walker, viewport);

        let (owners, mut figures): (Vec<UnderPointer>, Vec<Figure>) = self.figures(cx.catalogue()).into_iter().unzip();
        if let Some(volley) = &self.playback.volley {
            figures.extend(volley.falling(cx.now(), viewport.looks()));
        }
        let map = self.playback.state.map();
        let owner = viewport.figure_under(&frame, map).and_then(|index| owners.get(index)).copied().unwrap_or_default();
        let pointed = UnderPointer { footing: owner.footing.or(frame.footing(map)), spot: frame.spot(map), ..owner };
        self.update_preview(self.action_for_click(pointed, false));

        let map = self.playback.state.map();
        let obstacle = self.expected_result().and_then(|expected| expected.forecast.as_ref()?.obstacle);
        viewport.highlight(obstacle.map(|(place, _)| (place, OBSTACLE)));
        let terrain_tints = &self.terrain_tints;
        viewport.paint(&frame, map, figures, &|place| terrain_tints.tint(place));
        terrain_tints.outline_range(&frame.map_painter, map);
        self.paint_units(&frame.map_painter);
        self.paint_preview(&frame, pointed);
        self.paint_smoke(&frame.map_painter);
        self.paint_shots(&frame.map_painter, cx.now());
        self.paint_banner(&frame.map_painter);
        self.click(&frame, pointed, cx, viewport);
    }

    fn expected_result(&self) -> Option<&ExpectedResult> {
        self.preview.as_ref()?.result.as_ref().ok()
    }

    fn click(
        &mut self,
        frame: &ViewportFrame,
        pointed: UnderPointer,
        cx: &mut WorkspaceContext<'_>,
        viewport: &mut Viewport,
    ) {
        let is_right_button = frame.response.secondary_clicked();
        if !is_right_button && !frame.response.clicked() {
            return;
        }
        if is_right_button && self.chosen_ability.is_some() {
            self.chosen_ability = None;
        } else if let Some(action) = self.action_for_click(pointed, is_right_button) {
            self.act(action, cx);
        } else if let Some(unit) = pointed.unit
            && self.playback.state.unit(unit).map(|unit| unit.team) == self.viewer()
        {
            self.select(unit, viewport);
        }
    }

    fn feet(&self, unit: &Unit) -> Point {
        match self.playback.step_in_progress(&self.battle, unit.id) {
            Some((feet, _)) => feet,
            None => units::feet(self.playback.state.map(), unit.cell),
        }
    }

    /// The units and items on show, each with what pointing at it means.
    fn figures(&self, catalogue: &Catalogue) -> Vec<(UnderPointer, Figure)> {
        let state = &self.playback.state;
        let mut figures = Vec::new();
        for unit in state.units().filter(|unit| self.is_seen(unit)) {
            let owner = UnderPointer { unit: Some(unit.id), footing: Some(unit.cell), ..UnderPointer::default() };
            figures.push((owner, self.unit_figure(unit, catalogue)));
        }
        let known_items: Vec<_> = match self.viewer() {
            Some(team) => state.outlook(team).items().collect(),
            None => state.items().collect(),
        };
        for item in known_items.into_iter().filter(|item| item.is_loose() || item.is_target()) {
            let (art, orient) = catalogue.figure(Kind::Item, &item.kind, Pose::Standing, Direction::North);
            let mut figure = Figure::new(art, orient, units::feet(state.map(), item.cell));
            figure.silhouette = Some(theme::channels(theme::ACCENT));
            let owner = UnderPointer { item: Some(item.id), footing: Some(item.cell), ..UnderPointer::default() };
            figures.push((owner, figure));
        }
        figures
    }

    fn unit_figure(&self, unit: &Unit, catalogue: &Catalogue) -> Figure {
        let step = self.playback.step_in_progress(&self.battle, unit.id);
        let facing = step.and_then(|(_, way)| Direction::towards(way.with_z(0))).unwrap_or(unit.facing);
        let pose = if unit.is_up() { units::pose(unit.stance) } else { Pose::Fallen };
        let (art, orient) = catalogue.figure(Kind::Unit, &unit.kind, pose, facing);
        let figure = Figure::new(art, orient, self.feet(unit));
        if unit.is_up() { units::outlined(figure, unit.team) } else { figure }
    }

    fn paint_units(&self, painter: &MapPainter) {
        let state = &self.playback.state;
        let voxel = painter.projection.voxel();
        for unit in state.units().filter(|unit| unit.is_up() && self.is_seen(unit)) {
            let feet = self.feet(unit);
            let head = painter.projection.point(feet) - Vec2::Y * 27.0 * voxel;
            let full_health = state.rules().units.get(&unit.kind).map_or(1, |kind| kind.health.get());
            let bar = Rect::from_center_size(head, Vec2::new(14.0 * voxel.max(1.0), 4.0));
            let health = f32::from(unit.health) / f32::from(full_health);
            theme::gauge(&painter.painter, bar, health, units::colour(unit.team));
            if self.selected == Some(unit.id) && self.viewer().is_some() {
                let pointer = vec![head + Vec2::new(-6.0, -14.0), head + Vec2::new(6.0, -14.0), head - Vec2::Y * 5.0];
                painter.painter.add(Shape::convex_polygon(pointer, Color32::WHITE, Stroke::new(1.0, theme::BACKDROP)));
                let ahead = unit.facing.offset().as_vec3().normalize();
                let from = painter.projection.point(feet + (ahead * 110.0).as_ivec3());
                let to = painter.projection.point(feet + (ahead * 220.0).as_ivec3());
                painter.painter.arrow(from, to - from, Stroke::new(2.0, Color32::WHITE));
            }
        }
        if let Some(team) = self.viewer() {
            for contact in state.outlook(team).contacts().iter().filter(|contact| !contact.in_view) {
                painter.label(painter.projection.point(state.map().chest(contact.body)), "?", theme::BAD);
            }
        }
    }

    fn paint_preview(&self, frame: &ViewportFrame, pointed: UnderPointer) {
        let painter = &frame.map_painter;
        let state = &self.playback.state;
        match pointed.unit.and_then(|unit| state.unit(unit)) {
            Some(unit) => painter.footnote(&format!("{}   health {}", unit.name(), unit.health)),
            None => frame.name_hovered(state.map()),
        }
        let Some(preview) = &self.preview else { return };
        let Some(pointer) = frame.pointer else { return };
        let (caption, colour) = match &preview.result {
            Ok(expected) => {
                self.paint_expected_result(painter, expected, pointed);
                (expected.caption.clone(), theme::TEXT)
            }
            Err(refusal) => (theme::sentence(refusal), theme::BAD),
        };
        if !caption.is_empty() {
            painter.label(pointer + Vec2::Y * (28.0 + 8.0 * caption.lines().count() as f32), &caption, colour);
        }
    }

    fn paint_expected_result(&self, painter: &MapPainter, expected: &ExpectedResult, pointed: UnderPointer) {
        let map = self.playback.state.map();
        if let Some(unit) = self.selected_unit()
            && !expected.walk.is_empty()
        {
            let cells = std::iter::once(&unit.cell).chain(&expected.walk);
            let points: Vec<Point> = cells.map(|&cell| units::feet(map, cell) + IVec3::Z * Cell::ART_VOXEL).collect();
            painter.path(&points, Color32::WHITE);
        }
        if let Some(forecast) = &expected.forecast {
            painter.path(&forecast.path, if forecast.chance >= 50 { theme::GOOD } else { theme::ACCENT });
            if let Some(radius) = expected.blast_radius
                && let Some(&end) = forecast.path.last()
            {
                painter.ring(end, radius.into(), theme::ACCENT);
            }
        } else if let Some(cell) = pointed.footing {
            painter.mark_cell(map, cell, Color32::WHITE);
        }
    }

    fn paint_smoke(&self, painter: &MapPainter) {
        let colour = Color32::from_gray(205).gamma_multiply(0.2);
        for cloud in self.playback.state.clouds() {
            let centre = painter.projection.point(cloud.centre) - Vec2::Y * 9.0 * painter.projection.voxel();
            let reach = painter.ellipse_radii(cloud.radius.into());
            for puff in (0..SMOKE_PUFFS).map(f32::from) {
                // A spiral by the golden angle covers the disc evenly.
                let offset = Vec2::angled(puff * 2.4) * reach * (puff / 36.0).sqrt();
                painter.painter.circle_filled(centre + offset, reach.y * 0.42, colour);
            }
        }
    }

    fn paint_shots(&self, painter: &MapPainter, now: f64) {
        if let Some((frame, progress)) = self.playback.frame_in_progress(&self.battle) {
            Volley::paint_flight(painter, &impacts(frame), progress);
        }
        let Some(volley) = &self.playback.volley else { return };
        volley.paint(painter, now);
        let age = (now - volley.time) as f32;
        if age < WOUND_SHOWN {
            for wound in &self.playback.wounds {
                let position = painter.projection.point(wound.at) - Vec2::Y * (24.0 + 22.0 * age);
                painter.label(position, &format!("−{}", wound.amount), theme::BAD);
                painter.painter.ctx().request_repaint();
            }
        }
    }

    fn paint_banner(&self, painter: &MapPainter) {
        let game = self.playback.state.game();
        if game.phase == Phase::Before && self.viewer() == Some(game.team) {
            painter.banner("Look the map over and place your squad in the blue zone, then begin", theme::FRIEND);
        } else if game.phase == Phase::During && self.viewer() == Some(game.team.enemy()) {
            painter.banner(&format!("The {} move", game.team), units::colour(game.team));
        } else if let Some(ending) = &game.ending {
            painter.banner(&theme::sentence(ending), theme::ACCENT);
        }
    }
}

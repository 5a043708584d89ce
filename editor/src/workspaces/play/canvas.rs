//! The battle's map: units, effects, and the order under the pointer.

use egui::{Color32, Rect, Shape, Stroke, Ui, Vec2};
use glam::IVec3;
use loftworks_assets::{Catalogue, Kind, Pose};
use loftworks_render::{Figure, Tint};
use loftworks_sim::{Phase, Prospect, Unit};
use loftworks_voxel::{Body, Cell, Cover, Direction, Point, Side};

use super::cutaway::cell_behind_pointer;
use super::playback::{REMARK_SHOWN, impacts};
use super::preview::{ExpectedResult, UnderPointer};
use super::session::BattleSession;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, Viewport, ViewportFrame, paint_icon, units};

const OBSTACLE: Tint = Tint::new([255, 70, 60], 130);
const SMOKE_PUFFS: u8 = 24;

impl BattleSession {
    pub fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let mut frame = viewport.open(ui, cx, self.playback.state.map(), true);
        let can_walk = self.order_refusal().is_none() && self.chosen_ability.is_none();
        let walker = if can_walk { self.selected } else { None };
        let viewer = self.viewer();
        self.terrain_tints.update(&self.playback.state, viewer, walker, viewport);

        self.cut_away(&mut frame, viewport, cx.now());

        let catalogue = self.art.as_ref().unwrap_or(cx.catalogue());
        let (owners, mut figures): (Vec<UnderPointer>, Vec<Figure>) = self.figures(catalogue).into_iter().unzip();
        for volley in &self.playback.volleys {
            figures.extend(volley.falling(cx.now(), viewport.looks()));
        }
        let map = self.playback.state.map();
        let owner = viewport.figure_under(&frame, map).and_then(|index| owners.get(index)).copied().unwrap_or_default();
        let pointed = UnderPointer { footing: owner.footing.or(frame.footing(map)), spot: frame.spot(map), ..owner };
        let pointed_action = self.action_for_click(pointed, false);
        self.update_preview(if frame.pointer.is_some() {
            pointed_action
        } else {
            self.targets.chosen.and_then(|enemy| self.attack_on(enemy))
        });

        let map = self.playback.state.map();
        let obstacle = self.expected_result().and_then(|expected| expected.forecast.as_ref()?.obstacle);
        viewport.highlight(obstacle.map(|(place, _)| (place, OBSTACLE)));
        if let Some(study) = &mut self.study {
            study.update(map, viewport);
        }
        let Self { terrain_tints, cutaway, study, .. } = &*self;
        let tint = |place| study.as_ref().map_or_else(|| terrain_tints.tint(place), |study| study.tint(place));
        viewport.show_lines(&frame, study.as_ref().map_or(&terrain_tints.borders, |study| &study.lines));
        viewport.paint_without(&frame, map, figures, &tint, &|place| cutaway.leaves_out(place));
        self.paint_units(&frame.map_painter);
        if let Some(study) = study {
            study.paint_marks(&frame.map_painter, map);
        }
        self.paint_flags(&frame.map_painter);
        self.paint_preview(&frame, pointed);
        self.paint_smoke(&frame.map_painter);
        self.paint_shots(&frame.map_painter, cx.now());
        self.paint_banner(&frame.map_painter);
        self.click(&frame, pointed, cx, viewport);
    }

    /// Opens the holes, and has the pointer pick through them.
    fn cut_away(&mut self, frame: &mut ViewportFrame, viewport: &mut Viewport, now: f64) {
        let state = &self.playback.state;
        let map = state.map();
        let mut holes = Vec::new();
        if self.order_refusal().is_none() {
            holes.extend(self.selected_unit().map(|unit| unit.cell));
            holes.extend(self.targets.chosen.and_then(|enemy| state.unit(enemy)).map(|enemy| enemy.cell));
            holes.extend(self.prompt().and_then(|prompt| prompt.cell));
        } else if state.game().phase != Phase::After {
            holes.extend(self.playback.focus);
        }
        // A gun may be meant for the wall itself.
        if !self.is_aiming_a_gun() {
            holes.extend(cell_behind_pointer(viewport, frame, map, self.level));
        }
        let rubble = self.playback.volleys.iter().flat_map(|volley| volley.rubble_to_come(now)).collect();
        self.cutaway.update(viewport, (map, state.frames()), holes, rubble);
        let cutaway = &self.cutaway;
        frame.hovered = viewport.pick(frame, map, &|place| cutaway.leaves_out(place));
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
            && self.playback.state.unit(unit).is_some_and(|unit| Some(unit.team) == self.viewer() && !unit.is_waiting)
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
        let mut figure = Figure::new(art, orient, self.feet(unit));
        if unit.is_up() {
            figure.silhouette = Some(theme::channels(colour_of(unit)));
        }
        figure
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
            theme::gauge(&painter.painter, bar, health, colour_of(unit));
            if !unit.afflictions.is_empty() {
                paint_icon(&painter.painter, bar.right_center() + Vec2::X * 9.0, "warning", theme::ACCENT);
            }
            if let Some(row) = self.targets.rows.iter().find(|row| row.enemy == unit.id) {
                let is_target = self.target() == Some(unit.id);
                if let Some(Ok(chance)) = row.chance {
                    painter.label(
                        head - Vec2::Y * 15.0,
                        &format!("{chance}%"),
                        if is_target { theme::ACCENT } else { theme::FAINT },
                    );
                }
            }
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
            Some(unit) => painter.footnote(&describe(unit)),
            None => frame.name_hovered(state.map()),
        }
        if let Some(cell) = self.prompt().and_then(|prompt| prompt.cell) {
            painter.ring(units::feet(state.map(), cell), 0.6, theme::GOOD);
            painter.mark_cell(state.map(), cell, theme::GOOD);
        }
        let Some(preview) = &self.preview else { return };
        let target = self
            .targets
            .chosen
            .and_then(|enemy| state.unit(enemy))
            .map(|enemy| painter.projection.point(self.feet(enemy)));
        let Some(pointer) = frame.pointer.or(target) else { return };
        let (caption, colour) = match &preview.result {
            Ok(expected) => {
                self.paint_expected_result(painter, expected, pointed);
                (expected.caption.clone(), theme::TEXT)
            }
            // The pointer still lies where the last soldier was sent.
            Err(_) if self.lesson.is_some() => return,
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
        if let Some((cell, prospect)) = &expected.prospect {
            self.paint_prospect(painter, *cell, prospect);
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

    /// A shield on each side that has cover, and a line for each shot that could be made or suffered.
    fn paint_prospect(&self, painter: &MapPainter, cell: Cell, prospect: &Prospect) {
        let state = &self.playback.state;
        let map = state.map();
        let body = Body::standing(cell);
        for enemy in prospect.threats.iter().filter_map(|line| state.unit(line.enemy)) {
            painter.dashes(&[map.muzzle(enemy.body()), units::feet(map, cell) + IVec3::Z * 96], theme::BAD);
        }
        for enemy in prospect.targets.iter().filter_map(|line| state.unit(line.enemy)) {
            painter.dashes(&[map.muzzle(body), map.eyes(enemy.body())], theme::GOOD);
        }
        for (side, cover) in Side::ALL.into_iter().zip(prospect.cover) {
            let at = units::feet(map, cell) + side.offset() * (Cell::UNITS.x / 2) + IVec3::Z * 80;
            paint_shield(&painter.painter, painter.projection.point(at), cover);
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
            self.playback.round_look(frame).paint_flight(painter, &impacts(frame), progress);
        }
        for volley in &self.playback.volleys {
            volley.paint(painter, now);
        }
        for remark in &self.playback.remarks {
            let age = (now - remark.time) as f32;
            if (0.0..REMARK_SHOWN).contains(&age) {
                let position = painter.projection.point(remark.at) - Vec2::Y * (30.0 + 50.0 * age);
                painter.label(position, &remark.text, if remark.is_harm { theme::BAD } else { theme::GOOD });
            }
            painter.painter.ctx().request_repaint();
        }
    }

    fn paint_banner(&self, painter: &MapPainter) {
        let game = self.playback.state.game();
        if let Some(prompt) = self.prompt() {
            painter.banner(&prompt.text, theme::GOOD);
        } else if game.phase == Phase::Before && self.viewer() == Some(game.team) {
            painter.banner("Look the map over and place your squad in the blue zone, then begin", theme::FRIEND);
        } else if game.phase == Phase::During && self.viewer() == Some(game.team.enemy()) {
            painter.banner(&format!("The {} move", game.team), units::colour(game.team));
        } else if let Some(ending) = game.ending {
            painter.banner(&theme::sentence(self.playback.state.describe_ending(ending)), theme::ACCENT);
        }
    }
}

fn colour_of(unit: &Unit) -> Color32 {
    if unit.is_civilian { theme::GOOD } else { units::colour(unit.team) }
}

fn describe(unit: &Unit) -> String {
    let mut text = format!("{}   {} health", theme::words(&unit.name()), unit.health);
    for (is_so, what) in [(unit.is_unaware, "unaware"), (unit.is_waiting, "waits until a soldier comes beside")] {
        if is_so {
            text += &format!("   {what}");
        }
    }
    for affliction in &unit.afflictions {
        text += &format!("   {}", loftworks_sim::words(&affliction.name));
    }
    text
}

/// It is filled as high as the cover is.
fn paint_shield(painter: &egui::Painter, centre: egui::Pos2, cover: Cover) {
    let outline = |top: f32| {
        [(-6.0, top), (6.0, top), (6.0, 2.0), (0.0, 8.0), (-6.0, 2.0)].map(|(x, y)| centre + Vec2::new(x, y)).to_vec()
    };
    if cover != Cover::None {
        painter.add(Shape::convex_polygon(outline(-7.0), theme::BACKDROP, Stroke::new(1.5, Color32::WHITE)));
        painter.add(Shape::convex_polygon(
            outline(if cover == Cover::Full { -7.0 } else { 0.0 }),
            theme::FRIEND,
            Stroke::NONE,
        ));
    }
}

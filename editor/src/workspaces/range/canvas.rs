//! The range's map: the two units, the line between them, and what the pointer does to them.

use egui::{Color32, PointerButton, Stroke, Ui, Vec2};
use loftworks_assets::{Catalogue, Kind};
use loftworks_render::Figure;
use loftworks_sim::Team;
use loftworks_voxel::{Body, Direction, Map, Slot, Weapon};

use super::overlay::{Colouring, Findings, Overlay};
use super::shot::{End, Reading};
use super::{Range, Tool};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, PICKED, ViewportFrame, units};

/// How near to a unit's chest a drag takes hold of it, in art voxels.
const GRIP: f32 = 11.0;

impl Range {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(whole) = self.shared_map.as_ref().map(|shared_map| std::sync::Arc::clone(&shared_map.map)) else {
            return;
        };
        // Taken out for the frame, so that the rest of the range can change while it is read.
        let scratch = self.scratch.take();
        let map = scratch.as_ref().unwrap_or(&whole);
        let press = ui.input(|input| input.pointer.press_origin());
        self.held = press.and_then(|press| {
            self.held
                .or_else(|| self.end_under(press, map).filter(|_| ui.input(|input| input.pointer.primary_pressed())))
        });
        let frame = self.viewport.open(ui, map, self.held.is_none());
        self.follow_pointer(&frame, map, cx);
        self.update_analyses(&frame, map, cx);

        let mut figures = self.figures(map, cx.catalogue());
        figures.extend(self.volley.iter().flat_map(|volley| volley.falling(cx.now(), self.viewport.looks())));
        let pointed = frame.hovered.filter(|_| self.overlay == Overlay::WouldFall).or(self.picked);
        self.viewport.highlight(pointed.map(|place| (place, PICKED)));
        let findings = self.findings.as_ref();
        self.viewport.paint(&frame, map, figures, &|place| findings?.tint(place));
        findings
            .iter()
            .flat_map(|findings| &findings.leaks)
            .for_each(|leak| frame.map_painter.path(&[leak.from, leak.to], theme::ACCENT));
        self.paint_shot(&frame.map_painter, map, self.weapon(cx.project));
        self.volley.iter().for_each(|volley| volley.paint(&frame.map_painter, cx.now()));
        match (self.shot.shooter, self.shot.target) {
            (None, _) => frame.map_painter.banner("Click where the shooter stands", theme::FRIEND),
            (_, None) => frame.map_painter.banner("Click where the target stands, or a spot on a wall", theme::ACCENT),
            _ => {}
        }
        frame.name_hovered(map);
        self.scratch = scratch;
    }

    fn end_under(&self, pointer: egui::Pos2, map: &Map) -> Option<Tool> {
        let projection = self.viewport.projection?;
        let is_near = |end: Option<End>, body: Option<Body>| {
            let point = if let Some(End::Spot(point)) = end { Some(point) } else { body.map(|body| map.chest(body)) };
            point.is_some_and(|point| projection.point(point).distance(pointer) < (GRIP * projection.voxel()).max(GRIP))
        };
        let shooter = is_near(self.shot.shooter, self.shot.shooter(map)).then_some(Tool::Shooter);
        shooter.or(is_near(self.shot.target, self.shot.target_unit(map)).then_some(Tool::Target))
    }

    fn follow_pointer(&mut self, frame: &ViewportFrame, map: &Map, cx: &WorkspaceContext<'_>) {
        let response = &frame.response;
        let tool = match self.held {
            Some(held) if response.dragged_by(PointerButton::Primary) => held,
            _ if response.secondary_clicked() => Tool::Pick,
            _ if response.clicked() => self.tool,
            _ => return,
        };
        let is_solid = frame.hovered.is_some_and(|place| {
            place.slot != Slot::Floor && !map.can_stand(place.cell) || place.slot.side().is_some()
        });
        let unit = frame.footing(map).map(End::Unit);
        match tool {
            Tool::Shooter => self.shot.shooter = unit.or(self.shot.shooter),
            Tool::Target => {
                self.shot.target = frame.spot(map).filter(|_| is_solid).map(End::Spot).or(unit).or(self.shot.target)
            }
            Tool::Pick => self.picked = frame.hovered,
        }
        if self.tool == Tool::Shooter && self.shot.shooter.is_some() && self.shot.target.is_none() {
            self.tool = Tool::Target;
        }
        cx.egui.request_repaint();
    }

    fn update_analyses(&mut self, frame: &ViewportFrame, map: &Map, cx: &WorkspaceContext<'_>) {
        if self.reading.as_ref().is_none_or(|reading| reading.shot != self.shot) {
            self.reading = Reading::new(&self.shot, &self.viewport.scene(map), self.weapon(cx.project), cx.egui);
            self.reading.iter().for_each(|_| cx.egui.request_repaint());
        }
        let question = self.overlay.question(self.shot.shooter(map), frame.hovered);
        if self.findings.as_ref().is_some_and(|findings| findings.question == question) {
            return;
        }
        let new = Findings::new(question, map);
        match (self.findings.as_ref().map(|old| &old.colouring), &new.colouring) {
            (Some(Colouring::Marked(old)), Colouring::Marked(new)) => {
                self.viewport.redraw_cells(old.symmetric_difference(new).map(|place| place.cell))
            }
            (None, _) if self.overlay == Overlay::None => {}
            _ => self.viewport.redraw(),
        }
        self.findings = Some(new);
        cx.egui.request_repaint();
    }

    /// The first unit of each side of the first mission stands in.
    fn figures(&self, map: &Map, catalogue: &Catalogue) -> Vec<Figure> {
        let (rules, line) = (catalogue.rulebook(), self.shot.line(map, false));
        let mission = rules.first_mission().and_then(|name| rules.missions.get(name));
        let way = line.map_or(glam::IVec3::X, |[from, to]| (to.vector() - from.vector()).with_z(0));
        let ends =
            [(Team::Attackers, self.shot.shooter(map), way), (Team::Defenders, self.shot.target_unit(map), -way)];
        let figure = |(team, body, way): (Team, Option<Body>, _)| {
            let faction =
                mission.map(|mission| if team == Team::Attackers { &mission.attackers } else { &mission.defenders });
            let kind =
                faction.and_then(|faction| rules.factions.get(faction)?.squad.first()).map_or("", String::as_str);
            let (art, orient) = catalogue.figure(
                Kind::Unit,
                kind,
                units::pose(body?.stance),
                Direction::towards(way).unwrap_or(Direction::South),
            );
            Some(units::outlined(Figure::new(art, orient, units::feet(map, body?.cell)), team))
        };
        ends.into_iter().filter_map(figure).collect()
    }

    fn paint_shot(&self, map_painter: &MapPainter, map: &Map, weapon: Option<&Weapon>) {
        let is_thrown = weapon.is_some_and(|weapon| weapon.thrown);
        let Some([from, to]) = self.shot.line(map, is_thrown) else { return };
        for trial in self.reading.iter().filter(|_| self.shows_spread).flat_map(|reading| &reading.trials) {
            let dot = egui::Rect::from_center_size(map_painter.projection.point(trial.end), Vec2::splat(2.0));
            map_painter.painter.rect_filled(dot, 0, if trial.hits { theme::GOOD } else { theme::BAD });
        }
        let stop = match (weapon, map.trace(from, to)) {
            (Some(weapon), _) if is_thrown => {
                let flight = map.throw(from, weapon.within_range(from, to));
                map_painter.path(&flight.path, theme::ACCENT);
                flight.rest
            }
            (_, Some(hit)) => {
                map_painter.dashes(&[hit.point, to], theme::BAD);
                map_painter.path(&[from, hit.point], theme::ACCENT);
                map_painter.voxel(hit.voxel);
                map_painter.label(
                    map_painter.projection.point(hit.point) - Vec2::Y * (22.0 + 6.0 * map_painter.projection.voxel()),
                    &hit.tile.name,
                    theme::BAD,
                );
                hit.point
            }
            (_, None) => {
                map_painter.path(&[from, to], theme::GOOD);
                to
            }
        };
        weapon
            .and_then(|weapon| weapon.blast)
            .into_iter()
            .for_each(|blast| map_painter.ring(stop, blast.radius, theme::ACCENT));
        map_painter.painter.circle_stroke(map_painter.projection.point(to), 4.0, Stroke::new(1.5, Color32::WHITE));
    }
}

//! The range's map: the two units, the line between them, and what the pointer does to them.

use egui::{Color32, PointerButton, Stroke, Ui, Vec2};
use loftworks_assets::{Catalogue, Kind};
use loftworks_render::Figure;
use loftworks_sim::Team;
use loftworks_voxel::{Body, Direction, Map, Slot, Weapon};

use super::overlay::{Colouring, Findings, Overlay};
use super::shot::{End, Reading};
use super::{Range, Tool};
use crate::desk::Desk;
use crate::theme;
use crate::viewport::{Glass, PICKED, Pen, units};

/// How near to a unit's chest a drag takes hold of it, in art voxels.
const GRIP: f32 = 11.0;

impl Range {
    pub(super) fn canvas(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let Some(whole) = self.exhibit.as_ref().map(|exhibit| std::sync::Arc::clone(&exhibit.map)) else { return };
        // Taken out for the frame, so that the rest of the range can change while it is read.
        let scratch = self.scratch.take();
        let map = scratch.as_ref().unwrap_or(&whole);
        let press = ui.input(|input| input.pointer.press_origin());
        self.held = press.and_then(|press| {
            self.held
                .or_else(|| self.end_under(press, map).filter(|_| ui.input(|input| input.pointer.primary_pressed())))
        });
        let glass = self.viewport.open(ui, map, self.held.is_none());
        self.follow_pointer(&glass, map, desk);
        self.study(&glass, map, desk);

        let mut figures = self.figures(map, desk.catalogue());
        figures.extend(self.volley.iter().flat_map(|volley| volley.falling(desk.now(), self.viewport.looks())));
        let pointed = glass.hovered.filter(|_| self.overlay == Overlay::WouldFall).or(self.picked);
        self.viewport.highlight(pointed.map(|place| (place, PICKED)));
        let findings = self.findings.as_ref();
        self.viewport.paint(&glass, map, figures, &|place| findings?.tint(place));
        findings
            .iter()
            .flat_map(|findings| &findings.leaks)
            .for_each(|leak| glass.pen.path(&[leak.from, leak.to], theme::ACCENT));
        self.paint_shot(&glass.pen, map, self.weapon(desk.project));
        self.volley.iter().for_each(|volley| volley.paint(&glass.pen, desk.now()));
        match (self.shot.shooter, self.shot.target) {
            (None, _) => glass.pen.banner("Click where the shooter stands", theme::FRIEND),
            (_, None) => glass.pen.banner("Click where the target stands, or a spot on a wall", theme::ACCENT),
            _ => {}
        }
        glass.name_hovered(map);
        self.scratch = scratch;
    }

    fn end_under(&self, pointer: egui::Pos2, map: &Map) -> Option<Tool> {
        let lens = self.viewport.lens?;
        let is_near = |end: Option<End>, body: Option<Body>| {
            let point = if let Some(End::Spot(point)) = end { Some(point) } else { body.map(|body| map.chest(body)) };
            point.is_some_and(|point| lens.point(point).distance(pointer) < (GRIP * lens.voxel()).max(GRIP))
        };
        let shooter = is_near(self.shot.shooter, self.shot.shooter(map)).then_some(Tool::Shooter);
        shooter.or(is_near(self.shot.target, self.shot.target_unit(map)).then_some(Tool::Target))
    }

    fn follow_pointer(&mut self, glass: &Glass, map: &Map, desk: &Desk<'_>) {
        let response = &glass.response;
        let tool = match self.held {
            Some(held) if response.dragged_by(PointerButton::Primary) => held,
            _ if response.secondary_clicked() => Tool::Pick,
            _ if response.clicked() => self.tool,
            _ => return,
        };
        let is_solid = glass.hovered.is_some_and(|place| {
            place.slot != Slot::Floor && !map.can_stand(place.cell) || place.slot.side().is_some()
        });
        let unit = glass.footing(map).map(End::Unit);
        match tool {
            Tool::Shooter => self.shot.shooter = unit.or(self.shot.shooter),
            Tool::Target => {
                self.shot.target = glass.spot(map).filter(|_| is_solid).map(End::Spot).or(unit).or(self.shot.target)
            }
            Tool::Pick => self.picked = glass.hovered,
        }
        if self.tool == Tool::Shooter && self.shot.shooter.is_some() && self.shot.target.is_none() {
            self.tool = Tool::Target;
        }
        desk.context.request_repaint();
    }

    fn study(&mut self, glass: &Glass, map: &Map, desk: &Desk<'_>) {
        if self.reading.as_ref().is_none_or(|reading| reading.shot != self.shot) {
            self.reading = Reading::new(&self.shot, &self.viewport.scene(map), self.weapon(desk.project), desk.context);
            self.reading.iter().for_each(|_| desk.context.request_repaint());
        }
        let question = self.overlay.question(self.shot.shooter(map), glass.hovered);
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
        desk.context.request_repaint();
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

    fn paint_shot(&self, pen: &Pen, map: &Map, weapon: Option<&Weapon>) {
        let is_thrown = weapon.is_some_and(|weapon| weapon.thrown);
        let Some([from, to]) = self.shot.line(map, is_thrown) else { return };
        for trial in self.reading.iter().filter(|_| self.shows_spread).flat_map(|reading| &reading.trials) {
            let dot = egui::Rect::from_center_size(pen.lens.point(trial.end), Vec2::splat(2.0));
            pen.painter.rect_filled(dot, 0, if trial.hits { theme::GOOD } else { theme::BAD });
        }
        let stop = match (weapon, map.trace(from, to)) {
            (Some(weapon), _) if is_thrown => {
                let flight = map.throw(from, weapon.within_range(from, to));
                pen.path(&flight.path, theme::ACCENT);
                flight.rest
            }
            (_, Some(hit)) => {
                pen.dashes(&[hit.point, to], theme::BAD);
                pen.path(&[from, hit.point], theme::ACCENT);
                pen.voxel(hit.voxel);
                pen.label(
                    pen.lens.point(hit.point) - Vec2::Y * (22.0 + 6.0 * pen.lens.voxel()),
                    &hit.tile.name,
                    theme::BAD,
                );
                hit.point
            }
            (_, None) => {
                pen.path(&[from, to], theme::GOOD);
                to
            }
        };
        weapon
            .and_then(|weapon| weapon.blast)
            .into_iter()
            .for_each(|blast| pen.ring(stop, blast.radius, theme::ACCENT));
        pen.painter.circle_stroke(pen.lens.point(to), 4.0, Stroke::new(1.5, Color32::WHITE));
    }
}

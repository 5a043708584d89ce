//! The range's map: the two units, the line between them, and what the pointer does to them.

use std::sync::Arc;

use egui::{Color32, PointerButton, Pos2, Rect, Stroke, Ui, Vec2};
use glam::IVec3;
use loftworks_assets::{Catalogue, Kind};
use loftworks_render::Figure;
use loftworks_sim::Team;
use loftworks_voxel::{Body, Direction, Map, Point, Slot, Weapon};

use super::overlay::{OverlayColours, OverlayResult, RangeOverlay};
use super::shot::{ShotAnalysis, ShotEnd};
use super::{ClickMode, Range};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, PICKED, ViewportFrame, units};

/// How near to a unit's chest a drag takes hold of it, in art voxels.
const GRAB_RADIUS: f32 = 11.0;

impl Range {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let Some(whole) = self.shared_map.as_ref().map(|shared_map| Arc::clone(&shared_map.map)) else {
            return;
        };
        // Taken out for the frame, so that the rest of the range can change while it is read.
        let scratch = self.scratch.take();
        let map = scratch.as_ref().unwrap_or(&whole);
        match ui.input(|input| input.pointer.press_origin()) {
            None => self.dragged_end = None,
            Some(origin) if self.dragged_end.is_none() && ui.input(|input| input.pointer.primary_pressed()) => {
                self.dragged_end = self.end_under(origin, map);
            }
            Some(_) => {}
        }
        let frame = self.viewport.open(ui, cx, map, self.dragged_end.is_none());
        self.follow_pointer(&frame, map, cx);
        self.update_analyses(&frame, map, cx);

        let mut figures = self.figures(map, cx.catalogue());
        if let Some(volley) = &self.volley {
            figures.extend(volley.falling(cx.now(), self.viewport.looks()));
        }
        let highlighted =
            if self.overlay == RangeOverlay::WouldFall { frame.hovered.or(self.picked) } else { self.picked };
        self.viewport.highlight(highlighted.map(|place| (place, PICKED)));
        let overlay_result = self.overlay_result.as_ref();
        self.viewport.paint(&frame, map, figures, &|place| overlay_result?.tint(place));

        let painter = &frame.map_painter;
        if let Some(result) = overlay_result {
            for leak in &result.leaks {
                painter.path(&[leak.from, leak.to], theme::ACCENT);
            }
        }
        self.paint_shot(painter, map, self.weapon(cx.project));
        if let Some(volley) = &self.volley {
            volley.paint(painter, cx.now());
        }
        if self.shot.shooter.is_none() {
            painter.banner("Click where the shooter stands", theme::FRIEND);
        } else if self.shot.target.is_none() {
            painter.banner("Click where the target stands, or a spot on a wall", theme::ACCENT);
        }
        frame.name_hovered(map);
        self.scratch = scratch;
    }

    fn end_under(&self, pointer: Pos2, map: &Map) -> Option<ClickMode> {
        let projection = self.viewport.projection?;
        let radius = GRAB_RADIUS * projection.voxel().max(1.0);
        let is_near = |point: Point| projection.point(point).distance(pointer) < radius;
        if grab_point(self.shot.shooter, self.shot.shooter(map), map).is_some_and(is_near) {
            Some(ClickMode::Shooter)
        } else if grab_point(self.shot.target, self.shot.target_unit(map), map).is_some_and(is_near) {
            Some(ClickMode::Target)
        } else {
            None
        }
    }

    fn follow_pointer(&mut self, frame: &ViewportFrame, map: &Map, cx: &WorkspaceContext<'_>) {
        let response = &frame.response;
        let mode = if let Some(end) = self.dragged_end
            && response.dragged_by(PointerButton::Primary)
        {
            end
        } else if response.secondary_clicked() {
            ClickMode::Pick
        } else if response.clicked() {
            self.click_mode
        } else {
            return;
        };
        match mode {
            ClickMode::Shooter => self.shot.shooter = frame.footing(map).map(ShotEnd::Unit).or(self.shot.shooter),
            ClickMode::Target => self.shot.target = target_under_pointer(frame, map).or(self.shot.target),
            ClickMode::Pick => self.picked = frame.hovered,
        }
        if self.click_mode == ClickMode::Shooter && self.shot.shooter.is_some() && self.shot.target.is_none() {
            self.click_mode = ClickMode::Target;
        }
        cx.egui.request_repaint();
    }

    fn update_analyses(&mut self, frame: &ViewportFrame, map: &Map, cx: &WorkspaceContext<'_>) {
        if self.analysis.as_ref().is_none_or(|analysis| analysis.shot != self.shot) {
            self.analysis = ShotAnalysis::new(
                &self.shot,
                &self.viewport.scene(map),
                super::finer(&self.game_voxels),
                self.weapon(cx.project),
                cx.egui,
            );
            if self.analysis.is_some() {
                cx.egui.request_repaint();
            }
        }
        let query = self.overlay.query(self.shot.shooter(map), frame.hovered);
        if self.overlay_result.as_ref().is_some_and(|result| result.query == query) {
            return;
        }
        let new = OverlayResult::new(query, map);
        match (self.overlay_result.as_ref().map(|old| &old.colours), &new.colours) {
            (Some(OverlayColours::Marked(old)), OverlayColours::Marked(new)) => {
                self.viewport.redraw_cells(old.symmetric_difference(new).map(|place| place.cell))
            }
            (None, _) if self.overlay == RangeOverlay::None => {}
            _ => self.viewport.redraw(),
        }
        self.overlay_result = Some(new);
        cx.egui.request_repaint();
    }

    fn figures(&self, map: &Map, catalogue: &Catalogue) -> Vec<Figure> {
        let way = self.shot.line(map, false).map_or(IVec3::X, |[from, to]| (to.vector() - from.vector()).with_z(0));
        let mut figures = Vec::new();
        if let Some(shooter) = self.shot.shooter(map) {
            figures.push(unit_figure(Team::Attackers, shooter, way, map, catalogue));
        }
        if let Some(target) = self.shot.target_unit(map) {
            figures.push(unit_figure(Team::Defenders, target, -way, map, catalogue));
        }
        figures
    }

    fn paint_shot(&self, map_painter: &MapPainter, map: &Map, weapon: Option<&Weapon>) {
        let is_thrown = weapon.is_some_and(|weapon| weapon.thrown);
        let Some([from, to]) = self.shot.line(map, is_thrown) else { return };
        if self.shows_spread
            && let Some(analysis) = &self.analysis
        {
            for trial in &analysis.trials {
                let dot = Rect::from_center_size(map_painter.projection.point(trial.end), Vec2::splat(2.0));
                map_painter.painter.rect_filled(dot, 0, if trial.hits { theme::GOOD } else { theme::BAD });
            }
        }
        let stop = match (weapon, self.obstacle(map, [from, to])) {
            (Some(weapon), _) if is_thrown => {
                let flight = map.throw(from, weapon.within_range(from, to));
                map_painter.path(&flight.path, theme::ACCENT);
                flight.rest
            }
            (_, Some((place, point))) => {
                map_painter.dashes(&[point, to], theme::BAD);
                map_painter.path(&[from, point], theme::ACCENT);
                if self.game_voxels.is_none()
                    && let Some(hit) = map.trace(from, to)
                {
                    map_painter.voxel(hit.voxel);
                }
                let above =
                    map_painter.projection.point(point) - Vec2::Y * (22.0 + 6.0 * map_painter.projection.voxel());
                let name = map.tile(place).map(|tile| theme::words(&theme::tile_name(&tile.name)));
                map_painter.label(above, &name.unwrap_or_default(), theme::BAD);
                point
            }
            (_, None) => {
                map_painter.path(&[from, to], theme::GOOD);
                to
            }
        };
        if let Some(blast) = weapon.and_then(|weapon| weapon.blast) {
            map_painter.ring(stop, blast.radius.into(), theme::ACCENT);
        }
        map_painter.painter.circle_stroke(map_painter.projection.point(to), 4.0, Stroke::new(1.5, Color32::WHITE));
    }
}

/// Where an end of the shot is taken hold of.
fn grab_point(end: Option<ShotEnd>, body: Option<Body>, map: &Map) -> Option<Point> {
    match end? {
        ShotEnd::Spot(point) => Some(point),
        ShotEnd::Unit(_) => Some(map.chest(body?)),
    }
}

/// A spot on a wall or on what cannot be stood in, and otherwise a unit.
fn target_under_pointer(frame: &ViewportFrame, map: &Map) -> Option<ShotEnd> {
    let place = frame.hovered?;
    let is_solid = place.slot.side().is_some() || (place.slot == Slot::Object && !map.can_stand(place.cell));
    if is_solid && let Some(spot) = frame.spot(map) {
        return Some(ShotEnd::Spot(spot));
    }
    frame.footing(map).map(ShotEnd::Unit)
}

/// The kind of unit that stands in for a side: its first in the first mission.
fn stand_in_unit(team: Team, catalogue: &Catalogue) -> Option<&str> {
    let rules = catalogue.rulebook();
    let mission = rules.missions.get(rules.first_mission()?)?;
    let faction = if team == Team::Attackers { &mission.attackers } else { &mission.defenders };
    rules.factions.get(faction)?.squad.first().map(String::as_str)
}

fn unit_figure(team: Team, body: Body, way: IVec3, map: &Map, catalogue: &Catalogue) -> Figure {
    let kind = stand_in_unit(team, catalogue).unwrap_or_default();
    let facing = Direction::towards(way).unwrap_or(Direction::South);
    let (art, orient) = catalogue.figure(Kind::Unit, kind, units::pose(body.stance), facing);
    units::outlined(Figure::new(art, orient, units::feet(map, body.cell)), team)
}

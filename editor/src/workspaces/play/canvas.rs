//! The battle's map: units, fog, the movement range, and the order under the pointer.

use std::collections::{HashMap, HashSet};

use egui::{Color32, Rect, Shape, Stroke, Ui, Vec2};
use glam::IVec3;
use loftworks_assets::{Catalogue, Kind, Pose};
use loftworks_render::{Figure, Tint};
use loftworks_sim::{Phase, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Direction, Map, Place, Point, Side, Slot};

use super::fight::Fight;
use super::orders::{Pointed, usual_attack};
use super::playback::impacts;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, Viewport, ViewportFrame, Volley, units};

const FOG: Tint = Tint::new([12, 14, 30], 105);
const CAN_STILL_FIRE: Tint = Tint::new([80, 180, 255], 26);
const SPENT: Tint = Tint::new([255, 200, 70], 20);
const OBSTACLE: Tint = Tint::new([255, 70, 60], 130);
/// In seconds.
const WOUND_SHOWN: f32 = 1.2;

/// The colours over the terrain.
#[derive(Default)]
pub struct TerrainTints {
    /// The frame, the viewer and the unit that it was worked out for.
    key: Option<(usize, Option<Team>, Option<UnitId>)>,
    /// The columns that are out of the fog, if there is any.
    lit: Option<HashSet<[i32; 2]>>,
    floors: HashMap<Cell, Tint>,
}

impl TerrainTints {
    /// Draws the borders of the movement range. A lone obstacle within it gets none.
    fn outline(&self, map_painter: &MapPainter, map: &Map) {
        let is_within =
            |cell: Cell, tint: &Tint| self.floors.get(&cell).is_some_and(|other| other == tint || *tint == SPENT);
        let is_enclosed =
            |cell: Cell, tint| Side::ALL.into_iter().filter(|&side| is_within(cell.beside(side), tint)).count() >= 3;
        for (&cell, tint) in self.floors.iter().filter(|(cell, _)| cell.z <= map_painter.projection.camera.top_level) {
            let corners =
                map_painter.flat(cell.corner().vector().with_z(units::feet(map, cell).z).into(), [Cell::UNITS.x; 2]);
            for (index, side) in Side::ALL.into_iter().enumerate() {
                if !is_within(cell.beside(side), tint) && !is_enclosed(cell.beside(side), tint) {
                    map_painter
                        .painter
                        .line_segment([corners[index], corners[(index + 1) % 4]], (1.5, theme::rgb(tint.colour)));
                }
            }
        }
    }

    fn tint(&self, place: Place) -> Option<Tint> {
        let floor = self.floors.get(&place.cell).filter(|_| place.slot == Slot::Floor).copied();
        floor.or(self.lit.as_ref().filter(|lit| !lit.contains(&[place.cell.x, place.cell.y])).map(|_| FOG))
    }
}

impl Fight {
    pub fn canvas(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, viewport: &mut Viewport) {
        let frame = viewport.open(ui, self.playback.state.map(), true);
        self.wash_map(viewport);
        let (owners, mut figures): (Vec<Pointed>, Vec<Figure>) = self.figures(cx.catalogue()).into_iter().unzip();
        figures.extend(self.playback.volley.iter().flat_map(|volley| volley.falling(cx.now(), viewport.looks())));
        let map = self.playback.state.map();
        let owner = viewport.figure_under(&frame, map).and_then(|index| owners.get(index)).copied().unwrap_or_default();
        let pointed = Pointed { footing: owner.footing.or(frame.footing(map)), spot: frame.spot(map), ..owner };
        self.foresee(self.action(pointed, false));

        let plan = self.preview.as_ref().and_then(|preview| preview.plan.as_ref().ok());
        viewport.highlight(plan.and_then(|plan| Some((plan.forecast.as_ref()?.obstacle?.0, OBSTACLE))));
        let terrain_tints = &self.terrain_tints;
        viewport.paint(&frame, self.playback.state.map(), figures, &|place| terrain_tints.tint(place));
        self.terrain_tints.outline(&frame.map_painter, self.playback.state.map());
        self.paint_units(&frame.map_painter);
        self.paint_preview(&frame, pointed);
        self.paint_effects(&frame.map_painter, cx.now());
        self.click(&frame, pointed, cx, viewport);
    }

    fn click(
        &mut self,
        frame: &ViewportFrame,
        pointed: Pointed,
        cx: &mut WorkspaceContext<'_>,
        viewport: &mut Viewport,
    ) {
        let (is_left, is_right) = (frame.response.clicked(), frame.response.secondary_clicked());
        if (is_right && self.armed.take().is_some()) || !(is_left || is_right) {
            return;
        }
        let friend = pointed.unit.filter(|&unit| self.playback.state.unit(unit).map(|unit| unit.team) == self.viewer());
        match (self.action(pointed, is_right), friend) {
            (Some(action), _) => self.act(action, cx),
            (None, Some(friend)) => self.select(friend, viewport),
            (None, None) => {}
        }
    }

    fn wash_map(&mut self, viewport: &mut Viewport) {
        let (state, viewer) = (&self.playback.state, self.viewer());
        let ready = self.selected.filter(|_| self.hindrance().is_none() && self.armed.is_none());
        let key = Some((state.frames(), viewer, ready));
        if self.terrain_tints.key == key {
            return;
        }
        let lit = viewer.filter(|_| state.game().phase == Phase::During).map(|team| {
            let watched = state.outlook(team).watched_cells();
            // What cannot be stood in is lit with the ground beside it.
            let beside = watched
                .iter()
                .flat_map(|&cell| Direction::ALL.map(|way| cell + way.offset()))
                .filter(|&cell| !state.map().can_stand(cell));
            watched.iter().copied().chain(beside).map(|cell| [cell.x, cell.y]).collect::<HashSet<_>>()
        });
        let floors = ready.and_then(|unit| state.unit(unit)).map(|unit| self.range(unit)).unwrap_or_default();
        match (&self.terrain_tints.lit, &lit) {
            (Some(old), Some(new)) => {
                let levels = state.map().size().levels();
                viewport.redraw_cells(
                    old.symmetric_difference(new).flat_map(|&[x, y]| (0..levels).map(move |z| Cell::new(x, y, z))),
                );
            }
            (None, None) => {}
            _ => viewport.redraw(),
        }
        viewport.redraw_cells(self.terrain_tints.floors.keys().chain(floors.keys()).copied());
        self.terrain_tints = TerrainTints { key, lit, floors };
    }

    /// Where a unit can go, and whether it could still fire from there.
    fn range(&self, unit: &Unit) -> HashMap<Cell, Tint> {
        let outlook = self.playback.state.outlook(unit.team);
        if outlook.game().phase == Phase::Before {
            return outlook.zone().iter().map(|&cell| (cell, CAN_STILL_FIRE)).collect();
        }
        let (time, kept) =
            (u32::from(unit.time), usual_attack(&outlook.offers(unit.id)).map_or(0, |attack| attack.time));
        outlook
            .range(unit, time)
            .iter()
            .map(|(cell, cost)| (cell, if cost + kept <= time { CAN_STILL_FIRE } else { SPENT }))
            .collect()
    }

    fn feet(&self, unit: &Unit) -> Point {
        self.playback
            .stride(&self.battle, unit.id)
            .map_or_else(|| units::feet(self.playback.state.map(), unit.cell), |(feet, _)| feet)
    }

    fn figures(&self, catalogue: &Catalogue) -> Vec<(Pointed, Figure)> {
        let state = &self.playback.state;
        let units = state.units().filter(|unit| self.is_seen(unit)).map(|unit| {
            let way =
                self.playback.stride(&self.battle, unit.id).and_then(|(_, way)| Direction::towards(way.with_z(0)));
            let pose = if unit.is_up() { units::pose(unit.stance) } else { Pose::Fallen };
            let (art, orient) = catalogue.figure(Kind::Unit, &unit.kind, pose, way.unwrap_or(unit.facing));
            let figure = Figure::new(art, orient, self.feet(unit));
            (
                Pointed { unit: Some(unit.id), footing: Some(unit.cell), ..Pointed::default() },
                if unit.is_up() { units::outlined(figure, unit.team) } else { figure },
            )
        });
        let known: Vec<_> =
            self.viewer().map_or_else(|| state.items().collect(), |team| state.outlook(team).items().collect());
        let items = known.into_iter().filter(|item| item.is_loose() || item.is_target()).map(|item| {
            let (art, orient) = catalogue.figure(Kind::Item, &item.kind, Pose::Standing, Direction::North);
            let mut figure = Figure::new(art, orient, units::feet(state.map(), item.cell));
            figure.silhouette = Some(theme::channels(theme::ACCENT));
            (Pointed { item: Some(item.id), footing: Some(item.cell), ..Pointed::default() }, figure)
        });
        units.chain(items).collect()
    }

    fn paint_units(&self, map_painter: &MapPainter) {
        let (state, voxel) = (&self.playback.state, map_painter.projection.voxel());
        for unit in state.units().filter(|unit| unit.is_up() && self.is_seen(unit)) {
            let (feet, colour) = (self.feet(unit), units::colour(unit.team));
            let head = map_painter.projection.point(feet) - Vec2::Y * 27.0 * voxel;
            let full = state.rules().units.get(&unit.kind).map_or(1, |kind| kind.health.get());
            theme::gauge(
                &map_painter.painter,
                Rect::from_center_size(head, Vec2::new(14.0 * voxel.max(1.0), 4.0)),
                f32::from(unit.health) / f32::from(full),
                colour,
            );
            if self.selected == Some(unit.id) && self.viewer().is_some() {
                let marker =
                    [Vec2::new(-6.0, -14.0), Vec2::new(6.0, -14.0), Vec2::new(0.0, -5.0)].map(|corner| head + corner);
                map_painter.painter.add(Shape::convex_polygon(
                    marker.into(),
                    Color32::WHITE,
                    Stroke::new(1.0, theme::BACKDROP),
                ));
                let ahead = |reach: f32| feet + (unit.facing.offset().as_vec3().normalize() * reach).as_ivec3();
                let [from, to] = [110.0, 220.0].map(|reach| map_painter.projection.point(ahead(reach)));
                map_painter.painter.arrow(from, to - from, Stroke::new(2.0, Color32::WHITE));
            }
        }
        let contacts = self.viewer().into_iter().flat_map(|team| state.outlook(team).contacts());
        for contact in contacts.filter(|contact| !contact.in_view) {
            map_painter.label(map_painter.projection.point(state.map().chest(contact.body)), "?", theme::BAD);
        }
    }

    fn paint_preview(&self, frame: &ViewportFrame, pointed: Pointed) {
        let (map_painter, state) = (&frame.map_painter, &self.playback.state);
        match pointed.unit.and_then(|unit| state.unit(unit)) {
            Some(unit) => map_painter.footnote(&format!("{}   health {}", unit.name(), unit.health)),
            None => frame.name_hovered(state.map()),
        }
        let (Some(preview), Some(pointer)) = (&self.preview, frame.pointer) else { return };
        let (caption, colour) = match &preview.plan {
            Ok(plan) => (&plan.caption, theme::TEXT),
            Err(refusal) => (refusal, theme::BAD),
        };
        if let Ok(plan) = &preview.plan {
            let start =
                self.selected.and_then(|unit| state.unit(unit)).map(|unit| unit.cell).filter(|_| !plan.walk.is_empty());
            let walk: Vec<Point> = start
                .iter()
                .chain(&plan.walk)
                .map(|&cell| units::feet(state.map(), cell) + IVec3::Z * Cell::ART_VOXEL)
                .collect();
            map_painter.path(&walk, Color32::WHITE);
            match &plan.forecast {
                Some(forecast) => {
                    map_painter.path(&forecast.path, if forecast.chance >= 50 { theme::GOOD } else { theme::ACCENT });
                    plan.blast
                        .zip(forecast.path.last())
                        .into_iter()
                        .for_each(|(radius, &end)| map_painter.ring(end, radius, theme::ACCENT));
                }
                None => {
                    pointed.footing.into_iter().for_each(|cell| map_painter.patch(state.map(), cell, Color32::WHITE))
                }
            }
        }
        if !caption.is_empty() {
            map_painter.label(pointer + Vec2::Y * (28.0 + 8.0 * caption.lines().count() as f32), caption, colour);
        }
    }

    fn paint_effects(&self, map_painter: &MapPainter, now: f64) {
        let (playback, game) = (&self.playback, self.playback.state.game());
        for cloud in playback.state.clouds() {
            let (centre, reach) = (map_painter.projection.point(cloud.centre), map_painter.disc(cloud.radius.into()));
            for puff in (0..24).map(|puff| puff as f32) {
                let offset = Vec2::angled(puff * 2.4) * reach * (puff / 36.0).sqrt();
                map_painter.painter.circle_filled(
                    centre + offset - Vec2::Y * 9.0 * map_painter.projection.voxel(),
                    reach.y * 0.42,
                    Color32::from_gray(205).gamma_multiply(0.2),
                );
            }
        }
        playback
            .acting(&self.battle)
            .into_iter()
            .for_each(|(frame, progress)| Volley::paint_flight(map_painter, &impacts(frame), progress));
        if let Some(volley) = &playback.volley {
            volley.paint(map_painter, now);
            let age = (now - volley.time) as f32;
            for wound in playback.wounds.iter().filter(|_| age < WOUND_SHOWN) {
                map_painter.label(
                    map_painter.projection.point(wound.at) - Vec2::Y * (24.0 + 22.0 * age),
                    &format!("−{}", wound.amount),
                    theme::BAD,
                );
                map_painter.painter.ctx().request_repaint();
            }
        }
        match (game.phase, self.viewer()) {
            (Phase::Before, Some(team)) if team == game.team => {
                map_painter.banner("Look the map over and place your squad in the blue zone, then begin", theme::FRIEND)
            }
            (Phase::During, Some(team)) if team != game.team => {
                map_painter.banner(&format!("The {} move", game.team), units::colour(game.team))
            }
            _ => game.ending.iter().for_each(|ending| map_painter.banner(&theme::sentence(ending), theme::ACCENT)),
        }
    }
}

//! A volley played back over the map: tracers, blasts and falling parts.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use glam::IVec3;
use loftworks_render::{Figure, Looks};
use loftworks_voxel::{Cell, Event};

use super::MapPainter;

/// In seconds.
const FADE: f32 = 0.7;
const WAVE_DELAY: f32 = 0.2;
const FALL_ONE_LEVEL: f32 = 0.4;
const FLASH: Color32 = Color32::from_rgb(255, 236, 170);
const FLAME: Color32 = Color32::from_rgb(255, 140, 40);
const SPARKS: u32 = 7;

/// What one pull of the trigger did.
pub struct Volley {
    pub events: Vec<Event>,
    /// When it landed, by the window's clock.
    pub time: f64,
}

impl Volley {
    /// The seconds until all is still.
    pub fn seconds(&self) -> f32 {
        let seconds = |event: &Event| match *event {
            Event::Fell { wave, place, onto, .. } => {
                wave as f32 * WAVE_DELAY + FALL_ONE_LEVEL * ((place.cell.z - onto.z) as f32).sqrt()
            }
            Event::Blast { .. } => FADE,
            _ => FADE / 2.0,
        };
        self.events.iter().map(seconds).fold(0.0, f32::max)
    }

    /// The parts that are in the air.
    pub fn falling(&self, now: f64, looks: &Looks) -> Vec<Figure> {
        let age = (now - self.time) as f32;
        let mut figures = Vec::new();
        for event in &self.events {
            let Event::Fell { wave, place, part, onto } = *event else { continue };
            let levels_fallen = ((age - wave as f32 * WAVE_DELAY).max(0.0) / FALL_ONE_LEVEL).powi(2);
            if levels_fallen <= (place.cell.z - onto.z) as f32
                && let Some(art) = looks.art(part.tile)
            {
                let feet = place.cell.point_at(0) + IVec3::NEG_Z * (levels_fallen * Cell::UNITS.z as f32) as i32;
                figures.push(Figure::new(art, part.orient, feet));
            }
        }
        figures
    }

    pub fn paint(&self, map_painter: &MapPainter, now: f64) {
        let age = (now - self.time) as f32;
        if age > self.seconds().max(FADE) + 0.1 {
            return;
        }
        let MapPainter { painter, projection } = map_painter;
        painter.ctx().request_repaint();
        let glow = (1.0 - age / FADE).clamp(0.0, 1.0);
        for event in &self.events {
            match *event {
                Event::Shot { from, to } => {
                    let end = projection.point(to);
                    let stroke = Stroke::new(2.0, FLASH.gamma_multiply(glow * glow));
                    painter.line_segment([projection.point(from), end], stroke);
                    paint_sparks(painter, end, 7.0 * projection.voxel(), glow);
                }
                Event::Blast { centre, radius } => {
                    let centre = projection.point(centre);
                    let reach = map_painter.ellipse_radii(radius.into()) * (1.0 - glow.powi(3));
                    painter.add(Shape::ellipse_filled(centre, reach, FLAME.gamma_multiply(glow * 0.6)));
                    painter.circle_filled(centre - Vec2::Y * reach.y * 0.4, reach.y * 0.9, FLAME.gamma_multiply(glow));
                    painter.circle_filled(centre - Vec2::Y * reach.y * 0.3, reach.y * 0.6, FLASH.gamma_multiply(glow));
                    paint_sparks(painter, centre, reach.x, glow);
                }
                _ => {}
            }
        }
    }

    /// Rounds and thrown things on their way, from 0 to 1.
    pub fn paint_flight(map_painter: &MapPainter, events: &[Event], progress: f32) {
        let MapPainter { painter, projection } = map_painter;
        for event in events {
            let path: Vec<Pos2> = event.path().into_iter().map(|point| projection.point(point)).collect();
            if path.len() < 2 {
                continue;
            }
            let head = point_along(&path, progress);
            if matches!(event, Event::Thrown { .. }) {
                painter.circle(head, 1.0 + 1.5 * projection.voxel(), Color32::DARK_GRAY, Stroke::new(1.0, FLASH));
            } else {
                let flame = Stroke::new(5.0, FLAME.gamma_multiply(0.5));
                painter.line_segment([point_along(&path, progress - 0.25), head], flame);
                painter.line_segment([point_along(&path, progress - 0.2), head], Stroke::new(2.0, FLASH));
            }
        }
    }
}

/// The point so far, from 0 to 1, along a path of two points or more.
fn point_along(path: &[Pos2], share: f32) -> Pos2 {
    let along = share.clamp(0.0, 0.999) * (path.len() - 1) as f32;
    path[along as usize].lerp(path[along as usize + 1], along.fract())
}

/// `glow` fades from 1 to 0 as they fly apart.
fn paint_sparks(painter: &Painter, centre: Pos2, reach: f32, glow: f32) {
    for spark in 0..SPARKS {
        // The golden angle, so that no two line up.
        let way = Vec2::angled(spark as f32 * 2.4 + centre.x) * reach;
        let ends = [0.7, 1.0].map(|share| centre + way * share * (1.0 - glow * glow));
        painter.line_segment(ends, Stroke::new(1.5, FLASH.gamma_multiply(glow)));
    }
}

//! A volley played back over the map: tracers, blasts and falling parts.

use egui::{Color32, Pos2, Shape, Stroke, Vec2};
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
    pub fn length(&self) -> f32 {
        let length = |event: &Event| match *event {
            Event::Fell { wave, place, onto, .. } => {
                wave as f32 * WAVE_DELAY + FALL_ONE_LEVEL * ((place.cell.z - onto.z) as f32).sqrt()
            }
            Event::Blast { .. } => FADE,
            _ => FADE / 2.0,
        };
        self.events.iter().map(length).fold(0.0, f32::max)
    }

    /// The parts that are in the air.
    pub fn falling(&self, now: f64, looks: &Looks) -> impl Iterator<Item = Figure> {
        self.events.iter().filter_map(move |event| {
            let Event::Fell { wave, place, part, onto } = *event else { return None };
            let levels = (((now - self.time) as f32 - wave as f32 * WAVE_DELAY).max(0.0) / FALL_ONE_LEVEL).powi(2);
            let art = looks.art(part.tile).filter(|_| levels <= (place.cell.z - onto.z) as f32)?;
            Some(Figure::new(
                art,
                part.orient,
                place.cell.point_at(0) + IVec3::NEG_Z * (levels * Cell::UNITS.z as f32) as i32,
            ))
        })
    }

    pub fn paint(&self, map_painter: &MapPainter, now: f64) {
        let (age, painter) = ((now - self.time) as f32, &map_painter.painter);
        if age > self.length().max(FADE) + 0.1 {
            return;
        }
        painter.ctx().request_repaint();
        let left = (1.0 - age / FADE).clamp(0.0, 1.0);
        for event in &self.events {
            match *event {
                Event::Shot { from, to } => {
                    let end = map_painter.projection.point(to);
                    painter.line_segment(
                        [map_painter.projection.point(from), end],
                        Stroke::new(2.0, FLASH.gamma_multiply(left * left)),
                    );
                    sparks(map_painter, end, 7.0 * map_painter.projection.voxel(), left);
                }
                Event::Blast { centre, radius } => {
                    let (centre, reach) =
                        (map_painter.projection.point(centre), map_painter.disc(radius.into()) * (1.0 - left.powi(3)));
                    painter.add(Shape::ellipse_filled(centre, reach, FLAME.gamma_multiply(left * 0.6)));
                    painter.circle_filled(centre - Vec2::Y * reach.y * 0.4, reach.y * 0.9, FLAME.gamma_multiply(left));
                    painter.circle_filled(centre - Vec2::Y * reach.y * 0.3, reach.y * 0.6, FLASH.gamma_multiply(left));
                    sparks(map_painter, centre, reach.x, left);
                }
                _ => {}
            }
        }
    }

    /// Rounds and thrown things on their way, from 0 to 1.
    pub fn paint_flight(map_painter: &MapPainter, events: &[Event], progress: f32) {
        for event in events {
            let path: Vec<Pos2> = event.path().into_iter().map(|point| map_painter.projection.point(point)).collect();
            let Some(legs) = path.len().checked_sub(1).filter(|&legs| legs > 0) else { continue };
            let at = |share: f32| {
                let along = share.clamp(0.0, 0.999) * legs as f32;
                path[along as usize].lerp(path[along as usize + 1], along.fract())
            };
            if matches!(event, Event::Thrown { .. }) {
                map_painter.painter.circle(
                    at(progress),
                    1.0 + 1.5 * map_painter.projection.voxel(),
                    Color32::DARK_GRAY,
                    Stroke::new(1.0, FLASH),
                );
            } else {
                map_painter
                    .painter
                    .line_segment([at(progress - 0.25), at(progress)], Stroke::new(5.0, FLAME.gamma_multiply(0.5)));
                map_painter.painter.line_segment([at(progress - 0.2), at(progress)], Stroke::new(2.0, FLASH));
            }
        }
    }
}

fn sparks(map_painter: &MapPainter, centre: Pos2, reach: f32, left: f32) {
    for spark in 0..SPARKS {
        // The golden angle, so that no two line up.
        let way = Vec2::angled(spark as f32 * 2.4 + centre.x) * reach;
        let ends = [0.7, 1.0].map(|share| centre + way * share * (1.0 - left * left));
        map_painter.painter.line_segment(ends, Stroke::new(1.5, FLASH.gamma_multiply(left)));
    }
}

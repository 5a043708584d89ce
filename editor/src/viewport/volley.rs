//! A volley played back over the map: rounds in flight, flashes, debris, dust, smoke and falling parts.

use egui::{Color32, Pos2, Rect, Shape, Stroke, Vec2};
use glam::IVec3;
use loftworks_render::{Figure, Looks};
use loftworks_sim::{Look, Trail};
use loftworks_voxel::{Cell, Event, Place, Point};

use super::MapPainter;
use crate::theme;

/// In seconds.
const FADE: f32 = 0.7;
const WAVE_DELAY: f32 = 0.2;
const FALL_ONE_LEVEL: f32 = 0.4;
const DEBRIS_FLIGHT: f32 = 0.8;
const DUST: f32 = 1.3;
const SMOKE: f32 = 2.6;
const FLASH: Color32 = Color32::from_rgb(255, 244, 205);
const FLAME: Color32 = Color32::from_rgb(255, 140, 40);
const SPARKS: u32 = 7;
const CHIPS: u32 = 6;
const SMOKE_PUFFS: u32 = 14;
/// However much comes down, no more parts than this throw debris.
const MOST_BURSTS: usize = 120;

/// What a weapon's rounds look like.
#[derive(Clone, Copy)]
pub struct RoundLook {
    trail: Trail,
    colour: Color32,
}

impl RoundLook {
    pub fn new(look: &Look) -> Self {
        let colour = look.colour.as_deref().and_then(|colour| Color32::from_hex(colour).ok());
        Self { trail: look.trail.unwrap_or_default(), colour: colour.unwrap_or(FLAME) }
    }

    /// Rounds and thrown things on their way, from 0 to 1.
    pub fn paint_flight(self, MapPainter { painter, projection }: &MapPainter, events: &[Event], progress: f32) {
        let voxel = projection.voxel().max(1.0);
        for event in events {
            let path: Vec<Pos2> = event.path().into_iter().map(|point| projection.point(point)).collect();
            if path.len() < 2 {
                continue;
            }
            let head = point_along(&path, progress);
            let streak = |length: f32, width: f32, colour: Color32| {
                painter.line_segment([point_along(&path, progress - length), head], Stroke::new(width, colour));
            };
            if matches!(event, Event::Thrown { .. }) {
                painter.circle(head, 1.0 + 1.5 * voxel, Color32::DARK_GRAY, Stroke::new(1.5, self.colour));
                continue;
            }
            painter.circle_filled(path[0], 4.0 * voxel * (1.0 - progress), FLASH.gamma_multiply(1.0 - progress));
            match self.trail {
                Trail::Beam => {
                    streak(1.0, 3.0 * voxel, self.colour.gamma_multiply(0.45));
                    streak(1.0, voxel, FLASH);
                }
                Trail::Bolt => {
                    streak(0.12, 2.5 * voxel, self.colour.gamma_multiply(0.5));
                    painter.circle(head, 1.5 * voxel, FLASH, Stroke::new(voxel, self.colour));
                }
                Trail::Rocket => {
                    for puff in (0..12).map(|puff| puff as f32 / 12.0) {
                        let colour = Color32::from_gray(200).gamma_multiply(0.15 + 0.4 * puff);
                        painter.circle_filled(point_along(&path, progress * puff), (3.5 - 2.0 * puff) * voxel, colour);
                    }
                    streak(0.06, 2.0 * voxel, self.colour);
                    painter.circle_filled(head, 1.5 * voxel, FLASH);
                }
                _ => {
                    streak(0.25, 5.0, self.colour.gamma_multiply(0.5));
                    streak(0.2, 2.0, FLASH);
                }
            }
        }
    }
}

/// Chips and dust from a part that broke or landed.
struct Burst {
    at: Point,
    /// Seconds after the volley landed.
    delay: f32,
    colour: Color32,
}

/// What one pull of the trigger did.
pub struct Volley {
    pub events: Vec<Event>,
    /// When it landed, by the window's clock.
    time: f64,
    look: RoundLook,
    bursts: Vec<Burst>,
}

/// The seconds after the volley at which a part that falls comes to rest.
fn landing(event: &Event) -> Option<f32> {
    let Event::Fell { wave, place, onto, .. } = *event else { return None };
    Some(wave as f32 * WAVE_DELAY + FALL_ONE_LEVEL * ((place.cell.z - onto.z) as f32).sqrt())
}

impl Volley {
    pub fn new(events: Vec<Event>, time: f64, look: RoundLook, looks: &Looks) -> Self {
        let mut broken = Vec::new();
        for event in &events {
            match *event {
                Event::Destroyed { place, tile, .. } => broken.push((place.cell.point_at(10), 0.0, tile)),
                Event::Fell { part, onto, .. } => {
                    broken.push((onto.point_at(2), landing(event).unwrap_or(0.0), part.tile))
                }
                _ => {}
            }
        }
        let stride = broken.len().div_ceil(MOST_BURSTS).max(1);
        let burst = |(at, delay, tile)| Some(Burst { at, delay, colour: theme::rgb(looks.colour(tile)?) });
        Self { bursts: broken.into_iter().step_by(stride).filter_map(burst).collect(), events, time, look }
    }

    /// The seconds since it landed.
    pub fn age(&self, now: f64) -> f32 {
        (now - self.time) as f32
    }

    /// The seconds until nothing more happens, though smoke may still hang.
    pub fn seconds(&self) -> f32 {
        let seconds = |event: &Event| {
            landing(event).unwrap_or(if matches!(event, Event::Blast { .. }) { FADE } else { FADE / 2.0 })
        };
        self.events.iter().map(seconds).fold(0.0, f32::max)
    }

    pub fn is_over(&self, now: f64) -> bool {
        self.age(now) > (self.seconds() + DUST).max(SMOKE)
    }

    /// The seconds after which whatever falls on a cell has landed.
    pub fn crushes_after(&self, cell: Cell) -> f32 {
        let onto_it = self.events.iter().filter(|event| matches!(event, Event::Fell { onto, .. } if *onto == cell));
        onto_it.filter_map(landing).reduce(f32::min).unwrap_or(0.0)
    }

    /// The rubble of parts that are still in the air.
    pub fn rubble_to_come(&self, now: f64) -> Vec<Place> {
        let mut places = Vec::new();
        let mut lands = 0.0;
        for event in &self.events {
            lands = landing(event).unwrap_or(lands);
            if let Event::Rubble { place, .. } = *event
                && self.age(now) < lands
            {
                places.push(place);
            }
        }
        places
    }

    /// The parts that are in the air.
    pub fn falling(&self, now: f64, looks: &Looks) -> Vec<Figure> {
        let mut figures = Vec::new();
        for event in &self.events {
            let Event::Fell { wave, place, part, onto } = *event else { continue };
            let levels_fallen = ((self.age(now) - wave as f32 * WAVE_DELAY).max(0.0) / FALL_ONE_LEVEL).powi(2);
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
        if self.is_over(now) {
            return;
        }
        let age = self.age(now);
        let MapPainter { painter, projection } = map_painter;
        painter.ctx().request_repaint();
        for burst in &self.bursts {
            burst.paint(map_painter, age - burst.delay);
        }
        let glow = (1.0 - age / FADE).clamp(0.0, 1.0);
        for event in &self.events {
            match *event {
                Event::Shot { from, to } => {
                    let end = projection.point(to);
                    let stroke =
                        Stroke::new(2.0, self.look.colour.lerp_to_gamma(FLASH, 0.5).gamma_multiply(glow * glow));
                    painter.line_segment([projection.point(from), end], stroke);
                    paint_sparks(map_painter, end, 7.0 * projection.voxel(), glow);
                }
                Event::Blast { centre, radius } => self.paint_blast(map_painter, projection.point(centre), radius, age),
                _ => {}
            }
        }
    }

    fn paint_blast(&self, map_painter: &MapPainter, centre: Pos2, radius: u8, age: f32) {
        let painter = &map_painter.painter;
        let full = map_painter.ellipse_radii(radius.into());
        let glow = (1.0 - age / FADE).clamp(0.0, 1.0);
        let reach = full * (1.0 - glow.powi(3));
        let risen = (age / SMOKE).min(1.0);
        let flame = self.look.colour;
        painter.add(Shape::ellipse_filled(centre, reach, flame.gamma_multiply(glow * 0.35)));
        painter.add(Shape::ellipse_stroke(centre, reach, Stroke::new(3.0, FLASH.gamma_multiply(glow))));
        // The fireball is a heap of puffs, each of which cools to smoke at its own pace, the outer ones first.
        for puff in (0..SMOKE_PUFFS).rev() {
            let out = (puff as f32 / SMOKE_PUFFS as f32).sqrt();
            let lift = full.y * (0.25 + risen * (1.6 - out));
            let middle = centre + scattered(puff) * reach * out * 0.55 - Vec2::Y * lift;
            let heat = (glow * 1.8 - out * 0.7).clamp(0.0, 1.0);
            let hot = flame.lerp_to_gamma(FLASH, (heat * 2.0 - 1.0).max(0.0) * (1.0 - out));
            let colour = Color32::from_gray(48 + (risen * 60.0) as u8).lerp_to_gamma(hot, heat);
            painter.circle_filled(
                middle,
                reach.y * (0.3 + 0.25 * risen),
                colour.gamma_multiply((0.45 + 0.5 * heat) * (1.0 - risen)),
            );
        }
        painter.circle_filled(centre, full.x * 0.8, FLASH.gamma_multiply(0.7 * glow.powi(8)));
        paint_sparks(map_painter, centre, reach.x, glow);
    }
}

impl Burst {
    fn paint(&self, MapPainter { painter, projection }: &MapPainter, age: f32) {
        if !(0.0..DUST).contains(&age) {
            return;
        }
        let centre = projection.point(self.at);
        let voxel = projection.voxel();
        let own = (self.at.x / 37 + self.at.y / 11).unsigned_abs();
        let settled = age / DUST;
        let dust = self.colour.lerp_to_gamma(Color32::from_gray(190), 0.6).gamma_multiply(0.4 * (1.0 - settled));
        for puff in own..own + 2 {
            let middle = centre + (scattered(puff) * Vec2::new(8.0, 4.0) - Vec2::Y * 7.0) * settled.sqrt() * voxel;
            painter.circle_filled(middle, (4.0 + 8.0 * settled.sqrt()) * voxel, dust);
        }
        let flown = age / DEBRIS_FLIGHT;
        if flown >= 1.0 {
            return;
        }
        for chip in own..own + CHIPS {
            let speed = 0.5 + (chip % 5) as f32 / 6.0;
            let arc = Vec2::Y * (60.0 * flown * flown - 52.0 * flown) * speed;
            let middle = centre + (scattered(chip) * Vec2::new(26.0, 13.0) * flown * speed + arc) * voxel;
            let colour = self.colour.lerp_to_gamma(Color32::BLACK, (chip % 3) as f32 * 0.2);
            painter.rect_filled(
                Rect::from_center_size(middle, Vec2::splat((1.5 + (chip % 2) as f32) * voxel)),
                0,
                colour,
            );
        }
    }
}

/// A direction for each number, by the golden angle, so that no two line up.
fn scattered(number: u32) -> Vec2 {
    Vec2::angled((number % 1000) as f32 * 2.4)
}

/// The point so far, from 0 to 1, along a path of two points or more.
fn point_along(path: &[Pos2], share: f32) -> Pos2 {
    let along = share.clamp(0.0, 0.999) * (path.len() - 1) as f32;
    path[along as usize].lerp(path[along as usize + 1], along.fract())
}

/// `glow` fades from 1 to 0 as they fly apart.
fn paint_sparks(map_painter: &MapPainter, centre: Pos2, reach: f32, glow: f32) {
    for spark in 0..SPARKS {
        let way = scattered(spark) * reach;
        let ends = [0.7, 1.0].map(|share| centre + way * share * (1.0 - glow * glow));
        map_painter.painter.line_segment(ends, Stroke::new(1.5, FLASH.gamma_multiply(glow)));
    }
}

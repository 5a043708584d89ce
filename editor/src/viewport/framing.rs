//! Changes of view that the program makes: at once, or in a glide.

use egui::Rect;
use glam::Vec2;
use loftworks_voxel::{Cell, Point, Size};

use super::Viewport;

/// The seconds in which a glide covers two thirds of what is left of its way, and the same for the flight to the overview.
const GLIDE: f32 = 0.09;
const FLIGHT: f32 = 0.3;
/// The share of the view at each edge in which a thing is as good as out of it, and the share that a glide brings it within.
const EDGE: f32 = 0.12;
const WELL_WITHIN: f32 = 0.36;

/// How a map of a new size is first shown, if it does not fit.
#[derive(Clone, Copy)]
pub enum FirstView {
    /// Near enough to point at its parts.
    Close,
    /// Shrunk, to as little as half.
    Whole,
}

impl FirstView {
    pub(super) fn framing(self) -> Framing {
        Framing::Fit(match self {
            Self::Close => 1.0,
            Self::Whole => 0.5,
        })
    }
}

/// A change of view that waits until the viewport's size is known.
#[derive(Clone, Copy)]
pub(super) enum Framing {
    /// With the least zoom, in points for each art voxel.
    Fit(f32),
    /// Only if the point is near the edge or beyond it.
    KeepInView(Point),
    /// The same, smoothly, and no further than it must.
    GlideTo(Point),
    LookAt(Point),
    FlyToOverview,
}

#[derive(Clone, Copy)]
pub(super) struct Glide {
    goal: super::View,
    seconds: f32,
}

impl Viewport {
    pub fn fit(&mut self, least_zoom: f32) {
        self.framings.push(Framing::Fit(least_zoom));
    }

    /// A map that was all in view still is.
    pub fn toggle_top_down(&mut self, size: Size) {
        self.view.toggle_top_down(size);
        let Some((projection, area)) = self.projection.zip(self.area) else { return };
        let corners = [[0, 0], [size.width(), 0], [0, size.depth()], [size.width(), size.depth()]];
        if corners.iter().all(|&[x, y]| area.contains(projection.point(Cell::new(x, y, 0).corner()))) {
            self.fit(0.0);
        }
    }

    pub fn keep_in_view(&mut self, cell: Cell) {
        self.framings.push(Framing::KeepInView(cell.point_at(0)));
    }

    /// Puts a cell in the middle, at a zoom that shows a room.
    pub fn close_in_on(&mut self, cell: Cell) {
        self.framings.extend([Framing::Fit(2.0), Framing::LookAt(cell.point_at(0))]);
    }

    pub fn glide_to(&mut self, cell: Cell) {
        self.framings.push(Framing::GlideTo(cell.point_at(8)));
    }

    pub fn fly_to_overview(&mut self) {
        self.framings.push(Framing::FlyToOverview);
    }

    /// Whether a cell is yet to come into the view that was last drawn.
    pub fn is_on_the_way_to(&self, cell: Cell) -> bool {
        let is_moving = self.glide.is_some() || !self.framings.is_empty();
        let shown = self.projection.zip(self.area);
        is_moving
            && shown
                .is_some_and(|(projection, area)| !inner(area, EDGE / 2.0).contains(projection.point(cell.point_at(8))))
    }

    /// The user's own steering comes first.
    pub(super) fn stop_gliding(&mut self) {
        self.glide = None;
        self.view.stop();
    }

    pub(super) fn apply_framings(&mut self, context: &egui::Context, area: Rect, size: Size) {
        let density = context.pixels_per_point();
        let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * density;
        self.area = Some(area);
        for framing in std::mem::take(&mut self.framings) {
            let mut goal = self.glide.map_or(self.view, |glide| glide.goal);
            let position = |point| goal.projection(area, density, size).point(point);
            match framing {
                Framing::Fit(least) => {
                    self.stop_gliding();
                    let least = if least < 1.0 { least * density } else { (least * density).round() };
                    self.view.fit(size, pixels(area.size()), least);
                }
                Framing::KeepInView(point) if !inner(area, EDGE).contains(position(point)) => {
                    self.stop_gliding();
                    self.view.look_at(size, point);
                }
                Framing::GlideTo(point) if !inner(area, EDGE).contains(position(point)) => {
                    let from = position(point);
                    goal.pan(pixels(inner(area, WELL_WITHIN).clamp(from) - from), size);
                    self.glide = Some(Glide { goal, seconds: GLIDE });
                }
                Framing::LookAt(point) => self.view.look_at(size, point),
                Framing::FlyToOverview => {
                    goal.fit(size, pixels(area.size()), 0.0);
                    self.view.set_out_for(goal);
                    self.glide = Some(Glide { goal, seconds: FLIGHT });
                }
                Framing::KeepInView(_) | Framing::GlideTo(_) => {}
            }
        }
        if let Some(Glide { goal, seconds }) = self.glide {
            let elapsed = context.input(|input| input.stable_dt.min(0.1));
            if self.view.approach(goal, 1.0 - (-elapsed / seconds).exp()) {
                self.glide = None;
            }
            context.request_repaint();
        }
    }
}

fn inner(area: Rect, margin: f32) -> Rect {
    area.shrink2(area.size() * margin)
}

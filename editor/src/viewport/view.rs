//! Where the designer is looking, and how that maps to the window.

use egui::{Pos2, Rect};
use glam::{IVec2, Vec2};
use loftworks_assets::LevelHeight;
use loftworks_render::Camera;
use loftworks_voxel::{Cell, Orient, Point, Size};

/// Screen pixels for each art voxel. Between whole numbers the map is drawn at the next, and shrunk.
pub const ZOOMS: [f32; 12] = [0.25, 0.35, 0.5, 0.6, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The pixel, at zoom 1, in the middle of the window.
    centre: Vec2,
    /// A position in `ZOOMS`.
    step: usize,
    /// Above 1 while a flight is on its way out from a closer zoom.
    stretch: f32,
    turn: Orient,
    is_top_down: bool,
    pub top_level: i32,
    pub shapes: bool,
    pub shadows: bool,
    pub markers: bool,
    pub near_walls: bool,
    pub level_height: LevelHeight,
}

impl Default for View {
    fn default() -> Self {
        Self {
            centre: Vec2::ZERO,
            step: 5,
            stretch: 1.0,
            turn: Orient::IDENTITY,
            is_top_down: false,
            top_level: Size::MAX_LEVELS,
            shapes: false,
            shadows: true,
            markers: true,
            near_walls: true,
            level_height: LevelHeight::USUAL,
        }
    }
}

impl View {
    pub fn zoom(self) -> f32 {
        ZOOMS[self.step] * self.stretch
    }

    pub fn camera(self) -> Camera {
        let mut camera = Camera::new(self.turn, ZOOMS[self.step].ceil() as u8).up_to(self.top_level);
        camera.is_top_down = self.is_top_down;
        camera.level_height = self.level_height;
        camera
    }

    pub fn has_same_switches(self, other: Self) -> bool {
        self.shapes == other.shapes
            && self.shadows == other.shadows
            && self.markers == other.markers
            && self.near_walls == other.near_walls
    }

    fn unzoomed(self) -> Camera {
        let mut camera = self.camera();
        camera.zoom = 1;
        camera
    }

    /// Moves the map by some screen pixels, but never out of reach.
    pub fn pan(&mut self, pixels: Vec2, size: Size) {
        let bounds = self.unzoomed().bounds(size);
        self.centre = (self.centre - pixels / self.zoom()).clamp(bounds.min.as_vec2(), bounds.max.as_vec2());
    }

    /// Keeps still the point that is `anchor` screen pixels from the middle.
    pub fn zoom_by(&mut self, steps: isize, anchor: Vec2) {
        let fixed = self.centre + anchor / self.zoom();
        self.step = self.step.saturating_add_signed(steps).min(ZOOMS.len() - 1);
        self.centre = fixed - anchor / self.zoom();
    }

    /// `step` is a position in [`ZOOMS`].
    pub fn zoom_to(&mut self, step: usize) {
        self.step = step.min(ZOOMS.len() - 1);
    }

    pub fn turn_by(&mut self, quarters: u8, size: Size) {
        let looked_at = self.unzoomed().unproject(size, self.centre, 0);
        self.turn = self.turn.then(Orient::turn(quarters));
        self.look_at(size, looked_at);
    }

    pub fn undo_turn_of_map(&mut self, turn: Orient) {
        self.turn = turn.inverse().then(self.turn);
    }

    /// A cell is half as wide from above, so the zoom makes up for some of that.
    pub fn toggle_top_down(&mut self, size: Size) {
        let looked_at = self.unzoomed().unproject(size, self.centre, 0);
        self.is_top_down = !self.is_top_down;
        self.look_at(size, looked_at);
        self.zoom_by(if self.is_top_down { 1 } else { -1 }, Vec2::ZERO);
    }

    pub fn look_at(&mut self, size: Size, point: Point) {
        self.centre = self.unzoomed().project(size, point);
    }

    /// Takes the zoom of another view, but goes on looking as it did until it is moved towards that one.
    pub fn set_out_for(&mut self, goal: Self) {
        self.stretch = self.zoom() / goal.zoom();
        self.step = goal.step;
    }

    /// Goes a share of the way to another view of the same zoom. Returns whether it has arrived.
    pub fn approach(&mut self, goal: Self, share: f32) -> bool {
        self.centre = self.centre.lerp(goal.centre, share);
        self.stretch = self.stretch.powf(1.0 - share);
        let has_arrived = self.centre.distance(goal.centre) * self.zoom() < 2.0 && (self.stretch - 1.0).abs() < 0.005;
        if has_arrived {
            self.centre = goal.centre;
            self.stop();
        }
        has_arrived
    }

    pub fn stop(&mut self) {
        self.stretch = 1.0;
    }

    pub fn change_level(&mut self, by: i32, size: Size) {
        let top = size.levels() - 1;
        let level = (self.top_level.min(top) + by).max(0);
        // At the top, a taller map is shown whole too.
        self.top_level = if level >= top { Size::MAX_LEVELS } else { level };
    }

    fn centre_on(&mut self, size: Size) {
        self.look_at(size, (size.vector() * Cell::UNITS / 2).with_z(Cell::UNITS.z / 2).into());
    }

    /// Shows the whole map, or as much of it as a zoom of `least` can.
    pub fn fit(&mut self, size: Size, pixels: Vec2, least: f32) {
        // Few maps have anything tall in their far corner, so one level's headroom will do.
        // Seen from above there is none, and the edges' labels need room.
        let margin = if self.is_top_down { 3 } else { 0 };
        let ground = Size::new(size.width() + margin, size.depth() + margin, 1).unwrap_or(size);
        let needed = self.unzoomed().bounds(ground).size().as_vec2();
        self.step = ZOOMS.iter().rposition(|&zoom| zoom <= least || (needed * zoom).cmple(pixels).all()).unwrap_or(0);
        self.centre_on(size);
    }

    pub fn projection(self, area: Rect, pixels_per_point: f32, size: Size) -> Projection {
        let camera = self.camera();
        // The origin lies on a whole screen pixel, so that sprites stay sharp at any display scale.
        let origin = (Vec2::new(area.center().x, area.center().y) * pixels_per_point - self.centre * self.zoom())
            .round()
            / pixels_per_point;
        Projection { camera, size, origin, scale: self.zoom() / f32::from(camera.zoom) / pixels_per_point }
    }
}

/// Converts between the world, the camera's pixels and the window's points.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    pub camera: Camera,
    pub size: Size,
    origin: Vec2,
    /// Points for each of the camera's pixels.
    scale: f32,
}

impl Projection {
    pub fn pixel_to_window(self, pixel: Vec2) -> Pos2 {
        (self.origin + pixel * self.scale).to_array().into()
    }

    pub fn to_pixel(self, position: Pos2) -> IVec2 {
        ((Vec2::new(position.x, position.y) - self.origin) / self.scale).floor().as_ivec2()
    }

    /// The point at a height, in world units, that lies under a position.
    pub fn ground(self, position: Pos2, height: i32) -> Point {
        self.camera.unproject(self.size, self.to_pixel(position).as_vec2() + 0.5, height)
    }

    pub fn point(self, point: Point) -> Pos2 {
        self.pixel_to_window(self.camera.project(self.size, point))
    }

    pub fn rect(self, pixels: loftworks_render::Rect) -> Rect {
        Rect::from_min_max(self.pixel_to_window(pixels.min.as_vec2()), self.pixel_to_window(pixels.max.as_vec2()))
    }

    /// The size of an art voxel, in points.
    pub fn voxel(self) -> f32 {
        self.scale * f32::from(self.camera.zoom)
    }
}

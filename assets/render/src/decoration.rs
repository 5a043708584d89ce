//! Lines and figures that stay on a map in their thousands, so each knows its pixels for one camera.

use glam::{IVec2, Vec2, Vec3};
use loftworks_assets::Sprite;
use loftworks_voxel::{Cell, Point, Size};

use crate::{Camera, Figure, Raster, Rect};

/// How far behind a surface a line still shows in full, in art voxels, so that one that lies along it is not broken.
const DEPTH_SLACK: i32 = 3;
/// In pixels.
const THICKNESS: i32 = 2;
const SHADOW: [u8; 3] = [14, 16, 22];
const SHADOW_STRENGTH: u8 = 150;
const HIDDEN_STRENGTH: u8 = 190;

/// What is drawn among a map's parts, and is faint where they hide it.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Decoration {
    bounds: Rect,
    look: Look,
}

#[derive(Clone, Debug, PartialEq)]
enum Look {
    /// Each end is a pixel and its nearness.
    Line {
        ends: [Vec3; 2],
        colour: [u8; 3],
        is_dashed_when_hidden: bool,
    },
    Figure(Box<Figure>),
}

impl Decoration {
    pub fn line(camera: Camera, size: Size, ends: [Point; 2], colour: [u8; 3]) -> Self {
        let ends = ends.map(|point| {
            let voxels = camera.turned(size, point).dot(camera.nearness_weights()) / Cell::ART_VOXEL + DEPTH_SLACK;
            camera.project(size, point).extend((voxels * Sprite::NEARNESS_STEPS) as f32)
        });
        let min = ends[0].min(ends[1]).truncate().floor().as_ivec2() - THICKNESS;
        let max = ends[0].max(ends[1]).truncate().ceil().as_ivec2() + THICKNESS + 1;
        Self { bounds: Rect { min, max }, look: Look::Line { ends, colour, is_dashed_when_hidden: true } }
    }

    /// The same line, of which nothing shows where it is hidden.
    #[must_use]
    pub fn never_showing_through(mut self) -> Self {
        if let Look::Line { is_dashed_when_hidden, .. } = &mut self.look {
            *is_dashed_when_hidden = false;
        }
        self
    }

    pub fn figure(camera: Camera, size: Size, figure: Figure) -> Self {
        Self { bounds: figure.bounds(camera, size), look: Look::Figure(Box::new(figure)) }
    }

    /// The pixels that it can cover.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub(crate) fn as_figure(&self) -> Option<&Figure> {
        if let Look::Figure(figure) = &self.look { Some(figure) } else { None }
    }

    /// What is hidden of a line is dashed.
    pub(crate) fn draw_line(&self, raster: &mut Raster) {
        let Look::Line { ends: [from, to], colour, is_dashed_when_hidden } = self.look else { return };

        let way = (to - from).truncate();
        let is_steep = way.y.abs() > way.x.abs();
        let (along, across) = if is_steep { (1, IVec2::X) } else { (0, IVec2::Y) };
        let start = from[along];
        let end = to[along];
        let first = (start.min(end).floor() as i32).max(raster.rect.min[along]);
        let last = (start.max(end).floor() as i32).min(raster.rect.max[along] - 1);
        for step in first..=last {
            let share =
                if way == Vec2::ZERO { 0.0 } else { ((step as f32 + 0.5 - start) / (end - start)).clamp(0.0, 1.0) };
            let point = from.lerp(to, share);
            let mut pixel = point.truncate().floor().as_ivec2() - across * (THICKNESS / 2);
            pixel[along] = step;
            let is_dash = step.div_euclid(2 * THICKNESS) % 2 == 0;
            let hidden_strength = if is_dash && is_dashed_when_hidden { HIDDEN_STRENGTH } else { 0 };
            for offset in 0..THICKNESS {
                raster.draw_pixel(pixel + across * offset, point.z as i32, colour, [u8::MAX, hidden_strength]);
            }
            raster.draw_pixel(pixel + across * THICKNESS, point.z as i32, SHADOW, [SHADOW_STRENGTH, 0]);
        }
    }
}

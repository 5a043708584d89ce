//! Lines that lie among a map's parts, and are hidden by whatever is nearer.

use glam::IVec3;
use loftworks_render::{Camera, Decoration};
use loftworks_voxel::{Cell, Map, Point, Side};

use super::{Viewport, ViewportFrame, invalidate_decorations, units};

#[derive(Clone, Copy, PartialEq)]
pub struct MapLine {
    pub ends: [Point; 2],
    pub colour: [u8; 3],
}

impl MapLine {
    /// Along one side of the ground in a cell, so many world units within it.
    pub fn along(map: &Map, cell: Cell, side: Side, inset: i32, colour: [u8; 3]) -> Self {
        let outwards = side.offset();
        let middle = units::feet(map, cell) + outwards * (Cell::UNITS.x / 2 - inset) + IVec3::Z * Cell::ART_VOXEL;
        let half = outwards.truncate().perp().extend(0) * (Cell::UNITS.x / 2);
        Self { ends: [middle + half, middle + -half], colour }
    }
}

#[derive(Default)]
pub(super) struct Lines {
    lines: Vec<MapLine>,
    camera: Option<Camera>,
    pub decorations: Vec<Decoration>,
}

impl Viewport {
    /// It comes between [`Viewport::open`] and painting. They stay until others are given.
    pub fn show_lines(&mut self, frame: &ViewportFrame, lines: &[MapLine]) {
        let projection = frame.map_painter.projection;
        let camera = projection.camera;
        if self.lines.camera == Some(camera) && self.lines.lines == lines {
            return;
        }
        let shown = lines.iter().filter(|line| line.ends.iter().all(|end| end.cell().z <= camera.top_level));
        let decorations: Vec<Decoration> = shown
            .map(|line| Decoration::line(camera, projection.size, line.ends, line.colour).never_showing_through())
            .collect();
        let old = std::mem::take(&mut self.lines.decorations);
        self.chunks.set_camera(camera);
        invalidate_decorations(&mut self.chunks, &old, &decorations);
        self.lines = Lines { lines: lines.to_vec(), camera: Some(camera), decorations };
    }
}

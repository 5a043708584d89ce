//! Draws lines, outlines and labels over a map, in the world's own coordinates.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2};
use glam::IVec3;
use loftworks_mapgen::CellBox;
use loftworks_voxel::{Cell, Direction, Map, Marker, MarkerKind, Point, Voxel};

use super::anchor;
use super::view::Projection;
use crate::theme;

pub fn marker_colour(kind: MarkerKind) -> Color32 {
    match kind {
        MarkerKind::Landing => theme::FRIEND,
        MarkerKind::Spawn => theme::BAD,
        _ => theme::ACCENT,
    }
}

pub struct MapPainter {
    pub painter: Painter,
    pub projection: Projection,
}

impl MapPainter {
    /// The corners of a level rectangle.
    pub fn rectangle_corners(&self, corner: Point, [width, depth]: [i32; 2]) -> Vec<Pos2> {
        [(0, 0), (width, 0), (width, depth), (0, depth)]
            .map(|(x, y)| self.projection.point(corner + IVec3::new(x, y, 0)))
            .into()
    }

    /// Outlines cells of one level, with a label at their nearest corner.
    pub fn plot(&self, corner: Cell, extent: [i32; 2], colour: Color32, label: &str) {
        let corners = self
            .rectangle_corners(corner.corner() + IVec3::Z * Cell::ART_VOXEL, extent.map(|cells| cells * Cell::UNITS.x));
        let nearest = corners.iter().copied().max_by(|one, other| one.y.total_cmp(&other.y));
        // The dark rim shows it on snow.
        self.painter
            .add(Shape::closed_line(corners.clone(), Stroke::new(3.5, Color32::from_black_alpha(colour.a() / 2))));
        self.painter.add(Shape::closed_line(corners, Stroke::new(1.5, colour)));
        if let Some(corner) = nearest
            && !label.is_empty()
        {
            self.label(corner + Vec2::Y * 12.0, label, colour);
        }
    }

    /// The lines between the cells of one level of a box, unless the map is shown too small for them.
    pub fn grid(&self, level: i32, block: CellBox) {
        let [width, depth, _] = block.extent().to_array();
        let first = block.corner();
        if self.projection.voxel() < 1.0 {
            return;
        }
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(if level == 0 { 14 } else { 30 }));
        let corner = |x, y| {
            self.projection.point(Cell::new(first.x + x, first.y + y, level).corner() + IVec3::Z * Cell::ART_VOXEL)
        };
        // Only the lines that the view can show: a large map has a thousand.
        let view = self.painter.clip_rect();
        let height = Cell::new(0, 0, level).corner().z;
        let seen = [view.left_top(), view.right_top(), view.left_bottom(), view.right_bottom()]
            .map(|position| self.projection.ground(position, height).cell() - first);
        let low = seen.into_iter().fold(IVec3::MAX, IVec3::min) - 1;
        let high = seen.into_iter().fold(IVec3::MIN, IVec3::max) + 1;
        for x in low.x.max(0)..=high.x.min(width) {
            self.painter.line_segment([corner(x, 0), corner(x, depth)], stroke);
        }
        for y in low.y.max(0)..=high.y.min(depth) {
            self.painter.line_segment([corner(0, y), corner(width, y)], stroke);
        }
    }

    pub fn outline_box(&self, block: CellBox, colour: Color32) {
        let size = (block.extent() * Cell::UNITS).truncate().to_array();
        let low = self.rectangle_corners(block.corner().corner(), size);
        let high = self.rectangle_corners((block.corner() + IVec3::Z * block.extent().z).corner(), size);
        let faint = Stroke::new(1.0, colour.gamma_multiply(0.6));
        for (&bottom, &top) in low.iter().zip(&high) {
            self.painter.line_segment([bottom, top], faint);
        }
        self.painter.add(Shape::closed_line(high, faint));
        self.painter.add(Shape::convex_polygon(low, colour.gamma_multiply(0.15), Stroke::new(1.5, colour)));
    }

    /// A patch on the ground that a unit would stand on.
    pub fn mark_cell(&self, map: &Map, cell: Cell, colour: Color32) {
        let corner = cell.corner() + IVec3::new(56, 56, (map.standing_height(cell) + 1) * Cell::ART_VOXEL);
        if cell.z <= self.projection.camera.top_level
            && self.painter.clip_rect().expand(80.0).contains(self.projection.point(corner))
        {
            self.painter.add(Shape::convex_polygon(
                self.rectangle_corners(corner, [144, 144]),
                colour.gamma_multiply(0.45),
                Stroke::new(1.0, colour),
            ));
        }
    }

    pub fn markers(&self, map: &Map, markers: impl IntoIterator<Item = Marker>) {
        for marker in markers {
            self.mark_cell(map, marker.cell, marker_colour(marker.kind));
            if let Some(facing) = marker.facing
                && marker.cell.z <= self.projection.camera.top_level
            {
                self.facing(anchor(map, marker.cell), facing, Color32::WHITE);
            }
        }
    }

    /// An arrowhead on the ground, just within a cell.
    pub fn facing(&self, centre: Point, facing: Direction, colour: Color32) {
        let way = facing.offset().truncate().as_vec2().normalize();
        let corners = [way * 135.0, way * 55.0 + way.perp() * 42.0, way * 55.0 - way.perp() * 42.0];
        let corners = corners.map(|corner| self.projection.point(centre + corner.as_ivec2().extend(0)));
        if self.painter.clip_rect().expand(40.0).contains(corners[0]) {
            self.painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, theme::BACKDROP)));
        }
    }

    pub fn path(&self, points: &[Point], colour: Color32) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.projection.point(point)).collect();
        self.painter.line(points.clone(), Stroke::new(4.0, Color32::from_black_alpha(140)));
        self.painter.line(points, Stroke::new(2.0, colour));
    }

    pub fn dashes(&self, points: &[Point], colour: Color32) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.projection.point(point)).collect();
        // The dark line under it shows it on snow.
        self.painter.line(points.clone(), Stroke::new(3.0, Color32::from_black_alpha(colour.a() / 3)));
        self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.5, colour), 5.0, 5.0));
    }

    /// The semi-axes on screen of a level circle whose radius is in cells.
    pub fn ellipse_radii(&self, radius: f32) -> Vec2 {
        if self.projection.camera.is_top_down {
            return Vec2::splat(16.0 * radius * self.projection.voxel());
        }
        Vec2::new(16.0, 8.0) * std::f32::consts::SQRT_2 * radius * self.projection.voxel()
    }

    pub fn ring(&self, centre: Point, radius: f32, colour: Color32) {
        let centre = self.projection.point(centre);
        let axes = self.ellipse_radii(radius);
        self.painter.add(Shape::ellipse_filled(centre, axes, colour.gamma_multiply(0.15)));
        self.painter.add(Shape::ellipse_stroke(centre, axes, Stroke::new(1.5, colour)));
    }

    pub fn label(&self, centre: Pos2, text: &str, colour: Color32) {
        self.text_box(Align2::CENTER_CENTER, centre, text, colour);
    }

    /// A line of text in the bottom left corner.
    pub fn footnote(&self, text: &str) {
        self.text_box(
            Align2::LEFT_BOTTOM,
            self.painter.clip_rect().left_bottom() + Vec2::new(14.0, -10.0),
            text,
            theme::FAINT,
        );
    }

    /// The same in the top left corner.
    pub fn headnote(&self, text: &str) {
        self.text_box(
            Align2::LEFT_TOP,
            self.painter.clip_rect().left_top() + Vec2::new(14.0, 10.0),
            text,
            theme::FAINT,
        );
    }

    /// A line of text at the top.
    pub fn banner(&self, text: &str, colour: Color32) {
        self.text_box(Align2::CENTER_TOP, self.painter.clip_rect().center_top() + Vec2::Y * 12.0, text, colour);
    }

    /// A line of text with one of its corners or sides at a place.
    pub fn text_box(&self, align: Align2, anchor: Pos2, text: &str, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), colour);
        let rect = align.anchor_size(anchor, galley.size());
        self.painter.rect_filled(rect.expand2(Vec2::new(6.0, 3.0)), 4, theme::BACKDROP.gamma_multiply(0.9));
        self.painter.galley(rect.min, galley, colour);
    }

    /// The voxel that stops a shot.
    pub fn voxel(&self, voxel: Voxel) {
        let [bottom, top] =
            [0, Voxel::UNITS.z].map(|z| self.rectangle_corners(voxel.corner() + IVec3::Z * z, [Voxel::UNITS.x; 2]));
        let stroke = Stroke::new(1.0, Color32::WHITE);
        // The two sides that face the camera are the lowest on the screen.
        let screen_y = |[a, b]: [usize; 2]| bottom[a].y + bottom[b].y;
        let mut sides = [[0, 1], [1, 2], [2, 3], [3, 0]];
        sides.sort_by(|&one, &other| screen_y(other).total_cmp(&screen_y(one)));
        for &[a, b] in &sides[..2] {
            self.painter.add(Shape::convex_polygon(
                vec![bottom[a], bottom[b], top[b], top[a]],
                Color32::from_rgb(200, 30, 30),
                stroke,
            ));
        }
        self.painter.add(Shape::convex_polygon(top, Color32::from_rgb(255, 80, 70), stroke));
    }
}

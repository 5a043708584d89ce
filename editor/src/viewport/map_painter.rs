//! Draws lines, outlines and labels over a map, in the world's own coordinates.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2};
use glam::IVec3;
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Point, Voxel};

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
    pub fn flat(&self, corner: Point, [width, depth]: [i32; 2]) -> Vec<Pos2> {
        [(0, 0), (width, 0), (width, depth), (0, depth)]
            .map(|(x, y)| self.projection.point(corner + IVec3::new(x, y, 0)))
            .into()
    }

    /// Outlines cells of one level, with a label at their nearest corner.
    pub fn plot(&self, corner: Cell, extent: [i32; 2], colour: Color32, label: &str) {
        let corners =
            self.flat(corner.corner() + IVec3::Z * Cell::ART_VOXEL, extent.map(|cells| cells * Cell::UNITS.x));
        let nearest = corners.iter().copied().max_by(|one, other| one.y.total_cmp(&other.y));
        self.painter.add(Shape::closed_line(corners, Stroke::new(1.5, colour)));
        if let Some(corner) = nearest.filter(|_| !label.is_empty()) {
            self.label(corner + Vec2::Y * 12.0, label, colour);
        }
    }

    /// The lines between the cells of a level.
    pub fn grid(&self, level: i32, [width, depth]: [i32; 2]) {
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(if level == 0 { 14 } else { 30 }));
        let corner = |x, y| self.projection.point(Cell::new(x, y, level).corner() + IVec3::Z * Cell::ART_VOXEL);
        let lines = (0..=width)
            .map(|x| [corner(x, 0), corner(x, depth)])
            .chain((0..=depth).map(|y| [corner(0, y), corner(width, y)]));
        lines.filter(|_| self.projection.voxel() >= 1.0).for_each(|line| _ = self.painter.line_segment(line, stroke));
    }

    /// Outlines a box of cells.
    pub fn cage(&self, corner: Cell, extent: IVec3, colour: Color32) {
        let plan = (extent * Cell::UNITS).truncate().to_array();
        let [low, high] = [0, extent.z].map(|z| self.flat((corner + IVec3::Z * z).corner(), plan));
        let faint = Stroke::new(1.0, colour.gamma_multiply(0.6));
        low.iter().zip(&high).for_each(|(&low, &high)| _ = self.painter.line_segment([low, high], faint));
        self.painter.add(Shape::closed_line(high, faint));
        self.painter.add(Shape::convex_polygon(low, colour.gamma_multiply(0.15), Stroke::new(1.5, colour)));
    }

    /// A patch on the ground that a unit would stand on.
    pub fn patch(&self, map: &Map, cell: Cell, colour: Color32) {
        let corner = cell.corner() + IVec3::new(56, 56, (map.standing_height(cell) + 1) * Cell::ART_VOXEL);
        if cell.z <= self.projection.camera.top_level
            && self.painter.clip_rect().expand(80.0).contains(self.projection.point(corner))
        {
            self.painter.add(Shape::convex_polygon(
                self.flat(corner, [144, 144]),
                colour.gamma_multiply(0.45),
                Stroke::new(1.0, colour),
            ));
        }
    }

    pub fn markers(&self, map: &Map, markers: impl IntoIterator<Item = Marker>) {
        markers.into_iter().for_each(|marker| self.patch(map, marker.cell, marker_colour(marker.kind)));
    }

    pub fn path(&self, points: &[Point], colour: Color32) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.projection.point(point)).collect();
        self.painter.line(points.clone(), Stroke::new(4.0, Color32::from_black_alpha(140)));
        self.painter.line(points, Stroke::new(2.0, colour));
    }

    pub fn dashes(&self, points: &[Point], colour: Color32) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.projection.point(point)).collect();
        self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.5, colour), 5.0, 5.0));
    }

    /// The semi-axes on screen of a level circle whose radius is in cells.
    pub fn disc(&self, radius: f32) -> Vec2 {
        Vec2::new(16.0, 8.0) * std::f32::consts::SQRT_2 * radius * self.projection.voxel()
    }

    pub fn ring(&self, centre: Point, radius: u8, colour: Color32) {
        let (centre, axes) = (self.projection.point(centre), self.disc(radius.into()));
        self.painter.add(Shape::ellipse_filled(centre, axes, colour.gamma_multiply(0.15)));
        self.painter.add(Shape::ellipse_stroke(centre, axes, Stroke::new(1.5, colour)));
    }

    pub fn label(&self, centre: Pos2, text: &str, colour: Color32) {
        self.plate(Align2::CENTER_CENTER, centre, text, colour);
    }

    /// A line of text in the bottom left corner.
    pub fn footnote(&self, text: &str) {
        self.plate(
            Align2::LEFT_BOTTOM,
            self.painter.clip_rect().left_bottom() + Vec2::new(14.0, -10.0),
            text,
            theme::FAINT,
        );
    }

    /// A line of text at the top.
    pub fn banner(&self, text: &str, colour: Color32) {
        self.plate(Align2::CENTER_TOP, self.painter.clip_rect().center_top() + Vec2::Y * 12.0, text, colour);
    }

    fn plate(&self, align: Align2, anchor: Pos2, text: &str, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), colour);
        let rect = align.anchor_size(anchor, galley.size());
        self.painter.rect_filled(rect.expand2(Vec2::new(6.0, 3.0)), 4, theme::BACKDROP.gamma_multiply(0.9));
        self.painter.galley(rect.min, galley, colour);
    }

    /// The voxel that stops a shot.
    pub fn voxel(&self, voxel: Voxel) {
        let [bottom, top] = [0, Voxel::UNITS.z].map(|z| self.flat(voxel.corner() + IVec3::Z * z, [Voxel::UNITS.x; 2]));
        let stroke = Stroke::new(1.0, Color32::WHITE);
        let mut sides: Vec<[usize; 2]> = (0..4).map(|side| [side, (side + 1) % 4]).collect();
        sides.sort_by(|one, other| {
            (bottom[other[0]].y + bottom[other[1]].y).total_cmp(&(bottom[one[0]].y + bottom[one[1]].y))
        });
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

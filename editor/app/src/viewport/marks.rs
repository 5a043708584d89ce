//! What is drawn over the map: markers, pins, the failure's place and the test shot.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::IVec3;
use loftworks_voxel::{Body, Cell, Map, MarkerKind, Placement, Point, Voxel};

use super::view::Lens;
use crate::session::Session;
use crate::theme;

pub fn marker_colour(kind: MarkerKind) -> Color32 {
    match kind {
        MarkerKind::Landing => theme::FRIEND,
        MarkerKind::Spawn => theme::BAD,
        _ => theme::ACCENT,
    }
}

pub struct Marks<'a> {
    pub painter: &'a Painter,
    pub lens: Lens,
    pub session: &'a Session,
    pub map: &'a Map,
}

impl Marks<'_> {
    pub fn generator(&self) {
        let (session, map) = (self.session, self.map);
        for marker in
            map.markers.iter().filter(|marker| session.view.markers && marker.cell.z <= session.view.top_level)
        {
            let corner =
                marker.cell.corner() + IVec3::new(56, 56, (map.standing_height(marker.cell) + 1) * Cell::ART_VOXEL);
            let colour = marker_colour(marker.kind);
            self.painter.add(Shape::convex_polygon(
                self.flat(corner, [144, 144]),
                colour.gamma_multiply(0.45),
                Stroke::new(1.0, colour),
            ));
        }
        let Some(report) = &session.generation.report else { return };
        let outline = |placement: &Placement, colour, label: String| {
            report
                .generator
                .extent(placement)
                .into_iter()
                .for_each(|extent| self.plot(placement.at, extent, colour, &label));
        };
        let pins = &session.generation.pins;
        session
            .picked_section()
            .filter(|picked| !pins.contains(picked))
            .into_iter()
            .for_each(|picked| outline(picked, theme::TEXT, picked.section.clone()));
        pins.iter().for_each(|pin| outline(pin, theme::ACCENT, format!("{} (pinned)", pin.section)));
        if report.outcome.is_err() || session.generation.replay.is_some() {
            self.plot([0, 0], report.size, theme::FAINT, "");
        }
        if let Some(at) = report.outcome.as_ref().err().and_then(|failure| failure.at) {
            let module = report.generator.location().module;
            self.plot(at.map(|cell| cell / module * module), [module; 2], theme::BAD, "stuck here");
        }
    }

    pub fn range(&self) {
        let (setup, map) = (&self.session.range, self.map);
        for leak in &self.session.findings.leaks {
            self.line([leak.from, leak.to].map(|end| self.lens.point(end)), theme::ACCENT);
        }
        for (body, colour) in [(setup.shooter(map), theme::FRIEND), (setup.target_unit(map), theme::BAD)] {
            body.into_iter().for_each(|body| self.unit(body, colour));
        }
        let Some([from, to]) = setup.line(map) else { return };
        let (start, end) = (self.lens.point(from), self.lens.point(to));
        match map.trace(from, to) {
            None => self.line([start, end], theme::GOOD),
            Some(hit) => {
                let stop = self.lens.point(hit.point);
                self.painter.extend(Shape::dashed_line(&[stop, end], Stroke::new(1.5, theme::BAD), 5.0, 5.0));
                self.line([start, stop], theme::ACCENT);
                self.voxel(hit.voxel);
                self.label(stop - Vec2::Y * (22.0 + 6.0 * self.lens.voxel()), &hit.tile.name, theme::BAD);
            }
        }
        self.painter.circle_stroke(end, 4.0, Stroke::new(1.5, Color32::WHITE));
    }

    /// The corners of a level rectangle.
    fn flat(&self, corner: Point, [width, depth]: [i32; 2]) -> Vec<Pos2> {
        [(0, 0), (width, 0), (width, depth), (0, depth)]
            .map(|(x, y)| self.lens.point(corner + IVec3::new(x, y, 0)))
            .into()
    }

    /// Outlines cells of the ground.
    fn plot(&self, [x, y]: [i32; 2], extent: [i32; 2], colour: Color32, label: &str) {
        let corners = self.flat(Cell::new(x, y, 0).corner(), extent.map(|cells| cells * Cell::UNITS.x));
        let nearest = corners.iter().copied().max_by(|one, other| one.y.total_cmp(&other.y));
        self.painter.add(Shape::closed_line(corners, Stroke::new(1.5, colour)));
        nearest
            .filter(|_| !label.is_empty())
            .into_iter()
            .for_each(|corner| self.label(corner + Vec2::Y * 12.0, label, colour));
    }

    fn line(&self, ends: [Pos2; 2], colour: Color32) {
        self.painter.line_segment(ends, Stroke::new(4.0, Color32::from_black_alpha(140)));
        self.painter.line_segment(ends, Stroke::new(2.0, colour));
    }

    fn label(&self, centre: Pos2, text: &str, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), colour);
        let rect = Align2::CENTER_CENTER.anchor_size(centre, galley.size());
        self.painter.rect_filled(rect.expand2(Vec2::new(6.0, 3.0)), 4, theme::BACKDROP.gamma_multiply(0.9));
        self.painter.galley(rect.min, galley, colour);
    }

    fn voxel(&self, voxel: Voxel) {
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

    /// A pawn as tall as the unit.
    fn unit(&self, body: Body, colour: Color32) {
        let (scale, rim) = (self.lens.voxel(), Stroke::new(1.0, theme::BACKDROP));
        let feet = self.lens.point(body.cell.point_at(self.map.standing_height(body.cell) + 1));
        let head = self.lens.point(self.map.eyes(body));
        self.painter.add(Shape::ellipse_filled(feet, Vec2::new(9.0, 4.5) * scale, Color32::from_black_alpha(110)));
        self.painter.add(Shape::ellipse_stroke(feet, Vec2::new(9.0, 4.5) * scale, Stroke::new(1.5, colour)));
        let torso = Rect::from_min_max(
            head + Vec2::new(-4.0, 3.0) * scale,
            Pos2::new(feet.x + 4.0 * scale, feet.y.max(head.y + 4.0 * scale)),
        );
        self.painter.rect(torso, 3.0 * scale, colour, rim, egui::StrokeKind::Outside);
        self.painter.circle(head, 3.2 * scale, colour.lerp_to_gamma(Color32::WHITE, 0.45), rim);
    }
}

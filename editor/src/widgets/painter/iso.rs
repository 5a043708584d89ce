//! A grid as cubes, seen as the map is. A click builds on the face under the pointer.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Color32, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo};
use glam::IVec3;
use loftworks_assets::{Art, Model, Sprite};
use loftworks_voxel::{Orient, Side};

use super::{Grid, Ink, PaintMode, VoxelPainter, press};
use crate::context::WorkspaceContext;
use crate::theme;

/// The faces that can be seen: which way each looks, its two edges, and how bright it is.
const FACES: [(IVec3, [IVec3; 2], f32); 3] = [
    (IVec3::Z, [IVec3::X, IVec3::Y], 1.0),
    (IVec3::Y, [IVec3::X, IVec3::Z], 0.8),
    (IVec3::X, [IVec3::Y, IVec3::Z], 0.6),
];

/// Places a grid on the screen. Its voxels are in the turned view's own axes.
#[derive(Clone, Copy)]
struct GridProjection {
    origin: Pos2,
    scale: f32,
    size: IVec3,
    turn: Orient,
}

struct Face {
    voxel: IVec3,
    normal: IVec3,
    light: f32,
    corners: [Pos2; 4],
}

impl Face {
    fn contains(&self, point: Pos2) -> bool {
        let sides = [0, 1, 2, 3].map(|index| {
            (self.corners[(index + 1) % 4] - self.corners[index]).rot90().dot(point - self.corners[index])
        });
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }
}

impl GridProjection {
    fn point(self, corner: IVec3) -> Pos2 {
        let art = (corner * Model::SIZE / self.size).as_vec3();
        self.origin + Vec2::new(art.x - art.y, (art.x + art.y) / 2.0 - art.z) * self.scale
    }

    fn unturned(self, voxel: IVec3) -> IVec3 {
        self.turn.inverse().square(voxel, self.size.truncate())
    }

    fn face(self, voxel: IVec3, (normal, [along, up], light): (IVec3, [IVec3; 2], f32)) -> Face {
        Face {
            voxel,
            normal,
            light,
            corners: [IVec3::ZERO, along, along + up, up].map(|corner| self.point(voxel + normal + corner)),
        }
    }

    fn voxels(self) -> impl Iterator<Item = IVec3> {
        let size = self.size;
        (0..size.element_product())
            .map(move |index| IVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y))
    }

    /// The floor and the two far sides, as faces of the voxels just outside.
    fn backdrop(self) -> impl Iterator<Item = Face> {
        FACES.into_iter().flat_map(move |kind| {
            self.voxels().filter(move |voxel| voxel.dot(kind.0) == 0).map(move |voxel| self.face(voxel - kind.0, kind))
        })
    }

    /// The open faces, from back to front.
    fn faces(self, ink: impl Fn(IVec3) -> Ink) -> Vec<(Face, [u8; 3])> {
        let solid = self.voxels().filter_map(|voxel| Some((voxel, ink(voxel)?)));
        let open = |(voxel, colour)| FACES.into_iter().map(move |kind| (voxel, colour, kind));
        solid
            .flat_map(open)
            .filter(|&(voxel, _, kind)| ink(voxel + kind.0).is_none())
            .map(|(voxel, colour, kind)| (self.face(voxel, kind), colour))
            .collect()
    }
}

impl VoxelPainter {
    /// Fills `area`. With `art`, the cubes are glass over it. Levels above `top` are cut away.
    pub fn iso(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        area: Rect,
        grid: Grid<'_>,
        art: Option<&Arc<Art>>,
        top: i32,
    ) {
        let response = ui.interact(area, ui.make_persistent_id("iso"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The tile"));
        let sprite = Vec2::from(Sprite::SIZE.as_vec2().to_array());
        let scale = ((area.size() - Vec2::new(70.0, 30.0)) / sprite).min_elem().floor().max(2.0);
        let frame = Rect::from_center_size(area.center().round(), sprite * scale);
        let origin = frame.min + Vec2::from(Sprite::ORIGIN.as_vec2().to_array()) * scale;
        let projection = GridProjection { origin, scale, size: grid.size(), turn: self.turn };

        // The pointer meets the grid as it was before the stroke, or a drag would build towards the eye.
        let aimed = response.hover_pos().and_then(|pointer| {
            let before = projection.faces(|voxel| grid.get(projection.unturned(voxel)).filter(|_| voxel.z <= top));
            projection
                .backdrop()
                .chain(before.into_iter().map(|(face, _)| face))
                .filter(|face| face.contains(pointer))
                .last()
        });
        if let (Some(face), Some(is_right)) = (&aimed, press(&response)) {
            if ui.input(|input| input.modifiers.alt) {
                self.colour = grid.get(projection.unturned(face.voxel)).unwrap_or(self.colour);
            } else {
                self.begin(grid, is_right);
                let builds = self.ink.flatten().is_some() && (self.mode == PaintMode::Add || !self.recolours(grid));
                self.dab(grid, projection.unturned(if builds { face.voxel + face.normal } else { face.voxel }));
            }
        }

        let painter = ui.painter_at(area);
        for face in projection.backdrop() {
            painter.add(Shape::convex_polygon(
                face.corners.into(),
                theme::PANEL.gamma_multiply(face.light),
                Stroke::new(0.5, theme::CONTROL),
            ));
        }
        if let Some(art) = art {
            cx.textures.sprite(cx.egui, art, self.turn, scale).paint_at(ui, frame);
        }
        self.cubes(&painter, projection, grid, art.is_some(), top);
        if let Some(face) = aimed {
            painter.add(Shape::closed_line(face.corners.into(), Stroke::new(2.0, Color32::WHITE)));
        }
        for (side, letter) in Side::ALL.into_iter().zip(["N", "E", "S", "W"]) {
            let way = self.turn.side(side).offset();
            let is_far = way.element_sum() < 0;
            let edge =
                (projection.size / 2 + way * projection.size / 2).with_z(if is_far { projection.size.z } else { 0 });
            let outwards = Vec2::new((way.x - way.y) as f32, way.element_sum() as f32) * 13.0;
            painter.text(
                projection.point(edge) + outwards,
                egui::Align2::CENTER_CENTER,
                letter,
                egui::FontId::proportional(14.0),
                theme::FAINT,
            );
        }
    }

    fn cubes(&self, painter: &egui::Painter, projection: GridProjection, grid: Grid<'_>, is_glass: bool, top: i32) {
        let mut mesh = Mesh::default();
        for (face, colour) in
            projection.faces(|voxel| self.shown(grid, projection.unturned(voxel)).filter(|_| voxel.z <= top))
        {
            let colour = if grid.is_doubted(projection.unturned(face.voxel)) { theme::BAD } else { theme::rgb(colour) };
            let lit = Color32::BLACK.lerp_to_gamma(colour, face.light);
            if let Grid::Shape(..) = grid {
                let (fill, rim) = if is_glass { (lit.gamma_multiply(0.28), colour) } else { (lit, theme::BACKDROP) };
                painter.add(Shape::convex_polygon(face.corners.into(), fill, Stroke::new(1.0, rim)));
            } else {
                let first = mesh.vertices.len() as u32;
                face.corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, lit));
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
        }
        painter.add(mesh);
        let missing = projection.voxels().filter(|&voxel| {
            grid.is_doubted(projection.unturned(voxel)) && grid.get(projection.unturned(voxel)).is_none()
        });
        for face in missing.flat_map(|voxel| FACES.map(|kind| projection.face(voxel, kind))) {
            painter.add(Shape::closed_line(face.corners.into(), Stroke::new(1.0, theme::BAD)));
        }
    }
}

//! A grid as cubes, seen as the map is. A click builds on the face under the pointer.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, PointerButton, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
};
use glam::IVec3;
use loftworks_assets::{Art, Model, Sprite};
use loftworks_voxel::{Orient, Side};

use super::{Grid, VoxelColour, VoxelPainter, pressed_button};
use crate::context::WorkspaceContext;
use crate::theme;

/// One of the three sides of a cube that can be seen.
#[derive(Clone, Copy)]
struct CubeSide {
    normal: IVec3,
    edges: [IVec3; 2],
    light: f32,
}

const CUBE_SIDES: [CubeSide; 3] = [
    CubeSide { normal: IVec3::Z, edges: [IVec3::X, IVec3::Y], light: 1.0 },
    CubeSide { normal: IVec3::Y, edges: [IVec3::X, IVec3::Z], light: 0.8 },
    CubeSide { normal: IVec3::X, edges: [IVec3::Y, IVec3::Z], light: 0.6 },
];

/// Places a grid on the screen. Its voxels are in the turned view's own axes.
#[derive(Clone, Copy)]
struct GridProjection {
    origin: Pos2,
    scale: f32,
    size: IVec3,
    turn: Orient,
}

/// One side of one voxel, on the screen.
struct VoxelFace {
    voxel: IVec3,
    side: CubeSide,
    corners: [Pos2; 4],
}

impl VoxelFace {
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

    fn face(self, voxel: IVec3, side: CubeSide) -> VoxelFace {
        let [along, up] = side.edges;
        let corners = [IVec3::ZERO, along, along + up, up].map(|corner| self.point(voxel + side.normal + corner));
        VoxelFace { voxel, side, corners }
    }

    fn voxels(self) -> impl Iterator<Item = IVec3> {
        let size = self.size;
        (0..size.element_product())
            .map(move |index| IVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y))
    }

    /// The floor and the two far sides, as faces of the voxels just outside.
    fn backdrop(self) -> Vec<VoxelFace> {
        let mut faces = Vec::new();
        for side in CUBE_SIDES {
            for voxel in self.voxels().filter(|voxel| voxel.dot(side.normal) == 0) {
                faces.push(self.face(voxel - side.normal, side));
            }
        }
        faces
    }

    /// The open faces up to level `top`, from back to front. `colour_of` takes the grid's own voxels.
    fn faces(self, top: i32, colour_of: impl Fn(IVec3) -> VoxelColour) -> Vec<(VoxelFace, [u8; 3])> {
        let colour_at = |voxel: IVec3| if voxel.z <= top { colour_of(self.unturned(voxel)) } else { None };
        let mut faces = Vec::new();
        for voxel in self.voxels() {
            let Some(colour) = colour_at(voxel) else { continue };
            for side in CUBE_SIDES {
                if colour_at(voxel + side.normal).is_none() {
                    faces.push((self.face(voxel, side), colour));
                }
            }
        }
        faces
    }

    /// The nearest face of a grid or its backdrop at a point.
    fn face_at(self, point: Pos2, grid: Grid<'_>, top: i32) -> Option<VoxelFace> {
        let cubes = self.faces(top, |voxel| grid.get(voxel)).into_iter().map(|(face, _)| face);
        self.backdrop().into_iter().chain(cubes).rfind(|face| face.contains(point))
    }

    fn paint_compass(self, painter: &Painter) {
        for (side, letter) in Side::ALL.into_iter().zip(["N", "E", "S", "W"]) {
            let way = self.turn.side(side).offset();
            let is_far = way.element_sum() < 0;
            let edge = (self.size / 2 + way * self.size / 2).with_z(if is_far { self.size.z } else { 0 });
            let outwards = Vec2::new((way.x - way.y) as f32, way.element_sum() as f32) * 13.0;
            let position = self.point(edge) + outwards;
            painter.text(position, Align2::CENTER_CENTER, letter, FontId::proportional(14.0), theme::FAINT);
        }
    }
}

impl VoxelPainter {
    /// Fills `area`. With `art`, the cubes are see-through over it. Levels above `top` are cut away.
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
        let hovered = response.hover_pos().and_then(|pointer| projection.face_at(pointer, grid, top));
        if let Some(face) = &hovered
            && let Some(button) = pressed_button(&response)
        {
            if ui.input(|input| input.modifiers.alt) {
                self.colour = grid.get(projection.unturned(face.voxel)).unwrap_or(self.colour);
            } else {
                self.begin_stroke(grid, button == PointerButton::Secondary);
                let builds =
                    self.stroke.as_ref().is_some_and(|stroke| stroke.colour.is_some()) && !self.recolours(grid);
                let voxel = if builds { face.voxel + face.side.normal } else { face.voxel };
                self.paint_voxel(grid, projection.unturned(voxel));
            }
        }

        let painter = ui.painter_at(area);
        for face in projection.backdrop() {
            painter.add(Shape::convex_polygon(
                face.corners.into(),
                theme::PANEL.gamma_multiply(face.side.light),
                Stroke::new(0.5, theme::CONTROL),
            ));
        }
        if let Some(art) = art {
            cx.textures.sprite(cx.egui, art, self.turn, scale).paint_at(ui, frame);
        }
        self.paint_cubes(&painter, projection, grid, art.is_some(), top);
        if let Some(face) = hovered {
            painter.add(Shape::closed_line(face.corners.into(), Stroke::new(2.0, Color32::WHITE)));
        }
        projection.paint_compass(&painter);
    }

    fn paint_cubes(&self, painter: &Painter, projection: GridProjection, grid: Grid<'_>, is_over_art: bool, top: i32) {
        let mut mesh = Mesh::default();
        for (face, colour) in projection.faces(top, |voxel| self.shown_colour(grid, voxel)) {
            let is_wrong = grid.contradicts_art(projection.unturned(face.voxel));
            let colour = if is_wrong { theme::BAD } else { theme::rgb(colour) };
            let lit = Color32::BLACK.lerp_to_gamma(colour, face.side.light);
            if let Grid::Shape(..) = grid {
                let fill = if is_over_art { lit.gamma_multiply(0.28) } else { lit };
                let rim = if is_over_art { colour } else { theme::BACKDROP };
                painter.add(Shape::convex_polygon(face.corners.into(), fill, Stroke::new(1.0, rim)));
            } else {
                let first = mesh.vertices.len() as u32;
                for corner in face.corners {
                    mesh.colored_vertex(corner, lit);
                }
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
        }
        painter.add(mesh);

        // Empty voxels that the art fills are outlined.
        for voxel in projection.voxels() {
            let own = projection.unturned(voxel);
            if grid.contradicts_art(own) && grid.get(own).is_none() {
                for side in CUBE_SIDES {
                    let corners = projection.face(voxel, side).corners;
                    painter.add(Shape::closed_line(corners.into(), Stroke::new(1.0, theme::BAD)));
                }
            }
        }
    }
}

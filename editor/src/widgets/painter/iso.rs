//! A grid as cubes, seen as the map is. A click builds on the face under the pointer.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, PointerButton, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
};
use glam::{IVec3, Vec3};
use loftworks_assets::{Art, Sprite};
use loftworks_voxel::{Orient, Side};

use super::tools::VoxelBox;
use super::{Grid, VoxelPainter, pressed_button};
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
    /// Points for each voxel, along each axis.
    scale: Vec3,
    /// After turning.
    size: IVec3,
    turn: Orient,
}

/// One side of one voxel, on the screen.
#[derive(Clone, Copy)]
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
        let Vec3 { x, y, z } = corner.as_vec3() * self.scale;
        self.origin + Vec2::new(x - y, (x + y) / 2.0 - z)
    }

    fn unturned(self, voxel: IVec3) -> IVec3 {
        self.turn.inverse().square(voxel, self.size.truncate())
    }

    fn face(self, voxel: IVec3, side: CubeSide) -> VoxelFace {
        let [along, up] = side.edges;
        let corners = [IVec3::ZERO, along, along + up, up].map(|corner| self.point(voxel + side.normal + corner));
        VoxelFace { voxel, side, corners }
    }

    fn turned(self, voxel: IVec3) -> IVec3 {
        self.turn.square(voxel, self.turn.extent(self.size.truncate()))
    }

    /// Fits a grid, and what sticks out of its cell's frame by so much, into an area.
    fn fitted(area: Rect, grid: Grid<'_>, turn: Orient, stretch: f32, [low, high]: [Vec2; 2]) -> Self {
        let size = turn.extent(grid.size().truncate()).extend(grid.size().z);
        let voxel = grid.voxel_size().as_vec3() * Vec3::new(1.0, 1.0, stretch);
        let Vec3 { x, y, z } = size.as_vec3() * voxel;
        let covered =
            Rect::from_min_max(Vec2::new(-y, -z).min(low).to_pos2(), Vec2::new(x, (x + y) / 2.0).max(high).to_pos2());
        let scale = ((area.size() - Vec2::new(70.0, 30.0)) / covered.size()).min_elem().floor().max(1.0);
        Self { origin: (area.center() - covered.center().to_vec2() * scale).round(), scale: voxel * scale, size, turn }
    }

    /// The face of the floor or a far side at a point, as that of the voxel just outside.
    fn backdrop_at(self, point: Pos2) -> Option<VoxelFace> {
        let screen = point - self.origin;
        let on_ground = Vec3::new(screen.y + screen.x / 2.0, screen.y - screen.x / 2.0, 0.0);
        let hit = on_ground - on_ground.min_element();
        let side = CUBE_SIDES[2 - on_ground.min_position()];
        let voxel = (hit / self.scale).as_ivec3();
        if voxel.cmplt(self.size).all() { Some(self.face(voxel - side.normal, side)) } else { None }
    }

    /// With lines so many voxels apart.
    fn paint_backdrop(self, painter: &Painter, pitch: IVec3) {
        for side in CUBE_SIDES {
            let [along, up] = side.edges.map(|edge| edge * self.size);
            let corners = [IVec3::ZERO, along, along + up, up].map(|corner| self.point(corner));
            painter.add(Shape::convex_polygon(corners.into(), theme::PANEL.gamma_multiply(side.light), Stroke::NONE));
            for (edge, across) in [(side.edges[0], up), (side.edges[1], along)] {
                for step in (0..=self.size.dot(edge)).step_by(pitch.dot(edge) as usize) {
                    painter.line_segment(
                        [edge * step, edge * step + across].map(|end| self.point(end)),
                        Stroke::new(0.7, theme::CONTROL),
                    );
                }
            }
        }
    }

    /// The open faces of some voxels up to level `top`, from back to front.
    fn faces(
        self,
        voxels: Vec<IVec3>,
        top: i32,
        colour_of: impl Fn(IVec3) -> Option<[u8; 3]>,
    ) -> Vec<(VoxelFace, [u8; 3])> {
        let colour_at = |voxel: IVec3| if voxel.z <= top { colour_of(self.unturned(voxel)) } else { None };
        let mut faces = Vec::new();
        for voxel in voxels.into_iter().map(|voxel| self.turned(voxel)) {
            let Some(colour) = colour_at(voxel) else { continue };
            for side in CUBE_SIDES.into_iter().filter(|side| colour_at(voxel + side.normal).is_none()) {
                faces.push((self.face(voxel, side), colour));
            }
        }
        faces.sort_by_key(|(face, _)| [face.voxel.z, face.voxel.y, face.voxel.x]);
        faces
    }

    fn paint_box(self, painter: &Painter, selection: VoxelBox) {
        let [one, other] = [selection.low, selection.high].map(|corner| self.turned(corner));
        let low = one.min(other);
        let extent = one.max(other) + 1 - low;
        for side in CUBE_SIDES {
            let [along, up] = side.edges.map(|edge| edge * extent);
            let corners =
                [IVec3::ZERO, along, along + up, up].map(|corner| self.point(low + side.normal * extent + corner));
            painter.add(Shape::convex_polygon(
                corners.into(),
                theme::FRIEND.gamma_multiply(0.12),
                Stroke::new(1.5, theme::FRIEND),
            ));
        }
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
        let vector = |pixels: glam::IVec2| Vec2::from(pixels.as_vec2().to_array());
        let reach = art.map_or([Vec2::ZERO; 2], |art| art.reach().map(|corner| vector(corner - Sprite::ORIGIN)));
        let stretch = cx.catalogue().level_height().stretch(Sprite::MAX_ZOOM.into());
        let projection = GridProjection::fitted(area, grid, self.turn, stretch, reach);
        let scale = projection.scale.x / grid.voxel_size().x as f32;

        // The pointer meets the grid as it was before the stroke, or a drag would build towards the eye.
        let mut faces = projection.faces(grid.filled(), top, |voxel| grid.get(voxel));
        let hovered = response.hover_pos().and_then(|pointer| {
            let cube = faces.iter().map(|(face, _)| *face).rfind(|face| face.contains(pointer));
            cube.or_else(|| projection.backdrop_at(pointer))
        });
        if let Some(face) = &hovered
            && let Some(button) = pressed_button(&response)
        {
            let behind = projection.unturned(face.voxel);
            let erases = button == PointerButton::Secondary || (response.drag_stopped_by(PointerButton::Secondary));
            let is_before = self.builds(grid, erases) || !grid.contains(behind);
            let voxel = if is_before { projection.unturned(face.voxel + face.side.normal) } else { behind };
            if ui.input(|input| input.modifiers.alt) {
                self.take_colour(grid, behind);
            } else {
                self.begin_stroke(grid, voxel, erases);
                self.continue_stroke(grid, voxel, false);
            }
        }
        if let Some(stroke) = &self.stroke {
            let added = stroke.voxels.keys().copied().filter(|&voxel| grid.get(voxel).is_none());
            faces = projection
                .faces(grid.filled().into_iter().chain(added).collect(), top, |voxel| self.shown_colour(grid, voxel));
        }

        let painter = ui.painter_at(area);
        projection.paint_backdrop(
            &painter,
            if scale < 6.0 && !grid.is_shape() { loftworks_assets::Model::SIZE } else { IVec3::ONE },
        );
        if let Some(art) = art {
            let frame =
                Rect::from_min_size(projection.origin - vector(Sprite::ORIGIN) * scale, vector(Sprite::SIZE) * scale);
            cx.textures.paint_sprite(ui, art, self.turn, frame);
        }
        paint_cubes(&painter, projection, grid, faces, art.is_some());
        if let Some(selection) = self.shown_selection(grid) {
            projection.paint_box(&painter, selection);
        }
        if let Some(face) = hovered {
            painter.add(Shape::closed_line(face.corners.into(), Stroke::new(2.0, Color32::WHITE)));
        }
        projection.paint_compass(&painter);
    }
}

fn paint_cubes(
    painter: &Painter,
    projection: GridProjection,
    grid: Grid<'_>,
    faces: Vec<(VoxelFace, [u8; 3])>,
    is_over_art: bool,
) {
    let mut mesh = Mesh::default();
    for (face, colour) in faces {
        let is_wrong = grid.contradicts_art(projection.unturned(face.voxel));
        let colour = if is_wrong { theme::BAD } else { theme::rgb(colour) };
        let lit = Color32::BLACK.lerp_to_gamma(colour, face.side.light);
        if grid.is_shape() {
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
    for voxel in grid.wrong().voxels().filter(|&voxel| grid.get(voxel).is_none()) {
        for side in CUBE_SIDES {
            let corners = projection.face(projection.turned(voxel), side).corners;
            painter.add(Shape::closed_line(corners.into(), Stroke::new(1.0, theme::BAD)));
        }
    }
}

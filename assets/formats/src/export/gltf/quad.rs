//! The rectangles that every mesh is made of. x runs east, y up and z south, from the middle of a cell's floor.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use loftworks_assets::Model;
use loftworks_voxel::{Cell, Orient, Shape};

use super::faces::{MergedFace, merged_faces};

#[derive(Clone, Copy, Debug)]
pub(super) struct Quad {
    /// Anticlockwise, as it is seen from outside.
    pub corners: [Vec3; 4],
    pub normal: Vec3,
    /// In the texture's pixels.
    pub texels: [Vec2; 4],
}

/// From art voxels within a cell.
pub(super) fn in_scene(voxel: Vec3) -> Vec3 {
    (voxel - Model::SIZE.with_z(0).as_vec3() / 2.0).xzy() / Model::SIZE.x as f32
}

/// The middle of its floor.
pub(super) fn middle_of(cell: Cell) -> Vec3 {
    in_scene((cell.vector() * Model::SIZE).as_vec3()) + Vec3::new(1.0, 0.0, 1.0)
}

pub(super) fn shape_faces(shape: Shape) -> Vec<MergedFace> {
    let extent = Model::SIZE / Model::BLOCK;
    merged_faces(extent, |voxel| voxel.as_uvec3().cmplt(extent.as_uvec3()).all() && shape.contains(voxel))
}

impl Quad {
    /// `step` is the art voxels in each of the face's own.
    pub fn of(face: &MergedFace, step: IVec3, texels: [Vec2; 4]) -> Self {
        Self {
            corners: face.corners().map(|(at, _)| in_scene((at * step).as_vec3())),
            normal: face.normal.as_vec3().xzy(),
            texels,
        }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { corners: self.corners.map(|corner| corner + by), ..self }
    }

    pub fn turned(self, orient: Orient) -> Self {
        let turn = |vector: Vec3| {
            let mirrored = if orient.mirrored() { vector.with_x(-vector.x) } else { vector };
            (0..orient.quarters()).fold(mirrored, |vector, _| Vec3::new(-vector.z, vector.y, vector.x))
        };
        let mut turned = Self { corners: self.corners.map(turn), normal: turn(self.normal), ..self };
        if orient.mirrored() {
            turned = Self { normal: turned.normal, ..turned.reversed() };
        }
        turned
    }

    /// Its other side.
    pub fn reversed(mut self) -> Self {
        self.corners.reverse();
        self.texels.reverse();
        Self { normal: -self.normal, ..self }
    }
}

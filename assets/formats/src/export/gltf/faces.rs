//! The surface of a block of voxels, as few rectangles.

use glam::{IVec2, IVec3};

use crate::export::packing::rectangles;

/// A rectangle of voxel faces that look the same way.
#[derive(Clone, Copy, Debug)]
pub(super) struct MergedFace {
    /// The voxel behind its first corner.
    pub voxel: IVec3,
    pub normal: IVec3,
    /// The two axes that it runs along, and how far.
    pub axes: [IVec3; 2],
    pub size: IVec2,
}

impl MergedFace {
    pub fn voxel_at(&self, offset: IVec2) -> IVec3 {
        self.voxel + self.axes[0] * offset.x + self.axes[1] * offset.y
    }

    /// Each corner with its offset along the face. Seen from outside they run clockwise if x, y and z are taken as
    /// right-handed, and so anticlockwise once y and z are swapped.
    pub fn corners(&self) -> [(IVec3, IVec2); 4] {
        let mut offsets = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|corner| corner * self.size);
        if self.normal.element_sum() > 0 {
            offsets.reverse();
        }
        offsets.map(|offset| (self.voxel_at(offset) + self.normal.max(IVec3::ZERO), offset))
    }
}

/// Colour does not part two faces, since that goes in a texture.
pub(super) fn merged_faces(extent: IVec3, is_solid: impl Fn(IVec3) -> bool) -> Vec<MergedFace> {
    let mut faces = Vec::new();
    for axis in 0..3 {
        let axes = [1, 2].map(|next| IVec3::AXES[(axis + next) % 3]);
        let [width, length] = axes.map(|along| extent.dot(along));
        for normal in [-IVec3::AXES[axis], IVec3::AXES[axis]] {
            let is_exposed = |voxel: IVec3| is_solid(voxel) && !is_solid(voxel + normal);
            for depth in 0..extent[axis] {
                let voxel = |x: i32, y: i32| IVec3::AXES[axis] * depth + axes[0] * x + axes[1] * y;
                let row = |y| (0..width).filter(|&x| is_exposed(voxel(x, y))).map(|x| 1u32 << x).sum();
                for (corner, size) in rectangles((0..length).map(row).collect()) {
                    faces.push(MergedFace { voxel: voxel(corner.x, corner.y), normal, axes, size });
                }
            }
        }
    }
    faces
}

//! The voxels that each of the painter's tools reaches.

use std::collections::HashSet;

use glam::IVec3;

use super::Grid;

/// How far a colour may be from the first in each channel, and still be filled with it.
const FILL_TOLERANCE: u8 = 28;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PaintTool {
    #[default]
    Pencil,
    Box,
    Line,
    Fill,
    Select,
}

impl PaintTool {
    /// Each with its label and what it does.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Pencil, "Pencil", "Left button paints, right button erases, and Alt takes a colour"),
        (Self::Box, "Box", "Drag from corner to corner"),
        (Self::Line, "Line", "Drag from end to end"),
        (Self::Fill, "Fill area", "Click a patch of one colour, or a hollow in the slice"),
        (Self::Select, "Select", "Drag a box, and then drag it or move it with the arrow keys"),
    ];

    pub fn icon(self) -> lucide_icons::Icon {
        use lucide_icons::Icon;
        match self {
            Self::Pencil => Icon::Pencil,
            Self::Box => Icon::Box,
            Self::Line => Icon::Slash,
            Self::Fill => Icon::PaintBucket,
            Self::Select => Icon::MousePointer2,
        }
    }
}

/// Both corners are in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VoxelBox {
    pub low: IVec3,
    pub high: IVec3,
}

impl VoxelBox {
    /// It is at least so many voxels high.
    pub fn between(one: IVec3, other: IVec3, height: i32) -> Self {
        let low = one.min(other);
        Self { low, high: one.max(other).max(low.with_z(low.z + height - 1)) }
    }

    pub fn contains(self, voxel: IVec3) -> bool {
        voxel.cmpge(self.low).all() && voxel.cmple(self.high).all()
    }

    pub fn moved(self, by: IVec3) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn voxels(self) -> impl Iterator<Item = IVec3> {
        let Self { low, high } = self;
        (low.z..=high.z)
            .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z))))
    }
}

pub fn line(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> {
    let steps = (to - from).abs().max_element().max(1);
    (0..=steps).map(move |step| from.as_vec3().lerp(to.as_vec3(), step as f32 / steps as f32).round().as_ivec3())
}

/// What is joined to a voxel and looks like it: a colour in any direction, or a hollow within its level.
pub fn patch(grid: Grid<'_>, start: IVec3) -> HashSet<IVec3> {
    let first = grid.get(start);
    let is_alike = |voxel: IVec3| match (first, grid.get(voxel)) {
        (Some(first), Some(own)) => (0..3).all(|channel| first[channel].abs_diff(own[channel]) <= FILL_TOLERANCE),
        (None, None) => grid.contains(voxel) && voxel.z == start.z,
        _ => false,
    };
    let mut patch = HashSet::new();
    let mut waiting = vec![start];
    while let Some(voxel) = waiting.pop() {
        if is_alike(voxel) && patch.insert(voxel) {
            waiting.extend(IVec3::AXES.into_iter().flat_map(|axis| [voxel + axis, voxel - axis]));
        }
    }
    patch
}

/// A voxel and its reflections in the grid's middle, from west to east and from north to south.
pub fn reflections(voxel: IVec3, size: IVec3, [across_x, across_y]: [bool; 2]) -> [IVec3; 4] {
    let other = size - 1 - voxel;
    let x = if across_x { other.x } else { voxel.x };
    let y = if across_y { other.y } else { voxel.y };
    [voxel, voxel.with_x(x), voxel.with_y(y), IVec3::new(x, y, voxel.z)]
}

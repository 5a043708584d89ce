//! Rectangles of cells or modules.

use glam::IVec2;
use loftworks_voxel::{Orient, Side};

/// The x and y of everything in a rectangle, row by row.
pub(crate) fn footprint([left, top]: [i32; 2], [width, depth]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (top..top + depth).flat_map(move |y| (left..left + width).map(move |x| [x, y]))
}

/// Whether an x and y lie in a rectangle.
pub(crate) fn is_in_footprint([left, top]: [i32; 2], [width, depth]: [i32; 2], [x, y]: [i32; 2]) -> bool {
    (left..left.saturating_add(width)).contains(&x) && (top..top.saturating_add(depth)).contains(&y)
}

/// The corner and size of a footprint after the area that it lies in, of this extent, has been turned.
pub(crate) fn turned_footprint(corner: [i32; 2], size: [i32; 2], turn: Orient, extent: [i32; 2]) -> [[i32; 2]; 2] {
    let ends = [IVec2::from(corner), IVec2::from(corner) + IVec2::from(size) - 1];
    let [one, other] = ends.map(|end| turn.square(end.extend(0), extent.into()).truncate());
    [one.min(other).into(), turn.extent(size.into()).into()]
}

pub(crate) fn beside([x, y]: [i32; 2], side: Side) -> [i32; 2] {
    [x + side.offset().x, y + side.offset().y]
}

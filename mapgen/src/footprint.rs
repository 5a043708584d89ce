//! Rectangles of cells or modules.

/// The x and y of everything in a rectangle, row by row.
pub(crate) fn footprint([left, top]: [i32; 2], [width, depth]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (top..top + depth).flat_map(move |y| (left..left + width).map(move |x| [x, y]))
}

/// Whether an x and y lie in a rectangle.
pub(crate) fn is_in_footprint([left, top]: [i32; 2], [width, depth]: [i32; 2], [x, y]: [i32; 2]) -> bool {
    (left..left.saturating_add(width)).contains(&x) && (top..top.saturating_add(depth)).contains(&y)
}

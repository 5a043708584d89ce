//! Rectangles: laid out on a picture, and found in a grid.

use glam::IVec2;

/// Where each rectangle starts on a strip of this width, tallest first, and how long the strip is.
/// No row crosses a multiple of `page`.
pub(super) fn in_rows(sizes: &[IVec2], width: i32, page: i32) -> (Vec<IVec2>, i32) {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| -sizes[index].y);
    let mut corners = vec![IVec2::ZERO; sizes.len()];
    let mut next = IVec2::ZERO;
    let mut bottom = 1;
    for index in order {
        let size = sizes[index];
        if next.x + size.x > width {
            next = IVec2::new(0, bottom);
        }
        if next.y % page + size.y > page {
            next = IVec2::new(0, (next.y / page + 1) * page);
        }
        corners[index] = next;
        next.x += size.x;
        bottom = bottom.max(next.y + size.y);
    }
    (corners, bottom)
}

/// The corners and sizes of rectangles that cover the set bits. Each grows as wide and then as long as it can.
pub(super) fn rectangles(mut rows: Vec<u32>) -> Vec<(IVec2, IVec2)> {
    let mut found = Vec::new();
    for y in 0..rows.len() {
        while rows[y] != 0 {
            let x = rows[y].trailing_zeros();
            let across = (rows[y] >> x).trailing_ones();
            let run = ((1 << across) - 1) << x;
            let along = rows[y..].iter().take_while(|&&row| row & run == run).count();
            for row in &mut rows[y..y + along] {
                *row &= !run;
            }
            found.push((IVec2::new(x as i32, y as i32), IVec2::new(across as i32, along as i32)));
        }
    }
    found
}

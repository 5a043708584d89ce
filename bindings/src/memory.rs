//! The caller's memory, checked and made into Rust values. Each `unsafe` function needs the crate's rule.

use std::ffi::{CStr, c_char};

use anyhow::{Context, Result, ensure};
use loftworks_voxel::{Cell, Map, Point};

/// No coordinate of a point may be further from 0 than this.
pub const LW_MAX_COORDINATE: i32 = 500_000_000;

fn length<T>(start: *const T, count: i32) -> Result<usize> {
    let count = usize::try_from(count).ok().with_context(|| format!("a count of {count} is below 0"))?;
    ensure!(count == 0 || !start.is_null(), "an array is null");
    ensure!(start.is_aligned(), "an array is not aligned");
    ensure!(count <= isize::MAX as usize / size_of::<T>(), "a count of {count} is more than memory holds");
    Ok(count)
}

/// `count` rows of `N` values.
pub(crate) unsafe fn rows<'a, T, const N: usize>(start: *const T, count: i32) -> Result<&'a [[T; N]]> {
    let start = start.cast::<[T; N]>();
    match length(start, count)? {
        0 => Ok(&[]),
        // SAFETY: it is aligned and not null, and the caller vouches for the length.
        count => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

pub(crate) unsafe fn rows_mut<'a, T, const N: usize>(start: *mut T, count: i32) -> Result<&'a mut [[T; N]]> {
    let start = start.cast::<[T; N]>();
    match length(start, count)? {
        0 => Ok(&mut []),
        // SAFETY: as in `rows`.
        count => Ok(unsafe { std::slice::from_raw_parts_mut(start, count) }),
    }
}

/// Writes as many of the rows as fit, and returns how many there are.
pub(crate) unsafe fn fill<T, const N: usize>(
    out: *mut T,
    capacity: i32,
    all: impl IntoIterator<Item = [T; N]>,
) -> Result<i32> {
    // SAFETY: passed on.
    let room = unsafe { rows_mut(out, capacity) }?;
    let mut count = 0;
    for row in all {
        if let Some(place) = room.get_mut(count) {
            *place = row;
        }
        count += 1;
    }
    i32::try_from(count).context("the answer is too long")
}

pub(crate) unsafe fn bytes<'a>(start: *const u8, length: i32) -> Result<&'a [u8]> {
    // SAFETY: passed on.
    Ok(unsafe { rows::<_, 1>(start, length) }?.as_flattened())
}

pub(crate) unsafe fn optional_text<'a>(start: *const c_char) -> Result<Option<&'a str>> {
    if start.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller vouches for the zero at its end.
    Ok(Some(unsafe { CStr::from_ptr(start) }.to_str().context("a text is not UTF-8")?))
}

pub(crate) unsafe fn text<'a>(start: *const c_char) -> Result<&'a str> {
    // SAFETY: passed on.
    unsafe { optional_text(start) }?.context("a text is null")
}

pub(crate) fn check_coordinates(coordinates: &[i32]) -> Result<()> {
    // Any vector unit can add and join bits, and that clears all but the wildest batches.
    if coordinates.iter().fold(0, |bits, coordinate| bits | coordinate.wrapping_add(1 << 28) as u32) < 1 << 29 {
        return Ok(());
    }
    let furthest = coordinates.iter().map(|coordinate| coordinate.unsigned_abs()).fold(0, u32::max);
    ensure!(
        furthest <= LW_MAX_COORDINATE as u32,
        "a point is {furthest} units out, and the limit is {LW_MAX_COORDINATE}"
    );
    Ok(())
}

pub(crate) unsafe fn point(start: *const i32) -> Result<Point> {
    // SAFETY: passed on.
    let coordinates: [i32; 3] = unsafe { rows(start, 1) }?[0];
    check_coordinates(&coordinates)?;
    Ok(coordinates.into())
}

pub(crate) unsafe fn cell(map: &Map, start: *const i32) -> Result<Cell> {
    // SAFETY: passed on.
    cell_of(map, unsafe { rows(start, 1) }?[0])
}

pub(crate) fn cell_of(map: &Map, coordinates: [i32; 3]) -> Result<Cell> {
    let cell = Cell::from(coordinates);
    ensure!(map.size().contains(cell), "the cell {cell} is outside the map, which is {}", map.size());
    Ok(cell)
}

//! Batches of rays.

use anyhow::Result;
use loftworks_voxel::{Medium, Point};

use crate::handles::call_on_map;
use crate::memory::{check_coordinates, rows, rows_mut};
use crate::numbers::numbered;

/// A cell's width and depth in world units, which points are in. x runs east, y south and z up.
pub const LW_CELL_WIDTH: i32 = 256;
/// A level's height in world units.
pub const LW_CELL_HEIGHT: i32 = 384;
/// A ray that all but foliage stops.
pub const LW_SHOT: i32 = 0;
/// A ray that all but see-through tiles stop.
pub const LW_SIGHT: i32 = 1;
/// The numbers of one ray: the point that it leaves, and the point that it ends at.
pub const LW_RAY: i32 = 6;
/// The numbers of one hit: the point, the cell, the slot and the tile. All are -1 for a ray that nothing stops.
pub const LW_HIT: i32 = 8;

/// Rays are checked and turned into points in runs that stay in the cache.
const RUN: usize = 8192;

fn medium_of(number: i32) -> Result<Medium> {
    numbered("a medium", &[Medium::Shot, Medium::Sight], number)
}

fn ends([x, y, z, to_x, to_y, to_z]: [i32; LW_RAY as usize]) -> [Point; 2] {
    [Point::new(x, y, z), Point::new(to_x, to_y, to_z)]
}

/// Writes a byte for each of `count` rays: 1 if anything stops it, and otherwise 0. Returns how many are stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_blocked(map: i32, medium: i32, rays: *const i32, count: i32, out: *mut u8) -> i32 {
    call_on_map(map, |map| {
        let medium = medium_of(medium)?;
        // SAFETY: the caller keeps the crate's rule.
        let (rays, out) = unsafe { (rows(rays, count)?, rows_mut::<_, 1>(out, count)?.as_flattened_mut()) };
        let mut points = Vec::new();
        let mut answers = vec![false; RUN.min(rays.len())];
        let mut stopped = 0;
        for (rays, out) in rays.chunks(RUN).zip(out.chunks_mut(RUN)) {
            check_coordinates(rays.as_flattened())?;
            points.clear();
            points.extend(rays.iter().copied().map(ends));
            map.find_blocked(medium, &points, &mut answers);
            for (byte, &is_blocked) in out.iter_mut().zip(&answers) {
                *byte = is_blocked.into();
                stopped += i32::from(is_blocked);
            }
        }
        Ok(stopped)
    })
}

/// Writes `LW_HIT` numbers for each of `count` rays: the first thing that stops it. Returns how many are stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_trace(map: i32, medium: i32, rays: *const i32, count: i32, out: *mut i32) -> i32 {
    call_on_map(map, |map| {
        let medium = medium_of(medium)?;
        // SAFETY: the caller keeps the crate's rule.
        let (rays, out) = unsafe { (rows(rays, count)?, rows_mut::<_, { LW_HIT as usize }>(out, count)?) };
        check_coordinates(rays.as_flattened())?;
        let mut stopped = 0;
        for (ray, row) in rays.iter().zip(out) {
            let [from, to] = ends(*ray);
            *row = [-1; _];
            if let Some(hit) = map.trace_as(medium, from, to) {
                let tile = map.part(hit.place()).map_or(-1, |part| part.tile.index() as i32);
                *row =
                    [hit.point.x, hit.point.y, hit.point.z, hit.cell.x, hit.cell.y, hit.cell.z, hit.slot as i32, tile];
                stopped += 1;
            }
        }
        Ok(stopped)
    })
}

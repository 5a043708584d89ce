//! What bodies see, and what hides them.

use anyhow::Result;
use loftworks_voxel::{Body, Cover, Direction, Map, Medium, Stance};

use crate::handles::call_on_map;
use crate::memory::{self, cell_of, fill, rows};
use crate::numbers::{numbered, within};

/// The numbers of one body: its cell, and 0 if it stands or 1 if it kneels.
pub const LW_BODY: i32 = 4;

fn stance_of(number: i32) -> Result<Stance> {
    numbered("a stance", &[Stance::Standing, Stance::Kneeling], number)
}

pub(crate) unsafe fn bodies_at(map: &Map, start: *const i32, count: i32) -> Result<Vec<Body>> {
    let body =
        |&[x, y, z, stance]: &[i32; LW_BODY as usize]| Ok(Body::new(cell_of(map, [x, y, z])?, stance_of(stance)?));
    // SAFETY: passed on.
    unsafe { rows(start, count) }?.iter().map(body).collect()
}

unsafe fn body_at(map: &Map, start: *const i32) -> Result<Body> {
    // SAFETY: passed on.
    Ok(unsafe { bodies_at(map, start, 1) }?[0])
}

/// Writes three points of a body: its eyes, its muzzle and its chest. Returns 3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_body(map: i32, body: *const i32, out: *mut i32) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe {
        let body = body_at(map, body)?;
        fill(out, 3, [map.eyes(body), map.muzzle(body), map.chest(body)].map(<[i32; 3]>::from))
    })
}

/// 1 if two bodies see each other, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_sees(map: i32, one: *const i32, other: *const i32) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe { Ok(map.sees(body_at(map, one)?, body_at(map, other)?).into()) })
}

/// The cells within `radius` where the observer would see a body of that stance, three numbers each. Returns how many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_viewshed(
    map: i32,
    observer: *const i32,
    radius: i32,
    stance: i32,
    out: *mut i32,
    capacity: i32,
) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe {
        let radius = within("a radius", radius, u16::MAX.into())? as u16;
        fill(
            out,
            capacity,
            map.viewshed(body_at(map, observer)?, radius, stance_of(stance)?).into_iter().map(<[i32; 3]>::from),
        )
    })
}

/// How much of the target a shot from the shooter's muzzle can reach, from 0 to 100.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_exposure(map: i32, shooter: *const i32, target: *const i32) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe {
        Ok(map.exposure(Medium::Shot, map.muzzle(body_at(map, shooter)?), body_at(map, target)?).percent() as i32)
    })
}

/// A cell's cover towards a direction, which is 0 for north to 7 for north-west, clockwise: 0 for none, 1 for half and
/// 2 for full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_cover(map: i32, cell: *const i32, direction: i32) -> i32 {
    call_on_map(map, |map| {
        // SAFETY: the caller keeps the crate's rule.
        let cover =
            map.cover(unsafe { memory::cell(map, cell) }?, numbered("a direction", &Direction::ALL, direction)?);
        Ok(if cover == Cover::Full { 2 } else { i32::from(cover == Cover::Half) })
    })
}

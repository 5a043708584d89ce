//! Gets bytes, parts, descriptions and files out of handles.

use loftworks_voxel::{Change, Map, Part, Place};

use crate::call::call;
use crate::describe;
use crate::handles::{Object, hold, read};
use crate::memory::{fill, rows_mut};

/// The numbers of one part: x, y, z, slot, tile, orientation, damage and group. A tile and a group are indices into
/// those of `lw_describe`, or -1 for none. An orientation is quarter turns, plus 4 if it is mirrored.
pub const LW_PART: i32 = 8;

pub(crate) type PartRow = [i32; LW_PART as usize];

fn part_row(map: &Map, place: Place, part: Option<Part>) -> PartRow {
    let Place { cell, slot } = place;
    let [tile, orient, damage] = part.map_or([-1, 0, 0], |part| {
        [part.tile.index() as i32, part.orient.number().into(), part.damage.try_into().unwrap_or(i32::MAX)]
    });
    [
        cell.x,
        cell.y,
        cell.z,
        slot as i32,
        tile,
        orient,
        damage,
        map.group_number(place).map_or(-1, |group| group as i32),
    ]
}

pub(crate) fn changed_rows<'a>(map: &Map, changes: impl IntoIterator<Item = &'a Change>) -> Vec<PartRow> {
    changes.into_iter().map(|change| part_row(map, change.place, change.after)).collect()
}

/// An answer's bytes: UTF-8 with no zero at the end, or pixels. Returns the number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_read_bytes(answer: i32, out: *mut u8, capacity: i32) -> i32 {
    call(|| {
        read(answer, |object| {
            let Object::Answer { bytes, .. } = object else { return Err(object.is_not("an answer")) };
            // SAFETY: the caller keeps the crate's rule.
            let room = unsafe { rows_mut::<_, 1>(out, capacity) }?.as_flattened_mut();
            let fitting = room.len().min(bytes.len());
            room[..fitting].copy_from_slice(&bytes[..fitting]);
            Ok(bytes.len().try_into()?)
        })
    })
}

/// Every part of a map or a battle, or those that an answer's call changed, in order, as rows of `LW_PART` numbers.
/// Returns the number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_read_parts(handle: i32, out: *mut i32, capacity: i32) -> i32 {
    call(|| {
        read(handle, |object| {
            if let Object::Answer { parts, .. } = object {
                // SAFETY: the caller keeps the crate's rule.
                return unsafe { fill(out, capacity, parts.iter().copied()) };
            }
            let map = object.map()?;
            // SAFETY: as above.
            unsafe { fill(out, capacity, map.parts().map(|(place, part)| part_row(map, place, Some(part)))) }
        })
    })
}

/// An answer in JSON. A project has its locations, missions, factions, weapons and damage types. A map has its size,
/// tiles, groups, markers, entities, sections and properties. A battle has its map, its hash and every unit and item.
#[unsafe(no_mangle)]
pub extern "C" fn lw_describe(handle: i32) -> i32 {
    call(|| {
        let description = read(handle, |object| match object {
            Object::Project(catalogue) => Ok(describe::project(catalogue)),
            Object::Map(map) => Ok(describe::map(map)),
            Object::Battle(fight) => Ok(describe::battle(&fight.battle)),
            Object::Answer { .. } => Err(object.is_not("a project, a map or a battle")),
        })?;
        hold(Object::bytes(description.to_string()))
    })
}

/// An answer with the file of a map or a battle: the very bytes that the command line writes.
#[unsafe(no_mangle)]
pub extern "C" fn lw_save(handle: i32) -> i32 {
    call(|| {
        let file = read(handle, |object| match object {
            Object::Battle(fight) => Ok(fight.battle.to_json()),
            _ => Ok(object.map()?.to_json()),
        })?;
        hold(Object::bytes(file))
    })
}

//! Changing a map.

use std::ffi::c_char;

use anyhow::{Context, Result};
use loftworks_voxel::{Blast, Change, DamageType, Event, Impact, Map, Seed, Slot};

use crate::call::call;
use crate::handles::{Object, catalogue, change, hold};
use crate::memory::{self, text};
use crate::numbers::{numbered, within};
use crate::reading::changed_rows;
use crate::sight::bodies_at;

/// A battle's map changes only by contexts, or the battle could not be verified.
fn change_map(handle: i32, work: impl FnOnce(&mut Map) -> Result<(Vec<Event>, Vec<Change>)>) -> i32 {
    call(|| {
        hold(change(handle, |object| {
            let Object::Map(map) = object else { return Err(object.is_not("a map")) };
            let (events, changes) = work(map)?;
            Ok(Object::Answer { bytes: serde_json::to_vec(&events)?, parts: changed_rows(map, &changes) })
        })?)
    })
}

/// `work` must not fail, since by then the map may have changed.
unsafe fn impact(
    map: &mut Map,
    bodies: *const i32,
    count: i32,
    work: impl FnOnce(Impact<'_>) -> Impact<'_>,
) -> Result<(Vec<Event>, Vec<Change>)> {
    // SAFETY: passed on.
    let bodies = unsafe { bodies_at(map, bodies, count) }?;
    let aftermath = work(map.impact().with_bodies(bodies)).finish();
    Ok((aftermath.events, aftermath.changes))
}

fn damage_type_of(number: i32) -> Result<DamageType> {
    Ok(DamageType(within("a damage type", number, u16::MAX.into())? as u16))
}

/// Fires or throws one of the project's weapons from a point at another. The seed decides how its rounds stray. The
/// `bodies`, of which there may be none, stop rounds, are hurt and fall, and events name each by its index. The answer
/// has the events in JSON, and the parts that changed, collapse included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_fire(
    map: i32,
    project: i32,
    weapon: *const c_char,
    from: *const i32,
    to: *const i32,
    seed: u64,
    bodies: *const i32,
    body_count: i32,
) -> i32 {
    let catalogue = catalogue(project);
    // SAFETY: the caller keeps the crate's rule.
    change_map(map, |map| unsafe {
        let catalogue = catalogue?;
        let weapon = catalogue.weapon(text(weapon)?)?;
        let from = memory::point(from)?;
        let to = memory::point(to)?;
        impact(map, bodies, body_count, |impact| impact.fire(weapon, from, to, &mut Seed(seed).dice("fire")))
    })
}

/// Damages one part. A `damage_type` of -1 passes by what its material resists. The rest is as for `lw_map_fire`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_damage(
    map: i32,
    cell: *const i32,
    slot: i32,
    amount: i32,
    damage_type: i32,
    bodies: *const i32,
    body_count: i32,
) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    change_map(map, |map| unsafe {
        let place = memory::cell(map, cell)?.at(numbered("a slot", &Slot::ALL, slot)?);
        let damage_type = if damage_type == -1 { None } else { Some(damage_type_of(damage_type)?) };
        let amount = within("an amount", amount, i32::MAX)?;
        impact(map, bodies, body_count, |impact| impact.strike(place, amount, damage_type))
    })
}

/// Sets off a blast at a point, with a `radius` in cells. A blast always has a `damage_type`. The rest is as for
/// `lw_map_fire`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_explode(
    map: i32,
    centre: *const i32,
    power: i32,
    radius: i32,
    damage_type: i32,
    bodies: *const i32,
    body_count: i32,
) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    change_map(map, |map| unsafe {
        let centre = memory::point(centre)?;
        let radius = within("a radius", radius, Blast::MAX_RADIUS.into())? as u8;
        let blast = Blast::new(within("a power", power, i32::MAX)?, radius, damage_type_of(damage_type)?);
        impact(map, bodies, body_count, |impact| impact.explode(centre, blast))
    })
}

/// Opens the doors on one side of a cell, which is the slot of its wall. The answer has the parts that changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_open_doors(map: i32, cell: *const i32, slot: i32) -> i32 {
    change_map(map, |map| {
        // SAFETY: the caller keeps the crate's rule.
        let cell = unsafe { memory::cell(map, cell) }?;
        let side = numbered("a slot", &Slot::ALL, slot)?.side().context("a door is in a wall's slot, from 1 to 4")?;
        Ok((Vec::new(), map.open_doors(cell, side)))
    })
}

//! Making and loading maps.

use std::ffi::c_char;

use anyhow::Context;
use loftworks_mapgen::Request;
use loftworks_voxel::{Map, Seed};

use crate::call::call;
use crate::handles::{Object, catalogue, hold};
use crate::memory::{self, optional_text};

/// A new map. With a null `location` the seed draws one. A `mission`, unless it is null, adds the sections that it
/// needs. A `width` and a `depth` of 0 leave the size to the location.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_generate(
    project: i32,
    location: *const c_char,
    mission: *const c_char,
    seed: u64,
    width: i32,
    depth: i32,
) -> i32 {
    call(|| {
        let catalogue = catalogue(project)?;
        // SAFETY: the caller keeps the crate's rule.
        let (location, mission) = unsafe { (optional_text(location)?, optional_text(mission)?) };
        let location = match location {
            Some(name) => name,
            None => catalogue.draw_location(Seed(seed))?,
        };
        let size = if width == 0 && depth == 0 { None } else { Some([width, depth]) };
        let generated = catalogue.mission_location(location, mission)?.run(&Request::new(Seed(seed)).sized(size))?;
        hold(Object::Map(Box::new(generated.map)))
    })
}

/// A map, from the bytes of its file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_load(bytes: *const u8, length: i32) -> i32 {
    call(|| {
        // SAFETY: the caller keeps the crate's rule.
        let text = str::from_utf8(unsafe { memory::bytes(bytes, length) }?).context("a map file is UTF-8")?;
        hold(Object::Map(Box::new(Map::from_json(text)?)))
    })
}

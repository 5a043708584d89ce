//! Loading a project, and its pictures.

use anyhow::{Context, ensure};
use loftworks_assets::{Project, Sprite};
use loftworks_render::Looks;
use loftworks_voxel::Orient;

use crate::call::call;
use crate::handles::{Object, call_on_map, catalogue, hold};
use crate::memory::{self, rows_mut};
use crate::numbers::numbered;

/// A project, from the bytes of the `project.loft` that `export project` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_project_load(bytes: *const u8, length: i32) -> i32 {
    call(|| {
        // SAFETY: the caller keeps the crate's rule.
        let project = Project::from_pack(unsafe { memory::bytes(bytes, length) }?)?;
        hold(Object::Project(project.sound_catalogue()?.clone()))
    })
}

/// An answer with the RGBA pixels of one of a map's tiles, for a repainted or blended one that the atlas lacks. A cell
/// is 32 pixels wide for each step of `zoom`. `frame` gets four numbers: the width, the height, and where the picture's
/// top left goes from the cell's lowest north-west corner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_sprite(
    project: i32,
    map: i32,
    tile: i32,
    orientation: i32,
    zoom: i32,
    frame: *mut i32,
) -> i32 {
    call_on_map(map, |map| {
        let catalogue = catalogue(project)?;
        // SAFETY: the caller keeps the crate's rule.
        let frame = &mut unsafe { rows_mut(frame, 1) }?[0];
        let found = usize::try_from(tile).ok().and_then(|index| map.tiles().iter().nth(index));
        let (_, tile) = found.with_context(|| format!("the map has no tile {tile}"))?;
        let orient = numbered("an orientation", &Orient::ALL, orientation)?;
        ensure!((1..=Sprite::MAX_ZOOM.into()).contains(&zoom), "a zoom is from 1 to {}, not {zoom}", Sprite::MAX_ZOOM);
        let art = Looks::art_or_shape(tile, &catalogue);
        let sprite = art.sprite_at(orient, zoom as u8, catalogue.level_height());
        let offset = sprite.offset() - Sprite::ORIGIN * zoom;
        *frame = [sprite.size().x, sprite.size().y, offset.x, offset.y];
        hold(Object::bytes(sprite.to_rgba()))
    })
}

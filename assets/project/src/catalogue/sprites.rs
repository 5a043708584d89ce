//! Follows a tile's `sprite` to its sheet.

use std::sync::Arc;

use glam::IVec2;
use loftworks_voxel::{Orient, Shape};

use super::gather::Gathered;
use super::tiles::placeholder_art;
use crate::art::Flat;
use crate::document::{SpriteEntry, TileEntry};
use crate::problem::{Fault, Spot};
use crate::{Art, Cut, Sprite};

/// A placeholder if the sheet is missing or the sprite is not on it.
pub(super) fn flat_art(
    all: &Gathered<'_>,
    (tile, sprite): (&TileEntry, &SpriteEntry),
    drawn: Option<Arc<Art>>,
    spot: &Spot,
    faults: &mut Vec<Fault>,
) -> Art {
    let Some(sheet) = all.sheets.resolve(&sprite.file, || spot.key("file"), faults) else { return placeholder_art() };
    let cell_width = sprite.cell_width.unwrap_or(Sprite::SIZE.x);
    let usual = IVec2::new(cell_width, cell_width.saturating_mul(Sprite::SIZE.y) / Sprite::SIZE.x);
    let mut cut = |at: [i32; 2], size: Option<[i32; 2]>, anchor: Option<[i32; 2]>, spot: Spot| {
        let mut cut = Cut::new(size.map_or(usual, IVec2::from), cell_width);
        cut.anchor = anchor.map_or(cut.anchor, IVec2::from);
        sheet.cut(at.into(), cut).map_err(|error| faults.push(spot.error(error))).ok()
    };
    let Some(front) = cut(sprite.at, sprite.size, sprite.anchor, spot.key("at")) else { return placeholder_art() };
    let facings = sprite.facings.iter().enumerate().filter_map(|(index, facing)| {
        let anchor = facing.anchor.or(sprite.anchor.filter(|_| facing.size.is_none()));
        let cutout = cut(facing.at, facing.size.or(sprite.size), anchor, spot.key("facings").key(index))?;
        Some((Orient::new(facing.turn.0, facing.mirror), cutout))
    });
    let shape = all.shapes.get(&tile.shape.name).copied().unwrap_or(Shape::EMPTY);
    Art::from_flat(Flat { facings: facings.collect(), front, slot: tile.slot, shape, drawn })
}

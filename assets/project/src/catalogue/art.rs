//! Follows a tile's recipe to its paints and models, and its `sprite` to its sheet.

use std::sync::{Arc, LazyLock};

use glam::IVec2;
use loftworks_art::{Blueprint, Flat, RecipeProblem, RecipeProblemKind};
use loftworks_voxel::{Orient, Shape};

use super::index::defined_twice;
use super::resolver::Resolver;
use super::tiles::PLACEHOLDER_SHAPE;
use crate::document::{Body, Definition, NameTable, SpriteEntry, TileEntry};
use crate::problem::KeyPath;
use crate::spelling::Speller;
use crate::{Art, Cut, Cutout, Kind, Sprite};

pub(super) static PLACEHOLDER: LazyLock<Arc<Art>> = LazyLock::new(|| Arc::new(placeholder()));

fn placeholder() -> Art {
    Art::from_shape(PLACEHOLDER_SHAPE, [255, 0, 220])
}

pub(super) fn of_tile(resolver: &mut Resolver<'_>, definition: &Definition, entry: &TileEntry) -> Option<Art> {
    let mut drawn = None;
    if entry.art.is_some()
        && let Some(owner) = resolver.get(NameTable::Recipes, &definition.name)
    {
        if owner.tile().is_none() {
            resolver.report(defined_twice(NameTable::Recipes, owner, definition));
        }
        let whole = blueprint(resolver, owner);
        drawn = Some(Art::from_blueprint(match entry.wear {
            Some(wear) => whole.worn(wear, entry.slot()),
            None => whole,
        }));
    }
    let Some(sprite) = &entry.sprite else { return drawn };
    Some(flat(resolver, entry, sprite, drawn, &definition.path().key("sprite")).unwrap_or_else(placeholder))
}

/// The recipe of a model or tile, with its names followed.
pub(super) fn blueprint<'a>(resolver: &mut Resolver<'a>, owner: &'a Definition) -> Blueprint {
    let Some(recipe) = owner.recipe() else { return Blueprint::default() };
    let (blueprint, problems) = Blueprint::new(recipe, resolver);
    for RecipeProblem { within, row, kind } in problems {
        let holder = within.and_then(|name| resolver.get(NameTable::Recipes, &name)).unwrap_or(owner);
        let at = KeyPath { row, ..holder.recipe_path() };
        resolver.report(match &kind {
            RecipeProblemKind::NoPaint(name) => at.missing(NameTable::from(Kind::Paint).name(name)),
            RecipeProblemKind::NoRecipe(name) => at.missing(NameTable::Recipes.name(name)),
            RecipeProblemKind::NoScene(file) => at.missing(NameTable::Scenes.name(file)),
            RecipeProblemKind::NoObject { object, known, .. } => {
                at.error(&kind).suggesting(None, object, &Speller::new(known.iter().map(String::as_str)))
            }
            RecipeProblemKind::TooLarge => at.error(&kind),
        });
    }
    blueprint
}

/// None if the sheet is missing or the sprite is not on it.
fn flat(
    resolver: &mut Resolver<'_>,
    tile: &TileEntry,
    sprite: &SpriteEntry,
    drawn: Option<Art>,
    at: &KeyPath,
) -> Option<Art> {
    let front_cut = cut(resolver, sprite, sprite.size, sprite.anchor);
    let front = cut_out(resolver, &sprite.file, sprite.at, front_cut, [at.key("file"), at.key("at")])?;
    let mut facings = Vec::new();
    for (index, facing) in sprite.facings.iter().enumerate() {
        // The tile's anchor would be wrong for a sprite of another size.
        let anchor = if facing.size.is_some() { facing.anchor } else { facing.anchor.or(sprite.anchor) };
        let cut = cut(resolver, sprite, facing.size.or(sprite.size), anchor);
        let at = at.key("facings").index(index);
        let file = facing.file.as_ref().unwrap_or(&sprite.file);
        if let Some(cutout) = cut_out(resolver, file, facing.at, cut, [at.key("file"), at]) {
            facings.push((Orient::new(facing.turn.0, facing.mirror), cutout));
        }
    }
    let shape = resolver.get(Kind::Shape, &tile.shape).and_then(Definition::shape).unwrap_or(Shape::EMPTY);
    Some(Art::from_flat(Flat { front, facings, slot: tile.slot(), shape, drawn: drawn.map(Arc::new), wear: tile.wear }))
}

fn cut(resolver: &Resolver<'_>, sprite: &SpriteEntry, size: Option<[i32; 2]>, anchor: Option<[i32; 2]>) -> Cut {
    let cell_width = sprite.cell_width.unwrap_or(Sprite::SIZE.x);
    let one_cell = IVec2::new(cell_width, cell_width.saturating_mul(Sprite::SIZE.y) / Sprite::SIZE.x);
    let mut cut = Cut::new(size.map_or(one_cell, IVec2::from), cell_width);
    cut.anchor = anchor.map_or(cut.anchor, IVec2::from);
    cut.level = resolver.level_height();
    cut.key = sprite.key.map(|key| key.0);
    cut
}

fn cut_out(
    resolver: &mut Resolver<'_>,
    file: &str,
    corner: [i32; 2],
    cut: Cut,
    [file_at, at]: [KeyPath; 2],
) -> Option<Cutout> {
    let Body::Sheet(sheet) = &resolver.follow(NameTable::Sheets, file, || file_at)?.body else { return None };
    match sheet.cut(corner.into(), cut) {
        Ok(cutout) => Some(cutout),
        Err(error) => {
            resolver.report(at.error(error));
            None
        }
    }
}

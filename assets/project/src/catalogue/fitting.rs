//! Finds the shapes that fit a tile's art.

use loftworks_voxel::Shape;

use crate::{Bulk, Catalogue, Edit, Kind, Sprite};

/// How many of a shape's voxels the art may contradict before it is worth a warning.
const TOLERANCE: u32 = 4;

/// A shape from the library, as a candidate for a tile.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its name.
    pub name: String,
    /// Its voxels.
    pub shape: Shape,
    /// How much of what the art or the shape fills is filled by both, from 0 to 100.
    pub likeness: u32,
    /// The voxels that the art plainly contradicts.
    pub wrong: Shape,
}

impl Catalogue {
    /// The library's shapes, best for the tile's art first. None if it has no art.
    pub fn suggest_shapes(&self, tile: &str) -> Vec<Suggestion> {
        let Some((art, tile)) = self.art(tile).zip(self.tile(tile).ok()) else { return Vec::new() };
        self.ranked_shapes(&art.bulk(tile.slot), Some(tile.shape))
    }

    /// The library's best shape for art that no tile has yet, unless the art contradicts them all.
    #[doc(hidden)]
    pub fn fitting_shape(&self, bulk: &Bulk) -> Option<Suggestion> {
        self.ranked_shapes(bulk, None).into_iter().next().filter(|best| best.wrong.count() <= TOLERANCE)
    }

    /// The top left corners and sizes of the sprites on a sheet that tiles show.
    #[doc(hidden)]
    pub fn sprites_on(&self, sheet: &str) -> Vec<[glam::IVec2; 2]> {
        let sprites = self.tile_entries().filter_map(|(_, entry)| entry.sprite.as_ref());
        let on_sheet = sprites.filter(|sprite| sprite.file == sheet);
        on_sheet.map(|sprite| [sprite.at.into(), sprite.size.map_or(Sprite::SIZE, Into::into)]).collect()
    }

    /// Each recipe that draws from a `.vox` file, with the tile or model that has it.
    #[doc(hidden)]
    pub fn recipes_drawn_from(&self, file: &str) -> Vec<(crate::Subject, &str)> {
        let mut recipes = Vec::new();
        for definition in self.written.all(Kind::Tile).chain(self.written.all(Kind::Model)) {
            if definition.recipe().is_none() || !definition.piece.text.contains(file) {
                continue;
            }
            let Some(keys) = definition.value() else { continue };
            let recipe = keys.get("art").or(keys.get("recipe")).and_then(crate::Value::as_str).unwrap_or_default();
            if recipe.contains(file)
                && let Some(subject) = definition.subject()
            {
                recipes.push((subject, recipe));
            }
        }
        recipes
    }

    /// A tile whose recipe starts with this `vox` step.
    #[doc(hidden)]
    pub fn tile_drawn_by(&self, step: &str) -> Option<&loftworks_voxel::Tile> {
        let starts_with_it = |art: &String| art.trim().lines().next().is_some_and(|first| first.trim() == step);
        let (name, _) = self.tile_entries().find(|(_, entry)| entry.art.as_ref().is_some_and(starts_with_it))?;
        self.tile(name).ok()
    }

    fn ranked_shapes(&self, bulk: &Bulk, present: Option<Shape>) -> Vec<Suggestion> {
        let mut suggestions = Vec::new();
        for definition in self.index.all(Kind::Shape) {
            let Some(shape) = definition.shape() else { continue };
            let name = definition.name.clone();
            suggestions.push(Suggestion {
                name,
                shape,
                likeness: bulk.likeness(shape),
                wrong: bulk.disagreement(shape),
            });
        }
        suggestions.sort_by_key(|one| {
            (one.wrong.count() > TOLERANCE, std::cmp::Reverse(one.likeness), Some(one.shape) != present)
        });
        suggestions
    }

    /// The voxels of a tile's shape that its art contradicts, if there are enough to matter.
    pub fn disagreement(&self, tile: &str) -> Option<Shape> {
        let tile = self.tile(tile).ok()?;
        // An outline is too little to contradict anyone with.
        let art = self.art(&tile.name).filter(|art| !art.is_only_flat())?;
        Some(art.bulk(tile.slot).disagreement(tile.shape)).filter(|wrong| wrong.count() > TOLERANCE)
    }

    /// The edit that gives a tile the library's best shape for its art, or a new one traced from the art if none fits.
    /// None if it has no art, or has that shape already.
    pub fn better_shape(&self, name: &str) -> Option<Edit> {
        let tile = self.tile(name).ok()?;
        let art = self.art(name)?;
        match self.suggest_shapes(name).into_iter().next().filter(|best| best.wrong.count() <= TOLERANCE) {
            Some(best) if best.shape == tile.shape => None,
            Some(best) => Some(Edit::set(Kind::Tile.named(name), "shape", best.name)),
            None => Some(Edit::OwnShape { tile: name.to_owned(), shape: art.bulk(tile.slot).traced() }),
        }
    }
}

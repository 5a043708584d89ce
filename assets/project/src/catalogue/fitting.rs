//! Finds the shapes that fit a tile's art.

use loftworks_voxel::Shape;

use crate::{Bulk, Catalogue, Edit, Kind};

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
        let sprites = self.tiles.values().filter_map(|info| info.sprite.as_ref());
        sprites.filter(|(file, _)| file == sheet).map(|&(_, frame)| frame).collect()
    }

    /// A tile whose recipe starts with this `vox` step.
    #[doc(hidden)]
    pub fn tile_drawn_by(&self, step: &str) -> Option<&loftworks_voxel::Tile> {
        self.tile(self.tiles.iter().find(|(_, info)| info.vox_step.as_deref() == Some(step))?.0).ok()
    }

    fn ranked_shapes(&self, bulk: &Bulk, present: Option<Shape>) -> Vec<Suggestion> {
        let suggestion = |(name, &shape, _): (&String, &Shape, _)| Suggestion {
            name: name.clone(),
            shape,
            likeness: bulk.likeness(shape),
            wrong: bulk.disagreement(shape),
        };
        let mut suggestions: Vec<Suggestion> = self.shapes.iter().map(suggestion).collect();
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
        let (tile, art) = (self.tile(name).ok()?, self.art(name)?);
        match self.suggest_shapes(name).into_iter().next().filter(|best| best.wrong.count() <= TOLERANCE) {
            Some(best) => (best.shape != tile.shape).then(|| Edit::set(Kind::Tile.named(name), "shape", best.name)),
            None => Some(Edit::OwnShape { tile: name.to_owned(), shape: art.bulk(tile.slot).traced() }),
        }
    }
}

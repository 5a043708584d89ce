//! What each of a map's tiles is drawn with.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use loftworks_assets::{Art, Catalogue, LevelHeight, Sprite};
use loftworks_voxel::{Orient, Seed, Shape, Slot, Tile, TileId, Tileset};

use crate::{Camera, Rect};

/// The art for each of a map's tiles, and for each one's shape.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    pub(crate) art: Vec<Arc<Art>>,
    pub(crate) shapes: Vec<Arc<Art>>,
    /// How far any sprite reaches past its cell's frame at zoom 1: to the left and up, and to the right and down.
    pub(crate) overhang: [IVec2; 2],
    level_height: LevelHeight,
}

impl Looks {
    /// Finds art by tile name. A tile with none is drawn as its shape.
    pub fn new(tiles: &Tileset, catalogue: &Catalogue) -> Self {
        let mut blocks = BlockArtCache::default();
        let level_height = catalogue.level_height();
        let overhang = [IVec2::Y * level_height.headroom(), IVec2::ZERO];
        let mut looks = Self { level_height, overhang, ..Self::default() };
        for (_, tile) in tiles.iter() {
            let art = match catalogue.art(&tile.name) {
                Some(art) => Arc::clone(art),
                None => blocks.get(tile.shape, stand_in_colour(tile)),
            };
            let [low, high] = art.reach();
            let [before, after] = looks.overhang;
            looks.overhang = [before.max(-low), after.max(high - Sprite::SIZE)];
            looks.art.push(art);
            looks.shapes.push(blocks.get(tile.shape, Self::shape_colour(tile)));
        }
        looks
    }

    /// A block of pixels that a camera gives for some cells, widened by as much as any sprite overhangs its cell.
    pub fn widened(&self, rect: Rect, camera: Camera) -> Rect {
        let [before, after] = self.overhang.map(|overhang| overhang * camera.scale());
        Rect { min: rect.min - before, max: rect.max + after }
    }

    /// How tall its project draws a level.
    #[doc(hidden)]
    pub fn level_height(&self) -> LevelHeight {
        self.level_height
    }

    /// What one of the tiles is drawn with.
    pub fn art(&self, tile: TileId) -> Option<&Arc<Art>> {
        self.art.get(tile.index())
    }

    /// The mean colour of a tile as it is drawn.
    #[doc(hidden)]
    pub fn colour(&self, tile: TileId) -> Option<[u8; 3]> {
        let sprite = Camera::default().sprite(self.art(tile)?, Orient::IDENTITY);
        let pixels: Vec<&[u8; 4]> =
            (0..sprite.size().y).flat_map(|y| sprite.row(y).1).filter(|pixel| pixel[3] != 0).collect();
        let mean = |channel: usize| {
            pixels.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>().checked_div(pixels.len())
        };
        Some([mean(0)? as u8, mean(1)? as u8, mean(2)? as u8])
    }

    /// Whether every tile is drawn just as in another.
    pub fn is_same(&self, other: &Self) -> bool {
        self.art.len() == other.art.len() && self.extends(other)
    }

    /// Whether every tile of another is drawn just as in this one, which may have more.
    #[doc(hidden)]
    pub fn extends(&self, other: &Self) -> bool {
        let starts_with = |longer: &[Arc<Art>], start: &[Arc<Art>]| {
            longer.len() >= start.len() && longer.iter().zip(start).all(|(one, other)| one.looks_like(other))
        };
        self.level_height == other.level_height
            && starts_with(&self.art, &other.art)
            && starts_with(&self.shapes, &other.shapes)
    }

    /// A tile's art or, if the project has none for it, its shape.
    #[doc(hidden)]
    pub fn art_or_shape(tile: &Tile, catalogue: &Catalogue) -> Arc<Art> {
        catalogue
            .art(&tile.name)
            .cloned()
            .unwrap_or_else(|| Arc::new(Art::from_shape(tile.shape, Self::shape_colour(tile))))
    }

    /// The colour in which a tile's shape is shown: by what it stops.
    pub fn shape_colour(tile: &Tile) -> [u8; 3] {
        match tile {
            Tile { see_through: true, .. } => [110, 205, 255],
            Tile { foliage: true, .. } => [130, 225, 120],
            Tile { slot: Slot::Floor, .. } => [190, 170, 235],
            _ => [255, 170, 70],
        }
    }
}

/// Shapes drawn as blocks, each made once.
#[derive(Default)]
struct BlockArtCache(BTreeMap<(Shape, [u8; 3]), Arc<Art>>);

impl BlockArtCache {
    fn get(&mut self, shape: Shape, colour: [u8; 3]) -> Arc<Art> {
        Arc::clone(self.0.entry((shape, colour)).or_insert_with(|| Arc::new(Art::from_shape(shape, colour))))
    }
}

/// A muted colour from the tile's name, so that tiles without art can be told apart.
fn stand_in_colour(tile: &Tile) -> [u8; 3] {
    let [red, green, blue, ..] = Seed(0).for_purpose(&tile.name).0.to_le_bytes();
    [red, green, blue].map(|channel| 110 + channel / 3)
}

//! Tile art: recipes become 16x16x24 coloured models, and models become lit sprites. Flat sprites are cut from sheets.

mod above;
mod bake;
mod blend;
mod blueprint;
mod bulk;
mod cast;
mod error;
mod flat;
mod level_height;
mod model;
mod noise;
mod paint;
mod recipe;
mod recipe_help;
mod sheet;
mod silhouette;
mod solid;
mod texture;
mod vox;
mod wear;

use std::sync::{Arc, OnceLock};

use glam::IVec2;
use loftworks_voxel::{Orient, Shape, Slot};

pub use bake::Sprite;
#[doc(hidden)]
pub use blueprint::{Blueprint, RecipeProblem, RecipeProblemKind, Supplies};
#[doc(hidden)]
pub use bulk::Bulk;
#[doc(hidden)]
pub use cast::Cast;
pub use error::ArtError;
#[doc(hidden)]
pub use flat::Flat;
#[doc(hidden)]
pub use level_height::LevelHeight;
pub use model::Model;
#[doc(hidden)]
pub use paint::Paint;
#[doc(hidden)]
pub use recipe::{Recipe, SyntaxError, range};
#[doc(hidden)]
pub use recipe_help::{STEPS, StepHelp, Typing, WordKind, named_in, recipe_words, span_meant, with_renamed};
#[doc(hidden)]
pub use sheet::{Cut, Cutout, Sheet};
#[doc(hidden)]
pub use vox::{VoxObject, VoxScene};
#[doc(hidden)]
pub use wear::Wear;

#[derive(Debug, PartialEq)]
enum ArtSource {
    Recipe(Blueprint),
    /// Turned an eighth clockwise, for a figure that faces along a diagonal.
    Diagonal(Blueprint),
    Shape(Shape, [u8; 3]),
    Model(Model),
    Flat(Box<Flat>),
    Blend(blend::Blend),
}

/// By zoom and orientation.
type SpriteCache = [[OnceLock<Sprite>; 8]; Sprite::MAX_ZOOM as usize];

/// One tile's art. The model, sprites and shadows are each made once, on first use, on any thread.
#[derive(Debug)]
pub struct Art {
    source: ArtSource,
    model: OnceLock<Model>,
    /// A flat sprite's, with its wear done.
    worn: OnceLock<Box<Flat>>,
    sprites: SpriteCache,
    stretched_sprites: elsa::sync::FrozenMap<(Orient, u8, LevelHeight), Box<Sprite>>,
    sprites_from_above: OnceLock<Box<SpriteCache>>,
    casts: [OnceLock<Box<Cast>>; 8],
}

impl PartialEq for Art {
    fn eq(&self, other: &Self) -> bool {
        self.looks_like(other)
    }
}

impl Art {
    fn new(source: ArtSource) -> Self {
        Self {
            source,
            model: OnceLock::new(),
            worn: OnceLock::new(),
            sprites: Default::default(),
            stretched_sprites: Default::default(),
            sprites_from_above: OnceLock::new(),
            casts: Default::default(),
        }
    }

    /// What a recipe draws.
    #[doc(hidden)]
    pub fn from_blueprint(blueprint: Blueprint) -> Self {
        Self::new(ArtSource::Recipe(blueprint))
    }

    /// A shape's voxels as blocks of one colour.
    pub fn from_shape(shape: Shape, colour: [u8; 3]) -> Self {
        Self::new(ArtSource::Shape(shape, colour))
    }

    /// A finished model.
    #[doc(hidden)]
    pub fn from_model(model: Model) -> Self {
        Self::new(ArtSource::Model(model))
    }

    /// Sprites from a sheet.
    #[doc(hidden)]
    pub fn from_flat(flat: Flat) -> Self {
        Self::new(ArtSource::Flat(Box::new(flat)))
    }

    /// A floor into which others reach, each with a bit for every direction that it comes from.
    #[doc(hidden)]
    pub fn blended(ground: Arc<Self>, others: Vec<(u8, Arc<Self>)>) -> Self {
        Self::new(ArtSource::Blend(blend::Blend { ground, others }))
    }

    fn flat(&self) -> Option<&Flat> {
        let ArtSource::Flat(flat) = &self.source else { return None };
        match flat.wear {
            Some(wear) => Some(self.worn.get_or_init(|| Box::new(flat.worn(wear)))),
            None => Some(flat),
        }
    }

    /// Whether it is a flat sprite with no recipe, so that its model is only a stand-in made from its shape.
    pub fn is_only_flat(&self) -> bool {
        matches!(&self.source, ArtSource::Flat(flat) if flat.drawn.is_none())
    }

    /// Whether none of its sprites, even flipped or moved, shows its shape as that is when turned this way.
    pub fn lacks_sprite(&self, orient: Orient) -> bool {
        self.flat().is_some_and(|flat| flat.facing(orient).is_some_and(|one| flat.mismatch(one, orient) != (false, 0)))
    }

    /// How many pixels wide its own sprites draw a cell. None for a model, which is as sharp as it is asked to be.
    #[doc(hidden)]
    pub fn cell_width(&self) -> Option<i32> {
        match &self.source {
            ArtSource::Flat(flat) => Some(flat.front.trimmed().cell_width),
            ArtSource::Blend(blend) => blend.arts().filter_map(|art| art.cell_width()).max(),
            _ => None,
        }
    }

    /// The corners of what its sprites can cover at zoom 1, from the corner of the cell's 32x40 frame.
    pub fn reach(&self) -> [IVec2; 2] {
        if let ArtSource::Blend(blend) = &self.source {
            return blend.ground.reach();
        }
        let cutouts = Orient::ALL.into_iter().filter_map(|orient| self.flat()?.facing(orient)).map(flat::Facing::reach);
        cutouts.fold([IVec2::ZERO, Sprite::SIZE], |[low, high], [start, end]| [low.min(start), high.max(end)])
    }

    /// How solid it looks, as the art of a tile in this slot. A flat sprite is judged by its outline.
    #[doc(hidden)]
    pub fn bulk(&self, slot: Slot) -> Bulk {
        match self.flat() {
            Some(flat) if flat.drawn.is_none() => Bulk::of_shape(flat.front.traced(slot)),
            _ => self.model().bulk(slot),
        }
    }

    /// What a recipe draws, turned an eighth clockwise.
    #[doc(hidden)]
    pub fn diagonal(blueprint: Blueprint) -> Self {
        Self::new(ArtSource::Diagonal(blueprint))
    }

    /// The earlier art if it looks the same, so that its baked sprites are kept.
    #[doc(hidden)]
    pub fn or_equal(self, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        match earlier {
            Some(earlier) if earlier.source == self.source => Arc::clone(earlier),
            _ => Arc::new(self),
        }
    }

    /// Whether it is made in just the same way as another.
    pub fn looks_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source == other.source
    }

    /// The coloured voxels, unturned. For a flat sprite they are its tile's shape, in the sprite's colours.
    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| match &self.source {
            ArtSource::Recipe(blueprint) => blueprint.build(),
            ArtSource::Diagonal(blueprint) => blueprint.build().turned_an_eighth(),
            ArtSource::Model(model) => model.clone(),
            ArtSource::Blend(blend) => blend.model(),
            ArtSource::Shape(shape, colour) => Model::from_shape(*shape, *colour),
            ArtSource::Flat(_) => self.flat().map_or_else(Model::empty, Flat::stand_in),
        })
    }

    /// The sprite of the model turned this way. The zoom is kept within 1 and [`Sprite::MAX_ZOOM`].
    pub fn sprite(&self, orient: Orient, zoom: u8) -> &Sprite {
        let zoom = zoom.clamp(1, Sprite::MAX_ZOOM);
        self.sprites[usize::from(zoom - 1)][usize::from(orient.number())]
            .get_or_init(|| self.bake(orient, zoom, LevelHeight::USUAL))
    }

    /// The same where levels are drawn so high.
    #[doc(hidden)]
    pub fn sprite_at(&self, orient: Orient, zoom: u8, level: LevelHeight) -> &Sprite {
        if level == LevelHeight::USUAL {
            return self.sprite(orient, zoom);
        }
        let zoom = zoom.clamp(1, Sprite::MAX_ZOOM);
        let key = (orient, zoom, level);
        let known = self.stretched_sprites.get(&key);
        known.unwrap_or_else(|| self.stretched_sprites.insert(key, Box::new(self.bake(orient, zoom, level))))
    }

    fn bake(&self, orient: Orient, zoom: u8, level: LevelHeight) -> Sprite {
        if let ArtSource::Blend(blend) = &self.source
            && let Some(sprite) = blend.flat_sprite(orient, zoom, level)
        {
            return sprite;
        }
        let model = self.model().turned(orient);
        if let Some(flat) = self.flat()
            && let Some(facing) = flat.facing(orient)
        {
            return Sprite::flat(facing, &model, orient.slot(flat.slot), zoom, level);
        }
        Sprite::bake(&model, zoom, level)
    }

    /// The same as it is seen from straight above. A flat sprite shows its stand-in.
    #[doc(hidden)]
    pub fn sprite_from_above(&self, orient: Orient, zoom: u8) -> &Sprite {
        let zoom = zoom.clamp(1, Sprite::MAX_ZOOM);
        let sprites = self.sprites_from_above.get_or_init(Box::default);
        sprites[usize::from(zoom - 1)][usize::from(orient.number())]
            .get_or_init(|| Sprite::from_above(&self.model().turned(orient), zoom))
    }

    /// What the model turned this way hides from the sun and the sky.
    #[doc(hidden)]
    pub fn cast(&self, orient: Orient) -> &Cast {
        self.casts[usize::from(orient.number())].get_or_init(|| Box::new(Cast::new(&self.model().turned(orient))))
    }
}

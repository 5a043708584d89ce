//! Tile art: recipes become 16x16x24 coloured models, and models become lit sprites. Flat sprites are cut from sheets.

mod bake;
mod blueprint;
mod bulk;
mod cast;
mod flat;
mod model;
mod noise;
mod paint;
mod recipe;
mod sheet;
mod silhouette;
mod solid;
mod vox;
mod workshop;

use std::sync::{Arc, OnceLock};

use glam::IVec2;
use loftworks_voxel::{Orient, Shape, Slot};

pub use bake::Sprite;
pub(crate) use blueprint::Blueprint;
pub use bulk::Bulk;
pub use cast::Cast;
pub(crate) use flat::Flat;
pub use model::Model;
pub(crate) use paint::Paint;
pub(crate) use recipe::{Recipe, range, used_models, with_models_renamed};
pub use sheet::{Cut, Cutout, Sheet};
pub use vox::{VoxObject, VoxScene};
pub(crate) use workshop::{Drawing, Workshop};

#[derive(Debug, PartialEq)]
enum Source {
    Recipe(Blueprint),
    /// Turned an eighth clockwise, for a figure that faces along a diagonal.
    Diagonal(Blueprint),
    Shape(Shape, [u8; 3]),
    Model(Model),
    Flat(Box<Flat>),
}

/// One tile's art. The model, sprites and shadows are each made once, on first use, on any thread.
#[derive(Debug)]
pub struct Art {
    source: Source,
    model: OnceLock<Model>,
    sprites: [[OnceLock<Sprite>; 8]; Sprite::MAX_ZOOM as usize],
    casts: [OnceLock<Box<Cast>>; 8],
}

impl PartialEq for Art {
    fn eq(&self, other: &Self) -> bool {
        self.looks_like(other)
    }
}

impl Art {
    fn new(source: Source) -> Self {
        Self { source, model: OnceLock::new(), sprites: Default::default(), casts: Default::default() }
    }

    pub(crate) fn from_blueprint(blueprint: Blueprint) -> Self {
        Self::new(Source::Recipe(blueprint))
    }

    /// A shape's voxels as blocks of one colour.
    pub fn from_shape(shape: Shape, colour: [u8; 3]) -> Self {
        Self::new(Source::Shape(shape, colour))
    }

    pub(crate) fn from_model(model: Model) -> Self {
        Self::new(Source::Model(model))
    }

    pub(crate) fn from_flat(flat: Flat) -> Self {
        Self::new(Source::Flat(Box::new(flat)))
    }

    fn flat(&self) -> Option<&Flat> {
        if let Source::Flat(flat) = &self.source { Some(flat) } else { None }
    }

    /// Whether it is a flat sprite with no recipe, so that its model is only a stand-in made from its shape.
    pub fn is_only_flat(&self) -> bool {
        self.flat().is_some_and(|flat| flat.drawn.is_none())
    }

    /// Whether it is drawn as that stand-in when turned this way, for want of a sprite.
    pub fn lacks_sprite(&self, orient: Orient) -> bool {
        self.is_only_flat() && self.flat().is_some_and(|flat| flat.cutout(orient).is_none())
    }

    /// The corners of what its sprites can cover at zoom 1, from the corner of the cell's 32x40 frame.
    pub fn reach(&self) -> [IVec2; 2] {
        let cutouts = Orient::ALL.into_iter().filter_map(|orient| self.flat()?.cutout(orient)).map(Cutout::reach);
        cutouts.fold([IVec2::ZERO, Sprite::SIZE], |[low, high], [start, end]| [low.min(start), high.max(end)])
    }

    /// How solid it looks, as the art of a tile in this slot. A flat sprite is judged by its outline.
    pub fn bulk(&self, slot: Slot) -> Bulk {
        match self.flat().filter(|_| self.is_only_flat()) {
            Some(flat) => Bulk::of_shape(flat.front.traced(slot)),
            None => self.model().bulk(slot),
        }
    }

    pub(crate) fn diagonal(blueprint: Blueprint) -> Self {
        Self::new(Source::Diagonal(blueprint))
    }

    /// The earlier art if it looks the same, so that its baked sprites are kept.
    pub(crate) fn or_equal(self, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        earlier.filter(|earlier| earlier.source == self.source).map_or_else(|| Arc::new(self), Arc::clone)
    }

    /// Whether it is made in just the same way as another.
    pub fn looks_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source == other.source
    }

    /// The coloured voxels, unturned. For a flat sprite they are its tile's shape, in the sprite's colours.
    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| match &self.source {
            Source::Recipe(blueprint) => blueprint.build(),
            Source::Diagonal(blueprint) => blueprint.build().turned_an_eighth(),
            Source::Model(model) => model.clone(),
            Source::Shape(shape, colour) => Model::from_shape(*shape, *colour),
            Source::Flat(flat) => flat.stand_in(),
        })
    }

    /// The sprite of the model turned this way. The zoom is kept within 1 and [`Sprite::MAX_ZOOM`].
    pub fn sprite(&self, orient: Orient, zoom: u8) -> &Sprite {
        let zoom = zoom.clamp(1, Sprite::MAX_ZOOM);
        self.sprites[usize::from(zoom - 1)][usize::from(orient.number())].get_or_init(|| {
            let model = self.model().turned(orient);
            match self.flat().and_then(|flat| Some((flat.cutout(orient)?, orient.slot(flat.slot)))) {
                Some((cutout, slot)) => Sprite::flat(cutout, &model, slot, zoom),
                None => Sprite::bake(&model, zoom),
            }
        })
    }

    /// What the model turned this way hides from the sun and the sky.
    pub fn cast(&self, orient: Orient) -> &Cast {
        self.casts[usize::from(orient.number())].get_or_init(|| Box::new(Cast::new(&self.model().turned(orient))))
    }
}

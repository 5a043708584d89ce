//! Tile art: recipes become 16x16x24 coloured models, and models become lit sprites.

mod bake;
mod blueprint;
mod bulk;
mod cast;
mod model;
mod noise;
mod paint;
mod recipe;
mod solid;
mod workshop;

use std::sync::{Arc, OnceLock};

use loftworks_voxel::{Orient, Shape};

pub use bake::Sprite;
pub(crate) use blueprint::Blueprint;
pub use bulk::Bulk;
pub use cast::Cast;
pub use model::Model;
pub(crate) use paint::Paint;
pub(crate) use recipe::{Recipe, range, used_models, with_models_renamed};
pub(crate) use workshop::{Drawing, Workshop};

#[derive(Debug, PartialEq)]
enum Source {
    Recipe(Blueprint),
    /// Turned an eighth clockwise, for a figure that faces along a diagonal.
    Diagonal(Blueprint),
    Shape(Shape, [u8; 3]),
    Model(Model),
}

/// One tile's art. The model, sprites and shadows are each made once, on first use, on any thread.
#[derive(Debug)]
pub struct Art {
    source: Source,
    model: OnceLock<Model>,
    sprites: [[OnceLock<Sprite>; 8]; Sprite::MAX_ZOOM as usize],
    casts: [OnceLock<Box<Cast>>; 8],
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

    /// A model as it is.
    pub fn from_model(model: Model) -> Self {
        Self::new(Source::Model(model))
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

    /// The coloured voxels, unturned.
    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| match &self.source {
            Source::Recipe(blueprint) => blueprint.build(),
            Source::Diagonal(blueprint) => blueprint.build().turned_an_eighth(),
            Source::Model(model) => model.clone(),
            Source::Shape(shape, colour) => Model::from_shape(*shape, *colour),
        })
    }

    /// The sprite of the model turned this way. The zoom is kept within 1 and [`Sprite::MAX_ZOOM`].
    pub fn sprite(&self, orient: Orient, zoom: u8) -> &Sprite {
        let zoom = zoom.clamp(1, Sprite::MAX_ZOOM);
        self.sprites[usize::from(zoom - 1)][usize::from(orient.number())]
            .get_or_init(|| Sprite::bake(&self.model().turned(orient), zoom))
    }

    /// What the model turned this way hides from the sun and the sky.
    pub fn cast(&self, orient: Orient) -> &Cast {
        self.casts[usize::from(orient.number())].get_or_init(|| Box::new(Cast::new(&self.model().turned(orient))))
    }
}

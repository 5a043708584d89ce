//! Things that are drawn among a map's parts without being one: units, items, falling parts and ghosts.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use loftworks_assets::{Art, Sprite};
use loftworks_voxel::{Cell, Orient, Point, Size};

use crate::{Camera, Rect};

/// A model that stands anywhere, and is hidden by whatever is nearer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// What it looks like.
    pub art: Arc<Art>,
    /// How it is turned on the map.
    pub orient: Orient,
    /// The middle of the bottom of its model.
    pub feet: Point,
    /// From 0, unseen, to 255, solid.
    pub opacity: u8,
    /// The colour in which it shows through what hides it.
    pub silhouette: Option<[u8; 3]>,
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.art, &other.art)
            && self.orient == other.orient
            && self.feet == other.feet
            && self.opacity == other.opacity
            && self.silhouette == other.silhouette
    }
}

impl Figure {
    /// A solid figure.
    pub fn new(art: &Arc<Art>, orient: Orient, feet: Point) -> Self {
        Self { art: Arc::clone(art), orient, feet, opacity: u8::MAX, silhouette: None }
    }

    /// The pixels that it can cover.
    pub fn bounds(&self, camera: Camera, size: Size) -> Rect {
        let origin = camera.project(size, self.feet).round().as_ivec2();
        // The model's middle lies half a tile's rhombus below its far corner.
        let middle = if camera.is_top_down { IVec2::splat(8) } else { Sprite::ORIGIN + IVec2::new(0, 8) };
        let corner = origin - middle * camera.scale();
        let sprite = self.sprite(camera);
        Rect::at(corner + sprite.offset(), sprite.size())
    }

    pub(crate) fn sprite(&self, camera: Camera) -> &Sprite {
        camera.sprite(&self.art, self.orient.then(camera.turn))
    }

    /// The nearness of its model's far corner.
    pub(crate) fn nearness(&self, camera: Camera, size: Size) -> i32 {
        let corner = camera.turned(size, self.feet) - (Cell::UNITS / 2) * IVec3::new(1, 1, 0);
        corner.dot(camera.nearness_weights()) * Sprite::NEARNESS_STEPS / Cell::ART_VOXEL
    }

    /// Whether a cutaway leaves it in the picture.
    pub(crate) fn is_shown(&self, camera: Camera) -> bool {
        self.feet.cell().z <= camera.top_level
    }

    /// Whether it has a pixel here, hidden or not.
    pub(crate) fn covers(&self, camera: Camera, size: Size, pixel: IVec2) -> bool {
        let bounds = self.bounds(camera, size);
        if !bounds.contains(pixel) {
            return false;
        }
        let offset = pixel - bounds.min;
        let (first, row) = self.sprite(camera).row(offset.y);
        row.get((offset.x - first) as usize).is_some_and(|pixel| pixel[3] != 0)
    }
}

//! Bakes a scene's sprites ahead of need, so that drawing a new part of it does not stop to.

use std::sync::Arc;

use loftworks_assets::Art;
use loftworks_voxel::Orient;

use crate::{Camera, Scene};

/// Each art of a scene, at each angle at which it is seen. It borrows nothing, so another thread can take it.
pub struct SpritesToBake {
    camera: Camera,
    sprites: Vec<(Arc<Art>, Orient)>,
}

impl SpritesToBake {
    /// Those of every level, shown or not.
    pub fn of(scene: &Scene<'_>) -> Self {
        let mut is_listed = vec![[false; Orient::ALL.len()]; scene.map.tiles().iter().len()];
        let mut sprites = Vec::new();
        for (_, part) in scene.map.parts() {
            let orient = part.orient.then(scene.camera.turn);
            let was_listed = std::mem::replace(&mut is_listed[part.tile.index()][usize::from(orient.number())], true);
            if !was_listed && let Some(art) = scene.looks.art(part.tile) {
                sprites.push((Arc::clone(art), orient));
            }
        }
        Self { camera: scene.camera, sprites }
    }

    /// With their shadows. Each art keeps what is baked.
    pub fn bake(self, is_stopped: impl Fn() -> bool) {
        for (art, orient) in self.sprites {
            if is_stopped() {
                return;
            }
            self.camera.sprite(&art, orient);
            art.cast(orient);
        }
    }
}

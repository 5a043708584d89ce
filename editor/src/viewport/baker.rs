//! Bakes the sprites of the whole map in the background, since a frame of a pan has no time to.

use loftworks_render::{Camera, Scene, SpritesToBake};

use crate::jobs::{Job, Jobs};

/// Any closer, a whole map's sprites take hundreds of megabytes, and a pan reaches few of them.
const CLOSEST_ZOOM: u8 = 2;

#[derive(Default)]
pub struct Baker {
    /// What the job is for, or was.
    camera: Option<Camera>,
    job: Option<Job<()>>,
}

impl Baker {
    /// The map or its art is another.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn follow(&mut self, scene: &Scene<'_>, jobs: &Jobs) {
        let camera = Some(scene.camera.up_to(0));
        if self.camera == camera {
            return;
        }
        self.camera = camera;
        self.job = None;
        if scene.camera.zoom <= CLOSEST_ZOOM {
            let sprites = SpritesToBake::of(scene);
            self.job = Some(jobs.start(None, 0, |progress| sprites.bake(|| progress.cancel.is_cancelled())));
        }
    }
}

//! What a model hides from the sun and the sky, for shadows between parts.

use glam::IVec2;

use super::Model;

const SUN_SIDE: usize = 28;
const SKY_SIDE: usize = 16;

/// The top of a model along each ray of light, in art voxels; 0 where light passes.
#[derive(Debug)]
pub struct Cast {
    sun: [u8; SUN_SIDE * SUN_SIDE],
    sky: [u8; SKY_SIDE * SKY_SIDE],
}

impl Cast {
    /// How far sunlight moves over the ground for each voxel that it falls, in half voxels, as the camera sees it.
    pub const SUN_DRIFT: IVec2 = IVec2::new(1, -1);

    pub(super) fn new(model: &Model) -> Self {
        let mut cast = Self { sun: [0; _], sky: [0; _] };
        // Voxels come lowest first, so the last write is the highest.
        for (voxel, _) in model.specks() {
            let ground = voxel.truncate() + Self::SUN_DRIFT * (voxel.z / 2) - cast.sun().0;
            cast.sun[ground.y as usize * SUN_SIDE + ground.x as usize] = voxel.z as u8 + 1;
            cast.sky[voxel.y as usize * SKY_SIDE + voxel.x as usize] = voxel.z as u8 + 1;
        }
        cast
    }

    /// Heights by where the sun's rays meet the cell's bottom: the first one's offset from the cell's corner, and the rows.
    pub fn sun(&self) -> (IVec2, std::slice::ChunksExact<'_, u8>) {
        (IVec2::new(0, -Model::SIZE.z / 2), self.sun.chunks_exact(SUN_SIDE))
    }

    /// The same for light from straight above.
    pub fn sky(&self) -> (IVec2, std::slice::ChunksExact<'_, u8>) {
        (IVec2::ZERO, self.sky.chunks_exact(SKY_SIDE))
    }
}

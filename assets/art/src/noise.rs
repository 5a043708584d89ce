//! Repeatable roughness for recipes.

use glam::{IVec3, Vec3};

use super::Model;

/// A number from 0 up to 1 for a voxel.
pub(super) fn speck(voxel: IVec3, seed: u32) -> f32 {
    let [x, y, z] = voxel.as_uvec3().to_array();
    let mut mixed = x.wrapping_mul(0x8da6_b343)
        ^ y.wrapping_mul(0xd816_3841)
        ^ z.wrapping_mul(0xcb1a_b31f)
        ^ seed.wrapping_add(1).wrapping_mul(0x9e37_79b9);
    for multiplier in [0x7feb_352d, 0x846c_a68b] {
        mixed = (mixed ^ (mixed >> 15)).wrapping_mul(multiplier);
    }
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 in patches of about this size. It repeats every cell, so tiles meet without a seam.
pub(super) fn cloud(voxel: IVec3, patch: IVec3, seed: u32) -> f32 {
    let period = (Model::SIZE / patch.max(IVec3::ONE)).max(IVec3::ONE);
    let position = (voxel.as_vec3() + 0.5) * period.as_vec3() / Model::SIZE.as_vec3();
    let corner = position.floor().as_ivec3();
    let part = position.fract_gl();
    let ease = part * part * (3.0 - 2.0 * part);
    let corners = (0..8).map(|index| IVec3::new(index & 1, index >> 1 & 1, index >> 2));
    corners
        .map(|step| {
            Vec3::select(step.cmpeq(IVec3::ONE), ease, 1.0 - ease).element_product()
                * speck((corner + step).rem_euclid(period), seed)
        })
        .sum()
}

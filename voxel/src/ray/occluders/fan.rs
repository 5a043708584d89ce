//! Rays tested against boxes, with a ray or a box in each vector lane.
//!
//! The test is in `f32`, in which ends and faces are exact. Its two roundings move a crossing by at most 2^-23 of the
//! ray's length.

use fearless_simd::prelude::*;
use glam::IVec3;

use super::Bounds;

/// For each axis, the low and high faces of some boxes.
pub(super) type Faces<V> = [[V; 2]; 3];

pub(super) struct Fan<V> {
    start: [V; 3],
    /// The share of each ray's length that goes with a world unit on each axis.
    per_unit: [V; 3],
    pub has_ray_of_no_length: bool,
}

impl<V> Fan<V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, from: [V; 3], to: [V; 3]) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let one = V::splat(simd, 1.0);
        let has_ray_of_no_length = (x.abs() + y.abs() + z.abs()).simd_eq(0.0).any_true();
        Self { start: from, per_unit: [one / x, one / y, one / z], has_ray_of_no_length }
    }

    /// One ray in every lane.
    #[inline(always)]
    pub fn of_one<S: Simd>(simd: S, [from, to]: [IVec3; 2]) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let (start, per_unit) = (from.as_vec3a(), to.wrapping_sub(from).as_vec3a().recip());
        Self {
            start: [V::splat(simd, start.x), V::splat(simd, start.y), V::splat(simd, start.z)],
            per_unit: [V::splat(simd, per_unit.x), V::splat(simd, per_unit.y), V::splat(simd, per_unit.z)],
            has_ray_of_no_length: from == to,
        }
    }

    /// A bit for each ray that passes through the box.
    #[inline(always)]
    pub fn rays_through<S: Simd>(&self, simd: S, [low, high]: Bounds) -> u32
    where
        V: SimdFloat<S, Element = f32>,
    {
        let x = [V::splat(simd, low.x), V::splat(simd, high.x)];
        let y = [V::splat(simd, low.y), V::splat(simd, high.y)];
        let z = [V::splat(simd, low.z), V::splat(simd, high.z)];
        self.crossings(simd, &[x, y, z])
    }

    /// A bit for each lane in which the ray passes through the box.
    #[inline(always)]
    pub fn crossings<S: Simd>(&self, simd: S, faces: &Faces<V>) -> u32
    where
        V: SimdFloat<S, Element = f32>,
    {
        let mut enter = V::splat(simd, 0.0);
        let mut leave = V::splat(simd, 1.0);
        for (axis, &[low, high]) in faces.iter().enumerate() {
            let one = (low - self.start[axis]) * self.per_unit[axis];
            let other = (high - self.start[axis]) * self.per_unit[axis];
            enter = enter.max(one.min(other));
            leave = leave.min(one.max(other));
        }
        enter.simd_le(leave).to_bitmask() as u32
    }
}

//! The rays from each of two bodies' eyes to the other's points, but for the one from eyes to eyes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};
use glam::IVec3;

use super::fan::Fan;

pub(super) const RAYS: usize = 20;
/// How many of them are in the wide vector.
pub(super) const WIDE: usize = 16;
/// Positions in `Map::body_points`. Higher points are likelier to show, so the shoulders are tried first.
const OUTLINE: [usize; RAYS / 2] = [3, 4, 5, 6, 0, 7, 8, 9, 10, 2];
const EYES: usize = 1;

/// Where a target stands.
#[derive(Clone, Copy)]
pub(crate) struct TargetPlace {
    /// What is added to its points.
    pub offset: IVec3,
    /// None of them is then higher.
    pub ceiling: i32,
}

/// Each ray has one end on the observer and one on the target. The first half of them start at the observer's eyes.
pub(crate) struct Sightlines<S: Simd> {
    on_observer: [IVec3; RAYS],
    on_target: [IVec3; RAYS],
    wide: Ends<f32x16<S>>,
    narrow: Ends<f32x4<S>>,
}

/// Some of the rays, with a vector for each axis.
struct Ends<V> {
    on_observer: [V; 3],
    on_target: [V; 3],
}

impl<S: Simd> Sightlines<S> {
    /// The points are in the order of `Map::body_points`.
    #[inline(always)]
    pub fn new(simd: S, observer: [IVec3; 11], target: [IVec3; 11]) -> Self {
        let mut on_observer = [observer[EYES]; RAYS];
        let mut on_target = [target[EYES]; RAYS];
        for (ray, point) in OUTLINE.into_iter().enumerate() {
            on_target[ray] = target[point];
            on_observer[RAYS / 2 + ray] = observer[point];
        }
        let wide = Ends { on_observer: vectors(simd, &on_observer), on_target: vectors(simd, &on_target) };
        let narrow =
            Ends { on_observer: vectors(simd, &on_observer[WIDE..]), on_target: vectors(simd, &on_target[WIDE..]) };
        Self { on_observer, on_target, wide, narrow }
    }

    /// The rays of the wide vector, and the rest. Whether a ray meets a box does not depend on its way, so all go one way.
    #[inline(always)]
    pub(super) fn fans(&self, simd: S, place: TargetPlace) -> (Fan<f32x16<S>>, Fan<f32x4<S>>) {
        (fan(simd, &self.wide, place), fan(simd, &self.narrow, place))
    }

    /// The ends of one ray, with the eyes of whoever looks along it first.
    #[inline(always)]
    pub(super) fn get(&self, ray: usize, place: TargetPlace) -> [IVec3; 2] {
        let on_target = self.on_target[ray].wrapping_add(place.offset);
        let on_target = on_target.with_z(on_target.z.min(place.ceiling));
        if ray < RAYS / 2 { [self.on_observer[ray], on_target] } else { [on_target, self.on_observer[ray]] }
    }
}

/// The first of some points, with a vector for each axis.
#[inline(always)]
fn vectors<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, points: &[IVec3]) -> [V; 3] {
    [
        V::from_fn(simd, |lane| points[lane].x as f32),
        V::from_fn(simd, |lane| points[lane].y as f32),
        V::from_fn(simd, |lane| points[lane].z as f32),
    ]
}

#[inline(always)]
fn fan<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, ends: &Ends<V>, place: TargetPlace) -> Fan<V> {
    let [x, y, z] = ends.on_target;
    let offset = place.offset.as_vec3();
    Fan::new(simd, ends.on_observer, [x + offset.x, y + offset.y, (z + offset.z).min(place.ceiling as f32)])
}

//! Remembers the boxes that stopped the last few rays. Rays that fan out from one eye mostly meet the same walls, and
//! testing a whole fan against a box costs a tenth of one trace. The test can only say "blocked": a ray that it passes
//! is traced.
//!
//! The benchmark of rays includes this module to give its peer the same cache, so it uses nothing else of the crate.

mod fan;
mod sightlines;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec3, Vec3};

use fan::{Faces, Fan};
use sightlines::{RAYS, WIDE};
pub(crate) use sightlines::{Sightlines, TargetPlace};

/// How many are remembered: one vector of them.
const BOXES: usize = 16;

/// A box's low and high corner.
pub(crate) type Bounds = [Vec3; 2];

/// A box that no ray meets.
pub(crate) const NOWHERE: Bounds = [Vec3::MAX; 2];

/// What a tracer says of one ray.
pub(crate) enum Traced {
    Clear,
    /// Any other ray through this box is blocked too.
    Blocked(Bounds),
}

pub(crate) struct Occluders {
    faces: Faces<[f32; BOXES]>,
    /// The next box takes this place, which is the oldest.
    next: usize,
    /// The box that last hid something, which is tried first.
    latest: Bounds,
}

impl Occluders {
    pub const EMPTY: Self = Self { faces: [[[f32::MAX; _]; _]; _], next: 0, latest: NOWHERE };

    /// Whether any of the lines is clear, with their target in this place.
    #[inline(always)]
    pub fn is_any_clear<S: Simd>(
        &mut self,
        simd: S,
        lines: &Sightlines<S>,
        place: TargetPlace,
        trace: impl Fn(IVec3, IVec3) -> Traced,
    ) -> bool {
        let (wide, narrow) = lines.fans(simd, place);
        // A ray of no length is clear, even inside a solid.
        if wide.has_ray_of_no_length | narrow.has_ray_of_no_length {
            return true;
        }
        let mut undecided: u32 = (1 << RAYS) - 1;
        loop {
            undecided &= !(wide.rays_through(simd, self.latest) | narrow.rays_through(simd, self.latest) << WIDE);
            if undecided == 0 {
                return false;
            }
            let ray = undecided.trailing_zeros() as usize;
            let [from, to] = lines.get(ray, place);
            if let Some(bounds) = self.box_on(simd, [from, to]) {
                self.latest = bounds;
            } else if let Traced::Blocked(bounds) = trace(from, to) {
                self.add(bounds);
            } else {
                return true;
            }
            undecided &= !(1 << ray);
        }
    }

    #[inline(always)]
    fn add(&mut self, bounds: Bounds) {
        for (axis, [lows, highs]) in self.faces.iter_mut().enumerate() {
            lows[self.next] = bounds[0][axis];
            highs[self.next] = bounds[1][axis];
        }
        self.next = (self.next + 1) % BOXES;
        self.latest = bounds;
    }

    /// A remembered box that a ray passes through.
    #[inline(always)]
    fn box_on<S: Simd>(&self, simd: S, ray: [IVec3; 2]) -> Option<Bounds> {
        let mut faces = [[f32x16::splat(simd, 0.0); 2]; 3];
        for (vector, numbers) in faces.as_flattened_mut().iter_mut().zip(self.faces.as_flattened()) {
            *vector = f32x16::from_slice(simd, numbers);
        }
        let met = Fan::of_one(simd, ray).crossings(simd, &faces);
        if met == 0 {
            return None;
        }
        let place = met.trailing_zeros() as usize;
        let [x, y, z] = &self.faces;
        let corner = |end: usize| Vec3::new(x[end][place], y[end][place], z[end][place]);
        Some([corner(0), corner(1)])
    }
}

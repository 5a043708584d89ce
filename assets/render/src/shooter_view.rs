//! What a shooter sees: the shapes that stop shots, in perspective, found with the same rays as a shot.

use glam::{IVec2, IVec3, Vec3};
use loftworks_assets::{Art, Model};
use loftworks_voxel::{Body, Cell, Hit, Orient, Point, Voxel};
use rayon::prelude::*;

use crate::{Picture, Scene};

/// How far it looks, in cells.
const REACH: f32 = 90.0;
/// The picture is this many cells wide at the point aimed at, within these limits on the tangent of half its angle.
const WIDTH_AT_TARGET: f32 = 5.0;
const HALF_ANGLES: [f32; 2] = [0.04, 0.7];
const HORIZON: Vec3 = Vec3::new(176.0, 200.0, 224.0);
const ZENITH: Vec3 = Vec3::new(92.0, 132.0, 190.0);
const BELOW_HORIZON: Vec3 = Vec3::new(36.0, 40.0, 48.0);
const TARGET: Vec3 = Vec3::new(255.0, 70.0, 60.0);

impl Scene<'_> {
    /// The view along a line, with what shows of a target's body in red.
    pub fn eye_view(&self, [from, to]: [Point; 2], target: Option<Body>, size: IVec2) -> Picture {
        let line = (to - from).as_vec3();
        let ahead = line.normalize_or(Vec3::X);
        let right = Vec3::Z.cross(ahead).normalize_or(Vec3::Y);
        let half_width = WIDTH_AT_TARGET * Cell::UNITS.x as f32 / 2.0 / line.length().max(1.0);
        let per_pixel = 2.0 * half_width.clamp(HALF_ANGLES[0], HALF_ANGLES[1]) / size.x as f32;
        let pixel = |index: i32| {
            let offset = ((IVec2::new(index % size.x, index / size.x) * 2 + 1 - size).as_vec2() / 2.0) * per_pixel;
            let direction = (ahead + right * offset.x - ahead.cross(right) * offset.y).normalize();
            let far = from + (direction * REACH * Cell::UNITS.x as f32).as_ivec3();
            let hit = self.map.trace(from, far);
            let end = hit.map_or(far, |hit| hit.point);
            let colour = if target.is_some_and(|body| self.map.crosses_body(from, end, body)) {
                TARGET
            } else if let Some(hit) = hit {
                self.surface_colour(hit).lerp(HORIZON, 0.6 * hit.t as f32)
            } else if direction.z < 0.0 {
                BELOW_HORIZON
            } else {
                HORIZON.lerp(ZENITH, (3.0 * direction.z).min(1.0))
            };
            [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
        };
        Picture::from_pixels(size, (0..size.element_product()).into_par_iter().with_min_len(1024).map(pixel).collect())
    }

    /// The colour of the art in a voxel, lit by the face that was hit, with the voxel's edges drawn in.
    fn surface_colour(&self, hit: Hit<'_>) -> Vec3 {
        let inside = hit.point - hit.voxel.corner();
        let gaps = inside.min(Voxel::UNITS - inside);
        let light = [0.68, 0.82, 1.0][gaps.min_position()];
        let is_edge = gaps.element_sum() - gaps.max_element() <= 2 && hit.t < 0.15;
        let colour =
            self.map.part(hit.place()).and_then(|part| block_colour(self.art(part.tile)?, part.orient, hit.voxel));
        colour.unwrap_or(Vec3::splat(150.0)) * light * if is_edge { 0.85 } else { 1.0 }
    }
}

/// The topmost colour down the middle of a voxel or, failing that, any colour in it.
fn block_colour(art: &Art, orient: Orient, voxel: Voxel) -> Option<Vec3> {
    let low = orient.inverse().square(voxel.local(), IVec2::splat(4)) * Model::BLOCK;
    let middle = (0..Model::BLOCK.z).rev().map(|z| low + IVec3::new(1, 1, z));
    let colour =
        middle.chain(Model::voxels_between(low, low + Model::BLOCK)).find_map(|voxel| art.model().colour(voxel));
    colour.map(|colour| colour.map(f32::from).into())
}

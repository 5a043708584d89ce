//! Shadows between parts: a layer over the sprites, from the depth buffer and two height maps.

use std::slice::ChunksExact;

use glam::{IVec2, IVec3};
use loftworks_assets::{Cast, Model, Sprite};
use loftworks_voxel::Slot;

use crate::raster::NOTHING;
use crate::{Camera, Raster, Scene};

/// Points are in sixteenths of an art voxel.
const FINE: i32 = 16;
/// How much of red, green and blue full shadow takes, of 256: least of blue, as under a sky.
const SUN_SHADE: [i32; 3] = [78, 72, 52];
/// How much a surface darkens, of 256, for each side on which something rises close by.
const CONTACT_SHADE: i32 = 17;
/// How far above a surface something must be to shade it, so that none shades itself.
const CLEARANCE: i32 = 3 * FINE;
/// How far to each side contact is felt for, in art voxels.
const CONTACT_REACH: i32 = 2;

/// The highest art voxel along each ray of one light, over a block of the ground.
struct HeightMap {
    corner: IVec2,
    size: IVec2,
    tops: Vec<i16>,
}

impl HeightMap {
    /// `drift` is how far the light moves for each voxel that it falls, in half voxels.
    fn new(
        scene: &Scene<'_>,
        [low, high]: [IVec2; 2],
        drift: IVec2,
        cast: fn(&Cast) -> (IVec2, ChunksExact<'_, u8>),
    ) -> Self {
        let corner = low - CONTACT_REACH - 1;
        let end = high + CONTACT_REACH + 2;
        let mut heights = Self { corner, size: end - corner, tops: vec![0; (end - corner).element_product() as usize] };
        let cell = Model::SIZE.truncate();
        let per_level = drift * Model::SIZE.z / 2;
        for z in scene.levels() {
            let first = (corner - per_level * z - per_level.max(IVec2::ZERO)).div_euclid(cell);
            let last = (end - per_level * z - per_level.min(IVec2::ZERO)).div_euclid(cell);
            for turned in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec3::new(x, y, z))) {
                for part in scene.parts_at(turned) {
                    let is_ground = z == 0 && part.place.slot == Slot::Floor;
                    if !is_ground && let Some(art) = scene.art(part.tile) {
                        let (offset, rows) = cast(art.cast(part.orient));
                        heights.add(
                            turned.truncate() * cell + per_level * z + offset,
                            rows,
                            (z * Model::SIZE.z) as i16,
                        );
                    }
                }
            }
        }
        heights
    }

    fn add(&mut self, corner: IVec2, rows: ChunksExact<'_, u8>, base: i16) {
        let offset = corner - self.corner;
        for (y, row) in (offset.y..).zip(rows).filter(|(y, _)| (0..self.size.y).contains(y)) {
            let start = offset.x.max(0);
            let end = (offset.x + row.len() as i32).min(self.size.x);
            if start < end {
                let tops = &mut self.tops[(y * self.size.x + start) as usize..(y * self.size.x + end) as usize];
                for (top, &height) in tops.iter_mut().zip(&row[(start - offset.x) as usize..]) {
                    *top = (*top).max(if height > 0 { base + i16::from(height) } else { 0 });
                }
            }
        }
    }

    fn index(&self, ray: IVec2) -> usize {
        ((ray.y - self.corner.y) * self.size.x + ray.x - self.corner.x) as usize
    }

    /// 1 if something on a ray is high enough to shade a point at this height, and otherwise 0.
    fn blocks(&self, index: usize, height: i32) -> i32 {
        if i32::from(self.tops[index]) * FINE > height + CLEARANCE { 1 } else { 0 }
    }

    /// How much of the sun a point lacks, of `FINE` squared. The four nearest rays are blended, which softens the edge.
    fn sun_shadow(&self, point: IVec3) -> i32 {
        let ray = sun_ray(point);
        let index = self.index(to_voxels(ray));
        let fraction = ray & (FINE - 1);
        let row = |index: usize| {
            self.blocks(index, point.z) * (FINE - fraction.x) + self.blocks(index + 1, point.z) * fraction.x
        };
        row(index) * (FINE - fraction.y) + row(index + self.size.x as usize) * fraction.y
    }

    /// On how many of a point's four sides something rises close by.
    fn contacts(&self, point: IVec3) -> i32 {
        let index = self.index(to_voxels(point.truncate()));
        let both_sides = |reach: usize| self.blocks(index - reach, point.z) + self.blocks(index + reach, point.z);
        both_sides(CONTACT_REACH as usize) + both_sides((CONTACT_REACH * self.size.x) as usize)
    }
}

fn to_voxels(fine: IVec2) -> IVec2 {
    fine >> FINE.ilog2()
}

/// The lowest and the highest corner of a block, once it takes in a ray.
fn widened([low, high]: [IVec2; 2], ray: IVec2) -> [IVec2; 2] {
    [low.min(ray), high.max(ray)]
}

/// Where the sunlight that would reach a point meets the ground. It is taken a little to the sun's side, off any wall.
fn sun_ray(point: IVec3) -> IVec2 {
    point.truncate() + Cast::SUN_DRIFT * (point.z / 2) + IVec2::new(-FINE / 2, FINE / 2)
}

pub(crate) fn shade(scene: &Scene<'_>, raster: &mut Raster) {
    let points = points_shown(raster, scene.camera);
    if points.is_empty() {
        return;
    }
    let mut sun_block = [IVec2::MAX, IVec2::MIN];
    let mut sky_block = [IVec2::MAX, IVec2::MIN];
    for &(_, point) in &points {
        sun_block = widened(sun_block, sun_ray(point));
        sky_block = widened(sky_block, point.truncate());
    }
    let sun = HeightMap::new(scene, sun_block.map(to_voxels), Cast::SUN_DRIFT, Cast::sun);
    let sky = HeightMap::new(scene, sky_block.map(to_voxels), IVec2::ZERO, Cast::sky);
    for (pixel, point) in points {
        let shadow = sun.sun_shadow(point);
        let contacts = sky.contacts(point);
        for (channel, shade) in raster.colours[pixel as usize].iter_mut().zip(SUN_SHADE) {
            let light = (256 - shade * shadow / (FINE * FINE)) * (256 - CONTACT_SHADE * contacts);
            *channel = ((i32::from(*channel) * light) >> 16) as u8;
        }
    }
}

/// Each pixel that shows something, with the point that it shows.
fn points_shown(raster: &Raster, camera: Camera) -> Vec<(u32, IVec3)> {
    let scale = camera.scale();
    let usual_rise = i64::from(Model::SIZE.z * scale);
    let rise = i64::from(camera.rise());
    let min = raster.rect.min;
    let size = raster.rect.size();
    let fine = |pixel: i32| ((2 * pixel + 1) * FINE).div_euclid(2 * scale);
    let columns: Vec<i32> = (min.x..min.x + size.x).map(fine).collect();
    let mut points = Vec::with_capacity(raster.nearness.len());
    for (row, nearness) in (0..).zip(raster.nearness.chunks(size.x.max(1) as usize)) {
        let screen_y = fine(min.y + row);
        for ((pixel, &nearness), screen_x) in (row * size.x..).zip(nearness).zip(&columns) {
            if nearness == NOTHING {
                continue;
            }
            let nearness = nearness * (FINE / Sprite::NEARNESS_STEPS);
            let sum = if rise == usual_rise {
                (screen_y + nearness) * 2 / 3
            } else {
                ((i64::from(screen_y) * usual_rise + i64::from(nearness) * rise) * 2 / (2 * rise + usual_rise)) as i32
            };
            points.push((pixel as u32, IVec3::new((sum + screen_x) >> 1, (sum - screen_x) >> 1, nearness - sum)));
        }
    }
    points
}

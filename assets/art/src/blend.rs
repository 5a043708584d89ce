//! The art of a floor into which other grounds reach from its sides and corners.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec2};
use loftworks_voxel::{Direction, Orient};

use super::noise::cloud;
use super::sheet::squares;
use super::{Art, LevelHeight, Model, Sprite};

/// How far another ground reaches in, in voxels, as it does in a family's own edges.
const REACH: f32 = 5.0;
/// By how much that varies.
const RAGGEDNESS: f32 = 2.0;
/// The radius to which the ground's own corners are rounded.
const ROUNDING: f32 = 7.0;

#[derive(Debug, PartialEq)]
pub(super) struct Blend {
    pub ground: Arc<Art>,
    /// Each with a bit for every [`Direction`] that it comes from.
    pub others: Vec<(u8, Arc<Art>)>,
}

/// How far a point of the cell lies inside a ground that comes from some directions.
fn depth_in(ways: u8, point: Vec2) -> f32 {
    let half = Model::SIZE.x as f32 / 2.0;
    let mut outside = Vec2::ZERO;
    let mut depth = f32::MIN;
    for way in Direction::ALL.into_iter().filter(|&way| ways & (1 << way as u8) != 0) {
        let offset = way.offset().truncate().as_vec2();
        let distance = (half - (point - half) * offset) * offset.abs();
        if way.side().is_some() {
            outside = outside.max((REACH + ROUNDING - distance) * offset.abs());
        } else {
            depth = depth.max(REACH - distance.length());
        }
    }
    depth.max(outside.length() - ROUNDING)
}

impl Blend {
    pub fn arts(&self) -> impl Iterator<Item = &Arc<Art>> {
        [&self.ground].into_iter().chain(self.others.iter().map(|(_, art)| art))
    }

    /// The position among its arts of the one that shows at a point, in voxels.
    fn shown_at(&self, point: Vec2) -> usize {
        let lump = (cloud(point.floor().as_ivec2().extend(0), IVec3::splat(3), 7) - 0.5) * 2.0 * RAGGEDNESS;
        let depths = self.others.iter().map(|&(ways, _)| depth_in(ways, point) + lump);
        let deepest =
            depths.enumerate().filter(|&(_, depth)| depth > 0.0).max_by(|one, other| one.1.total_cmp(&other.1));
        deepest.map_or(0, |(position, _)| position + 1)
    }

    pub fn model(&self) -> Model {
        let models: Vec<&Model> = self.arts().map(|art| art.model()).collect();
        let mut model = Model::empty();
        for column in squares(IVec2::ZERO, Model::SIZE.truncate()) {
            let shown = models[self.shown_at(column.as_vec2() + 0.5)];
            for voxel in (0..Model::SIZE.z).map(|z| column.extend(z)) {
                model.set(voxel, shown.get(voxel));
            }
        }
        model
    }

    /// None unless a ground is a flat sprite, whose pixels are kept as they are.
    pub fn flat_sprite(&self, orient: Orient, zoom: u8, level: LevelHeight) -> Option<Sprite> {
        if self.arts().all(|art| art.cell_width().is_none()) {
            return None;
        }
        let sprites: Vec<&Sprite> = self.arts().map(|art| art.sprite_at(Orient::IDENTITY, zoom, level)).collect();
        let mut pixels = Vec::new();
        let mut alphas = Vec::new();
        for pixel in squares(sprites[0].offset(), sprites[0].offset() + sprites[0].size()) {
            let screen = (pixel.as_vec2() + 0.5) / f32::from(zoom) - Sprite::ORIGIN.as_vec2();
            let seen = Vec2::new(screen.y + screen.x / 2.0, screen.y - screen.x / 2.0);
            let point = orient.inverse().point((seen * 16.0).as_ivec2().extend(0), Model::SIZE.truncate() * 16);
            let shown = sprites[self.shown_at(point.truncate().as_vec2() / 16.0)];
            let (pixel, alpha) = shown.pixel(pixel).or(sprites[0].pixel(pixel)).unwrap_or_default();
            pixels.push(pixel);
            alphas.push(alpha);
        }
        Some(Sprite::new(sprites[0].offset(), sprites[0].size(), pixels, Some(alphas)))
    }
}

//! Art that is a flat sprite, with a model that stands in for it where it has none.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec2};
use loftworks_voxel::{Orient, Shape, Slot};

use super::bake::nearness_at;
use super::sheet::squares;
use super::silhouette::pixel_of;
use super::{Art, Cutout, Model, Sprite};

/// How far from where a voxel lands its colour is looked for, in pixels.
const COLOUR_SEARCH: i32 = 4;

/// A tile's sprites, and what its stand-in is made from.
#[derive(Debug, PartialEq)]
pub struct Flat {
    /// The sprite of the unturned tile.
    pub front: Cutout,
    /// Those of the tile turned other ways.
    pub facings: Vec<(Orient, Cutout)>,
    /// The tile's slot.
    pub slot: Slot,
    /// The tile's shape.
    pub shape: Shape,
    /// The tile's recipe, which makes a better stand-in than its shape.
    pub drawn: Option<Arc<Art>>,
}

impl Flat {
    pub(crate) fn cutout(&self, orient: Orient) -> Option<&Cutout> {
        if let Some((_, cutout)) = self.facings.iter().find(|(facing, _)| *facing == orient) {
            return Some(cutout);
        }
        if orient == Orient::IDENTITY { Some(&self.front) } else { None }
    }

    /// The shape, with each voxel in the colour of the pixel that it lands on.
    pub(crate) fn stand_in(&self) -> Model {
        if let Some(drawn) = &self.drawn {
            return drawn.model().clone();
        }
        // A floor fills a whole layer of its shape, but is drawn thin.
        let is_thin = |block: IVec3| self.slot == Slot::Floor && block.z == 0 && !self.shape.contains(block + IVec3::Z);
        let in_block = |block| Model::voxels_in(block).filter(move |voxel| voxel.z == 0 || !is_thin(block));
        let mut voxels = Vec::new();
        if self.shape == Shape::EMPTY {
            voxels = self.front.carved(self.slot);
        } else if !self.front.is_blank() {
            voxels = self.shape.voxels().flat_map(in_block).collect();
        }
        let mut nearby: Vec<IVec2> = squares(IVec2::splat(-COLOUR_SEARCH), IVec2::splat(COLOUR_SEARCH + 1)).collect();
        nearby.sort_by_key(|offset| offset.length_squared());
        let mut model = Model::empty();
        let mean = self.front.mean_colour();
        let mut colours = [[None; Sprite::SIZE.x as usize]; Sprite::SIZE.y as usize];
        for voxel in voxels {
            let pixel = pixel_of(voxel);
            let colour = colours[pixel.y as usize][pixel.x as usize].get_or_insert_with(|| {
                let found = nearby.iter().map(|&offset| self.front.sample(pixel + offset, 1)).find(|near| near[3] != 0);
                found.map_or(mean, |[red, green, blue, _]| [red, green, blue])
            });
            model.paint(voxel, Some(*colour));
        }
        model
    }
}

impl Sprite {
    /// `model` and `slot` are as the camera sees them, and give each pixel a depth for figures and shadows.
    pub(super) fn flat(cutout: &Cutout, model: &Model, slot: Slot, zoom: u8) -> Self {
        let zoom = i32::from(zoom);
        let [low, high] = cutout.reach();
        let top = model.top();
        let depth = |pixel: IVec2| {
            let screen = (pixel - Self::ORIGIN).as_vec2() + 0.5;
            let nearness = nearness_at(model, screen, top).unwrap_or_else(|| plane_nearness(slot, screen));
            ((nearness * Self::NEARNESS_STEPS as f32).round() as u8).max(1)
        };
        let depths: Vec<u8> = squares(low, high).map(depth).collect();
        let mut pixels = Vec::new();
        let mut alphas = Vec::new();
        for pixel in squares(low * zoom, high * zoom) {
            let [red, green, blue, alpha] = cutout.sample(pixel, zoom);
            let unzoomed = pixel.div_euclid(IVec2::splat(zoom)) - low;
            let nearness = depths[(unzoomed.y * (high.x - low.x) + unzoomed.x) as usize];
            pixels.push([red, green, blue, if alpha == 0 { 0 } else { nearness }]);
            alphas.push(alpha);
        }
        Self::new(low * zoom, (high - low) * zoom, pixels, Some(alphas))
    }
}

/// x + y + z of the point that lands here on the floor, a wall's plane, or a screen across the cell's middle.
fn plane_nearness(slot: Slot, screen: Vec2) -> f32 {
    let on_ground = 2.0 * screen.y;
    let sum = match slot {
        Slot::Floor => on_ground,
        Slot::North => 4.0 + screen.x,
        Slot::West => 4.0 - screen.x,
        Slot::South => 28.0 + screen.x,
        Slot::East => 28.0 - screen.x,
        Slot::Object => 16.0,
    };
    1.5 * sum.max(on_ground) - screen.y
}

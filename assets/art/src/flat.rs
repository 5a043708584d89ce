//! Art that is flat sprites: which of them shows each angle, and a model that stands in for them where depth is needed.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec2};
use loftworks_voxel::{Orient, Shape, Slot};

use super::bake::nearness_at;
use super::sheet::squares;
use super::silhouette::pixel_of;
use super::{Art, Cutout, LevelHeight, Model, Sprite, Wear};

/// How far from where a voxel lands its colour is looked for, in pixels.
const COLOUR_SEARCH: i32 = 4;
/// What flipping a picture from left to right does to the thing in it: x and y change places.
const FLIP: Orient = Orient::new(3, true);
/// How thick a wall is taken to be if its sprite does not say, in art voxels.
const USUAL_THICKNESS: i32 = 3;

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
    /// The tile's recipe, which is drawn at the angles that have no sprite.
    pub drawn: Option<Arc<Art>>,
    /// What is still to be done to the sprites.
    pub wear: Option<Wear>,
}

/// A sprite as it is used for one angle.
#[derive(Clone, Copy)]
pub(crate) struct Facing<'a> {
    cutout: &'a Cutout,
    /// How the tile in the picture is turned, once that is flipped and moved.
    shown: Orient,
    is_flipped: bool,
    /// What takes a wall to the other side of its cell, in pixels at zoom 1.
    shift: IVec2,
}

impl Facing<'_> {
    fn flipped(self) -> Self {
        Self { shown: self.shown.then(FLIP), is_flipped: true, ..self }
    }

    /// None if it is no wall.
    fn across_the_cell(self, slot: Slot) -> Option<Self> {
        let way = -self.shown.slot(slot).side()?.offset();
        let span = self.cutout.drawn_width().round() as i32;
        let thickness = if (17..=24).contains(&span) { span - Model::SIZE.x } else { USUAL_THICKNESS };
        let distance = Model::SIZE.x - thickness;
        let shift = IVec2::new(way.x - way.y, way.x + way.y) * distance / IVec2::new(1, 2);
        let reflection = Orient::new(if way.x == 0 { 2 } else { 0 }, true);
        Some(Self { shown: self.shown.then(reflection), shift, ..self })
    }

    pub fn reach(self) -> [IVec2; 2] {
        let Some([mut low, mut high]) = self.cutout.drawn_corners() else { return [IVec2::ZERO, Sprite::SIZE] };
        if self.is_flipped {
            (low.x, high.x) = (Sprite::SIZE.x - high.x, Sprite::SIZE.x - low.x);
        }
        [(low + self.shift).min(IVec2::ZERO), (high + self.shift).max(Sprite::SIZE)]
    }

    fn sample(self, pixel: IVec2, zoom: i32) -> [u8; 4] {
        let mut pixel = pixel - self.shift * zoom;
        if self.is_flipped {
            pixel.x = Sprite::SIZE.x * zoom - 1 - pixel.x;
        }
        self.cutout.sample(pixel, zoom)
    }
}

impl Flat {
    /// The same with its wear done.
    pub(crate) fn worn(&self, wear: Wear) -> Self {
        let worn = |orient: Orient, cutout: &Cutout| cutout.worn(wear, orient.slot(self.slot));
        let mut facings = Vec::new();
        // A heap looks alike from every side.
        if wear != Wear::Rubble {
            facings.extend(self.facings.iter().map(|(orient, cutout)| (*orient, worn(*orient, cutout))));
        }
        Self { front: worn(Orient::IDENTITY, &self.front), facings, drawn: self.drawn.clone(), wear: None, ..*self }
    }

    fn own_facings(&self) -> impl Iterator<Item = Facing<'_>> {
        let turned = self.facings.iter().map(|(orient, cutout)| (*orient, cutout));
        let all = turned.chain([(Orient::IDENTITY, &self.front)]);
        all.map(|(shown, cutout)| Facing { cutout, shown, is_flipped: false, shift: IVec2::ZERO })
    }

    pub(crate) fn own_facing(&self, orient: Orient) -> Option<Facing<'_>> {
        self.own_facings().find(|facing| facing.shown == orient)
    }

    /// Its own sprite, or else the one that comes nearest. None if its recipe is drawn instead.
    pub(crate) fn facing(&self, orient: Orient) -> Option<Facing<'_>> {
        let own = self.own_facing(orient);
        if own.is_some() || self.drawn.is_some() {
            return own;
        }
        // Flipping also flips the light, which is worth it only for a tile that differs from side to side.
        if !self.facings.is_empty()
            && let Some(exact) = self.own_facing(orient.then(FLIP))
        {
            return Some(exact.flipped());
        }
        let mut candidates: Vec<Facing<'_>> = self.own_facings().collect();
        candidates.extend(self.own_facings().map(Facing::flipped));
        let moved: Vec<Facing<'_>> = candidates.iter().filter_map(|one| one.across_the_cell(self.slot)).collect();
        candidates.into_iter().chain(moved).min_by_key(|facing| self.mismatch(*facing, orient))
    }

    /// Whether a sprite shows another slot than an angle has, and in how many voxels another shape.
    pub(crate) fn mismatch(&self, facing: Facing<'_>, orient: Orient) -> (bool, u32) {
        let differing = facing.shown.shape(self.shape).bits() ^ orient.shape(self.shape).bits();
        (facing.shown.slot(self.slot) != orient.slot(self.slot), differing.count_ones())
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
        let mut colours = std::collections::HashMap::new();
        for voxel in voxels {
            let pixel = pixel_of(voxel, self.front.level());
            let colour = colours.entry(pixel).or_insert_with(|| {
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
    pub(super) fn flat(facing: Facing<'_>, model: &Model, slot: Slot, zoom: u8, level: LevelHeight) -> Self {
        let zoom = i32::from(zoom);
        let [low, high] = facing.reach();
        let top = model.top();
        let stretch = level.stretch(zoom);
        let depth = |pixel: IVec2| {
            let screen = (pixel - Self::ORIGIN).as_vec2() + 0.5;
            let nearness =
                nearness_at(model, screen, top, stretch).unwrap_or_else(|| plane_nearness(slot, screen, stretch));
            ((nearness * Self::NEARNESS_STEPS as f32).round() as u8).max(1)
        };
        let depths: Vec<u8> = squares(low, high).map(depth).collect();
        let mut pixels = Vec::new();
        let mut alphas = Vec::new();
        for pixel in squares(low * zoom, high * zoom) {
            let [red, green, blue, alpha] = facing.sample(pixel, zoom);
            let unzoomed = pixel.div_euclid(IVec2::splat(zoom)) - low;
            let nearness = depths[(unzoomed.y * (high.x - low.x) + unzoomed.x) as usize];
            pixels.push([red, green, blue, if alpha == 0 { 0 } else { nearness }]);
            alphas.push(alpha);
        }
        Self::new(low * zoom, (high - low) * zoom, pixels, Some(alphas))
    }
}

/// x + y + z of the point that lands here on the floor, a wall's plane, or a screen across the cell's middle.
fn plane_nearness(slot: Slot, screen: Vec2, stretch: f32) -> f32 {
    let on_ground = 2.0 * screen.y;
    let sum = match slot {
        Slot::Floor => on_ground,
        Slot::North => 4.0 + screen.x,
        Slot::West => 4.0 - screen.x,
        Slot::South => 28.0 + screen.x,
        Slot::East => 28.0 - screen.x,
        Slot::Object => 16.0,
    };
    let sum = sum.max(on_ground);
    sum + (sum / 2.0 - screen.y) / stretch
}

//! Bakes a model into a sprite, with light, ambient occlusion and edges.

use std::ops::Range;

use glam::{IVec2, IVec3, Vec2, Vec3};
use loftworks_voxel::Slot;

use super::LevelHeight;
use super::model::{Model, Speck};
use super::sheet::squares;

/// From the upper left of the screen.
const TO_SUN: Vec3 = Vec3::new(-0.41, 0.41, 0.82);
const SUNLIGHT: Vec3 = Vec3::new(0.45, 0.42, 0.34);
const SKYLIGHT: Vec3 = Vec3::new(0.69, 0.70, 0.77);
/// How much a curved surface's own direction counts beside its voxel's face.
const SMOOTHING: f32 = 0.88;
const EDGE_HIGHLIGHT: f32 = 1.14;
const OUTLINE_SHADE: f32 = 0.76;

/// A model as the camera sees it. An art voxel lands at (x - y, (x + y) / 2 - z), times the zoom.
#[derive(Debug)]
pub struct Sprite {
    offset: IVec2,
    size: IVec2,
    pixels: Vec<[u8; 4]>,
    /// Only a flat sprite has them.
    alphas: Option<Vec<u8>>,
    /// For each row, the columns outside which it is clear.
    spans: Vec<Range<usize>>,
}

/// Where a pixel's ray meets the model.
#[derive(Clone, Copy)]
struct Sighting {
    voxel: IVec3,
    speck: Speck,
    /// The axis of the face seen.
    face: usize,
    /// x + y + z at the point seen.
    nearness: f32,
}

impl Sprite {
    /// The size of a cell's frame at zoom 1. Only a flat sprite can be larger.
    pub const SIZE: IVec2 = IVec2::new(32, 40);
    /// Where the cell's lowest north-west corner lies in it, at zoom 1.
    pub const ORIGIN: IVec2 = IVec2::new(16, 24);
    /// The sharpest zoom.
    pub const MAX_ZOOM: u8 = 8;
    /// Steps of nearness in one art voxel.
    pub const NEARNESS_STEPS: i32 = 4;

    /// The order in which a cell's parts are painted, by their slots as the camera sees them.
    pub const ORDER: [Slot; 6] = [Slot::Floor, Slot::West, Slot::North, Slot::Object, Slot::East, Slot::South];

    pub(super) fn new(offset: IVec2, size: IVec2, pixels: Vec<[u8; 4]>, alphas: Option<Vec<u8>>) -> Self {
        let span = |row: &[[u8; 4]]| {
            let filled = |pixel: &[u8; 4]| pixel[3] != 0;
            row.iter().position(filled).unwrap_or(0)..row.iter().rposition(filled).map_or(0, |last| last + 1)
        };
        Self { offset, size, spans: pixels.chunks(size.x as usize).map(span).collect(), pixels, alphas }
    }

    /// Where its top left corner lies from that of the cell's frame: 0,0 unless it reaches above or left of that.
    pub fn offset(&self) -> IVec2 {
        self.offset
    }

    /// The alpha of each pixel that [`Sprite::row`] gives, if the sprite is flat. A flat sprite is painted over
    /// all that came before it, whatever their nearness.
    pub fn flat_row(&self, y: i32) -> Option<&[u8]> {
        self.alphas.as_ref().map(|alphas| &alphas[(y * self.size.x) as usize..][self.spans[y as usize].clone()])
    }

    /// Width and height in pixels.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The part of a row that is not clear: its first column, and its pixels as red, green, blue and nearness.
    /// Nearness is x + y + z of the point seen, in [`Sprite::NEARNESS_STEPS`], and 0 where the pixel is clear.
    pub fn row(&self, y: i32) -> (i32, &[[u8; 4]]) {
        let span = self.spans[y as usize].clone();
        (span.start as i32, &self.pixels[(y * self.size.x) as usize..][span])
    }

    /// One pixel of the cell's frame with its alpha, unless it is clear.
    pub(super) fn pixel(&self, at: IVec2) -> Option<([u8; 4], u8)> {
        let own = at - self.offset;
        if own.as_uvec2().cmpge(self.size.as_uvec2()).any() {
            return None;
        }
        let index = (own.y * self.size.x + own.x) as usize;
        let alpha = self.alphas.as_ref().map_or(u8::MAX, |alphas| alphas[index]);
        Some((self.pixels[index], alpha)).filter(|(pixel, _)| pixel[3] != 0)
    }

    /// Red, green, blue and alpha, row by row.
    pub fn to_rgba(&self) -> Vec<u8> {
        let mut rgba = Vec::with_capacity(4 * self.pixels.len());
        for (index, &[red, green, blue, nearness]) in self.pixels.iter().enumerate() {
            let alpha = match &self.alphas {
                Some(alphas) => alphas[index],
                None if nearness == 0 => 0,
                None => u8::MAX,
            };
            rgba.extend([red, green, blue, alpha]);
        }
        rgba
    }

    pub(super) fn bake(model: &Model, zoom: u8, level: LevelHeight) -> Self {
        let scale = i32::from(zoom);
        let offset = IVec2::new(0, (Model::SIZE.z * scale - level.rise(scale)).min(0));
        let size = Self::SIZE * scale - offset;
        let width = size.x as usize;
        let top = model.top();
        let stretch = level.stretch(scale);
        let centre = |pixel: IVec2| (pixel.as_vec2() + 0.5) / f32::from(zoom) - Self::ORIGIN.as_vec2();
        let sightings: Vec<Option<Sighting>> =
            squares(offset, offset + size).map(|pixel| look(model, centre(pixel), top, stretch)).collect();

        let mut lit_faces = vec![None; 3 * Model::SIZE.element_product() as usize];
        let outline = usize::from(zoom).div_ceil(3);
        let mut pixels = vec![[0; 4]; sightings.len()];
        for (index, sighting) in sightings.iter().enumerate() {
            let Some(seen) = sighting else { continue };
            let face =
                seen.voxel.dot(IVec3::new(1, Model::SIZE.x, Model::SIZE.x * Model::SIZE.y)) as usize * 3 + seen.face;
            let colour = *lit_faces[face].get_or_insert_with(|| light(model, seen));
            // Where a tile meets the next there is no outline, since the surface may go on.
            let inside = seen.voxel.cmpgt(IVec3::ZERO).all() && seen.voxel.cmplt(Model::SIZE - 1).all();
            let falls_away = |other: usize| {
                sightings.get(other).is_some_and(|other| other.is_none_or(|other| other.nearness < seen.nearness - 9.0))
            };
            let outlined = inside
                && !seen.speck.glows
                && seen.voxel.z > 2
                && (falls_away(index + outline) || falls_away(index + outline * width));
            let [red, green, blue] =
                (colour * if outlined { OUTLINE_SHADE } else { 1.0 }).to_array().map(|channel| channel as u8);
            pixels[index] = [red, green, blue, ((seen.nearness * Self::NEARNESS_STEPS as f32).round() as u8).max(1)];
        }
        Self::new(offset, size, pixels, None)
    }
}

/// x + y + z of the point of a model that is seen at a place on the screen.
pub(super) fn nearness_at(model: &Model, screen: Vec2, top: i32, stretch: f32) -> Option<f32> {
    look(model, screen, top, stretch).map(|seen| seen.nearness)
}

/// Follows a pixel's ray to the first filled voxel below `top`. With no stretch it runs down the diagonal (-1, -1, -1).
fn look(model: &Model, screen: Vec2, top: i32, stretch: f32) -> Option<Sighting> {
    let on_ground = Vec3::new(screen.y + screen.x / 2.0, screen.y - screen.x / 2.0, 0.0);
    // How far the ray goes while it crosses one voxel along each axis.
    let crossing = Vec3::new(1.0, 1.0, stretch);
    let distance = ((Model::SIZE.with_z(top).as_vec3() - on_ground) * crossing).min_element();
    // It starts just outside the model.
    let start = on_ground + distance / crossing + 1.0 / 64.0 / crossing;
    let nearing = crossing.recip().element_sum();
    let mut voxel = start.floor().as_ivec3();
    let mut gaps = start.fract_gl() * crossing;
    while voxel.min_element() >= 0 {
        let face = gaps.min_position();
        voxel[face] -= 1;
        if let Some(speck) = model.get(voxel) {
            return Some(Sighting { voxel, speck, face, nearness: start.element_sum() - nearing * gaps[face] });
        }
        gaps[face] += crossing[face];
    }
    None
}

fn light(model: &Model, &Sighting { voxel, speck, face, .. }: &Sighting) -> Vec3 {
    let colour = Vec3::from(speck.colour.map(f32::from));
    if speck.glows {
        return colour;
    }
    let outward = IVec3::AXES[face];
    // A curved surface that faces away was cut open, and shows its flat face.
    let normal = match speck.normal() {
        curve if curve.element_sum() > -0.2 && !speck.is_flat() => {
            outward.as_vec3().lerp(curve, SMOOTHING).normalize_or(Vec3::Z)
        }
        _ => outward.as_vec3(),
    };
    let is_open_edge = |step: IVec3| model.get(voxel + step).is_none() && (voxel + step).cmplt(Model::SIZE).all();
    let catches_light = speck.is_flat() && face == 2 && (is_open_edge(IVec3::X) || is_open_edge(IVec3::Y));
    let daylight = SKYLIGHT + SUNLIGHT * normal.dot(TO_SUN).max(0.0);
    colour * daylight * openness(model, voxel, normal) * if catches_light { EDGE_HIGHLIGHT } else { 1.0 }
}

/// How much of the sky a surface sees: 1 in the open, less in corners and hollows.
fn openness(model: &Model, voxel: IVec3, normal: Vec3) -> f32 {
    let (one, other) = normal.any_orthonormal_pair();
    let mut hidden = 0.0;
    let mut total = 0.0;
    for (lift, spread, weight) in [(1.4, 1.0, 1.0), (2.4, 2.0, 0.7), (4.0, 3.0, 0.5)] {
        for across in [-1.0, 0.0, 1.0] {
            for along in [-1.0, 0.0, 1.0] {
                let probe = voxel + (normal * lift + (one * across + other * along) * spread).round().as_ivec3();
                total += weight;
                if model.get(probe).is_some() {
                    hidden += weight;
                }
            }
        }
    }
    (1.0f32 - 0.85 * hidden / total).max(0.45)
}

//! Damage that is worked out from a tile's art, be that a model or a sprite.

mod model;
mod sprite;

use glam::{IVec2, Vec2, Vec3};
use loftworks_voxel::Slot;
use serde::Deserialize;

use crate::noise::{cloud, speck};

/// What has happened to a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wear {
    /// All of it still stands.
    Cracked,
    /// A wall is breached, an object has lost its top, and a floor has gaps.
    Broken,
    /// Something has come through from above.
    Holed,
    /// Blackened in patches.
    Scorched,
    /// A heap in its colours.
    Rubble,
}

/// Each runs from one point of a face to another, in shares of its width and height.
const CRACKS: [[[f32; 2]; 2]; 8] = [
    [[0.22, 0.97], [0.42, 0.72]],
    [[0.42, 0.72], [0.34, 0.52]],
    [[0.34, 0.52], [0.50, 0.33]],
    [[0.50, 0.33], [0.42, 0.12]],
    [[0.42, 0.72], [0.66, 0.60]],
    [[0.66, 0.60], [0.86, 0.68]],
    [[0.34, 0.52], [0.13, 0.42]],
    [[0.50, 0.33], [0.74, 0.26]],
];
/// A face is taken to be so many art voxels across.
const FACE: f32 = 16.0;
const SOOT: Vec3 = Vec3::new(42.0, 37.0, 33.0);
/// How far from a break the edge is dark, in art voxels.
const RIM: f32 = 1.2;

/// Smooth noise from -1 to 1 over a face, in patches of about so many voxels.
fn lumps(point: Vec2, patch: i32, seed: u32) -> f32 {
    let at = point * FACE - 0.5;
    let corner = at.floor().as_ivec2();
    let part = at.fract_gl();
    let value = |step: IVec2| cloud((corner + step).extend(0), glam::IVec3::splat(patch), seed);
    let row = |y: i32| value(IVec2::new(0, y)) * (1.0 - part.x) + value(IVec2::new(1, y)) * part.x;
    2.0 * (row(0) * (1.0 - part.y) + row(1) * part.y) - 1.0
}

/// In art voxels.
fn crack_distance(point: Vec2) -> f32 {
    let to_crack = |[from, to]: [Vec2; 2]| {
        let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        point.distance(from.lerp(to, along))
    };
    CRACKS.iter().map(|crack| to_crack(crack.map(Vec2::from))).fold(f32::INFINITY, f32::min) * FACE
}

impl Wear {
    /// How far a point of a face is from what has gone, in art voxels; below 0 it has gone too.
    fn margin(self, slot: Slot, point: Vec2) -> f32 {
        let from_middle = |middle: [f32; 2]| point.distance(middle.into()) * FACE;
        let rough = 2.0 * lumps(point, 3, 11);
        match (self, slot) {
            (Self::Holed, _) => from_middle([0.5, 0.5]) - 5.2 + rough * 0.7,
            (Self::Broken, Slot::Floor) => {
                from_middle([0.36, 0.66]).min(from_middle([0.72, 0.3]) + 0.8) - 2.6 + rough * 0.6
            }
            (Self::Broken, Slot::Object) => (0.5 + 0.12 * (point.x - 0.5) - point.y) * FACE + rough,
            (Self::Broken, _) => {
                let breach = (((point - Vec2::new(0.5, 0.8)) / Vec2::new(0.38, 0.68)).length() - 1.0) * 6.0;
                breach.min((0.76 - point.y) * FACE) + rough * 0.6
            }
            _ => f32::INFINITY,
        }
    }

    /// The colour of a point of a face, or none if it has gone. `grain` is the size of the art's dots, in art voxels.
    fn colour(self, slot: Slot, point: Vec2, grain: f32, colour: [u8; 3]) -> Option<[u8; 3]> {
        let margin = self.margin(slot, point);
        if margin < 0.0 {
            return None;
        }
        let dot = speck((point * FACE / grain.max(0.4)).as_ivec2().extend(0), 5);
        let soot = if self == Self::Scorched {
            (0.55 + 0.45 * lumps(point, 4, 3) + 0.3 * (dot - 0.5)).clamp(0.15, 0.92)
        } else if crack_distance(point + 0.03 * lumps(point, 2, 7)) < (0.55 * grain).max(0.22) {
            0.72
        } else if margin < RIM {
            0.25 + 0.3 * dot
        } else {
            (0.3 * lumps(point, 4, 9) + 0.08 * dot).max(0.0)
        };
        Some(Vec3::from(colour.map(f32::from)).lerp(SOOT, soot).to_array().map(|channel| channel as u8))
    }
}

/// One of the blocks that a heap is made of.
struct Lump {
    /// Its lowest north-west corner, in art voxels.
    corner: Vec3,
    size: Vec3,
    /// From 0 up to 1: which part of the art it comes from.
    source: f32,
    light: f32,
}

/// From the bottom up, and from far to near.
fn heap() -> Vec<Lump> {
    let mut lumps = Vec::new();
    for (layer, count, radius) in [(0, 46, 6.6), (1, 20, 4.2), (2, 7, 2.2)] {
        for index in 0..count {
            let roll = |purpose: u32| speck(glam::IVec3::new(index, layer, 0), purpose);
            // A sunflower's spiral spreads them evenly.
            let from_middle =
                Vec2::from_angle(index as f32 * 2.4) * radius * ((index as f32 + 0.5) / count as f32).sqrt();
            let size = Vec3::new(2.0 + 2.0 * roll(1), 2.0 + 2.0 * roll(2), 1.0 + 1.6 * roll(3));
            let corner = (from_middle + 8.0 - size.truncate() / 2.0).extend(1.6 + 1.3 * layer as f32);
            lumps.push(Lump { corner, size, source: roll(4), light: 0.62 + 0.1 * layer as f32 + 0.22 * roll(5) });
        }
    }
    lumps.sort_by_key(|lump| (lump.corner.z as i32, (10.0 * (lump.corner.x + lump.corner.y)) as i32));
    lumps
}

//! A flat sprite in three dimensions: thrown onto its tile's shape, with an upright card for whatever sticks out of that.
//! From the angle that it was drawn at, it looks as it was drawn.

use glam::{IVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use loftworks_assets::{Art, LevelHeight, Model, Sprite};
use loftworks_voxel::{Orient, Shape};

use super::quad::{Quad, in_scene, shape_faces};
use crate::export::zoom_for;

pub(super) struct ThrownSprite {
    /// The sprite, and beside it those of its pixels that miss the shape.
    pub picture: RgbaImage,
    /// With texels within that picture.
    pub quads: Vec<Quad>,
}

impl ThrownSprite {
    /// `shape` is the tile's, unturned.
    pub fn new(art: &Art, shape: Shape, orient: Orient, level: LevelHeight) -> Self {
        let zoom = i32::from(zoom_for(art.cell_width()));
        let sprite = art.sprite_at(orient, zoom as u8, level);
        let per_voxel_up = level.rise(zoom) as f32 / Model::SIZE.z as f32;
        // Room for the whole cell, so that no face reaches into a neighbour on the texture.
        let low = sprite.offset().min(IVec2::new(0, Sprite::ORIGIN.y * zoom - level.rise(zoom))) - 1;
        let size = (sprite.offset() + sprite.size()).max(Sprite::SIZE * zoom) + 1 - low;
        let origin = (Sprite::ORIGIN * zoom - low).as_vec2();
        let pixel = |at: Vec3| {
            origin + Vec2::new(at.x - at.y, (at.x + at.y) / 2.0) * zoom as f32 - Vec2::Y * at.z * per_voxel_up
        };

        let mut quads = Vec::new();
        for face in shape_faces(orient.shape(shape)) {
            quads.push(Quad::of(
                &face,
                Model::BLOCK,
                face.corners().map(|(at, _)| pixel((at * Model::BLOCK).as_vec3())),
            ));
        }
        let mut picture = RgbaImage::new(2 * size.x as u32, size.y as u32);
        let mut lowest_missed = None;
        for (index, &colour) in (0..).zip(sprite.to_rgba().as_chunks::<4>().0).filter(|(_, colour)| colour[3] > 0) {
            let at = sprite.offset() - low + IVec2::new(index % sprite.size().x, index / sprite.size().x);
            picture.put_pixel(at.x as u32, at.y as u32, Rgba(colour));
            if !quads.iter().any(|quad| covers(quad.texels, at.as_vec2() + 0.5)) {
                picture.put_pixel((size.x + at.x) as u32, at.y as u32, Rgba(colour));
                lowest_missed = Some(at.y + 1);
            }
        }
        if let Some(bottom) = lowest_missed {
            // It stands on the cell's diagonal, or as much nearer as keeps it above the floor.
            let diagonal = (2.0 * (bottom as f32 - origin.y) / zoom as f32 + 2.0).max(Model::SIZE.x as f32);
            let voxel = |texel: Vec2| {
                let across = (texel.x - origin.x) / zoom as f32;
                let up = (origin.y + diagonal / 2.0 * zoom as f32 - texel.y) / per_voxel_up;
                in_scene(Vec3::new((diagonal + across) / 2.0, (diagonal - across) / 2.0, up))
            };
            let texels = [[0, 0], [0, bottom], [size.x, bottom], [size.x, 0]].map(|texel| IVec2::from(texel).as_vec2());
            let normal = Vec3::new(1.0, 0.0, 1.0).normalize();
            let card = Quad {
                corners: texels.map(voxel),
                normal,
                texels: texels.map(|texel| texel + Vec2::X * size.x as f32),
            };
            quads.extend([card, card.reversed()]);
        }
        Self { picture, quads }
    }
}

/// Whether a point lies within four corners, whichever way round they go.
fn covers(corners: [Vec2; 4], point: Vec2) -> bool {
    let sides = [0, 1, 2, 3].map(|index| (corners[(index + 1) % 4] - corners[index]).perp_dot(point - corners[index]));
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

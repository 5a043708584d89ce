//! The colours of every face, one pixel to a voxel, packed into one picture.

use glam::IVec2;
use image::{Rgba, RgbaImage};
use loftworks_assets::Model;

use super::faces::Face;

pub(super) struct Texture {
    pub picture: RgbaImage,
    /// For each model, where each of its faces starts.
    pub corners: Vec<Vec<IVec2>>,
}

impl Texture {
    /// Faces go on shelves, tallest first.
    pub fn new(models: &[(&Model, Vec<Face>)]) -> Self {
        let numbered = models.iter().enumerate();
        let mut order: Vec<(usize, usize)> =
            numbered.flat_map(|(model, (_, faces))| (0..faces.len()).map(move |face| (model, face))).collect();
        let face = |&(model, face): &(usize, usize)| models[model].1[face];
        order.sort_by_key(|one| -face(one).size.y);
        let area: u32 = order.iter().map(|one| face(one).size.element_product() as u32).sum();
        let width = area.isqrt().next_power_of_two().max(32) as i32;
        let mut corners: Vec<Vec<IVec2>> = models.iter().map(|(_, faces)| vec![IVec2::ZERO; faces.len()]).collect();
        let (mut next, mut bottom) = (IVec2::ZERO, 1);
        for one in &order {
            let size = face(one).size;
            if next.x + size.x > width {
                next = IVec2::new(0, bottom);
            }
            corners[one.0][one.1] = next;
            (next.x, bottom) = (next.x + size.x, bottom.max(next.y + size.y));
        }
        let mut picture = RgbaImage::new(width as u32, (bottom as u32).next_power_of_two());
        for one in &order {
            let (face, corner) = (face(one), corners[one.0][one.1]);
            for offset in (0..face.size.y).flat_map(|y| (0..face.size.x).map(move |x| IVec2::new(x, y))) {
                let [red, green, blue] = models[one.0].0.colour(face.voxel_at(offset)).unwrap_or_default();
                let pixel = (corner + offset).as_uvec2();
                picture.put_pixel(pixel.x, pixel.y, Rgba([red, green, blue, u8::MAX]));
            }
        }
        Self { picture, corners }
    }
}

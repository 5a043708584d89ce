//! The colours of every face, one pixel to a voxel, packed into one picture.

use glam::IVec2;
use image::{Rgba, RgbaImage};
use loftworks_assets::Model;

use super::faces::MergedFace;

/// A tile's voxels and their outer faces.
pub(super) struct TileSurface<'a> {
    pub model: &'a Model,
    pub faces: Vec<MergedFace>,
}

pub(super) struct FaceTexture {
    pub picture: RgbaImage,
    /// For each surface, where each of its faces starts.
    pub corners: Vec<Vec<IVec2>>,
}

impl FaceTexture {
    pub fn new(surfaces: &[TileSurface<'_>]) -> Self {
        let (corners, size) = pack(surfaces);
        let mut picture = RgbaImage::new(size.x as u32, (size.y as u32).next_power_of_two());
        for (surface, corners) in surfaces.iter().zip(&corners) {
            for (face, &corner) in surface.faces.iter().zip(corners) {
                paint(&mut picture, corner, face, surface.model);
            }
        }
        Self { picture, corners }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.picture.width() as i32, self.picture.height() as i32)
    }
}

/// Puts the faces in rows, tallest first. Returns their corners, and the size that holds them all.
fn pack(surfaces: &[TileSurface<'_>]) -> (Vec<Vec<IVec2>>, IVec2) {
    let mut order = Vec::new();
    let mut area = 0;
    for (surface_index, surface) in surfaces.iter().enumerate() {
        for (face_index, face) in surface.faces.iter().enumerate() {
            order.push((surface_index, face_index));
            area += face.size.element_product() as u32;
        }
    }
    order.sort_by_key(|&(surface, face)| -surfaces[surface].faces[face].size.y);
    let width = area.isqrt().next_power_of_two().max(32) as i32;
    let mut corners: Vec<Vec<IVec2>> = surfaces.iter().map(|one| vec![IVec2::ZERO; one.faces.len()]).collect();
    let mut next = IVec2::ZERO;
    let mut bottom = 1;
    for (surface, face) in order {
        let size = surfaces[surface].faces[face].size;
        if next.x + size.x > width {
            next = IVec2::new(0, bottom);
        }
        corners[surface][face] = next;
        next.x += size.x;
        bottom = bottom.max(next.y + size.y);
    }
    (corners, IVec2::new(width, bottom))
}

fn paint(picture: &mut RgbaImage, corner: IVec2, face: &MergedFace, model: &Model) {
    for y in 0..face.size.y {
        for x in 0..face.size.x {
            let [red, green, blue] = model.colour(face.voxel_at(IVec2::new(x, y))).unwrap_or_default();
            picture.put_pixel((corner.x + x) as u32, (corner.y + y) as u32, Rgba([red, green, blue, u8::MAX]));
        }
    }
}

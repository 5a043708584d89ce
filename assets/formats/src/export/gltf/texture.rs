//! Some tiles' art as rectangles, with one picture of all their colours and one of those that glow.

use glam::{IVec2, IVec3, Vec2};
use image::{Rgba, RgbaImage, imageops};
use loftworks_assets::progress::TaskSteps;
use loftworks_assets::{Art, LevelHeight, Model};
use loftworks_voxel::{Orient, Shape};
use rayon::prelude::*;

use super::faces::{MergedFace, merged_faces};
use super::flat::ThrownSprite;
use super::quad::Quad;
use crate::export::{ExportError, MAX_TEXTURE_SIDE, packing};

/// In one file. They take 640 MB of it.
pub(super) const MAX_FACES: usize = 1 << 22;
/// How many tiles' faces are found between two checks of that limit.
const BATCH: usize = 64;
/// How far, in pixels, a face's texture coordinates keep from its neighbours'.
const INSET: f32 = 0.02;

/// A tile's art. Only a flat sprite is turned here, since it may be another picture then.
#[derive(Clone, Copy)]
pub(super) struct WantedArt<'a> {
    pub art: &'a Art,
    pub shape: Shape,
    pub orient: Orient,
}

enum Surface<'a> {
    Voxels(&'a Model, Vec<MergedFace>),
    Flat(ThrownSprite),
}

impl<'a> Surface<'a> {
    fn new(&WantedArt { art, shape, orient }: &WantedArt<'a>, level: LevelHeight) -> Self {
        if art.is_only_flat() {
            return Self::Flat(ThrownSprite::new(art, shape, orient, level));
        }
        let model = art.model();
        Self::Voxels(model, merged_faces(Model::SIZE, |voxel| model.colour(voxel).is_some()))
    }

    /// The pieces of the texture that it needs.
    fn patches(&self) -> Vec<IVec2> {
        match self {
            Self::Voxels(_, faces) => faces.iter().map(|face| face.size).collect(),
            Self::Flat(sprite) => vec![glam::UVec2::from(sprite.picture.dimensions()).as_ivec2()],
        }
    }
}

pub(super) struct FaceTexture {
    pub colours: RgbaImage,
    /// Black but for what glows. None if nothing does.
    pub glow: Option<RgbaImage>,
    /// Whether any face can be seen through.
    pub has_holes: bool,
}

impl FaceTexture {
    /// With the rectangles of each art.
    pub fn new(wanted: &[WantedArt<'_>], level: LevelHeight) -> Result<(Self, Vec<Vec<Quad>>), ExportError> {
        let mut surfaces: Vec<Surface<'_>> = Vec::new();
        let mut sizes = Vec::new();
        let steps = TaskSteps::of("Making the meshes", wanted.len());
        for batch in wanted.chunks(BATCH) {
            let first = surfaces.len();
            surfaces.par_extend(batch.par_iter().inspect(|_| steps.take()).map(|wanted| Surface::new(wanted, level)));
            sizes.extend(surfaces[first..].iter().flat_map(Surface::patches));
            if sizes.len() > MAX_FACES {
                return Err(ExportError::TooManyFaces { limit: MAX_FACES });
            }
        }
        let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
        let widest = sizes.iter().map(|size| size.x as u64).fold(32, u64::max);
        let width = area.isqrt().max(widest).next_power_of_two() as i32;
        let (corners, height) = packing::in_rows(&sizes, width, i32::MAX);
        let size = IVec2::new(width, (height as u32).next_power_of_two() as i32);
        if size.max_element() > MAX_TEXTURE_SIDE {
            return Err(ExportError::AtlasTooLarge { size, limit: MAX_TEXTURE_SIDE });
        }

        let mut texture = Self { colours: RgbaImage::new(size.x as u32, size.y as u32), glow: None, has_holes: false };
        let mut corners = corners.into_iter();
        let quads = surfaces.iter().map(|surface| texture.paint(surface, &mut corners)).collect();
        Ok((texture, quads))
    }

    pub fn size(&self) -> IVec2 {
        glam::UVec2::from(self.colours.dimensions()).as_ivec2()
    }

    fn paint(&mut self, surface: &Surface<'_>, corners: &mut impl Iterator<Item = IVec2>) -> Vec<Quad> {
        match surface {
            Surface::Voxels(model, faces) => {
                faces.iter().zip(corners).map(|(face, corner)| self.paint_face(model, face, corner)).collect()
            }
            Surface::Flat(sprite) => {
                let corner = corners.next().unwrap_or_default();
                imageops::replace(&mut self.colours, &sprite.picture, corner.x.into(), corner.y.into());
                self.has_holes = true;
                sprite
                    .quads
                    .iter()
                    .map(|&quad| Quad { texels: quad.texels.map(|texel| texel + corner.as_vec2()), ..quad })
                    .collect()
            }
        }
    }

    fn paint_face(&mut self, model: &Model, face: &MergedFace, corner: IVec2) -> Quad {
        let (width, height) = self.colours.dimensions();
        for offset in (0..face.size.y).flat_map(|y| (0..face.size.x).map(move |x| IVec2::new(x, y))) {
            let voxel = face.voxel_at(offset);
            let [red, green, blue] = model.colour(voxel).unwrap_or_default();
            let colour = Rgba([red, green, blue, u8::MAX]);
            let at = (corner + offset).as_uvec2();
            self.colours.put_pixel(at.x, at.y, colour);
            if model.glows(voxel) {
                self.glow
                    .get_or_insert_with(|| RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, u8::MAX])))
                    .put_pixel(at.x, at.y, colour);
            }
        }
        let inside = |offset: IVec2| offset.as_vec2().clamp(Vec2::splat(INSET), face.size.as_vec2() - INSET);
        Quad::of(face, IVec3::ONE, face.corners().map(|(_, offset)| corner.as_vec2() + inside(offset)))
    }
}

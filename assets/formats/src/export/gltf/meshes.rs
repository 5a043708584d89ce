//! A mesh of each tile's art, and one of each shape that stops shots.

use std::collections::BTreeMap;

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use loftworks_assets::Model;
use loftworks_voxel::{Map, Medium, Shape, Tile, TileId};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::buffer::GltfBuffer;
use super::faces::{MergedFace, merged_faces};
use super::in_scene;
use super::texture::{FaceTexture, TileSurface};
use crate::export::{ExportError, MapWithArt};

const ART_MATERIAL: usize = 0;
const COLLISION_MATERIAL: usize = 1;
/// How far, in pixels, a face's texture coordinates keep from its neighbours'.
const INSET: f32 = 0.02;
/// Among all the tiles. They take 640 MB of the file.
const MAX_FACES: usize = 1 << 22;
/// How many tiles' faces are found between two checks of that limit.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct GltfMeshes {
    pub buffer: GltfBuffer,
    pub list: Vec<Value>,
    /// Positions in the list. Whatever has no voxels has no mesh.
    of_tile: BTreeMap<TileId, usize>,
    of_shape: BTreeMap<Shape, usize>,
}

impl GltfMeshes {
    /// The meshes, and the picture of their colours.
    pub fn new(source: &MapWithArt<'_>) -> Result<(Self, FaceTexture), ExportError> {
        let tiles: Vec<TileId> = source.used_tiles().into_iter().collect();
        let surfaces = surfaces(source, &tiles)?;
        let texture = FaceTexture::new(&surfaces);
        let mut meshes = Self::default();
        for (index, surface) in surfaces.iter().enumerate().filter(|(_, surface)| !surface.faces.is_empty()) {
            let faces = surface.faces.iter().zip(&texture.corners[index]);
            let texels = faces.flat_map(|(face, &corner)| texels(face, corner, texture.size())).collect();
            let mesh = meshes.add(&source.map.tiles()[tiles[index]].name, &surface.faces, IVec3::ONE, Some(texels));
            meshes.of_tile.insert(tiles[index], mesh);
        }
        meshes.add_shapes(source.map);
        Ok((meshes, texture))
    }

    pub fn art(&self, tile: TileId) -> Option<usize> {
        self.of_tile.get(&tile).copied()
    }

    pub fn collision(&self, tile: &Tile) -> Option<usize> {
        if tile.stops(Medium::Shot) { self.of_shape.get(&tile.shape).copied() } else { None }
    }

    fn add_shapes(&mut self, map: &Map) {
        let extent = Model::SIZE / Model::BLOCK;
        for (_, part) in map.parts() {
            let tile = &map.tiles()[part.tile];
            let shape = tile.shape;
            if tile.stops(Medium::Shot) && !shape.is_empty() && !self.of_shape.contains_key(&shape) {
                let is_solid = |voxel: IVec3| voxel.as_uvec3().cmplt(extent.as_uvec3()).all() && shape.contains(voxel);
                let name = format!("shape {:016x}", shape.bits());
                let mesh = self.add(&name, &merged_faces(extent, is_solid), Model::BLOCK, None);
                self.of_shape.insert(shape, mesh);
            }
        }
    }

    /// `step` is the art voxels in each of the faces' own.
    fn add(&mut self, name: &str, faces: &[MergedFace], step: IVec3, texels: Option<Vec<Vec2>>) -> usize {
        let positions: Vec<Vec3> =
            faces.iter().flat_map(MergedFace::corners).map(|(at, _)| in_scene(at * step)).collect();
        let normals: Vec<Vec3> = faces.iter().flat_map(|face| [face.normal.as_vec3().xzy(); 4]).collect();
        let mut attributes =
            json!({ "POSITION": self.buffer.triples(&positions), "NORMAL": self.buffer.triples(&normals) });
        if let Some(texels) = &texels {
            attributes["TEXCOORD_0"] = self.buffer.pairs(texels).into();
        }
        let material = if texels.is_some() { ART_MATERIAL } else { COLLISION_MATERIAL };
        let indices = self.buffer.rectangles(faces.len());
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": material });
        self.list.push(json!({ "name": name, "primitives": [primitive] }));
        self.list.len() - 1
    }
}

fn surfaces<'a>(source: &'a MapWithArt<'_>, tiles: &[TileId]) -> Result<Vec<TileSurface<'a>>, ExportError> {
    let surface = |&tile: &TileId| {
        let model = source.art(tile).model();
        TileSurface { model, faces: merged_faces(Model::SIZE, |voxel| model.colour(voxel).is_some()) }
    };
    let mut surfaces = Vec::new();
    for batch in tiles.chunks(BATCH) {
        surfaces.par_extend(batch.par_iter().map(surface));
        if surfaces.iter().map(|surface| surface.faces.len()).sum::<usize>() > MAX_FACES {
            return Err(ExportError::TooManyFaces { limit: MAX_FACES });
        }
    }
    Ok(surfaces)
}

/// The texture coordinates of a face whose colours start at `corner`.
fn texels(face: &MergedFace, corner: IVec2, texture_size: IVec2) -> [Vec2; 4] {
    face.corners().map(|(_, offset)| {
        let inside = offset.as_vec2().clamp(Vec2::splat(INSET), face.size.as_vec2() - INSET);
        (corner.as_vec2() + inside) / texture_size.as_vec2()
    })
}

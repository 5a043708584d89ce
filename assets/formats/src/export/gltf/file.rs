//! A `.glb` file in the making: its meshes, its two materials, and in the end its nodes.

use std::io::Write;

use glam::{Vec2, Vec3};
use loftworks_assets::Model;
use loftworks_voxel::Shape;
use serde::Serialize;
use serde_json::{Value, json};

use super::buffer::GltfBuffer;
use super::quad::{Quad, shape_faces};
use super::texture::FaceTexture;
use crate::export::ExportError;
use crate::export::encode::{encode, write_png};

const NEAREST: u32 = 9728;
const CLAMP: u32 = 33071;
/// The file's header and that of its JSON chunk.
const HEADER_BYTES: usize = 20;
const CHUNK_HEADER_BYTES: usize = 8;
const ART_MATERIAL: usize = 0;
const COLLISION_MATERIAL: usize = 1;

pub(super) struct GltfFile {
    buffer: GltfBuffer,
    meshes: Vec<Value>,
    images: Vec<Value>,
    material: Value,
    texture_size: Vec2,
}

#[derive(Serialize)]
struct GltfDocument<'a, N> {
    #[serde(flatten)]
    rest: Value,
    nodes: &'a N,
}

pub(super) fn shape_quads(shape: Shape) -> Vec<Quad> {
    shape_faces(shape).iter().map(|face| Quad::of(face, Model::BLOCK, [Vec2::ZERO; 4])).collect()
}

impl GltfFile {
    pub fn new(texture: FaceTexture) -> Result<Self, ExportError> {
        let mut buffer = GltfBuffer::default();
        let mut images = Vec::new();
        for picture in [&texture.colours].into_iter().chain(&texture.glow) {
            let view = buffer.view(encode(|out| write_png(out, texture.size(), [picture]))?);
            images.push(json!({ "bufferView": view, "mimeType": "image/png" }));
        }
        let mut material = json!({ "name": "Art", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } });
        if texture.glow.is_some() {
            material["emissiveTexture"] = json!({ "index": 1 });
            material["emissiveFactor"] = json!([1, 1, 1]);
        }
        if texture.has_holes {
            material["alphaMode"] = "MASK".into();
        }
        Ok(Self { buffer, meshes: Vec::new(), images, material, texture_size: texture.size().as_vec2() })
    }

    /// None for no rectangles, since glTF allows no empty mesh.
    pub fn add_art(&mut self, name: &str, quads: &[Quad]) -> Option<usize> {
        self.add(name, quads, ART_MATERIAL)
    }

    /// The same, but clear.
    pub fn add_collider(&mut self, name: &str, quads: &[Quad]) -> Option<usize> {
        self.add(name, quads, COLLISION_MATERIAL)
    }

    fn add(&mut self, name: &str, quads: &[Quad], material: usize) -> Option<usize> {
        if quads.is_empty() {
            return None;
        }
        let positions: Vec<Vec3> = quads.iter().flat_map(|quad| quad.corners).collect();
        let normals: Vec<Vec3> = quads.iter().flat_map(|quad| [quad.normal; 4]).collect();
        let mut attributes =
            json!({ "POSITION": self.buffer.triples(&positions), "NORMAL": self.buffer.triples(&normals) });
        if material == ART_MATERIAL {
            let texels: Vec<Vec2> =
                quads.iter().flat_map(|quad| quad.texels).map(|texel| texel / self.texture_size).collect();
            attributes["TEXCOORD_0"] = self.buffer.pairs(&texels).into();
        }
        let primitive =
            json!({ "attributes": attributes, "indices": self.buffer.rectangles(quads.len()), "material": material });
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        Some(self.meshes.len() - 1)
    }

    /// A header, a chunk of JSON and a binary chunk. It is put together here, since `gltf` would copy the JSON.
    pub fn finish(self, nodes: &impl Serialize, root: u32) -> Result<Vec<u8>, ExportError> {
        let binary = self.buffer.bytes;
        let textures: Vec<Value> =
            (0..self.images.len()).map(|image| json!({ "sampler": 0, "source": image })).collect();
        let mut rest = json!({
            "asset": { "version": "2.0", "generator": "Loftworks" },
            "scene": 0,
            "scenes": [{ "nodes": [root] }],
            "materials": [self.material, { "name": "Collision", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0] } }],
            "textures": textures,
            "samplers": [{ "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": CLAMP, "wrapT": CLAMP }],
            "images": self.images,
            "buffers": [{ "byteLength": binary.len() }],
            "bufferViews": self.buffer.views,
        });
        // glTF allows no empty list.
        if !self.meshes.is_empty() {
            rest["meshes"] = self.meshes.into();
            rest["accessors"] = self.buffer.accessors.into();
        }
        let document = GltfDocument { rest, nodes };
        let word = |number: usize| (number as u32).to_le_bytes();
        let mut bytes = encode(|out| {
            out.write_all(&[0; HEADER_BYTES])?;
            serde_json::to_writer(&mut *out, &document)?;
            while !out.length().is_multiple_of(4) {
                out.write_all(b" ")?;
            }
            out.write_all([word(binary.len()), *b"BIN\0"].as_flattened())?;
            out.write_all(&binary)
        })?;
        let json_length = bytes.len() - HEADER_BYTES - CHUNK_HEADER_BYTES - binary.len();
        let header = [*b"glTF", word(2), word(bytes.len()), word(json_length), *b"JSON"];
        bytes[..HEADER_BYTES].copy_from_slice(header.as_flattened());
        Ok(bytes)
    }
}

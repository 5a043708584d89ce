//! A `.glb` scene in which every part is an instance of its tile's mesh. x runs east, y up and z south,
//! and a cell is 1 wide and 1.5 high.

mod buffer;
mod faces;
mod meshes;
mod nodes;
mod texture;

use std::io::Write;
use std::path::Path;

use glam::{IVec3, Vec3, Vec3Swizzles};
use loftworks_assets::Model;
use serde::Serialize;
use serde_json::{Value, json};

use self::meshes::GltfMeshes;
use self::nodes::GltfNodes;
use super::encode::{encode, write_png};
use super::{ExportError, Exported, MapWithArt};

/// The keys of the tile fields that it writes. Foliage has no collision mesh.
pub(super) const FIELDS: &[&str] = &["shape", "art", "slot", "foliage", "properties"];

const NEAREST: u32 = 9728;
const CLAMP: u32 = 33071;
/// The file's header and that of its JSON chunk.
const HEADER_BYTES: usize = 20;
const CHUNK_HEADER_BYTES: usize = 8;

#[derive(Serialize)]
struct GltfDocument<'a> {
    #[serde(flatten)]
    rest: Value,
    nodes: GltfNodes<'a>,
}

/// An art voxel's corner, from the middle of its cell's floor.
fn in_scene(voxel: IVec3) -> Vec3 {
    (voxel - Model::SIZE.with_z(0) / 2).as_vec3().xzy() / Model::SIZE.x as f32
}

pub(super) fn export(source: &MapWithArt<'_>, path: &Path) -> Result<Exported, ExportError> {
    let (mut meshes, texture) = GltfMeshes::new(source)?;
    let image = meshes.buffer.view(encode(|out| write_png(out, texture.size(), [&texture.picture]))?);
    drop(texture);
    meshes.buffer.bytes.shrink_to_fit();
    let nodes = GltfNodes::new(source.map, &meshes);
    let mut rest = json!({
        "asset": { "version": "2.0", "generator": "Loftworks" },
        "scene": 0,
        "scenes": [{ "nodes": [nodes.last()] }],
        "materials": [
            { "name": "Art", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } },
            { "name": "Collision", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0] } },
        ],
        "textures": [{ "sampler": 0, "source": 0 }],
        "samplers": [{ "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": CLAMP, "wrapT": CLAMP }],
        "images": [{ "bufferView": image, "mimeType": "image/png" }],
        "buffers": [{ "byteLength": meshes.buffer.bytes.len() }],
        "bufferViews": meshes.buffer.views,
    });
    // glTF allows no empty list.
    if !meshes.list.is_empty() {
        rest["meshes"] = meshes.list.clone().into();
        rest["accessors"] = meshes.buffer.accessors.clone().into();
    }
    let bytes = glb(&GltfDocument { rest, nodes }, &meshes.buffer.bytes)?;
    Ok(Exported::of([(path.to_owned(), bytes)]))
}

/// A header, a chunk of JSON and a binary chunk. It is put together here, since `gltf` would copy the JSON.
fn glb(document: &GltfDocument<'_>, binary: &[u8]) -> Result<Vec<u8>, ExportError> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let mut bytes = encode(|out| {
        out.write_all(&[0; HEADER_BYTES])?;
        serde_json::to_writer(&mut *out, document)?;
        while !out.length().is_multiple_of(4) {
            out.write_all(b" ")?;
        }
        out.write_all([word(binary.len()), *b"BIN\0"].as_flattened())?;
        out.write_all(binary)
    })?;
    let json_length = bytes.len() - HEADER_BYTES - CHUNK_HEADER_BYTES - binary.len();
    let header = [*b"glTF", word(2), word(bytes.len()), word(json_length), *b"JSON"];
    bytes[..HEADER_BYTES].copy_from_slice(header.as_flattened());
    Ok(bytes)
}

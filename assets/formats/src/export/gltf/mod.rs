//! A `.glb` scene in which every part is an instance of its tile's mesh. x runs east, y up and z south,
//! and a cell is 1 wide and 1.5 high.

mod buffer;
mod faces;
mod texture;

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use glam::{IVec2, IVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use gltf::binary::{Glb, Header};
use loftworks_assets::{Error, Model};
use loftworks_voxel::{Cell, Medium, Orient, Shape, TileId};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use self::buffer::Buffer;
use self::faces::{Face, merged_faces};
use self::texture::Texture;
use super::{Exported, Subject, cannot_encode, to_png};

const ART_MATERIAL: usize = 0;
const COLLISION_MATERIAL: usize = 1;
const NEAREST: u32 = 9728;
const CLAMP: u32 = 33071;
/// How far, in pixels, a face's texture coordinates keep from its neighbours'.
const INSET: f32 = 0.02;

#[derive(Default, Serialize)]
struct Node {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Value::is_null")]
    extras: Value,
}

impl Node {
    fn at(name: String, cell: Cell, orient: Orient) -> Self {
        let turn = Quat::from_rotation_y(-FRAC_PI_2 * f32::from(orient.quarters()));
        Self {
            name,
            translation: Some((in_scene(cell.vector() * Model::SIZE) + Vec3::new(1.0, 0.0, 1.0)).into()),
            rotation: (orient.quarters() != 0).then(|| turn.into()),
            scale: orient.mirrored().then_some([-1.0, 1.0, 1.0]),
            ..Self::default()
        }
    }
}

/// An art voxel's corner, from the middle of its cell's floor.
fn in_scene(voxel: IVec3) -> Vec3 {
    (voxel - Model::SIZE.with_z(0) / 2).as_vec3().xzy() / Model::SIZE.x as f32
}

#[derive(Default)]
struct Document {
    buffer: Buffer,
    meshes: Vec<Value>,
    nodes: Vec<Node>,
}

#[derive(Serialize)]
struct Root {
    #[serde(flatten)]
    rest: Value,
    nodes: Vec<Node>,
}

impl Document {
    fn node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn group(&mut self, name: String, children: Vec<usize>) -> Option<usize> {
        (!children.is_empty()).then(|| self.node(Node { name, children, ..Node::default() }))
    }

    /// `step` is the art voxels in each of the faces' own. None if there are no faces.
    fn mesh(&mut self, name: &str, faces: &[Face], step: IVec3, texels: Option<Vec<Vec2>>) -> Option<usize> {
        faces.first()?;
        let positions: Vec<Vec3> = faces.iter().flat_map(Face::corners).map(|(at, _)| in_scene(at * step)).collect();
        let normals: Vec<Vec3> = faces.iter().flat_map(|face| [face.normal.as_vec3().xzy(); 4]).collect();
        let mut attributes =
            json!({ "POSITION": self.buffer.triples(&positions), "NORMAL": self.buffer.triples(&normals) });
        if let Some(texels) = &texels {
            attributes["TEXCOORD_0"] = self.buffer.pairs(texels).into();
        }
        let material = if texels.is_some() { ART_MATERIAL } else { COLLISION_MATERIAL };
        let indices = self.buffer.rectangles(faces.len());
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": material });
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        Some(self.meshes.len() - 1)
    }

    /// The mesh of each tile that has any voxels, and the picture of their colours.
    fn art_meshes(&mut self, subject: Subject<'_>, tiles: &BTreeSet<TileId>) -> (BTreeMap<TileId, usize>, Texture) {
        let surface = |&tile: &TileId| {
            let model = subject.art(tile).model();
            (model, merged_faces(Model::SIZE, |voxel| model.colour(voxel).is_some()))
        };
        let models: Vec<_> = tiles.par_iter().map(surface).collect();
        let texture = Texture::new(&models);
        let size = Vec2::new(texture.picture.width() as f32, texture.picture.height() as f32);
        let texels = |(face, &corner): (&Face, &IVec2)| {
            let inward = |offset: IVec2| offset.as_vec2().clamp(Vec2::splat(INSET), face.size.as_vec2() - INSET);
            face.corners().map(|(_, offset)| (corner.as_vec2() + inward(offset)) / size)
        };
        let mut meshes = BTreeMap::new();
        for ((&id, (_, faces)), corners) in tiles.iter().zip(&models).zip(&texture.corners) {
            let texels = faces.iter().zip(corners).flat_map(texels).collect();
            meshes.extend(
                self.mesh(&subject.map.tiles()[id].name, faces, IVec3::ONE, Some(texels)).map(|mesh| (id, mesh)),
            );
        }
        (meshes, texture)
    }

    fn collision_mesh(&mut self, shape: Shape) -> Option<usize> {
        let extent = Model::SIZE / Model::BLOCK;
        let is_solid = |voxel: IVec3| voxel.as_uvec3().cmplt(extent.as_uvec3()).all() && shape.contains(voxel);
        self.mesh(&format!("shape {:016x}", shape.bits()), &merged_faces(extent, is_solid), Model::BLOCK, None)
    }
}

pub(super) fn export(subject: Subject<'_>, path: &Path) -> Result<Exported, Error> {
    let (map, mut document) = (subject.map, Document::default());
    let (art, texture) = document.art_meshes(subject, &subject.used().into_iter().map(|(tile, _)| tile).collect());
    let mut solids: BTreeMap<Shape, Option<usize>> = BTreeMap::new();
    let mut levels = vec![[Vec::new(), Vec::new()]; map.size().levels() as usize];
    for (place, part) in map.parts() {
        let (tile, [shown, solid]) = (&map.tiles()[part.tile], &mut levels[place.cell.z as usize]);
        let name = format!("{} {} {} {} {}", tile.name, place.cell.x, place.cell.y, place.cell.z, place.slot);
        if let Some(&mesh) = art.get(&part.tile) {
            shown.push(document.node(Node { mesh: Some(mesh), ..Node::at(name.clone(), place.cell, part.orient) }));
        }
        let mesh = tile
            .stops(Medium::Shot)
            .then(|| *solids.entry(tile.shape).or_insert_with(|| document.collision_mesh(tile.shape)));
        if let Some(mesh @ Some(_)) = mesh {
            // Godot turns a node with this suffix into a static body.
            solid.push(document.node(Node { mesh, ..Node::at(format!("{name}-colonly"), place.cell, part.orient) }));
        }
    }
    let mut groups = Vec::new();
    for (level, [shown, solid]) in levels.into_iter().enumerate() {
        groups.extend(document.group(format!("Level {level}"), shown));
        groups.extend(document.group(format!("Level {level} collision"), solid));
    }
    let marker = |marker: &loftworks_voxel::Marker| {
        let extras = json!({ "marker": marker.kind.name(), "cell": marker.cell.vector().to_array() });
        document.node(Node { extras, ..Node::at(marker.kind.name().into(), marker.cell, Orient::IDENTITY) })
    };
    let markers = map.markers.iter().map(marker).collect();
    groups.extend(document.group("Markers".into(), markers));
    let name =
        map.origin.as_ref().map_or_else(|| "Map".into(), |origin| format!("{} {}", origin.location, origin.seed));
    let root = document.node(Node { name, children: groups, ..Node::default() });
    let image = document.buffer.view(to_png(&texture.picture)?);
    Ok(Exported::of([(path.to_owned(), document.into_glb(root, image)?)]))
}

impl Document {
    fn into_glb(self, root: usize, image: usize) -> Result<Vec<u8>, Error> {
        let Buffer { bytes, views, accessors } = self.buffer;
        let mut rest = json!({
            "asset": { "version": "2.0", "generator": "Loftworks" },
            "scene": 0,
            "scenes": [{ "nodes": [root] }],
            "materials": [
                { "name": "Art", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } },
                { "name": "Collision", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0] } },
            ],
            "textures": [{ "sampler": 0, "source": 0 }],
            "samplers": [{ "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": CLAMP, "wrapT": CLAMP }],
            "images": [{ "bufferView": image, "mimeType": "image/png" }],
            "buffers": [{ "byteLength": bytes.len() }],
            "bufferViews": views,
        });
        // glTF allows no empty list.
        if !self.meshes.is_empty() {
            (rest["meshes"], rest["accessors"]) = (self.meshes.into(), accessors.into());
        }
        let json = serde_json::to_vec(&Root { rest, nodes: self.nodes }).map_err(cannot_encode)?;
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        Glb { header, json: json.into(), bin: Some(bytes.into()) }.to_vec().map_err(cannot_encode)
    }
}

//! A node for each part of a map, for a game that breaks them. They are made as they are written, so no list of them is held.

use std::collections::BTreeMap;

use loftworks_voxel::{Map, Medium, Orient, Part, Shape, TileId};
use serde_json::json;

use super::file::{GltfFile, shape_quads};
use super::merged::TurnedArts;
use super::nodes::{GltfNode, GltfNodes, clockwise};
use super::quad::middle_of;

pub(super) struct PartNodes<'a> {
    map: &'a Map,
    /// Each mesh, with the quarter turns that its node has. Engines mishandle a negative scale, so a mirror image is a mesh.
    arts: BTreeMap<(TileId, Orient), (usize, u8)>,
    colliders: BTreeMap<Shape, usize>,
}

impl<'a> PartNodes<'a> {
    pub fn new(map: &'a Map, turned: &TurnedArts, file: &mut GltfFile) -> Self {
        let mut parts = Self { map, arts: BTreeMap::new(), colliders: BTreeMap::new() };
        let mut meshes = BTreeMap::new();
        for (&(id, orient), art) in turned {
            let tile = &map.tiles()[id];
            let quarters = if art.model.is_some() { orient.quarters() } else { 0 };
            let back = Orient::turn((4 - quarters) % 4);
            let mesh = meshes.entry((id, orient.then(back))).or_insert_with(|| {
                file.add_art(&tile.name, &Vec::from_iter(art.quads.iter().map(|quad| quad.turned(back))))
            });
            if let Some(mesh) = *mesh {
                parts.arts.insert((id, orient), (mesh, quarters));
            }
            let shape = orient.shape(tile.shape);
            if tile.stops(Medium::Shot)
                && !parts.colliders.contains_key(&shape)
                && let Some(mesh) = file.add_collider(&format!("shape {:016x}", shape.bits()), &shape_quads(shape))
            {
                parts.colliders.insert(shape, mesh);
            }
        }
        parts
    }

    fn collider(&self, part: Part) -> Option<usize> {
        let tile = &self.map.tiles()[part.tile];
        if !tile.stops(Medium::Shot) {
            return None;
        }
        self.colliders.get(&part.orient.shape(tile.shape)).copied()
    }

    /// Numbers them in the order in which they are written, and returns their groups.
    pub fn add_levels(self, nodes: &mut GltfNodes<'a>) -> Vec<u32> {
        let mut levels: Vec<[Vec<u32>; 2]> = vec![[Vec::new(), Vec::new()]; self.map.size().levels() as usize];
        let mut count = 0;
        for (place, part) in self.map.parts() {
            let [shown, solid] = &mut levels[place.cell.z as usize];
            if self.arts.contains_key(&(part.tile, part.orient)) {
                shown.push(count);
                count += 1;
            }
            if self.collider(part).is_some() {
                solid.push(count);
                count += 1;
            }
        }
        nodes.begin_with(self, count);
        (0..).zip(levels).flat_map(|(level, [shown, solid])| nodes.add_level(level, shown, solid)).collect()
    }

    pub fn nodes(&self) -> impl Iterator<Item = GltfNode> {
        self.map.parts().flat_map(|(place, part)| {
            let tile = &self.map.tiles()[part.tile];
            let name = format!("{} {} {} {} {}", tile.name, place.cell.x, place.cell.y, place.cell.z, place.slot);
            let mut extras = serde_json::Value::Null;
            if let Some(number) = self.map.group_number(place) {
                let group = &self.map.groups()[number];
                extras = json!({ "group": number, "group_name": group.name, "group_health": group.health });
            }
            if !tile.properties.is_empty() {
                extras["properties"] = json!(tile.properties);
            }
            let shown = self.arts.get(&(part.tile, part.orient)).map(|&(mesh, quarters)| GltfNode {
                rotation: clockwise(2 * quarters),
                ..GltfNode::of_mesh(name.clone(), mesh)
            });
            let solid = self.collider(part).map(|mesh| GltfNode::collider(&name, mesh));
            let translation = Some(middle_of(place.cell).into());
            [shown, solid].into_iter().flatten().map(move |node| GltfNode {
                translation,
                extras: extras.clone(),
                ..node
            })
        })
    }
}

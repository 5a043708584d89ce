//! The scene's nodes: the parts, a group for each level, the markers, the entities, and last the root. Parts' nodes are made as they
//! are written, so that no list of them is held.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Quat, Vec3};
use loftworks_assets::Model;
use loftworks_voxel::{Cell, Direction, Map, Orient};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::in_scene;
use super::meshes::GltfMeshes;
use crate::export::game::{GameEntity, GamePlaced};

#[derive(Default, Serialize)]
struct GltfNode {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Value::is_null")]
    extras: Value,
}

impl GltfNode {
    fn at(name: String, cell: Cell, orient: Orient) -> Self {
        let translation = in_scene(cell.vector() * Model::SIZE) + Vec3::new(1.0, 0.0, 1.0);
        let mut node = Self { name, translation: Some(translation.into()), ..Self::default() };
        if orient.quarters() != 0 {
            node.rotation = Some(Quat::from_rotation_y(-FRAC_PI_2 * f32::from(orient.quarters())).into());
        }
        if orient.mirrored() {
            node.scale = Some([-1.0, 1.0, 1.0]);
        }
        node
    }

    /// Its -z axis looks the way that it faces.
    fn facing(name: String, cell: Cell, facing: Direction, extras: Value) -> Self {
        let mut node = Self { extras, ..Self::at(name, cell, Orient::IDENTITY) };
        if facing != Direction::North {
            node.rotation = Some(Quat::from_rotation_y(-FRAC_PI_4 * f32::from(facing as u8)).into());
        }
        node
    }

    fn group(name: String, children: Vec<u32>) -> Self {
        Self { name, children, ..Self::default() }
    }
}

pub(super) struct GltfNodes<'a> {
    map: &'a Map,
    meshes: &'a GltfMeshes,
    /// How many nodes the parts make.
    part_nodes: u32,
    /// Those that follow them.
    others: Vec<GltfNode>,
}

impl<'a> GltfNodes<'a> {
    pub fn new(map: &'a Map, meshes: &'a GltfMeshes) -> Self {
        let mut nodes = Self { map, meshes, part_nodes: 0, others: Vec::new() };
        let mut groups = nodes.add_levels();
        if !map.markers.is_empty() {
            groups.push(nodes.add_markers());
        }
        if !map.entities().is_empty() {
            groups.push(nodes.add_entities());
        }
        let name = match &map.origin {
            Some(origin) => format!("{} {}", origin.location, origin.seed),
            None => "Map".to_owned(),
        };
        let mut root = GltfNode::group(name, groups);
        if !map.data_types().is_empty() {
            let placed: Vec<_> = map.placed_sections().iter().map(GamePlaced::new).collect();
            root.extras = json!({ "properties": map.properties(), "placed": placed, "types": map.data_types() });
        }
        nodes.add(root);
        nodes
    }

    /// The number of the newest node, which in the end is the root.
    pub fn last(&self) -> u32 {
        self.part_nodes + self.others.len() as u32 - 1
    }

    fn add(&mut self, node: GltfNode) -> u32 {
        self.others.push(node);
        self.last()
    }

    /// Numbers the parts' nodes in the order in which they are written, and returns their groups.
    fn add_levels(&mut self) -> Vec<u32> {
        let mut levels = vec![[Vec::new(), Vec::new()]; self.map.size().levels() as usize];
        for (place, part) in self.map.parts() {
            let [shown, solid] = &mut levels[place.cell.z as usize];
            if self.meshes.art(part.tile).is_some() {
                shown.push(self.part_nodes);
                self.part_nodes += 1;
            }
            if self.meshes.collision(&self.map.tiles()[part.tile]).is_some() {
                solid.push(self.part_nodes);
                self.part_nodes += 1;
            }
        }
        let mut groups = Vec::new();
        for (level, [shown, solid]) in levels.into_iter().enumerate() {
            if !shown.is_empty() {
                groups.push(self.add(GltfNode::group(format!("Level {level}"), shown)));
            }
            if !solid.is_empty() {
                groups.push(self.add(GltfNode::group(format!("Level {level} collision"), solid)));
            }
        }
        groups
    }

    /// Returns their group.
    fn add_markers(&mut self) -> u32 {
        let mut markers = Vec::new();
        for marker in &self.map.markers {
            let mut extras = json!({ "marker": marker.kind.name(), "cell": marker.cell.vector().to_array() });
            if let Some(facing) = marker.facing {
                extras["facing"] = facing.name().into();
            }
            let facing = marker.facing.unwrap_or(Direction::North);
            markers.push(self.add(GltfNode::facing(marker.kind.name().into(), marker.cell, facing, extras)));
        }
        self.add(GltfNode::group("Markers".into(), markers))
    }

    /// Returns their group.
    fn add_entities(&mut self) -> u32 {
        let mut entities = Vec::new();
        for entity in self.map.entities() {
            // The id comes last, so that no engine takes the end of a designer's name for an order.
            let name = format!("{} {}", entity.name.as_ref().unwrap_or(&entity.kind), entity.id.0);
            entities.push(self.add(GltfNode::facing(name, entity.at, entity.facing, json!(GameEntity::new(entity)))));
        }
        self.add(GltfNode::group("Entities".into(), entities))
    }
}

impl Serialize for GltfNodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for (place, part) in self.map.parts() {
            let tile = &self.map.tiles()[part.tile];
            let name = format!("{} {} {} {} {}", tile.name, place.cell.x, place.cell.y, place.cell.z, place.slot);
            let mut node = GltfNode::at(name, place.cell, part.orient);
            if let Some(number) = self.map.group_number(place) {
                let group = &self.map.groups()[number];
                node.extras = json!({ "group": number, "group_name": group.name, "group_health": group.health });
            }
            if !tile.properties.is_empty() {
                node.extras["properties"] = json!(tile.properties);
            }
            if let Some(mesh) = self.meshes.art(part.tile) {
                node.mesh = Some(mesh);
                list.serialize_element(&node)?;
            }
            if let Some(mesh) = self.meshes.collision(tile) {
                node.mesh = Some(mesh);
                // Godot turns a node with this suffix into a static body.
                node.name += "-colonly";
                list.serialize_element(&node)?;
            }
        }
        for node in &self.others {
            list.serialize_element(node)?;
        }
        list.end()
    }
}

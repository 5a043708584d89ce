//! A scene's nodes. Each comes after its children, so the root is last.

use std::f32::consts::FRAC_PI_4;

use glam::Quat;
use loftworks_voxel::{Cell, Direction, Map};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::parts::PartNodes;
use super::quad::middle_of;
use crate::export::game::{GameEntity, GamePlaced};

#[derive(Clone, Default, Serialize)]
pub(super) struct GltfNode {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub extras: Value,
}

/// The rotation of a node that is turned by some eighths, as seen from above. An unturned node has none.
pub(super) fn clockwise(eighths: u8) -> Option<[f32; 4]> {
    if eighths == 0 { None } else { Some(Quat::from_rotation_y(-FRAC_PI_4 * f32::from(eighths)).into()) }
}

impl GltfNode {
    pub fn of_mesh(name: String, mesh: usize) -> Self {
        Self { name, mesh: Some(mesh), ..Self::default() }
    }

    /// Godot turns a node with this suffix into a static body.
    pub fn collider(name: &str, mesh: usize) -> Self {
        Self::of_mesh(format!("{name}-colonly"), mesh)
    }

    pub fn group(name: String, children: Vec<u32>) -> Self {
        Self { name, children, ..Self::default() }
    }

    /// Its -z axis looks the way that it faces.
    fn facing(name: String, cell: Cell, facing: Direction, extras: Value) -> Self {
        let rotation = clockwise(facing as u8);
        Self { name, translation: Some(middle_of(cell).into()), rotation, extras, ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct GltfNodes<'a> {
    /// Those that come first, and how many they are.
    parts: Option<PartNodes<'a>>,
    part_count: u32,
    others: Vec<GltfNode>,
}

impl<'a> GltfNodes<'a> {
    pub fn begin_with(&mut self, parts: PartNodes<'a>, count: u32) {
        self.parts = Some(parts);
        self.part_count = count;
    }

    /// Returns its number.
    pub fn add(&mut self, node: GltfNode) -> u32 {
        self.others.push(node);
        self.part_count + self.others.len() as u32 - 1
    }

    /// Returns the groups of its art and of its colliders, if it has those.
    pub fn add_level(&mut self, level: i32, shown: Vec<u32>, solid: Vec<u32>) -> Vec<u32> {
        self.add_groups([(format!("Level {level}"), shown), (format!("Level {level} collision"), solid)])
    }

    /// Adds each that has children, and returns their numbers.
    fn add_groups(&mut self, groups: [(String, Vec<u32>); 2]) -> Vec<u32> {
        let mut numbers = Vec::new();
        for (name, children) in groups {
            if !children.is_empty() {
                numbers.push(self.add(GltfNode::group(name, children)));
            }
        }
        numbers
    }

    /// Adds a map's markers and entities beside some groups, and returns the root of them all.
    pub fn add_root(&mut self, map: &Map, mut groups: Vec<u32>) -> u32 {
        let mut markers = Vec::new();
        for marker in &map.markers {
            let mut extras = json!({ "marker": marker.kind.name(), "cell": marker.cell.vector().to_array() });
            if let Some(facing) = marker.facing {
                extras["facing"] = facing.name().into();
            }
            // Godot keeps no extras, so the name says it all again.
            let Cell { x, y, z } = marker.cell;
            let name = format!("{} {x} {y} {z} {}", marker.kind.name(), marker.facing.map_or("any", Direction::name));
            markers.push(self.add(GltfNode::facing(
                name,
                marker.cell,
                marker.facing.unwrap_or(Direction::North),
                extras,
            )));
        }
        let mut entities = Vec::new();
        for entity in map.entities() {
            // The id comes last, so that no engine takes the end of a designer's name for an order.
            let name = format!("{} {}", entity.name.as_ref().unwrap_or(&entity.kind), entity.id.0);
            entities.push(self.add(GltfNode::facing(name, entity.at, entity.facing, json!(GameEntity::new(entity)))));
        }
        groups.extend(self.add_groups([("Markers".to_owned(), markers), ("Entities".to_owned(), entities)]));
        let name =
            map.origin.as_ref().map_or("Map".to_owned(), |origin| format!("{} {}", origin.location, origin.seed));
        let mut root = GltfNode::group(name, groups);
        if !map.data_types().is_empty() {
            let placed: Vec<_> = map.placed_sections().iter().map(GamePlaced::new).collect();
            root.extras = json!({ "properties": map.properties(), "placed": placed, "types": map.data_types() });
        }
        self.add(root)
    }
}

impl Serialize for GltfNodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.parts.iter().flat_map(PartNodes::nodes).chain(self.others.iter().cloned()))
    }
}

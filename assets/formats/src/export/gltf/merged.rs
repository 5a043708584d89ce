//! A map as a few large meshes, of which each holds one level of a square of cells.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3Swizzles};
use loftworks_assets::Model;
use loftworks_voxel::{Cell, Map, Medium, Orient, Shape, TileId};

use super::file::{GltfFile, shape_quads};
use super::nodes::{GltfNode, GltfNodes};
use super::quad::{Quad, middle_of};
use crate::export::MapWithArt;

/// In cells. An engine leaves out the squares that are not in view.
const SQUARE: i32 = 32;

/// A tile as it is turned.
pub(super) struct TurnedArt {
    pub quads: Vec<Quad>,
    /// None for a sprite, which may be seen through.
    pub model: Option<Model>,
}

pub(super) type TurnedArts = BTreeMap<(TileId, Orient), TurnedArt>;

/// Whether a rectangle is on its cell's outside, with the ground or solid voxels against all of it.
fn is_hidden(quad: &Quad, cell: Cell, map: &Map, arts: &TurnedArts) -> bool {
    let way = quad.normal.xzy().as_ivec3();
    let corners = [0, 2].map(|corner| {
        (quad.corners[corner].xzy() * Model::SIZE.x as f32).round().as_ivec3() + Model::SIZE.with_z(0) / 2
    });
    let low = corners[0].min(corners[1]) + way.min(IVec3::ZERO) - way * Model::SIZE;
    let high = corners[0].max(corners[1]) + way.max(IVec3::ZERO) - way * Model::SIZE;
    if way == IVec3::ZERO || low.cmplt(IVec3::ZERO).any() || high.cmpgt(Model::SIZE).any() {
        return false;
    }
    let beyond = cell + way;
    let models = || map.tiles_in(beyond).filter_map(|(_, tile, orient)| arts[&(tile, orient)].model.as_ref());
    beyond.z < 0 || Model::voxels_between(low, high).all(|voxel| models().any(|model| model.colour(voxel).is_some()))
}

fn stopping_shape(map: &Map, cell: Cell) -> Shape {
    let stopping = map.tiles_in(cell).filter(|&(_, tile, _)| map.tiles()[tile].stops(Medium::Shot));
    stopping.fold(Shape::EMPTY, |all, (slot, ..)| all | map.shape(cell.at(slot)))
}

pub(super) fn add_levels(
    source: &MapWithArt<'_>,
    arts: &TurnedArts,
    file: &mut GltfFile,
    nodes: &mut GltfNodes<'_>,
) -> Vec<u32> {
    let map = source.map;
    let size = map.size();
    let mut shapes: BTreeMap<Shape, Vec<Quad>> = BTreeMap::new();
    let mut groups = Vec::new();
    for level in 0..size.levels() {
        let mut shown = Vec::new();
        let mut solid = Vec::new();
        let steps = |length: i32| (0..length).step_by(SQUARE as usize);
        for (left, top) in steps(size.depth()).flat_map(|top| steps(size.width()).map(move |left| (left, top))) {
            let mut art = Vec::new();
            let mut collider = Vec::new();
            for cell in (top..top + SQUARE).flat_map(|y| (left..left + SQUARE).map(move |x| Cell::new(x, y, level))) {
                let quads = map.tiles_in(cell).flat_map(|(_, tile, orient)| &arts[&(tile, orient)].quads);
                art.extend(
                    quads.filter(|quad| !is_hidden(quad, cell, map, arts)).map(|quad| quad.moved(middle_of(cell))),
                );
                let quads = shapes.entry(stopping_shape(map, cell)).or_insert_with_key(|&shape| shape_quads(shape));
                collider.extend(quads.iter().map(|quad| quad.moved(middle_of(cell))));
            }
            let name = format!("Cells {left} {top} {level}");
            if let Some(mesh) = file.add_art(&name, &art) {
                shown.push(nodes.add(GltfNode::of_mesh(name.clone(), mesh)));
            }
            let name = format!("{name} solid");
            if let Some(mesh) = file.add_collider(&name, &collider) {
                solid.push(nodes.add(GltfNode::collider(&name, mesh)));
            }
        }
        groups.extend(nodes.add_level(level, shown, solid));
    }
    groups
}

//! `.glb` files: a map as a scene, and a project's tiles as a library. A cell is 1 wide and 1.5 high.

mod buffer;
mod faces;
mod file;
mod flat;
mod merged;
mod nodes;
mod parts;
mod quad;
mod texture;

use std::collections::BTreeMap;
use std::path::Path;

use loftworks_assets::{Art, LevelHeight};
use loftworks_voxel::{Medium, Orient, Tile, TileId};
use serde_json::json;

use self::file::{GltfFile, shape_quads};
use self::merged::{TurnedArt, TurnedArts};
use self::nodes::{GltfNode, GltfNodes};
use self::parts::PartNodes;
use self::quad::Quad;
use self::texture::{FaceTexture, MAX_FACES, WantedArt};
use super::{ExportError, Exported, MapWithArt};

/// The keys of the tile fields that it writes. Foliage has no collision mesh.
pub(super) const FIELDS: &[&str] = &["shape", "art", "foliage"];
/// The same with a node for each part.
pub(super) const PART_FIELDS: &[&str] = &["shape", "art", "slot", "foliage", "properties"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meshes {
    Merged,
    OneForEachPart,
}

fn turned_arts(source: &MapWithArt<'_>) -> Result<(FaceTexture, TurnedArts), ExportError> {
    let drawn_as = |&(tile, orient): &(TileId, Orient)| {
        (tile, if source.art(tile).is_only_flat() { orient } else { Orient::IDENTITY })
    };
    let wanted: BTreeMap<_, _> = source
        .used
        .iter()
        .map(drawn_as)
        .map(|(tile, orient)| {
            ((tile, orient), WantedArt { art: source.art(tile), shape: source.map.tiles()[tile].shape, orient })
        })
        .collect();
    let (texture, quads) = FaceTexture::new(&Vec::from_iter(wanted.values().copied()), source.looks.level_height())?;
    let quads: BTreeMap<(TileId, Orient), Vec<Quad>> = wanted.keys().copied().zip(quads).collect();
    let mut arts = TurnedArts::new();
    for &(tile, orient) in &source.used {
        let art = source.art(tile);
        let own = &quads[&drawn_as(&(tile, orient))];
        let turned = if art.is_only_flat() {
            TurnedArt { quads: own.clone(), model: None }
        } else {
            let quads = own.iter().map(|quad| quad.turned(orient)).collect();
            TurnedArt { quads, model: Some(art.model().turned(orient)) }
        };
        arts.insert((tile, orient), turned);
    }
    Ok((texture, arts))
}

pub(super) fn export(source: &MapWithArt<'_>, path: &Path, meshes: Meshes) -> Result<Exported, ExportError> {
    let map = source.map;
    let (texture, arts) = turned_arts(source)?;
    let mut file = GltfFile::new(texture)?;
    let mut nodes = GltfNodes::default();
    let faces: usize = map.parts().map(|(_, part)| arts[&(part.tile, part.orient)].quads.len()).sum();
    let groups = if meshes == Meshes::Merged && faces <= MAX_FACES {
        merged::add_levels(source, &arts, &mut file, &mut nodes)
    } else {
        PartNodes::new(map, &arts, &mut file).add_levels(&mut nodes)
    };
    let root = nodes.add_root(map, groups);
    let mut exported = Exported::of([(path.to_owned(), file.finish(&nodes, root)?)]);
    if meshes == Meshes::Merged && faces > MAX_FACES {
        exported.notes.push(format!(
            "Merged, it would have over {MAX_FACES} faces, so each part is a node that shares its tile's mesh."
        ));
    }
    Ok(exported)
}

/// A node for each tile, called as that is, with its collider as a child.
pub(super) fn library(tiles: &[(&Tile, &Art)], level: LevelHeight) -> Result<Vec<u8>, ExportError> {
    let wanted: Vec<_> =
        tiles.iter().map(|&(tile, art)| WantedArt { art, shape: tile.shape, orient: Orient::IDENTITY }).collect();
    let (texture, quads) = FaceTexture::new(&wanted, level)?;
    let mut file = GltfFile::new(texture)?;
    let mut nodes = GltfNodes::default();
    let mut colliders = BTreeMap::new();
    let mut all = Vec::new();
    for (&(tile, _), quads) in tiles.iter().zip(&quads) {
        let shape = tile.shape;
        let collider = *colliders
            .entry(shape)
            .or_insert_with(|| file.add_collider(&format!("shape {:016x}", shape.bits()), &shape_quads(shape)));
        let mut node = GltfNode::group(tile.name.clone(), Vec::new());
        if let Some(mesh) = collider
            && tile.stops(Medium::Shot)
        {
            node.children.push(nodes.add(GltfNode::collider(&format!("{} solid", tile.name), mesh)));
        }
        node.mesh = file.add_art(&tile.name, quads);
        node.extras = json!({ "tile": tile.name });
        all.push(nodes.add(node));
    }
    let root = nodes.add(GltfNode::group("Tiles".into(), all));
    file.finish(&nodes, root)
}

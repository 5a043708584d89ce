//! The map as one MagicaVoxel scene, in models no larger than that program opens.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use color_quant::NeuQuant;
use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel};
use glam::IVec3;
use loftworks_assets::{Error, Model};
use loftworks_voxel::{Cell, Orient, TileId};
use rayon::prelude::*;

use super::{Exported, Subject, cannot_encode};

/// The cells in a model: 256 voxels a side at most.
const CHUNK: IVec3 = IVec3::new(16, 16, 10);
const COLOURS: usize = 255;
/// MagicaVoxel's world, in voxels a side.
const WORLD: i32 = 2000;
/// A gigabyte of file.
const MAX_VOXELS: usize = 1 << 28;

/// A part's voxels, each with its position in the palette.
type Painted = Vec<(IVec3, u8)>;

/// The colours themselves if they fit, and otherwise the best 255.
fn palette(colours: &BTreeSet<[u8; 3]>) -> (Vec<[u8; 3]>, HashMap<[u8; 3], u8>) {
    if colours.len() <= COLOURS {
        return (colours.iter().copied().collect(), colours.iter().copied().zip(0..=u8::MAX).collect());
    }
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
    // The network needs tens of thousands of samples to settle, however few the colours.
    let samples: Vec<u8> =
        colours.iter().cycle().take(colours.len().max(50_000)).flat_map(|&one| opaque(one)).collect();
    let network = NeuQuant::new(1, COLOURS, &samples);
    let positions = colours.iter().map(|&colour| (colour, network.index_of(&opaque(colour)) as u8)).collect();
    (network.color_map_rgb().as_chunks().0.to_vec(), positions)
}

pub(super) fn export(subject: Subject<'_>, path: &Path) -> Result<Exported, Error> {
    let (map, used) = (subject.map, subject.used());
    let turned = |&(tile, orient): &(TileId, Orient)| {
        ((tile, orient), subject.art(tile).model().turned(orient).voxels().collect::<Vec<_>>())
    };
    let models: BTreeMap<_, _> = used.par_iter().map(turned).collect();
    let total: usize = map.parts().map(|(_, part)| models[&(part.tile, part.orient)].len()).sum();
    if total > MAX_VOXELS {
        return Err(Error::Refused(format!(
            "the map has {total} voxels, and the limit is {MAX_VOXELS}: export a smaller one"
        )));
    }
    let mut colours = BTreeSet::new();
    colours.extend(models.values().flatten().map(|&(_, colour)| colour));
    let (palette, positions) = palette(&colours);
    let paint =
        |voxels: Vec<(IVec3, [u8; 3])>| voxels.into_iter().map(|(at, colour)| (at, positions[&colour])).collect();
    let painted: BTreeMap<_, Painted> = models.into_iter().map(|(key, voxels)| (key, paint(voxels))).collect();

    let extent = map.size().vector();
    let corners: Vec<IVec3> =
        map.size().cells().map(Cell::vector).filter(|&cell| cell % CHUNK == IVec3::ZERO).collect();
    let chunks =
        corners.par_iter().map(|&corner| (corner, chunk(subject, &painted, corner, CHUNK.min(extent - corner))));
    // A file needs one model, even if it is empty.
    let chunks: Vec<_> = chunks.filter(|(corner, model)| *corner == IVec3::ZERO || !model.voxels.is_empty()).collect();
    let mut palette: Vec<Color> = palette.into_iter().map(|[r, g, b]| Color { r, g, b, a: u8::MAX }).collect();
    palette.resize(COLOURS + 1, Color { r: 0, g: 0, b: 0, a: u8::MAX });
    let file = DotVoxData {
        version: 150,
        index_map: dot_vox::DEFAULT_INDEX_MAP.to_vec(),
        scenes: scene(&chunks, extent),
        models: chunks.into_iter().map(|(_, model)| model).collect(),
        palette,
        materials: Vec::new(),
        layers: vec![Layer { attributes: Dict::default() }],
    };
    let mut bytes = Vec::new();
    file.write_vox(&mut bytes).map_err(cannot_encode)?;
    let mut exported = Exported::of([(path.to_owned(), bytes)]);
    if colours.len() > COLOURS {
        exported.notes.push(format!("Its {} colours are reduced to MagicaVoxel's {COLOURS}.", colours.len()));
    }
    if (extent * Model::SIZE).max_element() > WORLD {
        exported.notes.push(format!("It is wider than MagicaVoxel's world of {WORLD} voxels, which will crop it."));
    }
    Ok(exported)
}

/// The file's y runs north.
fn chunk(
    subject: Subject<'_>,
    painted: &BTreeMap<(TileId, Orient), Painted>,
    corner: IVec3,
    cells: IVec3,
) -> dot_vox::Model {
    let (size, mut voxels) = (cells * Model::SIZE, Vec::new());
    // For each voxel of a cell, the last cell that filled it, so that overlapping parts write it once.
    let mut filled = vec![usize::MAX; Model::SIZE.element_product() as usize];
    let offsets =
        (0..cells.z).flat_map(|z| (0..cells.y).flat_map(move |y| (0..cells.x).map(move |x| IVec3::new(x, y, z))));
    for (number, offset) in offsets.enumerate() {
        let parts: Vec<_> = subject.map.tiles_in((corner + offset).into()).collect();
        for &(voxel, i) in parts.into_iter().rev().flat_map(|(_, tile, orient)| &painted[&(tile, orient)]) {
            let index = (voxel.z * Model::SIZE.y + voxel.y) * Model::SIZE.x + voxel.x;
            if std::mem::replace(&mut filled[index as usize], number) != number {
                let at = offset * Model::SIZE + voxel;
                voxels.push(dot_vox::Voxel { x: at.x as u8, y: (size.y - 1 - at.y) as u8, z: at.z as u8, i });
            }
        }
    }
    dot_vox::Model { size: dot_vox::Size { x: size.x as u32, y: size.y as u32, z: size.z as u32 }, voxels }
}

/// A root, a group, and a place and a shape for each model. The map is centred on the world's ground.
fn scene(chunks: &[(IVec3, dot_vox::Model)], extent: IVec3) -> Vec<SceneNode> {
    let transform = |frame: Dict, child: u32, layer_id: u32| SceneNode::Transform {
        attributes: Dict::default(),
        frames: vec![Frame::new(frame)],
        child,
        layer_id,
    };
    let children: Vec<u32> = (0..chunks.len() as u32).map(|index| 2 + 2 * index).collect();
    let group = SceneNode::Group { attributes: Dict::default(), children: children.clone() };
    let mut nodes = vec![transform(Dict::default(), 1, u32::MAX), group];
    for ((model_id, (corner, model)), node) in (0..).zip(chunks).zip(children) {
        let size = glam::UVec3::new(model.size.x, model.size.y, model.size.z).as_ivec3();
        let middle = corner * Model::SIZE + size / 2 - (extent * Model::SIZE).with_z(0) / 2;
        let place = Dict::from_iter([("_t".to_owned(), format!("{} {} {}", middle.x, -middle.y, middle.z))]);
        let models = vec![ShapeModel { model_id, attributes: Dict::default() }];
        nodes.extend([transform(place, node + 1, 0), SceneNode::Shape { attributes: Dict::default(), models }]);
    }
    nodes
}

//! The map as one MagicaVoxel scene, in models no larger than that program opens.
//!
//! The models are nearly all of the file, so they are written straight into it. `dot_vox`, which would hold them three
//! times over, writes the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use color_quant::NeuQuant;
use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, SceneNode, ShapeModel};
use glam::IVec3;
use loftworks_assets::Model;
use loftworks_assets::progress::TaskSteps;
use loftworks_voxel::{Map, Orient, TileId};
use rayon::prelude::*;

use super::{ExportError, Exported, MapWithArt};

/// The keys of the tile fields that it writes.
pub(super) const FIELDS: &[&str] = &["art"];

/// The cells in a model: 256 voxels a side at most.
const MODEL_CELLS: IVec3 = IVec3::new(16, 16, 10);
const COLOURS: usize = 255;
/// MagicaVoxel's world, in voxels a side.
const WORLD: i32 = 2000;
/// A gigabyte of file.
const MAX_VOXELS: usize = 1 << 28;
const VOXEL_BYTES: usize = 4;
/// The file's header and that of its `MAIN` chunk, which ends with the length of all that follows.
const HEADER_BYTES: usize = 20;
/// A model's `SIZE` chunk, and its `XYZI` chunk up to the first voxel.
const MODEL_HEADER_BYTES: usize = 40;

/// For each tile as it is turned, its voxels: x, y and z within the cell, and the number of the colour.
type PaintedTiles = BTreeMap<(TileId, Orient), Vec<[u8; VOXEL_BYTES]>>;

/// The cells that make one model.
#[derive(Clone, Copy)]
struct ModelCells {
    corner: IVec3,
    extent: IVec3,
}

impl ModelCells {
    /// Each cell from the corner, row by row and level by level.
    fn offsets(self) -> impl Iterator<Item = IVec3> {
        let IVec3 { x: width, y: depth, z: levels } = self.extent;
        (0..levels).flat_map(move |z| (0..depth).flat_map(move |y| (0..width).map(move |x| IVec3::new(x, y, z))))
    }
}

struct VoxPalette {
    colours: Vec<[u8; 3]>,
    /// For each colour of the art, the position of the one that stands for it.
    positions: HashMap<[u8; 3], u8>,
}

impl VoxPalette {
    /// The colours themselves if they fit, and otherwise the best 255.
    fn new(wanted: &BTreeSet<[u8; 3]>) -> Self {
        if wanted.len() <= COLOURS {
            let positions = wanted.iter().copied().zip(0..=u8::MAX).collect();
            return Self { colours: wanted.iter().copied().collect(), positions };
        }
        let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
        // The network needs tens of thousands of samples to settle, however few the colours.
        let samples: Vec<u8> =
            wanted.iter().cycle().take(wanted.len().max(50_000)).flat_map(|&one| opaque(one)).collect();
        let network = NeuQuant::new(1, COLOURS, &samples);
        let positions = wanted.iter().map(|&colour| (colour, network.index_of(&opaque(colour)) as u8)).collect();
        Self { colours: network.color_map_rgb().as_chunks().0.to_vec(), positions }
    }

    /// The file numbers its colours from 1.
    fn paint(&self, model: &Model) -> Vec<[u8; VOXEL_BYTES]> {
        let mut voxels = Vec::with_capacity(model.voxels().count());
        for (at, colour) in model.voxels() {
            voxels.push([at.x as u8, at.y as u8, at.z as u8, self.positions[&colour] + 1]);
        }
        voxels
    }
}

pub(super) fn export(source: &MapWithArt<'_>, path: &Path) -> Result<Exported, ExportError> {
    let tiles = source.used_tiles();
    let counts: BTreeMap<TileId, usize> =
        tiles.par_iter().map(|&tile| (tile, source.art(tile).model().voxels().count())).collect();
    let count: usize = source.map.parts().map(|(_, part)| counts[&part.tile]).sum();
    if count > MAX_VOXELS {
        return Err(ExportError::TooManyVoxels { count, limit: MAX_VOXELS });
    }
    let mut colours = BTreeSet::new();
    for &tile in &tiles {
        colours.extend(source.art(tile).model().voxels().map(|(_, colour)| colour));
    }
    let palette = VoxPalette::new(&colours);
    let paint = |&(tile, orient): &(TileId, Orient)| palette.paint(&source.art(tile).model().turned(orient));
    let painted: PaintedTiles = source.used.par_iter().map(|turned| (*turned, paint(turned))).collect();

    let mut exported = Exported::of([(path.to_owned(), file(source.map, &painted, &palette, count)?)]);
    if colours.len() > COLOURS {
        exported.notes.push(format!("Its {} colours are reduced to MagicaVoxel's {COLOURS}.", colours.len()));
    }
    if (source.map.size().vector() * Model::SIZE).max_element() > WORLD {
        exported.notes.push(format!("It is wider than MagicaVoxel's world of {WORLD} voxels, which will crop it."));
    }
    Ok(exported)
}

fn file(map: &Map, painted: &PaintedTiles, palette: &VoxPalette, most_voxels: usize) -> Result<Vec<u8>, ExportError> {
    let extent = map.size().vector();
    let all_models = models_covering(extent);
    let mut bytes =
        Vec::with_capacity(HEADER_BYTES + all_models.len() * MODEL_HEADER_BYTES + most_voxels * VOXEL_BYTES);
    bytes.resize(HEADER_BYTES, 0);
    let mut models = Vec::new();
    let steps = TaskSteps::of("Filling the models", all_models.len());
    for model in all_models {
        steps.take();
        let start = bytes.len();
        let count = write_model(&mut bytes, map, painted, model);
        // A file needs one model, even if it is empty.
        if count > 0 || model.corner == IVec3::ZERO {
            models.push(model);
        } else {
            bytes.truncate(start);
        }
    }

    let mut colours: Vec<Color> = palette.colours.iter().map(|&[r, g, b]| Color { r, g, b, a: u8::MAX }).collect();
    colours.resize(COLOURS + 1, Color { r: 0, g: 0, b: 0, a: u8::MAX });
    let without_models = DotVoxData {
        version: 150,
        index_map: dot_vox::DEFAULT_INDEX_MAP.to_vec(),
        scenes: scene(&models, extent),
        models: Vec::new(),
        palette: colours,
        materials: Vec::new(),
        layers: vec![Layer { attributes: Dict::default() }],
    };
    let mut rest = Vec::new();
    without_models.write_vox(&mut rest)?;
    let (header, after_models) = rest.split_at(HEADER_BYTES);
    bytes.reserve_exact(after_models.len());
    bytes.extend_from_slice(after_models);
    bytes[..HEADER_BYTES].copy_from_slice(header);
    let length = (bytes.len() - HEADER_BYTES) as u32;
    bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

fn models_covering(extent: IVec3) -> Vec<ModelCells> {
    let mut models = Vec::new();
    for y in (0..extent.y).step_by(MODEL_CELLS.y as usize) {
        for x in (0..extent.x).step_by(MODEL_CELLS.x as usize) {
            for z in (0..extent.z).step_by(MODEL_CELLS.z as usize) {
                let corner = IVec3::new(x, y, z);
                models.push(ModelCells { corner, extent: MODEL_CELLS.min(extent - corner) });
            }
        }
    }
    models
}

/// Appends a model's two chunks, and returns how many voxels it has. The file's y runs north.
fn write_model(bytes: &mut Vec<u8>, map: &Map, painted: &PaintedTiles, model: ModelCells) -> usize {
    let size = model.extent * Model::SIZE;
    let start = bytes.len();
    bytes.resize(start + MODEL_HEADER_BYTES, 0);
    // For each voxel of a cell, the last cell that filled it, so that overlapping parts write it once.
    let mut filled_by = vec![usize::MAX; Model::SIZE.element_product() as usize];
    for (cell_number, offset) in model.offsets().enumerate() {
        let parts: Vec<_> = map.tiles_in((model.corner + offset).into()).collect();
        let corner = offset * Model::SIZE;
        for (_, tile, orient) in parts.into_iter().rev() {
            for &[x, y, z, colour] in &painted[&(tile, orient)] {
                let voxel = IVec3::new(x.into(), y.into(), z.into());
                let index = ((voxel.z * Model::SIZE.y + voxel.y) * Model::SIZE.x + voxel.x) as usize;
                if filled_by[index] != cell_number {
                    filled_by[index] = cell_number;
                    let at = corner + voxel;
                    bytes.extend_from_slice(&[at.x as u8, (size.y - 1 - at.y) as u8, at.z as u8, colour]);
                }
            }
        }
    }
    let count = (bytes.len() - start - MODEL_HEADER_BYTES) / VOXEL_BYTES;
    // Each chunk starts with its name, its own length and its children's.
    let word = |number: usize| (number as u32).to_le_bytes();
    let [width, depth, height] = size.to_array().map(i32::to_le_bytes);
    let size_chunk = [*b"SIZE", word(12), word(0), width, depth, height];
    let voxel_chunk = [*b"XYZI", word(4 + count * VOXEL_BYTES), word(0), word(count)];
    let header = [size_chunk.as_flattened(), voxel_chunk.as_flattened()].concat();
    bytes[start..start + MODEL_HEADER_BYTES].copy_from_slice(&header);
    count
}

fn transform(frame: Dict, child: u32, layer_id: u32) -> SceneNode {
    SceneNode::Transform { attributes: Dict::default(), frames: vec![Frame::new(frame)], child, layer_id }
}

/// A root, a group, and a transform and a shape for each model. The map is centred on the world's ground.
fn scene(models: &[ModelCells], extent: IVec3) -> Vec<SceneNode> {
    let children = (0..models.len() as u32).map(|index| 2 + 2 * index).collect();
    let group = SceneNode::Group { attributes: Dict::default(), children };
    let mut nodes = vec![transform(Dict::default(), 1, u32::MAX), group];
    for (model_id, model) in (0..).zip(models) {
        let middle = model.corner * Model::SIZE + model.extent * Model::SIZE / 2 - (extent * Model::SIZE).with_z(0) / 2;
        let position = Dict::from_iter([("_t".to_owned(), format!("{} {} {}", middle.x, -middle.y, middle.z))]);
        let shape_node = nodes.len() as u32 + 1;
        nodes.push(transform(position, shape_node, 0));
        let shown = vec![ShapeModel { model_id, attributes: Dict::default() }];
        nodes.push(SceneNode::Shape { attributes: Dict::default(), models: shown });
    }
    nodes
}

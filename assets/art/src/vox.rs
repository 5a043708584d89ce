//! MagicaVoxel files: the visible objects of a scene, turned and placed as its graph says.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use dot_vox::{Dict, DotVoxData, SceneNode};
use glam::{IVec3, Vec3};

use super::model::{Model, Speck};
use crate::ArtError;

const MAX_OBJECTS: usize = 4096;
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: usize = 64;
const MAX_VOXELS: usize = 1 << 24;
const MAX_SIDE: u32 = 256;
const MAX_SHIFT: i32 = 100_000;

/// What a `.vox` file shows.
#[derive(Debug, Default)]
pub struct VoxScene {
    objects: Vec<VoxObject>,
    skipped: BTreeSet<String>,
    joined: OnceLock<VoxObject>,
}

/// One model where the scene puts it, or the whole scene as one.
#[derive(Debug, Default)]
pub struct VoxObject {
    name: Option<String>,
    /// The corners of the model's canvas, with y running south.
    canvas: [IVec3; 2],
    voxels: Vec<(IVec3, Speck)>,
    /// The positions in `voxels` of those in each cell.
    by_cell: OnceLock<BTreeMap<[i32; 3], Vec<u32>>>,
}

/// A turn, given as where each axis goes, and then a shift.
#[derive(Clone, Copy)]
struct NodeTransform {
    axes: [IVec3; 3],
    shift: IVec3,
}

impl NodeTransform {
    const IDENTITY: Self = Self { axes: IVec3::AXES, shift: IVec3::ZERO };

    fn turn(self, vector: IVec3) -> IVec3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    fn within(self, outer: Self) -> Self {
        Self { axes: self.axes.map(|axis| outer.turn(axis)), shift: outer.turn(self.shift) + outer.shift }
    }

    /// `_r` packs the column of the first two rows' entries in two bits each, and then three signs.
    fn read(frame: &Dict) -> Option<Self> {
        let packed: u8 = frame.get("_r").map_or(Some(4), |text| text.trim().parse().ok())?;
        let first = usize::from(packed & 3);
        let second = usize::from(packed >> 2 & 3);
        if first == second || first.max(second) == 3 {
            return None;
        }
        let third = 3 - first - second;
        let mut axes = [IVec3::ZERO; 3];
        for (row, column) in [first, second, third].into_iter().enumerate() {
            axes[column][row] = if packed >> (4 + row) & 1 == 1 { -1 } else { 1 };
        }
        let number = |word: &str| word.parse().ok().filter(|shift| (-MAX_SHIFT..=MAX_SHIFT).contains(shift));
        let words = frame.get("_t").map_or("0 0 0", String::as_str).split_whitespace();
        let shift: [i32; 3] = words.map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Self { axes, shift: shift.into() })
    }
}

fn damaged(cause: impl std::fmt::Display) -> ArtError {
    ArtError::BadVox(cause.to_string())
}

struct ChunkCounts {
    models: usize,
    nodes: usize,
}

/// How many models and scene nodes the file's chunks promise. The reader passes over a damaged chunk in silence,
/// and follows nested ones to any depth.
fn promised(bytes: &[u8]) -> Result<ChunkCounts, ArtError> {
    const FIRST_CHILD: usize = 20;
    if !bytes.starts_with(b"VOX ") {
        return Err(damaged("it does not start with `VOX `"));
    }
    let mut start = FIRST_CHILD;
    let mut counts = ChunkCounts { models: 0, nodes: 0 };
    while start < bytes.len() {
        let header = bytes[start..].as_chunks::<4>().0.first_chunk::<3>();
        let Some([id, length, [0, 0, 0, 0]]) = header else {
            return Err(damaged(format!("the chunk at byte {start} is damaged")));
        };
        match id {
            b"XYZI" => counts.models += 1,
            b"nTRN" | b"nGRP" | b"nSHP" => counts.nodes += 1,
            _ => {}
        }
        start = (start + 12).saturating_add(u32::from_le_bytes(*length) as usize);
    }
    if start > bytes.len() { Err(damaged("it is cut short")) } else { Ok(counts) }
}

struct SceneWalk<'a> {
    file: &'a DotVoxData,
    specks: Vec<Speck>,
    scene: VoxScene,
    nodes: usize,
    /// Hidden objects are kept, with no voxels, so that hiding one renumbers no other.
    is_hidden: bool,
    voxels: usize,
}

impl SceneWalk<'_> {
    fn visit(&mut self, node: u32, outer: NodeTransform, name: Option<&str>, depth: usize) -> Result<(), ArtError> {
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return Err(damaged(format!("its scene holds itself, or is past {MAX_DEPTH} levels or {MAX_NODES} nodes")));
        }
        let file = self.file;
        match file.scenes.get(node as usize).ok_or_else(|| damaged(format!("its scene has no node {node}")))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let name = attributes.get("_name").map(String::as_str).or(name);
                let was_hidden = self.is_hidden;
                if let Some(layer) = file.layers.get(*layer_id as usize)
                    && layer.hidden()
                {
                    let layer = layer.name().unwrap_or_else(|| layer_id.to_string());
                    self.scene.skipped.insert(format!("the hidden layer `{layer}`"));
                    self.is_hidden = true;
                } else if attributes.get("_hidden").is_some_and(|hidden| hidden == "1") {
                    self.scene.skipped.insert(format!("the hidden object `{}`", name.unwrap_or("unnamed")));
                    self.is_hidden = true;
                }
                self.note_frames(frames.len());
                let own =
                    frames.first().map_or(Some(NodeTransform::IDENTITY), |one| NodeTransform::read(&one.attributes));
                let own = own.ok_or_else(|| damaged(format!("node {node} has an impossible turn or position")))?;
                self.visit(*child, own.within(outer), name, depth + 1)?;
                self.is_hidden = was_hidden;
            }
            SceneNode::Group { children, .. } => {
                for &child in children {
                    self.visit(child, outer, name, depth + 1)?;
                }
            }
            SceneNode::Shape { models, .. } => {
                self.note_frames(models.len());
                if let Some(model) = models.first() {
                    self.place(model.model_id as usize, outer, name)?;
                }
            }
        }
        Ok(())
    }

    fn note_frames(&mut self, frames: usize) {
        if frames > 1 {
            self.scene.skipped.insert("animation frames after the first".to_owned());
        }
    }

    fn place(&mut self, index: usize, transform: NodeTransform, name: Option<&str>) -> Result<(), ArtError> {
        let model = self.file.models.get(index).ok_or_else(|| damaged(format!("it has no model {index}")))?;
        let size = glam::UVec3::new(model.size.x, model.size.y, model.size.z);
        if size.max_element() > MAX_SIDE {
            return Err(damaged(format!("model {index} is more than {MAX_SIDE} voxels a side")));
        }
        self.voxels += model.voxels.len();
        if self.voxels > MAX_VOXELS || self.scene.objects.len() == MAX_OBJECTS {
            return Err(ArtError::VoxTooLarge { objects: MAX_OBJECTS, voxels: MAX_VOXELS });
        }
        // A model turns about the voxel corner nearest below its middle, and the file's y runs north.
        let size = size.as_ivec3().max(IVec3::ONE);
        let placed = |voxel: IVec3| {
            let centre = transform.turn((voxel - size / 2) * 2 + 1) + transform.shift * 2;
            (centre * IVec3::new(1, -1, 1)).div_euclid(IVec3::splat(2))
        };
        let mut voxels = Vec::with_capacity(model.voxels.len());
        let shown: &[dot_vox::Voxel] = if self.is_hidden { &[] } else { &model.voxels };
        for voxel in shown {
            let position = IVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
            if let Some(&speck) = self.specks.get(usize::from(voxel.i))
                && position.cmplt(size).all()
            {
                voxels.push((placed(position), speck));
            } else {
                self.scene.skipped.insert(format!("voxels outside model {index}'s size or palette"));
            }
        }
        let corners = [placed(IVec3::ZERO), placed(size - 1)];
        let canvas = [corners[0].min(corners[1]), corners[0].max(corners[1]) + 1];
        self.scene.objects.push(VoxObject { name: name.map(str::to_owned), canvas, voxels, by_cell: OnceLock::new() });
        Ok(())
    }
}

impl VoxScene {
    /// Reads a `.vox` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ArtError> {
        let counts = promised(bytes)?;
        let file = dot_vox::load_bytes(bytes).map_err(damaged)?;
        if counts.models != file.models.len() || counts.nodes != file.scenes.len() {
            return Err(damaged("one of its models or scene nodes is damaged"));
        }
        let kind =
            |index: usize| file.materials.iter().find(|material| material.id as usize == index + 1)?.material_type();
        let speck = |(index, colour): (usize, &dot_vox::Color)| {
            Speck::new([colour.r, colour.g, colour.b], Vec3::ZERO, kind(index) == Some("_emit"))
        };
        let specks = file.palette.iter().take(256).enumerate().map(speck).collect();
        let mut walk = SceneWalk { file: &file, specks, scene: Self::default(), nodes: 0, is_hidden: false, voxels: 0 };
        if file.scenes.is_empty() {
            // Such models have no places, so they stand in a row on the ground.
            let mut east = 0;
            for (index, model) in file.models.iter().enumerate() {
                let [width, height] = [model.size.x, model.size.z].map(|side| side.min(MAX_SIDE) as i32);
                let shift = IVec3::new(east + width / 2, 0, height / 2);
                walk.place(index, NodeTransform { shift, ..NodeTransform::IDENTITY }, None)?;
                east += (width / Model::SIZE.x + 1) * Model::SIZE.x;
            }
        } else {
            walk.visit(0, NodeTransform::IDENTITY, None, 0)?;
        }
        let used: BTreeSet<u8> = file.models.iter().flat_map(|model| &model.voxels).map(|voxel| voxel.i).collect();
        if used.into_iter().any(|index| matches!(kind(index.into()), Some("_glass" | "_metal" | "_blend" | "_media"))) {
            walk.scene.skipped.insert("glass, metal and cloud materials, which are drawn as plain colours".into());
        }
        Ok(walk.scene)
    }

    /// In the scene's order. A hidden one has no voxels.
    pub fn objects(&self) -> &[VoxObject] {
        &self.objects
    }

    /// What the file holds that is not drawn.
    pub fn skipped(&self) -> impl Iterator<Item = &String> {
        self.skipped.iter()
    }

    /// All the objects as one.
    pub fn joined(&self) -> &VoxObject {
        self.joined.get_or_init(|| {
            let canvases = self.objects.iter().filter(|object| !object.voxels.is_empty()).map(|object| object.canvas);
            let canvas =
                canvases.reduce(|[low, high], [start, end]| [low.min(start), high.max(end)]).unwrap_or_default();
            let voxels = self.objects.iter().flat_map(|object| &object.voxels).copied().collect();
            VoxObject { canvas, voxels, ..VoxObject::default() }
        })
    }

    /// The word by which a recipe picks an object: its name if that is its own and one word, or else its number.
    pub fn handle(&self, index: usize) -> String {
        let name = self.objects.get(index).and_then(|object| object.name.as_deref());
        let is_plain = |mark: char| mark.is_alphanumeric() || matches!(mark, '_' | '-');
        let is_word = |name: &&str| name.starts_with(char::is_alphabetic) && name.chars().all(is_plain);
        let is_own = |name: &&str| self.objects.iter().filter(|other| other.name.as_deref() == Some(name)).count() == 1;
        name.filter(is_word).filter(is_own).map_or_else(|| (index + 1).to_string(), str::to_owned)
    }

    /// One cell's worth of an object, or of the whole scene.
    pub(super) fn cut(&self, handle: Option<&str>, cell: IVec3) -> Option<Model> {
        let Some(handle) = handle else { return Some(self.joined().cut(cell)) };
        let numbered = || self.objects.get(handle.parse::<usize>().ok()?.checked_sub(1)?);
        let object =
            numbered().or_else(|| self.objects.iter().find(|object| object.name.as_deref() == Some(handle)))?;
        Some(object.cut(cell))
    }
}

impl VoxObject {
    /// Its name in the scene.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The canvas's point that lies on the north-west corner of cell 0,0,0. A canvas smaller than a cell is
    /// centred, unless it is a thin wall, which goes against the north or west side.
    fn origin(&self) -> IVec3 {
        let size = self.canvas[1] - self.canvas[0];
        let is_wall = size.x.min(size.y) <= Model::BLOCK.x && size.x.max(size.y) >= Model::SIZE.x;
        let spare = (Model::SIZE - size).max(IVec3::ZERO).with_z(0);
        self.canvas[0] - if is_wall { IVec3::ZERO } else { spare / 2 }
    }

    /// What it has in each cell that it fills.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (IVec3, Model)> {
        self.sorted().keys().map(|&cell| (cell.into(), self.cut(cell.into())))
    }

    fn sorted(&self) -> &BTreeMap<[i32; 3], Vec<u32>> {
        self.by_cell.get_or_init(|| {
            let origin = self.origin();
            let mut cells = BTreeMap::<_, Vec<u32>>::new();
            for (index, (voxel, _)) in (0..).zip(&self.voxels) {
                cells.entry((voxel - origin).div_euclid(Model::SIZE).to_array()).or_default().push(index);
            }
            cells
        })
    }

    fn cut(&self, cell: IVec3) -> Model {
        let corner = self.origin() + cell * Model::SIZE;
        let mut model = Model::empty();
        for &index in self.sorted().get(&cell.to_array()).into_iter().flatten() {
            let (voxel, speck) = self.voxels[index as usize];
            model.set(voxel - corner, Some(speck));
        }
        model
    }
}

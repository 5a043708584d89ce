//! MagicaVoxel files: the visible objects of a scene, turned and placed as its graph says.

mod chunks;
mod object;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use dot_vox::{Dict, DotVoxData, SceneNode};
use glam::{IVec3, Vec3};

use self::chunks::{Chunks, Material};
pub use self::object::VoxObject;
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

/// The frame that some attributes are for.
fn frame_number(attributes: &Dict) -> u32 {
    attributes.get("_f").and_then(|frame| frame.trim().parse().ok()).unwrap_or(0)
}

/// That of a position in the palette.
fn material(file: &DotVoxData, chunks: &Chunks, index: usize) -> Material {
    let id = index as u32 + 1;
    let Some(material) = file.materials.iter().find(|material| material.id == id) else {
        return chunks.old_materials.get(&id).copied().unwrap_or(Material::Plain);
    };
    match material.material_type() {
        Some("_emit") if material.emission().or(material.weight()) != Some(0.0) => Material::Glows,
        Some("_blend") if material.emission().is_some_and(|strength| strength > 0.0) => Material::Glows,
        Some("_glass" | "_metal" | "_blend" | "_media") => Material::Undrawn,
        _ => Material::Plain,
    }
}

struct SceneWalk<'a> {
    file: &'a DotVoxData,
    chunks: &'a Chunks,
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
        let found = self.chunks.nodes.get(&node).and_then(|&at| file.scenes.get(at));
        match found.ok_or_else(|| damaged(format!("its scene has no node {node}")))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let name = attributes.get("_name").map(String::as_str).or(name);
                let was_hidden = self.is_hidden;
                if let Some(layer) = self.chunks.layers.get(layer_id).and_then(|&at| file.layers.get(at))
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
                let first = frames.iter().min_by_key(|frame| frame_number(&frame.attributes));
                let own = first.map_or(Some(NodeTransform::IDENTITY), |one| NodeTransform::read(&one.attributes));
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
                if let Some(model) = models.iter().min_by_key(|model| frame_number(&model.attributes)) {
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
        let is_later_frame = self.chunks.is_packed && self.file.scenes.is_empty() && index > 0;
        let name = name.map(str::to_owned);
        self.scene.objects.push(VoxObject { name, canvas, voxels, is_later_frame, ..VoxObject::default() });
        Ok(())
    }
}

impl VoxScene {
    /// Reads a `.vox` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ArtError> {
        let chunks = Chunks::read(bytes)?;
        let file = dot_vox::load_bytes(&chunks.readable).map_err(damaged)?;
        let counts = [chunks.models, chunks.nodes.len(), chunks.layers.len()];
        if counts != [file.models.len(), file.scenes.len(), file.layers.len()] {
            return Err(damaged("one of its models, layers or scene nodes is damaged"));
        }
        let speck = |(index, colour): (usize, &dot_vox::Color)| {
            Speck::new([colour.r, colour.g, colour.b], Vec3::ZERO, material(&file, &chunks, index) == Material::Glows)
        };
        let specks = file.palette.iter().take(256).enumerate().map(speck).collect();
        let mut walk = SceneWalk {
            file: &file,
            chunks: &chunks,
            specks,
            scene: Self::default(),
            nodes: 0,
            is_hidden: false,
            voxels: 0,
        };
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
        if used.into_iter().any(|index| material(&file, &chunks, index.into()) == Material::Undrawn) {
            walk.scene.skipped.insert("glass, metal and cloud materials, which are drawn as plain colours".into());
        }
        let later = walk.scene.objects.iter().filter(|object| object.is_later_frame).count();
        if later > 0 {
            walk.scene.skipped.insert(format!("animation frames after the first: {later}"));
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

    /// The position of the object that a recipe picks by a word.
    pub fn position(&self, handle: &str) -> Option<usize> {
        let number = handle.parse::<usize>().ok().filter(|number| (1..=self.objects.len()).contains(number));
        number.map(|number| number - 1).or_else(|| self.objects.iter().position(|object| object.name() == Some(handle)))
    }

    /// One cell's worth of an object, or of the whole scene.
    pub(super) fn cut(&self, handle: Option<&str>, cell: IVec3, shift: IVec3) -> Option<Model> {
        let object = match handle {
            Some(handle) => &self.objects[self.position(handle)?],
            None => self.joined(),
        };
        Some(object.cut(cell, shift))
    }
}

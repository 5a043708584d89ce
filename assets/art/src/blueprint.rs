//! A recipe with its names followed, and the model that it draws.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3};
use loftworks_voxel::{Orient, Slot};

use super::model::{Model, Speck};
use super::noise::{cloud, speck};
use super::paint::{Colour, Paint};
use super::recipe::{DrawStep, Mode, Recipe, StepKind};
use super::vox::VoxScene;
use super::{Sheet, Wear};

const MAX_DEPTH: usize = 12;
/// Enough for a step for each voxel of a cell, over a drawn model.
const MAX_STEPS: usize = 10_000;
/// The size of the lumps that `rough` makes, in voxels.
const LUMP: i32 = 3;

/// Where a used model's coordinates land in the tile's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Transform {
    orient: Orient,
    shift: IVec3,
}

impl Transform {
    fn outward(self, voxel: IVec3) -> IVec3 {
        self.orient.square(voxel, Model::SIZE.truncate()) + self.shift
    }

    fn inward(self, voxel: IVec3) -> IVec3 {
        self.orient.inverse().square(voxel - self.shift, Model::SIZE.truncate())
    }

    fn inverse(self) -> Self {
        Self { orient: self.orient.inverse(), shift: -self.orient.inverse().vector(self.shift) }
    }

    fn within(self, outer: Self) -> Self {
        Self { orient: self.orient.then(outer.orient), shift: outer.orient.vector(self.shift) + outer.shift }
    }
}

#[derive(Debug, PartialEq)]
enum Layer {
    DrawStep(DrawStep, Option<Arc<Paint>>, Transform),
    /// A used model is drawn apart, so that its cuts touch only itself.
    Group(Blueprint),
    /// The same, in the columns that are still empty.
    Under(Blueprint),
    Voxels(Model, Transform),
    Wear(Wear, Slot),
}

impl Layer {
    fn move_by(&mut self, outer: Transform) {
        match self {
            Self::DrawStep(_, _, transform) | Self::Voxels(_, transform) => *transform = transform.within(outer),
            Self::Wear(..) => {}
            Self::Group(group) | Self::Under(group) => {
                for layer in &mut group.0 {
                    layer.move_by(outer);
                }
            }
        }
    }
}

/// A recipe with its names followed.
#[derive(Debug, Default, PartialEq)]
pub struct Blueprint(Vec<Layer>);

/// What the names in a recipe lead to.
pub trait Supplies<'a> {
    /// The paint with a name.
    fn paint(&mut self, name: &str) -> Option<&'a Arc<Paint>>;
    /// The paint or colour that is used where a recipe comes to this one, which a theme may swap.
    fn repainted(&mut self, name: &str) -> String;
    /// The recipe of the model or tile with a name.
    fn recipe(&mut self, name: &str) -> Option<&'a Recipe>;
    /// A picture.
    fn sheet(&mut self, file: &str) -> Option<&'a Sheet>;
    /// A MagicaVoxel file.
    fn scene(&mut self, file: &str) -> Option<&'a VoxScene>;
}

/// Something that a recipe asks for and cannot have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecipeProblem {
    /// The name by which the recipe that holds it was used; none for the outermost.
    pub within: Option<String>,
    /// The step's line, from 0; none if the whole recipe is meant.
    pub row: Option<usize>,
    /// What it is.
    pub kind: RecipeProblemKind,
}

/// What a recipe asks for and cannot have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum RecipeProblemKind {
    #[error("there is no paint `{0}`")]
    NoPaint(String),
    #[error("there is no model or tile with art `{0}`")]
    NoRecipe(String),
    #[error("there is no .vox file `{0}`")]
    NoScene(String),
    #[error("{file} shows no object `{object}`")]
    NoObject { file: String, object: String, known: Vec<String> },
    #[error("this recipe uses itself, or comes to more than {MAX_STEPS} steps or {MAX_DEPTH} levels of `use`")]
    TooLarge,
}

/// A `use` step that is being followed.
struct Use<'a> {
    name: &'a str,
    swaps: &'a BTreeMap<String, String>,
}

struct Expansion<'a, 's> {
    supplies: &'s mut dyn Supplies<'a>,
    problems: Vec<RecipeProblem>,
    /// Outermost first.
    uses: Vec<Use<'a>>,
    steps: usize,
}

impl<'a> Expansion<'a, '_> {
    /// None if it grows past the limits.
    fn expand(&mut self, recipe: &'a Recipe, whole: Transform) -> Option<Blueprint> {
        let mut layers: Vec<Layer> = Vec::new();
        for (step, copy) in recipe.steps.iter().flat_map(|step| (0..step.repeat).map(move |copy| (step, copy))) {
            self.steps += 1;
            if self.steps > MAX_STEPS || self.uses.len() > MAX_DEPTH {
                return None;
            }
            let transform = Transform { orient: Orient::IDENTITY, shift: step.stride * copy }.within(whole);
            match &step.kind {
                StepKind::Draw { drawing, paint } => {
                    let paint = paint.as_ref().map(|name| self.paint(name, step.row));
                    let seed = drawing.seed.wrapping_add(copy as u32 * 101);
                    layers.push(Layer::DrawStep(DrawStep { seed, ..drawing.clone() }, paint, transform));
                }
                // What is turned is drawn again under a turned transform, which holds inside a `use` as well.
                StepKind::Turn(orient) => {
                    let turn = Transform { orient: *orient, shift: IVec3::ZERO };
                    let turn = whole.inverse().within(turn).within(whole);
                    for layer in &mut layers {
                        layer.move_by(turn);
                    }
                }
                StepKind::Vox { file, object, cell, shift } => {
                    match self.cut_vox(file, object.as_deref(), *cell, *shift) {
                        Ok(model) => layers.push(Layer::Voxels(model, transform)),
                        Err(kind) => self.report(step.row, kind),
                    }
                }
                StepKind::Use { name, orient, shift, swaps, is_under } => {
                    let Some(used) = self.supplies.recipe(name) else {
                        self.report(step.row, RecipeProblemKind::NoRecipe(name.clone()));
                        continue;
                    };
                    self.uses.push(Use { name, swaps });
                    let inner = Transform { orient: *orient, shift: *shift }.within(transform);
                    let group = self.expand(used, inner)?;
                    layers.push(if *is_under { Layer::Under(group) } else { Layer::Group(group) });
                    self.uses.pop();
                }
            }
        }
        Some(Blueprint(layers))
    }

    /// What a paint's name or a colour stands for, after the swaps of each `use` on the way here.
    fn paint(&mut self, written: &'a String, row: usize) -> Arc<Paint> {
        let name = self.uses.iter().rev().fold(written, |name, used| used.swaps.get(name).unwrap_or(name));
        let name = &self.supplies.repainted(name);
        if name.starts_with('#')
            && let Ok(colour) = Colour::try_from(name.clone())
        {
            return Arc::new(Paint::plain(colour));
        }
        if let Some(paint) = self.supplies.paint(name) {
            let Some(file) = paint.texture() else { return Arc::clone(paint) };
            // A picture that is missing is the paint's own problem.
            return Arc::new(
                self.supplies.sheet(file).map_or_else(Paint::placeholder, |sheet| paint.with_texture(sheet)),
            );
        }
        self.report(row, RecipeProblemKind::NoPaint(name.clone()));
        Arc::new(Paint::placeholder())
    }

    fn cut_vox(
        &mut self,
        file: &str,
        object: Option<&str>,
        cell: IVec3,
        shift: IVec3,
    ) -> Result<Model, RecipeProblemKind> {
        let scene = self.supplies.scene(file).ok_or_else(|| RecipeProblemKind::NoScene(file.to_owned()))?;
        scene.cut(object, cell, shift).ok_or_else(|| RecipeProblemKind::NoObject {
            file: file.to_owned(),
            object: object.unwrap_or_default().to_owned(),
            known: (0..scene.objects().len()).map(|index| scene.handle(index)).collect(),
        })
    }

    fn report(&mut self, row: usize, kind: RecipeProblemKind) {
        let within = self.uses.last().map(|used| used.name.to_owned());
        self.problems.push(RecipeProblem { within, row: Some(row), kind });
    }
}

impl Blueprint {
    /// Follows a recipe's names. What is missing is left out, or drawn in a colour that stands out.
    pub fn new<'a>(recipe: &'a Recipe, supplies: &mut dyn Supplies<'a>) -> (Self, Vec<RecipeProblem>) {
        let mut expansion = Expansion { supplies, problems: Vec::new(), uses: Vec::new(), steps: 0 };
        let blueprint = expansion.expand(recipe, Transform::default());
        let mut problems = expansion.problems;
        if blueprint.is_none() {
            problems.push(RecipeProblem { within: None, row: None, kind: RecipeProblemKind::TooLarge });
        }
        problems.dedup();
        (blueprint.unwrap_or_default(), problems)
    }

    /// The same, damaged as a tile in this slot would be.
    #[must_use]
    pub fn worn(mut self, wear: Wear, slot: Slot) -> Self {
        self.0.push(Layer::Wear(wear, slot));
        self
    }

    pub(crate) fn build(&self) -> Model {
        let mut model = Model::empty();
        for layer in &self.0 {
            match layer {
                Layer::DrawStep(drawing, paint, transform) => draw(&mut model, drawing, paint.as_deref(), *transform),
                Layer::Voxels(own, transform) => {
                    for (voxel, speck) in own.specks() {
                        model.set(transform.outward(voxel), Some(speck));
                    }
                }
                Layer::Wear(wear, slot) => model = model.worn(*wear, *slot),
                Layer::Under(group) => {
                    let taken: HashSet<IVec2> = model.specks().map(|(voxel, _)| voxel.truncate()).collect();
                    for (voxel, speck) in group.build().specks().filter(|(voxel, _)| !taken.contains(&voxel.truncate()))
                    {
                        model.set(voxel, Some(speck));
                    }
                }
                Layer::Group(group) => {
                    for (voxel, speck) in group.build().specks() {
                        model.set(voxel, Some(speck));
                    }
                }
            }
        }
        model
    }
}

fn draw(model: &mut Model, drawing: &DrawStep, paint: Option<&Paint>, transform: Transform) {
    let DrawStep { mode, ref solid, rough, ragged, fill, seed, finish } = *drawing;
    let reach = solid.overhang() + (rough + ragged) as i32;
    let corners = [solid.low - reach, solid.high - 1 + reach].map(|corner| transform.outward(corner));
    let mut low = corners[0].min(corners[1]);
    let mut high = corners[0].max(corners[1]) + 1;
    if mode == Mode::Keep {
        low = IVec3::ZERO;
        high = Model::SIZE;
    }
    for voxel in Model::voxels_between(low, high) {
        let own = transform.inward(voxel);
        let sample = solid.sample(own, seed);
        let lump = |at: IVec3, depth: f32| {
            if depth > 0.0 { (cloud(at, IVec3::splat(LUMP), seed ^ 7) - 0.5) * 2.0 * depth } else { 0.0 }
        };
        let lump = lump(own, rough) + lump(own.with_z(0), ragged);
        let inside = sample.depth + lump >= 0.0 && (fill >= 1.0 || speck(own, seed ^ 3) < fill);
        let painted = |normal| {
            paint.map(|paint| {
                Speck::new(paint.colour(sample.in_pattern, sample.height, seed, finish), normal, paint.glow)
            })
        };
        match (mode, inside, model.get(voxel)) {
            (Mode::Add, true, _) => model.set(voxel, painted(turn(transform.orient, sample.normal))),
            (Mode::Tint, true, Some(old)) => model.set(voxel, painted(old.normal())),
            (Mode::Cut, true, _) | (Mode::Keep, false, _) => model.set(voxel, None),
            _ => {}
        }
    }
}

fn turn(orient: Orient, normal: Vec3) -> Vec3 {
    orient.vector((normal * 1024.0).as_ivec3()).as_vec3() / 1024.0
}

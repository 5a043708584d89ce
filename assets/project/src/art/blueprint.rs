//! A recipe with its names followed, and the model that it draws.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec3, Vec3};
use loftworks_voxel::Orient;

use super::model::{Model, Speck};
use super::noise::{cloud, speck};
use super::paint::{Colour, Paint};
use super::recipe::{Action, Mode, Recipe, Stroke};
use super::workshop::{Ingredients, Workshop};
use crate::problem::{Fault, suggest};

const MAX_DEPTH: usize = 12;
/// Enough for a step for each voxel of a cell, over a drawn model.
const MAX_STROKES: usize = 10_000;
/// The size of the lumps that `rough` makes, in voxels.
const LUMP: i32 = 3;

/// Where a used model's coordinates land in the tile's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Frame {
    orient: Orient,
    shift: IVec3,
}

impl Frame {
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
    Stroke(Stroke, Option<Arc<Paint>>, Frame),
    /// A used model is drawn apart, so that its cuts touch only itself.
    Group(Blueprint),
    Voxels(Model, Frame),
}

impl Layer {
    fn move_by(&mut self, outer: Frame) {
        match self {
            Self::Stroke(_, _, frame) | Self::Voxels(_, frame) => *frame = frame.within(outer),
            Self::Group(group) => group.0.iter_mut().for_each(|layer| layer.move_by(outer)),
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Blueprint(Vec<Layer>);

struct Expansion<'a> {
    workshop: &'a Workshop,
    ingredients: Ingredients,
    faults: &'a mut Vec<Fault>,
    /// The paint swaps of each `use` on the way here, outermost first.
    swaps: Vec<&'a BTreeMap<String, String>>,
    steps: usize,
}

impl<'a> Expansion<'a> {
    /// None if it grows past the limits.
    fn expand(&mut self, recipe: &'a Recipe, whole: Frame) -> Option<Blueprint> {
        let mut layers = Vec::new();
        for (step, copy) in recipe.steps.iter().flat_map(|step| (0..step.repeat).map(move |copy| (step, copy))) {
            self.steps += 1;
            if self.steps > MAX_STROKES || self.swaps.len() > MAX_DEPTH {
                return None;
            }
            let frame = Frame { orient: Orient::IDENTITY, shift: step.stride * copy }.within(whole);
            let spot = || recipe.spot.row(step.row);
            match &step.action {
                Action::Draw { stroke, paint } => {
                    let paint = paint.as_ref().map(|name| {
                        let name = self.swaps.iter().rev().fold(name, |name, swaps| swaps.get(name).unwrap_or(name));
                        let plain = name.starts_with('#').then(|| Colour::try_from(name.clone()).ok()).flatten();
                        let named = || {
                            let paint = self.workshop.paints.resolve(name, spot, self.faults)?;
                            self.ingredients.paints.insert(name.clone(), Arc::clone(paint));
                            Some(Arc::clone(paint))
                        };
                        plain
                            .map(|colour| Arc::new(Paint::plain(colour)))
                            .or_else(named)
                            .unwrap_or_else(|| Arc::new(Paint::placeholder()))
                    });
                    layers.push(Layer::Stroke(
                        Stroke { seed: stroke.seed.wrapping_add(copy as u32 * 101), ..stroke.clone() },
                        paint,
                        frame,
                    ));
                }
                // What is turned is drawn again in a turned frame, which holds inside a `use` as well.
                Action::Turn(orient) => {
                    let turn = Frame { orient: *orient, shift: IVec3::ZERO };
                    let turn = whole.inverse().within(turn).within(whole);
                    layers.iter_mut().for_each(|layer: &mut Layer| layer.move_by(turn));
                }
                Action::Vox { file, object, cell } => {
                    let Some(scene) = self.workshop.scenes.resolve(file, spot, self.faults) else { continue };
                    self.ingredients.scenes.insert(file.clone(), Arc::clone(scene));
                    match scene.cut(object.as_deref(), *cell) {
                        Some(model) => layers.push(Layer::Voxels(model, frame)),
                        None => {
                            let object = object.as_deref().unwrap_or_default();
                            let known: Vec<_> = (0..scene.objects().len()).map(|index| scene.handle(index)).collect();
                            let help = suggest(object, known.iter().map(String::as_str));
                            self.faults.push(spot().error(format!("{file} shows no object `{object}`; {help}")));
                        }
                    }
                }
                Action::Use { name, orient, shift, swaps } => {
                    let Some(used) = self.workshop.recipes.resolve(name, spot, self.faults) else { continue };
                    self.ingredients.recipes.insert(name.clone(), Arc::clone(used));
                    self.swaps.push(swaps);
                    layers
                        .push(Layer::Group(self.expand(used, Frame { orient: *orient, shift: *shift }.within(frame))?));
                    self.swaps.pop();
                }
            }
        }
        Some(Blueprint(layers))
    }
}

impl Blueprint {
    pub(super) fn new(recipe: &Recipe, workshop: &Workshop, faults: &mut Vec<Fault>) -> (Self, Ingredients) {
        let mut expansion =
            Expansion { workshop, ingredients: Ingredients::default(), faults, swaps: Vec::new(), steps: 0 };
        let blueprint = expansion.expand(recipe, Frame::default()).unwrap_or_else(|| {
            expansion.faults.push(recipe.spot.error(format!(
                "this recipe uses itself, or comes to more than {MAX_STROKES} steps or {MAX_DEPTH} levels of `use`"
            )));
            Self::default()
        });
        (blueprint, expansion.ingredients)
    }

    pub fn build(&self) -> Model {
        let mut model = Model::empty();
        for layer in &self.0 {
            match layer {
                Layer::Stroke(stroke, paint, frame) => draw(&mut model, stroke, paint.as_deref(), *frame),
                Layer::Voxels(own, frame) => {
                    own.specks().for_each(|(voxel, speck)| model.set(frame.outward(voxel), Some(speck)));
                }
                Layer::Group(group) => group.build().specks().for_each(|(voxel, speck)| model.set(voxel, Some(speck))),
            }
        }
        model
    }
}

fn draw(model: &mut Model, stroke: &Stroke, paint: Option<&Paint>, frame: Frame) {
    let Stroke { mode, ref solid, rough, fill, seed, grain } = *stroke;
    let reach = solid.overhang() + rough as i32;
    let corners = [solid.low - reach, solid.high - 1 + reach].map(|corner| frame.outward(corner));
    let (low, high) = if mode == Mode::Keep {
        (IVec3::ZERO, Model::SIZE)
    } else {
        (corners[0].min(corners[1]), corners[0].max(corners[1]) + 1)
    };
    for voxel in Model::voxels_between(low, high) {
        let own = frame.inward(voxel);
        let sample = solid.sample(own, seed);
        let lump = if rough > 0.0 { (cloud(own, IVec3::splat(LUMP), seed ^ 7) - 0.5) * 2.0 * rough } else { 0.0 };
        let inside = sample.depth + lump >= 0.0 && (fill >= 1.0 || speck(own, seed ^ 3) < fill);
        let painted =
            |normal| paint.map(|paint| Speck::new(paint.colour(own, sample.height, seed, grain), normal, paint.glow));
        match (mode, inside, model.get(voxel)) {
            (Mode::Add, true, _) => model.set(voxel, painted(turn(frame.orient, sample.normal))),
            (Mode::Tint, true, Some(old)) => model.set(voxel, painted(old.normal())),
            (Mode::Cut, true, _) | (Mode::Keep, false, _) => model.set(voxel, None),
            _ => {}
        }
    }
}

fn turn(orient: Orient, normal: Vec3) -> Vec3 {
    orient.vector((normal * 1024.0).as_ivec3()).as_vec3() / 1024.0
}

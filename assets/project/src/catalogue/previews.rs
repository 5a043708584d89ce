//! Art for the editors: recipes that are still being typed, swatches, and a prefab as one model.

use std::collections::HashMap;
use std::ops::Range;

use glam::IVec3;
use loftworks_art::{Blueprint, Recipe, RecipeProblemKind, span_meant};
use loftworks_voxel::{Orient, Place};

use super::Catalogue;
use super::resolver::Resolver;
use crate::document::NameTable;
use crate::spelling::Speller;
use crate::{Art, Kind, Model, Subject};

/// What is wrong with some of a recipe's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecipeMistake {
    /// In bytes.
    pub span: Range<usize>,
    /// With what may have been meant.
    pub message: String,
}

/// The art of all a prefab's own parts, in voxels from its lowest north-west corner.
#[derive(Clone, Debug, Default)]
pub struct PrefabModel {
    /// Whole cells, with a level to spare on top.
    pub size: IVec3,
    /// Each with its colour, and the part that it is of.
    pub voxels: HashMap<IVec3, ([u8; 3], Place)>,
}

const LIT: [u8; 3] = [255, 196, 84];
const REMOVED: [u8; 3] = [255, 96, 88];

fn mixed(one: [u8; 3], other: [u8; 3]) -> [u8; 3] {
    std::array::from_fn(|channel| one[channel] / 2 + other[channel] / 2)
}

impl Catalogue {
    /// An entry's recipe as it would be drawn, if the text were its own.
    fn filled(&self, owner: &Subject, text: &str) -> String {
        let like = |tile: &&'_ std::sync::Arc<crate::document::Definition>| {
            self.index.get(Kind::Tile, tile.tile()?.like.as_ref()?)
        };
        let chain =
            std::iter::successors(self.index.exact(owner.kind, &owner.name), like).take(super::derived::MAX_LIKES);
        let family = chain.filter_map(|tile| tile.derivation.as_ref()?.member.as_ref()?.0.family()).next();
        family.map_or_else(|| text.to_owned(), |family| family.filled(text))
    }

    fn model_of(&self, recipe: &Recipe) -> Art {
        Art::from_blueprint(Blueprint::new(recipe, &mut Resolver::new(&self.index)).0)
    }

    /// What some text would draw as the recipe of a tile or a model. None if it does not read.
    #[doc(hidden)]
    pub fn preview(&self, owner: &Subject, text: &str) -> Option<Art> {
        Some(self.model_of(&Recipe::parse(&self.filled(owner, text)).ok()?))
    }

    /// The same with what one line draws lit, and what it removes in red. None if that is nothing.
    #[doc(hidden)]
    pub fn preview_of_step(&self, owner: &Subject, text: &str, row: usize) -> Option<Art> {
        let recipe = Recipe::parse(&self.filled(owner, text)).ok()?;
        let [before, after, whole] = [row, row + 1, usize::MAX].map(|row| self.model_of(&recipe.above(row)));
        let mut lit = whole.model().clone();
        let mut is_lit = false;
        for voxel in Model::voxels_between(IVec3::ZERO, Model::SIZE) {
            let colour = match (before.model().colour(voxel), after.model().colour(voxel)) {
                (old, new) if old == new => continue,
                (_, Some(new)) => mixed(new, LIT),
                (_, None) => REMOVED,
            };
            lit.light(voxel, colour);
            is_lit = true;
        }
        if is_lit { Some(Art::from_model(lit)) } else { None }
    }

    /// What is wrong with some text as the recipe of a tile or a model.
    #[doc(hidden)]
    pub fn recipe_mistakes(&self, owner: &Subject, text: &str) -> Vec<RecipeMistake> {
        let advice = |word: &str, known: Vec<&str>| {
            let known = Speller::new(known);
            format!("; {}", known.advice(known.nearest(word, None), None))
        };
        let recipe = match Recipe::parse(text).and_then(|_| Recipe::parse(&self.filled(owner, text))) {
            Ok(recipe) => recipe,
            Err(error) => {
                let advice = error.unknown.clone().map(|(word, known)| advice(&word, known)).unwrap_or_default();
                return vec![RecipeMistake { span: error.span(text), message: error.message + &advice }];
            }
        };
        let mut mistakes = Vec::new();
        for problem in Blueprint::new(&recipe, &mut Resolver::new(&self.index)).1 {
            let mut message = problem.kind.to_string();
            match &problem.kind {
                RecipeProblemKind::NoPaint(name) => message += &advice(name, self.index.choices(Kind::Paint.into())),
                RecipeProblemKind::NoRecipe(name) => message += &advice(name, self.index.choices(NameTable::Recipes)),
                _ => {}
            }
            mistakes.push(match (problem.within, problem.row) {
                (None, Some(row)) => RecipeMistake { span: span_meant(text, row, &message), message },
                (Some(used), _) => RecipeMistake { span: 0..0, message: format!("in `{used}`, {message}") },
                (None, None) => RecipeMistake { span: 0..0, message },
            });
        }
        mistakes
    }

    /// A paint or a colour on a wall, a floor and a slope.
    #[doc(hidden)]
    pub fn swatch(&self, paint: &str) -> Option<Art> {
        let steps = [
            "box 0..16 0..16 0..2 PAINT lay=flat",
            "box 0..16 0..3 0..24 PAINT lay=upright",
            "box 0..3 0..16 0..12 PAINT lay=upright",
        ];
        Some(self.model_of(&Recipe::parse(&steps.join("\n").replace("PAINT", paint)).ok()?))
    }

    /// The words that a recipe may have for a kind of thing.
    #[doc(hidden)]
    pub fn recipe_names(&self, kind: loftworks_art::WordKind) -> Vec<&str> {
        match kind {
            loftworks_art::WordKind::Paint => self.index.choices(Kind::Paint.into()),
            loftworks_art::WordKind::Model => self.index.choices(NameTable::Recipes),
            loftworks_art::WordKind::File => self.index.choices(NameTable::Scenes),
            _ => Vec::new(),
        }
    }

    /// The tile that a prefab has first in each of its places, and how that is turned.
    pub(crate) fn own_parts(&self, prefab: &str) -> Vec<(Place, &String, Orient)> {
        let Some(prefab) = self.kit.prefabs.get(prefab) else { return Vec::new() };
        let part = |&(place, choice): &(Place, usize)| {
            let choice = prefab.choices.get(choice)?;
            let name = choice.tiles.first()?;
            Some((place, name, choice.orient(self.tile(name).ok()?.slot, place.slot)))
        };
        prefab.parts.iter().filter_map(part).collect()
    }

    /// None if it is too large to be painted as one model.
    #[doc(hidden)]
    pub fn prefab_model(&self, name: &str) -> Option<PrefabModel> {
        let prefab = self.kit.prefabs.get(name)?;
        let cells =
            IVec3::new(prefab.size[0], prefab.size[1], (prefab.levels() + 1).min(loftworks_voxel::Size::MAX_LEVELS));
        if cells.max_element() > PrefabModel::MAX_SIDE {
            return None;
        }
        let mut model = PrefabModel { size: cells * Model::SIZE, voxels: HashMap::new() };
        for (place, tile, orient) in self.own_parts(name) {
            let Some(art) = self.art(tile) else { continue };
            for (voxel, colour) in art.model().turned(orient).voxels() {
                model.voxels.insert(place.cell.vector() * Model::SIZE + voxel, (colour, place));
            }
        }
        Some(model)
    }
}

impl PrefabModel {
    /// In cells.
    pub const MAX_SIDE: i32 = 8;
}

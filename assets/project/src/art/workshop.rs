//! Makes art from recipes, and keeps what was made earlier if nothing that it came from has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Art, Blueprint, Paint, Recipe, VoxScene};
use crate::problem::Fault;
use crate::reference::Library;

/// The paints and recipes that a recipe can name.
pub(crate) struct Workshop {
    pub paints: Library<Arc<Paint>>,
    /// Models, and the art of tiles.
    pub recipes: Library<Arc<Recipe>>,
    /// By their files' names.
    pub scenes: Library<Arc<VoxScene>>,
}

/// What the names in a recipe, and in those that it uses, led to.
#[derive(Debug, Default)]
pub(super) struct Ingredients {
    pub paints: BTreeMap<String, Arc<Paint>>,
    pub recipes: BTreeMap<String, Arc<Recipe>>,
    pub scenes: BTreeMap<String, Arc<VoxScene>>,
}

/// Art, with what it was made from.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub art: Arc<Art>,
    recipe: Arc<Recipe>,
    /// None if it has faults, which must be found again each time.
    ingredients: Option<Ingredients>,
}

impl Workshop {
    pub fn draw(
        &self,
        recipe: &Arc<Recipe>,
        finish: fn(Blueprint) -> Art,
        earlier: Option<&Arc<Drawing>>,
        faults: &mut Vec<Fault>,
    ) -> Arc<Drawing> {
        if let Some(current) = earlier.filter(|earlier| self.would_repeat(earlier, recipe)) {
            return Arc::clone(current);
        }
        let known_faults = faults.len();
        let (blueprint, ingredients) = Blueprint::new(recipe, self, faults);
        // While a file cannot be read, a missing name is not reported.
        let is_sound = faults.len() == known_faults && !self.recipes.incomplete;
        Arc::new(Drawing {
            art: finish(blueprint).or_equal(earlier.map(|earlier| &earlier.art)),
            recipe: Arc::clone(recipe),
            ingredients: is_sound.then_some(ingredients),
        })
    }

    fn would_repeat(&self, earlier: &Drawing, recipe: &Arc<Recipe>) -> bool {
        fn holds<T>(library: &Library<Arc<T>>, used: &BTreeMap<String, Arc<T>>) -> bool {
            used.iter().all(|(name, old)| library.get(name).is_some_and(|new| Arc::ptr_eq(old, new)))
        }
        let is_held = |used: &Ingredients| {
            holds(&self.paints, &used.paints)
                && holds(&self.recipes, &used.recipes)
                && holds(&self.scenes, &used.scenes)
        };
        Arc::ptr_eq(&earlier.recipe, recipe) && earlier.ingredients.as_ref().is_some_and(is_held)
    }
}

//! Follows one entry's references, and notes every name that it looks up: those are all that the entry depends on.

use std::sync::Arc;

use loftworks_art::{Paint, Recipe, Supplies};
use loftworks_mapgen::{Section, Theme};
use loftworks_voxel::{Slot, Values};

use super::figures::Poses;
use super::index::Index;
use crate::document::{Body, Definition, Name, NameTable};
use crate::problem::{KeyPath, RawProblem};
use crate::{Art, Kind, LevelHeight, Sheet, VoxScene};

/// What came of following an entry's references.
#[derive(Debug, Default)]
pub(crate) struct Resolution {
    /// Whether or not anything has them.
    pub looked_up: Vec<Name>,
    pub problems: Vec<RawProblem>,
    /// A tile's art.
    pub art: Option<Arc<Art>>,
    /// The paints and colours that a tile's art uses, in order.
    pub paints: Vec<String>,
    /// A unit's or item's.
    pub poses: Option<Box<Poses>>,
    /// A location's, as its maps have them.
    pub properties: Values,
    /// The missing tiles that a section or location needs a placeholder for.
    pub placeholders: Vec<String>,
}

/// All that an entry may know of a tile that it names, so that a change to any other field is nothing to it.
#[derive(Clone, Copy)]
pub(super) struct TileOutline<'a> {
    pub name: &'a String,
    pub slot: Slot,
}

pub(super) struct Resolver<'a> {
    index: &'a Index,
    /// The swaps of paints that apply to the art, in order.
    pub repaints: Vec<&'a Theme>,
    pub result: Resolution,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, repaints: Vec::new(), result: Resolution::default() }
    }

    pub fn finish(mut self) -> Resolution {
        self.result.looked_up.sort();
        self.result.looked_up.dedup();
        self.result.paints.sort();
        self.result
    }

    pub fn level_height(&self) -> LevelHeight {
        self.index.level_height
    }

    pub fn report(&mut self, problem: RawProblem) {
        self.result.problems.push(problem);
    }

    /// Resolves another entry, whose problems are its own to report.
    pub fn quietly<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.result.problems.len();
        let resolved = resolve(self);
        self.result.problems.truncate(known);
        resolved
    }

    /// For a tile, use [`Resolver::tile`]; of what is in `Recipes`, only the recipe may be read.
    pub fn get(&mut self, table: impl Into<NameTable>, name: &str) -> Option<&'a Definition> {
        let table = table.into();
        // A recipe names one paint in step after step.
        let mut recent = self.result.looked_up.iter().rev().take(8);
        if !recent.any(|known| known.table == table && known.text == name) {
            self.result.looked_up.push(table.name(name));
        }
        self.index.get(table, name).map(|definition| &**definition)
    }

    /// The same, with a problem if the name leads nowhere.
    pub fn follow(
        &mut self,
        table: impl Into<NameTable>,
        name: &str,
        at: impl FnOnce() -> KeyPath,
    ) -> Option<&'a Definition> {
        let table = table.into();
        let found = self.get(table, name);
        if found.is_none() {
            self.report(at().missing(table.name(name)));
        }
        found
    }

    /// The prefabs that have a word as their name or as a tag.
    pub fn prefabs_called(&mut self, word: &str) -> Vec<&'a Arc<Section>> {
        self.result.looked_up.push(NameTable::PrefabTags.name(word));
        let names = [word].into_iter().chain(self.index.tagged(word).map(String::as_str));
        let names: Vec<&str> = names.collect();
        names.into_iter().filter_map(|name| Some(&self.get(Kind::Prefab, name)?.section()?.section)).collect()
    }

    /// The present name of a prefab that has been renamed, unless the word is a tag too.
    pub fn renamed_prefab(&mut self, word: &str) -> Option<&'a String> {
        let prefab = self.get(Kind::Prefab, word)?;
        if prefab.name != word && self.index.tagged(word).next().is_none() { Some(&prefab.name) } else { None }
    }

    /// Notes that it depends on whichever families have a tile as their plain ground.
    pub fn families_with_ground(&mut self, tile: &str) {
        for definition in self.index.all(Kind::Family) {
            if definition.family().and_then(|family| family.tiles.get("ground")).is_some_and(|ground| ground == tile) {
                self.get(Kind::Family, &definition.name);
            }
        }
    }

    pub fn tile(&mut self, name: &str) -> Option<TileOutline<'a>> {
        outline(self.get(Kind::Tile, name)?)
    }

    pub fn follow_tile(&mut self, name: &str, at: impl FnOnce() -> KeyPath) -> Option<TileOutline<'a>> {
        outline(self.follow(Kind::Tile, name, at)?)
    }
}

fn outline(definition: &Definition) -> Option<TileOutline<'_>> {
    Some(TileOutline { name: &definition.name, slot: definition.tile()?.slot() })
}

impl<'a> Supplies<'a> for Resolver<'a> {
    fn paint(&mut self, name: &str) -> Option<&'a Arc<Paint>> {
        if let Body::Paint(paint) = &self.get(Kind::Paint, name)?.body { Some(paint) } else { None }
    }

    fn repainted(&mut self, name: &str) -> String {
        let mut name = super::themes::paint_key(name);
        if !self.result.paints.contains(&name) {
            self.result.paints.push(name.clone());
        }
        for theme in &self.repaints {
            if let Some(new) = theme.paints.get(&name) {
                name.clone_from(new);
            }
        }
        name
    }

    fn recipe(&mut self, name: &str) -> Option<&'a Recipe> {
        self.get(NameTable::Recipes, name)?.recipe()
    }

    fn sheet(&mut self, file: &str) -> Option<&'a Sheet> {
        if let Body::Sheet(sheet) = &self.get(NameTable::Sheets, file)?.body { Some(sheet) } else { None }
    }

    fn scene(&mut self, file: &str) -> Option<&'a VoxScene> {
        if let Body::Scene(scene) = &self.get(NameTable::Scenes, file)?.body { Some(scene) } else { None }
    }
}

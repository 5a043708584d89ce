//! The sections and tiles that locations are made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_voxel::{DataTypes, Tile, Tileset, TilesetError};
use serde::Serialize;

use crate::{FamilyTiles, Section, Theme};

/// How a tile varies wherever it is placed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variety {
    /// Tiles that stand in for it, each as often as itself.
    pub variants: Vec<String>,
    /// Whether it is turned at random, if it is a floor or object.
    pub spin: bool,
}

/// The sections and tiles that locations are made from, by name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Kit {
    /// The sections.
    pub sections: BTreeMap<String, Arc<Section>>,
    /// The tiles.
    pub tiles: BTreeMap<String, Tile>,
    /// The variety of those tiles that have any.
    pub variety: BTreeMap<String, Variety>,
    /// The prefabs.
    #[doc(hidden)]
    pub prefabs: BTreeMap<String, Arc<Section>>,
    /// The themes.
    #[doc(hidden)]
    pub themes: BTreeMap<String, Theme>,
    /// The paints and colours that each tile's art uses, for themes to swap.
    #[doc(hidden)]
    pub paints: Arc<BTreeMap<String, Vec<String>>>,
    /// The kinds of entity, the properties and the tables.
    #[doc(hidden)]
    pub types: Arc<DataTypes>,
    /// The families that terrain and buildings are drawn with.
    #[doc(hidden)]
    pub families: Arc<BTreeMap<String, FamilyTiles>>,
}

impl Kit {
    /// Adds or replaces a section.
    pub fn add_section(&mut self, section: Section) {
        self.sections.insert(section.name.clone(), Arc::new(section));
    }

    /// Adds or replaces a tile.
    pub fn add_tile(&mut self, tile: Tile) {
        self.tiles.insert(tile.name.clone(), tile);
    }

    /// The named tiles that the kit has, with their variants and all that they can turn into, in order of name.
    pub fn tileset<'a>(&'a self, names: impl IntoIterator<Item = &'a str>) -> Result<Tileset, TilesetError> {
        let mut waiting: Vec<String> =
            names.into_iter().flat_map(|name| self.with_variants(name)).map(str::to_owned).collect();
        let mut found = BTreeMap::new();
        while let Some(name) = waiting.pop() {
            if !found.contains_key(&name)
                && let Some(tile) = self.tile(&name)
            {
                waiting.extend(tile.successors().map(|(_, name)| name.to_owned()));
                found.insert(name, tile.into_owned());
            }
        }
        Tileset::new(found.into_values().collect())
    }

    pub(crate) fn with_variants<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        let variants = self.variety.get(name).into_iter().flat_map(|variety| &variety.variants);
        std::iter::once(name).chain(variants.map(String::as_str))
    }
}

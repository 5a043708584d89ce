//! Prefabs: small sections that are placed by reference inside others.

mod resolver;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use loftworks_voxel::{Cell, Orient};
use serde::Serialize;

pub(crate) use self::resolver::MAX_EXPANSION;
pub use self::resolver::{PlacementProblem, PlacementProblemKind, PrefabResolver, ResolvedPlacements};
use crate::{CellBox, Kit, Section};

/// How a prefab's parts take damage.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum PrefabKind {
    /// Each by itself.
    #[default]
    Loose,
    /// As one object. With no health, it has that of its toughest part.
    Whole { health: Option<u32> },
}

/// A prefab, or a draw among several, as it lies in a section.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PrefabPlacement {
    /// Names and tags of the prefabs to draw from evenly.
    pub any: Vec<String>,
    /// Its lowest north-west cell, after turning.
    pub at: Cell,
    pub orient: Orient,
    /// The percentage of maps on which it appears.
    pub chance: u8,
    /// The themes to draw from, in place of the prefab's own.
    pub themes: Vec<String>,
}

impl PrefabPlacement {
    /// Always this prefab, unturned.
    pub fn new(prefab: impl Into<String>, at: Cell) -> Self {
        Self { any: vec![prefab.into()], at, orient: Orient::IDENTITY, chance: 100, themes: Vec::new() }
    }

    /// The cells that a prefab of this width, depth and height would fill.
    pub(crate) fn cells(&self, extent: IVec3) -> CellBox {
        let turned = self.orient.extent(extent.truncate()).extend(extent.z);
        CellBox::between(self.at, self.at + (turned - 1))
    }
}

impl Kit {
    /// Adds or replaces a prefab.
    #[doc(hidden)]
    pub fn add_prefab(&mut self, mut prefab: Section) {
        prefab.prefab.get_or_insert_default();
        self.prefabs.insert(prefab.name.clone(), Arc::new(prefab));
    }

    /// The prefabs that have a word as their name or as a tag.
    #[doc(hidden)]
    pub fn prefabs_called(&self, word: &str) -> Vec<&Arc<Section>> {
        self.prefabs.values().filter(|prefab| prefab.answers_to(word)).collect()
    }

    /// The section with a name, or else the prefab.
    #[doc(hidden)]
    pub fn section_or_prefab(&self, name: &str) -> Option<&Arc<Section>> {
        self.sections.get(name).or_else(|| self.prefabs.get(name))
    }

    /// The levels that a section fills with its prefabs.
    #[doc(hidden)]
    pub fn levels_of(&self, section: &Section) -> i32 {
        let mut resolver = self.prefab_resolver();
        let mut levels = section.levels();
        for (placement, prefabs) in section.placed.iter().zip(resolver.resolve(section).alternatives) {
            for extent in prefabs.into_iter().filter_map(|prefab| resolver.extent(prefab)) {
                levels = levels.max(placement.at.z + extent.z);
            }
        }
        levels
    }

    /// The cells that any of a placement's alternatives may fill. None if it has none.
    #[doc(hidden)]
    pub fn cells_of(&self, placement: &PrefabPlacement) -> Option<CellBox> {
        self.prefab_resolver().cells_of(placement)
    }

    /// The prefabs that may lie in a section, at any depth.
    #[doc(hidden)]
    pub fn prefabs_within<'a>(&'a self, section: &'a Section) -> Vec<&'a Arc<Section>> {
        let mut resolver = self.prefab_resolver();
        let mut found = BTreeMap::new();
        let mut waiting = vec![section];
        while let Some(section) = waiting.pop() {
            for prefab in section.placed.iter().flat_map(|placement| resolver.called_any(&placement.any)) {
                if found.insert(&prefab.name, prefab).is_none() {
                    waiting.push(prefab);
                }
            }
        }
        found.into_values().collect()
    }

    /// What holds turned or mirrored copies of a prefab, with those moved so that their parts stay where they are when
    /// it gets another size. A placement that may draw something else is left alone.
    #[doc(hidden)]
    pub fn holders_after_resize(&self, prefab: &Section, size: [i32; 2]) -> Vec<Section> {
        let shift = |placement: &PrefabPlacement| {
            if prefab.prefab.is_none() || placement.any != [prefab.name.as_str()] {
                return IVec3::ZERO;
            }
            let [old, new] = [prefab.size, size].map(|size| placement.orient.square(IVec3::ZERO, size.into()));
            old - new
        };
        let mut holders = Vec::new();
        for holder in self.sections.values().chain(self.prefabs.values()) {
            if holder.placed.iter().any(|placement| shift(placement) != IVec3::ZERO) {
                let mut holder = Section::clone(holder);
                for placement in &mut holder.placed {
                    placement.at = placement.at + shift(placement);
                }
                holders.push(holder);
            }
        }
        holders
    }

    pub(crate) fn prefab_resolver(&self) -> PrefabResolver<'_, '_> {
        PrefabResolver::new(|word| self.prefabs_called(word))
    }
}

//! The parts that follow from what a designer meant: first a section's terrain, and then its buildings.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Place};

use crate::building::Site;
use crate::terrain::GroundField;
use crate::{Choice, Kit, Section};

/// What cannot be made as it was meant. The rest is made all the same.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShortfallKind {
    #[error("`{family}` has no `{role}` tile: choose another family, or give it one under Names")]
    NoRole { family: String, role: String },
    #[error("`{family}` has no edge tile for ground that meets it on these sides")]
    NoEdge { family: String },
    #[error("`{0}` has no slopes or cliffs, which only a ground family has")]
    NoRelief(String),
    #[error("this cannot be roofed, since {0}")]
    NoRoof(String),
    #[error("nothing holds this up, and no pillar can stand under it")]
    Unsupported,
    #[error("these stairs need two cells of one room")]
    StairsDoNotFit,
    #[error("two buildings have this cell: move one, or draw both as rooms of one")]
    Overlap,
    #[error("`{0}` is left out, since a line cannot stand on a slope")]
    LineOnSlope(String),
}

/// A place where terrain or a building falls short.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    pub cell: Cell,
    pub kind: ShortfallKind,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DerivedParts {
    pub choices: Vec<Choice>,
    /// Each with a position in `choices`. Of two in one place, the later counts.
    pub parts: Vec<(Place, usize)>,
    pub shortfalls: Vec<Shortfall>,
}

impl DerivedParts {
    /// Returns its position.
    pub fn add_choice(&mut self, choice: Choice) -> usize {
        self.choices.push(choice);
        self.choices.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = (Place, &Choice)> {
        self.parts.iter().map(|&(place, choice)| (place, &self.choices[choice]))
    }

    pub fn tile_names(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().flat_map(|choice| &choice.tiles).map(String::as_str)
    }

    fn append(&mut self, more: Self) {
        self.parts.extend(more.parts.into_iter().map(|(place, choice)| (place, self.choices.len() + choice)));
        self.choices.extend(more.choices);
        self.shortfalls.extend(more.shortfalls);
    }
}

impl Section {
    /// Whether any of its parts are derived.
    #[doc(hidden)]
    pub fn has_derived_parts(&self) -> bool {
        !self.terrain.is_empty() || !self.buildings.is_empty()
    }

    /// The families that its terrain and its buildings name.
    pub(crate) fn family_names(&self) -> BTreeSet<&str> {
        self.terrain.families().chain(self.buildings.iter().flat_map(|building| building.families())).collect()
    }

    pub(crate) fn site(&self) -> Site<'_> {
        Site { size: self.size, terrain: &self.terrain, buildings: &self.buildings }
    }
}

impl Kit {
    /// What a section's terrain gives when the section is alone.
    pub(crate) fn terrain_parts(&self, section: &Section) -> DerivedParts {
        if !section.has_derived_parts() {
            return DerivedParts::default();
        }
        let window = [[0, 0], section.size];
        GroundField::of_site(section.site(), section.ground.as_deref(), window, self).parts(window, false, self)
    }

    pub(crate) fn building_parts(&self, section: &Section) -> DerivedParts {
        let mut parts = DerivedParts::default();
        for building in &section.buildings {
            parts.append(building.parts(section.site(), self));
        }
        parts
    }

    /// Where a section's terrain falls short, and then its buildings, each with its position.
    #[doc(hidden)]
    pub fn shortfalls(&self, section: &Section) -> Vec<(Option<usize>, Shortfall)> {
        let mut shortfalls: Vec<_> =
            self.terrain_parts(section).shortfalls.into_iter().map(|shortfall| (None, shortfall)).collect();
        for (index, building) in section.buildings.iter().enumerate() {
            shortfalls.extend(
                building.parts(section.site(), self).shortfalls.into_iter().map(|shortfall| (Some(index), shortfall)),
            );
        }
        shortfalls
    }

    /// A section with its terrain and its buildings as parts of its own.
    #[doc(hidden)]
    pub fn exploded(&self, section: &Section) -> Section {
        let mut exploded = Section { terrain: Default::default(), buildings: Vec::new(), ..section.clone() };
        let derived = [self.terrain_parts(section), self.building_parts(section)];
        let mut parts: BTreeMap<Place, &Choice> = derived.iter().flat_map(DerivedParts::iter).collect();
        for (place, _) in &section.parts {
            parts.remove(place);
        }
        for (place, choice) in parts {
            exploded.put(place, choice.clone());
        }
        exploded
    }

    /// The names of a section's own tiles, be they painted or derived.
    #[doc(hidden)]
    pub fn own_tile_names(&self, section: &Section) -> BTreeSet<String> {
        let derived = [self.terrain_parts(section), self.building_parts(section)];
        section.tile_names().chain(derived.iter().flat_map(DerivedParts::tile_names)).map(str::to_owned).collect()
    }
}

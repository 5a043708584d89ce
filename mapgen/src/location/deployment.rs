//! What a map must have room for, and where.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use loftworks_voxel::MarkerKind;
use serde::{Deserialize, Deserializer, Serialize};

use super::{is_default, one};
use crate::Conflict;

/// What a map must have room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Deployment {
    /// Attackers, who start together.
    pub landing: u16,
    /// Defenders.
    pub spawns: u16,
    /// Objectives.
    #[serde(default)]
    pub objectives: u16,
    /// The least distance, in cells, from the landing zone to a spawn or objective. Objectives keep half of it apart.
    #[serde(default)]
    pub distance: u16,
    /// The least distance between two attackers.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub spread: u8,
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub require: Requirements,
}

/// So many of a map's markers of one kind lie in sections with a name or tag.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Requirement {
    pub marker: MarkerKind,
    #[serde(rename = "in")]
    pub within: String,
    #[serde(default = "one")]
    pub count: u32,
}

/// A list that is `Copy`, as [`Deployment`] has promised to be. Each different one is kept until the program ends.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Requirements(&'static [Requirement]);

impl From<Vec<Requirement>> for Requirements {
    fn from(list: Vec<Requirement>) -> Self {
        static KEPT: Mutex<BTreeSet<&[Requirement]>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let list: &[Requirement] = kept.get(&list[..]).copied().unwrap_or_else(|| list.leak());
        kept.insert(list);
        Self(list)
    }
}

impl<'de> Deserialize<'de> for Requirements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}

impl Deref for Requirements {
    type Target = [Requirement];

    fn deref(&self) -> &[Requirement] {
        self.0
    }
}

impl Deployment {
    /// Room for so many attackers and defenders, at any distance and with no objectives.
    pub const fn new(landing: u16, spawns: u16) -> Self {
        Self { landing, spawns, objectives: 0, distance: 0, spread: 0, require: Requirements(&[]) }
    }

    /// The kinds of marker that it asks for.
    pub(crate) fn kinds(self) -> impl Iterator<Item = MarkerKind> {
        let kinds = [MarkerKind::Landing, MarkerKind::Spawn, MarkerKind::Objective];
        kinds.into_iter().filter(move |&kind| self.needed(kind) > 0)
    }

    pub(crate) fn requirements(self, kind: MarkerKind) -> impl Iterator<Item = &'static Requirement> {
        self.require.0.iter().filter(move |requirement| requirement.marker == kind && requirement.count > 0)
    }

    pub(crate) fn needed(self, kind: MarkerKind) -> usize {
        let stated = match kind {
            MarkerKind::Landing => self.landing,
            MarkerKind::Spawn => self.spawns,
            MarkerKind::Objective => self.objectives,
            _ => 0,
        };
        self.requirements(kind).map(|requirement| requirement.count as usize).sum::<usize>().max(stated.into())
    }

    pub(crate) fn spread_conflict(self) -> Option<Conflict> {
        (self.spread > 0).then_some(Conflict::Spread { spread: self.spread })
    }

    /// The least distance between two objectives, in cells.
    pub(crate) fn objective_gap(self) -> u16 {
        self.distance / 2
    }
}

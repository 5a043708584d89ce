//! The data rows of `rules/*.toml`. Each has a stable `id`, and `was` lists the names that it had before.

use std::collections::BTreeMap;

use loftworks_sim::{Ability, Faction, ItemType, Mission, Smoke, UnitType};
use serde::Deserialize;

use crate::reference::ContentRef;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RulesFile {
    pub damage_type: BTreeMap<String, DamageTypeRow>,
    pub material: BTreeMap<String, MaterialRow>,
    pub weapon: BTreeMap<String, WeaponRow>,
    pub ability: BTreeMap<String, Ability>,
    pub unit: BTreeMap<String, UnitType>,
    pub faction: BTreeMap<String, Faction>,
    pub item: BTreeMap<String, ItemType>,
    pub mission: BTreeMap<String, Mission>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DamageTypeRow {
    pub id: u16,
    #[serde(default)]
    pub was: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaterialRow {
    pub id: u16,
    #[serde(default)]
    pub was: Vec<String>,
    /// The percentage taken of each damage type.
    #[serde(default)]
    pub takes: BTreeMap<String, u16>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WeaponRow {
    pub id: u16,
    #[serde(default)]
    pub was: Vec<String>,
    #[serde(default)]
    pub power: u32,
    pub damage_type: ContentRef<DamageTypeRow>,
    pub range: Option<u8>,
    #[serde(default)]
    pub spread: u16,
    pub rounds: Option<std::num::NonZeroU8>,
    #[serde(default)]
    pub thrown: bool,
    pub blast: Option<BlastEntry>,
    pub smoke: Option<Smoke>,
    pub magazine: Option<std::num::NonZeroU8>,
    #[serde(default)]
    pub spares: u8,
    #[serde(default)]
    pub abilities: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlastEntry {
    pub power: u32,
    pub radius: u8,
    pub damage_type: ContentRef<DamageTypeRow>,
}

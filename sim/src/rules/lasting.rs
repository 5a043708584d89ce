//! What an ability leaves on a unit for some rounds.

use serde::{Deserialize, Serialize};

use super::number;

/// Bleeding, stun, suppression, or whatever else its numbers make it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LastingEffect {
    /// A second of the same name takes the place of the first.
    pub name: String,
    #[serde(default)]
    pub on: Bearer,
    #[serde(default = "number::<_, 100>")]
    pub chance: u8,
    #[serde(default = "number::<_, 1>")]
    pub rounds: u8,
    /// Damage as each of the unit's turns begins, whatever its armour. Healing ends such an effect.
    #[serde(default)]
    pub hurt: u16,
    /// Each of these is a percentage of what the unit has without it.
    #[serde(default = "number::<_, 100>")]
    pub time: u8,
    #[serde(default = "number::<_, 100>")]
    pub spread: u16,
    #[serde(default = "number::<_, 100>")]
    pub reactions: u16,
}

/// Who gets a lasting effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bearer {
    /// Each unit that the ability wounds.
    #[default]
    Wounded,
    /// The unit that it is aimed at, hit or not.
    Target,
    User,
}

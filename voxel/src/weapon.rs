//! What does damage: weapons, blasts and their damage types.

use serde::{Deserialize, Serialize};

/// The stable number of a damage type's row, which survives renaming it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DamageType(pub u16);

/// An explosion, whose power falls evenly to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    /// The damage at the centre.
    pub power: u32,
    /// In cells, up to [`Blast::MAX_RADIUS`].
    pub radius: u8,
    /// The kind of damage.
    #[serde(default)]
    pub damage_type: DamageType,
}

impl Blast {
    /// The widest blast, in cells.
    pub const MAX_RADIUS: u8 = 20;

    /// A blast of this power and radius.
    pub const fn new(power: u32, radius: u8, damage_type: DamageType) -> Self {
        Self { power, radius, damage_type }
    }
}

/// Something to fire or throw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weapon {
    /// Its row's name.
    pub name: String,
    /// The damage that one round has to spend on what it hits.
    pub power: u32,
    /// The kind of that damage.
    pub damage_type: DamageType,
    /// How far it carries, in cells.
    pub range: u8,
    /// The most that a round strays from the aim, in thousandths of the distance.
    pub spread: u16,
    /// Rounds fired by one pull of the trigger.
    pub rounds: u8,
    /// Whether it flies an arc.
    pub thrown: bool,
    /// The explosion where it stops, if any.
    pub blast: Option<Blast>,
}

impl Weapon {
    /// A weapon that fires one round dead straight for 60 cells.
    pub fn new(name: impl Into<String>, power: u32, damage_type: DamageType) -> Self {
        Self { name: name.into(), power, damage_type, range: 60, spread: 0, rounds: 1, thrown: false, blast: None }
    }
}

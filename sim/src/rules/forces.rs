//! Who fights, and with what.

use loftworks_voxel::Weapon;
use serde::{Deserialize, Serialize};

use super::{Look, number};

/// A weapon as a unit carries it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Armament {
    /// What it fires.
    pub weapon: Weapon,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// Pulls of the trigger before it is empty.
    pub magazine: u8,
    /// Spare magazines.
    #[serde(default)]
    pub spares: u8,
    /// The abilities that it gives.
    pub abilities: Vec<String>,
    /// The cloud where its round stops, if any.
    pub smoke: Option<Smoke>,
    /// The percentage by which each round's power may be more or less.
    #[doc(hidden)]
    #[serde(default)]
    pub variance: u8,
    /// How far off it is heard, in cells; with none, everywhere.
    #[doc(hidden)]
    pub noise: Option<u8>,
    #[doc(hidden)]
    #[serde(default)]
    pub look: Look,
}

impl Armament {
    /// One shot, with no abilities to fire it by.
    pub fn new(weapon: Weapon) -> Self {
        Self {
            weapon,
            was: Vec::new(),
            magazine: 1,
            spares: 0,
            abilities: Vec::new(),
            smoke: None,
            variance: 0,
            noise: None,
            look: Look::default(),
        }
    }
}

/// A cloud that hides what is in it or behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Smoke {
    /// In cells.
    pub radius: u8,
    /// How many rounds it lasts.
    pub rounds: u8,
}

/// A kind of unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct UnitType {
    /// Its row's number, which never changes.
    pub id: u16,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// The name of its model.
    pub art: Option<String>,
    /// The damage that puts it down.
    pub health: std::num::NonZeroU16,
    /// Taken off each hit.
    #[serde(default)]
    pub armour: u16,
    /// Time units for each turn.
    #[serde(default = "number::<_, 60>")]
    pub time: u16,
    /// Added to its weapon's spread, in thousandths of the distance.
    #[serde(default = "number::<_, 30>")]
    pub spread: u16,
    /// It reacts when this, scaled by its share of time left, is more than the enemy's.
    #[serde(default = "number::<_, 50>")]
    pub reactions: u16,
    /// How far it sees, in cells.
    #[serde(default = "number::<_, 20>")]
    pub sight: u8,
    /// What it carries.
    #[serde(default)]
    pub weapons: Vec<String>,
    /// What it can do without a weapon.
    #[serde(default)]
    pub abilities: Vec<String>,
    /// The percentage of its spread that is left when it kneels.
    #[serde(default = "number::<_, 75>")]
    pub(crate) kneeling_spread: u16,
    /// With none, it searches the map from the start.
    pub(crate) role: Option<Role>,
}

/// What the AI has a defender do until the fight comes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Sniper,
    Ambush,
    Guard,
    Patrol,
}

/// A force that can fight on either side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Faction {
    /// Its row's number, which never changes.
    pub id: u16,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// The type of each unit that it sends.
    pub squad: Vec<String>,
}

impl Faction {
    /// The most units in a squad.
    pub const MAX_SQUAD: usize = 200;
}

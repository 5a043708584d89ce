//! What a unit can do, as data: a target style, conditions, costs and effects.

use loftworks_voxel::Stance;
use serde::{Deserialize, Serialize};

use super::{LastingEffect, Look};

/// Something that a unit can do, alone or with a weapon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ability {
    /// Its row's number, which never changes.
    pub id: u16,
    /// Names that it had before.
    #[serde(default)]
    pub was: Vec<String>,
    /// What it is aimed at.
    #[serde(default)]
    pub target: TargetStyle,
    /// What must hold, beyond being able to pay.
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// What it takes.
    #[serde(default)]
    pub cost: Cost,
    /// What it does, in order.
    pub effects: Vec<Effect>,
    /// Whether a unit uses it by itself on an enemy that acts in its sight.
    #[serde(default)]
    pub reaction: bool,
    /// Whether enemies get no chance to react to it.
    #[serde(default)]
    pub quiet: bool,
    #[serde(default)]
    pub(crate) leaves: Vec<LastingEffect>,
    #[doc(hidden)]
    #[serde(default)]
    pub look: Look,
}

/// What an ability is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TargetStyle {
    /// The unit itself.
    #[default]
    None,
    /// A cell to walk to. The path's cost is added.
    Walk,
    /// A way to face. The cost is paid for each eighth of a turn.
    Direction,
    /// An enemy in view, an item with health, or any point in the weapon's range.
    Aim,
    /// An enemy in view, with nothing in between.
    Enemy,
    /// The unit or one of its side, with nothing in between.
    Ally,
    /// The direction of a door on the unit's cell.
    Door,
    /// A collectible on the unit's cell or one step away.
    Item,
}

/// Something that must hold for an ability to be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Condition {
    /// The unit stands.
    Standing,
    /// The unit kneels.
    Kneeling,
    /// The weapon is not full, and there is a magazine to spare.
    Reloadable,
    /// The unit that it is aimed at, or else the unit itself, has lost health.
    Wounded,
    /// The target is at most this many cells away, counting diagonals as one.
    Within(u8),
}

/// What an ability takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cost {
    /// Time units.
    pub time: u16,
    /// More time, as a percentage of the unit's full time.
    pub percent: u8,
    /// Shots from the weapon's magazine.
    pub ammo: u8,
}

/// One thing that an ability does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// Walks the path, opening doors, until an enemy is spotted.
    Move,
    /// Faces the target.
    Turn,
    /// Stands or kneels.
    Stance(Stance),
    /// Fires or throws the weapon.
    Fire {
        /// Pulls of the trigger.
        #[serde(default = "super::number::<_, 1>")]
        shots: u8,
        /// A percentage of the usual spread.
        #[serde(default = "super::number::<_, 100>")]
        spread: u16,
    },
    /// Fills the weapon from a spare magazine.
    Reload,
    /// Opens the door.
    Open,
    /// Picks the item up.
    Collect,
    /// Gives health back to the target unit, or else the unit itself.
    Heal(u16),
    /// Damages the target unit, or else the unit itself, less its armour.
    Hurt(u16),
    /// Shuts the door.
    Close,
}

impl Effect {
    /// The style that an ability with this effect must have, if it needs a particular one.
    pub(super) fn style(self) -> Option<(TargetStyle, &'static str)> {
        match self {
            Self::Move => Some((TargetStyle::Walk, "walk")),
            Self::Fire { .. } => Some((TargetStyle::Aim, "aim")),
            Self::Open | Self::Close => Some((TargetStyle::Door, "door")),
            Self::Collect => Some((TargetStyle::Item, "item")),
            _ => None,
        }
    }
}

impl Ability {
    /// The pulls of the trigger and the percentage of spread, if it fires a weapon.
    pub fn fire(&self) -> Option<(u8, u16)> {
        self.effects.iter().find_map(|effect| match *effect {
            Effect::Fire { shots, spread } => Some((shots, spread)),
            _ => None,
        })
    }

    /// The power of its blow, if it strikes one.
    pub(crate) fn hurt(&self) -> Option<u16> {
        self.effects.iter().find_map(|effect| match *effect {
            Effect::Hurt(power) => Some(power),
            _ => None,
        })
    }

    /// Whether its conditions allow a target so many cells away.
    pub(crate) fn reaches(&self, cells: i32) -> bool {
        !self.conditions.iter().any(|condition| matches!(*condition, Condition::Within(most) if cells > most.into()))
    }

    pub(crate) fn needs_weapon(&self) -> bool {
        self.cost.ammo > 0 || self.fire().is_some() || self.effects.contains(&Effect::Reload)
    }
}

//! Why a context is not carried out.

use crate::{Condition, Team};

/// Why a context is not carried out. A refusal changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum Refusal {
    #[error("the battle has moved on since this was chosen")]
    Stale,
    #[error("it is the turn of the {0}")]
    OutOfTurn(Team),
    #[error("the battle is over")]
    Over,
    #[error("the battle has begun")]
    Begun,
    #[error("the battle has not begun")]
    NotBegun,
    #[error("the side has no such unit")]
    NoSuchUnit,
    #[error("the unit is down")]
    Down,
    #[error("the unit has no such ability")]
    NoSuchAbility,
    #[error("that is not something that this ability is used on")]
    WrongTarget,
    #[error("it takes {needed} time, and {left} is left")]
    NoTime { needed: u32, left: u16 },
    #[error("there is not enough ammunition")]
    NoAmmo,
    #[error("{}", unmet(*.0))]
    Unmet(Condition),
    #[error("that is outside the side's zone")]
    OutsideZone,
    #[error("that is off the map")]
    OffMap,
    #[error("there is no way there")]
    NoPath,
    #[error("the unit is there already")]
    AlreadyThere,
    #[error("the unit faces that way already")]
    AlreadyFacing,
    #[error("the side does not see that unit")]
    NotInView,
    #[error("the {} is in the way", crate::words(.0))]
    Blocked(String),
    #[error("that is out of range")]
    OutOfRange,
    #[error("there is no shut door there")]
    NoDoor,
    #[error("there is nothing within reach for this side to collect")]
    NothingToCollect,
    #[error("that is not the recorded action")]
    NotRecorded,
    #[error("there is no open door there")]
    NoOpenDoor,
}

fn unmet(condition: Condition) -> String {
    match condition {
        Condition::Standing => "the unit must be standing".into(),
        Condition::Kneeling => "the unit must be kneeling".into(),
        Condition::Reloadable => "the weapon is full, or there is no spare magazine".into(),
        Condition::Wounded => "there is no wound".into(),
        Condition::Within(1) => "the target must be in a neighbouring cell".into(),
        Condition::Within(cells) => format!("the target must be within {cells} cells"),
    }
}

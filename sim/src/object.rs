//! The things whose changes a history records. They refer to each other by IDs that are never reused.

use std::fmt;

use loftworks_voxel::{Body, Cell, Direction, Point, Stance};
use serde::{Deserialize, Serialize};

use crate::Victory;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) u32);
    };
}

id! {
    /// A unit, through all the missions of an operation.
    UnitId
}
id! {
    /// An item.
    ItemId
}
id! {
    /// A cloud.
    CloudId
}

/// One side of a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    /// Starts in the landing zone, and moves first.
    Attackers,
    /// Starts on the spawns.
    Defenders,
}

impl Team {
    /// In order of play.
    pub const ALL: [Self; 2] = [Self::Attackers, Self::Defenders];

    /// The other side.
    pub const fn enemy(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["attackers", "defenders"][*self as usize])
    }
}

/// A soldier or an alien.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unit {
    /// Its identity.
    pub id: UnitId,
    /// The name of its [`UnitType`](crate::UnitType).
    pub kind: String,
    /// Its side.
    pub team: Team,
    /// Where it is.
    pub cell: Cell,
    /// How it holds itself.
    pub stance: Stance,
    /// Which way it looks.
    pub facing: Direction,
    /// At 0 it is down.
    pub health: u16,
    /// Time units left.
    pub time: u16,
    /// The state of each of its type's weapons.
    pub loads: Vec<Load>,
    /// The enemies that it sees.
    pub sees: Vec<UnitId>,
    /// Enemies that it has put down, in all its missions.
    pub kills: u16,
    /// A defender that has seen and heard nothing yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unaware: bool,
    /// One whom the attackers are to save. It does not keep its side in the fight.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_civilian: bool,
    /// A civilian that nobody has reached. It takes no orders and sees for no side, and stray fire can hit it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_waiting: bool,
    /// The lasting effects that it is under.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub afflictions: Vec<Affliction>,
}

/// A lasting effect on one unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Affliction {
    /// What it is called.
    pub name: String,
    /// The turns, of either side, until it ends.
    pub turns_left: u16,
    /// Who caused it.
    pub by: UnitId,
    /// The damage that it does as each of the unit's turns begins.
    pub hurt: u16,
    /// The percentage of its usual time that the unit gets.
    pub time: u8,
    /// The same of its spread.
    pub spread: u16,
    /// The same of its reactions.
    pub reactions: u16,
}

impl Unit {
    /// Whether it is still in the fight.
    pub fn is_up(&self) -> bool {
        self.health > 0
    }

    /// Whether it is up, and one of its side's squad.
    pub(crate) fn is_active(&self) -> bool {
        self.is_up() && !self.is_waiting
    }

    /// A number scaled by one percentage of each of its afflictions.
    pub(crate) fn scaled(&self, number: u16, percent: impl Fn(&Affliction) -> u16) -> u16 {
        let mut number = u32::from(number);
        for affliction in &self.afflictions {
            number = (number * u32::from(percent(affliction)) / 100).min(u16::MAX.into());
        }
        number as u16
    }

    /// What the terrain knows of it.
    pub fn body(&self) -> Body {
        Body::new(self.cell, self.stance)
    }

    /// Its type and number, such as "rifleman 3".
    pub fn name(&self) -> String {
        format!("{} {}", self.kind.replace('_', " "), self.id.0)
    }
}

/// The ammunition of one weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Load {
    /// Pulls of the trigger left in it.
    pub ammo: u8,
    /// Magazines left.
    pub spares: u8,
}

/// A collectible, or a target to destroy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// Its identity.
    pub id: ItemId,
    /// The name of its [`ItemType`](crate::ItemType).
    pub kind: String,
    /// Where it lies, or last lay.
    pub cell: Cell,
    /// A target's health; at 0 it is destroyed.
    pub health: Option<u16>,
    /// Who carries it.
    pub holder: Option<UnitId>,
}

impl Item {
    /// Whether it is a target that is not yet destroyed.
    pub fn is_target(&self) -> bool {
        self.health.is_some_and(|health| health > 0)
    }

    /// Whether it is a collectible that lies on the map.
    pub fn is_loose(&self) -> bool {
        self.health.is_none() && self.holder.is_none()
    }
}

/// A ball of smoke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloud {
    /// Its identity.
    pub id: CloudId,
    /// Its middle.
    pub centre: Point,
    /// In cells.
    pub radius: u8,
    /// The turns, of either side, until it has cleared.
    pub turns_left: u16,
}

/// Where a side last knew an enemy to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The enemy.
    pub unit: UnitId,
    /// Where it was.
    pub body: Body,
    /// When it was last seen or heard.
    pub round: u16,
    /// Whether one of the side's units sees it now.
    pub in_view: bool,
}

/// What one side knows of the other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intel {
    /// Whose knowledge it is.
    pub team: Team,
    /// In order of unit.
    pub contacts: Vec<Contact>,
}

/// A state of the game mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Each side in turn looks over the map and deploys. Enemies and items are hidden.
    Before,
    /// The sides take turns.
    During,
    /// It is decided.
    After,
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// None for a draw.
    pub winner: Option<Team>,
    /// Why.
    pub reason: Reason,
}

/// Why a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// One side won in this way.
    Won(Victory),
    /// Both sides won at once, or nobody is left.
    Tie,
    /// The last round ended.
    TurnLimit,
    /// The loser gave up.
    Conceded,
    /// The winner met the goal at this position among the mission's.
    Goal(u16),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(team) => write!(f, "the {team} win: ")?,
            None => f.write_str("a draw: ")?,
        }
        match self.reason {
            Reason::Won(Victory::EnemiesDown) => f.write_str("every enemy is down"),
            Reason::Won(Victory::Downed(count)) => write!(f, "they put down {count}"),
            Reason::Won(Victory::Collected(count)) => write!(f, "they collected {count}"),
            Reason::Won(Victory::Destroyed(1)) => f.write_str("the target is destroyed"),
            Reason::Won(Victory::Destroyed(count)) => write!(f, "{count} targets are destroyed"),
            Reason::Goal(_) => f.write_str("their goal is met"),
            Reason::Tie => f.write_str("both sides finished at once"),
            Reason::TurnLimit => f.write_str("time ran out"),
            Reason::Conceded => f.write_str("the other side gave up"),
        }
    }
}

/// The state of the game mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// Before, during or after.
    pub phase: Phase,
    /// From 1; 0 while deploying. In a round each side has a turn.
    pub round: u16,
    /// Whose turn it is.
    pub team: Team,
    /// How it ended, once it has.
    pub ending: Option<Ending>,
    pub(crate) next_id: u32,
}

/// How far one of the mission's goals has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GoalState {
    /// Its position among the mission's goals.
    pub id: u16,
    /// The rounds in a row at whose end its conditions held.
    pub held: u16,
    /// Whether it has been met.
    pub is_met: bool,
}

/// Any object's identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "one for each kind of object")]
pub enum ObjectId {
    Game,
    Intel(Team),
    Unit(UnitId),
    Item(ItemId),
    Cloud(CloudId),
    Goal(u16),
}

/// Any object at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is explained with its type")]
pub enum Object {
    Game(Game),
    Intel(Intel),
    Unit(Unit),
    Item(Item),
    Cloud(Cloud),
    Goal(GoalState),
}

impl Object {
    /// Its identity.
    pub fn id(&self) -> ObjectId {
        match self {
            Self::Game(_) => ObjectId::Game,
            Self::Intel(intel) => ObjectId::Intel(intel.team),
            Self::Unit(unit) => ObjectId::Unit(unit.id),
            Self::Item(item) => ObjectId::Item(item.id),
            Self::Cloud(cloud) => ObjectId::Cloud(cloud.id),
            Self::Goal(goal) => ObjectId::Goal(goal.id),
        }
    }
}

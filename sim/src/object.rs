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
}

impl Unit {
    /// Whether it is still in the fight.
    pub fn is_up(&self) -> bool {
        self.health > 0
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
        }
    }
}

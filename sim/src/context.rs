//! What a player submits: who does what to whom.

use loftworks_voxel::{Cell, Direction, Point};
use serde::{Deserialize, Serialize};

use crate::{BattleError, ItemId, Team, UnitId};

/// An action, with who asks for it and when. Two battles that exchange only these stay identical.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Context {
    /// How many frames the history had when the action was chosen. If it has more now, the context is stale.
    pub frame: usize,
    /// Who asks.
    pub team: Team,
    /// For what.
    pub action: Action,
}

impl Context {
    /// A side's action, chosen when the history had this many frames.
    pub fn new(frame: usize, team: Team, action: Action) -> Self {
        Self { frame, team, action }
    }

    /// One line of JSON, to send to another machine.
    pub fn to_json(&self) -> String {
        crate::file::json(self)
    }

    /// Reads what [`Context::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self, BattleError> {
        Ok(serde_json::from_str(text)?)
    }
}

/// What a side can ask for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Sets the mission up. It causes frame 0, and is refused after that.
    Open,
    /// Before the battle, moves a unit within its side's zone. A unit that is there takes its place.
    Deploy(UnitId, Cell),
    /// Has a unit use an ability.
    Use(Order),
    /// Ends the side's deployment or turn.
    EndTurn,
    /// Gives the battle up.
    Concede,
}

/// A unit's use of an ability.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Who.
    pub unit: UnitId,
    /// The ability's name.
    pub ability: String,
    /// The position among the unit's weapons of the one that gives the ability, if one does.
    pub weapon: Option<usize>,
    /// On what.
    pub target: Target,
}

impl Order {
    /// An order that may or may not be possible.
    pub fn new(unit: UnitId, ability: impl Into<String>, weapon: Option<usize>, target: Target) -> Self {
        Self { unit, ability: ability.into(), weapon, target }
    }
}

/// What an ability is used on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`TargetStyle` says which each ability takes")]
pub enum Target {
    None,
    Cell(Cell),
    Direction(Direction),
    Unit(UnitId),
    Item(ItemId),
    Point(Point),
}

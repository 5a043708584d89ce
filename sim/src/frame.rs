//! One entry of a history: a cause, its results, and only what changed.

use loftworks_voxel::{Cell, Change, Event, Point, Step};
use serde::{Deserialize, Serialize};

use crate::words::words;
use crate::{Context, Ending, ItemId, Object, Order, Phase, State, Team, UnitId};

/// One indivisible happening: an action, one step of a move, or a reaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// What was submitted. Its first frame is number `context.frame`.
    pub context: Context,
    /// The enemy's order that interrupted it, if this frame is a reaction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reaction: Option<Order>,
    /// What happened, in order.
    pub outcomes: Vec<Outcome>,
    /// The objects that are new or different afterwards.
    pub objects: Vec<Object>,
    /// The changes to the landscape, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Change>,
}

/// One result of an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained with their outcome")]
pub enum Outcome {
    /// The mission was set up from a start state with this hash.
    Opened { start: String },
    /// The game mode left a phase.
    Left(Phase),
    /// The game mode entered a phase.
    Entered(Phase),
    /// A side's deployment or turn began.
    TurnBegan { team: Team, round: u16 },
    /// The battle was decided.
    Ended(Ending),
    /// A unit took one step.
    Stepped { unit: UnitId, from: Cell, step: Step },
    /// A unit used an ability other than walking.
    Used { unit: UnitId, ability: String },
    /// A round was aimed at one point, and the dice sent it towards another.
    Rolled { aim: Point, towards: Point },
    /// A round or a blast flew, or the landscape suffered.
    Impact(Event),
    /// A unit lost health.
    Hurt { unit: UnitId, amount: u16 },
    /// A unit got health back.
    Healed { unit: UnitId, amount: u16 },
    /// A unit was put down.
    Downed { unit: UnitId },
    /// A unit lost its footing, or was pushed out of its cell.
    Fell { unit: UnitId, from: Cell, to: Cell },
    /// A target lost health.
    ItemHurt { item: ItemId, amount: u16 },
    /// A unit picked an item up.
    Collected { unit: UnitId, item: ItemId },
    /// A side caught sight of an enemy.
    Spotted { team: Team, unit: UnitId },
    /// What was left of the action could no longer be done.
    Interrupted { unit: UnitId },
    /// A defender saw or heard something, and is no longer unaware.
    Alerted { unit: UnitId },
    /// A civilian was reached, and now takes orders.
    Joined { unit: UnitId },
    /// A unit came as a reinforcement.
    Arrived { unit: UnitId },
    /// A unit came under a lasting effect.
    Afflicted { unit: UnitId, name: String },
    /// The goal at this position among the mission's was met.
    GoalMet { position: u16 },
}

impl Outcome {
    /// The unit that it is about.
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Stepped { unit, .. }
            | Self::Used { unit, .. }
            | Self::Hurt { unit, .. }
            | Self::Healed { unit, .. }
            | Self::Downed { unit }
            | Self::Fell { unit, .. }
            | Self::Collected { unit, .. }
            | Self::Spotted { unit, .. }
            | Self::Alerted { unit }
            | Self::Joined { unit }
            | Self::Arrived { unit }
            | Self::Afflicted { unit, .. }
            | Self::Interrupted { unit } => Some(unit),
            _ => None,
        }
    }

    /// A line for a log, or none if it is too slight for one.
    pub fn describe(&self, state: &State) -> Option<String> {
        let name = self.unit().and_then(|unit| state.unit(unit)).map(|unit| unit.name()).unwrap_or_default();
        let item = |id: &ItemId| state.item(*id).map(|item| item.kind.replace('_', " ")).unwrap_or_default();
        Some(match self {
            Self::TurnBegan { team, round: 0 } => format!("the {team} deploy"),
            Self::TurnBegan { team, round } => format!("round {round}: the {team}"),
            Self::Ended(ending) => state.describe_ending(*ending),
            Self::Alerted { .. } => format!("{name} is alerted"),
            Self::Joined { .. } => format!("{name} joins the squad"),
            Self::Arrived { .. } => format!("{name} arrives"),
            Self::Afflicted { name: effect, .. } => format!("{name} is {}", words(effect)),
            Self::GoalMet { position } => {
                let goal = state.mission().goals.get(usize::from(*position)).filter(|goal| !goal.hidden)?;
                format!("goal met: {}", words(&goal.name))
            }
            Self::Used { ability, .. } if state.rules().abilities.get(ability).is_some_and(|used| !used.quiet) => {
                format!("{name}: {}", ability.replace('_', " "))
            }
            Self::Hurt { amount: 0, .. } => format!("{name} is hit and unhurt"),
            Self::Hurt { amount, .. } => format!("{name} takes {amount} damage"),
            Self::Healed { amount, .. } => format!("{name} gets {amount} health back"),
            Self::Downed { .. } => format!("{name} is down"),
            Self::Fell { from, to, .. } if to.z < from.z => format!("{name} falls"),
            Self::ItemHurt { item: id, amount } => format!("the {} takes {amount} damage", item(id)),
            Self::Collected { item: id, .. } => format!("{name} picks up the {}", item(id)),
            Self::Spotted { .. } => format!("{name} is spotted"),
            Self::Interrupted { .. } => format!("{name} is interrupted"),
            _ => return None,
        })
    }
}

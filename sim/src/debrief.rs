//! What is kept of a finished mission.

use loftworks_voxel::Origin;
use serde::{Deserialize, Serialize};

use crate::{Ending, Reason, State, Team, UnitId};

/// How a mission went. It is all that an operation's archive keeps of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Debrief {
    /// The mission type's name.
    pub mission: String,
    /// What generated its map.
    pub origin: Option<Origin>,
    /// Who won, and why.
    pub ending: Ending,
    /// The rounds that both sides finished.
    pub full_rounds: u16,
    /// Every unit that fought.
    pub units: Vec<Record>,
    /// The hash of its final state.
    pub hash: String,
}

/// How one unit fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Which unit.
    pub unit: UnitId,
    /// Its type and number.
    pub name: String,
    /// Its side.
    pub team: Team,
    /// The health that it had left.
    pub health: u16,
    /// Enemies put down, in all its missions so far.
    pub kills: u16,
}

impl State {
    /// The rounds that both sides have finished.
    pub fn full_rounds(&self) -> u16 {
        let ended_with_a_round = match self.game.ending.map(|ending| ending.reason) {
            Some(Reason::TurnLimit) => true,
            Some(Reason::Goal(goal)) => self.mission().goals.get(usize::from(goal)).is_some_and(|goal| goal.rounds > 0),
            _ => false,
        };
        if ended_with_a_round { self.game.round } else { self.game.round.saturating_sub(1) }
    }

    /// How the mission went, once it is over.
    pub fn debrief(&self) -> Option<Debrief> {
        let records = self.units().map(|unit| Record {
            unit: unit.id,
            name: unit.name(),
            team: unit.team,
            health: unit.health,
            kills: unit.kills,
        });
        Some(Debrief {
            ending: self.game.ending?,
            mission: self.start.mission.clone(),
            origin: self.map.origin.clone(),
            full_rounds: self.full_rounds(),
            units: records.collect(),
            hash: self.hash(),
        })
    }
}

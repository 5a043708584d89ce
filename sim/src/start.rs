//! The start state, which opens a mission and archives those before it.

use loftworks_voxel::{Cell, Direction, Map, Seed};
use serde::{Deserialize, Serialize};

use crate::zones::{CellsNeeded, Zones};
use crate::{Debrief, RuleError, Rulebook, Team, Unit};

/// What to fight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Decides the starting cells and every roll.
    pub seed: Seed,
    /// The mission type; with none, the one with the lowest `id`.
    pub mission: Option<String>,
    /// A faction for the attackers, in place of the mission's.
    pub attackers: Option<String>,
    /// A faction for the defenders, in place of the mission's.
    pub defenders: Option<String>,
}

impl Setup {
    /// The first mission type, with its own factions.
    pub fn new(seed: Seed) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The same with a mission type.
    #[must_use]
    pub fn mission(self, name: impl Into<String>) -> Self {
        Self { mission: Some(name.into()), ..self }
    }
}

/// Why a battle cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum SetupError {
    #[error("the rules have no mission type")]
    NoMission,
    #[error("there is no {kind} `{name}`")]
    Unknown { kind: &'static str, name: String },
    #[error(transparent)]
    Rules(#[from] Box<RuleError>),
    #[error("the map has too little connected ground for {0} units and items")]
    NoRoom(usize),
    #[error("the mission before this one is not over")]
    Unfinished,
    #[error("no attacker survived, and the mission type brings no recruits")]
    NoSurvivors,
}

/// All that a mission grows from, beside its map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub seed: Seed,
    pub mission: String,
    pub factions: [String; 2],
    /// The attackers who came through the last mission.
    pub veterans: Vec<Unit>,
    /// The types of each side's new units.
    pub recruits: [Vec<String>; 2],
    /// Where each side may deploy; its units start on the first cells.
    pub zones: [Vec<Cell>; 2],
    /// The cells whose markers say which way a unit on them starts by looking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facings: Vec<(Cell, Direction)>,
    /// Where the mission's items lie.
    pub objectives: Vec<Cell>,
    pub next_id: u32,
    pub archive: Vec<Debrief>,
    pub rules: Rulebook,
}

/// What one mission of an operation hands to the next.
pub(crate) struct Carryover {
    pub veterans: Vec<Unit>,
    pub next_id: u32,
    pub archive: Vec<Debrief>,
}

impl Start {
    pub fn new(map: &Map, rules: &Rulebook, setup: &Setup, carryover: Option<Carryover>) -> Result<Self, SetupError> {
        let mut rules = rules.clone();
        if let Some(error) = rules.resolve().into_iter().next() {
            return Err(SetupError::Rules(Box::new(error)));
        }
        let unknown = |kind, name: &str| SetupError::Unknown { kind, name: name.to_owned() };
        let name = setup.mission.as_deref().or(rules.first_mission()).ok_or(SetupError::NoMission)?;
        let mission = rules.missions.get(name).ok_or_else(|| unknown("mission", name))?;
        let factions = [
            setup.attackers.as_ref().unwrap_or(&mission.attackers).clone(),
            setup.defenders.as_ref().unwrap_or(&mission.defenders).clone(),
        ];
        let squad = |team: Team| {
            let name = &factions[team as usize];
            rules.factions.get(name).map(|faction| faction.squad.clone()).ok_or_else(|| unknown("faction", name))
        };
        let mut attackers = squad(Team::Attackers)?;
        let defenders = squad(Team::Defenders)?;

        let Carryover { mut veterans, next_id, archive } =
            carryover.unwrap_or(Carryover { veterans: Vec::new(), next_id: 1, archive: Vec::new() });
        if !archive.is_empty() && !mission.recruits {
            attackers.clear();
        }
        let vacancies = attackers.len().saturating_sub(veterans.len());
        for veteran in &mut veterans {
            if !rules.units.contains_key(&veteran.kind) {
                let renamed = rules.units.iter().find(|(_, kind)| kind.was.contains(&veteran.kind));
                let (name, _) = renamed.ok_or_else(|| unknown("unit", &veteran.kind))?;
                veteran.kind.clone_from(name);
            }
            if let Some(filled) = attackers.iter().position(|kind| *kind == veteran.kind) {
                attackers.remove(filled);
            }
        }
        attackers.truncate(vacancies);
        let needed = CellsNeeded {
            attackers: veterans.len() + attackers.len(),
            defenders: defenders.len(),
            items: mission.items.len(),
        };
        if needed.attackers == 0 {
            return Err(SetupError::NoSurvivors);
        }
        let Some(Zones { sides: zones, objectives }) = Zones::new(map, needed, setup.seed) else {
            return Err(SetupError::NoRoom(needed.attackers + needed.defenders + needed.items));
        };
        let recruits = [attackers, defenders];
        let mission = name.to_owned();
        let facings = map.markers.iter().filter_map(|marker| Some((marker.cell, marker.facing?))).collect();
        Ok(Self {
            seed: setup.seed,
            mission,
            factions,
            veterans,
            recruits,
            zones,
            facings,
            objectives,
            next_id,
            archive,
            rules,
        })
    }
}

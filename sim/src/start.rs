//! The start state, which opens a mission and archives those before it.

use loftworks_voxel::{Cell, Direction, Map, Seed};
use serde::{Deserialize, Serialize};

use crate::rules::{Term, Zone};
use crate::zones::{self, CellsNeeded, Zones};
use crate::{Debrief, Faction, Mission, RuleError, Rulebook, Team, Unit};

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
    /// How many defenders there are. Their squad is cut short, or gone through again, to make so many.
    pub defender_count: Option<u16>,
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
    #[error("the goal `{goal}` needs some `{kind}`, and the map has none")]
    NoZone { goal: String, kind: String },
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
    /// Where the mission's items lie, and then the site of its civilians and its zone, if it has those.
    pub objectives: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub civilians: Vec<Cell>,
    /// The cells of each zone that a goal names, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<(Zone, Vec<Cell>)>,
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
        let mut defenders = squad(Team::Defenders)?;
        if let Some(count) = setup.defender_count {
            defenders =
                defenders.iter().cycle().take(usize::from(count).clamp(1, Faction::MAX_SQUAD)).cloned().collect();
        }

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
        require_goal_entities(map, mission)?;
        let needed = CellsNeeded {
            attackers: veterans.len() + attackers.len(),
            defenders: defenders.len(),
            items: mission.objective_markers(),
        };
        if needed.attackers == 0 {
            return Err(SetupError::NoSurvivors);
        }
        let no_room = SetupError::NoRoom(needed.attackers + needed.defenders + needed.items + mission.civilians.len());
        let mut zones = Zones::new(map, needed, setup.seed).ok_or(no_room.clone())?;
        let civilians = zones.shelter(map, mission.civilians.len()).ok_or(no_room)?;
        zones.widen_defence(map, mission, needed.defenders, &civilians);
        let places = named_zones(mission).into_iter().map(|zone| (zone.clone(), zones.cells_of(map, zone))).collect();
        let marked = map.markers.iter().filter_map(|marker| Some((marker.cell, marker.facing?)));
        let facings = marked.chain(zones::posts(map, mission).map(|post| (post.at, post.facing))).collect();
        let Zones { sides: zones, objectives } = zones;
        let recruits = [attackers, defenders];
        let mission = name.to_owned();
        Ok(Self {
            seed: setup.seed,
            mission,
            factions,
            veterans,
            recruits,
            zones,
            facings,
            objectives,
            civilians,
            places,
            next_id,
            archive,
            rules,
        })
    }
}

/// The landing zone stands in for a missing entity, so a first goal to be inside one would be met before anyone had moved.
fn require_goal_entities(map: &Map, mission: &Mission) -> Result<(), SetupError> {
    for goal in mission.goals.iter().filter(|goal| goal.after.is_none()) {
        if let [Term::Inside { zone: Zone::Entity(kind), unit: None, .. }] = &goal.when[..]
            && map.entities_of(kind).next().is_none()
        {
            return Err(SetupError::NoZone { goal: goal.name.clone(), kind: kind.clone() });
        }
    }
    Ok(())
}

/// Each zone that a goal names, once.
fn named_zones(mission: &Mission) -> Vec<&Zone> {
    let mut zones = Vec::new();
    for zone in mission.goals.iter().flat_map(|goal| goal.zones()) {
        if !zones.contains(&zone) {
            zones.push(zone);
        }
    }
    zones
}

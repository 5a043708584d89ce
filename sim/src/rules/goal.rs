//! A mission's goals: what must hold, and what follows once it does.

use serde::{Deserialize, Serialize};

use crate::Team;

/// Something for a side to bring about. It is met once, and stays so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Goal {
    /// What the player reads, and what other goals know it by.
    pub name: String,
    #[serde(default = "attackers")]
    pub side: Team,
    /// The goal that must be met before this one opens.
    pub after: Option<String>,
    /// All must hold at once.
    pub when: Vec<Term>,
    /// If above 0, they must hold at the end of so many rounds in a row.
    #[serde(default)]
    pub rounds: u16,
    #[serde(default)]
    pub then: Vec<Consequence>,
    /// A trap, which no player is told of and no AI pursues.
    #[serde(default)]
    pub hidden: bool,
}

fn attackers() -> Team {
    Team::Attackers
}

/// One condition of a goal, as seen by the goal's side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Term {
    /// So many of its units, or else all that are up, are in a zone.
    Inside {
        zone: Zone,
        count: Option<u16>,
        unit: Option<String>,
    },
    /// No enemy is in a zone.
    Clear(Zone),
    /// This round has begun.
    Round(u16),
    /// So many of its fighters are up.
    Standing(u16),
    /// So many civilians have joined it.
    Joined(u16),
    /// So many of the other side are down.
    Downed {
        count: u16,
        unit: Option<String>,
    },
    Collected(u16),
    Destroyed(u16),
}

/// Some of a map's ground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Zone {
    /// Where the attackers start.
    Landing,
    /// Round an objective marker.
    Objective,
    /// That of all the entities of a kind.
    Entity(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Consequence {
    /// The goal's side wins.
    Win,
    /// Every defender becomes aware.
    Alert,
    /// More units arrive: in a zone, or else where their side started.
    Reinforce {
        #[serde(default = "defenders")]
        side: Team,
        units: Vec<String>,
        at: Option<Zone>,
    },
}

fn defenders() -> Team {
    Team::Defenders
}

impl Goal {
    pub fn zones(&self) -> impl Iterator<Item = &Zone> {
        let tested = self.when.iter().filter_map(Term::zone);
        let entered = self.then.iter().filter_map(|consequence| match consequence {
            Consequence::Reinforce { at, .. } => at.as_ref(),
            _ => None,
        });
        tested.chain(entered)
    }

    /// Every name of a kind of entity in it.
    pub fn entity_kinds(&mut self) -> impl Iterator<Item = &mut String> {
        let tested = self.when.iter_mut().filter_map(|term| match term {
            Term::Inside { zone, .. } | Term::Clear(zone) => Some(zone),
            _ => None,
        });
        let entered = self.then.iter_mut().filter_map(|consequence| match consequence {
            Consequence::Reinforce { at, .. } => at.as_mut(),
            _ => None,
        });
        tested.chain(entered).filter_map(|zone| if let Zone::Entity(kind) = zone { Some(kind) } else { None })
    }

    /// Every name of a unit type in it.
    pub fn unit_names(&mut self) -> Vec<&mut String> {
        let mut names = Vec::new();
        for term in &mut self.when {
            if let Term::Inside { unit, .. } | Term::Downed { unit, .. } = term {
                names.extend(unit);
            }
        }
        for consequence in &mut self.then {
            if let Consequence::Reinforce { units, .. } = consequence {
                names.extend(units);
            }
        }
        names
    }
}

impl Term {
    pub fn zone(&self) -> Option<&Zone> {
        if let Self::Inside { zone, .. } | Self::Clear(zone) = self { Some(zone) } else { None }
    }
}

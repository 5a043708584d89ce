//! How far each side has got with what the mission asks of it.

use loftworks_voxel::Cell;

use crate::rules::{Consequence, Goal, Term, Zone};
use crate::words::{plural, words};
use crate::{Phase, State, Team, Unit, UnitId, Victory};

/// One thing that a side is to do, for a list on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objective {
    /// What it is, in words.
    pub name: String,
    /// Whether it can be worked on, or waits for another.
    pub is_open: bool,
    /// Whether it is done.
    pub is_met: bool,
    /// Whether doing it wins the battle.
    pub wins: bool,
    /// Each of its conditions.
    pub steps: Vec<Progress>,
    /// The ground that it is about.
    pub cells: Vec<Cell>,
}

/// How far one condition has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted.
    pub what: String,
    /// How many there are.
    pub count: usize,
    /// How many there must be.
    pub needed: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Tally {
    pub count: usize,
    pub needed: usize,
}

impl Tally {
    fn new(count: usize, needed: u16) -> Self {
        Self { count, needed: needed.into() }
    }

    pub fn is_enough(self) -> bool {
        self.count >= self.needed
    }

    fn named(self, what: impl Into<String>) -> Progress {
        Progress { what: what.into(), count: self.count.min(self.needed), needed: self.needed }
    }
}

impl State {
    /// What a side is to do, and how far it has got. Hidden goals are left out.
    pub fn objectives(&self, team: Team) -> Vec<Objective> {
        let mut objectives = Vec::new();
        for (id, goal) in self.numbered_goals().filter(|(_, goal)| goal.side == team && !goal.hidden) {
            let mut steps: Vec<Progress> =
                goal.when.iter().map(|term| self.known_tally(team, term).named(caption(term))).collect();
            if goal.rounds > 0 {
                let held = self.goals.get(&id).map_or(0, |state| state.held);
                steps.push(Tally::new(held.into(), goal.rounds).named("rounds held"));
            }
            let zone = goal.when.iter().find_map(Term::zone);
            objectives.push(Objective {
                name: words(&goal.name),
                is_open: self.is_open(id),
                is_met: self.is_met(id),
                wins: goal.then.contains(&Consequence::Win),
                steps,
                cells: zone.map(|zone| self.zone_cells(zone).to_vec()).unwrap_or_default(),
            });
        }
        for &victory in self.mission().victories(team) {
            let (name, what) = match victory {
                Victory::EnemiesDown => ("put down every enemy", "down"),
                Victory::Downed(_) => ("put down enough enemies", "down"),
                Victory::Collected(_) => ("carry off what is to be collected", "carried"),
                Victory::Destroyed(_) => ("destroy the target", "destroyed"),
            };
            let tally = self.victory_tally(team, victory);
            let is_met = self.game.phase != Phase::Before && tally.is_enough();
            let steps = vec![tally.named(what)];
            objectives.push(Objective {
                name: name.into(),
                is_open: !is_met,
                is_met,
                wins: true,
                steps,
                cells: Vec::new(),
            });
        }
        objectives
    }

    pub(crate) fn numbered_goals(&self) -> impl Iterator<Item = (u16, &Goal)> {
        (0..).zip(&self.mission().goals)
    }

    pub(crate) fn is_met(&self, goal: u16) -> bool {
        self.goals.get(&goal).is_some_and(|state| state.is_met)
    }

    /// Whether a goal is still to be met, and waits for no other.
    pub(crate) fn is_open(&self, goal: u16) -> bool {
        let first = self.mission().goals[usize::from(goal)].after.as_ref();
        let is_due =
            first.is_none_or(|first| self.numbered_goals().any(|(id, other)| other.name == *first && self.is_met(id)));
        is_due && !self.is_met(goal)
    }

    pub(crate) fn holds(&self, goal: &Goal) -> bool {
        goal.when.iter().all(|term| self.tally(goal.side, term).is_enough())
    }

    /// In order.
    pub(crate) fn zone_cells(&self, zone: &Zone) -> &[Cell] {
        self.start.places.iter().find(|(known, _)| known == zone).map_or(&[], |(_, cells)| cells)
    }

    /// As far as the side can tell, which counts no enemy that it does not see.
    pub(crate) fn known_tally(&self, team: Team, term: &Term) -> Tally {
        let Term::Clear(zone) = term else { return self.tally(team, term) };
        let is_in = |unit: &Unit| !unit.is_civilian && self.zone_cells(zone).binary_search(&unit.cell).is_ok();
        Tally::new(usize::from(!self.outlook(team).enemies().any(is_in)), 1)
    }

    fn tally(&self, team: Team, term: &Term) -> Tally {
        let is_of = |unit: &Unit, kind: &Option<String>| kind.as_ref().is_none_or(|kind| unit.kind == *kind);
        let is_in = |unit: &Unit, zone: &Zone| self.zone_cells(zone).binary_search(&unit.cell).is_ok();
        match term {
            Term::Inside { zone, count, unit: kind } => {
                let wanted = self.squad(team).filter(|unit| is_of(unit, kind));
                let needed = count.map_or(wanted.clone().count().max(1), usize::from);
                Tally { count: wanted.filter(|unit| is_in(unit, zone)).count(), needed }
            }
            Term::Clear(zone) => Tally::new(usize::from(!self.fighters(team.enemy()).any(|unit| is_in(unit, zone))), 1),
            Term::Round(round) => Tally::new(self.game.round.into(), *round),
            Term::Standing(needed) => Tally::new(self.fighters(team).count(), *needed),
            Term::Joined(needed) => Tally::new(self.squad(team).filter(|unit| unit.is_civilian).count(), *needed),
            Term::Downed { count, unit: kind } => {
                let fallen = self.units().filter(|unit| unit.team != team && !unit.is_up());
                Tally::new(fallen.filter(|unit| is_of(unit, kind)).count(), *count)
            }
            Term::Collected(needed) => self.victory_tally(team, Victory::Collected(*needed)),
            Term::Destroyed(needed) => self.victory_tally(team, Victory::Destroyed(*needed)),
        }
    }

    pub(crate) fn victory_tally(&self, team: Team, victory: Victory) -> Tally {
        let enemies = self.units().filter(|unit| unit.team != team && !unit.is_civilian);
        let downed = || enemies.clone().filter(|unit| !unit.is_up()).count();
        let is_ours = |holder: UnitId| self.unit(holder).is_some_and(|unit| unit.team == team);
        match victory {
            Victory::EnemiesDown => Tally { count: downed(), needed: enemies.clone().count() },
            Victory::Downed(needed) => Tally::new(downed(), needed),
            Victory::Collected(needed) => {
                Tally::new(self.items().filter(|item| item.holder.is_some_and(is_ours)).count(), needed)
            }
            Victory::Destroyed(needed) => {
                Tally::new(self.items().filter(|item| item.health == Some(0)).count(), needed)
            }
        }
    }
}

fn caption(term: &Term) -> String {
    let who = |kind: &Option<String>, otherwise: &str| {
        kind.as_ref().map_or(otherwise.to_owned(), |kind| plural(&words(kind)))
    };
    match term {
        Term::Inside { unit, .. } => format!("{} in the zone", who(unit, "units")),
        Term::Clear(_) => "zone with no enemy seen".into(),
        Term::Round(_) => "rounds".into(),
        Term::Standing(_) => "still up".into(),
        Term::Joined(_) => "civilians reached".into(),
        Term::Downed { unit, .. } => format!("{} down", who(unit, "enemies")),
        Term::Collected(_) => "carried".into(),
        Term::Destroyed(_) => "destroyed".into(),
    }
}

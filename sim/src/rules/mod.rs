//! The templates of a battle: rows of data that name each other.

mod ability;
mod forces;
mod goal;
mod lasting;
mod look;
mod mission;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use ability::{Ability, Condition, Cost, Effect, TargetStyle};
pub(crate) use forces::Role;
pub use forces::{Armament, Faction, Smoke, UnitType};
pub(crate) use goal::{Consequence, Goal, Term, Zone};
pub(crate) use lasting::{Bearer, LastingEffect};
pub use look::{Look, Trail};
pub use mission::{ItemType, Mission, Ruling, Victory};

const MAX_GOALS: usize = 100;

/// A default for serde.
fn number<T: From<u8>, const N: u8>() -> T {
    N.into()
}

/// Every row that a battle needs, by name. A saved battle carries its own copy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is explained with its type")]
pub struct Rulebook {
    #[serde(rename = "weapon")]
    pub weapons: BTreeMap<String, Armament>,
    #[serde(rename = "ability")]
    pub abilities: BTreeMap<String, Ability>,
    #[serde(rename = "unit")]
    pub units: BTreeMap<String, UnitType>,
    #[serde(rename = "faction")]
    pub factions: BTreeMap<String, Faction>,
    #[serde(rename = "item")]
    pub items: BTreeMap<String, ItemType>,
    #[serde(rename = "mission")]
    pub missions: BTreeMap<String, Mission>,
}

/// A problem in a rulebook.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} `{}`: {message}", path[0], path[1])]
#[non_exhaustive]
pub struct RuleError {
    /// The kind of row, its name and the key.
    pub path: [String; 3],
    /// What is wrong.
    pub message: String,
    /// If a name is unknown, that name and the ones that would do.
    pub unknown: Option<(String, Vec<String>)>,
}

impl RuleError {
    fn new(path: [&str; 3], message: String) -> Self {
        Self { path: path.map(str::to_owned), message, unknown: None }
    }
}

/// For one kind of row, what each present or earlier name stands for.
struct RowNames {
    kind: &'static str,
    current: BTreeMap<String, String>,
}

impl RowNames {
    fn new<T>(kind: &'static str, rows: &BTreeMap<String, T>, was: fn(&T) -> &[String]) -> Self {
        let mut current = BTreeMap::new();
        for (name, row) in rows {
            for earlier in was(row) {
                current.insert(earlier.clone(), name.clone());
            }
        }
        // A present name wins over another row's earlier one.
        for name in rows.keys() {
            current.insert(name.clone(), name.clone());
        }
        Self { kind, current }
    }

    fn follow(&self, names: &mut [String], path: [&str; 3], errors: &mut Vec<RuleError>) {
        for name in names {
            match self.current.get(name) {
                Some(current) => name.clone_from(current),
                None => errors.push(RuleError {
                    unknown: Some((name.clone(), self.current.keys().cloned().collect())),
                    ..RuleError::new(path, format!("there is no {} `{name}`", self.kind))
                }),
            }
        }
    }
}

impl Rulebook {
    /// Replaces earlier names with present ones, and returns every problem.
    pub fn resolve(&mut self) -> Vec<RuleError> {
        let mut errors = self.follow_names();
        for (name, ability) in &self.abilities {
            let mut needed = ability.effects.iter().filter_map(|effect| effect.style());
            if let Some((_, style)) = needed.find(|&(style, _)| style != ability.target) {
                let message = format!("these effects need `target = \"{style}\"`");
                errors.push(RuleError::new(["ability", name, "effects"], message));
            }
            for effect in &ability.leaves {
                if effect.rounds == 0 || effect.chance > 100 || effect.time > 100 {
                    let message = format!(
                        "`{}` must last a round or more, with a `chance` and a `time` of 0 to 100",
                        effect.name
                    );
                    errors.push(RuleError::new(["ability", name, "leaves"], message));
                }
            }
            if ability.reaction && !matches!(ability.target, TargetStyle::Aim | TargetStyle::Enemy) {
                let message = "a reaction is aimed at an enemy, so its `target` is \"aim\" or \"enemy\"";
                errors.push(RuleError::new(["ability", name, "reaction"], message.into()));
            }
        }
        for (name, weapon) in &self.weapons {
            if weapon.variance > 100 {
                errors.push(RuleError::new(["weapon", name, "variance"], "a percentage is 0 to 100".into()));
            }
        }
        for (name, unit) in &self.units {
            for ability in &unit.abilities {
                if self.abilities.get(ability).is_some_and(Ability::needs_weapon) {
                    let message = format!("`{ability}` uses a weapon, so list it in that weapon's `abilities`");
                    errors.push(RuleError::new(["unit", name, "abilities"], message));
                }
            }
        }
        for (name, faction) in &self.factions {
            if !(1..=Faction::MAX_SQUAD).contains(&faction.squad.len()) {
                let message = format!("a squad has 1 to {} units", Faction::MAX_SQUAD);
                errors.push(RuleError::new(["faction", name, "squad"], message));
            }
        }
        for (name, mission) in &self.missions {
            errors.extend(self.unwinnable(name, mission));
            if mission.civilians.len() > Faction::MAX_SQUAD {
                let message = format!("a mission has at most {} civilians", Faction::MAX_SQUAD);
                errors.push(RuleError::new(["mission", name, "civilians"], message));
            }
            if mission.goals.len() > MAX_GOALS {
                let message = format!("a mission has at most {MAX_GOALS} goals");
                errors.push(RuleError::new(["mission", name, "goal"], message));
                continue;
            }
            for (position, goal) in mission.goals.iter().enumerate() {
                if let Some(cause) = self.goal_fault(mission, position) {
                    errors.push(RuleError::new(["mission", name, "goal"], format!("the goal `{}` {cause}", goal.name)));
                }
            }
        }
        errors
    }

    /// The name of the mission type with the lowest `id`.
    pub fn first_mission(&self) -> Option<&str> {
        self.missions.iter().min_by_key(|(_, mission)| mission.id).map(|(name, _)| name.as_str())
    }

    fn follow_names(&mut self) -> Vec<RuleError> {
        let weapons = RowNames::new("weapon", &self.weapons, |row| &row.was);
        let abilities = RowNames::new("ability", &self.abilities, |row| &row.was);
        let units = RowNames::new("unit", &self.units, |row| &row.was);
        let factions = RowNames::new("faction", &self.factions, |row| &row.was);
        let items = RowNames::new("item", &self.items, |row| &row.was);
        let mut errors = Vec::new();
        for (name, weapon) in &mut self.weapons {
            abilities.follow(&mut weapon.abilities, ["weapon", name, "abilities"], &mut errors);
        }
        for (name, unit) in &mut self.units {
            weapons.follow(&mut unit.weapons, ["unit", name, "weapons"], &mut errors);
            abilities.follow(&mut unit.abilities, ["unit", name, "abilities"], &mut errors);
        }
        for (name, faction) in &mut self.factions {
            units.follow(&mut faction.squad, ["faction", name, "squad"], &mut errors);
        }
        for (name, mission) in &mut self.missions {
            factions.follow(std::slice::from_mut(&mut mission.attackers), ["mission", name, "attackers"], &mut errors);
            factions.follow(std::slice::from_mut(&mut mission.defenders), ["mission", name, "defenders"], &mut errors);
            items.follow(&mut mission.items, ["mission", name, "items"], &mut errors);
            units.follow(&mut mission.civilians, ["mission", name, "civilians"], &mut errors);
            for unit in mission.goals.iter_mut().flat_map(Goal::unit_names) {
                units.follow(std::slice::from_mut(unit), ["mission", name, "goal"], &mut errors);
            }
        }
        errors
    }

    /// How many of a mission's items have health, or have none.
    fn item_count(&self, mission: &Mission, breakable: bool) -> usize {
        let fits = |item: &&String| self.items.get(*item).is_none_or(|item| item.health.is_some() == breakable);
        mission.items.iter().filter(fits).count()
    }

    /// Why one of a mission's goals can never be met, or cannot be carried out.
    fn goal_fault(&self, mission: &Mission, position: usize) -> Option<String> {
        let goal = &mission.goals[position];
        let is_earlier = |name: &String| mission.goals[..position].iter().any(|earlier| earlier.name == *name);
        if is_earlier(&goal.name) {
            return Some("has the name of an earlier one".into());
        }
        if let Some(first) = goal.after.as_ref().filter(|first| !is_earlier(first)) {
            return Some(format!("comes after `{first}`, and no goal above it has that name"));
        }
        if goal.rounds > mission.turn_limit {
            return Some(format!("takes {} rounds, and the mission has {}", goal.rounds, mission.turn_limit));
        }
        for term in &goal.when {
            let (needed, present, what) = match *term {
                Term::Collected(needed) => (needed, self.item_count(mission, false), "`items` without health"),
                Term::Destroyed(needed) => (needed, self.item_count(mission, true), "`items` with health"),
                Term::Joined(needed) => (needed, mission.civilians.len(), "`civilians`"),
                Term::Round(needed) => (needed, mission.turn_limit.into(), "rounds"),
                _ => continue,
            };
            if usize::from(needed) > present {
                return Some(format!("needs {needed} {what}, and the mission has {present}"));
            }
        }
        let is_horde =
            |one: &Consequence| matches!(one, Consequence::Reinforce { units, .. } if units.len() > Faction::MAX_SQUAD);
        if goal.then.iter().any(is_horde) {
            return Some(format!("brings more than {} units at once", Faction::MAX_SQUAD));
        }
        None
    }

    /// Ways to win that need more items than the mission has.
    fn unwinnable(&self, name: &str, mission: &Mission) -> Vec<RuleError> {
        let count = |breakable: bool| self.item_count(mission, breakable);
        let mut errors = Vec::new();
        for (key, victories) in [("attackers_win", &mission.attackers_win), ("defenders_win", &mission.defenders_win)] {
            for victory in victories {
                let (needed, present, kind) = match *victory {
                    Victory::Collected(needed) => (needed, count(false), "without"),
                    Victory::Destroyed(needed) => (needed, count(true), "with"),
                    _ => continue,
                };
                if usize::from(needed) > present {
                    let message = format!("this needs {needed} `items` {kind} health, and the mission has {present}");
                    errors.push(RuleError::new(["mission", name, key], message));
                }
            }
        }
        errors
    }
}

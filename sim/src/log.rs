//! A frame in sentences: who fired what at whom, what it hit, and what came down.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use loftworks_voxel::{Event, TileId};

use crate::words::words;
use crate::{Action, Ending, Frame, Order, Outcome, Reason, State, Target, Team, Unit, UnitId};

/// How many kinds of tile a line names.
const TILES_NAMED: usize = 3;

/// One line of a battle's log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// What happened, with no capital or full stop.
    pub text: String,
    /// Whether it begins a turn, or tells of a goal or the end.
    pub is_heading: bool,
    /// The side that lost a unit, if one did.
    pub casualty: Option<Team>,
}

impl LogEntry {
    fn plain(text: String) -> Self {
        Self { text, is_heading: false, casualty: None }
    }
}

impl State {
    /// An ending in words, with the name of the goal that decided it.
    pub fn describe_ending(&self, ending: Ending) -> String {
        if let Reason::Goal(position) = ending.reason
            && let Some(team) = ending.winner
            && let Some(goal) = self.mission().goals.get(usize::from(position))
        {
            return format!("the {team} win: {}", words(&goal.name));
        }
        ending.to_string()
    }
}

impl Frame {
    /// The order that is carried out in it: the reaction, or else the one that was submitted.
    pub fn order(&self) -> Option<&Order> {
        let submitted = if let Action::Use(order) = &self.context.action { Some(order) } else { None };
        self.reaction.as_ref().or(submitted)
    }

    /// Its lines for a log, given the state just after it. With a side, only what that side learns.
    pub fn log(&self, after: &State, viewer: Option<Team>) -> Vec<LogEntry> {
        let knows = |unit: UnitId| {
            viewer.is_none_or(|team| after.unit(unit).is_some_and(|unit| after.outlook(team).knows(unit)))
        };
        let attack = self.attack(after, &knows);
        let mut entries: Vec<LogEntry> = attack.iter().cloned().map(LogEntry::plain).collect();
        let mut damage = self.damage_to_map(after);
        for outcome in &self.outcomes {
            let is_known = match *outcome {
                Outcome::Spotted { team, .. } => viewer.is_none_or(|viewer| viewer == team),
                Outcome::Alerted { unit } => knows(unit) && after.unit(unit).is_some_and(Unit::is_up),
                Outcome::Used { unit, .. } => attack.is_none() && knows(unit),
                _ => outcome.unit().is_none_or(knows),
            };
            if !is_known {
                continue;
            }
            let Some(text) = outcome.describe(after) else { continue };
            let is_heading = matches!(outcome, Outcome::TurnBegan { .. } | Outcome::Ended(_) | Outcome::GoalMet { .. });
            if is_heading {
                entries.append(&mut damage);
            }
            let casualty =
                if let Outcome::Downed { unit } = *outcome { after.unit(unit).map(|unit| unit.team) } else { None };
            entries.push(LogEntry { text, is_heading, casualty });
        }
        entries.append(&mut damage);
        entries
    }

    /// Such as "gunner 3 reacts and fires the machine gun (burst) at drone 12: 2 of 5 hit".
    fn attack(&self, state: &State, knows: &impl Fn(UnitId) -> bool) -> Option<String> {
        let rounds = self.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Rolled { .. })).count();
        if rounds == 0 {
            return None;
        }
        let order = self.order()?;
        let shooter = state.unit(order.unit)?;
        let weapon = &state.armament(shooter, order.weapon)?.weapon;
        let name = |unit: &Unit| if knows(unit.id) { unit.name() } else { "someone unseen".into() };
        let mut text = name(shooter);
        if self.reaction.is_some() {
            text += " reacts and";
        }
        text += &if weapon.thrown {
            format!(" throws the {}", words(&weapon.name))
        } else {
            format!(" fires the {} ({})", words(&weapon.name), words(&order.ability))
        };
        let target = match order.target {
            Target::Unit(unit) => name(state.unit(unit)?),
            Target::Item(item) => format!("the {}", words(&state.item(item)?.kind)),
            _ => return Some(text),
        };
        let is_hit = |outcome: &Outcome| match *outcome {
            Outcome::Hurt { unit, .. } => order.target == Target::Unit(unit),
            Outcome::ItemHurt { item, .. } => order.target == Target::Item(item),
            _ => false,
        };
        let by_round = self.outcomes.split(|outcome| matches!(outcome, Outcome::Rolled { .. })).skip(1);
        let hits = by_round.filter(|round| round.iter().any(is_hit)).count();
        let result = match (hits, rounds) {
            (0, _) => "a miss".into(),
            (_, 1) => "a hit".into(),
            _ => format!("{hits} of {rounds} hit"),
        };
        Some(format!("{text} at {target}: {result}"))
    }

    fn damage_to_map(&self, state: &State) -> Vec<LogEntry> {
        let mut destroyed = BTreeMap::new();
        let mut fallen = Vec::new();
        let mut blasts = 0;
        for outcome in &self.outcomes {
            match *outcome {
                // A part that goes down its whole chain is named once, as it was.
                Outcome::Impact(Event::Destroyed { place, tile, .. }) => {
                    destroyed.entry(place).or_insert(tile);
                }
                Outcome::Impact(Event::Fell { part, .. }) => fallen.push(part.tile),
                Outcome::Impact(Event::Blast { .. }) => blasts += 1,
                _ => {}
            }
        }
        let mut lines = Vec::new();
        if blasts > 1 {
            lines.push(format!("{blasts} blasts go off"));
        }
        if !destroyed.is_empty() {
            lines.push(format!("broken: {}", tile_counts(state, destroyed.into_values())));
        }
        if !fallen.is_empty() {
            lines.push(format!("came down: {}", tile_counts(state, fallen)));
        }
        lines.into_iter().map(LogEntry::plain).collect()
    }
}

/// Such as "4 × brick wall, fuel pump and 9 more".
fn tile_counts(state: &State, tiles: impl IntoIterator<Item = TileId>) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for tile in tiles.into_iter().filter_map(|tile| state.map.tiles().get(tile)) {
        *counts.entry(words(&tile.name)).or_default() += 1;
    }
    let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let others: usize = counts.iter().skip(TILES_NAMED).map(|(_, count)| count).sum();
    let named = counts
        .into_iter()
        .take(TILES_NAMED)
        .map(|(name, count)| if count == 1 { name } else { format!("{count} × {name}") });
    let list = named.collect::<Vec<_>>().join(", ");
    if others == 0 { list } else { format!("{list} and {others} more") }
}

//! Computer players. They get an [`Outlook`] and nothing else, and know abilities only by their effects.

mod attack;
mod goal;
mod odds;
mod position;
mod random;

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Direction, Gait, Seed, Stance, Step};

pub use random::RandomPlayer;

use self::goal::{GoalRoute, Scouting};
use crate::{Action, Effect, Offer, Outlook, Phase, Target, Unit, UnitId, UnitType};

/// Bounds a unit's turn even if the rules have abilities that cost nothing.
const MAX_ORDERS: u8 = 16;
/// A move ends whenever an enemy is spotted, so one is seldom enough.
const MAX_MOVES: u8 = 4;

/// Something that chooses a side's actions.
pub trait Player {
    /// The next action, when it is the outlook's side's turn.
    fn decide(&mut self, outlook: Outlook<'_>) -> Action;
}

/// A player that scouts, takes cover, keeps time for reactions, grenades groups, breaches walls and pursues objectives.
#[derive(Clone, Debug)]
pub struct Ai {
    scouting: Scouting,
    round: u16,
    progress: BTreeMap<UnitId, TurnProgress>,
    /// How many enemies were in view at the last decision.
    in_view: usize,
    /// The round in which each unit last attacked or, with nothing near to attack, kept to its course.
    last_busy: BTreeMap<UnitId, u16>,
}

/// How far a unit has got with its turn.
#[derive(Clone, Copy, Debug, Default)]
struct TurnProgress {
    orders: u8,
    moves: u8,
    /// Whether it has chosen its ground since the side last spotted someone.
    has_chosen_cell: bool,
    has_attacked: bool,
    /// Where it was heading, which it faces if it knows of no enemy.
    heading: Option<Cell>,
    done: bool,
}

/// One unit's choices.
struct UnitPlanner<'a> {
    outlook: Outlook<'a>,
    unit: &'a Unit,
    kind: &'a UnitType,
    /// Only those that it can pay for.
    offers: Vec<Offer<'a>>,
    /// Rounds since it was last busy. They make it bolder, so that no stand-off lasts.
    waited: u16,
}

impl Ai {
    /// The seed decides where it scouts first.
    pub fn new(seed: Seed) -> Self {
        Self {
            scouting: Scouting::new(seed),
            round: 0,
            progress: BTreeMap::new(),
            in_view: 0,
            last_busy: BTreeMap::new(),
        }
    }
}

impl Player for Ai {
    fn decide(&mut self, outlook: Outlook<'_>) -> Action {
        if outlook.game().phase != Phase::During {
            return Action::EndTurn;
        }
        if self.round != outlook.game().round {
            self.round = outlook.game().round;
            self.progress.clear();
        }
        let in_view = outlook.enemies().count();
        if in_view > self.in_view {
            for progress in self.progress.values_mut() {
                progress.done = false;
                progress.has_chosen_cell = false;
            }
        }
        self.in_view = in_view;
        for unit in outlook.squad() {
            let progress = self.progress.entry(unit.id).or_default();
            if progress.done || progress.orders >= MAX_ORDERS {
                continue;
            }
            let busy = self.last_busy.entry(unit.id).or_insert(self.round);
            let planner = UnitPlanner::new(outlook, unit, self.round.saturating_sub(*busy));
            let action = planner.next(progress, &mut self.scouting);
            let is_on_course = progress.moves > 0 || progress.heading.is_none();
            if progress.has_attacked || (is_on_course && !planner.is_engaged()) {
                *busy = self.round;
            }
            if let Some(action) = action {
                progress.orders += 1;
                return action;
            }
            progress.done = true;
        }
        Action::EndTurn
    }
}

impl<'a> UnitPlanner<'a> {
    fn new(outlook: Outlook<'a>, unit: &'a Unit, waited: u16) -> Self {
        let mut offers = outlook.offers(unit.id);
        offers.retain(|offer| offer.refusal.is_none());
        Self { outlook, unit, kind: &outlook.rules().units[&unit.kind], offers, waited }
    }

    fn next(&self, progress: &mut TurnProgress, scouting: &mut Scouting) -> Option<Action> {
        if let Some(action) = self.collect().or_else(|| self.reload()).or_else(|| self.blast()) {
            return Some(action);
        }
        let attack = self.best_attack();
        if !progress.has_chosen_cell
            && progress.moves < MAX_MOVES
            && !attack.as_ref().is_some_and(|attack| attack.is_good)
        {
            progress.has_chosen_cell = true;
            let route = scouting.route(self);
            progress.heading = route.as_ref().map(|route| route.goal);
            if attack.is_none()
                && let Some(route) = &route
                && let Some(action) = self.clear_way(route)
            {
                progress.has_chosen_cell = false;
                return Some(action);
            }
            if let Some(action) = self.reposition(route.as_ref()) {
                progress.moves += 1;
                return Some(action);
            }
        }
        if let Some(attack) = attack {
            progress.has_attacked = true;
            return Some(attack.action);
        }
        if let Some(action) = self.stand_for_shot() {
            return Some(action);
        }
        // With what time is left after attacking, it ducks out of the line of fire.
        if progress.has_attacked {
            progress.has_attacked = false;
            if let Some(action) = self.reposition(None) {
                return Some(action);
            }
        }
        let threats = self.threats();
        if let Some(seen) = threats.iter().find(|contact| contact.in_view)
            && let Some(action) = self.breach(seen.body.cell)
        {
            return Some(action);
        }
        if let Some(action) = self.throw_smoke().or_else(|| self.heal()) {
            return Some(action);
        }
        let danger = threats.first().map(|contact| contact.body.cell).or(progress.heading)?;
        self.keep_watch(danger)
    }

    /// Opens a door that the goal is just behind, since it cannot walk into a filled cell, or breaches a long way round.
    fn clear_way(&self, route: &GoalRoute) -> Option<Action> {
        if let Some([Step { gait: Gait::Door, to, .. }]) = route.path.as_deref() {
            let door = Target::Direction(Direction::towards(*to - self.unit.cell)?);
            return self.offers_with(|effect| *effect == Effect::Open).find_map(|open| self.try_order(open, door, 0));
        }
        if route.is_roundabout(self.unit.cell) { self.breach(route.goal) } else { None }
    }

    /// The action for an offer, if the rules allow it and it leaves this much time.
    fn try_order(&self, offer: &Offer<'_>, target: Target, keep: u32) -> Option<Action> {
        let action = Action::Use(offer.order(target));
        let checked = self.outlook.check(action.clone()).ok()?;
        if checked.time() + keep > self.unit.time.into() {
            return None;
        }
        Some(action)
    }

    fn offers_with(&self, wanted: impl Fn(&Effect) -> bool) -> impl Iterator<Item = &Offer<'a>> {
        self.offers.iter().filter(move |offer| offer.ability.effects.iter().any(&wanted))
    }

    /// The time of its cheapest reaction.
    fn reserve(&self) -> u32 {
        self.offers.iter().filter(|offer| offer.ability.reaction).map(|offer| offer.time).min().unwrap_or(0)
    }

    fn collect(&self) -> Option<Action> {
        let near = self.outlook.items().filter(|item| item.cell.plan_distance_squared(self.unit.cell) <= 2);
        self.offers_with(|effect| *effect == Effect::Collect)
            .find_map(|offer| near.clone().find_map(|item| self.try_order(offer, Target::Item(item.id), 0)))
    }

    fn reload(&self) -> Option<Action> {
        let is_empty = |offer: &&Offer<'_>| offer.weapon.is_some_and(|(weapon, _)| self.unit.loads[weapon].ammo == 0);
        let mut reloads = self.offers_with(|effect| *effect == Effect::Reload).filter(is_empty);
        reloads.find_map(|offer| self.try_order(offer, Target::None, 0))
    }

    fn heal(&self) -> Option<Action> {
        let is_wounded = |unit: &Unit| unit.health < self.outlook.rules().units[&unit.kind].health.get();
        let wounded = self.outlook.squad().filter(|unit| is_wounded(unit));
        let mut patients: Vec<Target> = wounded.map(|unit| Target::Unit(unit.id)).collect();
        if is_wounded(self.unit) {
            patients.push(Target::None);
        }
        self.offers_with(|effect| matches!(effect, Effect::Heal(_)))
            .find_map(|offer| patients.iter().find_map(|&patient| self.try_order(offer, patient, 0)))
    }

    /// Faces the danger, and kneels if it can still see towards it.
    fn keep_watch(&self, danger: Cell) -> Option<Action> {
        if let Some(direction) = Direction::towards(danger - self.unit.cell)
            && direction.eighths_to(self.unit.facing) > 1
            && let Some(turn) = self.offers_with(|effect| *effect == Effect::Turn).next()
            && let Some(action) = self.try_order(turn, Target::Direction(direction), 0)
        {
            return Some(action);
        }
        if self.unit.stance != Stance::Standing || self.unit.sees.is_empty() {
            return None;
        }
        self.offers_with(|effect| *effect == Effect::Stance(Stance::Kneeling))
            .find_map(|offer| self.try_order(offer, Target::None, 0))
    }
}

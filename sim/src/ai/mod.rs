//! Computer players. They get an [`Outlook`] and nothing else, and know abilities only by their effects.

mod attack;
mod goal;
mod odds;
mod position;
mod random;

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Direction, Gait, Seed, Stance, Step};

pub use random::RandomPlayer;

use self::goal::{Route, Scouting};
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
    progress: BTreeMap<UnitId, Progress>,
    /// How many enemies were in view at the last decision.
    in_view: usize,
    /// The round in which each unit last attacked or, with nothing near to attack, kept to its course.
    last_busy: BTreeMap<UnitId, u16>,
}

/// How far a unit has got with its turn.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    orders: u8,
    moves: u8,
    /// Whether it has chosen its ground since the side last spotted someone.
    placed: bool,
    has_attacked: bool,
    /// Where it was heading, which it faces if it knows of no enemy.
    heading: Option<Cell>,
    done: bool,
}

/// One unit's choices.
struct Mind<'a> {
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
        if std::mem::replace(&mut self.round, outlook.game().round) != self.round {
            self.progress.clear();
        }
        if std::mem::replace(&mut self.in_view, outlook.enemies().count()) < self.in_view {
            self.progress.values_mut().for_each(|progress| (progress.done, progress.placed) = (false, false));
        }
        for unit in outlook.squad() {
            let progress = self.progress.entry(unit.id).or_default();
            if progress.done || progress.orders >= MAX_ORDERS {
                continue;
            }
            let busy = self.last_busy.entry(unit.id).or_insert(self.round);
            let mind = Mind::new(outlook, unit, self.round.saturating_sub(*busy));
            let action = mind.next(progress, &mut self.scouting);
            let is_on_course = progress.moves > 0 || progress.heading.is_none();
            if progress.has_attacked || (is_on_course && !mind.is_engaged()) {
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

impl<'a> Mind<'a> {
    fn new(outlook: Outlook<'a>, unit: &'a Unit, waited: u16) -> Self {
        let mut offers = outlook.offers(unit.id);
        offers.retain(|offer| offer.refusal.is_none());
        Self { outlook, unit, kind: &outlook.rules().units[&unit.kind], offers, waited }
    }

    fn next(&self, progress: &mut Progress, scouting: &mut Scouting) -> Option<Action> {
        if let Some(action) = self.collect().or_else(|| self.reload()).or_else(|| self.blast()) {
            return Some(action);
        }
        let attack = self.best_attack();
        if !progress.placed && progress.moves < MAX_MOVES && !attack.as_ref().is_some_and(|attack| attack.is_good) {
            progress.placed = true;
            let route = scouting.route(self);
            progress.heading = route.as_ref().map(|route| route.goal);
            if let Some(action) = route.as_ref().filter(|_| attack.is_none()).and_then(|route| self.clear_way(route)) {
                progress.placed = false;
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
        if let Some(action) = self.rise() {
            return Some(action);
        }
        // With what time is left after attacking, it ducks out of the line of fire.
        if std::mem::take(&mut progress.has_attacked)
            && let Some(action) = self.reposition(None)
        {
            return Some(action);
        }
        let threat = self.threats().first().map(|contact| contact.body.cell);
        let break_through = || self.breach(self.threats().iter().find(|contact| contact.in_view)?.body.cell);
        break_through()
            .or_else(|| self.screen())
            .or_else(|| self.heal())
            .or_else(|| self.keep_watch(threat.or(progress.heading)?))
    }

    /// Opens a door that the goal is just behind, since it cannot walk into a filled cell, or breaches a long way round.
    fn clear_way(&self, route: &Route) -> Option<Action> {
        if let Some([Step { gait: Gait::Door, to, .. }]) = route.path.as_deref() {
            let door = Target::Direction(Direction::towards(*to - self.unit.cell)?);
            return self.offers_with(|effect| *effect == Effect::Open).find_map(|open| self.try_order(open, door, 0));
        }
        route.is_roundabout(self.unit.cell).then(|| self.breach(route.goal))?
    }

    /// The action for an offer, if the rules allow it and it leaves this much time.
    fn try_order(&self, offer: &Offer<'_>, target: Target, keep: u32) -> Option<Action> {
        let action = Action::Use(offer.order(target));
        self.outlook
            .check(action.clone())
            .ok()
            .filter(|checked| checked.time() + keep <= self.unit.time.into())
            .map(|_| action)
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
        let is_wounded = |unit: &&Unit| unit.health < self.outlook.rules().units[&unit.kind].health.get();
        let own = Some(self.unit).filter(is_wounded).map(|_| Target::None);
        let patients = self.outlook.squad().filter(is_wounded).map(|unit| Target::Unit(unit.id)).chain(own);
        self.offers_with(|effect| matches!(effect, Effect::Heal(_)))
            .find_map(|offer| patients.clone().find_map(|patient| self.try_order(offer, patient, 0)))
    }

    /// Faces the danger, and kneels if it can still see towards it.
    fn keep_watch(&self, danger: Cell) -> Option<Action> {
        let direction = Direction::towards(danger - self.unit.cell).filter(|way| way.eighths_to(self.unit.facing) > 1);
        let turn = self.offers_with(|effect| *effect == Effect::Turn);
        let turn = turn.zip(direction).find_map(|(offer, way)| self.try_order(offer, Target::Direction(way), 0));
        let is_exposed = self.unit.stance == Stance::Standing && !self.unit.sees.is_empty();
        let mut kneel = self.offers_with(|effect| *effect == Effect::Stance(Stance::Kneeling)).filter(|_| is_exposed);
        turn.or_else(|| kneel.find_map(|offer| self.try_order(offer, Target::None, 0)))
    }
}

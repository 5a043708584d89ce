//! One unit's turn: it fights or advances, and when all have done so it takes cover and keeps watch.

use loftworks_voxel::{Cell, Direction, Gait, Stance, Step};

use super::duty::Duty;
use super::goal::{GoalRoute, Station};
use super::search::Search;
use crate::taken_cells::TakenCells;
use crate::{Action, Contact, Effect, Offer, Outlook, Target, Unit, UnitType};

/// A move ends whenever an enemy is spotted, so one is seldom enough.
const MAX_MOVES: u8 = 4;
/// How many enemies a unit takes into account.
const THREATS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Fighting,
    Settling,
    Done,
}

/// How far a unit has got with its turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TurnProgress {
    pub stage: Stage,
    pub orders: u8,
    pub moves: u8,
    /// Whether it has chosen its ground since the side last spotted someone.
    has_chosen_cell: bool,
    /// Whether it has too little time left to attack.
    is_spent: bool,
    has_ducked: bool,
    pub has_attacked: bool,
    /// Where it was heading, which it faces if it knows of no enemy.
    pub heading: Option<Cell>,
}

impl TurnProgress {
    pub fn think_again(&mut self) {
        if !self.is_spent {
            self.stage = Stage::Fighting;
            self.has_chosen_cell = false;
            self.has_ducked = false;
        }
    }
}

/// One unit's choices.
pub(super) struct UnitPlanner<'a> {
    pub outlook: Outlook<'a>,
    pub unit: &'a Unit,
    pub kind: &'a UnitType,
    /// Only those that it can pay for.
    pub offers: Vec<Offer<'a>>,
    /// Rounds since it was last busy. They make it bolder, so that no stand-off lasts.
    pub waited: u16,
    /// The nearest enemies that its side knows of.
    pub threats: Vec<Contact>,
    /// The ground that it is to keep to.
    pub station: Option<Station<'a>>,
}

impl<'a> UnitPlanner<'a> {
    pub fn new(outlook: Outlook<'a>, unit: &'a Unit, waited: u16, duty: Option<&Duty>) -> Self {
        let mut offers = outlook.offers(unit.id);
        offers.retain(|offer| offer.refusal.is_none());
        let threats =
            nearest(outlook.contacts().to_vec(), THREATS, |contact| (contact.body.cell - unit.cell).length_squared());
        let kind = &outlook.rules().units[&unit.kind];
        let mut planner = Self { outlook, unit, kind, offers, waited, threats, station: None };
        planner.station = planner.zone_to_hold().or_else(|| planner.post_to_keep(duty?));
        planner
    }

    pub fn fight(&self, progress: &mut TurnProgress, search: &mut Search) -> Option<Action> {
        if let Some(action) = self.collect().or_else(|| self.reload()) {
            return Some(action);
        }
        let attack = self.best_attack();
        if let Some(action) = self.blast(attack.as_ref()) {
            progress.has_attacked = true;
            return Some(action);
        }
        progress.is_spent = progress.orders > 0 && self.guns().next().is_none();
        let is_well_placed = attack.as_ref().is_some_and(|attack| attack.is_good);
        let stays = is_well_placed || (progress.is_spent && progress.has_attacked);
        if !progress.has_chosen_cell && progress.moves < MAX_MOVES && !stays {
            progress.has_chosen_cell = true;
            let route = self.route(search);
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
            // The last attack waits, to be weighed against taking cover.
            if self.unit.time < self.kind.time && attack.time + self.cheapest_attack() > self.unit.time.into() {
                return None;
            }
            progress.has_attacked = true;
            return Some(attack.action);
        }
        self.stand_for_shot().or_else(|| self.look_round())
    }

    pub fn settle(&self, progress: &mut TurnProgress) -> Option<Action> {
        let attack = self.best_attack();
        let is_engaged = progress.has_attacked || attack.is_some() || !self.unit.sees.is_empty();
        if is_engaged
            && !progress.has_ducked
            && let Some(action) = self.duck(attack.as_ref())
        {
            progress.has_ducked = true;
            return Some(action);
        }
        if let Some(attack) = attack {
            progress.has_attacked = true;
            return Some(attack.action);
        }
        if let Some(seen) = self.threats.iter().find(|contact| contact.in_view)
            && !progress.has_ducked
            && let Some(action) = self.breach(seen.body.cell, false)
        {
            return Some(action);
        }
        if let Some(action) = self.heal().or_else(|| self.throw_smoke()) {
            return Some(action);
        }
        let danger = self.threats.first().map(|contact| contact.body.cell).or(progress.heading)?;
        self.keep_watch(danger)
    }

    /// Opens a door that the goal is just behind, since it cannot walk into a filled cell, or breaches a long way round.
    fn clear_way(&self, route: &GoalRoute) -> Option<Action> {
        if let Some([Step { gait: Gait::Door, to, .. }]) = route.path.as_deref() {
            let door = Target::Direction(Direction::towards(*to - self.unit.cell)?);
            return self.offers_with(|effect| *effect == Effect::Open).find_map(|open| self.try_order(open, door, 0));
        }
        let map = self.outlook.map();
        let is_awaited = self.threats.iter().any(|threat| threat.body.cell == route.goal);
        if route.is_roundabout(self.unit.cell) {
            self.breach(route.goal, false)
        } else if route.is_urgent && is_awaited && map.is_indoors(route.goal) && !map.is_indoors(self.unit.cell) {
            // Whoever waits in a building is watching its doors.
            self.breach(route.goal, true)
        } else {
            None
        }
    }

    /// Turns to an enemy that is known to be behind it, which may bring that one into view.
    fn look_round(&self) -> Option<Action> {
        let threat = self.threats.first().filter(|threat| !threat.in_view)?;
        self.face(Direction::towards(threat.body.cell - self.unit.cell)?, 1)
    }

    /// The action for an offer, if the rules allow it and it leaves this much time.
    pub fn try_order(&self, offer: &Offer<'_>, target: Target, keep: u32) -> Option<Action> {
        let action = Action::Use(offer.order(target));
        let checked = self.outlook.check(action.clone()).ok()?;
        if checked.time() + keep > self.unit.time.into() {
            return None;
        }
        Some(action)
    }

    pub fn offers_with(&self, wanted: impl Fn(&Effect) -> bool) -> impl Iterator<Item = &Offer<'a>> {
        self.offers.iter().filter(move |offer| offer.ability.effects.iter().any(&wanted))
    }

    pub fn walk(&self) -> Option<&Offer<'a>> {
        self.offers_with(|effect| *effect == Effect::Move).min_by_key(|offer| offer.time)
    }

    /// Walks as far along a path as it can with so much time.
    pub fn walk_along(&self, path: &[Step], time: u32, taken: &TakenCells) -> Option<Action> {
        let walk = self.walk()?;
        let mut cost = walk.time;
        let mut cells = Vec::new();
        for step in path {
            cost += step.cost;
            if cost > time {
                break;
            }
            cells.push(step.to);
        }
        let mut free = cells.into_iter().rev().filter(|cell| !taken.contains(cell));
        free.find_map(|cell| self.try_order(walk, Target::Cell(cell), 0))
    }

    /// The time of its cheapest reaction.
    pub fn reserve(&self) -> u32 {
        self.offers.iter().filter(|offer| offer.ability.reaction).map(|offer| offer.time).min().unwrap_or(0)
    }

    fn cheapest_attack(&self) -> u32 {
        self.guns().map(|offer| offer.time).min().unwrap_or(0)
    }

    fn collect(&self) -> Option<Action> {
        if !self.outlook.wants_collected(self.outlook.team()) {
            return None;
        }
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

    /// Turns, if it is off by more than so many eighths.
    pub fn face(&self, direction: Direction, slack: u32) -> Option<Action> {
        let turn = self.offers_with(|effect| *effect == Effect::Turn).next()?;
        if direction.eighths_to(self.unit.facing) <= slack {
            return None;
        }
        self.try_order(turn, Target::Direction(direction), 0)
    }

    pub fn kneel(&self) -> Option<Action> {
        if self.unit.stance != Stance::Standing {
            return None;
        }
        let mut ways = self.offers_with(|effect| *effect == Effect::Stance(Stance::Kneeling));
        ways.find_map(|offer| self.try_order(offer, Target::None, 0))
    }

    /// Faces the danger, and kneels if it sees an enemy.
    fn keep_watch(&self, danger: Cell) -> Option<Action> {
        let turn = Direction::towards(danger - self.unit.cell).and_then(|direction| self.face(direction, 1));
        if turn.is_some() || self.unit.sees.is_empty() { turn } else { self.kneel() }
    }
}

/// So many of some things, the nearest first.
pub(super) fn nearest<T>(mut things: Vec<T>, count: usize, distance: impl Fn(&T) -> i32) -> Vec<T> {
    // Choosing them one by one keeps ties in their order, and is quicker than sorting a crowd.
    let mut chosen = Vec::with_capacity(count);
    while chosen.len() < count
        && let Some((position, _)) = things.iter().enumerate().min_by_key(|(_, thing)| distance(thing))
    {
        chosen.push(things.remove(position));
    }
    chosen
}

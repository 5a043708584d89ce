//! A battle as one side knows it, and the actions that the rules hand out.

use std::collections::BTreeSet;

use loftworks_voxel::{Body, Cell, Direction, Map, Point, Reachable};

use crate::rules::{Goal, Term, Zone};
use crate::taken_cells::TakenCells;
use crate::{
    Ability, Action, Armament, Checked, Cloud, Contact, Context, Forecast, Game, Item, Mission, Order, Phase, Refusal,
    Rulebook, State, Target, TargetStyle, Team, Unit, UnitId, Victory,
};

/// What one side knows: the landscape, its own units, the items, and the enemies that it has seen or heard.
#[derive(Clone, Copy, Debug)]
pub struct Outlook<'a> {
    state: &'a State,
    team: Team,
}

/// An ability that a unit has, which needs only a target to become an order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer<'a> {
    /// Whose it is.
    pub unit: UnitId,
    /// The ability's name.
    pub name: &'a str,
    /// The ability.
    pub ability: &'a Ability,
    /// The weapon that gives it, with its position among the unit's.
    pub weapon: Option<(usize, &'a Armament)>,
    /// The least time that it takes.
    pub time: u32,
    /// Why it cannot be used on anything now, if it cannot.
    pub refusal: Option<Refusal>,
}

impl Offer<'_> {
    /// The order to use it on a target.
    pub fn order(&self, target: Target) -> Order {
        Order::new(self.unit, self.name, self.weapon.map(|(position, _)| position), target)
    }
}

impl<'a> Outlook<'a> {
    pub(crate) fn new(state: &'a State, team: Team) -> Self {
        Self { state, team }
    }

    /// Whose outlook it is.
    pub fn team(self) -> Team {
        self.team
    }

    /// The landscape, without its markers.
    pub fn map(self) -> &'a Map {
        self.state.map()
    }

    /// The rows of the rules.
    pub fn rules(self) -> &'a Rulebook {
        self.state.rules()
    }

    /// The mission type.
    pub fn mission(self) -> &'a Mission {
        self.state.mission()
    }

    /// The phase, round and turn.
    pub fn game(self) -> &'a Game {
        self.state.game()
    }

    /// The cells on which the side may deploy.
    pub fn zone(self) -> &'a [Cell] {
        &self.state.start.zones[self.team as usize]
    }

    /// The side's units that are up.
    pub fn squad(self) -> impl Iterator<Item = &'a Unit> + Clone {
        self.state.squad(self.team)
    }

    /// Where enemies are, or last were.
    pub fn contacts(self) -> &'a [Contact] {
        &self.state.intel[self.team as usize].contacts
    }

    /// The enemies in view.
    pub fn enemies(self) -> impl Iterator<Item = &'a Unit> + Clone {
        self.contacts()
            .iter()
            .filter(|contact| contact.in_view)
            .filter_map(move |contact| self.state.unit(contact.unit))
    }

    /// The civilians that nobody has reached, who are hidden until the battle begins.
    pub fn civilians(self) -> impl Iterator<Item = &'a Unit> + Clone {
        let has_begun = self.game().phase != Phase::Before;
        self.state.units().filter(move |unit| has_begun && unit.is_waiting && unit.is_up())
    }

    /// One of the enemies in view.
    pub(crate) fn enemy(self, id: UnitId) -> Option<&'a Unit> {
        let position = self.contacts().binary_search_by_key(&id, |contact| contact.unit).ok()?;
        if self.contacts()[position].in_view { self.state.unit(id) } else { None }
    }

    /// Whether a unit is the side's own, in view, down, or a civilian who waits.
    pub fn knows(self, unit: &Unit) -> bool {
        if unit.is_waiting {
            return self.game().phase != Phase::Before;
        }
        unit.team == self.team || !unit.is_up() || self.enemy(unit.id).is_some()
    }

    /// The items, which are hidden until the battle begins.
    pub fn items(self) -> impl Iterator<Item = &'a Item> + Clone {
        let known = if self.game().phase == Phase::Before { 0 } else { self.state.items.len() };
        self.state.items().take(known)
    }

    /// The clouds that have not cleared.
    pub fn clouds(self) -> impl Iterator<Item = &'a Cloud> {
        self.state.clouds()
    }

    /// The cells in which the side would see a standing enemy. The rest lie in the fog of war.
    pub fn watched_cells(self) -> BTreeSet<Cell> {
        let mut watched = BTreeSet::new();
        for unit in self.squad() {
            for cell in self.map().footings_near(unit.cell, self.state.kind(unit).sight.into()) {
                if !watched.contains(&cell) && self.watches(unit, cell) {
                    watched.insert(cell);
                }
            }
        }
        watched
    }

    /// The abilities of one of the side's units: its own, then each weapon's.
    pub fn offers(self, unit: UnitId) -> Vec<Offer<'a>> {
        let Some(unit) = self.state.unit(unit).filter(|own| own.team == self.team && own.is_active()) else {
            return Vec::new();
        };
        let kind = self.state.kind(unit);
        let mut offers = Vec::new();
        for name in &kind.abilities {
            offers.push(self.offer(unit, name, None));
        }
        for position in 0..kind.weapons.len() {
            let Some(armament) = self.state.armament(unit, Some(position)) else { continue };
            for name in &armament.abilities {
                offers.push(self.offer(unit, name, Some((position, armament))));
            }
        }
        offers
    }

    fn offer(self, unit: &Unit, name: &'a str, weapon: Option<(usize, &'a Armament)>) -> Offer<'a> {
        let ability = &self.rules().abilities[name];
        let refusal = match self.state.may_order(self.team) {
            Ok(()) => self.state.readiness(unit, ability, weapon.map(|(position, _)| position)).err(),
            Err(refusal) => Some(refusal),
        };
        Offer { unit: unit.id, name, ability, weapon, time: self.state.time_for(unit, ability), refusal }
    }

    /// Everything that an offer can be used on now. Free aim, at any point, is not listed.
    pub fn targets(self, offer: &Offer<'_>) -> Vec<Target> {
        if offer.refusal.is_some() {
            return Vec::new();
        }
        let enemies = self.enemies().map(|enemy| Target::Unit(enemy.id));
        let items = self.items().map(|item| Target::Item(item.id));
        let mut targets: Vec<Target> = match offer.ability.target {
            TargetStyle::Walk if offer.ability.conditions.is_empty() => return self.destinations(offer),
            TargetStyle::Walk => self.destinations(offer),
            TargetStyle::None => vec![Target::None],
            TargetStyle::Direction | TargetStyle::Door => Direction::ALL.map(Target::Direction).into(),
            TargetStyle::Aim => enemies.chain(items).collect(),
            TargetStyle::Enemy => enemies.collect(),
            TargetStyle::Ally => self.squad().map(|friend| Target::Unit(friend.id)).collect(),
            TargetStyle::Item => items.collect(),
        };
        targets.retain(|&target| self.state.plan(self.team, &offer.order(target)).is_ok());
        targets
    }

    fn destinations(self, walk: &Offer<'_>) -> Vec<Target> {
        let Some(unit) = self.squad().find(|unit| unit.id == walk.unit) else { return Vec::new() };
        let range = self.range(unit, u32::from(unit.time).saturating_sub(walk.time));
        range.iter().filter(|&(cell, _)| cell != unit.cell).map(|(cell, _)| Target::Cell(cell)).collect()
    }

    /// Where a unit can walk with so much time, round the units that the side knows of.
    pub fn range(self, unit: &Unit, time: u32) -> Reachable {
        let taken = self.taken_cells();
        self.map().reachable(&[unit.cell], time, |cell| taken.contains(&cell))
    }

    /// The context that asks for an action now.
    pub fn context(self, action: Action) -> Context {
        Context::new(self.state.frames(), self.team, action)
    }

    /// Whether the side can take an action now.
    pub fn check(self, action: Action) -> Result<Checked, Refusal> {
        self.state.check(self.context(action))
    }

    /// What a shot or throw is likely to do, or why it cannot be made.
    pub fn forecast(self, order: &Order) -> Result<Forecast, Refusal> {
        Forecast::new(self.state, self.team, order)
    }

    /// Whether one of the side's units stands between a unit's muzzle and a point.
    #[doc(hidden)]
    pub fn friend_in_line(self, unit: &Unit, to: Point) -> bool {
        let from = self.map().muzzle(unit.body());
        // A body is narrower than its cell, so only those whose cells lie round the line can be on it.
        let low = from.cell().vector().min(to.cell().vector()).truncate();
        let high = from.cell().vector().max(to.cell().vector()).truncate();
        let is_near =
            |cell: Cell| cell.vector().truncate().cmpge(low).all() && cell.vector().truncate().cmple(high).all();
        let mut friends =
            self.state.units().filter(|friend| friend.team == self.team && friend.is_up() && friend.id != unit.id);
        friends.any(|friend| is_near(friend.cell) && self.map().crosses_body(from, to, friend.body()))
    }

    /// A side's goals that are open, and that are no secret.
    pub(crate) fn open_goals(self, team: Team) -> impl Iterator<Item = &'a Goal> {
        let goals = self
            .state
            .numbered_goals()
            .filter(move |&(id, goal)| goal.side == team && !goal.hidden && self.state.is_open(id));
        goals.map(|(_, goal)| goal)
    }

    /// Whether a side has an open use for collectibles.
    pub(crate) fn wants_collected(self, team: Team) -> bool {
        self.mission().victories(team).iter().any(|victory| matches!(victory, Victory::Collected(_)))
            || self.open_goals(team).flat_map(|goal| &goal.when).any(|term| matches!(term, Term::Collected(_)))
    }

    /// Whether a side has an open reason to destroy items.
    pub(crate) fn wants_destroyed(self, team: Team) -> bool {
        self.mission().victories(team).iter().any(|victory| matches!(victory, Victory::Destroyed(_)))
            || self.open_goals(team).flat_map(|goal| &goal.when).any(|term| matches!(term, Term::Destroyed(_)))
    }

    /// Whether a condition holds, as far as the side knows.
    pub(crate) fn has_met(self, term: &Term) -> bool {
        self.state.known_tally(self.team, term).is_enough()
    }

    /// The objective's zone, if one of the enemy's open goals is about it. The enemy's other zones may give its landing away.
    #[doc(hidden)]
    pub fn contested_zone(self) -> Option<&'a [Cell]> {
        let mut zones = self.open_goals(self.team.enemy()).flat_map(|goal| &goal.when).filter_map(Term::zone);
        zones.find(|zone| **zone == Zone::Objective).map(|zone| self.zone_cells(zone))
    }

    pub(crate) fn zone_cells(self, zone: &Zone) -> &'a [Cell] {
        self.state.zone_cells(zone)
    }

    /// The objective markers that the mission uses. Only the defenders know them, since they are there.
    pub(crate) fn sites(self) -> &'a [Cell] {
        if self.team == Team::Defenders { &self.state.start.objectives } else { &[] }
    }

    /// Whether one of the side's units would see someone standing in a cell.
    #[doc(hidden)]
    pub fn watches(self, unit: &Unit, cell: Cell) -> bool {
        self.state.notices(unit, Body::standing(cell))
    }

    /// The cells that the side knows to be filled.
    pub(crate) fn taken_cells(self) -> TakenCells {
        let targets = self.items().filter(|item| item.is_target()).map(|item| item.cell);
        self.squad().chain(self.enemies()).chain(self.civilians()).map(|unit| unit.cell).chain(targets).collect()
    }
}

//! A battle as one side knows it, and the actions that the rules hand out.

use std::collections::BTreeSet;

use loftworks_voxel::{Body, Cell, Direction, Map, Point, Reachable};

use crate::{
    Ability, Action, Armament, Checked, Cloud, Contact, Context, Forecast, Game, Item, Mission, Order, Phase, Refusal,
    Rulebook, State, Target, TargetStyle, Team, Unit, UnitId,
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

    /// Whether a unit is the side's own, in view, or down.
    pub fn knows(self, unit: &Unit) -> bool {
        unit.team == self.team || !unit.is_up() || self.enemies().any(|enemy| enemy.id == unit.id)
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
        let Some(unit) = self.squad().find(|own| own.id == unit) else { return Vec::new() };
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
    pub(crate) fn friend_in_line(self, unit: &Unit, to: Point) -> bool {
        let from = self.map().muzzle(unit.body());
        self.squad().any(|friend| friend.id != unit.id && self.map().crosses_body(from, to, friend.body()))
    }

    /// Whether one of the side's units would see someone standing in a cell.
    pub(crate) fn watches(self, unit: &Unit, cell: Cell) -> bool {
        self.state.notices(unit, Body::standing(cell))
    }

    /// The cells that the side knows to be filled.
    pub(crate) fn taken_cells(self) -> Vec<Cell> {
        let targets = self.items().filter(|item| item.is_target()).map(|item| item.cell);
        self.squad().chain(self.enemies()).map(|unit| unit.cell).chain(targets).collect()
    }
}

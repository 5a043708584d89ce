//! The chance to hit, found by firing the real rules at a copy of the map.

use std::collections::BTreeMap;

use loftworks_voxel::{Body, Event, Map, Place, Point, Seed, Stance, Weapon};

use crate::{Order, Refusal, State, Target, Team, Unit, UnitType};

const TRIALS: u32 = 400;

/// What a shot or throw is likely to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The way that a round with no spread takes, from the muzzle to where it stops.
    pub path: Vec<Point>,
    /// The percentage of rounds that strike the target or, if it is a point or the weapon is thrown, stop within a cell of it.
    pub chance: u32,
    /// How many rounds are fired.
    pub rounds: u32,
    /// The percentage of rounds that strike one of the shooter's side.
    pub friendly: u32,
    /// The part that stops most of the rounds that fall short, with their percentage.
    pub obstacle: Option<(Place, u32)>,
}

/// A weapon with the spread that it has in this unit's hands, for an ability that scales it by `percent`.
pub(crate) fn as_held(weapon: &Weapon, kind: &UnitType, unit: &Unit, percent: u16) -> Weapon {
    let mut held = weapon.clone();
    held.spread = spread_as_held(weapon, kind, unit.stance, unit.scaled(percent, |affliction| affliction.spread));
    held
}

pub(crate) fn spread_as_held(weapon: &Weapon, kind: &UnitType, stance: Stance, percent: u16) -> u16 {
    let steadiness = if stance == Stance::Kneeling { kind.kneeling_spread } else { 100 };
    let usual = u64::from(weapon.spread) + u64::from(kind.spread);
    (usual * u64::from(percent) * u64::from(steadiness) / 10_000).min(u16::MAX.into()) as u16
}

/// Fires one round, and puts the map back as it was.
fn try_round(map: &mut Map, bodies: &[Body], weapon: &Weapon, from: Point, towards: Point) -> Vec<Event> {
    let aftermath = map.impact().with_bodies(bodies.to_vec()).fire_round(weapon, from, towards).finish();
    for change in &aftermath.changes {
        map.set(change.place, change.before);
    }
    aftermath.events
}

impl Forecast {
    pub(crate) fn new(state: &State, team: Team, order: &Order) -> Result<Self, Refusal> {
        let aim = state.plan(team, order)?.aim.ok_or(Refusal::WrongTarget)?;
        let unit = &state.units[&order.unit];
        let armament = state.armament(unit, order.weapon).ok_or(Refusal::WrongTarget)?;
        let (shots, spread) = state.rules().abilities[&order.ability].fire().ok_or(Refusal::WrongTarget)?;
        let mut weapon = as_held(&armament.weapon, state.kind(unit), unit, spread);
        weapon.blast = None;

        let outlook = state.outlook(team);
        let mut owners = Vec::new();
        let mut bodies = Vec::new();
        let friends = outlook.squad().chain(outlook.civilians());
        let friend_count = friends.clone().count();
        for known in friends.chain(outlook.enemies()) {
            owners.push(Target::Unit(known.id));
            bodies.push(known.body());
        }
        for item in outlook.items().filter(|item| item.is_target()) {
            owners.push(Target::Item(item.id));
            bodies.push(Body::standing(item.cell));
        }
        let mut map = state.map.clone();
        let from = map.muzzle(unit.body());
        let path = try_round(&mut map, &bodies, &weapon, from, aim).first().map(Event::path).unwrap_or_default();

        // The same dice every time, so that a forecast is steady and never draws on the battle's.
        let mut dice = Seed(0).dice("forecast");
        let mut hits = 0;
        let mut friendly = 0;
        let mut stops = BTreeMap::new();
        for _ in 0..TRIALS {
            let towards = weapon.stray(from, aim, &mut dice);
            let events = try_round(&mut map, &bodies, &weapon, from, towards);
            let end = events.first().and_then(|event| event.path().pop()).unwrap_or(from);
            let struck = events.iter().find_map(|event| match *event {
                Event::Hurt { body, .. } => Some(body),
                _ => None,
            });
            let aims_at_ground = weapon.thrown || matches!(order.target, Target::Point(_));
            if struck.is_some_and(|body| owners[body] == order.target)
                || (aims_at_ground && (end.cell() - aim.cell()).abs().max_element() <= 1)
            {
                hits += 1;
            } else if let Some(body) = struck {
                // The side's own units and the civilians come first among the bodies.
                if body < friend_count {
                    friendly += 1;
                }
            } else if !weapon.thrown
                && let Some(hit) = state.map.trace(from, towards)
            {
                *stops.entry(hit.place()).or_insert(0) += 1;
            }
        }
        let percent = |count: u32| (100 * count + TRIALS / 2) / TRIALS;
        let obstacle = stops.into_iter().max_by_key(|&(_, count)| count).map(|(place, count)| (place, percent(count)));
        Ok(Self {
            path,
            chance: percent(hits),
            rounds: u32::from(shots) * u32::from(weapon.rounds),
            friendly: percent(friendly),
            obstacle: obstacle.filter(|&(_, percent)| percent > 0),
        })
    }
}

//! Where to stand: nearer the goal, in cover, with a shot, and with time to take it.

use std::cmp::Reverse;

use loftworks_voxel::{Body, Cell, Cover, Direction, Point, Stance, Tile};

use super::UnitPlanner;
use super::goal::GoalRoute;
use super::odds::{expected_damage, hit_percent, mostly_hits, open_percent};
use crate::{Action, Effect, Target};

/// How many cells off the route are weighed in a fight.
const SAMPLE: usize = 70;
/// How many of the best cells are tried before staying put.
const TRIES: usize = 4;
/// What an enemy's gun is taken to be, since a contact does not say.
const USUAL_SPREAD: u16 = 50;
const USUAL_DAMAGE: i32 = 45;
/// A move must gain this much, so that units do not shuffle about.
const MIN_GAIN: i32 = 3;
/// What a time unit of progress is worth, in hundredths of a point, and how much more for each round of waiting.
const PROGRESS_WORTH: i32 = 40;
const PROGRESS_WORTH_PER_ROUND: i32 = 15;
/// After waiting more rounds than this, a unit marches along its route, whatever the cost.
const PATIENCE: u16 = 3;
const COVER: i32 = 7;
/// The cost of each friend that one grenade would also catch, and the square of that distance in cells.
const CROWDING: i32 = 5;
const CROWD_SQUARED: i32 = 8;

/// A cell that the unit could walk to.
#[derive(Clone, Copy)]
struct Destination {
    cell: Cell,
    cost: u32,
    /// How much of the route's cost lies behind it.
    progress: u32,
}

/// Something to shoot at, and maybe to be shot by.
struct Opponent {
    points: [Point; Body::POINTS],
    /// None for a target item.
    muzzle: Option<Point>,
    in_view: bool,
}

impl UnitPlanner<'_> {
    pub(super) fn reposition(&self, route: Option<&GoalRoute>) -> Option<Action> {
        let walk = self.offers_with(|effect| *effect == Effect::Move).min_by_key(|offer| offer.time)?;
        let opponents = self.opponents();
        let reserve = if route.is_none() || self.is_impatient() {
            0
        } else if opponents.is_empty() {
            self.reserve()
        } else {
            // Arriving with time for a second shot wins more fights than arriving sooner.
            self.reserve() + u32::from(self.kind.time) / 4
        };
        let budget = u32::from(self.unit.time).saturating_sub(reserve + walk.time);
        let mut destinations = route.map(|route| self.destinations_along(route, budget)).unwrap_or_default();
        if !opponents.is_empty() {
            let range = self.outlook.range(self.unit, budget);
            let stride = range.iter().count().div_ceil(SAMPLE);
            destinations.extend(range.iter().step_by(stride).map(|(cell, cost)| Destination {
                cell,
                cost,
                progress: 0,
            }));
        }
        let danger = self.threats().first().map(|contact| contact.body.cell).or(route.map(|route| route.goal));
        let marches = route.is_some() && self.is_impatient();
        let score = |destination: Destination| {
            if marches { destination.progress as i32 * MIN_GAIN } else { self.score(destination, &opponents, danger) }
        };
        let staying = score(Destination { cell: self.unit.cell, cost: 0, progress: 0 }) + MIN_GAIN;
        let taken = self.outlook.taken_cells();
        let free = destinations.into_iter().filter(|destination| !taken.contains(&destination.cell));
        let mut better: Vec<_> = free.map(|destination| (Reverse(score(destination)), destination.cell)).collect();
        better.retain(|&(Reverse(score), _)| score > staying);
        better.sort_unstable();
        better.dedup_by_key(|(_, cell)| *cell);
        // If the way to the best is blocked by its own side, a worse cell further down the list may be open.
        let stride = better.len().div_ceil(TRIES).max(1);
        better.into_iter().step_by(stride).find_map(|(_, cell)| self.try_order(walk, Target::Cell(cell), reserve))
    }

    /// The cells of the route that it can afford, and those beside them.
    fn destinations_along(&self, route: &GoalRoute, budget: u32) -> Vec<Destination> {
        let map = self.outlook.map();
        let Some(path) = &route.path else {
            // With no way there it gets as near as it can, from where it may breach or shoot.
            let gain = |cell: Cell| {
                (route.goal - self.unit.cell).abs().element_sum() - (route.goal - cell).abs().element_sum()
            };
            let destination = |(cell, cost)| Destination {
                cell,
                cost,
                progress: gain(cell).max(0) as u32 * u32::from(Tile::PLAIN_COST),
            };
            return self.outlook.range(self.unit, budget).iter().map(destination).collect();
        };
        let mut destinations = Vec::new();
        let mut progress = 0;
        for step in path {
            progress += step.cost;
            if progress > budget {
                break;
            }
            destinations.push(Destination { cell: step.to, cost: progress, progress });
            for aside in map.steps(step.to) {
                let cost = progress + aside.cost;
                if aside.to.z == step.to.z && cost <= budget {
                    // A cell beside the route may be no nearer the goal, and would let a unit dodge to and fro for ever.
                    let progress = if self.is_impatient() { 0 } else { progress.saturating_sub(2) };
                    destinations.push(Destination { cell: aside.to, cost, progress });
                }
            }
        }
        destinations
    }

    pub(super) fn is_impatient(&self) -> bool {
        self.waited > PATIENCE
    }

    pub(super) fn is_engaged(&self) -> bool {
        !self.opponents().is_empty()
    }

    fn opponents(&self) -> Vec<Opponent> {
        let map = self.outlook.map();
        let outlook = self.outlook;
        let reach = i32::from(self.kind.sight) + 12;
        let is_near = |cell: Cell| cell.plan_distance_squared(self.unit.cell) <= reach * reach;
        let mut opponents = Vec::new();
        for contact in self.threats() {
            if is_near(contact.body.cell) {
                let muzzle = Some(map.muzzle(contact.body));
                opponents.push(Opponent { points: map.body_points(contact.body), muzzle, in_view: contact.in_view });
            }
        }
        if outlook.mission().wants_destroyed(outlook.team()) {
            for item in outlook.items().filter(|item| item.is_target() && is_near(item.cell)) {
                opponents.push(Opponent {
                    points: map.body_points(Body::standing(item.cell)),
                    muzzle: None,
                    in_view: true,
                });
            }
        }
        opponents
    }

    /// In points of damage: what it could deal from there, less what it might take, and some for progress and cover.
    fn score(
        &self,
        Destination { cell, cost, progress }: Destination,
        opponents: &[Opponent],
        danger: Option<Cell>,
    ) -> i32 {
        let map = self.outlook.map();
        let body = Body::standing(cell);
        let muzzle = map.muzzle(body);
        let points = map.body_points(body);
        let time = u32::from(self.unit.time) - cost;
        let mut dealt = 0;
        let mut taken = 0;
        for opponent in opponents {
            let distance = muzzle.distance(opponent.points[0]);
            let most = self.damage_in_the_open(opponent, distance, time);
            if most > dealt {
                dealt = dealt.max(most * open_percent(map, muzzle, &opponent.points) / 100);
            }
            let open = opponent.muzzle.map_or(0, |muzzle| open_percent(map, muzzle, &points));
            taken += USUAL_DAMAGE * hit_percent(distance, USUAL_SPREAD) * open / 10_000;
        }
        let shelter = danger.and_then(|danger| Direction::towards(danger - cell)).map(|way| map.cover(cell, way));
        let crowd = self
            .outlook
            .squad()
            .filter(|friend| friend.id != self.unit.id && friend.cell.plan_distance_squared(cell) <= CROWD_SQUARED);
        // Caution wears off, so that two careful squads do not wait for each other for ever.
        let caution = (120 - 3 * i32::from(self.outlook.game().round)).max(30);
        let progress_worth = PROGRESS_WORTH + PROGRESS_WORTH_PER_ROUND * i32::from(self.waited.min(PATIENCE));
        let cover = if shelter.is_some_and(|cover| cover != Cover::None) { COVER } else { 0 };
        dealt - taken * caution / 100 + progress as i32 * progress_worth / 100 - CROWDING * crowd.count() as i32 + cover
    }

    /// The most that one of its guns would deal in so much time, with less for an enemy that is not in view.
    fn damage_in_the_open(&self, opponent: &Opponent, distance: i64, time: u32) -> i32 {
        let mut most = 0;
        for offer in self.guns() {
            if opponent.muzzle.is_some() || mostly_hits(offer, self.kind, Stance::Standing, distance) {
                let uses = (time / offer.time.max(1)).min(8) as i32;
                let damage = expected_damage(offer, self.kind, Stance::Standing, distance, 0) * uses;
                most = most.max(damage.min(100));
            }
        }
        if opponent.in_view {
            most
        } else if distance <= i64::from(self.kind.sight) * i64::from(Cell::UNITS.x) {
            most / 2
        } else {
            0
        }
    }
}

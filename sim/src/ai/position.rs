//! Where to stand: nearer the goal, in cover, with a shot, and with time to take it.

use std::cmp::Reverse;

use loftworks_voxel::{Body, Cell, Cover, Direction, Point, Stance, Tile};

use super::Mind;
use super::goal::Route;
use super::odds::{expected_damage, hit_percent, mostly_hits, open_percent};
use crate::{Action, Effect, Target};

/// How many places off the route are weighed in a fight.
const SAMPLE: usize = 70;
/// How many of the best places are tried before staying put.
const TRIES: usize = 4;
/// What an enemy's gun is taken to be, since a contact does not say.
const USUAL_SPREAD: u16 = 50;
const USUAL_DAMAGE: i32 = 45;
/// A move must gain this much, so that units do not shuffle about.
const INERTIA: i32 = 3;
/// What a time unit of progress is worth, in hundredths of a point, and how much more for each round of waiting.
const HASTE: i32 = 40;
const HASTE_PER_ROUND: i32 = 15;
/// After waiting more rounds than this, a unit marches along its route, whatever the cost.
const PATIENCE: u16 = 3;
const COVER: i32 = 7;
/// The cost of each friend that one grenade would also catch, and the square of that distance in cells.
const CROWDING: i32 = 5;
const CROWD_SQUARED: i32 = 8;

/// A place that the unit could walk to.
#[derive(Clone, Copy)]
struct Spot {
    cell: Cell,
    cost: u32,
    /// How much of the route's cost lies behind it.
    progress: u32,
}

/// Something to shoot at, and maybe to be shot by.
struct Foe {
    points: [Point; Body::POINTS],
    /// None for a target item.
    muzzle: Option<Point>,
    in_view: bool,
}

impl Mind<'_> {
    pub(super) fn reposition(&self, route: Option<&Route>) -> Option<Action> {
        let walk = self.offers_with(|effect| *effect == Effect::Move).min_by_key(|offer| offer.time)?;
        let foes = self.foes();
        let reserve = match route {
            Some(_) if self.is_impatient() => 0,
            Some(_) if foes.is_empty() => self.reserve(),
            // Arriving with time for a second shot wins more fights than arriving sooner.
            Some(_) => self.reserve() + u32::from(self.kind.time) / 4,
            None => 0,
        };
        let budget = u32::from(self.unit.time).saturating_sub(reserve + walk.time);
        let mut spots = route.map(|route| self.spots_along(route, budget)).unwrap_or_default();
        if !foes.is_empty() {
            let range = self.outlook.range(self.unit, budget);
            let stride = range.iter().count().div_ceil(SAMPLE);
            spots.extend(range.iter().step_by(stride).map(|(cell, cost)| Spot { cell, cost, progress: 0 }));
        }
        let danger = self.threats().first().map(|contact| contact.body.cell).or(route.map(|route| route.goal));
        let marches = route.is_some() && self.is_impatient();
        let score = |spot: Spot| if marches { spot.progress as i32 * INERTIA } else { self.score(spot, &foes, danger) };
        let staying = score(Spot { cell: self.unit.cell, cost: 0, progress: 0 }) + INERTIA;
        let taken = self.outlook.taken_cells();
        let free = spots.into_iter().filter(|spot| !taken.contains(&spot.cell));
        let mut better: Vec<_> = free.map(|spot| (Reverse(score(spot)), spot.cell)).collect();
        better.retain(|&(Reverse(score), _)| score > staying);
        better.sort_unstable();
        better.dedup_by_key(|(_, cell)| *cell);
        // If the way to the best is blocked by its own side, a worse place further down the list may be open.
        let stride = better.len().div_ceil(TRIES).max(1);
        better.into_iter().step_by(stride).find_map(|(_, cell)| self.try_order(walk, Target::Cell(cell), reserve))
    }

    /// The cells of the route that it can afford, and those beside them.
    fn spots_along(&self, route: &Route, budget: u32) -> Vec<Spot> {
        let map = self.outlook.map();
        let Some(path) = &route.path else {
            // With no way there it gets as near as it can, from where it may breach or shoot.
            let gain = |cell: Cell| {
                (route.goal - self.unit.cell).abs().element_sum() - (route.goal - cell).abs().element_sum()
            };
            let spot =
                |(cell, cost)| Spot { cell, cost, progress: gain(cell).max(0) as u32 * u32::from(Tile::PLAIN_COST) };
            return self.outlook.range(self.unit, budget).iter().map(spot).collect();
        };
        let (mut spots, mut progress) = (Vec::new(), 0);
        for step in path {
            progress += step.cost;
            if progress > budget {
                break;
            }
            spots.push(Spot { cell: step.to, cost: progress, progress });
            let beside = map
                .steps(step.to)
                .into_iter()
                .filter(|aside| aside.to.z == step.to.z && progress + aside.cost <= budget);
            spots.extend(beside.map(|aside| Spot {
                cell: aside.to,
                cost: progress + aside.cost,
                // A cell beside the route may be no nearer the goal, and would let a unit dodge to and fro for ever.
                progress: if self.is_impatient() { 0 } else { progress.saturating_sub(2) },
            }));
        }
        spots
    }

    pub(super) fn is_impatient(&self) -> bool {
        self.waited > PATIENCE
    }

    pub(super) fn is_engaged(&self) -> bool {
        !self.foes().is_empty()
    }

    fn foes(&self) -> Vec<Foe> {
        let (map, outlook) = (self.outlook.map(), self.outlook);
        let reach = i32::from(self.kind.sight) + 12;
        let is_near = |cell: Cell| cell.plan_distance_squared(self.unit.cell) <= reach * reach;
        let enemies = self.threats().into_iter().filter(|contact| is_near(contact.body.cell)).map(|contact| Foe {
            points: map.body_points(contact.body),
            muzzle: Some(map.muzzle(contact.body)),
            in_view: contact.in_view,
        });
        let wanted = outlook.mission().wants_destroyed(outlook.team());
        let targets = outlook.items().filter(|item| wanted && item.is_target() && is_near(item.cell));
        let targets =
            targets.map(|item| Foe { points: map.body_points(Body::standing(item.cell)), muzzle: None, in_view: true });
        enemies.chain(targets).collect()
    }

    /// In points of damage: what it could deal from there, less what it might take, and some for progress and cover.
    fn score(&self, Spot { cell, cost, progress }: Spot, foes: &[Foe], danger: Option<Cell>) -> i32 {
        let (map, body) = (self.outlook.map(), Body::standing(cell));
        let (muzzle, points, time) = (map.muzzle(body), map.body_points(body), u32::from(self.unit.time) - cost);
        let (mut dealt, mut taken) = (0, 0);
        for foe in foes {
            let distance = muzzle.distance(foe.points[0]);
            let over_the_turn = |offer| {
                expected_damage(offer, self.kind, Stance::Standing, distance, 0)
                    * (time / offer.time.max(1)).min(8) as i32
            };
            let guns = self
                .guns()
                .filter(|offer| foe.muzzle.is_some() || mostly_hits(offer, self.kind, Stance::Standing, distance));
            let most = guns.map(over_the_turn).max().unwrap_or(0).min(100);
            let most = match foe.in_view {
                true => most,
                false if distance <= i64::from(self.kind.sight) * i64::from(Cell::UNITS.x) => most / 2,
                false => 0,
            };
            if most > dealt {
                dealt = dealt.max(most * open_percent(map, muzzle, &foe.points) / 100);
            }
            let open = foe.muzzle.map_or(0, |muzzle| open_percent(map, muzzle, &points));
            taken += USUAL_DAMAGE * hit_percent(distance, USUAL_SPREAD) * open / 10_000;
        }
        let shelter = danger.and_then(|danger| Direction::towards(danger - cell)).map(|way| map.cover(cell, way));
        let crowd = self
            .outlook
            .squad()
            .filter(|friend| friend.id != self.unit.id && friend.cell.plan_distance_squared(cell) <= CROWD_SQUARED);
        // Caution wears off, so that two careful squads do not wait for each other for ever.
        let caution = (120 - 3 * i32::from(self.outlook.game().round)).max(30);
        let haste = HASTE + HASTE_PER_ROUND * i32::from(self.waited.min(PATIENCE));
        let cover = if shelter.is_some_and(|cover| cover != Cover::None) { COVER } else { 0 };
        dealt - taken * caution / 100 + progress as i32 * haste / 100 - CROWDING * crowd.count() as i32 + cover
    }
}

//! Where to stand: nearer the goal, in cover, high up, on a flank, with a shot, and with time to take it.

use std::cmp::Reverse;

use loftworks_voxel::{Body, Cell, Cover, Direction, Point, Reachable, Stance, Tile};

use super::attack::Attack;
use super::goal::GoalRoute;
use super::odds::{expected_damage, hit_percent, mostly_hits, open_percent};
use super::turn::UnitPlanner;
use crate::{Action, Target};

/// How many cells off the route a side weighs for all its units together, and the least and most for one.
const SIDE_SAMPLE: usize = 900;
const LEAST_SAMPLE: usize = 10;
const MOST_SAMPLE: usize = 60;
/// How many of the best cells are tried before staying put.
const TRIES: usize = 4;
/// What an enemy's gun is taken to be, since a contact does not say.
const USUAL_SPREAD: u16 = 50;
const USUAL_DAMAGE: i32 = 55;
/// The percentage of that which an enemy is feared for when it is not in view.
const UNSEEN_FEAR: i32 = 80;
/// How much caution wears off in each round, in percent, so that two careful squads do not wait for each other for ever.
const CAUTION_LOST: i32 = 2;
/// A move must gain this much, so that units do not shuffle about.
const MIN_GAIN: i32 = 3;
/// What a time unit of progress is worth, in hundredths of a point, and how much more for each round of waiting.
const PROGRESS_WORTH: i32 = 30;
const PROGRESS_WORTH_PER_ROUND: i32 = 15;
/// After waiting more rounds than this, a unit marches along its route, whatever the cost.
const PATIENCE: u16 = 4;
/// The percentage of its time that a unit keeps beside that for a reaction: on a search, and with enemies near.
const SEARCH_RESERVE: u32 = 10;
const FIGHT_RESERVE: u32 = 20;
/// The percentage of a shot at an enemy that is not in view that is counted on.
const UNSEEN_CHANCE: i32 = 50;
/// What a cell is worth, in points of damage.
const COVER: i32 = 7;
const HEIGHT: i32 = 6;
const WINDOW: i32 = 6;
const FLANK: i32 = 8;
const STATION: i32 = 30;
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
    cell: Cell,
    points: [Point; Body::POINTS],
    /// None for what cannot shoot back.
    muzzle: Option<Point>,
    /// Known only while it is in view.
    facing: Option<Direction>,
    is_unit: bool,
    in_view: bool,
}

/// All that cells are judged by, apart from the unit itself.
struct Field {
    opponents: Vec<Opponent>,
    /// Where cover is wanted from.
    danger: Option<Cell>,
    friends: Vec<Cell>,
    /// The damage to be expected where the unit stands now.
    risk_here: i32,
}

impl UnitPlanner<'_> {
    pub(super) fn reposition(&self, route: Option<&GoalRoute>) -> Option<Action> {
        let field = self.field(route.map(|route| route.goal));
        let marches = route.is_some() && self.is_impatient();
        let share = if field.opponents.is_empty() { SEARCH_RESERVE } else { FIGHT_RESERVE };
        let keeps_time = route.is_some() && !marches && self.guns().next().is_some();
        let reserve = if keeps_time { self.reserve() + u32::from(self.kind.time) * share / 100 } else { 0 };
        let budget = u32::from(self.unit.time).saturating_sub(self.walk()?.time);
        let destinations =
            route.map(|route| self.destinations_along(route, budget.saturating_sub(reserve))).unwrap_or_default();
        if field.opponents.is_empty() || marches {
            let score = |destination: Destination| {
                if marches { destination.progress as i32 * MIN_GAIN } else { self.ground(destination, &field) }
            };
            return self.advance(
                destinations.into_iter().map(|destination| (score(destination), destination)),
                score(self.here()),
            );
        }
        let range = self.outlook.range(self.unit, budget.saturating_sub(reserve.min(self.reserve())));
        let in_range =
            |destination: Destination| Some(Destination { cost: range.cost(destination.cell)?, ..destination });
        let mut destinations: Vec<Destination> = destinations.into_iter().filter_map(in_range).collect();
        destinations.sort_unstable_by_key(|destination| (destination.cell, Reverse(destination.progress)));
        destinations.dedup_by_key(|destination| destination.cell);
        let stride = destinations.len().div_ceil(self.sample_size()).max(1);
        let mut to_beat = self.fighting_score(self.here(), &field, i32::MIN)? + MIN_GAIN;
        let mut best = None;
        for destination in destinations.into_iter().step_by(stride).chain(self.sample(&range)) {
            if let Some(score) = self.fighting_score(destination, &field, to_beat) {
                to_beat = score;
                best = Some(destination.cell);
            }
        }
        self.walk_to(best?)
    }

    /// A move to a safer cell, unless a last attack and what time that leaves for moving are worth more.
    pub(super) fn duck(&self, instead: Option<&Attack>) -> Option<Action> {
        let budget = u32::from(self.unit.time).checked_sub(self.walk()?.time)?;
        if budget < Tile::PLAIN_COST.into() {
            return None;
        }
        let field = self.field(None);
        if field.risk_here == 0 {
            return None;
        }
        let left = instead.map_or(0, |attack| budget.saturating_sub(attack.time));
        let damage = instead.map_or(0, |attack| attack.damage);
        let mut to_beat = self.ground(self.here(), &field) - field.risk_here + damage + MIN_GAIN;
        let mut best = None;
        for destination in self.sample(&self.outlook.range(self.unit, budget)) {
            let can_attack_first = destination.cost <= left;
            let if_safe = self.ground(destination, &field) + if can_attack_first { damage } else { 0 };
            if if_safe > to_beat {
                let score = if_safe - self.risk(destination.cell, &field);
                if score > to_beat {
                    to_beat = score;
                    best = if can_attack_first { None } else { Some(destination.cell) };
                }
            }
        }
        self.walk_to(best?)
    }

    /// To a cell that is known to be in its range.
    fn walk_to(&self, cell: Cell) -> Option<Action> {
        let walk = self.walk()?;
        if cell == self.unit.cell {
            None
        } else if walk.ability.conditions.is_empty() {
            Some(Action::Use(walk.order(Target::Cell(cell))))
        } else {
            self.try_order(walk, Target::Cell(cell), 0)
        }
    }

    fn here(&self) -> Destination {
        Destination { cell: self.unit.cell, cost: 0, progress: 0 }
    }

    /// To the best cell of a route that turns out to be open.
    fn advance(&self, scored: impl Iterator<Item = (i32, Destination)>, to_beat: i32) -> Option<Action> {
        let mut better: Vec<_> = scored.filter(|&(score, _)| score > to_beat + MIN_GAIN).collect();
        if better.is_empty() {
            return None;
        }
        let taken = self.outlook.taken_cells();
        better.retain(|(_, destination)| !taken.contains(&destination.cell));
        better.sort_unstable_by_key(|&(score, destination)| (Reverse(score), destination.cost, destination.cell));
        better.dedup_by_key(|(_, destination)| destination.cell);
        // If the way to the best is blocked by its own side, a worse cell further down the list may be open.
        let stride = better.len().div_ceil(TRIES).max(1);
        let walk = self.walk()?;
        better.into_iter().step_by(stride).find_map(|(_, destination)| {
            let detour = 2 * u32::from(Tile::PLAIN_COST);
            let keep = u32::from(self.unit.time).saturating_sub(walk.time + destination.cost + detour);
            self.try_order(walk, Target::Cell(destination.cell), if self.is_impatient() { 0 } else { keep })
        })
    }

    fn sample_size(&self) -> usize {
        (SIDE_SAMPLE / self.outlook.squad().count().max(1)).clamp(LEAST_SAMPLE, MOST_SAMPLE)
    }

    /// The nearest cells in reach, and an even draw of the rest.
    fn sample(&self, range: &Reachable) -> Vec<Destination> {
        let count = self.sample_size();
        let mut cells = range.iter().skip(1).map(|(cell, cost)| Destination { cell, cost, progress: 0 });
        let mut sample: Vec<Destination> = cells.by_ref().take(count / 3).collect();
        let stride = (range.iter().count() - sample.len()).div_ceil(count - count / 3).max(1);
        sample.extend(cells.step_by(stride));
        sample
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

    /// Whether there is a fight that it has no part in.
    pub(super) fn is_kept_waiting(&self) -> bool {
        let is_near = |cell: Cell| self.is_in_the_fight(cell);
        self.threats.iter().any(|threat| self.station.is_some() || is_near(threat.body.cell))
            || self.targets().any(is_near)
    }

    fn is_in_the_fight(&self, cell: Cell) -> bool {
        cell.plan_distance_squared(self.unit.cell) <= (i32::from(self.kind.sight) + 12).pow(2)
    }

    fn targets(&self) -> impl Iterator<Item = Cell> {
        let is_wanted = self.outlook.wants_destroyed(self.outlook.team());
        self.outlook.items().filter(move |item| is_wanted && item.is_target()).map(|item| item.cell)
    }

    fn field(&self, goal: Option<Cell>) -> Field {
        let map = self.outlook.map();
        let mut opponents = Vec::new();
        for contact in self.threats.iter().filter(|contact| self.is_in_the_fight(contact.body.cell)) {
            let seen = self.outlook.enemy(contact.unit);
            let is_civilian = seen.is_some_and(|enemy| enemy.is_civilian);
            opponents.push(Opponent {
                cell: contact.body.cell,
                points: map.body_points(contact.body),
                // Whoever kneels can stand to shoot.
                muzzle: if is_civilian { None } else { Some(map.muzzle(Body::standing(contact.body.cell))) },
                facing: seen.map(|enemy| enemy.facing),
                is_unit: true,
                in_view: contact.in_view,
            });
        }
        for cell in self.targets().filter(|&cell| self.is_in_the_fight(cell)) {
            let points = map.body_points(Body::standing(cell));
            opponents.push(Opponent { cell, points, muzzle: None, facing: None, is_unit: false, in_view: true });
        }
        let reach = i32::from(self.unit.time / 4) + 3;
        let friends = self.outlook.squad().filter(|friend| friend.id != self.unit.id).map(|friend| friend.cell);
        let friends = friends.filter(|cell| cell.plan_distance_squared(self.unit.cell) <= reach * reach).collect();
        let danger = self.threats.first().map(|contact| contact.body.cell).or(goal);
        let mut field = Field { opponents, danger, friends, risk_here: 0 };
        field.risk_here = self.risk(self.unit.cell, &field);
        field
    }

    /// The damage that a unit in a cell can expect from enemies that stay where they are.
    fn risk(&self, cell: Cell, field: &Field) -> i32 {
        let map = self.outlook.map();
        if field.opponents.is_empty() {
            return 0;
        }
        let points = map.body_points(Body::standing(cell));
        let mut risk = 0;
        for opponent in &field.opponents {
            let Some(muzzle) = opponent.muzzle else { continue };
            let fear = if opponent.in_view { USUAL_DAMAGE } else { USUAL_DAMAGE * UNSEEN_FEAR / 100 };
            risk += fear * hit_percent(muzzle.distance(points[0]), USUAL_SPREAD) * open_percent(map, muzzle, &points)
                / 10_000;
        }
        risk * (120 - CAUTION_LOST * i32::from(self.outlook.game().round)).max(30) / 100
    }

    /// In points of damage: what it could deal from there, less what it might take, and what the ground is worth.
    /// None unless that is more than `to_beat`, which saves most of the rays.
    fn fighting_score(&self, destination: Destination, field: &Field, to_beat: i32) -> Option<i32> {
        let Destination { cell, cost, .. } = destination;
        let time = u32::from(self.unit.time).saturating_sub(cost);
        let ground = self.ground(destination, field);
        let mut if_safe = ground;
        let mut after_stepping_back = i32::MIN;
        let needed = to_beat.saturating_sub(ground + HEIGHT + WINDOW + FLANK).max(0);
        if let Some((opponent, open)) = self.best_line(cell, time, field, needed) {
            let distance = self.outlook.map().muzzle(Body::standing(cell)).distance(opponent.points[0]);
            let dealt = |time| self.damage_in_the_open(opponent, distance, time) * open / 100;
            let base = ground + self.vantage(cell, opponent);
            if_safe = base + dealt(time);
            after_stepping_back = base + dealt(time.saturating_sub(cost)) - field.risk_here;
        }
        if if_safe <= to_beat {
            return None;
        }
        Some((if_safe - self.risk(cell, field)).max(after_stepping_back)).filter(|&score| score > to_beat)
    }

    /// For progress, cover, room, and keeping to its station.
    fn ground(&self, Destination { cell, progress, .. }: Destination, field: &Field) -> i32 {
        let map = self.outlook.map();
        let shelter = field.danger.and_then(|danger| Direction::towards(danger - cell)).map(|way| map.cover(cell, way));
        let cover = if shelter.is_some_and(|cover| cover != Cover::None) { COVER } else { 0 };
        let crowd =
            field.friends.iter().filter(|friend| friend.plan_distance_squared(cell) <= CROWD_SQUARED).count() as i32;
        let progress_worth = PROGRESS_WORTH + PROGRESS_WORTH_PER_ROUND * i32::from(self.waited.min(PATIENCE));
        let station = if self.station.is_some_and(|station| station.contains(cell)) { STATION } else { 0 };
        progress as i32 * progress_worth / 100 + cover + station - CROWDING * crowd
    }

    /// The opponent that it could do most to from a cell, with the percentage of it that shows, if that is more than `dealt`.
    fn best_line<'f>(&self, cell: Cell, time: u32, field: &'f Field, mut dealt: i32) -> Option<(&'f Opponent, i32)> {
        let map = self.outlook.map();
        let mut best = None;
        for opponent in &field.opponents {
            let muzzle = map.muzzle(Body::standing(cell));
            let most = self.damage_in_the_open(opponent, muzzle.distance(opponent.points[0]), time);
            if most > dealt {
                let open = open_percent(map, muzzle, &opponent.points);
                if most * open / 100 > dealt {
                    dealt = most * open / 100;
                    best = Some((opponent, open));
                }
            }
        }
        best
    }

    /// What it is worth to shoot from above, from within a building, or from where the enemy is not looking.
    fn vantage(&self, cell: Cell, opponent: &Opponent) -> i32 {
        let map = self.outlook.map();
        let is_window = map.is_indoors(cell) && !map.is_indoors(opponent.cell);
        let is_flank = opponent.facing.is_some_and(|facing| (cell - opponent.cell).dot(facing.offset()) < 0);
        HEIGHT * i32::from(cell.z > opponent.cell.z) + WINDOW * i32::from(is_window) + FLANK * i32::from(is_flank)
    }

    /// The most that one of its guns would deal in so much time, with less for an enemy that is not in view.
    fn damage_in_the_open(&self, opponent: &Opponent, distance: i64, time: u32) -> i32 {
        let mut most = 0;
        for offer in self.guns() {
            if opponent.is_unit || mostly_hits(offer, self.kind, Stance::Standing, distance) {
                let uses = (time / offer.time.max(1)).min(8) as i32;
                let damage = expected_damage(offer, self.kind, Stance::Standing, distance, 0) * uses;
                most = most.max(damage.min(100));
            }
        }
        if opponent.in_view {
            most
        } else if distance <= i64::from(self.kind.sight) * i64::from(Cell::UNITS.x) {
            most * UNSEEN_CHANCE / 100
        } else {
            0
        }
    }
}

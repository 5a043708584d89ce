//! What to shoot, blow up or breach.

use glam::IVec3;
use loftworks_voxel::{Blast, Body, Cell, Medium, Point, Stance, Weapon};

use super::Mind;
use super::odds::{expected_damage, mostly_hits};
use crate::{Action, Effect, Offer, Target};

/// The damage over a whole turn that makes a place worth staying in.
const GOOD_DAMAGE: i32 = 30;
/// Below this, ammunition and time are better kept.
const POOR_DAMAGE: i32 = 8;
/// What the next step of the mission is worth beside a lone enemy, in percent.
const TARGET_WORTH: i32 = 150;
/// The furthest wall that is breached, in cells.
const BREACH_RANGE: i64 = 9;
/// The most uses of a weapon that a short cut is worth.
const BREACH_SHOTS: u64 = 3;

pub(super) struct Attack {
    pub action: Action,
    pub is_good: bool,
}

/// Something to be destroyed.
struct Mark {
    target: Target,
    body: Body,
    health: u16,
    armour: u16,
    worth: i32,
}

impl<'a> Mind<'a> {
    fn marks(&self) -> impl Iterator<Item = Mark> + use<'a> {
        let outlook = self.outlook;
        let enemies = outlook.enemies().map(move |enemy| Mark {
            target: Target::Unit(enemy.id),
            body: enemy.body(),
            health: enemy.health,
            armour: outlook.rules().units[&enemy.kind].armour,
            worth: 100,
        });
        let wanted = outlook.mission().wants_destroyed(outlook.team());
        enemies.chain(outlook.items().filter(move |item| wanted && item.is_target()).map(|item| Mark {
            target: Target::Item(item.id),
            body: Body::standing(item.cell),
            health: item.health.unwrap_or(0),
            armour: 0,
            worth: TARGET_WORTH,
        }))
    }

    fn weapons(&self) -> impl Iterator<Item = (&Offer<'a>, &'a Weapon)> {
        let firing = self.offers.iter().filter(|offer| offer.ability.fire().is_some());
        firing.filter_map(|offer| Some((offer, &offer.weapon?.1.weapon)))
    }

    pub(super) fn guns(&self) -> impl Iterator<Item = &Offer<'a>> {
        self.weapons().filter(|(_, weapon)| !weapon.thrown && weapon.blast.is_none()).map(|(offer, _)| offer)
    }

    /// The shot or blow that does most with the time left. It kneels first if that costs it no shot.
    pub(super) fn best_attack(&self) -> Option<Attack> {
        let (map, time) = (self.outlook.map(), u32::from(self.unit.time));
        let muzzle = map.muzzle(self.unit.body());
        let mut options = Vec::new();
        for mark in self.marks() {
            let exposure = map.exposure(Medium::Shot, muzzle, mark.body);
            let Some(aim) = exposure.aim().filter(|&aim| !self.outlook.friend_in_line(self.unit, aim)) else {
                continue;
            };
            let is_pressing = matches!(mark.target, Target::Unit(_)) || self.is_impatient();
            let is_worth = |offer: &&Offer<'_>| {
                is_pressing || mostly_hits(offer, self.kind, self.unit.stance, muzzle.distance(aim))
            };
            let shots = self.guns().filter(is_worth).map(|offer| {
                let in_the_open =
                    expected_damage(offer, self.kind, self.unit.stance, muzzle.distance(aim), mark.armour);
                (offer, in_the_open * (20 + exposure.percent() as i32) / 120)
            });
            let blows = self.offers.iter().filter_map(|offer| {
                let hurt = |effect: &Effect| if let Effect::Hurt(power) = *effect { Some(power) } else { None };
                Some((offer, i32::from(offer.ability.effects.iter().find_map(hurt)?.saturating_sub(mark.armour))))
            });
            for (offer, damage) in shots.chain(blows) {
                let uses = (time / offer.time.max(1)).min(8) as i32;
                let (over_the_turn, health) = (damage * uses, i32::from(mark.health));
                // Of two equal shots, the one at the weaker enemy is nearer to silencing a gun.
                let value = (damage.min(health) * uses).min(2000) * mark.worth / (50 + health.min(100));
                if over_the_turn >= POOR_DAMAGE {
                    options.push((value, over_the_turn, offer, mark.target, mark.body));
                }
            }
        }
        options.sort_by_key(|&(value, ..)| std::cmp::Reverse(value));
        options.into_iter().find_map(|(_, damage, offer, target, body)| {
            let action = self.try_order(offer, target, 0)?;
            Some(Attack { action: self.kneel_for(offer, body).unwrap_or(action), is_good: damage >= GOOD_DAMAGE })
        })
    }

    /// Gets up if there is a shot only from standing, which is how places are judged.
    pub(super) fn rise(&self) -> Option<Action> {
        let stand = self.offers_with(|effect| *effect == Effect::Stance(Stance::Standing)).next()?;
        let (map, shot) = (self.outlook.map(), self.guns().map(|offer| offer.time).min()?);
        let exposure = |body, mark: &Mark| map.exposure(Medium::Shot, map.muzzle(body), mark.body).percent();
        let gains = |mark: Mark| exposure(Body::standing(self.unit.cell), &mark) > exposure(self.unit.body(), &mark);
        self.marks().any(gains).then(|| self.try_order(stand, Target::None, shot))?
    }

    fn kneel_for(&self, shot: &Offer<'_>, target: Body) -> Option<Action> {
        let (map, time) = (self.outlook.map(), u32::from(self.unit.time));
        let kneel = self.offers_with(|effect| *effect == Effect::Stance(Stance::Kneeling)).next()?;
        let exposure =
            |stance| map.exposure(Medium::Shot, map.muzzle(Body::new(self.unit.cell, stance)), target).percent();
        let costs_nothing = self.unit.stance == Stance::Standing
            && kneel.time <= time % shot.time.max(1)
            && exposure(Stance::Kneeling) >= exposure(Stance::Standing);
        costs_nothing.then(|| self.try_order(kneel, Target::None, shot.time))?
    }

    /// Where a round with no spread would go off.
    fn burst_point(&self, weapon: &Weapon, aim: Point) -> Option<Point> {
        let (map, muzzle) = (self.outlook.map(), self.outlook.map().muzzle(self.unit.body()));
        match weapon.thrown {
            true => Some(map.throw(muzzle, aim).rest),
            false => Some(map.trace(muzzle, aim).map_or(aim, |hit| hit.point))
                .filter(|&end| !self.outlook.friend_in_line(self.unit, end)),
        }
    }

    fn endangers_own_side(&self, blast: Blast, centre: Point) -> bool {
        let reach = (i64::from(blast.radius) + 1) * i64::from(Cell::UNITS.x);
        let guards = self.outlook.mission().wants_destroyed(self.outlook.team().enemy());
        let guarded = self.outlook.items().filter(|item| guards && item.is_target()).map(|item| item.cell);
        self.outlook
            .squad()
            .map(|friend| friend.cell)
            .chain(guarded)
            .any(|cell| cell.point_at(12).distance(centre) < reach)
    }

    /// An explosive, for a group, for the mission's target, or for an enemy that no gun can reach.
    pub(super) fn blast(&self) -> Option<Action> {
        let (map, muzzle) = (self.outlook.map(), self.outlook.map().muzzle(self.unit.body()));
        let marks: Vec<Mark> = self.marks().collect();
        let mut best: Option<(i32, Action)> = None;
        for ((offer, weapon), mark) in self.weapons().flat_map(|weapon| marks.iter().map(move |mark| (weapon, mark))) {
            let Some(blast) = weapon.blast else { continue };
            let aim = if weapon.thrown { map.landing_point(mark.body.cell) } else { map.chest(mark.body) };
            let Some(action) = self.try_order(offer, Target::Point(aim), 0) else { continue };
            let centre = self.burst_point(weapon, aim).filter(|&centre| !self.endangers_own_side(blast, centre));
            let Some(centre) = centre else { continue };
            let reach = i64::from(blast.radius) * i64::from(Cell::UNITS.x);
            let is_caught = |mark: &&Mark| {
                centre.distance(map.chest(mark.body)) < reach * 3 / 4
                    && map.exposure(Medium::Sight, centre, mark.body).percent() > 0
            };
            let sheltered = |mark: &Mark| map.exposure(Medium::Shot, muzzle, mark.body).percent() < 30;
            let value = marks.iter().filter(is_caught).map(|mark| mark.worth + 50 * i32::from(sheltered(mark))).sum();
            if value >= TARGET_WORTH && best.as_ref().is_none_or(|(most, _)| value > *most) {
                best = Some((value, action));
            }
        }
        best.map(|(_, action)| action)
    }

    /// Shoots or blows up the first thing on the straight way to a cell, if it is near and will soon give.
    pub(super) fn breach(&self, towards: Cell) -> Option<Action> {
        let (map, muzzle) = (self.outlook.map(), self.outlook.map().muzzle(self.unit.body()));
        let hit = map.trace(muzzle, map.chest(Body::standing(towards)))?;
        let part = map.part(hit.place()).filter(|_| hit.slot.side().is_some() && hit.cell.z == self.unit.cell.z)?;
        let stages = map.tiles().chain(part.tile).into_iter().map(|stage| &map.tiles()[stage]);
        let walls = stages.take_while(|stage| stage.slot.side().is_some() && !stage.is_passable());
        let health =
            walls.map(|stage| stage.health.map(u64::from)).sum::<Option<u64>>()?.saturating_sub(part.damage.into());
        let aim = hit.voxel.centre();
        if health == 0
            || muzzle.distance(aim) > BREACH_RANGE * i64::from(Cell::UNITS.x)
            || self.outlook.friend_in_line(self.unit, aim)
        {
            return None;
        }
        let taken =
            |power: u32, kind| u64::from(power) * u64::from(hit.tile.takes.get(&kind).copied().unwrap_or(100)) / 100;
        self.weapons().find_map(|(offer, weapon)| {
            let (aim, gives) = match weapon.blast {
                Some(blast) => {
                    // A throw is aimed at the foot of the wall, on this side of it.
                    let foot = (hit.point + (muzzle - hit.point).with_z(0).signum() * 96).cell();
                    let aim = if weapon.thrown { map.landing_point(foot) } else { aim };
                    let centre =
                        self.burst_point(weapon, aim).filter(|&centre| !self.endangers_own_side(blast, centre))?;
                    (aim, centre.distance(hit.point) < 400 && taken(blast.power, blast.damage_type) * 2 / 3 >= health)
                }
                None => {
                    let rounds = u64::from(offer.ability.fire()?.0) * u64::from(weapon.rounds);
                    (aim, !weapon.thrown && BREACH_SHOTS * rounds * taken(weapon.power, weapon.damage_type) >= health)
                }
            };
            gives.then(|| self.try_order(offer, Target::Point(aim), self.reserve()))?
        })
    }

    /// Smoke between a badly hurt unit and an enemy that it sees.
    pub(super) fn screen(&self) -> Option<Action> {
        let enemy = self.outlook.enemies().find(|enemy| self.unit.sees.contains(&enemy.id))?;
        let offer =
            self.offers.iter().find(|offer| offer.weapon.is_some_and(|(_, armament)| armament.smoke.is_some()))?;
        let between = self.unit.cell + (enemy.cell - self.unit.cell).with_z(0).clamp(IVec3::splat(-2), IVec3::splat(2));
        let is_hurt = self.unit.health < self.kind.health.get() / 2;
        is_hurt.then(|| self.try_order(offer, Target::Point(self.outlook.map().landing_point(between)), 0))?
    }
}

//! What to shoot, blow up or breach.

use glam::IVec3;
use loftworks_voxel::{Blast, Body, Cell, Hit, Medium, Point, Stance, Weapon};

use super::UnitPlanner;
use super::odds::{expected_damage, mostly_hits};
use crate::{Action, Effect, Offer, Target};

/// The damage over a whole turn that makes a cell worth staying in.
const GOOD_DAMAGE: i32 = 30;
/// Below this, ammunition and time are better kept.
const POOR_DAMAGE: i32 = 8;
/// What the next step of the mission is worth beside a lone enemy, in percent.
const TARGET_WORTH: i32 = 150;
/// What a blast gains, in the same measure, for each target that is sheltered from guns.
const SHELTERED_WORTH: i32 = 50;
/// The furthest wall that is breached, in cells.
const BREACH_RANGE: i64 = 9;
/// The most uses of a weapon that a short cut is worth.
const BREACH_SHOTS: u64 = 3;

pub(super) struct Attack {
    pub action: Action,
    pub is_good: bool,
}

/// One way to attack one target.
struct AttackOption<'a> {
    offer: &'a Offer<'a>,
    target: Target,
    body: Body,
    /// To be expected over the whole turn.
    damage: i32,
    value: i32,
}

/// Something to be destroyed.
struct Victim {
    target: Target,
    body: Body,
    health: u16,
    armour: u16,
    worth: i32,
}

impl<'a> UnitPlanner<'a> {
    fn victims(&self) -> Vec<Victim> {
        let outlook = self.outlook;
        let mut victims = Vec::new();
        for enemy in outlook.enemies() {
            victims.push(Victim {
                target: Target::Unit(enemy.id),
                body: enemy.body(),
                health: enemy.health,
                armour: outlook.rules().units[&enemy.kind].armour,
                worth: 100,
            });
        }
        if outlook.mission().wants_destroyed(outlook.team()) {
            for item in outlook.items().filter(|item| item.is_target()) {
                victims.push(Victim {
                    target: Target::Item(item.id),
                    body: Body::standing(item.cell),
                    health: item.health.unwrap_or(0),
                    armour: 0,
                    worth: TARGET_WORTH,
                });
            }
        }
        victims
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
        let mut options = Vec::new();
        for victim in self.victims() {
            for (offer, each_use) in self.damage_by_offer(&victim) {
                let uses = (u32::from(self.unit.time) / offer.time.max(1)).min(8) as i32;
                let damage = each_use * uses;
                let health = i32::from(victim.health);
                // Of two equal shots, the one at the weaker enemy is nearer to silencing a gun.
                let value = (each_use.min(health) * uses).min(2000) * victim.worth / (50 + health.min(100));
                if damage >= POOR_DAMAGE {
                    options.push(AttackOption { offer, target: victim.target, body: victim.body, damage, value });
                }
            }
        }
        options.sort_by_key(|option| std::cmp::Reverse(option.value));
        for option in options {
            if let Some(action) = self.try_order(option.offer, option.target, 0) {
                let action = self.kneel_for(option.offer, option.body).unwrap_or(action);
                return Some(Attack { action, is_good: option.damage >= GOOD_DAMAGE });
            }
        }
        None
    }

    /// What one use of each gun, and then of each blow, can be expected to do. Empty if there is no safe line of fire.
    fn damage_by_offer(&self, victim: &Victim) -> Vec<(&Offer<'a>, i32)> {
        let map = self.outlook.map();
        let muzzle = map.muzzle(self.unit.body());
        let exposure = map.exposure(Medium::Shot, muzzle, victim.body);
        let Some(aim) = exposure.aim() else { return Vec::new() };
        if self.outlook.friend_in_line(self.unit, aim) {
            return Vec::new();
        }
        let distance = muzzle.distance(aim);
        let is_pressing = matches!(victim.target, Target::Unit(_)) || self.is_impatient();
        let mut damages = Vec::new();
        for offer in self.guns() {
            if is_pressing || mostly_hits(offer, self.kind, self.unit.stance, distance) {
                let in_the_open = expected_damage(offer, self.kind, self.unit.stance, distance, victim.armour);
                damages.push((offer, in_the_open * (20 + exposure.percent() as i32) / 120));
            }
        }
        for offer in &self.offers {
            if let Some(power) = offer.ability.hurt() {
                damages.push((offer, i32::from(power.saturating_sub(victim.armour))));
            }
        }
        damages
    }

    /// Gets up if there is a shot only from standing, which is how cells are judged.
    pub(super) fn stand_for_shot(&self) -> Option<Action> {
        let stand = self.offers_with(|effect| *effect == Effect::Stance(Stance::Standing)).next()?;
        let map = self.outlook.map();
        let shot = self.guns().map(|offer| offer.time).min()?;
        let exposure = |body, victim: &Victim| map.exposure(Medium::Shot, map.muzzle(body), victim.body).percent();
        let gains =
            |victim: Victim| exposure(Body::standing(self.unit.cell), &victim) > exposure(self.unit.body(), &victim);
        if !self.victims().into_iter().any(gains) {
            return None;
        }
        self.try_order(stand, Target::None, shot)
    }

    fn kneel_for(&self, shot: &Offer<'_>, target: Body) -> Option<Action> {
        let map = self.outlook.map();
        let time = u32::from(self.unit.time);
        let kneel = self.offers_with(|effect| *effect == Effect::Stance(Stance::Kneeling)).next()?;
        let exposure =
            |stance| map.exposure(Medium::Shot, map.muzzle(Body::new(self.unit.cell, stance)), target).percent();
        let costs_nothing = self.unit.stance == Stance::Standing
            && kneel.time <= time % shot.time.max(1)
            && exposure(Stance::Kneeling) >= exposure(Stance::Standing);
        if !costs_nothing {
            return None;
        }
        self.try_order(kneel, Target::None, shot.time)
    }

    /// Where a round with no spread would go off, unless it would endanger its own side.
    fn safe_blast_centre(&self, weapon: &Weapon, blast: Blast, aim: Point) -> Option<Point> {
        let map = self.outlook.map();
        let muzzle = map.muzzle(self.unit.body());
        let centre = if weapon.thrown {
            map.throw(muzzle, aim).rest
        } else {
            map.trace(muzzle, aim).map_or(aim, |hit| hit.point)
        };
        let hits_friend = !weapon.thrown && self.outlook.friend_in_line(self.unit, centre);
        if hits_friend || self.endangers_own_side(blast, centre) {
            return None;
        }
        Some(centre)
    }

    fn endangers_own_side(&self, blast: Blast, centre: Point) -> bool {
        let reach = (i64::from(blast.radius) + 1) * i64::from(Cell::UNITS.x);
        let is_caught = |cell: Cell| cell.point_at(12).distance(centre) < reach;
        let guards_targets = self.outlook.mission().wants_destroyed(self.outlook.team().enemy());
        self.outlook.squad().any(|friend| is_caught(friend.cell))
            || (guards_targets && self.outlook.items().any(|item| item.is_target() && is_caught(item.cell)))
    }

    /// An explosive, for a group, for the mission's target, or for an enemy that no gun can reach.
    pub(super) fn blast(&self) -> Option<Action> {
        let map = self.outlook.map();
        let victims = self.victims();
        let mut best: Option<(i32, Action)> = None;
        for (offer, weapon) in self.weapons() {
            let Some(blast) = weapon.blast else { continue };
            for victim in &victims {
                let aim = if weapon.thrown { map.landing_point(victim.body.cell) } else { map.chest(victim.body) };
                let Some(action) = self.try_order(offer, Target::Point(aim), 0) else { continue };
                let Some(centre) = self.safe_blast_centre(weapon, blast, aim) else { continue };
                let value = self.blast_value(blast, centre, &victims);
                if value >= TARGET_WORTH && best.as_ref().is_none_or(|(most, _)| value > *most) {
                    best = Some((value, action));
                }
            }
        }
        best.map(|(_, action)| action)
    }

    /// The worth of all that a blast would catch, and more for what a gun could hardly hit.
    fn blast_value(&self, blast: Blast, centre: Point, victims: &[Victim]) -> i32 {
        let map = self.outlook.map();
        let muzzle = map.muzzle(self.unit.body());
        let reach = i64::from(blast.radius) * i64::from(Cell::UNITS.x);
        let mut value = 0;
        for victim in victims {
            let is_caught = centre.distance(map.chest(victim.body)) < reach * 3 / 4
                && map.exposure(Medium::Sight, centre, victim.body).percent() > 0;
            if is_caught {
                value += victim.worth;
                if map.exposure(Medium::Shot, muzzle, victim.body).percent() < 30 {
                    value += SHELTERED_WORTH;
                }
            }
        }
        value
    }

    /// Shoots or blows up the first thing on the straight way to a cell, if it is near and will soon give.
    pub(super) fn breach(&self, towards: Cell) -> Option<Action> {
        let map = self.outlook.map();
        let muzzle = map.muzzle(self.unit.body());
        let hit = map.trace(muzzle, map.chest(Body::standing(towards)))?;
        if hit.slot.side().is_none() || hit.cell.z != self.unit.cell.z {
            return None;
        }
        let part = map.part(hit.place())?;
        let stages = map.tiles().chain(part.tile).into_iter().map(|stage| &map.tiles()[stage]);
        let walls = stages.take_while(|stage| stage.slot.side().is_some() && !stage.is_passable());
        let healths =
            walls.enumerate().map(|(step, stage)| if step == 0 { map.health(hit.place()) } else { stage.health });
        let full_health = healths.map(|health| health.map(u64::from)).sum::<Option<u64>>()?;
        let health = full_health.saturating_sub(part.damage.into());
        let aim = hit.voxel.centre();
        if health == 0
            || muzzle.distance(aim) > BREACH_RANGE * i64::from(Cell::UNITS.x)
            || self.outlook.friend_in_line(self.unit, aim)
        {
            return None;
        }
        self.weapons().find_map(|(offer, weapon)| {
            let aim = self.breaching_aim(offer, weapon, &hit, health)?;
            self.try_order(offer, Target::Point(aim), self.reserve())
        })
    }

    /// Where to aim a weapon at a wall, if that is safe and would soon take its health.
    fn breaching_aim(&self, offer: &Offer<'_>, weapon: &Weapon, wall: &Hit<'_>, health: u64) -> Option<Point> {
        let taken =
            |power: u32, kind| u64::from(power) * u64::from(wall.tile.takes.get(&kind).copied().unwrap_or(100)) / 100;
        let mut aim = wall.voxel.centre();
        let breaks = if let Some(blast) = weapon.blast {
            if weapon.thrown {
                // A throw is aimed at the foot of the wall, on this side of it.
                let map = self.outlook.map();
                let back = (map.muzzle(self.unit.body()) - wall.point).with_z(0).signum();
                aim = map.landing_point((wall.point + back * 96).cell());
            }
            let centre = self.safe_blast_centre(weapon, blast, aim)?;
            centre.distance(wall.point) < 400 && taken(blast.power, blast.damage_type) * 2 / 3 >= health
        } else {
            let (shots, _) = offer.ability.fire()?;
            let rounds = u64::from(shots) * u64::from(weapon.rounds);
            !weapon.thrown && BREACH_SHOTS * rounds * taken(weapon.power, weapon.damage_type) >= health
        };
        if breaks { Some(aim) } else { None }
    }

    /// Smoke between a badly hurt unit and an enemy that it sees.
    pub(super) fn throw_smoke(&self) -> Option<Action> {
        if self.unit.health >= self.kind.health.get() / 2 {
            return None;
        }
        let enemy = self.outlook.enemies().find(|enemy| self.unit.sees.contains(&enemy.id))?;
        let offer =
            self.offers.iter().find(|offer| offer.weapon.is_some_and(|(_, armament)| armament.smoke.is_some()))?;
        let between = self.unit.cell + (enemy.cell - self.unit.cell).with_z(0).clamp(IVec3::splat(-2), IVec3::splat(2));
        self.try_order(offer, Target::Point(self.outlook.map().landing_point(between)), 0)
    }
}

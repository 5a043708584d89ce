//! What to blow up or breach, and when to hide in smoke.

use glam::IVec3;
use loftworks_voxel::{Blast, Body, Cell, Hit, Medium, Point, Weapon};

use super::attack::{Attack, Victim};
use super::turn::UnitPlanner;
use crate::{Action, Offer, Target};

/// How much more than a gun in the same time an explosive must do, since there are few.
const SAVING: i32 = 30;
/// The percentage of a blast's damage that is counted on, for it may land wide.
const SURENESS: i32 = 80;
/// What an enemy that was seen or heard in this round is worth beside one in view, and the health that it is taken to have.
const UNSEEN_WORTH: i32 = 60;
const UNSEEN_HEALTH: u16 = 65;
/// The furthest wall that is breached, in cells.
const BREACH_RANGE: i64 = 10;
/// The most uses of a weapon that a short cut is worth.
const BREACH_SHOTS: u64 = 3;

impl UnitPlanner<'_> {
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
        let guards_targets = self.outlook.wants_destroyed(self.outlook.team().enemy());
        self.outlook.squad().chain(self.outlook.civilians()).any(|friend| is_caught(friend.cell))
            || (guards_targets && self.outlook.items().any(|item| item.is_target() && is_caught(item.cell)))
    }

    /// An explosive, if it would do well more than the unit's best attack with anything else.
    pub(super) fn blast(&self, instead: Option<&Attack>) -> Option<Action> {
        let map = self.outlook.map();
        if self.weapons().all(|(_, weapon)| weapon.blast.is_none()) {
            return None;
        }
        let mut victims = self.victims();
        for heard in self.threats.iter().filter(|threat| !threat.in_view && threat.round == self.outlook.game().round) {
            victims.push(Victim {
                target: Target::None,
                body: heard.body,
                health: UNSEEN_HEALTH,
                armour: 0,
                worth: UNSEEN_WORTH,
            });
        }
        let mut best: Option<(i32, Action)> = None;
        for (offer, weapon) in self.weapons() {
            let Some(blast) = weapon.blast else { continue };
            let forgone = instead.map_or(0, |attack| {
                let in_the_same_time = i64::from(attack.damage) * i64::from(offer.time) / i64::from(attack.time.max(1));
                in_the_same_time.min((i32::MAX / 2).into()) as i32
            });
            let range = i32::from(weapon.range).pow(2);
            for victim in
                victims.iter().filter(|victim| victim.body.cell.plan_distance_squared(self.unit.cell) <= range)
            {
                let aim = if weapon.thrown { map.landing_point(victim.body.cell) } else { map.chest(victim.body) };
                if self.endangers_own_side(blast, aim) {
                    continue;
                }
                let Some(centre) = self.safe_blast_centre(weapon, blast, aim) else { continue };
                let gain = self.blast_damage(blast, centre, &victims) - forgone;
                if gain > best.as_ref().map_or(SAVING, |(most, _)| *most)
                    && let Some(action) = self.try_order(offer, Target::Point(aim), 0)
                {
                    best = Some((gain, action));
                }
            }
        }
        best.map(|(_, action)| action)
    }

    fn blast_damage(&self, blast: Blast, centre: Point, victims: &[Victim]) -> i32 {
        let map = self.outlook.map();
        let reach = i64::from(blast.radius.max(1)) * i64::from(Cell::UNITS.x);
        let mut total = 0;
        for victim in victims {
            let power = i64::from(blast.power) * (reach - centre.distance(map.chest(victim.body))) / reach;
            let damage =
                (power * i64::from(SURENESS) / 100 - i64::from(victim.armour)).clamp(0, victim.health.into()) as i32;
            if damage > 0 && map.exposure(Medium::Sight, centre, victim.body).percent() > 0 {
                total += damage * victim.worth / 100;
            }
        }
        total
    }

    /// Shoots or blows up the first thing on the straight way to a cell, if it is near and will soon give.
    pub(super) fn breach(&self, towards: Cell, needs_blast: bool) -> Option<Action> {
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
        self.weapons().filter(|(_, weapon)| weapon.blast.is_some() || !needs_blast).find_map(|(offer, weapon)| {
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

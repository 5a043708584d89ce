//! What to shoot or strike.

use std::cmp::Reverse;

use loftworks_voxel::{Body, Medium, Stance, Weapon};

use super::odds::{expected_damage, mostly_hits};
use super::turn::{UnitPlanner, nearest};
use crate::{Action, Effect, Offer, Target};

/// The damage over a whole turn that makes a cell worth staying in.
const GOOD_DAMAGE: i32 = 45;
/// Below this, ammunition and time are better kept.
const POOR_DAMAGE: i32 = 5;
/// What the next step of the mission, and a civilian, are worth beside an enemy that fights, in percent.
const TARGET_WORTH: i32 = 150;
const CIVILIAN_WORTH: i32 = 50;
/// Added to an enemy's health before its share is taken. The less it is, the more fire gathers on the wounded.
const TOUGHNESS: i32 = 30;
/// How many of the enemies in view a unit considers.
const VICTIMS: usize = 5;
/// Added to the squared distance of an enemy that only a friend sees.
const HIDDEN_RANK: i32 = 400;

pub(super) struct Attack {
    pub action: Action,
    pub time: u32,
    /// To be expected from this one use.
    pub damage: i32,
    pub is_good: bool,
}

/// One way to attack one target.
struct AttackOption<'a> {
    offer: &'a Offer<'a>,
    victim: Victim,
    each_use: i32,
    /// To be expected over the whole turn.
    damage: i32,
}

/// Something to be destroyed.
#[derive(Clone, Copy)]
pub(super) struct Victim {
    pub target: Target,
    pub body: Body,
    pub health: u16,
    pub armour: u16,
    pub worth: i32,
}

impl<'a> UnitPlanner<'a> {
    pub(super) fn victims(&self) -> Vec<Victim> {
        let outlook = self.outlook;
        // Those that it sees come first, since a wall may hide a nearer one.
        let in_view = outlook.contacts().iter().filter(|contact| contact.in_view);
        let hidden = |unit| if self.unit.sees.binary_search(unit).is_ok() { 0 } else { HIDDEN_RANK };
        let ranked = in_view.map(|contact| {
            (contact.unit, contact.body.cell.plan_distance_squared(self.unit.cell) + hidden(&contact.unit))
        });
        let mut victims = Vec::new();
        for enemy in
            nearest(ranked.collect(), VICTIMS, |&(_, rank)| rank).into_iter().filter_map(|(id, _)| outlook.enemy(id))
        {
            victims.push(Victim {
                target: Target::Unit(enemy.id),
                body: enemy.body(),
                health: enemy.health,
                armour: outlook.rules().units[&enemy.kind].armour,
                worth: if enemy.is_civilian { CIVILIAN_WORTH } else { 100 },
            });
        }
        if outlook.wants_destroyed(outlook.team()) {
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

    pub(super) fn weapons(&self) -> impl Iterator<Item = (&Offer<'a>, &'a Weapon)> {
        let firing = self.offers.iter().filter(|offer| offer.ability.fire().is_some());
        firing.filter_map(|offer| Some((offer, &offer.weapon?.1.weapon)))
    }

    pub(super) fn guns(&self) -> impl Iterator<Item = &Offer<'a>> {
        self.weapons().filter(|(_, weapon)| !weapon.thrown && weapon.blast.is_none()).map(|(offer, _)| offer)
    }

    /// The shot or blow that does most with the time left. It kneels first if that costs it no shot.
    pub(super) fn best_attack(&self) -> Option<Attack> {
        if self.guns().next().is_none() && !self.offers.iter().any(|offer| offer.ability.hurt().is_some()) {
            return None;
        }
        let time = u32::from(self.unit.time);
        let mut options = Vec::new();
        for victim in self.victims() {
            let damages = self.damage_by_offer(&victim);
            let health = i32::from(victim.health);
            let over = |time: u32, offer: &Offer<'_>, each_use: i32| {
                each_use.min(health) * (time / offer.time.max(1)).min(8) as i32
            };
            for &(offer, each_use) in &damages {
                let spare = time % offer.time.max(1);
                let with_the_rest =
                    damages.iter().map(|&(other, each_use)| over(spare, other, each_use)).max().unwrap_or(0);
                let damage = over(time, offer, each_use) + with_the_rest;
                if damage >= POOR_DAMAGE.min(health) {
                    options.push(AttackOption { offer, victim, each_use, damage });
                }
            }
        }
        // Of two equal shots, the one at the weaker enemy is nearer to silencing a gun.
        options.sort_by_key(|option| {
            Reverse(
                option.damage.min(2000) * option.victim.worth / (TOUGHNESS + i32::from(option.victim.health.min(100))),
            )
        });
        for AttackOption { offer, victim, each_use, damage } in options {
            if let Some(action) = self.try_order(offer, victim.target, 0) {
                let health = i32::from(victim.health);
                let is_good = damage >= GOOD_DAMAGE.min(health);
                let action = self.kneel_for(offer, victim.body).unwrap_or(action);
                return Some(Attack { action, time: offer.time, damage: each_use.min(health), is_good });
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
            if let Some(power) = offer.ability.hurt()
                && offer.ability.reaches((victim.body.cell - self.unit.cell).abs().max_element())
            {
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
}

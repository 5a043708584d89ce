//! What each effect of an ability does.

use loftworks_voxel::{Cell, Direction, Point, Stance, Step, Weapon};

use super::FrameBuilder;
use super::awareness::is_within;
use crate::check::OrderPlan;
use crate::forecast::as_held;
use crate::{Armament, Effect, Order, Outcome, Target, TargetStyle, UnitId};

/// A round that stops this near alerts a defender, in cells.
const NEAR_MISS: u8 = 3;

impl FrameBuilder<'_> {
    /// Pays for an order, and has all its effects but walking.
    pub(super) fn perform(&mut self, order: &Order, plan: &OrderPlan) {
        let start = self.state.start.clone();
        let id = order.unit;
        let ability = &start.rules.abilities[&order.ability];
        let unit = self.unit(id);
        unit.time -= plan.time as u16;
        if let Some(weapon) = order.weapon {
            unit.loads[weapon].ammo -= ability.cost.ammo;
        }
        if let Some(aim) = plan.aim
            && let Some(direction) = Direction::towards(aim.cell() - unit.cell)
        {
            unit.facing = direction;
        }
        if ability.target != TargetStyle::Walk {
            self.record(Outcome::Used { unit: id, ability: order.ability.clone() });
        }
        let subject = if let Target::Unit(other) = order.target { other } else { id };
        for &effect in &ability.effects {
            match (effect, order.target, plan.aim) {
                (Effect::Turn, Target::Direction(direction), _) => self.unit(id).facing = direction,
                (Effect::Stance(stance), ..) => self.unit(id).stance = stance,
                (Effect::Fire { shots, spread }, _, Some(aim)) => self.fire(order, aim, shots, spread),
                (Effect::Reload, ..) => self.reload(order),
                (Effect::Open, Target::Direction(direction), _) => {
                    self.unit(id).facing = direction;
                    self.open_doors(self.state.units[&id].cell, direction);
                }
                (Effect::Close, Target::Direction(direction), _) => {
                    self.unit(id).facing = direction;
                    for (place, shut) in self.state.open_doors(self.state.units[&id].cell, direction) {
                        self.parts.push(self.state.map.swing_door(place, shut));
                    }
                }
                (Effect::Collect, Target::Item(item), _) => {
                    self.item(item).holder = Some(id);
                    self.record(Outcome::Collected { unit: id, item });
                }
                (Effect::Heal(amount), ..) => self.heal(subject, amount),
                (Effect::Hurt(amount), ..) => self.wound(subject, amount.into(), id),
                _ => {}
            }
        }
        for effect in &ability.leaves {
            self.leave_effect(order, effect);
        }
    }

    pub(super) fn step(&mut self, id: UnitId, step: Step) {
        self.begin_step(id, step);
        let from = std::mem::replace(&mut self.unit(id).cell, step.to);
        self.record(Outcome::Stepped { unit: id, from, step });
    }

    /// A step that finds its cell filled.
    pub(super) fn bump(&mut self, id: UnitId, step: Step) {
        self.begin_step(id, step);
        self.record(Outcome::Interrupted { unit: id });
    }

    /// All of a step but arriving: the unit pays, stands, faces its way and opens any door.
    fn begin_step(&mut self, id: UnitId, step: Step) {
        let unit = self.unit(id);
        let from = unit.cell;
        unit.stance = Stance::Standing;
        unit.time -= step.cost as u16;
        if let Some(direction) = Direction::towards(step.to - from) {
            unit.facing = direction;
            // From the top of a stair, the edge that is crossed is on the level above.
            self.open_doors(if step.to.z > from.z { from.above() } else { from }, direction);
        }
    }

    fn open_doors(&mut self, cell: Cell, direction: Direction) {
        if let Some(side) = direction.side() {
            self.parts.extend(self.state.map.open_doors(cell, side));
        }
    }

    /// Each round leaves from wherever the last one left the shooter, into whatever it left of the map.
    fn fire(&mut self, order: &Order, aim: Point, shots: u8, spread: u16) {
        let shooter = &self.state.units[&order.unit];
        let Some(armament) = self.state.armament(shooter, order.weapon) else { return };
        let weapon = as_held(&armament.weapon, self.state.kind(shooter), shooter, spread);
        let &Armament { smoke, variance, noise, .. } = armament;
        if !weapon.thrown {
            let cell = shooter.cell;
            if self.state.squad(shooter.team.enemy()).any(|enemy| is_within(enemy, cell, noise)) || noise.is_none() {
                self.reveal_position(order.unit);
            }
            self.alert_near(cell, noise);
        }
        for _ in 0..u32::from(shots) * u32::from(weapon.rounds) {
            let shooter = &self.state.units[&order.unit];
            if !shooter.is_up() {
                break;
            }
            let from = self.state.map.muzzle(shooter.body());
            let towards = weapon.stray(from, aim, &mut self.dice);
            self.record(Outcome::Rolled { aim, towards });
            let round = self.varied(&weapon, variance);
            let stop = self.launch(order.unit, &round, smoke, from, towards);
            if let Some(stop) = stop {
                self.alert_near(stop.cell(), if weapon.blast.is_some() { noise } else { Some(NEAR_MISS) });
            }
        }
    }

    /// One round of a weapon, with a power of its own. With no variance, no dice are rolled.
    fn varied(&mut self, weapon: &Weapon, variance: u8) -> Weapon {
        let mut round = weapon.clone();
        if variance > 0 {
            let percent = self.dice.between(100 - i32::from(variance), 100 + i32::from(variance)) as u64;
            let scaled = |power: u32| (u64::from(power) * percent / 100).min(u32::MAX.into()) as u32;
            round.power = scaled(round.power);
            if let Some(blast) = &mut round.blast {
                blast.power = scaled(blast.power);
            }
        }
        round
    }

    fn reload(&mut self, order: &Order) {
        let Some(weapon) = order.weapon else { return };
        let Some(armament) = self.state.armament(&self.state.units[&order.unit], order.weapon) else { return };
        let magazine = armament.magazine;
        let load = &mut self.unit(order.unit).loads[weapon];
        if load.spares > 0 {
            load.ammo = magazine;
            load.spares -= 1;
        }
    }

    fn heal(&mut self, id: UnitId, amount: u16) {
        let unit = &self.state.units[&id];
        if unit.is_up() {
            let amount = amount.min(self.state.kind(unit).health.get().saturating_sub(unit.health));
            let unit = self.unit(id);
            unit.health += amount;
            unit.afflictions.retain(|affliction| affliction.hurt == 0);
            self.record(Outcome::Healed { unit: id, amount });
        }
    }
}

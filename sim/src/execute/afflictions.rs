//! Lasting effects: who gets them, what they do each turn, and when they end.

use super::FrameBuilder;
use crate::rules::{Bearer, LastingEffect};
use crate::{Affliction, Order, Outcome, Target, Team};

impl FrameBuilder<'_> {
    /// It follows the rest of the order, so the frame holds the wounds that it has dealt.
    pub(super) fn leave_effect(&mut self, order: &Order, effect: &LastingEffect) {
        let mut bearers = Vec::new();
        match (effect.on, order.target) {
            (Bearer::User, _) => bearers.push(order.unit),
            (Bearer::Target, Target::Unit(unit)) => bearers.push(unit),
            (Bearer::Target, _) => {}
            (Bearer::Wounded, _) => {
                for outcome in self.outcomes() {
                    if let Outcome::Hurt { unit, amount: 1.. } = *outcome
                        && !bearers.contains(&unit)
                    {
                        bearers.push(unit);
                    }
                }
            }
        }
        for unit in bearers {
            if self.state.units[&unit].is_up() && self.dice.chance(effect.chance.into()) {
                let &LastingEffect { hurt, time, spread, reactions, .. } = effect;
                let turns_left = 2 * u16::from(effect.rounds);
                let afflictions = &mut self.unit(unit).afflictions;
                afflictions.retain(|earlier| earlier.name != effect.name);
                afflictions.push(Affliction {
                    name: effect.name.clone(),
                    turns_left,
                    by: order.unit,
                    hurt,
                    time,
                    spread,
                    reactions,
                });
                self.record(Outcome::Afflicted { unit, name: effect.name.clone() });
            }
        }
    }

    /// As a side's turn begins, after its time has come back.
    pub(super) fn run_afflictions(&mut self, team: Team) {
        let afflicted = self.state.units().filter(|unit| !unit.afflictions.is_empty());
        for id in afflicted.map(|unit| unit.id).collect::<Vec<_>>() {
            let unit = self.unit(id);
            let mut wounds = Vec::new();
            if unit.team == team {
                unit.time = unit.scaled(unit.time, |affliction| affliction.time.into());
                wounds.extend(unit.afflictions.iter().filter(|one| one.hurt > 0).map(|one| (one.hurt, one.by)));
            }
            for affliction in &mut unit.afflictions {
                affliction.turns_left = affliction.turns_left.saturating_sub(1);
            }
            unit.afflictions.retain(|affliction| affliction.turns_left > 0);
            for (amount, by) in wounds {
                self.take_health(id, amount.into(), by);
            }
        }
    }
}

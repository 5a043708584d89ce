//! Reactions, which are offered before an action and before each step of a move.

use std::cmp::Reverse;

use super::Execution;
use crate::check::OrderPlan;
use crate::{Order, State, Target, Team, Unit, UnitId};

impl Execution<'_> {
    /// Each enemy that sees the unit and is quicker than it reacts once, quickest first. Returns whether any did.
    /// No dice are rolled, so if none does, no trace is left.
    pub(super) fn offer_reactions(&mut self, actor: UnitId) -> bool {
        let team = self.context.team.enemy();
        let before = self.frames.len();
        let to_beat = quickness(self.state, &self.state.units[&actor]);
        let watching = self.state.squad(team).filter(|enemy| enemy.sees.binary_search(&actor).is_ok());
        let mut quicker: Vec<_> = watching.map(|enemy| (Reverse(quickness(self.state, enemy)), enemy.id)).collect();
        quicker.retain(|&(Reverse(quickness), _)| quickness > to_beat);
        quicker.sort_unstable();
        for (_, enemy) in quicker {
            let offers = self.state.outlook(team).offers(enemy);
            let mut orders =
                offers.iter().filter(|offer| offer.ability.reaction).map(|offer| offer.order(Target::Unit(actor)));
            let reaction = orders.find_map(|order| Some((safe_plan(self.state, team, &order)?, order)));
            if self.is_running()
                && let Some((plan, order)) = reaction
            {
                self.frame(Some(order.clone()), |builder| builder.perform(&order, &plan));
            }
        }
        self.frames.len() > before
    }
}

/// Nobody chooses a reaction, so the rules hold it back while a friend is in the line of fire.
fn safe_plan(state: &State, team: Team, order: &Order) -> Option<OrderPlan> {
    let plan = state.plan(team, order).ok()?;
    let unit = &state.units[&order.unit];
    let is_thrown = state.armament(unit, order.weapon).is_some_and(|armament| armament.weapon.thrown);
    if !is_thrown && state.outlook(team).friend_in_line(unit, plan.aim?) {
        return None;
    }
    Some(plan)
}

fn quickness(state: &State, unit: &Unit) -> u32 {
    let kind = state.kind(unit);
    u32::from(unit.scaled(kind.reactions, |affliction| affliction.reactions)) * u32::from(unit.time)
        / u32::from(kind.time.max(1))
}

//! Meeting the mission's goals, and what follows from each.

use super::FrameBuilder;
use crate::rules::Consequence;
use crate::{GoalState, Object, Outcome, Team, UnitId};

impl FrameBuilder<'_> {
    /// A waiting civilian joins the attackers once one of them is a step away.
    pub(super) fn join_civilians(&mut self) {
        let state = &*self.state;
        if state.start.civilians.is_empty() {
            return;
        }
        let mut reached: Vec<UnitId> = Vec::new();
        for civilian in state.units().filter(|unit| unit.is_waiting && unit.is_up()) {
            let mut near =
                state.squad(Team::Attackers).filter(|unit| unit.cell.plan_distance_squared(civilian.cell) <= 2);
            if near.any(|unit| state.is_one_step_away(unit.cell, civilian.cell)) {
                reached.push(civilian.id);
            }
        }
        for unit in reached {
            self.unit(unit).is_waiting = false;
            self.record(Outcome::Joined { unit });
        }
    }

    /// Meets the open goals that need no rounds. Returns whether there were any.
    pub(super) fn meet_goals(&mut self) -> bool {
        let start = self.state.start.clone();
        let mut is_any_met = false;
        for (id, goal) in (0..).zip(&start.rules.missions[&start.mission].goals) {
            if goal.rounds == 0 && self.state.is_open(id) && self.state.holds(goal) {
                self.meet(GoalState { id, held: 0, is_met: true });
                is_any_met = true;
            }
        }
        is_any_met
    }

    /// Counts a round that is ending towards the goals that must be held.
    pub(super) fn count_held_rounds(&mut self) {
        let state = &*self.state;
        let mut counted = Vec::new();
        for (id, goal) in state.numbered_goals().filter(|&(id, goal)| goal.rounds > 0 && state.is_open(id)) {
            let before = state.goals.get(&id).map_or(0, |goal| goal.held);
            let held = if state.holds(goal) { before.saturating_add(1) } else { 0 };
            if held != before {
                counted.push(GoalState { id, held, is_met: held >= goal.rounds });
            }
        }
        for goal in counted {
            if goal.is_met {
                self.meet(goal);
            } else {
                self.put(Object::Goal(goal));
            }
        }
    }

    fn meet(&mut self, goal: GoalState) {
        self.put(Object::Goal(goal));
        self.record(Outcome::GoalMet { position: goal.id });
        let start = self.state.start.clone();
        for consequence in &start.rules.missions[&start.mission].goals[usize::from(goal.id)].then {
            match consequence {
                // The verdict sees to it, since both sides may win at once.
                Consequence::Win => {}
                Consequence::Alert => self.alert_all(),
                Consequence::Reinforce { side, units, at } => self.reinforce(*side, units, at.as_ref()),
            }
        }
    }
}

//! Carries a checked context out, as one frame or several.

mod afflictions;
mod awareness;
mod effects;
mod frame_builder;
mod goals;
mod harm;
mod intel;
mod mode;
mod muster;
mod reaction;
mod view_change;

use loftworks_voxel::{Cell, Step};

use self::frame_builder::FrameBuilder;
use crate::check::OrderPlan;
use crate::{Action, Checked, Context, Effect, Ending, Frame, Order, Outcome, Phase, Reason, State, UnitId};

/// One context on its way through the rules.
struct Execution<'a> {
    state: &'a mut State,
    context: &'a Context,
    frames: Vec<Frame>,
}

/// Returns at least one frame.
pub(crate) fn execute(state: &mut State, Checked { context, plan, .. }: Checked) -> Vec<Frame> {
    let mut execution = Execution { state, context: &context, frames: Vec::new() };
    match &context.action {
        Action::Open => execution.frame(None, |builder| builder.open()),
        &Action::Deploy(unit, cell) => execution.frame(None, |builder| builder.deploy(unit, cell)),
        Action::Use(order) => execution.order(order, plan),
        Action::EndTurn => execution.frame(None, |builder| builder.end_turn()),
        Action::Concede => execution.frame(None, |builder| {
            builder.end(Ending { winner: Some(context.team.enemy()), reason: Reason::Conceded })
        }),
    }
    execution.frames
}

impl Execution<'_> {
    fn frame(&mut self, reaction: Option<Order>, act: impl FnOnce(&mut FrameBuilder<'_>)) {
        let mut builder = FrameBuilder::new(self.state);
        act(&mut builder);
        self.frames.push(builder.finish(self.context.clone(), reaction));
    }

    fn order(&mut self, order: &Order, mut plan: OrderPlan) {
        let start = self.state.start.clone();
        let ability = &start.rules.abilities[&order.ability];
        if ability.effects.contains(&Effect::Move) {
            return self.walk(order, plan, ability.quiet);
        }
        if !ability.quiet && self.offer_reactions(order.unit) {
            match self.state.plan(self.context.team, order) {
                Ok(checked_again) if self.is_running() => plan = checked_again,
                _ => return self.interrupt(order.unit),
            }
        }
        self.frame(None, |builder| builder.perform(order, &plan));
    }

    /// The ability is paid for, and has its other effects, with the first step.
    fn walk(&mut self, order: &Order, mut plan: OrderPlan, quiet: bool) {
        let unit = order.unit;
        let team = self.context.team;
        // A reaction may have broken the way at any later step.
        let mut disturbed = false;
        for (index, step) in std::mem::take(&mut plan.path).into_iter().enumerate() {
            if !quiet && self.offer_reactions(unit) {
                disturbed = true;
            }
            let extra = if index == 0 { plan.time } else { 0 };
            if disturbed && !self.can_resume(unit, step, extra) {
                return self.interrupt(unit);
            } else if self.state.is_occupied(step.to) {
                // The path was found round the enemies in view only, so another may be behind a door.
                return self.frame(None, |builder| builder.bump(unit, step));
            }
            self.frame(None, |builder| {
                builder.step(unit, step);
                if index == 0 {
                    builder.perform(order, &plan);
                }
            });
            let is_news = |outcome: &Outcome| matches!(*outcome, Outcome::Spotted { team: by, .. } if by == team);
            let spotted = self.frames.last().is_some_and(|frame| frame.outcomes.iter().any(is_news));
            if spotted || !self.is_running() || !self.state.units[&unit].is_up() {
                return;
            }
        }
    }

    fn can_resume(&self, unit: UnitId, step: Step, extra_time: u32) -> bool {
        let unit = &self.state.units[&unit];
        let affordable = step.cost + extra_time <= unit.time.into();
        self.is_running() && unit.is_up() && affordable && self.state.map.steps(unit.cell).contains(&step)
    }

    fn is_running(&self) -> bool {
        self.state.game.phase == Phase::During
    }

    /// Going down says it all, and nothing follows the end of a battle.
    fn interrupt(&mut self, unit: UnitId) {
        if self.is_running() && self.state.units[&unit].is_up() {
            self.frame(None, |builder| builder.record(Outcome::Interrupted { unit }));
        }
    }
}

impl FrameBuilder<'_> {
    fn deploy(&mut self, unit: UnitId, cell: Cell) {
        let vacated = self.state.units[&unit].cell;
        let other = self.state.units().find(|other| other.cell == cell).map(|other| other.id);
        if let Some(other) = other {
            self.put_at_start(other, vacated);
        }
        self.put_at_start(unit, cell);
    }

    fn put_at_start(&mut self, unit: UnitId, cell: Cell) {
        let facing = muster::starting_facing(self.state, cell);
        let unit = self.unit(unit);
        unit.cell = cell;
        unit.facing = facing;
    }
}

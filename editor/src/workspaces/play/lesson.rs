//! A saved battle as a lesson: the other side's moves play themselves, and the learner's must be made as they were.

use loftworks_sim::{Action, Guide, Order, Refusal, Target};
use loftworks_voxel::Cell;

use super::orders::order_buttons;
use super::session::BattleSession;
use crate::theme;

/// What the learner is asked to do.
pub struct Prompt {
    pub text: String,
    /// Where to click.
    pub cell: Option<Cell>,
}

impl BattleSession {
    /// The recorded action, when the lesson waits for the learner to take it.
    pub fn expected_action(&self) -> Option<&Action> {
        self.lesson.as_ref()?.expected().filter(|_| self.order_refusal().is_none()).map(|context| &context.action)
    }

    /// Takes the next recorded action, whoever's it is. The lesson is over with the last.
    pub fn take_recorded_action(&mut self) {
        if let Some(guide) = &mut self.lesson
            && let Some(context) = guide.expected().cloned()
            && (guide.submit(context.clone()).is_err() || self.battle.submit(context).is_err())
        {
            self.lesson = None;
        }
        self.lesson.take_if(|guide| guide.expected().is_none());
    }

    /// Takes the learner's action if it is the recorded one. Nobody can click the very same point, so its cell will do.
    pub fn answer_lesson(&mut self, action: &Action) -> Result<(), Refusal> {
        let expected = self.lesson.as_ref().and_then(Guide::expected).map(|context| &context.action);
        let is_recorded = match (action, expected) {
            (Action::Use(given), Some(Action::Use(recorded))) if matches!(recorded.target, Target::Point(_)) => {
                let cells = self.target_cell(given).zip(self.target_cell(recorded));
                let is_near = cells.is_some_and(|(given, recorded)| (given - recorded).abs().max_element() <= 1);
                is_near
                    && (given.unit, &given.ability, given.weapon) == (recorded.unit, &recorded.ability, recorded.weapon)
            }
            _ => Some(action) == expected,
        };
        if !is_recorded {
            return Err(Refusal::NotRecorded);
        }
        self.take_recorded_action();
        Ok(())
    }

    fn target_cell(&self, order: &Order) -> Option<Cell> {
        let state = self.battle.state();
        match order.target {
            Target::Cell(cell) => Some(cell),
            Target::Point(point) => Some(point.cell()),
            Target::Unit(unit) => Some(state.unit(unit)?.cell),
            Target::Item(item) => Some(state.item(item)?.cell),
            Target::Direction(direction) => Some(state.unit(order.unit)?.cell + direction.offset()),
            _ => None,
        }
    }

    pub fn prompt(&self) -> Option<Prompt> {
        let state = self.battle.state();
        let (text, cell) = match self.expected_action()? {
            Action::Deploy(unit, cell) => {
                (format!("Click the marked cell to put {} there", state.unit(*unit)?.name()), Some(*cell))
            }
            Action::Use(order) => (self.describe_order(order)?, self.target_cell(order)),
            Action::Concede => ("Choose Concede in the Battle menu".into(), None),
            _ if state.game().round == 0 => ("Look the map over, then press Enter to begin".into(), None),
            _ => ("Press Enter to end the turn".into(), None),
        };
        let team = state.game().team;
        let left = self.lesson.as_ref()?.to_come().filter(|context| context.team == team).count();
        Some(Prompt { text: format!("{text}   ({} left)", theme::counted(left, "move")), cell })
    }

    fn describe_order(&self, order: &Order) -> Option<String> {
        let state = self.battle.state();
        let name = theme::words(&state.unit(order.unit)?.name());
        let buttons = order_buttons(self.battle.outlook().offers(order.unit));
        let button = buttons.iter().find(|button| button.offer.order(order.target) == *order)?;
        let ability = theme::words(&order.ability);
        let choice =
            button.key.map_or(format!("choose {ability}"), |key| format!("press {} for {ability}", key.name()));
        let is_only_target =
            self.battle.outlook().targets(&button.offer).len() == 1 && button.offer.ability.fire().is_none();
        Some(match order.target {
            Target::Cell(_) => format!("{name}: click the marked cell to walk there. A walk stops if an enemy is seen"),
            Target::Unit(other) => format!("{name}: {choice}, then click {}", state.unit(other)?.name()),
            _ if is_only_target => format!("{name}: {choice}"),
            _ => format!("{name}: {choice}, then click the marked cell"),
        })
    }
}

//! What must hold after every frame, worked out afresh and not by the rules' own short cuts.

use crate::{Battle, Frame, Item, Load, Outcome, Phase, State, Team, Unit, UnitId};

/// The first frame after which the state makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("after frame {frame}, {cause}")]
#[non_exhaustive]
pub struct Violation {
    /// The frame's number.
    pub frame: usize,
    /// What does not hold.
    pub cause: String,
}

impl Battle {
    /// Tests the rules' invariants frame by frame. [`Battle::verify`] shows that a history follows the rules;
    /// this looks for defects in the rules themselves.
    pub fn audit(&self) -> Result<(), Violation> {
        let mut state = State::clone(&self.history().blank);
        let was_settled = state.map.floating().is_empty();
        for (index, frame) in self.history().frames().iter().enumerate() {
            let violation = |cause: String| Violation { frame: index, cause };
            check_frame(&state, frame).map_err(|cause| violation(cause.into()))?;
            state.apply(frame);
            for unit in state.units() {
                check_unit(&state, unit).map_err(|cause| violation(format!("{} {cause}", unit.name())))?;
            }
            check_state(&state).map_err(|cause| violation(cause.into()))?;
        }
        let frame = state.frames().saturating_sub(1);
        if was_settled && let Some(place) = state.map.floating().first() {
            return Err(Violation { frame, cause: format!("the part at {place} stands with no support") });
        }
        if state != *self.state() {
            return Err(Violation { frame, cause: "the frames do not add up to the battle's state".into() });
        }
        Ok(())
    }
}

/// Whether a frame could happen in the state before it.
fn check_frame(before: &State, frame: &Frame) -> Result<(), &'static str> {
    if before.game.phase == Phase::After {
        return Err("the battle has gone on past its end");
    }
    let is_up = |unit: UnitId| before.unit(unit).is_some_and(Unit::is_up);
    for outcome in &frame.outcomes {
        match *outcome {
            Outcome::Stepped { unit, from, step } => {
                if !is_up(unit) || before.units[&unit].cell != from {
                    return Err("a unit has stepped from where it was not");
                }
                if !before.map.steps(from).iter().any(|open| open.to == step.to) {
                    return Err("a unit has stepped where there is no way");
                }
            }
            Outcome::Used { unit, .. } if !is_up(unit) => return Err("a unit that is down has acted"),
            _ => {}
        }
    }
    Ok(())
}

fn check_state(state: &State) -> Result<(), &'static str> {
    if state.game.round > state.mission().turn_limit.max(1) {
        return Err("the turn limit has been passed");
    }
    if state.game.ending.is_some() != (state.game.phase == Phase::After) {
        return Err("the phase and the ending disagree");
    }
    if !Team::ALL.iter().all(|&team| knows_what_it_sees(state, team)) {
        return Err("a side's contacts are not what it sees");
    }
    if !state.items().all(|item| is_carried_or_lying(state, item)) {
        return Err("an item is neither carried nor lying on anything");
    }
    Ok(())
}

fn is_carried_or_lying(state: &State, item: &Item) -> bool {
    match item.holder {
        Some(holder) => state.unit(holder).is_some_and(Unit::is_up),
        None => state.map.can_stand(item.cell),
    }
}

fn check_unit(state: &State, unit: &Unit) -> Result<(), &'static str> {
    let kind = state.kind(unit);
    if unit.health > kind.health.get() || unit.time > kind.time {
        return Err("has more health or time than its type");
    }
    let fits = |(index, load): (usize, &Load)| {
        state.armament(unit, Some(index)).is_some_and(|full| load.ammo <= full.magazine && load.spares <= full.spares)
    };
    if !unit.loads.iter().enumerate().all(fits) {
        return Err("has more ammunition than it can carry");
    }
    if !state.map.can_stand(unit.cell) {
        return Err("has nothing to stand on");
    }
    let shares = state.units().any(|other| other.id != unit.id && other.is_up() && other.cell == unit.cell)
        || state.items().any(|item| item.is_target() && item.cell == unit.cell);
    if unit.is_up() && shares {
        return Err("shares its cell");
    }
    let noticed = state.squad(unit.team.enemy()).filter(|enemy| state.notices(unit, enemy.body()));
    let sees_truly = match state.game.phase {
        Phase::Before => unit.sees.is_empty(),
        Phase::During => noticed.map(|enemy| enemy.id).eq(unit.sees.iter().copied()),
        Phase::After => true,
    };
    if !sees_truly {
        return Err("does not see what is in its sight");
    }
    Ok(())
}

fn knows_what_it_sees(state: &State, team: Team) -> bool {
    let is_seen = |enemy: &&Unit| state.squad(team).any(|own| own.sees.contains(&enemy.id));
    let in_view = state.intel[team as usize].contacts.iter().filter(|contact| contact.in_view);
    let seen = state.squad(team.enemy()).filter(is_seen).map(|enemy| (enemy.id, enemy.body()));
    seen.eq(in_view.map(|contact| (contact.unit, contact.body)))
}

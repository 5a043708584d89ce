//! What must hold after every frame, worked out afresh and not by the rules' own short cuts.

use crate::{Battle, Frame, Load, Outcome, Phase, State, Team, Unit, UnitId};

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
    /// this looks for faults in the rules themselves.
    pub fn audit(&self) -> Result<(), Violation> {
        let mut state = State::clone(&self.history().blank);
        let was_settled = state.map.floating().is_empty();
        for (index, frame) in self.history().frames().iter().enumerate() {
            let before = fault_in_change(&state, frame);
            state.apply(frame);
            if let Some(cause) = before.or_else(|| fault_in(&state)) {
                return Err(Violation { frame: index, cause });
            }
        }
        let cause = match state.map.floating().first() {
            Some(place) if was_settled => format!("the part at {place} stands with no support"),
            _ if state != *self.state() => "the frames do not add up to the battle's state".into(),
            _ => return Ok(()),
        };
        Err(Violation { frame: state.frames().saturating_sub(1), cause })
    }
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Option<&'static str> {
    rules.into_iter().find_map(|(holds, otherwise)| (!holds).then_some(otherwise))
}

fn fault_in_change(before: &State, frame: &Frame) -> Option<String> {
    let is_up = |unit: UnitId| before.unit(unit).is_some_and(Unit::is_up);
    let outcome_fault = |outcome: &Outcome| match *outcome {
        Outcome::Stepped { unit, from, step } => first_broken([
            (is_up(unit) && before.units[&unit].cell == from, "a unit has stepped from where it was not"),
            (before.map.steps(from).iter().any(|open| open.to == step.to), "a unit has stepped where there is no way"),
        ]),
        Outcome::Used { unit, .. } => first_broken([(is_up(unit), "a unit that is down has acted")]),
        _ => None,
    };
    let over = first_broken([(before.game.phase != Phase::After, "the battle has gone on past its end")]);
    over.or_else(|| frame.outcomes.iter().find_map(outcome_fault)).map(str::to_owned)
}

fn fault_in(state: &State) -> Option<String> {
    let unit_fault = |unit: &Unit| Some(format!("{} {}", unit.name(), fault_in_unit(state, unit)?));
    let mut items = state.items();
    let general = first_broken([
        (state.game.round <= state.mission().turn_limit.max(1), "the turn limit has been passed"),
        (state.game.ending.is_some() == (state.game.phase == Phase::After), "the phase and the ending disagree"),
        (Team::ALL.iter().all(|&team| knows_what_it_sees(state, team)), "a side's contacts are not what it sees"),
        (
            items.all(|item| match item.holder {
                Some(holder) => state.unit(holder).is_some_and(Unit::is_up),
                None => state.map.can_stand(item.cell),
            }),
            "an item is neither carried nor lying on anything",
        ),
    ]);
    state.units().find_map(unit_fault).or(general.map(str::to_owned))
}

fn fault_in_unit(state: &State, unit: &Unit) -> Option<&'static str> {
    let kind = state.kind(unit);
    let fits = |(index, load): (usize, &Load)| {
        state.armament(unit, Some(index)).is_some_and(|full| load.ammo <= full.magazine && load.spares <= full.spares)
    };
    let shares = state.units().any(|other| other.id != unit.id && other.is_up() && other.cell == unit.cell)
        || state.items().any(|item| item.is_target() && item.cell == unit.cell);
    let noticed = state.squad(unit.team.enemy()).filter(|enemy| state.notices(unit, enemy.body()));
    let sees_truly = match state.game.phase {
        Phase::Before => unit.sees.is_empty(),
        Phase::During => noticed.map(|enemy| enemy.id).eq(unit.sees.iter().copied()),
        Phase::After => true,
    };
    first_broken([
        (unit.health <= kind.health.get() && unit.time <= kind.time, "has more health or time than its type"),
        (unit.loads.iter().enumerate().all(fits), "has more ammunition than it can carry"),
        (state.map.can_stand(unit.cell), "has nothing to stand on"),
        (!(unit.is_up() && shares), "shares its cell"),
        (sees_truly, "does not see what is in its sight"),
    ])
}

fn knows_what_it_sees(state: &State, team: Team) -> bool {
    let is_seen = |enemy: &&Unit| state.squad(team).any(|own| own.sees.contains(&enemy.id));
    let in_view = state.intel[team as usize].contacts.iter().filter(|contact| contact.in_view);
    let seen = state.squad(team.enemy()).filter(is_seen).map(|enemy| (enemy.id, enemy.body()));
    seen.eq(in_view.map(|contact| (contact.unit, contact.body)))
}

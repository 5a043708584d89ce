//! The game mode: a state machine of before, during and after, which announces each change.

use std::cmp::Ordering;

use super::FrameBuilder;
use crate::rules::Consequence;
use crate::{Cloud, Ending, Object, Outcome, Phase, Reason, Ruling, State, Team, Unit, UnitId};

impl FrameBuilder<'_> {
    pub(super) fn open(&mut self) {
        self.record(Outcome::Opened { start: self.state.start_text.hash(self.state.version) });
        self.enter(Phase::Before);
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.game().ending = Some(ending);
        self.record(Outcome::Ended(ending));
        self.change_phase(Phase::After);
    }

    pub(super) fn end_turn(&mut self) {
        let game = self.state.game;
        if game.team == Team::Attackers {
            self.begin_turn(Team::Defenders, game.round);
        } else if game.phase == Phase::Before {
            self.change_phase(Phase::During);
        } else {
            self.end_round();
        }
    }

    fn end_round(&mut self) {
        self.count_held_rounds();
        let round = self.state.game.round;
        let mission = self.state.mission();
        if Team::ALL.iter().any(|&team| winning_goal(self.state, team).is_some()) {
            // The update that ends the frame gives the verdict.
        } else if round >= mission.turn_limit {
            let ending = ruled(self.state, mission.at_limit, Reason::TurnLimit);
            self.update_sight();
            self.end(ending);
        } else {
            self.begin_turn(Team::Attackers, round + 1);
        }
    }

    fn change_phase(&mut self, next: Phase) {
        self.exit();
        self.enter(next);
    }

    fn enter(&mut self, phase: Phase) {
        self.game().phase = phase;
        self.record(Outcome::Entered(phase));
        match phase {
            Phase::Before => {
                self.add_units_and_items();
                self.begin_turn(Team::Attackers, 0);
            }
            Phase::During => self.begin_turn(Team::Attackers, 1),
            Phase::After => {}
        }
    }

    /// Runs at the end of every frame.
    pub(super) fn update(&mut self) {
        if self.state.game.phase == Phase::During {
            self.join_civilians();
            self.update_sight();
            if self.meet_goals() {
                // Reinforcements may have come.
                self.update_sight();
            }
            if let Some(ending) = verdict(self.state) {
                self.end(ending);
            }
        }
    }

    fn exit(&mut self) {
        let phase = self.state.game.phase;
        if phase == Phase::Before {
            // Nobody has looked around while deploying.
            self.view_changed = true;
        }
        self.record(Outcome::Left(phase));
    }

    fn begin_turn(&mut self, team: Team, round: u16) {
        let game = self.game();
        game.team = team;
        game.round = round;
        self.record(Outcome::TurnBegan { team, round });
        let rested: Vec<_> = self.state.squad(team).map(|unit| (unit.id, self.state.kind(unit).time)).collect();
        for (unit, time) in rested {
            self.unit(unit).time = time;
        }
        self.run_afflictions(team);
        for cloud in self.state.clouds().copied().collect::<Vec<_>>() {
            self.put(Object::Cloud(Cloud { turns_left: cloud.turns_left - 1, ..cloud }));
            if cloud.turns_left == 1 {
                self.view_changed = true;
            }
        }
        if round > 0 && self.state.mission().hunt_from.is_some_and(|first| round >= first) {
            let enemies: Vec<UnitId> = self.state.squad(team.enemy()).map(|enemy| enemy.id).collect();
            for enemy in enemies {
                self.reveal_position(enemy);
            }
            self.alert_all();
        }
    }
}

fn verdict(state: &State) -> Option<Ending> {
    match Team::ALL.map(|team| way_won(state, team)) {
        [Some(reason), None] => Some(Ending { winner: Some(Team::Attackers), reason }),
        [None, Some(reason)] => Some(Ending { winner: Some(Team::Defenders), reason }),
        [None, None] if state.units().any(Unit::is_active) => None,
        _ => Some(ruled(state, state.mission().tie, Reason::Tie)),
    }
}

fn way_won(state: &State, team: Team) -> Option<Reason> {
    let victory =
        state.mission().victories(team).iter().find(|&&victory| state.victory_tally(team, victory).is_enough());
    winning_goal(state, team).map(Reason::Goal).or(victory.copied().map(Reason::Won))
}

fn winning_goal(state: &State, team: Team) -> Option<u16> {
    let mut winning =
        state.numbered_goals().filter(|(_, goal)| goal.side == team && goal.then.contains(&Consequence::Win));
    winning.find(|&(id, _)| state.is_met(id)).map(|(id, _)| id)
}

fn ruled(state: &State, ruling: Ruling, reason: Reason) -> Ending {
    let [attackers, defenders] = Team::ALL.map(|team| state.fighters(team).count());
    let winner = match (ruling, attackers.cmp(&defenders)) {
        (Ruling::Attackers, _) | (Ruling::MostUnits, Ordering::Greater) => Some(Team::Attackers),
        (Ruling::Defenders, _) | (Ruling::MostUnits, Ordering::Less) => Some(Team::Defenders),
        _ => None,
    };
    Ending { winner, reason }
}

//! The game mode: a state machine of before, during and after, which announces each change.

use std::cmp::Ordering;

use loftworks_voxel::{Cell, Direction, Stance};

use super::FrameBuilder;
use crate::{
    Cloud, Ending, Item, ItemId, Load, Object, Outcome, Phase, Reason, Ruling, State, Team, Unit, UnitId, Victory,
};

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
        let mission = self.state.mission();
        if game.team == Team::Attackers {
            self.begin_turn(Team::Defenders, game.round);
        } else if game.phase == Phase::Before {
            self.change_phase(Phase::During);
        } else if game.round >= mission.turn_limit {
            self.end(ruled(self.state, mission.at_limit, Reason::TurnLimit));
        } else {
            self.begin_turn(Team::Attackers, game.round + 1);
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
            self.update_sight();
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
        for cloud in self.state.clouds().copied().collect::<Vec<_>>() {
            self.put(Object::Cloud(Cloud { turns_left: cloud.turns_left - 1, ..cloud }));
            self.view_changed = true;
        }
        if round > 0 && self.state.mission().hunt_from.is_some_and(|first| round >= first) {
            let enemies: Vec<UnitId> = self.state.squad(team.enemy()).map(|enemy| enemy.id).collect();
            for enemy in enemies {
                self.reveal_position(enemy);
            }
        }
    }

    /// Puts the units and items on the map. Veterans keep their identity and kills, and are otherwise as new.
    fn add_units_and_items(&mut self) {
        let start = self.state.start.clone();
        for team in Team::ALL {
            let veterans: &[Unit] = if team == Team::Attackers { &start.veterans } else { &[] };
            let veterans = veterans.iter().map(|old| (&old.kind, Some(old)));
            let recruits = start.recruits[team as usize].iter().map(|kind| (kind, None));
            for ((name, veteran), &cell) in veterans.chain(recruits).zip(&start.zones[team as usize]) {
                let kind = &start.rules.units[name];
                let weapons = kind.weapons.iter().map(|weapon| &start.rules.weapons[weapon]);
                let unit = Unit {
                    id: match veteran {
                        Some(old) => old.id,
                        None => UnitId(self.new_id()),
                    },
                    kind: name.clone(),
                    team,
                    cell,
                    stance: Stance::Standing,
                    facing: starting_facing(self.state, cell),
                    health: kind.health.get(),
                    time: kind.time,
                    loads: weapons.map(|weapon| Load { ammo: weapon.magazine, spares: weapon.spares }).collect(),
                    sees: Vec::new(),
                    kills: veteran.map_or(0, |old| old.kills),
                };
                self.put(Object::Unit(unit));
            }
        }
        for (kind, &cell) in start.rules.missions[&start.mission].items.iter().zip(&start.objectives) {
            let id = ItemId(self.new_id());
            let health = start.rules.items[kind].health.map(u16::from);
            self.put(Object::Item(Item { id, kind: kind.clone(), cell, health, holder: None }));
        }
    }
}

/// As the cell's marker does, or else towards the middle of the map.
pub(super) fn starting_facing(state: &State, cell: Cell) -> Direction {
    if let Some(&(_, facing)) = state.start.facings.iter().find(|&&(marked, _)| marked == cell) {
        return facing;
    }
    let size = state.map.size();
    Direction::towards(Cell::new(size.width() / 2, size.depth() / 2, 0) - cell).unwrap_or(Direction::South)
}

fn verdict(state: &State) -> Option<Ending> {
    let mission = state.mission();
    let won = Team::ALL.map(|team| mission.victories(team).iter().find(|&&victory| has_won(state, team, victory)));
    match won {
        [Some(&way), None] => Some(Ending { winner: Some(Team::Attackers), reason: Reason::Won(way) }),
        [None, Some(&way)] => Some(Ending { winner: Some(Team::Defenders), reason: Reason::Won(way) }),
        [None, None] if state.units().any(Unit::is_up) => None,
        _ => Some(ruled(state, mission.tie, Reason::Tie)),
    }
}

fn has_won(state: &State, team: Team, victory: Victory) -> bool {
    let is_ours = |holder: UnitId| state.unit(holder).is_some_and(|unit| unit.team == team);
    let (count, needed) = match victory {
        Victory::EnemiesDown => return state.squad(team.enemy()).next().is_none(),
        Victory::Downed(needed) => (state.units().filter(|unit| unit.team != team && !unit.is_up()).count(), needed),
        Victory::Collected(needed) => (state.items().filter(|item| item.holder.is_some_and(is_ours)).count(), needed),
        Victory::Destroyed(needed) => (state.items().filter(|item| item.health == Some(0)).count(), needed),
    };
    count >= needed.into()
}

fn ruled(state: &State, ruling: Ruling, reason: Reason) -> Ending {
    let [attackers, defenders] = Team::ALL.map(|team| state.squad(team).count());
    let winner = match (ruling, attackers.cmp(&defenders)) {
        (Ruling::Attackers, _) | (Ruling::MostUnits, Ordering::Greater) => Some(Team::Attackers),
        (Ruling::Defenders, _) | (Ruling::MostUnits, Ordering::Less) => Some(Team::Defenders),
        _ => None,
    };
    Ending { winner, reason }
}

//! Putting units and items on the map: at the start, and as reinforcements.

use loftworks_voxel::{Body, Cell, Direction, Stance};

use super::FrameBuilder;
use crate::rules::Zone;
use crate::version::RulesVersion;
use crate::{Item, ItemId, Load, Object, Outcome, State, Team, Unit, UnitId};

/// How many cells of its zone a reinforcement tries, for one that no enemy watches.
const ARRIVAL_TRIES: usize = 30;

impl FrameBuilder<'_> {
    /// Veterans keep their identity and kills, and are otherwise as new.
    pub(super) fn add_units_and_items(&mut self) {
        let start = self.state.start.clone();
        let mission = &start.rules.missions[&start.mission];
        for team in Team::ALL {
            let veterans: &[Unit] = if team == Team::Attackers { &start.veterans } else { &[] };
            let veterans = veterans.iter().map(|old| (&old.kind, Some(old)));
            let recruits = start.recruits[team as usize].iter().map(|kind| (kind, None));
            for ((name, veteran), &cell) in veterans.chain(recruits).zip(&start.zones[team as usize]) {
                let id = veteran.map_or_else(|| UnitId(self.new_id()), |old| old.id);
                let mut unit = fresh_unit(self.state, id, name, team, cell);
                unit.kills = veteran.map_or(0, |old| old.kills);
                unit.is_unaware = team == Team::Defenders && self.state.version >= RulesVersion::AWARENESS;
                self.put(Object::Unit(unit));
            }
        }
        for (name, &cell) in mission.civilians.iter().zip(&start.civilians) {
            let id = UnitId(self.new_id());
            let unit = fresh_unit(self.state, id, name, Team::Attackers, cell);
            self.put(Object::Unit(Unit { is_civilian: true, is_waiting: true, stance: Stance::Kneeling, ..unit }));
        }
        for (kind, &cell) in mission.items.iter().zip(&start.objectives) {
            let id = ItemId(self.new_id());
            let health = start.rules.items[kind].health.map(u16::from);
            self.put(Object::Item(Item { id, kind: kind.clone(), cell, health, holder: None }));
        }
    }

    /// They come out of the enemy's sight if they can, and have no time until their side's next turn.
    pub(super) fn reinforce(&mut self, team: Team, kinds: &[String], zone: Option<&Zone>) {
        let mut cells =
            zone.map_or(&self.state.start.zones[team as usize][..], |zone| self.state.zone_cells(zone)).to_vec();
        self.dice.shuffle(&mut cells);
        for name in kinds {
            let state = &*self.state;
            let mut free = cells.iter().copied().filter(|&cell| state.map.can_stand(cell) && !state.is_occupied(cell));
            let is_unwatched =
                |cell: &Cell| !state.squad(team.enemy()).any(|enemy| state.notices(enemy, Body::standing(*cell)));
            let chosen = free.clone().take(ARRIVAL_TRIES).find(is_unwatched).or_else(|| free.next());
            let cell = chosen.or_else(|| Some(self.nearest_free_cell(*cells.first()?)));
            let Some(cell) = cell.filter(|&cell| state.map.can_stand(cell) && !state.is_occupied(cell)) else { return };
            let id = UnitId(self.new_id());
            self.put(Object::Unit(Unit { time: 0, ..fresh_unit(self.state, id, name, team, cell) }));
            self.record(Outcome::Arrived { unit: id });
        }
    }
}

fn fresh_unit(state: &State, id: UnitId, name: &str, team: Team, cell: Cell) -> Unit {
    let kind = &state.rules().units[name];
    let weapons = kind.weapons.iter().map(|weapon| &state.rules().weapons[weapon]);
    Unit {
        id,
        kind: name.to_owned(),
        team,
        cell,
        stance: Stance::Standing,
        facing: starting_facing(state, cell),
        health: kind.health.get(),
        time: kind.time,
        loads: weapons.map(|weapon| Load { ammo: weapon.magazine, spares: weapon.spares }).collect(),
        sees: Vec::new(),
        kills: 0,
        is_unaware: false,
        is_civilian: false,
        is_waiting: false,
        afflictions: Vec::new(),
    }
}

/// As the cell's marker or post does, or else towards the middle of the map.
pub(super) fn starting_facing(state: &State, cell: Cell) -> Direction {
    if let Some(&(_, facing)) = state.start.facings.iter().find(|&&(marked, _)| marked == cell) {
        return facing;
    }
    let size = state.map.size();
    Direction::towards(Cell::new(size.width() / 2, size.depth() / 2, 0) - cell).unwrap_or(Direction::South)
}

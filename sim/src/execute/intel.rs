//! Keeps what each unit sees, and what each side knows, in step with the battle.

use super::FrameBuilder;
use super::view_change::ViewChange;
use crate::{Contact, Outcome, State, Team, Unit, UnitId};

/// Rounds for which an enemy's last known cell is remembered.
const MEMORY: u16 = 3;

/// An enemy that a unit has begun or ceased to see.
struct Sighting {
    observer: UnitId,
    enemy: UnitId,
}

impl FrameBuilder<'_> {
    pub(super) fn update_sight(&mut self) {
        let change = ViewChange::of(self);
        let sightings = changed_sightings(self.state, &change);
        for &Sighting { observer, enemy } in &sightings {
            let sees = &mut self.unit(observer).sees;
            match sees.binary_search(&enemy) {
                Ok(position) => {
                    sees.remove(position);
                }
                Err(position) => sees.insert(position, enemy),
            }
        }
        let mut affected: Vec<UnitId> = sightings.iter().map(|sighting| sighting.enemy).collect();
        affected.sort_unstable();
        affected.dedup();
        for team in Team::ALL {
            self.update_contacts(team, &change, &affected);
        }
        for Sighting { observer, .. } in sightings {
            if !self.state.units[&observer].sees.is_empty() {
                self.alert(observer);
            }
        }
    }

    /// `affected` are the units that someone has begun or ceased to see.
    fn update_contacts(&mut self, team: Team, change: &ViewChange, affected: &[UnitId]) {
        let state = &*self.state;
        let round = state.game.round;
        let known = &state.intel[team as usize].contacts;
        let lookers: Vec<&Unit> = if change.has_scenery() {
            state.squad(team).collect()
        } else {
            change.moved.iter().map(|id| &state.units[id]).filter(|unit| unit.team == team).collect()
        };
        let is_seen_empty = |contact: &Contact| {
            let mut looking =
                lookers.iter().filter(|unit| change.has_moved(unit.id) || change.touches(unit.cell, contact.body.cell));
            looking.any(|unit| state.notices(unit, contact.body))
        };
        let mut earlier = known.iter().peekable();
        let mut contacts = Vec::with_capacity(known.len());
        let mut spotted = Vec::new();
        for enemy in state.squad(team.enemy()) {
            while earlier.next_if(|contact| contact.unit < enemy.id).is_some() {}
            let old = earlier.next_if(|contact| contact.unit == enemy.id);
            let was_in_view = old.is_some_and(|old| old.in_view);
            let is_in_view = if affected.binary_search(&enemy.id).is_ok() {
                state.squad(team).any(|observer| observer.sees.binary_search(&enemy.id).is_ok())
            } else {
                was_in_view
            };
            if is_in_view {
                if !was_in_view {
                    spotted.push(enemy.id);
                }
                contacts.push(Contact { unit: enemy.id, body: enemy.body(), round, in_view: true });
            } else if let Some(old) = old
                && round.saturating_sub(old.round) <= MEMORY
            {
                if was_in_view {
                    // The side saw which way it went. The cell that it left would be seen empty at once.
                    contacts.push(Contact { body: enemy.body(), in_view: false, ..*old });
                } else if !is_seen_empty(old) {
                    contacts.push(*old);
                }
            }
        }
        if contacts != *known {
            self.intel(team).contacts = contacts;
        }
        for unit in spotted {
            self.record(Outcome::Spotted { team, unit });
        }
    }

    /// Lets the other side know where a unit is, without bringing it into view.
    pub(super) fn reveal_position(&mut self, id: UnitId) {
        let unit = &self.state.units[&id];
        let heard = Contact { unit: id, body: unit.body(), round: self.state.game.round, in_view: false };
        let contacts = &mut self.intel(unit.team.enemy()).contacts;
        match contacts.binary_search_by_key(&id, |contact| contact.unit) {
            Ok(known) => contacts[known] = Contact { in_view: contacts[known].in_view, ..heard },
            Err(index) => contacts.insert(index, heard),
        }
    }
}

/// Traces each pair of enemies that a change may bear on, once for both ways.
fn changed_sightings(state: &State, change: &ViewChange) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    let mut trace = |one: &Unit, other: &Unit| {
        let mut is_clear = None;
        for (observer, enemy) in [(one, other), (other, one)] {
            let sees = enemy.is_active() && state.notices_along(observer, enemy.body(), &mut is_clear);
            if sees != observer.sees.binary_search(&enemy.id).is_ok() {
                sightings.push(Sighting { observer: observer.id, enemy: enemy.id });
            }
        }
    };
    for mover in change.moved.iter().map(|id| &state.units[id]) {
        for other in state.units().filter(|other| other.team != mover.team) {
            let is_due = if change.has_moved(other.id) { other.id > mover.id } else { other.is_active() };
            if is_due {
                trace(mover, other);
            }
        }
    }
    if change.has_scenery() {
        let still = |team: Team| state.squad(team).filter(|unit| !change.has_moved(unit.id));
        let defenders: Vec<&Unit> = still(Team::Defenders).collect();
        for attacker in still(Team::Attackers) {
            for defender in defenders.iter().filter(|defender| change.touches(attacker.cell, defender.cell)) {
                trace(attacker, defender);
            }
        }
    }
    sightings
}

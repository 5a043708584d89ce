//! Keeps what each unit sees, and what each side knows, in step with the battle.

use super::FrameBuilder;
use crate::{Contact, Outcome, State, Team, Unit, UnitId};

/// Rounds for which an enemy's last known cell is remembered.
const MEMORY: u16 = 3;

impl FrameBuilder<'_> {
    /// Only pairs of which one has changed are traced again, unless the view itself has.
    pub(super) fn update_sight(&mut self) {
        let everything = self.view_changed || !self.parts.is_empty();
        let changed: Vec<UnitId> =
            self.state.units.keys().copied().filter(|&unit| everything || self.is_changed(unit)).collect();
        let observers: Vec<UnitId> = self.state.units.keys().copied().collect();
        for id in observers {
            let observer = &self.state.units[&id];
            let sees = enemies_seen(self.state, observer, &changed);
            if sees != observer.sees {
                self.unit(id).sees = sees;
            }
        }
        for team in Team::ALL {
            self.update_contacts(team, &changed);
        }
    }

    fn update_contacts(&mut self, team: Team, changed: &[UnitId]) {
        let state = &*self.state;
        let round = state.game.round;
        let known = &state.intel[team as usize].contacts;
        let mut contacts = Vec::new();
        let mut spotted = Vec::new();
        for enemy in state.squad(team.enemy()) {
            let old = known.iter().find(|contact| contact.unit == enemy.id);
            if state.squad(team).any(|observer| observer.sees.contains(&enemy.id)) {
                if old.is_none_or(|old| !old.in_view) {
                    spotted.push(enemy.id);
                }
                contacts.push(Contact { unit: enemy.id, body: enemy.body(), round, in_view: true });
            } else if let Some(old) = old
                && round.saturating_sub(old.round) <= MEMORY
            {
                let mut looking = state.squad(team).filter(|observer| changed.contains(&observer.id));
                if old.in_view {
                    // The side saw which way it went. The cell that it left would be seen empty at once.
                    contacts.push(Contact { body: enemy.body(), in_view: false, ..*old });
                } else if !looking.any(|observer| state.notices(observer, old.body)) {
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

fn enemies_seen(state: &State, observer: &Unit, changed: &[UnitId]) -> Vec<UnitId> {
    let mut seen = Vec::new();
    for enemy in state.squad(observer.team.enemy()) {
        let is_seen = if changed.contains(&observer.id) || changed.contains(&enemy.id) {
            state.notices(observer, enemy.body())
        } else {
            observer.sees.contains(&enemy.id)
        };
        if is_seen {
            seen.push(enemy.id);
        }
    }
    seen
}

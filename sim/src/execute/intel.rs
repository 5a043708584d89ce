//! Keeps what each unit sees, and what each side knows, in step with the battle.

use super::Draft;
use crate::{Contact, Outcome, Team, Unit, UnitId};

/// Rounds for which an enemy's last known place is remembered.
const MEMORY: u16 = 3;

impl Draft<'_> {
    /// Only pairs of which one has changed are traced again, unless the view itself has.
    pub(super) fn look_around(&mut self) {
        let everything = self.view_changed || !self.parts.is_empty();
        let changed: Vec<UnitId> =
            self.state.units.keys().copied().filter(|&unit| everything || self.is_touched(unit)).collect();
        let state = &*self.state;
        let look = |observer: &Unit| {
            let is_seen = |enemy: &&Unit| match changed.contains(&observer.id) || changed.contains(&enemy.id) {
                true => state.notices(observer, enemy.body()),
                false => observer.sees.contains(&enemy.id),
            };
            let sees: Vec<UnitId> = state.squad(observer.team.enemy()).filter(is_seen).map(|enemy| enemy.id).collect();
            (sees != observer.sees).then_some((observer.id, sees))
        };
        for (observer, sees) in state.units().filter_map(look).collect::<Vec<_>>() {
            self.unit(observer).sees = sees;
        }
        Team::ALL.into_iter().for_each(|team| self.update_contacts(team, &changed));
    }

    fn update_contacts(&mut self, team: Team, changed: &[UnitId]) {
        let (state, round) = (&*self.state, self.state.game.round);
        let known = &state.intel[team as usize].contacts;
        let mut spotted = Vec::new();
        let contact = |enemy: &Unit| {
            let old = known.iter().find(|contact| contact.unit == enemy.id);
            if state.squad(team).any(|observer| observer.sees.contains(&enemy.id)) {
                spotted.extend(old.is_none_or(|old| !old.in_view).then_some(enemy.id));
                return Some(Contact { unit: enemy.id, body: enemy.body(), round, in_view: true });
            }
            let old = old.filter(|old| round.saturating_sub(old.round) <= MEMORY)?;
            if old.in_view {
                // The side saw which way it went. The cell that it left would be seen empty at once.
                return Some(Contact { body: enemy.body(), in_view: false, ..*old });
            }
            let mut looking = state.squad(team).filter(|observer| changed.contains(&observer.id));
            (!looking.any(|observer| state.notices(observer, old.body))).then_some(*old)
        };
        let contacts: Vec<Contact> = state.squad(team.enemy()).filter_map(contact).collect();
        if contacts != *known {
            self.intel(team).contacts = contacts;
        }
        spotted.into_iter().for_each(|unit| self.tell(Outcome::Spotted { team, unit }));
    }

    /// Lets the other side know where a unit is, without bringing it into view.
    pub(super) fn give_away(&mut self, id: UnitId) {
        let unit = &self.state.units[&id];
        let heard = Contact { unit: id, body: unit.body(), round: self.state.game.round, in_view: false };
        let contacts = &mut self.intel(unit.team.enemy()).contacts;
        match contacts.binary_search_by_key(&id, |contact| contact.unit) {
            Ok(known) => contacts[known] = Contact { in_view: contacts[known].in_view, ..heard },
            Err(place) => contacts.insert(place, heard),
        }
    }
}

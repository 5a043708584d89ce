//! A battle's units, side by side in memory, since every frame looks through them.

use std::ops::Index;

use crate::{Unit, UnitId};

/// In order of ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct UnitList(Vec<Unit>);

impl UnitList {
    pub fn iter(&self) -> std::slice::Iter<'_, Unit> {
        self.0.iter()
    }

    pub fn get(&self, id: UnitId) -> Option<&Unit> {
        self.0.get(self.position(id).ok()?)
    }

    pub fn get_mut(&mut self, id: UnitId) -> Option<&mut Unit> {
        let position = self.position(id).ok()?;
        self.0.get_mut(position)
    }

    pub fn put(&mut self, unit: Unit) {
        match self.position(unit.id) {
            Ok(position) => self.0[position] = unit,
            Err(position) => self.0.insert(position, unit),
        }
    }

    fn position(&self, id: UnitId) -> Result<usize, usize> {
        // In a first mission the IDs count up from 1, with gaps only before late arrivals.
        let guess = id.0.wrapping_sub(1) as usize;
        if self.0.get(guess).is_some_and(|unit| unit.id == id) {
            return Ok(guess);
        }
        self.0.binary_search_by_key(&id, |unit| unit.id)
    }
}

impl Index<&UnitId> for UnitList {
    type Output = Unit;

    fn index(&self, id: &UnitId) -> &Unit {
        self.get(*id).expect("IDs come from the state")
    }
}

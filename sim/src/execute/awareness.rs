//! How defenders come to know that there is a fight: by sight, by sound, or from a friend.

use loftworks_voxel::Cell;

use super::FrameBuilder;
use crate::{Outcome, Team, Unit, UnitId};

/// How far a defender's warning carries, in cells. Those who hear it do not pass it on.
const SHOUT: u8 = 7;

pub(super) fn is_within(unit: &Unit, source: Cell, cells: Option<u8>) -> bool {
    cells.is_none_or(|cells| unit.cell.plan_distance_squared(source) <= i32::from(cells).pow(2))
}

impl FrameBuilder<'_> {
    /// A unit has seen or suffered something, and warns those near it.
    pub(super) fn alert(&mut self, id: UnitId) {
        let unit = &self.state.units[&id];
        if unit.is_unaware && unit.is_up() {
            self.alert_near(unit.cell, Some(SHOUT));
        }
    }

    /// With no distance, every defender hears.
    pub(super) fn alert_near(&mut self, source: Cell, cells: Option<u8>) {
        let hearers =
            self.state.squad(Team::Defenders).filter(|unit| unit.is_unaware && is_within(unit, source, cells));
        for unit in hearers.map(|unit| unit.id).collect::<Vec<_>>() {
            self.unit(unit).is_unaware = false;
            self.record(Outcome::Alerted { unit });
        }
    }

    pub(super) fn alert_all(&mut self) {
        self.alert_near(Cell::new(0, 0, 0), None);
    }
}

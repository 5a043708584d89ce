//! What standing in a cell would mean for a unit.

use loftworks_voxel::{Body, Cell, Cover, Medium, Side};

use crate::{Outlook, UnitId};

/// The cover and the lines of fire at a cell, as far as a side knows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prospect {
    /// What shelters it from the north, east, south and west.
    pub cover: [Cover; 4],
    /// The enemies in view that could be shot from it.
    pub targets: Vec<OpenLine>,
    /// Those that could shoot into it.
    pub threats: Vec<OpenLine>,
}

/// A line of fire between a cell and an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenLine {
    /// Who is at its other end.
    pub enemy: UnitId,
    /// How much shows of whoever would be shot at.
    pub percent: u32,
}

impl Outlook<'_> {
    /// What a unit of the side would have if it stood in a cell.
    pub fn prospect(self, cell: Cell) -> Prospect {
        let map = self.map();
        let body = Body::standing(cell);
        let shown = |from: Body, to: Body| map.exposure(Medium::Shot, map.muzzle(from), to).percent();
        let towards = |side: Side| map.cover(cell, side.direction());
        let mut prospect = Prospect { cover: Side::ALL.map(towards), targets: Vec::new(), threats: Vec::new() };
        for enemy in self.enemies() {
            prospect.targets.push(OpenLine { enemy: enemy.id, percent: shown(body, enemy.body()) });
            prospect.threats.push(OpenLine { enemy: enemy.id, percent: shown(enemy.body(), body) });
        }
        prospect.targets.retain(|line| line.percent > 0);
        prospect.threats.retain(|line| line.percent > 0);
        prospect
    }
}

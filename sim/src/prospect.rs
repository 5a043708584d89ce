//! What standing in a cell would mean for a unit.

use loftworks_voxel::{Body, Cell, Cover, Medium, Side};

use crate::{Outlook, UnitId};

/// The cover and the lines of fire at a cell, as far as a side knows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prospect {
    /// What shelters it from the north, east, south and west.
    pub cover: [Cover; 4],
    /// The enemies in view that could be shot from it, each with the percentage of it that shows.
    pub targets: Vec<(UnitId, u32)>,
    /// Those that could shoot into it, each with the percentage of the unit that would show.
    pub threats: Vec<(UnitId, u32)>,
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
            prospect.targets.push((enemy.id, shown(body, enemy.body())));
            prospect.threats.push((enemy.id, shown(enemy.body(), body)));
        }
        prospect.targets.retain(|&(_, percent)| percent > 0);
        prospect.threats.retain(|&(_, percent)| percent > 0);
        prospect
    }
}

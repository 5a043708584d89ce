//! The lie of a pitched roof over any outline: its gables, and how far up the slope each cell is.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use loftworks_voxel::{Cell, Direction, Side};

use super::{Building, Ridge, RoofForm};
use crate::surround::Surround;

/// So far from its eaves a roof is flat, which keeps a wide one from towering.
pub(super) const FLAT_RING: i32 = 5;

/// How many levels above the ceiling a ring of a roof lies. The outermost is the high half of its level.
pub(super) fn levels_up(ring: i32) -> i32 {
    (ring.min(FLAT_RING) + 1) / 2
}

/// All its cells are on the level of the ceiling.
pub(super) struct RoofPlan {
    /// How many cells each lies from the nearest eaves.
    rings: BTreeMap<Cell, i32>,
    gables: BTreeSet<(Cell, Side)>,
}

/// A straight stretch of an outline that turns inwards at both ends, as the end of a wing does.
struct WingEnd {
    side: Side,
    cells: Vec<Cell>,
    /// How far the wing goes back.
    depth: usize,
}

fn wing_ends(outline: &BTreeSet<Cell>) -> Vec<WingEnd> {
    let mut ends = Vec::new();
    for (&first, side) in outline.iter().flat_map(|cell| Side::ALL.map(|side| (cell, side))) {
        let along = side.turned(1).offset();
        let is_on_it = |cell: &Cell| outline.contains(cell) && !outline.contains(&cell.beside(side));
        if !is_on_it(&first) || outline.contains(&(first + -along)) {
            continue;
        }
        let cells: Vec<Cell> = (0..).map(|cells| first + along * cells).take_while(is_on_it).collect();
        let is_whole = |back: &i32| cells.iter().all(|&cell| outline.contains(&(cell + -side.offset() * *back)));
        if !outline.contains(&(first + along * cells.len() as i32)) {
            ends.push(WingEnd { side, depth: (0..).take_while(is_whole).count(), cells });
        }
    }
    ends
}

/// The shortest ends come first, and two gables never share a corner.
fn gables(outline: &BTreeSet<Cell>, ridge: Option<Ridge>) -> BTreeSet<(Cell, Side)> {
    let mut ends = wing_ends(outline);
    ends.retain(|end| ridge.map_or(end.cells.len() <= end.depth, |ridge| ridge == Ridge::ending_at(end.side)));
    ends.sort_by_key(|end| (end.cells.len(), Ridge::ending_at(end.side) == Ridge::NorthSouth));
    let mut gables = BTreeSet::new();
    for WingEnd { side, cells, .. } in ends {
        let meets_another =
            |cell: &Cell| [1, 3].iter().any(|&quarters| gables.contains(&(*cell, side.turned(quarters))));
        if !cells.iter().any(meets_another) {
            gables.extend(cells.into_iter().map(|cell| (cell, side)));
        }
    }
    gables
}

impl RoofPlan {
    pub fn new(outline: &BTreeSet<Cell>, building: &Building) -> Self {
        let gables = if building.roof == RoofForm::Gabled { gables(outline, building.ridge) } else { BTreeSet::new() };
        let mut plan = Self { rings: BTreeMap::new(), gables };
        let has_eaves =
            |cell: Cell| Direction::ALL.into_iter().any(|way| !outline.contains(&plan.neighbour(cell, way)));
        let mut waiting: VecDeque<(Cell, i32)> =
            outline.iter().filter(|&&cell| has_eaves(cell)).map(|&cell| (cell, 0)).collect();
        while let Some((cell, ring)) = waiting.pop_front() {
            if outline.contains(&cell) && !plan.rings.contains_key(&cell) {
                plan.rings.insert(cell, ring.min(FLAT_RING));
                waiting.extend(Direction::ALL.map(|way| (cell + way.offset(), ring + 1)));
            }
        }
        plan
    }

    /// Past a gable, the roof goes on as it is there.
    fn neighbour(&self, cell: Cell, way: Direction) -> Cell {
        let sides = Side::ALL.into_iter().filter(|side| side.offset().dot(way.offset()) > 0);
        sides.filter(|&side| !self.has_gable(cell, side)).fold(cell, Cell::beside)
    }

    pub fn has_gable(&self, cell: Cell, side: Side) -> bool {
        self.gables.contains(&(cell, side))
    }

    /// -1 outside.
    pub fn ring(&self, cell: Cell) -> i32 {
        self.rings.get(&cell).copied().unwrap_or(-1)
    }

    /// The ways in which a cell falls.
    pub fn falls(&self, cell: Cell) -> Surround {
        Surround::of(|way| self.ring(self.neighbour(cell, way)) < self.ring(cell)).simplified()
    }
}

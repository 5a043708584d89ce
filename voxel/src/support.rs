//! What holds parts up. Nothing is stored: each question solves the columns that can affect it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::geometry::Area;
use crate::{Cell, Map, Place, Side, Slot};

const UNSUPPORTED: u8 = u8::MAX;

/// How far each part is from its support, in columns.
#[derive(Clone, Debug)]
pub struct Reaches {
    area: Area,
    reach: Vec<[u8; 6]>,
}

impl Reaches {
    /// The least number of sideways steps from the ground or an anchor; none if the place is empty or the part floats.
    pub fn get(&self, place: Place) -> Option<u8> {
        let reach = self.reach[self.area.index(place.cell)?][place.slot as usize];
        if reach == UNSUPPORTED { None } else { Some(reach) }
    }
}

/// Calls `carry` with each place that a supportive part here can hold up, and the step's cost.
fn for_each_carried(Place { cell, slot }: Place, mut carry: impl FnMut(Place, u8)) {
    let above = cell.above();
    match slot.side() {
        Some(side) => {
            let facing = side.opposite().slot();
            for (straight, across) in [(Slot::Floor, Slot::Floor), (Slot::Object, Slot::Object), (slot, facing)] {
                carry(above.at(straight), 0);
                carry(above.beside(side).at(across), 1);
            }
            carry(cell.beside(side.turned(1)).at(slot), 1);
            carry(cell.beside(side.turned(3)).at(slot), 1);
        }
        None if slot == Slot::Floor => {
            carry(cell.at(Slot::Object), 0);
            for side in Side::ALL {
                carry(cell.at(side.slot()), 0);
                carry(cell.beside(side).at(Slot::Floor), 1);
            }
        }
        None => {
            for slot in Slot::ALL {
                carry(above.at(slot), 0);
            }
            for side in Side::ALL {
                carry(cell.beside(side).at(Slot::Object), 1);
                carry(above.beside(side).at(Slot::Floor), 1);
            }
        }
    }
}

impl Map {
    /// The reach of every part on the map.
    pub fn reaches(&self) -> Reaches {
        self.solve(Area::whole(self.size()), &BTreeSet::new())
    }

    /// Every part that nothing holds up.
    pub fn floating(&self) -> Vec<Place> {
        self.unsupported(&self.reaches(), Area::whole(self.size()), &BTreeSet::new()).collect()
    }

    /// The parts that stand now and would not without this one. A group goes, and falls, as one.
    pub fn would_fall(&self, place: Place) -> Vec<Place> {
        let joined = |place: Place| self.parts_joined_to(place).into_iter().map(|(place, _)| place);
        let mut gone: BTreeSet<Place> = joined(place).chain([place]).collect();
        loop {
            let cells: Vec<Cell> = gone.iter().map(|place| place.cell).collect();
            let floating = self.unsupported_near(&cells, &BTreeSet::new());
            let unsupported = &self.unsupported_near(&cells, &gone) - &floating;
            let dragged: Vec<Place> = unsupported
                .iter()
                .filter(|&&place| self.group_at(place).is_some())
                .flat_map(|&place| joined(place))
                .collect();
            if dragged.is_empty() {
                gone.remove(&place);
                return gone.union(&unsupported).copied().collect();
            }
            gone.extend(dragged);
        }
    }

    /// The unsupported parts among those that changes in these cells can affect.
    ///
    /// Support travels at most the largest span sideways, so those parts depend only on what is that far from them.
    pub(crate) fn unsupported_near(&self, changed: &[Cell], without: &BTreeSet<Place>) -> BTreeSet<Place> {
        let span = self.tiles().largest_span();
        let resting = self.resting_on(changed);
        let mut found = BTreeSet::new();
        for (low, high) in clusters(resting.iter().map(|place| place.cell), 2 * span) {
            let reaches = self.solve(Area::around(self.size(), low, high, span), without);
            found.extend(self.unsupported(&reaches, Area::around(self.size(), low, high, 0), without));
        }
        &found & &resting
    }

    /// The parts above the ground whose support may pass through one of these cells, whatever it held.
    fn resting_on(&self, changed: &[Cell]) -> BTreeSet<Place> {
        let mut pending: VecDeque<_> =
            changed.iter().flat_map(|cell| Slot::ALL.map(|slot| (cell.at(slot), 0))).collect();
        let mut least: BTreeMap<Place, u8> = pending.iter().copied().collect();
        while let Some((carrier, so_far)) = pending.pop_front() {
            for_each_carried(carrier, |place, cost| {
                let total = so_far + cost;
                let Some(tile) = self.tile(place) else { return };
                let is_carried = place.cell.z > 0 && (cost == 0 || total <= tile.span);
                if is_carried && least.get(&place).is_none_or(|&known| total < known) {
                    least.insert(place, total);
                    if tile.supportive {
                        pending.push_back((place, total));
                    }
                }
            });
        }
        least.into_keys().filter(|&place| place.cell.z > 0 && self.tile(place).is_some()).collect()
    }

    fn unsupported(&self, reaches: &Reaches, area: Area, without: &BTreeSet<Place>) -> impl Iterator<Item = Place> {
        let raised = area.cells().filter(|cell| cell.z > 0);
        let places = raised.flat_map(|cell| self.tiles_in(cell).map(move |(slot, ..)| cell.at(slot)));
        places.filter(move |&place| reaches.get(place).is_none() && !without.contains(&place))
    }

    /// A breadth-first search in which free steps go to the front of the queue.
    fn solve(&self, area: Area, without: &BTreeSet<Place>) -> Reaches {
        let mut reach = vec![[UNSUPPORTED; 6]; area.volume()];
        let mut carriers = VecDeque::new();
        for (index, cell) in area.cells().enumerate() {
            for (slot, tile, _) in self.tiles_in(cell) {
                let tile = &self.tiles()[tile];
                if (cell.z == 0 || tile.anchored) && !without.contains(&cell.at(slot)) {
                    reach[index][slot as usize] = 0;
                    // A floor on the ground carries only what is on the ground already.
                    if tile.supportive && (cell.z > 0 || slot != Slot::Floor) {
                        carriers.push_back((cell.at(slot), 0));
                    }
                }
            }
        }
        while let Some((carrier, so_far)) = carriers.pop_front() {
            for_each_carried(carrier, |place, cost| {
                let Some(index) = area.index(place.cell) else { return };
                let known = &mut reach[index][place.slot as usize];
                let total = so_far + cost;
                if total >= *known || without.contains(&place) {
                    return;
                }
                let Some(tile) = self.tile(place).filter(|tile| cost == 0 || total <= tile.span) else { return };
                *known = total;
                if tile.supportive && cost == 0 {
                    carriers.push_front((place, total));
                } else if tile.supportive {
                    carriers.push_back((place, total));
                }
            });
        }
        Reaches { area, reach }
    }
}

/// Bounding boxes of the cells, each grown only by cells within `gap` of it.
fn clusters(cells: impl Iterator<Item = Cell>, gap: i32) -> Vec<(Cell, Cell)> {
    let mut boxes: Vec<(Cell, Cell)> = Vec::new();
    for cell in cells {
        let near = |(low, high): &&mut (Cell, Cell)| (*low - cell).max(cell - *high).truncate().max_element() <= gap;
        match boxes.iter_mut().find(near) {
            Some((low, high)) => {
                *low = low.vector().min(cell.vector()).into();
                *high = high.vector().max(cell.vector()).into();
            }
            None => boxes.push((cell, cell)),
        }
    }
    boxes
}

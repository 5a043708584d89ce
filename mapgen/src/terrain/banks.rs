//! The slopes and cliffs between sections on different levels. Old seeds depend on each choice.

use std::collections::BTreeSet;

use glam::IVec2;
use loftworks_voxel::{Cell, Direction, Map, Seed, Side, Slot};

use super::occupants::{Occupant, Occupants, clear_cell};
use super::parts::high_corners;
use super::{Column, Landscape, Terrain};
use crate::entities::cells_kept_clear;
use crate::field::SeededNoise;
use crate::footprint::{beside, footprint, is_in_footprint};
use crate::{Field, Relief};

/// The most cells by which higher ground spills over open ground, so that its edge is not the grid's.
const MOST_SPILL: i32 = 3;

#[derive(Clone, Copy, Default)]
struct Terrace {
    level: i32,
    /// By side, whether a line crosses it or it is a front.
    has_way: [bool; 4],
}

/// The level of each module of a map.
pub(crate) struct Terraces {
    module: i32,
    size: [i32; 2],
    modules: Vec<Terrace>,
}

/// What a lower column is near to.
#[derive(Clone, Copy)]
struct Foot {
    /// In cells, to the higher ground.
    distance: i32,
    is_on_way: bool,
    needs_slope: bool,
}

impl Terraces {
    pub fn new(cells: [i32; 2], module: i32) -> Self {
        let size = cells.map(|cells| cells / module);
        Self { module, size, modules: vec![Terrace::default(); (size[0] * size[1]) as usize] }
    }

    fn index(&self, at @ [x, y]: [i32; 2]) -> Option<usize> {
        if is_in_footprint([0, 0], self.size, at) { Some((y * self.size[0] + x) as usize) } else { None }
    }

    pub fn set(&mut self, at: [i32; 2], level: i32, has_way: [bool; 4]) {
        if let Some(index) = self.index(at) {
            self.modules[index] = Terrace { level, has_way };
        }
    }

    fn beside(&self, at: [i32; 2], side: Side) -> Option<usize> {
        self.index(beside(at, side))
    }

    /// For each two stretches of level ground that touch, one side of a lower module that is kept free of cliffs.
    fn ways_up(&self, seed: Seed) -> BTreeSet<(usize, Side)> {
        let mut modules: Vec<[i32; 2]> = footprint([0, 0], self.size).collect();
        let mut stretches = vec![usize::MAX; modules.len()];
        for first in 0..modules.len() {
            let mut waiting = vec![first];
            while let Some(index) = waiting.pop() {
                if stretches[index] == usize::MAX && self.modules[index].level == self.modules[first].level {
                    stretches[index] = first;
                    waiting.extend(Side::ALL.into_iter().filter_map(|side| self.beside(modules[index], side)));
                }
            }
        }
        seed.dice("ways up").shuffle(&mut modules);
        let mut joined = BTreeSet::new();
        let mut ways = BTreeSet::new();
        for (at, side) in modules.into_iter().flat_map(|at| Side::ALL.map(|side| (at, side))) {
            if let Some((low, high)) = self.index(at).zip(self.beside(at, side))
                && self.modules[low].level < self.modules[high].level
                && joined.insert([stretches[low], stretches[high]])
            {
                ways.insert((low, side));
            }
        }
        ways
    }

    /// Each column of a module that is near a higher one.
    fn feet(&self, at: [i32; 2], ways_up: &BTreeSet<(usize, Side)>) -> Vec<(Column, Foot)> {
        let Some(own) = self.index(at) else { return Vec::new() };
        let is_higher = |way: &Direction| {
            let other = self.index((IVec2::from(at) + way.offset().truncate()).into());
            other.is_some_and(|other| self.modules[other].level > self.modules[own].level)
        };
        let higher: Vec<Direction> = Direction::ALL.into_iter().filter(is_higher).collect();
        if higher.is_empty() {
            return Vec::new();
        }
        let has_way = |side: Side| {
            let is_faced = |other: usize| self.modules[other].has_way[side.opposite() as usize];
            self.modules[own].has_way[side as usize] || self.beside(at, side).is_some_and(is_faced)
        };
        let mut feet = Vec::new();
        for inner in footprint([0, 0], [self.module; 2]) {
            let distance = |way: &Direction| {
                let along =
                    |axis: usize| [inner[axis] + 1, 0, self.module - inner[axis]][(way.offset()[axis] + 1) as usize];
                along(0).max(along(1))
            };
            let nearest = higher.iter().map(distance).min().unwrap_or(i32::MAX);
            let sides =
                || higher.iter().filter(|way| distance(way) < Terrain::STEPS + MOST_SPILL).filter_map(|way| way.side());
            if nearest < Terrain::STEPS + MOST_SPILL {
                let is_on_way = sides().any(has_way);
                let needs_slope = is_on_way || sides().any(|side| ways_up.contains(&(own, side)));
                let column = IVec2::from(at) * self.module + IVec2::from(inner);
                feet.push((column.into(), Foot { distance: nearest, is_on_way, needs_slope }));
            }
        }
        feet
    }
}

/// A column that a bank may cover. Heights are in steps.
struct BankColumn {
    at: Column,
    before: i32,
    wanted: i32,
    is_on_way: bool,
}

impl Landscape<'_> {
    /// Whether anything stands above or below the top of a column, or a wall there holds something up.
    fn is_built_on(&self, map: &Map, at: Column) -> bool {
        let top = self.surface(at);
        let is_bearing = map.tiles_in(top).any(|(slot, tile, _)| slot.side().is_some() && map.tiles()[tile].supportive);
        is_bearing || (0..map.size().levels()).any(|z| z != top.z && map.tiles_in(Cell { z, ..top }).next().is_some())
    }

    /// Their positions in the field.
    fn columns_around(&self, [x, y]: Column) -> [usize; 8] {
        Direction::ALL.map(|way| self.field.index([x + way.offset().x, y + way.offset().y]))
    }

    /// Banks lie in the lower sections. They clear hedges, fences and crops, and slope down round all else.
    pub fn raise_banks(&mut self, map: &mut Map, relief: &Relief, terraces: &Terraces, seed: Seed) {
        let spills = SeededNoise::new("spill", Field { scale: 14 }, seed);
        let cliffs = SeededNoise::new("cliffs", Field { scale: 11 }, seed);
        let is_cliff = |[x, y]: Column| match relief.cliffs {
            0 | 100.. => relief.cliffs > 0,
            percent => cliffs.at(x, y) > 50 - i32::from(percent),
        };
        // In blocks, since a spur of one cell would be a lump.
        let spill = |[x, y]: Column| ((spills.at(x / 4 * 4, y / 4 * 4) + 30) / 26).clamp(0, MOST_SPILL);
        let occupants = Occupants::new(map);
        let mut marked = cells_kept_clear(map.entities(), map.data_types());
        marked.extend(map.markers.iter().map(|marker| marker.cell));
        let ways_up = terraces.ways_up(seed);

        let mut banks = Vec::new();
        let mut ceilings = vec![i32::MAX - 1; self.field.columns()];
        for (module, terrace) in footprint([0, 0], terraces.size).zip(&terraces.modules) {
            let usual = terrace.level * Terrain::STEPS;
            for (at, foot) in terraces.feet(module, &ways_up) {
                let column = self.field.at(at);
                let occupant = occupants.of(map, self, at);
                let is_fixed = occupant == Occupant::Obstacle || column.height < usual || self.is_built_on(map, at);
                let is_open = occupant == Occupant::Nothing
                    && column.ground == column.base
                    && !marked.contains(&self.surface(at));
                let slope = usual + (Terrain::STEPS - foot.distance).max(0);
                let ceiling = if is_fixed {
                    usual
                } else if is_open {
                    usual + Terrain::STEPS
                } else {
                    slope
                };
                ceilings[self.field.index(at)] = ceiling.max(column.height);
                let spills_here = !foot.is_on_way && foot.distance <= spill(at);
                if column.height >= usual && (spills_here || foot.needs_slope || !is_cliff(at)) {
                    let wanted = if spills_here { usual + Terrain::STEPS } else { slope };
                    banks.push(BankColumn { at, before: column.height, wanted, is_on_way: foot.is_on_way });
                }
            }
        }
        // Ground rises a step at a time from what stays low, so that nothing is left in a pit.
        for _ in 0..Terrain::STEPS - 1 {
            for &BankColumn { at, .. } in &banks {
                let around = self.columns_around(at).map(|other| ceilings[other]);
                let own = &mut ceilings[self.field.index(at)];
                *own = around.into_iter().map(|other| other + 1).fold(*own, i32::min);
            }
        }

        let mut heights = vec![0; self.field.columns()];
        for _ in 0..Terrain::STEPS {
            for &BankColumn { at, wanted, .. } in &banks {
                let foot_of_others =
                    self.columns_around(at).map(|other| heights[other] - 1).into_iter().fold(wanted, i32::max);
                heights[self.field.index(at)] = foot_of_others.min(ceilings[self.field.index(at)]);
            }
        }
        for bank in &banks {
            self.field.at_mut(bank.at).height = heights[self.field.index(bank.at)].max(bank.before);
        }
        // A slope that leans on nothing would be a lump.
        for bank in banks.iter().cycle().take(2 * banks.len()) {
            let height = self.field.at(bank.at).height;
            if height > bank.before && high_corners(height, &self.field.around(bank.at)).0 == 0 {
                self.field.at_mut(bank.at).height -= 1;
            }
        }
        self.clear_under(map, &banks, relief);
    }

    fn clear_under(&mut self, map: &mut Map, banks: &[BankColumn], relief: &Relief) {
        let ramp = relief.ramps.as_ref().and_then(|family| self.field.kind_of_family(family, None, self.kit));
        for &BankColumn { at: at @ [x, y], before, is_on_way, .. } in banks {
            let column = self.field.at_mut(at);
            if column.height > before {
                let top = Cell::new(x, y, before / Terrain::STEPS);
                let is_road =
                    is_on_way && map.tile(top.at(Slot::Floor)).is_some() && map.tile(top.at(Slot::Object)).is_none();
                if is_road && ramp.is_some() {
                    column.ground = ramp;
                }
                clear_cell(map, top);
            }
        }
    }
}

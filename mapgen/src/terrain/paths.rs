//! Paths and lanes, which find their own way across sections. Old seeds depend on each choice.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use loftworks_voxel::{Dice, Map, Place, Side, Slot, Tile};

use super::occupants::{Occupant, Occupants};
use super::{Column, Landscape, Terrain};
use crate::Path;
use crate::deploy::LaidSection;
use crate::footprint::{beside, footprint, is_in_footprint};

/// What it costs to cut through a hedge, a crop or a fence. Open ground costs 2.
const CUTTING: u32 = 14;
/// The dearest way from a door that is worth a path.
const FURTHEST_DOOR: u32 = 140;
const UNREACHED: u32 = u32::MAX;

/// Why a location's path is nowhere on a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UnlaidPath {
    /// No section of the map has the name or tag that it starts from.
    SectionAbsent(String),
    /// Those that do have no door on the ground.
    Doorless(String),
    /// The map has none of the floors that it leads to.
    RoadAbsent(Vec<String>),
    /// Its ends are too far apart, or walls, cliffs and obstacles part them.
    Obstructed,
}

impl std::fmt::Display for UnlaidPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::SectionAbsent(word) => write!(f, "no section of this map is named or tagged `{word}`"),
            Self::Doorless(word) => write!(f, "no `{word}` section of this map has a door on the ground"),
            Self::RoadAbsent(floors) => write!(f, "this map has no `{}` for it to lead to", floors.join("` or `")),
            Self::Obstructed => write!(f, "its ends are too far apart, or walls, cliffs or obstacles part them"),
        }
    }
}

fn is_door(wall: &Tile) -> bool {
    wall.supportive && (wall.opens.is_some() || wall.is_passable())
}

/// The cost of the way from each column to the nearest end of a path.
struct PathFinder {
    size: [i32; 2],
    /// By column.
    occupants: Vec<Occupant>,
    costs: Vec<u32>,
}

impl Landscape<'_> {
    fn walls_between(&self, at: Column, side: Side) -> [Place; 2] {
        [self.surface(at).at(side.slot()), self.surface(beside(at, side)).at(side.opposite().slot())]
    }

    /// None if a path cannot go on from a column to the next. It never goes indoors.
    fn cost_of_step(&self, map: &Map, finder: &PathFinder, at: Column, side: Side) -> Option<u32> {
        let next = beside(at, side);
        let height = self.field.at(next).height;
        if !is_in_footprint([0, 0], finder.size, next) || (height - self.field.at(at).height).abs() > 1 {
            return None;
        }
        let mut cost = match finder.occupants[self.field.index(next)] {
            Occupant::Nothing => 2 + u32::from(height % Terrain::STEPS != 0),
            Occupant::Paving => 4,
            Occupant::Growth => CUTTING,
            Occupant::Obstacle => return None,
        };
        for wall in self.walls_between(at, side).into_iter().filter_map(|place| map.tile(place)) {
            if wall.supportive {
                return None;
            }
            cost += if wall.opens.is_some() || wall.is_passable() { 0 } else { CUTTING };
        }
        Some(cost)
    }

    fn finder(&self, map: &Map, ends: &[Column], furthest: u32) -> PathFinder {
        let size = self.field.window()[1];
        let occupants = Occupants::new(map);
        let occupants = footprint([0, 0], size).map(|at| occupants.of(map, self, at)).collect();
        let mut finder = PathFinder { size, occupants, costs: vec![UNREACHED; self.field.columns()] };
        let mut waiting = BinaryHeap::new();
        for &end in ends.iter().filter(|&&end| finder.occupants[self.field.index(end)] != Occupant::Obstacle) {
            finder.costs[self.field.index(end)] = 0;
            waiting.push(Reverse((0, end)));
        }
        while let Some(Reverse((cost, at))) = waiting.pop() {
            if cost > finder.costs[self.field.index(at)] || cost > furthest {
                continue;
            }
            for side in Side::ALL {
                let next = self.field.index(beside(at, side));
                if finder.costs[next] > cost + 2
                    && let Some(step) = self.cost_of_step(map, &finder, at, side)
                    && cost + step < finder.costs[next]
                {
                    finder.costs[next] = cost + step;
                    waiting.push(Reverse((cost + step, beside(at, side))));
                }
            }
        }
        finder
    }

    /// The columns whose floor is one that a path leads to, be it painted or the ground.
    fn roads(&self, map: &Map, path: &Path, laid: &[LaidSection<'_>]) -> Vec<Column> {
        let names: BTreeSet<&str> = path.to.iter().flat_map(|name| self.kit.with_variants(name)).collect();
        let is_road = |&at: &Column| match map.tile(self.surface(at).at(Slot::Floor)) {
            Some(floor) => names.contains(self.kit.unpainted(&floor.name)),
            None => self
                .field
                .at(at)
                .ground
                .and_then(|kind| self.field.kinds[kind].plain.as_deref())
                .is_some_and(|plain| names.contains(plain)),
        };
        let sections = laid.iter().filter(|laid| path.within.as_ref().is_none_or(|word| laid.section.answers_to(word)));
        sections.flat_map(LaidSection::ground).map(|cell| [cell.x, cell.y]).filter(is_road).collect()
    }

    fn rim(&self, side: Side) -> Vec<Column> {
        let size = self.field.window()[1];
        footprint([0, 0], size).filter(|&at| !is_in_footprint([0, 0], size, beside(at, side))).collect()
    }

    /// A few columns together, somewhere along the middle of a side of the map.
    fn stretch_of(&self, side: Side, dice: &mut Dice) -> Vec<Column> {
        let rim = self.rim(side);
        let length = rim.len().div_ceil(5);
        let start = (length + dice.index(2 * length)).min(rim.len() - length);
        rim[start..start + length].to_vec()
    }

    /// One for each section with doors, or else one from a side. Where there is no way, there is none. One that
    /// is only left out by chance is no error.
    pub fn lay_path(
        &mut self,
        map: &mut Map,
        path: &Path,
        laid: &[LaidSection<'_>],
        dice: &mut Dice,
    ) -> Result<(), UnlaidPath> {
        let from = path.from.unwrap_or(Side::ALL[dice.index(4)]);
        let ends = match (&path.doors, &path.to[..]) {
            (Some(_), []) => Side::ALL.into_iter().flat_map(|side| self.rim(side)).collect(),
            (None, []) => self.stretch_of(from.opposite(), dice),
            _ => self.roads(map, path, laid),
        };
        let mut starts: Vec<Vec<Column>> = match &path.doors {
            Some(word) => {
                laid.iter().filter(|laid| laid.section.answers_to(word)).map(|laid| self.doorsteps(map, laid)).collect()
            }
            None => vec![self.stretch_of(from, dice)],
        };
        let Some(kind) = self.field.kind_of_family(&path.ground, None, self.kit) else { return Ok(()) };
        if let Some(word) = &path.doors {
            if starts.is_empty() {
                return Err(UnlaidPath::SectionAbsent(word.clone()));
            } else if starts.iter().all(Vec::is_empty) {
                return Err(UnlaidPath::Doorless(word.clone()));
            }
        }
        starts.retain(|_| dice.chance(path.chance.into()));
        if starts.iter().all(Vec::is_empty) {
            return Ok(());
        } else if ends.is_empty() {
            return Err(UnlaidPath::RoadAbsent(path.to.clone()));
        }
        let finder = self.finder(map, &ends, if path.doors.is_some() { FURTHEST_DOOR } else { UNREACHED });
        let cost = |at: &Column| finder.costs[self.field.index(*at)];
        let nearest = starts.into_iter().filter_map(|columns| columns.into_iter().min_by_key(cost));
        let routes: Vec<_> =
            nearest.filter(|start| cost(start) != UNREACHED).map(|start| self.route(map, &finder, start)).collect();
        if routes.is_empty() {
            return Err(UnlaidPath::Obstructed);
        }
        for (at, side) in routes.into_iter().flatten() {
            self.pave(map, &finder, kind, at);
            if let Some(side) = side {
                for place in self.walls_between(at, side) {
                    if map.tile(place).is_some_and(|wall| wall.opens.is_none() && !wall.is_passable()) {
                        map.set(place, None);
                    }
                }
            }
            let width = i32::from(path.width);
            for near in footprint([at[0] - (width - 1) / 2, at[1] - (width - 1) / 2], [width; 2]) {
                let index = self.field.index(near);
                let is_level = self.field.at(near).height == self.field.at(at).height;
                if is_level && finder.occupants[index] == Occupant::Nothing && finder.costs[index] != UNREACHED {
                    self.pave(map, &finder, kind, near);
                }
            }
        }
        Ok(())
    }

    /// The columns on both sides of each of a section's doors.
    fn doorsteps(&self, map: &Map, laid: &LaidSection<'_>) -> Vec<Column> {
        let mut columns = Vec::new();
        for at in laid.ground().map(|cell| [cell.x, cell.y]) {
            for (slot, tile, _) in map.tiles_in(self.surface(at)) {
                if let Some(side) = slot.side()
                    && is_door(&map.tiles()[tile])
                {
                    columns.extend([at, beside(at, side)]);
                }
            }
        }
        columns.retain(|&at| is_in_footprint([0, 0], self.field.window()[1], at));
        columns
    }

    /// Each column from a start to an end, with the side by which it is left. It turns no more than it must.
    fn route(&self, map: &Map, finder: &PathFinder, mut at: Column) -> Vec<(Column, Option<Side>)> {
        let mut route: Vec<(Column, Option<Side>)> = Vec::new();
        loop {
            let cost = finder.costs[self.field.index(at)];
            let leads_on = |side: &Side| {
                let next = beside(at, *side);
                let rest = finder.costs[self.field.index(next)];
                rest < cost && self.cost_of_step(map, finder, next, side.opposite()) == Some(cost - rest)
            };
            let side = route.last().and_then(|&(_, side)| side).into_iter().chain(Side::ALL).find(leads_on);
            route.push((at, side));
            let Some(side) = side else { return route };
            at = beside(at, side);
        }
    }

    /// Paving stays, since it is a way already.
    fn pave(&mut self, map: &mut Map, finder: &PathFinder, kind: usize, at: Column) {
        if is_in_footprint([0, 0], finder.size, at) && finder.occupants[self.field.index(at)] != Occupant::Paving {
            let cell = self.surface(at);
            map.set(cell.at(Slot::Floor), None);
            map.set(cell.at(Slot::Object), None);
            let column = self.field.at_mut(at);
            column.ground = Some(kind);
            column.line = None;
        }
    }
}

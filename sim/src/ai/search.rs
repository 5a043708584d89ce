//! A side's search of the map, in parties, building by building.

use std::collections::{BTreeMap, VecDeque};

use loftworks_voxel::{Cell, Seed};

use super::routes::Routes;
use super::turn::UnitPlanner;
use crate::UnitId;

/// The side of the sectors by which the map is searched, in cells.
const SECTOR: i32 = 5;
/// How far off a party likes its goal to be, in cells: about a turn's walk.
const SEARCH_DISTANCE: i32 = 14;
/// How many search together, and how near a friend must be to be joined, in cells.
const PARTY: usize = 4;
const PARTY_RANGE: i32 = 10;
/// How many cells further a party goes for a sector that was searched one round longer ago, and for a room.
const CELLS_PER_ROUND: i32 = 6;
const CELLS_FOR_A_ROOM: i32 = 3;
/// For each cell that a sector lies further from where the search began, in tenths of a cell.
const OUTWARDS: i32 = 4;

/// The cells of a block on one level that are all indoors, or all outdoors.
#[derive(Clone, Debug, Default)]
struct Sector {
    /// The first stands for them all. They take turns, so that every nook is looked into in the end.
    cells: VecDeque<Cell>,
    /// The round in which it was last seen or made someone's goal.
    searched: u16,
    /// How many cells further a party goes for it.
    promise: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    seed: Seed,
    sectors: Vec<Sector>,
    goals: BTreeMap<UnitId, Cell>,
    pub routes: Routes,
}

impl Search {
    pub fn new(seed: Seed) -> Self {
        Self { seed, sectors: Vec::new(), goals: BTreeMap::new(), routes: Routes::default() }
    }

    pub fn give_up(&mut self, unit: UnitId) {
        self.goals.remove(&unit);
    }

    pub fn goal(&mut self, planner: &UnitPlanner<'_>) -> Option<Cell> {
        let round = planner.outlook.game().round;
        if self.sectors.is_empty() {
            self.divide(planner);
        }
        let is_seen = |cell: Cell| planner.outlook.watches(planner.unit, cell);
        for sector in self.sectors.iter_mut().filter(|sector| sector.searched < round && is_seen(sector.cells[0])) {
            sector.searched = round;
            sector.cells.rotate_left(1);
        }
        self.goals.retain(|_, &mut goal| !is_seen(goal));
        if let Some(&goal) = self.goals.get(&planner.unit.id) {
            return Some(goal);
        }
        let goal = self.goal_to_share(planner).or_else(|| self.claim_sector(planner.unit.cell, round))?;
        self.goals.insert(planner.unit.id, goal);
        Some(goal)
    }

    fn divide(&mut self, planner: &UnitPlanner<'_>) {
        let map = planner.outlook.map();
        let start = planner.unit.cell;
        let mut cells: Vec<Cell> = map.connected(start).iter().collect();
        self.seed.dice("scouting").shuffle(&mut cells);
        let mut sectors: BTreeMap<([i32; 3], bool), Sector> = BTreeMap::new();
        for cell in cells {
            let is_room = map.is_indoors(cell);
            let sector = sectors.entry(([cell.x / SECTOR, cell.y / SECTOR, cell.z], is_room)).or_default();
            sector.promise =
                CELLS_FOR_A_ROOM * i32::from(is_room) + OUTWARDS * cell.plan_distance_squared(start).isqrt() / 10;
            sector.cells.push_back(cell);
        }
        self.sectors = sectors.into_values().collect();
    }

    /// The goal of a near friend whose party has room.
    fn goal_to_share(&self, planner: &UnitPlanner<'_>) -> Option<Cell> {
        let here = planner.unit.cell;
        let has_room = |goal: &Cell| self.goals.values().filter(|other| *other == goal).count() < PARTY;
        let near = planner
            .outlook
            .squad()
            .filter(|friend| friend.cell.plan_distance_squared(here) <= PARTY_RANGE * PARTY_RANGE);
        near.filter_map(|friend| self.goals.get(&friend.id).copied()).find(has_room)
    }

    /// A cell of the sector that is most worth searching, which others then leave alone.
    fn claim_sector(&mut self, here: Cell, round: u16) -> Option<Cell> {
        let sector = self.sectors.iter_mut().min_by_key(|sector| {
            let distance = sector.cells[0].plan_distance_squared(here).isqrt();
            (distance - SEARCH_DISTANCE).abs() + i32::from(sector.searched) * CELLS_PER_ROUND - sector.promise
        })?;
        sector.searched = round.saturating_add(2);
        sector.cells.rotate_left(1);
        sector.cells.back().copied()
    }
}

//! Where a unit should be heading: an objective, an enemy, or ground that nobody has looked at lately.

use std::collections::{BTreeMap, VecDeque};

use loftworks_voxel::{Cell, Seed, Step, Tile};

use super::UnitPlanner;
use crate::{Contact, UnitId};

/// The side of the sectors by which the map is searched, in cells.
const SECTOR: i32 = 5;
/// How far off a unit likes its search goal to be, in cells: about a turn's walk.
const SEARCH_DISTANCE: i32 = 16;
/// How near a friend must be to share its search goal, in cells.
const PARTNER_RANGE: i32 = 8;
/// An enemy nearer than this comes before any objective, in cells.
const PRESSING: i32 = 7;
/// How near to an objective its guards stay, in cells.
const GUARD_POST: i32 = 5;
/// How many enemies a unit takes into account.
const THREATS: usize = 3;
/// How many cells further a unit goes for a sector that was searched one round longer ago.
const CELLS_PER_ROUND: i32 = 6;

pub(super) struct GoalRoute {
    pub goal: Cell,
    /// None if there is no way.
    pub path: Option<Vec<Step>>,
    /// Whether the goal is an enemy or an objective.
    is_urgent: bool,
}

impl GoalRoute {
    /// Whether the walk is so much longer than the straight line that a breach is worth trying.
    pub fn is_roundabout(&self, from: Cell) -> bool {
        let straight = (self.goal - from).abs().max_element() as u32;
        let walk = self.path.as_ref().map_or(u32::MAX, |path| path.iter().map(|step| step.cost).sum());
        self.is_urgent && walk > (2 * straight + 8) * u32::from(Tile::PLAIN_COST)
    }
}

/// A block of cells on one level.
#[derive(Clone, Debug, Default)]
struct Sector {
    /// The first stands for them all. They take turns, so that every nook is looked into in the end.
    cells: VecDeque<Cell>,
    /// The round in which it was last seen or made someone's search goal.
    searched: u16,
}

/// A side's search of the map.
#[derive(Clone, Debug)]
pub(super) struct Scouting {
    seed: Seed,
    sectors: BTreeMap<[i32; 3], Sector>,
    search_goals: BTreeMap<UnitId, Cell>,
}

impl Scouting {
    pub fn new(seed: Seed) -> Self {
        Self { seed, sectors: BTreeMap::new(), search_goals: BTreeMap::new() }
    }

    /// None if the unit is where it should be.
    pub fn route(&mut self, planner: &UnitPlanner<'_>) -> Option<GoalRoute> {
        let urgent_goal = planner.urgent_goal();
        let is_urgent = urgent_goal.is_some();
        let goal = match urgent_goal.or_else(|| planner.guard_post()) {
            Some(goal) => goal,
            None => self.search_goal(planner)?,
        };
        let path = planner.outlook.map().path(planner.unit.cell, goal, |_| false);
        if path.is_none() {
            self.search_goals.remove(&planner.unit.id);
        }
        if goal == planner.unit.cell {
            return None;
        }
        Some(GoalRoute { goal, path, is_urgent })
    }

    fn search_goal(&mut self, planner: &UnitPlanner<'_>) -> Option<Cell> {
        let here = planner.unit.cell;
        let round = planner.outlook.game().round;
        if self.sectors.is_empty() {
            let mut cells: Vec<Cell> = planner.outlook.map().connected(here).iter().collect();
            self.seed.dice("scouting").shuffle(&mut cells);
            for cell in cells {
                self.sectors.entry([cell.x / SECTOR, cell.y / SECTOR, cell.z]).or_default().cells.push_back(cell);
            }
        }
        let is_seen = |cell: Cell| planner.outlook.watches(planner.unit, cell);
        for sector in self.sectors.values_mut().filter(|sector| sector.searched < round && is_seen(sector.cells[0])) {
            sector.searched = round;
            sector.cells.rotate_left(1);
        }
        self.search_goals.retain(|_, &mut goal| !is_seen(goal));
        if let Some(&goal) = self.search_goals.get(&planner.unit.id) {
            return Some(goal);
        }
        let goal = match self.goal_to_share(planner) {
            Some(goal) => goal,
            None => self.claim_sector(here, round)?,
        };
        self.search_goals.insert(planner.unit.id, goal);
        Some(goal)
    }

    /// Units search in pairs, so this is the goal of a near friend that has no partner.
    fn goal_to_share(&self, planner: &UnitPlanner<'_>) -> Option<Cell> {
        let here = planner.unit.cell;
        let is_alone = |goal: &Cell| self.search_goals.values().filter(|other| *other == goal).count() == 1;
        let near = planner
            .outlook
            .squad()
            .filter(|friend| friend.cell.plan_distance_squared(here) <= PARTNER_RANGE * PARTNER_RANGE);
        near.filter_map(|friend| self.search_goals.get(&friend.id).copied()).find(is_alone)
    }

    /// A cell of the sector that is most worth searching, which others then leave alone.
    fn claim_sector(&mut self, here: Cell, round: u16) -> Option<Cell> {
        let sector = self.sectors.values_mut().min_by_key(|sector| {
            let distance = sector.cells[0].plan_distance_squared(here).isqrt();
            (distance - SEARCH_DISTANCE).abs() + i32::from(sector.searched) * CELLS_PER_ROUND
        })?;
        sector.searched = round.saturating_add(2);
        sector.cells.rotate_left(1);
        sector.cells.back().copied()
    }
}

impl UnitPlanner<'_> {
    /// The nearest enemies that its side knows of.
    pub(super) fn threats(&self) -> Vec<Contact> {
        let mut contacts = self.outlook.contacts().to_vec();
        contacts.sort_by_key(|contact| (contact.body.cell - self.unit.cell).length_squared());
        contacts.truncate(THREATS);
        contacts
    }

    fn urgent_goal(&self) -> Option<Cell> {
        let mission = self.outlook.mission();
        let team = self.outlook.team();
        let here = self.unit.cell;
        let wanted = self.outlook.items().filter(|item| {
            (item.is_loose() && mission.wants_collected(team)) || (item.is_target() && mission.wants_destroyed(team))
        });
        let objective = wanted.map(|item| item.cell).min_by_key(|cell| cell.plan_distance_squared(here));
        let enemy = self.threats().first().map(|contact| contact.body.cell);
        if enemy.is_some_and(|cell| cell.plan_distance_squared(here) < PRESSING * PRESSING) {
            return enemy;
        }
        objective.or(enemy)
    }

    /// The objective that it guards, or its own cell if it is near enough. The squad is shared out among them.
    fn guard_post(&self) -> Option<Cell> {
        let mission = self.outlook.mission();
        let enemy = self.outlook.team().enemy();
        let wanted = self.outlook.items().filter(|item| {
            (item.is_loose() && mission.wants_collected(enemy)) || (item.is_target() && mission.wants_destroyed(enemy))
        });
        let posts: Vec<Cell> = wanted.map(|item| item.cell).collect();
        if posts.is_empty() {
            return None;
        }
        let post = posts[self.unit.id.0 as usize % posts.len()];
        Some(if post.plan_distance_squared(self.unit.cell) <= GUARD_POST * GUARD_POST { self.unit.cell } else { post })
    }
}

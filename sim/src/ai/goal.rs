//! Where a unit should be heading: an objective, an enemy, or ground that nobody has looked at lately.

use std::collections::{BTreeMap, VecDeque};

use loftworks_voxel::{Cell, Seed, Step, Tile};

use super::Mind;
use crate::{Contact, UnitId};

/// The side of the squares by which the map is searched, in cells.
const SECTOR: i32 = 5;
/// How far off a unit likes its errand to be, in cells: about a turn's walk.
const STRIDE: i32 = 16;
/// How near a friend must be to share its errand, in cells.
const EARSHOT: i32 = 8;
/// An enemy nearer than this comes before any objective, in cells.
const PRESSING: i32 = 7;
/// How near to an objective its guards stay, in cells.
const GUARD_POST: i32 = 5;
/// How many enemies a unit takes into account.
const THREATS: usize = 3;
/// How many cells further a unit goes for a sector that was searched one round longer ago.
const CELLS_PER_ROUND: i32 = 6;

pub(super) struct Route {
    pub goal: Cell,
    /// None if there is no way.
    pub path: Option<Vec<Step>>,
    /// Whether the goal is an enemy or an objective.
    is_urgent: bool,
}

impl Route {
    /// Whether the walk is so much longer than the straight line that a breach is worth trying.
    pub fn is_roundabout(&self, from: Cell) -> bool {
        let straight = (self.goal - from).abs().max_element() as u32;
        let walk = self.path.as_ref().map_or(u32::MAX, |path| path.iter().map(|step| step.cost).sum());
        self.is_urgent && walk > (2 * straight + 8) * u32::from(Tile::PLAIN_COST)
    }
}

/// One level of one square.
#[derive(Clone, Debug, Default)]
struct Sector {
    /// The first stands for them all. They take turns, so that every nook is looked into in the end.
    cells: VecDeque<Cell>,
    /// The round in which it was last seen or made someone's errand.
    searched: u16,
}

/// A side's search of the map.
#[derive(Clone, Debug)]
pub(super) struct Scouting {
    seed: Seed,
    sectors: BTreeMap<[i32; 3], Sector>,
    errands: BTreeMap<UnitId, Cell>,
}

impl Scouting {
    pub fn new(seed: Seed) -> Self {
        Self { seed, sectors: BTreeMap::new(), errands: BTreeMap::new() }
    }

    /// None if the unit is where it should be.
    pub fn route(&mut self, mind: &Mind<'_>) -> Option<Route> {
        let (goal, is_urgent) = match mind.urgent_goal() {
            Some(goal) => (goal, true),
            None => (mind.guard_post().or_else(|| self.errand(mind))?, false),
        };
        let path = mind.outlook.map().path(mind.unit.cell, goal, |_| false);
        if path.is_none() {
            self.errands.remove(&mind.unit.id);
        }
        (goal != mind.unit.cell).then_some(Route { goal, path, is_urgent })
    }

    fn errand(&mut self, mind: &Mind<'_>) -> Option<Cell> {
        let (here, round) = (mind.unit.cell, mind.outlook.game().round);
        if self.sectors.is_empty() {
            let mut cells: Vec<Cell> = mind.outlook.map().connected(here).iter().collect();
            self.seed.dice("scouting").shuffle(&mut cells);
            for cell in cells {
                self.sectors.entry([cell.x / SECTOR, cell.y / SECTOR, cell.z]).or_default().cells.push_back(cell);
            }
        }
        let is_seen = |cell: Cell| mind.outlook.watches(mind.unit, cell);
        for sector in self.sectors.values_mut().filter(|sector| sector.searched < round && is_seen(sector.cells[0])) {
            sector.searched = round;
            sector.cells.rotate_left(1);
        }
        self.errands.retain(|_, &mut spot| !is_seen(spot));
        if let Some(&spot) = self.errands.get(&mind.unit.id) {
            return Some(spot);
        }
        // Units search in pairs.
        let is_alone = |spot: &Cell| self.errands.values().filter(|other| *other == spot).count() == 1;
        let near = mind.outlook.squad().filter(|friend| friend.cell.plan_distance_squared(here) <= EARSHOT * EARSHOT);
        let shared = near.filter_map(|friend| self.errands.get(&friend.id).copied()).find(is_alone);
        let spot = shared.or_else(|| {
            let effort = |sector: &&mut Sector| {
                let distance = sector.cells[0].plan_distance_squared(here).isqrt();
                (distance - STRIDE).abs() + i32::from(sector.searched) * CELLS_PER_ROUND
            };
            let sector = self.sectors.values_mut().min_by_key(effort)?;
            sector.searched = round.saturating_add(2);
            sector.cells.rotate_left(1);
            sector.cells.back().copied()
        })?;
        self.errands.insert(mind.unit.id, spot);
        Some(spot)
    }
}

impl Mind<'_> {
    /// The nearest enemies that its side knows of.
    pub(super) fn threats(&self) -> Vec<Contact> {
        let mut contacts = self.outlook.contacts().to_vec();
        contacts.sort_by_key(|contact| (contact.body.cell - self.unit.cell).length_squared());
        contacts.truncate(THREATS);
        contacts
    }

    fn urgent_goal(&self) -> Option<Cell> {
        let (mission, team, here) = (self.outlook.mission(), self.outlook.team(), self.unit.cell);
        let wanted = self.outlook.items().filter(|item| {
            (item.is_loose() && mission.wants_collected(team)) || (item.is_target() && mission.wants_destroyed(team))
        });
        let objective = wanted.map(|item| item.cell).min_by_key(|cell| cell.plan_distance_squared(here));
        let enemy = self.threats().first().map(|contact| contact.body.cell);
        enemy.filter(|cell| cell.plan_distance_squared(here) < PRESSING * PRESSING).or(objective).or(enemy)
    }

    /// The objective that it guards, or its own cell if it is near enough. The squad is shared out among them.
    fn guard_post(&self) -> Option<Cell> {
        let (mission, enemy) = (self.outlook.mission(), self.outlook.team().enemy());
        let wanted = self.outlook.items().filter(|item| {
            (item.is_loose() && mission.wants_collected(enemy)) || (item.is_target() && mission.wants_destroyed(enemy))
        });
        let posts: Vec<Cell> = wanted.map(|item| item.cell).collect();
        let post = *posts.get((self.unit.id.0 as usize).checked_rem(posts.len())?)?;
        Some(if post.plan_distance_squared(self.unit.cell) <= GUARD_POST * GUARD_POST { self.unit.cell } else { post })
    }
}

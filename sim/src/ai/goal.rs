//! Where a unit should be heading: an objective, a zone, an enemy, or ground that nobody has looked at lately.

use loftworks_voxel::{Cell, Step, Tile};

use super::search::Search;
use super::turn::UnitPlanner;
use crate::rules::Term;
use crate::{Item, Team};

/// An enemy nearer than this comes before any objective, in cells.
const PRESSING: i32 = 7;
/// How near to an objective its guards stay, in cells.
const GUARD_POST: i32 = 5;
/// A unit this near to a zone that it is to hold stays with it, in cells.
const BY_THE_ZONE: i32 = 5;

pub(super) struct GoalRoute {
    pub goal: Cell,
    /// None if there is no way.
    pub path: Option<Vec<Step>>,
    /// Whether the goal is an enemy or an objective.
    pub is_urgent: bool,
}

impl GoalRoute {
    /// Whether the walk is so much longer than the straight line that a breach is worth trying.
    pub fn is_roundabout(&self, from: Cell) -> bool {
        let straight = (self.goal - from).abs().max_element() as u32;
        let walk = self.path.as_ref().map_or(u32::MAX, |path| path.iter().map(|step| step.cost).sum());
        self.is_urgent && walk > (2 * straight + 8) * u32::from(Tile::PLAIN_COST)
    }
}

/// Ground that a unit keeps to.
#[derive(Clone, Copy)]
pub(super) enum Station<'a> {
    /// On a post's level.
    Round { post: Cell, reach: i32 },
    /// In order.
    Zone(&'a [Cell]),
}

impl Station<'_> {
    pub fn contains(self, cell: Cell) -> bool {
        match self {
            Self::Round { post, reach } => cell.z == post.z && cell.plan_distance_squared(post) <= reach * reach,
            Self::Zone(cells) => cells.binary_search(&cell).is_ok(),
        }
    }
}

impl<'a> UnitPlanner<'a> {
    /// None if the unit is where it should be.
    pub(super) fn route(&self, search: &mut Search) -> Option<GoalRoute> {
        let here = self.unit.cell;
        let urgent_goal = match self.station {
            Some(Station::Zone(cells)) if !Station::Zone(cells).contains(here) => self.free_cell_of(cells),
            Some(Station::Zone(cells)) => Some(self.intruder(cells)?),
            Some(Station::Round { .. }) => return None,
            None => self.urgent_goal(),
        };
        let is_urgent = urgent_goal.is_some();
        let goal = urgent_goal.or_else(|| self.guard_post()).or_else(|| search.goal(self))?;
        if goal == here {
            return None;
        }
        let path = search.routes.path(self.outlook.map(), self.outlook.game().round, here, goal);
        if path.is_none() {
            search.give_up(self.unit.id);
        }
        Some(GoalRoute { goal, path, is_urgent })
    }

    fn nearest_of(&self, cells: impl Iterator<Item = Cell>) -> Option<Cell> {
        cells.min_by_key(|&cell| (cell - self.unit.cell).length_squared())
    }

    fn free_cell_of(&self, zone: &[Cell]) -> Option<Cell> {
        let taken = self.outlook.taken_cells();
        self.nearest_of(
            zone.iter().copied().filter(|cell| !taken.contains(cell) && self.outlook.map().can_stand(*cell)),
        )
    }

    fn intruder(&self, zone: &[Cell]) -> Option<Cell> {
        let known = self.outlook.contacts().iter().map(|contact| contact.body.cell);
        self.nearest_of(known.filter(|cell| zone.binary_search(cell).is_ok()))
    }

    fn open_terms(&self, team: Team) -> impl Iterator<Item = &'a Term> {
        self.outlook.open_goals(team).flat_map(|goal| &goal.when)
    }

    /// The zone that one of its side's goals wants it in, or an objective's zone that the enemy is about to take.
    pub(super) fn zone_to_hold(&self) -> Option<Station<'a>> {
        let team = self.outlook.team();
        for term in self.open_terms(team) {
            let (zone, is_meant) = match term {
                Term::Inside { zone, unit, .. } => (zone, unit.as_ref().is_none_or(|kind| *kind == self.unit.kind)),
                Term::Clear(zone) => (zone, !self.unit.is_civilian),
                _ => continue,
            };
            let cells = self.outlook.zone_cells(zone);
            let is_near = |cell: &Cell| cell.plan_distance_squared(self.unit.cell) <= BY_THE_ZONE * BY_THE_ZONE;
            if is_meant && (self.unit.is_civilian || cells.iter().any(is_near)) {
                return Some(Station::Zone(cells));
            }
        }
        let cells = self.outlook.contested_zone()?;
        if self.intruder(cells).is_some() { Some(Station::Zone(cells)) } else { None }
    }

    fn items_wanted_by(&self, team: Team) -> impl Iterator<Item = &'a Item> {
        let collects = self.outlook.wants_collected(team);
        let destroys = self.outlook.wants_destroyed(team);
        self.outlook.items().filter(move |item| (item.is_loose() && collects) || (item.is_target() && destroys))
    }

    fn objective(&self) -> Option<Cell> {
        let team = self.outlook.team();
        let mut cells: Vec<Cell> = self.items_wanted_by(team).map(|item| item.cell).collect();
        if team == Team::Attackers && self.open_terms(team).next().is_some() {
            cells.extend(self.outlook.civilians().map(|civilian| civilian.cell));
        }
        // Whoever is not to be in a zone escorts those who are.
        let zone = || self.open_terms(team).filter(|term| !self.outlook.has_met(term)).find_map(Term::zone);
        self.nearest_of(cells.into_iter()).or_else(|| self.free_cell_of(self.outlook.zone_cells(zone()?)))
    }

    fn urgent_goal(&self) -> Option<Cell> {
        if self.unit.is_civilian {
            // With nowhere to be taken, it keeps by the squad.
            return self
                .nearest_of(self.outlook.squad().filter(|friend| !friend.is_civilian).map(|friend| friend.cell));
        }
        let enemy = self.threats.first().map(|contact| contact.body.cell);
        if enemy.is_some_and(|cell| cell.plan_distance_squared(self.unit.cell) < PRESSING * PRESSING) {
            return enemy;
        }
        self.objective().or(enemy)
    }

    /// The objective that it guards, or its own cell if it is near enough. The squad is shared out among them.
    fn guard_post(&self) -> Option<Cell> {
        let enemy = self.outlook.team().enemy();
        let mut posts: Vec<Cell> = self.items_wanted_by(enemy).map(|item| item.cell).collect();
        posts.extend(self.outlook.sites().get(self.outlook.mission().items.len()));
        let post = *posts.get(self.unit.id.0 as usize % posts.len().max(1))?;
        Some(if post.plan_distance_squared(self.unit.cell) <= GUARD_POST * GUARD_POST { self.unit.cell } else { post })
    }
}

//! Where defenders with roles start: on the map's posts, and on the ground that suits each role.

use loftworks_voxel::{Body, Cell, Cover, Direction, Map, Seed};

use super::duty::role_at;
use crate::rules::Role;
use crate::{Action, Outlook, Team, Unit, zones};

/// How many cells are weighed: of those upstairs, of the others indoors, and of the rest.
const SAMPLES: [usize; 3] = [70, 40, 30];
/// The distances at which a view is sampled, in cells.
const VIEW_STEPS: [i32; 3] = [4, 8, 13];
/// What a cell is worth to a unit, in points.
const OWN_POST: i32 = 14;
const SNIPER_UPSTAIRS: i32 = 30;
const SNIPER_INDOORS: i32 = 8;
const SNIPER_VIEW: i32 = 3;
const AMBUSH_INDOORS: i32 = 30;
const AMBUSH_VIEW: i32 = 2;
const GUARD_INDOORS: i32 = 4;
const COVER: i32 = 5;
/// What it loses for each cell from the objective that a guard is to keep, or from the middle of the defence.
const GUARD_DISTANCE: i32 = 3;
const DISTANCE: i32 = 1;
/// The loss for each friend within a grenade's reach, and the square of that in cells.
const CROWDING: i32 = 16;
const CROWD_SQUARED: i32 = 16;

/// How far a cell sees in each of the eight directions.
pub(super) struct Views([i32; 8]);

impl Views {
    fn from(map: &Map, cell: Cell) -> Self {
        let is_seen = |spot: Cell| {
            let ground = (0..map.size().levels()).map(|z| Cell { z, ..spot }).find(|&spot| map.can_stand(spot));
            ground.is_some_and(|ground| map.sees(Body::standing(cell), Body::standing(ground)))
        };
        Self(
            Direction::ALL
                .map(|way| VIEW_STEPS.iter().filter(|&&steps| is_seen(cell + way.offset() * steps)).count() as i32),
        )
    }

    /// What a unit that faces one way takes in, most of all straight ahead.
    fn ahead(&self, way: usize) -> i32 {
        self.0[way] + [6, 7, 0, 1, 2].map(|turn| self.0[(way + turn) % 8]).iter().sum::<i32>()
    }

    fn best(&self) -> i32 {
        (0..8).map(|way| self.ahead(way)).max().unwrap_or(0)
    }

    /// None if it sees nothing beyond its own room.
    pub fn best_direction(map: &Map, cell: Cell) -> Option<Direction> {
        let views = Self::from(map, cell);
        let way = (0..8).filter(|&way| views.ahead(way) > 0).max_by_key(|&way| views.ahead(way))?;
        Some(Direction::ALL[way])
    }
}

/// A cell that a defender might start on.
struct Spot {
    cell: Cell,
    /// The role that a post on it asks for.
    post: Option<Role>,
    is_indoors: bool,
    is_upstairs: bool,
    has_cover: bool,
    view: i32,
    /// How many friends have been put near it.
    crowd: i32,
}

impl Spot {
    fn worth(&self, role: Role, centre: Cell, site: Option<Cell>) -> i32 {
        let distance = |to: Cell| self.cell.plan_distance_squared(to).isqrt() + 2 * (self.cell.z - to.z).abs();
        let indoors = i32::from(self.is_indoors);
        let suited = match role {
            Role::Sniper => {
                SNIPER_UPSTAIRS * i32::from(self.is_upstairs) + SNIPER_INDOORS * indoors + SNIPER_VIEW * self.view
            }
            Role::Ambush => AMBUSH_INDOORS * indoors + AMBUSH_VIEW * self.view,
            Role::Guard => GUARD_INDOORS * indoors - site.map_or(0, |site| GUARD_DISTANCE * distance(site)),
            Role::Patrol => 0,
        };
        let post = if self.post.is_some() { OWN_POST } else { 0 };
        suited + post + COVER * i32::from(self.has_cover) - DISTANCE * distance(centre) - CROWDING * self.crowd
    }
}

/// The orders that post a side's units, last first.
pub(super) fn plan(outlook: Outlook<'_>, seed: Seed) -> Vec<Action> {
    let role = |unit: &Unit| outlook.rules().units[&unit.kind].role;
    let has_posts = zones::posts(outlook.map(), outlook.mission()).next().is_some();
    if outlook.team() != Team::Defenders || !(has_posts || outlook.squad().any(|unit| role(unit).is_some())) {
        return Vec::new();
    }
    let mut units: Vec<&Unit> = outlook.squad().collect();
    units.sort_by_key(|unit| (role(unit).is_none(), role(unit)));
    let mut spots = spots(outlook, seed);
    let sites = outlook.sites();
    let centre = middle(if sites.is_empty() { outlook.zone() } else { sites });
    let mut sites = sites.iter().copied().cycle();
    let mut orders = Vec::new();
    for unit in units {
        let role = role(unit);
        let site = if role == Some(Role::Guard) { sites.next() } else { None };
        // A unit with no role takes any post, and one with a role leaves the others' posts to them.
        let is_open =
            |spot: &Spot| if role.is_some() { spot.post.is_none() || spot.post == role } else { spot.post.is_some() };
        let open = spots.iter().enumerate().filter(|(_, spot)| is_open(spot));
        let best = open.max_by_key(|(_, spot)| spot.worth(role.unwrap_or(Role::Patrol), centre, site));
        let Some((position, _)) = best else { continue };
        let cell = spots.swap_remove(position).cell;
        for spot in spots.iter_mut().filter(|spot| spot.cell.plan_distance_squared(cell) <= CROWD_SQUARED) {
            spot.crowd += 1;
        }
        orders.push(Action::Deploy(unit.id, cell));
    }
    orders.reverse();
    orders
}

fn middle(cells: &[Cell]) -> Cell {
    Cell::from(cells.iter().map(|cell| cell.vector()).sum::<glam::IVec3>() / cells.len().max(1) as i32)
}

/// Every post in the zone, the cells by the objectives, and a draw of the rest.
fn spots(outlook: Outlook<'_>, seed: Seed) -> Vec<Spot> {
    let map = outlook.map();
    let posts: Vec<_> = zones::posts(map, outlook.mission()).collect();
    let mut cells = outlook.zone().to_vec();
    seed.dice("posts").shuffle(&mut cells);
    let units = outlook.squad().count();
    let [mut upstairs, mut indoors, mut outdoors] = SAMPLES.map(|samples| samples.max(units));
    let mut spots = Vec::new();
    for cell in cells {
        let post = posts.iter().find(|post| post.at == cell).map(|post| role_at(map, post));
        let is_upstairs = map.is_upstairs(cell);
        let is_indoors = map.is_indoors(cell);
        let room = if is_upstairs {
            &mut upstairs
        } else if is_indoors {
            &mut indoors
        } else {
            &mut outdoors
        };
        if *room > 0 {
            *room -= 1;
        } else if post.is_none() && !outlook.sites().iter().any(|site| site.plan_distance_squared(cell) <= 5) {
            continue;
        }
        let has_cover = Direction::ALL.iter().any(|&way| map.cover(cell, way) != Cover::None);
        spots.push(Spot {
            cell,
            post,
            is_indoors,
            is_upstairs,
            has_cover,
            view: Views::from(map, cell).best(),
            crowd: 0,
        });
    }
    spots
}

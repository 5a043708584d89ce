//! What a defender with a role does: before it knows of the fight, and for how long it keeps its post after.

use loftworks_voxel::{Cell, Direction, Entity, FieldValue, Map};

use super::deployment::Views;
use super::goal::Station;
use super::turn::{TurnProgress, UnitPlanner};
use crate::rules::Role;
use crate::{Action, Outlook, Team, Unit, zones};

/// How far from its post a unit of each role fights, in cells.
const SNIPER_REACH: i32 = 5;
const AMBUSH_REACH: i32 = 3;
const GUARD_REACH: i32 = 6;
/// How many rounds it stays there with an enemy known and nothing to shoot at.
const SNIPER_PATIENCE: u16 = 3;
const AMBUSH_PATIENCE: u16 = 2;
const GUARD_PATIENCE: u16 = 1;
/// How far a patrol with no route walks from its post, in time units.
const BEAT: u32 = 36;
/// The percentage of its time that a patrol spends on walking.
const PATROL_PACE: u32 = 40;

#[derive(Clone, Debug)]
pub(super) struct Duty {
    role: Role,
    post: Cell,
    watch: Direction,
    kneels: bool,
    /// The cells that a patrol goes round, the next first.
    beat: Vec<Cell>,
}

/// The role that a post asks for: by its `role` field, or else by whether it has a route.
pub(super) fn role_at(map: &Map, post: &Entity) -> Role {
    match post.value("role").and_then(FieldValue::as_text) {
        Some("sniper") => Role::Sniper,
        Some("ambush") => Role::Ambush,
        _ if route_of(map, post).is_some() => Role::Patrol,
        Some("patrol") => Role::Patrol,
        _ => Role::Guard,
    }
}

fn route_of<'a>(map: &'a Map, post: &Entity) -> Option<&'a Entity> {
    map.entity(post.value("patrol")?.as_entity()?)
}

fn is_along(route: &Entity, cell: Cell) -> bool {
    let has_point = |is_beyond: &dyn Fn(Cell) -> bool| route.points().any(is_beyond);
    has_point(&|point| point.x <= cell.x)
        && has_point(&|point| point.x >= cell.x)
        && has_point(&|point| point.y <= cell.y)
        && has_point(&|point| point.y >= cell.y)
}

fn is_set(entity: &Entity, flag: &str) -> bool {
    entity.value(flag).and_then(FieldValue::as_flag) == Some(true)
}

impl Duty {
    /// That of the post that it starts on, or else that of its type. Attackers and reinforcements have none,
    /// nor has a unit that is already in the fight when the AI takes over.
    pub fn of(outlook: Outlook<'_>, unit: &Unit) -> Option<Self> {
        let is_late = outlook.game().round > 1;
        if unit.team != Team::Defenders || (is_late && !unit.is_unaware) {
            return None;
        }
        let map = outlook.map();
        let posts = || zones::posts(map, outlook.mission());
        let mut post = posts().find(|post| post.at == unit.cell);
        if is_late && post.is_none() {
            // An AI that takes over finds a patrol somewhere on its round.
            post = posts().find(|post| route_of(map, post).is_some_and(|route| is_along(route, unit.cell)));
        }
        let role = post.map(|post| role_at(map, post)).or(outlook.rules().units[&unit.kind].role)?;
        let watch =
            post.map_or_else(|| Views::best_direction(map, unit.cell).unwrap_or(unit.facing), |post| post.facing);
        let mut beat = Vec::new();
        if let Some(route) = post.and_then(|post| route_of(map, post)) {
            beat.extend(route.points());
            if !is_set(route, "loops") && beat.len() > 2 {
                let way_back: Vec<Cell> = beat[1..beat.len() - 1].iter().rev().copied().collect();
                beat.extend(way_back);
            }
        } else if role == Role::Patrol {
            let near = map.reachable(&[unit.cell], BEAT, |cell| cell.z != unit.cell.z);
            let own_ground = near.iter().filter(|(cell, _)| outlook.zone().contains(cell));
            beat.extend(own_ground.max_by_key(|&(_, cost)| cost).map(|(cell, _)| cell));
            beat.push(unit.cell);
        }
        Some(Self { role, post: unit.cell, watch, kneels: post.is_some_and(|post| is_set(post, "kneels")), beat })
    }
}

impl<'a> UnitPlanner<'a> {
    /// The turn of a unit that suspects nothing, and so makes no use of what its side knows.
    pub(super) fn stand_duty(&self, duty: &mut Duty, progress: &mut TurnProgress) -> Option<Action> {
        if duty.role != Role::Patrol || duty.beat.is_empty() {
            return self.face(duty.watch, 0).or_else(|| if duty.kneels { self.kneel() } else { None });
        }
        let resting = u32::from(self.kind.time) * (100 - PATROL_PACE) / 100;
        let time = u32::from(self.unit.time).checked_sub(resting)?;
        let taken = self.outlook.taken_cells();
        for _ in 0..duty.beat.len() {
            let path = self.outlook.map().path(self.unit.cell, duty.beat[0], |cell| taken.contains(&cell));
            if let Some(path) = path.filter(|path| !path.is_empty()) {
                progress.moves += 1;
                return self.walk_along(&path, time, &taken);
            }
            duty.beat.rotate_left(1);
        }
        None
    }

    /// None once it has waited long enough for a fight that does not come.
    pub(super) fn post_to_keep(&self, duty: &Duty) -> Option<Station<'a>> {
        let (reach, patience) = match duty.role {
            Role::Sniper => (SNIPER_REACH, SNIPER_PATIENCE),
            Role::Ambush => (AMBUSH_REACH, AMBUSH_PATIENCE),
            Role::Guard => (GUARD_REACH, GUARD_PATIENCE),
            Role::Patrol => return None,
        };
        let station = Station::Round { post: duty.post, reach };
        let has_left = !station.contains(self.unit.cell);
        if has_left || self.waited > patience { None } else { Some(station) }
    }
}

//! What battles on one map say about its ground.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::Cancel;
use loftworks_sim::{Battle, Course, Setup, Team};
use loftworks_voxel::{Cell, Gait, Map, Seed, Side};
use rayon::prelude::*;
use serde::Serialize;

use super::Estimate;
use crate::{Catalogue, Error};

/// The most of each kind of landmark, and the least distance between two, in cells.
const LANDMARKS: usize = 4;
const APART: i32 = 5;
/// A chokepoint is at most so many cells wide, and passed by at least so many units in a hundred battles.
const NARROW: usize = 2;
const BUSY: usize = 100;
/// Lines whose ends both lie this near are counted as one, and no more lines than this are kept.
const SAME_LINE: i32 = 2;
const KILLING_LINES: usize = 30;
const LEAST_ROOM: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub struct MapStudy {
    pub battles: usize,
    pub attackers_win: Option<Estimate>,
    pub first_contact: Option<Estimate>,
    /// For each cell that was walked through, how many times each side did.
    pub routes: Vec<(Cell, [usize; 2])>,
    /// Counted in battles.
    pub contacts: Vec<Landmark>,
    pub killing_lines: Vec<KillingLine>,
    /// Counted in units that passed.
    pub chokepoints: Vec<Landmark>,
    /// Counted in damage dealt from there.
    pub commanding_positions: Vec<Landmark>,
    pub unentered_rooms: Vec<Vec<Cell>>,
    /// The highest level that was walked on and is not upstairs. A picture that is cut there shows the most.
    pub highest_ground: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Landmark {
    pub cell: Cell,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct KillingLine {
    pub team: Team,
    pub from: Cell,
    pub to: Cell,
    pub kills: usize,
}

impl Catalogue {
    /// Fights on one map many times, on all cores, with seeds counting up from the setup's.
    #[doc(hidden)]
    pub fn study_map(
        &self,
        map: &Map,
        setup: &Setup,
        battles: u64,
        cancel: &Cancel,
        tick: &(dyn Fn() + Sync),
    ) -> Result<MapStudy, Error> {
        let fight = |number: u64| {
            if cancel.is_cancelled() {
                return Err(Error::Stopped);
            }
            let battle =
                self.fight(map, setup, Seed(setup.seed.0.wrapping_add(number)), cancel)?.ok_or(Error::Stopped)?;
            tick();
            Ok((battle.course(), is_won(&battle)))
        };
        Ok(MapStudy::new(map, &(0..battles).into_par_iter().map(fight).collect::<Result<Vec<_>, _>>()?))
    }
}

fn is_won(battle: &Battle) -> bool {
    battle.state().game().ending.is_some_and(|ending| ending.winner == Some(Team::Attackers))
}

impl MapStudy {
    pub fn of_battle(battle: &Battle) -> Self {
        Self::new(battle.history().state_at(0).map(), &[(battle.course(), is_won(battle))])
    }

    fn new(map: &Map, fought: &[(Course, bool)]) -> Self {
        let courses = || fought.iter().map(|(course, _)| course);
        let mut routes: BTreeMap<Cell, [usize; 2]> = BTreeMap::new();
        for &(team, cell) in courses().flat_map(|course| course.steps.iter().chain(&course.starts)) {
            routes.entry(cell).or_default()[team as usize] += 1;
        }
        let contacts: Vec<(u16, [Cell; 2])> = courses().filter_map(|course| course.contact).collect();
        let passes = routes.iter().map(|(&cell, [one, other])| (cell, one + other));
        let least_passes = (BUSY * fought.len()).div_ceil(100).max(3);
        let narrows = passes.filter(|&(cell, passes)| passes >= least_passes && is_narrow(map, cell));
        let dealt = courses().flat_map(|course| &course.attacks).map(|attack| (attack.from, attack.damage as usize));
        let landing = courses().find_map(|course| course.starts.first()).map(|&(_, cell)| cell);
        Self {
            battles: fought.len(),
            attackers_win: Estimate::of_share(fought.iter().filter(|(_, is_won)| *is_won).count(), fought.len()),
            first_contact: Estimate::of_ratio(
                &contacts.iter().map(|&(round, _)| [round.into(), 1.0]).collect::<Vec<_>>(),
            ),
            contacts: landmarks(contacts.iter().map(|&(_, [seer, _])| (seer, 1)), 3),
            killing_lines: killing_lines(courses()),
            chokepoints: landmarks(narrows, 0),
            commanding_positions: landmarks(dealt, 1),
            unentered_rooms: landing
                .map(|landing| rooms(map, landing))
                .into_iter()
                .flatten()
                .filter(|room| !room.iter().any(|cell| routes.contains_key(cell)))
                .collect(),
            highest_ground: routes.keys().filter(|&&cell| !map.is_upstairs(cell)).map(|cell| cell.z).max().unwrap_or(0),
            routes: routes.into_iter().collect(),
        }
    }
}

/// The cells with the highest counts, each with those within `reach` of it on its level, and none near another.
fn landmarks(counted: impl Iterator<Item = (Cell, usize)>, reach: i32) -> Vec<Landmark> {
    let mut counts: BTreeMap<Cell, usize> = BTreeMap::new();
    for (cell, count) in counted {
        *counts.entry(cell).or_default() += count;
    }
    let around = |cell: Cell| {
        (-reach..=reach).flat_map(move |x| (-reach..=reach).map(move |y| Cell::new(cell.x + x, cell.y + y, cell.z)))
    };
    let mut all: Vec<Landmark> = counts
        .keys()
        .map(|&cell| Landmark { cell, count: around(cell).filter_map(|near| counts.get(&near)).sum() })
        .collect();
    all.sort_by_key(|landmark| Reverse((landmark.count, counts[&landmark.cell])));
    let mut kept: Vec<Landmark> = Vec::new();
    for landmark in all.into_iter().filter(|landmark| landmark.count > 0) {
        let is_apart =
            kept.iter().all(|other| (other.cell - landmark.cell).abs().max_element() >= APART.max(2 * reach + 1));
        if is_apart && kept.len() < LANDMARKS {
            kept.push(landmark);
        }
    }
    kept
}

/// Whether it has a way on, in a corridor or through a gap in a wall, that few cells beside it share.
fn is_narrow(map: &Map, cell: Cell) -> bool {
    let step = |from: Cell, side: Side| {
        let beside = from.beside(side);
        map.steps(from).into_iter().map(|step| step.to).find(|to| (to.x, to.y) == (beside.x, beside.y))
    };
    (0..4).any(|way| {
        let [ahead, right, behind, left] = [0, 1, 2, 3].map(|turn| Side::ALL[(way + turn) % 4]);
        let sharing = |aside: Side| {
            let row = std::iter::successors(step(cell, aside), |&from| step(from, aside));
            row.take(NARROW).take_while(|&other| step(other, ahead).is_some()).count()
        };
        step(cell, ahead).is_some() && step(cell, behind).is_some() && sharing(left) + sharing(right) < NARROW
    })
}

fn killing_lines<'a>(courses: impl Iterator<Item = &'a Course>) -> Vec<KillingLine> {
    let is_near = |one: Cell, other: Cell| one.z == other.z && (one - other).abs().max_element() <= SAME_LINE;
    let mut lines: Vec<KillingLine> = Vec::new();
    for attack in courses.flat_map(|course| &course.attacks).filter(|attack| attack.is_deadly) {
        match lines
            .iter_mut()
            .find(|line| line.team == attack.team && is_near(line.from, attack.from) && is_near(line.to, attack.at))
        {
            Some(line) => line.kills += 1,
            None => lines.push(KillingLine { team: attack.team, from: attack.from, to: attack.at, kills: 1 }),
        }
    }
    lines.sort_by_key(|line| Reverse(line.kills));
    lines.truncate(KILLING_LINES);
    lines
}

/// The stretches of roofed floor on one level that can be walked to, parted at doors.
fn rooms(map: &Map, landing: Cell) -> Vec<Vec<Cell>> {
    let mut left: BTreeSet<Cell> = map.connected(landing).iter().filter(|&cell| map.is_indoors(cell)).collect();
    let mut rooms = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut room = vec![first];
        let mut next = 0;
        while let Some(&cell) = room.get(next) {
            let within = map.steps(cell).into_iter().filter(|step| step.gait != Gait::Door && step.to.z == cell.z);
            room.extend(within.map(|step| step.to).filter(|to| left.remove(to)));
            next += 1;
        }
        if room.len() >= LEAST_ROOM {
            rooms.push(room);
        }
    }
    rooms
}

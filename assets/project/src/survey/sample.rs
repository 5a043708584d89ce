//! One seed of a survey: its map, the battle on it, and all that is kept of both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use loftworks_mapgen::{Cancel, Generator, Measure, cover_density};
use loftworks_sim::{Battle, Course, Ending, Player, Reason, Setup, Team};
use loftworks_voxel::{Body, Cell, Map, MarkerKind, Seed};
use rayon::prelude::*;

use super::SurveyRequest;
use crate::{Catalogue, Error};

/// A placement has an upstairs, or rooms, if it has so many such cells that can be walked to.
const LEAST_UPSTAIRS: usize = 8;
const LEAST_INDOORS: usize = 12;
/// How far a position overlooks the landing zone, in cells.
const OVERLOOK: i32 = 20;
/// How many times the figures are worked out on the way.
const INTERIMS: u64 = 40;

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub seed: Seed,
    pub cover: f64,
    pub sections: BTreeMap<String, SectionSample>,
    pub battle: Option<BattleSample>,
}

#[derive(Clone, Debug)]
pub(crate) struct BattleSample {
    pub ending: Ending,
    pub rounds: u16,
    pub contact: Option<(u16, [Cell; 2])>,
    pub shots: usize,
    pub indoors: usize,
    pub upstairs: usize,
    /// Where the last unit went down.
    pub last_death: Option<Cell>,
}

/// All of one section's placements on a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct SectionSample {
    pub placements: usize,
    /// In cells.
    pub area: usize,
    pub middle: Cell,
    /// As they lie in its file.
    pub deaths: Vec<Cell>,
    pub upstairs: Visits,
    pub rooms: Visits,
    /// A firing position in it that sees half of the squad as it lands, and one of the squad.
    pub overlook: Option<[Cell; 2]>,
}

/// How many placements have some sort of ground, and in how many someone set foot on it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Visits {
    pub offered: usize,
    pub taken: usize,
    /// Some of it where nobody did.
    pub unvisited: Option<Cell>,
}

impl Visits {
    fn add(&mut self, cells: &[Cell], least: usize, trodden: &BTreeSet<Cell>) {
        if cells.len() < least {
            return;
        }
        self.offered += 1;
        if cells.iter().any(|cell| trodden.contains(cell)) {
            self.taken += 1;
        } else {
            self.unvisited = Some(cells[cells.len() / 2]);
        }
    }
}

impl Sample {
    /// What it adds above and below the line of a measure.
    pub fn part_in(&self, measure: Measure) -> Option<[f64; 2]> {
        let percent = |is_so: bool| [100.0 * f64::from(u8::from(is_so)), 1.0];
        let battle = self.battle.as_ref();
        Some(match measure {
            Measure::Cover => [self.cover, 1.0],
            Measure::AttackersWin => percent(battle?.ending.winner == Some(Team::Attackers)),
            Measure::OutOfTime => percent(battle?.ending.reason == Reason::TurnLimit),
            Measure::FirstContact => [battle?.contact?.0.into(), 1.0],
            Measure::Rounds => [battle?.rounds.into(), 1.0],
            Measure::Indoors => [100.0 * battle?.indoors as f64, battle?.shots as f64],
            Measure::Upstairs => [100.0 * battle?.upstairs as f64, battle?.shots as f64],
        })
    }

    pub fn placements(&self, section: &str) -> usize {
        self.sections.get(section).map_or(0, |section| section.placements)
    }

    fn new(generator: &Generator, seed: Seed, map: &Map, fought: Option<&Battle>) -> Self {
        let mut sample = Self { seed, cover: cover_density(map), sections: BTreeMap::new(), battle: None };
        for placement in &map.layout {
            let [width, depth] = generator.extent(placement).unwrap_or_default();
            let section = sample.sections.entry(placement.section.clone()).or_default();
            section.placements += 1;
            section.area += (width * depth) as usize;
            section.middle = Cell::new(placement.at[0] + width / 2, placement.at[1] + depth / 2, placement.level);
        }
        if let Some(battle) = fought
            && let Some(ending) = battle.state().game().ending
        {
            let course = battle.course();
            sample.note_use_of_sections(generator, map, &course);
            let attacks = &course.attacks;
            sample.battle = Some(BattleSample {
                ending,
                rounds: battle.state().full_rounds(),
                contact: course.contact,
                shots: attacks.len(),
                indoors: attacks
                    .iter()
                    .filter(|attack| map.is_indoors(attack.from) || map.is_indoors(attack.at))
                    .count(),
                upstairs: attacks.iter().filter(|attack| map.is_upstairs(attack.from)).count(),
                last_death: course.deaths.last().copied(),
            });
        }
        sample
    }

    fn note_use_of_sections(&mut self, generator: &Generator, map: &Map, course: &Course) {
        for (placement, cell) in course.deaths.iter().filter_map(|&cell| generator.source_of(map, cell)) {
            self.sections.entry(placement.section.clone()).or_default().deaths.push(cell);
        }
        let starts = |team: Team| course.starts.iter().filter(move |(side, _)| *side == team).map(|&(_, cell)| cell);
        let landing: Vec<Cell> = starts(Team::Attackers).collect();
        let Some(&landed) = landing.first() else { return };
        let reachable = map.connected(landed);
        let trodden: BTreeSet<Cell> = course.starts.iter().chain(&course.steps).map(|&(_, cell)| cell).collect();
        let spawns = map.markers.iter().filter(|marker| marker.kind == MarkerKind::Spawn).map(|marker| marker.cell);
        let posts: BTreeSet<Cell> = spawns.chain(starts(Team::Defenders)).collect();
        let mut claimed = BTreeSet::new();
        // An overlay comes after what it lies on, and has first claim to the ground.
        for placement in map.layout.iter().rev() {
            let [width, depth] = generator.extent(placement).unwrap_or_default();
            let [left, top] = placement.at;
            let mut cells = Vec::new();
            for (x, y) in (left..left + width).flat_map(|x| (top..top + depth).map(move |y| (x, y))) {
                if !claimed.contains(&(x, y)) {
                    cells.extend(
                        (0..map.size().levels())
                            .map(|z| Cell::new(x, y, z))
                            .filter(|&cell| reachable.contains(cell) || posts.contains(&cell)),
                    );
                }
                if placement.overlay {
                    claimed.insert((x, y));
                }
            }
            let upstairs: Vec<Cell> = cells.iter().copied().filter(|&cell| map.is_upstairs(cell)).collect();
            let indoors: Vec<Cell> = cells.iter().copied().filter(|&cell| map.is_indoors(cell)).collect();
            let section = self.sections.entry(placement.section.clone()).or_default();
            section.upstairs.add(&upstairs, LEAST_UPSTAIRS, &trodden);
            section.rooms.add(&indoors, LEAST_INDOORS, &trodden);
            if section.overlook.is_none() && !cells.contains(&landed) {
                let mut positions = cells.iter().filter(|cell| posts.contains(cell)).chain(&upstairs);
                section.overlook = positions.find_map(|&cell| Some([cell, overlooked(map, cell, &landing)?]));
            }
        }
    }
}

/// One of the squad, if a position sees at least half of it.
fn overlooked(map: &Map, from: Cell, landing: &[Cell]) -> Option<Cell> {
    let is_seen = |to: &Cell| {
        from.plan_distance_squared(*to) <= OVERLOOK * OVERLOOK && map.sees(Body::standing(from), Body::standing(*to))
    };
    landing.iter().copied().filter(is_seen).nth(landing.len().div_ceil(2) - 1)
}

impl Catalogue {
    /// Has the AI fight both sides. None if it is stopped, which it heeds between actions.
    pub(super) fn fight(&self, map: &Map, setup: &Setup, seed: Seed, cancel: &Cancel) -> Result<Option<Battle>, Error> {
        let mut setup = setup.clone();
        setup.seed = seed;
        let mut battle = self.battle(map.clone(), &setup)?;
        let mut players = Team::ALL.map(|team| battle.ai(team));
        while !battle.is_over() {
            if cancel.is_cancelled() {
                return Ok(None);
            }
            let action = players[battle.state().game().team as usize].decide(battle.outlook());
            battle.act(action).expect("the AI asks only for what the rules allow");
        }
        Ok(Some(battle))
    }

    /// One for each seed that gives a map, in order, from `offset` after the first. If it is stopped, those that were finished.
    pub(crate) fn samples(
        &self,
        asked: &SurveyRequest,
        offset: u64,
        tick: &(dyn Fn() + Sync),
        interim: &(dyn Fn(&[Sample]) + Sync),
    ) -> Result<Vec<Sample>, Error> {
        let generator = self.mission_location(&asked.location, asked.setup.mission.as_deref())?;
        let first = asked.request.seed.0.wrapping_add(offset);
        let cancel = &asked.request.cancel;
        let samples = Mutex::new(Vec::new());
        // Seeds are handed out in order, so that the interim figures are those of the first ones.
        let outcome = (0..asked.seeds).take_while(|_| !cancel.is_cancelled()).par_bridge().try_for_each(|number| {
            let mut request = asked.request.clone();
            request.seed = Seed(first.wrapping_add(number));
            if let Ok(generated) = generator.run(&request) {
                let fought =
                    if asked.fights { self.fight(&generated.map, &asked.setup, request.seed, cancel)? } else { None };
                if fought.is_some() || !asked.fights {
                    let sample = Sample::new(&generator, request.seed, &generated.map, fought.as_ref());
                    let mut samples = samples.lock().expect("no holder panics");
                    samples.push(sample);
                    if (samples.len() as u64).is_multiple_of(asked.seeds.div_ceil(INTERIMS).max(4)) {
                        interim(&samples);
                    }
                }
            }
            tick();
            Ok(())
        });
        let mut samples = samples.into_inner().expect("no holder panics");
        samples.sort_by_key(|sample| sample.seed.0.wrapping_sub(first));
        outcome.map(|()| samples)
    }
}

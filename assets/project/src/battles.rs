//! Battles on a project's maps: starting one, and what many say about a location.

use std::collections::BTreeMap;

use loftworks_mapgen::{Generator, Request};
use loftworks_sim::{Battle, Ending, Outcome, Reason, Setup, SetupError, Team};
use loftworks_voxel::{Cell, Map, Seed};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Catalogue, Error, Kind};

/// What came of AI battles on many of a location's maps.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BattleSurvey {
    /// The mission type's name.
    pub mission: String,
    /// How many were fought: one for each seed that gave a map.
    pub battles: u64,
    /// How many the attackers won.
    pub attackers: u64,
    /// How many the defenders won.
    pub defenders: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many ran to the turn limit.
    pub out_of_time: u64,
    /// The mean of their full rounds.
    pub mean_rounds: f64,
    /// The most full rounds, and the first seed that took so many.
    pub longest: Option<(u16, Seed)>,
    /// For each section, the cells where units went down, as they lie in its file.
    pub deaths: BTreeMap<String, Vec<Cell>>,
}

impl BattleSurvey {
    /// The sections in which units went down, with the cells, from the most to the fewest.
    pub fn deadliest(&self) -> Vec<(&String, &Vec<Cell>)> {
        let mut sections: Vec<_> = self.deaths.iter().collect();
        sections.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        sections
    }
}

struct FinishedBattle {
    seed: Seed,
    ending: Ending,
    rounds: u16,
    deaths: Vec<(String, Cell)>,
}

impl Catalogue {
    /// Sets a mission up on a map, under the project's rules.
    pub fn battle(&self, map: Map, setup: &Setup) -> Result<Battle, Error> {
        Ok(Battle::new(map, self.rulebook(), &self.current_setup(setup)?)?)
    }

    /// The next mission of an operation, with the survivors of the last.
    pub fn next_mission(&self, last: &Battle, map: Map, setup: &Setup) -> Result<Battle, Error> {
        Ok(last.next_mission(map, self.rulebook(), &self.current_setup(setup)?)?)
    }

    /// The same with earlier names replaced by present ones.
    fn current_setup(&self, setup: &Setup) -> Result<Setup, Error> {
        let mut setup = setup.clone();
        let names = [
            (Kind::Mission, &mut setup.mission),
            (Kind::Faction, &mut setup.attackers),
            (Kind::Faction, &mut setup.defenders),
        ];
        for (kind, name) in names {
            if let Some(name) = name {
                *name = self.current_name(kind, name)?.to_owned();
            }
        }
        Ok(setup)
    }

    /// Has the AI fight on `count` maps on all cores, with seeds counting up from the request's, and calls
    /// `progress` after each. If the request is cancelled, the survey covers the battles that were finished.
    pub fn survey_battles(
        &self,
        location: &str,
        (request, count): (&Request, u64),
        setup: &Setup,
        progress: impl Fn() + Sync,
    ) -> Result<BattleSurvey, Error> {
        let generator = self.mission_location(location, setup.mission.as_deref())?;
        let setup = self.current_setup(setup)?;
        let fight = |number: u64| {
            if request.cancel.is_cancelled() {
                return None;
            }
            let mut request = request.clone();
            request.seed.0 = request.seed.0.wrapping_add(number);
            let mut setup = setup.clone();
            setup.seed = request.seed;
            let battle = Battle::new(generator.run(&request).ok()?.map, self.rulebook(), &setup);
            let fought = battle.map(|battle| FinishedBattle::new(battle, &generator, setup.seed));
            progress();
            fought.transpose()
        };
        let fought = (0..count).into_par_iter().filter_map(fight).collect::<Result<Vec<_>, SetupError>>()?;

        let count = |test: &dyn Fn(&Ending) -> bool| fought.iter().filter(|one| test(&one.ending)).count() as u64;
        let mut deaths: BTreeMap<String, Vec<Cell>> = BTreeMap::new();
        for (section, cell) in fought.iter().flat_map(|one| &one.deaths) {
            deaths.entry(section.clone()).or_default().push(*cell);
        }
        Ok(BattleSurvey {
            mission: setup.mission.as_deref().or(self.rulebook().first_mission()).unwrap_or_default().to_owned(),
            battles: fought.len() as u64,
            attackers: count(&|ending| ending.winner == Some(Team::Attackers)),
            defenders: count(&|ending| ending.winner == Some(Team::Defenders)),
            draws: count(&|ending| ending.winner.is_none()),
            out_of_time: count(&|ending| ending.reason == Reason::TurnLimit),
            mean_rounds: fought.iter().map(|one| f64::from(one.rounds)).sum::<f64>() / fought.len().max(1) as f64,
            longest: fought.iter().rev().map(|one| (one.rounds, one.seed)).max_by_key(|&(rounds, _)| rounds),
            deaths,
        })
    }
}

impl FinishedBattle {
    fn new(mut battle: Battle, generator: &Generator, seed: Seed) -> Option<Self> {
        battle.play_by_ai();
        let state = battle.state();
        let history = battle.history();
        let mut deaths = Vec::new();
        for (index, frame) in history.frames().iter().enumerate() {
            for outcome in &frame.outcomes {
                if let Outcome::Downed { unit } = *outcome
                    && let Some(unit) = history.unit_at(unit, index)
                    && let Some((placement, cell)) = generator.source_of(state.map(), unit.cell)
                {
                    deaths.push((placement.section.clone(), cell));
                }
            }
        }
        Some(Self { seed, ending: state.game().ending?, rounds: state.full_rounds(), deaths })
    }
}

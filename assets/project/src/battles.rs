//! Battles on a project's maps: starting one, and what many say about a location.

use std::collections::BTreeMap;

use loftworks_mapgen::Request;
use loftworks_sim::{Battle, Ending, Reason, Setup, Team};
use loftworks_voxel::{Cell, Map, Seed};
use serde::Serialize;

use crate::survey::{Sample, SurveyRequest};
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

impl Catalogue {
    /// Sets a mission up on a map, under the project's rules.
    pub fn battle(&self, map: Map, setup: &Setup) -> Result<Battle, Error> {
        let setup = self.setup_on(&map, setup)?;
        Ok(Battle::new(map, self.rulebook(), &setup)?)
    }

    /// The next mission of an operation, with the survivors of the last.
    pub fn next_mission(&self, last: &Battle, map: Map, setup: &Setup) -> Result<Battle, Error> {
        let setup = self.setup_on(&map, setup)?;
        Ok(last.next_mission(map, self.rulebook(), &setup)?)
    }

    /// The same with the number of defenders that the map's location gives, unless it names defenders of its own.
    fn setup_on(&self, map: &Map, setup: &Setup) -> Result<Setup, Error> {
        let mut setup = self.current_setup(setup)?;
        if setup.defenders.is_none()
            && let Some(origin) = &map.origin
        {
            setup.defender_count =
                setup.defender_count.or(self.defender_count(&origin.location, self.mission_of(&setup)));
        }
        Ok(setup)
    }

    pub(crate) fn defender_count(&self, location: &str, mission: &str) -> Option<u16> {
        let mut counts = self.written_location(location).ok()?.defenders.iter();
        counts
            .find(|(name, _)| self.current_name(Kind::Mission, name).is_ok_and(|name| name == mission))
            .map(|(_, &count)| count)
    }

    pub(crate) fn mission_of<'a>(&'a self, setup: &'a Setup) -> &'a str {
        let named = setup.mission.as_deref().map(|name| self.current_name(Kind::Mission, name).unwrap_or(name));
        named.or(self.rulebook().first_mission()).unwrap_or_default()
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
        let asked = SurveyRequest {
            location: location.into(),
            request: request.clone(),
            seeds: count,
            setup: setup.clone(),
            fights: true,
        };
        let samples = self.samples(&asked, 0, &progress, &|_| ())?;
        Ok(BattleSurvey::of(self.mission_of(setup), &samples))
    }
}

impl BattleSurvey {
    pub(crate) fn of(mission: &str, samples: &[Sample]) -> Self {
        let fought = || samples.iter().filter_map(|sample| Some((sample.battle.as_ref()?, sample.seed)));
        let count = |test: &dyn Fn(&Ending) -> bool| fought().filter(|(battle, _)| test(&battle.ending)).count() as u64;
        let mut deaths: BTreeMap<String, Vec<Cell>> = BTreeMap::new();
        for (name, section) in
            samples.iter().flat_map(|sample| &sample.sections).filter(|(_, section)| !section.deaths.is_empty())
        {
            deaths.entry(name.clone()).or_default().extend(&section.deaths);
        }
        Self {
            mission: mission.to_owned(),
            battles: fought().count() as u64,
            attackers: count(&|ending| ending.winner == Some(Team::Attackers)),
            defenders: count(&|ending| ending.winner == Some(Team::Defenders)),
            draws: count(&|ending| ending.winner.is_none()),
            out_of_time: count(&|ending| ending.reason == Reason::TurnLimit),
            mean_rounds: fought().map(|(battle, _)| f64::from(battle.rounds)).sum::<f64>()
                / fought().count().max(1) as f64,
            longest: fought().rev().map(|(battle, seed)| (battle.rounds, seed)).max_by_key(|&(rounds, _)| rounds),
            deaths,
        }
    }
}

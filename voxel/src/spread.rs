//! Where many rounds of one weapon would end, with nothing harmed.

use crate::ray::{Ratio, first_obstacle};
use crate::{Body, Cell, FinerShapes, Map, Place, Point, Seed, Weapon};

/// Where one round would end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// What stops it first or, if nothing does, where it passes the point aimed at.
    pub end: Point,
    /// Whether it strikes the target or, if there is none or the weapon is thrown, ends within a cell of the aim.
    pub hits: bool,
    /// The part in the way of a miss.
    pub obstacle: Option<Place>,
}

impl Map {
    /// Tries a weapon's spread so many times, always with the same dice.
    pub fn spread(&self, weapon: &Weapon, line: [Point; 2], target: Option<Body>, rounds: usize) -> Vec<Trial> {
        self.spread_among(None, weapon, line, target, rounds)
    }

    /// The same, with fired rounds meeting other shapes than the parts' own.
    #[doc(hidden)]
    pub fn spread_among(
        &self,
        finer: Option<&dyn FinerShapes>,
        weapon: &Weapon,
        [from, aim]: [Point; 2],
        target: Option<Body>,
        rounds: usize,
    ) -> Vec<Trial> {
        let mut dice = Seed(0).dice("spread");
        let mut trials = Vec::new();
        for _ in 0..rounds {
            let towards = weapon.stray(from, aim, &mut dice);
            let mut trial = if weapon.thrown {
                let flight = self.throw(from, weapon.within_range(from, towards));
                Trial { end: flight.rest, hits: false, obstacle: flight.struck }
            } else {
                self.try_round(finer, weapon, from, towards, target)
            };
            if weapon.thrown || target.is_none() {
                trial.hits = trial.end.distance(aim) <= Cell::UNITS.x.into();
            }
            if trial.hits {
                trial.obstacle = None;
            }
            trials.push(trial);
        }
        trials
    }

    /// A fired round, which hits only if the target stops it.
    fn try_round(
        &self,
        finer: Option<&dyn FinerShapes>,
        weapon: &Weapon,
        from: Point,
        towards: Point,
        target: Option<Body>,
    ) -> Trial {
        let (line, spent) = weapon.line_of_flight(from, towards);
        let entry = target.map(|body| self.body_box(body)).and_then(|(corner, extent)| line.crossing(corner, extent));
        let entry = entry.map(|(time, _)| time).filter(|&time| time > Ratio::ZERO && time <= spent);
        let passing = Ratio::new(from.distance(towards), from.distance(line.to).max(1)).min(spent);
        let limit = entry.unwrap_or(passing);
        match first_obstacle(self, finer, line) {
            Some((place, time)) if time <= limit => {
                Trial { end: line.point_at(time), hits: false, obstacle: Some(place) }
            }
            _ => Trial { end: line.point_at(limit), hits: entry.is_some(), obstacle: None },
        }
    }
}

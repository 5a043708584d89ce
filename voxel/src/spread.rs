//! Where many rounds of one weapon would end, with nothing harmed.

use crate::ray::Ratio;
use crate::{Body, Cell, Map, Medium, Place, Point, Seed, Walker, Weapon};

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
    pub fn spread(&self, weapon: &Weapon, [from, aim]: [Point; 2], target: Option<Body>, rounds: usize) -> Vec<Trial> {
        let mut dice = Seed(0).dice("spread");
        let is_near = |end: Point| end.distance(aim) <= Cell::UNITS.x.into();
        let trial = |_| {
            let towards = weapon.stray(from, aim, &mut dice);
            let (end, obstacle, hits) = if weapon.thrown {
                let flight = self.throw(from, weapon.within_range(from, towards));
                (flight.rest, flight.struck, is_near(flight.rest))
            } else {
                let (end, obstacle, strikes) = self.try_round(weapon, [from, towards], target);
                (end, obstacle, if target.is_some() { strikes } else { is_near(end) })
            };
            Trial { end, hits, obstacle: obstacle.filter(|_| !hits) }
        };
        (0..rounds).map(trial).collect()
    }

    /// Where a fired round ends, the part that stops it, and whether the target does.
    fn try_round(
        &self,
        weapon: &Weapon,
        [from, towards]: [Point; 2],
        target: Option<Body>,
    ) -> (Point, Option<Place>, bool) {
        let (line, spent) = weapon.line_of_flight(from, towards);
        let entry = target.map(|body| self.body_box(body)).and_then(|(corner, extent)| line.crossing(corner, extent));
        let entry = entry.map(|(time, _)| time).filter(|&time| time > Ratio::ZERO && time <= spent);
        let passing = Ratio::new(from.distance(towards), from.distance(line.to).max(1)).min(spent);
        let limit = entry.unwrap_or(passing);
        match Walker::Fastest.walk::<true>(self, Medium::Shot, line).filter(|touch| touch.time <= limit) {
            Some(touch) => (line.point_at(touch.time), self.owner(touch.voxel, Medium::Shot), false),
            None => (line.point_at(limit), None, entry.is_some()),
        }
    }
}

//! Where many rounds of one weapon would end, with nothing harmed.

use crate::{Body, Cell, Map, Place, Point, Seed, Weapon};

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
        let trial = |_| {
            let towards = weapon.stray(from, aim, &mut dice);
            let (end, obstacle) = if weapon.thrown {
                let flight = self.throw(from, weapon.within_range(from, towards));
                (flight.rest, flight.struck)
            } else {
                let farthest = weapon.within_range(from, towards);
                self.trace(from, farthest).map_or((farthest, None), |hit| (hit.point, Some(hit.place())))
            };
            // A round that is still flying goes on through the depth of a body.
            let beyond = if obstacle.is_none() && end == towards { end + (end - from) } else { end };
            let hits = match target.filter(|_| !weapon.thrown) {
                Some(body) => self.crosses_body(from, beyond, body),
                None => end.distance(aim) <= Cell::UNITS.x.into(),
            };
            Trial { end, hits, obstacle: obstacle.filter(|_| !hits) }
        };
        (0..rounds).map(trial).collect()
    }
}

//! The arc of a thrown thing.

use glam::{I64Vec3, IVec3};

use crate::{Cell, Map, Place, Point, Voxel};

const CHORDS: i64 = 16;
/// How far an arc rises above the straight line, in hundredths of its length: tried flattest first.
const LOFTS: [i64; 5] = [12, 4, 25, 45, 70];

/// Where a thrown thing goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flight {
    /// The corners of its path, ending where it comes to rest.
    pub path: Vec<Point>,
    /// Where it comes to rest.
    pub rest: Point,
    /// The part that it struck on the way.
    pub struck: Option<Place>,
}

impl Map {
    /// Throws on the first of several arcs that is clear. If none is, the thing strikes what is in the way
    /// of the one that gets nearest, and drops. It never leaves the map.
    pub fn throw(&self, from: Point, to: Point) -> Flight {
        let far_corner = self.size().vector() * Cell::UNITS - 1;
        let [from, to] =
            [from, to].map(|point| Point::from(point.vector().clamp(IVec3::ONE, far_corner.with_z(2 * far_corner.z))));
        let flights = LOFTS.map(|loft| self.fly(from, to, from.distance(to) * loft / 100));
        // A clear arc comes before any that strikes something.
        let miss = |flight: &Flight| if flight.struck.is_some() { Some(flight.rest.distance(to)) } else { None };
        flights.into_iter().min_by_key(miss).expect("there are several lofts")
    }

    fn fly(&self, from: Point, to: Point, loft: i64) -> Flight {
        let mut path = vec![from];
        let mut struck = None;
        for chord in 1..=CHORDS {
            let rise = I64Vec3::Z * (4 * loft * chord * (CHORDS - chord) / (CHORDS * CHORDS));
            let start = path[path.len() - 1];
            let end = Point::from((from.wide() + (to.wide() - from.wide()) * chord / CHORDS + rise).as_ivec3());
            if let Some(hit) = self.trace(start, end) {
                // A chord that starts on the surface has no open air to back into, but the one before has.
                if hit.point == start && chord > 1 {
                    path.pop();
                }
                path.push(short_of(path[path.len() - 1], hit.point));
                struck = Some(hit.place());
                break;
            }
            path.push(end);
        }
        let last = path[path.len() - 1];
        let ground = Point::new(last.x, last.y, 0);
        let rest = short_of(last, self.trace(last, ground).map_or(ground, |hit| hit.point));
        path.push(rest);
        Flight { path, rest, struck }
    }
}

/// A point just before `end` on the way from `start`, so that it lies in open air and not on the surface.
pub(crate) fn short_of(start: Point, end: Point) -> Point {
    let length = start.distance(end);
    let clearance = i64::from(Voxel::UNITS.x) / 4;
    if length <= clearance { start } else { end + ((start.wide() - end.wide()) * clearance / length).as_ivec3() }
}

//! Who sees whom, how much of a target shows, and where there is cover.

use crate::geometry::Area;
use crate::ray::Occluders;
use crate::{Body, Cell, Direction, Hit, Map, Medium, Point, Stance};

/// Where the eyes are among [`Map::body_points`].
const EYES: usize = 1;

/// How much of a body can be reached from a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    open: u8,
    aim: Option<Point>,
}

impl Exposure {
    /// The share of the body's points that are open, from 0 to 100.
    pub fn percent(self) -> u32 {
        u32::from(self.open) * 100 / Body::POINTS as u32
    }

    /// The most central point that is open.
    pub fn aim(self) -> Option<Point> {
        self.aim
    }
}

/// Whether one unit can shoot another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LineOfFire<'map> {
    /// Neither sees the other.
    Unseen,
    /// They see each other, but everything from the muzzle is stopped; this stops the shot at the chest.
    SeenButNoShot(Hit<'map>),
    /// This much of the target is open to the muzzle.
    Clear(Exposure),
}

/// What shelters a cell from one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    /// Nothing.
    None,
    /// Something up to the waist.
    Half,
    /// Something up to the eyes.
    Full,
}

impl Map {
    /// Whether a ray from either one's eyes reaches the other's body. Facing and range are not considered.
    pub fn sees(&self, one: Body, other: Body) -> bool {
        let one = self.body_points(one);
        let other = self.body_points(other);
        either_sees(&mut Occluders::new(self, Medium::Sight, [one[EYES], other[EYES]]), &one, &other)
    }

    /// Every cell within `radius` on the ground plan where a unit in `stance` could stand and be seen.
    pub fn viewshed(&self, observer: Body, radius: u16, stance: Stance) -> Vec<Cell> {
        let points = self.body_points(observer);
        let mut occluders = Occluders::new(self, Medium::Sight, [points[EYES]; 2]);
        let is_seen = |cell: &Cell| either_sees(&mut occluders, &points, &self.body_points(Body::new(*cell, stance)));
        self.footings_near(observer.cell, radius).filter(is_seen).collect()
    }

    /// Every cell within `radius` on the ground plan where a unit can stand.
    pub fn footings_near(&self, centre: Cell, radius: u16) -> impl Iterator<Item = Cell> {
        let radius = i32::from(radius).min(2 * crate::Size::MAX_SIDE);
        let cells = Area::around(self.size(), centre, centre, radius).cells();
        cells.filter(move |&cell| cell.plan_distance_squared(centre) <= radius * radius && self.can_stand(cell))
    }

    /// How much of a body rays from a point can reach.
    pub fn exposure(&self, medium: Medium, from: Point, target: Body) -> Exposure {
        let mut exposure = Exposure { open: 0, aim: None };
        for point in self.body_points(target) {
            if !self.blocked(medium, from, point) {
                exposure.open += 1;
                exposure.aim = exposure.aim.or(Some(point));
            }
        }
        exposure
    }

    /// Whether a unit sees another, and has a shot at it.
    pub fn line_of_fire(&self, shooter: Body, target: Body) -> LineOfFire<'_> {
        if !self.sees(shooter, target) {
            return LineOfFire::Unseen;
        }
        let muzzle = self.muzzle(shooter);
        let exposure = self.exposure(Medium::Shot, muzzle, target);
        match self.trace(muzzle, self.chest(target)) {
            Some(hit) if exposure.aim.is_none() => LineOfFire::SeenButNoShot(hit),
            _ => LineOfFire::Clear(exposure),
        }
    }

    /// What stops level shots at a unit standing in this cell, as far out as the far side of the next one.
    pub fn cover(&self, cell: Cell, direction: Direction) -> Cover {
        let reach = direction.offset() * (Cell::UNITS.x * 3 / 2);
        let [chest, head, hips, ..] = self.body_points(Body::standing(cell));
        let sheltered = |point: Point| self.blocked(Medium::Shot, point, point + reach);
        if !sheltered(hips) {
            Cover::None
        } else if sheltered(chest) && sheltered(head) {
            Cover::Full
        } else {
            Cover::Half
        }
    }
}

fn either_sees(occluders: &mut Occluders<'_>, one: &[Point; Body::POINTS], other: &[Point; Body::POINTS]) -> bool {
    let eyes = one[EYES];
    let other_eyes = other[EYES];
    let mut open = |from: Point, to: &Point| !occluders.blocked(from, *to);
    // The ray from eyes to eyes is the same both ways.
    other.iter().any(|point| open(eyes, point)) || one.iter().any(|point| *point != eyes && open(other_eyes, point))
}

//! Who sees whom, how much of a target shows, and where there is cover.

use fearless_simd::{Level, dispatch};

use crate::body::Standpoint;
use crate::geometry::Area;
use crate::ray::{Occluders, Sightlines, TargetPlace, trace_sight};
use crate::{Body, Cell, Direction, Hit, Map, Medium, Point, Stance};

/// How many cells the box round a blocker may grow: for one pair of bodies, and for the many of a viewshed.
const PAIR_REACH: i32 = 1;
const VIEWSHED_REACH: i32 = 6;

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
        let here = self.standpoint(one.cell);
        let there = self.standpoint(other.cell);
        if !self.blocked(Medium::Sight, here.eyes(one.stance), there.eyes(other.stance)) {
            return true;
        }
        dispatch!(Level::new(), simd => {
            let lines = Sightlines::new(simd, here.points(one.stance), other.stance.points());
            let mut occluders = Occluders::EMPTY;
            occluders.is_any_clear(simd, &lines, place_of(there), |from, to| trace_sight(self, from, to, PAIR_REACH))
        })
    }

    /// Every cell within `radius` on the ground plan where a unit in `stance` could stand and be seen.
    pub fn viewshed(&self, observer: Body, radius: u16, stance: Stance) -> Vec<Cell> {
        let here = self.standpoint(observer.cell);
        let eyes = here.eyes(observer.stance);
        let cells: Vec<Cell> = self.footings_near(observer.cell, radius).collect();
        let standpoints: Vec<Standpoint> = cells.iter().map(|&cell| self.standpoint(cell)).collect();
        // Most cells that are seen are seen eye to eye, so those rays go first, as one batch.
        let rays: Vec<[Point; 2]> = standpoints.iter().map(|there| [eyes, there.eyes(stance)]).collect();
        let mut blocked = vec![false; rays.len()];
        self.find_blocked(Medium::Sight, &rays, &mut blocked);

        let trace = |from, to| trace_sight(self, from, to, VIEWSHED_REACH);
        let mut seen = Vec::with_capacity(cells.len());
        dispatch!(Level::new(), simd => {
            let lines = Sightlines::new(simd, here.points(observer.stance), stance.points());
            let mut occluders = Occluders::EMPTY;
            for ((cell, there), is_blocked) in cells.into_iter().zip(standpoints).zip(blocked) {
                if !is_blocked || occluders.is_any_clear(simd, &lines, place_of(there), trace) {
                    seen.push(cell);
                }
            }
        });
        seen
    }

    /// Every cell within `radius` on the ground plan where a unit can stand.
    pub fn footings_near(&self, centre: Cell, radius: u16) -> impl Iterator<Item = Cell> {
        let radius = i32::from(radius).min(2 * crate::Size::MAX_SIDE);
        let area = Area::around(self.size(), centre, centre, radius);
        let mut cells = Vec::new();
        for y in area.corner.y..area.corner.y + area.size.depth() {
            for x in area.corner.x..area.corner.x + area.size.width() {
                if Cell::new(x, y, 0).plan_distance_squared(centre) <= radius * radius {
                    let mut levels = self.footing_levels(x, y);
                    while levels != 0 {
                        cells.push(Cell::new(x, y, levels.trailing_zeros() as i32));
                        levels &= levels - 1;
                    }
                }
            }
        }
        cells.into_iter()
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

#[inline(always)]
fn place_of(standpoint: Standpoint) -> TargetPlace {
    TargetPlace { offset: standpoint.feet.vector(), ceiling: standpoint.ceiling }
}

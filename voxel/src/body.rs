//! Where a unit's eyes, muzzle and body are.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::ray::Segment;
use crate::{Cell, Map, Medium, Point, Shape, Voxel};

/// How a unit holds itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stance {
    /// Eyes at 21 of a level's 24 art voxels.
    #[default]
    Standing,
    /// Eyes at 15.
    Kneeling,
}

/// Heights above a unit's feet, in art voxels. None lies on the boundary of two shape layers.
struct BodyHeights {
    crown: i32,
    eyes: i32,
    muzzle: i32,
    shoulders: i32,
    chest: i32,
    hips: i32,
}

impl Stance {
    const fn heights(self) -> BodyHeights {
        match self {
            Self::Standing => BodyHeights { crown: 23, eyes: 21, muzzle: 19, shoulders: 17, chest: 15, hips: 9 },
            Self::Kneeling => BodyHeights { crown: 17, eyes: 15, muzzle: 14, shoulders: 13, chest: 11, hips: 7 },
        }
    }

    /// [`Map::body_points`], from the feet and with no ceiling.
    pub(crate) const fn points(self) -> [IVec3; Body::POINTS] {
        const fn at(east: i32, south: i32, up: i32) -> IVec3 {
            IVec3::new(3 * east * Cell::ART_VOXEL, 3 * south * Cell::ART_VOXEL, up * Cell::ART_VOXEL)
        }
        let BodyHeights { eyes, shoulders, chest, hips, .. } = self.heights();
        [
            at(0, 0, chest),
            at(0, 0, eyes),
            at(0, 0, hips),
            at(-1, -1, shoulders),
            at(1, 1, shoulders),
            at(1, -1, shoulders),
            at(-1, 1, shoulders),
            at(-1, -1, hips),
            at(1, 1, hips),
            at(1, -1, hips),
            at(-1, 1, hips),
        ]
    }
}

/// A unit as the terrain knows it: the middle 2x2 voxels of a cell, up to its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Where it stands.
    pub cell: Cell,
    /// How it stands.
    pub stance: Stance,
}

impl Body {
    /// How many points of a body are tried when looking or aiming at it.
    pub const POINTS: usize = 11;

    /// A body in this stance.
    pub const fn new(cell: Cell, stance: Stance) -> Self {
        Self { cell, stance }
    }

    /// A standing body.
    pub const fn standing(cell: Cell) -> Self {
        Self::new(cell, Stance::Standing)
    }
}

impl Map {
    /// Where a body sees from.
    pub fn eyes(&self, body: Body) -> Point {
        self.standpoint(body.cell).eyes(body.stance)
    }

    /// Where a body shoots from.
    pub fn muzzle(&self, body: Body) -> Point {
        self.standpoint(body.cell).above(body.stance.heights().muzzle)
    }

    /// The middle of a body's chest, the first thing to aim at.
    pub fn chest(&self, body: Body) -> Point {
        self.standpoint(body.cell).above(body.stance.heights().chest)
    }

    /// The points at which a body can be seen and hit: chest, head and hips, then the corners of shoulders and hips.
    pub fn body_points(&self, body: Body) -> [Point; Body::POINTS] {
        self.standpoint(body.cell).points(body.stance).map(Point::from)
    }

    /// Where to aim a throw so that it lands in a cell: just above whatever a unit would stand on.
    pub fn landing_point(&self, cell: Cell) -> Point {
        self.standpoint(cell).above(Voxel::UNITS.z / Cell::ART_VOXEL + 1)
    }

    /// Whether a ray touches a body, whatever the terrain in between.
    pub fn crosses_body(&self, from: Point, to: Point, body: Body) -> bool {
        let (corner, extent) = self.body_box(body);
        Segment { from, to }.crossing(corner, extent).is_some()
    }

    /// The box that stops shots, as its corner and extent.
    pub(crate) fn body_box(&self, body: Body) -> (Point, IVec3) {
        let standpoint = self.standpoint(body.cell);
        let feet = standpoint.above(0);
        let crown = standpoint.above(body.stance.heights().crown);
        let half = Voxel::UNITS.with_z(0);
        (feet + -half, (2 * half).with_z(crown.z - feet.z))
    }

    #[inline(always)]
    pub(crate) fn standpoint(&self, cell: Cell) -> Standpoint {
        let height = self.standing_height(cell);
        let is_roof = |medium: &Medium| !(self.solids(*medium).shape(cell.above()) & Shape::layer(0)).is_empty();
        let is_roofed = height > 0 && Medium::ALL.iter().any(is_roof);
        let ceiling = if is_roofed { cell.point_at(Cell::HEIGHT - 1).z } else { i32::MAX };
        Standpoint { feet: cell.point_at(height), ceiling }
    }
}

/// Where a unit in a cell stands.
#[derive(Clone, Copy)]
pub(crate) struct Standpoint {
    pub feet: Point,
    /// No point of its body is higher, so that a unit on a stair does not look through the floor above.
    pub ceiling: i32,
}

impl Standpoint {
    #[inline]
    pub fn eyes(self, stance: Stance) -> Point {
        self.above(stance.heights().eyes)
    }

    /// As [`Map::body_points`].
    #[inline]
    pub fn points(self, stance: Stance) -> [IVec3; Body::POINTS] {
        stance.points().map(|offset| self.offset(offset).vector())
    }

    /// The point that is some art voxels above the feet.
    #[inline]
    fn above(self, height: i32) -> Point {
        self.offset(IVec3::new(0, 0, height * Cell::ART_VOXEL))
    }

    #[inline]
    fn offset(self, offset: IVec3) -> Point {
        let point = self.feet + offset;
        Point { z: point.z.min(self.ceiling), ..point }
    }
}

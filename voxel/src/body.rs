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
        self.point_of(body.cell)(body.stance.heights().eyes)
    }

    /// Where a body shoots from.
    pub fn muzzle(&self, body: Body) -> Point {
        self.point_of(body.cell)(body.stance.heights().muzzle)
    }

    /// The middle of a body's chest, the first thing to aim at.
    pub fn chest(&self, body: Body) -> Point {
        self.point_of(body.cell)(body.stance.heights().chest)
    }

    /// The points at which a body can be seen and hit: chest, head and hips, then the corners of shoulders and hips.
    pub fn body_points(&self, body: Body) -> [Point; Body::POINTS] {
        const SIDE: i32 = 3 * Cell::ART_VOXEL;
        let heights = body.stance.heights();
        let at = self.point_of(body.cell);
        let mut points = [at(heights.chest); Body::POINTS];
        points[1] = at(heights.eyes);
        points[2] = at(heights.hips);
        for (index, (x, y)) in [(-SIDE, -SIDE), (SIDE, SIDE), (SIDE, -SIDE), (-SIDE, SIDE)].into_iter().enumerate() {
            points[3 + index] = at(heights.shoulders) + IVec3::new(x, y, 0);
            points[7 + index] = at(heights.hips) + IVec3::new(x, y, 0);
        }
        points
    }

    /// Where to aim a throw so that it lands in a cell: just above whatever a unit would stand on.
    pub fn landing_point(&self, cell: Cell) -> Point {
        self.point_of(cell)(Voxel::UNITS.z / Cell::ART_VOXEL + 1)
    }

    /// Whether a ray touches a body, whatever the terrain in between.
    pub fn crosses_body(&self, from: Point, to: Point, body: Body) -> bool {
        let (corner, extent) = self.body_box(body);
        Segment { from, to }.crossing(corner, extent).is_some()
    }

    /// The box that stops shots, as its corner and extent.
    pub(crate) fn body_box(&self, body: Body) -> (Point, IVec3) {
        let at = self.point_of(body.cell);
        let half = Voxel::UNITS.with_z(0);
        (at(0) + -half, (2 * half).with_z(at(body.stance.heights().crown).z - at(0).z))
    }

    /// Turns a height above the feet of a unit in this cell into a point, kept below any ceiling.
    fn point_of(&self, cell: Cell) -> impl Fn(i32) -> Point + use<> {
        let feet = self.standing_height(cell);
        let roofed = || {
            Medium::ALL.iter().any(|&medium| !(self.solids(medium).shape(cell.above()) & Shape::layer(0)).is_empty())
        };
        let headroom = if feet > 0 && roofed() { Cell::HEIGHT - 1 } else { i32::MAX };
        move |height| cell.point_at((feet + height).min(headroom))
    }
}

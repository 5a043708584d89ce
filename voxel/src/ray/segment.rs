//! Exact arithmetic along a segment.

use std::cmp::Ordering;

use glam::{I64Vec3, IVec3};

use crate::{Point, Voxel};

/// A fraction of the way along a segment, compared by cross products.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    numerator: i64,
    /// Always above 0.
    denominator: i64,
}

impl Ratio {
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };
    pub const ONE: Self = Self { numerator: 1, denominator: 1 };

    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self { numerator: numerator * denominator.signum(), denominator: denominator.abs() }
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// `start + self * length` as a fraction.
    pub fn along(self, start: i64, length: i64) -> (i128, i128) {
        let denominator = i128::from(self.denominator);
        (i128::from(start) * denominator + i128::from(length) * i128::from(self.numerator), denominator)
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| i128::from(a.numerator) * i128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ratio {}

/// A segment meeting a solid voxel. The least is the first hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Touch {
    pub time: Ratio,
    pub voxel: Voxel,
}

/// The line between two points, without the points themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn direction(self) -> I64Vec3 {
        self.to.wide() - self.from.wide()
    }

    /// The nearest world unit to a point of the segment.
    pub fn point_at(self, time: Ratio) -> Point {
        let from = self.from.wide();
        let direction = self.direction();
        Point::from([0, 1, 2].map(|axis| {
            let (numerator, denominator) = time.along(from[axis], direction[axis]);
            (2 * numerator + denominator).div_euclid(2 * denominator) as i32
        }))
    }

    /// When the segment enters and leaves a closed box, if it touches it.
    pub fn crossing(self, corner: Point, extent: IVec3) -> Option<(Ratio, Ratio)> {
        let low = corner.wide() - self.from.wide();
        let high = low + extent.as_i64vec3();
        let direction = self.direction();
        let mut enter = Ratio::ZERO;
        let mut leave = Ratio::ONE;
        for axis in 0..3 {
            if direction[axis] != 0 {
                let (near, far) = if direction[axis] > 0 { (low, high) } else { (high, low) };
                enter = enter.max(Ratio::new(near[axis], direction[axis]));
                leave = leave.min(Ratio::new(far[axis], direction[axis]));
            } else if low[axis] > 0 || high[axis] < 0 {
                return None;
            }
        }
        if self.from != self.to && enter <= leave && enter < Ratio::ONE && leave > Ratio::ZERO {
            Some((enter, leave))
        } else {
            None
        }
    }
}

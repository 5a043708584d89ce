//! The eight ways to turn and mirror anything on the ground plan.

use glam::{IVec2, IVec3};
use serde::{Deserialize, Serialize};

use crate::{Direction, Shape, Side, Slot};

/// 0 to 3 are clockwise quarter turns seen from above; 4 to 7 mirror x first and then turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Orient(u8);

impl Orient {
    /// No change.
    pub const IDENTITY: Self = Self(0);
    /// All eight, by number.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Mirrors x if asked, then turns clockwise.
    pub const fn new(quarters: u8, mirrored: bool) -> Self {
        Self(if mirrored { quarters % 4 + 4 } else { quarters % 4 })
    }

    /// A turn with no mirror.
    pub const fn turn(quarters: u8) -> Self {
        Self::new(quarters, false)
    }

    /// The turn that takes one side to another.
    pub const fn between(from: Side, to: Side) -> Self {
        Self::turn(4 + to as u8 - from as u8)
    }

    /// Its number, 0 to 7.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The clockwise quarter turns that follow any mirroring.
    pub const fn quarters(self) -> u8 {
        self.0 % 4
    }

    /// Whether it mirrors.
    pub const fn mirrored(self) -> bool {
        self.0 >= 4
    }

    /// This orientation followed by another.
    pub const fn then(self, next: Self) -> Self {
        let first = if next.mirrored() { 4 - self.quarters() } else { self.quarters() };
        Self::new(first + next.quarters(), self.mirrored() != next.mirrored())
    }

    /// The orientation that undoes this one.
    pub const fn inverse(self) -> Self {
        if self.mirrored() { self } else { Self::turn(4 - self.0) }
    }

    /// Where a direction points afterwards.
    pub const fn vector(self, vector: IVec3) -> IVec3 {
        let IVec3 { x, y, z } = vector;
        let x = if self.mirrored() { -x } else { x };
        match self.quarters() {
            0 => IVec3::new(x, y, z),
            1 => IVec3::new(-y, x, z),
            2 => IVec3::new(-x, -y, z),
            _ => IVec3::new(y, -x, z),
        }
    }

    /// A rectangle's width and depth afterwards.
    pub const fn extent(self, extent: IVec2) -> IVec2 {
        if self.0 % 2 == 1 { IVec2::new(extent.y, extent.x) } else { extent }
    }

    /// Where a point of a rectangle lies afterwards, measured from the new north-west corner.
    pub fn point(self, point: IVec3, extent: IVec2) -> IVec3 {
        self.vector(point) - self.vector(extent.extend(0)).min(IVec3::ZERO)
    }

    /// Where one cell, module or voxel of a grid lies afterwards.
    pub fn square(self, square: IVec3, extent: IVec2) -> IVec3 {
        self.point(square, extent - 1)
    }

    /// Where a side lies afterwards.
    pub const fn side(self, side: Side) -> Side {
        let flips = self.mirrored() && matches!(side, Side::East | Side::West);
        side.turned(self.quarters() + if flips { 2 } else { 0 })
    }

    /// Which way something faces afterwards.
    pub const fn direction(self, direction: Direction) -> Direction {
        let eighths = if self.mirrored() { 8 - direction as usize } else { direction as usize };
        Direction::ALL[(eighths + 2 * self.quarters() as usize) % 8]
    }

    /// Where a slot lies afterwards.
    pub const fn slot(self, slot: Slot) -> Slot {
        match slot.side() {
            Some(side) => self.side(side).slot(),
            None => slot,
        }
    }

    /// A shape afterwards.
    pub fn shape(self, shape: Shape) -> Shape {
        shape.voxels().map(|voxel| self.square(voxel, IVec2::splat(4))).collect()
    }
}

impl TryFrom<u8> for Orient {
    type Error = String;
    fn try_from(number: u8) -> Result<Self, String> {
        if number < 8 { Ok(Self(number)) } else { Err(format!("an orientation is 0 to 7, not {number}")) }
    }
}

impl From<Orient> for u8 {
    fn from(orient: Orient) -> Self {
        orient.0
    }
}

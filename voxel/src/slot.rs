//! The sides and six slots of a cell, and the eight directions out of it.

use std::fmt;
use std::str::FromStr;

use glam::IVec3;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::Cell;

/// An edge of a cell, a section or a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the compass points")]
pub enum Side {
    North,
    East,
    South,
    West,
}

impl Side {
    /// The same way, among all eight.
    #[doc(hidden)]
    pub const fn direction(self) -> Direction {
        Direction::ALL[2 * self as usize]
    }

    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The side that many quarter turns clockwise.
    pub const fn turned(self, quarters: u8) -> Self {
        Self::ALL[(self as usize + quarters as usize) % 4]
    }

    /// The side across from this one.
    pub const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// One cell's step this way.
    pub const fn offset(self) -> IVec3 {
        [IVec3::NEG_Y, IVec3::X, IVec3::Y, IVec3::NEG_X][self as usize]
    }

    /// The wall slot on this side.
    pub const fn slot(self) -> Slot {
        Slot::ALL[self as usize + 1]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slot().fmt(f)
    }
}

/// Where in its cell a part is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "a floor, four walls and an object")]
pub enum Slot {
    Floor,
    North,
    East,
    South,
    West,
    Object,
}

impl Slot {
    /// In storage order.
    pub const ALL: [Self; 6] = [Self::Floor, Self::North, Self::East, Self::South, Self::West, Self::Object];

    /// The side, if this is a wall slot.
    pub const fn side(self) -> Option<Side> {
        match self {
            Self::Floor | Self::Object => None,
            wall => Some(Side::ALL[wall as usize - 1]),
        }
    }

    /// The name used in files.
    pub const fn name(self) -> &'static str {
        ["floor", "north", "east", "south", "west", "object"][self as usize]
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Slot {
    type Err = serde::de::value::Error;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// One slot of one cell: the address of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The cell.
    pub cell: Cell,
    /// The slot in it.
    pub slot: Slot,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.cell, self.slot)
    }
}

/// A way to face or step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the compass points")]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// One cell's step this way.
    pub const fn offset(self) -> IVec3 {
        let (x, y) = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize];
        IVec3::new(x, y, 0)
    }

    /// The name used in files.
    pub const fn name(self) -> &'static str {
        ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"][self as usize]
    }

    /// The nearest direction to an offset on the ground plan; none for straight up or down.
    pub fn towards(offset: IVec3) -> Option<Self> {
        let offset = offset.as_i64vec3();
        // 12/29 is close to the tangent of a sixteenth of a turn.
        let part = |own: i64, other: i64| if 29 * own.abs() > 12 * other.abs() { own.signum() as i32 } else { 0 };
        let step = IVec3::new(part(offset.x, offset.y), part(offset.y, offset.x), 0);
        Self::ALL.into_iter().find(|direction| direction.offset() == step)
    }

    /// The side that it points through, unless it is a diagonal.
    pub fn side(self) -> Option<Side> {
        Side::ALL.into_iter().find(|side| side.offset() == self.offset())
    }

    /// The eighths of a turn to another direction, the short way round.
    pub fn eighths_to(self, other: Self) -> u32 {
        let clockwise = (8 + other as u32 - self as u32) % 8;
        clockwise.min(8 - clockwise)
    }
}

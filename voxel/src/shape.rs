//! The 4x4x4 voxels with which a tile stops shots and sight.

use std::ops::{BitAnd, BitOr, Not};

use glam::IVec3;
use serde::{Deserialize, Serialize};

/// Sixty-four voxels; bit `x + 4y + 16z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shape(u64);

/// Why a text grid is not a shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ShapeError {
    line: usize,
    message: String,
}

impl ShapeError {
    /// The line of the grid that is wrong, from 0.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl Shape {
    /// No voxels.
    pub const EMPTY: Self = Self(0);
    /// Every voxel.
    pub const FULL: Self = Self(u64::MAX);

    /// The shape with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Its bits.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// One whole layer, 0 (lowest) to 3.
    pub const fn layer(z: i32) -> Self {
        Self(0xffff << (16 * (z & 3)))
    }

    /// Whether no voxel is solid.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many voxels are solid.
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether a voxel (0 to 3 on each axis) is solid. Those outside the cell are not.
    pub const fn contains(self, voxel: IVec3) -> bool {
        self.0 & bit(voxel) != 0
    }

    /// The shape with one voxel changed.
    pub const fn with(self, voxel: IVec3, solid: bool) -> Self {
        Self(if solid { self.0 | bit(voxel) } else { self.0 & !bit(voxel) })
    }

    /// The solid voxels, lowest layer first.
    pub fn voxels(self) -> impl Iterator<Item = IVec3> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            if rest == 0 {
                return None;
            }
            let index = rest.trailing_zeros() as i32;
            rest &= rest - 1;
            Some(IVec3::new(index & 3, (index >> 2) & 3, index >> 4))
        })
    }

    /// Reads four rows (north to south) of four layers side by side (lowest first): `#` is solid, `.` is not.
    pub fn from_grid(grid: &str) -> Result<Self, ShapeError> {
        let rows: Vec<_> = grid.lines().enumerate().filter(|(_, row)| !row.trim().is_empty()).collect();
        if rows.len() != 4 {
            return Err(ShapeError { line: 0, message: format!("a shape has 4 rows, but this has {}", rows.len()) });
        }
        let mut shape = Self::EMPTY;
        for (y, (line, row)) in (0..).zip(rows) {
            let error = |message| ShapeError { line, message };
            let marks: Vec<char> = row.chars().filter(|mark| !mark.is_whitespace()).collect();
            if marks.len() != 16 {
                return Err(error(format!(
                    "a shape's row has 4 groups of 4 voxels, but this has {} voxels",
                    marks.len()
                )));
            }
            for (index, mark) in (0..).zip(marks) {
                if !matches!(mark, '#' | '.') {
                    return Err(error(format!("`{mark}` is not a voxel: write `#` for solid and `.` for empty")));
                }
                shape = shape.with(IVec3::new(index % 4, y, index / 4), mark == '#');
            }
        }
        Ok(shape)
    }

    /// The text that [`Shape::from_grid`] reads.
    pub fn to_grid(self) -> String {
        let run = |y, z| (0..4).map(|x| if self.contains(IVec3::new(x, y, z)) { '#' } else { '.' }).collect::<String>();
        (0..4).map(|y| [0, 1, 2, 3].map(|z| run(y, z)).join(" ") + "\n").collect()
    }
}

const fn bit(voxel: IVec3) -> u64 {
    if (voxel.x | voxel.y | voxel.z) & !3 == 0 { 1 << (voxel.x + 4 * voxel.y + 16 * voxel.z) } else { 0 }
}

impl FromIterator<IVec3> for Shape {
    fn from_iter<I: IntoIterator<Item = IVec3>>(voxels: I) -> Self {
        voxels.into_iter().fold(Self::EMPTY, |shape, voxel| shape.with(voxel, true))
    }
}

impl BitOr for Shape {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Shape {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Shape {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl TryFrom<String> for Shape {
    type Error = String;
    fn try_from(hex: String) -> Result<Self, String> {
        u64::from_str_radix(&hex, 16)
            .map(Self)
            .map_err(|_| format!("a shape is up to 16 hexadecimal digits, not `{hex}`"))
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> Self {
        format!("{:016x}", shape.0)
    }
}

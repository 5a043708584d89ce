//! The three grids of the world (cells, voxels, world units) and the size of a map.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use glam::{DVec3, I64Vec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::{Place, Side, Slot};

macro_rules! grid_position {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(from = "[i32; 3]", into = "[i32; 3]")]
        pub struct $name {
            /// Upwards. It comes first so that positions sort by level.
            pub z: i32,
            /// Southwards.
            pub y: i32,
            /// Eastwards.
            pub x: i32,
        }

        impl $name {
            /// The position with these coordinates.
            pub const fn new(x: i32, y: i32, z: i32) -> Self {
                Self { z, y, x }
            }

            /// The coordinates as a vector.
            pub const fn vector(self) -> IVec3 {
                IVec3::new(self.x, self.y, self.z)
            }
        }

        impl From<IVec3> for $name {
            fn from(vector: IVec3) -> Self {
                Self::new(vector.x, vector.y, vector.z)
            }
        }

        impl From<[i32; 3]> for $name {
            fn from([x, y, z]: [i32; 3]) -> Self {
                Self::new(x, y, z)
            }
        }

        impl From<$name> for [i32; 3] {
            fn from(position: $name) -> Self {
                [position.x, position.y, position.z]
            }
        }

        impl Add<IVec3> for $name {
            type Output = Self;
            fn add(self, offset: IVec3) -> Self {
                (self.vector() + offset).into()
            }
        }

        impl Sub for $name {
            type Output = IVec3;
            fn sub(self, other: Self) -> IVec3 {
                self.vector() - other.vector()
            }
        }
    };
}

grid_position! {
    /// One square of one level.
    Cell
}
grid_position! {
    /// One of a cell's 4x4x4 line-of-fire voxels, counted across the whole map.
    Voxel
}
grid_position! {
    /// A position in world units.
    Point
}

impl Cell {
    /// A cell's extent in world units.
    pub const UNITS: IVec3 = IVec3::new(256, 256, 384);
    /// A cell's height in art voxels, the unit of tile and eye heights.
    pub const HEIGHT: i32 = 24;
    /// World units along each edge of an art voxel.
    pub const ART_VOXEL: i32 = 16;

    /// One of this cell's slots.
    pub const fn at(self, slot: Slot) -> Place {
        Place { cell: self, slot }
    }

    /// The neighbour across an edge.
    pub fn beside(self, side: Side) -> Self {
        self + side.offset()
    }

    /// The cell one level up.
    pub const fn above(self) -> Self {
        Self::new(self.x, self.y, self.z + 1)
    }

    /// The cell one level down.
    pub const fn below(self) -> Self {
        Self::new(self.x, self.y, self.z - 1)
    }

    /// The lowest north-west corner.
    pub fn corner(self) -> Point {
        (self.vector() * Self::UNITS).into()
    }

    /// The point over the cell's middle, `height` art voxels above its bottom.
    pub fn point_at(self, height: i32) -> Point {
        self.corner() + IVec3::new(Self::UNITS.x / 2, Self::UNITS.y / 2, height * Self::ART_VOXEL)
    }

    /// The square of the distance on the ground plan, in cells. It stops at `i32::MAX`.
    pub fn plan_distance_squared(self, other: Self) -> i32 {
        let offset = self.vector().saturating_sub(other.vector());
        offset.x.saturating_mul(offset.x).saturating_add(offset.y.saturating_mul(offset.y))
    }
}

impl Voxel {
    /// A voxel's extent in world units.
    pub const UNITS: IVec3 = IVec3::new(64, 64, 96);

    /// The voxel at `local` (0 to 3 on each axis) in a cell.
    pub fn in_cell(cell: Cell, local: IVec3) -> Self {
        (cell.vector() * 4 + local).into()
    }

    /// The cell that holds it.
    pub const fn cell(self) -> Cell {
        Cell::new(self.x >> 2, self.y >> 2, self.z >> 2)
    }

    /// Its position in its cell, 0 to 3 on each axis.
    pub fn local(self) -> IVec3 {
        self.vector() & 3
    }

    /// The lowest north-west corner.
    pub fn corner(self) -> Point {
        (self.vector() * Self::UNITS).into()
    }

    /// The middle.
    pub fn centre(self) -> Point {
        self.corner() + Self::UNITS / 2
    }
}

/// Why text or numbers are not a position.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PointError {
    /// There are more or fewer than three numbers.
    #[error("a position is three numbers, X,Y,Z, but this has {0}")]
    Count(usize),
    /// A coordinate is not a finite number.
    #[error("`{0}` is not a number")]
    NotANumber(String),
    /// A coordinate is past [`Point::MAX_CELLS`].
    #[error("{0} is more than {max} cells from the origin", max = Point::MAX_CELLS)]
    TooFar(f64),
}

impl Point {
    /// How far from the origin a position given in cells may be.
    pub const MAX_CELLS: f64 = 2_000_000.0;

    /// The nearest point to a position given in cells.
    pub fn from_cells(cells: [f64; 3]) -> Result<Self, PointError> {
        for value in cells {
            if !value.is_finite() {
                return Err(PointError::NotANumber(value.to_string()));
            } else if value.abs() > Self::MAX_CELLS {
                return Err(PointError::TooFar(value));
            }
        }
        Ok((DVec3::from(cells) * Cell::UNITS.as_dvec3()).round().as_ivec3().into())
    }

    /// The nearest point to three coordinates in cells, each written as a decimal.
    pub fn from_words(words: &[&str]) -> Result<Self, PointError> {
        let [x, y, z] = *words else { return Err(PointError::Count(words.len())) };
        let number = |word: &str| word.trim().parse().map_err(|_| PointError::NotANumber(word.trim().to_owned()));
        Self::from_cells([number(x)?, number(y)?, number(z)?])
    }

    /// The position in cells.
    pub fn in_cells(self) -> [f64; 3] {
        (self.vector().as_dvec3() / Cell::UNITS.as_dvec3()).into()
    }

    /// The cell that holds it.
    pub fn cell(self) -> Cell {
        self.vector().div_euclid(Cell::UNITS).into()
    }

    /// The voxel that holds it.
    pub fn voxel(self) -> Voxel {
        self.vector().div_euclid(Voxel::UNITS).into()
    }

    /// The distance in world units, rounded down.
    pub fn distance(self, other: Self) -> i64 {
        let squares = (self.wide() - other.wide()).to_array().map(|d| i128::from(d).pow(2));
        squares.iter().sum::<i128>().isqrt() as i64
    }

    pub(crate) fn wide(self) -> I64Vec3 {
        self.vector().as_i64vec3()
    }
}

impl FromStr for Point {
    type Err = PointError;
    fn from_str(text: &str) -> Result<Self, PointError> {
        Self::from_words(&text.split(',').collect::<Vec<_>>())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.in_cells();
        write!(f, "{x:.2},{y:.2},{z:.2}")
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.x, self.y, self.z)
    }
}

/// A map's extent in cells, always within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "[i64; 3]", into = "[i64; 3]")]
pub struct Size(IVec3);

/// A size that is empty or past the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a map cannot be {}x{}x{}: each side is 1 to {} cells, with 1 to {} levels and at most {} cells in all",
    .0[0], .0[1], .0[2], Size::MAX_SIDE, Size::MAX_LEVELS, Size::MAX_CELLS
)]
pub struct SizeError([i64; 3]);

impl Size {
    /// The most cells along a side.
    pub const MAX_SIDE: i32 = 1024;
    /// The most levels.
    pub const MAX_LEVELS: i32 = 32;
    /// The most cells in all.
    pub const MAX_CELLS: usize = 1 << 24;

    /// Checks a size against the limits.
    pub fn new(width: i32, depth: i32, levels: i32) -> Result<Self, SizeError> {
        [width, depth, levels].map(i64::from).try_into()
    }

    /// Cells from west to east.
    pub const fn width(self) -> i32 {
        self.0.x
    }

    /// Cells from north to south.
    pub const fn depth(self) -> i32 {
        self.0.y
    }

    /// Levels.
    pub const fn levels(self) -> i32 {
        self.0.z
    }

    /// Width, depth and levels.
    pub const fn vector(self) -> IVec3 {
        self.0
    }

    /// Whether a cell is on the map.
    pub const fn contains(self, cell: Cell) -> bool {
        (cell.x as u32) < self.0.x as u32 && (cell.y as u32) < self.0.y as u32 && (cell.z as u32) < self.0.z as u32
    }

    /// Every cell, column by column.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        Area::whole(self).cells()
    }

    #[doc(hidden)]
    pub const fn volume(self) -> usize {
        (self.0.x * self.0.y * self.0.z) as usize
    }

    /// Where a cell's data is stored. A column's levels lie together.
    #[doc(hidden)]
    pub const fn index(self, cell: Cell) -> Option<usize> {
        if self.contains(cell) { Some(((cell.y * self.0.x + cell.x) * self.0.z + cell.z) as usize) } else { None }
    }
}

impl TryFrom<[i64; 3]> for Size {
    type Error = SizeError;
    fn try_from(extent @ [width, depth, levels]: [i64; 3]) -> Result<Self, SizeError> {
        let sides = 1..=i64::from(Self::MAX_SIDE);
        let fits = sides.contains(&width)
            && sides.contains(&depth)
            && (1..=i64::from(Self::MAX_LEVELS)).contains(&levels)
            && width * depth * levels <= Self::MAX_CELLS as i64;
        if fits { Ok(Self(I64Vec3::from(extent).as_ivec3())) } else { Err(SizeError(extent)) }
    }
}

impl From<Size> for [i64; 3] {
    fn from(size: Size) -> Self {
        size.0.as_i64vec3().into()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.0.x, self.0.y, self.0.z)
    }
}

/// A block of whole columns of a map, for work whose cost must not grow with the map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub corner: IVec3,
    pub size: Size,
}

impl Area {
    pub fn whole(size: Size) -> Self {
        Self { corner: IVec3::ZERO, size }
    }

    /// The columns of the map within `margin` of those from `low` to `high`; never empty.
    pub fn around(map: Size, low: Cell, high: Cell, margin: i32) -> Self {
        let clip = |corner: IVec3| corner.clamp(IVec3::ZERO, map.0 - 1);
        let corner = clip(low.vector().saturating_sub(IVec3::splat(margin))).with_z(0);
        let last = clip(high.vector().saturating_add(IVec3::splat(margin)));
        Self { corner, size: Size((last - corner + 1).with_z(map.levels())) }
    }

    pub fn volume(self) -> usize {
        self.size.volume()
    }

    pub fn index(self, cell: Cell) -> Option<usize> {
        self.size.index(cell.vector().wrapping_sub(self.corner).into())
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let extent = self.size.0;
        (0..extent.y).flat_map(move |y| {
            (0..extent.x).flat_map(move |x| (0..extent.z).map(move |z| Cell::new(x, y, z) + self.corner))
        })
    }
}

//! How tall a level is drawn.

use crate::sheet::CELL_WIDTHS;
use crate::{ArtError, Model, Sprite};

/// The pixels by which each level rises above the last, where a cell is drawn 256 wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelHeight(u16);

impl Default for LevelHeight {
    fn default() -> Self {
        Self::USUAL
    }
}

impl LevelHeight {
    /// Three quarters of a cell's width, at which art voxels are not stretched.
    pub const USUAL: Self = Self(192);
    /// The width of a cell at the sharpest zoom.
    pub const CELL_WIDTH: i32 = Sprite::SIZE.x * Sprite::MAX_ZOOM as i32;

    /// That of art which draws a level so high and a cell so wide.
    pub fn new(height: i32, cell_width: i32) -> Result<Self, ArtError> {
        if !CELL_WIDTHS.contains(&cell_width) {
            return Err(ArtError::CellWidth(cell_width));
        }
        if height < cell_width / 4 || height > cell_width * 2 {
            return Err(ArtError::LevelHeight { height, cell_width });
        }
        Ok(Self((height * Self::CELL_WIDTH / cell_width) as u16))
    }

    /// In pixels, where a cell is drawn so wide.
    pub fn at_width(self, cell_width: i32) -> i32 {
        (i32::from(self.0) * cell_width + Self::CELL_WIDTH / 2) / Self::CELL_WIDTH
    }

    /// In whole pixels at a zoom. It is rounded down, so that stacked sprites overlap and never part.
    pub fn rise(self, zoom: i32) -> i32 {
        i32::from(self.0) * zoom / i32::from(Sprite::MAX_ZOOM)
    }

    /// How many times its usual height an art voxel is drawn at a zoom.
    pub fn stretch(self, zoom: i32) -> f32 {
        self.rise(zoom) as f32 / (Model::SIZE.z * zoom) as f32
    }

    /// How far a full cell reaches above its 32x40 frame, in pixels at zoom 1.
    pub fn headroom(self) -> i32 {
        (i32::from(self.0.div_ceil(Sprite::MAX_ZOOM.into())) - Model::SIZE.z).max(0)
    }
}

//! How sprites lie on a sheet.

use glam::IVec2;
use loftworks_assets::{Cut, Error, Sheet, Sprite};
use loftworks_voxel::Slot;
use toml_edit::{Array, Value};

use super::{ArtFile, ImportError};

pub(super) const MAX_SPRITES: i32 = 4096;

/// How sprites lie on a sheet, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slicing {
    /// Each sprite's width and height.
    pub size: IVec2,
    /// The gap at the sheet's left and top.
    pub margin: i32,
    /// The gap between sprites.
    pub spacing: i32,
    /// The point of a sprite that lies on the middle of the cell's floor, if it does not stand on its bottom edge.
    pub anchor: Option<IVec2>,
    /// How wide a cell is drawn, if not as wide as a sprite.
    pub cell_width: Option<i32>,
    /// The slot of every tile, or none to judge each by its outline.
    pub slot: Option<Slot>,
    /// How many sprites in a row, 1 to 4, show one tile, each a quarter turn clockwise from the last.
    pub facings: u8,
}

impl Default for Slicing {
    fn default() -> Self {
        Self { size: Sprite::SIZE, margin: 0, spacing: 0, anchor: None, cell_width: None, slot: None, facings: 1 }
    }
}

impl Slicing {
    /// How each sprite is cut and stood on its cell.
    #[doc(hidden)]
    pub fn cut(&self) -> Cut {
        let mut cut = Cut::new(self.size, self.cell_width.unwrap_or(self.size.x));
        cut.anchor = self.anchor.unwrap_or(cut.anchor);
        cut
    }

    /// How many columns and rows of whole sprites a sheet of this size holds.
    pub fn grid(&self, sheet: IVec2) -> Result<IVec2, Error> {
        self.cut().check()?;
        if !(1..=4).contains(&self.facings) {
            return Err(ImportError::Facings(self.facings).into());
        }
        let gaps = 0..=Sheet::MAX_SIDE as i32;
        if !gaps.contains(&self.margin) || !gaps.contains(&self.spacing) {
            return Err(ImportError::Gaps { limit: Sheet::MAX_SIDE }.into());
        }
        let grid = (sheet - self.margin + self.spacing).max(IVec2::ZERO) / (self.size + self.spacing);
        match grid.element_product() {
            0 => Err(ImportError::NoSprite { sheet, sprite: self.size }.into()),
            1..=MAX_SPRITES => Ok(grid),
            count => Err(ImportError::TooManySprites { count, limit: MAX_SPRITES }.into()),
        }
    }

    /// The top left pixel of the sprite in a column and row.
    pub fn corner(&self, position: IVec2) -> IVec2 {
        position * (self.size + self.spacing) + self.margin
    }
}

pub(super) fn pair(pair: IVec2) -> Value {
    Array::from_iter(pair.to_array().map(i64::from)).into()
}

impl ArtFile {
    /// The file as a picture.
    #[doc(hidden)]
    pub fn sheet(&self) -> Result<Sheet, Error> {
        Sheet::from_png(&self.bytes).map_err(|error| self.error(error))
    }
}

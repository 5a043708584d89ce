//! Why a picture or a MagicaVoxel file cannot be used.

use glam::IVec2;

use crate::Sheet;

/// Why a picture or a MagicaVoxel file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum ArtError {
    #[error("this is not a readable PNG picture: {0}")]
    BadPng(String),
    #[error("the picture is {width}x{height}, and the limit is {} a side", Sheet::MAX_SIDE)]
    SheetTooLarge { width: u32, height: u32 },
    #[error("a cell is 8 to 512 pixels wide, not {0}")]
    CellWidth(i32),
    #[error("a sprite is 1 to {most} pixels a side at this cell width, not {}x{}", size.x, size.y)]
    SpriteSize { size: IVec2, most: i32 },
    #[error("an anchor is from -{most} to {} at this cell width, not {},{}", 2 * most, anchor.x, anchor.y)]
    Anchor { anchor: IVec2, most: i32 },
    #[error("the {}x{} sprite at {},{} runs off its sheet, which is {}x{}", size.x, size.y, at.x, at.y, sheet.x, sheet.y)]
    OffSheet { at: IVec2, size: IVec2, sheet: IVec2 },
    #[error("this is not a readable MagicaVoxel file: {0}")]
    BadVox(String),
    #[error("the limit is {objects} objects and {voxels} voxels")]
    VoxTooLarge { objects: usize, voxels: usize },
    #[error("a level is {} to {} pixels high at this cell width, not {height}", cell_width / 4, cell_width * 2)]
    LevelHeight { height: i32, cell_width: i32 },
}

//! Why a file of art makes no tiles.

use glam::IVec2;

#[derive(Debug, thiserror::Error)]
pub(super) enum ImportError {
    #[error(
        "`{name}` is no name for it: use up to {limit} letters, digits, `_` and `-`, and no name of a Windows device"
    )]
    BadName { name: String, limit: usize },
    #[error("the project has a different {file}: choose another name, or ask to replace it")]
    NameTaken { file: String },
    #[error("a tile has 1 to 4 facings, not {0}")]
    Facings(u8),
    #[error("the margin and the spacing are 0 to {limit} pixels")]
    Gaps { limit: u32 },
    #[error("a sheet of {}x{} holds no {}x{} sprite", sheet.x, sheet.y, sprite.x, sprite.y)]
    NoSprite { sheet: IVec2, sprite: IVec2 },
    #[error("that makes {count} sprites, and the limit is {limit}")]
    TooManySprites { count: i32, limit: i32 },
    #[error("every sprite is blank: check the size, margin and spacing")]
    AllBlank,
    #[error("this {}x{} picture is too wide for one sprite, and has no even grid: give its sprites' size", .0.x, .0.y)]
    NoGrid(IVec2),
    #[error("it holds no PNG or Aseprite file")]
    NoPictures,
    #[error("that is more than the limit of {0} pictures")]
    TooManyPictures(usize),
    #[error("this is not a readable Aseprite file: {0}")]
    BadAseprite(String),
    #[error("it has no voxels")]
    NoVoxels,
    #[error("it has no voxels outside {}", skipped.join(" and "))]
    OnlySkippedVoxels { skipped: Vec<String> },
    #[error("it fills {count} cells, and the limit is {limit}")]
    TooManyCells { count: usize, limit: usize },
    #[error("the limit is {side} cells a side and {levels} high")]
    TooLarge { side: i32, levels: i32 },
}

impl From<ImportError> for loftworks_assets::Error {
    fn from(error: ImportError) -> Self {
        Self::Refused(error.to_string())
    }
}

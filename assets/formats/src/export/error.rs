//! Why a map cannot be exported.

use std::path::PathBuf;

use glam::IVec2;

#[derive(Debug, thiserror::Error)]
pub(super) enum ExportError {
    #[error("the sprites need a picture of at least {}x{}, and the limit is {limit} a side", size.x, size.y)]
    AtlasTooLarge { size: IVec2, limit: i32 },
    #[error("the sprites of so many tiles are past the limit at zoom {zoom}: the highest that fits is {highest}")]
    TooManyPixels { zoom: u8, highest: u8 },
    #[error("the project has {count} tiles to draw, and the limit is {limit}")]
    TooManyTiles { count: usize, limit: usize },
    #[error("the map has {count} voxels, and the limit is {limit}: export a smaller one")]
    TooManyVoxels { count: usize, limit: usize },
    #[error("the tiles' art has more faces than the limit of {limit}: export a map with fewer or plainer tiles")]
    TooManyFaces { limit: usize },
    #[error("a file of the export would be larger than the limit of {} MB: export a smaller map", limit >> 20)]
    FileTooLarge { limit: usize },
    #[error("the export cannot be encoded: {} has no name in Unicode", .0.display())]
    NameNotUnicode(PathBuf),
    #[error("the export cannot be encoded: {0}")]
    Encoding(#[from] std::io::Error),
}

impl From<ExportError> for loftworks_assets::Error {
    fn from(error: ExportError) -> Self {
        Self::Refused(error.to_string())
    }
}

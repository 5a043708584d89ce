//! Why one of the game's binary files cannot be read.

use super::Block;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FormatError {
    #[error("it is too short to give a size")]
    NoSize,
    #[error(transparent)]
    Size(#[from] loftworks_voxel::SizeError),
    #[error("it is {width}x{depth}, and a block's sides are multiples of {} up to {}", Block::MODULE, Block::MAX_SIDE)]
    BlockSides { width: i32, depth: i32 },
    #[error("it has {count} records, and a set needs from 1 to fewer than {limit}")]
    RecordCount { count: usize, limit: usize },
    #[error("it has {length} bytes, and the battlescape's palette ends at byte {end}")]
    ShortPalette { length: usize, end: usize },
    #[error("it is a picture with no palette of 256 colours")]
    NoColours,
    #[error("it holds no templates")]
    NoTemplates,
}

//! The limits of the game that a location can pass.

use std::fmt;

use super::sets::NUMBERS;
use crate::Error;
use crate::formats::{Block, FormatError, PackedSprites, RouteNode};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameLimit {
    #[error("`{location}` has modules of {module} cells, and the game's are always {}", Block::MODULE)]
    Module { location: String, module: i32 },
    #[error("the game fills a map and lands a craft with 10x10 blocks: add such a section that is on no line")]
    NoSmallSection,
    #[error("the section `{section}` cannot be a block: {cause}")]
    BlockSides { section: String, cause: FormatError },
    #[error(
        "`{block}` needs more than the game's {} nodes, or has one with over 5 links: remove some",
        RouteNode::MAX_NODES
    )]
    Nodes { block: String },
    #[error("`{set}` would have over the game's {NUMBERS} records or {NUMBERS} sprites: choose another set")]
    SetFull { set: String },
    #[error("the blocks of `{terrain}` would then hold records past the game's {NUMBERS}: choose a later set")]
    PushedOut { terrain: String },
    #[error("`{set}` has the game's {} sprites already: undo the new art of {tile}", PackedSprites::MAX)]
    SpritesInSet { set: String, tile: String },
    #[error(
        "`{terrain}` needs {count} new records, one for each way that a tile is turned, and of the game's 254 there is \
         room for {room}. {cuts}"
    )]
    PlacedRecords { terrain: String, count: usize, room: usize, cuts: SectionsToCut },
    #[error(
        "`{terrain}` needs {count} records for what breaks and what that leaves, and a set holds {NUMBERS} records and \
         {NUMBERS} sprites. Shorten destruction chains. {cuts}"
    )]
    BreakableRecords { terrain: String, count: usize, cuts: SectionsToCut },
}

impl From<GameLimit> for Error {
    fn from(limit: GameLimit) -> Self {
        Self::Limit(limit.to_string())
    }
}

/// Sections, each with the number of records that no other uses.
#[derive(Debug)]
pub(crate) struct SectionsToCut(pub Vec<(String, usize)>);

impl fmt::Display for SectionsToCut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("Use fewer tiles, or turn them fewer ways");
        }
        let cuts: Vec<String> = self.0.iter().map(|(section, records)| format!("{section} ({records})")).collect();
        write!(f, "Cut tiles or sections; these have the most records that no other uses: {}", cuts.join(", "))
    }
}

//! What stops an import or an export.

use std::fmt;
use std::path::PathBuf;

use loftworks_assets::words;
use serde::Serialize;

use crate::folders::{PALETTES, TEMPLATES};

/// What stops an import or an export.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum Error {
    #[error(transparent)]
    Project(#[from] loftworks_assets::Error),
    #[error("cannot read the mod folder {}: {cause}", folder.display())]
    Folder { folder: PathBuf, cause: std::io::Error },
    #[error("there is no terrain `{name}`; {help}")]
    NoTerrain { name: String, help: String },
    #[error("there is no {kind} `{name}`; {help}")]
    NoEntry { kind: &'static str, name: String, help: String },
    #[error(
        "`{terrain}` needs what none of the folders has. Give the folders that hold these, before the mod's own:{}",
        lines(lacks)
    )]
    Lacks { terrain: String, lacks: Vec<Lack> },
    #[error(transparent)]
    Ruleset(#[from] RulesetProblem),
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    /// The game could not load the export. The message says what to cut.
    #[error("{0}")]
    Limit(String),
}

impl Error {
    pub(crate) fn file(file: impl fmt::Display, cause: impl std::error::Error) -> Self {
        Self::File { file: file.to_string(), cause: cause.to_string() }
    }
}

/// The causes of an [`Error::File`] that do not lie in a file's bytes.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("it is missing")]
    Missing,
    #[error("it is a link out of the folders given: copy the file in, or give its folder too")]
    LinkOutside,
    #[error("it has neither {PALETTES} nor {}", TEMPLATES[1])]
    NoGameData,
    #[error("the export needs what was imported, and it has lost {}", words::listed(.0, 5))]
    OriginalsLost(Vec<String>),
    #[error("it makes no map")]
    NoMap,
    #[error(
        "two different blocks would be written to it, since the block that it was imported as is edited or turned in \
         two ways: make them the same, or put a copy of one section in the table"
    )]
    EditedTwice,
    #[error(
        "these are another mod's, or were changed since the last export: {}. Move them, or choose a new folder",
        words::listed(.0, 5)
    )]
    InTheWay(Vec<String>),
    #[error("it holds the export of another location, {0}: choose a new folder, or delete this one first")]
    AnotherExport(String),
    #[error("it is in format {0}, which a later version wrote")]
    LaterFormat(u32),
    #[error("nothing says which mod it came from. Export it as a mod of its own, or import the terrain again")]
    NoOrigin,
    #[error("it has no `{0}`, so it is not the mod that this came from")]
    AnotherMod(String),
    #[error(
        "these have changed since the import, so nothing was written: {}. Export your edits as a submod, or open the mod as it is now in a new project",
        words::listed(.0, 5)
    )]
    Clash(Vec<String>),
    #[error("it has the set {0} already")]
    HasSet(String),
    #[error("it stands for no record of the mod's")]
    NoRecord,
    #[error("it is a stand-in for the game's own set, so it cannot be changed: give the game's folder")]
    StandIn,
    #[error(
        "the locations `{}` and `{}` both have it, and change it in different ways: make them the same{}",
        locations[0],
        locations[1],
        if blocks.is_empty() { String::new() } else { format!(". Only one of their tables has {}", words::listed(blocks, 5)) }
    )]
    ChangedByTwo { locations: [String; 2], blocks: Vec<String> },
    #[error("it changes length, which renumbers the blocks of {}: take back the save that lengthened it or, if there was none, open those in this project", words::listed(.0, 5))]
    UsersNotOpen(Vec<String>),
    #[error("a new record would renumber the blocks of {}, which cannot be opened: choose another set", words::listed(.0, 5))]
    UsersOutOfReach(Vec<String>),
    #[error(
        "a new record would renumber the block {block}, which {terrain} lays too, with other sets: choose another set"
    )]
    BlockShared { block: String, terrain: String },
    #[error("it changes size, and the game would refuse it in {}: resize a duplicate instead, or open those here and see that the block has that size in each", words::listed(.0, 5))]
    SizeListedElsewhere(Vec<String>),
    #[error(
        "it has changed length since the import, so the blocks of {0} would be misread: take back the save that changed it, or start a new project"
    )]
    LengthChanged(String),
    #[error("its script gives blocks by their positions, which `{0}` has changed: remove the same blocks from both")]
    BlocksMoved(String),
    #[error("their records are of several sets, and each set has its own {0}: select those of one")]
    SeveralSets(&'static str),
    #[error("`{field}` is from {least} to {most}")]
    OutOfRange { field: &'static str, least: i32, most: i32 },
    #[error("the kind `route_node`, its fields and the table `node_rank` must keep their names: put them back")]
    NodeKindChanged,
    #[error("it has no backup: nothing has been saved into it")]
    NoBackup,
    #[error("`{0}` is not the name of a file inside the mod's folder")]
    NameOutside(String),
    #[error(
        "these have changed since the save, so nothing was restored: {}. The copies are in {copies}",
        words::listed(files, 5)
    )]
    ChangedSinceSave { files: Vec<String>, copies: String },
}

fn lines(lacks: &[Lack]) -> String {
    lacks.iter().map(|lack| format!("\n  {lack}")).collect()
}

/// Something wrong in a ruleset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
#[non_exhaustive]
pub struct RulesetProblem {
    /// The ruleset.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
}

/// A file or ruleset entry that a terrain needs, and that none of the folders has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lack {
    /// A file, such as `TERRAIN/ROADS.MCD`, or an entry, such as `map script FARM`.
    pub name: String,
    /// Where it usually comes from.
    pub usually_in: String,
    /// Whether the terrain opens without it, with a stand-in.
    pub has_stand_in: bool,
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let optional = if self.has_stand_in { "; optional" } else { "" };
        write!(f, "{} (usually in {}{optional})", self.name, self.usually_in)
    }
}

//! What stops an import or an export.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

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
    #[error(
        "`{terrain}` needs what none of the folders has. Give the folders that hold these, before the mod's own:{}",
        lines(lacks)
    )]
    Lacks { terrain: String, lacks: Vec<Lack> },
    #[error(transparent)]
    Ruleset(#[from] Fault),
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    /// The game could not load the export. The message says what to cut.
    #[error("{0}")]
    Limit(String),
}

impl Error {
    pub(crate) fn file(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::File { file: file.to_string(), cause: cause.to_string() }
    }
}

fn lines(lacks: &[Lack]) -> String {
    lacks.iter().map(|lack| format!("\n  {lack}")).collect()
}

/// A mistake in a ruleset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
#[non_exhaustive]
pub struct Fault {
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

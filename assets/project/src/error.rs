//! What can go wrong with a project or a file.

use std::path::{Path, PathBuf};

use loftworks_art::ArtError;
use loftworks_mapgen::Failure;
use loftworks_voxel::{Cell, Place, Size, SizeError, TilesetError};

use crate::spelling::suggest;
use crate::{Kind, Problem, Subject};

pub(crate) const NOT_TEXT: &str = "this is not UTF-8 text; if it is the right file, save it as UTF-8";
pub(crate) const CONFLICT: &str = "Git left a merge conflict here: keep one side, and delete the other with the lines that start with <<<, === and >>>";

/// What can go wrong with a project or a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its case")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: std::io::Error },
    #[error("{} is larger than the limit of {} MB", path.display(), limit >> 20)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{}:{line}: {NOT_TEXT}", path.display())]
    NotText { path: PathBuf, line: usize },
    #[error("{}: {cause}", path.display())]
    Map { path: PathBuf, cause: loftworks_voxel::MapError },
    #[error("{}: {cause}", path.display())]
    Battle { path: PathBuf, cause: loftworks_sim::BattleError },
    #[error("it was stopped")]
    Stopped,
    #[error("the battle cannot start: {0}")]
    Setup(#[from] loftworks_sim::SetupError),
    #[error("{}:{line}: {cause}", path.display())]
    Ray { path: PathBuf, line: usize, cause: String },
    #[error("{} is not a project: it has no loftworks.toml (start one with `loftworks new`)", .0.display())]
    NotAProject(PathBuf),
    #[error("{} is not empty: choose a new or empty folder, so that nothing is overwritten", .0.display())]
    Occupied(PathBuf),
    #[error("the project has no folder yet: save it to a new one")]
    NoFolder,
    #[error("{} was changed by another program, so nothing was saved", .0.display())]
    Clash(PathBuf),
    #[error("there is no {kind} `{name}`; {help}")]
    Unknown { kind: &'static str, name: String, help: String },
    #[error("{0}")]
    Refused(String),
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Problems(Vec<Problem>),
    #[error("{}:{line}: {CONFLICT}", path.display())]
    Conflict { path: PathBuf, line: usize },
    #[error("{} is a {found}, and not a {wanted}", path.display())]
    WrongFile { path: PathBuf, found: &'static str, wanted: &'static str },
    #[error("{} is read-only, so nothing was written", .0.display())]
    ReadOnly(PathBuf),
    #[error("the project's folder, {}, is gone or has lost its loftworks.toml", .0.display())]
    FolderGone(PathBuf),
    #[error("{} and {} would be one file: choose two names", .0.display(), .1.display())]
    OutputsClash(PathBuf, PathBuf),
    #[error("cannot write both {} and {}: the first would be the second's folder", .0.display(), .1.display())]
    OutputAsFolder(PathBuf, PathBuf),
    #[error("cannot write {}: {reason}, so choose another name", path.display())]
    OutputName { path: PathBuf, reason: String },
    #[error("that would overwrite {}: choose another name", .0.display())]
    OverwritesInput(PathBuf),
    /// An edit would cause this problem.
    #[error("{}", .0.message)]
    WouldBreak(Box<Problem>),
    #[error("{file}:{line} has a problem: mend it before editing that file here")]
    BrokenFile { file: String, line: usize },
    #[error("`{name}` cannot be the {}'s name: {reason}", kind.noun())]
    BadName { kind: Kind, name: String, reason: String },
    #[error("the {} `{}` already exists: choose another name", .0.kind.noun(), .0.name)]
    NameTaken(Subject),
    #[error("`{file}` cannot be a project's file: {reason}")]
    BadFileName { file: String, reason: String },
    #[error("{0} already exists: choose another name")]
    FileTaken(String),
    #[error("a project needs its loftworks.toml")]
    NeedsManifest,
    #[error("the {0} has been removed")]
    Removed(Subject),
    #[error("the {subject} has no `{}`", path.join("."))]
    NoSuchKey { subject: Subject, path: Vec<String> },
    #[error("cell {cell} is outside the {size} section")]
    OutsideSection { cell: Cell, size: Size },
    #[error("the part at {0} has no tile")]
    PartWithoutTile(Place),
    #[error("section `{0}` is past the limits of a map")]
    SectionTooLarge(String),
    #[error("no one section would mend this failure")]
    NoSectionWanted,
    #[doc(hidden)]
    #[error("`{name}` cannot be its name: {reason}")]
    BadPartName { name: String, reason: String },
    #[error("the project has no location with a weight above 0: add a file to `locations`")]
    NoLocation,
    #[error("the project has rules of its own, which the standard ones could clash with")]
    HasRules,
    #[error("the {0} has the name of a standard model: rename it first")]
    StandardModel(Subject),
    #[error("{}", .0.headline())]
    NoMap(Box<Failure>),
    #[error(transparent)]
    Art(#[from] ArtError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Tileset(#[from] TilesetError),
    #[error("this is no packed project that can be read: {0}")]
    BadPack(String),
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a String>) -> Self {
        Self::Unknown { kind, name: name.to_owned(), help: suggest(name, known.into_iter().map(String::as_str)) }
    }
}

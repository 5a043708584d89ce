//! What can go wrong with a project or a file.

use std::path::{Path, PathBuf};

use crate::Problem;

pub(crate) const NOT_TEXT: &str = "this is not UTF-8 text; if it is the right file, save it as UTF-8";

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
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a String>) -> Self {
        Self::Unknown {
            kind,
            name: name.to_owned(),
            help: crate::problem::suggest(name, known.into_iter().map(String::as_str)),
        }
    }
}

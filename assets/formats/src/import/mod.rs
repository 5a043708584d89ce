//! Turns a file of art into tiles.

mod sheet;
mod tiles;
mod vox;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loftworks_assets::{Edit, Error, Project, read_file};

pub use sheet::Slicing;

/// A PNG sheet or a `.vox` file that is on its way into a project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ArtFile {
    /// What its tiles' names start with, and its copy in `art` is called.
    pub name: String,
    /// Whether it takes the place of different art of that name. The tiles of that art stay, and show the new.
    pub replace: bool,
    path: PathBuf,
    bytes: Arc<[u8]>,
}

/// What an import would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// All of it, as one step to undo.
    pub edit: Edit,
    /// The project's file that the tiles show.
    pub file: String,
    /// The new tiles.
    pub tiles: Vec<String>,
    /// The new sections, each of which puts a cut model together again.
    pub sections: Vec<String>,
    /// What the file holds that makes no new tile.
    pub skipped: Vec<String>,
}

/// Letters, digits, `_` and `-`, as names in a project are.
fn plain_name(text: &str) -> String {
    let words = text.split(|mark: char| !mark.is_alphanumeric() && mark != '-').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").chars().take(20).collect()
}

impl ArtFile {
    /// Reads a file, and names it by its stem.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = plain_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { name, replace: false, path: path.to_owned(), bytes: read_file(path, Project::MAX_FILE)?.into() })
    }

    /// The file as it was read.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::Refused(format!("{}: {cause}", self.path.display()))
    }

    /// The project's name for it, and the edits that put it there. Art that the project already holds stays as it is.
    fn admit(&self, project: &Project, extension: &str) -> Result<(String, Vec<Edit>), Error> {
        if self.name.is_empty() || plain_name(&self.name).replace('_', "") != self.name.replace('_', "") {
            return Err(
                self.fault(format!("`{}` is no name for it: use up to 20 letters, digits, `_` and `-`", self.name))
            );
        }
        let is_same = |file: &&String| {
            file.starts_with("art/") && !file.contains(['=', '#']) && project.bytes(file) == Some(&self.bytes)
        };
        if let Some(file) = project.files().find(is_same) {
            return Ok((file.clone(), Vec::new()));
        }
        let file = format!("art/{}.{extension}", self.name);
        let add = Edit::AddFile { file: file.clone(), bytes: Arc::clone(&self.bytes) };
        match (project.bytes(&file), self.replace) {
            (None, _) => Ok((file, vec![add])),
            (Some(_), true) => Ok((file.clone(), vec![Edit::RemoveFile(file), add])),
            (Some(_), false) => {
                Err(self
                    .fault(format!("the project has a different {file}: choose another name, or ask to replace it")))
            }
        }
    }
}

//! Turns a file of art into tiles.

mod aseprite;
mod edges;
mod error;
mod family;
mod guess;
mod large_sprite;
mod pictures;
mod sheet;
mod sprite_tiles;
mod sprites;
mod tiles;
mod vox;
mod vox_changes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loftworks_assets::{Edit, Error, Project, read_file, words};

use self::error::ImportError;
pub use self::sheet::Slicing;
pub use self::sprites::{PlannedSprite, SpriteImport, SpriteOptions, SpriteUse};

/// Leaves room in a tile's name for an object's and a cell's.
const MAX_LETTERS: usize = 60;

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

/// How a file becomes tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutting {
    /// A tile for each sprite of a PNG sheet.
    Sheet(Slicing),
    /// Tiles for each visible object of a `.vox` file.
    VoxObjects,
    /// Tiles for a `.vox` file's scene as it stands.
    VoxScene,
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
    /// The new prefabs, each of which puts together again what is larger than a cell.
    pub prefabs: Vec<String>,
    /// The new sections, each of which holds the prefab of a cut model.
    pub sections: Vec<String>,
    /// What the file holds that makes no new tile.
    pub skipped: Vec<String>,
}

impl Import {
    /// Plans the tiles that the project does not have yet.
    pub fn new(project: &Project, art: &ArtFile, cutting: Cutting) -> Result<Self, Error> {
        match cutting {
            Cutting::Sheet(slicing) => SpriteImport::of_sheet(project, art, slicing)?.import(project),
            Cutting::VoxObjects | Cutting::VoxScene => Self::vox(project, art, cutting == Cutting::VoxScene),
        }
    }
}

/// Letters, digits, `_` and `-`, as names in a project are.
fn plain_name(text: &str) -> String {
    let words = text.split(|mark: char| !mark.is_alphanumeric() && mark != '-').filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    name[..name.floor_char_boundary(MAX_LETTERS)].to_owned()
}

impl ArtFile {
    /// Reads a file, and names it by its stem.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = plain_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { name, replace: false, path: path.to_owned(), bytes: read_file(path, Project::MAX_FILE)?.into() })
    }

    /// An error that names the file.
    fn error(&self, cause: impl std::error::Error) -> Error {
        Error::Refused(format!("{}: {cause}", self.path.display()))
    }

    /// The project's name for it, and the edits that put it there. Art that the project already holds stays as it is.
    fn copy_into(&self, project: &Project, extension: &str) -> Result<(String, Vec<Edit>), Error> {
        self.check_name(&self.name)?;
        self.copy_to(project, format!("art/{}.{extension}", self.name))
    }

    fn check_name(&self, name: &str) -> Result<(), Error> {
        let is_plain = (1..=MAX_LETTERS).contains(&name.len()) && name.chars().all(words::is_plain);
        if is_plain && !words::is_device(name) {
            return Ok(());
        }
        Err(self.error(ImportError::BadName { name: name.to_owned(), limit: MAX_LETTERS }))
    }

    fn copy_to(&self, project: &Project, wanted: String) -> Result<(String, Vec<Edit>), Error> {
        let file = project.files().find(|file| file.to_lowercase() == wanted.to_lowercase()).cloned().unwrap_or(wanted);
        let is_taken = project.bytes(&file).is_some();
        let is_same = |other: &&String| {
            let may_serve = if is_taken && self.replace {
                **other == file
            } else {
                other.starts_with("art/") && !other.contains(['=', '#'])
            };
            may_serve && project.bytes(other) == Some(&self.bytes)
        };
        if let Some(same) = project.files().find(is_same) {
            return Ok((same.clone(), Vec::new()));
        }
        let add = Edit::AddFile { file: file.clone(), bytes: Arc::clone(&self.bytes) };
        if !is_taken {
            Ok((file, vec![add]))
        } else if self.replace {
            Ok((file.clone(), vec![Edit::RemoveFile(file), add]))
        } else {
            Err(self.error(ImportError::NameTaken { file }))
        }
    }
}

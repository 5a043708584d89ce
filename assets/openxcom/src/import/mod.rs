//! A mod's terrains in a project.

mod contents;
pub(crate) mod files;
mod location;
mod open_mod;
mod sections;
mod shapes;
mod tiles;

use std::path::Path;

use loftworks_assets::Project;
use loftworks_mapgen::{Kit, Location};

pub use self::contents::{Contents, Outline, Terrain};
pub use self::open_mod::{OpenMod, Opening};
pub(crate) use self::sections::{BlockOrigin, SectionNames};
pub(crate) use self::tiles::{BARRIER, ImportedTile, RecordSprite, SetConverter};
use crate::folders::ORIGINALS;
use crate::notes::Notes;
use crate::source::TerrainFiles;
use crate::{Error, Note, Selection};

/// Lists some mod folders, of which the later overlay the earlier.
pub fn contents(folders: &[impl AsRef<Path>]) -> Result<Contents, Error> {
    OpenMod::read(folders)?.contents()
}

/// Every terrain in some mod folders, of which the later overlay the earlier. Those that are ready come first.
pub fn terrains(folders: &[impl AsRef<Path>]) -> Result<Vec<Terrain>, Error> {
    Ok(contents(folders)?.terrains)
}

/// A new project, not yet saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The terrain's tiles, sections and location, with the standard rules to play it by.
    pub project: Project,
    /// The location's name.
    pub location: String,
    /// What did not carry over, or is in doubt.
    pub notes: Vec<Note>,
}

/// A terrain in a project's terms. An export compares the project with this to find the edits.
#[derive(Debug)]
pub(crate) struct ConvertedTerrain {
    pub tiles: Vec<ImportedTile>,
    /// The sections, with tiles that have no shapes and none of the edits of their records.
    pub kit: Kit,
    /// For each row of the location's table.
    pub origins: Vec<BlockOrigin>,
    pub location: Location,
}

impl ConvertedTerrain {
    pub fn new(
        source: &TerrainFiles,
        selection: &Selection,
        section_names: &mut SectionNames,
        notes: &mut Notes,
    ) -> Self {
        let edition = source.edition;
        let mut tiles = Vec::new();
        let mut kit = Kit::default();
        for set in source.sets.values() {
            tiles.extend(SetConverter { edition, set, templates: Some(&source.templates) }.tiles(notes));
            for imported in
                (SetConverter { edition, set: &set.as_imported(), templates: None }).tiles(&mut Notes::default())
            {
                kit.add_tile(imported.tile);
            }
        }
        tiles.push(tiles::barrier());
        kit.add_tile(tiles::barrier().tile);
        let (table, origins) = sections::convert(source, &mut kit, section_names, notes).into_iter().unzip();
        Self { tiles, kit, origins, location: location::convert(source, table, selection.is_only_blocks) }
    }

    fn kit_with_shapes(&self) -> Kit {
        let mut kit = self.kit.clone();
        for imported in &self.tiles {
            kit.add_tile(imported.tile.clone());
        }
        kit
    }
}

/// Imports a terrain from mod folders, of which the later overlay the earlier.
pub fn import(folders: &[impl AsRef<Path>], terrain: &str) -> Result<Imported, Error> {
    import_selection(folders, &Selection::terrain(terrain))
}

/// Opens a terrain, a deployment or a vessel in a project that may have others of the mod's. An empty selection opens none.
/// With no project in the folder, it starts one there.
#[doc(hidden)]
pub fn import_into(folders: &[impl AsRef<Path>], selection: &Selection, folder: &Path) -> Result<Imported, Error> {
    let source = OpenMod::read(folders)?;
    let earlier = if folder.join(ORIGINALS).is_dir() && folder.join("loftworks.toml").is_file() {
        Some(Project::open(folder)?)
    } else {
        None
    };
    let is_new = earlier.is_none();
    let mut imported = Imported {
        project: earlier.map_or_else(|| source.new_project(), Ok)?,
        location: String::new(),
        notes: Vec::new(),
    };
    if selection.name().is_empty() {
        source.contents()?;
        imported.project.apply(&source.plan_move(&imported.project)?, None)?;
    } else {
        let Opening { edit, location, notes } = source.plan_opening(&imported.project, selection)?;
        imported.project.apply(&edit, None)?;
        imported.location = location;
        imported.notes = notes;
    }
    if is_new {
        imported.project.save_as(folder)?;
    } else {
        imported.project.save()?;
    }
    Ok(imported)
}

/// Imports a terrain, a deployment or a vessel. The location is named after it.
pub(crate) fn import_selection(folders: &[impl AsRef<Path>], selection: &Selection) -> Result<Imported, Error> {
    let source = OpenMod::read(folders)?;
    let mut project = source.new_project()?;
    let Opening { edit, location, notes } = source.plan_opening(&project, selection)?;
    project.apply(&edit, None)?;
    Ok(Imported { project: project.detached(), location, notes })
}

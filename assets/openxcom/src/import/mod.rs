//! A terrain as a project.

mod files;
mod location;
mod sections;
mod shapes;
mod tiles;

use std::path::Path;

use loftworks_assets::{Project, words};
use loftworks_mapgen::{Kit, Location};
use serde::Serialize;

pub(crate) use self::sections::BlockOrigin;
pub(crate) use self::tiles::{BARRIER, ImportedTile};
use crate::folders::ModFolders;
use crate::needs::{MasterMod, TerrainNeeds};
use crate::notes::Notes;
use crate::rules::{Ruleset, TERRAINS};
use crate::source::TerrainFiles;
use crate::{Error, Lack, Note, names};

/// One of a mod's terrains, and whether it can be imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Terrain {
    /// As the ruleset spells it.
    pub name: String,
    /// How many blocks it lists.
    pub blocks: usize,
    /// What it needs that none of the folders has.
    pub lacks: Vec<Lack>,
    /// A problem in its rules.
    pub fault: Option<String>,
}

impl Terrain {
    /// Whether it has all that it cannot do without.
    pub fn is_ready(&self) -> bool {
        self.fault.is_none() && self.lacks.iter().all(|lack| lack.has_stand_in)
    }

    /// One line on how ready it is.
    pub fn summary(&self) -> String {
        let needed: Vec<&str> =
            self.lacks.iter().filter(|lack| !lack.has_stand_in).map(|lack| lack.name.as_str()).collect();
        match (&self.fault, &needed[..]) {
            (Some(problem), _) => problem.clone(),
            (None, []) => format!("ready, with {}", words::counted(self.blocks, "block")),
            (None, _) => format!("lacks {}", words::listed(needed, 1)),
        }
    }
}

/// Every terrain in some mod folders, of which the later overlay the earlier. Those that are ready come first.
pub fn terrains(folders: &[impl AsRef<Path>]) -> Result<Vec<Terrain>, Error> {
    let folders = ModFolders::open(folders)?;
    let ruleset = Ruleset::read(&folders);
    let master = MasterMod::of(&folders);
    let terrain = |name: &String| match TerrainNeeds::new(&folders, &ruleset, &master, name, &mut Notes::default()) {
        Ok(needs) => {
            Terrain { name: name.clone(), blocks: needs.terrains[0].blocks.len(), lacks: needs.lacks, fault: None }
        }
        Err(error) => Terrain { name: name.clone(), blocks: 0, lacks: Vec::new(), fault: Some(error.to_string()) },
    };
    let mut terrains: Vec<Terrain> = ruleset.names(TERRAINS).map(terrain).collect();
    terrains.sort_by_key(|terrain| !terrain.is_ready());
    if terrains.is_empty()
        && let Some(problem) = ruleset.problems.first()
    {
        return Err(problem.clone().into());
    }
    Ok(terrains)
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
    pub kit: Kit,
    /// For each row of the location's table.
    pub origins: Vec<BlockOrigin>,
    pub location: Location,
}

impl ConvertedTerrain {
    pub fn new(source: &TerrainFiles, notes: &mut Notes) -> Self {
        let tiles = tiles::convert(source, notes);
        let mut kit = Kit::default();
        for imported in &tiles {
            kit.add_tile(imported.tile.clone());
        }
        let (table, origins) = sections::convert(source, &mut kit, notes).into_iter().unzip();
        Self { tiles, kit, origins, location: location::convert(source, table) }
    }
}

/// Imports a terrain from mod folders, of which the later overlay the earlier.
pub fn import(folders: &[impl AsRef<Path>], terrain: &str) -> Result<Imported, Error> {
    let folders = ModFolders::open(folders)?;
    let mut notes = Notes::default();
    let source = TerrainFiles::read(&folders, terrain, &mut notes)?;
    let name = names::UniqueNames::default().take(&source.own().name);
    let mut converted = ConvertedTerrain::new(&source, &mut notes);
    location::choose_size_and_deployment(&name, &mut converted.location, &converted.kit, &mut notes);
    let project = Project::from_files(files::all(&name, &source, &converted, &folders)?)?;
    Ok(Imported { project, location: name, notes: notes.finish() })
}

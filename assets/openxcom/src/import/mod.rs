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
use crate::rules::{DEPLOYMENTS, DeploymentRule, Ruleset, TERRAINS, TerrainOwner, TerrainRule};
use crate::source::TerrainFiles;
use crate::{Error, Lack, Note, Selection, names};

/// One of a mod's terrains, deployments or vessels, and whether it can be imported.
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

/// What can be opened in a mod. In each list, those that are ready come first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contents {
    /// Each with its own script.
    pub terrains: Vec<Terrain>,
    /// Each on its first terrain. Those that take theirs from the globe are left out.
    pub deployments: Vec<Terrain>,
    /// The craft and UFOs that have a map.
    pub vessels: Vec<Terrain>,
}

/// Lists some mod folders, of which the later overlay the earlier.
pub fn contents(folders: &[impl AsRef<Path>]) -> Result<Contents, Error> {
    let folders = ModFolders::open(folders)?;
    let ruleset = Ruleset::read(&folders);
    let master = MasterMod::of(&folders);
    let list = |names: Vec<&String>, select: fn(String) -> Selection| {
        let mut listed = Vec::new();
        for name in names.into_iter().cloned() {
            listed.push(
                match TerrainNeeds::new(&folders, &ruleset, &master, &select(name.clone()), &mut Notes::default()) {
                    Ok(needs) => {
                        Terrain { name, blocks: needs.terrains[0].blocks.len(), lacks: needs.lacks, fault: None }
                    }
                    Err(error) => Terrain { name, blocks: 0, lacks: Vec::new(), fault: Some(error.to_string()) },
                },
            );
        }
        listed.sort_by_key(|terrain| !terrain.is_ready());
        listed
    };
    let takes_the_globes =
        |name: &str| matches!(DeploymentRule::find(&ruleset, name), Ok(Some(one)) if one.terrains.is_empty());
    let mut vessels = Vec::new();
    for owner in [TerrainOwner::Craft, TerrainOwner::Ufo] {
        vessels.extend(
            ruleset.names(owner.section()).filter(|name| !matches!(TerrainRule::find(&ruleset, owner, name), Ok(None))),
        );
    }
    let contents = Contents {
        terrains: list(ruleset.names(TERRAINS).collect(), Selection::terrain),
        deployments: list(
            ruleset.names(DEPLOYMENTS).filter(|name| !takes_the_globes(name)).collect(),
            Selection::deployment,
        ),
        vessels: list(vessels, Selection::vessel),
    };
    match ruleset.problems.first() {
        Some(problem) if contents.terrains.is_empty() && contents.vessels.is_empty() => Err(problem.clone().into()),
        _ => Ok(contents),
    }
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
    import_selection(folders, &Selection::terrain(terrain))
}

/// Imports a terrain, a deployment or a vessel. The location is named after it.
pub fn import_selection(folders: &[impl AsRef<Path>], selection: &Selection) -> Result<Imported, Error> {
    let folders = ModFolders::open(folders)?;
    let mut notes = Notes::default();
    let source = TerrainFiles::read(&folders, selection, &mut notes)?;
    let name = names::UniqueNames::default().take(source.name());
    let mut converted = ConvertedTerrain::new(&source, &mut notes);
    if selection.vessel.is_none() {
        let is_sized = selection.deployment.is_some();
        location::choose_size_and_deployment(&name, &mut converted.location, is_sized, &converted.kit, &mut notes);
    }
    let project = Project::from_files(files::all(&name, selection, &source, &converted, &folders)?)?;
    Ok(Imported { project, location: name, notes: notes.finish() })
}

//! What an import notes about the mod, beside the files that it copies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use loftworks_assets::Project;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::FileError;
use crate::folders::ModFolders;
use crate::rules::{self, DeploymentRule, Ruleset, TerrainOwner, TerrainRule};
use crate::source::TerrainFiles;

/// Among a project's originals.
pub(crate) const ORIGIN: &str = "import.lock";
const FORMAT: u32 = 2;

/// What to open of a mod: a terrain, a deployment on one of its terrains, or a vessel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Selection {
    /// With a deployment and none of this, the deployment's first.
    pub terrain: Option<String>,
    /// It gives the size, and the script if it has one.
    pub deployment: Option<String>,
    /// A craft or UFO to open by itself.
    pub vessel: Option<String>,
    /// What `addCraft` lays where it names none.
    pub craft: Option<String>,
    /// What `addUFO` lays where it names none.
    pub ufo: Option<String>,
}

impl Selection {
    /// A terrain with its own script.
    pub fn terrain(name: impl Into<String>) -> Self {
        Self { terrain: Some(name.into()), ..Self::default() }
    }

    /// A deployment on its first terrain.
    pub fn deployment(name: impl Into<String>) -> Self {
        Self { deployment: Some(name.into()), ..Self::default() }
    }

    /// A craft or a UFO.
    pub fn vessel(name: impl Into<String>) -> Self {
        Self { vessel: Some(name.into()), ..Self::default() }
    }
}

/// The rules by which files become tiles and scripts. An export finds edits by converting again, so a project keeps its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edition {
    /// That of projects with no `ORIGIN`.
    First,
    #[default]
    Present,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Origin {
    format: u32,
    pub location: String,
    /// The last of the folders, as it was given.
    folder: String,
    /// The fingerprint of each piece of ruleset that its entries were merged from.
    pub entries: BTreeSet<String>,
    /// The names of all the mod's sets and blocks, in capitals.
    pub taken: BTreeSet<String>,
    pub selection: Selection,
    /// For each of its sets, blocks and scripts, who else uses it.
    users: BTreeMap<String, BTreeSet<String>>,
}

fn user_key(kind: &str, name: &str) -> String {
    format!("{kind} {}", name.to_uppercase())
}

impl Origin {
    pub fn new(location: &str, selection: &Selection, source: &TerrainFiles, folders: &ModFolders<'_>) -> Self {
        let mut entries = BTreeSet::new();
        for (section, entry) in source.entries() {
            if let Ok(Some((_, merged))) = source.rules.find(section, &rules::name_of(section, &entry)) {
                entries.extend(merged.fingerprints());
            }
        }
        let stem = |file: &str| {
            let (folder, rest) = file.split_once('/')?;
            Some(rest.rsplit_once('.')?.0.to_owned()).filter(|_| matches!(folder, "MAPS" | "TERRAIN"))
        };
        let taken = folders.all().filter_map(|file| stem(&file.name.to_uppercase())).collect();
        let (location, selection) = (location.to_owned(), selection.clone());
        let folder = folders.last.display().to_string();
        Self { format: FORMAT, location, folder, entries, taken, selection, users: other_users(source, &source.rules) }
    }

    /// None for a project that has no such file.
    pub fn read(carried: &ModFolders<'_>) -> Result<Option<Self>, Error> {
        let Some(file) = carried.find(ORIGIN) else { return Ok(None) };
        let origin: Self = toml::from_slice(&carried.read(file)?).map_err(|cause| file.error(cause))?;
        if origin.format > FORMAT { Err(file.error(FileError::LaterFormat(origin.format))) } else { Ok(Some(origin)) }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(toml::to_string(self).map_err(|cause| Error::file(ORIGIN, cause))?.into())
    }

    pub fn users_of_script(&self, name: &str) -> Option<&BTreeSet<String>> {
        self.users.get(&user_key("script", name))
    }

    /// Of the set or block that a file belongs to.
    pub fn users_of_file(&self, file: &str) -> Option<&BTreeSet<String>> {
        let (folder, rest) = file.split_once('/')?;
        let kind = if folder.eq_ignore_ascii_case("TERRAIN") { "set" } else { "block" };
        self.users.get(&user_key(kind, rest.rsplit_once('.')?.0))
    }
}

/// Where the mod that a project was imported from was then.
pub fn source_folder(project: &Project) -> Option<PathBuf> {
    Some(Origin::read(&ModFolders::carried(project)).ok()??.folder.into())
}

fn parts_of(terrain: &TerrainRule) -> Vec<String> {
    let sets = terrain.sets.iter().map(|set| user_key("set", set));
    sets.chain(terrain.blocks.iter().map(|block| user_key("block", &block.name))).collect()
}

fn other_users(source: &TerrainFiles, rules: &Ruleset) -> BTreeMap<String, BTreeSet<String>> {
    let needs = &source.needs;
    let mut own: BTreeSet<String> = needs.terrains.iter().flat_map(parts_of).collect();
    own.extend(needs.script.iter().map(|script| user_key("script", &script.name)));
    let mut users: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut add = |user: String, keys: Vec<String>| {
        for key in keys.into_iter().filter(|key| own.contains(key)) {
            users.entry(key).or_default().insert(user.clone());
        }
    };
    for owner in [TerrainOwner::Terrain, TerrainOwner::Ufo, TerrainOwner::Craft] {
        for terrain in rules.names(owner.section()).filter_map(|name| TerrainRule::find(rules, owner, name).ok()?) {
            let is_own = (terrain.owner, &terrain.name) == (source.own().owner, &source.own().name);
            if !is_own {
                add(owner.key(&terrain.name), parts_of(&terrain));
            }
            if owner == TerrainOwner::Terrain && (!is_own || needs.is_scripted_by_deployment()) {
                let scripts = terrain.scripts().unwrap_or_default();
                add(terrain.name.clone(), scripts.iter().map(|script| user_key("script", script)).collect());
            }
        }
    }
    for deployment in rules.names(rules::DEPLOYMENTS).filter_map(|name| DeploymentRule::find(rules, name).ok()?) {
        if needs.deployment.as_ref().is_none_or(|own| own.name != deployment.name) {
            add(deployment.name, deployment.scripts.iter().map(|script| user_key("script", script)).collect());
        }
    }
    users
}

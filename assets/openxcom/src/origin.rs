//! What an import notes about the mod, beside the files that it copies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use loftworks_assets::{Edit, Kind, Project};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::FileError;
use crate::export::SavedAdditions;
use crate::folders::{ModFolders, ORIGINALS};
use crate::rules::{self, DeploymentRule, Ruleset, SCRIPTS, TerrainOwner, TerrainRule};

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
    /// Whether its script is left out, since it makes no map by itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_only_blocks: bool,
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

    /// That of its vessel, or else its deployment, or else its terrain.
    pub fn name(&self) -> &str {
        self.vessel.as_deref().or(self.deployment.as_deref()).or(self.terrain.as_deref()).unwrap_or_default()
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    format: u32,
    /// The game's, and then each mod's.
    pub folders: Vec<PathBuf>,
    /// The fingerprint of each piece of ruleset that its entries were merged from.
    pub entries: BTreeSet<String>,
    /// The names of all the mod's sets and blocks, in capitals.
    pub taken: BTreeSet<String>,
    /// Those of its scripts.
    #[serde(default)]
    pub taken_scripts: BTreeSet<String>,
    /// What has been opened, by the name that its location was given.
    pub locations: BTreeMap<String, Selection>,
    /// The key of each one's own terrain.
    pub terrains: BTreeMap<String, String>,
    /// The name that each block's section was given, by the fingerprint of the block's name and parts.
    pub sections: BTreeMap<String, String>,
    /// The sets that have been added to each terrain here.
    pub added_sets: BTreeMap<String, Vec<String>>,
    /// For each set that is not drawn in the colours of the land, the depth whose palette it has.
    pub depths: BTreeMap<String, u8>,
    /// For each of its sets, blocks and scripts, all that use it in the mod.
    users: BTreeMap<String, BTreeSet<String>>,
}

/// Something that several of a mod's entries may use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shared<'a> {
    Set(&'a str),
    Block(&'a str),
    Script(&'a str),
}

impl<'a> Shared<'a> {
    /// The set or block that a file belongs to.
    pub fn of_file(file: &'a str) -> Option<Self> {
        let (folder, rest) = file.split_once('/')?;
        let name = rest.rsplit_once('.')?.0;
        Some(if folder.eq_ignore_ascii_case("TERRAIN") { Self::Set(name) } else { Self::Block(name) })
    }

    pub fn key(self) -> String {
        match self {
            Self::Set(name) => format!("set {}", name.to_uppercase()),
            Self::Block(name) => format!("block {}", name.to_uppercase()),
            Self::Script(name) => format!("script {}", name.to_uppercase()),
        }
    }
}

impl Default for Origin {
    fn default() -> Self {
        Self {
            format: FORMAT,
            folders: Vec::new(),
            entries: BTreeSet::new(),
            taken: BTreeSet::new(),
            taken_scripts: BTreeSet::new(),
            locations: BTreeMap::new(),
            terrains: BTreeMap::new(),
            sections: BTreeMap::new(),
            added_sets: BTreeMap::new(),
            depths: BTreeMap::new(),
            users: BTreeMap::new(),
        }
    }
}

impl Origin {
    /// For each opened location that a project still has, by its present name, the name that it was given.
    pub fn given_names<'a>(&'a self, project: &'a Project) -> BTreeMap<&'a str, &'a String> {
        let mut names = BTreeMap::new();
        for present in project.catalogue().locations() {
            // Its earliest name counts, since a later one may be that of a location which was deleted.
            let was = project.value(&Kind::Location.named(present)).and_then(|entry| entry.get("was")?.as_array());
            let earlier = was.into_iter().flatten().filter_map(|name| name.as_str());
            let is_its_own =
                |name: &&str| project.catalogue().current_name(Kind::Location, name).is_ok_and(|now| now == present);
            let mut all = earlier.filter(is_its_own).chain([present.as_str()]);
            if let Some((given, _)) = all.find_map(|name| self.locations.get_key_value(name)) {
                names.insert(present.as_str(), given);
            }
        }
        names
    }

    /// The keys of the terrains whose tables have a section.
    pub fn terrains_with(&self, project: &Project, section: &str) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        for (location, given) in self.given_names(project) {
            let Some(own) = self.terrains.get(given) else { continue };
            let Ok(written) = project.catalogue().written_location(location) else { continue };
            let rows = written.table.iter().filter(|row| row.section == section);
            keys.extend(rows.map(|row| if row.terrain.is_empty() { own.clone() } else { row.terrain.clone() }));
        }
        keys
    }

    /// None for a project that has no such file.
    pub fn read(carried: &ModFolders<'_>) -> Result<Option<Self>, Error> {
        let Some(file) = carried.find(ORIGIN) else { return Ok(None) };
        let origin: Self = toml::from_slice(&carried.read(file)?).map_err(|cause| file.error(cause))?;
        if origin.format > FORMAT { Err(file.error(FileError::LaterFormat(origin.format))) } else { Ok(Some(origin)) }
    }

    /// That of a project which cannot do without one.
    pub fn of(project: &Project) -> Result<Self, Error> {
        Self::read(&ModFolders::carried(project))?.ok_or_else(|| Error::file(ORIGINALS, FileError::NoOrigin))
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(toml::to_string(self).map_err(|cause| Error::file(ORIGIN, cause))?.into())
    }

    pub fn edit(&self, project: &Project) -> Result<Edit, Error> {
        Ok(crate::folders::put_file(project, format!("{ORIGINALS}{ORIGIN}"), self.bytes()?))
    }

    /// Notes where the mod is, and the names that it has. Those that saves gave it stay free, for the next save to give again.
    pub fn note_mod(&mut self, folders: &ModFolders<'_>, rules: &Ruleset, saved: &SavedAdditions) {
        self.folders.clone_from(&folders.roots);
        for file in folders.all().filter(|file| !saved.files.contains(&file.name)) {
            self.note_file(&file.name);
        }
        let is_saved = |name: &str| match rules.find(SCRIPTS, name) {
            Ok(Some((_, entry))) => entry.fingerprints().iter().all(|print| saved.entries.contains(print)),
            _ => false,
        };
        for name in rules.names(SCRIPTS) {
            if !self.taken_scripts.contains(&name.to_uppercase()) && (saved.entries.is_empty() || !is_saved(name)) {
                self.taken_scripts.insert(name.to_uppercase());
            }
        }
    }

    /// No new set or block will take its name.
    pub fn note_file(&mut self, name: &str) {
        if let Some(("MAPS" | "TERRAIN", rest)) = name.to_uppercase().split_once('/')
            && let Some((stem, _)) = rest.rsplit_once('.')
        {
            self.taken.insert(stem.to_owned());
        }
    }

    /// Notes how an entry is written in the mod, so that a later change to it is known.
    pub fn note_entry(&mut self, rules: &Ruleset, section: &'static str, entry: &yaml_rust2::Yaml) {
        if let Ok(Some((_, merged))) = rules.find(section, &rules::name_of(section, entry)) {
            self.entries.extend(merged.fingerprints());
        }
    }

    /// Earlier users stay, since a save may be what took them off it.
    pub fn note_users(&mut self, shared: Shared<'_>, all: &Users) {
        self.users.entry(shared.key()).or_default().extend(all.get(&shared.key()).into_iter().flatten().cloned());
    }

    pub fn users(&self, shared: Shared<'_>) -> impl Iterator<Item = &String> + use<'_> {
        self.users.get(&shared.key()).into_iter().flatten()
    }
}

/// The folders that a project's mod is read from: the game's first, and the mod's own last.
#[doc(hidden)]
pub fn source_folders(project: &Project) -> Vec<PathBuf> {
    Origin::of(project).map(|origin| origin.folders).unwrap_or_default()
}

/// A project's locations that were opened from its mod.
#[doc(hidden)]
pub fn opened_locations(project: &Project) -> Vec<(String, Selection)> {
    let Ok(origin) = Origin::of(project) else { return Vec::new() };
    let mut opened = Vec::new();
    for (present, given) in origin.given_names(project) {
        opened.push((present.to_owned(), Selection { is_only_blocks: false, ..origin.locations[given].clone() }));
    }
    opened
}

/// By [`Shared::key`].
pub(crate) type Users = BTreeMap<String, BTreeSet<String>>;

pub(crate) fn deployment_key(name: &str) -> String {
    format!("deployment {name}")
}

pub(crate) fn shared_parts(terrain: &TerrainRule) -> impl Iterator<Item = Shared<'_>> {
    terrain.sets.iter().map(|set| Shared::Set(set)).chain(terrain.blocks.iter().map(|block| Shared::Block(&block.name)))
}

/// Who uses each set, block and script of a mod.
pub(crate) fn all_users(rules: &Ruleset) -> Users {
    let mut users = Users::new();
    for terrain in TerrainRule::all(rules) {
        let scripts =
            if terrain.owner == TerrainOwner::Terrain { terrain.scripts().unwrap_or_default() } else { Vec::new() };
        for shared in shared_parts(&terrain).chain(scripts.into_iter().map(Shared::Script)) {
            users.entry(shared.key()).or_default().insert(terrain.key());
        }
    }
    for deployment in DeploymentRule::all(rules) {
        for script in &deployment.scripts {
            users.entry(Shared::Script(script).key()).or_default().insert(deployment_key(&deployment.name));
        }
    }
    users
}

//! What a mod has, and whether each can be opened.

use loftworks_assets::words;
use rayon::prelude::*;
use serde::Serialize;

use super::OpenMod;
use crate::needs::{MasterMod, TerrainNeeds};
use crate::notes::Notes;
use crate::origin::Shared;
use crate::rules::{DEPLOYMENTS, DeploymentRule, TERRAINS, TerrainOwner, TerrainRule};
use crate::{Error, Lack, Selection};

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
            (None, []) if self.blocks == 0 => "ready, on a terrain of your choice".to_owned(),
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
    /// Each on its first terrain. One that takes its terrain from the globe has no blocks until it is given one.
    pub deployments: Vec<Terrain>,
    /// The craft and UFOs that have a map.
    pub vessels: Vec<Terrain>,
}

/// What a selection is made of, as far as the rulesets say.
#[allow(missing_docs, reason = "only the editor reads it")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    pub terrain: Terrain,
    /// The deployment's width, length and height.
    pub size: Option<[i32; 3]>,
    pub script: Option<String>,
    /// Each with the others that use it.
    pub sets: Vec<(String, Vec<String>)>,
    pub blocks: Vec<(String, Vec<String>)>,
}

impl OpenMod {
    fn needs(&self, master: &MasterMod, selection: &Selection) -> Result<TerrainNeeds, Error> {
        TerrainNeeds::new(&self.folders, &self.rules, master, selection, &mut Notes::default())
    }

    /// A terrain that has no script to its name is only ever laid by its deployments' scripts, or by other terrains'.
    pub(super) fn completed(&self, selection: &Selection) -> Selection {
        let Selection { terrain: Some(name), deployment: None, vessel: None, .. } = selection else {
            return selection.clone();
        };
        let Ok(Some(terrain)) = TerrainRule::find(&self.rules, TerrainOwner::Terrain, name) else {
            return selection.clone();
        };
        let is_usable = |needs: &TerrainNeeds| needs.lacks.iter().all(|lack| lack.has_stand_in);
        let names_a_script = ["script", "mapScripts"].into_iter().any(|key| terrain.entry.get(key).is_some());
        let has_its_script = terrain
            .scripts()
            .is_ok_and(|scripts| !matches!(self.rules.find(crate::rules::SCRIPTS, scripts[0]), Ok(None)));
        if names_a_script && has_its_script {
            return selection.clone();
        }
        let hosts: Vec<&DeploymentRule> =
            self.deployments.iter().filter(|deployment| deployment.terrains.contains(&terrain.name)).collect();
        if !names_a_script && hosts.iter().any(|deployment| deployment.scripts.is_empty()) {
            return selection.clone();
        }
        let scripted = hosts.iter().filter(|deployment| !deployment.scripts.is_empty());
        let mut missions =
            scripted.map(|deployment| Selection { deployment: Some(deployment.name.clone()), ..selection.clone() });
        let master = MasterMod::of(&self.folders);
        let usable = missions.find(|mission| self.needs(&master, mission).is_ok_and(|needs| is_usable(&needs)));
        usable.unwrap_or_else(|| selection.clone())
    }

    fn entry(name: &str, needs: Result<&TerrainNeeds, &Error>) -> Terrain {
        let name = name.to_owned();
        match needs {
            Ok(needs) => {
                Terrain { name, blocks: needs.terrains[0].blocks.len(), lacks: needs.lacks.clone(), fault: None }
            }
            Err(error) => Terrain { name, blocks: 0, lacks: Vec::new(), fault: Some(error.to_string()) },
        }
    }

    /// It is an error if no ruleset could be read.
    pub fn contents(&self) -> Result<Contents, Error> {
        let master = MasterMod::of(&self.folders);
        let list = |names: Vec<&String>, select: fn(String) -> Selection| {
            let entry = |name: &String| {
                let selection = self.completed(&select(name.clone()));
                let is_on_the_globe = selection.terrain.is_none()
                    && selection.deployment.as_ref().is_some_and(|name| self.terrains_of(name).is_empty());
                if is_on_the_globe {
                    return Terrain { name: name.clone(), blocks: 0, lacks: Vec::new(), fault: None };
                }
                Self::entry(name, self.needs(&master, &selection).as_ref())
            };
            let mut listed: Vec<Terrain> = names.into_par_iter().map(entry).collect();
            listed.sort_by_key(|terrain| !terrain.is_ready());
            listed
        };
        // One with no size is never fought on a map of its own.
        let has_no_map = |name: &str| match DeploymentRule::find(&self.rules, name) {
            Ok(Some(deployment)) => deployment.terrains.is_empty() && deployment.size.contains(&0),
            _ => false,
        };
        let contents = Contents {
            terrains: list(self.rules.names(TERRAINS).collect(), Selection::terrain),
            deployments: list(
                self.rules.names(DEPLOYMENTS).filter(|name| !has_no_map(name)).collect(),
                Selection::deployment,
            ),
            vessels: list([self.craft(), self.ufos()].concat(), Selection::vessel),
        };
        match self.rules.problems.first() {
            Some(problem) if contents.terrains.is_empty() && contents.vessels.is_empty() => Err(problem.clone().into()),
            _ => Ok(contents),
        }
    }

    fn vessels(&self, owner: TerrainOwner) -> Vec<&String> {
        self.rules
            .names(owner.section())
            .filter(|name| !matches!(TerrainRule::find(&self.rules, owner, name), Ok(None)))
            .collect()
    }

    /// Those that have a map.
    pub fn craft(&self) -> Vec<&String> {
        self.vessels(TerrainOwner::Craft)
    }

    /// Those that have a map.
    pub fn ufos(&self) -> Vec<&String> {
        self.vessels(TerrainOwner::Ufo)
    }

    /// None if it takes its terrain from the globe.
    pub fn terrains_of(&self, deployment: &str) -> &[String] {
        self.deployments.iter().find(|one| one.name == deployment).map_or(&[], |deployment| &deployment.terrains)
    }

    /// No binary file is read for it.
    pub fn outline(&self, selection: &Selection) -> Outline {
        let needs = self.needs(&MasterMod::of(&self.folders), &self.completed(selection));
        let terrain = Self::entry(selection.name(), needs.as_ref());
        let Ok(needs) = needs else {
            return Outline { terrain, size: None, script: None, sets: Vec::new(), blocks: Vec::new() };
        };
        let own = &needs.terrains[0];
        let others = |shared: Shared<'_>| {
            self.users.get(&shared.key()).into_iter().flatten().filter(|user| **user != own.key()).cloned().collect()
        };
        Outline {
            terrain,
            size: needs.deployment.as_ref().map(|deployment| deployment.size),
            script: needs.script.as_ref().map(|script| script.name.clone()),
            sets: own.sets.iter().map(|set| (set.clone(), others(Shared::Set(set)))).collect(),
            blocks: own.blocks.iter().map(|block| (block.name.clone(), others(Shared::Block(&block.name)))).collect(),
        }
    }
}

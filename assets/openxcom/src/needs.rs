//! Everything that a terrain's rules lead to, and which of it is missing. No binary file is read for this.

use loftworks_mapgen::{Action, Command};

use crate::folders::{ModFolders, PALETTES, TEMPLATES, block_files, set_files};
use crate::formats::Block;
use crate::notes::Notes;
use crate::origin::{Edition, deployment_key};
use crate::rules::yaml::YamlNode;
use crate::rules::{
    self, DEPLOYMENTS, DeploymentRule, Ruleset, SCRIPTS, TERRAINS, TerrainOwner, TerrainRule, read_command,
};
use crate::{Error, Lack, RulesetProblem, Selection};

pub(crate) const DEFAULT_SCRIPT: &str = "DEFAULT";
/// The set that every terrain begins with: nothing, and scorched earth.
pub(crate) const BLANKS: &str = "BLANKS";
/// The names by which a script asks for the terrain at the mission's site on the globe.
const MISSION_TERRAINS: [&str; 2] = ["globeTerrain", "baseTerrain"];

/// A script as its ruleset has it.
#[derive(Debug)]
pub(crate) struct WrittenScript {
    pub name: String,
    /// One for each command.
    pub nodes: Vec<YamlNode>,
}

#[derive(Debug)]
pub(crate) struct TerrainNeeds {
    /// The terrain itself, and then those that its script draws from.
    pub terrains: Vec<TerrainRule>,
    /// Empty if the script is missing.
    pub commands: Vec<Command>,
    pub script: Option<WrittenScript>,
    pub deployment: Option<DeploymentRule>,
    pub lacks: Vec<Lack>,
}

/// The mod that a mod is loaded over, which is the likeliest to have what it lacks.
#[derive(Debug)]
pub(crate) struct MasterMod(Option<String>);

impl MasterMod {
    pub fn of(folders: &ModFolders<'_>) -> Self {
        Self(rules::metadata(folders, "master").filter(|master| master != "*"))
    }

    fn game(&self) -> &str {
        match self.0.as_deref() {
            Some("xcom1") => "the original game's folder, UFO",
            Some("xcom2") => "the original game's folder, TFTD",
            _ => "the original game's folder, UFO or TFTD",
        }
    }

    /// Where a ruleset's entries usually come from.
    fn entries_from(&self) -> String {
        match self.0.as_deref().unwrap_or("xcom1") {
            stock @ ("xcom1" | "xcom2") => format!("OpenXcom's own folder, standard/{stock}"),
            master => format!("the master mod, {master}, or OpenXcom's own folder, standard"),
        }
    }

    /// Where files usually come from.
    fn files_from(&self) -> String {
        match self.0.as_deref() {
            None | Some("xcom1" | "xcom2") => self.game().to_owned(),
            Some(master) => format!("the master mod, {master}, or {}", self.game()),
        }
    }
}

impl TerrainNeeds {
    pub fn new(
        folders: &ModFolders<'_>,
        ruleset: &Ruleset,
        master: &MasterMod,
        selection: &Selection,
        notes: &mut Notes,
    ) -> Result<Self, Error> {
        let deployment =
            selection.deployment.as_ref().map(|name| find_deployment(folders, ruleset, name)).transpose()?;
        let own = own_terrain(folders, ruleset, selection, deployment.as_ref())?;
        let mut needs = Self { terrains: vec![own], commands: Vec::new(), script: None, deployment, lacks: Vec::new() };
        if needs.terrains[0].owner == TerrainOwner::Terrain && !selection.is_only_blocks {
            for (owner, name) in [(TerrainOwner::Craft, &selection.craft), (TerrainOwner::Ufo, &selection.ufo)] {
                if let Some(name) = name
                    && TerrainRule::find(ruleset, owner, name)?.is_none()
                {
                    return Err(no_entry(folders, ruleset, "vessel with a map", &[owner.section()], name));
                }
            }
            needs.read_script(ruleset, master, selection, notes)?;
        } else {
            // Its first block is shown by itself.
            let mut alone = Command::new(Action::AddBlock);
            alone.blocks = vec![0];
            needs.commands.push(alone);
        }
        needs.find_files(folders, master);
        Ok(needs)
    }

    /// The least that the deployment, or else the terrain, may be under the sea.
    pub fn depth(&self) -> u8 {
        let entries = self.deployment.iter().map(|deployment| &deployment.entry).chain([&self.terrains[0].entry]);
        let mut depths = entries
            .filter_map(|entry| entry.get("depth")?.numbers().ok())
            .filter(|range| range.iter().any(|&depth| depth > 0));
        depths.next().map_or(0, |range| range[0].clamp(0, 3) as u8)
    }

    /// The entry that names its script, as the lists of users have it.
    pub fn script_user(&self) -> String {
        match self.scripted_deployment() {
            Some(deployment) => deployment_key(&deployment.name),
            None => self.terrains[0].key(),
        }
    }

    pub fn is_scripted_by_deployment(&self) -> bool {
        self.scripted_deployment().is_some()
    }

    fn scripted_deployment(&self) -> Option<&DeploymentRule> {
        self.deployment.as_ref().filter(|deployment| !deployment.scripts.is_empty())
    }

    fn read_script(
        &mut self,
        ruleset: &Ruleset,
        master: &MasterMod,
        selection: &Selection,
        notes: &mut Notes,
    ) -> Result<(), Error> {
        let scripts: Vec<String> = match self.scripted_deployment() {
            Some(deployment) => deployment.scripts.clone(),
            None => self.terrains[0].scripts()?.into_iter().map(Into::into).collect(),
        };
        for other in &scripts[1..] {
            notes.add("unsupported", "only the first of the `mapScripts` is imported, and not", other);
        }
        let Some((name, entry)) = ruleset.find(SCRIPTS, &scripts[0])? else {
            self.lack(format!("map script {}", scripts[0]), master.entries_from(), scripts[0] == DEFAULT_SCRIPT);
            return Ok(());
        };
        let nodes = entry.get("commands").map_or(Ok(&[][..]), YamlNode::items)?.to_vec();
        if nodes.is_empty() {
            return Err(entry.node.problem(format!("the script `{name}` has no commands")).into());
        }
        // A UFO's own deployment has its name.
        let deployed_ufo = self.deployment.as_ref().and_then(|deployment| {
            let is_ufo = matches!(TerrainRule::find(ruleset, TerrainOwner::Ufo, &deployment.name), Ok(Some(_)));
            if is_ufo { Some(deployment.name.clone()) } else { deployment.custom_ufo.clone() }
        });
        for node in &nodes {
            let mut other = None;
            if ruleset.edition == Edition::Present
                && node.get("tunnelData").is_some()
                && let Some(Ok(terrain)) = node.get("terrain").map(YamlNode::text)
            {
                other = TerrainRule::find(ruleset, TerrainOwner::Terrain, terrain)?;
            }
            let mut command =
                read_command(node, &other.as_ref().unwrap_or(&self.terrains[0]).sets, ruleset.edition, notes)?;
            command.vessel = command.vessel.take().or(match command.action {
                Action::AddCraft => selection.craft.clone(),
                Action::AddUfo => selection.ufo.clone().or(deployed_ufo.clone()),
                _ => None,
            });
            self.follow(&mut command, ruleset, master, notes)?;
            if ruleset.edition == Edition::Present {
                rules::take_games_rules(&mut command);
            }
            self.commands.push(command);
        }
        self.script = Some(WrittenScript { name: name.to_owned(), nodes });
        Ok(())
    }

    fn lack(&mut self, name: String, usually_in: String, has_stand_in: bool) {
        if self.lacks.iter().all(|lack| !lack.name.eq_ignore_ascii_case(&name)) {
            self.lacks.push(Lack { name, usually_in, has_stand_in });
        }
    }

    /// What the location calls the terrain at this position.
    pub fn key(&self, position: usize) -> String {
        if position == 0 { String::new() } else { self.terrains[position].key() }
    }

    /// The key of a terrain, which is added if it is new. None if no ruleset has it.
    fn include(
        &mut self,
        ruleset: &Ruleset,
        owner: TerrainOwner,
        name: &str,
    ) -> Result<Option<String>, RulesetProblem> {
        let Some(terrain) = TerrainRule::find(ruleset, owner, name)? else { return Ok(None) };
        let known = self.terrains.iter().position(|known| known.owner == owner && known.name == terrain.name);
        if known.is_none() {
            self.terrains.push(terrain);
        }
        Ok(Some(self.key(known.unwrap_or(self.terrains.len() - 1))))
    }

    /// Adds the terrains that a command names, and makes it name their keys.
    fn follow(
        &mut self,
        command: &mut Command,
        ruleset: &Ruleset,
        master: &MasterMod,
        notes: &mut Notes,
    ) -> Result<(), RulesetProblem> {
        let stacked = command.vertical_levels.iter_mut().filter_map(|layer| layer.terrain.as_mut());
        for name in command.terrain.iter_mut().chain(stacked) {
            let key = self.include(ruleset, TerrainOwner::Terrain, name)?;
            match key {
                None if MISSION_TERRAINS.contains(&name.as_str()) => {
                    notes.add("unsupported", "there is no globe, so the terrain itself stands in for", &name);
                }
                None => self.lack(format!("terrain {name}"), master.entries_from(), false),
                Some(_) => {}
            }
            *name = key.unwrap_or_default();
        }
        if let Some(name) = command.vessel.take() {
            let owner = if command.action == Action::AddCraft { TerrainOwner::Craft } else { TerrainOwner::Ufo };
            command.vessel = self.include(ruleset, owner, &name)?;
            if command.vessel.is_none() {
                self.lack(owner.key(&name), master.entries_from(), true);
            }
        }
        Ok(())
    }

    fn find_files(&mut self, folders: &ModFolders<'_>, master: &MasterMod) {
        let mut wanted = Vec::new();
        for position in 0..self.terrains.len() {
            let TerrainRule { name, sets, blocks, .. } = &self.terrains[position];
            for set in sets {
                wanted.extend(set_files(set).map(|file| (file, set.eq_ignore_ascii_case(BLANKS))));
            }
            wanted.extend(blocks.iter().flat_map(|block| block_files(&block.name)).map(|file| (file, false)));
            // A mod may give only the keys that it changes.
            if sets.is_empty() || blocks.is_empty() {
                let key = if sets.is_empty() { "mapDataSets" } else { "mapBlocks" };
                self.lack(format!("the {key} of {name}"), master.entries_from(), false);
            }
        }
        if folders.palette(0).is_none() {
            wanted.push((PALETTES.into(), true));
        }
        if folders.templates().is_none() {
            wanted.push((TEMPLATES[1].into(), false));
        }
        for (file, has_stand_in) in wanted.into_iter().filter(|(file, _)| folders.find(file).is_none()) {
            self.lack(file, master.files_from(), has_stand_in);
        }
    }
}

fn find_deployment(folders: &ModFolders<'_>, ruleset: &Ruleset, name: &str) -> Result<DeploymentRule, Error> {
    let deployment = DeploymentRule::find(ruleset, name)?;
    let deployment = deployment.ok_or_else(|| no_entry(folders, ruleset, "deployment", &[DEPLOYMENTS], name))?;
    let [width, length, height] = deployment.size;
    if width < Block::MODULE || length < Block::MODULE || loftworks_voxel::Size::new(width, length, height).is_err() {
        let cause = format!("`{}` is {width}x{length}x{height}, which is no map's size", deployment.name);
        return Err(deployment.entry.node.problem(cause).into());
    }
    Ok(deployment)
}

fn own_terrain(
    folders: &ModFolders<'_>,
    ruleset: &Ruleset,
    selection: &Selection,
    deployment: Option<&DeploymentRule>,
) -> Result<TerrainRule, Error> {
    if let Some(name) = &selection.vessel {
        let [craft, ufo] = [TerrainOwner::Craft, TerrainOwner::Ufo];
        let found = TerrainRule::find(ruleset, craft, name)?.or(TerrainRule::find(ruleset, ufo, name)?);
        return found
            .ok_or_else(|| no_entry(folders, ruleset, "vessel with a map", &[craft.section(), ufo.section()], name));
    }
    let name = match (&selection.terrain, deployment) {
        (Some(name), _) => name,
        (None, Some(deployment)) => deployment.terrains.first().ok_or_else(|| {
            deployment
                .entry
                .node
                .problem(format!("`{}` takes its terrain from the globe, so name one", deployment.name))
        })?,
        (None, None) => "",
    };
    let missing = || Error::NoTerrain { name: name.to_owned(), help: help(folders, ruleset, &[TERRAINS], name) };
    TerrainRule::find(ruleset, TerrainOwner::Terrain, name)?.ok_or_else(missing)
}

fn no_entry(
    folders: &ModFolders<'_>,
    ruleset: &Ruleset,
    kind: &'static str,
    sections: &[&'static str],
    name: &str,
) -> Error {
    Error::NoEntry { kind, name: name.to_owned(), help: help(folders, ruleset, sections, name) }
}

fn help(folders: &ModFolders<'_>, ruleset: &Ruleset, sections: &[&'static str], name: &str) -> String {
    let known = || sections.iter().flat_map(|section| ruleset.names(section)).filter(|known| *known != name);
    let mut help = match loftworks_assets::words::nearest(name, known().map(String::as_str)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known().next().is_some() => {
            format!("the rulesets have {}", loftworks_assets::words::listed(known(), 5))
        }
        None if folders.rulesets.is_empty() => "the folders have no .rul files".to_owned(),
        None => "the rulesets have none".to_owned(),
    };
    for problem in ruleset.problems.iter().take(10) {
        help += &format!("\n  not read: {problem}");
    }
    help
}

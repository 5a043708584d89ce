//! Everything that a terrain's rules lead to, and which of it is missing. No binary file is read for this.

use loftworks_mapgen::{Action, Command};

use crate::folders::{Folders, PALETTES, TEMPLATES, block_files, set_files};
use crate::notes::Notes;
use crate::rules::yaml::Node;
use crate::rules::{self, Home, Ruleset, SCRIPTS, TERRAINS, TerrainRule, read_command};
use crate::{Error, Fault, Lack};

pub(crate) const DEFAULT_SCRIPT: &str = "DEFAULT";
/// The set that every terrain begins with: nothing, and scorched earth.
pub(crate) const BLANKS: &str = "BLANKS";
/// The names by which a script asks for the terrain at the mission's place on the globe.
const MISSION_TERRAINS: [&str; 2] = ["globeTerrain", "baseTerrain"];

/// A script as its ruleset has it.
#[derive(Debug)]
pub(crate) struct WrittenScript {
    pub name: String,
    /// One for each command.
    pub nodes: Vec<Node>,
}

#[derive(Debug)]
pub(crate) struct Needs {
    /// The terrain itself, and then those that its script draws from.
    pub terrains: Vec<TerrainRule>,
    /// Empty if the script is missing.
    pub commands: Vec<Command>,
    pub script: Option<WrittenScript>,
    pub lacks: Vec<Lack>,
}

/// The mod that a mod is loaded over, which is the likeliest to have what it lacks.
#[derive(Debug)]
pub(crate) struct Master(Option<String>);

impl Master {
    pub fn of(folders: &Folders<'_>) -> Self {
        Self(rules::metadata(folders, "master").filter(|master| master != "*"))
    }

    fn game(&self) -> &str {
        match self.0.as_deref() {
            Some("xcom1") => "the original game's folder, UFO",
            Some("xcom2") => "the original game's folder, TFTD",
            _ => "the original game's folder, UFO or TFTD",
        }
    }

    /// Where entries come from, or else files.
    fn home(&self, is_entry: bool) -> String {
        match (self.0.as_deref().unwrap_or("xcom1"), is_entry) {
            (stock @ ("xcom1" | "xcom2"), true) => format!("OpenXcom's own folder, standard/{stock}"),
            ("xcom1" | "xcom2", false) => self.game().to_owned(),
            (master, true) => format!("the master mod, {master}, or OpenXcom's own folder, standard"),
            (master, false) => format!("the master mod, {master}, or {}", self.game()),
        }
    }
}

impl Needs {
    pub fn new(
        (folders, ruleset, master): (&Folders<'_>, &Ruleset, &Master),
        name: &str,
        notes: &mut Notes,
    ) -> Result<Self, Error> {
        let own = TerrainRule::find(ruleset, Home::Terrain, name)?.ok_or_else(|| no_terrain(folders, ruleset, name))?;
        let scripts: Vec<String> = own.scripts()?.into_iter().map(Into::into).collect();
        for other in &scripts[1..] {
            notes.add("unsupported", "only the first of the terrain's `mapScripts` is imported, and not", other);
        }
        let mut needs = Self { terrains: vec![own], commands: Vec::new(), script: None, lacks: Vec::new() };
        match ruleset.find(SCRIPTS, &scripts[0])? {
            Some((name, entry)) => {
                let nodes = entry.get("commands").map_or(Ok(&[][..]), Node::items)?.to_vec();
                if nodes.is_empty() {
                    return Err(entry.node.fault(format!("the script `{name}` has no commands")).into());
                }
                for node in &nodes {
                    let mut command = read_command(node, &needs.terrains[0].sets, notes)?;
                    needs.follow(&mut command, ruleset, master, notes)?;
                    needs.commands.push(command);
                }
                needs.script = Some(WrittenScript { name: name.to_owned(), nodes });
            }
            None => needs.lack(format!("map script {}", scripts[0]), master.home(true), scripts[0] == DEFAULT_SCRIPT),
        }
        needs.find_files(folders, master);
        Ok(needs)
    }

    fn lack(&mut self, name: String, usually_in: String, has_stand_in: bool) {
        if self.lacks.iter().all(|lack| !lack.name.eq_ignore_ascii_case(&name)) {
            self.lacks.push(Lack { name, usually_in, has_stand_in });
        }
    }

    /// What the location calls the terrain at this position.
    pub fn key(&self, position: usize) -> String {
        let terrain = &self.terrains[position];
        if position == 0 { String::new() } else { terrain.home.key(&terrain.name) }
    }

    /// The key of a terrain, which is added if it is new. None if no ruleset has it.
    fn include(&mut self, ruleset: &Ruleset, home: Home, name: &str) -> Result<Option<String>, Fault> {
        let Some(terrain) = TerrainRule::find(ruleset, home, name)? else { return Ok(None) };
        let known = self.terrains.iter().position(|known| known.home == home && known.name == terrain.name);
        self.terrains.extend(known.is_none().then_some(terrain));
        Ok(Some(self.key(known.unwrap_or(self.terrains.len() - 1))))
    }

    /// Adds the terrains that a command names, and makes it name their keys.
    fn follow(
        &mut self,
        command: &mut Command,
        ruleset: &Ruleset,
        master: &Master,
        notes: &mut Notes,
    ) -> Result<(), Fault> {
        let stacked = command.vertical_levels.iter_mut().filter_map(|storey| storey.terrain.as_mut());
        for name in command.terrain.iter_mut().chain(stacked) {
            let key = self.include(ruleset, Home::Terrain, name)?;
            match key {
                None if MISSION_TERRAINS.contains(&name.as_str()) => {
                    notes.add("unsupported", "there is no globe, so the terrain itself stands in for", &name);
                }
                None => self.lack(format!("terrain {name}"), master.home(true), false),
                Some(_) => {}
            }
            *name = key.unwrap_or_default();
        }
        if let Some(name) = command.vessel.take() {
            let home = if command.action == Action::AddCraft { Home::Craft } else { Home::Ufo };
            command.vessel = self.include(ruleset, home, &name)?;
            if command.vessel.is_none() {
                self.lack(home.key(&name), master.home(true), true);
            }
        }
        Ok(())
    }

    fn find_files(&mut self, folders: &Folders<'_>, master: &Master) {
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
                self.lack(format!("the {key} of {name}"), master.home(true), false);
            }
        }
        wanted.push((PALETTES.into(), true));
        wanted.extend(folders.templates().is_none().then(|| (TEMPLATES[1].into(), false)));
        for (file, has_stand_in) in wanted.into_iter().filter(|(file, _)| folders.find(file).is_none()) {
            self.lack(file, master.home(false), has_stand_in);
        }
    }
}

fn no_terrain(folders: &Folders<'_>, ruleset: &Ruleset, name: &str) -> Error {
    let mut help = match loftworks_assets::words::nearest(name, ruleset.names(TERRAINS).map(String::as_str)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if ruleset.names(TERRAINS).next().is_some() => {
            format!("the rulesets have {}", loftworks_assets::words::listed(ruleset.names(TERRAINS), 5))
        }
        None if folders.rulesets.is_empty() => "the folders have no .rul files".to_owned(),
        None => "the rulesets have none".to_owned(),
    };
    help.extend(ruleset.faults.iter().take(10).map(|fault| format!("\n  not read: {fault}")));
    Error::NoTerrain { name: name.to_owned(), help }
}

//! Rulesets: the entries of every `.rul` file, merged as the game merges them.

mod deployment;
pub(crate) mod in_place;
mod patches;
mod salvage;
mod script;
mod terrain;
pub(crate) mod yaml;

use std::collections::BTreeMap;

use loftworks_assets::progress::TaskSteps;
use rayon::prelude::*;
use yaml_rust2::Yaml;

pub(crate) use self::deployment::DeploymentRule;
pub(crate) use self::patches::McdPatch;
pub(crate) use self::script::{read_command, take_games_rules, write_command};
pub(crate) use self::terrain::{BlockRule, TerrainOwner, TerrainRule};
use self::yaml::{LOST, YamlNode};
use crate::RulesetProblem;
use crate::folders::{ModFile, ModFolders, fingerprint};
use crate::origin::Edition;

pub(crate) const TERRAINS: &str = "terrains";
pub(crate) const SCRIPTS: &str = "mapScripts";
pub(crate) const PATCHES: &str = "MCDPatches";
pub(crate) const DEPLOYMENTS: &str = "alienDeployments";
const UFOS: &str = "ufos";
const CRAFTS: &str = "crafts";
const PALETTES: &str = "customPalettes";
const SECTIONS: [&str; 7] = [TERRAINS, SCRIPTS, PATCHES, UFOS, CRAFTS, PALETTES, DEPLOYMENTS];
/// The lists that the game replaces whole, whatever their tag.
const UNTAGGED: [&str; 3] = ["mapBlocks", "mapDataSets", "mapScripts"];
/// The keys that can give an entry's name.
const NAME_KEYS: [&str; 7] = ["delete", "name", "type", "new", "override", "update", "ignore"];

pub(crate) fn name_key(section: &str) -> &'static str {
    if section == TERRAINS { "name" } else { "type" }
}

pub(crate) fn name_of(section: &str, entry: &Yaml) -> String {
    entry[name_key(section)].as_str().unwrap_or_default().to_owned()
}

/// Where a list of entries, each with its section, has the one with the same name as this.
pub(crate) fn position(entries: &[(&str, Yaml)], section: &str, entry: &Yaml) -> Option<usize> {
    let name = name_of(section, entry);
    entries.iter().position(|(home, known)| *home == section && name_of(section, known) == name)
}

/// That entry itself.
pub(crate) fn namesake<'a>(entries: &'a [(&str, Yaml)], section: &str, entry: &Yaml) -> Option<&'a Yaml> {
    Some(&entries[position(entries, section, entry)?].1)
}

/// The key that names a piece of ruleset, which also says what it does to the entry.
fn verb(section: &str, node: &YamlNode) -> &'static str {
    let mut verbs = NAME_KEYS.into_iter().filter(|&key| key == name_key(section) || !matches!(key, "name" | "type"));
    verbs.find(|key| node.get(key).is_some()).unwrap_or(name_key(section))
}

fn named<'a>(section: &str, node: &'a YamlNode) -> Option<&'a str> {
    node.get(verb(section, node))?.text().ok()
}

/// An entry's keys, after every file has had its say.
#[derive(Clone, Debug)]
pub(crate) struct RulesetEntry {
    /// Where it was first defined.
    pub node: YamlNode,
    keys: Vec<(String, YamlNode)>,
    /// The pieces of ruleset that it was merged from, in order.
    pub parts: Vec<YamlNode>,
}

impl RulesetEntry {
    fn new(node: &YamlNode) -> Self {
        Self { node: node.clone(), keys: Vec::new(), parts: Vec::new() }
    }

    pub fn fingerprints(&self) -> Vec<String> {
        self.parts.iter().filter_map(YamlNode::to_yaml).map(|part| fingerprint(&yaml::emit(&part))).collect()
    }

    pub fn get(&self, key: &str) -> Option<&YamlNode> {
        self.keys.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    fn items(&self, key: &str) -> Result<&[YamlNode], RulesetProblem> {
        self.get(key).map_or(Ok(&[]), YamlNode::items)
    }

    fn merge(&mut self, section: &str, node: &YamlNode) -> Result<(), RulesetProblem> {
        if let Some(parent) = node.bounded()?.get("refNode") {
            self.merge(section, parent)?;
        }
        let adds_blocks = node.get("addOnly").map_or(Ok(false), YamlNode::flag)?;
        for (key, value) in node.pairs()? {
            if NAME_KEYS.contains(&key) || matches!(key, "refNode" | "addOnly") {
                continue;
            }
            let tag = if UNTAGGED.contains(&key) { None } else { value.tag() };
            let is_appended =
                tag == Some("add") || (adds_blocks && key == "mapBlocks") || (section == PATCHES && key == "data");
            let value = if tag == Some("remove") {
                let unwanted: Vec<_> = value.items()?.iter().map(YamlNode::to_yaml).collect();
                let kept = self.items(key)?.iter().filter(|item| !unwanted.contains(&item.to_yaml()));
                value.list_here(kept.cloned().collect())
            } else if is_appended {
                value.list_here([self.items(key)?, value.items()?].concat()).bounded()?.clone()
            } else {
                value.clone()
            };
            match self.keys.iter_mut().find(|(own, _)| own == key) {
                Some((_, old)) => *old = value,
                None => self.keys.push((key.to_owned(), value)),
            }
        }
        Ok(())
    }
}

/// The entries that bear on terrain. One with a problem is an error only for whatever needs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ruleset {
    entries: BTreeMap<(&'static str, String), Result<RulesetEntry, RulesetProblem>>,
    /// What could not be read.
    pub problems: Vec<RulesetProblem>,
    pub edition: Edition,
}

impl Ruleset {
    pub fn read(folders: &ModFolders<'_>) -> Self {
        let mut ruleset = Self { edition: folders.edition, ..Self::default() };
        let parse = |file: &ModFile<'_>| {
            let path = file.path.display().to_string();
            match folders.read(file) {
                Ok(bytes) => salvage::read(&path, &bytes),
                Err(error) => Err(RulesetProblem { file: path, line: 1, cause: error.to_string() }),
            }
        };
        let steps = TaskSteps::of("Reading the rulesets", folders.rulesets.len());
        for parsed in folders.rulesets.par_iter().inspect(|_| steps.take()).map(parse).collect::<Vec<_>>() {
            let added = parsed.and_then(|(root, broken)| ruleset.add_file(&root, &broken));
            if let Err(problem) = added {
                ruleset.problems.push(problem);
            }
        }
        ruleset
    }

    /// What can be read of one file alone.
    pub fn of_file(bytes: &[u8]) -> Self {
        let mut ruleset = Self::default();
        if let Err(problem) = salvage::read("", bytes).and_then(|(root, broken)| ruleset.add_file(&root, &broken)) {
            ruleset.problems.push(problem);
        }
        ruleset
    }

    /// The same with the entries of another in place of those that have their names.
    pub fn under(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.entries.extend(other.entries.clone());
        both
    }

    fn add_file(&mut self, root: &YamlNode, broken: &[salvage::BrokenEntry]) -> Result<(), RulesetProblem> {
        self.problems.extend(broken.iter().map(|broken| broken.problem.clone()));
        if root.is_null() {
            return Ok(());
        }
        for section in SECTIONS {
            let mut lists = root.all_pairs()?.into_iter().filter(|(key, _)| *key == section).map(|(_, list)| list);
            let Some(first) = lists.next() else { continue };
            match first.items() {
                Ok(entries) => self.add_entries(section, entries, broken),
                Err(problem) => self.problems.push(problem),
            }
            for repeated in lists {
                self.problems
                    .push(repeated.problem(format!("`{section}` is in this file twice, and only the first counts")));
            }
        }
        Ok(())
    }

    fn add_entries(&mut self, section: &'static str, entries: &[YamlNode], broken: &[salvage::BrokenEntry]) {
        for entry in entries {
            if entry.tag() != Some(LOST) {
                if let Err(problem) = self.add_entry(section, entry) {
                    self.problems.push(problem);
                }
            } else if let Some(broken) = broken.iter().find(|it| it.section == section && it.first_line == entry.line())
                && let Some(name) = &broken.name
            {
                self.entries.insert((section, name.clone()), Err(broken.problem.clone()));
            }
        }
    }

    fn add_entry(&mut self, section: &'static str, node: &YamlNode) -> Result<(), RulesetProblem> {
        let verb = verb(section, node);
        let key = (section, node.need(verb)?.text()?.to_owned());
        if verb == "delete" || (section == SCRIPTS && verb != "ignore") {
            self.entries.remove(&key);
        }
        let updates_nothing = verb == "update" && section != SCRIPTS && !self.entries.contains_key(&key);
        if matches!(verb, "delete" | "ignore") || updates_nothing {
            return Ok(());
        }
        let entry = self.entries.entry(key).or_insert_with(|| Ok(RulesetEntry::new(node)));
        if let Ok(sound) = entry {
            sound.parts.push(node.clone());
            if let Err(problem) = sound.merge(section, node) {
                *entry = Err(problem);
            }
        }
        Ok(())
    }

    pub fn names(&self, section: &'static str) -> impl Iterator<Item = &String> {
        self.entries.keys().filter(move |(own, _)| *own == section).map(|(_, name)| name)
    }

    /// An entry with its own spelling of the name, which need match only if two differ in nothing but case.
    pub fn find(&self, section: &'static str, name: &str) -> Result<Option<(&str, &RulesetEntry)>, RulesetProblem> {
        let alike =
            || self.entries.iter().find(|((own, known), _)| *own == section && known.eq_ignore_ascii_case(name));
        match self.entries.get_key_value(&(section, name.to_owned())).or_else(alike) {
            Some(((_, name), entry)) => Ok(Some((name, entry.as_ref().map_err(RulesetProblem::clone)?))),
            None => Ok(None),
        }
    }

    /// The entries that replace the battlescape's colours.
    pub fn custom_palettes(&self) -> impl Iterator<Item = &String> {
        let target = |name: &str| self.find(PALETTES, name).ok()??.1.get("target")?.text().ok();
        self.names(PALETTES).filter(move |name| target(name) == Some("PAL_BATTLESCAPE"))
    }
}

/// The one value of a key in a mod's `metadata.yml`.
pub(crate) fn metadata(folders: &ModFolders<'_>, key: &str) -> Option<String> {
    let bytes = folders.read(folders.metadata()?).ok()?;
    Some(salvage::read("", &bytes).ok()?.0.get(key)?.text().ok()?.to_owned())
}

/// A ruleset file with these entries, each under its section.
pub(crate) fn write(entries: Vec<(&'static str, Yaml)>) -> Vec<u8> {
    yaml::emit(&yaml::mapping(SECTIONS.map(|section| {
        let own: Vec<Yaml> =
            entries.iter().filter(|(home, _)| *home == section).map(|(_, entry)| entry.clone()).collect();
        (section, yaml::list(own))
    })))
}

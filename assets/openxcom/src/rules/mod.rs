//! Rulesets: the entries of every `.rul` file, merged as the game merges them.

mod patches;
mod salvage;
mod script;
mod terrain;
pub(crate) mod yaml;

use std::collections::BTreeMap;

use yaml_rust2::Yaml;

pub(crate) use self::patches::Patch;
pub(crate) use self::script::{read_command, write_command};
pub(crate) use self::terrain::{BlockRule, Home, TerrainRule};
use self::yaml::{LOST, Node};
use crate::folders::Folders;
use crate::{Error, Fault};

pub(crate) const TERRAINS: &str = "terrains";
pub(crate) const SCRIPTS: &str = "mapScripts";
pub(crate) const PATCHES: &str = "MCDPatches";
const UFOS: &str = "ufos";
const CRAFTS: &str = "crafts";
const PALETTES: &str = "customPalettes";
const SECTIONS: [&str; 6] = [TERRAINS, SCRIPTS, PATCHES, UFOS, CRAFTS, PALETTES];
/// The keys that can give an entry's name.
const NAME_KEYS: [&str; 7] = ["delete", "name", "type", "new", "override", "update", "ignore"];

/// An entry's keys, after every file has had its say.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Where it was first defined.
    pub node: Node,
    keys: Vec<(String, Node)>,
}

impl Entry {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.keys.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    fn items(&self, key: &str) -> Result<&[Node], Fault> {
        self.get(key).map_or(Ok(&[]), Node::items)
    }

    fn merge(&mut self, section: &str, node: &Node) -> Result<(), Fault> {
        if let Some(parent) = node.bounded()?.get("refNode") {
            self.merge(section, parent)?;
        }
        let adds_blocks = node.get("addOnly").map_or(Ok(false), Node::flag)?;
        for (key, value) in node.pairs()? {
            let value = match value.tag() {
                _ if NAME_KEYS.contains(&key) || matches!(key, "refNode" | "addOnly") => continue,
                Some("remove") => {
                    let unwanted: Vec<_> = value.items()?.iter().map(Node::to_yaml).collect();
                    let kept = self.items(key)?.iter().filter(|item| !unwanted.contains(&item.to_yaml()));
                    value.list_here(kept.cloned().collect())
                }
                tag if tag == Some("add")
                    || (adds_blocks && key == "mapBlocks")
                    || (section, key) == (PATCHES, "data") =>
                {
                    value.list_here([self.items(key)?, value.items()?].concat()).bounded()?.clone()
                }
                _ => value.clone(),
            };
            match self.keys.iter_mut().find(|(own, _)| own == key) {
                Some((_, old)) => *old = value,
                None => self.keys.push((key.to_owned(), value)),
            }
        }
        Ok(())
    }
}

/// The entries that bear on terrain. One with a mistake is an error only for whatever needs it.
#[derive(Debug, Default)]
pub(crate) struct Ruleset {
    entries: BTreeMap<(&'static str, String), Result<Entry, Fault>>,
    /// What could not be read.
    pub faults: Vec<Fault>,
}

impl Ruleset {
    pub fn read(folders: &Folders<'_>) -> Self {
        let mut ruleset = Self::default();
        for file in &folders.rulesets {
            let path = file.path.display().to_string();
            let unreadable = |error: Error| Fault { file: path.clone(), line: 1, cause: error.to_string() };
            let read = folders.read(file).map_err(unreadable).and_then(|bytes| ruleset.add_file(&path, &bytes));
            ruleset.faults.extend(read.err());
        }
        ruleset
    }

    fn add_file(&mut self, path: &str, bytes: &[u8]) -> Result<(), Fault> {
        let (root, broken) = salvage::read(path, bytes)?;
        self.faults.extend(broken.iter().map(|broken| broken.fault.clone()));
        if root.is_null() {
            return Ok(());
        }
        for section in SECTIONS {
            let mut lists = root.all_pairs()?.filter(|(key, _)| *key == section).map(|(_, list)| list);
            let entries = lists.next().map_or(Ok(&[][..]), Node::items).map_err(|fault| self.faults.push(fault));
            for entry in entries.unwrap_or_default() {
                if entry.tag() != Some(LOST) {
                    let added = self.add_entry(section, entry);
                    self.faults.extend(added.err());
                } else if let Some(broken) =
                    broken.iter().find(|it| it.section == section && it.first_line == entry.line())
                    && let Some(name) = &broken.name
                {
                    self.entries.insert((section, name.clone()), Err(broken.fault.clone()));
                }
            }
            let repeated =
                |list: &Node| list.fault(format!("`{section}` is in this file twice, and only the first counts"));
            self.faults.extend(lists.map(repeated));
        }
        Ok(())
    }

    fn add_entry(&mut self, section: &'static str, node: &Node) -> Result<(), Fault> {
        let own_key = if section == TERRAINS { "name" } else { "type" };
        let verbs = NAME_KEYS.into_iter().filter(|&key| key == own_key || !matches!(key, "name" | "type"));
        let verb = verbs.into_iter().find(|key| node.get(key).is_some()).unwrap_or(own_key);
        let key = (section, node.need(verb)?.text()?.to_owned());
        if verb == "delete" || (section == SCRIPTS && verb != "ignore") {
            self.entries.remove(&key);
        }
        let is_skipped = matches!(verb, "delete" | "ignore") || (verb == "update" && !self.entries.contains_key(&key));
        if is_skipped && (section, verb) != (SCRIPTS, "update") {
            return Ok(());
        }
        let entry = self.entries.entry(key).or_insert_with(|| Ok(Entry { node: node.clone(), keys: Vec::new() }));
        if let Ok(sound) = entry
            && let Err(fault) = sound.merge(section, node)
        {
            *entry = Err(fault);
        }
        Ok(())
    }

    pub fn names(&self, section: &'static str) -> impl Iterator<Item = &String> {
        self.entries.keys().filter(move |(own, _)| *own == section).map(|(_, name)| name)
    }

    /// An entry with its own spelling of the name, which need match only if two differ in nothing but case.
    pub fn find(&self, section: &'static str, name: &str) -> Result<Option<(&str, &Entry)>, Fault> {
        let alike =
            || self.entries.iter().find(|((own, known), _)| *own == section && known.eq_ignore_ascii_case(name));
        match self.entries.get_key_value(&(section, name.to_owned())).or_else(alike) {
            Some(((_, name), entry)) => Ok(Some((name, entry.as_ref().map_err(Fault::clone)?))),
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
pub(crate) fn metadata(folders: &Folders<'_>, key: &str) -> Option<String> {
    let bytes = folders.read(folders.metadata()?).ok()?;
    Some(salvage::read("", &bytes).ok()?.0.get(key)?.text().ok()?.to_owned())
}

/// A ruleset file with these entries, each under its section.
pub(crate) fn write(entries: Vec<(&'static str, Yaml)>) -> Vec<u8> {
    yaml::emit(&yaml::mapping(SECTIONS.map(|section| {
        let own: Vec<Yaml> =
            entries.iter().filter(|(home, _)| *home == section).map(|(_, entry)| entry.clone()).collect();
        (section, (!own.is_empty()).then_some(Yaml::Array(own)))
    })))
}

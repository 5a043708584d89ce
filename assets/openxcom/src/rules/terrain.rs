//! A terrain's sets and blocks, whether it is a `terrains` entry or part of a craft or UFO.

use yaml_rust2::Yaml;

use super::yaml::{YamlNode, mapping, put, text};
use super::{CRAFTS, Ruleset, RulesetEntry, TERRAINS, UFOS};
use crate::RulesetProblem;
use crate::formats::Block;
use crate::notes::Notes;
use crate::origin::Edition;

/// The group of a block that is in none, and so is laid only by its number.
const NO_GROUP: i32 = -1;
const VESSEL_TERRAIN: &str = "battlescapeTerrainData";

/// The kind of entry that holds a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerrainOwner {
    Terrain,
    Ufo,
    Craft,
}

impl TerrainOwner {
    pub const ALL: [Self; 3] = [Self::Terrain, Self::Craft, Self::Ufo];

    pub fn section(self) -> &'static str {
        match self {
            Self::Terrain => TERRAINS,
            Self::Ufo => UFOS,
            Self::Craft => CRAFTS,
        }
    }

    /// What a location's table and script call the terrain of the entry with this name.
    pub fn key(self, name: &str) -> String {
        match self {
            Self::Terrain => name.to_owned(),
            Self::Ufo => format!("ufo {name}"),
            Self::Craft => format!("craft {name}"),
        }
    }

    /// The ruleset's entry for a terrain, and its section.
    pub fn entry(self, name: &str, terrain: Yaml) -> (&'static str, Yaml) {
        match self {
            Self::Terrain => (TERRAINS, terrain),
            _ => (self.section(), mapping([("type", Some(text(name))), (VESSEL_TERRAIN, Some(terrain))])),
        }
    }
}

#[derive(Debug)]
pub(crate) struct BlockRule {
    pub name: String,
    pub size: [i32; 2],
    pub groups: Vec<i32>,
    pub node: YamlNode,
}

#[derive(Debug)]
pub(crate) struct TerrainRule {
    pub owner: TerrainOwner,
    /// That of its entry.
    pub name: String,
    pub sets: Vec<String>,
    pub blocks: Vec<BlockRule>,
    pub entry: RulesetEntry,
}

/// A name that is to be a file's. Subfolders are allowed.
fn file_name(node: &YamlNode) -> Result<String, RulesetProblem> {
    let name = node.text()?;
    let is_part = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    if !name.split('/').all(is_part) {
        return Err(node.problem(format!("`{name}` is not the name of a file inside the mod's folder")));
    }
    Ok(name.to_owned())
}

impl BlockRule {
    fn read(node: &YamlNode, edition: Edition) -> Result<Self, RulesetProblem> {
        let side = |key| node.get(key).map_or(Ok(Block::MODULE), YamlNode::number);
        let mut groups = node.get("groups").map_or(Ok(Vec::new()), YamlNode::numbers)?;
        if groups == [0] {
            groups.clear();
        } else if groups.is_empty()
            && node.get("groups").is_some_and(|list| !list.is_null())
            && edition == Edition::Present
        {
            groups.push(NO_GROUP);
        }
        Ok(Self {
            name: file_name(node.need("name")?)?,
            size: [side("width")?, side("length")?],
            groups,
            node: node.clone(),
        })
    }
}

impl TerrainRule {
    pub fn find(ruleset: &Ruleset, owner: TerrainOwner, name: &str) -> Result<Option<Self>, RulesetProblem> {
        let Some((name, entry)) = ruleset.find(owner.section(), name)? else { return Ok(None) };
        let mut entry = entry.clone();
        if owner != TerrainOwner::Terrain {
            let Some(node) = entry.get(VESSEL_TERRAIN).cloned() else { return Ok(None) };
            entry = RulesetEntry::new(&node);
            entry.merge(TERRAINS, &node)?;
        }
        let sets = entry.items("mapDataSets")?.iter().map(file_name).collect::<Result<_, _>>()?;
        let blocks = entry
            .items("mapBlocks")?
            .iter()
            .map(|node| BlockRule::read(node, ruleset.edition))
            .collect::<Result<_, _>>()?;
        Ok(Some(Self { owner, name: name.to_owned(), sets, blocks, entry }))
    }

    /// What the project and its reports call it.
    pub fn key(&self) -> String {
        self.owner.key(&self.name)
    }

    /// Whether a change in the length of a set moves the numbers that its blocks hold.
    pub fn has_sets_after(&self, set: &str) -> bool {
        self.sets.iter().rev().skip(1).any(|own| own.eq_ignore_ascii_case(set))
    }

    pub fn block_names(&self) -> Vec<String> {
        self.blocks.iter().map(|block| block.name.clone()).collect()
    }

    /// The first position at which a list of names no longer has the block that it has there.
    pub fn first_moved(&self, blocks: &[String]) -> Option<usize> {
        let stays = |position: usize| {
            blocks.get(position).is_some_and(|name| name.eq_ignore_ascii_case(&self.blocks[position].name))
        };
        (0..self.blocks.len()).find(|&position| !stays(position))
    }

    /// Every terrain, craft and UFO that can be read.
    pub fn all(ruleset: &Ruleset) -> impl Iterator<Item = Self> {
        TerrainOwner::ALL.into_iter().flat_map(move |owner| {
            ruleset.names(owner.section()).filter_map(move |name| Self::find(ruleset, owner, name).ok()?)
        })
    }

    /// The names of its scripts, of which the game draws one. Never empty.
    pub fn scripts(&self) -> Result<Vec<&str>, RulesetProblem> {
        let listed = self.entry.items("mapScripts")?;
        let named = if listed.is_empty() { self.entry.items("script")? } else { listed };
        if named.is_empty() {
            Ok(vec![crate::needs::DEFAULT_SCRIPT])
        } else {
            named.iter().map(YamlNode::text).collect()
        }
    }

    /// Lists the keys that mean nothing here. They are still written back.
    pub fn note_unused(&self, notes: &mut Notes) {
        let own = self.entry.keys.iter().map(|(key, _)| key.as_str());
        let own = own.filter(|key| !["mapDataSets", "mapBlocks", "script", "mapScripts"].contains(key));
        let of_blocks = self.blocks.iter().flat_map(|block| block.node.pairs().unwrap_or_default()).map(|(key, _)| key);
        for key in own.chain(of_blocks.filter(|key| !["name", "width", "length", "height", "groups"].contains(key))) {
            notes.add("unsupported", "terrain and block keys that are kept for export, and have no effect here", key);
        }
    }

    /// With every key that it has, known or not.
    pub fn to_yaml(&self) -> Yaml {
        // A craft's or UFO's terrain has a name of its own.
        let inner_name = if self.owner == TerrainOwner::Terrain { None } else { self.entry.node.get("name") };
        let name = inner_name.and_then(YamlNode::to_yaml).unwrap_or_else(|| text(&self.name));
        let mut terrain = mapping([("name", Some(name))]);
        for (key, value) in &self.entry.keys {
            put(&mut terrain, key, value.to_yaml());
        }
        terrain
    }
}

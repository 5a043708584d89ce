//! What an `alienDeployments` entry says of its map.

use yaml_rust2::Yaml;

use super::yaml::{YamlNode, mapping, put, text};
use super::{DEPLOYMENTS, Ruleset, RulesetEntry};
use crate::RulesetProblem;

const MAP_KEYS: [&str; 8] = ["width", "length", "height", "depth", "terrains", "script", "mapScripts", "customUfo"];

#[derive(Debug)]
pub(crate) struct DeploymentRule {
    pub name: String,
    /// Width, length and height, in cells.
    pub size: [i32; 3],
    pub terrains: Vec<String>,
    /// The game draws one, in place of the terrain's.
    pub scripts: Vec<String>,
    pub custom_ufo: Option<String>,
    pub entry: RulesetEntry,
}

impl DeploymentRule {
    pub fn find(ruleset: &Ruleset, name: &str) -> Result<Option<Self>, RulesetProblem> {
        let Some((name, entry)) = ruleset.find(DEPLOYMENTS, name)? else { return Ok(None) };
        let side = |key| entry.get(key).map_or(Ok(0), YamlNode::number);
        // An empty name is how a mod takes one away.
        let names = |key| -> Result<Vec<String>, RulesetProblem> {
            Ok(entry.items(key)?.iter().filter_map(|item| item.text().ok()).map(str::to_owned).collect())
        };
        let listed = names("mapScripts")?;
        Ok(Some(Self {
            name: name.to_owned(),
            size: [side("width")?, side("length")?, side("height")?],
            terrains: names("terrains")?,
            scripts: if listed.is_empty() { names("script")? } else { listed },
            custom_ufo: names("customUfo")?.pop(),
            entry: entry.clone(),
        }))
    }

    pub fn all(ruleset: &Ruleset) -> impl Iterator<Item = Self> {
        ruleset.names(DEPLOYMENTS).filter_map(|name| Self::find(ruleset, name).ok()?)
    }

    /// With only the keys that bear on the map.
    pub fn to_yaml(&self) -> Yaml {
        let mut entry = mapping([("type", Some(text(&self.name)))]);
        for key in MAP_KEYS {
            put(&mut entry, key, self.entry.get(key).and_then(YamlNode::to_yaml));
        }
        entry
    }
}

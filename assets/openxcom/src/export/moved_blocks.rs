//! Scripts name blocks by their positions in a terrain's list. A save renumbers only those of the locations that it edits.

use std::collections::BTreeSet;

use loftworks_mapgen::Command;

use super::ModDraft;
use super::blocks::ExportedTerrain;
use crate::error::FileError;
use crate::notes::Notes;
use crate::origin::deployment_key;
use crate::rules::yaml::YamlNode;
use crate::rules::{self, DeploymentRule, Ruleset, SCRIPTS, TerrainOwner, TerrainRule, read_command};
use crate::{Error, Note};

/// The names of a terrain's blocks, as one location has them.
pub(super) struct BlockList {
    terrain: String,
    blocks: Vec<String>,
    /// The first position whose block is not the one that was imported.
    first_edited: Option<usize>,
}

impl BlockList {
    /// None for a vessel, and for a terrain that was made here.
    pub fn of(terrain: &ExportedTerrain<'_>) -> Option<Self> {
        let imported = terrain.rule.filter(|rule| rule.owner == TerrainOwner::Terrain)?;
        let blocks: Vec<String> = terrain.blocks.iter().map(|block| block.name.clone()).collect();
        Some(Self { terrain: terrain.name.clone(), first_edited: imported.first_moved(&blocks), blocks })
    }
}

impl ModDraft {
    fn block_list(&self, terrain: &str) -> Option<&BlockList> {
        self.block_lists.iter().find(|list| list.terrain == terrain)
    }

    fn first_edited_block(&self, terrain: &str) -> Option<usize> {
        self.block_list(terrain)?.first_edited
    }
}

/// Two locations may be on one terrain. An edited script counts blocks by its own location's table.
pub(super) fn refuse_stale_scripts(drafts: &[ModDraft]) -> Result<(), Error> {
    for draft in drafts.iter().filter(|draft| draft.first_edited_block(&draft.terrain).is_none()) {
        let script = &draft.location.script;
        if draft.original.as_ref().is_none_or(|original| !original.is_edited_script(script)) {
            continue;
        }
        for other in drafts {
            if let Some(first) = other.first_edited_block(&draft.terrain)
                && script.iter().any(|command| names_block_from(first, command, "", true))
            {
                return Err(Error::file(&draft.name, FileError::BlocksMoved(other.name.clone())));
            }
        }
    }
    Ok(())
}

/// Names each script of the mod that will lay other blocks than it does now.
pub(super) fn notes(drafts: &[ModDraft], rules: &Ruleset, saved: &Ruleset) -> Vec<Note> {
    let mut notes = Notes::default();
    for after in TerrainRule::all(saved).filter(|terrain| terrain.owner == TerrainOwner::Terrain) {
        let Ok(Some(terrain)) = TerrainRule::find(rules, TerrainOwner::Terrain, &after.name) else { continue };
        let Some(first) = terrain.first_moved(&after.block_names()) else { continue };
        // The script of a location with such a table names the blocks as the save will list them.
        let counts_as_saved = |list: &BlockList| after.block_names().starts_with(&list.blocks);
        let mut replaced = BTreeSet::new();
        let mut renumbered = BTreeSet::new();
        for draft in drafts.iter().filter(|draft| draft.block_list(&after.name).is_some_and(counts_as_saved)) {
            if let Some(needs) = draft.source().map(|source| &source.needs)
                && let Some(script) = &needs.script
            {
                replaced.insert((needs.script_user(), script.name.clone()));
            }
            let scripts = draft.entries.iter().filter(|(section, _)| *section == SCRIPTS);
            renumbered.extend(scripts.map(|(section, entry)| rules::name_of(section, entry)));
        }
        let run_on_it: BTreeSet<String> =
            scripts_run_on(&terrain, rules).difference(&replaced).map(|(_, script)| script.clone()).collect();
        let message = format!("the blocks of {} from number {first} on have moved, so mend `blocks` in", after.name);
        for name in rules.names(SCRIPTS).filter(|name| !renumbered.contains(*name)) {
            let is_stale = |command: Command| names_block_from(first, &command, &after.name, run_on_it.contains(name));
            if commands_of(name, &terrain, rules).any(is_stale) {
                notes.add("shared", &message, name);
            }
        }
    }
    notes.finish()
}

/// Those of the terrain itself and of the deployments that list it, each after the key of its user.
fn scripts_run_on(terrain: &TerrainRule, rules: &Ruleset) -> BTreeSet<(String, String)> {
    let mut scripts = BTreeSet::new();
    for script in terrain.scripts().unwrap_or_default() {
        scripts.insert((terrain.key(), script.to_owned()));
    }
    for deployment in DeploymentRule::all(rules).filter(|deployment| deployment.terrains.contains(&terrain.name)) {
        for script in deployment.scripts {
            scripts.insert((deployment_key(&deployment.name), script));
        }
    }
    scripts
}

/// Those that can be read.
fn commands_of(script: &str, terrain: &TerrainRule, rules: &Ruleset) -> impl Iterator<Item = Command> {
    let list = rules.find(SCRIPTS, script).ok().flatten().and_then(|(_, entry)| entry.get("commands"));
    let nodes = list.map(YamlNode::items).and_then(Result::ok).unwrap_or_default();
    nodes.iter().filter_map(|node| read_command(node, &terrain.sets, rules.edition, &mut Notes::default()).ok())
}

/// A command that names no terrain draws from the mission's.
fn names_block_from(first: usize, command: &Command, terrain: &str, is_missions: bool) -> bool {
    let reaches = |blocks: &[i32]| blocks.iter().any(|&block| block >= first as i32);
    let draws_from_it =
        if command.terrain.is_empty() { is_missions } else { command.terrain.iter().any(|name| name == terrain) };
    (draws_from_it && reaches(&command.blocks))
        || command
            .vertical_levels
            .iter()
            .any(|level| reaches(&level.blocks) && level.terrain.as_ref().map_or(draws_from_it, |name| name == terrain))
}

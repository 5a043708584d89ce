//! The mod's ruleset and metadata. Whatever was imported and not edited keeps its own words.

use loftworks_mapgen::{Action, Command, Location};
use yaml_rust2::Yaml;

use super::OriginalTerrain;
use super::blocks::{ExportedBlock, ExportedTerrain};
use super::script::TerrainScript;
use super::slots::TurnedTile;
use crate::folders::ModFolders;
use crate::rules::yaml::{emit, mapping, number, number_list, put, text};
use crate::rules::{self, TerrainOwner, write_command};
use crate::source::script_entry;

fn block(block: &ExportedBlock<'_>) -> Yaml {
    let mut entry =
        block.rule.and_then(|rule| rule.node.to_yaml()).unwrap_or_else(|| mapping([("name", Some(text(&block.name)))]));
    let size = [block.size.width(), block.size.depth()];
    if block.rule.is_none_or(|rule| rule.size != size) {
        put(&mut entry, "width", Some(number(size[0])));
        put(&mut entry, "length", Some(number(size[1])));
    }
    if block.rule.is_none_or(|rule| rule.groups != block.groups) {
        put(&mut entry, "groups", number_list(&block.groups));
    }
    entry
}

/// The position of a tile's set among a terrain's, and of its record in that set.
fn set_and_record(terrain: &ExportedTerrain<'_>, tile: &str) -> Option<[usize; 2]> {
    let mut number = *terrain.numbers.get(&TurnedTile::unturned(tile))?;
    for (set, &(_, records)) in terrain.sets.iter().enumerate() {
        if number < records {
            return Some([set, number]);
        }
        number -= records;
    }
    None
}

/// The words of the imported command that is the same as this one, by preference the one at its own position.
fn imported_words(original: &OriginalTerrain, position: usize, command: &Command) -> Option<Yaml> {
    let imported = &original.converted.location.script;
    let same = if imported.get(position) == Some(command) {
        position
    } else {
        imported.iter().position(|old| old == command)?
    };
    original.source.needs.script.as_ref()?.nodes[same].to_yaml()
}

fn commands(terrains: &[ExportedTerrain<'_>], script: &TerrainScript, original: Option<&OriginalTerrain>) -> Vec<Yaml> {
    let terrain_name = |key: &str| terrains.iter().find(|one| one.key == key).map_or(key, |one| &one.name).to_owned();
    let record = |tile: &str| set_and_record(&terrains[0], tile);
    let mut commands = Vec::new();
    for (position, command) in script.commands.iter().enumerate() {
        let unedited = original.and_then(|original| imported_words(original, position, command));
        commands.push(unedited.unwrap_or_else(|| write_command(command, terrain_name, record)));
    }
    commands
}

fn owner(terrain: &ExportedTerrain<'_>, script: &TerrainScript) -> TerrainOwner {
    let is_vessel_of =
        |action| script.commands.iter().any(|one| one.action == action && one.vessel.as_ref() == Some(&terrain.key));
    if let Some(rule) = terrain.rule {
        rule.owner
    } else if is_vessel_of(Action::AddUfo) {
        TerrainOwner::Ufo
    } else if is_vessel_of(Action::AddCraft) {
        TerrainOwner::Craft
    } else {
        TerrainOwner::Terrain
    }
}

pub(super) fn write(
    terrains: &[ExportedTerrain<'_>],
    script: &TerrainScript,
    original: Option<&OriginalTerrain>,
    patches: Vec<(&'static str, Yaml)>,
) -> Vec<u8> {
    let is_new_script = original.is_none_or(|original| original.converted.location.script != script.commands);
    let imported_script = original.and_then(|original| original.source.needs.script.as_ref());
    // Other terrains may share the imported script, so an edited one gets a name of its own.
    let new_name = format!("{}_SCRIPT", terrains[0].name);
    let mut entries = Vec::new();
    for terrain in terrains {
        let mut entry =
            terrain.rule.map_or_else(|| mapping([("name", Some(text(&terrain.name)))]), |rule| rule.to_yaml());
        if is_new_script && terrain.key.is_empty() {
            put(&mut entry, "mapScripts", None);
            put(&mut entry, "script", Some(text(&new_name)));
        }
        put(&mut entry, "mapDataSets", Some(Yaml::Array(terrain.sets.iter().map(|(name, _)| text(name)).collect())));
        put(&mut entry, "mapBlocks", Some(Yaml::Array(terrain.blocks.iter().map(block).collect())));
        entries.push(owner(terrain, script).entry(&terrain.name, entry));
    }
    if is_new_script {
        entries.push(script_entry(&new_name, commands(terrains, script, original)));
    } else if let Some(imported) = imported_script {
        entries.push(script_entry(&imported.name, commands(terrains, script, original)));
    }
    entries.extend(patches);
    rules::write(entries)
}

/// The mod lies over the one that the terrain came from, or over that one's master.
pub(super) fn metadata(id: &str, terrain: &str, location: &Location, folders: [&ModFolders<'_>; 2]) -> Vec<u8> {
    let master = |folders: &ModFolders<'_>| {
        let is_master = rules::metadata(folders, "isMaster").is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
        rules::metadata(folders, if is_master { "id" } else { "master" })
    };
    let master = folders.into_iter().find_map(master).unwrap_or_else(|| "xcom1".into());
    let keys = [
        ("name", terrain),
        ("id", id),
        ("version", "1.0"),
        ("description", &location.description),
        ("master", &master),
    ];
    emit(&mapping(keys.map(|(key, value)| (key, Some(text(value))))))
}

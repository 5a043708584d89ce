//! The mod's ruleset and metadata. Whatever was imported and not edited keeps its own words.

use loftworks_assets::words;
use loftworks_mapgen::{Action, Command, Location};
use yaml_rust2::Yaml;

use super::blocks::{ExportedBlock, ExportedTerrain, tunnel_terrain};
use super::script::TerrainScript;
use super::slots::TurnedTile;
use super::{OriginalTerrain, Purpose};
use crate::folders::ModFolders;
use crate::origin::Shared;
use crate::rules::yaml::{emit, mapping, number, number_list, put, text};
use crate::rules::{self, DEPLOYMENTS, TerrainOwner, write_command};
use crate::source::script_entry;

/// The levels of the game's usual mission.
const USUAL_LEVELS: i32 = 4;
/// Sounds are numbered within the mod that names them, so they mean nothing in another.
const SOUND_KEYS: [&str; 2] = ["ambience", "ambienceRandom"];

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

/// Whether a vessel is there for being the mission's, and not because the script names it.
fn is_missions_own(original: &OriginalTerrain, vessel: &str) -> bool {
    let needs = &original.source.needs;
    let nodes = needs.script.iter().flat_map(|script| &script.nodes);
    let mut laid = needs.commands.iter().zip(nodes).filter(|(command, _)| command.vessel.as_deref() == Some(vessel));
    laid.any(|(_, node)| node.get("UFOName").or(node.get("craftName")).is_none())
}

/// The game refuses a block that is higher than the mission's map.
fn heightening(terrains: &[ExportedTerrain<'_>]) -> Option<Yaml> {
    let levels = terrains.iter().flat_map(|terrain| &terrain.blocks).map(|block| block.size.levels()).max()?;
    if levels <= USUAL_LEVELS {
        return None;
    }
    let mut resize = Command::new(Action::Resize);
    resize.height = Some(levels as u8);
    Some(write_command(&resize, str::to_owned, |_| None))
}

/// Makes a terrain's or a deployment's entry name a script. A list of them wins over a single one.
fn name_script(entry: &mut Yaml, name: &str) {
    match entry["mapScripts"].as_vec().filter(|listed| !listed.is_empty()).cloned() {
        Some(mut listed) => {
            listed[0] = text(name);
            put(entry, "mapScripts", Some(Yaml::Array(listed)));
        }
        None => put(entry, "script", Some(text(name))),
    }
}

fn commands(terrains: &[ExportedTerrain<'_>], script: &TerrainScript, original: Option<&OriginalTerrain>) -> Vec<Yaml> {
    let terrain_name = |key: &str| terrains.iter().find(|one| one.key == key).map_or(key, |one| &one.name).to_owned();
    let mut commands = Vec::new();
    for (position, command) in script.commands.iter().enumerate() {
        let unedited = original.and_then(|original| imported_words(original, position, command));
        let tunnelled = terrains.iter().find(|terrain| terrain.key == tunnel_terrain(command));
        let record = |tile: &str| set_and_record(tunnelled?, tile);
        let mut command = command.clone();
        command.vessel.take_if(|vessel| original.is_some_and(|original| is_missions_own(original, vessel)));
        commands.push(unedited.unwrap_or_else(|| write_command(&command, terrain_name, record)));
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

/// After the deployment or the terrain whose script it is.
fn free_script_name(terrain: &ExportedTerrain<'_>, original: Option<&OriginalTerrain>) -> String {
    let Some(OriginalTerrain { source, origin, .. }) = original else { return format!("{}_SCRIPT", terrain.name) };
    let stem = if source.needs.is_scripted_by_deployment() { source.name() } else { &terrain.name };
    words::free_name(&format!("{stem}_SCRIPT"), |name| {
        source.needs.script.as_ref().is_some_and(|imported| imported.name.eq_ignore_ascii_case(name))
            || origin.as_ref().is_some_and(|origin| origin.taken_scripts.contains(&name.to_uppercase()))
    })
}

pub(super) fn entries(
    location: &Location,
    terrains: &[ExportedTerrain<'_>],
    script: &TerrainScript,
    original: Option<&OriginalTerrain>,
    purpose: Purpose,
) -> Vec<(&'static str, Yaml)> {
    let needs = original.map(|original| &original.source.needs);
    let is_vessel = owner(&terrains[0], script) != TerrainOwner::Terrain;
    let is_edited = !is_vessel && original.is_none_or(|original| original.is_edited_script(&script.commands));
    let imported_name = needs.and_then(|needs| needs.script.as_ref()).map(|script| script.name.as_str());
    let origin = original.and_then(|original| original.origin.as_ref());
    let is_only_user = match (purpose, origin, imported_name, needs) {
        (Purpose::IntoItsMod, Some(origin), Some(name), Some(needs)) => {
            origin.users(Shared::Script(name)).all(|user| *user == needs.script_user())
        }
        _ => false,
    };
    // Others may share the imported script, so an edited one gets a name of its own.
    let new_name = if is_edited && !is_only_user { Some(free_script_name(&terrains[0], original)) } else { None };
    let is_scripted_by_deployment = needs.is_some_and(|needs| needs.is_scripted_by_deployment());

    let mut entries = Vec::new();
    for terrain in terrains {
        let mut entry =
            terrain.rule.map_or_else(|| mapping([("name", Some(text(&terrain.name)))]), |rule| rule.to_yaml());
        if terrain.key.is_empty()
            && !is_scripted_by_deployment
            && let Some(name) = &new_name
        {
            name_script(&mut entry, name);
        }
        if purpose == Purpose::Alone {
            for key in SOUND_KEYS {
                put(&mut entry, key, None);
            }
        }
        put(&mut entry, "mapDataSets", Some(Yaml::Array(terrain.sets.iter().map(|(name, _)| text(name)).collect())));
        put(&mut entry, "mapBlocks", Some(Yaml::Array(terrain.blocks.iter().map(block).collect())));
        entries.push(owner(terrain, script).entry(&terrain.name, entry));
    }
    if let Some(name) = new_name.as_deref().or(imported_name) {
        let first = if location.script.is_empty() { heightening(terrains) } else { None };
        entries.push(script_entry(name, first.into_iter().chain(commands(terrains, script, original)).collect()));
    }
    if let Some((original, deployment)) = original.zip(needs.and_then(|needs| needs.deployment.as_ref())) {
        let mut entry = deployment.to_yaml();
        if location.size != original.converted.location.size {
            put(&mut entry, "width", Some(number(location.size[0])));
            put(&mut entry, "length", Some(number(location.size[1])));
        }
        if let Some(levels) = location.levels {
            put(&mut entry, "height", Some(number(levels)));
        }
        if is_scripted_by_deployment && let Some(name) = &new_name {
            name_script(&mut entry, name);
        }
        entries.push((DEPLOYMENTS, entry));
    }
    entries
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

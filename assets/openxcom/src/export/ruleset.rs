//! The mod's ruleset and metadata. Whatever was imported and not edited keeps its own words.

use loftworks_mapgen::{Command, Location};
use loftworks_voxel::Orient;
use yaml_rust2::Yaml;

use super::Original;
use super::blocks::{BlockOut, TerrainOut};
use super::fold::Piece;
use super::script::Plan;
use crate::folders::Folders;
use crate::rules::yaml::{emit, mapping, number, put, text};
use crate::rules::{self, Home, write_command};
use crate::source::script_entry;

fn block(block: &BlockOut<'_>) -> Yaml {
    let mut entry =
        block.rule.and_then(|rule| rule.node.to_yaml()).unwrap_or_else(|| mapping([("name", Some(text(&block.name)))]));
    let size = [block.size.width(), block.size.depth()];
    if block.rule.is_none_or(|rule| rule.size != size) {
        ["width", "length"].into_iter().zip(size).for_each(|(key, side)| put(&mut entry, key, Some(number(side))));
    }
    if block.rule.is_none_or(|rule| rule.groups != block.groups) {
        let groups = Yaml::Array(block.groups.iter().copied().map(number).collect());
        put(&mut entry, "groups", (!block.groups.is_empty()).then_some(groups));
    }
    entry
}

/// The name of the script that the terrain is to use and its commands, unless it has the game's own.
fn script(terrains: &[TerrainOut<'_>], plan: &Plan, original: Option<&Original>) -> Option<(String, Vec<Yaml>)> {
    let (own, written) = (&terrains[0], original.and_then(|original| original.source.needs.script.as_ref()));
    let imported: &[Command] = original.map_or(&[], |original| &original.converted.location.script);
    let terrain_name = |key: &str| terrains.iter().find(|one| one.key == key).map_or(key, |one| &one.name).to_owned();
    let record = |tile: &str, _| {
        let mut number = *own.numbers.get(&Piece { tile: tile.to_owned(), orient: Orient::IDENTITY })?;
        let set = own
            .sets
            .iter()
            .position(|&(_, records)| number.checked_sub(records).map(|rest| number = rest).is_none())?;
        Some([set, number])
    };
    let command = |(position, command): (usize, &Command)| {
        let same = Some(position).filter(|&at| imported.get(at) == Some(command));
        let same = same.or_else(|| imported.iter().position(|old| old == command));
        same.and_then(|at| written?.nodes[at].to_yaml()).unwrap_or_else(|| write_command(command, terrain_name, record))
    };
    // Other terrains may share the script, so an edited one gets a name of its own.
    let name = if plan.commands == imported { written?.name.clone() } else { format!("{}_SCRIPT", own.name) };
    Some((name, plan.commands.iter().enumerate().map(command).collect()))
}

pub(super) fn write(
    terrains: &[TerrainOut<'_>],
    plan: &Plan,
    original: Option<&Original>,
    patches: Vec<(&'static str, Yaml)>,
) -> Vec<u8> {
    let script = script(terrains, plan, original);
    let is_rescripted = original.is_none_or(|original| original.converted.location.script != plan.commands);
    let is_vessel =
        |key: &str, action| plan.commands.iter().any(|one| one.action == action && one.vessel.as_deref() == Some(key));
    let entry = |terrain: &TerrainOut<'_>| {
        let mut entry =
            terrain.rule.map_or_else(|| mapping([("name", Some(text(&terrain.name)))]), |rule| rule.to_yaml());
        if let Some((name, _)) = script.as_ref().filter(|_| terrain.key.is_empty() && is_rescripted) {
            put(&mut entry, "mapScripts", None);
            put(&mut entry, "script", Some(text(name)));
        }
        put(&mut entry, "mapDataSets", Some(Yaml::Array(terrain.sets.iter().map(|(name, _)| text(name)).collect())));
        put(&mut entry, "mapBlocks", Some(Yaml::Array(terrain.blocks.iter().map(block).collect())));
        let homes = [(loftworks_mapgen::Action::AddUfo, Home::Ufo), (loftworks_mapgen::Action::AddCraft, Home::Craft)];
        let as_vessel = homes.into_iter().find(|&(action, _)| is_vessel(&terrain.key, action)).map(|(_, home)| home);
        terrain.rule.map(|rule| rule.home).or(as_vessel).unwrap_or(Home::Terrain).entry(&terrain.name, entry)
    };
    let entries: Vec<_> = terrains.iter().map(entry).collect();
    let script = script.map(|(name, commands)| script_entry(&name, commands));
    rules::write(entries.into_iter().chain(script).chain(patches).collect())
}

/// The mod lies over the one that the terrain came from, or over that one's master.
pub(super) fn metadata(id: &str, terrain: &str, location: &Location, folders: [&Folders<'_>; 2]) -> Vec<u8> {
    let master = |folders: &Folders<'_>| {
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

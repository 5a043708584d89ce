//! A map script's commands, from the game's words to a location's and back.
//!
//! Terrains and vessels keep the ruleset's names here, and a tunnel's tiles are named by their sets.

use loftworks_mapgen::{Action, Command, Course, Storey, StoreyKind, Tunnel};
use yaml_rust2::Yaml;

use super::yaml::{YamlNode, list, mapping, number, number_list, text};
use crate::notes::Notes;
use crate::origin::Edition;
use crate::{RulesetProblem, names};

const ACTIONS: [(&str, Action); 9] = [
    ("addBlock", Action::AddBlock),
    ("fillArea", Action::FillArea),
    ("addLine", Action::AddLine),
    ("addCraft", Action::AddCraft),
    ("addUFO", Action::AddUfo),
    ("digTunnel", Action::DigTunnel),
    ("checkBlock", Action::CheckBlock),
    ("removeBlock", Action::RemoveBlock),
    ("resize", Action::Resize),
];
const COURSES: [(&str, Course); 3] =
    [("vertical", Course::Vertical), ("horizontal", Course::Horizontal), ("both", Course::Both)];
const LAYER_KINDS: [(&str, StoreyKind); 7] = [
    ("ground", StoreyKind::Ground),
    ("middle", StoreyKind::Middle),
    ("ceiling", StoreyKind::Ceiling),
    ("empty", StoreyKind::Empty),
    ("decoration", StoreyKind::Decoration),
    ("craft", StoreyKind::Craft),
    ("line", StoreyKind::Line),
];
const ROAD_KEYS: [&str; 3] = ["verticalGroup", "horizontalGroup", "crossingGroup"];
const TUNNEL_PARTS: [&str; 4] = ["floor", "westWall", "northWall", "corner"];

fn choose<T: Copy>(
    node: &YamlNode,
    choices: &[(&str, T)],
    fits: impl Fn(&str, &str) -> bool,
) -> Result<T, RulesetProblem> {
    let word = node.text()?;
    choices.iter().find(|(known, _)| fits(known, word)).map(|&(_, choice)| choice).ok_or_else(|| {
        let known: Vec<&str> = choices.iter().map(|(known, _)| *known).collect();
        node.problem(format!("`{word}` is not one of {}", known.join(", ")))
    })
}

fn word<T: PartialEq>(choices: &[(&str, T)], choice: T) -> Option<Yaml> {
    choices.iter().find(|(_, known)| *known == choice).map(|(word, _)| text(word))
}

/// Negative numbers mean none, or no limit.
fn count(number: i32) -> u32 {
    number.max(0) as u32
}

/// The footprint and the height. `unset` is for a side that a short list leaves out.
fn read_size(node: &YamlNode, unset: i32) -> Result<(Option<[i32; 2]>, Option<u8>), RulesetProblem> {
    if let Ok(side) = node.number() {
        return Ok((Some([side; 2]), None));
    }
    let sides = node.numbers()?;
    let height = sides.get(2).filter(|&&height| height > 0).map(|&height| height.min(255) as u8);
    Ok((Some([0, 1].map(|axis| sides.get(axis).copied().unwrap_or(unset))), height))
}

/// What a side that `size` leaves out means: for `resize` no change, and otherwise one module.
fn unset_side(action: Action) -> i32 {
    if action == Action::Resize { 0 } else { 1 }
}

fn note_unused(key: &str, node: &YamlNode, notes: &mut Notes) {
    notes.add("unsupported", "script keys that have no effect here", format_args!("{key} ({})", node.file_and_line()));
}

/// `sets` are those of the terrain that it draws from.
pub(crate) fn read_command(
    node: &YamlNode,
    sets: &[String],
    edition: Edition,
    notes: &mut Notes,
) -> Result<Command, RulesetProblem> {
    let mut command = Command::new(choose(node.need("type")?, &ACTIONS, str::eq_ignore_ascii_case)?);
    let mut can_run = true;
    for (key, value) in node.pairs()?.into_iter().filter(|(_, value)| !value.is_null()) {
        match key {
            "type" => {}
            "label" => command.label = value.number()?.unsigned_abs(),
            "conditionals" => command.conditionals = value.numbers()?,
            "executionChances" => command.chance = value.number()?.clamp(0, 100) as u8,
            "executions" => command.executions = count(value.number()?),
            "rects" => command.rects = value.items()?.iter().map(read_rect).collect::<Result<_, _>>()?,
            "size" => (command.size, command.height) = read_size(value, unset_side(command.action))?,
            "groups" => command.groups = value.numbers()?,
            "blocks" => command.blocks = value.numbers()?,
            "freqs" => command.freqs = value.numbers()?.into_iter().map(count).collect(),
            "maxUses" => command.max_uses = value.numbers()?.into_iter().map(count).collect(),
            "direction" => {
                let same_letter = |known: &str, word: &str| word.to_lowercase().starts_with(&known[..1]);
                command.direction = Some(choose(value, &COURSES, same_letter)?);
            }
            "terrain" if node.get("randomTerrain").is_some() => {}
            "terrain" | "randomTerrain" => {
                command.terrain =
                    value.items()?.iter().map(|name| name.text().map(Into::into)).collect::<Result<_, _>>()?;
            }
            "UFOName" if command.action == Action::AddUfo => command.vessel = Some(value.text()?.to_owned()),
            "craftName" if command.action == Action::AddCraft => command.vessel = Some(value.text()?.to_owned()),
            "canBeSkipped" => command.required = !value.flag()?,
            "craftGroups" => {
                let groups = value.numbers()?;
                can_run = groups.is_empty() || groups.contains(&0);
                notes.add(
                    "unsupported",
                    "`craftGroups` is read as if the craft were in group 0",
                    value.file_and_line(),
                );
            }
            "tunnelData" => command.tunnel = Some(read_tunnel(value, sets, notes)?),
            "verticalLevels" => {
                // The game skips a level that has no type.
                let typed =
                    value.items()?.iter().filter(|layer| edition == Edition::First || layer.get("type").is_some());
                let layers = typed.map(|layer| read_layer(layer, edition, notes));
                command.vertical_levels = layers.collect::<Result<_, _>>()?;
            }
            _ => match ROAD_KEYS.iter().position(|road| *road == key) {
                Some(road) => command.road_groups.get_or_insert(Command::ROAD_GROUPS)[road] = value.number()?,
                None => note_unused(key, value, notes),
            },
        }
    }
    if !can_run {
        command.chance = 0;
    }
    Ok(command)
}

/// The game stops with an error where a craft finds no room or a road no piece, and draws vessels from one group.
pub(crate) fn take_games_rules(command: &mut Command) {
    command.required |= matches!(command.action, Action::AddCraft | Action::AddLine);
    if command.vessel.is_some() {
        command.vessel_group = Some(0);
    }
}

fn read_rect(node: &YamlNode) -> Result<[i32; 4], RulesetProblem> {
    let numbers = node.numbers()?.first_chunk().copied();
    numbers.ok_or_else(|| node.problem("`rects` is a list of rectangles, each of them [x, y, width, length]"))
}

fn read_layer(node: &YamlNode, edition: Edition, notes: &mut Notes) -> Result<Storey, RulesetProblem> {
    let mut layer = Storey::new(StoreyKind::Middle);
    for (key, value) in node.pairs()? {
        match key {
            "type" => layer.kind = choose(value, &LAYER_KINDS, str::eq_ignore_ascii_case)?,
            "groups" => layer.groups = value.numbers()?,
            "blocks" => layer.blocks = value.numbers()?,
            "size" if edition == Edition::First => (layer.size, layer.height) = read_size(value, 1)?,
            // The game uses only the height, of which 0 is one.
            "size" => layer.height = value.numbers()?.get(2).and_then(|&height| u8::try_from(height).ok()),
            "maxRepeats" => layer.max_repeats = count(value.number()?),
            "terrain" => layer.terrain = Some(value.text()?.to_owned()),
            _ => note_unused(key, value, notes),
        }
    }
    Ok(layer)
}

fn read_tunnel(node: &YamlNode, sets: &[String], notes: &mut Notes) -> Result<Tunnel, RulesetProblem> {
    let mut tunnel = Tunnel::default();
    tunnel.level = node.get("level").map_or(Ok(0), YamlNode::number)?.clamp(0, 255) as u8;
    for replacement in node.get("MCDReplacements").map_or(Ok(&[][..]), YamlNode::items)? {
        let kind = replacement.need("type")?.text()?;
        let set = replacement.need("set")?.number()?;
        let missing = || replacement.problem(format!("`set` is {set}, and the terrain has {} sets", sets.len()));
        let set = usize::try_from(set).ok().and_then(|set| sets.get(set)).ok_or_else(missing)?;
        let tile = names::tile(set, count(replacement.need("entry")?.number()?) as usize);
        let parts = [&mut tunnel.floor, &mut tunnel.west_wall, &mut tunnel.north_wall, &mut tunnel.corner];
        match parts.into_iter().zip(TUNNEL_PARTS).find(|(_, known)| *known == kind) {
            Some((part, _)) => *part = Some(tile),
            None => note_unused(kind, replacement, notes),
        }
    }
    Ok(tunnel)
}

fn unless(usual: i64, value: impl Into<i64>) -> Option<Yaml> {
    let value = value.into();
    if value == usual { None } else { Some(number(value)) }
}

fn write_size(size: Option<[i32; 2]>, height: Option<u8>, unset: [i32; 2]) -> Option<Yaml> {
    if size.is_none() && height.is_none() {
        return None;
    }
    let mut sides = size.unwrap_or(unset).to_vec();
    if let Some(height) = height {
        sides.push(height.into());
    }
    number_list(&sides)
}

/// `footprint` is its command's.
fn write_layer(layer: &Storey, footprint: [i32; 2], terrain: impl Fn(&String) -> Yaml) -> Yaml {
    mapping([
        ("type", word(&LAYER_KINDS, layer.kind)),
        ("groups", number_list(&layer.groups)),
        ("blocks", number_list(&layer.blocks)),
        ("size", write_size(layer.size, layer.height, footprint)),
        ("maxRepeats", unless(0, layer.max_repeats)),
        ("terrain", layer.terrain.as_ref().map(terrain)),
    ])
}

fn write_tunnel(tunnel: &Tunnel, record: impl Fn(&str) -> Option<[usize; 2]>) -> Yaml {
    let tiles = [&tunnel.floor, &tunnel.west_wall, &tunnel.north_wall, &tunnel.corner];
    let mut replacements = Vec::new();
    for (kind, tile) in TUNNEL_PARTS.into_iter().zip(tiles) {
        if let Some(position) = tile.as_deref().and_then(&record) {
            let [set, entry] = position.map(|position| Some(number(position as i64)));
            replacements.push(mapping([("type", Some(text(kind))), ("set", set), ("entry", entry)]));
        }
    }
    mapping([("level", Some(number(tunnel.level))), ("MCDReplacements", Some(Yaml::Array(replacements)))])
}

/// `terrain` gives the ruleset's name for one of the table's terrains, and `record` a tunnel's tile as a set and entry.
pub(crate) fn write_command(
    command: &Command,
    terrain: impl Fn(&str) -> String,
    record: impl Fn(&str) -> Option<[usize; 2]>,
) -> Yaml {
    let terrain = |key: &String| text(&terrain(key));
    let unset = [unset_side(command.action); 2];
    let layers = command.vertical_levels.iter().map(|layer| write_layer(layer, command.size.unwrap_or(unset), terrain));
    let max_uses: Vec<i64> = command.max_uses.iter().map(|&most| if most == 0 { -1 } else { most.into() }).collect();
    // The game crashes on a tunnel that has no data.
    let tunnel = match &command.tunnel {
        None if command.action == Action::DigTunnel => Some(Tunnel::default()),
        own => own.clone(),
    };
    let mut keys = vec![
        ("type", word(&ACTIONS, command.action)),
        ("label", unless(0, command.label)),
        ("conditionals", number_list(&command.conditionals)),
        ("executionChances", unless(100, command.chance)),
        ("executions", unless(1, command.executions)),
        ("rects", list(command.rects.iter().filter_map(|rect| number_list(rect)).collect())),
        ("size", write_size(command.size, command.height, unset)),
        ("groups", number_list(&command.groups)),
        ("blocks", number_list(&command.blocks)),
        ("freqs", number_list(&command.freqs)),
        ("maxUses", number_list(&max_uses)),
        ("direction", command.direction.and_then(|course| word(&COURSES, course))),
        match &command.terrain[..] {
            [only] => ("terrain", Some(terrain(only))),
            several => ("randomTerrain", list(several.iter().map(terrain).collect())),
        },
        (
            if command.action == Action::AddCraft { "craftName" } else { "UFOName" },
            command.vessel.as_ref().map(terrain),
        ),
        (
            "canBeSkipped",
            if command.required && command.action == Action::AddUfo { Some(Yaml::Boolean(false)) } else { None },
        ),
        ("tunnelData", tunnel.map(|tunnel| write_tunnel(&tunnel, record))),
        ("verticalLevels", list(layers.collect())),
    ];
    if let Some(groups) = command.road_groups {
        keys.extend(ROAD_KEYS.into_iter().zip(groups.map(|group| Some(number(group)))));
    }
    mapping(keys)
}

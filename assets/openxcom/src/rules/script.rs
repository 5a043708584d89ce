//! A map script's commands, from the game's words to a location's and back.
//!
//! Terrains and vessels keep the ruleset's names here, and a tunnel's tiles are named by their sets.

use loftworks_mapgen::{Action, Command, Course, Storey, StoreyKind, Tunnel};
use yaml_rust2::Yaml;

use super::yaml::{Node, mapping, number, text};
use crate::notes::Notes;
use crate::{Fault, names};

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
const STOREYS: [(&str, StoreyKind); 7] = [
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

fn choose<T: Copy>(node: &Node, choices: &[(&str, T)], fits: impl Fn(&str, &str) -> bool) -> Result<T, Fault> {
    let word = node.text()?;
    choices.iter().find(|(known, _)| fits(known, word)).map(|&(_, choice)| choice).ok_or_else(|| {
        let known: Vec<&str> = choices.iter().map(|(known, _)| *known).collect();
        node.fault(format!("`{word}` is not one of {}", known.join(", ")))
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
fn read_size(node: &Node, unset: i32) -> Result<(Option<[i32; 2]>, Option<u8>), Fault> {
    if let Ok(side) = node.number() {
        return Ok((Some([side; 2]), None));
    }
    let sides = node.numbers()?;
    let height = sides.get(2).filter(|&&height| height > 0).map(|&height| height.min(255) as u8);
    Ok((Some([0, 1].map(|axis| sides.get(axis).copied().unwrap_or(unset))), height))
}

fn note_unused(key: &str, node: &Node, notes: &mut Notes) {
    notes.add("unsupported", "script keys that have no effect here", format_args!("{key} ({})", node.place()));
}

/// `sets` are those of the terrain whose script it is.
pub(crate) fn read_command(node: &Node, sets: &[String], notes: &mut Notes) -> Result<Command, Fault> {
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
            "size" => (command.size, command.height) = read_size(value, (command.action != Action::Resize).into())?,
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
                can_run = matches!(&value.numbers()?[..], groups if groups.is_empty() || groups.contains(&0));
                notes.add("unsupported", "`craftGroups` is read as if the craft were in group 0", value.place());
            }
            "tunnelData" => command.tunnel = Some(read_tunnel(value, sets, notes)?),
            "verticalLevels" => {
                let storeys = value.items()?.iter().map(|storey| read_storey(storey, notes));
                command.vertical_levels = storeys.collect::<Result<_, _>>()?;
            }
            _ => match ROAD_KEYS.iter().position(|road| *road == key) {
                Some(road) => command.road_groups.get_or_insert(Command::ROAD_GROUPS)[road] = value.number()?,
                None => note_unused(key, value, notes),
            },
        }
    }
    command.chance *= u8::from(can_run);
    Ok(command)
}

fn read_rect(node: &Node) -> Result<[i32; 4], Fault> {
    let numbers = node.numbers()?.first_chunk().copied();
    numbers.ok_or_else(|| node.fault("`rects` is a list of rectangles, each of them [x, y, width, length]"))
}

fn read_storey(node: &Node, notes: &mut Notes) -> Result<Storey, Fault> {
    let mut storey = Storey::new(StoreyKind::Middle);
    for (key, value) in node.pairs()? {
        match key {
            "type" => storey.kind = choose(value, &STOREYS, str::eq_ignore_ascii_case)?,
            "groups" => storey.groups = value.numbers()?,
            "blocks" => storey.blocks = value.numbers()?,
            "size" => (storey.size, storey.height) = read_size(value, 1)?,
            "maxRepeats" => storey.max_repeats = count(value.number()?),
            "terrain" => storey.terrain = Some(value.text()?.to_owned()),
            _ => note_unused(key, value, notes),
        }
    }
    Ok(storey)
}

fn read_tunnel(node: &Node, sets: &[String], notes: &mut Notes) -> Result<Tunnel, Fault> {
    let mut tunnel = Tunnel::default();
    tunnel.level = node.get("level").map_or(Ok(0), Node::number)?.clamp(0, 255) as u8;
    for replacement in node.get("MCDReplacements").map_or(Ok(&[][..]), Node::items)? {
        let (kind, set) = (replacement.need("type")?.text()?, replacement.need("set")?.number()?);
        let missing = || replacement.fault(format!("`set` is {set}, and the terrain has {} sets", sets.len()));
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

fn list<T: Copy + Into<i64>>(numbers: &[T]) -> Option<Yaml> {
    (!numbers.is_empty()).then(|| Yaml::Array(numbers.iter().copied().map(number).collect()))
}

fn unless(usual: i64, value: impl Into<i64>) -> Option<Yaml> {
    Some(value.into()).filter(|&value| value != usual).map(number)
}

fn write_size(size: Option<[i32; 2]>, height: Option<u8>, unset: [i32; 2]) -> Option<Yaml> {
    let sides = size.or(height.map(|_| unset))?;
    list(&sides.into_iter().chain(height.map(i32::from)).collect::<Vec<_>>())
}

/// `terrain` gives the ruleset's name for one of the table's terrains, and `record` a tunnel's tile as a set and entry.
pub(crate) fn write_command(
    command: &Command,
    terrain: impl Fn(&str) -> String,
    record: impl Fn(&str, usize) -> Option<[usize; 2]>,
) -> Yaml {
    let terrain = |key: &String| text(&terrain(key));
    let unset = [(command.action != Action::Resize).into(); 2];
    let storey = |storey: &Storey| {
        mapping([
            ("type", word(&STOREYS, storey.kind)),
            ("groups", list(&storey.groups)),
            ("blocks", list(&storey.blocks)),
            ("size", write_size(storey.size, storey.height, command.size.unwrap_or(unset))),
            ("maxRepeats", unless(0, storey.max_repeats)),
            ("terrain", storey.terrain.as_ref().map(terrain)),
        ])
    };
    let tunnel = |tunnel: &Tunnel| {
        let tiles = [&tunnel.floor, &tunnel.west_wall, &tunnel.north_wall, &tunnel.corner].into_iter().enumerate();
        let replacements = tiles.filter_map(|(part, tile)| {
            let [set, entry] = record(tile.as_ref()?, part)?.map(|position| Some(number(position as i64)));
            Some(mapping([("type", Some(text(TUNNEL_PARTS[part]))), ("set", set), ("entry", entry)]))
        });
        mapping([("level", Some(number(tunnel.level))), ("MCDReplacements", Some(Yaml::Array(replacements.collect())))])
    };
    let some = |items: Vec<Yaml>| (!items.is_empty()).then_some(Yaml::Array(items));
    let max_uses: Vec<i64> = command.max_uses.iter().map(|&most| if most == 0 { -1 } else { most.into() }).collect();
    let keys = [
        ("type", word(&ACTIONS, command.action)),
        ("label", unless(0, command.label)),
        ("conditionals", list(&command.conditionals)),
        ("executionChances", unless(100, command.chance)),
        ("executions", unless(1, command.executions)),
        ("rects", some(command.rects.iter().filter_map(|rect| list(rect)).collect())),
        ("size", write_size(command.size, command.height, unset)),
        ("groups", list(&command.groups)),
        ("blocks", list(&command.blocks)),
        ("freqs", list(&command.freqs)),
        ("maxUses", list(&max_uses)),
        ("direction", command.direction.and_then(|course| word(&COURSES, course))),
        match &command.terrain[..] {
            [only] => ("terrain", Some(terrain(only))),
            several => ("randomTerrain", some(several.iter().map(terrain).collect())),
        },
        (
            if command.action == Action::AddCraft { "craftName" } else { "UFOName" },
            command.vessel.as_ref().map(terrain),
        ),
        ("canBeSkipped", command.required.then_some(Yaml::Boolean(false))),
        ("tunnelData", command.tunnel.as_ref().map(tunnel)),
        ("verticalLevels", some(command.vertical_levels.iter().map(storey).collect())),
    ];
    let roads = ROAD_KEYS.into_iter().zip(command.road_groups.into_iter().flatten().map(number).map(Some));
    mapping(keys.into_iter().chain(roads))
}

//! Small kits and locations.

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::checker;

pub const MODULE: i32 = 4;

pub const BATTLE: &str = "deployment = { landing = 4, spawns = 3, objectives = 1, distance = 8 }
    table = [{ section = 'meadow', weight = 3 }, { section = 'hut', rotate = true }, { section = 'vault' }]\n";

/// The four cells in the middle of a module.
pub const MIDDLE: [Cell; 4] = [Cell::new(1, 1, 0), Cell::new(2, 1, 0), Cell::new(1, 2, 0), Cell::new(2, 2, 0)];

pub fn tiles() -> Kit {
    let mut kit = Kit::default();
    for name in ["grass", "moss", "mud"] {
        kit.add_tile(Tile::new(name, Slot::Floor, Shape::layer(0)));
    }
    kit.add_tile(Tile::new("wall", Slot::North, Shape::from_bits(0x000f_000f_000f_000f)));
    kit.add_tile(Tile::new("rock", Slot::Object, Shape::FULL));
    kit.add_tile(Tile::new("flower", Slot::Object, Shape::EMPTY));
    kit
}

/// From a line such as "barn 2x1 a,b c - a building": size in modules, north, east, south and west labels, then tags.
pub fn section(line: &str) -> Section {
    let words: Vec<&str> = line.split(' ').collect();
    let (width, depth) = words.get(1).map_or(("1", "1"), |size| size.split_once('x').unwrap());
    let mut section = Section::new(words[0], [width, depth].map(|side| side.parse::<i32>().unwrap() * MODULE));
    let labels = |side: usize| {
        words
            .get(2 + side)
            .filter(|&&word| word != "-")
            .map_or(vec![], |word| word.split(',').map(str::to_owned).collect())
    };
    section.edges = Edges { north: labels(0), east: labels(1), south: labels(2), west: labels(3) };
    section.tags = words.iter().skip(6).map(|&tag| tag.to_owned()).collect();
    section.ground = Some("grass".into());
    section
}

pub fn kit(sections: &[&str]) -> Kit {
    let mut kit = tiles();
    for line in sections {
        kit.add_section(section(line));
    }
    kit
}

/// Puts walls round the middle of a section, on these sides.
pub fn wall_in(section: &mut Section, sides: &[Side]) {
    for cell in MIDDLE {
        for &side in sides {
            if !MIDDLE.contains(&cell.beside(side)) {
                section.put(cell.at(side.slot()), Choice::tile("wall"));
            }
        }
    }
}

/// A meadow to land on, a hut open to the south, and a vault with no way in.
pub fn battle_kit() -> Kit {
    let mut kit = tiles();
    let mut meadow = section("meadow");
    meadow.markers = MIDDLE.map(|cell| Marker::new(MarkerKind::Landing, cell)).into();
    kit.add_section(meadow);
    for (name, walls) in [("hut", &[Side::North, Side::East, Side::West][..]), ("vault", &Side::ALL)] {
        let mut room = section(name);
        wall_in(&mut room, walls);
        room.markers = vec![
            Marker::new(MarkerKind::Spawn, MIDDLE[0]),
            Marker::new(MarkerKind::Spawn, MIDDLE[1]),
            Marker::new(MarkerKind::Objective, MIDDLE[2]),
        ];
        kit.add_section(room);
    }
    kit
}

/// A location so many modules wide and deep, with the rest of its file in TOML.
pub fn location([width, depth]: [i32; 2], rest: &str) -> Location {
    toml::from_str(&format!("module = {MODULE}\nsize = [{}, {}]\n{rest}", width * MODULE, depth * MODULE)).unwrap()
}

pub fn generator(kit: &Kit, modules: [i32; 2], rest: &str) -> Generator {
    Generator::new("test", location(modules, rest), kit).unwrap()
}

/// The maps of the first seeds, each accepted by the checker.
pub fn maps(kit: &Kit, modules: [i32; 2], rest: &str, seeds: u64) -> Vec<Map> {
    let generator = generator(kit, modules, rest);
    let mut maps = Vec::new();
    for seed in 0..seeds {
        let map = generator.generate(Seed(seed)).unwrap_or_else(|failure| panic!("{failure}"));
        checker::check(kit, generator.location(), &map.layout);
        maps.push(map);
    }
    maps
}

pub fn count(map: &Map, section: &str) -> usize {
    map.layout.iter().filter(|placement| placement.section == section).count()
}

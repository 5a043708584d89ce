//! Files that earlier releases wrote, and files as people type them.

use std::fs;

use loftworks_assets::{Edit, Kind, Project, TileTemplate, read_map, read_rays};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, DamageType, Map, Orient, Part, Point, Seed, Size, Slot};
use tempfile::TempDir;

use crate::sample::*;

#[test]
fn a_project_of_format_1_opens_clean_and_generates() {
    let project = Project::open(&frozen("project-1")).unwrap();
    assert_clean(&project);
    let brick = project.catalogue().tile("brick").unwrap();
    assert_eq!((brick.shape.bits(), brick.takes[&DamageType(1)]), (0x000f_000f_000f_000f, 50));
    let map = project.location("meadow").unwrap().generate(Seed(7)).unwrap();
    assert_eq!((map.size().to_string(), map.layout.len()), ("16x16x2".into(), 16));
}

#[test]
fn art_of_format_1_is_cut_from_its_files() {
    let project = Project::open(&frozen("project-1-art")).unwrap();
    assert_clean(&project);
    let art = |tile| project.catalogue().art(tile).unwrap();
    let pixels = art("flat_01_01").sprite(Orient::turn(1), 1).to_rgba();
    assert_eq!(pixels[pixels.len() - 4..], [0, 0, 255, 255]);
    assert_eq!(art("peg").model().voxels().collect::<Vec<_>>(), [([7, 8, 0].into(), [255, 0, 0])]);
}

#[test]
fn families_buildings_and_land_of_format_1_give_the_maps_that_they_first_gave() {
    let project = Project::open(&frozen("project-1-places")).unwrap();
    assert_clean(&project);
    assert_eq!(["clay_window", "buttress"].map(|tile| health(&project, tile)), [Some(12), Some(200)]);
    let described = |map: Map| {
        let parts = map.parts().map(|(place, part)| (place, part.orient, map.tile(place).unwrap().clone()));
        (parts.collect::<Vec<_>>(), map.markers.clone())
    };
    for (location, file) in [("common", "map-places.json"), ("valley", "map-valley.json")] {
        let now = project.location(location).unwrap().generate(Seed(7)).unwrap();
        assert!(described(now) == described(read_map(&frozen(file)).unwrap()), "{location}");
    }
}

#[test]
fn maps_at_the_stated_limits_are_written_read_and_traced() {
    let tiles = sample().catalogue().kit().tileset(["brick"]).unwrap();
    for [width, depth, levels] in [[1000, 1000, 8], [200, 200, 32]] {
        let mut map = Map::new(Size::new(width, depth, levels).unwrap(), tiles.clone());
        let far = place(width - 1, depth - 1, levels - 1, Slot::North);
        map.set(far, Some(Part::new(tiles.id("brick").unwrap(), Orient::IDENTITY)));
        let map = Map::from_json(&map.to_json()).unwrap();
        let from = Cell::new(width - 1, 0, levels - 1);
        assert_eq!(map.trace(from.point_at(9), far.cell.point_at(9)).map(|hit| hit.place()), Some(far));
    }
    let huge = Map::from_json(r#"{"format":1,"size":[100000,100000,32],"tiles":[],"parts":[]}"#);
    assert_mentions(&huge.unwrap_err().to_string(), "1024");
}

#[test]
fn a_map_of_format_1_keeps_its_parts_damage_and_notes() {
    let map = read_map(&frozen("map-1.json")).unwrap();
    let hit = map.trace(Point::new(0, 384, 200), Point::new(1024, 384, 200)).unwrap();
    assert_eq!((hit.place(), hit.t), (place(1, 1, 0, Slot::East), 0.4375));
    assert_eq!((map.part(hit.place()).unwrap().damage, hit.tile.takes[&DamageType(1)]), (15, 50));
    assert_eq!((map.markers.len(), &*map.layout[0].section, map.origin.as_ref().unwrap().seed), (1, "hut", Seed(7)));
    assert!(Map::from_json(&map.to_json()).unwrap() == map);

    let refreshed = sample().catalogue().refresh(&map).unwrap();
    let names = [place(0, 0, 0, Slot::Floor), place(1, 1, 1, Slot::Floor)].map(|at| &refreshed.tile(at).unwrap().name);
    assert_eq!(names, ["moss", "slab"]);
}

#[test]
fn a_map_of_format_2_keeps_its_groups_and_their_damage() {
    let mut map = read_map(&frozen("map-2.json")).unwrap();
    assert_eq!(map.to_json(), fs::read_to_string(frozen("map-2.json")).unwrap());
    let cart = map.groups()[0].clone();
    assert_eq!((cart.name.as_str(), cart.health, cart.parts.len()), ("cart", Some(50), 2));
    map.impact().strike(cart.parts[1].0, 30, None).finish();
    assert!(cart.parts.iter().all(|&(place, _)| map.tile(place).unwrap().name.starts_with("cart_wreck")));
}

#[test]
fn a_project_saved_by_notepad_generates_the_same_map() {
    let (folder, plain) = sample_on_disk();
    for (file, text) in texts(&plain) {
        fs::write(folder.path().join(file), format!("\u{feff}{}", text.trim_end().replace('\n', " \r\n"))).unwrap();
    }
    let typed = Project::open(folder.path()).unwrap();
    assert_clean(&typed);
    let [plain, typed] = [plain, typed].map(|project| project.location("meadow").unwrap().generate(Seed(7)).unwrap());
    assert!(plain == typed);
}

#[test]
fn rays_are_read_as_people_and_spreadsheets_write_them() {
    let folder = TempDir::new().unwrap();
    let read = |text: &str| {
        fs::write(folder.path().join("rays.txt"), text).unwrap();
        read_rays(&folder.path().join("rays.txt")).map_err(|error| error.to_string())
    };
    for text in [
        "0.5 1 0 -2 3 1",
        "\u{feff}# from, to\r\n\r\n0.5\t1\t0\t-2\t3\t1e0  # far; high\r\n",
        "#from, to\r0.5 1 0 -2 3 1\r",
        ".5, 1, 0, -2, +3, 1,\n,,,,,",
        "0,5;1;0;-2;3,0;1",
        r#""0.5","1","0","-2","3","1""#,
    ] {
        assert_eq!(read(text), Ok(vec![[Point::new(128, 256, 0), Point::new(-512, 768, 384)]]), "{text}");
    }
    assert_mentions(&read("0,5 1 0 2 3 1").unwrap_err(), "rays.txt:1: a ray is six numbers, with a point before");
    assert_mentions(&read("\r\n#DIV/0!,1,0,2,3,1").unwrap_err(), "rays.txt:2: `#DIV/0!` is not a number");
}

#[test]
fn tiles_are_edited_alike_however_their_tables_are_spelt() {
    let spellings = [
        "[tile.slab]\nslot = 'floor'\nshape = 'floor'",
        "[tile]\nslab = { slot = 'floor', shape = 'floor' }",
        "[tile]\nslab.slot = 'floor'\nslab.shape = 'floor'",
        "tile.slab.slot = 'floor'\ntile.\"slab\".shape = 'floor'",
        "tile = { slab = { slot = 'floor', shape = 'floor' } }",
    ];
    let edited = spellings.map(|text| {
        let mut files = texts(&sample());
        files.insert("tiles/tiles.toml".into(), text.into());
        let mut project = project_of(&files);
        for edit in [
            Edit::Paint { tile: "slab".into(), voxels: vec![([0; 3].into(), Some([9; 3]))] },
            set(Kind::Tile.named("slab"), "explosive", "{ power = 1, radius = 1, damage_type = 'fire' }"),
            Edit::DeriveDamage { tile: "slab".into() },
            rename(Kind::Tile.named("slab"), "flag"),
            Edit::NewTile { name: "gate".into(), template: TileTemplate::Door, colour: [9; 3] },
            Edit::Duplicate { subject: Kind::Tile.named("flag"), name: "copy".into() },
            Edit::Delete(Kind::Tile.named("flag")),
        ] {
            apply(&mut project, edit);
        }
        project.text("tiles/tiles.toml").unwrap().parse::<toml::Table>().unwrap()
    });
    assert!(edited.iter().all(|file| *file == edited[0]), "{edited:#?}");
}

#[test]
fn a_section_that_is_written_inline_takes_new_symbols_and_levels() {
    let text = "size = [2, 1]\nlegend = { 1 = 'deck' }\nlevel = [{ floor = '1.' }]\n";
    let mut project = Project::from_texts([("sections/bit.toml", text)]);
    let mut bit = section(&project, "bit");
    bit.put(place(1, 0, 0, Slot::Floor), Choice::tile("grass"));
    bit.put(place(1, 0, 2, Slot::Object), Choice::tile("barrel"));
    apply(&mut project, Edit::Section(bit.clone().into()));
    assert_eq!(contents(&section(&project, "bit")), contents(&bit));
}

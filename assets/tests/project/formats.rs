//! Files that earlier releases wrote, and files as people type them.

use std::fs;

use loftworks_assets::{Project, read_map, read_rays};
use loftworks_voxel::{DamageType, Map, Point, Seed, Slot};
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
fn rays_are_read_with_spaces_tabs_or_commas_and_comments() {
    let folder = TempDir::new().unwrap();
    let read = |text: &str| {
        fs::write(folder.path().join("rays.txt"), text).unwrap();
        read_rays(&folder.path().join("rays.txt")).map_err(|error| error.to_string())
    };
    let expected = vec![[Point::new(128, 256, 0), Point::new(-512, 768, 384)]];
    for text in
        ["0.5 1 0 -2 3 1", "\u{feff}# from, to\r\n\r\n0.5\t1\t0\t-2\t3\t1e0  # far\r\n", ".5, 1, 0, -2, +3, 1,\n,,,,,"]
    {
        assert_eq!(read(text), Ok(expected.clone()), "{text}");
    }
    assert_mentions(
        &read("0,5 1 0 2 3 1").unwrap_err(),
        "rays.txt:1: a ray is six numbers, with a point before decimals",
    );
}

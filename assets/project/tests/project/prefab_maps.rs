//! What prefabs and themes come to on a map.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Cell, Map, Orient, Part, Place, Seed, Slot};

use crate::sample::*;

fn objects(map: &Map) -> Vec<String> {
    let objects = map.parts().filter(|(place, _)| place.slot == Slot::Object);
    objects.map(|(place, part)| format!("{} {}", map.tiles()[part.tile].name, place.cell)).collect()
}

fn count(map: &Map, stem: &str) -> usize {
    map.parts().filter(|(_, part)| map.tiles()[part.tile].name.starts_with(stem)).count()
}

fn generated(project: &Project, location: &str, seed: u64) -> Map {
    project.location(location).unwrap().generate(Seed(seed)).unwrap()
}

fn without_themes(mut project: Project) -> Project {
    apply(&mut project, Edit::unset(Kind::Prefab.named("cart"), "themes"));
    project
}

#[test]
fn a_nested_prefab_turns_and_mirrors_with_what_holds_it() {
    for orient in Orient::ALL {
        let row = format!("turn = {}\nmirror = {}", orient.quarters(), orient.mirrored());
        let lot = format!("size = [4, 4]\n[[place]]\nany = 'stall'\nat = [1, 2]\n{row}");
        let project = without_themes(prefabs_with(&[("sections/lot.toml", &lot)]));
        let map = project.catalogue().section_map("lot", Seed(0)).unwrap();
        assert_eq!(map.parts().count(), 3);
        for (tile, [x, y]) in [("cart_front", [0, 0]), ("cart_back", [1, 0]), ("barrel", [0, 1])] {
            let cell = Cell::new(1, 2, 0) + orient.square([x, y, 0].into(), [2, 2].into());
            let part = map.part(cell.at(Slot::Object)).unwrap();
            assert_eq!((map.tiles()[part.tile].name.as_str(), part.orient), (tile, orient));
        }
    }
}

#[test]
fn a_placement_appears_whole_at_its_chance_and_draws_evenly_among_a_tag() {
    let project = sample_with_prefabs();
    let mut yards = 0;
    let mut carts = 0;
    let mut sleds = 0;
    for seed in 0..150 {
        let map = generated(&project, "market", seed);
        let here = map.layout.iter().filter(|placement| placement.section == "yard").count();
        assert_eq!(count(&map, "cart_front"), count(&map, "cart_back"));
        assert_eq!(map.groups().len(), count(&map, "cart_front"));
        assert!(map.groups().iter().all(|group| group.health == Some(50) && group.parts.len() == 2));
        yards += here;
        carts += map.groups().len() - here;
        sleds += count(&map, "runner") / 2;
    }
    for drawn in [carts, sleds] {
        assert!((12..=18).contains(&(100 * drawn / yards)), "{drawn} in {yards} yards");
    }
}

#[test]
fn each_copy_draws_its_own_theme_and_a_seed_always_the_same() {
    let project = sample_with_prefabs();
    let map = generated(&project, "market", 4);
    assert!(map == generated(&sample_with_prefabs(), "market", 4));
    let names: BTreeSet<&str> = map.parts().map(|(_, part)| map.tiles()[part.tile].name.as_str()).collect();
    for name in ["cart_front", "cart_front@blue", "barrel", "flower"] {
        assert!(names.contains(name), "no {name} among {names:?}");
    }
    for group in map.groups() {
        let is_blue = |index: usize| map.tiles()[group.parts[index].1].name.ends_with("@blue");
        assert_eq!(is_blue(0), is_blue(1));
    }
}

#[test]
fn a_repainted_tile_has_other_art_the_same_rules_and_a_repainted_wreck() {
    let project = sample_with_prefabs();
    let catalogue = project.catalogue();
    let mut map = catalogue.drawn_map(&Kind::Prefab.named("cart"), Some("blue"), Seed(0)).unwrap();
    let front = place(0, 0, 0, Slot::Object);
    assert_eq!(map.tile(front).unwrap().shape, catalogue.tile("cart_front").unwrap().shape);
    let is_blue = |tile: &str| catalogue.art(tile).unwrap().model().voxels().all(|(_, [red, _, blue])| blue > red);
    assert_eq!(["cart_front", "cart_front@blue", "cart_wreck@blue"].map(is_blue), [false, true, true]);

    map.impact().strike(front, 49, None).finish();
    assert_eq!(objects(&map), ["cart_front@blue 0,0,0", "cart_back@blue 1,0,0"]);
    map.impact().strike(front, 1, None).finish();
    assert_eq!(objects(&map), ["cart_wreck@blue 0,0,0", "cart_wreck@blue 1,0,0"]);
}

#[test]
fn a_locations_theme_covers_the_whole_map() {
    let mut project = sample_with_prefabs();
    apply(&mut project, set(Kind::Location.named("market"), "themes", "['cleared']"));
    for seed in 0..10 {
        let map = generated(&project, "market", seed);
        assert!(count(&map, "barrel") == 0 && count(&map, "flower") >= 2);
    }
}

#[test]
fn a_whole_prefab_with_no_health_has_that_of_its_toughest_part() {
    let mut project = sample_with_prefabs();
    apply(&mut project, Edit::unset(Kind::Prefab.named("cart"), "health"));
    assert_eq!(project.catalogue().prefab_map("cart", Seed(0)).unwrap().groups()[0].health, Some(30));
}

#[test]
fn scatter_and_overlays_lay_whole_prefabs() {
    let rows = [
        "[[scatter]]\ntiles = 'cart'\non = ['grass', 'moss']\nchance = 20",
        "[[overlay]]\nsection = 'cart'\non = 'field'",
    ];
    for row in rows {
        let location = format!("module = 4\nsize = [16, 16]\n[[table]]\nsection = 'field'\n{row}");
        let project = prefabs_with(&[("locations/common.toml", &location)]);
        assert_clean(&project);
        for seed in 0..10 {
            let map = generated(&project, "common", seed);
            assert!(!map.groups().is_empty(), "{row}");
            assert!(map.groups().iter().all(|group| group.parts.len() == 2));
            assert_eq!(objects(&map).len(), 2 * map.groups().len());
        }
    }
}

#[test]
fn an_overlay_takes_away_all_of_a_whole_object_that_it_touches() {
    let lot =
        "size = [4, 4]\nground = 'grass'\n[[place]]\nany = 'cart'\nat = [0, 1]\n[[place]]\nany = 'cart'\nat = [0, 3]";
    let location = "module = 4\nsize = [4, 4]\n[[table]]\nsection = 'lot'\n[[overlay]]\nsection = 'bed'\non = 'lot'";
    let project = prefabs_with(&[
        ("sections/lot.toml", lot),
        ("sections/bed.toml", "size = [2, 2]"),
        ("locations/common.toml", location),
    ]);
    let map = generated(&project, "common", 0);
    assert_eq!((objects(&map).len(), map.groups().len()), (2, 1));
    assert!(map.groups()[0].parts.iter().all(|(place, _)| place.cell.y == 3));
}

#[test]
fn a_baked_map_keeps_its_parts_and_its_whole_objects_or_names_them() {
    let mut project = sample_with_prefabs();
    let map = generated(&project, "market", 4);
    let baked = project.catalogue().kit().bake("baked", &map);
    assert_eq!((baked.note(), baked.section.placed.len()), (None, map.groups().len()));
    apply(&mut project, Edit::AddSection(baked.section.into()));
    let parts = |map: &Map| {
        let described = |(place, part): (Place, Part)| (place, map.tiles()[part.tile].name.clone(), part.orient);
        Vec::from_iter(map.parts().map(described))
    };
    for seed in 0..4 {
        let again = project.catalogue().section_map("baked", Seed(seed)).unwrap();
        assert_eq!((parts(&again), again.groups().len()), (parts(&map), map.groups().len()));
    }

    apply(&mut project, Edit::Delete(Kind::Prefab.named("cart")));
    assert_mentions(&project.catalogue().kit().bake("again", &map).note().unwrap(), "cart");
}

#[test]
fn adding_a_placement_changes_no_other_draw() {
    let before = sample_with_prefabs();
    let yard = before.text("sections/yard.toml").unwrap();
    let yard = yard.replacen("[[place]]", "[[place]]\nany = 'sled'\nat = [0, 3]\nchance = 50\n[[place]]", 1);
    let after = prefabs_with(&[("sections/yard.toml", &yard)]);
    for seed in 0..10 {
        let [before, after] = [&before, &after].map(|project| objects(&generated(project, "market", seed)));
        assert!(before.iter().all(|object| after.contains(object)));
    }
}

//! Entities and properties as the generator puts them on maps.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, read_map};
use loftworks_voxel::{Cell, Direction, Entity, FieldValue, Map, PlacedSection, Seed, Slot};

use crate::sample::*;

fn camp(seed: u64) -> Map {
    sample_with_entities().location("camp").unwrap().generate(Seed(seed)).unwrap()
}

fn posts(map: &Map) -> impl Iterator<Item = &PlacedSection> {
    map.placed_sections().iter().filter(|placed| placed.name == "post")
}

/// Where a cell of the section lies on the map, worked out from the picture: mirrored first, and then turned clockwise.
fn laid(placed: &PlacedSection, [mut x, mut y]: [i32; 2]) -> Cell {
    if placed.orient.mirrored() {
        x = 3 - x;
    }
    for _ in 0..placed.orient.quarters() {
        [x, y] = [3 - y, x];
    }
    Cell::new(placed.at.x + x, placed.at.y + y, 0)
}

fn one_at<'a>(map: &'a Map, kind: &'a str, cell: Cell) -> Option<&'a Entity> {
    map.entities_of(kind).find(|entity| entity.at == cell)
}

fn step(cell: Cell, facing: Direction) -> Cell {
    cell + facing.offset()
}

#[test]
fn entities_and_markers_turn_with_their_section_and_its_prefab() {
    let mut orients = BTreeSet::new();
    for seed in 0..4 {
        let map = camp(seed);
        for post in posts(&map) {
            orients.insert(post.orient);
            let switch = one_at(&map, "switch", laid(post, [1, 0])).unwrap();
            assert_eq!(step(switch.at, switch.facing), laid(post, [2, 1]));
            let lantern = one_at(&map, "lamp", laid(post, [3, 3])).unwrap();
            assert_eq!(step(lantern.at, lantern.facing), laid(post, [4, 3]));
            assert_eq!(
                one_at(&map, "patrol", laid(post, [0, 1])).unwrap().path,
                [laid(post, [0, 3]), laid(post, [1, 3])]
            );
            let spawn = map.markers.iter().find(|marker| marker.cell == laid(post, [1, 2])).unwrap();
            assert_eq!(step(spawn.cell, spawn.facing.unwrap()), laid(post, [2, 2]));
        }
        let exits: Vec<&Entity> = map.entities_of("exit").collect();
        assert_eq!(exits.len(), 1, "its kind allows one on a map");
        let covered: BTreeSet<Cell> = map.size().cells().filter(|&cell| exits[0].covers(cell)).collect();
        let drawn = [[1, 1], [2, 1], [3, 1], [1, 2], [2, 2], [3, 2]];
        assert!(posts(&map).any(|post| covered == drawn.map(|cell| laid(post, cell)).into()));
    }
    assert_eq!(orients.len(), 8);
}

#[test]
fn each_copy_links_to_its_own_entities_and_not_to_those_that_chance_left_out() {
    let mut spares = 0;
    for seed in 0..10 {
        let map = camp(seed);
        assert!(map.entities().windows(2).all(|pair| pair[0].id < pair[1].id));
        for post in posts(&map) {
            let switch = map.entity(post.properties["main_switch"].as_entity().unwrap()).unwrap();
            assert_eq!(switch.at, laid(post, [1, 0]));
            let lamps: Vec<_> =
                [[0, 0], [3, 0]].iter().filter_map(|&cell| one_at(&map, "lamp", laid(post, cell))).collect();
            let linked: Vec<_> = switch.values["lights"]
                .items()
                .iter()
                .map(|item| map.entity(item.as_entity().unwrap()).unwrap())
                .collect();
            assert_eq!(linked, lamps);
            spares += lamps.len() - 1;
        }
    }
    assert!((60..=100).contains(&spares), "{spares} of 160 have a chance of a half");
}

#[test]
fn defaults_are_filled_in_and_properties_are_carried() {
    let map = camp(1);
    let gate = map.entities_of("lamp").find(|lamp| lamp.name.as_deref() == Some("gate")).unwrap();
    assert_eq!(serde_json::to_string(&gate.values).unwrap(), r##"{"flicker":0.25,"light":"#ffeecc","radius":7}"##);
    assert_eq!(map.properties()["loot"], "rare".into());
    assert_eq!(map.tiles()[map.tiles().id("duckboard").unwrap()].properties["footstep"], "creak".into());
    let lanterns =
        map.placed_sections().iter().filter(|placed| placed.prefab && placed.properties["loot"] == "common".into());
    assert_eq!(lanterns.count(), 16);
    assert_eq!(Map::from_json(&map.to_json()).unwrap(), map);
}

#[test]
fn a_location_gets_so_many_so_far_apart_or_says_why_not() {
    for seed in 0..10 {
        let map = camp(seed);
        let caches: Vec<Cell> = map.entities_of("cache").map(|cache| cache.at).collect();
        assert_eq!(caches.len(), 3);
        assert!(
            [[0, 1], [0, 2], [1, 2]].iter().all(|&[one, other]| caches[one].plan_distance_squared(caches[other]) >= 36)
        );
    }
    let project = entities_with("locations/camp.toml", "apart = 6", "apart = 30");
    assert_mentions(&project.location("camp").unwrap().generate(Seed(0)).unwrap_err().to_string(), "cache");
}

#[test]
fn a_count_can_grow_with_the_map_and_what_is_linked_to_is_kept_first() {
    let rows = "apart = 6\n[[entity]]\nkind = 'switch'\ncount = 1\nper = 8\n[[entity]]\nkind = 'lamp'\ncount = 4";
    let generator = entities_with("locations/camp.toml", "apart = 6", rows).location("camp").unwrap();
    for seed in 0..10 {
        let map = generator.generate(Seed(seed)).unwrap();
        assert_eq!((map.entities_of("switch").count(), map.entities_of("lamp").count()), (2, 4));
        assert!(map.entities_of("switch").all(|switch| !switch.values["lights"].items().is_empty()));
    }
}

#[test]
fn scatter_keeps_out_of_the_boxes_and_paths_of_kinds_that_ask_for_it() {
    let crowded = |keeps_clear: bool| {
        let rules = format!(
            "[entity]\nzone = {{ id = 1, form = 'box', keeps_clear = {keeps_clear} }}\nroute = {{ id = 2, form = 'path', keeps_clear = {keeps_clear} }}"
        );
        let lawn = "size = [16, 16]\nground = 'grass'
entity = [{ kind = 'zone', at = [1, 1], size = [5, 5] }, { kind = 'route', at = [1, 10], path = [[14, 10]] }]";
        let park = "module = 16\nsize = [16, 16]\ntable = [{ section = 'lawn' }]\nscatter = [{ tiles = 'barrel', on = ['grass'], chance = 30 }]";
        let project = prefabs_with(&[(GAME, &rules), ("sections/lawn.toml", lawn), ("locations/park.toml", park)]);
        let maps: Vec<Map> =
            (0..5).map(|seed| project.location("park").unwrap().generate(Seed(seed)).unwrap()).collect();
        let places = || maps.iter().flat_map(Map::parts).map(|(place, _)| place);
        let barrels = || places().filter(|place| place.slot == Slot::Object).map(|place| place.cell);
        let in_zone = barrels().any(|cell| maps[0].entities()[0].covers(cell));
        [in_zone, barrels().any(|cell| cell.y == 10), barrels().any(|cell| cell.y > 11)]
    };
    assert_eq!([crowded(false), crowded(true)], [[true; 3], [false, false, true]]);
}

#[test]
fn entities_change_no_part_of_a_map() {
    let mut bare = sample_with_entities();
    for subject in [Kind::Section.named("post"), Kind::Prefab.named("lantern"), Kind::Location.named("camp")] {
        apply(&mut bare, Edit::unset(subject.clone(), "properties"));
        apply(&mut bare, Edit::unset(subject, "entity"));
    }
    let bare = bare.location("camp").unwrap().generate(Seed(5)).unwrap();
    assert!(bare.entities().is_empty() && bare.parts().eq(camp(5).parts()));
}

#[test]
fn a_map_of_format_2_keeps_its_entities() {
    let path = frozen("map-2-entities.json");
    let map = read_map(&path).unwrap();
    assert_eq!(map.to_json(), std::fs::read_to_string(path).unwrap());
    let switch = map.entities_of("switch").next().unwrap();
    let lamp = map.entity(switch.values["lights"].items()[0].as_entity().unwrap()).unwrap();
    assert_eq!((lamp.name.as_deref(), &lamp.values["radius"]), (Some("gate"), &FieldValue::Int(7)));
    assert_eq!(map.markers[0].facing, Some(Direction::East));
}

#[test]
fn a_unit_starts_by_looking_the_way_that_its_marker_faces() {
    let project = sample_with_entities();
    let map = camp(1);
    let battle = project.catalogue().battle(map.clone(), &loftworks_sim::Setup::new(Seed(1))).unwrap();
    let mut on_markers = 0;
    for unit in battle.state().units() {
        if let Some(marker) = map.markers.iter().find(|marker| marker.cell == unit.cell) {
            assert_eq!(Some(unit.facing), marker.facing);
            on_markers += 1;
        }
    }
    assert!(on_markers > 0);
}

#[test]
fn an_overlay_or_a_vessel_takes_the_place_of_points_and_paths_but_not_of_a_wider_zone() {
    let lawn = "size = [4, 4]\nground = 'grass'\nentity = [
        { kind = 'lamp', at = [1, 1] }, { kind = 'patrol', at = [0, 1], path = [[3, 1]] }, { kind = 'exit', at = [0, 0], size = [4, 4] }]";
    let kinds_left = |rules: &str| {
        let mut texts = texts(&sample_with_entities());
        texts.insert("sections/lawn.toml".into(), lawn.into());
        texts.insert("sections/bed.toml".into(), "size = [2, 2]\nground = 'moss'".into());
        texts.insert("locations/park.toml".into(), format!("module = 4\nsize = [4, 4]\n{rules}"));
        let map = project_of(&texts).location("park").unwrap().generate(Seed(1)).unwrap();
        map.entities().iter().map(|entity| entity.kind.clone()).collect::<Vec<_>>()
    };
    assert_eq!(kinds_left("table = [{ section = 'lawn' }]\noverlay = [{ section = 'bed', on = 'lawn' }]"), ["exit"]);
    let landing = "table = [{ section = 'lawn', groups = [0, 1] }, { section = 'hut', terrain = 'ships' }]
        script = [{ type = 'add_ufo', vessel = 'ships', required = true }]";
    assert_eq!(kinds_left(landing), [""; 0]);
}

#[test]
fn a_baked_map_keeps_its_links_and_says_which_values_no_longer_fit() {
    let map = camp(1);
    let mut project = sample_with_entities();
    let flicker = loftworks_assets::Declaration::Field { kind: "lamp".into(), name: "flicker".into() };
    let removal = project.plan_removal(&flicker);
    apply(&mut project, removal.edit);
    let baked = project.catalogue().kit().bake("whole", &map);
    assert_mentions(&baked.note().unwrap(), "left behind: flicker");
    apply(&mut project, Edit::AddSection(Box::new(baked.section)));
    let again = project.sound_catalogue().unwrap().section_map("whole", Seed(0)).unwrap();
    let links = |map: &Map| -> Vec<(Cell, Cell)> {
        let ends = |switch: &Entity| -> Vec<_> {
            let lamps =
                switch.values["lights"].items().iter().map(|item| map.entity(item.as_entity().unwrap()).unwrap());
            lamps.map(|lamp| (switch.at, lamp.at)).collect()
        };
        map.entities_of("switch").flat_map(ends).collect()
    };
    assert_eq!((again.entities().len(), links(&again)), (map.entities().len(), links(&map)));
}

#[test]
fn each_bundled_location_has_lamps_posts_patrols_and_one_way_out() {
    let project = loftworks_assets::Project::bundled();
    for location in project.catalogue().locations() {
        let map = project.location(location).unwrap().generate(Seed(7)).unwrap();
        let [lamps, posts, patrols, exits] =
            ["lamp", "guard_post", "patrol", "extraction"].map(|kind| map.entities_of(kind).count());
        assert!(
            lamps > 0 && posts > 0 && patrols > 0 && exits == 1,
            "{location}: {lamps}, {posts}, {patrols}, {exits}"
        );
        for lamp in map.entities_of("lamp") {
            assert!(
                lamp.value("colour").and_then(FieldValue::as_colour).is_some()
                    && lamp.values["radius"].as_int() > Some(0)
            );
        }
    }
}

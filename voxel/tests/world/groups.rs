use loftworks_voxel::*;

use crate::scenes::*;

fn object(x: i32, z: i32) -> Place {
    cell(x, 0, z).at(Slot::Object)
}

/// A row of objects, of which the first three are one thing.
fn truck(parts: &[&str], health: Option<u32>) -> Map {
    let mut map = scene([9, 1, 2], parts);
    map.add_group("truck", health, (0..3).map(|x| object(x, 0)));
    map
}

fn blasts(aftermath: &Aftermath) -> usize {
    aftermath.events.iter().filter(|event| matches!(event, Event::Blast { .. })).count()
}

#[test]
fn damage_to_any_part_counts_for_all_and_they_go_together() {
    let mut map = truck(&["crate 0,0,0", "post 1,0,0", "crate 2,0,0", "crate 3,0,0"], Some(80));
    map.impact().strike(object(0, 0), 40, None).strike(object(2, 0), 39, None).finish();
    assert_eq!([0, 1, 2, 3].map(|x| map.part(object(x, 0)).unwrap().damage), [79, 79, 79, 0]);
    assert_eq!([1, 3].map(|x| map.health(object(x, 0))), [Some(80), Some(15)]);
    map.impact().strike(object(1, 0), 1, None).finish();
    assert_eq!(contents(&map), ["crate 3,0,0 object"]);
}

#[test]
fn each_part_becomes_its_own_wreck_which_is_no_longer_one_thing() {
    let mut map = scene([2, 1, 1], &["brick 0,0,0 north", "glass 1,0,0 north"]);
    let walls = [0, 1].map(|x| cell(x, 0, 0).at(Slot::North));
    map.add_group("kiosk", Some(50), walls);
    map.impact().strike(walls[1], 1_000, None).finish();
    assert_eq!(contents(&map), ["cracked 0,0,0 north", "window 1,0,0 north"]);
    assert_eq!((map.group_at(walls[0]), map.health(walls[0])), (None, Some(20)));
}

#[test]
fn a_group_with_no_health_is_invulnerable_and_is_removed_as_one() {
    let mut map = truck(&["crate 0,0,0", "crate 1,0,0", "crate 2,0,0"], None);
    map.impact().strike(object(0, 0), u32::MAX, None).finish();
    assert_eq!(contents(&map).len(), 3);
    map.impact().remove(object(1, 0)).finish();
    assert!(contents(&map).is_empty());
}

#[test]
fn a_group_explodes_once() {
    let mut map = truck(&["barrel 0,0,0", "barrel 1,0,0", "barrel 2,0,0"], Some(5));
    assert_eq!(blasts(&map.impact().strike(object(2, 0), 5, None).finish()), 1);
    assert!(contents(&map).is_empty());
}

#[test]
fn a_blast_hits_a_group_once_as_it_would_its_nearest_part() {
    let parts = ["crate 0,0,0", "crate 1,0,0", "crate 2,0,0", "barrel 3,0,0"];
    let mut whole = truck(&parts, Some(1_000));
    let mut nearest = scene([9, 1, 2], &parts[2..]);
    nearest.add_group("nose", Some(1_000), [object(2, 0)]);
    for map in [&mut whole, &mut nearest] {
        map.impact().strike(object(3, 0), 10, None).finish();
    }
    let damage = nearest.part(object(2, 0)).unwrap().damage;
    assert!(damage > 0);
    assert_eq!([0, 1, 2].map(|x| whole.part(object(x, 0)).unwrap().damage), [damage; 3]);
}

#[test]
fn a_group_falls_as_one_when_any_part_loses_its_support() {
    let mut map = scene([2, 1, 2], &["post 0,0,0", "post 1,0,0", "crate 0,0,1", "crate 1,0,1"]);
    assert_eq!(map.would_fall(object(0, 0)), [object(0, 1)]);
    map.add_group("tank", Some(100), [object(0, 1), object(1, 1)]);
    assert_eq!(map.would_fall(object(0, 0)), [object(0, 1), object(1, 1)]);
    map.impact().remove(object(0, 0)).finish();
    assert_eq!([0, 1].map(|x| map.part(object(x, 1))), [None; 2]);
}

#[test]
fn a_floor_that_its_group_drags_down_does_not_fall_below_the_ground() {
    let mut map = scene([2, 1, 2], &["post 0,0,0", "crate 0,0,1", "slab 1,0,0"]);
    map.add_group("hoist", Some(100), [object(0, 1), cell(1, 0, 0).at(Slot::Floor)]);
    let mut landings = Vec::new();
    for event in map.impact().remove(object(0, 0)).finish().events {
        if let Event::Fell { onto, .. } = event {
            landings.push(onto);
        }
    }
    assert_eq!(landings, [cell(1, 0, 0), cell(0, 0, 0)]);
}

#[test]
fn a_group_is_stored_with_its_damage_and_only_then_is_the_format_2() {
    let parts = ["crate 0,0,0", "crate 1,0,0", "crate 2,0,0"];
    assert!(scene([9, 1, 2], &parts).to_json().contains("\"format\": 1,"));
    let mut map = truck(&parts, Some(80));
    map.impact().strike(object(0, 0), 70, None).finish();
    let text = map.to_json();
    assert!(text.contains("\"format\": 2,"));
    let mut read = Map::from_json(&text).unwrap();
    assert!(read == map);
    read.impact().strike(object(2, 0), 10, None).finish();
    assert!(contents(&read).is_empty());
}

#[test]
fn a_stored_group_that_cannot_be_is_refused() {
    let text = truck(&["crate 0,0,0"], Some(80)).to_json();
    let start = text.find("\"groups\"").unwrap();
    let cases = [
        (r#"[9,0,0,"object",0]"#, "outside"),
        (r#"[0,0,0,"object",900]"#, "no tile 900"),
        (r#"[0,0,0,"object",0],[0,0,0,"object",0]"#, "in a group already"),
    ];
    for (rows, words) in cases {
        let text = format!(r#"{}"groups":[{{"name":"truck","parts":[{rows}]}}]}}"#, &text[..start]);
        let error = Map::from_json(&text).unwrap_err().to_string();
        assert!(error.contains("groups") && error.contains(words), "{error}");
    }
}

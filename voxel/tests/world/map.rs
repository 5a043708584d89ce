use loftworks_voxel::*;

use crate::scenes::*;

#[test]
fn orientations_compose_and_invert_alike_on_shapes_and_sides() {
    let shape = Shape::from_bits(0x8000_0001_0002_8137);
    for first in Orient::ALL {
        assert_eq!(first.inverse().shape(first.shape(shape)), shape);
        for side in Side::ALL {
            assert_eq!(first.side(side).offset(), first.vector(side.offset()));
        }
        for second in Orient::ALL {
            assert_eq!(first.then(second).shape(shape), second.shape(first.shape(shape)));
        }
    }
}

#[test]
fn orientation_one_takes_north_to_east_and_four_mirrors_x() {
    assert_eq!(Orient::ALL[1].shape(WALL), Shape::from_bits(0x8888_8888_8888_8888));
    assert_eq!(Orient::ALL[1].slot(Slot::North), Slot::East);
    assert_eq!(Orient::ALL[4].shape(Shape::from_bits(1)), Shape::from_bits(8));
    assert_eq!(Orient::ALL[5].slot(Slot::East), Slot::North);
}

#[test]
fn four_turns_restore_a_map() {
    let map = random_map(&mut Seed(1).dice("map"), [7, 4, 3], tiles(), 30);
    assert_ne!(turned(&turned(&map, Orient::turn(1)), Orient::turn(1)), map);
    assert_eq!((0..4).fold(map.clone(), |map, _| turned(&map, Orient::turn(1))), map);
}

#[test]
fn a_shape_grid_reads_back_and_names_its_bad_line() {
    assert_eq!(
        WINDOW.to_grid(),
        "#### #### #..# #..#\n.... .... .... ....\n.... .... .... ....\n.... .... .... ....\n"
    );
    assert_eq!(Shape::from_grid(&WINDOW.to_grid().replace('\n', "  \r\n")), Ok(WINDOW));
    let error = Shape::from_grid(&format!("\n{}", WINDOW.to_grid().replacen("#..#", "#.x#", 1))).unwrap_err();
    assert_eq!(error.line(), 1);
    assert!(error.to_string().contains("`x`"));
}

#[test]
fn a_map_reads_back_whole_with_its_damage() {
    let mut map = random_map(&mut Seed(2).dice("map"), [6, 5, 2], tiles(), 30);
    add(&mut map, "brick 0,0,0 north");
    map.impact().strike(cell(0, 0, 0).at(Slot::North), 7, None).finish();
    map.markers.push(Marker::new(MarkerKind::Spawn, cell(1, 2, 0)));
    map.layout.push(Placement::new("a \"barn\"", [0, 0], Orient::turn(3)));
    map.origin = Some(Origin::new("farm", Seed(u64::MAX), "abc"));
    let read = Map::from_json(&map.to_json()).unwrap();
    assert_eq!(read.part(cell(0, 0, 0).at(Slot::North)).unwrap().damage, 7);
    assert_eq!(read, map);
}

#[test]
fn a_bad_map_says_what_is_wrong() {
    let good = r#"{"format": 1, "size": [2, 2, 1], "tiles": [{"name": "a", "slot": "floor", "shape": "ffff"}], "parts": [[1, 1, 0, "floor", 0, 0]]}"#;
    assert!(Map::from_json(good).is_ok());
    let edits = [
        (r#""format": 1"#, r#""format": 3, "cells": 0"#, "update Loftworks"),
        ("[2, 2, 1]", "[100000, 2, 1]", "cannot be 100000x2x1"),
        ("[2, 2, 1]", "[2, 2, 33]", "1 to 32 levels"),
        (r#""ffff""#, r#""fxff""#, "hexadecimal"),
        (r#""ffff""#, r#""ffff", "span": 9"#, "`span` = 9"),
        (r#""ffff""#, r#""ffff", "destroyed": "b""#, "no such tile"),
        ("[1, 1, 0,", "[2, 1, 0,", "entry 1 of `parts`: cell 2,1,0 is outside"),
        ("0, 0]]", "1, 0]]", "there is no tile 1"),
        ("0, 0]]", "0, 8]]", "orientation is 0 to 7"),
        ("0, 0]]", r#"0, 0], [1, 1, 0, "floor", 0, 1]]"#, "already holds a part"),
        ("]]}", "]]", "line 1"),
    ];
    for (right, wrong, expected) in edits {
        let message = Map::from_json(&good.replace(right, wrong)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_mangled_map_is_refused_or_usable() {
    let text = random_map(&mut Seed(3).dice("map"), [3, 3, 2], tiles(), 20).to_json();
    let mut dice = Seed(3).dice("mangle");
    let mut usable = 0;
    for _ in 0..1_500 {
        let mut bytes = text.clone().into_bytes();
        let position = dice.index(bytes.len());
        bytes[position] = *dice.pick(b"0123456789-f[],\"").unwrap();
        if let Ok(mut map) = Map::from_json(std::str::from_utf8(&bytes).unwrap()) {
            map.impact().explode(point(1.5, 1.5, 0.6), Blast::new(200, 3, BULLET)).finish();
            assert_eq!(Map::from_json(&map.to_json()).unwrap(), map);
            usable += 1;
        }
    }
    assert!(usable > 50);
}

#[test]
fn replacing_a_tile_changes_what_rays_hit() {
    let map = scene([3, 1, 1], &["steel 1,0,0 west"]);
    let from = point(0.5, 0.5, 0.6);
    let to = point(2.5, 0.5, 0.6);
    let current = |name: &str| if name == "steel" { Some(Tile::new("steel", Slot::North, WINDOW)) } else { None };
    let opened = map.with_tiles(current).unwrap();
    assert!(map.trace(from, to).is_some() && opened.trace(from, to).is_none());
}

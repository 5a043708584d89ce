//! Sections while they are drawn.

use std::collections::BTreeSet;

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures;

fn kit() -> Kit {
    let mut kit = fixtures::tiles();
    kit.add_tile(Tile::new("stairs", Slot::Object, Shape::from_bits(0x0001_0013_0137_137f)));
    kit.add_tile(Tile::new("stump", Slot::Object, Shape::from_bits(0x0033)));
    let mut variety = Variety::default();
    variety.spin = true;
    kit.variety.insert("stump".into(), variety.clone());
    variety.variants = vec!["moss".into()];
    kit.variety.insert("grass".into(), variety);
    kit
}

fn sketch_of(section: &Section, kit: &Kit) -> Sketch {
    Sketch::new(section, 3, kit, &kit.tileset(kit.tiles.keys().map(String::as_str)).unwrap()).unwrap()
}

/// 8x8 cells of grass.
fn lawn(kit: &Kit) -> Sketch {
    sketch_of(&fixtures::section("lawn 2x2"), kit)
}

fn block([x, y, z]: [i32; 3], far: [i32; 3]) -> CellBox {
    CellBox::between(Cell::new(x, y, z), far.into())
}

fn build(sketch: &mut Sketch, block: CellBox, kit: &Kit) -> usize {
    let mut room = Room::default();
    room.wall = Some(Choice::tile("wall"));
    room.floor = Some(Choice::tile("mud"));
    room.roof = Some(Choice::tile("moss"));
    let parts = sketch.room(block, &room);
    for &(place, choice) in &parts {
        sketch.set(place, Some(choice), kit);
    }
    parts.iter().filter(|(place, _)| place.slot.side().is_some()).count()
}

fn name(sketch: &Sketch, place: Place) -> Option<&str> {
    sketch.map().tile(place).map(|tile| tile.name.as_str())
}

#[test]
fn the_map_follows_each_stroke_and_reports_only_the_cells_that_changed() {
    let kit = kit();
    let cell = Cell::new(2, 3, 0);
    let mut sketch = lawn(&kit);
    let before = sketch.map().clone();
    sketch.set(cell.at(Slot::East), Some(&Choice::tile("wall")), &kit);
    assert_eq!(sketch.map().shape(cell.at(Slot::East)), Orient::turn(1).shape(kit.tiles["wall"].shape));
    assert_eq!(sketch.take_changed(), [cell]);

    sketch.set(cell.at(Slot::East), Some(&Choice::tile("wall")), &kit);
    sketch.set(Cell::new(8, 0, 0).at(Slot::East), Some(&Choice::tile("wall")), &kit);
    sketch.mark(Cell::new(-1, 0, 0), Some(MarkerKind::Spawn));
    assert_eq!(sketch.take_changed(), []);

    sketch.set(cell.at(Slot::Floor), Some(&Choice::tile("mud")), &kit);
    assert_eq!(name(&sketch, cell.at(Slot::Floor)), Some("mud"));
    sketch.clear(CellBox::between(cell, cell), &kit);
    assert!(*sketch.map() == before);
}

#[test]
fn a_sketch_looks_the_same_when_it_is_opened_again() {
    let kit = kit();
    let mut dice = Seed(1).dice("strokes");
    let mut sketch = lawn(&kit);
    let mut rare = Choice::tile("rock");
    rare.chance = 0;
    rare.spin = true;
    rare.tiles.push("stairs".into());
    for _ in 0..300 {
        let cell = Cell::new(dice.between(0, 7), dice.between(0, 7), dice.between(0, 2));
        sketch.set(cell.at(Slot::Object), if dice.chance(70) { Some(&rare) } else { None }, &kit);
        sketch.mark(cell, if dice.chance(30) { Some(MarkerKind::Landing) } else { None });
    }
    let section = sketch.to_section();
    let again = sketch_of(&section, &kit);
    assert!(again.map() == sketch.map() && again.markers().eq(sketch.markers()));
    assert!(section.parts.iter().all(|&(place, _)| name(&again, place).is_some()));
}

#[test]
fn a_room_is_closed_and_shares_a_wall_with_its_neighbour() {
    let kit = kit();
    let mut sketch = lawn(&kit);
    assert_eq!(build(&mut sketch, block([3, 2, 0], [1, 1, 0]), &kit), 10);
    assert_eq!(build(&mut sketch, block([4, 1, 0], [5, 2, 0]), &kit), 6);
    assert_eq!(sketch.map().leak_in_room(Cell::new(1, 1, 0), Cell::new(5, 2, 0)), None);
}

#[test]
fn a_tall_room_has_a_floor_on_each_level_and_one_roof() {
    let kit = kit();
    let mut sketch = lawn(&kit);
    assert_eq!(build(&mut sketch, block([1, 1, 0], [1, 1, 1]), &kit), 8);
    assert_eq!([0, 1, 2].map(|z| name(&sketch, Cell::new(1, 1, z).at(Slot::Floor))), ["mud", "mud", "moss"].map(Some));
}

#[test]
fn a_fill_stops_at_walls_other_tiles_and_the_edge_of_the_section() {
    let kit = kit();
    let mut sketch = lawn(&kit);
    let room = block([1, 1, 0], [3, 2, 0]);
    for place in room.outline() {
        sketch.set(place, Some(&Choice::tile("wall")), &kit);
    }
    sketch.set(Cell::new(7, 7, 0).at(Slot::Floor), Some(&Choice::tile("mud")), &kit);
    let filled = |at: [i32; 3], slot| sketch.flood(Cell::from(at).at(slot)).len();
    assert_eq!([filled([2, 2, 0], Slot::Floor), filled([0, 0, 0], Slot::Floor)], [6, 64 - 6 - 1]);
    // A roof is filled within the walls below it.
    assert_eq!([filled([2, 2, 1], Slot::Floor), filled([2, 2, 2], Slot::Floor)], [6, 64]);
    assert_eq!([filled([2, 1, 0], Slot::North), filled([0, 5, 0], Slot::West)], [3, 8]);
    assert_eq!(filled([-1, 0, 0], Slot::Floor), 0);
}

/// Two levels of walls, stairs, a marker, and a tile that would spin if it were not given a turn.
fn furnished(kit: &Kit) -> (Sketch, CellBox) {
    let mut sketch = lawn(kit);
    let whole = block([0, 0, 0], [2, 1, 1]);
    build(&mut sketch, block([0, 0, 0], [1, 0, 0]), kit);
    let mut stump = Choice::tile("stump");
    stump.turn = Some(1);
    let mut mirrored = Choice::tile("wall");
    mirrored.mirror = true;
    sketch.set(Cell::new(2, 1, 1).at(Slot::Object), Some(&Choice::tile("stairs")), kit);
    sketch.set(Cell::new(1, 1, 0).at(Slot::Object), Some(&stump), kit);
    sketch.set(Cell::new(2, 0, 1).at(Slot::West), Some(&mirrored), kit);
    sketch.mark(Cell::new(2, 0, 0), Some(MarkerKind::Objective));
    (sketch, whole)
}

#[test]
fn a_turned_copy_turns_its_walls_stairs_and_markers() {
    let kit = kit();
    let (original, whole) = furnished(&kit);
    for orient in Orient::ALL {
        let mut sketch = lawn(&kit);
        let clip = original.copy(whole).oriented(orient, &kit);
        let corner = Cell::new(4, 3, 1);
        sketch.paste(&clip, corner, &kit);
        let moved = |cell: Cell| corner + orient.square(cell.vector(), whole.extent().truncate());
        for (place, _) in original.to_section().parts {
            let old = original.map().part(place).unwrap();
            let new = moved(place.cell).at(orient.slot(place.slot));
            assert_eq!(
                sketch.map().part(new),
                Some(Part::new(old.tile, old.orient.then(orient))),
                "{place}, {orient:?}"
            );
        }
        assert_eq!(Vec::from_iter(sketch.markers()), [Marker::new(MarkerKind::Objective, moved(Cell::new(2, 0, 0)))]);
        assert_eq!(BTreeSet::from_iter(clip.block_at(corner).cells()), whole.cells().map(moved).collect());
    }
}

#[test]
fn four_turns_or_two_mirrorings_restore_a_copy() {
    let kit = kit();
    let (sketch, whole) = furnished(&kit);
    let clip = sketch.copy(whole);
    for (orient, times) in [(Orient::turn(1), 4), (Orient::new(0, true), 2)] {
        assert_eq!((0..times).fold(clip.clone(), |clip, _| clip.oriented(orient, &kit)), clip);
    }
}

#[test]
fn a_paste_is_cut_at_the_edge_and_its_empty_places_change_nothing() {
    let kit = kit();
    let (mut sketch, whole) = furnished(&kit);
    let clip = sketch.copy(whole);
    let rock = Cell::new(7, 7, 0).at(Slot::Object);
    sketch.set(rock, Some(&Choice::tile("rock")), &kit);
    sketch.clear(whole, &kit);
    sketch.paste(&clip, rock.cell, &kit);
    assert_eq!(name(&sketch, rock), Some("rock"));
    assert_eq!((sketch.to_section().parts.len(), sketch.markers().count()), (6, 0));
}

#[test]
fn resizing_cuts_at_the_east_and_south_and_fits_the_edge_labels() {
    let kit = kit();
    let mut sketch = sketch_of(&fixtures::section("yard 2x2 a,b c,d e -"), &kit);
    for cell in [Cell::new(7, 3, 0), Cell::new(0, 4, 0)] {
        sketch.set(cell.at(Slot::Object), Some(&Choice::tile("rock")), &kit);
        sketch.mark(cell, Some(MarkerKind::Spawn));
    }
    let section = sketch.resized([12, 4], fixtures::MODULE);
    assert_eq!((section.parts.len(), section.markers.len()), (1, 1));
    assert_eq!(Side::ALL.map(|side| section.edges.side(side).join(",")), ["a,b,", "c", "e", ""]);
}

#[test]
fn a_sketch_past_the_limits_of_a_map_is_refused() {
    let kit = kit();
    let tiles = kit.tileset(["grass"]).unwrap();
    assert!(Sketch::new(&Section::new("flat", [0, 4]), 1, &kit, &tiles).is_none());
    assert!(Sketch::new(&Section::new("tall", [4, 4]), Size::MAX_LEVELS + 1, &kit, &tiles).is_none());
}

#[test]
fn a_sketch_takes_in_tiles_as_they_are_needed_from_a_kit_too_large_for_one_map() {
    let mut kit = kit();
    let mut complete = lawn(&kit);
    for number in 0..Tileset::MAX_TILES {
        kit.add_tile(Tile::new(format!("crate_{number}"), Slot::Object, Shape::FULL));
    }
    let section = Section::new("yard", [8, 8]);
    let mut sketch = Sketch::new(&section, 3, &kit, &kit.tileset(["wall"]).unwrap()).unwrap();
    let wall = sketch.map().tiles().id("wall");
    let floors: Vec<Place> = block([0, 0, 0], [7, 7, 0]).cells().map(|cell| cell.at(Slot::Floor)).collect();
    for &place in &floors {
        sketch.set(place, Some(&Choice::tile("grass")), &kit);
        complete.set(place, Some(&Choice::tile("grass")), &kit);
    }
    sketch.take_changed();

    assert!(sketch.add_tiles(["grass", "crate_7"], &kit).unwrap());
    assert!(floors.iter().all(|&place| name(&sketch, place) == name(&complete, place)));
    assert_eq!(BTreeSet::from_iter(sketch.take_changed()).len(), floors.len());
    assert_eq!((sketch.map().tiles().iter().len(), sketch.map().tiles().id("wall")), (4, wall));
    assert!(!sketch.add_tiles(["grass", "no_such_tile"], &kit).unwrap());

    assert!(!sketch.lacks_room_for_tiles());
    let before = sketch.map().clone();
    assert!(matches!(sketch.add_tiles(kit.tiles.keys().map(String::as_str), &kit), Err(TilesetError::TooMany(_))));
    assert!(*sketch.map() == before && sketch.lacks_room_for_tiles());
}

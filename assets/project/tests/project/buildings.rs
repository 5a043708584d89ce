//! Buildings: random plans stand, are tight and can be walked, and edits keep what the designer meant.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{
    Building, BuildingRoom, CellBox, Choice, Kit, PrefabPlacement, Ridge, RoofForm, Section, Sketch, SketchPreview,
    Stairs, WallKind,
};
use loftworks_voxel::{Cell, Dice, Map, Medium, Orient, Place, Seed, Side, Slot};

use crate::families::with_starters;
use crate::sample::*;

pub fn materials() -> Project {
    with_starters(&["grass", "brick", "stone", "slate", "sand", "water", "hedge"])
}

pub static KIT: LazyLock<Kit> = LazyLock::new(|| materials().catalogue().kit().clone());

pub fn lawn(size: [i32; 2]) -> Section {
    let mut section = Section::new("plot", size);
    section.ground = Some("grass".into());
    section
}

fn room([x, y]: [i32; 2], [width, depth]: [i32; 2], storeys: i32) -> BuildingRoom {
    BuildingRoom::new(CellBox::between(Cell::new(x, y, 0), Cell::new(x + width - 1, y + depth - 1, storeys - 1)))
}

pub fn house(rooms: &[([i32; 2], [i32; 2], i32)]) -> Section {
    let mut building = Building::new("brick");
    building.roofing = Some("slate".into());
    building.rooms.extend(rooms.iter().map(|&(at, size, storeys)| room(at, size, storeys)));
    let mut section = lawn([16, 16]);
    section.buildings.push(building);
    section
}

fn random_house(dice: &mut Dice) -> Section {
    let mut section = house(&[]);
    let mut new = section.buildings.remove(0);
    new.roof = *dice.pick(&[RoofForm::Flat, RoofForm::Gabled, RoofForm::Hipped]).unwrap();
    new.ridge = *dice.pick(&[None, None, Some(Ridge::WestEast), Some(Ridge::NorthSouth)]).unwrap();
    section.terrain.level = dice.between(0, 1);
    let largest = dice.between(4, 14);
    for _ in 0..dice.between(1, 5) {
        let size = [0; 2].map(|_| dice.between(1, largest));
        let mut room = room(size.map(|side| dice.between(1, 15 - side)), size, dice.between(1, 3));
        room.at.z = section.terrain.level;
        room.has_cellar = room.at.z > 0 && dice.chance(40);
        room.is_joined = dice.chance(30);
        Building::add_room_to(&mut section.buildings, room, &new).unwrap();
    }
    section
}

/// A section as a prefab that is turned in another.
pub fn turned_map(section: &Section, orient: Orient) -> Map {
    let mut kit = KIT.clone();
    kit.add_prefab(section.clone());
    let mut holder = Section::new("holder", orient.extent(section.size.into()).into());
    let mut placement = PrefabPlacement::new(&section.name, Cell::new(0, 0, 0));
    placement.orient = orient;
    holder.placed.push(placement);
    kit.map_of(&Arc::new(holder), &[], &mut Seed(0).dice("")).unwrap()
}

pub fn map_of(section: &Section) -> Map {
    KIT.map_of(&Arc::new(section.clone()), &[], &mut Seed(0).dice("")).unwrap()
}

pub fn named_parts(map: &Map) -> Vec<(Place, String, Orient)> {
    let mut parts =
        Vec::from_iter(map.parts().map(|(place, part)| (place, map.tiles()[part.tile].name.clone(), part.orient)));
    parts.sort();
    parts
}

pub fn sketch_of(section: &Section) -> Sketch {
    Sketch::previewing(section, 1, &KIT, SketchPreview::default()).unwrap()
}

pub fn name_at(map: &Map, place: Place) -> &str {
    map.tile(place).map_or("", |tile| &tile.name)
}

fn count(map: &Map, tile: &str) -> usize {
    map.parts().filter(|&(place, _)| name_at(map, place) == tile).count()
}

#[test]
fn random_plans_stand_are_tight_and_can_be_walked_in_all_eight_orientations() {
    for seed in 0..120 {
        let section = random_house(&mut Seed(seed).dice("house"));
        assert_eq!(KIT.shortfalls(&section), [], "seed {seed}");
        let rooms = section.buildings.iter().flat_map(|building| &building.rooms);
        let inside: BTreeSet<Cell> = rooms.flat_map(|room| room.cells().cells()).collect();
        for orient in Orient::ALL {
            let map = turned_map(&section, orient);
            let turned = |cell: Cell| Cell::from(orient.square(cell.vector(), section.size.into()));
            assert_eq!((map.floating(), map.leaks()), (vec![], vec![]), "seed {seed}, {orient:?}");
            let reached = map.connected(Cell::new(0, 0, section.terrain.level));
            for &own in &inside {
                let cell = turned(own);
                assert!(!map.can_stand(cell) || reached.contains(cell), "seed {seed}, {orient:?}: {own} is cut off");
                for side in Side::ALL.into_iter().filter(|&side| !inside.contains(&own.beside(side))) {
                    assert_eq!(map.leak_in_run(cell, orient.side(side), 1), None, "seed {seed}, {orient:?}");
                }
                if !inside.contains(&own.above()) {
                    assert!(
                        map.blocked(Medium::Shot, cell.point_at(23), cell.above().point_at(12)),
                        "seed {seed}: {own}"
                    );
                }
            }
        }
    }
}

#[test]
fn exploding_a_building_changes_no_part() {
    for seed in 0..40 {
        let mut section = random_house(&mut Seed(seed).dice("house"));
        section.put(section.buildings[0].rooms[0].at.at(Slot::North), Choice::tile("stone_wall"));
        let mut sketch = sketch_of(&section);
        let before = named_parts(sketch.map());
        sketch.explode_buildings(&(0..section.buildings.len()).collect(), &KIT);
        let exploded = sketch.to_section();
        assert_eq!(exploded.buildings, []);
        assert!(
            named_parts(sketch.map()) == before && named_parts(sketch_of(&exploded).map()) == before,
            "seed {seed}"
        );
    }
}

#[test]
fn a_building_whose_walls_are_gone_comes_down_with_its_roof() {
    for seed in 0..40 {
        let mut map = map_of(&random_house(&mut Seed(seed).dice("house")));
        let of_building =
            |map: &Map, place: Place| ["brick", "slate"].iter().any(|family| name_at(map, place).starts_with(family));
        let holds_up = |place: &Place| place.slot.side().is_some() || name_at(&map, *place) == "brick_pillar";
        for place in Vec::from_iter(map.parts().map(|(place, _)| place).filter(holds_up)) {
            map.set(place, None);
        }
        let floating = map.floating();
        let roofs = Vec::from_iter(
            map.parts().map(|(place, _)| place).filter(|&place| name_at(&map, place).starts_with("slate")),
        );
        assert!(!roofs.is_empty() && roofs.iter().all(|place| floating.contains(place)), "seed {seed}");
        assert!(floating.iter().all(|&place| of_building(&map, place)), "seed {seed}");
    }
}

#[test]
fn an_l_plan_gets_a_gable_on_each_wing_and_a_valley_between_them() {
    let map = map_of(&house(&[([1, 1], [8, 4], 1), ([1, 5], [4, 4], 1)]));
    assert_eq!(["brick_gable", "brick_gable_low"].map(|tile| count(&map, tile)), [4, 4]);
    assert_eq!(name_at(&map, place(4, 4, 1, Slot::Object)), "slate_roof_high_valley");
    assert_eq!(name_at(&map, place(1, 1, 1, Slot::Object)), "slate_roof_high_hip");
    assert_eq!(name_at(&map, place(8, 1, 1, Slot::East)), "brick_gable");
    assert_eq!(name_at(&map, place(1, 8, 1, Slot::South)), "brick_gable");
}

#[test]
fn a_wide_hall_gets_a_pillar_and_a_narrow_one_none() {
    assert_eq!([10, 11].map(|side| count(&map_of(&house(&[([1, 1], [side, side], 1)])), "brick_pillar")), [0, 1]);
    assert_eq!(count(&map_of(&house(&[([1, 1], [14, 6], 2)])), "brick_pillar"), 0);
}

#[test]
fn a_moved_wall_takes_its_openings_its_stairs_and_the_storeys_above_along() {
    let mut section = house(&[([1, 1], [5, 4], 2)]);
    let building = &mut section.buildings[0];
    building.set_opening(Cell::new(5, 2, 1), Side::East, Some(WallKind::Doorway));
    building.stairs.push(Stairs { at: Cell::new(5, 4, 0), up: Side::North });
    section.put(place(2, 2, 0, Slot::Object), Choice::tile("stone_rubble"));
    let mut sketch = sketch_of(&section);
    let mut buildings = section.buildings.clone();
    buildings[0].move_wall(Cell::new(5, 3, 0), Side::East, 2, sketch.plot());
    sketch.set_buildings(buildings, &KIT);

    let map = sketch.map();
    assert_eq!(name_at(map, place(7, 2, 1, Slot::East)), "brick_doorway");
    assert_eq!(name_at(map, place(7, 3, 0, Slot::Object)), "brick_stairs_high");
    assert_eq!(map.part(place(7, 3, 1, Slot::Floor)), None);
    assert_eq!(name_at(map, place(7, 1, 2, Slot::East)), "brick_gable");
    assert_eq!(name_at(map, place(2, 2, 0, Slot::Object)), "stone_rubble");
    assert!(named_parts(map) == named_parts(sketch_of(&sketch.to_section()).map()));
}

fn problems_of(section: Section) -> String {
    let mut project = materials();
    apply(&mut project, Edit::AddSection(section.into()));
    project.catalogue().check().iter().map(ToString::to_string).collect()
}

#[test]
fn check_reports_a_room_that_cannot_be_reached_and_stairs_that_lead_nowhere() {
    assert_eq!(problems_of(house(&[([1, 1], [5, 4], 2)])), "");

    let mut shut = house(&[([1, 1], [5, 4], 2)]);
    shut.buildings[0].is_automatic = false;
    shut.buildings[0].set_opening(Cell::new(2, 4, 0), Side::South, Some(WallKind::Door));
    assert_mentions(&problems_of(shut), "no unit can walk into the room at 1,3,1");

    let mut into_the_attic = house(&[([1, 1], [5, 4], 1)]);
    into_the_attic.buildings[0].stairs.push(Stairs { at: Cell::new(2, 1, 0), up: Side::East });
    assert_mentions(&problems_of(into_the_attic), "3,1,0,object leads nowhere");

    let mut by_hand = house(&[([1, 1], [5, 4], 2)]);
    by_hand.put(place(4, 3, 0, Slot::Object), Choice::tile("brick_stairs"));
    by_hand.put(place(4, 2, 0, Slot::Object), Choice::tile("brick_stairs_high"));
    assert_mentions(&problems_of(by_hand), "4,2,0,object leads nowhere");
}

#[test]
fn a_plan_that_cannot_be_roofed_is_marked_and_keeps_its_rooms_under_a_flat_roof() {
    let mut section = house(&[([1, 1], [5, 4], 1)]);
    section.buildings[0].roofing = None;
    assert_eq!(name_at(&map_of(&section), place(2, 2, 1, Slot::Floor)), "brick_floor");
    assert_mentions(&problems_of(section), "at 1,1,1, this cannot be roofed, since `brick` has no pitched roofs");
}

#[test]
fn a_building_outlasts_saving_and_its_family_s_renaming_and_deletion() {
    let mut project = materials();
    let mut written = random_house(&mut Seed(5).dice("house"));
    let at = written.buildings[0].rooms[0].at;
    written.buildings[0].set_opening(at, Side::West, Some(WallKind::Gap));
    written.buildings[0].stairs.push(Stairs { at, up: Side::East });
    apply(&mut project, Edit::AddSection(written.clone().into()));
    assert!(section(&project_of(&texts(&project)), "plot").holds_the_same(&written));

    apply(&mut project, rename(Kind::Family.named("brick"), "clinker"));
    assert_mentions(project.text("sections/plot.toml").unwrap(), "style = \"clinker\"");
    apply(&mut project, Edit::Delete(Kind::Family.named("clinker")));
    assert_mentions(&project.catalogue().problems()[0].to_string(), "no family `clinker`");
    assert_eq!(section(&project, "plot").buildings[0].rooms, written.buildings[0].rooms);
}

#[test]
fn a_theme_draws_a_building_s_style() {
    let mut project = materials();
    apply(&mut project, Edit::AddSection(house(&[([1, 1], [5, 4], 2)]).into()));
    apply(&mut project, Edit::Create(Kind::Theme.named("grey")));
    apply(&mut project, set(Kind::Theme.named("grey"), "families.brick", "'stone'"));
    let themed = project.catalogue().drawn_map(&Kind::Section.named("plot"), Some("grey"), Seed(0)).unwrap();
    assert!(named_parts(&themed).iter().all(|(_, name, _)| !name.starts_with("brick")));
    assert!(count(&themed, "stone_window") > 0 && count(&themed, "stone_stairs") == 1);
}

#[test]
fn a_building_that_is_typed_wrongly_is_refused_at_its_line() {
    for (room, cause) in [
        ("{ at = [8, 0], size = [3, 3] }", "sticks out"),
        ("{ at = [0, 0], size = [0, 3] }", "are 1 to 64"),
        ("{ at = [0, 0], size = [3, 3], storeys = 2147483647 }", "are 1 to 64"),
        ("{ at = [0, 0], size = [3, 3], storeys = 40 }", "ends below level 32"),
        ("{ at = [0, 0], size = [3, 3], cellar = true }", "nothing under level 0"),
        ("{ at = [0, 0], size = [3, 3], storey = 2 }", "did you mean `storeys`"),
    ] {
        let text = format!("size = [10, 10]\n[[building]]\nstyle = 'brick'\nrooms = [{room}]\n");
        let problems = Project::from_texts([("sections/a.toml", &*text)]).catalogue().problems()[0].to_string();
        assert_mentions(&problems, cause);
        assert_mentions(&problems, "sections/a.toml:4");
    }
}

#[test]
fn a_wall_that_is_moved_in_pushes_the_openings_beside_it_along_and_stops_at_another_building() {
    let mut buildings = house(&[([1, 1], [5, 4], 1)]).buildings;
    buildings.extend(house(&[([8, 2], [3, 3], 1)]).buildings);
    buildings[0].set_opening(Cell::new(4, 4, 0), Side::South, Some(WallKind::Window));
    buildings[0].set_opening(Cell::new(5, 4, 0), Side::South, Some(WallKind::Door));
    let plot = sketch_of(&lawn([16, 16])).plot();
    Building::move_wall_among(&mut buildings, 0, (Cell::new(5, 2, 0), Side::East), -1, plot);
    assert_eq!(buildings[0].opening(Cell::new(3, 4, 0), Side::South), Some(WallKind::Door));
    Building::move_wall_among(&mut buildings, 0, (Cell::new(4, 2, 0), Side::East), 9, plot);
    assert_eq!((buildings[0].rooms[0].size, buildings[0].openings.len()), ([7, 4], 2));
}

#[test]
fn buildings_of_two_styles_stay_two_and_are_marked_where_they_overlap() {
    let mut section = house(&[([1, 1], [3, 3], 1)]);
    Building::add_room_to(&mut section.buildings, room([6, 1], [3, 3], 1), &Building::new("stone"));
    Building::add_room_to(&mut section.buildings, room([4, 1], [3, 2], 1), &Building::new("stone"));
    assert_eq!([0, 1].map(|index| section.buildings[index].style.clone()), ["brick", "stone"]);
    assert_mentions(&problems_of(section), "at 6,1,0, two buildings have this cell");
}

#[test]
fn a_room_on_a_slope_has_a_way_in_and_takes_what_stood_there_to_its_floor() {
    for height in [1, 2] {
        let mut section = lawn([8, 8]);
        for cell in sketch_of(&section).plot().cells() {
            section.terrain.set_height([cell.x, cell.y], height);
        }
        section.put(place(3, 3, 0, Slot::Object), Choice::tile("stone_pillar"));
        let mut sketch = sketch_of(&section);
        let mut buildings = house(&[([2, 2], [4, 4], 1)]).buildings;
        let z = sketch.room_level(Cell::new(2, 2, 0));
        buildings[0].rooms[0].at.z = z;
        sketch.redraw_buildings(buildings, &KIT);
        assert_eq!(z, height - 1);
        assert!(sketch.map().connected(Cell::new(0, 0, 0)).contains(Cell::new(2, 2, z)), "height {height}");
        assert_eq!(name_at(sketch.map(), place(3, 3, z, Slot::Object)), "stone_pillar");
    }
}

#[test]
fn a_prefab_of_a_house_keeps_its_eaves_and_is_marked_where_the_ground_rises_into_it() {
    let sketch = sketch_of(&house(&[([2, 2], [4, 3], 1)]));
    let (mut hut, _) = sketch.prefab_of(&sketch.thing_at(place(2, 2, 0, Slot::North)), &KIT).unwrap();
    assert_eq!(map_of(&hut).parts().count(), sketch.places_of_building(0).count());

    hut.name = "hut".into();
    let mut project = materials();
    let mut plot = lawn([16, 16]);
    plot.placed.push(PrefabPlacement::new("hut", Cell::new(4, 4, 0)));
    plot.terrain.set_height([6, 6], 1);
    apply(&mut project, Edit::Many(String::new(), vec![Edit::AddSection(hut.into()), Edit::AddSection(plot.into())]));
    let problems: String = project.catalogue().check().iter().map(ToString::to_string).collect();
    assert_mentions(&problems, "at 6,6,0, the ground rises into a room of `hut`");
}

#[test]
fn two_buildings_that_touch_end_to_end_each_keep_their_whole_roof() {
    let mut terrace = house(&[([1, 1], [3, 4], 2)]);
    let alone = map_of(&terrace);
    terrace.buildings.extend(house(&[([1, 5], [3, 4], 2)]).buildings);
    let together = map_of(&terrace);
    for place in CellBox::between(Cell::new(1, 1, 2), Cell::new(3, 4, 3)).cells().map(|cell| cell.at(Slot::Object)) {
        assert_eq!(name_at(&together, place), name_at(&alone, place), "{place}");
    }
}

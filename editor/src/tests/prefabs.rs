use egui::{Event, Key, Modifiers};
use loftworks_assets::{Edit, Kind};
use loftworks_mapgen::{Choice, PrefabPlacement, Section};
use loftworks_voxel::{Cell, Orient, Place, Seed, Slot};

use super::window::{TestWindow, hamlet, with};

/// The field, with two crates side by side on two floors of planks.
fn crates_on_planks() -> TestWindow {
    let project = hamlet();
    let mut field = Section::clone(&project.catalogue().kit().sections["field"]);
    for x in [2, 3] {
        field.put(Cell::new(x, 2, 0).at(Slot::Floor), Choice::tile("planks"));
        field.put(Cell::new(x, 2, 0).at(Slot::Object), Choice::tile("crate"));
    }
    let mut window = TestWindow::new(with(project, Edit::Section(Box::new(field))));
    window.go_to("field");
    window.key(Key::S);
    window
}

/// The same with the crates made into the prefab `crate_group`, which is selected.
fn stack() -> TestWindow {
    let mut window = crates_on_planks();
    click_object(&mut window, [2, 2], Modifiers::NONE);
    click_object(&mut window, [3, 2], Modifiers::SHIFT);
    window.key(Key::P);
    window
}

fn top_of(window: &mut TestWindow, [x, y]: [i32; 2]) -> egui::Pos2 {
    window.at(Cell::new(x, y, 0).point_at(12))
}

fn click_object(window: &mut TestWindow, cell: [i32; 2], modifiers: Modifiers) {
    // Long enough after the last not to be a double click.
    window.harness.run_steps(12);
    let position = top_of(window, cell);
    window.harness.event(Event::ModifiersChanged(modifiers));
    window.click_at(position);
    window.harness.event(Event::ModifiersChanged(Modifiers::NONE));
}

fn placed(window: &TestWindow, section: &str) -> Vec<PrefabPlacement> {
    window.catalogue().kit().sections[section].placed.clone()
}

fn tiles(window: &TestWindow, section: &str) -> Vec<String> {
    let mut tiles: Vec<String> = window.parts(section).into_iter().map(|(_, tile)| tile).collect();
    tiles.sort();
    tiles
}

fn objects(window: &TestWindow, section: &str) -> Vec<(Cell, Orient)> {
    let map = window.catalogue().section_map(section, Seed(0)).unwrap();
    let objects = map.parts().filter(|(place, _)| place.slot == Slot::Object);
    objects.map(|(place, part)| (place.cell, part.orient)).collect()
}

#[test]
fn one_key_makes_a_prefab_with_no_floor_and_one_undo_takes_it_back() {
    let mut window = stack();
    let prefab = &window.catalogue().kit().prefabs["crate_group"];
    assert_eq!((prefab.size, prefab.parts.len()), ([2, 1], 2));
    assert_eq!(placed(&window, "field"), [PrefabPlacement::new("crate_group", Cell::new(2, 2, 0))]);
    assert_eq!(tiles(&window, "field"), ["planks"; 2]);
    window.ctrl(Key::Z);
    assert!(window.catalogue().kit().prefabs.is_empty());
    assert_eq!(tiles(&window, "field"), ["crate", "crate", "planks", "planks"]);
}

#[test]
fn a_prefab_is_placed_from_the_library_with_one_click_and_turned() {
    let mut window = stack();
    window.pick("Section to edit", "yard");
    window.click("prefab crate_group");
    window.key(Key::R);
    window.click_cell([7, 7, 0], Slot::Floor);
    let [placement] = &placed(&window, "yard")[..] else { panic!("one placement is expected") };
    assert_eq!((&placement.any[0][..], placement.orient), ("crate_group", Orient::turn(1)));
    assert_eq!(objects(&window, "yard").len(), 2);
}

#[test]
fn a_drag_on_any_part_moves_the_whole_prefab_and_leaves_its_floor() {
    let mut window = stack();
    window.key(Key::Escape);
    let [from, to] = [[3, 2], [6, 6]].map(|cell| top_of(&mut window, cell));
    window.drag_with(egui::PointerButton::Primary, from, to);
    assert_eq!(placed(&window, "field"), [PrefabPlacement::new("crate_group", Cell::new(5, 6, 0))]);
    assert!(window.parts("field").iter().all(|(place, _)| place.cell.y == 2));
}

#[test]
fn after_a_turn_is_undone_the_same_copy_is_selected() {
    let mut window = stack();
    window.click("prefab crate_group");
    window.click_cell([6, 7, 0], Slot::Floor);
    let other = placed(&window, "field")[1].clone();
    window.key(Key::S);
    click_object(&mut window, [2, 2], Modifiers::NONE);
    window.key(Key::R);
    window.ctrl(Key::Z);
    window.key(Key::Delete);
    assert_eq!(placed(&window, "field"), [other]);
}

#[test]
fn a_prefab_is_not_placed_in_a_locked_layer() {
    let mut window = stack();
    window.key(Key::Escape);
    window.click("Layers");
    window.click("Lock Objects");
    window.click("prefab crate_group");
    window.click_cell([6, 7, 0], Slot::Floor);
    window.expect("locked or hidden");
    assert_eq!(placed(&window, "field").len(), 1);
}

#[test]
fn a_tile_is_not_painted_unseen_beneath_a_prefab() {
    let mut window = stack();
    window.click("tile crate");
    window.key(Key::B);
    window.click_cell([2, 2, 0], Slot::Floor);
    window.expect("The prefab crate group has a part there");
    assert_eq!(tiles(&window, "field"), ["planks"; 2]);
}

#[test]
fn a_turned_copy_stays_put_as_its_prefab_grows_and_a_size_that_would_stick_out_is_refused() {
    let mut window = stack();
    window.key(Key::R);
    let before = objects(&window, "field");
    window.key(Key::Enter);
    window.fill_in("Depth", "2");
    assert_eq!(objects(&window, "field"), before);
    window.fill_in("Width", "20");
    window.expect("sticks out");
    window.expect("Every copy follows");
    assert_eq!(window.catalogue().kit().prefabs["crate_group"].size, [2, 2]);
}

#[test]
fn exploding_a_turned_prefab_leaves_those_inside_it_where_they_were() {
    let mut window = stack();
    window.ctrl(Key::A);
    window.key(Key::P);
    window.key(Key::R);
    let before = objects(&window, "field");
    window.ctrl(Key::B);
    assert_eq!(objects(&window, "field"), before);
    assert_eq!(placed(&window, "field")[0].any, ["crate_group"]);
    assert_eq!(tiles(&window, "field"), ["planks"; 2]);
}

#[test]
fn a_smaller_size_says_what_it_cut_off() {
    let mut window = stack();
    window.fill_in("Width", "2");
    window.expect("That cut off 3 things");
}

#[test]
fn what_is_drawn_in_place_reaches_every_copy_and_an_exploded_one_no_longer_follows() {
    let mut window = stack();
    window.click("prefab crate_group");
    window.click_cell([6, 7, 0], Slot::Floor);
    window.key(Key::S);
    click_object(&mut window, [2, 2], Modifiers::NONE);
    window.key(Key::Enter);
    window.expect("Every copy follows");
    click_object(&mut window, [3, 2], Modifiers::NONE);
    window.key(Key::Delete);
    window.click("Done");
    assert_eq!(objects(&window, "field").len(), 2);

    window.ctrl(Key::B);
    assert_eq!(placed(&window, "field").len(), 1);
    assert_eq!(tiles(&window, "field"), ["crate", "planks", "planks"]);
}

#[test]
fn the_card_gives_a_placement_its_chance_and_makes_the_prefab_whole() {
    let mut window = stack();
    window.fill_in("Placement chance", "33");
    assert_eq!(placed(&window, "field")[0].chance, 33);
    window.click("Whole");
    window.fill_in("Health", "80");
    let map = window.catalogue().prefab_map("crate_group", Seed(0)).unwrap();
    assert_eq!((map.groups()[0].health, map.groups()[0].parts.len()), (Some(80), 2));
}

#[test]
fn a_box_leaves_out_what_is_locked_or_hidden_and_ctrl_takes_a_thing_away() {
    for switch in ["Lock Floors", "Hide Floors", "Only Objects"] {
        let mut window = crates_on_planks();
        window.click("Layers");
        window.click(switch);
        window.drag_cells([0, 8, 0], [6, 0, 0], Slot::Floor);
        click_object(&mut window, [3, 2], Modifiers::COMMAND);
        window.key(Key::Delete);
        assert_eq!(tiles(&window, "field"), ["crate", "planks", "planks"], "{switch}");
    }
}

#[test]
fn the_top_down_view_draws_where_it_is_clicked() {
    let mut window = crates_on_planks();
    window.key(Key::G);
    let [origin, east, south] = [[1, 1, 0], [2, 1, 0], [1, 2, 0]].map(|cell| window.over(cell, Slot::Floor));
    assert!(east.y == origin.y && east.x > origin.x && south.x == origin.x && south.y > origin.y);
    window.click("tile crate");
    window.key(Key::B);
    window.click_cell([8, 1, 0], Slot::Floor);
    assert!(window.parts("field").contains(&(Cell::new(8, 1, 0).at(Slot::Object), "crate".into())));
}

#[test]
fn a_section_that_is_all_in_view_is_so_from_above_too() {
    let mut window = crates_on_planks();
    window.harness.set_size([1280.0, 720.0].into());
    window.go_to("Fit");
    let canvas = window.node("The map").rect();
    let corner = window.over([0, 0, 0], Slot::Floor);
    window.drag_with(egui::PointerButton::Middle, canvas.center(), canvas.center() + egui::Vec2::Y * 30.0);
    assert!(window.over([0, 0, 0], Slot::Floor).y > corner.y + 20.0);

    window.key(Key::G);
    let middle = window.at(Cell::new(5, 5, 0).corner());
    assert!(middle.distance(canvas.center()) < 2.0, "{middle:?} in {canvas:?}");
    assert!([[-1, -1, 0], [10, 10, 0]].iter().all(|&cell| canvas.contains(window.over(cell, Slot::Floor))));
}

#[test]
fn a_theme_is_made_and_previewed_without_changing_what_is_drawn() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("yard");
    let drawn = window.parts("yard");
    window.click("Themes");
    window.click("New theme…");
    window.enter("glazed");
    window.pick("Swap a tile", "wall");
    window.pick("Tile for wall", "window");
    let wall = Cell::new(3, 5, 0).at(Slot::North);
    assert_eq!(window.map().tile(wall).unwrap().name, "window");
    assert_eq!(window.catalogue().kit().sections["yard"].themes, ["as_drawn", "glazed"]);
    window.key(Key::T);
    assert_eq!(window.map().tile(wall).unwrap().name, "window");
    window.key(Key::Num2);
    window.click("As drawn");
    assert_eq!(window.map().tile(wall).unwrap().name, "wall");
    assert_eq!(window.parts("yard"), drawn);
}

#[test]
fn a_charge_on_the_range_wrecks_all_of_a_whole_prefab() {
    let mut window = TestWindow::new(loftworks_assets::Project::bundled());
    window.go_to("city_saloon");
    window.key(Key::T);
    let car = window.map().groups()[0].parts.clone();
    let first = car[0].0.cell;
    window.click_cell([first.x + 3, first.y, 0], Slot::Floor);
    window.click_cell([first.x - 3, first.y, 0], Slot::Floor);
    window.click("Chest");
    window.pick("Weapon", "demolition_charge");
    window.key(Key::F);
    let map = window.map();
    assert!(car.iter().all(|&(place, tile)| map.part(place).is_none_or(|part| part.tile != tile)));
}

#[test]
fn the_bundled_tractor_moves_without_its_soil_and_is_edited_where_it_stands() {
    let mut window = TestWindow::new(loftworks_assets::Project::bundled());
    window.go_to("tractor_shed");
    window.key(Key::S);
    let parts = window.parts("tractor_shed");
    let tractor = |window: &mut TestWindow| {
        let map = window.map();
        let is_its = |place: &Place| map.tile(*place).unwrap().name.starts_with("tractor");
        map.parts().map(|(place, _)| place).filter(is_its).last().unwrap().cell
    };
    let cell = tractor(&mut window);
    let [from, to] = [0, -1].map(|step| window.at(Cell { x: cell.x + step, ..cell }.point_at(8)));
    window.drag_with(egui::PointerButton::Primary, from, to);
    assert_eq!(tractor(&mut window).x, cell.x - 1);
    assert_eq!(window.parts("tractor_shed"), parts);
    window.key(Key::Enter);
    window.expect("Every copy follows");
    window.photograph("prefabs");
}

#[test]
fn the_library_hides_fragments_until_they_are_asked_for() {
    let mut window = TestWindow::new(with(hamlet(), Edit::set(Kind::Tile.named("crate"), "fragment", true)));
    window.go_to("field");
    assert!(window.sees("tile wall") && !window.sees("tile crate"));
    window.click("Pieces");
    window.expect("tile crate");
}

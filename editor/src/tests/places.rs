//! The Ground, Height and Building tools. Each line that works the window is one action.

use egui::{Key, PointerButton};
use loftworks_assets::{Edit, NewFamily, Project, Starter};
use loftworks_mapgen::{Building, RoofForm, Section};
use loftworks_voxel::{Cell, Map, Side, Slot};

use super::window::{TestWindow, with};

fn on_a_lawn() -> TestWindow {
    let mut project = Project::empty();
    for name in ["grass", "water", "brick", "stone", "slate", "fence"] {
        let family = NewFamily::of(Starter::named(name).unwrap(), &project).edit(&project);
        project = with(project, family);
    }
    let mut lawn = Section::new("lawn", [12, 12]);
    lawn.ground = Some("grass".into());
    let mut window = TestWindow::new(with(project, Edit::AddSection(lawn.into())));
    window.key(Key::Num2);
    window
}

fn name_at(map: &Map, [x, y, z]: [i32; 3], slot: Slot) -> String {
    map.tile(Cell::new(x, y, z).at(slot)).map(|tile| tile.name.clone()).unwrap_or_default()
}

fn buildings(window: &TestWindow) -> &[Building] {
    &window.catalogue().kit().sections["lawn"].buildings
}

fn click_wall(window: &mut TestWindow, cell: [i32; 3], side: Side) {
    let position = window.on_wall(cell, side);
    window.click_at(position);
}

/// Six actions.
fn build_an_l_shaped_house(window: &mut TestWindow) {
    window.key(Key::O);
    window.click("Storeys 2");
    window.drag_cells([1, 1, 0], [7, 4, 0], Slot::Floor);
    window.drag_cells([4, 8, 0], [1, 5, 0], Slot::Floor);
    click_wall(window, [7, 2, 0], Side::East);
    window.click("Hipped");
}

#[test]
fn a_pond_with_banks_takes_three_actions_and_is_one_step_of_undo() {
    let mut window = on_a_lawn();
    window.key(Key::J);
    window.click("family water");
    window.drag_cells([3, 4, 0], [7, 4, 0], Slot::Floor);
    let map = window.map();
    assert_eq!([[2, 3, 0], [5, 3, 0]].map(|cell| name_at(&map, cell, Slot::Floor)), ["water_corner", "water_edge"]);
    window.ctrl(Key::Z);
    assert!(window.catalogue().kit().sections["lawn"].terrain.is_empty());
    assert!(name_at(&window.map(), [5, 3, 0], Slot::Floor).starts_with("grass"));
}

#[test]
fn a_hill_with_a_ramp_takes_five_actions_and_the_brush_then_paints_on_top_of_it() {
    let mut window = on_a_lawn();
    window.key(Key::K);
    window.click("Cliff");
    window.drag_cells([3, 4, 0], [7, 4, 0], Slot::Floor);
    window.click("Ramp");
    click_wall(&mut window, [5, 5, 0], Side::South);
    assert!(window.map().connected(Cell::new(0, 0, 0)).contains(Cell::new(2, 3, 1)));

    window.key(Key::B);
    window.click("tile brick_pillar");
    window.click_cell([2, 4, 1], Slot::Floor);
    assert_eq!(window.parts("lawn"), [(Cell::new(2, 4, 1).at(Slot::Object), "brick_pillar".into())]);
}

#[test]
fn a_trench_is_dug_from_level_0_and_undo_puts_the_section_back() {
    let mut window = on_a_lawn();
    window.key(Key::K);
    window.click("Trench");
    window.drag_cells([3, 4, 0], [7, 4, 0], Slot::Floor);
    assert_eq!(name_at(&window.map(), [5, 4, 0], Slot::Object), "grass_slope_low_top");
    assert_eq!(name_at(&window.map(), [0, 0, 0], Slot::Object), "grass_block");
    window.expect("Level 1");
    window.ctrl(Key::Z);
    assert!(window.catalogue().kit().sections["lawn"].terrain.is_empty());
    window.expect("Level 0");
}

#[test]
fn a_fence_is_drawn_round_a_box_and_the_right_button_opens_a_gap_in_it() {
    let mut window = on_a_lawn();
    window.key(Key::J);
    window.click("family fence");
    window.click("Box");
    window.drag_cells([2, 2, 0], [6, 5, 0], Slot::Floor);
    let gap = window.over([4, 5, 0], Slot::Floor);
    window.drag_with(PointerButton::Secondary, gap, gap);
    let map = window.map();
    let row = [2, 3, 4].map(|x| name_at(&map, [x, 5, 0], Slot::Object));
    assert_eq!(row, ["fence_line_bend", "fence_line_end", ""]);
}

#[test]
fn a_two_storey_l_shaped_house_takes_six_actions_and_one_more_makes_it_longer() {
    let mut window = on_a_lawn();
    build_an_l_shaped_house(&mut window);
    let map = window.map();
    for tile in ["brick_stairs", "brick_door", "brick_window", "slate_roof_high_valley"] {
        assert!(map.parts().any(|(place, _)| map.tile(place).unwrap().name == tile), "{tile}");
    }
    assert!(map.connected(Cell::new(0, 0, 0)).contains(Cell::new(4, 8, 1)));
    assert_eq!(buildings(&window)[0].roof, RoofForm::Hipped);

    let [from, to] = [7, 9].map(|x| window.on_wall([x, 3, 0], Side::East));
    window.drag_with(PointerButton::Primary, from, to);
    let map = window.map();
    assert_eq!(name_at(&map, [9, 2, 0], Slot::East), "brick_door");
    assert_eq!(name_at(&map, [9, 1, 2], Slot::Object), "slate_roof_high_hip");
    assert_eq!(window.catalogue().check(), []);
}

#[test]
fn one_click_changes_the_style_and_others_add_stairs_and_a_cellar() {
    let mut window = on_a_lawn();
    build_an_l_shaped_house(&mut window);
    window.click("family stone");
    assert_eq!(name_at(&window.map(), [7, 2, 0], Slot::East), "stone_door");

    window.click("Stairs");
    window.click_cell([5, 3, 0], Slot::Floor);
    assert_eq!(buildings(&window)[0].stairs.len(), 1);
    window.click("Cellar");
    assert_eq!(name_at(&window.map(), [7, 2, 1], Slot::East), "stone_door");
    assert!(window.map().connected(Cell::new(0, 0, 1)).contains(Cell::new(7, 4, 0)));
    assert_eq!(window.catalogue().check(), []);
}

#[test]
fn a_building_is_selected_turned_and_exploded_as_one_thing() {
    let mut window = on_a_lawn();
    build_an_l_shaped_house(&mut window);
    window.key(Key::S);
    click_wall(&mut window, [7, 3, 0], Side::East);
    window.key(Key::R);
    assert_eq!(buildings(&window)[0].rooms[0].size, [4, 7]);

    let before = window.map().parts().count();
    window.ctrl(Key::B);
    assert_eq!(buildings(&window), []);
    assert_eq!(window.map().parts().count(), before);
}

#[test]
fn the_eraser_leaves_a_building_whole_and_says_why() {
    let mut window = on_a_lawn();
    build_an_l_shaped_house(&mut window);
    let before = buildings(&window).to_vec();
    window.key(Key::D);
    click_wall(&mut window, [7, 3, 0], Side::East);
    window.expect("follows what the Building tool drew");
    assert_eq!(buildings(&window), before);
}

#[test]
fn the_right_button_walls_up_a_window_that_the_style_put_in() {
    let mut window = on_a_lawn();
    build_an_l_shaped_house(&mut window);
    let map = window.map();
    let y = (1..5).find(|&y| name_at(&map, [7, y, 1], Slot::East) == "brick_window").unwrap();
    let position = window.on_wall([7, y, 1], Side::East);
    window.drag_with(PointerButton::Secondary, position, position);
    assert_eq!(name_at(&window.map(), [7, y, 1], Slot::East), "brick_wall");
}

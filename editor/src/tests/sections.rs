use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;
use loftworks_voxel::{Cell, MarkerKind, Place, Slot};

use super::window::{TestWindow, hamlet};
use crate::commands::{Command, Status};
use crate::tools::ToolId;

fn drawing(section: &str, tile: &str) -> TestWindow {
    let mut window = TestWindow::new(hamlet());
    window.go_to(section);
    window.click(&format!("tile {tile}"));
    window
}

fn places(window: &TestWindow, section: &str) -> Vec<Place> {
    window.parts(section).into_iter().map(|(place, _)| place).collect()
}

/// Walls and a roof that are drawn by hand. It leaves `planks` in the brush.
fn hut(window: &mut TestWindow) {
    window.click("tile wall");
    window.key(Key::U);
    window.drag_cells([2, 2, 0], [4, 3, 0], Slot::Floor);
    window.click("tile planks");
    window.key(Key::PageUp);
    window.drag_cells([2, 2, 1], [4, 3, 1], Slot::Floor);
    window.key(Key::PageDown);
}

#[test]
fn a_wall_goes_on_the_edge_nearest_the_pointer_however_the_view_is_turned() {
    let mut window = drawing("field", "wall");
    let sides = [Slot::North, Slot::East, Slot::South, Slot::West];
    for (index, slot) in (0..).zip(sides) {
        window.click_cell([1 + 2 * index, 5, 0], slot);
        window.key(Key::E);
    }
    let mut expected: Vec<Place> =
        (0..).zip(sides).map(|(index, slot)| Cell::new(1 + 2 * index, 5, 0).at(slot)).collect();
    expected.sort();
    assert_eq!(places(&window, "field"), expected);
}

#[test]
fn a_stroke_is_one_step_of_undo() {
    let mut window = drawing("field", "crate");
    window.drag_cells([1, 1, 0], [8, 1, 0], Slot::Floor);
    assert_eq!(places(&window, "field").len(), 8);
    window.ctrl(Key::Z);
    assert_eq!(places(&window, "field"), []);
    window.ctrl(Key::Y);
    assert_eq!(places(&window, "field").len(), 8);
}

#[test]
fn undo_in_the_middle_of_a_stroke_drops_the_stroke_and_nothing_else() {
    let mut window = drawing("field", "crate");
    window.click_cell([8, 8, 0], Slot::Floor);
    let before = window.parts("field");
    let [from, to] = [[1, 1, 0], [5, 1, 0]].map(|cell| window.over(cell, Slot::Floor));
    window.button(PointerButton::Primary, from, true);
    window.hover(to);
    window.ctrl(Key::Z);
    window.button(PointerButton::Primary, to, false);
    window.settle();
    assert_eq!(window.parts("field"), before);
    assert_eq!(window.map().parts().count(), 101);
}

#[test]
fn a_room_has_walls_and_a_roof_and_a_fill_stays_inside_it() {
    let mut window = drawing("field", "planks");
    hut(&mut window);
    let count = |window: &TestWindow, z, is_wall| {
        places(window, "field")
            .iter()
            .filter(|place| place.cell.z == z && place.slot.side().is_some() == is_wall)
            .count()
    };
    assert_eq!((count(&window, 0, true), count(&window, 1, false)), (10, 6));
    window.key(Key::F);
    window.click_cell([3, 2, 0], Slot::Floor);
    assert_eq!(count(&window, 0, false), 6);
}

#[test]
fn a_line_and_a_rectangle_cover_what_was_dragged() {
    let mut window = drawing("field", "wall");
    window.key(Key::L);
    window.drag_cells([1, 8, 0], [6, 8, 0], Slot::South);
    assert_eq!(places(&window, "field"), (1..=6).map(|x| Cell::new(x, 8, 0).at(Slot::South)).collect::<Vec<_>>());
    window.click("tile planks");
    window.key(Key::U);
    window.drag_cells([1, 1, 0], [3, 4, 0], Slot::Floor);
    assert_eq!(places(&window, "field").len(), 6 + 12);
}

#[test]
fn the_eyedropper_takes_a_tile_and_the_right_button_erases_one_part() {
    let mut window = drawing("yard", "crate");
    let wall = window.at(Cell::new(3, 5, 0).point_at(12) + glam::IVec3::NEG_Y * 100);
    window.key(Key::I);
    window.click_at(wall);
    window.click_cell([8, 8, 0], Slot::East);
    window.drag_with(PointerButton::Secondary, wall, wall);
    let parts = window.parts("yard");
    assert!(parts.contains(&(Cell::new(8, 8, 0).at(Slot::East), "wall".into())));
    assert!(parts.len() == 3 && parts.iter().all(|(place, _)| place.cell.x != 3));
}

#[test]
fn a_selection_moves_and_turns_with_its_roof_and_pastes_into_another_section() {
    let mut window = drawing("field", "wall");
    hut(&mut window);
    let before = places(&window, "field");
    window.key(Key::S);
    window.ctrl(Key::A);
    window.drag_cells([3, 3, 0], [6, 5, 0], Slot::Floor);
    let moved: Vec<Place> =
        before.iter().map(|place| (place.cell + glam::IVec3::new(3, 2, 0)).at(place.slot)).collect();
    assert_eq!(places(&window, "field"), moved);
    window.key(Key::R);
    assert_ne!(places(&window, "field"), moved);
    for _ in 0..3 {
        window.key(Key::R);
    }
    assert_eq!(places(&window, "field"), moved);

    window.ctrl(Key::X);
    assert_eq!(places(&window, "field"), []);
    window.pick("Section to edit", "yard");
    window.ctrl(Key::V);
    window.click_cell([7, 1, 0], Slot::Floor);
    assert_eq!(places(&window, "yard").len(), 3 + before.len());
}

#[test]
fn markers_size_edges_and_replacements_reach_the_project() {
    let mut window = drawing("yard", "window");
    window.pick("Replace Here", "wall");
    assert!(window.parts("yard").iter().all(|(_, tile)| tile == "window"));
    window.key(Key::M);
    window.click("spawn");
    window.drag_cells([0, 9, 0], [2, 9, 0], Slot::Floor);
    window.expect("2 sections can lie to the north");
    window.pick("Edge north 0", "road");
    window.pick("Edge south 0", "river");
    window.click("Edge north 0");
    window.key(Key::Escape);
    window.expect("1 section can lie to the north");
    window.fill_in("Depth", "20");
    let yard = &window.catalogue().kit().sections["yard"];
    assert_eq!((yard.size, yard.edges.north.as_slice()), ([10, 20], ["road".to_owned()].as_slice()));
    assert_eq!(yard.markers.iter().map(|marker| marker.kind).collect::<Vec<_>>(), [MarkerKind::Spawn; 3]);
}

#[test]
fn every_listed_tool_is_in_the_toolbar_the_draw_menu_the_palette_and_the_list_of_keys() {
    let mut window = drawing("field", "wall");
    let count = |window: &TestWindow, label: &str| window.harness.query_all_by_label_contains(label).count();
    for id in ToolId::ALL {
        let Some(button) = id.create().button() else { continue };
        let is_chosen =
            |window: &mut TestWindow| window.editor().services.statuses[Command::Tool(*id).index()] == Status::On;
        let other_tool = if *id == ToolId::Line { Key::B } else { Key::L };
        window.key(other_tool);
        assert!(!is_chosen(&mut window));
        window.go_to(button.label);
        assert!(is_chosen(&mut window), "{} by the palette", button.label);

        window.key(other_tool);
        window.click(button.label);
        assert!(is_chosen(&mut window), "{} by the toolbar", button.label);

        let always_shown = count(&window, button.label);
        window.click("Draw");
        window.click_containing("Tools");
        assert!(count(&window, button.label) > always_shown, "{} in the menu", button.label);
        window.key(Key::Escape);

        if let Some(key) = button.key {
            window.key(Key::F1);
            assert!(count(&window, button.label) > always_shown, "{} in the list of keys", button.label);
            window.click("Close");
            window.key(other_tool);
            window.key(key);
            assert!(is_chosen(&mut window), "{} by its key", button.label);
        }
    }
}

#[test]
fn a_box_takes_the_roof_only_while_that_is_shown() {
    for is_shown in [false, true] {
        let mut window = drawing("field", "wall");
        hut(&mut window);
        if is_shown {
            window.key(Key::C);
        }
        window.key(Key::S);
        window.drag_cells([9, 9, 0], [4, 3, 0], Slot::Floor);
        assert_eq!(window.sees("Left out, above: 1 thing"), !is_shown);
        window.key(Key::Delete);
        let left = places(&window, "field");
        assert_eq!(left.len(), if is_shown { 13 } else { 14 });
        assert_eq!(left.contains(&Cell::new(4, 3, 1).at(Slot::Floor)), !is_shown);
    }
}

#[test]
fn a_copy_that_is_pasted_high_up_keeps_its_top() {
    let mut window = drawing("field", "crate");
    for level in 0..4 {
        window.click_cell([5, 5, level], Slot::Floor);
        window.key(Key::PageUp);
    }
    window.ctrl(Key::A);
    window.ctrl(Key::C);
    window.pick("Section to edit", "yard");
    window.ctrl(Key::V);
    window.click_cell([4, 4, 0], Slot::Floor);
    let crates = window.parts("yard").into_iter().filter(|(_, tile)| tile == "crate");
    assert_eq!(crates.map(|(place, _)| place.cell.z).collect::<Vec<_>>(), [0, 1, 2, 3]);
}

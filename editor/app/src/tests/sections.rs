use egui::{Key, PointerButton};
use loftworks_voxel::{Cell, MarkerKind, Place, Slot};

use super::rig::{Rig, hamlet};

fn drawing(section: &str, tile: &str) -> Rig {
    let mut rig = Rig::new(hamlet());
    rig.go_to(section);
    rig.click(&format!("tile {tile}"));
    rig
}

fn places(rig: &Rig, section: &str) -> Vec<Place> {
    rig.parts(section).into_iter().map(|(place, _)| place).collect()
}

fn hut(rig: &mut Rig) {
    rig.key(Key::O);
    rig.pick("Room Wall", "wall");
    rig.pick("Room Roof", "planks");
    rig.drag_cells([2, 2, 0], [4, 3, 0], Slot::Floor);
}

#[test]
fn a_wall_goes_on_the_edge_nearest_the_pointer_however_the_view_is_turned() {
    let mut rig = drawing("field", "wall");
    let sides = [Slot::North, Slot::East, Slot::South, Slot::West];
    for (index, slot) in (0..).zip(sides) {
        rig.click_cell([1 + 2 * index, 5, 0], slot);
        rig.key(Key::E);
    }
    let mut expected: Vec<Place> =
        (0..).zip(sides).map(|(index, slot)| Cell::new(1 + 2 * index, 5, 0).at(slot)).collect();
    expected.sort();
    assert_eq!(places(&rig, "field"), expected);
}

#[test]
fn a_stroke_is_one_step_of_undo() {
    let mut rig = drawing("field", "crate");
    rig.drag_cells([1, 1, 0], [8, 1, 0], Slot::Floor);
    assert_eq!(places(&rig, "field").len(), 8);
    rig.ctrl(Key::Z);
    assert_eq!(places(&rig, "field"), []);
    rig.ctrl(Key::Y);
    assert_eq!(places(&rig, "field").len(), 8);
}

#[test]
fn undo_in_the_middle_of_a_stroke_drops_the_stroke_and_nothing_else() {
    let mut rig = drawing("field", "crate");
    rig.click_cell([8, 8, 0], Slot::Floor);
    let before = rig.parts("field");
    let [from, to] = [[1, 1, 0], [5, 1, 0]].map(|cell| rig.over(cell, Slot::Floor));
    rig.button(PointerButton::Primary, from, true);
    rig.hover(to);
    rig.ctrl(Key::Z);
    rig.button(PointerButton::Primary, to, false);
    rig.settle();
    assert_eq!(rig.parts("field"), before);
    assert_eq!(rig.map().parts().count(), 101);
}

#[test]
fn a_room_has_walls_and_a_roof_and_a_fill_stays_inside_it() {
    let mut rig = drawing("field", "planks");
    hut(&mut rig);
    let count = |rig: &Rig, z, is_wall| {
        places(rig, "field").iter().filter(|place| place.cell.z == z && place.slot.side().is_some() == is_wall).count()
    };
    assert_eq!((count(&rig, 0, true), count(&rig, 1, false)), (10, 6));
    rig.key(Key::F);
    rig.click_cell([3, 2, 0], Slot::Floor);
    assert_eq!(count(&rig, 0, false), 6);
}

#[test]
fn a_line_and_a_rectangle_cover_what_was_dragged() {
    let mut rig = drawing("field", "wall");
    rig.key(Key::L);
    rig.drag_cells([1, 8, 0], [6, 8, 0], Slot::South);
    assert_eq!(places(&rig, "field"), (1..=6).map(|x| Cell::new(x, 8, 0).at(Slot::South)).collect::<Vec<_>>());
    rig.click("tile planks");
    rig.key(Key::U);
    rig.drag_cells([1, 1, 0], [3, 4, 0], Slot::Floor);
    assert_eq!(places(&rig, "field").len(), 6 + 12);
}

#[test]
fn the_eyedropper_takes_a_tile_and_the_right_button_erases_one_part() {
    let mut rig = drawing("yard", "crate");
    let wall = rig.at(Cell::new(3, 5, 0).point_at(12) + glam::IVec3::NEG_Y * 100);
    rig.key(Key::I);
    rig.click_at(wall);
    rig.click_cell([8, 8, 0], Slot::East);
    rig.drag_with(PointerButton::Secondary, wall, wall);
    let parts = rig.parts("yard");
    assert!(parts.contains(&(Cell::new(8, 8, 0).at(Slot::East), "wall".into())));
    assert!(parts.len() == 3 && parts.iter().all(|(place, _)| place.cell.x != 3));
}

#[test]
fn a_selection_moves_and_turns_with_its_roof_and_pastes_into_another_section() {
    let mut rig = drawing("field", "wall");
    hut(&mut rig);
    let before = places(&rig, "field");
    rig.key(Key::S);
    rig.drag_cells([2, 2, 0], [4, 3, 0], Slot::Floor);
    rig.drag_cells([3, 3, 0], [6, 5, 0], Slot::Floor);
    let moved: Vec<Place> =
        before.iter().map(|place| (place.cell + glam::IVec3::new(3, 2, 0)).at(place.slot)).collect();
    assert_eq!(places(&rig, "field"), moved);
    rig.key(Key::R);
    assert_ne!(places(&rig, "field"), moved);
    (0..3).for_each(|_| rig.key(Key::R));
    assert_eq!(places(&rig, "field"), moved);

    rig.ctrl(Key::X);
    assert_eq!(places(&rig, "field"), []);
    rig.pick("Section to edit", "yard");
    rig.ctrl(Key::V);
    rig.click_cell([7, 1, 0], Slot::Floor);
    assert_eq!(places(&rig, "yard").len(), 3 + before.len());
}

#[test]
fn markers_size_edges_and_replacements_reach_the_project() {
    let mut rig = drawing("yard", "window");
    rig.pick("Replace Here", "wall");
    assert!(rig.parts("yard").iter().all(|(_, tile)| tile == "window"));
    rig.key(Key::M);
    rig.click("Spawn");
    rig.drag_cells([0, 9, 0], [2, 9, 0], Slot::Floor);
    rig.expect("2 sections can lie to the north");
    rig.pick("Edge north 0", "road");
    rig.pick("Edge south 0", "river");
    rig.click("Edge north 0");
    rig.key(Key::Escape);
    rig.expect("1 section can lie to the north");
    rig.fill_in("Depth", "20");
    let yard = &rig.catalogue().kit().sections["yard"];
    assert_eq!((yard.size, yard.edges.north.as_slice()), ([10, 20], ["road".to_owned()].as_slice()));
    assert_eq!(yard.markers.iter().map(|marker| marker.kind).collect::<Vec<_>>(), [MarkerKind::Spawn; 3]);
}

use egui::{Key, Modifiers, PointerButton};
use glam::IVec3;
use loftworks_assets::{Edit, Kind};
use loftworks_voxel::{Orient, Shape};

use super::window::{TestWindow, hamlet, with};

fn on(tile: &str) -> TestWindow {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num1);
    window.click(&format!("tile {tile}"));
    window
}

#[test]
fn a_drag_across_a_slice_is_one_step_of_undo() {
    let mut window = on("wall");
    let before = window.tile("wall").shape;
    let [from, to] = ["voxel 0,2,1", "voxel 3,2,1"].map(|voxel| window.node(voxel).rect().center());
    window.drag_with(PointerButton::Primary, from, to);
    assert_eq!(window.tile("wall").shape, (0..4).fold(before, |shape, x| shape.with(IVec3::new(x, 2, 1), true)));
    window.ctrl(Key::Z);
    assert_eq!(window.tile("wall").shape, before);
}

#[test]
fn the_isometric_view_builds_with_the_left_button_and_removes_with_the_right() {
    let mut window = on("wall");
    window.click("Empty");
    let middle = window.node("The tile").rect().center() + egui::vec2(7.0, 3.0);
    window.click_at(middle);
    assert_eq!(window.tile("wall").shape.count(), 1);
    window.drag_with(PointerButton::Secondary, middle, middle);
    assert_eq!(window.tile("wall").shape, Shape::EMPTY);
}

#[test]
fn four_turns_restore_a_shape() {
    let mut window = on("window");
    let before = window.tile("window").shape;
    window.key(Key::R);
    assert_eq!(window.tile("window").shape, Orient::turn(1).shape(before));
    for _ in 0..3 {
        window.key(Key::R);
    }
    assert_eq!(window.tile("window").shape, before);
}

#[test]
fn a_shape_made_unique_no_longer_changes_its_other_users() {
    let mut window = on("wall");
    window.ctrl(Key::D);
    window.enter("garden_wall");
    window.expect("an edit changes 1 other tile too");
    window.click("Make unique");
    window.expect("No other tile has the shape");
    window.click("Fill");
    assert_eq!(window.tile("garden_wall").shape, Shape::FULL);
    assert_eq!(window.tile("wall").shape, hamlet().catalogue().tile("wall").unwrap().shape);
}

#[test]
fn wrong_shapes_are_shown_and_fitted_in_bulk() {
    let swapped = ["wall", "window"].map(|tile| Edit::OwnShape { tile: tile.into(), shape: Shape::FULL });
    let mut window = TestWindow::new(with(hamlet(), Edit::Many(String::new(), swapped.into())));
    window.key(Key::Num1);
    window.click("tile wall");
    window.expect("The art disagrees in");
    window.click_holding(Modifiers::COMMAND, "tile window");
    window.click("Fit 2 shapes to their art");
    for tile in ["wall", "window"] {
        assert_eq!(window.tile(tile).shape, hamlet().catalogue().tile(tile).unwrap().shape);
    }
}

#[test]
fn a_field_or_a_tag_goes_to_every_selected_tile() {
    let mut window = TestWindow::new(with(hamlet(), Edit::set(Kind::Tile.named("window"), "tags", vec!["glass"])));
    window.key(Key::Num1);
    window.click("tile wall");
    window.click_holding(Modifiers::SHIFT, "tile window");
    window.fill_in("Health", "77");
    window.pick("Add to Tags", "house");
    assert_eq!(["wall", "window"].map(|tile| window.tile(tile).health), [Some(77); 2]);
    assert_eq!(window.catalogue().tags("window"), ["glass", "house"]);
    window.pick("Tag", "house");
    assert!(window.sees("tile wall") && !window.sees("tile grass"));
}

#[test]
fn a_rename_is_followed_and_a_taken_name_is_refused_in_the_dialog() {
    let mut window = on("window");
    window.key(Key::F2);
    window.enter("wall");
    window.expect("already");
    window.enter("casement");
    assert!(window.parts("yard").iter().any(|(_, tile)| tile == "casement"));
}

#[test]
fn deleting_names_the_users_first() {
    let mut window = on("window");
    window.click("Delete");
    window.expect("Used by section yard");
    window.click("Delete");
    assert!(!window.catalogue().has(&Kind::Tile.named("window")));
}

#[test]
fn the_model_is_painted_in_the_chosen_colour() {
    let mut window = on("wall");
    window.click("Model");
    window.click("Brass");
    window.click("voxel 8,9,0");
    assert_eq!(window.catalogue().art("wall").unwrap().model().colour(IVec3::new(8, 9, 0)), Some([222, 176, 62]));
}

#[test]
fn a_damaged_stage_joins_the_chain() {
    let mut window = on("wall");
    window.click("Add a stage");
    let next = window.tile("wall").destroyed.unwrap();
    window.click(&format!("stage {next}"));
    assert!(window.sees(&format!("tile {next}")) && window.sees("stage wall"));
}

#[test]
fn the_tile_on_show_stays_on_show_when_it_is_renamed_from_elsewhere() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("crate");
    let rename = loftworks_assets::Edit::Rename { subject: Kind::Tile.named("crate"), name: "chest".into() };
    window.editor().services.queue.push(crate::action::EditorAction::Edit(rename, None));
    window.settle();
    window.fill_in("Health", "41");
    assert_eq!(window.tile("chest").health, Some(41));
}

use egui::{Key, Modifiers, PointerButton};
use glam::IVec3;
use loftworks_assets::{Edit, Kind};
use loftworks_voxel::{Orient, Shape};

use super::rig::{Rig, hamlet, with};

fn on(tile: &str) -> Rig {
    let mut rig = Rig::new(hamlet());
    rig.key(Key::Num1);
    rig.click(&format!("tile {tile}"));
    rig
}

#[test]
fn a_drag_across_a_slice_is_one_step_of_undo() {
    let mut rig = on("wall");
    let before = rig.tile("wall").shape;
    let [from, to] = ["voxel 0,2,1", "voxel 3,2,1"].map(|voxel| rig.node(voxel).rect().center());
    rig.drag_with(PointerButton::Primary, from, to);
    assert_eq!(rig.tile("wall").shape, (0..4).fold(before, |shape, x| shape.with(IVec3::new(x, 2, 1), true)));
    rig.ctrl(Key::Z);
    assert_eq!(rig.tile("wall").shape, before);
}

#[test]
fn the_isometric_view_builds_with_the_left_button_and_removes_with_the_right() {
    let mut rig = on("wall");
    rig.click("Empty");
    let middle = rig.node("The tile").rect().center() + egui::vec2(7.0, 3.0);
    rig.click_at(middle);
    assert_eq!(rig.tile("wall").shape.count(), 1);
    rig.drag_with(PointerButton::Secondary, middle, middle);
    assert_eq!(rig.tile("wall").shape, Shape::EMPTY);
}

#[test]
fn four_turns_restore_a_shape() {
    let mut rig = on("window");
    let before = rig.tile("window").shape;
    rig.key(Key::R);
    assert_eq!(rig.tile("window").shape, Orient::turn(1).shape(before));
    (0..3).for_each(|_| rig.key(Key::R));
    assert_eq!(rig.tile("window").shape, before);
}

#[test]
fn a_shape_made_unique_no_longer_changes_its_other_users() {
    let mut rig = on("wall");
    rig.ctrl(Key::D);
    rig.enter("garden_wall");
    rig.expect("an edit changes 1 other tile too");
    rig.click("Make unique");
    rig.expect("No other tile has the shape");
    rig.click("Fill");
    assert_eq!(rig.tile("garden_wall").shape, Shape::FULL);
    assert_eq!(rig.tile("wall").shape, hamlet().catalogue().tile("wall").unwrap().shape);
}

#[test]
fn wrong_shapes_are_shown_and_fitted_in_bulk() {
    let swapped = ["wall", "window"].map(|tile| Edit::OwnShape { tile: tile.into(), shape: Shape::FULL });
    let mut rig = Rig::new(with(hamlet(), Edit::Many(String::new(), swapped.into())));
    rig.key(Key::Num1);
    rig.click("tile wall");
    rig.expect("The art disagrees in");
    rig.click_holding(Modifiers::COMMAND, "tile window");
    rig.click("Fit 2 shapes to their art");
    for tile in ["wall", "window"] {
        assert_eq!(rig.tile(tile).shape, hamlet().catalogue().tile(tile).unwrap().shape);
    }
}

#[test]
fn a_field_or_a_tag_goes_to_every_selected_tile() {
    let mut rig = Rig::new(with(hamlet(), Edit::set(Kind::Tile.named("window"), "tags", vec!["glass"])));
    rig.key(Key::Num1);
    rig.click("tile wall");
    rig.click_holding(Modifiers::SHIFT, "tile window");
    rig.fill_in("Health", "77");
    rig.pick("Add to Tags", "house");
    assert_eq!(["wall", "window"].map(|tile| rig.tile(tile).health), [Some(77); 2]);
    assert_eq!(rig.catalogue().tags("window"), ["glass", "house"]);
    rig.pick("Tag", "house");
    assert!(rig.sees("tile wall") && !rig.sees("tile grass"));
}

#[test]
fn a_rename_is_followed_and_a_taken_name_is_refused_in_the_dialog() {
    let mut rig = on("window");
    rig.key(Key::F2);
    rig.enter("wall");
    rig.expect("already");
    rig.enter("casement");
    assert!(rig.parts("yard").iter().any(|(_, tile)| tile == "casement"));
}

#[test]
fn deleting_names_the_users_first() {
    let mut rig = on("window");
    rig.click("Delete");
    rig.expect("Used by section yard");
    rig.click("Delete");
    assert!(!rig.catalogue().has(&Kind::Tile.named("window")));
}

#[test]
fn the_model_is_painted_in_the_chosen_colour() {
    let mut rig = on("wall");
    rig.click("Model");
    rig.click("Brass");
    rig.click("voxel 8,9,0");
    assert_eq!(rig.catalogue().art("wall").unwrap().model().colour(IVec3::new(8, 9, 0)), Some([222, 176, 62]));
}

#[test]
fn a_damaged_stage_joins_the_chain() {
    let mut rig = on("wall");
    rig.click("Add damaged stage");
    let next = rig.tile("wall").destroyed.unwrap();
    rig.click(&format!("stage {next}"));
    assert!(rig.sees(&format!("tile {next}")) && rig.sees("stage wall"));
}

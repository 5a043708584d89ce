//! The voxel painter's tools, and the recipe editor.

use egui::{Key, PointerButton};
use glam::IVec3;
use loftworks_assets::{Edit, Kind};

use super::window::{TestWindow, hamlet, with};

/// On a tile whose model is one voxel, out of the way.
fn painting(view: &str) -> TestWindow {
    let art = Edit::set(Kind::Tile.named("crate"), "art", "box 0 0 20 #808080\n");
    let mut window = TestWindow::new(with(hamlet(), art));
    window.key(Key::Num1);
    window.click("tile crate");
    window.click(view);
    window
}

fn drag(window: &mut TestWindow, from: &str, to: &str) {
    let [from, to] = [from, to].map(|voxel| window.node(&format!("voxel {voxel}")).rect().center());
    window.drag_with(PointerButton::Primary, from, to);
}

fn lowest_level(window: &TestWindow) -> Vec<[i32; 2]> {
    let voxels = window.catalogue().art("crate").unwrap().model().voxels();
    voxels.filter(|(at, _)| at.z == 0).map(|(at, _)| [at.x, at.y]).collect()
}

#[test]
fn a_box_is_selected_and_moved() {
    let mut window = painting("Model");
    window.click("Box");
    drag(&mut window, "2,2,0", "3,3,0");
    assert_eq!(lowest_level(&window), [[2, 2], [3, 2], [2, 3], [3, 3]]);
    window.click("Select");
    drag(&mut window, "3,1,0", "4,5,0");
    window.click("East");
    assert_eq!(lowest_level(&window), [[2, 2], [4, 2], [2, 3], [4, 3]]);
}

#[test]
fn a_line_is_mirrored_and_what_it_fences_off_is_filled() {
    let mut window = painting("Model");
    window.click("Line");
    window.click("W-E");
    drag(&mut window, "0,2,0", "7,2,0");
    assert_eq!(lowest_level(&window).len(), 16);
    window.click("Fill area");
    window.click("voxel 5,0,0");
    assert_eq!(lowest_level(&window).len(), 48);
    window.ctrl(Key::Z);
    assert_eq!(lowest_level(&window).len(), 16);
}

#[test]
fn a_recipe_is_typed_key_by_key_with_completion_and_its_mistake_is_named() {
    let mut window = painting("Recipe");
    window.click("Recipe text");
    window.ctrl(Key::End);
    window.type_keys("cyl");
    window.key(Key::Tab);
    window.type_keys("4..12 4..12 0..4 #ff00");
    window.expect("#ff00");
    assert_eq!(lowest_level(&window), [[0; 2]; 0]);
    window.type_keys("00 grain=0");
    window.settle();
    assert_eq!(window.catalogue().art("crate").unwrap().model().colour(IVec3::new(8, 8, 1)), Some([255, 0, 0]));
}

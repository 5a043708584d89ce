use egui::{Key, PointerButton};
use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Cell, Slot};

use super::window::{TestWindow, hamlet, with};

/// A shooter south of the yard's window, and a target north of it.
fn through_the_window() -> TestWindow {
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    window.go_to("yard");
    window.key(Key::T);
    window.click_cell([4, 9, 0], Slot::Floor);
    window.click_cell([4, 0, 0], Slot::Floor);
    window
}

fn lower_until_stopped(window: &mut TestWindow) {
    window.expect("Clear");
    for _ in 0..3 {
        if !window.sees("Stopped by") {
            window.key(Key::OpenBracket);
        }
    }
    window.expect("Stopped by window");
}

/// Empties the voxels that the result names. The line runs between two.
fn cut_the_sill(window: &mut TestWindow) {
    window.click("Edit its shape");
    for _ in 0..2 {
        let voxel = window.text_containing("its voxel").rsplit("its ").next().unwrap().to_owned();
        window.click(&voxel);
    }
}

#[test]
fn a_shot_through_a_window_is_stopped_lower_by_the_sill_until_its_shape_is_edited() {
    let mut window = through_the_window();
    lower_until_stopped(&mut window);
    cut_the_sill(&mut window);
    window.expect("Clear");
    window.ctrl(Key::Z);
    window.expect("Stopped by window");
}

#[test]
fn a_dragged_shooter_takes_the_line_along() {
    let mut window = through_the_window();
    let from = window.at(Cell::new(4, 9, 0).point_at(12));
    let to = window.over([6, 9, 0], Slot::Floor);
    window.drag_with(PointerButton::Primary, from, to);
    window.expect("Stopped by wall");
    window.click("Go to its tile");
    window.expect("stage wall");
}

#[test]
fn a_saved_shot_becomes_a_problem_when_its_result_changes() {
    let mut window = through_the_window();
    lower_until_stopped(&mut window);
    window.click("Save shot…");
    window.enter("sill");
    let is_broken = |window: &TestWindow| {
        window.catalogue().check().iter().any(|problem| problem.subject == Some(Kind::Shot.named("sill")))
    };
    assert!(!is_broken(&window));
    cut_the_sill(&mut window);
    assert!(is_broken(&window));
}

#[test]
fn a_charge_wrecks_a_scratch_copy_and_one_key_restores_it() {
    let mut window = TestWindow::new(Project::bundled());
    window.go_to("farmhouse");
    window.photograph("sections");
    window.key(Key::T);
    let whole = window.map();
    window.click_cell([9, 9, 0], Slot::Floor);
    window.click_cell([5, 6, 0], Slot::Floor);
    window.photograph("range");
    window.pick("Weapon", "demolition_charge");
    window.key(Key::F);
    assert!(!window.map().parts().eq(whole.parts()));
    assert!(!window.project().has_unsaved_changes());
    window.key(Key::Backspace);
    assert!(window.map().parts().eq(whole.parts()));
    window.key(Key::Num1);
    window.photograph("tiles");
}

#[test]
fn each_overlay_explains_what_it_shows() {
    let mut window = through_the_window();
    let captions = [
        ("Viewshed", "sees a standing unit in"),
        ("Cover", "blue is full"),
        ("Walkable", "walk to 100 cells"),
        ("Support", "floats: 0 parts"),
        ("Leaks", "through 0 walls"),
        ("Would fall", "Point at a part"),
    ];
    for (overlay, caption) in captions {
        window.click(overlay);
        window.expect(caption);
    }
}

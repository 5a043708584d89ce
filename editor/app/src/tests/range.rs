use egui::{Key, PointerButton};
use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Cell, Slot};

use super::rig::{Rig, hamlet, with};

/// A shooter south of the yard's window, and a target north of it.
fn through_the_window() -> Rig {
    let mut rig = Rig::new(with(hamlet(), Edit::AddStandardRules));
    rig.go_to("yard");
    rig.key(Key::T);
    rig.click_cell([4, 9, 0], Slot::Floor);
    rig.click_cell([4, 0, 0], Slot::Floor);
    rig
}

fn lower_until_stopped(rig: &mut Rig) {
    rig.expect("Clear");
    for _ in 0..3 {
        if !rig.sees("Stopped by") {
            rig.key(Key::OpenBracket);
        }
    }
    rig.expect("Stopped by window");
}

/// Empties the voxels that the result names. The line runs between two.
fn cut_the_sill(rig: &mut Rig) {
    rig.click("Edit its shape");
    for _ in 0..2 {
        let voxel = rig.text_containing("its voxel").rsplit("its ").next().unwrap().to_owned();
        rig.click(&voxel);
    }
}

#[test]
fn a_shot_through_a_window_is_stopped_lower_by_the_sill_until_its_shape_is_edited() {
    let mut rig = through_the_window();
    lower_until_stopped(&mut rig);
    cut_the_sill(&mut rig);
    rig.expect("Clear");
    rig.ctrl(Key::Z);
    rig.expect("Stopped by window");
}

#[test]
fn a_dragged_shooter_takes_the_line_along() {
    let mut rig = through_the_window();
    let (from, to) = (rig.at(Cell::new(4, 9, 0).point_at(12)), rig.over([6, 9, 0], Slot::Floor));
    rig.drag_with(PointerButton::Primary, from, to);
    rig.expect("Stopped by wall");
    rig.click("Go to its tile");
    rig.expect("stage wall");
}

#[test]
fn a_saved_shot_becomes_a_problem_when_its_result_changes() {
    let mut rig = through_the_window();
    lower_until_stopped(&mut rig);
    rig.click("Save shot…");
    rig.enter("sill");
    let is_broken =
        |rig: &Rig| rig.catalogue().check().iter().any(|problem| problem.subject == Some(Kind::Shot.named("sill")));
    assert!(!is_broken(&rig));
    cut_the_sill(&mut rig);
    assert!(is_broken(&rig));
}

#[test]
fn a_charge_wrecks_a_scratch_copy_and_one_key_restores_it() {
    let mut rig = Rig::new(Project::bundled());
    rig.go_to("farmhouse");
    rig.photograph("sections");
    rig.key(Key::T);
    let whole = rig.map();
    rig.click_cell([9, 9, 0], Slot::Floor);
    rig.click_cell([5, 6, 0], Slot::Floor);
    rig.photograph("range");
    rig.pick("Weapon", "demolition_charge");
    rig.key(Key::F);
    assert!(!rig.map().parts().eq(whole.parts()));
    assert!(!rig.project().has_unsaved_changes());
    rig.key(Key::Backspace);
    assert!(rig.map().parts().eq(whole.parts()));
    rig.key(Key::Num1);
    rig.photograph("tiles");
}

#[test]
fn each_overlay_answers_its_question() {
    let mut rig = through_the_window();
    let answers = [
        ("Viewshed", "sees a standing unit in"),
        ("Cover", "blue is full"),
        ("Walkable", "walk to 100 cells"),
        ("Support", "floats: 0 parts"),
        ("Leaks", "through 0 walls"),
        ("Would fall", "Point at a part"),
    ];
    for (overlay, answer) in answers {
        rig.click(overlay);
        rig.expect(answer);
    }
}

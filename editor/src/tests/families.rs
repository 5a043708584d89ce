//! Families, paints and the library.

use egui::{Key, Modifiers};
use loftworks_assets::{Kind, Project};

use super::window::{TestWindow, hamlet};

/// Three actions.
pub fn add_family(window: &mut TestWindow, starter: &str) {
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.click(starter);
    window.click("Add");
}

#[test]
fn walls_a_roof_and_two_grounds_take_twelve_actions_from_an_empty_project() {
    let mut window = TestWindow::new(Project::empty());
    for starter in ["Brick", "Slate", "Grass", "Dirt"] {
        add_family(&mut window, starter);
    }
    assert_eq!(Vec::from_iter(window.catalogue().names(Kind::Family)), ["brick", "dirt", "grass", "slate"]);
    assert_eq!(window.catalogue().check(), []);
    window.ctrl(Key::Z);
    assert!(window.catalogue().tile("dirt_edge").is_err());
}

#[test]
fn several_families_are_added_without_leaving_the_dialog() {
    let mut window = TestWindow::new(Project::empty());
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    for (starter, answer) in [("Brick", "Add, and make another"), ("Grass", "Add, and make another"), ("Dirt", "Add")] {
        window.click(starter);
        window.click(answer);
        assert_eq!(window.sees("Added the family"), answer != "Add");
    }
    assert_eq!(Vec::from_iter(window.catalogue().names(Kind::Family)), ["brick", "dirt", "grass"]);
    assert!(!window.sees("Add, and make another"));
}

#[test]
fn a_name_may_have_spaces_enter_adds_it_and_a_stray_click_does_not_close_the_dialog() {
    let mut window = TestWindow::new(Project::empty());
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.click_at(egui::pos2(8.0, 400.0));
    window.fill_in("Name", "fort stone");
    assert_eq!(Vec::from_iter(window.catalogue().names(Kind::Family)), ["fort_stone"]);
    window.key(Key::F2);
    window.enter("old  wall");
    assert_eq!(Vec::from_iter(window.catalogue().names(Kind::Family)), ["old_wall"]);
}

#[test]
fn a_family_s_name_can_be_typed_and_a_taken_one_is_refused_in_the_dialog() {
    let mut window = TestWindow::new(hamlet());
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    window.click("Sand");
    window.click("Name");
    window.write("grass");
    window.expect("already");
    window.type_keys("y_dune");
    window.click("Add");
    assert!(window.catalogue().tile("grassy_dune_cliff").is_ok());
}

#[test]
fn a_member_that_was_changed_offers_to_inherit_again() {
    let mut window = TestWindow::new(Project::empty());
    add_family(&mut window, "Brick");
    window.click("tile brick_wall");
    window.fill_in("Health", "33");
    assert_eq!(window.tile("brick_wall").health, Some(33));
    window.click("Inherit health");
    assert_eq!(window.tile("brick_wall").health, Some(80));
}

#[test]
fn the_library_keeps_favourite_and_recent_tiles() {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num2);
    window.click("tile crate");
    window.click("Star crate");
    window.click("tile wall");
    window.click("Recent");
    assert_eq!(["crate", "wall", "grass"].map(|tile| window.sees(&format!("tile {tile}"))), [true, true, false]);
    window.click("Favourites");
    assert_eq!(["crate", "wall"].map(|tile| window.sees(&format!("tile {tile}"))), [true, false]);
}

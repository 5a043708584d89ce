use egui::Key;
use loftworks_assets::{Edit, Kind, Project, Value};
use loftworks_voxel::{Seed, Slot};

use super::window::{TestWindow, hamlet, with};

fn seed(window: &mut TestWindow) -> Seed {
    window.map().origin.unwrap().seed
}

#[test]
fn a_new_editor_opens_on_a_farm_and_a_typed_seed_gives_the_librarys_map() {
    let mut window = TestWindow::new(Project::bundled());
    assert_eq!(window.map().origin.unwrap().location, "farm");
    window.photograph("generate");
    window.click("Table");
    window.click("row barn");
    window.photograph("table");
    window.click("One map");
    window.fill_in("Seed", "18446744073709551615");
    let expected = window.project().location("farm").unwrap().generate(Seed(u64::MAX)).unwrap();
    assert!(window.map().parts().eq(expected.parts()));
}

#[test]
fn the_map_follows_the_table_as_it_is_edited() {
    let mut window = TestWindow::new(hamlet());
    window.click("Table");
    window.fill_in("yard min", "9");
    assert!(window.map().layout.iter().all(|placement| placement.section == "yard"));
    window.click("row yard");
    window.click("Remove from the table");
    assert!(window.map().layout.iter().all(|placement| placement.section == "field"));
}

#[test]
fn a_pin_changes_nothing_until_the_reroll_which_keeps_it() {
    let mut window = TestWindow::new(hamlet());
    let before = window.map().layout;
    window.click_cell([21, 11, 0], Slot::Floor);
    window.key(Key::P);
    assert_eq!(window.map().layout, before);
    let pinned = before.iter().find(|placement| placement.at == [20, 10]).unwrap();
    for seed in 10..18 {
        window.fill_in("Seed", &seed.to_string());
        assert!(window.map().layout.contains(pinned));
    }
    assert_ne!(window.map().layout, before);
}

#[test]
fn the_solver_can_be_stepped_back_and_on() {
    let mut window = TestWindow::new(hamlet());
    let whole = window.map().layout.len();
    for _ in 0..2 {
        window.key(Key::OpenBracket);
    }
    assert_eq!(window.map().layout.len(), whole - 2);
    for _ in 0..2 {
        window.key(Key::CloseBracket);
    }
    assert_eq!(window.map().layout.len(), whole);
}

#[test]
fn the_contact_sheet_and_the_survey_open_their_seeds() {
    let mut window = TestWindow::new(hamlet());
    window.click("Seeds");
    window.click("Later seeds");
    window.click("Seed 14");
    assert_eq!(seed(&mut window), Seed(14));
    window.click("Survey");
    window.click("Run survey");
    window.expect("100 of 100 seeds gave a map");
    window.click("Yard");
    assert_ne!(seed(&mut window), Seed(14));
    assert!(window.map().layout.iter().any(|placement| placement.section == "yard"));
}

#[test]
fn a_rare_section_can_be_shown_in_a_map() {
    let weight = Edit::Set {
        subject: Kind::Location.named("hamlet"),
        path: ["table", "0", "weight"].map(String::from).into(),
        value: Some(300.into()),
    };
    let mut window = TestWindow::new(with(hamlet(), weight));
    assert!(window.map().layout.iter().all(|placement| placement.section == "field"));
    window.go_to("yard");
    window.click("Show a map with it");
    assert!(window.map().layout.iter().any(|placement| placement.section == "yard"));
    window.expect("PICKED SECTION");
}

/// The hamlet with a road that runs from the yard to nothing, unless the yard is turned to face it off the map.
fn hamlet_with_a_loose_road(has_road_at_both_ends: bool) -> Project {
    let set = |subject, path: &[&str], value: Value| Edit::Set {
        subject,
        path: path.iter().map(|&key| key.into()).collect(),
        value: Some(value),
    };
    let yard = Kind::Section.named("yard");
    let location = Kind::Location.named("hamlet");
    let mut edits = vec![
        set(yard.clone(), &["edges", "east"], "road".into()),
        set(yard, &["edges", "west"], if has_road_at_both_ends { "road" } else { "grass" }.into()),
        set(location.clone(), &["table", "1", "min"], 1.into()),
        set(location.clone(), &["table", "1", "max"], 1.into()),
        set(location, &["table", "1", "region"], "west".into()),
    ];
    for side in ["north", "east", "south", "west"] {
        edits.push(set(Kind::Section.named("field"), &["edges", side], "grass".into()));
    }
    with(hamlet(), Edit::Many(String::new(), edits))
}

#[test]
fn a_failure_offers_the_turn_that_mends_it() {
    let mut window = TestWindow::new(hamlet_with_a_loose_road(false));
    window.expect("NO MAP");
    window.click("Let yard turn");
    assert!(!window.sees("NO MAP") && window.map().layout.iter().any(|placement| placement.section == "yard"));
}

#[test]
fn a_failure_offers_the_section_that_mends_it() {
    let mut window = TestWindow::new(hamlet_with_a_loose_road(true));
    window.expect("NO MAP");
    window.click("Create that section…");
    window.enter("road_end");
    assert_eq!(window.catalogue().kit().sections["road_end"].edges.west, ["road"]);
    window.key(Key::Num3);
    assert!(!window.sees("NO MAP") && window.map().layout.iter().any(|placement| placement.section == "road_end"));
}

#[test]
fn a_data_row_is_edited_in_its_form() {
    let mut window = TestWindow::new(hamlet());
    window.click("Data");
    window.click("Weapons");
    window.click("Add the standard rules");
    window.ctrl(Key::N);
    window.enter("sling");
    window.fill_in("Power", "12");
    window.click("Thrown");
    window.click("Blast");
    window.fill_in("Blast radius", "2");
    let sling = window.catalogue().weapon("sling").unwrap();
    assert_eq!((sling.power, sling.thrown, sling.blast.map(|blast| blast.radius)), (12, true, Some(2)));
}

#[test]
fn a_finding_leads_to_its_place_and_tuning_is_one_edit() {
    let hamlet = Kind::Location.named("hamlet");
    let set = |path: [&str; 2], value: loftworks_assets::Value| Edit::Set {
        subject: hamlet.clone(),
        path: path.map(String::from).into(),
        value: Some(value),
    };
    let edits = vec![Edit::AddStandardRules, set(["defenders", "eliminate"], 6.into())];
    let mut window = TestWindow::new(with(self::hamlet(), Edit::Many("aim".into(), edits)));
    window.click("Battle");
    window.click("Aims");
    window.click("Aims attackers win");
    window.fill_in("Aims attackers win 0", "0");
    window.fill_in("Aims attackers win 1", "75");
    window.click("Survey");
    window.fill_in("Seeds to survey", "60");
    window.click("Run survey");
    window.expect("misses 0 to 75%");
    window.click("Tune");
    window.expect("Defenders in eliminate: 6 to");
    window.ctrl(egui::Key::Z);
    window.expect("The location has changed since");
    window.ctrl(egui::Key::Y);
    window.click("Apply");
    assert!(window.catalogue().written_location("hamlet").unwrap().defenders["eliminate"] > 6);
    window.ctrl(egui::Key::Z);
    assert_eq!(window.catalogue().written_location("hamlet").unwrap().defenders["eliminate"], 6);

    window.click_containing("Go to: The attackers win");
    window.expect("PICKED SECTION");
    window.click("Battles");
    window.expect("60 BATTLES ON THIS MAP");
}

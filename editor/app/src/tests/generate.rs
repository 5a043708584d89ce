use egui::Key;
use loftworks_assets::{Edit, Kind, Project, Value};
use loftworks_voxel::{Seed, Slot};

use super::rig::{Rig, hamlet, with};

fn seed(rig: &mut Rig) -> Seed {
    rig.map().origin.unwrap().seed
}

#[test]
fn a_new_editor_opens_on_a_farm_and_a_typed_seed_gives_the_librarys_map() {
    let mut rig = Rig::new(Project::bundled());
    assert_eq!(rig.map().origin.unwrap().location, "farm");
    rig.photograph("generate");
    rig.fill_in("Seed", "18446744073709551615");
    let expected = rig.project().location("farm").unwrap().generate(Seed(u64::MAX)).unwrap();
    assert!(rig.map().parts().eq(expected.parts()));
}

#[test]
fn the_map_follows_the_table_as_it_is_edited() {
    let mut rig = Rig::new(hamlet());
    rig.click("yard");
    rig.fill_in("Table 1 min", "9");
    assert!(rig.map().layout.iter().all(|placement| placement.section == "yard"));
    rig.click("Remove Table 1");
    assert!(rig.map().layout.iter().all(|placement| placement.section == "field"));
}

#[test]
fn a_pin_changes_nothing_until_the_reroll_which_keeps_it() {
    let mut rig = Rig::new(hamlet());
    let before = rig.map().layout;
    rig.click_cell([21, 11, 0], Slot::Floor);
    rig.key(Key::P);
    assert_eq!(rig.map().layout, before);
    let pinned = before.iter().find(|placement| placement.at == [20, 10]).unwrap();
    for seed in 10..18 {
        rig.fill_in("Seed", &seed.to_string());
        assert!(rig.map().layout.contains(pinned));
    }
    assert_ne!(rig.map().layout, before);
}

#[test]
fn the_solver_can_be_stepped_back_and_on() {
    let mut rig = Rig::new(hamlet());
    let whole = rig.map().layout.len();
    (0..2).for_each(|_| rig.key(Key::OpenBracket));
    assert_eq!(rig.map().layout.len(), whole - 2);
    (0..2).for_each(|_| rig.key(Key::CloseBracket));
    assert_eq!(rig.map().layout.len(), whole);
}

#[test]
fn the_contact_sheet_and_the_survey_open_their_seeds() {
    let mut rig = Rig::new(hamlet());
    rig.click("Seeds");
    rig.click("Later seeds");
    rig.click("Seed 14");
    assert_eq!(seed(&mut rig), Seed(14));
    rig.click("Survey");
    rig.click("Run survey");
    rig.expect("100 of 100 seeds gave a map");
    rig.click("yard");
    assert_ne!(seed(&mut rig), Seed(14));
    assert!(rig.map().layout.iter().any(|placement| placement.section == "yard"));
}

#[test]
fn a_rare_section_can_be_shown_in_a_map() {
    let weight = Edit::Set {
        subject: Kind::Location.named("hamlet"),
        path: ["table", "0", "weight"].map(String::from).into(),
        value: Some(300.into()),
    };
    let mut rig = Rig::new(with(hamlet(), weight));
    assert!(rig.map().layout.iter().all(|placement| placement.section == "field"));
    rig.go_to("yard");
    rig.click("Show a map with it");
    assert!(rig.map().layout.iter().any(|placement| placement.section == "yard"));
    rig.expect("PICKED SECTION");
}

#[test]
fn a_failure_offers_the_section_that_mends_it() {
    let set = |subject, path: &[&str], value: Value| Edit::Set {
        subject,
        path: path.iter().map(|&key| key.into()).collect(),
        value: Some(value),
    };
    let (yard, location) = (Kind::Section.named("yard"), Kind::Location.named("hamlet"));
    let edits = vec![
        set(yard.clone(), &["edges", "east"], "road".into()),
        set(yard, &["edges", "west"], "grass".into()),
        set(Kind::Section.named("field"), &["edges", "west"], "grass".into()),
        set(location.clone(), &["table", "1", "min"], 1.into()),
        set(location, &["table", "1", "region"], "west".into()),
    ];
    let mut rig = Rig::new(with(hamlet(), Edit::Many(String::new(), edits)));
    rig.expect("NO MAP");
    rig.click("Create that section…");
    rig.enter("road_end");
    assert_eq!(rig.catalogue().kit().sections["road_end"].edges.west, ["road"]);
    rig.key(Key::Num3);
    assert!(!rig.sees("NO MAP") && rig.map().layout.iter().any(|placement| placement.section == "road_end"));
}

#[test]
fn a_data_row_is_edited_in_its_form() {
    let mut rig = Rig::new(hamlet());
    rig.click("Weapons and units");
    rig.click("Add the standard rules");
    rig.ctrl(Key::N);
    rig.enter("sling");
    rig.fill_in("Power", "12");
    rig.click("Thrown");
    rig.click("Blast");
    rig.fill_in("Blast radius", "2");
    let sling = rig.catalogue().weapon("sling").unwrap();
    assert_eq!((sling.power, sling.thrown, sling.blast.map(|blast| blast.radius)), (12, true, Some(2)));
}

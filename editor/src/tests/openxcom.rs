//! A mod is opened, edited and saved into, all in the window.

use std::path::PathBuf;

use egui::{Key, PointerButton};
use loftworks_mapgen::Action;
use loftworks_voxel::Slot;
use tempfile::TempDir;

use super::import_export::{drop_on, run};
use super::window::{TestWindow, hamlet};

/// The hamlet, gone out as a mod and come back.
fn opened() -> (TestWindow, PathBuf, TempDir) {
    let mut window = TestWindow::new(hamlet());
    let folder = tempfile::tempdir().unwrap();
    let made = folder.path().join("mod");
    run(&mut window, "Export", "OpenXcom mod");
    window.enter(made.to_str().unwrap());
    window.expect("nothing falls in the game");
    window.click("Close");
    std::fs::write(made.join("more.rul"), "terrains: [{ name: LOST, mapDataSets: [GONE], mapBlocks: [{ name: A }] }]")
        .unwrap();

    drop_on(&mut window, &made);
    window.click("Next…");
    window.enter(folder.path().join("back").to_str().unwrap());
    window.click("Discard changes");
    window.until(|window| window.sees("LOST"));
    window.click("LOST");
    window.expect("Lacks TERRAIN/GONE.PCK");
    window.click("HAMLET");
    window.click("Open it");
    assert_eq!(window.map().origin.unwrap().location, "HAMLET");
    (window, made, folder)
}

fn save(window: &mut TestWindow, file: &str) {
    run(window, "Export", "Save into the mod");
    window.click("List the changes…");
    window.expect(file);
    window.click("Write them");
}

#[test]
fn a_script_is_dragged_into_order_saved_into_its_mod_and_taken_back() {
    let (mut window, made, _folder) = opened();
    let rules = || std::fs::read_to_string(made.join("Ruleset/HAMLET.rul")).unwrap();
    let before = rules();
    window.click("Script");
    let [first, third] = ["Command 1", "Command 3"].map(|label| window.node(label).rect().center());
    window.drag_with(PointerButton::Primary, first, third);
    window.click("Command 1");
    window.click("section 1 HAMLET_YARD");
    let script = window.catalogue().written_location("HAMLET").unwrap().script.clone();
    assert_eq!((script[0].action, &script[0].blocks, script[2].action), (Action::AddCraft, &vec![1], Action::AddUfo));
    assert_eq!(rules(), before);
    save(&mut window, "Ruleset/HAMLET.rul");
    assert!(rules().find("addCraft") < rules().find("addUFO"));
    run(&mut window, "Export", "Take back a save");
    window.click("List its files…");
    window.expect("Ruleset/HAMLET.rul");
    window.click("Take it back");
    assert_eq!(rules(), before);

    run(&mut window, "Import", "Infer supports");
    assert!(window.catalogue().kit().tiles.values().filter(|tile| tile.anchored).count() <= 1);
}

#[test]
fn a_record_is_edited_copied_into_its_set_and_shot_through() {
    let (mut window, made, _folder) = opened();
    let records = || std::fs::read(made.join("TERRAIN/HAMLET_TILES.MCD")).unwrap();
    let count = records().len() / 62;
    window.go_to("HAMLET_TILES_001");
    window.fill_in("Armour", "77");
    window.pick("Footsteps by name", "sand");
    window.click_containing("Layer 12:");
    window.click("Template 4");
    assert_eq!(window.tile("HAMLET_TILES_001").health, Some(77));
    window.key(Key::T);
    window.expect("As OpenXcom traces it");
    window.key(Key::Num1);
    window.click("Add to a set…");
    window.click("HAMLET_TILES");
    window.click("Add");
    save(&mut window, "TERRAIN/HAMLET_TILES.MCD");
    for record in [1, count] {
        assert_eq!([42, 52, 19].map(|offset| records()[62 * record + offset]), [77, 5, 4]);
    }
}

#[test]
fn a_new_block_gets_routes_by_hand_and_by_suggestion() {
    let (mut window, made, _folder) = opened();
    window.go_to("HAMLET_FIELD");
    window.ctrl(Key::N);
    window.enter("myhouse");
    window.pick("Add to location", "HAMLET");
    window.until(|window| window.sees("of 256 records"));
    window.key(Key::Y);
    for cell in [[1, 1, 0], [8, 1, 0]] {
        window.click_cell(cell, Slot::Floor);
    }
    window.drag_cells([8, 1, 0], [8, 3, 0], Slot::Floor);
    window.drag_cells([1, 1, 0], [-1, 1, 0], Slot::Floor);
    window.fill_in("Spawn priority", "7");
    window.pick("Rank", "medic");
    window.click("Suggest nodes");
    window.until(|window| window.sees("Every link can be walked"));
    assert_eq!(window.catalogue().kit().sections["myhouse"].markers.len(), 4);
    save(&mut window, "ROUTES/MYHOUSE.RMP");
    let nodes = std::fs::read(made.join("ROUTES/MYHOUSE.RMP")).unwrap();
    let links: Vec<u8> = nodes[4..19].iter().step_by(3).copied().collect();
    assert_eq!((nodes.len(), nodes[20], nodes[23], &nodes[24..26]), (4 * 24, 7, 7, &[3, 8][..]));
    assert!(links.contains(&1) && links.contains(&251), "{links:?}");
}

#[test]
fn a_mods_folder_is_typed_at_once_and_entered() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::new(super::window::hamlet());
    window.go_to("Open an OpenXcom mod");
    window.type_keys(&format!("{}\n", folder.path().display()));
    window.settle();
    window.expect("Make the project");
}

#[test]
fn the_routes_tool_leaves_a_locked_layer_alone() {
    let (mut window, _made, _folder) = opened();
    window.go_to("HAMLET_FIELD");
    let nodes = |window: &TestWindow| window.catalogue().kit().sections["HAMLET_FIELD"].entities.clone();
    let before = nodes(&window);
    window.click("Layers");
    window.click("Lock Entities");
    window.key(Key::Escape);
    window.key(Key::Y);
    let node = window.over(before[0].entity.at.vector().to_array(), Slot::Floor);
    window.drag_with(PointerButton::Secondary, node, node);
    window.click_cell([0, 9, 0], Slot::Floor);
    window.expect("locked");
    assert_eq!(nodes(&window), before);
}

#[test]
fn another_project_of_the_same_mod_has_its_own_records() {
    let (mut window, made, _folder) = opened();
    let import = || loftworks_openxcom::import(&[&made], "HAMLET").unwrap().project;
    let field = loftworks_openxcom::RECORD_FIELDS.iter().find(|field| field.label == "Armour").unwrap();
    let file = made.join("TERRAIN/HAMLET_TILES.MCD");
    let mut records = std::fs::read(&file).unwrap();
    for armour in [11, 22] {
        records[62 + 42] = armour;
        std::fs::write(&file, &records).unwrap();
        window.editor().switch_to(import());
        window.settle();
        let services = &window.editor().services;
        let record = services.imported_mod.record(&services.project, "HAMLET_TILES_001").unwrap();
        assert_eq!(record.get(field), i32::from(armour));
    }
}

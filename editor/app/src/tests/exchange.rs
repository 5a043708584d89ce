//! Art and mods in, by dropping them on the window, and maps and mods out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec3;
use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::{Cell, Map, Orient, Part, Size, Slot};

use super::rig::{Rig, hamlet};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_on(rig: &mut Rig, path: &Path) {
    rig.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    rig.settle();
}

fn run(rig: &mut Rig, menu: &str, command: &str) {
    rig.click("File");
    rig.click_containing(menu);
    rig.click_containing(command);
}

/// One crate, alone in its cell.
fn crate_map(project: &Project) -> Map {
    let tiles = project.catalogue().kit().tileset(["crate"]).unwrap();
    let mut map = Map::new(Size::new(1, 1, 1).unwrap(), tiles.clone());
    map.set(Cell::new(0, 0, 0).at(Slot::Object), Some(Part::new(tiles.id("crate").unwrap(), Orient::IDENTITY)));
    map
}

#[test]
fn a_dropped_sheet_is_sliced_as_one_step_to_undo() {
    let (project, folder) = (hamlet(), tempfile::tempdir().unwrap());
    let (map, path) = (crate_map(&project), folder.path().join("props.png"));
    let looks = Looks::new(map.tiles(), project.catalogue());
    let picture = Scene::new(&map, &looks, Camera::new(Orient::IDENTITY, 2)).picture().unwrap();
    std::fs::write(&path, picture.to_png().unwrap()).unwrap();
    let mut rig = Rig::new(project);
    drop_on(&mut rig, &path);
    rig.text_containing("2 columns and 2 rows");
    rig.fill_in("Sprite width", "64");
    rig.fill_in("Sprite height", "80");
    rig.text_containing("1 column and 1 row");
    rig.click("Add tiles");
    assert!(rig.catalogue().art("props_01_01").unwrap().sprite(Orient::IDENTITY, 2).to_rgba() == picture.rgba());
    assert_eq!(rig.project().undo_label(), Some("Import props"));
}

#[test]
fn a_dropped_model_is_redrawn_when_its_program_saves_it() {
    let (mut project, folder) = (hamlet(), tempfile::tempdir().unwrap());
    project.save_as(&folder.path().join("game")).unwrap();
    let write = |map: &Map, path: &Path| Export::Vox.files(map, hamlet().catalogue(), path).unwrap().write().unwrap();
    let (mut map, path) = (crate_map(&project), folder.path().join("box.vox"));
    write(&map, &path);
    let mut rig = Rig::new(project);
    drop_on(&mut rig, &path);
    rig.click("Add tiles");
    let is_filled = |rig: &mut Rig| rig.catalogue().art("box").unwrap().model().colour(IVec3::new(8, 8, 3)).is_some();
    assert!(is_filled(&mut rig));
    rig.ctrl(egui::Key::S);
    map.set(Cell::new(0, 0, 0).at(Slot::Object), None);
    write(&map, &folder.path().join("game/art/box.vox"));
    rig.until(|rig| !is_filled(rig));
}

#[test]
fn the_map_on_show_is_exported_in_each_format() {
    let (mut rig, folder) = (Rig::new(hamlet()), tempfile::tempdir().unwrap());
    let cases = [
        ("for a game", "game", "game/game.json"),
        ("to Tiled", "a.tmx", "a.tiles.png"),
        ("to glTF", "a.glb", "a.glb"),
        ("to MagicaVoxel", "a.vox", "a.vox"),
    ];
    for (command, path, written) in cases {
        run(&mut rig, "Export", command);
        rig.enter(folder.path().join(path).to_str().unwrap());
        assert!(folder.path().join(written).is_file(), "{written}");
        rig.key(egui::Key::Escape);
    }
}

#[test]
fn an_export_that_fails_comes_back_to_its_dialog_with_the_reason() {
    let (mut rig, folder) = (Rig::new(hamlet()), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("taken"), "a file").unwrap();
    run(&mut rig, "Export", "to glTF");
    rig.enter(folder.path().join("taken/a.glb").to_str().unwrap());
    rig.expect("Write files");
    rig.expect("Cannot ");
}

#[test]
fn the_window_answers_during_a_chore_and_one_that_is_stopped_changes_nothing() {
    let (mut rig, (release, gate)) = (Rig::new(hamlet()), std::sync::mpsc::channel());
    let work = move |_: &Project| Ok(gate.recv());
    rig.editor().start_chore("Toiling", work, |editor, _| {
        editor.office.project.apply(&loftworks_assets::Edit::AddStandardRules, None)
    });
    rig.until(|rig| rig.sees("Nothing is changed"));
    rig.harness.key_press(egui::Key::Escape);
    rig.until(|rig| !rig.sees("Nothing is changed"));
    release.send(()).unwrap();
    rig.settle();
    assert!(rig.catalogue().rulebook().missions.is_empty());
}

#[test]
fn a_location_goes_out_as_a_mod_and_comes_back_through_the_list_of_terrains() {
    let (mut rig, folder) = (Rig::new(hamlet()), tempfile::tempdir().unwrap());
    let made = folder.path().join("mod");
    run(&mut rig, "Export", "OpenXcom mod");
    rig.enter(made.to_str().unwrap());
    rig.text_containing("nothing falls in the game");
    rig.click("Close");
    std::fs::write(made.join("more.rul"), "terrains: [{ name: LOST, mapDataSets: [GONE], mapBlocks: [{ name: A }] }]")
        .unwrap();

    drop_on(&mut rig, &made);
    rig.until(|rig| rig.sees("LOST"));
    rig.click("LOST");
    rig.text_containing("Lacks TERRAIN/GONE.PCK");
    rig.click("Next…");
    rig.text_containing("LOST cannot be imported yet");
    rig.click("HAMLET");
    rig.click("Next…");
    rig.enter(folder.path().join("back").to_str().unwrap());
    rig.click("Discard changes");
    rig.expect("Terrain imported");
    rig.click("Close");
    assert_eq!(rig.map().origin.unwrap().location, "HAMLET");

    run(&mut rig, "Import", "Infer supports");
    assert!(rig.catalogue().kit().tiles.values().filter(|tile| tile.anchored).count() <= 1);
}

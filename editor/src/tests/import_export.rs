//! Art and mods in, by dropping them on the window, and maps and mods out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec3;
use loftworks_assets::Project;
use loftworks_formats::Export;
use loftworks_render::{Camera, Looks, Scene};
use loftworks_voxel::{Cell, Map, Orient, Part, Size, Slot};

use super::window::{TestWindow, hamlet};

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

pub fn drop_on(window: &mut TestWindow, path: &Path) {
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    window.settle();
}

pub fn run(window: &mut TestWindow, menu: &str, command: &str) {
    window.click("File");
    window.click_containing(menu);
    window.click_containing(command);
}

/// One crate, alone in its cell.
fn crate_map(project: &Project) -> Map {
    let tiles = project.catalogue().kit().tileset(["crate"]).unwrap();
    let mut map = Map::new(Size::new(1, 1, 1).unwrap(), tiles.clone());
    map.set(Cell::new(0, 0, 0).at(Slot::Object), Some(Part::new(tiles.id("crate").unwrap(), Orient::IDENTITY)));
    map
}

#[test]
fn a_dropped_picture_is_added_as_one_step_to_undo() {
    let project = hamlet();
    let folder = tempfile::tempdir().unwrap();
    let map = crate_map(&project);
    let path = folder.path().join("props.png");
    let looks = Looks::new(map.tiles(), project.catalogue());
    let picture = Scene::new(&map, &looks, Camera::new(Orient::IDENTITY, 2)).picture().unwrap();
    std::fs::write(&path, picture.to_png().unwrap()).unwrap();
    let mut window = TestWindow::new(project);
    drop_on(&mut window, &path);
    window.expect("1 sprite.");
    window.click("Add tiles");
    assert!(window.catalogue().art("props").unwrap().sprite(Orient::IDENTITY, 2).to_rgba() == picture.rgba());
    assert_eq!(window.project().undo_label(), Some("Import props"));
}

#[test]
fn a_dropped_model_is_redrawn_when_its_program_saves_it() {
    let mut project = hamlet();
    let folder = tempfile::tempdir().unwrap();
    project.save_as(&folder.path().join("game")).unwrap();
    let write = |map: &Map, path: &Path| Export::Vox.files(map, hamlet().catalogue(), path).unwrap().write().unwrap();
    let mut map = crate_map(&project);
    let path = folder.path().join("box.vox");
    write(&map, &path);
    let mut window = TestWindow::new(project);
    drop_on(&mut window, &path);
    window.click("Add tiles");
    let is_filled =
        |window: &mut TestWindow| window.catalogue().art("box").unwrap().model().colour(IVec3::new(8, 8, 3)).is_some();
    assert!(is_filled(&mut window));
    window.ctrl(egui::Key::S);
    map.set(Cell::new(0, 0, 0).at(Slot::Object), None);
    write(&map, &folder.path().join("game/art/box.vox"));
    window.until(|window| !is_filled(window));
}

#[test]
fn the_map_on_show_is_exported_in_each_format() {
    let mut window = TestWindow::new(hamlet());
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("for a game", "game", "game/game.json"),
        ("to Tiled", "a.tmx", "a.tiles.png"),
        ("to glTF", "a.glb", "a.glb"),
        ("to MagicaVoxel", "a.vox", "a.vox"),
    ];
    for (command, path, written) in cases {
        run(&mut window, "Export", command);
        window.enter(folder.path().join(path).to_str().unwrap());
        assert!(folder.path().join(written).is_file(), "{written}");
        window.key(egui::Key::Escape);
    }
}

#[test]
fn an_export_that_fails_comes_back_to_its_dialog_with_the_reason() {
    let mut window = TestWindow::new(hamlet());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("taken"), "a file").unwrap();
    run(&mut window, "Export", "to glTF");
    window.enter(folder.path().join("taken/a.glb").to_str().unwrap());
    window.expect("Write files");
    window.expect("Cannot ");
}

#[test]
fn the_window_answers_during_a_modal_job_and_one_that_is_stopped_changes_nothing() {
    let mut window = TestWindow::new(hamlet());
    let work = |_: &Project| {
        let steps = loftworks_assets::progress::TaskSteps::of("Counting sand", usize::MAX);
        // Only a stop ends this.
        for _ in 0..usize::MAX {
            steps.take();
        }
        Ok(())
    };
    window.editor().start_modal_job("Toiling", work, |editor, _| {
        Ok(editor.services.project.apply(&loftworks_assets::Edit::AddStandardRules, None)?)
    });
    window.until(|window| window.sees("Counting sand: "));
    window.harness.key_press(egui::Key::Escape);
    window.until(|window| !window.sees("Nothing is changed"));

    window.settle();
    assert!(window.catalogue().rulebook().missions.is_empty());
}

#[test]
fn a_tree_is_borrowed_by_its_picture() {
    let mut window = TestWindow::new(Project::empty());
    window.go_to("Borrow trees");
    window.type_keys("apple");
    assert_eq!(window.text_in("Search"), "apple");
    window.click_containing("prefab apple");
    window.click("Add them");
    assert!(window.catalogue().kit().prefabs.keys().any(|name| name.starts_with("apple")));
    assert_eq!(window.catalogue().problems(), []);
    window.key(egui::Key::Num2);
    window.expect("New section…");
}

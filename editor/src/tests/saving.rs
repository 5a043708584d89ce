//! Nothing is lost: on closing, after a kill, or when another program writes the same file.

use std::fs;
use std::path::PathBuf;

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use loftworks_assets::{Kind, Project};
use tempfile::TempDir;

use super::window::{TestWindow, hamlet};

fn saved() -> (TempDir, PathBuf, PathBuf) {
    let (folder, mut project) = (tempfile::tempdir().unwrap(), hamlet());
    let root = folder.path().join("my project");
    project.save_as(&root).unwrap();
    let tiles = root.join(project.catalogue().file(&Kind::Tile.named("wall")).unwrap());
    (folder, root, tiles)
}

fn set_health(window: &mut TestWindow, health: &str) {
    window.go_to("wall");
    window.fill_in("Health", health);
}

#[test]
fn a_project_with_no_folder_asks_where_to_save() {
    let (mut window, folder) = (TestWindow::new(hamlet()), tempfile::tempdir().unwrap());
    set_health(&mut window, "41");
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    window.ctrl(Key::S);
    window.enter(folder.path().to_str().unwrap());
    assert!(window.sees("Save project") && window.project().has_unsaved_changes());
    window.enter(folder.path().join("new").to_str().unwrap());
    assert_eq!(Project::open(&folder.path().join("new")).unwrap().catalogue().tile("wall").unwrap().health, Some(41));
    assert_eq!(window.editor().preferences.recent, [folder.path().join("new")]);
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let (_folder, root, _) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    set_health(&mut window, "41");
    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.harness.step();
    assert!(
        window.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    window.settle();
    window.click("Save changes");
    assert_eq!(Project::open(&root).unwrap().catalogue().tile("wall").unwrap().health, Some(41));
}

#[test]
fn unsaved_work_is_offered_after_a_kill_and_not_after_it_was_discarded() {
    let (folder, root, _) = saved();
    let start = || TestWindow::journalling(Project::open(&root).unwrap(), Some(folder.path().join("journals")));
    set_health(&mut start(), "41");
    for _ in 0..2 {
        let mut window = start();
        window.click("Recover");
        assert_eq!(window.tile("wall").health, Some(41));
    }
    let mut window = start();
    window.click("Recover");
    window.ctrl(Key::Q);
    window.click("Discard changes");
    drop(window);
    assert!(!start().sees("Recover"));
}

#[test]
fn a_file_changed_on_disk_reloads_and_a_clash_asks() {
    let (_folder, root, tiles) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    set_health(&mut window, "41");
    window.ctrl(Key::S);
    let text = fs::read_to_string(&tiles).unwrap();
    fs::write(&tiles, text.replace("health = 41", "health = 42")).unwrap();
    window.until(|window| window.tile("wall").health == Some(42));

    set_health(&mut window, "43");
    fs::write(&tiles, text.replace("health = 41", "health = 44")).unwrap();
    window.until(|window| window.sees("Changed on disk"));
    window.settle();
    window.click("Take the disk's");
    assert_eq!(window.tile("wall").health, Some(44));
    window.ctrl(Key::Z);
    assert_eq!(window.tile("wall").health, Some(43));
}

#[test]
fn every_workspace_outlives_a_deleted_file_and_recovers_with_it() {
    let (_folder, root, tiles) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    let (text, before) = (fs::read(&tiles).unwrap(), window.parts("yard"));
    fs::remove_file(&tiles).unwrap();
    window.ctrl(Key::R);
    [Key::Num1, Key::Num2, Key::Num4, Key::Num5, Key::Num3].into_iter().for_each(|tab| window.key(tab));
    assert_eq!(window.parts("yard"), before);
    fs::write(&tiles, text).unwrap();
    window.ctrl(Key::R);
    assert_eq!(window.catalogue().problems(), []);
}

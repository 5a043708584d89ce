//! Nothing is lost: on closing, after a kill, or when another program writes the same file.

use std::fs;
use std::path::PathBuf;

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use loftworks_assets::{Kind, Project};
use tempfile::TempDir;

use super::rig::{Rig, hamlet};

fn saved() -> (TempDir, PathBuf, PathBuf) {
    let (folder, mut project) = (tempfile::tempdir().unwrap(), hamlet());
    let root = folder.path().join("my project");
    project.save_as(&root).unwrap();
    let tiles = root.join(project.catalogue().file(&Kind::Tile.named("wall")).unwrap());
    (folder, root, tiles)
}

fn set_health(rig: &mut Rig, health: &str) {
    rig.go_to("wall");
    rig.fill_in("Health", health);
}

#[test]
fn a_project_with_no_folder_asks_where_to_save() {
    let (mut rig, folder) = (Rig::new(hamlet()), tempfile::tempdir().unwrap());
    set_health(&mut rig, "41");
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    rig.ctrl(Key::S);
    rig.enter(folder.path().to_str().unwrap());
    assert!(rig.sees("Save project") && rig.project().has_unsaved_changes());
    rig.enter(folder.path().join("new").to_str().unwrap());
    assert_eq!(Project::open(&folder.path().join("new")).unwrap().catalogue().tile("wall").unwrap().health, Some(41));
    assert_eq!(rig.editor().preferences.recent, [folder.path().join("new")]);
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let (_folder, root, _) = saved();
    let mut rig = Rig::new(Project::open(&root).unwrap());
    set_health(&mut rig, "41");
    rig.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    rig.harness.step();
    assert!(rig.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose));
    rig.settle();
    rig.click("Save changes");
    assert_eq!(Project::open(&root).unwrap().catalogue().tile("wall").unwrap().health, Some(41));
}

#[test]
fn unsaved_work_is_offered_after_a_kill_and_not_after_it_was_discarded() {
    let (folder, root, _) = saved();
    let start = || Rig::journalling(Project::open(&root).unwrap(), Some(folder.path().join("journals")));
    set_health(&mut start(), "41");
    for _ in 0..2 {
        let mut rig = start();
        rig.click("Recover");
        assert_eq!(rig.tile("wall").health, Some(41));
    }
    let mut rig = start();
    rig.click("Recover");
    rig.ctrl(Key::Q);
    rig.click("Discard changes");
    drop(rig);
    assert!(!start().sees("Recover"));
}

#[test]
fn a_file_changed_on_disk_reloads_and_a_clash_asks() {
    let (_folder, root, tiles) = saved();
    let mut rig = Rig::new(Project::open(&root).unwrap());
    set_health(&mut rig, "41");
    rig.ctrl(Key::S);
    let text = fs::read_to_string(&tiles).unwrap();
    fs::write(&tiles, text.replace("health = 41", "health = 42")).unwrap();
    rig.until(|rig| rig.tile("wall").health == Some(42));

    set_health(&mut rig, "43");
    fs::write(&tiles, text.replace("health = 41", "health = 44")).unwrap();
    rig.until(|rig| rig.sees("Changed on disk"));
    rig.settle();
    rig.click("Take the disk's");
    assert_eq!(rig.tile("wall").health, Some(44));
    rig.ctrl(Key::Z);
    assert_eq!(rig.tile("wall").health, Some(43));
}

#[test]
fn every_workspace_outlives_a_deleted_file_and_recovers_with_it() {
    let (_folder, root, tiles) = saved();
    let mut rig = Rig::new(Project::open(&root).unwrap());
    let (text, before) = (fs::read(&tiles).unwrap(), rig.parts("yard"));
    fs::remove_file(&tiles).unwrap();
    rig.ctrl(Key::R);
    [Key::Num1, Key::Num2, Key::Num4, Key::Num5, Key::Num3].into_iter().for_each(|tab| rig.key(tab));
    assert_eq!(rig.parts("yard"), before);
    fs::write(&tiles, text).unwrap();
    rig.ctrl(Key::R);
    assert_eq!(rig.catalogue().problems(), []);
}

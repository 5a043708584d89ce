//! Nothing is lost: on closing, after a kill, or when another program writes the same file.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use loftworks_assets::{Kind, Project};
use tempfile::TempDir;

use super::window::{TestWindow, hamlet};

fn saved() -> (TempDir, PathBuf, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let mut project = hamlet();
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
    let mut window = TestWindow::new(hamlet());
    let folder = tempfile::tempdir().unwrap();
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
    let text = fs::read(&tiles).unwrap();
    let before = window.parts("yard");
    fs::remove_file(&tiles).unwrap();
    window.ctrl(Key::R);
    for tab in [Key::Num1, Key::Num2, Key::Num4, Key::Num5, Key::Num3] {
        window.key(tab);
    }
    assert_eq!(window.parts("yard"), before);
    fs::write(&tiles, text).unwrap();
    window.ctrl(Key::R);
    assert_eq!(window.catalogue().problems(), []);
}

fn health_on_disk(root: &Path) -> Option<u32> {
    Project::open(root).unwrap().catalogue().tile("wall").unwrap().health
}

#[test]
fn saving_after_the_folder_has_gone_says_so_and_offers_to_save_the_whole_project() {
    let (folder, root, _) = saved();
    let journals = folder.path().join("journals");
    let mut window = TestWindow::journalling(Project::open(&root).unwrap(), Some(journals.clone()));
    set_health(&mut window, "41");
    fs::rename(&root, folder.path().join("moved")).unwrap();
    window.ctrl(Key::S);
    window.expect("The project's folder is gone");
    assert!(!root.exists() && !window.sees("Saved in"));
    let is_journal = |entry: fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "json");
    window.until(|_| fs::read_dir(&journals).unwrap().flatten().any(is_journal));

    window.click("Cancel");
    window.click("Save the whole project…");
    window.click("Save the whole project");
    assert_eq!(health_on_disk(&root), Some(41));
    assert!(!window.sees("is gone"));
}

#[test]
fn a_folder_that_goes_with_nothing_edited_is_noticed_and_closing_asks() {
    let (_folder, root, _) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    fs::remove_dir_all(&root).unwrap();
    window.until(|window| window.sees("Only this window holds it"));
    window.ctrl(Key::Q);
    window.expect("Save your changes?");
}

#[test]
fn a_failed_save_asks_and_stays_on_show_until_one_succeeds() {
    let (_folder, root, tiles) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    set_health(&mut window, "41");
    let writable = fs::metadata(&tiles).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&tiles, read_only).unwrap();
    window.ctrl(Key::S);
    window.expect("is read-only");
    window.click("Cancel");
    set_health(&mut window, "42");
    window.expect("Not saved.");

    fs::set_permissions(&tiles, writable).unwrap();
    window.click("Save again");
    assert!(health_on_disk(&root) == Some(42) && !window.sees("Not saved"));
}

#[test]
fn a_save_that_meets_a_clash_goes_on_once_that_is_settled() {
    let (_folder, root, tiles) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    set_health(&mut window, "41");
    fs::write(&tiles, fs::read_to_string(&tiles).unwrap() + "# theirs\n").unwrap();
    window.editor().save(None).unwrap();
    window.settle();
    window.click("Keep my edits");
    assert_eq!(health_on_disk(&root), Some(41));
}

#[test]
fn files_still_reload_after_the_folder_was_replaced_by_a_copy() {
    let (folder, root, tiles) = saved();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    set_health(&mut window, "41");
    window.ctrl(Key::S);
    Project::open(&root).unwrap().save_as(&folder.path().join("copy")).unwrap();
    fs::remove_dir_all(&root).unwrap();
    window.until(|window| window.sees("is gone"));
    fs::rename(folder.path().join("copy"), &root).unwrap();
    window.until(|window| !window.sees("is gone"));
    fs::write(&tiles, fs::read_to_string(&tiles).unwrap().replace("health = 41", "health = 42")).unwrap();
    window.until(|window| window.tile("wall").health == Some(42));
}

#[cfg(unix)]
#[test]
fn a_file_behind_a_link_reloads() {
    let (folder, root, tiles) = saved();
    let outside = folder.path().join("shared.toml");
    fs::rename(&tiles, &outside).unwrap();
    std::os::unix::fs::symlink(&outside, &tiles).unwrap();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    for name in ["first", "second"] {
        let more = format!("\n[tile.{name}]\nslot = 'floor'\nshape = 'floor'\n");
        fs::write(&outside, fs::read_to_string(&outside).unwrap() + &more).unwrap();
        window.until(|window| window.catalogue().tile(name).is_ok());
    }
}

#[test]
fn a_file_that_is_not_utf_8_is_listed_as_a_problem() {
    let (_folder, root, _) = saved();
    fs::write(root.join("sections/field.toml"), b"# caf\xe9\nsize = [10, 10]\n").unwrap();
    let mut window = TestWindow::new(Project::open(&root).unwrap());
    window.key(Key::F8);
    window.settle_checks();
    window.expect("sections/field.toml:1");
    window.expect("not UTF-8");
}

#[test]
fn a_job_outlasts_a_stray_click_and_a_cancelled_quit_and_stopping_it_brings_back_its_dialog() {
    let mut window = TestWindow::new(hamlet());
    let (release, released) = std::sync::mpsc::channel::<()>();
    window.go_to("Borrow trees");
    let editor = window.editor();
    let asked = editor.dialog.take();
    editor.start_modal_job("Waiting", move |_| Ok(released.recv().is_ok()), |_, _| Ok(()));
    editor.modal_job.as_mut().unwrap().asked = asked;
    let click = |window: &mut TestWindow, position| {
        for pressed in [true, false] {
            window.button(egui::PointerButton::Primary, position, pressed);
        }
        window.harness.run_steps(4);
    };
    window.harness.run_steps(4);
    click(&mut window, egui::pos2(30.0, 400.0));
    window.expect("Nothing is changed or written until");

    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.harness.run_steps(4);
    for (button, shown_next) in [("Cancel", "Nothing is changed or written until"), ("Stop", "Add them")] {
        assert!(window.editor().modal_job.is_some());
        let position = window.node(button).rect().center();
        click(&mut window, position);
        window.expect(shown_next);
    }
    assert!(window.editor().modal_job.is_none());
    drop(release);
}

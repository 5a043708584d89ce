//! Unsaved work after a crash.

use std::fs;

use loftworks_assets::{Edit, Journal, Kind, Project};
use tempfile::TempDir;

use crate::sample::*;

/// Edits a project and ends without saving. Returns the folder of journals.
fn crash(mut project: Project) -> (TempDir, Texts) {
    let journals = TempDir::new().unwrap();
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55));
    apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
    Journal::start(journals.path()).unwrap().keep(project.snapshot().as_ref()).unwrap();
    (journals, texts(&project))
}

#[test]
fn unsaved_work_comes_back_as_one_step_and_can_be_saved() {
    let (folder, project) = sample_on_disk();
    let (journals, edited) = crash(project);
    let mut project = Project::open(&folder.path().join("tiles/..")).unwrap();
    let (journal, snapshot) = Journal::abandoned(journals.path(), &project).unwrap();
    assert_eq!(Vec::from_iter(snapshot.files()), [MEADOW, HUT, "sections/shed.toml", "shots/hut.toml", WALLS]);
    project.restore(&snapshot);
    assert_eq!((texts(&project), project.clashes().count()), (edited.clone(), 0));
    project.undo();
    assert!(!project.has_unsaved_changes());
    project.redo();
    project.save().unwrap();
    assert_eq!(texts_in(folder.path()), edited);

    journal.keep(project.snapshot().as_ref()).unwrap();
    drop(journal);
    assert!(texts_in(journals.path()).is_empty());
}

#[test]
fn work_on_a_project_with_no_folder_comes_back_too() {
    let (journals, edited) = crash(sample());
    let mut project = sample();
    project.restore(&Journal::abandoned(journals.path(), &project).unwrap().1);
    assert_eq!((texts(&project), project.has_unsaved_changes()), (edited, true));
}

#[test]
fn a_journal_is_offered_to_its_own_project_only_and_to_one_window_at_a_time() {
    let (folder, project) = sample_on_disk();
    let (_other_folder, other) = sample_on_disk();
    let (journals, _) = crash(project);
    let project = Project::open(folder.path()).unwrap();
    assert!(Journal::abandoned(journals.path(), &other).is_none());
    assert!(Journal::abandoned(journals.path(), &sample()).is_none());

    let held = Journal::abandoned(journals.path(), &project).unwrap();
    assert!(Journal::abandoned(journals.path(), &project).is_none());
    drop(held);
    assert!(Journal::abandoned(journals.path(), &project).is_some());
}

#[test]
fn the_journal_of_a_running_program_is_left_alone() {
    let journals = TempDir::new().unwrap();
    let mut project = sample();
    let journal = Journal::start(journals.path()).unwrap();
    assert!(Journal::abandoned(journals.path(), &project).is_none());
    apply(&mut project, Edit::Delete(Kind::Tile.named("door")));
    journal.keep(project.snapshot().as_ref()).unwrap();
    assert!(Journal::abandoned(journals.path(), &project).is_none());
    drop(journal);
    assert!(Journal::abandoned(journals.path(), &project).is_some());
}

#[test]
fn a_file_that_changed_since_the_crash_is_a_clash() {
    let (folder, project) = sample_on_disk();
    let (journals, _) = crash(project);
    retype(&folder, WALLS, "health = 40", "health = 70");
    let mut project = Project::open(folder.path()).unwrap();
    project.restore(&Journal::abandoned(journals.path(), &project).unwrap().1);
    assert_eq!(Vec::from_iter(project.clashes()), [WALLS]);
    assert!(project.save().is_err());
    project.settle_clashes(false);
    project.save().unwrap();
    let saved = Project::open(folder.path()).unwrap();
    assert!(health(&saved, "brick") == Some(70) && saved.catalogue().has(&Kind::Section.named("shed")));
}

#[test]
fn a_journal_that_is_cut_short_or_newer_is_passed_over_and_kept() {
    let spoilers: [fn(&str) -> String; 2] =
        [|text| text[..40].into(), |text| text.replacen("\"format\":1", "\"format\":2", 1)];
    for spoil in spoilers {
        let (journals, _) = crash(sample());
        let (file, text) = texts_in(journals.path()).into_iter().find(|(file, _)| file.ends_with(".json")).unwrap();
        fs::write(journals.path().join(&file), spoil(&text)).unwrap();
        assert!(Journal::abandoned(journals.path(), &sample()).is_none());
        assert!(journals.path().join(file).exists());
    }
}

#[test]
fn a_snapshot_cannot_name_a_file_outside_the_project() {
    let mut project = sample();
    let files = r#"{"tiles/../../x.toml": {"edited": ""}, "notes.txt": {"edited": ""}}"#;
    project.restore(&serde_json::from_str(&format!(r#"{{"format": 1, "files": {files}}}"#)).unwrap());
    assert!(!project.has_unsaved_changes());
}

#[test]
fn a_kill_at_any_step_of_a_save_loses_nothing() {
    let changed = [MEADOW, HUT, "sections/shed.toml", "shots/hut.toml", WALLS];
    for written in 0..1 << changed.len() {
        let (folder, project) = sample_on_disk();
        let (journals, edited) = crash(project);
        fs::write(folder.path().join("tiles/.saving-x"), "[tile.half").unwrap();
        for (_, file) in changed.into_iter().enumerate().filter(|(step, _)| written >> step & 1 == 1) {
            let path = folder.path().join(file);
            edited.get(file).map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        }
        let mut project = Project::open(folder.path()).unwrap();
        project.restore(&Journal::abandoned(journals.path(), &project).unwrap().1);
        project.save().unwrap();
        assert_eq!(texts(&Project::open(folder.path()).unwrap()), edited, "after steps {written:b}");
    }
}

#[test]
fn a_journal_of_format_1_is_recovered() {
    let journals = TempDir::new().unwrap();
    let mut project = Project::empty();
    fs::copy(frozen("journal-1.json"), journals.path().join("unsaved-a.json")).unwrap();
    fs::write(journals.path().join("unsaved-a.lock"), "").unwrap();
    project.restore(&Journal::abandoned(journals.path(), &project).unwrap().1);
    assert_eq!(project.text("tiles/new.toml"), Some("# Nothing yet.\n"));
    assert_eq!(project.bytes("originals/notes.bin"), Some(&[0, 1, 2][..]));
}

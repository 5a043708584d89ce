//! Writing an export over an earlier one, and paths that clash.

use std::fs;
use std::path::{Path, PathBuf};

use loftworks_assets::{Project, write_together};
use loftworks_formats::{Export, Exported};
use loftworks_voxel::{Cell, Map, Slot};

use crate::samples::awkward;

fn export_to(export: Export, project: &Project, map: &Map, folder: &Path) -> Exported {
    let out = folder.join("out").with_extension(export.extension().unwrap_or_default());
    export.files(map, project.catalogue(), &out).unwrap()
}

/// Two exports to the same paths, which differ in their main files and their pictures.
fn old_and_new(export: Export, folder: &Path) -> [Exported; 2] {
    let (project, map) = awkward();
    [&Project::empty(), &project].map(|project| export_to(export, project, &map, folder))
}

fn is_on_disk(exported: &Exported) -> bool {
    exported.files.iter().all(|(path, bytes)| fs::read(path).is_ok_and(|present| present == *bytes))
}

fn refusal(paths: &[PathBuf]) -> String {
    let mut exported = Exported::default();
    exported.files = paths.iter().map(|path| (path.clone(), b"new".to_vec())).collect();
    exported.write().unwrap_err().to_string()
}

#[test]
fn stopped_after_any_step_the_main_file_is_missing_or_in_a_whole_set_and_a_retry_works() {
    for export in [Export::Game, Export::Tiled] {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = old_and_new(export, folder.path());
        old.write().unwrap();
        let steps = new.outputs().unwrap().steps().unwrap();
        for taken in 0..=steps.len() {
            old.write().unwrap();
            for step in &steps[..taken] {
                write_together([step.clone()].into_iter()).unwrap();
            }
            let has_main = new.files[0].0.exists();
            assert!(!has_main || is_on_disk(&old) || is_on_disk(&new), "{export:?} after {taken} steps");
            new.write().unwrap();
            assert!(is_on_disk(&new));
        }
    }
}

#[test]
fn an_export_that_changes_one_file_never_takes_the_main_one_away() {
    let folder = tempfile::tempdir().unwrap();
    let (project, mut map) = awkward();
    export_to(Export::Game, &project, &map, folder.path()).write().unwrap();
    map.set(Cell::new(0, 0, 0).at(Slot::Floor), None);
    let new = export_to(Export::Game, &project, &map, folder.path());
    assert!(!is_on_disk(&new));
    assert!(new.outputs().unwrap().steps().unwrap().iter().all(|(_, bytes)| bytes.is_some()));
}

#[test]
fn whichever_file_cannot_be_written_the_others_stay_as_they_were() {
    for export in [Export::Game, Export::Tiled] {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = old_and_new(export, folder.path());
        for (blocked, bytes) in &old.files {
            old.write().unwrap();
            fs::remove_file(blocked).unwrap();
            fs::create_dir(blocked).unwrap();
            let error = new.write().unwrap_err().to_string();
            assert!(error.contains(blocked.to_str().unwrap()), "{error}");
            fs::remove_dir(blocked).unwrap();
            fs::write(blocked, bytes).unwrap();
            assert!(is_on_disk(&old));
        }
    }
}

#[test]
fn a_step_that_fails_after_the_main_file_is_removed_puts_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = old_and_new(Export::Game, folder.path());
    old.write().unwrap();
    let steps = new.outputs().unwrap().steps().unwrap();
    for failing in 0..=steps.len() {
        let mut steps = steps.clone();
        // A folder cannot be removed as a file.
        steps.insert(failing, (folder.path().join("out"), None));
        assert!(write_together(steps.into_iter()).is_err());
        assert!(is_on_disk(&old), "failing at step {failing}");
    }
}

#[cfg(unix)]
#[test]
fn a_main_file_behind_a_link_is_replaced_and_the_link_stays() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = old_and_new(Export::Tiled, folder.path());
    std::os::unix::fs::symlink("real.tmx", &old.files[0].0).unwrap();
    old.write().unwrap();
    new.write().unwrap();
    assert!(is_on_disk(&new) && new.files[0].0.is_symlink());

    let refusal = refusal(&[folder.path().join("real.tmx"), new.files[0].0.clone()]);
    assert!(refusal.contains("one file"), "{refusal}");
}

#[test]
fn outputs_that_clash_or_that_windows_cannot_hold_are_refused_before_any_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&[&str], &str); _] = [
        (&["a.tmx", "a.tmx"], "one file"),
        (&["a.tmx", "A.TMX"], "one file"),
        (&["a.tmx", "new/../a.tmx"], "one file"),
        (&["a", "a/b.png"], "the second's folder"),
        (&["a.tmx", "con.tiles.png"], "Windows takes `con` for a device"),
        (&["NUL/game.json"], "Windows takes `NUL` for a device"),
        (&["what?.glb"], "Windows allows no `?`"),
        (&["a."], "Windows allows no dot"),
    ];
    for (names, cause) in cases {
        let paths: Vec<PathBuf> = names.iter().map(|name| folder.path().join(name)).collect();
        let refusal = refusal(&paths);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_export_may_not_replace_its_map_or_a_file_of_its_project() {
    let folder = tempfile::tempdir().unwrap();
    let (mut project, map) = awkward();
    project.save_as(&folder.path().join("project")).unwrap();
    let map_file = folder.path().join("game.json");
    fs::write(&map_file, map.to_json()).unwrap();
    let check = |export: Export, out: &str| {
        let exported = export.files(&map, project.catalogue(), &folder.path().join(out)).unwrap();
        exported.check_inputs(&project, Some(&map_file)).map_err(|error| error.to_string())
    };
    assert!(check(Export::Game, ".").unwrap_err().contains("game.json: choose another name"));
    assert!(check(Export::Vox, "project/tiles/../art/tree.png").unwrap_err().contains("tree.png"));
    assert_eq!(check(Export::Game, "project/art"), Ok(()));
}

//! Writing a mod over an earlier export, and files that clash.

use std::path::Path;

use loftworks_assets::{Edit, Kind, write_together};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, Slot};

use super::field_changes::sample_project;
use super::sample::{self, BARREL, tile};
use super::{NO_FOLDERS, exported};
use crate::export::folder::FolderUpdate;
use crate::folders::ModFolders;
use crate::{Mod, export, import};

/// Whether a folder has a mod's files and no others.
fn holds(folder: &Path, made: &Mod) -> bool {
    let is_there = |(name, bytes): (&str, &[u8])| std::fs::read(folder.join(name)).is_ok_and(|there| there == bytes);
    made.files().all(is_there) && ModFolders::open(&[folder]).unwrap().all().count() == made.files().len()
}

/// The sample location, with a kerb of this health.
fn park(health: i64) -> Mod {
    let mut project = sample_project();
    project.apply(&Edit::set(Kind::Tile.named("kerb"), "health", health), None).unwrap();
    project.apply(&Edit::set(Kind::Location.named("park"), "description", health.to_string()), None).unwrap();
    exported(&project, "park")
}

#[test]
fn stopped_after_any_step_the_folder_has_a_whole_mod_or_no_ruleset_and_takes_any_later_export() {
    let new = park(40);
    let later = park(50);
    let old = park(30);
    for taken in 0.. {
        let out = tempfile::tempdir().unwrap();
        let folder = out.path();
        old.write(folder).unwrap();
        let update = FolderUpdate::new(&new, folder).unwrap();
        let steps = update.steps().unwrap();
        for step in &steps[..taken] {
            write_together([step.clone()].into_iter()).unwrap();
        }
        let has_ruleset = !ModFolders::open(&[folder]).unwrap().rulesets.is_empty();
        assert!(!has_ruleset || holds(folder, &old) || holds(folder, &new), "after {taken} steps");
        later.write(folder).unwrap();
        assert!(holds(folder, &later), "after {taken} steps");
        if taken == steps.len() {
            break;
        }
    }
}

#[test]
fn a_mod_may_not_replace_the_files_that_it_was_matched_to() {
    let out = tempfile::tempdir().unwrap();
    let first = park(30);
    first.write(out.path()).unwrap();
    let refusal = export(&sample_project(), "park", &[out.path()]).unwrap().write(out.path()).unwrap_err();
    assert!(refusal.to_string().contains("would overwrite"), "{refusal}");
    assert!(holds(out.path(), &first));
}

#[test]
fn a_file_name_that_windows_cannot_hold_is_refused() {
    let out = tempfile::tempdir().unwrap();
    let refusal = park(30).write(&out.path().join("aux")).unwrap_err();
    assert!(refusal.to_string().contains("Windows takes `aux` for a device"), "{refusal}");
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_block_that_two_terrains_share_is_one_section_and_one_file() {
    let folder = sample::folder();
    let shared = sample::RULESET.replace("type: fillArea", "{ type: fillArea, terrain: BARE }");
    sample::write(folder.path(), "Ruleset/yard.rul", shared);
    let mut project = import(&[folder.path()], "YARD").unwrap().project;
    assert_eq!(project.catalogue().sections().filter(|name| name.starts_with("FLAT")).count(), 1);
    let mut section = (*project.catalogue().kit().sections["FLAT"]).clone();
    section.put(Cell::new(0, 0, 0).at(Slot::Object), Choice::tile(tile(BARREL)));
    project.apply(&Edit::Section(section.into()), None).unwrap();
    let changes = export(&project, "YARD", NO_FOLDERS).unwrap().only_changes();
    assert_eq!(changes.files().filter(|(name, _)| name.starts_with("MAPS/")).count(), 1);
}

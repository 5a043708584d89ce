//! Writing a project to its folder.

use std::fs::{self, File};
use std::time::SystemTime;

use glam::IVec3;
use loftworks_assets::{Edit, Error, Kind, Project};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Shape, Slot};
use tempfile::TempDir;

use crate::sample::*;

#[test]
fn a_save_touches_only_the_files_that_changed() {
    let (folder, mut project) = sample_on_disk();
    for file in project.files() {
        File::options()
            .write(true)
            .open(folder.path().join(file))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
    }
    apply(&mut project, Edit::set(Kind::Tile.named("deck"), "span", 2));
    project.undo();
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55));
    project.save().unwrap();

    let is_touched =
        |file: &&String| folder.path().join(file).metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH;
    assert_eq!(Vec::from_iter(project.files().filter(is_touched)), [WALLS]);
    assert_eq!(texts_in(folder.path()), texts(&sample_with(WALLS, "health = 40", "health = 55")));
    assert!(!project.has_unsaved_changes());
    assert!(!project.reload().unwrap());
}

#[test]
fn a_renamed_section_moves_its_file_even_if_only_the_case_differs() {
    for name in ["shed", "Hut"] {
        let (folder, mut project) = sample_on_disk();
        apply(&mut project, rename(Kind::Section.named("hut"), name));
        project.save().unwrap();
        let saved = texts_in(folder.path());
        assert_eq!(saved[&format!("sections/{name}.toml")], texts(&sample())[HUT]);
        assert!(!saved.contains_key(HUT));
    }
}

#[test]
fn files_with_windows_line_ends_get_the_same_edits_and_keep_their_line_ends() {
    let with_crlf = |texts: Texts| texts.into_iter().map(|(file, text)| (file, text.replace('\n', "\r\n"))).collect();
    let mut plain = sample();
    let mut windows = project_of(&with_crlf(texts(&sample())));
    for project in [&mut plain, &mut windows] {
        let mut hut = section(project, "hut");
        hut.put(place(0, 0, 0, Slot::North), Choice::tile("cracked"));
        let dab = |x| Edit::Paint { tile: "window".into(), voxels: vec![(IVec3::new(x, 0, 0), None)] };
        for edit in [
            Edit::Section(hut.into()),
            Edit::Shape { name: "wall".into(), shape: Shape::FULL },
            dab(0),
            dab(1),
            Edit::DeriveDamage { tile: "door".into() },
            rename(Kind::Tile.named("brick"), "clay"),
            rename(Kind::Section.named("hut"), "shed"),
            Edit::Delete(Kind::Tile.named("grass")),
        ] {
            apply(project, edit);
        }
    }
    assert_eq!(texts(&windows), with_crlf(texts(&plain)));
}

#[test]
fn a_save_that_cannot_write_any_one_file_leaves_the_old_project_whole_and_the_edits_in_hand() {
    let new_files =
        ["art/models.toml", "locations/new.toml", "sections/shed.toml", "shots/shots.toml", "tiles/tiles.toml"];
    for blocked in new_files {
        let (folder, mut project) = sample_on_disk();
        apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
        apply(&mut project, rename(Kind::Tile.named("brick"), "clay"));
        for subject in
            [Kind::Model.named("cart"), Kind::Location.named("new"), Kind::Shot.named("new"), Kind::Tile.named("new")]
        {
            apply(&mut project, Edit::Create(subject));
        }
        fs::create_dir(folder.path().join(blocked)).unwrap();
        assert_mentions(&project.save().unwrap_err().to_string(), blocked.split('/').next_back().unwrap());
        assert_eq!(texts_in(folder.path()), texts(&sample()));

        fs::remove_dir(folder.path().join(blocked)).unwrap();
        project.save().unwrap();
        assert_eq!(texts_in(folder.path()), texts(&project));
    }
}

#[test]
fn a_save_never_overwrites_or_removes_what_another_program_wrote() {
    for edit in [Edit::set(Kind::Section.named("hut"), "ground", "moss"), Edit::Delete(Kind::Section.named("hut"))] {
        let (folder, mut project) = sample_on_disk();
        apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55));
        apply(&mut project, edit);
        retype(&folder, HUT, "One room", "A room");
        assert!(matches!(project.save(), Err(Error::Clash(path)) if path.ends_with(HUT)));
        assert_eq!(texts_in(folder.path()), texts(&sample_with(HUT, "One room", "A room")));
        assert_eq!(Vec::from_iter(project.clashes()), [HUT]);
    }
}

#[test]
fn a_project_with_no_folder_is_saved_to_an_empty_one_only() {
    let folder = TempDir::new().unwrap();
    let mut project = sample();
    assert!(matches!(project.save(), Err(Error::NoFolder)));
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert!(matches!(project.save_as(folder.path()), Err(Error::Occupied(_))));
    assert_eq!(project.folder(), None);

    let home = folder.path().join("games/first");
    project.save_as(&home).unwrap();
    assert_eq!((project.folder(), texts_in(&home)), (Some(&*home), texts(&project)));
}

#[test]
fn entries_in_subfolders_are_edited_where_they_are_and_other_files_are_ignored() {
    let (folder, _) = sample_on_disk();
    fs::create_dir(folder.path().join("sections/houses")).unwrap();
    fs::rename(folder.path().join(HUT), folder.path().join("sections/houses/hut.toml")).unwrap();
    for stray in ["tiles/.walls.toml", "tiles/walls.toml~", "tiles/notes.txt", "other.toml"] {
        fs::write(folder.path().join(stray), "not TOML").unwrap();
    }
    let mut project = Project::open(folder.path()).unwrap();
    apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
    project.save().unwrap();
    assert!(folder.path().join("sections/houses/shed.toml").exists());
    let said = Project::open(folder.path()).unwrap().catalogue().check();
    assert_eq!(Vec::from_iter(said.iter().map(|problem| &problem.file)), ["tiles/notes.txt"]);
}

#[test]
#[cfg(unix)]
fn a_linked_file_stays_linked_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, mut project) = sample_on_disk();
    let link = folder.path().join(WALLS);
    let target = folder.path().join("common.txt");
    fs::rename(&link, &target).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55));
    project.save().unwrap();
    assert!(link.is_symlink());
    assert_mentions(&fs::read_to_string(&target).unwrap(), "health = 55");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

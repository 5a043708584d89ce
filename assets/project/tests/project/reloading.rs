//! Files that change on disk while the project is open.

use std::fs;
use std::sync::Arc;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::Seed;
use tempfile::TempDir;

use crate::sample::*;

#[test]
fn a_changed_file_is_taken_in_as_one_step_beside_unsaved_edits_to_others() {
    let (folder, mut project) = sample_on_disk();
    apply(&mut project, Edit::set(Kind::Tile.named("deck"), "health", 1));
    retype(&folder, WALLS, "health = 40", "health = 70");
    fs::write(folder.path().join("sections/yard.toml"), "size = [4, 4]").unwrap();
    assert!(project.reload().unwrap());
    assert_eq!([health(&project, "brick"), health(&project, "deck")], [Some(70), Some(1)]);
    assert_eq!((project.catalogue().sections().count(), project.clashes().count()), (3, 0));
    assert!(!project.reload().unwrap());

    project.undo();
    assert_eq!((health(&project, "brick"), project.catalogue().sections().count()), (Some(40), 2));
}

#[test]
fn a_reload_redraws_only_the_art_that_changed() {
    let (folder, mut project) = sample_on_disk();
    let before = Arc::clone(project.catalogue());
    retype(&folder, "art/things.toml", "#9c4a34", "#000000");
    project.reload().unwrap();
    let is_kept = |tile| Arc::ptr_eq(before.art(tile).unwrap(), project.catalogue().art(tile).unwrap());
    assert_eq!(["grass", "brick", "window"].map(is_kept), [true, false, false]);
}

#[test]
fn a_half_typed_file_keeps_its_last_good_content_and_cannot_be_edited() {
    let (folder, mut project) = sample_on_disk();
    retype(&folder, WALLS, "health = 40", "health = ");
    project.reload().unwrap();
    assert_eq!(health(&project, "brick"), Some(40));
    let problems = project.catalogue().problems();
    assert_eq!(Vec::from_iter(problems.iter().map(|problem| (&*problem.file, problem.line))), [(WALLS, 6)]);
    assert_mentions(&refusal(&mut project, Edit::set(Kind::Tile.named("brick"), "span", 1)), WALLS);

    retype(&folder, WALLS, "health = ", "health = 41");
    project.reload().unwrap();
    assert_eq!(health(&project, "brick"), Some(41));
    assert_clean(&project);
}

#[test]
fn a_folder_that_has_gone_is_an_error_and_takes_nothing_with_it() {
    let (folder, mut project) = sample_on_disk();
    let path = folder.path().to_owned();
    drop(folder);
    assert!(project.reload().is_err());
    assert_eq!(texts(&project), texts(&sample()));
    assert!(!path.exists());
}

fn clash() -> (TempDir, Project) {
    let (folder, mut project) = sample_on_disk();
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55));
    retype(&folder, WALLS, "health = 40", "health = 70");
    assert!(!project.reload().unwrap());
    assert_eq!((Vec::from_iter(project.clashes()), health(&project, "brick")), (vec![&WALLS.to_owned()], Some(55)));
    (folder, project)
}

#[test]
fn a_clash_is_settled_either_way_and_the_other_version_is_one_undo_away() {
    for (keep_edits, chosen, other) in [(true, 55, 70), (false, 70, 55)] {
        let (folder, mut project) = clash();
        project.settle_clashes(keep_edits);
        assert!(!project.reload().unwrap());
        assert_eq!((project.clashes().count(), project.has_unsaved_changes()), (0, keep_edits));
        project.save().unwrap();
        assert_eq!(health(&Project::open(folder.path()).unwrap(), "brick"), Some(chosen));
        project.undo();
        assert_eq!(health(&project, "brick"), Some(other));
    }
}

#[test]
fn a_clash_ends_when_the_file_is_put_back_or_comes_to_equal_the_edits() {
    for (typed, is_unsaved) in [("health = 40", true), ("health = 55", false)] {
        let (folder, mut project) = clash();
        retype(&folder, WALLS, "health = 70", typed);
        project.reload().unwrap();
        assert_eq!((project.clashes().count(), project.has_unsaved_changes()), (0, is_unsaved));
        assert_eq!(health(&project, "brick"), Some(55));
    }
}

#[test]
fn an_edited_file_that_is_deleted_on_disk_is_a_clash() {
    let (folder, mut project) = clash();
    fs::remove_file(folder.path().join(WALLS)).unwrap();
    project.reload().unwrap();
    assert_eq!(project.clashes().count(), 1);
    project.settle_clashes(true);
    project.save().unwrap();
    assert_eq!(health(&Project::open(folder.path()).unwrap(), "brick"), Some(55));
}

#[test]
fn a_deleted_file_of_tiles_shapes_or_art_leaves_maps_that_generate_and_recovers_when_restored() {
    for file in [WALLS, GROUND, "shapes/basic.toml", "art/things.toml", "rules/all.toml"] {
        let (folder, mut project) = sample_on_disk();
        let generate = |project: &Project| project.location("meadow").unwrap().generate(Seed(1)).unwrap();
        let whole = generate(&project);
        let path = folder.path().join(file);
        let model = project.catalogue().art("window").unwrap().model().clone();
        fs::remove_file(&path).unwrap();
        project.reload().unwrap();
        assert!(!project.catalogue().problems().is_empty(), "{file}");
        assert_eq!(generate(&project).layout, whole.layout, "{file}");
        assert!(project.catalogue().art("window").is_some() && project.catalogue().art("grass").is_some());

        // Writing a section meanwhile must not drop what is missing from it.
        let mut hut = section(&project, "hut");
        for edited in [hut.markers.pop(), None] {
            apply(&mut project, Edit::Section(hut.clone().into()));
            hut.markers.extend(edited);
        }
        project.save().unwrap();

        fs::write(&path, &texts(&sample())[file]).unwrap();
        project.reload().unwrap();
        assert_clean(&project);
        assert!(generate(&project) == whole, "{file}");
        assert!(*project.catalogue().art("window").unwrap().model() == model, "{file}");
    }
}

#[test]
fn a_missing_tile_is_drawn_as_a_magenta_patch_and_an_old_map_keeps_its_rules() {
    let mut project = sample();
    let map = project.catalogue().section_map("hut", Seed(0)).unwrap();
    apply(&mut project, Edit::Delete(Kind::Tile.named("brick")));
    let [red, green, blue] = project.catalogue().art("brick").unwrap().model().colour([8, 8, 0].into()).unwrap();
    assert!(red > 150 && green == 0 && blue > 150);
    assert!(project.catalogue().refresh(&map).unwrap() == map);
}

#[test]
fn a_deleted_section_leaves_only_a_draft_of_its_locations_until_it_is_restored() {
    let (folder, mut project) = sample_on_disk();
    fs::remove_file(folder.path().join(HUT)).unwrap();
    project.reload().unwrap();
    assert_mentions(&project.location("meadow").unwrap_err().to_string(), "there is no section `hut`");
    let draft = project.catalogue().draft_location("meadow").unwrap().generate(Seed(1)).unwrap();
    assert!(draft.layout.iter().any(|placement| placement.section == "hut"));
    assert!(draft.tiles().id("missing_section").and(project.catalogue().art("missing_section")).is_some());
    fs::write(folder.path().join(HUT), &texts(&sample())[HUT]).unwrap();
    project.reload().unwrap();
    assert_clean(&project);
}

#[test]
fn a_bundled_location_has_a_draft_without_a_section_that_its_rules_need() {
    for section in ["farmhouse", "craft", "track_bend"] {
        let mut project = Project::bundled();
        apply(&mut project, Edit::Delete(Kind::Section.named(section)));
        assert!(project.location("farm").is_err(), "{section}");
        let draft = project.catalogue().draft_location("farm").unwrap();
        let has_placeholder = |seed| draft.generate(Seed(seed)).unwrap().tiles().id("missing_section").is_some();
        assert!((0..20).any(has_placeholder), "{section}");
    }
}

//! Undo and redo.

use loftworks_assets::{Edit, Gesture, Kind, Project};
use loftworks_voxel::Seed;

use crate::random_edits::random_edit;
use crate::sample::*;

fn drag(project: &mut Project, gesture: u64, healths: &[i64]) {
    for &health in healths {
        project.apply(&Edit::set(Kind::Tile.named("brick"), "health", health), Some(Gesture(gesture))).unwrap();
    }
}

#[test]
fn a_gesture_is_one_step() {
    let mut project = sample();
    drag(&mut project, 1, &[41, 42, 43]);
    drag(&mut project, 2, &[44, 45]);
    assert_eq!(project.undo_label(), Some("set health of brick"));
    let mut healths = Vec::new();
    for step in [Project::undo, Project::undo, Project::undo, Project::redo, Project::redo, Project::redo] {
        step(&mut project);
        healths.extend(health(&project, "brick"));
    }
    assert_eq!(healths, [43, 40, 40, 43, 45, 45]);
}

#[test]
fn a_label_names_a_field_in_plain_words() {
    let mut project = sample();
    let meadow = Kind::Location.named("meadow");
    apply(&mut project, set(meadow.clone(), "line.0", "{ label = 'road' }"));
    assert_eq!(project.undo_label(), Some("set line of meadow"));
    apply(&mut project, set(meadow.clone(), "line.0.to", "'east'"));
    assert_eq!(project.undo_label(), Some("set the destination of meadow"));
    apply(&mut project, set(meadow, "field.to", "{ scale = 5 }"));
    assert_eq!(project.undo_label(), Some("set the \"to\" value of meadow"));
}

#[test]
fn a_gesture_over_several_files_is_undone_in_all_of_them() {
    let mut project = sample();
    drag(&mut project, 1, &[41]);
    project.apply(&Edit::Create(Kind::Section.named("yard")), Some(Gesture(1))).unwrap();
    project.undo();
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn a_drag_that_ends_where_it_began_leaves_nothing_to_undo() {
    let mut project = sample();
    drag(&mut project, 1, &[41, 40]);
    assert_eq!((project.undo_label(), project.has_unsaved_changes()), (None, false));
}

#[test]
fn undo_in_the_middle_of_a_stroke_does_not_join_its_rest_to_an_earlier_step() {
    let mut project = sample();
    drag(&mut project, 1, &[41]);
    drag(&mut project, 2, &[42, 43]);
    project.undo();
    drag(&mut project, 2, &[44, 45]);
    assert_eq!(project.redo_label(), None);
    project.undo();
    assert_eq!(health(&project, "brick"), Some(41));
}

#[test]
fn a_refused_or_empty_edit_keeps_what_can_be_redone() {
    let mut project = sample();
    drag(&mut project, 1, &[41]);
    project.undo();
    refusal(&mut project, Edit::set(Kind::Tile.named("brick"), "health", "lots"));
    drag(&mut project, 2, &[40]);
    assert_eq!(project.redo_label(), Some("set health of brick"));
}

#[test]
fn undo_reaches_back_past_a_save() {
    let (folder, mut project) = sample_on_disk();
    apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
    project.save().unwrap();
    project.undo();
    assert!(project.has_unsaved_changes());
    project.save().unwrap();
    assert_eq!(texts_in(folder.path()), texts(&sample()));
}

#[test]
fn random_edits_then_undoing_all_restores_the_bytes_and_redoing_all_repeats_them() {
    let mut accepted = 0;
    for seed in 0..12 {
        let mut project = sample();
        let mut dice = Seed(seed).dice("edits");
        for _ in 0..80 {
            let Some(edit) = random_edit(&project, &mut dice) else { continue };
            if project.apply(&edit, Some(Gesture(dice.below(3)))).is_ok() {
                accepted += 1;
            }
            if dice.chance(10) {
                project.undo();
            }
        }
        while project.redo_label().is_some() {
            project.redo();
        }
        let edited = texts(&project);
        while project.undo_label().is_some() {
            project.undo();
        }
        assert_eq!(texts(&project), texts(&sample()), "seed {seed}");
        assert!(!project.has_unsaved_changes());
        while project.redo_label().is_some() {
            project.redo();
        }
        assert_eq!(texts(&project), edited, "seed {seed}");
    }
    assert!(accepted > 600, "only {accepted} edits were accepted");
}

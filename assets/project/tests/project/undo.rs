//! Undo and redo.

use glam::IVec3;
use loftworks_assets::{Edit, Gesture, Kind, Project, TileTemplate};
use loftworks_mapgen::Choice;
use loftworks_voxel::{Dice, Orient, Seed, Shape, Slot};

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

fn random_edit(project: &Project, dice: &mut Dice) -> Option<Edit> {
    let kind = *dice.pick(Kind::ALL)?;
    let mut any = |kind| dice.pick(&Vec::from_iter(project.catalogue().names(kind))).map(|&name| name.clone());
    let (subject, with, tile, part) = (kind.named(any(kind)?), any(kind)?, any(Kind::Tile)?, any(Kind::Section)?);
    let (name, shape) = (format!("n{}", dice.below(30)), Shape::from_bits(dice.below(u64::MAX)));
    let field = dice.pick(kind.fields())?;
    Some(match dice.below(13) {
        0 => Edit::Create(kind.named(name)),
        1 => Edit::Duplicate { subject, name },
        2 => Edit::Rename { subject, name },
        3 => Edit::Delete(subject),
        4 => Edit::Replace { subject, with, within: None },
        5 => Edit::set(subject.clone(), field.key, project.starter(field.input, &subject)),
        6 => Edit::unset(subject, field.key),
        7 => Edit::OwnShape { tile, shape },
        8 => Edit::NewTile { name, template: dice.pick(TileTemplate::ALL)?.0, colour: [90, 120, 250] },
        9 => Edit::Paint { tile, voxels: vec![(IVec3::splat(dice.between(0, 15)), Some([1, 2, 3]))] },
        10 => Edit::TurnArt { tile, orient: *dice.pick(&Orient::ALL)? },
        11 => Edit::DeriveDamage { tile },
        _ => {
            let mut section = section(project, &part);
            let at = place(dice.between(0, 3), dice.between(0, 3), dice.between(0, 3), *dice.pick(&Slot::ALL)?);
            section.parts.retain(|(place, _)| *place != at);
            section.put(at, Choice::tile(tile));
            Edit::Section(section.into())
        }
    })
}

#[test]
fn random_edits_then_undoing_all_restores_the_bytes_and_redoing_all_repeats_them() {
    let mut accepted = 0;
    for seed in 0..12 {
        let (mut project, mut dice) = (sample(), Seed(seed).dice("edits"));
        for _ in 0..80 {
            let Some(edit) = random_edit(&project, &mut dice) else { continue };
            accepted += u32::from(project.apply(&edit, Some(Gesture(dice.below(3)))).is_ok());
            if dice.chance(10) {
                project.undo();
            }
        }
        while project.redo_label().is_some() {
            project.redo();
        }
        let edited = texts(&project);
        // What was built edit by edit must be what a fresh reading of the files gives.
        let fresh = project_of(&edited);
        assert_eq!(project.catalogue().check(), fresh.catalogue().check(), "seed {seed}");
        for tile in fresh.catalogue().tiles() {
            let [kept, read] = [&project, &fresh].map(|project| project.catalogue().art(tile).map(|art| art.model()));
            assert!(kept == read, "seed {seed}: the art of {tile} is stale");
        }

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

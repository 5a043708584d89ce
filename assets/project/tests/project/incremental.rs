//! An edit redoes only what depends on it, and the result is that of reading every file afresh.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use loftworks_assets::{Edit, Kind, Pose, Project};
use loftworks_mapgen::{Choice, SketchChanges};
use loftworks_voxel::{Dice, Direction, Seed, Slot};

use crate::random_edits::{random_edit, random_strokes};
use crate::sample::*;

#[track_caller]
fn assert_equals_a_fresh_load(project: &Project, after: &str) {
    let fresh = project_of(&texts(project));
    let [kept, read] = [project, &fresh].map(Project::catalogue);
    assert_eq!(kept.kit().tiles, read.kit().tiles, "{after}");
    assert_eq!(kept.kit().variety, read.kit().variety, "{after}");
    assert_eq!(kept.kit().sections, read.kit().sections, "{after}");
    assert_eq!(kept.kit().prefabs, read.kit().prefabs, "{after}");
    assert_eq!(kept.kit().themes, read.kit().themes, "{after}");
    assert_eq!(kept.kit().paints, read.kit().paints, "{after}");
    assert_eq!(kept.data_types(), read.data_types(), "{after}");
    assert_eq!(kept.rulebook(), read.rulebook(), "{after}");
    assert_eq!(kept.check(), read.check(), "{after}");
    for tile in read.kit().tiles.keys() {
        assert!(kept.art(tile) == read.art(tile), "the art of {tile} is stale after {after}");
    }
    for &kind in Kind::ALL {
        assert!(kept.names(kind).eq(read.names(kind)), "{after}");
        for name in read.names(kind) {
            assert_eq!(project.value(&kind.named(name)), fresh.value(&kind.named(name)), "{after}");
            let [kept, read] = [kept, read].map(|one| one.figure(kind, name, Pose::Kneeling, Direction::NorthEast));
            assert!(kept == read, "the figure of {name} is stale after {after}");
        }
    }
}

#[test]
fn after_each_random_edit_undo_and_redo_the_catalogue_equals_a_fresh_load() {
    for seed in 0..10 {
        let mut project = sample_with_entities();
        let mut dice = Seed(seed).dice("edits");
        for step in 0..60 {
            let Some(edit) = random_edit(&project, &mut dice) else { continue };
            if project.apply(&edit, None).is_err() {
                continue;
            }
            match dice.below(10) {
                0 => project.undo(),
                1 => {
                    project.undo();
                    project.redo();
                }
                _ => {}
            }
            assert_equals_a_fresh_load(&project, &format!("seed {seed}, step {step}: {edit:?}"));
        }
    }
}

/// Deletes, repeats or moves a few lines, as a hand in a text editor might.
fn retyped(text: &str, donor: &str, dice: &mut Dice) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let at = dice.index(lines.len() + 1);
    if dice.chance(50) {
        lines.drain(at..(at + 1 + dice.index(4)).min(lines.len()));
    } else {
        let donor: Vec<&str> = donor.lines().collect();
        let from = dice.index(donor.len() + 1);
        lines.splice(at..at, donor[from..(from + 1 + dice.index(6)).min(donor.len())].iter().copied());
    }
    lines.join("\n") + "\n"
}

#[test]
fn after_each_reload_of_retyped_files_the_catalogue_equals_a_fresh_load() {
    let mut readable = 0;
    for seed in 0..4 {
        let (folder, mut project) = sample_on_disk();
        let mut dice = Seed(seed).dice("typing");
        for step in 0..100 {
            let file =
                *dice.pick(&[WALLS, GROUND, HUT, "art/things.toml", "rules/all.toml", "shapes/basic.toml"]).unwrap();
            let donor = if file == WALLS && dice.chance(50) { GROUND } else { file };
            let before = project.text(file).unwrap().to_owned();
            let text = retyped(&before, project.text(donor).unwrap(), &mut dice);
            fs::write(folder.path().join(file), &text).unwrap();
            project.reload().unwrap();

            // A file that cannot be read keeps its last content, which a fresh load lacks, but has the same problems.
            let alone = Project::from_texts([(file, text.as_str())]);
            let is_unreadable = project.detached().apply(&touch(&project, file), None).is_err();
            if is_unreadable {
                let found = project.catalogue().problems();
                assert!(alone.catalogue().problems().iter().all(|problem| found.contains(problem)), "{text}");
                fs::write(folder.path().join(file), before).unwrap();
                project.reload().unwrap();
            } else {
                readable += 1;
            }
            assert_equals_a_fresh_load(&project, &format!("seed {seed}, step {step}:\n{text}"));
        }
    }
    assert!(readable > 50, "only {readable} changes could be read");
}

/// An edit that changes nothing, and is refused only if the file cannot be read.
fn touch(project: &Project, file: &str) -> Edit {
    let catalogue = project.catalogue();
    let subjects = Kind::ALL.iter().flat_map(|&kind| catalogue.names(kind).map(move |name| kind.named(name)));
    let inside = subjects.filter(|subject| catalogue.file(subject).unwrap() == file);
    Edit::Many(String::new(), inside.map(|subject| Edit::unset(subject, "nothing")).collect())
}

#[test]
fn strokes_leave_a_section_holding_just_what_was_drawn_and_only_the_symbols_that_it_uses() {
    for line_break in ["\n", "\r\n"] {
        let mut files = texts(&sample());
        files.insert(HUT.into(), files[HUT].replace('\n', line_break));
        let mut project = project_of(&files);
        let mut dice = Seed(1).dice("strokes");
        let mut expected = contents(&section(&project, "hut"));
        let mut markers: BTreeMap<_, _> = section(&project, "hut").markers.iter().map(|one| (one.cell, *one)).collect();
        for _ in 0..150 {
            let edit = random_strokes(&project, Kind::Section.named("hut"), &mut dice).unwrap();
            let Edit::Draw { changes, .. } = edit.clone() else { unreachable!() };
            for (place, choice) in changes.parts {
                expected.remove(&place);
                expected.extend(choice.map(|choice| (place, choice)));
            }
            for (cell, marker) in changes.markers {
                markers.remove(&cell);
                markers.extend(marker.map(|marker| (cell, marker)));
            }
            apply(&mut project, edit);

            let hut = section(&project_of(&texts(&project)), "hut");
            assert_eq!(contents(&hut), expected);
            assert_eq!(hut.markers.iter().map(|one| (one.cell, *one)).collect::<BTreeMap<_, _>>(), markers);
            assert!(hut.choices.iter().all(|choice| expected.values().any(|used| used == choice)));
            let text = project.text(HUT).unwrap();
            assert_eq!(text.matches('\n').count(), text.matches(line_break).count());
        }
    }
}

#[test]
fn an_edit_leaves_in_place_what_does_not_depend_on_it() {
    let mut project = sample();
    let before = Arc::clone(project.catalogue());
    let mut changes = SketchChanges::default();
    changes.parts.push((place(0, 0, 0, Slot::Object), Some(Choice::tile("barrel"))));
    apply(&mut project, Edit::Draw { subject: Kind::Section.named("hut"), changes });
    assert!(Arc::ptr_eq(&before.kit().sections["field"], &project.catalogue().kit().sections["field"]));
    assert!(std::ptr::eq(before.rulebook(), project.catalogue().rulebook()));

    let before = Arc::clone(project.catalogue());
    let [edited, neighbour] = ["brick", "door"].map(|tile| Kind::Tile.named(tile));
    let read_before: *const _ = project.value(&neighbour).unwrap();
    apply(&mut project, Edit::set(edited, "tags", vec!["red"]));
    assert!(std::ptr::eq(before.kit(), project.catalogue().kit()));
    assert!(std::ptr::eq(read_before, project.value(&neighbour).unwrap()));
}

#[test]
fn text_that_only_looks_like_a_header_or_a_grid_is_left_as_text() {
    let tiles = "[tile.a]\nslot = 'floor'\nshape = 'x'\ntags = ['''\n[tile.b]\nslot = 'floor'\nshape = 'x'\n''']\n";
    let section = "size = [1, 1]\n[edges]\nnorth = '''road'''\n[legend]\na = 'a'\n[[level]]\nfloor = '''\na\n'''\n";
    let mut project = Project::from_texts([("tiles/a.toml", tiles), ("sections/s.toml", section)]);
    apply(&mut project, Edit::set(Kind::Tile.named("a"), "health", 5));
    apply(&mut project, Edit::set(Kind::Section.named("s"), "ground", "a"));
    assert_eq!(Vec::from_iter(project.catalogue().tiles()), ["a"]);
    assert_eq!(health(&project, "a"), Some(5));
    let read = &project.catalogue().kit().sections["s"];
    assert_eq!((&read.edges.north[..], read.parts.len()), (&["road".to_owned()][..], 1));
}

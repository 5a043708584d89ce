//! Renaming and reordering: references follow, and what was made before keeps working.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Pose, Project, Subject};
use loftworks_sim::{Battle, Setup};
use loftworks_voxel::{Direction, Map, Seed};

use crate::sample::*;

fn meadow(project: &Project) -> Map {
    project.location("meadow").unwrap().generate(Seed(1)).unwrap()
}

fn entries(project: &Project, kinds: &[Kind]) -> Vec<Subject> {
    kinds.iter().flat_map(|&kind| project.catalogue().names(kind).map(move |name| kind.named(name))).collect()
}

/// Adds a suffix to every name, which keeps their order.
fn rename_all(project: &mut Project, kinds: &[Kind]) {
    for subject in entries(project, kinds) {
        let name = format!("{}-2", subject.name);
        apply(project, rename(subject, &name));
    }
}

#[test]
fn every_entry_can_be_renamed_and_keeps_its_users() {
    let original = sample();
    for subject in entries(&original, Kind::ALL).into_iter().filter(|subject| subject.name != "guard_kneeling") {
        let mut project = sample();
        apply(&mut project, rename(subject.clone(), "other"));
        assert_clean(&project);
        assert_eq!(project.users(&subject.kind.named("other")), original.users(&subject), "{subject}");
        assert_eq!(project.users(&subject), BTreeSet::new(), "{subject}");
        let comments = |project: &Project| texts(project).into_values().collect::<String>().matches("# ").count();
        assert_eq!(comments(&project), comments(&original), "{subject}");
    }
}

#[test]
fn a_rename_changes_only_the_lines_that_hold_the_name() {
    let mut changed = changes(&mut sample(), rename(Kind::Tile.named("brick"), "clay"));
    changed.retain(|line| line.starts_with('+'));
    let tiles = ["+[tile.clay]", "+was = [\"brick\"]", "+use clay", "+use clay"];
    assert_eq!(changed, [&["+\"#\" = \"clay\"   # the walls", "+stopped_by = \"clay\""][..], &tiles].concat());
}

#[test]
fn renaming_there_and_back_leaves_only_the_old_name_behind() {
    let mut project = sample();
    apply(&mut project, rename(Kind::Tile.named("barrel"), "keg"));
    apply(&mut project, rename(Kind::Tile.named("keg"), "barrel"));
    assert_eq!(
        texts(&project),
        texts(&sample_with(WALLS, "rubble = \"rubble\"\n", "rubble = \"rubble\"\nwas = [\"keg\"]\n"))
    );
}

#[test]
fn a_map_made_before_two_renames_finds_its_tiles_and_their_art() {
    let mut project = sample();
    let old = Map::from_json(&meadow(&project).to_json()).unwrap();
    for _ in 0..2 {
        rename_all(&mut project, &[Kind::Tile, Kind::Shape, Kind::Location, Kind::DamageType]);
    }
    apply(&mut project, Edit::set(Kind::Tile.named("brick-2-2"), "health", 99));

    let catalogue = project.catalogue();
    let new = project.catalogue().refresh(&old).unwrap();
    assert!(catalogue.art("brick").unwrap().model() == sample().catalogue().art("brick").unwrap().model());
    assert!(catalogue.location(&old.origin.as_ref().unwrap().location).is_ok());
    for (place, _) in old.parts() {
        assert_eq!(new.tile(place).unwrap().name, format!("{}-2-2", old.tile(place).unwrap().name));
    }
    let brick = &new.tiles()[new.tiles().id("brick-2-2").unwrap()];
    assert_eq!((brick.health, &brick.takes), (Some(99), &sample().catalogue().tile("brick").unwrap().takes));
}

#[test]
fn a_name_that_is_used_again_leads_to_its_latest_holder() {
    let mut project = sample();
    apply(&mut project, rename(Kind::Tile.named("deck"), "z_deck"));
    apply(&mut project, Edit::Create(Kind::Tile.named("deck")));
    assert_eq!(project.catalogue().current_name(Kind::Tile, "deck").unwrap(), "deck");
    for (holder, next) in [("a_deck", "b_deck"), ("b_deck", "c_deck")] {
        let subject = Kind::Tile.named(project.catalogue().current_name(Kind::Tile, "deck").unwrap());
        apply(&mut project, rename(subject, holder));
        apply(&mut project, rename(Kind::Tile.named(holder), next));
        assert_eq!(project.catalogue().current_name(Kind::Tile, "deck").unwrap(), next);
    }
    apply(&mut project, rename(Kind::Tile.named("moss"), "deck"));
    apply(&mut project, rename(Kind::Tile.named("deck"), "peat"));
    assert_eq!(project.catalogue().current_name(Kind::Tile, "deck").unwrap(), "peat");
    assert!(section(&project, "hut").tile_names().any(|tile| tile == "z_deck"));
}

#[test]
fn a_battle_fought_before_every_row_was_renamed_replays_and_goes_on() {
    let mut project = sample();
    apply(&mut project, Edit::set(Kind::Mission.named("raid"), "recruits", true));
    let setup = Setup::new(Seed(3)).mission("raid");
    let mut battle = project.catalogue().battle(meadow(&project), &setup).unwrap();
    battle.play_by_ai();
    rename_all(&mut project, Kind::ROWS);
    assert_clean(&project);

    let battle = Battle::from_json(&battle.to_json()).unwrap();
    assert!(battle.verify().is_ok());
    let next = project.catalogue().next_mission(&battle, meadow(&project), &setup).unwrap();
    assert_eq!(next.state().mission_name(), "raid-2");
    assert!(next.state().units().all(|unit| unit.kind == "guard-2"));
    assert_eq!(project.catalogue().weapon("rifle").unwrap().name, "rifle-2");
}

#[test]
fn a_renamed_unit_or_model_keeps_every_pose() {
    let poses = |project: &Project| {
        [Pose::Standing, Pose::Kneeling]
            .map(|pose| project.catalogue().figure(Kind::Unit, "guard", pose, Direction::ALL[0]).0.model().clone())
    };
    for kind in [Kind::Unit, Kind::Model] {
        let mut project = sample();
        apply(&mut project, rename(kind.named("guard"), "sentry"));
        assert!(poses(&project) == poses(&sample()), "{kind:?}");
    }
}

#[test]
fn a_rule_keeps_a_word_that_is_both_a_section_and_a_tag() {
    let mut project = sample_with("sections/field.toml", "\"open\"", "\"hut\"");
    apply(&mut project, rename(Kind::Section.named("hut"), "shed"));
    let meadow = project.catalogue().written_location("meadow").unwrap();
    assert_eq!([&meadow.never_adjacent[0][0], &meadow.table[1].section], ["hut", "shed"]);
    assert!(section(&project, "shed").answers_to("hut"));
}

#[test]
fn a_rename_waits_for_a_broken_file_that_may_hold_the_name() {
    let mut project = sample_with(MEADOW, "module = 4", "module = ");
    assert_mentions(&refusal(&mut project, rename(Kind::Section.named("hut"), "shed")), MEADOW);
    apply(&mut project, rename(Kind::Shape.named("post"), "pole"));
}

#[test]
fn a_rename_to_a_taken_name_is_refused() {
    assert_mentions(&refusal(&mut sample(), rename(Kind::Tile.named("brick"), "door")), "already exists");
}

#[test]
fn adding_and_reordering_tiles_and_rows_changes_no_section_and_no_map() {
    let mut files = texts(&sample());
    for file in [WALLS, GROUND, "shapes/basic.toml", "rules/all.toml"] {
        let reversed = files[file].rsplit("\n\n").collect::<Vec<_>>().join("\n\n");
        files.insert(file.into(), reversed);
    }
    let mut project = project_of(&files);
    apply(&mut project, Edit::Create(Kind::Tile.named("a_first")));
    apply(&mut project, Edit::Create(Kind::DamageType.named("a_first")));
    assert_eq!(project.text(HUT), sample().text(HUT));
    assert_eq!(meadow(&project).to_json(), meadow(&sample()).to_json());
    assert_eq!(project.catalogue().rulebook(), sample().catalogue().rulebook());
}

#[test]
fn the_most_used_bundled_entry_of_each_kind_can_be_renamed() {
    let mut project = Project::bundled();
    for &kind in Kind::ALL {
        let all: String = texts(&project).into_values().collect();
        let uses = |name: &&String| all.matches(&format!("\"{name}\"")).count();
        let Some(name) = project.catalogue().names(kind).take(40).max_by_key(uses).cloned() else { continue };
        apply(&mut project, rename(kind.named(&name), &format!("{name}_renamed")));
        assert_eq!(project.users(&kind.named(name)), BTreeSet::new());
    }
    assert_eq!(project.catalogue().problems(), []);
    for name in project.catalogue().locations() {
        project.location(name).unwrap();
    }
}

//! Families, and tiles that are like others.

use std::sync::Arc;

use loftworks_assets::{Edit, Kind, NewFamily, Project, Starter, Surface, TileSet};
use loftworks_voxel::{Slot, Tile};

use crate::sample::*;

pub fn with_starters(names: &[&str]) -> Project {
    let mut project = Project::empty();
    for name in names {
        let edit = NewFamily::of(Starter::named(name).unwrap(), &project).edit(&project);
        apply(&mut project, edit);
    }
    project
}

fn chain<'a>(project: &'a Project, first: &str) -> Vec<&'a str> {
    let tile = |name: &str| project.catalogue().tile(name).unwrap();
    let stages = std::iter::successors(Some(tile(first)), |stage: &&Tile| stage.destroyed.as_deref().map(tile));
    stages.map(|stage| stage.name.as_str()).collect()
}

#[test]
fn every_starter_passes_check_and_draws_all_its_members() {
    let names: Vec<&str> = Starter::all().iter().map(|starter| starter.name.as_str()).collect();
    let project = with_starters(&names);
    assert!(names.len() >= 12);
    assert_clean(&project);
    for tile in project.catalogue().tiles() {
        assert!(project.catalogue().art(tile).unwrap().model().voxels().next().is_some(), "{tile}");
    }
}

#[test]
fn one_colour_gives_walls_floors_and_roofs_that_break_down_to_rubble() {
    let mut project = Project::empty();
    let mut family = NewFamily::of(Starter::plain(&[]), &project);
    family.name = "rose".into();
    family.surface = Surface::Colour([200, 90, 120]);
    family.makes = vec![TileSet::Walls, TileSet::Floors, TileSet::Roofs];
    let edit = family.edit(&project);
    apply(&mut project, edit);

    assert_clean(&project);
    assert_eq!(chain(&project, "rose_wall"), ["rose_wall", "rose_wall_cracked", "rose_wall_breached", "rose_rubble"]);
    assert_eq!(chain(&project, "rose_floor"), ["rose_floor", "rose_floor_cracked", "rose_floor_broken", "rose_rubble"]);
    assert_eq!(chain(&project, "rose_roof_high_hip").last(), Some(&"rose_rubble"));
    assert_eq!(project.catalogue().tile("rose_rubble").unwrap().slot, Slot::Object);
    project.undo();
    assert_eq!(texts(&project), texts(&Project::empty()));
}

#[test]
fn members_follow_their_material_and_other_families_keep_their_sprites() {
    let mut project = with_starters(&["brick", "slate"]);
    let art = |project: &Project, tile: &str| Arc::clone(project.catalogue().art(tile).unwrap());
    let before = ["brick_window_cracked", "slate_roof_low"].map(|tile| art(&project, tile));
    apply(&mut project, set(Kind::Paint.named("brick"), "colours", "['#2040c0']"));
    apply(&mut project, Edit::set(Kind::Family.named("brick"), "health", 200));

    assert!(art(&project, "brick_window_cracked").model() != before[0].model());
    assert!(Arc::ptr_eq(&art(&project, "slate_roof_low"), &before[1]));
    assert_eq!([health(&project, "brick_wall"), health(&project, "brick_door")], [Some(200), Some(70)]);
}

#[test]
fn a_member_states_only_what_differs_and_can_inherit_it_again() {
    let mut project = with_starters(&["brick"]);
    let before = texts(&project);
    let door = Kind::Tile.named("brick_door");
    assert_eq!(changes(&mut project, Edit::set(door.clone(), "health", 7)), ["+[tile.brick_door]", "+health = 7"]);
    assert_eq!(health(&project, "brick_door_open"), Some(7));
    apply(&mut project, Edit::set(door, "health", 28));
    assert_eq!(texts(&project), before);
}

#[test]
fn a_tile_follows_the_one_that_it_is_like_but_for_what_it_states_or_is_without() {
    let like = "[tile.soft]\nlike = 'brick'\nspan = 5\nwithout = ['destroyed']\n";
    let mut project = prefabs_with(&[("tiles/soft.toml", like)]);
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 9));
    let mut expected = project.catalogue().tile("brick").unwrap().clone();
    expected.name = "soft".into();
    expected.span = 5;
    expected.destroyed = None;
    assert_eq!(*project.catalogue().tile("soft").unwrap(), expected);

    apply(&mut project, Edit::unset(Kind::Tile.named("soft"), "like"));
    apply(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 90));
    assert_eq!(*project.catalogue().tile("soft").unwrap(), expected);
}

#[test]
fn tiles_that_are_like_each_other_are_a_problem_with_a_line() {
    let project = prefabs_with(&[("tiles/loop.toml", "[tile.a]\nlike = 'b'\n[tile.b]\nlike = 'a'\n")]);
    let problems: String = project.catalogue().problems().iter().map(ToString::to_string).collect();
    assert_mentions(&problems, "tiles/loop.toml:2");
    assert_mentions(&problems, "leads round in a circle");
}

#[test]
fn a_tile_that_is_like_none_needs_a_slot_and_a_shape() {
    let project = prefabs_with(&[("tiles/bare.toml", "[tile.a]\nslot = 'floor'\n[tile.b]\nshape = 'floor'\n")]);
    let messages = Vec::from_iter(project.catalogue().problems().iter().map(|problem| &problem.message[..26]));
    assert_eq!(messages, ["this tile needs a `shape`,", "this tile needs a `slot`, "]);
}

#[test]
fn a_renamed_family_takes_its_members_along_and_their_old_names_still_work() {
    let mut project = with_starters(&["brick"]);
    apply(&mut project, Edit::set(Kind::Tile.named("brick_wall"), "span", 3));
    apply(&mut project, rename(Kind::Family.named("brick"), "clinker"));
    assert_clean(&project);
    assert_eq!(project.catalogue().tile("clinker_wall").unwrap().span, 3);
    assert_eq!(project.catalogue().tile("brick_window").unwrap().name, "clinker_window");
}

#[test]
fn a_deleted_member_is_left_out_of_its_chain() {
    let mut project = with_starters(&["brick"]);
    apply(&mut project, Edit::Delete(Kind::Tile.named("brick_wall_cracked")));
    assert_eq!(chain(&project, "brick_wall"), ["brick_wall", "brick_wall_breached", "brick_rubble"]);
    assert_clean(&project);
}

#[test]
fn a_family_whose_member_would_take_a_tile_s_name_is_refused_whole() {
    let mut project = sample();
    apply(&mut project, Edit::Create(Kind::Tile.named("keep_door")));
    let family = NewFamily { name: "keep".into(), ..NewFamily::of(Starter::plain(&[]), &project) };
    let edit = family.edit(&project);
    assert_mentions(&refusal(&mut project, edit), "keep_door");
}

#[test]
fn a_picker_offers_only_the_tiles_that_fit_its_slot() {
    let project = with_starters(&["brick", "grass"]);
    let offered = |owner: loftworks_assets::Subject, key: &str| {
        let names = project.fitting_choices(loftworks_assets::Input::Name(Kind::Tile), &owner, &[key.to_owned()]);
        std::collections::BTreeSet::from_iter(names.iter().map(|name| project.catalogue().tile(name).unwrap().slot))
    };
    assert_eq!(offered(Kind::Section.named("yard"), "ground"), [Slot::Floor].into());
    assert_eq!(offered(Kind::Tile.named("brick_door"), "opens"), [Slot::North].into());
    assert_eq!(offered(Kind::Tile.named("brick_door"), "destroyed"), [Slot::North, Slot::Object].into());
}

#[test]
fn a_mistake_in_a_recipe_is_found_at_its_word() {
    let project = with_starters(&["brick"]);
    let text = "box 0..4 0..4 0..4 $paint\nball 0..4 0..4 0..4 brik\n";
    let mistakes = project.catalogue().recipe_mistakes(&Kind::Tile.named("brick_wall"), text);
    assert_eq!(Vec::from_iter(mistakes.iter().map(|mistake| &text[mistake.span.clone()])), ["brik"]);
    assert_mentions(&mistakes[0].message, "`brick`");
}

#[test]
fn with_no_ground_a_new_section_gets_a_ground_floor_and_not_a_hatch() {
    assert_eq!(with_starters(&["brick"]).catalogue().usual_ground(), Some("brick_ground_floor"));
}

//! Prefabs and themes as entries of a project: renamed, deleted, reloaded and checked.

use std::fs;

use loftworks_assets::{Edit, Kind, Problem, Project, Subject};
use loftworks_voxel::{Seed, Slot};
use tempfile::TempDir;

use crate::sample::*;

#[track_caller]
fn problem(project: &Project, words: &str) -> Problem {
    let all = project.catalogue().check();
    let found = all.iter().find(|problem| problem.message.contains(words));
    found.unwrap_or_else(|| panic!("nothing says `{words}` among {all:#?}")).clone()
}

fn users(project: &Project, subject: &Subject) -> Vec<String> {
    project.users(subject).into_iter().map(|user| user.name).collect()
}

fn holding(prefab: &str, copies: usize) -> String {
    format!("size = [2, 2]\n{}", format!("[[place]]\nany = '{prefab}'\nat = [0, 0]\n").repeat(copies))
}

/// Prefabs `p1` and on, each of which holds copies of the one before, down to the cart.
fn nested(depth: usize, copies: usize) -> Project {
    let mut texts = texts(&sample_with_prefabs());
    for level in 1..=depth {
        let inner = if level == 1 { "cart".to_owned() } else { format!("p{}", level - 1) };
        texts.insert(format!("prefabs/p{level}.toml"), holding(&inner, copies));
    }
    project_of(&texts)
}

#[test]
fn the_sample_has_no_problem_and_knows_what_uses_what() {
    let project = sample_with_prefabs();
    assert_clean(&project);
    assert_eq!(users(&project, &Kind::Prefab.named("stall")), ["yard"]);
    assert_eq!(users(&project, &Kind::Theme.named("blue")), ["cart"]);
    assert_eq!(users(&project, &Kind::Tile.named("runner")), ["sled"]);
    assert!(users(&project, &Kind::Prefab.named("cart")).contains(&"stall".to_owned()));
    assert!(users(&project, &Kind::Tile.named("flower")).contains(&"cleared".to_owned()));
}

#[test]
fn a_rename_is_followed_everywhere_keeps_comments_and_is_undone() {
    let subjects = [
        Kind::Prefab.named("cart"),
        Kind::Theme.named("blue"),
        Kind::Tile.named("barrel"),
        Kind::Tile.named("cart_back"),
    ];
    for subject in subjects {
        let mut project = sample_with_prefabs();
        let before = texts(&project);
        let old_map = project.location("market").unwrap().generate(Seed(4)).unwrap();
        let old_users = project.users(&subject);
        apply(&mut project, rename(subject.clone(), "other"));
        assert_clean(&project);
        assert_eq!(project.users(&subject.kind.named("other")), old_users);
        assert_mentions(project.text("prefabs/stall.toml").unwrap(), "# always this one");
        // A map from before still finds the art of its repainted tiles.
        let refreshed = project.catalogue().refresh(&old_map).unwrap();
        assert_eq!(refreshed.groups().len(), old_map.groups().len());
        for &(place, _) in refreshed.groups().iter().flat_map(|group| &group.parts) {
            assert!(refreshed.group_at(place).is_some());
            assert!(project.catalogue().art(&refreshed.tile(place).unwrap().name).is_some());
        }
        project.undo();
        assert_eq!(texts(&project), before);
    }
}

#[test]
fn what_is_deleted_is_missed_on_its_line_and_maps_are_still_made() {
    let cases =
        [(Kind::Prefab.named("cart"), "prefabs/stall.toml:13"), (Kind::Theme.named("cleared"), "sections/yard.toml:3")];
    for (subject, line) in cases {
        let mut project = sample_with_prefabs();
        apply(&mut project, Edit::Delete(subject.clone()));
        assert_mentions(&problem(&project, &format!("`{}`", subject.name)).to_string(), line);
        assert!(project.catalogue().section_map("yard", Seed(0)).is_ok());
        project.undo();
        assert_clean(&project);
    }
}

#[test]
fn every_copy_follows_a_prefab_that_another_program_changes() {
    let folder = TempDir::new().unwrap();
    sample_with_prefabs().save_as(folder.path()).unwrap();
    let mut project = Project::open(folder.path()).unwrap();
    let first = |project: &Project| {
        let map = project.catalogue().section_map("yard", Seed(0)).unwrap();
        map.tile(place(0, 0, 0, Slot::Object)).map(|tile| tile.name.clone())
    };
    assert!(first(&project).unwrap().starts_with("cart_front"));
    retype(&folder, "prefabs/cart.toml", "\nfb\n", "\nbf\n");
    project.reload().unwrap();
    assert!(first(&project).unwrap().starts_with("cart_back"));
    fs::remove_file(folder.path().join("prefabs/cart.toml")).unwrap();
    project.reload().unwrap();
    assert_eq!(first(&project), None);
}

#[test]
fn a_prefab_that_holds_itself_is_refused_on_its_line() {
    let project = prefabs_with(&[("prefabs/egg.toml", &holding("hen", 1)), ("prefabs/hen.toml", &holding("egg", 1))]);
    assert_mentions(&problem(&project, "`egg` holds `hen` holds `egg`").to_string(), "prefabs/egg.toml:3");
    assert_eq!(project.catalogue().prefab_map("egg", Seed(0)).unwrap().parts().count(), 0);
}

#[test]
fn a_prefab_that_sticks_out_is_refused_on_its_line_unless_it_is_turned_to_fit() {
    let lot = |turn: u8| format!("size = [4, 4]\n[[place]]\nany = 'cart'\nat = [3, 0, 0]\nturn = {turn}\n");
    assert_clean(&prefabs_with(&[("sections/lot.toml", &lot(1))]));
    let mut project = prefabs_with(&[("sections/lot.toml", &lot(0))]);
    let problem = problem(&project, "`cart` sticks out");
    assert_mentions(&problem.to_string(), "sections/lot.toml:4");
    apply(&mut project, problem.fix.unwrap().edit);
    assert_clean(&project);
}

#[test]
fn prefabs_past_the_limits_are_refused_without_being_laid() {
    assert_clean(&nested(15, 1));
    assert_mentions(&problem(&nested(40, 1), "nest at most 16 deep").to_string(), "prefabs/p");
    // These would come to 100 to the 12th carts.
    let project = nested(12, 100);
    let found = project.catalogue().problems().iter().find(|problem| problem.message.contains("more than 1000000"));
    assert_mentions(&found.unwrap().to_string(), "prefabs/p");
}

#[test]
fn the_check_tries_every_alternative_theme_and_absence() {
    let roof = "[legend]\nr = 'deck'\n[[level]]\n[[level]]\nfloor = 'r'\n";
    let wall = |tile: &str| format!("size = [1, 1]\n[legend]\nw = '{tile}'\n[[level]]\nnorth = 'w'\n");
    let with_row = |top: &str, row: &str| {
        prefabs_with(&[
            ("prefabs/pier.toml", &wall("brick")),
            ("prefabs/pillar.toml", &wall("window")),
            ("prefabs/screen.toml", &wall("paper")),
            ("prefabs/legs.toml", "size = [1, 1]\n[[place]]\nany = 'pier'\nat = [0, 0]\nchance = 50"),
            ("tiles/paper.toml", "[tile.paper]\nslot = 'north'\nshape = 'wall'\n"),
            ("rules/more.toml", "[theme.flimsy]\nid = 9\nswap = { brick = 'paper' }\n"),
            ("sections/porch.toml", &format!("size = [1, 1]\n{top}\n{roof}[[place]]\nat = [0, 0]\n{row}\n")),
        ])
    };
    assert_clean(&with_row("themes = ['as_drawn', 'blue']", "any = ['pier', 'pillar']"));
    let mut in_location = with_row("", "any = 'pier'");
    let location = Kind::Location.named("market");
    apply(&mut in_location, set(location.clone(), "overlay", "[{ section = 'porch', on = 'field' }]"));
    assert_clean(&in_location);
    apply(&mut in_location, set(location, "themes", "['as_drawn', 'flimsy']"));
    assert_mentions(&problem(&in_location, "in the theme `flimsy` of `market`").message, "has nothing to hold it up");
    let cases = [
        ("", "any = ['pier', 'pillar', 'screen']", "with `screen`"),
        ("", "any = 'legs'", "without what is optional in its prefabs"),
        ("", "any = 'pier'\nthemes = ['as_drawn', 'flimsy']", "with `pier` in the theme `flimsy`"),
        ("", "any = 'pier'\nchance = 99", "without the optional `pier`"),
        ("themes = ['as_drawn', 'blue', 'flimsy']", "any = 'pier'", "in the theme `flimsy`"),
    ];
    for (top, row, words) in cases {
        assert_mentions(&problem(&with_row(top, row), "has nothing to hold it up").message, words);
    }
}

#[test]
fn a_swap_between_slots_or_to_a_bad_colour_is_a_problem_on_its_line() {
    let cases =
        [("swap = { barrel = 'brick' }", "cannot take the place of"), ("paints = { red = '#12' }", "not a colour")];
    for (row, words) in cases {
        let project = prefabs_with(&[("rules/more.toml", &format!("[theme.odd]\nid = 9\n{row}\n"))]);
        assert_mentions(&problem(&project, words).to_string(), "rules/more.toml:3");
    }
}

#[test]
fn a_theme_or_a_placement_that_can_change_no_map_is_a_warning_that_its_fix_mends() {
    let cases = [
        (set(Kind::Prefab.named("sled"), "themes", "['as_drawn', 'blue']"), "`blue` changes nothing"),
        (set(Kind::Section.named("yard"), "place.1.chance", "0"), "never appears"),
    ];
    for (edit, words) in cases {
        let mut project = sample_with_prefabs();
        apply(&mut project, edit);
        let fix = problem(&project, words).fix.unwrap();
        apply(&mut project, fix.edit);
        assert_clean(&project);
    }
}

#[test]
fn a_scattered_or_whole_prefab_has_a_lower_limit() {
    let mut project = nested(4, 8);
    apply(&mut project, set(Kind::Location.named("meadow"), "scatter.0.tiles", "'p4'"));
    assert_mentions(&project.location("meadow").unwrap_err().to_string(), "2000 parts");

    let mut project = nested(5, 8);
    apply(&mut project, Edit::set(Kind::Prefab.named("p4"), "whole", true));
    assert_mentions(&problem(&project, "at most 4096 parts").to_string(), "prefabs/p5.toml");
}

#[test]
fn a_placement_that_is_moved_keeps_its_comments() {
    let mut project = sample_with_prefabs();
    let mut yard = section(&project, "yard");
    for placement in &mut yard.placed {
        placement.at.y = 1;
    }
    let changed = changes(&mut project, Edit::Section(yard.into()));
    assert_eq!(changed, ["-at = [0, 0, 0]", "-at = [3, 2, 0]", "+at = [0, 1, 0]", "+at = [3, 1, 0]"]);
}

#[test]
fn a_prefab_that_cannot_be_read_stops_a_project_that_places_any() {
    assert!(prefabs_with(&[("prefabs/notes.toml", "idea = 1")]).sound_catalogue().is_err());
}

#[test]
fn fragments_and_damaged_stages_are_pieces() {
    let project = sample_with_prefabs();
    let is_piece =
        ["cart_front", "cart_wreck", "cracked", "brick", "runner"].map(|tile| project.catalogue().is_piece(tile));
    assert_eq!(is_piece, [true, true, true, false, false]);
}

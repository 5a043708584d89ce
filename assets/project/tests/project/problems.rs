//! Each kind of problem: where it is reported, and that its fix mends it.

use loftworks_assets::{Edit, Kind, Problem, Project, Severity};
use loftworks_voxel::{Cell, Shape};

use crate::sample::*;

const RULES: &str = "rules/all.toml";

/// The first problem that says some words.
#[track_caller]
fn problem(project: &Project, words: &str) -> Problem {
    let all = project.catalogue().check();
    let found = all.iter().find(|problem| problem.message.contains(words));
    found.unwrap_or_else(|| panic!("nothing says `{words}` among {all:#?}")).clone()
}

/// Applies the fix of the problem that says some words, which must leave no other.
#[track_caller]
fn mend(project: &mut Project, words: &str) -> Problem {
    let problem = problem(project, words);
    apply(project, problem.fix.clone().unwrap_or_else(|| panic!("no fix for {problem}")).edit);
    assert_clean(project);
    problem
}

#[test]
fn the_bundled_project_has_no_problem() {
    assert_clean(&Project::bundled());
}

#[test]
fn a_mistyped_name_is_found_on_its_line_and_its_fix_restores_the_file() {
    let cases = [
        (WALLS, "shape = \"post\"", "shape = \"psot\"", Kind::Tile.named("barrel")),
        (WALLS, "material = \"stone\"", "material = \"stoen\"", Kind::Tile.named("brick")),
        (WALLS, "destroyed = \"rubble\"", "destroyed = \"ruble\"", Kind::Tile.named("cracked")),
        (WALLS, "opens = \"doorway\"", "opens = \"doorwy\"", Kind::Tile.named("door")),
        (WALLS, "damage_type = \"fire\"", "damage_type = \"fier\"", Kind::Tile.named("barrel")),
        (WALLS, "use sill", "use sil", Kind::Tile.named("window")),
        (GROUND, "[\"moss\"]", "[\"mos\"]", Kind::Tile.named("grass")),
        (HUT, "w = \"window\"", "w = \"widow\"", Kind::Section.named("hut")),
        (HUT, "ground = \"grass\"", "ground = \"Grass\"", Kind::Section.named("hut")),
        (MEADOW, "section = \"hut\"", "section = \"hutt\"", Kind::Location.named("meadow")),
        (MEADOW, "\"building\"", "\"bilding\"", Kind::Location.named("meadow")),
        (MEADOW, "\"flower\"", "\"flour\"", Kind::Location.named("meadow")),
        (RULES, "fire = 120", "fier = 120", Kind::Material.named("stone")),
        (RULES, "damage_type = \"bullet\"", "damage_type = \"bulet\"", Kind::Weapon.named("rifle")),
        (RULES, "[\"rifle\"]", "[\"riffle\"]", Kind::Unit.named("guard")),
        (RULES, "art = \"chest\"", "art = \"chets\"", Kind::Item.named("gold")),
        (RULES, "defenders = \"watch\"", "defenders = \"wach\"", Kind::Mission.named("raid")),
        ("shots/hut.toml", "section = \"hut\"", "section = \"huts\"", Kind::Shot.named("through_the_windows")),
    ];
    for (file, old, new, subject) in cases {
        let mut project = sample_with(file, old, new);
        let found = mend(&mut project, "did you mean");
        assert_eq!((found.severity, &*found.file, found.subject), (Severity::Error, file, Some(subject)));
        assert_mentions(&found.excerpt, new);
        assert_eq!(texts(&project), texts(&sample()));
    }
}

#[test]
fn a_tile_is_never_offered_itself_in_place_of_what_is_missing() {
    let found = problem(&sample_with(WALLS, "destroyed = \"cracked\"", "destroyed = \"brick_2\""), "brick_2");
    assert!(!found.message.contains("did you mean `brick`") && found.fix.is_none(), "{found}");
}

#[test]
fn a_file_that_cannot_be_read_is_one_problem_on_the_right_line() {
    let cases = [
        (WALLS, "height = 3", "heigth = 3", "did you mean `height`"),
        (WALLS, "slot = \"object\"", "slot = \"objekt\"", "did you mean `object`"),
        (WALLS, "cut box 4..12", "cut box 12..4", "empty"),
        ("shapes/basic.toml", "#..# #..# #..# #..#", "#..# #..# #..#", "12 voxels"),
        ("art/things.toml", "\"#b3a48f\"", "\"#b3a4\"", "#b3a4"),
        (RULES, "power = 40", "power = \"40\"", "expected a whole number"),
        (RULES, "health = 40", "health = 0", "a whole number from 1 to 65535"),
        (RULES, "power = 40", "power =\u{a0}40", "U+00A0"),
        (HUT, "ground = \"grass\"", "ground = “grass”", "U+201C"),
        (MEADOW, "min = 1", "min = -1", "-1"),
    ];
    for (file, old, new, words) in cases {
        let all = sample_with(file, old, new).catalogue().check();
        assert_eq!(all.len(), 1, "{all:#?}");
        assert_mentions(&all[0].message, words);
        assert_mentions(&all[0].excerpt, new);
    }
}

#[test]
fn a_problem_in_a_grid_names_its_row() {
    for (old, new, words) in
        [(".dw.", ".dx.", "not in the legend"), (".dw.", ".dw", "3 symbols"), (".S..", ".X..", "not a marker")]
    {
        assert_eq!(problem(&sample_with(HUT, old, new), words).excerpt, new);
    }
}

#[test]
fn a_name_that_is_defined_twice_names_the_other_file() {
    let found = problem(&sample_with(WALLS, "[tile.rubble]", "[tile.deck]"), "already defined");
    assert_eq!(found.file, WALLS);
    assert_mentions(&found.message, GROUND);
}

#[test]
fn a_row_that_shares_an_id_gets_one_of_its_own() {
    let mut project = sample_with(RULES, "[damage_type.fire]\nid = 2", "[damage_type.fire]\nid = 1");
    mend(&mut project, "already has id 1");
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn a_number_past_its_limit_is_brought_back_to_it() {
    for (file, old, new, words) in [
        (GROUND, "span = 1", "span = 9", "span"),
        (WALLS, "height = 3", "height = 25", "height"),
        (WALLS, "radius = 2", "radius = 21", "radius"),
    ] {
        assert_eq!(mend(&mut sample_with(file, old, new), words).excerpt, new);
    }
}

#[test]
fn a_variant_in_another_slot_is_dropped() {
    let mut project = sample_with(GROUND, "[\"moss\"]", "[\"moss\", \"barrel\"]");
    mend(&mut project, "another slot");
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn a_recipe_that_uses_itself_is_an_error() {
    let project = sample_with(WALLS, "box 0..16 0..4 0..24 red", "use cracked");
    assert_eq!(problem(&project, "uses itself").subject, Some(Kind::Tile.named("brick")));
}

#[test]
fn a_looping_chain_is_ended() {
    let found = mend(&mut sample_with(WALLS, "destroyed = \"rubble\"", "destroyed = \"brick\""), "leads back");
    assert_eq!(found.severity, Severity::Warning);
}

#[test]
fn a_chain_that_can_never_start_is_given_health() {
    mend(&mut sample_with(WALLS, "health = 20\n", ""), "invulnerable");
}

#[test]
fn a_door_that_is_no_wall_stops_being_one() {
    mend(&mut sample_with(WALLS, "height = 3", "opens = \"barrel\""), "cannot be a door");
}

#[test]
fn art_that_disagrees_with_its_shape_gets_one_that_fits() {
    let mut project = sample_with(WALLS, "shape = \"wall\"\nhealth = 20", "shape = \"post\"\nhealth = 20");
    assert_mentions(&mend(&mut project, "disagrees").message, "the shape `wall` fits");
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn an_overhang_gets_the_least_span_that_holds_it() {
    let mut project = sample_with(HUT, "....\n.rr.\n.rr.", "rrr.\n.rr.\n.rr.");
    let found = mend(&mut project, "nothing to hold it up");
    assert_eq!((found.cell, &*found.excerpt), (Some(Cell::new(0, 0, 1)), "rrr."));
    assert_eq!(project.catalogue().tile("deck").unwrap().span, 2);
}

#[test]
fn a_part_that_no_span_would_hold_is_removed() {
    let extra = ".rr.\n....\n'''\n\n[[level]]\n\n[[level]]\nfloor = '''\nr...\n....\n....\n....\n'''";
    let mut project = sample_with(HUT, ".rr.\n....\n'''", extra);
    mend(&mut project, "nothing to hold it up");
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn a_gap_in_a_wall_is_a_leak_until_it_is_marked_as_meant() {
    let mut project = sample();
    let holed = project.catalogue().shape("wall").unwrap() & !Shape::from_bits(1 << 18);
    apply(&mut project, Edit::OwnShape { tile: "brick".into(), shape: holed });
    assert_eq!(mend(&mut project, "lets shots through").subject, Some(Kind::Section.named("hut")));
}

#[test]
fn a_tile_in_the_wrong_slot_is_removed() {
    let found = mend(&mut sample_with(HUT, "...?", "r..?"), "another slot");
    assert_eq!(found.cell, Some(Cell::new(0, 3, 0)));
    let found = mend(&mut sample_with("sections/field.toml", "\"grass\"", "\"rubble\""), "another slot");
    assert_eq!(found.excerpt, "ground = \"rubble\"");
}

#[test]
fn a_marker_that_cannot_be_stood_on_or_reached_is_removed() {
    let mut in_the_air =
        sample_with(HUT, "# The roof.\n[[level]]", "[[level]]\nmarker = '''\nO...\n....\n....\n....\n'''");
    assert_eq!(mend(&mut in_the_air, "can stand on").cell, Some(Cell::new(0, 0, 1)));
    let mut walled_in = sample_with(HUT, ".dw.", ".#w.");
    assert_eq!(mend(&mut walled_in, "can walk to").excerpt, ".S..");
}

#[test]
fn a_table_that_cannot_fill_its_map_is_an_error() {
    let found = problem(&sample_with(MEADOW, "weight = 3", "max = 3"), "no map of this size");
    assert_eq!((found.severity, found.subject), (Severity::Error, Some(Kind::Location.named("meadow"))));
}

#[test]
fn a_row_that_can_never_appear_is_removed() {
    let mut project = sample();
    apply(&mut project, Edit::Create(Kind::Section.named("castle")));
    apply(&mut project, set(Kind::Section.named("castle"), "size", "[20, 20]"));
    apply(&mut project, set(Kind::Location.named("meadow"), "table.2", "{ section = 'castle' }"));
    assert_eq!(mend(&mut project, "castle").severity, Severity::Warning);
    assert_eq!(project.text(MEADOW), sample().text(MEADOW));
}

#[test]
fn every_misspelt_key_and_value_in_a_file_is_reported_at_once_and_nothing_else() {
    let tiles = "[tile.a]\nslot = 'floor'\nshape = 'floor'\nhelth = 3\n\
                 [tile.b]\nslot = 'flor'\nshap = 'floor'\nexplosive = { power = -1, radius = 1, damage_type = 'fire' }\n\
                 [tile.c]\nslot = 'floor'\n";
    let location = "modul = 4\nsize = [8, 'x']\n[[table]]\nsektion = 'a'\n[[table]]\nsection = 'a'\nmax = -1\n";
    for (file, text, lines) in
        [("tiles/a.toml", tiles, &[4, 6, 7, 8][..]), ("locations/a.toml", location, &[1, 2, 4, 7])]
    {
        let problems = loftworks_assets::Project::from_texts([(file, text)]).catalogue().check();
        assert_eq!(problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), lines, "{problems:#?}");
    }
}

#[test]
fn a_row_that_fits_only_when_turned_is_let_turn_and_not_removed() {
    let mut project = prefabs_with(&[
        ("sections/barn.toml", "size = [4, 12]\nground = 'grass'"),
        ("locations/strip.toml", "module = 4\nsize = [16, 8]\ntable = [{ section = 'field' }, { section = 'barn' }]"),
    ]);
    let strip = Kind::Location.named("strip");
    assert_eq!(mend(&mut project, "can never appear").fix.unwrap().label, "Let it turn");
    assert!(project.catalogue().written_location("strip").unwrap().table[1].rotate);

    apply(&mut project, set(strip.clone(), "table.1.rotate", "false"));
    apply(&mut project, set(strip, "size", "[8, 8]"));
    assert_eq!(mend(&mut project, "can never appear").fix.unwrap().label, "Remove the row");
}

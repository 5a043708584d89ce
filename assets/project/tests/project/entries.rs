//! Setting fields, and adding, copying, replacing and removing entries.

use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Seed, Shape};

use crate::sample::*;

#[test]
fn setting_a_field_changes_its_line_alone_and_keeps_its_comment() {
    let mut project = sample();
    assert_eq!(
        changes(&mut project, Edit::set(Kind::Tile.named("brick"), "health", 55)),
        ["-health = 40   # two rifle rounds", "+health = 55   # two rifle rounds"]
    );
    assert_eq!(health(&project, "brick"), Some(55));
}

#[test]
fn setting_a_field_to_what_it_is_changes_nothing() {
    for (old, new, path, same) in [
        ("health = 10", "health = 1_0", "health", "10"),
        ("health = 10", "health = 10\nspin = true", "spin", "true"),
        ("health = 10", "health = 10\ntags = [\n  'a', # first\n  'b',\n]", "tags", r#"["a", "b"]"#),
    ] {
        let mut project = sample_with(WALLS, old, new);
        apply(&mut project, set(Kind::Tile.named("barrel"), path, same));
        assert_eq!((project.has_unsaved_changes(), project.undo_label()), (false, None), "{new}");
    }
}

#[test]
fn a_table_that_is_set_whole_keeps_its_order_and_the_spelling_of_what_stays() {
    let mut project = sample_with(MEADOW, "min = 1", "bias = { strength = +50, field = 'damp' }");
    let edit = set(Kind::Location.named("meadow"), "table.1.bias", r#"{ field = "damp", strength = 50 }"#);
    assert_eq!(changes(&mut project, edit), [""; 0]);
}

#[test]
fn a_list_keeps_its_layout_and_each_comment_with_its_item() {
    const TALL: &str = "[\n  'a', # first\n  # Next:\n  'b', # second\n]";
    let cases = [
        (TALL, "tags", "['a', 'c']", "[\n  'a', # first\n  # Next:\n  \"c\", # second\n]"),
        (TALL, "tags", "['b']", "[\n  # Next:\n  'b', # second\n]"),
        (TALL, "tags", "['a', 'c', 'b']", "[\n  'a', # first\n  \"c\",\n  # Next:\n  'b', # second\n]"),
        (TALL, "tags.1", "", "[\n  'a', # first\n]"),
        (TALL, "tags.2", "'c'", "[\n  'a', # first\n  # Next:\n  'b', # second\n  \"c\",\n]"),
        ("[\n  'a' # only\n]", "tags.1", "'b'", "[\n  'a', # only\n  \"b\"\n]"),
        ("['a', 'b']", "tags.0", "", "['b']"),
        ("['a', 'b']", "tags.1", "", "['a']"),
        ("[ 'a' ]", "tags", "['b', 'a']", "[ \"b\", 'a' ]"),
        ("[]", "tags", "['a', 'b']", "[\"a\", \"b\"]"),
    ];
    let with_tags = |list: &str| sample_with(WALLS, "health = 10", &format!("tags = {list}"));
    for (before, path, text, after) in cases {
        let mut project = with_tags(before);
        apply(&mut project, set(Kind::Tile.named("barrel"), path, text));
        assert_eq!(
            project.text(WALLS).unwrap().split("tags = ").nth(1),
            with_tags(after).text(WALLS).unwrap().split("tags = ").nth(1)
        );
    }
}

#[test]
fn a_list_of_tables_that_grows_long_gets_a_line_for_each() {
    let mut project = sample();
    let mut lines = Vec::new();
    for index in 0..4 {
        let goal = format!("{{ name = 'goal {index}', when = [{{ round = 3 }}] }}");
        apply(&mut project, set(Kind::Mission.named("raid"), &format!("goal.{index}"), &goal));
        lines.push(project.text("rules/all.toml").unwrap().lines().filter(|line| line.contains("round = 3")).count());
    }
    assert_eq!(lines, [1, 1, 3, 4]);
    assert_mentions(project.text("rules/all.toml").unwrap(), "goal = [\n    { name = \"goal 0\", when");
}

#[test]
fn a_long_line_of_tables_that_an_edit_does_not_change_stays_as_it_was_typed() {
    let goals = ["{ name = 'last out', when = [{ round = 3 }] }"; 4].join(", ");
    let mut project = sample_with("rules/all.toml", "turn_limit = 10", &format!("goal = [{goals}]"));
    apply(&mut project, set(Kind::Mission.named("raid"), "goal.0.name", "'last out'"));
    assert!(!project.has_unsaved_changes());
}

#[test]
fn a_list_in_any_layout_holds_what_it_is_set_to() {
    let mut dice = Seed(1).dice("lists");
    for layout in ["[]", "[ # none\n]", "['a', 'b', # two\n 'c' # three\n]", "[\n 'a'\n , 'b' ,\n\n 'c', ]"] {
        let mut project = sample_with(WALLS, "health = 10", &format!("tags = {layout}"));
        let barrel = Kind::Tile.named("barrel");
        for round in 0..60 {
            let tags: Vec<&str> = (0..dice.below(5)).map(|_| *dice.pick(&["a", "b", "c"]).unwrap()).collect();
            apply(&mut project, Edit::set(barrel.clone(), "tags", tags.clone()));
            assert_eq!(project.catalogue().tags("barrel"), tags);
            if round % 2 == 0 {
                project.undo();
            }
        }
    }
}

#[test]
fn paths_reach_into_tables_and_lists_however_they_are_written() {
    let barrel = Kind::Tile.named("barrel");
    let meadow = Kind::Location.named("meadow");
    let cases: [(Edit, &[&str]); 9] = [
        (set(barrel.clone(), "explosive.radius", "3"), &["-radius = 2", "+radius = 3"]),
        (set(barrel, "tags.0", "'fuel'"), &["+tags = [\"fuel\"]"]),
        (set(meadow.clone(), "table.1.rotate", ""), &["-rotate = true"]),
        (set(meadow.clone(), "table.2", "{ section = 'hut' }"), &["+[[table]]", "+section = \"hut\""]),
        (set(meadow.clone(), "limit.0", "{ tag = 'open' }"), &["+[[limit]]", "+tag = \"open\""]),
        (set(meadow.clone(), "border.north", "'field'"), &["+border = { north = \"field\" }"]),
        (
            set(meadow.clone(), "scatter.0.tiles.1", "'moss'"),
            &["-tiles = \"flower\"", "+tiles = [\"flower\", \"moss\"]"],
        ),
        (set(meadow.clone(), "field.damp.scale", "9"), &["-scale = 8", "+scale = 9"]),
        (set(meadow, "deployment.distance", ""), &[]),
    ];
    for (edit, expected) in cases {
        let mut project = sample();
        assert_eq!(changes(&mut project, edit), expected);
        assert_clean(&project);
    }
}

#[test]
fn a_noise_field_may_be_named_by_a_number() {
    let mut project = sample();
    let plain = Kind::Location.named("plain");
    apply(&mut project, Edit::Create(plain.clone()));
    apply(&mut project, set(plain, "field.1", "{ scale = 5 }"));
    assert_eq!(project.catalogue().written_location("plain").unwrap().fields["1"].scale, 5);
}

#[test]
fn removing_a_row_takes_its_own_comment_and_no_other() {
    let mut project = sample();
    assert_eq!(
        changes(&mut project, set(Kind::Location.named("meadow"), "table.0", "")),
        ["-section = \"field\"", "-weight = 3   # mostly empty", "-[[table]]"]
    );
}

#[test]
fn a_command_that_is_moved_or_pushed_down_keeps_its_comments() {
    let rows = [
        "# First.\n[[script]]\ntype = 'add_block'   # a\n\n[[script.vertical_levels]]\ntype = 'ground'\n",
        "# Second.\n[[script]]\ntype = 'add_block'\nchance = 50   # b\n",
        "# Third.\n[[script]]\ntype = 'fill_area'\n",
    ];
    let file =
        |rows: &[&str]| format!("module = 4\nsize = [8, 8]\n\n{}\n[[table]]\nsection = 'field'\n", rows.join("\n"));
    let path = "locations/scripted.toml";
    let mut project = prefabs_with(&[(path, &file(&rows))]);
    let moved = project.plan_moved_command("scripted", 0, 2).unwrap();
    apply(&mut project, moved);
    assert_eq!(project.text(path).unwrap(), file(&[rows[1], rows[2], rows[0]]));

    let command = toml::Table::from_iter([("type".to_owned(), "add_craft".into())]);
    let added = project.plan_added_command("scripted", 0, command).unwrap();
    apply(&mut project, added);
    assert_eq!(project.text(path).unwrap(), file(&["[[script]]\ntype = \"add_craft\"\n", rows[1], rows[2], rows[0]]));
}

#[test]
fn removing_the_first_key_of_a_file_keeps_its_heading() {
    let mut project = sample_with(MEADOW, "module = 4", "weight = 2\nmodule = 4");
    assert_eq!(changes(&mut project, Edit::unset(Kind::Location.named("meadow"), "weight")), ["-weight = 2"]);
}

#[test]
fn an_edit_that_would_break_a_file_is_refused_with_the_reason() {
    let mut project = sample();
    let brick = Kind::Tile.named("brick");
    for (edit, reason) in [
        (set(brick.clone(), "helth", "1"), "did you mean `health`"),
        (set(brick.clone(), "health", "-1"), "-1"),
        (set(brick.clone(), "slot", ""), "slot"),
        (set(brick.clone(), "art", "'bx 0 0 0 red'"), "did you mean `box`"),
        (set(brick, "tags.3", "'far'"), "tags.3"),
        (set(Kind::Tile.named("brik"), "health", "1"), "did you mean `brick`"),
        (set(Kind::Section.named("hut"), "size", "[8, 8]"), "8 cells"),
    ] {
        assert_mentions(&refusal(&mut project, edit), reason);
    }
}

#[test]
fn a_new_entry_of_every_kind_has_no_error() {
    let mut project = sample();
    for &kind in Kind::ALL {
        let subject = kind.named(format!("new_{}", kind.noun().replace(' ', "_")));
        apply(&mut project, Edit::Create(subject.clone()));
        assert!(project.catalogue().has(&subject));
        assert_eq!(project.catalogue().problems(), [], "{subject}");
    }
}

#[test]
fn an_entry_of_every_kind_can_be_added_to_an_empty_project_and_removed_without_a_trace() {
    for &kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Tile) {
        let mut project = Project::empty();
        apply(&mut project, Edit::Create(kind.named("first")));
        apply(&mut project, Edit::Delete(kind.named("first")));
        assert_eq!(texts(&project), texts(&Project::empty()));
    }
}

#[test]
fn a_copy_of_every_entry_holds_the_same_but_for_its_id_and_old_names() {
    let original = sample();
    for (kind, name) in
        Kind::ALL.iter().flat_map(|&kind| original.catalogue().names(kind).map(move |name| (kind, name)))
    {
        let mut project = sample();
        apply(&mut project, Edit::Duplicate { subject: kind.named(name), name: "copy".into() });
        let [mut old, mut new] =
            [name, "copy"].map(|name| project.value(&kind.named(name)).unwrap().as_table().unwrap().clone());
        assert_eq!(Some(&old), original.value(&kind.named(name)).unwrap().as_table());
        assert!(!new.contains_key("was"));
        if kind == Kind::Unit {
            assert_eq!(new.remove("art"), Some(name.as_str().into()));
        }
        for entry in [&mut old, &mut new] {
            entry.retain(|key, _| key != "id" && key != "was");
        }
        assert_eq!(old, new);
        assert_clean(&project);
    }
}

#[test]
fn names_that_are_taken_or_unsafe_as_files_are_refused() {
    let mut project = sample();
    for name in ["", "a b", "../up", "a.b", "CON", "com1", &"x".repeat(101)] {
        assert_mentions(&refusal(&mut project, Edit::Create(Kind::Section.named(name))), "cannot be");
    }
    for taken in
        [Kind::Section.named("HUT"), Kind::Tile.named("sill"), Kind::Model.named("door"), Kind::Unit.named("guard")]
    {
        assert_mentions(&refusal(&mut project, Edit::Create(taken)), "already exists");
    }
    apply(&mut project, Edit::Create(Kind::Section.named("Hütte-2")));
    assert!(project.text("sections/Hütte-2.toml").is_some());
}

#[test]
fn deleting_an_entry_keeps_the_heading_of_its_file_and_the_references_to_it() {
    let mut project = sample();
    apply(&mut project, Edit::Delete(Kind::Tile.named("grass")));
    assert!(project.text(GROUND).unwrap().starts_with("# What is walked on.\n\n[tile.moss]"));
    assert_eq!(section(&project, "field").ground.as_deref(), Some("grass"));
    assert_eq!(project.users(&Kind::Tile.named("grass")).len(), 3);

    for name in ["moss", "deck", "flower"] {
        apply(&mut project, Edit::Delete(Kind::Tile.named(name)));
    }
    assert_eq!(project.text(GROUND), Some("# What is walked on.\n"));
}

#[test]
fn replacing_a_tile_can_be_kept_to_sections() {
    let replace = |within| Edit::Replace { subject: Kind::Tile.named("rubble"), with: "flower".into(), within };
    let mut narrow = sample();
    let mut wide = sample();
    assert_eq!(changes(&mut narrow, replace(Some(Kind::Section))).len(), 2);
    assert_eq!(narrow.catalogue().tile("cracked").unwrap().destroyed.as_deref(), Some("rubble"));
    apply(&mut wide, replace(None));
    assert!(wide.users(&Kind::Tile.named("rubble")).is_empty());
}

#[test]
fn a_stage_that_replaces_its_whole_tile_is_not_drawn_from_itself() {
    let mut project = sample();
    apply(&mut project, Edit::Replace { subject: Kind::Tile.named("brick"), with: "cracked".into(), within: None });
    assert_eq!(Vec::from_iter(project.users(&Kind::Tile.named("brick"))), [Kind::Tile.named("cracked")]);
    assert_clean(&project);
}

#[test]
fn a_shared_shape_changes_for_all_its_users_until_one_takes_its_own() {
    let mut project = sample();
    let shapes = |project: &Project| ["brick", "door"].map(|name| project.catalogue().tile(name).unwrap().shape);
    apply(&mut project, Edit::Shape { name: "wall".into(), shape: Shape::FULL });
    assert_eq!(shapes(&project), [Shape::FULL; 2]);
    assert_mentions(project.text("shapes/basic.toml").unwrap(), "# One voxel thick.\n[shape.wall]\nvoxels = '''\n####");

    apply(&mut project, Edit::OwnShape { tile: "door".into(), shape: Shape::layer(1) });
    assert_eq!(shapes(&project), [Shape::FULL, Shape::layer(1)]);
    assert_eq!(Vec::from_iter(project.catalogue().shape_users("wall")), ["brick", "cracked"]);

    apply(&mut project, Edit::OwnShape { tile: "window".into(), shape: Shape::FULL });
    assert_eq!(project.catalogue().shape_name("window").unwrap(), "window_2");
}

#[test]
fn each_of_many_edits_sees_those_before_it() {
    let mut project = sample();
    let edits = vec![
        Edit::Create(Kind::DamageType.named("acid")),
        Edit::Create(Kind::DamageType.named("frost")),
        rename(Kind::DamageType.named("acid"), "lye"),
        set(Kind::Material.named("stone"), "takes.lye", "300"),
    ];
    apply(&mut project, Edit::Many("add chemistry".into(), edits));
    assert_clean(&project);
    assert_eq!(project.undo_label(), Some("add chemistry"));
    project.undo();
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn if_one_of_many_edits_is_refused_all_are() {
    let edits = vec![
        rename(Kind::Section.named("hut"), "shed"),
        Edit::Delete(Kind::Tile.named("door")),
        Edit::set(Kind::Tile.named("door"), "health", 5),
    ];
    assert_mentions(&refusal(&mut sample(), Edit::Many("tidy".into(), edits)), "door");
}

#[test]
fn the_standard_rules_are_whole_and_never_overwrite_a_project_s_own() {
    let mut project = Project::empty();
    apply(&mut project, Edit::AddStandardRules);
    assert_clean(&project);
    assert_eq!(project.catalogue().rulebook(), Project::bundled().catalogue().rulebook());
    assert_mentions(&refusal(&mut sample(), Edit::AddStandardRules), "rules of its own");
}

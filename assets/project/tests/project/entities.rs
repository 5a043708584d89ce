//! A game's own data as it is typed: each mistake is a problem with its line, and a fix that mends it.

use loftworks_assets::Severity;

use crate::sample::*;

const TILES: &str = "tiles/camp.toml";
const CAMP: &str = "locations/camp.toml";

#[test]
fn the_sample_has_no_problem() {
    assert_clean(&sample_with_entities());
}

#[test]
fn each_mistake_is_one_problem_on_its_line_with_a_fix_that_mends_it() {
    let mistakes = [
        (POST, "radius = 7", "radius = \"6\"", "of the wrong type: this takes a whole number", "Use 6"),
        (POST, "radius = 7", "radius = \"wide\"", "of the wrong type", "Use the default"),
        (POST, "radius = 7", "radius = 6.5", "of the wrong type", "Use 7"),
        (POST, "radius = 7", "radius = 70", "out of range: this takes 1 to 9", "Use 9"),
        (POST, "radius = 7", "raduis = 7", "has no field `raduis`", "Use radius"),
        (POST, "radius = 7", "zzzzzzzz = 7", "has no field", "Remove it"),
        (POST, "kind = \"patrol\"", "kind = \"patorl\"", "no entity kind `patorl`", "Use patrol"),
        (POST, "kind = \"patrol\"", "kind = \"spawn\"", "is a marker", "Remove the entity"),
        (POST, "\"gate\", \"spare\"", "\"gate\", \"spar\"", "no entity in this file is called `spar`", "Use spare"),
        (POST, "\"gate\", \"spare\"", "\"gate\", \"lighthouse\"", "no entity in this file", "Remove the link"),
        (POST, "\"gate\", \"spare\"", "\"gate\", \"mains\"", "must lead to the kind `lamp`", "Remove the link"),
        (POST, "main_switch = \"mains\"", "main_switch = \"main\"", "no entity in this file", "Use mains"),
        (POST, "tier = \"rare\"", "tier = \"rar\"", "has no row `rar`", "Use rare"),
        (POST, "[\"rifle\"]", "[\"rifel\"]", "no weapon `rifel`", "Use rifle"),
        (POST, "[\"rifle\"]", "[\"trebuchet\"]", "no weapon `trebuchet`", "Remove it"),
        (POST, "at = [0, 1, 0]", "at = [2, 9, 0]", "lies outside these 4x4", "Remove the entity"),
        (POST, "at = [2, 1, 0]", "name = \"gate\"\nat = [2, 1, 0]", "called `gate` too", "Call it gate_2"),
        (POST, "at = [2, 1, 0]", "size = [1, 1]\nat = [2, 1, 0]", "`size` does nothing", "Remove it"),
        (POST, "loot = \"rare\"", "footstep = \"thud\"", "not for a section", "Remove it"),
        (TILES, "footstep =", "footstepp =", "no property `footstepp`", "Use footstep"),
        (TILES, "footstep =", "zzzzzzzz =", "no property", "Remove it"),
        (TILES, "footstep = \"creak\"", "footstep = 4", "of the wrong type", "Use \"4\""),
        (CAMP, "loot = \"rare\"", "main_switch = \"mains\"", "not for a location", "Remove it"),
        (GAME, "default = 3", "default = 30", "out of range", "Use 9"),
        (GAME, "icon = \"lamp\"", "icon = \"lamps\"", "no icon", "Use lamp"),
        (GAME, "colour = \"#ffd27f\"", "colour = \"gold\"", "not a colour", "Use the usual colour"),
        (GAME, "id = 2, name", "id = 1, name", "has the id 1 too", "Give it a free id"),
        (GAME, "table = \"loot_tier\"", "table = \"loot_teir\"", "no table `loot_teir`", "Use loot_tier"),
    ];
    for (file, old, new, words, fix) in mistakes {
        let mut project = entities_with(file, old, new);
        let problems = project.catalogue().check();
        let [problem] = &problems[..] else { panic!("{new} gave {problems:#?}") };
        let text = project.text(file).unwrap();
        let line = sample_with_entities().text(file).unwrap().split(old).next().unwrap().matches('\n').count() + 1;
        assert_eq!((problem.file.as_str(), problem.line), (file, line), "{new} in {text}");
        assert_mentions(&problem.message, words);
        let offered = problem.fix.clone().unwrap_or_else(|| panic!("{new} has no fix"));
        assert_eq!(offered.label, fix, "{new}");
        apply(&mut project, offered.edit);
        assert_clean(&project);
    }
}

#[test]
fn a_kind_that_is_like_no_other_can_be_added_by_its_fix() {
    let mut project = entities_with(POST, "[[place]]", "[[entity]]\nkind = \"trigger\"\nat = [0, 0]\n\n[[place]]");
    let fix = project.catalogue().problems()[0].fix.clone().unwrap();
    apply(&mut project, fix.edit);
    assert_clean(&project);
    assert_eq!(project.catalogue().data_types().kinds["trigger"].id, 6);
}

#[test]
fn one_entity_past_the_limit_of_a_section_is_a_warning() {
    let project = entities_with(
        POST,
        "kind = \"lamp\"\nname = \"spare\"",
        "kind = \"switch\"\nat = [3, 1]\n[[entity]]\nkind = \"lamp\"\nname = \"spare\"",
    );
    let [warning] = &project.catalogue().check()[..] else { panic!("{:?}", project.catalogue().check()) };
    assert_eq!(warning.severity, Severity::Warning);
    assert_mentions(&warning.message, "one `switch` too many");
    assert!(project.sound_catalogue().is_ok());
}

#[test]
fn a_file_with_too_many_entities_is_refused_before_it_is_read() {
    let project = entities_with(POST, "[[place]]", &"[[entity]]\nkind = 'lamp'\nat = [0, 0]\n".repeat(240_000));
    assert_mentions(&project.catalogue().problems()[0].message, "at most 8 MB");
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let mistakes = [
        (POST, ".>..", "..>.", "the facing at 2,2,0 has no marker"),
        (POST, ".>..", ".e..", "`e` is not a facing"),
        (POST, "size = [3, 2, 1]", "size = [3]", "a width, a depth"),
        (POST, "chance = 50", "chance = 150", "0 to 100"),
        (POST, "radius = 7", "radius = nan", "finite"),
        (POST, "\"south_east\"", "\"up\"", "south_east"),
        (GAME, "type = \"float\"", "type = \"vector\"", "float"),
        (GAME, "type = \"float\"", "type = \"float\", id = 4", "only a property takes `id`"),
        (GAME, "id = 3\ntype", "type", "`id`"),
    ];
    for (file, old, new, words) in mistakes {
        let project = entities_with(file, old, new);
        let problem = project.catalogue().problems().iter().find(|problem| problem.file == file).expect(new);
        assert_mentions(&problem.message, words);
    }
}

#[test]
fn an_earlier_name_still_leads_to_its_row() {
    let project = entities_with(POST, "tier = \"rare\"", "tier = \"scarce\"");
    assert_clean(&project);
    assert_eq!(section(&project, "post").entities, section(&sample_with_entities(), "post").entities);
}

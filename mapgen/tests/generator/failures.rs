//! What is said when there is no map.

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures::*;

fn failure(sections: &[&str], modules: [i32; 2], rest: &str) -> Failure {
    *generator(&kit(sections), modules, rest).generate(Seed(5)).unwrap_err()
}

#[track_caller]
fn impossible(sections: &[&str], modules: [i32; 2], rest: &str, words: &[&str]) {
    let text = failure(sections, modules, rest).to_string();
    assert!(
        text.starts_with("impossible") && text.contains("seed 5") && words.iter().all(|word| text.contains(word)),
        "{text}"
    );
}

#[test]
fn counts_that_cannot_work_are_named() {
    impossible(&["a"], [4, 4], "table = [{ section = 'a', max = 15 }]", &["16 modules", "`a` may be used 15 times"]);
    impossible(
        &["a 2x2", "b"],
        [4, 4],
        "table = [{ section = 'a', min = 4 }, { section = 'b', min = 1 }]",
        &["needs 17", "`b` must be used once"],
    );
    let tagged = ["a 1x1 - - - - house", "b 1x1 - - - - house"];
    impossible(
        &tagged,
        [30, 30],
        "limit = [{ tag = 'house', max = 899 }]\ntable = [{ section = 'a' }, { section = 'b' }]",
        &["`house` may be used 899"],
    );
    impossible(
        &tagged,
        [2, 2],
        "limit = [{ tag = 'house', max = 1 }]\ntable = [{ section = 'a', min = 1 }, { section = 'b', min = 1 }]",
        &["`house` must be used 2 times"],
    );
}

#[test]
fn sizes_that_cannot_work_are_named() {
    impossible(&["a 2x2"], [31, 30], "table = [{ section = 'a' }]", &["`a`", "width of 31"]);
    impossible(&["a 2x1"], [15, 15], "table = [{ section = 'a', rotate = true }]", &["`a`", "area of 225"]);
    impossible(
        &["a 5x1", "b"],
        [4, 9],
        "table = [{ section = 'a', min = 1 }, { section = 'b' }]",
        &["`a` is larger than the map"],
    );
    impossible(&["a 3x3", "b"], [5, 5], "table = [{ section = 'a', min = 2 }, { section = 'b' }]", &["`a`"]);
    impossible(
        &["a 2x2", "b"],
        [9, 9],
        "table = [{ section = 'a', min = 17 }, { section = 'b' }]",
        &["`a` must be used 17 times"],
    );
}

#[test]
fn edges_that_cannot_work_are_named() {
    let table = "table = [{ section = 'a', min = 1 }, { section = 'b', min = 1 }]";
    impossible(&["a 1x1 sand sand sand sand", "b 1x1 rock rock rock rock"], [12, 12], table, &["`a`", "`b`", "`rock`"]);
    impossible(&["a 1x1 up - down -"], [20, 20], "table = [{ section = 'a' }]", &["`a`", "`down`"]);
    let pier = ["pier 1x1 water water water water", "land 1x1 land land land land"];
    impossible(
        &pier,
        [40, 40],
        "table = [{ section = 'pier', min = 1, max = 3, rotate = true }, { section = 'land' }]",
        &["`pier`", "`water`"],
    );
}

#[test]
fn forbidden_pairs_that_cannot_work_are_named() {
    let rest = |pair: &str, a: &str, b: &str| {
        format!("never_adjacent = [{pair}]\ntable = [{{ section = 'a'{a} }}, {{ section = 'b'{b} }}]")
    };
    impossible(&["a", "b"], [20, 20], &rest("['a', 'b']", ", min = 1", ", min = 1"), &["`a` may not touch `b`"]);
    impossible(&["a", "b"], [10, 10], &rest("['a', 'a']", ", min = 51", ""), &["`a` may not touch `a`", "only 50"]);
    impossible(
        &["a", "b"],
        [10, 10],
        &rest("['a', 'a']", "", ", max = 49"),
        &["`a` may not touch `a`", "`b` may be used 49"],
    );
    impossible(
        &["a"],
        [50, 50],
        "never_adjacent = [['a', 'a']]\ntable = [{ section = 'a' }]",
        &["`a` may not touch `a`"],
    );
}

#[test]
fn other_rules_that_cannot_work_are_named() {
    let table = "table = [{ section = 'a', min = 1 }, { section = 'b', max = 0 }, { section = 'c', min = 1 }]";
    impossible(&["a", "b", "c"], [6, 6], &format!("requires = [['a', 'b']]\n{table}"), &["must also have `b`"]);
    impossible(&["a", "b", "c"], [6, 6], &format!("not_both = [['a', 'c']]\n{table}"), &["both `a` and `c`"]);
    impossible(&["a", "b", "c"], [6, 6], &format!("always_adjacent = [['a', 'b']]\n{table}"), &["must touch some `b`"]);
    impossible(
        &["a", "b"],
        [2, 2],
        "table = [{ section = 'a', min = 1, region = 'centre' }, { section = 'b' }]",
        &["`a` is kept to the centre"],
    );
    impossible(
        &["a"],
        [2, 2],
        "deployment = { landing = 2, spawns = 2 }\ntable = [{ section = 'a' }]",
        &["landing markers"],
    );
    impossible(&["a 1x1 x y y y"], [2, 2], "border.north = 'y'\ntable = [{ section = 'a' }]", &["north border"]);
    impossible(&["a"], [3, 3], "table = [{ section = 'a', region = 'border' }]", &["`a` is kept to the border"]);
}

#[test]
fn a_failure_gives_the_cell_and_the_section_that_fixes_it() {
    let sections = ["field 1x1 f f f f", "road 1x1 road f road f", "river 1x1 f water f water"];
    let rest = "line = [{ label = 'water', from = 'west' }, { label = 'road', from = 'north' }]
        [[table]]\nsection = 'field'\n[[table]]\nsection = 'road'\n[[table]]\nsection = 'river'\n";
    let failure = failure(&sections, [4, 4], rest);
    assert!(failure.at.is_some() && failure.conflicts.contains(&Conflict::Line { label: "road".into() }), "{failure}");

    let bridge = format!("bridge 1x1 {}", failure.wanted.unwrap().map(|label| label.unwrap_or("-".into())).join(" "));
    assert_eq!(bridge, "bridge 1x1 road water road water");
    let maps =
        maps(&kit(&[&sections[..], &[&bridge]].concat()), [4, 4], &format!("{rest}[[table]]\nsection = 'bridge'"), 5);
    assert!(maps.iter().all(|map| count(map, "bridge") == 1));
}

#[test]
fn a_hard_table_that_cannot_be_disproved_is_given_up_on() {
    // Straight pieces of four never tile an 18x18 grid, but only a colouring argument shows it.
    let failure = failure(&["plank 4x1"], [18, 18], "table = [{ section = 'plank', rotate = true }]");
    assert_eq!(failure.verdict, Verdict::GaveUp);
    assert!(failure.to_string().contains("`plank`") && !failure.partial.is_empty(), "{failure}");
}

#[test]
fn generation_can_be_cancelled() {
    let request = Request::new(Seed(1));
    request.cancel.cancel();
    let generator = generator(&kit(&["a"]), [9, 9], "table = [{ section = 'a' }]");
    assert_eq!(generator.run(&request).unwrap_err().verdict, Verdict::Cancelled);
    assert_eq!(generator.survey(&request, 1_000, || ()).seeds, 0);
}

#[test]
fn impossible_sizes_and_pins_are_refused() {
    let generator =
        generator(&kit(&["a", "b 2x1"]), [3, 3], "table = [{ section = 'a', max = 8 }, { section = 'b', max = 1 }]");
    let refusal = |size, pins: &[(&str, [i32; 2])]| {
        let mut request = Request::new(Seed(1)).sized(Some(size));
        request.pins = pins.iter().map(|&(section, at)| Placement::new(section, at, Orient::IDENTITY)).collect();
        generator.run(&request).unwrap_err().to_string()
    };
    assert!(refusal([13, 12], &[]).contains("try 12x12"));
    assert!(refusal([0, 12], &[]).contains("cannot be 0x12") && refusal([i32::MAX, 12], &[]).contains("1 to 1024"));
    assert!(refusal([12, 12], &[("b", [8, 0])]).contains("pinned `b` at 8,0"));
    assert!(refusal([12, 12], &[("b", [0, 0]), ("a", [4, 0])]).contains("overlaps"));
    assert!(refusal([12, 12], &[("b", [0, 0]), ("b", [0, 4])]).contains("`b` may be used only once"));
}

#[test]
fn analysis_finds_dead_rows_and_unmet_edges_before_solving() {
    let kit = kit(&["field 1x1 f f f f", "hall 9x1", "dock 1x1 water f f f"]);
    let rows = generator(&kit, [4, 4], "table = [{ section = 'field' }, { section = 'hall' }, { section = 'dock' }]")
        .analyse()
        .unwrap();
    let sentences: Vec<(usize, Vec<String>)> =
        rows.into_iter().map(|(row, conflicts)| (row, conflicts.iter().map(Conflict::to_string).collect())).collect();
    assert_eq!(sentences[0], (1, vec!["`hall` can never appear".into(), "`hall` is larger than the map".into()]));
    assert_eq!(sentences[1..], [(2, vec!["nothing can meet the `water` edge on the north of `dock`".into()])]);
}

#[test]
fn every_problem_in_a_location_is_reported_with_its_key() {
    let rest = "never_adjacent = [['a', 'pond']]\ntable = [{ section = 'a', min = 2, max = 1 }, { section = 'bran' }, { section = 'b' }]";
    let errors = Generator::new("test", location([2, 2], rest), &kit(&["a", "b 2x1 x,y,z - - -"])).unwrap_err();
    let paths: Vec<String> = errors.iter().map(|error| error.path.join(".")).collect();
    assert_eq!(paths, ["table.0.min", "table.1.section", "table.2.section", "never_adjacent.0"]);
}

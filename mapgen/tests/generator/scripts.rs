//! Map scripts.

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures::{MODULE, count, kit, location};

const TABLE: &str = r#"table = [
    { section = "a" }, { section = "b" }, { section = "big" }, { section = "pad", groups = [1] },
    { section = "ew", groups = [2] }, { section = "ns", groups = [3] }, { section = "cross", groups = [4] },
    { section = "rail", groups = [13] }, { section = "far", terrain = "other" }, { section = "ship", terrain = "ship" },
]"#;

fn sections() -> Kit {
    let mut kit = kit(&["a", "b", "big 2x2", "pad", "ew", "ns", "cross", "rail", "far"]);
    let mut ship = Section::new("ship", [2 * MODULE, MODULE]);
    ship.put(Cell::new(1, 1, 0).at(Slot::North), Choice::tile("wall"));
    ship.markers.push(Marker::new(MarkerKind::Landing, Cell::new(1, 1, 0)));
    kit.add_section(ship);
    kit
}

/// Each line is a command's type, and then its other keys.
fn script(kit: &Kit, lines: &[&str]) -> Result<Generator, Vec<LocationError>> {
    let command = |line: &&str| {
        let (action, keys) = line.split_once(' ').unwrap_or((line, ""));
        format!("{{ type = \"{action}\", {keys} }},")
    };
    let commands: String = lines.iter().map(command).collect();
    Generator::new("test", location([4, 4], &format!("{TABLE}\nscript = [{commands}]")), kit)
}

fn maps(lines: &[&str], seeds: u64) -> Vec<Map> {
    let generator = script(&sections(), lines).unwrap();
    (0..seeds).map(|seed| generator.generate(Seed(seed)).unwrap()).collect()
}

fn modules(map: &Map, section: &str) -> Vec<[i32; 2]> {
    let laid = map.layout.iter().filter(|laid| laid.section == section);
    laid.map(|laid| laid.at.map(|cell| cell / MODULE)).collect()
}

fn failure(lines: &[&str]) -> String {
    script(&sections(), lines).unwrap().generate(Seed(7)).unwrap_err().to_string()
}

#[test]
fn a_group_gives_only_the_exact_footprint_and_a_block_keeps_to_its_rectangles() {
    let maps = maps(&["add_block size = [2, 2], rects = [[1, 1, 3, 2], [3, 3, 9, 9]]", "fill_area"], 40);
    let corners: std::collections::BTreeSet<_> = maps.iter().flat_map(|map| modules(map, "big")).collect();
    assert_eq!(Vec::from_iter(corners), [[1, 1], [2, 1]]);
    assert!(maps.iter().all(|map| count(map, "a") + count(map, "b") == 12));
}

#[test]
fn weights_and_limits_hold_across_executions() {
    let weighted: usize = maps(&["fill_area blocks = [0, 1], freqs = [9]"], 50).iter().map(|map| count(map, "a")).sum();
    assert!((680..760).contains(&weighted), "{weighted} of 800");
    let limited = ["add_block blocks = [3], max_uses = [2], executions = 9", "fill_area blocks = [0], max_uses = [0]"];
    assert!(maps(&limited, 5).iter().all(|map| count(map, "pad") == 2));
}

#[test]
fn the_chance_is_rolled_once_and_a_skipped_command_counts_as_failed() {
    let lines = [
        "add_block blocks = [3], executions = 3, chance = 30, label = 1",
        "add_block groups = [13], conditionals = [-1]",
        "fill_area",
    ];
    let counts: Vec<_> = maps(&lines, 200).iter().map(|map| (count(map, "pad"), count(map, "rail"))).collect();
    assert!(counts.iter().all(|counts| [(3, 0), (0, 1)].contains(counts)));
    assert!((40..80).contains(&counts.iter().filter(|counts| counts.0 == 3).count()));
}

#[test]
fn roads_span_the_map_and_cross() {
    for map in maps(&["add_line direction = \"both\", rects = [[1, 1, 2, 2]]", "fill_area"], 20) {
        let [[x, y]] = modules(&map, "cross")[..] else { panic!("one crossing") };
        assert!((1..3).contains(&x) && (1..3).contains(&y));
        assert_eq!(modules(&map, "ns").iter().filter(|module| module[0] == x).count(), 3);
        assert_eq!(modules(&map, "ew").iter().filter(|module| module[1] == y).count(), 3);
    }
    let blocked = [
        "add_block rects = [[0, 0, 3, 1]], executions = 3",
        "add_line direction = \"vertical\", road_groups = [13, 2, 4]",
        "fill_area",
    ];
    assert!(maps(&blocked, 5).iter().all(|map| modules(map, "rail") == [[3, 0], [3, 1], [3, 2], [3, 3]]));
}

#[test]
fn a_hole_names_the_seed_the_module_and_the_command() {
    let text =
        failure(&["add_block blocks = [0], rects = [[0, 0, 1, 1]]", "fill_area blocks = [2], rects = [[2, 0, 2, 2]]"]);
    for words in ["seed 7", "module 1,0", "command 2, `fill_area`", "`big`"] {
        assert!(text.contains(words), "{text}");
    }
    assert!(script(&sections(), &["add_block"]).unwrap().analyse().is_err());
}

#[test]
fn the_landing_zone_is_marked_with_or_without_a_craft() {
    let map = &maps(&["add_ufo", "add_craft rects = [[3, 0, 1, 2]]", "fill_area"], 1)[0];
    assert_eq!(modules(map, "pad"), [[3, 0], [3, 1]]);
    assert_eq!(map.markers.len() as i32, 2 * MODULE * MODULE);
    assert!(map.markers.iter().all(|marker| marker.kind == MarkerKind::Landing && marker.cell.x >= 3 * MODULE));

    let map = &maps(&["add_craft vessel = \"ship\", rects = [[0, 0, 2, 1]]", "fill_area"], 1)[0];
    assert_eq!(modules(map, "pad"), [[0, 0], [1, 0]]);
    assert_eq!(map.markers, [Marker::new(MarkerKind::Landing, Cell::new(1, 1, 0))]);
    assert_eq!(map.tile(Cell::new(1, 1, 0).at(Slot::North)).unwrap().name, "wall");
    assert!(failure(&["fill_area", "add_ufo vessel = \"ship\", required = true"]).contains("no room"));
}

#[test]
fn blocks_are_checked_and_removed_by_their_corner() {
    let after = |line: &str| {
        let big = "add_block blocks = [2], rects = [[0, 0, 2, 2]]";
        let map = maps(&[big, line, "add_block groups = [13], conditionals = [1]", "fill_area"], 1).remove(0);
        (count(&map, "rail") == 1, count(&map, "big"))
    };
    assert_eq!(after("check_block label = 1, rects = [[1, 1, 1, 1]], groups = [0]"), (true, 1));
    assert_eq!(after("check_block label = 1, rects = [[1, 1, 1, 1]], blocks = [2]"), (false, 1));
    assert_eq!(after("check_block label = 1, rects = [[0, 0, 1, 1]], blocks = [2]"), (true, 1));
    assert_eq!(after("check_block label = 1"), (false, 1));
    assert_eq!(after("remove_block label = 1, rects = [[1, 1, 3, 3]]"), (false, 1));
    assert_eq!(after("remove_block label = 1, rects = [[0, 0, 1, 1]], groups = [5]"), (false, 1));
    assert_eq!(after("remove_block label = 1, rects = [[0, 0, 1, 1]], blocks = [0]"), (true, 0));
}

#[test]
fn a_map_is_resized_only_while_it_is_empty() {
    let size = maps(&["resize size = [2, 0]", "fill_area"], 1)[0].size();
    assert_eq!((size.width(), size.depth()), (2 * MODULE, 4 * MODULE));
    assert!(failure(&["add_block", "resize size = [2, 2]"]).contains("command 2, `resize`"));
}

#[test]
fn a_tunnel_opens_the_walls_between_sections() {
    let mut kit = sections();
    let mut cellar = Section::new("a", [MODULE; 2]);
    for step in 0..MODULE {
        cellar.put(Cell::new(0, step, 0).at(Slot::West), Choice::tile("wall"));
        cellar.put(Cell::new(step, 0, 0).at(Slot::North), Choice::tile("wall"));
    }
    kit.add_section(cellar);
    let walkable = |direction: &str| {
        let dig = format!("dig_tunnel direction = \"{direction}\", rects = [[1, 1, 1, 1]], tunnel.floor = \"mud\"");
        let map = script(&kit, &["fill_area blocks = [0]", &dig]).unwrap().generate(Seed(0)).unwrap();
        assert_eq!(map.tile(Cell::new(MODULE - 1, 1, 0).at(Slot::Floor)).unwrap().name, "mud");
        map.connected(Cell::new(1, 1, 0)).iter().count() as i32 / (MODULE * MODULE)
    };
    assert_eq!((walkable("horizontal"), walkable("both")), (4, 16));
}

#[test]
fn levels_are_stacked_in_turn_under_the_ceiling() {
    let stack = r#"add_block height = 7, rects = [[0, 0, 1, 1]], vertical_levels = [
        { type = "ground", groups = [1], height = 2 }, { type = "ceiling", groups = [4] },
        { type = "decoration", groups = [13], max_repeats = 1 }, { type = "middle", terrain = "other" },
        { type = "empty", max_repeats = 1 }]"#;
    let map = &maps(&[stack, "fill_area"], 1)[0];
    let column: Vec<_> =
        map.layout.iter().filter(|laid| laid.at == [0, 0]).map(|laid| (&*laid.section, laid.level)).collect();
    assert_eq!(column, [("pad", 0), ("rail", 2), ("far", 2), ("far", 4), ("far", 5), ("cross", 6)]);
    assert!(map.tile(Cell::new(0, 0, 6).at(Slot::Floor)).is_some());
}

#[test]
fn each_execution_draws_its_own_terrain() {
    let map = &maps(&["add_block terrain = [\"other\", \"\"], executions = 16"], 1)[0];
    assert!((3..14).contains(&count(map, "far")));
}

#[test]
fn pins_are_kept_and_steps_replay_to_the_layout() {
    let generator = script(&sections(), &["add_line direction = \"both\"", "fill_area"]).unwrap();
    let mut request = Request::new(Seed(3));
    request.pins = vec![Placement::new("big", [MODULE, 0], Orient::IDENTITY)];
    request.record = true;
    let Generated { mut map, steps, .. } = generator.run(&request).unwrap();
    assert_eq!(modules(&map, "big"), [[1, 0]]);
    map.layout.sort_by_key(|laid| laid.at);
    assert_eq!(SolverStep::replay(&steps), map.layout);
}

#[test]
fn problems_in_a_script_are_named_before_it_runs() {
    let lines = ["add_line label = 1", "fill_area label = 1, conditionals = [-2], terrain = [\"lost\"]"];
    let paths: Vec<String> =
        script(&sections(), &lines).unwrap_err().iter().map(|error| error.path.join(".")).collect();
    assert_eq!(paths, ["script.0.type", "script.1.label", "script.1.conditionals", "script.1.terrain"]);
}

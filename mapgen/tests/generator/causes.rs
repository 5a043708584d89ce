//! A failure names its true cause, and the simplest change that mends it.

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures::*;

fn changed(mut kit: Kit, name: &str, change: impl FnOnce(&mut Section)) -> Kit {
    let mut section = (*kit.sections[name]).clone();
    change(&mut section);
    kit.add_section(section);
    kit
}

fn failure(kit: &Kit, rest: &str) -> Failure {
    *generator(kit, [6, 6], rest).generate(Seed(1)).unwrap_err()
}

fn always(cause: Rejection) -> Conflict {
    Conflict::Rejected { cause, attempts: 40 }
}

/// What both generating and analysing say of a location that is impossible.
#[track_caller]
fn impossible(kit: &Kit, modules: [i32; 2], rest: &str) -> Vec<Conflict> {
    let generator = generator(kit, modules, rest);
    let failure = generator.generate(Seed(1)).unwrap_err();
    assert_eq!((failure.verdict, failure.at), (Verdict::Impossible, None), "{failure}");
    assert_eq!(generator.analyse().unwrap_err(), failure.conflicts);
    failure.conflicts
}

/// The section and its cell that a failure asks to have opened first. Its cell on the map must be the same one.
#[track_caller]
fn blamed(kit: &Kit, rest: &str, failure: &Failure) -> (String, Cell) {
    let Some(Remedy::OpenSection { section, cell }) = failure.remedies().first() else { panic!("{failure}") };
    let generator = generator(kit, [6, 6], rest);
    let map = generator.preview(&failure.partial, failure.size, Seed(1)).unwrap();
    let [x, y] = failure.at.unwrap();
    let (placement, source) = generator.source_of(&map, Cell::new(x, y, cell.z)).unwrap();
    assert_eq!((&placement.section, source), (section, *cell));
    assert!(failure.headline().contains(&format!("`{section}`")), "{failure}");
    (section.clone(), *cell)
}

#[test]
fn a_distance_longer_than_the_map_is_impossible_at_that_size() {
    let rest = BATTLE.replace("distance = 8", "distance = 1000");
    let too_far = |kind| Conflict::DistanceTooGreat { kind, distance: 1000, most: 702 };
    assert_eq!(impossible(&battle_kit(), [125, 125], &rest), [MarkerKind::Spawn, MarkerKind::Objective].map(too_far));

    let generator = generator(&battle_kit(), [2, 2], BATTLE);
    assert!(generator.analyse().is_err() && generator.lay_out(&Request::new(Seed(1))).is_ok());
    assert!(generator.run(&Request::new(Seed(1)).sized(Some([24, 24]))).is_ok());
}

#[test]
fn the_longest_distance_that_fits_is_not_refused() {
    let kit = changed(kit(&["yard 2x2"]), "yard", |yard| {
        yard.markers.push(Marker::new(MarkerKind::Landing, Cell::new(1, 1, 0)));
        yard.markers.push(Marker::new(MarkerKind::Objective, Cell::new(7, 7, 0)));
    });
    let rest = |distance: u16| {
        format!(
            "deployment = {{ landing = 1, spawns = 0, objectives = 1, distance = {distance} }}\ntable = [{{ section = 'yard' }}]"
        )
    };
    assert!(generator(&kit, [2, 2], &rest(8)).generate(Seed(1)).is_ok());
    let conflict = Conflict::DistanceTooGreat { kind: MarkerKind::Objective, distance: 9, most: 8 };
    assert_eq!(impossible(&kit, [2, 2], &rest(9)), [conflict]);
}

#[test]
fn more_markers_than_the_table_can_give_are_impossible() {
    let kit = changed(battle_kit(), "vault", |vault| vault.markers.truncate(1));
    let spawns = |needed, most| [Conflict::TooManyMarkersNeeded { kind: MarkerKind::Spawn, needed, most }];
    let table = "table = [{ section = 'meadow' }, { section = 'hut', max = 1 }, { section = 'vault', max = 3 }]";
    assert_eq!(impossible(&kit, [6, 6], &format!("deployment = {{ landing = 4, spawns = 6 }}\n{table}")), spawns(6, 5));
    assert!(generator(&kit, [6, 6], &format!("deployment = {{ landing = 4, spawns = 5 }}\n{table}")).analyse().is_ok());

    let overlaid = "deployment = { landing = 4, spawns = 3 }\ntable = [{ section = 'meadow' }]
        overlay = [{ section = 'hut', on = 'meadow' }]";
    assert_eq!(impossible(&kit, [6, 6], overlaid), spawns(3, 2));

    let scripted = "deployment = { landing = 4, spawns = 9 }\ntable = [{ section = 'meadow' }, { section = 'hut' }]
        script = [{ type = 'fill_area' }]";
    assert_eq!(impossible(&kit, [2, 2], scripted), spawns(9, 8));
    let unmarked = scripted.replace(", { section = 'hut' }", "");
    assert_eq!(impossible(&kit, [2, 2], &unmarked), [Conflict::NoMarkers { kind: MarkerKind::Spawn }]);
}

#[test]
fn a_limit_on_a_tag_also_limits_its_markers() {
    let mut kit = changed(battle_kit(), "hut", |hut| hut.tags.push("building".into()));
    kit = changed(kit, "vault", |vault| vault.tags.push("building".into()));
    let rest = "deployment = { landing = 4, spawns = 5 }\nlimit = [{ tag = 'building', max = 2 }]
        table = [{ section = 'meadow' }, { section = 'hut' }, { section = 'vault' }]";
    let conflict = Conflict::TooManyMarkersNeeded { kind: MarkerKind::Spawn, needed: 5, most: 4 };
    assert_eq!(impossible(&kit, [6, 6], rest), [conflict]);
}

#[test]
fn a_script_is_judged_by_the_size_and_landing_zone_that_it_makes() {
    let rest = "deployment = { landing = 4, spawns = 1, distance = 12 }
        table = [{ section = 'hut' }, { section = 'field', groups = [1] }]
        script = [{ type = 'resize', size = [8, 8] }, { type = 'add_craft' }, { type = 'fill_area' }]";
    let mut kit = battle_kit();
    kit.add_section(section("field"));
    let generator = generator(&kit, [1, 1], rest);
    assert!(generator.analyse().is_ok() && generator.generate(Seed(1)).is_ok());
}

#[test]
fn a_landing_zone_or_objectives_that_cannot_be_packed_are_impossible() {
    let crowd = BATTLE.replace("landing = 4", "landing = 300");
    assert_eq!(impossible(&battle_kit(), [20, 20], &crowd), [Conflict::LandingZoneTooLarge { needed: 300, most: 249 }]);
    let spread = BATTLE.replace("objectives = 1, distance = 8", "objectives = 10, distance = 24");
    assert_eq!(
        impossible(&battle_kit(), [6, 6], &spread),
        [Conflict::TooManyObjectives { needed: 10, gap: 12, most: 9 }]
    );
}

#[test]
fn a_floating_part_is_named_and_an_unturned_road_is_offered_a_turn() {
    let roof = Cell::new(3, 0, 2).at(Slot::East);
    let mut kit = changed(battle_kit(), "hut", |hut| hut.put(roof, Choice::tile("wall")));
    kit.add_section(section("road 1x1 road - road -"));
    let rest = "deployment = { landing = 4, spawns = 3 }\nline = [{ label = 'road' }]
        table = [{ section = 'meadow' }, { section = 'hut', rotate = true }, { section = 'road' }]";
    let failure = failure(&kit, rest);
    assert!(matches!(failure.conflicts[0], Conflict::Rejected { cause: Rejection::Floating, .. }), "{failure}");
    assert_eq!(failure.conflicts[1], Conflict::Floats { section: "hut".into(), tile: "wall".into(), place: roof });
    assert_eq!(blamed(&kit, rest, &failure), ("hut".into(), roof.cell));
    assert_eq!(failure.remedies()[1..], [Remedy::AllowRotate { row: 2, section: "road".into() }]);
    assert_eq!(failure.wanted, None);
    assert!(failure.to_string().contains("help: let `road` turn: set `rotate = true` in row 3"), "{failure}");
    assert_eq!(serde_json::to_value(&failure).unwrap()["remedies"][1]["remedy"], "allow_rotate");
}

#[test]
fn the_fewest_turns_that_give_a_layout_are_offered_in_place_of_a_new_section() {
    let kit = kit(&["field 1x1 f f f f", "road 1x1 road f road f", "river 1x1 water f water f", "hall 7x1"]);
    let rotate = |row, section: &str| Remedy::AllowRotate { row, section: section.into() };
    let table = "table = [{ section = 'field' }, { section = 'road' }, { section = 'river' }]";

    let one = failure(&kit, &format!("line = [{{ label = 'road', from = 'west' }}]\n{table}"));
    assert_eq!((one.remedies(), one.at), (&[rotate(1, "road")][..], None));
    let lines = "line = [{ label = 'road', from = 'west' }, { label = 'water', from = 'west' }]";
    assert_eq!(failure(&kit, &format!("{lines}\n{table}")).remedies(), [rotate(1, "road"), rotate(2, "river")]);

    let too_wide = generator(&kit, [2, 7], "table = [{ section = 'field' }, { section = 'hall', min = 1 }]");
    assert_eq!(too_wide.generate(Seed(1)).unwrap_err().remedies(), [rotate(1, "hall")]);
}

#[test]
fn a_mirroring_is_offered_when_no_rotation_would_do() {
    let rest = "border = { north = 'a', east = 'd', south = 'c', west = 'b' }\ntable = [{ section = 'yard' }]";
    let failure = generator(&kit(&["yard 1x1 a b c d"]), [1, 1], rest).generate(Seed(1)).unwrap_err();
    assert_eq!(failure.remedies(), [Remedy::AllowMirror { row: 0, section: "yard".into() }]);
}

#[test]
fn a_new_section_is_offered_when_no_turn_would_do() {
    let kit = kit(&["field 1x1 f f f f", "road 1x1 road f road f", "river 1x1 f water f water"]);
    let rest = "line = [{ label = 'water', from = 'west' }, { label = 'road', from = 'north' }]
        table = [{ section = 'field' }, { section = 'road' }, { section = 'river' }]";
    let edges = ["road", "water", "road", "water"].map(|label| Some(label.to_owned()));
    assert_eq!(failure(&kit, rest).remedies(), [Remedy::AddSection { edges }]);
}

#[test]
fn a_sealed_landing_zone_is_blamed_and_not_the_spawns() {
    let kit = changed(battle_kit(), "meadow", |meadow| wall_in(meadow, &Side::ALL));
    let rest = BATTLE.replace(", { section = 'vault' }", "");
    let failure = failure(&kit, &rest);
    let (section, cell) = blamed(&kit, &rest, &failure);
    assert!(matches!(failure.conflicts[0], Conflict::Rejected { cause: Rejection::LandingShutIn, .. }), "{failure}");
    assert!(section == "meadow" && MIDDLE.contains(&cell));
    assert_eq!(failure.conflicts[1], Conflict::ShutIn { kind: MarkerKind::Landing, section, cell, area: 4 });
}

#[test]
fn sealed_spawns_or_objectives_are_blamed_with_their_section() {
    let sealed = BATTLE.replace("rotate = true", "max = 0").replace("distance = 8", "distance = 1");
    let without_objectives = sealed.replace("objectives = 1", "objectives = 0");
    for (kind, rest) in [(MarkerKind::Objective, sealed), (MarkerKind::Spawn, without_objectives)] {
        let failure = failure(&battle_kit(), &rest);
        let (section, cell) = blamed(&battle_kit(), &rest, &failure);
        assert_eq!(section, "vault");
        assert_eq!(failure.conflicts, [always(Rejection::CutOff), Conflict::ShutIn { kind, section, cell, area: 4 }]);
    }
}

#[test]
fn a_map_that_is_cut_in_two_blames_no_section() {
    let mut kit = battle_kit();
    let mut cliff = section("cliff");
    for y in 0..MODULE {
        cliff.put(Cell::new(0, y, 0).at(Slot::Object), Choice::tile("rock"));
    }
    kit.add_section(cliff);
    let rest = "deployment = { landing = 4, spawns = 3 }\ntable = [
        { section = 'meadow', region = { rectangle = [0, 0, 8, 24] } },
        { section = 'cliff', region = { rectangle = [8, 0, 4, 24] } },
        { section = 'hut', region = { rectangle = [12, 0, 12, 24] } }]";
    let failure = failure(&kit, rest);
    assert_eq!(
        failure.conflicts,
        [always(Rejection::CutOff), Conflict::Divided { kind: MarkerKind::Spawn, area: 192 }]
    );
    assert_eq!((failure.at, failure.remedy()), (None, None));
}

#[test]
fn a_marker_that_cannot_be_stood_on_is_named() {
    let kit = changed(battle_kit(), "hut", |hut| hut.put(MIDDLE[2].at(Slot::Object), Choice::tile("rock")));
    let rest = BATTLE.replace(", { section = 'vault' }", "");
    let failure = failure(&kit, &rest);
    let buried = Conflict::NoFooting { kind: MarkerKind::Objective, section: "hut".into(), cell: MIDDLE[2] };
    assert_eq!(failure.conflicts, [always(Rejection::TooFewMarkers), buried]);
    assert_eq!(blamed(&kit, &rest, &failure), ("hut".into(), MIDDLE[2]));
}

#[test]
fn spawns_in_the_open_are_named() {
    let kit = changed(battle_kit(), "hut", |hut| hut.parts.clear());
    let rest = "deployment = { landing = 4, spawns = 3 }\ntable = [{ section = 'meadow' }, { section = 'hut' }]";
    let failure = generator(&kit, [3, 3], rest).generate(Seed(1)).unwrap_err();
    assert_eq!(failure.conflicts[0], always(Rejection::InSight));
    assert!(matches!(&failure.conflicts[1], Conflict::InSight { section, .. } if section == "hut"), "{failure}");
}

#[test]
fn spawns_that_are_too_near_point_at_no_cell() {
    let rest = "deployment = { landing = 4, spawns = 1, distance = 25 }
        table = [{ section = 'meadow', region = 'centre' }, { section = 'hut' }]";
    let failure = failure(&battle_kit(), rest);
    let too_near = Conflict::TooNear { kind: MarkerKind::Spawn, needed: 1, found: 0, distance: 25 };
    assert_eq!(failure.conflicts, [always(Rejection::TooClose), too_near]);
    assert_eq!(failure.at, None);
}

//! Each rule of a location, alone.

use std::collections::BTreeSet;

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::checker::{self, STEPS};
use crate::fixtures::*;

const ROADS: [&str; 8] = [
    "field 1x1 f f f f",
    "straight 1x1 road f road f",
    "bend 1x1 road road f f",
    "crossing 1x1 road road road road",
    "junction 1x1 road road road f",
    "river 1x1 water f water f",
    "meander 1x1 water water f f",
    "bridge 1x1 road water road water",
];

fn road_table(sections: &[&str]) -> String {
    sections
        .iter()
        .map(|line| format!("[[table]]\nsection = '{}'\nrotate = true\n", line.split(' ').next().unwrap()))
        .collect()
}

/// How many modules with a label cannot be reached along it from the first, and the sides of the map that it leaves by.
fn network(kit: &Kit, map: &Map, label: &str) -> (usize, BTreeSet<usize>) {
    let modules = checker::modules(kit, MODULE, &map.layout);
    let exits = |at: (i32, i32)| {
        (0..4)
            .filter(|&side| modules[&at].labels[side].as_deref() == Some(label))
            .map(|side| (side, (at.0 + STEPS[side].0, at.1 + STEPS[side].1)))
            .collect::<Vec<_>>()
    };
    let mut unreached: BTreeSet<_> = modules.keys().copied().filter(|&at| !exits(at).is_empty()).collect();
    let mut frontier = Vec::from_iter(unreached.pop_first());
    let mut sides = BTreeSet::new();
    while let Some(at) = frontier.pop() {
        for (side, next) in exits(at) {
            if !modules.contains_key(&next) {
                sides.insert(side);
            }
            if unreached.remove(&next) {
                frontier.push(next);
            }
        }
    }
    (unreached.len(), sides)
}

#[test]
fn shares_follow_weights_whatever_the_turns() {
    let kit = kit(&["rare 1x1 a - - -", "common", "never"]);
    let table = "table = [{ section = 'rare', rotate = true, mirror = true }, { section = 'common', weight = 3 }, { section = 'never', weight = 0 }]";
    let maps = maps(&kit, [10, 10], table, 40);
    let total = |section| maps.iter().map(|map| count(map, section)).sum::<usize>();
    assert!((900..1_100).contains(&total("rare")) && total("never") == 0, "{}", total("rare"));
    assert_eq!(
        maps.iter().flat_map(|map| &map.layout).map(|placement| placement.orient).collect::<BTreeSet<_>>().len(),
        8
    );
}

#[test]
fn large_sections_turn_and_mirror_with_their_edges() {
    let kit = kit(&["hall 3x2 a,b,a b,a a b", "shed 2x1 b,a a a,b b", "plain"]);
    let table = "table = [{ section = 'hall', min = 2, rotate = true, mirror = true }, { section = 'shed', weight = 9, mirror = true }, { section = 'plain' }]";
    assert!(maps(&kit, [7, 6], table, 40).iter().all(|map| count(map, "hall") >= 2));
}

#[test]
fn tags_are_counted_and_kept_apart_together() {
    let kit = kit(&["barn 2x1 - - - - building", "hut 1x1 - - - - building", "field"]);
    let rest = "never_adjacent = [['building', 'building']]\nlimit = [{ tag = 'building', min = 5, max = 6 }]
        table = [{ section = 'barn' }, { section = 'hut' }, { section = 'field' }]";
    assert!(maps(&kit, [5, 5], rest, 40).iter().all(|map| (5..=6).contains(&(count(map, "barn") + count(map, "hut")))));
}

#[test]
fn limits_per_area_grow_with_the_map_and_spread_over_it() {
    let table = "table = [{ section = 'well', weight = 50, max = 1, per = 25 }, { section = 'field' }]";
    for map in maps(&kit(&["well", "field"]), [20, 20], table, 5) {
        let southern =
            map.layout.iter().filter(|placement| placement.section == "well" && placement.at[1] >= 10 * MODULE).count();
        assert!((15..=16).contains(&count(&map, "well")) && southern >= 5, "{southern}");
    }
}

#[test]
fn a_limit_along_a_side_grows_with_the_side_and_not_with_the_area() {
    let rest = "limit = [{ tag = 'pier', max = 1, per_side = 5 }]\ntable = [{ section = 'pier', weight = 50 }, { section = 'field' }]";
    for (side, piers) in [(5, 1), (20, 4)] {
        assert!(
            maps(&kit(&["pier", "field"]), [side, side], rest, 5).iter().all(|map| count(map, "pier") == piers),
            "{side}"
        );
    }
}

#[test]
fn neighbours_and_companions_are_required_or_excluded() {
    let kit = kit(&["barn", "yard", "silo", "mill", "pond", "marsh", "field"]);
    let rest = "always_adjacent = [['barn', 'yard']]\nrequires = [['silo', 'mill']]\nnot_both = [['pond', 'marsh']]
        table = [{ section = 'barn' }, { section = 'yard', weight = 0, max = 2 }, { section = 'silo' }, { section = 'mill', weight = 0 },
        { section = 'pond' }, { section = 'marsh' }, { section = 'field', weight = 12 }]";
    let maps = maps(&kit, [4, 4], rest, 100);
    for section in ["barn", "yard", "silo", "mill", "pond", "marsh"] {
        assert!(
            maps.iter().any(|map| count(map, section) > 0) && maps.iter().any(|map| count(map, section) == 0),
            "{section}"
        );
    }
}

#[test]
fn regions_keep_sections_where_they_belong() {
    let table = "table = [{ section = 'rim', region = 'border' }, { section = 'core', region = 'centre' }, { section = 'gate', region = 'east' },
        { section = 'plot', region = { rectangle = [4, 8, 8, 4] } }]";
    let maps = maps(&kit(&["rim", "core", "gate", "plot"]), [5, 4], table, 30);
    let modules = |section| {
        maps.iter()
            .flat_map(|map| &map.layout)
            .filter(|laid| laid.section == section)
            .map(|laid| laid.at.map(|cell| cell / MODULE))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(modules("plot"), [[1, 2], [2, 2]].into());
    assert_eq!(modules("gate"), [[4, 0], [4, 1], [4, 2], [4, 3]].into());
    assert_eq!(
        (modules("core").len(), modules("rim").len(), modules("rim").is_disjoint(&modules("core"))),
        (6, 14, true)
    );
}

#[test]
fn a_shore_runs_unbroken_between_the_borders() {
    let sections = [
        "land 1x1 l l l l",
        "sea 1x1 w w w w",
        "beach 1x1 l shore w shore",
        "cape 1x1 shore shore w w",
        "bay 1x1 shore shore l l",
    ];
    let rest = format!(
        "border = {{ north = 'l', south = 'w' }}\n[[line]]\nlabel = 'shore'\nfrom = 'west'\nbends = 40\nmargin = 1\n{}",
        road_table(&sections)
    );
    let kit = kit(&sections);
    let maps = maps(&kit, [6, 6], &rest, 30);
    for map in &maps {
        assert_eq!(network(&kit, map, "shore"), (0, [1, 3].into()));
        assert!(map.layout.iter().all(
            |laid| (laid.at[1] > 0 || laid.section == "land") && (laid.at[1] < 5 * MODULE || laid.section == "sea")
        ));
    }
    assert!(maps.iter().any(|map| count(map, "cape") > 0));
}

#[test]
fn roads_connect_with_bends_crossings_junctions_and_bridges() {
    let lines =
        "line = [{ label = 'water', from = 'north', bends = 30 }, { label = 'road', from = 'west', bends = 30 },
        { label = 'road', from = 'north' }, { label = 'road', from = 'south', to = 'junction' }]\n";
    let kit = kit(&ROADS);
    let maps = maps(&kit, [8, 8], &format!("{lines}{}", road_table(&ROADS)), 40);
    for map in &maps {
        assert_eq!(
            (network(&kit, map, "road"), network(&kit, map, "water")),
            ((0, [0, 1, 2, 3].into()), (0, [0, 2].into()))
        );
        assert!(["bridge", "crossing", "junction"].iter().all(|section| count(map, section) > 0));
    }
    assert!(maps.iter().any(|map| count(map, "bend") > 0));
}

#[test]
fn a_biased_section_gathers() {
    let kit = kit(&["wood", "field"]);
    let share_beside_own_kind = |bias: &str| {
        let rest = format!(
            "field.woods.scale = 24\ntable = [{{ section = 'wood'{bias} }}, {{ section = 'field', weight = 2 }}]"
        );
        let pairs: Vec<_> = maps(&kit, [24, 24], &rest, 4)
            .iter()
            .flat_map(|map| {
                map.layout
                    .windows(2)
                    .filter(|pair| pair[0].section == "wood")
                    .map(|pair| pair[1].section == "wood")
                    .collect::<Vec<_>>()
            })
            .collect();
        pairs.iter().filter(|&&alike| alike).count() * 100 / pairs.len()
    };
    assert!(share_beside_own_kind(", bias = { field = 'woods' }") > share_beside_own_kind("") + 15);
}

#[test]
fn sizes_are_drawn_from_the_range_and_locations_by_weight() {
    let generator = generator(&kit(&["field"]), [2, 3], "max_size = [16, 12]\ntable = [{ section = 'field' }]");
    let sizes: BTreeSet<String> =
        (0..30).map(|seed| generator.generate(Seed(seed)).unwrap().size().to_string()).collect();
    assert_eq!(Vec::from_iter(sizes), ["12x12x1", "16x12x1", "8x12x1"]);

    let [rare, common, never] = [1, 4, 0].map(|weight| location([1, 1], &format!("weight = {weight}")));
    let drawn: Vec<_> = (0..500)
        .filter_map(|seed| draw_location(&[("rare", &rare), ("common", &common), ("never", &never)], Seed(seed)))
        .collect();
    assert!((70..130).contains(&drawn.iter().filter(|&&name| name == "rare").count()) && !drawn.contains(&"never"));
}

#[test]
fn pins_stay_while_the_rest_is_rerolled_even_on_a_road() {
    let kit = kit(&[&ROADS[..3], &["barn 2x1 f f f f"]].concat());
    let generator = generator(
        &kit,
        [6, 6],
        &format!(
            "line = [{{ label = 'road', bends = 50 }}]\n{}[[table]]\nsection = 'barn'\nmin = 1\nrotate = true",
            road_table(&ROADS[..3])
        ),
    );
    let first = generator.generate(Seed(1)).unwrap();
    for section in ["barn", "bend"] {
        let pin = first.layout.iter().find(|laid| laid.section == section).unwrap();
        for seed in 2..12 {
            let map = generator.run(&Request::reroll(Seed(seed), &first, vec![pin.clone()])).unwrap().map;
            checker::check(&kit, generator.location(), &map.layout);
            assert!(map.layout.contains(pin) && map.layout != first.layout && network(&kit, &map, "road").0 == 0);
        }
    }
}

#[test]
fn recorded_steps_replay_to_the_layout() {
    let kit = kit(&["hall 2x2", "shed 2x1", "hut"]);
    let generator = generator(
        &kit,
        [5, 5],
        "table = [{ section = 'hall', max = 4 }, { section = 'shed', max = 4 }, { section = 'hut', max = 5 }]",
    );
    let mut lifted = false;
    for seed in 0..10 {
        let mut request = Request::new(Seed(seed));
        request.record = true;
        let Generated { map, steps, .. } = generator.run(&request).unwrap();
        assert_eq!(BTreeSet::from_iter(SolverStep::replay(&steps)), BTreeSet::from_iter(map.layout.clone()));
        assert_eq!(map, generator.generate(Seed(seed)).unwrap());
        lifted |= steps.iter().any(|step| matches!(step, SolverStep::Lifted(_)));
    }
    assert!(lifted);
}

//! From a layout to a playable map.

use std::collections::BTreeSet;

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures::*;

fn marked(map: &Map, kind: MarkerKind) -> Vec<Cell> {
    map.markers.iter().filter(|marker| marker.kind == kind).map(|marker| marker.cell).collect()
}

fn parts(map: &Map, tile: &str) -> Vec<Place> {
    map.parts().filter(|(_, part)| map.tiles()[part.tile].name == tile).map(|(place, _)| place).collect()
}

#[test]
fn both_sides_fit_connect_and_start_apart_and_unseen() {
    for map in maps(&battle_kit(), [6, 6], BATTLE, 40) {
        let [landing, spawns, objectives] =
            [MarkerKind::Landing, MarkerKind::Spawn, MarkerKind::Objective].map(|kind| marked(&map, kind));
        assert!(landing.len() >= 4 && spawns.len() >= 3 && objectives.len() == 1);
        for &start in &landing {
            for &other in spawns.iter().chain(&objectives) {
                assert!(start.plan_distance_squared(other) >= 64);
                assert!(map.path(start, other, |_| false).is_some() && map.path(other, start, |_| false).is_some());
                assert!(objectives.contains(&other) || !map.sees(Body::standing(start), Body::standing(other)));
            }
        }
    }
}

#[test]
fn a_hand_made_map_differs_only_in_its_starts() {
    let mut kit = battle_kit();
    let source = generator(&kit, [8, 8], &BATTLE.replace("deployment", "# deployment")).generate(Seed(3)).unwrap();
    kit.add_section(Section::from_map("baked", &source));
    let maps = maps(
        &kit,
        [8, 8],
        "deployment = { landing = 4, spawns = 3, distance = 8 }\ntable = [{ section = 'baked' }]",
        10,
    );
    let named = |map: &Map| {
        map.parts().map(|(place, part)| (place, map.tiles()[part.tile].name.clone(), part.orient)).collect::<Vec<_>>()
    };
    assert!(maps.iter().all(|map| named(map) == named(&source)));
    assert!(maps.iter().map(|map| marked(map, MarkerKind::Landing)).collect::<BTreeSet<_>>().len() > 5);
}

#[test]
fn a_turned_section_turns_its_walls_and_markers() {
    let generator = generator(&battle_kit(), [1, 1], "table = [{ section = 'hut', rotate = true }]");
    let map = generator.preview(&[Placement::new("hut", [0, 0], Orient::turn(1))], [4, 4], Seed(0)).unwrap();
    assert_eq!(marked(&map, MarkerKind::Objective), [Cell::new(1, 1, 0)]);
    let from_inside = |side: Side| {
        map.trace(Point::new(512, 512, 200), Point::new(512, 512, 200) + side.offset() * 500).map(|hit| hit.slot)
    };
    assert_eq!(Side::ALL.map(from_inside), [Some(Slot::North), Some(Slot::East), Some(Slot::South), None]);
}

#[test]
fn variants_and_optional_props_vary() {
    let mut kit = tiles();
    let mut garden = section("garden");
    let mut prop = Choice::tile("rock");
    prop.chance = 50;
    prop.tiles.push("flower".into());
    garden.put(Cell::new(0, 0, 0).at(Slot::Object), prop);
    kit.add_section(garden);
    kit.variety.entry("grass".into()).or_default().variants.push("moss".into());
    let map = &maps(&kit, [20, 20], "table = [{ section = 'garden' }]", 1)[0];
    let counts = ["rock", "flower", "moss"].map(|tile| parts(map, tile).len());
    assert!(
        (70..130).contains(&counts[0]) && (70..130).contains(&counts[1]) && (3_000..3_400).contains(&counts[2]),
        "{counts:?}"
    );
}

#[test]
fn scatter_never_blocks_a_route_or_a_marker() {
    let plain = BATTLE.replace("deployment", "# deployment");
    let scattered = format!(
        "{plain}field.wet.scale = 8\nscatter = [{{ tiles = 'mud', on = 'grass', field = 'wet', above = 20 }}, {{ tiles = 'rock', on = 'grass' }}]"
    );
    for (before, after) in
        maps(&battle_kit(), [6, 6], &plain, 10).iter().zip(maps(&battle_kit(), [6, 6], &scattered, 10))
    {
        let rocks = parts(&after, "rock");
        let start = Cell::new(0, 0, 0);
        assert!(rocks.len() > 10 && (20..400).contains(&parts(&after, "mud").len()));
        assert_eq!(after.connected(start).iter().count() + rocks.len(), before.connected(start).iter().count());
        assert!(after.markers.iter().all(|marker| after.can_stand(marker.cell)));
    }
}

#[test]
fn an_overlay_lies_on_cleared_ground_inside_its_host() {
    let mut kit = kit(&["field"]);
    let mut scree = section("scree 2x2");
    for index in 0..64 {
        scree.put(Cell::new(index % 8, index / 8, 0).at(Slot::Object), Choice::tile("flower"));
    }
    let mut craft = Section::new("craft", [3, 2]);
    craft.put(Cell::new(0, 0, 0).at(Slot::North), Choice::tile("wall"));
    kit.add_section(scree);
    kit.add_section(craft);
    let rest = "overlay = [{ section = 'craft', on = 'scree', rotate = true }]\ntable = [{ section = 'field' }, { section = 'scree', weight = 0, max = 1 }]";
    for map in maps(&kit, [4, 4], rest, 20) {
        assert_eq!(["flower", "wall", "grass"].map(|tile| parts(&map, tile).len()), [58, 1, 256]);
        assert!(map.layout.last().is_some_and(|craft| craft.overlay && craft.section == "craft"));
    }
}

#[test]
fn a_survey_is_the_same_on_any_number_of_threads_and_its_seeds_can_be_opened() {
    let generator = generator(&battle_kit(), [4, 4], BATTLE);
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| generator.survey(&Request::new(Seed(100)), 30, || ()))
    };
    let survey = on_threads(1);
    assert_eq!(survey, on_threads(5));
    assert_eq!((survey.seeds, survey.failed.len(), survey.distinct_layouts), (30, 0, 30));
    assert_eq!(
        survey.sections.iter().map(|share| (share.weight, share.count > 0)).collect::<Vec<_>>(),
        [(60.0, true), (20.0, true), (20.0, true)]
    );

    let rejected: usize =
        (100..130).map(|seed| generator.run(&Request::new(Seed(seed))).unwrap().rejections.len()).sum();
    assert!(rejected > 0 && survey.rejections.values().sum::<u64>() == rejected as u64);
    let longest = survey.walking_distance.unwrap().max;
    assert_eq!(generator.survey(&Request::new(longest.seed), 1, || ()).walking_distance.unwrap().min, longest);
}

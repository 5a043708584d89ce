//! Fronts, plans, turned maps, required markers and enclosed maps.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::fixtures::*;

fn town() -> Kit {
    kit(&[
        "park",
        "house 1x1 - - front -",
        "road 1x1 road front road front street",
        "cross 1x1 road road road road street",
    ])
}

const TOWN: &str = "table = [{ section = 'park' }, { section = 'house', weight = 8, rotate = true },
    { section = 'road', rotate = true }, { section = 'cross' }]\n";

fn generated(generator: &Generator, seeds: u64) -> Vec<Generated> {
    (0..seeds)
        .map(|seed| generator.run(&Request::new(Seed(seed))).unwrap_or_else(|failure| panic!("{failure}")))
        .collect()
}

/// The percentage of houses with a road before them.
fn facing(rule: &str) -> usize {
    let generator = generator(&town(), [5, 5], &format!("{TOWN}{rule}\nline = [{{ label = 'road' }}]"));
    let mut counts = [0; 2];
    for Generated { map, .. } in generated(&generator, 60) {
        for house in map.layout.iter().filter(|placement| placement.section == "house") {
            let way = house.orient.side(Side::South).offset() * MODULE;
            let before = generator.section_at(&map, [house.at[0] + way.x, house.at[1] + way.y]);
            counts[usize::from(before.is_some_and(|other| other.section == "road"))] += 1;
        }
    }
    assert!(counts[0] + counts[1] > 200);
    100 * counts[1] / (counts[0] + counts[1])
}

#[test]
fn every_front_faces_a_street_if_it_must_and_most_do_if_they_should() {
    assert_eq!(facing("must_face = [['front', 'street']]"), 100);
    assert_eq!(facing("must_face = [['front', 'street']]\nrotate = true\nmirror = true"), 100);
    assert!((85..100).contains(&facing("should_face = [['front', 'street']]")));
    assert!(facing("") < 30);
}

#[test]
fn a_front_with_nothing_to_face_is_named_with_its_section() {
    let rules = "must_face = [['front', 'street']]\ntable = [{ section = 'park' }, { section = 'house', min = 1 }]";
    let failure = generator(&town(), [4, 4], rules).generate(Seed(0)).unwrap_err().to_string();
    assert!(failure.contains("the `front` edge of `house` must face some `street`"), "{failure}");
}

const PLANS: &str = "plan = [
    { name = 'crossing', weight = 3, line = [{ label = 'road', from = 'north' }, { label = 'road', from = 'west' }] },
    { name = 'suburb', region = [{ tag = 'house', region = 'north' }], limit = [{ tag = 'house', min = 2 }] },
    { name = 'huge', limit = [{ tag = 'house', min = 26 }] }]\n";

#[test]
fn a_map_follows_one_plan_that_is_drawn_by_weight_among_those_that_are_possible() {
    let generator = generator(&town(), [5, 5], &format!("{TOWN}{PLANS}"));
    let mut counts = BTreeMap::new();
    for Generated { map, plan, .. } in generated(&generator, 200) {
        let plan = plan.unwrap();
        let houses: Vec<_> = map.layout.iter().filter(|placement| placement.section == "house").collect();
        match plan.as_str() {
            "crossing" => assert_eq!([count(&map, "cross"), count(&map, "road")], [1, 8]),
            _ => assert!(count(&map, "road") == 0 && houses.len() > 1 && houses.iter().all(|house| house.at[1] == 0)),
        }
        *counts.entry(plan).or_insert(0) += 1;
    }
    assert!(counts.len() == 2 && (130..170).contains(&counts["crossing"]), "{counts:?}");
    assert_eq!(Vec::from_iter(generator.impossible_plans().into_iter().map(|(plan, _)| plan)), [2]);
    assert_eq!(generator.analyse(), Ok(Vec::new()));
}

#[test]
fn a_plan_that_only_the_search_or_the_deployment_rules_out_is_passed_over_too() {
    let plans = "always_adjacent = [['hut', 'meadow']]
        plan = [{ name = 'few', weight = 9, limit = [{ tag = 'hut', max = 1 }, { tag = 'vault', max = 0 }] }, { name = 'good' },
        { name = 'apart', weight = 9, region = [{ tag = 'hut', region = 'north' }, { tag = 'meadow', region = 'south' }], limit = [{ tag = 'hut', min = 1 }] }]";
    for made in generated(&generator(&battle_kit(), [6, 6], &format!("{BATTLE}{plans}")), 8) {
        assert_eq!(made.plan.unwrap(), "good");
    }
}

#[test]
fn a_whole_map_turns_with_its_regions_and_keeps_its_size_and_its_pins() {
    let kit = kit(&["land", "pier 2x1"]);
    let rules = "rotate = true\nmirror = true
        table = [{ section = 'land' }, { section = 'pier', min = 1, max = 1, region = { rectangle = [0, 0, 8, 4] } }]";
    let generator = generator(&kit, [5, 3], rules);
    let mut piers = BTreeSet::new();
    for Generated { map, .. } in generated(&generator, 80) {
        assert_eq!([map.size().width(), map.size().depth(), map.parts().count() as i32], [20, 12, 240]);
        let pier = map.layout.iter().find(|placement| placement.section == "pier").unwrap();
        let corner = generator.source_of(&map, Cell::new(pier.at[0], pier.at[1], 0)).unwrap().0;
        assert_eq!(corner, pier);
        piers.insert((pier.orient, pier.at));
        let again = generator.run(&Request::reroll(Seed(999), &map, vec![pier.clone()])).unwrap();
        assert!(again.map.layout.contains(pier) && again.map.layout.len() == 14);
    }
    assert_eq!(piers.len(), 8);
    assert!(piers.contains(&(Orient::IDENTITY, [0, 0])) && piers.contains(&(Orient::turn(1), [16, 0])));
}

fn marked(map: &Map, kind: MarkerKind) -> Vec<Cell> {
    map.markers.iter().filter(|marker| marker.kind == kind).map(|marker| marker.cell).collect()
}

#[test]
fn required_objectives_and_guards_lie_in_their_section_and_the_squad_is_spread() {
    let mut kit = battle_kit();
    let mut keep = Section::clone(&kit.sections["hut"]);
    keep.name = "keep".into();
    kit.add_section(keep);
    let rules = "table = [{ section = 'meadow', weight = 3 }, { section = 'hut', rotate = true }, { section = 'keep', weight = 0, rotate = true }]
        [deployment]\nlanding = 4\nspawns = 3\ndistance = 8\nspread = 3
        require = [{ marker = 'objective', in = 'keep' }, { marker = 'spawn', in = 'keep', count = 2 }]";
    let generator = generator(&kit, [8, 8], rules);
    let written: Location = toml::from_str(&toml::to_string(generator.location()).unwrap()).unwrap();
    assert_eq!(written, *generator.location());
    for Generated { map, .. } in generated(&generator, 40) {
        let is_in_keep = |cell: &&Cell| generator.section_at(&map, [cell.x, cell.y]).unwrap().section == "keep";
        let [objectives, spawns, landing] =
            [MarkerKind::Objective, MarkerKind::Spawn, MarkerKind::Landing].map(|kind| marked(&map, kind));
        assert_eq!([objectives.iter().filter(is_in_keep).count(), objectives.len(), spawns.len()], [1, 1, 3]);
        assert!(spawns.iter().filter(is_in_keep).count() >= 2);
        assert!(
            landing
                .iter()
                .all(|one| landing.iter().all(|other| one == other || one.plan_distance_squared(*other) >= 9))
        );
    }

    let in_a_meadow = rules.replace("'objective', in = 'keep'", "'objective', in = 'meadow'");
    let failure = Generator::new("test", location([8, 8], &in_a_meadow), &kit).unwrap().generate(Seed(0)).unwrap_err();
    assert!(failure.to_string().contains("requires objective markers in `meadow`, which has none"), "{failure}");
}

/// A room for each pattern of walls. `is_honest` is false if the open sides are walled up too, but in the north.
fn rooms(is_honest: bool) -> Kit {
    let mut kit = tiles();
    for line in [
        "end 1x1 way wall wall wall",
        "bend 1x1 way way wall wall",
        "hall 1x1 way wall way wall",
        "tee 1x1 way way way wall",
        "cross 1x1 way way way way",
    ] {
        let mut room = section(line);
        for side in Side::ALL
            .into_iter()
            .filter(|&side| room.edges.side(side) == ["wall"] || (!is_honest && side == Side::South))
            .collect::<Vec<_>>()
        {
            for cell in Size::new(MODULE, MODULE, 1).unwrap().cells() {
                if !(0..MODULE).contains(&cell.beside(side).x) || !(0..MODULE).contains(&cell.beside(side).y) {
                    room.put(cell.at(side.slot()), Choice::tile("wall"));
                }
            }
        }
        let kinds = [MarkerKind::Landing, MarkerKind::Spawn, MarkerKind::Objective];
        room.markers = kinds.into_iter().zip(MIDDLE).map(|(kind, cell)| Marker::new(kind, cell)).collect();
        kit.add_section(room);
    }
    kit
}

fn warren(routes: u8, loops: u8) -> String {
    let rows = ["end", "bend", "hall", "tee", "cross"].map(|name| format!("{{ section = '{name}', rotate = true }}"));
    format!(
        "table = [{}]\nenclosure = {{ walls = 'wall', routes = {routes}, loops = {loops} }}
        deployment = {{ landing = 1, spawns = 1, objectives = 1, distance = 12 }}",
        rows.join(", ")
    )
}

/// The cells on the near side of each passage between two modules, with the side that it leads through.
fn passages(map: &Map) -> Vec<(Cell, Side)> {
    let corners =
        map.layout.iter().map(|placement| Cell::new(placement.at[0] + MODULE - 1, placement.at[1] + MODULE - 1, 0));
    let sides = corners.flat_map(|cell| [(cell, Side::East), (cell, Side::South)]);
    sides.filter(|&(cell, side)| map.steps(cell).iter().any(|step| step.to == cell.beside(side))).collect()
}

#[test]
fn an_enclosed_map_has_its_loops_and_no_one_passage_cuts_off_its_objective() {
    for Generated { map, .. } in generated(&generator(&rooms(true), [6, 6], &warren(2, 4)), 15) {
        let passages = passages(&map);
        assert!((35 + 4..48).contains(&passages.len()), "{} of 60 sides are open", passages.len());
        let [from, to] = [MarkerKind::Landing, MarkerKind::Objective].map(|kind| marked(&map, kind)[0]);
        for (corner, side) in passages {
            let mut blocked = map.clone();
            for cell in (0..MODULE).map(|back| corner + -side.turned(1).offset().abs() * back) {
                blocked.set(
                    cell.at(side.slot()),
                    Some(Part::new(map.tiles().id("wall").unwrap(), Orient::between(Side::North, side))),
                );
            }
            assert!(blocked.connected(from).contains(to));
        }
    }
    for Generated { map, .. } in generated(&generator(&rooms(true), [6, 6], &warren(1, 0)), 5) {
        assert_eq!(passages(&map).len(), 35);
    }
}

#[test]
fn routes_are_counted_on_the_ground_and_not_by_the_labels() {
    let failure = generator(&rooms(false), [6, 6], &warren(2, 20)).generate(Seed(0)).unwrap_err();
    assert_eq!(failure.verdict, Verdict::GaveUp);
    let failure = generator(&rooms(true), [2, 6], &warren(3, 0)).generate(Seed(0)).unwrap_err().to_string();
    assert!(failure.contains("by 3 separate routes"), "{failure}");
    let too_many = generator(&rooms(true), [6, 6], &warren(2, 26).replace("loops", "halls = 65535, loops")).analyse();
    assert_eq!(too_many, Err(vec![Conflict::FewLoops { needed: 26, found: 25 }]));
}

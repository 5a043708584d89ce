//! What a location does across its sections: relief, patches and paths, and the sections that a mission asks for.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{Choice, Location, Region, Request, Section};
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Seed, Side, Slot};

use crate::buildings::{house, lawn, materials, name_at};
use crate::sample::*;

const TABLE: &str = "module = 10\nsize = [50, 50]\nfield.hills.scale = 35
    deployment = { landing = 1, spawns = 1 }
    line = [{ label = 'road' }]
    table = [{ section = 'lawn', weight = 4 }, { section = 'home', min = 2, rotate = true },
        { section = 'pool', min = 1 }, { section = 'road', rotate = true }]\n";

fn named(name: &str, mut section: Section) -> Edit {
    section.name = name.into();
    section.size = [10, 10];
    Edit::AddSection(section.into())
}

/// Lawns with a hedge and a pillar at their rims, homes, pools, and a road of painted floors.
fn countryside(rules: &str) -> Project {
    let mut field = lawn([10, 10]);
    field.terrain.lines.extend((0..6).map(|x| ([x, 0], "hedge".into())));
    field.put(place(0, 7, 0, Slot::Object), Choice::tile("stone_pillar"));
    field.markers.push(Marker::new(MarkerKind::Landing, Cell::new(1, 5, 0)));
    let mut home = house(&[([2, 2], [5, 4], 1)]);
    home.markers.push(Marker::new(MarkerKind::Spawn, Cell::new(2, 2, 0)));
    let mut pool = lawn([10, 10]);
    pool.terrain.grounds.extend((0..16).map(|index| ([3 + index % 4, 3 + index / 4], "water".into())));
    let mut road = lawn([10, 10]);
    road.edges.north = vec!["road".into()];
    road.edges.south = vec!["road".into()];
    for index in 0..20 {
        road.put(place(4 + index % 2, index / 2, 0, Slot::Floor), Choice::tile("stone_floor"));
    }
    let mut project = materials();
    let file =
        Edit::AddFile { file: "locations/country.toml".into(), bytes: format!("{TABLE}{rules}").into_bytes().into() };
    let edits = vec![named("lawn", field), named("home", home), named("pool", pool), named("road", road), file];
    apply(&mut project, Edit::Many(String::new(), edits));
    project
}

fn maps(project: &Project, seeds: u64) -> impl Iterator<Item = Map> + use<> {
    let generator = project.location("country").unwrap();
    (0..seeds).map(move |seed| generator.generate(Seed(seed)).unwrap_or_else(|failure| panic!("{failure}")))
}

/// The lowest cell of a column that can be stood in.
fn surface(map: &Map, [x, y]: [i32; 2]) -> Option<Cell> {
    (0..map.size().levels()).map(|z| Cell::new(x, y, z)).find(|&cell| map.can_stand(cell))
}

#[test]
fn relief_stands_keeps_water_low_lets_the_road_climb_and_leaves_every_room_within_reach() {
    let project =
        countryside("relief = { field = 'hills', levels = 2, raised = 60, cliffs = 60, low = 'pool', ramps = 'sand' }");
    assert_clean(&project);
    let mut ramps = 0;
    for map in maps(&project, 25) {
        assert_eq!(map.floating(), []);
        assert!(BTreeSet::from_iter(map.layout.iter().map(|placement| placement.level)).len() > 1);
        let reached = map.connected(map.markers[0].cell);
        for laid @ &loftworks_voxel::Placement { at: [x, y], level, .. } in &map.layout {
            let touching = map.layout.iter().filter(|other| (other.at[0] - x).abs() + (other.at[1] - y).abs() == 10);
            assert!(touching.clone().all(|other| (other.level - level).abs() <= 1));
            assert!(laid.section != "pool" || level == 0);
            let own = |cell: Cell| Cell::new(x, y, level) + laid.orient.square(cell.vector(), [10, 10].into());
            assert!(laid.section != "home" || reached.contains(own(Cell::new(3, 3, 0))), "{laid:?}");
            assert!(
                laid.section != "lawn" || name_at(&map, own(Cell::new(0, 7, 0)).at(Slot::Object)) == "stone_pillar"
            );
            for step in (0..10).filter(|_| laid.section == "road") {
                let [from, to] =
                    [step, step + 1].map(|y| own(Cell::new(4, y, 0))).map(|cell| surface(&map, [cell.x, cell.y]));
                let Some((from, to)) = from.zip(to) else { continue };
                assert!(map.steps(from).iter().any(|step| step.to == to), "{from} to {to}");
                ramps += usize::from(name_at(&map, from.at(Slot::Object)).starts_with("sand_slope"));
            }
        }
    }
    assert!(ramps > 20, "{ramps}");
}

#[test]
fn with_no_cliffs_open_ground_rises_a_step_at_a_time() {
    let mut project = countryside("relief = { field = 'hills' }");
    apply(&mut project, named("downs", lawn([10, 10])));
    for (key, value) in [("line", ""), ("deployment", ""), ("table", "[{ section = 'downs' }]")] {
        apply(&mut project, set(Kind::Location.named("country"), key, value));
    }
    for map in maps(&project, 4) {
        for cell in map.size().cells().filter(|cell| cell.z == 0 && cell.x.max(cell.y) < 49) {
            let [from, east, south] =
                [[0, 0], [1, 0], [0, 1]].map(|[x, y]| surface(&map, [cell.x + x, cell.y + y]).unwrap());
            assert!([east, south].iter().all(|to| map.steps(from).iter().any(|step| step.to == *to)), "{from}");
        }
    }
}

#[test]
fn a_location_with_no_ground_to_raise_says_so() {
    let relief = set(Kind::Location.named("meadow"), "relief", "{ field = 'damp' }");
    let mut project = sample();
    apply(&mut project, relief);
    assert_mentions(&project.location("meadow").unwrap_err().to_string(), "relief needs slopes and cliffs");
}

fn is_sand(map: &Map, cell: Cell) -> bool {
    name_at(map, cell.at(Slot::Floor)).starts_with("sand")
}

/// The sand and the road that can be walked to from a cell without leaving them.
fn way_from(map: &Map, start: Cell) -> BTreeSet<Cell> {
    let mut way = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(cell) = waiting.pop() {
        if (is_sand(map, cell) || name_at(map, cell.at(Slot::Floor)) == "stone_floor") && way.insert(cell) {
            waiting.extend(map.steps(cell).iter().map(|step| step.to).filter(|to| to.x == cell.x || to.y == cell.y));
        }
    }
    way
}

#[test]
fn a_path_leads_from_each_home_s_door_to_the_road() {
    for map in maps(&countryside("path = [{ ground = 'sand', doors = 'home', to = 'stone_floor' }]"), 10) {
        let doors: Vec<_> =
            map.parts().map(|(place, _)| place).filter(|&place| name_at(&map, place) == "brick_door").collect();
        assert!(doors.len() >= 2);
        for door in doors {
            let way = way_from(&map, door.cell.beside(door.slot.side().unwrap()));
            assert!(way.iter().any(|&cell| !is_sand(&map, cell)), "{door}");
        }
    }
}

#[test]
fn a_path_that_lays_nothing_says_why() {
    let paths = "path = [
        { ground = 'sand', doors = 'home', to = 'stone_floor' },
        { ground = 'sand', doors = 'lawn' },
        { ground = 'sand', doors = 'home', to = 'brick_floor', in = 'road' },
        { ground = 'sand', doors = 'home', chance = 0 },
    ]";
    let generated = countryside(paths).location("country").unwrap().run(&Request::new(Seed(1))).unwrap();
    assert_eq!(
        generated.warnings(),
        [
            "Path 2 is not laid: no `lawn` section of this map has a door on the ground.",
            "Path 3 is not laid: this map has no `brick_floor` for it to lead to."
        ]
    );
}

#[test]
fn a_lane_that_is_narrower_than_a_module_crosses_the_map() {
    for map in maps(&countryside("path = [{ ground = 'sand', from = 'west', width = 3 }]"), 5) {
        let start = (0..50).map(|y| Cell::new(0, y, 0)).find(|&cell| is_sand(&map, cell)).unwrap();
        assert!(way_from(&map, start).iter().any(|cell| cell.x == 49));
        assert!((100..300).contains(&map.size().cells().filter(|&cell| is_sand(&map, cell)).count()));
    }
}

#[test]
fn a_patch_runs_on_across_seams_and_takes_only_its_own_ground() {
    let map = maps(&countryside("patch = [{ ground = 'sand', on = 'grass', field = 'hills' }]"), 1).next().unwrap();
    let seams = (0..50).flat_map(|y| [9, 19, 29, 39].map(|x| Cell::new(x, y, 0)));
    let sides: Vec<[bool; 2]> =
        seams.map(|cell| [cell, cell.beside(Side::East)].map(|cell| is_sand(&map, cell))).collect();
    assert!(sides.iter().filter(|[west, east]| west != east).count() < 25 && sides.contains(&[true; 2]));
    let pool = map.layout.iter().find(|placement| placement.section == "pool").unwrap();
    assert!(name_at(&map, place(pool.at[0] + 4, pool.at[1] + 4, 0, Slot::Floor)).starts_with("water"));
}

#[test]
fn a_mission_gets_the_section_that_it_asks_for_with_its_items_in_it() {
    let mut project = countryside("overlay = [{ section = 'wreck', on = 'lawn', chance = 0, region = 'centre' }]");
    let mut wreck = Section::new("wreck", [3, 3]);
    wreck.tags = vec!["crash_site".into()];
    wreck.markers = [0, 2].map(|x| Marker::new(MarkerKind::Objective, Cell::new(x, 1, 0))).into();
    apply(&mut project, Edit::AddSection(wreck.into()));
    apply(&mut project, Edit::AddStandardRules);
    apply(&mut project, set(Kind::Mission.named("recover"), "sections", "['crash_site', 'dam', 'wrek']"));
    let catalogue = project.catalogue();
    assert_mentions(&catalogue.check()[0].to_string(), "there is no section or tag `wrek`; did you mean `wreck`");
    for seed in 0..5 {
        let map = |mission| {
            catalogue.mission_location("country", mission).unwrap().run(&Request::new(Seed(seed))).unwrap().map
        };
        assert!(map(Some("eliminate")) == map(None) && map(None).layout.iter().all(|placement| !placement.overlay));
        let map = map(Some("recover"));
        let [x, y] = map.layout.last().unwrap().at;
        assert!([x, y].iter().all(|cell| (10..40).contains(cell)));
        let objectives = map.markers.iter().filter(|marker| marker.kind == MarkerKind::Objective);
        assert_eq!(
            objectives.filter(|marker| marker.cell.plan_distance_squared(Cell::new(x + 1, y + 1, 0)) == 1).count(),
            2
        );
    }
}

#[test]
fn a_row_with_a_max_of_0_is_kept_for_the_mission_that_asks_for_it() {
    let mut project = countryside("");
    apply(&mut project, set(Kind::Location.named("country"), "table.2", "{ section = 'pool', max = 0 }"));
    apply(&mut project, Edit::AddStandardRules);
    apply(&mut project, set(Kind::Mission.named("recover"), "sections", "['pool']"));
    let pools = |mission| {
        let layout = project.catalogue().mission_location("country", mission).unwrap().lay_out(&Request::new(Seed(0)));
        layout.unwrap().iter().filter(|placement| placement.section == "pool").count()
    };
    assert_eq!([None, Some("recover")].map(pools), [0, 1]);
}

#[test]
fn what_is_drawn_on_a_plan_becomes_lines_and_regions_that_suit_larger_maps_too() {
    let mut project = countryside("plan = [{ name = 'east' }]");
    apply(&mut project, set(Kind::Location.named("country"), "line", ""));
    assert_eq!(project.plan_drawn_line("country", Some(0), "road", [[20, 20], [30, 30]]), None);
    let line = project.plan_drawn_line("country", Some(0), "road", [[33, -2], [36, 49]]).unwrap();
    apply(&mut project, line);
    let region = project.plan_drawn_region("country", Some(0), "home", Some([[2, 48], [5, 1]])).unwrap();
    apply(&mut project, region);
    assert_eq!(project.catalogue().written_location("country").unwrap().plans[0].regions[0].region, Region::West);

    let map = project.location("country").unwrap().run(&Request::new(Seed(1)).sized(Some([60, 70]))).unwrap().map;
    let columns = |name: &str| Vec::from_iter(map.layout.iter().filter(|one| one.section == name).map(|one| one.at[0]));
    assert_eq!((columns("road"), BTreeSet::from_iter(columns("home"))), (vec![30; 7], BTreeSet::from([0])));
}

/// A section with a limit, or one that is larger than a module, but for the squad's own.
fn is_landmark(project: &Project, location: &Location, name: &str) -> bool {
    let section = section(project, name);
    let row = location.table.iter().find(|row| row.section == name).unwrap();
    let kit = project.catalogue().kit();
    let is_the_squad_s = kit.prefabs_within(&section).iter().any(|prefab| prefab.name == "outpost_transport");
    (row.max.is_some() || section.size != [location.module; 2]) && !is_the_squad_s
}

#[test]
fn no_two_bundled_maps_are_alike_and_their_fronts_face_roads() {
    let project = Project::bundled();
    for name in ["city", "farm", "hive", "outpost", "port"] {
        let generator = project.location(name).unwrap();
        let survey = generator.survey(&Request::new(Seed(0)), 200, || ());
        assert_eq!((survey.failed.len(), survey.distinct_layouts), (0, 200), "{name}");
        assert!(name == "hive" || survey.fronts_facing >= Some(95.0), "{name}: {:?}", survey.fronts_facing);
        assert!(
            survey.commonest_lines.unwrap() <= 100.0 / 3.0 && survey.plans.values().all(|&maps| maps <= 200 / 3),
            "{name}"
        );
        assert!(name != "outpost" || survey.off_level.unwrap().min.value >= 25.0);
        for share in survey.sections.iter().filter(|share| is_landmark(&project, generator.location(), &share.section))
        {
            assert!(share.maps <= 70.0, "{share:?}");
        }
    }
}

#[test]
fn a_mistyped_kind_of_entity_in_a_mission_is_reported() {
    let mut project = Project::bundled();
    let hold = Kind::Mission.named("hold");
    project.apply(&Edit::set(hold, "posts", vec!["gaurd_post"]), None).unwrap();
    let problems: Vec<&str> = project.catalogue().problems().iter().map(|problem| problem.message.as_str()).collect();
    assert_eq!(problems, ["there is no entity kind `gaurd_post`; did you mean `guard_post`?"]);
}

//! Terrain: grounds blend, heights stand and can be walked, lines join, and all of it goes on across seams.

use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{Choice, Column, Sculpt, Section, Terrain};
use loftworks_voxel::{Cell, Dice, Map, Medium, Orient, Seed, Side, Slot};

use crate::buildings::{KIT, house, lawn, map_of, materials, name_at, named_parts, sketch_of, turned_map};
use crate::sample::*;

const SIZE: [i32; 2] = [12, 12];

fn block([left, top]: Column, [width, depth]: [i32; 2]) -> Vec<Column> {
    (top..top + depth).flat_map(|y| (left..left + width).map(move |x| [x, y])).collect()
}

fn paint(section: &mut Section, family: &str, columns: Vec<Column>) {
    section.terrain.grounds.extend(columns.into_iter().map(|at| (at, family.into())));
}

fn random_block(dice: &mut Dice) -> Vec<Column> {
    let size = [0; 2].map(|_| dice.between(1, 5));
    block(size.map(|side| dice.between(0, 12 - side)), size)
}

fn random_terrain(dice: &mut Dice) -> Section {
    let mut section = lawn(SIZE);
    section.terrain.level = dice.between(0, 1);
    for _ in 0..dice.between(1, 6) {
        let sculpts =
            [Sculpt::Hill, Sculpt::Cliff, Sculpt::Dune, Sculpt::Hollow, Sculpt::Pit, Sculpt::Trench, Sculpt::Smooth];
        let columns = random_block(dice);
        let start = section.terrain.height(columns[0]);
        section.terrain.sculpt(*dice.pick(&sculpts).unwrap(), &columns, start, SIZE);
        section.terrain.cut_ramp(columns[0], Side::North, dice.between(1, 2), SIZE);
        paint(&mut section, dice.pick(&["sand", "water"]).unwrap(), random_block(dice));
    }
    section
}

fn surface(terrain: &Terrain, [x, y]: Column) -> Cell {
    Cell::new(x, y, terrain.height([x, y]) / Terrain::STEPS)
}

fn can_step(map: &Map, from: Cell, to: Cell) -> bool {
    map.steps(from).iter().any(|step| step.to == to)
}

#[test]
fn random_height_fields_stand_are_solid_and_are_walked_a_step_at_a_time_in_all_eight_orientations() {
    for seed in 0..60 {
        let section = random_terrain(&mut Seed(seed).dice("terrain"));
        let terrain = &section.terrain;
        assert_eq!(KIT.shortfalls(&section), [], "seed {seed}");
        for orient in Orient::ALL {
            let map = turned_map(&section, orient);
            let top = |at: Column| Cell::from(orient.square(surface(terrain, at).vector(), SIZE.into()));
            assert_eq!(map.floating(), [], "seed {seed}, {orient:?}");
            for at @ [x, y] in block([0, 0], SIZE) {
                assert!(map.can_stand(top(at)), "seed {seed}, {orient:?}, {at:?}");
                for z in 0..top(at).z {
                    let cell = Cell { z, ..top(at) };
                    assert!(map.blocked(Medium::Shot, cell.point_at(11), cell.point_at(13)), "seed {seed}, {at:?}");
                }
                for other in [[x + 1, y], [x, y + 1]].into_iter().filter(|other| other[0].max(other[1]) < 12) {
                    let is_gentle = (terrain.height(at) - terrain.height(other)).abs() <= 1;
                    let is_walked = can_step(&map, top(at), top(other)) && can_step(&map, top(other), top(at));
                    assert_eq!(is_walked, is_gentle, "seed {seed}, {orient:?}, {at:?} to {other:?}");
                }
            }
        }
    }
}

#[test]
fn exploding_terrain_changes_no_part() {
    for seed in 0..30 {
        let mut sketch = sketch_of(&random_terrain(&mut Seed(seed).dice("terrain")));
        let before = named_parts(sketch.map());
        sketch.explode_terrain(&KIT);
        let mut project = materials();
        apply(&mut project, Edit::AddSection(sketch.to_section().into()));
        assert_eq!(project.catalogue().problems(), []);
        assert!(section(&project, "plot").terrain.grounds.is_empty());
        assert!(named_parts(sketch_of(&section(&project, "plot")).map()) == before, "seed {seed}");
    }
}

#[test]
fn a_sketch_that_is_changed_again_and_again_shows_what_a_fresh_one_does_and_its_file_holds_it() {
    let mut project = materials();
    let mut start = house(&[([7, 7], [4, 3], 1)]);
    start.size = SIZE;
    apply(&mut project, Edit::AddSection(start.clone().into()));
    let mut sketch = sketch_of(&start);
    for seed in 0..25 {
        let old = section(&project, "plot");
        sketch.set_terrain(random_terrain(&mut Seed(seed).dice("terrain")).terrain, &KIT);
        apply(&mut project, Edit::Draw { subject: Kind::Section.named("plot"), changes: sketch.changes() });
        let saved = section(&project_of(&texts(&project)), "plot");
        assert!(saved.holds_the_same(&sketch.to_section()), "seed {seed}");
        assert!(named_parts(sketch.map()) == named_parts(sketch_of(&saved).map()), "seed {seed}");
        assert!(sketch.follow(&old, &saved, &KIT));
    }
}

#[test]
fn a_pond_has_its_family_s_banks_and_any_grounds_that_meet_are_blended() {
    let mut section = lawn(SIZE);
    paint(&mut section, "water", block([1, 1], [4, 3]));
    paint(&mut section, "sand", block([5, 2], [2, 2]));
    let map = map_of(&section);
    let floor = |x, y| name_at(&map, place(x, y, 0, Slot::Floor));
    assert_eq!([floor(1, 1), floor(2, 1), floor(1, 2)], ["water_corner", "water_edge", "water_edge"]);
    assert!(["water", "water_2"].contains(&floor(2, 2)));
    assert!(floor(4, 3).starts_with("water~") && floor(4, 3).contains("~grass") && floor(4, 3).contains("~sand"));

    let project = materials();
    let model = project.catalogue().art("water~1~grass~16~sand").unwrap().model();
    let plain = |tile: &str, y: i32| project.catalogue().art(tile).unwrap().model().colour([8, y, 1].into());
    assert_eq!([0, 8, 15].map(|y| model.colour([8, y, 1].into())), [plain("grass", 0), None, plain("sand", 15)]);
}

#[test]
fn a_ramp_leads_up_a_cliff_and_what_stands_on_the_ground_rises_with_it() {
    let mut section = lawn(SIZE);
    section.put(place(3, 3, 0, Slot::Object), Choice::tile("stone_pillar"));
    let mut sketch = sketch_of(&section);
    let mut terrain = Terrain::default();
    terrain.sculpt(Sculpt::Cliff, &block([2, 2], [5, 5]), 0, SIZE);
    sketch.set_terrain(terrain.clone(), &KIT);
    assert_eq!(name_at(sketch.map(), place(3, 3, 1, Slot::Object)), "stone_pillar");
    assert!(!sketch.map().connected(Cell::new(0, 0, 0)).contains(Cell::new(2, 2, 1)));

    assert!(terrain.cut_ramp([5, 7], Side::North, 1, SIZE));
    sketch.set_terrain(terrain, &KIT);
    assert_eq!(
        [6, 5].map(|y| name_at(sketch.map(), place(5, y, 0, Slot::Object))),
        ["grass_slope_low", "grass_slope_high"]
    );
    assert!(sketch.map().connected(Cell::new(0, 0, 0)).contains(Cell::new(2, 2, 1)));
}

#[test]
fn a_line_joins_and_turns_by_itself() {
    let mut section = lawn(SIZE);
    let columns = [[1, 1], [2, 1], [3, 1], [4, 1], [4, 2], [3, 0], [8, 8]];
    section.terrain.lines.extend(columns.map(|at| (at, "hedge".into())));
    let map = map_of(&section);
    let roles =
        columns.map(|[x, y]| name_at(&map, place(x, y, 0, Slot::Object)).trim_start_matches("hedge_").to_owned());
    assert_eq!(roles, ["line_end", "line", "line_tee", "line_bend", "line_end", "line_end", "line_post"]);
    for [from, to] in [[[1, 1], [4, 1]], [[4, 1], [4, 2]], [[3, 0], [3, 1]]] {
        let seam =
            (Cell::new(from[0], from[1], 0).point_at(6).vector() + Cell::new(to[0], to[1], 0).point_at(6).vector()) / 2;
        assert!(map.blocked(Medium::Sight, (seam - 1).into(), (seam + 1).into()), "{from:?} to {to:?}");
    }
}

/// A location of two sections, each of which must appear.
fn pair(mut project: Project, sections: [Section; 2]) -> Project {
    for (mut section, name) in sections.into_iter().zip(["one", "other"]) {
        section.name = name.into();
        apply(&mut project, Edit::AddSection(section.into()));
    }
    let text = "module = 12\nsize = [24, 12]\ntable = [{ section = 'one', min = 1 }, { section = 'other', min = 1 }]\n";
    apply(&mut project, Edit::AddFile { file: "locations/pair.toml".into(), bytes: text.as_bytes().into() });
    project
}

fn left_edge_of(map: &Map, section: &str) -> i32 {
    map.layout.iter().find(|placement| placement.section == section).unwrap().at[0]
}

#[test]
fn grounds_blend_across_the_seam_between_two_sections() {
    let mut lake = lawn(SIZE);
    paint(&mut lake, "water", block([0, 0], SIZE));
    let project = pair(materials(), [lake, lawn(SIZE)]);
    for seed in 0..4 {
        let map = project.location("pair").unwrap().generate(Seed(seed)).unwrap();
        let shore = if left_edge_of(&map, "one") == 0 { 11 } else { 12 };
        assert_eq!(name_at(&map, place(shore, 5, 0, Slot::Floor)), "water_edge");
        assert_eq!(Map::from_json(&map.to_json()).unwrap().to_json(), map.to_json());
    }
}

#[test]
fn a_section_that_is_dug_lies_flush_with_its_neighbour() {
    let mut dug = house(&[([2, 2], [4, 4], 1)]);
    dug.size = SIZE;
    let mut sketch = sketch_of(&dug);
    assert!(sketch.make_room_to_dig(&KIT));
    let mut dug = sketch.to_section();
    dug.buildings[0].rooms[0].has_cellar = true;
    let mut flat = lawn(SIZE);
    flat.put(place(6, 6, 0, Slot::Object), Choice::tile("stone_pillar"));

    let project = pair(materials(), [dug, flat]);
    assert_clean(&project);
    let map = project.location("pair").unwrap().generate(Seed(1)).unwrap();
    assert_eq!(map.floating(), []);
    assert_eq!(name_at(&map, place(left_edge_of(&map, "other") + 6, 6, 1, Slot::Object)), "stone_pillar");
    let reached = map.connected(Cell::new(0, 0, 1));
    assert!(reached.contains(Cell::new(23, 11, 1)) && reached.contains(Cell::new(left_edge_of(&map, "one") + 5, 5, 0)));
}

#[test]
fn a_designer_s_own_edges_are_used_and_a_missing_one_is_marked_and_blended() {
    let own = "[family.pool]\nbeside = 'grass'\nnames = { ground = 'water', edge = 'sand_edge' }\n";
    let mut project = materials();
    apply(&mut project, Edit::AddFile { file: "tiles/pool.toml".into(), bytes: own.as_bytes().into() });
    let mut section = lawn(SIZE);
    paint(&mut section, "pool", block([1, 1], [3, 3]));
    apply(&mut project, Edit::AddSection(section.into()));

    let map = project.catalogue().section_map("plot", Seed(0)).unwrap();
    assert_eq!(name_at(&map, place(2, 1, 0, Slot::Floor)), "sand_edge");
    assert!(name_at(&map, place(1, 1, 0, Slot::Floor)).starts_with("water~"));
    let problems = project.catalogue().check();
    assert_eq!(problems[0].cell, Some(Cell::new(1, 1, 0)));
    assert_mentions(
        &problems[0].message,
        "`pool` has no `corner` tile: choose another family, or give it one under Names (and 3 more)",
    );
}

#[test]
fn terrain_keeps_its_spacing_and_a_wrong_symbol_is_refused_at_its_line() {
    let text = "size = [2, 2]\n[terrain]\nlegend = { '~' = 'water' }  # wet\ngrounds = '''\n~ .\n. .\n'''\n";
    let mut project = materials();
    apply(&mut project, Edit::AddFile { file: "sections/plot.toml".into(), bytes: text.as_bytes().into() });
    let mut plot = section(&project, "plot");
    paint(&mut plot, "water", vec![[1, 1]]);
    assert_eq!(changes(&mut project, Edit::Section(plot.into())), ["-. .", "+. ~"]);

    for (grid, cause) in
        [("heights = '''\n..\n.!\n'''", "`!` is not a height"), ("lines = '''\n..\n.\n'''", "has 1 symbols")]
    {
        let text = format!("size = [2, 2]\n[terrain]\n{grid}\n");
        let problem = Project::from_texts([("sections/a.toml", &*text)]).catalogue().problems()[0].to_string();
        assert_mentions(&problem, cause);
        assert_mentions(&problem, "sections/a.toml:5");
    }
}

#[test]
fn digging_stops_above_a_buried_part_and_a_line_on_a_slope_is_marked() {
    let mut section = lawn(SIZE);
    section.terrain.level = 1;
    section.put(place(4, 4, 0, Slot::Object), Choice::tile("stone_pillar"));
    section.put(place(4, 4, 1, Slot::Object), Choice::tile("brick_pillar"));
    let mut sketch = sketch_of(&section);
    let mut terrain = section.terrain.clone();
    terrain.sculpt(Sculpt::Pit, &block([4, 4], [2, 1]), 3, SIZE);
    terrain.set_height([9, 9], 4);
    terrain.lines.insert([9, 9], "hedge".into());
    sketch.set_terrain(terrain, &KIT);
    assert_eq!([[4, 4], [5, 4]].map(|at| sketch.terrain().height(at)), [3, 0]);
    assert_eq!(contents(&sketch.to_section()), contents(&section));
    assert_eq!(Vec::from_iter(sketch.shortfalls().map(|shortfall| shortfall.cell)), [Cell::new(9, 9, 1)]);
}

#[test]
fn two_families_grounds_blend_though_neither_section_has_terrain() {
    let mut beach = lawn(SIZE);
    beach.ground = Some("sand".into());
    let map = pair(materials(), [beach, lawn(SIZE)]).location("pair").unwrap().generate(Seed(0)).unwrap();
    let shore = if left_edge_of(&map, "one") == 0 { 11 } else { 12 };
    assert_eq!(name_at(&map, place(shore, 5, 0, Slot::Floor)), "sand_edge");
}

#[test]
fn painted_floors_stand_beside_a_dug_section_and_an_overlay_lies_on_high_ground() {
    let mut mesa = lawn(SIZE);
    mesa.terrain.level = 1;
    mesa.terrain.sculpt(Sculpt::Cliff, &block([0, 0], SIZE), 3, SIZE);
    let mut deck = Section::new("", SIZE);
    for [x, y] in block([0, 0], SIZE) {
        deck.put(place(x, y, 0, Slot::Floor), Choice::tile("brick_floor"));
    }
    let mut project = pair(materials(), [mesa, deck]);
    let mut camp = Section::new("camp", [3, 3]);
    camp.put(place(1, 1, 0, Slot::Object), Choice::tile("stone_pillar"));
    apply(&mut project, Edit::AddSection(camp.into()));
    apply(&mut project, set(Kind::Location.named("pair"), "overlay", "[{ section = 'camp', on = 'one' }]"));
    let map = project.location("pair").unwrap().generate(Seed(0)).unwrap();
    let [x, y] = map.layout[2].at;
    assert_eq!(name_at(&map, place(x + 1, y + 1, 2, Slot::Object)), "stone_pillar");
    assert_eq!(map.floating(), []);
}

#[test]
fn sections_that_cannot_lie_flush_are_refused_by_name() {
    let mut deep = lawn(SIZE);
    deep.terrain.level = 11;
    let mut tall = lawn(SIZE);
    tall.put(place(0, 0, 24, Slot::Floor), Choice::tile("brick_floor"));
    let mut project = pair(materials(), [deep, tall]);
    assert_mentions(
        &project.location("pair").unwrap_err().to_string(),
        "`other` is the tallest, and `one` is dug deepest",
    );
    apply(&mut project, set(Kind::Location.named("pair"), "script", "[{ type = 'fill_area' }]"));
    assert_mentions(&project.location("pair").unwrap_err().to_string(), "`one` is dug deeper than `other`");
}

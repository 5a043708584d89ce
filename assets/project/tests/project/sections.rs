//! Writing sections back as legends and grids.

use std::collections::BTreeSet;

use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Marker, MarkerKind, Seed, Slot};

use crate::sample::*;

fn change_hut(project: &mut Project, change: impl FnOnce(&mut Section)) -> Vec<String> {
    let mut hut = section(project, "hut");
    change(&mut hut);
    changes(project, Edit::Section(hut.into()))
}

#[test]
fn one_more_part_changes_one_row_and_keeps_its_spacing() {
    let changed = change_hut(&mut sample(), |hut| hut.put(place(0, 1, 0, Slot::North), Choice::tile("brick")));
    assert_eq!(changed, ["-. # w .", "+# # w ."]);
}

#[test]
fn a_new_tile_gets_a_symbol_from_its_name_which_goes_with_its_last_use() {
    let mut project = sample();
    let at = place(0, 0, 0, Slot::North);
    assert!(change_hut(&mut project, |hut| hut.put(at, Choice::tile("cracked"))).contains(&"+c = \"cracked\"".into()));
    change_hut(&mut project, |hut| hut.parts.retain(|(place, _)| *place != at));
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn levels_come_and_go_with_their_parts() {
    let mut project = sample();
    change_hut(&mut project, |hut| hut.put(place(0, 0, 4, Slot::Floor), Choice::tile("deck")));
    assert_eq!(section(&project, "hut").levels(), 5);
    change_hut(&mut project, |hut| hut.parts.retain(|(place, _)| place.cell.z < 4));
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn edges_are_written_as_one_label_or_a_list() {
    let mut project = sample();
    let changed = change_hut(&mut project, |hut| {
        hut.edges.north = vec!["field".into()];
        hut.edges.west = vec!["road".into(), String::new()];
    });
    assert_eq!(changed, [r#"+edges = { north = "field", west = ["road", ""] }"#]);
    change_hut(&mut project, |hut| hut.edges = Default::default());
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn writing_a_bundled_section_as_it_is_changes_nothing() {
    let mut project = Project::bundled();
    for section in project.catalogue().kit().sections.clone().into_values() {
        apply(&mut project, Edit::Section((*section).clone().into()));
        assert!(!project.has_unsaved_changes(), "{}", section.name);
    }
}

#[test]
fn any_section_reads_back_as_it_was_written() {
    let mut project = sample();
    let mut dice = Seed(1).dice("sections");
    let tiles: Vec<String> = project.catalogue().tiles().cloned().collect();
    for round in 0..60 {
        let mut hut = section(&project, "hut");
        if dice.chance(30) {
            hut.size = [dice.between(1, 12), dice.between(1, 12)];
        }
        let [width, depth] = hut.size;
        let levels = dice.between(0, 3);
        let fits = |cell: Cell| cell.x < width && cell.y < depth && cell.z < levels;
        hut.parts.retain(|(place, _)| fits(place.cell) && dice.chance(80));
        hut.markers.clear();
        let density = dice.below(30) as u32;
        let taken = contents(&hut);
        for cell in (0..levels * 144).map(|at| Cell::new(at % 12, at / 12 % 12, at / 144)).filter(|&cell| fits(cell)) {
            for place in Slot::ALL.map(|slot| cell.at(slot)).into_iter().filter(|place| !taken.contains_key(place)) {
                let mut choice = Choice::tile("");
                choice.tiles = (0..dice.between(1, 2)).map(|_| dice.pick(&tiles).unwrap().clone()).collect();
                choice.mirror = dice.chance(20);
                choice.spin = dice.chance(20);
                choice.exact = dice.chance(20);
                choice.chance = *dice.pick(&[0, 50, 100, 100]).unwrap();
                if dice.chance(30) {
                    choice.turn = Some(0);
                }
                if dice.chance(density) {
                    hut.put(place, choice);
                }
            }
            let kind = *dice.pick(&[MarkerKind::Landing, MarkerKind::Spawn, MarkerKind::Objective]).unwrap();
            if dice.chance(density) {
                hut.markers.push(Marker::new(kind, cell));
            }
        }
        apply(&mut project, Edit::Section(hut.clone().into()));
        let whole = |section: &Section| (section.size, contents(section), BTreeSet::from_iter(section.markers.clone()));
        assert_eq!(whole(&section(&project, "hut")), whole(&hut), "round {round}");
        assert!(project.text(HUT).unwrap().starts_with("# One room"));
    }
}

#[test]
fn a_section_that_cannot_exist_is_refused() {
    type Spoiler = fn(&mut Section);
    let cases: [(Spoiler, &str); 4] = [
        (|hut| hut.size = [2, 2], "outside"),
        (|hut| hut.size = [0, 4], "0x4"),
        (|hut| hut.put(place(0, 0, 40, Slot::Floor), Choice::tile("deck")), "32"),
        (|hut| hut.choices.clear(), "no tile"),
    ];
    for (spoil, reason) in cases {
        let mut hut = section(&sample(), "hut");
        spoil(&mut hut);
        assert_mentions(&refusal(&mut sample(), Edit::Section(hut.into())), reason);
    }
    assert_mentions(&refusal(&mut sample(), Edit::AddSection(section(&sample(), "hut").into())), "already exists");
}

#[test]
fn a_baked_map_is_the_same_for_every_seed_though_its_tiles_vary_and_spin() {
    let mut project = sample();
    let map = project.location("meadow").unwrap().generate(Seed(2)).unwrap();
    apply(&mut project, Edit::AddSection(Section::from_map("baked", &map).into()));
    let parts = |map: &loftworks_voxel::Map| -> Vec<_> {
        map.parts().map(|(place, part)| (place, map.tiles()[part.tile].name.clone(), part.orient)).collect()
    };
    for seed in 0..3 {
        assert!(parts(&project.catalogue().section_map("baked", Seed(seed)).unwrap()) == parts(&map));
    }
}

#[test]
fn the_section_that_a_failure_asks_for_mends_it() {
    let mut project = sample();
    apply(
        &mut project,
        set(Kind::Section.named("hut"), "edges", "{ north = 'path', east = 'field', south = 'field', west = 'field' }"),
    );
    apply(&mut project, set(Kind::Location.named("meadow"), "table.1.region", "'centre'"));
    apply(&mut project, set(Kind::Location.named("meadow"), "table.1.rotate", ""));
    let failure = project.location("meadow").unwrap().generate(Seed(0)).unwrap_err();
    apply(&mut project, Edit::AddWantedSection { name: "porch".into(), failure });
    let map = project.location("meadow").unwrap().generate(Seed(0)).unwrap();
    assert!(map.layout.iter().any(|laid| laid.section == "porch"));
    assert_eq!(section(&project, "porch").ground.as_deref(), Some("grass"));
}

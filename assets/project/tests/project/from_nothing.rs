//! From an empty project to a battle, by edits alone.

use loftworks_assets::{Edit, Kind, Project, TileTemplate};
use loftworks_mapgen::{CellBox, Choice, Room, Sketch};
use loftworks_sim::Setup;
use loftworks_voxel::{Cell, MarkerKind, Seed, Slot};
use tempfile::TempDir;

use crate::sample::*;

fn draw(project: &mut Project, name: &str, strokes: impl FnOnce(&mut Sketch, &loftworks_mapgen::Kit)) {
    apply(project, Edit::Create(Kind::Section.named(name)));
    apply(project, Edit::set(Kind::Section.named(name), "ground", "sand"));
    let catalogue = project.catalogue().clone();
    let blank = section(project, name);
    let tiles = catalogue.kit().tileset(catalogue.tiles().map(String::as_str)).unwrap();
    let mut sketch = Sketch::new(&blank, 2, catalogue.kit(), &tiles).unwrap();
    strokes(&mut sketch, catalogue.kit());
    apply(project, Edit::Section(sketch.to_section().into()));
}

#[test]
fn a_designer_makes_tiles_sections_and_a_location_and_plays_a_battle_on_it() {
    let mut project = Project::empty();
    let tiles = [
        ("sand", TileTemplate::Floor),
        ("adobe", TileTemplate::Wall),
        ("gate", TileTemplate::Door),
        ("roof", TileTemplate::Deck),
    ];
    for (name, template) in tiles {
        apply(&mut project, Edit::NewTile { name: name.into(), template, colour: [200, 170, 110] });
    }
    apply(&mut project, Edit::DeriveDamage { tile: "adobe".into() });

    let inside = CellBox::between(Cell::new(3, 3, 0), Cell::new(6, 6, 0));
    draw(&mut project, "dune", |sketch, _| {
        for cell in inside.cells() {
            sketch.mark(cell, Some(MarkerKind::Landing));
        }
    });
    draw(&mut project, "house", |sketch, kit| {
        let mut room = Room::default();
        room.wall = Some(Choice::tile("adobe"));
        room.roof = Some(Choice::tile("roof"));
        for (place, choice) in sketch.room(CellBox::between(Cell::new(2, 2, 0), Cell::new(7, 7, 0)), &room) {
            sketch.set(place, Some(choice), kit);
        }
        sketch.set(place(4, 7, 0, Slot::South), Some(&Choice::tile("gate")), kit);
        for cell in inside.cells() {
            sketch.mark(cell, Some(MarkerKind::Spawn));
        }
    });

    let desert = Kind::Location.named("desert");
    apply(&mut project, Edit::Create(desert.clone()));
    for (path, text) in [
        ("size", "[30, 20]"),
        ("table.0", "{ section = 'dune', min = 1 }"),
        ("table.1", "{ section = 'house', min = 1, rotate = true }"),
        ("deployment", "{ landing = 8, spawns = 10 }"),
    ] {
        apply(&mut project, set(desert.clone(), path, text));
    }
    apply(&mut project, Edit::AddStandardRules);
    assert_clean(&project);

    let folder = TempDir::new().unwrap();
    project.save_as(folder.path()).unwrap();
    let reopened = Project::open(folder.path()).unwrap();
    let [map, again] =
        [&project, &reopened].map(|project| project.location("desert").unwrap().generate(Seed(1)).unwrap());
    assert!(map == again);
    let mut battle = reopened.catalogue().battle(map, &Setup::new(Seed(1))).unwrap();
    battle.play_by_ai();
    assert!(battle.is_over() && battle.verify().is_ok());

    while project.undo_label().is_some() {
        project.undo();
    }
    assert_eq!(texts(&project), texts(&Project::empty()));
}

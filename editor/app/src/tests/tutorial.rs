//! The steps of docs/tutorial.md, which also make its pictures.

use egui::Key;
use loftworks_assets::Project;
use loftworks_sim::Phase;
use loftworks_voxel::Slot;

use super::rig::Rig;

fn add_tile(rig: &mut Rig, name: &str, template: &str, colour: &str) {
    rig.ctrl(Key::N);
    rig.write(name);
    rig.click(template);
    rig.click(colour);
    rig.click("Add");
}

fn make_tiles(rig: &mut Rig) {
    let tiles = [
        ("grass", "Floor", "Grass"),
        ("planks", "Deck", "Wood"),
        ("crate", "Block", "Sand"),
        ("door", "Door", "Wood"),
        ("wall", "Wall", "Brick"),
        ("window", "Window", "Brick"),
    ];
    tiles.into_iter().for_each(|(name, template, colour)| add_tile(rig, name, template, colour));
    rig.click("Add damaged stage");
    rig.photograph("tutorial-tiles");
}

fn draw_sections(rig: &mut Rig) {
    rig.key(Key::Num2);
    rig.ctrl(Key::N);
    rig.enter("meadow");
    rig.click("tile crate");
    [[2, 2, 0], [3, 2, 0], [7, 6, 0]].into_iter().for_each(|cell| rig.click_cell(cell, Slot::Floor));

    rig.ctrl(Key::N);
    rig.enter("hut");
    rig.key(Key::O);
    [("Room Wall", "wall"), ("Room Floor", "planks"), ("Room Roof", "planks")]
        .into_iter()
        .for_each(|(list, tile)| rig.pick(list, tile));
    rig.drag_cells([3, 3, 0], [6, 6, 0], Slot::Floor);
    rig.key(Key::B);
    for (tile, cell, side) in
        [("window", [5, 7, 0], Slot::North), ("window", [5, 3, 0], Slot::North), ("door", [7, 4, 0], Slot::West)]
    {
        rig.click(&format!("tile {tile}"));
        let on_the_wall = rig.over(cell, side) - egui::Vec2::Y * 30.0;
        rig.click_at(on_the_wall);
    }
    rig.photograph("tutorial-section");
}

fn make_location(rig: &mut Rig) {
    rig.key(Key::Num3);
    rig.ctrl(Key::N);
    rig.enter("village");
    rig.pick("Add to Table", "meadow");
    rig.pick("Add to Table", "hut");
    rig.fill_in("Size 0", "30");
    rig.fill_in("Size 1", "30");
    rig.click("hut");
    rig.fill_in("Table 1 min", "2");
    rig.photograph("tutorial-location");
}

#[test]
fn an_empty_project_becomes_a_battle_without_a_text_file_being_touched() {
    let (mut rig, folder) = (Rig::new(super::rig::hamlet()), tempfile::tempdir().unwrap());
    let root = folder.path().join("village");
    rig.go_to("New project");
    rig.write(root.to_str().unwrap());
    rig.click("Start empty");
    rig.click("Discard changes");
    make_tiles(&mut rig);
    draw_sections(&mut rig);
    make_location(&mut rig);

    rig.key(Key::T);
    rig.click("Add the standard rules");
    rig.key(Key::F5);
    rig.key(Key::Enter);
    rig.until(|rig| rig.sees("Round 1"));
    rig.ctrl(Key::S);
    rig.photograph("tutorial-battle");
    assert_eq!(rig.editor().spaces.play.battle().unwrap().state().game().phase, Phase::During);
    let count = |tile| rig.parts("hut").iter().filter(|(_, name)| name == tile).count();
    assert_eq!(["wall", "window", "door", "planks"].map(count), [13, 2, 1, 32]);
    assert_eq!(Project::open(&root).unwrap().catalogue().check(), []);
}

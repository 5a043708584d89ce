//! The steps of docs/tutorial.md, which also make its pictures.

use egui::Key;
use loftworks_assets::Project;
use loftworks_sim::Phase;
use loftworks_voxel::Slot;

use super::window::{TestWindow, hamlet};

fn add_tile(window: &mut TestWindow, name: &str, template: &str, colour: &str) {
    window.ctrl(Key::N);
    window.write(name);
    window.click(template);
    window.click(colour);
    window.click("Add");
}

fn make_tiles(window: &mut TestWindow) {
    let tiles = [
        ("grass", "Floor", "Grass"),
        ("planks", "Deck", "Wood"),
        ("crate", "Block", "Sand"),
        ("door", "Door", "Wood"),
        ("wall", "Wall", "Brick"),
        ("window", "Window", "Brick"),
    ];
    for (name, template, colour) in tiles {
        add_tile(window, name, template, colour);
    }
    window.click("Add damaged stage");
    window.photograph("tutorial-tiles");
}

fn draw_sections(window: &mut TestWindow) {
    window.key(Key::Num2);
    window.ctrl(Key::N);
    window.enter("meadow");
    window.click("tile crate");
    for cell in [[2, 2, 0], [3, 2, 0], [7, 6, 0]] {
        window.click_cell(cell, Slot::Floor);
    }

    window.ctrl(Key::N);
    window.enter("hut");
    window.key(Key::O);
    window.pick("Room Wall", "wall");
    window.pick("Room Floor", "planks");
    window.pick("Room Roof", "planks");
    window.drag_cells([3, 3, 0], [6, 6, 0], Slot::Floor);
    window.key(Key::B);
    for (tile, cell, side) in
        [("window", [5, 7, 0], Slot::North), ("window", [5, 3, 0], Slot::North), ("door", [7, 4, 0], Slot::West)]
    {
        window.click(&format!("tile {tile}"));
        let on_the_wall = window.over(cell, side) - egui::Vec2::Y * 30.0;
        window.click_at(on_the_wall);
    }
    window.photograph("tutorial-section");
}

fn make_location(window: &mut TestWindow) {
    window.key(Key::Num3);
    window.ctrl(Key::N);
    window.enter("village");
    window.pick("Add to Table", "meadow");
    window.pick("Add to Table", "hut");
    window.fill_in("Size 0", "30");
    window.fill_in("Size 1", "30");
    window.click("hut");
    window.fill_in("Table 1 min", "2");
    window.photograph("tutorial-location");
}

#[test]
fn an_empty_project_becomes_a_battle_without_a_text_file_being_touched() {
    let mut window = TestWindow::new(hamlet());
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("village");
    window.go_to("New project");
    window.write(root.to_str().unwrap());
    window.click("Start empty");
    window.click("Discard changes");
    make_tiles(&mut window);
    draw_sections(&mut window);
    make_location(&mut window);

    window.key(Key::T);
    window.click("Add the standard rules");
    window.key(Key::F5);
    window.key(Key::Enter);
    window.until(|window| window.sees("Round 1"));
    window.ctrl(Key::S);
    window.photograph("tutorial-battle");
    assert_eq!(window.editor().spaces.play.battle().unwrap().state().game().phase, Phase::During);
    let count = |tile| window.parts("hut").iter().filter(|(_, name)| name == tile).count();
    assert_eq!(["wall", "window", "door", "planks"].map(count), [13, 2, 1, 32]);
    assert_eq!(Project::open(&root).unwrap().catalogue().check(), []);
}

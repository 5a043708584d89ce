//! The steps of docs/tutorial.md, which also make its pictures.

use egui::{Key, PointerButton};
use loftworks_assets::Project;
use loftworks_sim::Phase;
use loftworks_voxel::{Side, Slot};

use super::families::add_family;
use super::window::{TestWindow, hamlet};

fn make_tiles(window: &mut TestWindow) {
    for starter in ["Grass", "Dirt", "Water", "Hedge", "Slate", "Brick"] {
        add_family(window, starter);
    }
    window.photograph("tutorial-tiles");
}

fn draw_meadow(window: &mut TestWindow) {
    window.key(Key::Num2);
    window.ctrl(Key::N);
    window.enter("meadow");
    window.key(Key::J);
    window.click("family water");
    window.drag_cells([6, 7, 0], [7, 6, 0], Slot::Floor);
    window.key(Key::K);
    window.drag_cells([3, 3, 0], [3, 3, 0], Slot::Floor);
    window.photograph("tutorial-ground");
}

fn draw_cottage(window: &mut TestWindow) {
    window.ctrl(Key::N);
    window.enter("cottage");
    window.key(Key::O);
    window.click("Storeys 2");
    window.drag_cells([1, 1, 0], [5, 3, 0], Slot::Floor);
    window.drag_cells([3, 6, 0], [1, 4, 0], Slot::Floor);
    window.click("Room storeys 1");
    let [from, to] = [5, 7].map(|x| window.on_wall([x, 2, 0], Side::East));
    window.drag_with(PointerButton::Primary, from, to);
    window.click_at(to);

    window.key(Key::J);
    window.click("family dirt");
    window.click("1");
    window.drag_cells([2, 7, 0], [2, 9, 0], Slot::Floor);
    window.click("family hedge");
    window.click("Straight");
    window.drag_cells([4, 8, 0], [9, 4, 0], Slot::Floor);
    window.key(Key::O);
    window.photograph("tutorial-section");
}

fn make_location(window: &mut TestWindow) {
    window.key(Key::Num3);
    window.ctrl(Key::N);
    window.enter("village");
    window.click("Add sections…");
    window.click("Choose all these");
    window.click("Add");
    window.fill_in("Size 0", "30");
    window.fill_in("Size 1", "30");
    window.click("Table");
    window.fill_in("cottage min", "2");
    window.click("One map");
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
    draw_meadow(&mut window);
    draw_cottage(&mut window);
    make_location(&mut window);

    window.key(Key::T);
    window.click("Add the standard rules");
    window.key(Key::F5);
    window.key(Key::Enter);
    window.until(|window| window.sees("Round 1"));
    window.photograph("tutorial-battle");
    window.ctrl(Key::S);
    assert_eq!(window.editor().spaces.play.battle().unwrap().state().game().phase, Phase::During);
    let rooms = &window.catalogue().kit().sections["cottage"].buildings[0].rooms;
    assert_eq!(Vec::from_iter(rooms.iter().map(|room| (room.size, room.storeys))), [([7, 3], 2), ([3, 3], 1)]);
    assert_eq!(Project::open(&root).unwrap().catalogue().check(), []);
}

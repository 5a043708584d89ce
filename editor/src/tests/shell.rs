use egui::Key;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Seed, Slot};

use super::window::{TestWindow, hamlet, with};
use crate::action::EditorAction;
use crate::commands::{Command, Menu, TABLE};
use crate::workspaces::WorkspaceKind;

#[test]
fn no_two_commands_of_a_workspace_share_a_key() {
    for (space, _) in WorkspaceKind::TABS {
        let keys: Vec<_> =
            TABLE.iter().filter(|entry| entry.is_for(space)).filter_map(|entry| entry.shortcut).collect();
        assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)), "{space:?}");
    }
}

#[test]
fn typing_in_a_field_runs_no_command() {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num1);
    window.click("Search");
    window.key(Key::Num3);
    assert_eq!(window.editor().preferences.space, WorkspaceKind::Tiles);
}

#[test]
fn an_open_menu_takes_the_keys_until_escape_or_a_shortcut_closes_it() {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num2);
    window.click("File");
    window.key(Key::Num3);
    assert_eq!((window.editor().preferences.space, window.sees("Quit")), (WorkspaceKind::Sections, true));
    window.key(Key::Escape);
    assert!(!window.sees("Quit"));
    window.click("File");
    window.ctrl(Key::O);
    assert!(!window.sees("Quit"));
}

#[test]
fn a_problem_leads_to_its_culprit_and_offers_a_fix() {
    let mut window = TestWindow::new(with(hamlet(), Edit::set(Kind::Tile.named("wall"), "destroyed", "crat_e")));
    window.key(Key::F8);
    window.settle_checks();
    let row = window.text_containing("Wall: ");
    assert!(row.contains("crat e") && !row.contains('`'), "{row}");
    window.click(&row);
    window.expect("stage wall");
    let fix = window.catalogue().problems()[0].fix.as_ref().unwrap().label.clone();
    window.click(&crate::theme::message(fix));
    assert_eq!(window.tile("wall").destroyed.as_deref(), Some("crate"));
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::F5] {
        window.key(key);
        window.settle_checks();
        window.harness.run_steps(60);
        assert!(!window.harness.ctx.has_requested_repaint(), "{key:?}: {:?}", window.harness.ctx.repaint_causes());
    }
}

#[test]
fn random_commands_and_strokes_never_panic_and_undo_restores_every_byte() {
    let texts = |project: &Project| {
        project.files().map(|file| (file.to_string(), project.text(file).unwrap().to_owned())).collect::<Vec<_>>()
    };
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    let start = texts(window.project());
    let mut dice = Seed(1).dice("monkey");
    let first = window.project().undo_label().map(str::to_owned);
    let commands: Vec<Command> = TABLE
        .iter()
        .filter(|entry| {
            ![Menu::File, Menu::Import, Menu::Export].contains(&entry.menu) && entry.command != Command::Undo
        })
        .map(|entry| entry.command)
        .collect();
    window.go_to("yard");
    window.click("tile wall");
    window.click_cell([1, 1, 0], Slot::North);
    for _ in 0..250 {
        let command = *dice.pick(&commands).unwrap();
        window.editor().services.queue.push(EditorAction::Run(command));
        window.harness.run_steps(2);
        window.harness.key_press(Key::Escape);
        let [from, to] = [0; 2].map(|_| egui::pos2(dice.between(400, 1100) as f32, dice.between(150, 700) as f32));
        window.button(egui::PointerButton::Primary, from, true);
        window.button(egui::PointerButton::Primary, to, false);
    }
    assert_ne!(texts(window.project()), start);
    while window.project().undo_label().map(str::to_owned) != first {
        window.editor().services.queue.push(EditorAction::Run(Command::Undo));
        window.harness.step();
    }
    assert_eq!(texts(window.project()), start);
}

#[test]
fn the_font_has_every_character_of_the_editors_source() {
    let window = TestWindow::new(hamlet());
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().flatten();
    let source: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let font = egui::FontId::proportional(14.0);
    let missing: String = source
        .chars()
        .filter(|&sign| !sign.is_ascii() && !window.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, sign)))
        .collect();
    assert_eq!(missing, "");
}

#[test]
fn the_start_page_leads_to_a_recent_project_and_keeps_keys_from_the_workspace_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut saved = hamlet();
    saved.save_as(&folder.path().join("my_game")).unwrap();
    let mut window = TestWindow::new(hamlet());
    window.editor().preferences.remember(folder.path().join("my_game"));
    let map = window.map();
    window.go_to("Start page");
    window.key(Key::N);
    assert_eq!(window.map(), map);
    window.click("section Hamlet");
    window.expect("New seed");
    window.go_to("Start page");
    window.click("my_game");
    window.click("Discard changes");
    assert_eq!(window.project().folder(), saved.folder());
    window.expect("New seed");
}

#[test]
fn the_tutorial_ticks_a_step_off_when_the_project_shows_it_done() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::new(hamlet());
    window.go_to("Tutorial");
    assert!(!window.sees("Done"));
    window.click("New project…");
    window.write(&folder.path().join("first").to_string_lossy());
    window.click("Start empty");
    window.click("Discard changes");
    window.expect("Done");
    window.click("Next");
    assert!(window.sees("Step 2 of") && !window.sees("Done"));
    window.click("End the tutorial");
    assert!(!window.sees("Step 2 of"));
}

#[test]
fn the_right_button_offers_what_can_be_done_with_a_card_a_selection_or_a_maps_part() {
    let mut window = TestWindow::new(hamlet());
    let right_click = |window: &mut TestWindow, at| window.drag_with(egui::PointerButton::Secondary, at, at);
    let middle = window.over([15, 15, 0], loftworks_voxel::Slot::Floor);
    right_click(&mut window, middle);
    window.click_containing("Edit section");
    window.go_to("yard");
    window.key(Key::S);
    let wall = window.on_wall([3, 5, 0], loftworks_voxel::Side::North);
    right_click(&mut window, wall);
    window.expect("Edit tile wall");
    window.click_containing("Clear");
    assert_eq!(window.parts("yard").len(), 2);

    let card = window.node(&loftworks_assets::Kind::Tile.named("crate").to_string()).rect().center();
    right_click(&mut window, card);
    window.click("Rename…");
    window.enter("chest");
    assert!(window.catalogue().tiles().any(|tile| tile == "chest"));
}

#[test]
fn a_place_is_named_in_words() {
    let cell = loftworks_voxel::Cell::new(16, 15, 2);
    let names = [Slot::South, Slot::Floor].map(|slot| crate::theme::place_name(cell.at(slot)));
    assert_eq!(names, ["South wall of cell 16,15,2", "Floor of cell 16,15,2"]);
}

#[test]
fn the_side_panels_can_be_put_away_where_there_is_a_map() {
    let mut window = TestWindow::new(hamlet());
    window.go_to("yard");
    window.key(Key::F4);
    assert!(!window.sees("tile wall") && !window.sees("EDGES"));
    window.key(Key::Num1);
    window.expect("tile wall");
    window.key(Key::Num2);
    window.click("Only the map");
    window.expect("EDGES");
}

#[test]
fn a_generated_map_opens_whole_and_its_zoom_can_be_chosen() {
    let size = Edit::set(Kind::Location.named("hamlet"), "size", vec![50, 50]);
    let mut window = TestWindow::new(with(hamlet(), size));
    let canvas = window.node("The map").rect();
    for corner in [[0, 0, 0], [49, 0, 0], [0, 49, 0], [49, 49, 0]] {
        assert!(canvas.contains(window.over(corner, Slot::Floor)), "{corner:?}");
    }
    let shown = window.labels().into_iter().find(|label| label.starts_with("Zoom ") && label.ends_with('%')).unwrap();
    window.click(&shown);
    window.click("200%");
    window.expect("Zoom 200%");
    assert!(!canvas.contains(window.over([49, 0, 0], Slot::Floor)));
}

#[test]
fn a_search_is_emptied_by_its_cross() {
    let mut window = TestWindow::new(hamlet());
    window.key(Key::Num1);
    window.click("Search");
    window.type_keys("cra");
    assert!(!window.sees("tile planks"));
    window.click("Clear the search");
    window.expect("tile planks");
}

#[test]
fn a_recent_project_can_be_taken_off_the_list() {
    let mut window = TestWindow::new(hamlet());
    window.editor().preferences.remember("old_game".into());
    window.go_to("Start page");
    let row = window.node("old_game").rect().center();
    window.drag_with(egui::PointerButton::Secondary, row, row);
    window.click("Remove from this list");
    assert!(window.editor().preferences.recent.is_empty());
}

#[test]
fn a_new_mission_has_the_sides_of_the_usual_one() {
    let mission = Kind::Mission.named("raid");
    let project = with(with(hamlet(), Edit::AddStandardRules), Edit::Create(mission));
    let raid = &project.catalogue().rulebook().missions["raid"];
    assert_eq!([&raid.attackers, &raid.defenders], ["rangers", "brood"]);
}

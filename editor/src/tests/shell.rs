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
    let mut window = TestWindow::new(with(hamlet(), Edit::set(Kind::Tile.named("wall"), "destroyed", "crat")));
    window.key(Key::F8);
    window.settle_checks();
    window.click_containing("wall: ");
    window.expect("stage wall");
    let fix = window.catalogue().problems()[0].fix.as_ref().unwrap().label.clone();
    window.click(&crate::theme::sentence(fix));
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

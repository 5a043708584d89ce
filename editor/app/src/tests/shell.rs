use egui::Key;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_voxel::{Seed, Slot};

use super::rig::{Rig, hamlet, with};
use crate::command::{Command, Menu, TABLE};
use crate::desk::Action;
use crate::workspaces::Space;

#[test]
fn no_two_commands_of_a_workspace_share_a_key() {
    for (space, _) in Space::TABS {
        let keys: Vec<_> =
            TABLE.iter().filter(|entry| entry.is_for(space)).filter_map(|entry| entry.shortcut).collect();
        assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)), "{space:?}");
    }
}

#[test]
fn typing_in_a_field_runs_no_command() {
    let mut rig = Rig::new(hamlet());
    rig.key(Key::Num1);
    rig.click("Search tiles");
    rig.key(Key::Num3);
    assert_eq!(rig.editor().preferences.space, Space::Tiles);
}

#[test]
fn an_open_menu_takes_the_keys_until_escape_or_a_shortcut_closes_it() {
    let mut rig = Rig::new(hamlet());
    rig.key(Key::Num2);
    rig.click("File");
    rig.key(Key::Num3);
    assert_eq!((rig.editor().preferences.space, rig.sees("Quit")), (Space::Sections, true));
    rig.key(Key::Escape);
    assert!(!rig.sees("Quit"));
    rig.click("File");
    rig.ctrl(Key::O);
    assert!(!rig.sees("Quit"));
}

#[test]
fn a_problem_leads_to_its_culprit_and_offers_a_fix() {
    let mut rig = Rig::new(with(hamlet(), Edit::set(Kind::Tile.named("wall"), "destroyed", "crat")));
    rig.key(Key::F8);
    rig.settle_checks();
    rig.click_containing("wall: ");
    rig.expect("stage wall");
    let fix = rig.catalogue().problems()[0].fix.as_ref().unwrap().label.clone();
    rig.click(&crate::theme::sentence(fix));
    assert_eq!(rig.tile("wall").destroyed.as_deref(), Some("crate"));
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    let mut rig = Rig::new(with(hamlet(), Edit::AddStandardRules));
    for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::F5] {
        rig.key(key);
        rig.settle_checks();
        rig.harness.run_steps(60);
        assert!(!rig.harness.ctx.has_requested_repaint(), "{key:?}: {:?}", rig.harness.ctx.repaint_causes());
    }
}

#[test]
fn random_commands_and_strokes_never_panic_and_undo_restores_every_byte() {
    let texts = |project: &Project| {
        project.files().map(|file| (file.to_string(), project.text(file).unwrap().to_owned())).collect::<Vec<_>>()
    };
    let mut rig = Rig::new(with(hamlet(), Edit::AddStandardRules));
    let (start, mut dice) = (texts(rig.project()), Seed(1).dice("monkey"));
    let first = rig.project().undo_label().map(str::to_owned);
    let commands: Vec<Command> = TABLE
        .iter()
        .filter(|entry| {
            ![Menu::File, Menu::Import, Menu::Export].contains(&entry.menu) && entry.command != Command::Undo
        })
        .map(|entry| entry.command)
        .collect();
    rig.go_to("yard");
    rig.click("tile wall");
    rig.click_cell([1, 1, 0], Slot::North);
    for _ in 0..250 {
        let command = *dice.pick(&commands).unwrap();
        rig.editor().office.queue.push(Action::Run(command));
        rig.harness.run_steps(2);
        rig.harness.key_press(Key::Escape);
        let [from, to] = [0; 2].map(|_| egui::pos2(dice.between(400, 1100) as f32, dice.between(150, 700) as f32));
        rig.button(egui::PointerButton::Primary, from, true);
        rig.button(egui::PointerButton::Primary, to, false);
    }
    assert_ne!(texts(rig.project()), start);
    while rig.project().undo_label().map(str::to_owned) != first {
        rig.editor().office.queue.push(Action::Run(Command::Undo));
        rig.harness.step();
    }
    assert_eq!(texts(rig.project()), start);
}

#[test]
fn the_font_has_every_character_of_the_editors_source() {
    let rig = Rig::new(hamlet());
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().flatten();
    let source: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let font = egui::FontId::proportional(14.0);
    let missing: String = source
        .chars()
        .filter(|&sign| !sign.is_ascii() && !rig.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, sign)))
        .collect();
    assert_eq!(missing, "");
}

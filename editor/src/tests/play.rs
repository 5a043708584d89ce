use egui::Key;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_sim::{Battle, Phase, Team};
use loftworks_voxel::Slot;

use super::window::{TestWindow, hamlet, with};

fn battle(window: &mut TestWindow) -> Battle {
    window.editor().spaces.play.battle().unwrap().clone()
}

fn deploying() -> TestWindow {
    let mut window = TestWindow::new(with(hamlet(), Edit::AddStandardRules));
    window.key(Key::F5);
    window
}

fn begin(window: &mut TestWindow) {
    window.key(Key::Enter);
    window.until(|window| window.sees("Round 1"));
    window.settle();
}

#[test]
fn one_key_leads_into_the_battle_and_back_and_the_battle_waits() {
    let mut window = deploying();
    begin(&mut window);
    let begun = battle(&mut window).state().hash();
    window.key(Key::F5);
    window.expect("New seed");
    window.key(Key::F5);
    assert_eq!(battle(&mut window).state().hash(), begun);
    assert_eq!(battle(&mut window).state().game().phase, Phase::During);
}

#[test]
fn a_click_walks_the_selected_unit_and_the_timeline_takes_it_back() {
    let mut window = deploying();
    begin(&mut window);
    let before = battle(&mut window);
    let unit = before.state().squad(Team::Attackers).max_by_key(|unit| unit.cell.x + unit.cell.y).unwrap();
    window.click(&crate::theme::words(&unit.name()));
    let nearest = before
        .outlook()
        .range(unit, 24)
        .iter()
        .map(|(cell, _)| cell)
        .filter(|&cell| cell != unit.cell)
        .max_by_key(|cell| cell.x + cell.y)
        .unwrap();
    window.click_cell([nearest.x, nearest.y, nearest.z], Slot::Floor);
    assert_ne!(battle(&mut window).state().unit(unit.id).unwrap().cell, unit.cell);

    let timeline = window.node("Timeline").rect();
    window.click_at(timeline.left_center() + egui::Vec2::X);
    window.click("Play on from here");
    assert_eq!(battle(&mut window).state().frames(), 1);
    assert_eq!(battle(&mut window).state().unit(unit.id).unwrap().cell, unit.cell);
}

#[test]
fn two_players_change_places_behind_a_curtain() {
    let mut window = deploying();
    window.click("Two players");
    window.key(Key::Enter);
    window.until(|window| window.sees("The defenders' turn"));
    assert!(!window.sees("The map"));
    window.click("Ready");
    assert!(window.sees("DEFENDERS") && !window.sees("ATTACKERS"));
}

#[test]
fn a_watched_battle_ends_in_a_debrief_and_its_file_replays() {
    let (mut window, folder) = (deploying(), tempfile::tempdir().unwrap());
    window.click("Watch");
    window.until(|window| {
        window.harness.key_press(Key::End);
        window.sees("DEBRIEF")
    });
    let path = folder.path().join("fought.json");
    window.click("Save battle…");
    window.enter(path.to_str().unwrap());
    let fought = battle(&mut window).state().hash();
    window.click("Restart");
    window.go_to("Open battle");
    window.enter(path.to_str().unwrap());
    assert!(!window.sees("DEBRIEF"));
    window.key(Key::End);
    window.expect("DEBRIEF");
    assert_eq!(battle(&mut window).state().hash(), fought);
}

#[test]
fn changed_rules_offer_a_restart() {
    let mut window = TestWindow::new(Project::bundled());
    window.key(Key::F5);
    begin(&mut window);
    window.photograph("play");
    let kind = battle(&mut window).state().units().next().unwrap().kind.clone();
    assert!(window.catalogue().has(&Kind::Unit.named(&kind)));
    window.go_to(&kind);
    window.fill_in("Health", "321");
    window.key(Key::Num5);
    assert_ne!(battle(&mut window).state().units().next().unwrap().health, 321);
    window.click("Restart with them");
    assert_eq!(battle(&mut window).state().units().next().unwrap().health, 321);
}

use egui::Key;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_sim::{Battle, Phase, Team};
use loftworks_voxel::Slot;

use super::rig::{Rig, hamlet, with};

fn battle(rig: &mut Rig) -> Battle {
    rig.editor().spaces.play.battle().unwrap().clone()
}

fn deploying() -> Rig {
    let mut rig = Rig::new(with(hamlet(), Edit::AddStandardRules));
    rig.key(Key::F5);
    rig
}

fn begin(rig: &mut Rig) {
    rig.key(Key::Enter);
    rig.until(|rig| rig.sees("Round 1"));
    rig.settle();
}

#[test]
fn one_key_leads_into_the_battle_and_back_and_the_battle_waits() {
    let mut rig = deploying();
    begin(&mut rig);
    let begun = battle(&mut rig).state().hash();
    rig.key(Key::F5);
    rig.expect("New seed");
    rig.key(Key::F5);
    assert_eq!(battle(&mut rig).state().hash(), begun);
    assert_eq!(battle(&mut rig).state().game().phase, Phase::During);
}

#[test]
fn a_click_walks_the_selected_unit_and_the_timeline_takes_it_back() {
    let mut rig = deploying();
    begin(&mut rig);
    let before = battle(&mut rig);
    let unit = before.state().squad(Team::Attackers).max_by_key(|unit| unit.cell.x + unit.cell.y).unwrap();
    rig.click(&crate::theme::words(&unit.name()));
    let nearest = before
        .outlook()
        .range(unit, 24)
        .iter()
        .map(|(cell, _)| cell)
        .filter(|&cell| cell != unit.cell)
        .max_by_key(|cell| cell.x + cell.y)
        .unwrap();
    rig.click_cell([nearest.x, nearest.y, nearest.z], Slot::Floor);
    assert_ne!(battle(&mut rig).state().unit(unit.id).unwrap().cell, unit.cell);

    let timeline = rig.node("Timeline").rect();
    rig.click_at(timeline.left_center() + egui::Vec2::X);
    rig.click("Play on from here");
    assert_eq!(battle(&mut rig).state().frames(), 1);
    assert_eq!(battle(&mut rig).state().unit(unit.id).unwrap().cell, unit.cell);
}

#[test]
fn two_players_change_places_behind_a_curtain() {
    let mut rig = deploying();
    rig.click("Two players");
    rig.key(Key::Enter);
    rig.until(|rig| rig.sees("The defenders' turn"));
    assert!(!rig.sees("The map"));
    rig.click("Ready");
    assert!(rig.sees("DEFENDERS") && !rig.sees("ATTACKERS"));
}

#[test]
fn a_watched_battle_ends_in_a_debrief_and_its_file_replays() {
    let (mut rig, folder) = (deploying(), tempfile::tempdir().unwrap());
    rig.click("Watch");
    rig.until(|rig| {
        rig.harness.key_press(Key::End);
        rig.sees("DEBRIEF")
    });
    let path = folder.path().join("fought.json");
    rig.click("Save battle…");
    rig.enter(path.to_str().unwrap());
    let fought = battle(&mut rig).state().hash();
    rig.click("Restart");
    rig.go_to("Open battle");
    rig.enter(path.to_str().unwrap());
    assert!(!rig.sees("DEBRIEF"));
    rig.key(Key::End);
    rig.expect("DEBRIEF");
    assert_eq!(battle(&mut rig).state().hash(), fought);
}

#[test]
fn changed_rules_offer_a_restart() {
    let mut rig = Rig::new(Project::bundled());
    rig.key(Key::F5);
    begin(&mut rig);
    rig.photograph("play");
    let kind = battle(&mut rig).state().units().next().unwrap().kind.clone();
    assert!(rig.catalogue().has(&Kind::Unit.named(&kind)));
    rig.go_to(&kind);
    rig.fill_in("Health", "321");
    rig.key(Key::Num5);
    assert_ne!(battle(&mut rig).state().units().next().unwrap().health, 321);
    rig.click("Restart with them");
    assert_eq!(battle(&mut rig).state().units().next().unwrap().health, 321);
}

use std::path::Path;

use egui::Key;
use loftworks_assets::{Edit, Kind, Project, read_battle, write_battle};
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
    window.click("Drop it");
    assert_eq!(battle(&mut window).state().frames(), 1);
    assert_eq!(battle(&mut window).state().unit(unit.id).unwrap().cell, unit.cell);
}

#[test]
fn the_map_is_hidden_while_two_players_change_places() {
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
    let mut window = deploying();
    let folder = tempfile::tempdir().unwrap();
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
    window.click("Drop it");
    assert_eq!(battle(&mut window).state().units().next().unwrap().health, 321);
}

const QUESTION: &str = "Drop the battle?";

fn is_same(one: &Battle, other: &Battle) -> bool {
    one.history().frames() == other.history().frames()
}

fn open_battle(window: &mut TestWindow, path: &Path) {
    window.go_to("Open battle");
    window.enter(path.to_str().unwrap());
}

/// Does something that would replace the battle twice: keeping the battle, and then dropping it.
#[track_caller]
fn assert_asks_first(window: &mut TestWindow, replace: impl Fn(&mut TestWindow)) {
    let before = battle(window);
    replace(window);
    window.expect(QUESTION);
    window.click("Keep it");
    window.expect("Timeline");
    assert!(is_same(&battle(window), &before));
    assert!(window.editor().spaces.play.has_unsaved_battle());

    replace(window);
    window.click("Drop it");
    assert!(!is_same(&battle(window), &before));
    assert!(!window.editor().spaces.play.has_unsaved_battle());
}

#[test]
fn playing_another_map_asks_before_it_drops_the_battle() {
    let mut window = deploying();
    begin(&mut window);
    assert_asks_first(&mut window, |window| {
        window.key(Key::Num3);
        window.key(Key::N);
        window.key(Key::F5);
    });
}

#[test]
fn restarting_asks_before_it_drops_the_battle() {
    let mut window = deploying();
    begin(&mut window);
    assert_asks_first(&mut window, |window| window.click("Restart"));
}

#[test]
fn playing_on_from_earlier_asks_before_it_drops_what_followed() {
    let mut window = deploying();
    begin(&mut window);
    assert_asks_first(&mut window, |window| {
        let timeline = window.node("Timeline").rect();
        window.click_at(timeline.left_center() + egui::Vec2::X);
        window.click("Play on from here");
    });
}

#[test]
fn another_mission_asks_first_and_is_forgotten_if_the_battle_is_kept() {
    let mut window = deploying();
    begin(&mut window);
    let mission = battle(&mut window).state().mission_name().to_owned();
    let other = window.catalogue().rulebook().missions.keys().find(|name| **name != mission).unwrap().clone();
    window.pick("Mission", &other);
    window.click("Keep it");
    window.click("Restart");
    window.click("Drop it");
    assert_eq!(battle(&mut window).state().mission_name(), mission);

    begin(&mut window);
    assert_asks_first(&mut window, |window| window.pick("Mission", &other));
    assert_eq!(battle(&mut window).state().mission_name(), other);
}

#[test]
fn the_next_mission_asks_before_it_drops_a_finished_battle() {
    let mut window = deploying();
    begin(&mut window);
    window.go_to("Concede");
    window.until(|window| window.sees("DEBRIEF"));
    assert_asks_first(&mut window, |window| window.click("Next mission"));
}

#[test]
fn opening_a_battle_asks_before_it_drops_the_one_in_play() {
    let mut window = deploying();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.json");
    write_battle(&path, &battle(&mut window)).unwrap();
    begin(&mut window);
    assert_asks_first(&mut window, |window| open_battle(window, &path));
}

#[test]
fn saving_from_the_question_writes_the_battle_and_goes_on_only_if_that_worked() {
    let mut window = deploying();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.json");
    std::fs::write(folder.path().join("taken"), "a file").unwrap();
    begin(&mut window);
    let before = battle(&mut window);
    window.click("Restart");
    window.click("Save it…");
    window.enter(folder.path().join("taken/kept.json").to_str().unwrap());
    assert!(is_same(&battle(&mut window), &before));
    window.enter(path.to_str().unwrap());
    assert!(is_same(&read_battle(&path).unwrap(), &before));
    assert_eq!(battle(&mut window).state().game().phase, Phase::Before);
}

#[test]
fn nothing_is_asked_about_a_battle_with_no_orders_or_one_that_is_saved_as_it_stands() {
    let mut window = deploying();
    window.click("Restart");
    assert!(!window.sees(QUESTION));

    let earlier = battle(&mut window);
    begin(&mut window);
    let present = battle(&mut window);
    let play = &mut window.editor().spaces.play;
    play.note_battle_saved(&earlier);
    assert!(play.has_unsaved_battle());
    play.note_battle_saved(&present);
    window.click("Restart");
    assert!(!window.sees(QUESTION));
    assert_eq!(battle(&mut window).state().game().phase, Phase::Before);
}

#[test]
fn changing_sides_keeps_the_battle() {
    let mut window = deploying();
    begin(&mut window);
    let before = battle(&mut window);
    window.click("Two players");
    assert!(!window.sees(QUESTION));
    assert!(is_same(&battle(&mut window), &before));
}

#[test]
fn an_order_is_given_by_its_key_and_a_refusal_goes_with_its_battle() {
    let mut window = deploying();
    begin(&mut window);
    window.key(Key::K);
    let kneeling =
        battle(&mut window).state().units().filter(|unit| unit.stance == loftworks_voxel::Stance::Kneeling).count();
    assert_eq!(kneeling, 1);
    window.key(Key::O);
    window.expect("there is nothing to use it on");
    window.click("Restart");
    window.click("Drop it");
    assert!(!window.sees("there is nothing to use it on"));
}

#[test]
fn no_command_of_the_battle_takes_a_key_that_an_order_may_have() {
    let commands = crate::commands::TABLE.iter().filter(|entry| entry.is_for(crate::workspaces::WorkspaceKind::Play));
    for shortcut in commands.filter_map(|entry| entry.shortcut).filter(|shortcut| shortcut.modifiers.is_none()) {
        assert!(!loftworks_assets::ORDER_KEYS.contains(&shortcut.logical_key.name()), "{shortcut:?}");
    }
}

#[test]
fn a_saved_battle_is_a_lesson_that_accepts_only_its_moves_and_keeps_the_rows_of_the_fallen() {
    let mut window = deploying();
    let mut recording = battle(&mut window);
    recording.play_by_ai();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.json");
    write_battle(&path, &recording).unwrap();
    window.go_to("Open battle as a lesson");
    window.enter(path.to_str().unwrap());
    begin(&mut window);
    let frames = battle(&mut window).state().frames();
    window.key(Key::Enter);
    window.expect("That is not the recorded action");
    assert_eq!(battle(&mut window).state().frames(), frames);

    let mut has_seen_the_fallen = false;
    window.until(|window| {
        window.harness.key_press(Key::End);
        window.harness.key_press(Key::Slash);
        let battle = window.editor().spaces.play.battle().unwrap();
        let fallen = battle.state().units().find(|unit| unit.team == Team::Attackers && !unit.is_up());
        if let Some(name) = fallen.filter(|_| !battle.is_over()).map(|unit| crate::theme::words(&unit.name())) {
            has_seen_the_fallen = true;
            window.node(&name);
        }
        window.sees("DEBRIEF")
    });
    assert!(has_seen_the_fallen && is_same(&battle(&mut window), &recording));
    window.expect("Lines of fire that killed");
}

#[test]
fn help_offers_a_short_lesson_even_in_an_empty_project() {
    let mut window = TestWindow::new(Project::empty());
    window.go_to("A short lesson");
    window.until(|window| window.sees("accepts only the recorded moves"));
    assert_eq!(battle(&mut window).state().squad(Team::Attackers).count(), 2);
}

#[test]
fn a_battle_that_is_opened_from_the_start_page_is_shown() {
    let mut window = deploying();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.json");
    write_battle(&path, &battle(&mut window)).unwrap();
    window.go_to("Start page");
    assert!(window.editor().shows_start);
    window.editor().open_battle(&path).unwrap();
    assert!(!window.editor().shows_start);
}

//! The game mode, objectives, ties and the turn limit.

use loftworks_sim::{Action, Battle, Outcome, Phase, Reason, Refusal, SetupError, Target, Team, Victory};
use loftworks_voxel::Direction;

use crate::scenario::{Drive, Scenario, begin, cell, outcomes};

const RECOVER: &str = "items = ['core', 'core']\nattackers_win = [{ collected = 2 }]";

fn ending(battle: &Battle) -> Option<(Option<Team>, Reason)> {
    battle.state().game().ending.map(|ending| (ending.winner, ending.reason))
}

fn item_at(battle: &Battle, x: i32) -> Target {
    Target::Item(battle.state().items().find(|item| item.cell.x == x).unwrap().id)
}

#[test]
fn the_game_mode_announces_each_phase_that_it_leaves_and_enters() {
    let mut battle = begin("S..d");
    let (unit, enemy) = battle.pair();
    battle.perform(unit, "snap", Target::Unit(enemy));
    let mut changes = outcomes(battle.history().frames());
    changes.retain(|outcome| matches!(outcome, Outcome::Entered(_) | Outcome::Left(_)));
    let expected = [
        Outcome::Entered(Phase::Before),
        Outcome::Left(Phase::Before),
        Outcome::Entered(Phase::During),
        Outcome::Left(Phase::During),
        Outcome::Entered(Phase::After),
    ];
    assert_eq!(changes, expected);
}

#[test]
fn enemies_objectives_and_markers_are_hidden_until_the_battle_begins() {
    let mut battle = Scenario::new("S.*.*.s").mission(RECOVER).open();
    for _ in Team::ALL {
        let outlook = battle.outlook();
        assert_eq!((outlook.contacts().len(), outlook.items().count(), outlook.map().markers.len()), (0, 0, 0));
        assert_eq!(battle.state().units().filter(|unit| outlook.knows(unit)).count(), 1);
        battle.end_turns(1);
    }
    assert_eq!((battle.outlook().enemies().count(), battle.outlook().items().count()), (1, 2));
}

#[test]
fn a_side_deploys_within_its_zone_and_only_before_the_battle() {
    let mut battle = Scenario::new("SS..#.:d").open();
    let first = battle.attacker(0);
    let second = battle.attacker(1);
    assert_eq!(battle.act(Action::Deploy(first, cell(2, 0))).err(), Some(Refusal::OutsideZone));
    assert_eq!(battle.attempt(first, "kneel", Target::None), Err(Refusal::NotBegun));
    battle.act(Action::Deploy(first, cell(6, 0))).unwrap();
    battle.end_turns(2);
    assert_eq!([first, second].map(|unit| battle.unit(unit).cell), [cell(6, 0), cell(1, 0)]);
    assert_eq!(battle.act(Action::Deploy(first, cell(0, 0))).err(), Some(Refusal::Begun));
}

#[test]
fn deploying_onto_a_friend_swaps_the_two_and_both_face_the_middle() {
    let mut battle = Scenario::new("S..d..S").open();
    let units = [battle.attacker(0), battle.attacker(1)];
    battle.act(Action::Deploy(units[0], cell(6, 0))).unwrap();
    let positions = units.map(|unit| (battle.unit(unit).cell.x, battle.unit(unit).facing));
    assert_eq!(positions, [(6, Direction::West), (0, Direction::East)]);
}

#[test]
fn a_map_with_no_markers_puts_the_sides_far_apart_or_says_that_there_is_no_room() {
    let mut scenario = Scenario::new("SSss................");
    scenario.map.markers.clear();
    let battle = scenario.open();
    assert!(battle.state().units().all(|unit| (unit.team == Team::Attackers) == (unit.cell.x < 2)));
    assert!(battle.state().squad(Team::Defenders).all(|unit| unit.cell.x >= 15));
    let cramped = Scenario::new("S#s").map;
    assert_eq!(Battle::new(cramped, &scenario.rules(), &scenario.setup).err(), Some(SetupError::NoRoom(4)));
}

#[test]
fn putting_down_the_last_enemy_wins_and_gives_a_debrief() {
    let mut battle = begin("S.d.d");
    let unit = battle.attacker(0);
    battle.perform(unit, "snap", Target::Unit(battle.defender(0)));
    battle.end_turns(2);
    assert_eq!(battle.state().debrief(), None);
    battle.perform(unit, "snap", Target::Unit(battle.defender(1)));
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Won(Victory::EnemiesDown))));
    let debrief = battle.state().debrief().unwrap();
    let records: Vec<_> = debrief.units.iter().map(|record| (&*record.name, record.health, record.kills)).collect();
    assert_eq!(records, [("soldier 1", 100, 2), ("dummy 2", 0, 0), ("dummy 3", 0, 0)]);
    assert_eq!((debrief.full_rounds, debrief.hash), (1, battle.state().hash()));
    assert_eq!(battle.act(Action::EndTurn).err(), Some(Refusal::Over));
}

#[test]
fn collecting_every_item_wins_a_recovery() {
    let mut battle = Scenario::new("S*..*#s").mission(RECOVER).begin();
    let unit = battle.attacker(0);
    assert_eq!(battle.attempt(unit, "collect", item_at(&battle, 4)), Err(Refusal::NothingToCollect));
    battle.perform(unit, "collect", item_at(&battle, 1));
    assert_eq!(battle.attempt(unit, "collect", item_at(&battle, 1)), Err(Refusal::NothingToCollect));
    battle.walk(unit, cell(4, 0));
    battle.perform(unit, "collect", item_at(&battle, 4));
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Won(Victory::Collected(2)))));
}

#[test]
fn a_carrier_drops_its_item_where_it_falls_and_the_defenders_cannot_take_it() {
    let mut battle = Scenario::new("S#*S..s#*").mission(RECOVER).begin();
    let carrier = battle.attacker(1);
    let enemy = battle.defender(0);
    battle.perform(carrier, "collect", item_at(&battle, 2));
    battle.walk(carrier, cell(5, 0));
    battle.end_turns(1);
    battle.perform(enemy, "auto", Target::Unit(carrier));
    assert!(battle.state().items().any(|item| item.is_loose() && item.cell == cell(5, 0)));
    assert_eq!(battle.attempt(enemy, "collect", item_at(&battle, 5)), Err(Refusal::NothingToCollect));
}

#[test]
fn a_target_blocks_the_way_and_destroying_it_wins() {
    let mut battle =
        Scenario::new("S..*.#s").mission("items = ['beacon']\nattackers_win = [{ destroyed = 1 }]").begin();
    let unit = battle.attacker(0);
    let beacon = item_at(&battle, 3);
    assert_eq!(battle.attempt(unit, "walk", Target::Cell(cell(4, 0))), Err(Refusal::NoPath));
    battle.perform(unit, "snap", beacon);
    assert_eq!(ending(&battle), None);
    battle.perform(unit, "snap", beacon);
    assert_eq!(ending(&battle), Some((Some(Team::Attackers), Reason::Won(Victory::Destroyed(1)))));
}

#[test]
fn the_mission_type_rules_on_a_tie() {
    for (tie, winner) in [("draw", None), ("attackers", Some(Team::Attackers)), ("defenders", Some(Team::Defenders))] {
        let mut battle =
            Scenario::new("Gd").mission(&format!("tie = '{tie}'")).with("unit.grenadier.health = 9").begin();
        let (unit, enemy) = battle.pair();
        battle.perform(unit, "throw", Target::Unit(enemy));
        assert_eq!(ending(&battle), Some((winner, Reason::Tie)));
    }
}

#[test]
fn the_mission_type_sets_the_turn_limit_and_who_wins_at_it() {
    let rulings = [("draw", None), ("defenders", Some(Team::Defenders)), ("most_units", Some(Team::Attackers))];
    for (ruling, winner) in rulings {
        let mut battle = Scenario::new("SS#s").mission(&format!("turn_limit = 3\nat_limit = '{ruling}'")).begin();
        battle.end_turns(5);
        assert_eq!(ending(&battle), None);
        battle.end_turns(1);
        assert_eq!((ending(&battle), battle.state().full_rounds()), (Some((winner, Reason::TurnLimit)), 3));
    }
}

#[test]
fn a_side_can_give_up() {
    let mut battle = begin("S#s");
    battle.act(Action::Concede).unwrap();
    assert_eq!(ending(&battle), Some((Some(Team::Defenders), Reason::Conceded)));
}

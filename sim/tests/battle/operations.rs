//! Operations: several missions, with the survivors of each going on to the next.

use loftworks_sim::{Action, Battle, SetupError, Target, Team};

use crate::scenario::{Drive, Scenario, YARD};

fn next(last: &Battle, scenario: &Scenario) -> Result<Battle, SetupError> {
    last.next_mission(scenario.map.clone(), &scenario.rules(), &scenario.setup)
}

fn attacker_kinds(battle: &Battle) -> Vec<&str> {
    battle.state().squad(Team::Attackers).map(|unit| &*unit.kind).collect()
}

/// The soldier shoots its own dummy, and then the enemy's.
fn won_with_one_loss(scenario: &Scenario) -> Battle {
    let mut battle = scenario.begin();
    let (unit, enemy) = battle.pair();
    battle.perform(unit, "snap", Target::Unit(enemy));
    battle.perform(unit, "snap", Target::Unit(enemy));
    battle
}

#[test]
fn survivors_go_on_with_their_identity_and_kills_and_fresh_supplies() {
    let scenario = Scenario::new("SD..d");
    let first = won_with_one_loss(&scenario);
    let second = next(&first, &scenario).unwrap();
    let veteran = first.attacker(0);
    assert_eq!(attacker_kinds(&second), ["soldier"]);
    assert_eq!(second.attacker(0), veteran);
    assert_eq!(second.unit(veteran).kills, 1);
    assert_eq!(second.unit(veteran).loads[0].ammo, 6);
    assert_eq!(second.archive(), [first.state().debrief().unwrap()]);
}

#[test]
fn recruits_replace_the_fallen_and_no_id_is_used_again() {
    let scenario = Scenario::new("SD..d").mission("recruits = true");
    let first = won_with_one_loss(&scenario);
    let second = next(&first, &scenario).unwrap();
    assert_eq!(attacker_kinds(&second), ["soldier", "dummy"]);
    assert_eq!(second.state().units().filter(|unit| first.state().unit(unit.id).is_some()).count(), 1);
}

#[test]
fn an_operation_cannot_go_on_from_an_unfinished_mission_or_with_nobody() {
    let scenario = Scenario::new("D..s");
    let mut battle = scenario.begin();
    assert_eq!(next(&battle, &scenario).err(), Some(SetupError::Unfinished));
    battle.act(Action::EndTurn).unwrap();
    battle.perform(battle.defender(0), "snap", Target::Unit(battle.attacker(0)));
    assert_eq!(next(&battle, &scenario).err(), Some(SetupError::NoSurvivors));
}

#[test]
fn each_start_state_archives_what_came_before_so_that_saves_stay_small() {
    let scenario = Scenario::new(YARD).spread(150).mission("recruits = true");
    let mut battle = scenario.open();
    let first = battle.to_json().len();
    for mission in 1..=5 {
        battle.play_by_ai();
        assert!(battle.to_json().len() > first + 15_000);
        battle = next(&Battle::from_json(&battle.to_json()).unwrap(), &scenario.clone().seed(mission as u64)).unwrap();
        assert_eq!((battle.archive().len(), battle.state().frames(), battle.verify()), (mission, 1, Ok(())));
        assert!(battle.to_json().len() < first + 1_000 + 700 * mission);
    }
}

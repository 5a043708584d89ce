//! Operations: several missions, with the survivors of each going on to the next.

use loftworks_sim::{Action, Battle, SetupError, Target, Team, UnitId};

use crate::scene::{Drive, Scene, YARD};

fn next(last: &Battle, scene: &Scene) -> Result<Battle, SetupError> {
    last.next_mission(scene.map.clone(), &scene.rules(), &scene.setup)
}

fn squad(battle: &Battle) -> Vec<(UnitId, &str, u16)> {
    battle.state().squad(Team::Attackers).map(|unit| (unit.id, &*unit.kind, unit.kills)).collect()
}

/// The soldier shoots its own dummy, and then the enemy's.
fn won_with_one_loss(scene: &Scene) -> Battle {
    let mut battle = scene.begin();
    let (unit, enemy) = battle.pair();
    battle.perform(unit, "snap", Target::Unit(enemy));
    battle.perform(unit, "snap", Target::Unit(enemy));
    battle
}

#[test]
fn survivors_go_on_with_their_identity_and_kills_and_fresh_supplies() {
    let scene = Scene::new("SD..d");
    let first = won_with_one_loss(&scene);
    let (second, veteran) = (next(&first, &scene).unwrap(), first.attacker(0));
    assert_eq!(squad(&second), [(veteran, "soldier", 1)]);
    assert_eq!(second.unit(veteran).loads[0].ammo, 6);
    assert_eq!(second.archive(), [first.state().debrief().unwrap()]);
}

#[test]
fn recruits_fill_the_places_of_the_fallen_and_no_id_is_used_again() {
    let scene = Scene::new("SD..d").mission("recruits = true");
    let first = won_with_one_loss(&scene);
    let second = next(&first, &scene).unwrap();
    assert_eq!(squad(&second).iter().map(|unit| unit.1).collect::<Vec<_>>(), ["soldier", "dummy"]);
    assert_eq!(second.state().units().filter(|unit| first.state().unit(unit.id).is_some()).count(), 1);
}

#[test]
fn an_operation_cannot_go_on_from_an_unfinished_mission_or_with_nobody() {
    let scene = Scene::new("D..s");
    let mut battle = scene.begin();
    assert_eq!(next(&battle, &scene).err(), Some(SetupError::Unfinished));
    battle.act(Action::EndTurn).unwrap();
    battle.perform(battle.defender(0), "snap", Target::Unit(battle.attacker(0)));
    assert_eq!(next(&battle, &scene).err(), Some(SetupError::NoSurvivors));
}

#[test]
fn each_start_state_archives_what_came_before_so_that_saves_stay_small() {
    let scene = Scene::new(YARD).spread(150).mission("recruits = true");
    let mut battle = scene.open();
    let first = battle.to_json().len();
    for mission in 1..=5 {
        battle.play_by_ai();
        assert!(battle.to_json().len() > first + 15_000);
        battle = next(&Battle::from_json(&battle.to_json()).unwrap(), &scene.clone().seed(mission as u64)).unwrap();
        assert_eq!((battle.archive().len(), battle.state().frames(), battle.verify()), (mission, 1, Ok(())));
        assert!(battle.to_json().len() < first + 1_000 + 700 * mission);
    }
}

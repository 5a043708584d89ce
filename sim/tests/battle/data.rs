//! Rows of data: what can be made of them, and their problems.

use loftworks_sim::{Battle, Condition, Outcome, Reason, Refusal, SetupError, Target, Victory};

use crate::scenario::{Drive, Scenario, wounds};

#[test]
fn an_ability_is_its_target_conditions_cost_and_effects() {
    let mut battle = Scenario::new("SS...s")
        .with("unit.soldier.abilities = ['aid']")
        .with("[ability.aid]\nid = 20\ntarget = 'ally'\nconditions = ['wounded', { within = 1 }]\ncost.time = 9")
        .with("ability.aid.effects = [{ heal = 30 }]")
        .begin();
    let (medic, enemy) = battle.pair();
    let patient = battle.attacker(1);
    assert_eq!(battle.attempt(medic, "aid", Target::Unit(patient)), Err(Refusal::Unmet(Condition::Wounded)));
    battle.perform(medic, "snap", Target::Unit(enemy));
    for amount in [30, 10] {
        assert!(
            battle.perform(medic, "aid", Target::Unit(patient)).contains(&Outcome::Healed { unit: patient, amount })
        );
    }
    assert_eq!(battle.unit(medic).time, 60 - 15 - 18);
}

#[test]
fn a_blow_reaches_only_as_far_as_its_condition_says() {
    let mut battle = Scenario::new("Ss.s")
        .with("unit.soldier.abilities = ['club']")
        .with("ability.club = { id = 20, target = 'enemy', conditions = [{ within = 1 }], effects = [{ hurt = 25 }] }")
        .begin();
    let (unit, near) = battle.pair();
    assert_eq!(wounds(&battle.perform(unit, "club", Target::Unit(near))), [(near, 25)]);
    let far = Target::Unit(battle.defender(1));
    assert_eq!(battle.attempt(unit, "club", far), Err(Refusal::Unmet(Condition::Within(1))));
}

#[test]
fn a_mission_type_can_be_won_by_a_count_of_enemies() {
    let mut battle = Scenario::new("S.d.d.d").mission("attackers_win = [{ downed = 2 }]").begin();
    battle.play_by_ai();
    assert_eq!(battle.state().game().ending.unwrap().reason, Reason::Won(Victory::Downed(2)));
}

#[test]
fn a_renamed_row_is_still_found_by_its_earlier_name() {
    let battle = Scenario::new("S.s").with("weapon.rifle.was = ['musket']\nunit.soldier.weapons = ['musket']").open();
    assert_eq!(battle.state().rules().units["soldier"].weapons, ["rifle"]);
}

#[test]
fn a_problem_in_the_rules_is_named_and_starts_no_battle() {
    let problems = [
        ("unit.soldier.weapons = ['sling']", "unit `soldier`: there is no weapon `sling`"),
        ("unit.soldier.abilities = ['snap']", "`snap` uses a weapon"),
        ("ability.walk.target = 'none'", "these effects need `target = \"walk\"`"),
        ("ability.kneel.reaction = true", "a reaction is aimed at an enemy"),
        ("faction.red.squad = []", "a squad has 1 to 200 units"),
        ("mission.test.attackers_win = [{ collected = 1 }]", "this needs 1 `items` without health"),
    ];
    for (rules, message) in problems {
        let scenario = Scenario::new("S.s").with(rules);
        let error = Battle::new(scenario.map.clone(), &scenario.rules(), &scenario.setup).unwrap_err();
        assert!(matches!(error, SetupError::Rules(_)) && error.to_string().contains(message), "{error}");
    }
}

//! Snap, aimed and automatic fire, traced through the voxels, and ammunition.

use loftworks_sim::{Condition, Outcome, Refusal, Target};
use loftworks_voxel::{Event, Slot};

use crate::scenario::{Drive, Scenario, begin, cell, wounds};

const RANGE: &str = "..............# S...........s.# ..............#";

/// How many rounds in a hundred hit, over many seeds.
fn hit_percent(ability: &str, kneels: bool) -> u32 {
    const BATTLES: u32 = 200;
    let scenario = Scenario::new(RANGE).spread(100).with("unit.soldier.health = 500");
    let mut hits = 0;
    let mut rounds = 0;
    for seed in 0..BATTLES {
        let mut battle = scenario.clone().seed(seed.into()).begin();
        let (unit, enemy) = battle.pair();
        if kneels {
            battle.perform(unit, "kneel", Target::None);
        }
        let outcomes = battle.perform(unit, ability, Target::Unit(enemy));
        hits += wounds(&outcomes).len() as u32;
        rounds += outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Rolled { .. })).count() as u32;
    }
    100 * hits / rounds
}

#[test]
fn each_way_of_firing_has_its_own_time_ammunition_and_rounds() {
    for (ability, time, ammo, health) in [("snap", 45, 5, 460), ("aimed", 30, 5, 460), ("auto", 36, 3, 380)] {
        let mut battle = Scenario::new(RANGE).with("unit.soldier.health = 500").begin();
        let (unit, enemy) = battle.pair();
        battle.perform(unit, ability, Target::Unit(enemy));
        let unit = battle.unit(unit);
        assert_eq!((unit.time, unit.loads[0].ammo, battle.unit(enemy).health), (time, ammo, health), "{ability}");
    }
}

#[test]
fn aimed_fire_hits_more_often_than_snap_and_snap_than_automatic_and_kneeling_helps() {
    let [aimed, snap, auto] = ["aimed", "snap", "auto"].map(|ability| hit_percent(ability, false));
    assert!(aimed > snap + 15 && snap > auto + 10 && auto > 0, "{aimed}, {snap}, {auto}");
    assert!(hit_percent("snap", true) > snap + 5);
}

#[test]
fn the_forecast_is_the_chance_that_real_shots_have() {
    let battle = Scenario::new(RANGE).spread(100).begin();
    let (unit, enemy) = battle.pair();
    let forecast = battle.outlook().forecast(&battle.order(unit, "snap", Target::Unit(enemy))).unwrap();
    assert!(forecast.chance.abs_diff(hit_percent("snap", false)) <= 8, "{forecast:?}");
}

#[test]
fn the_forecast_names_the_cover_and_the_friend_in_the_way() {
    let forecast = |drawing| {
        let battle = Scenario::new(drawing).spread(100).begin();
        let (unit, enemy) = battle.pair();
        battle.outlook().forecast(&battle.order(unit, "snap", Target::Unit(enemy))).unwrap()
    };
    assert_eq!(forecast("S........=s").obstacle.unwrap().0, cell(9, 0).at(Slot::Object));
    assert_eq!(forecast("SS........s").friendly, 100);
}

#[test]
fn a_miss_hits_something_else() {
    let scenario = Scenario::new("........s@ S.......s@ ........s@").spread(200);
    let mut bystanders = 0;
    let mut pillars = 0;
    for seed in 0..40 {
        let mut battle = scenario.clone().seed(seed).begin();
        let target = battle.defender(1);
        let outcomes = battle.perform(battle.attacker(0), "snap", Target::Unit(target));
        bystanders += wounds(&outcomes).iter().filter(|(unit, _)| *unit != target).count();
        pillars += outcomes.iter().filter(|one| matches!(one, Outcome::Impact(Event::Destroyed { .. }))).count();
    }
    assert!(bystanders > 0 && pillars > 0, "{bystanders}, {pillars}");
}

#[test]
fn each_round_of_a_burst_sees_the_damage_of_the_last() {
    let mut battle = begin("S.|.d.s");
    let aim = battle.state().map().muzzle(battle.unit(battle.defender(1)).body());
    let outcomes = battle.perform(battle.attacker(0), "auto", Target::Point(aim));
    assert_eq!(battle.state().map().part(cell(2, 0).at(Slot::West)), None);
    assert_eq!(wounds(&outcomes), [(battle.defender(0), 40), (battle.defender(1), 40)]);
}

#[test]
fn a_body_stops_a_round_whichever_side_it_is_on() {
    let mut battle = begin("S.S...s");
    let (unit, enemy) = battle.pair();
    assert_eq!(wounds(&battle.perform(unit, "snap", Target::Unit(enemy))), [(battle.attacker(1), 40)]);
}

#[test]
fn a_round_at_head_height_passes_over_a_kneeling_body() {
    let mut battle = begin("S.S...s");
    let (unit, enemy) = battle.pair();
    battle.perform(battle.attacker(1), "kneel", Target::None);
    let head = battle.state().map().eyes(battle.unit(enemy).body());
    assert_eq!(wounds(&battle.perform(unit, "snap", Target::Point(head))), [(enemy, 40)]);
}

#[test]
fn armour_is_taken_off_each_hit() {
    let mut battle = Scenario::new("S..s").with("unit.soldier.armour = 15").begin();
    let (unit, enemy) = battle.pair();
    assert_eq!(wounds(&battle.perform(unit, "auto", Target::Unit(enemy))), [(enemy, 25); 3]);
}

#[test]
fn a_unit_with_no_health_is_down_and_frees_its_cell_and_only_enemies_count_as_kills() {
    let mut battle = begin("SD.d#d");
    let (unit, enemy) = battle.pair();
    for victim in [battle.attacker(1), enemy] {
        assert!(battle.perform(unit, "snap", Target::Unit(enemy)).contains(&Outcome::Downed { unit: victim }));
    }
    battle.walk(unit, cell(3, 0));
    assert_eq!((battle.unit(unit).cell, battle.unit(unit).kills), (cell(3, 0), 1));
}

#[test]
fn an_empty_weapon_must_be_reloaded_until_the_spares_run_out() {
    let mut battle = Scenario::new("S.#d").with("unit.soldier.time = 600\nability.auto.cost.percent = 1").begin();
    let unit = battle.attacker(0);
    let rock = Target::Point(cell(2, 0).point_at(12));
    let not_now = Err(Refusal::Unmet(Condition::Reloadable));
    assert_eq!(battle.attempt(unit, "reload", Target::None), not_now);
    for has_spare in [true, false] {
        battle.perform(unit, "auto", rock);
        battle.perform(unit, "auto", rock);
        assert_eq!(battle.attempt(unit, "snap", rock), Err(Refusal::NoAmmo));
        assert_eq!(battle.attempt(unit, "reload", Target::None).is_ok(), has_spare);
    }
    assert_eq!(battle.attempt(unit, "reload", Target::None), not_now);
}

#[test]
fn a_weapon_cannot_be_aimed_past_its_range() {
    let mut battle = Scenario::new("S.....s").with("weapon.rifle.weapon.range = 5").begin();
    let (unit, enemy) = battle.pair();
    assert_eq!(battle.attempt(unit, "snap", Target::Unit(enemy)), Err(Refusal::OutOfRange));
}

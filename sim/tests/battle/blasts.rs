//! Grenades, smoke and collapse.

use loftworks_sim::{Battle, Outcome, Refusal, Target};
use loftworks_voxel::{Cell, Event, Slot};

use crate::scenario::{Drive, Scenario, begin, cell, wounds};

fn ground(battle: &Battle, x: i32) -> Target {
    Target::Point(battle.state().map().landing_point(cell(x, 0)))
}

fn shoot_pillar(battle: &mut Battle, x: i32) -> Vec<Outcome> {
    battle.perform(battle.attacker(0), "snap", Target::Point(cell(x, 0).point_at(19)))
}

#[test]
fn a_grenade_hurts_everyone_near_it_and_the_nearest_most() {
    let mut battle = begin("G....S.ss...s");
    let unit = battle.attacker(0);
    battle.perform(unit, "throw", ground(&battle, 7));
    let units = [battle.defender(0), battle.defender(1), battle.attacker(1), battle.defender(2)];
    let health = units.map(|unit| battle.unit(unit).health);
    assert!(health.is_sorted_by(|near, far| near < far) && health[3] == 100, "{health:?}");
    assert_eq!(battle.attempt(unit, "throw", ground(&battle, 7)), Err(Refusal::NoAmmo));
}

#[test]
fn a_grenade_flies_over_a_wall_and_the_wall_shelters_those_behind_it() {
    let mut battle = begin("G..#...s#s\n\n__________\n\n__________");
    let hurt = wounds(&battle.perform(battle.attacker(0), "throw", ground(&battle, 7)));
    assert_eq!(hurt.iter().map(|(unit, _)| *unit).collect::<Vec<_>>(), [battle.defender(0)]);
}

#[test]
fn a_grenade_opens_a_way_through_a_wall() {
    let mut battle = begin("G.....|.#d");
    let unit = battle.attacker(0);
    assert_eq!(battle.attempt(unit, "walk", Target::Cell(cell(7, 0))), Err(Refusal::NoPath));
    battle.perform(unit, "throw", ground(&battle, 5));
    battle.walk(unit, cell(7, 0));
    assert_eq!(battle.unit(unit).cell, cell(7, 0));
}

#[test]
fn smoke_hides_both_sides_from_each_other_until_it_clears() {
    let mut battle = begin("G.......s");
    let (unit, enemy) = battle.pair();
    let seen = |battle: &Battle| [unit, enemy].map(|unit| battle.unit(unit).sees.len());
    assert_eq!(seen(&battle), [1, 1]);
    battle.perform(unit, "smoke", ground(&battle, 4));
    battle.end_turns(1);
    assert_eq!(seen(&battle), [0, 0]);
    battle.end_turns(1);
    assert_eq!((seen(&battle), battle.state().clouds().count()), ([1, 1], 0));
}

#[test]
fn smoke_stops_no_round_and_hides_nothing_close_by() {
    let mut battle = begin("G.s.....s");
    let unit = battle.attacker(0);
    battle.perform(unit, "smoke", ground(&battle, 1));
    assert_eq!(battle.unit(unit).sees, [battle.defender(0)]);
    let outcomes = battle.perform(unit, "snap", Target::Unit(battle.defender(0)));
    assert_eq!(wounds(&outcomes), [(battle.defender(0), 40)]);
}

#[test]
fn a_roof_that_loses_its_pillar_hurts_the_unit_beneath() {
    let mut battle = begin("S...@s.\n\n____.._");
    let outcomes = shoot_pillar(&mut battle, 4);
    assert!(outcomes.iter().any(|outcome| matches!(outcome, Outcome::Impact(Event::Fell { .. }))));
    assert_eq!(wounds(&outcomes), [(battle.defender(0), 20)]);
    assert_eq!(battle.state().map().part(Cell::new(5, 0, 1).at(Slot::Floor)), None);
}

#[test]
fn a_unit_falls_with_its_tower_and_is_hurt() {
    let mut battle = begin("S...@.\n\n____@_\n\n____s_");
    let unit = battle.defender(0);
    let outcomes = shoot_pillar(&mut battle, 4);
    assert!(outcomes.contains(&Outcome::Fell { unit, from: Cell::new(4, 0, 2), to: cell(4, 0) }));
    assert_eq!(wounds(&outcomes), [(unit, 15)]);
}

#[test]
fn a_unit_that_falls_on_another_is_the_one_to_move_aside() {
    let mut battle = begin("S...@s.\n\n____.S_");
    let upper = battle.attacker(1);
    let lower = battle.defender(0);
    shoot_pillar(&mut battle, 4);
    assert_eq!(battle.unit(lower).cell, cell(5, 0));
    assert!([cell(4, 0), cell(6, 0)].contains(&battle.unit(upper).cell));
}

#[test]
fn a_collectible_comes_down_with_its_floor() {
    let mut battle = Scenario::new("S...@..#d\n\n____.*___").mission("items = ['core']").begin();
    shoot_pillar(&mut battle, 4);
    assert_eq!(battle.state().items().next().unwrap().cell, cell(5, 0));
}

//! Facing, range and each side's fog of war.

use loftworks_sim::{Battle, Outcome, Refusal, Target, Team};
use loftworks_voxel::{Cell, Direction, Medium};

use crate::scenario::{Drive, Scenario, begin, cell};

/// Where a side has its enemies, and whether each is in view.
fn contacts(battle: &Battle, team: Team) -> Vec<(Cell, bool)> {
    battle.state().outlook(team).contacts().iter().map(|contact| (contact.body.cell, contact.in_view)).collect()
}

#[test]
fn a_unit_sees_ahead_and_not_behind_so_each_side_has_its_own_fog() {
    let mut battle = begin("S..s........");
    let (unit, enemy) = battle.pair();
    assert_eq!(contacts(&battle, Team::Attackers), [(cell(3, 0), true)]);
    assert_eq!(contacts(&battle, Team::Defenders), []);
    assert!(!battle.state().outlook(Team::Defenders).knows(battle.unit(unit)));
    battle.end_turns(1);
    let outcomes = battle.perform(enemy, "turn", Target::Direction(Direction::West));
    assert!(outcomes.contains(&Outcome::Spotted { team: Team::Defenders, unit }));
}

#[test]
fn a_unit_notices_an_enemy_at_its_back() {
    assert_eq!(contacts(&begin("Ss......"), Team::Defenders), [(cell(0, 0), true)]);
}

#[test]
fn sight_ends_at_the_unit_types_range() {
    let seen = |sight| {
        Scenario::new("S....d").with(&format!("unit.soldier.sight = {sight}")).begin().outlook().enemies().count()
    };
    assert_eq!([4, 5].map(seen), [0, 1]);
}

#[test]
fn the_fog_covers_what_is_behind_walls_and_backs() {
    let watched = begin("..S..#..d").outlook().watched_cells();
    assert_eq!(Vec::from_iter(watched), [1, 2, 3, 4].map(|x| cell(x, 0)));
}

#[test]
fn an_enemy_behind_glass_is_seen_but_there_is_no_shot() {
    let mut battle = begin("S.\".d");
    let (unit, enemy) = battle.pair();
    assert_eq!(battle.unit(unit).sees, [enemy]);
    assert_eq!(battle.attempt(unit, "snap", Target::Unit(enemy)), Err(Refusal::Blocked("\"".into())));
}

#[test]
fn an_unseen_enemy_cannot_be_targeted() {
    let mut battle = begin("S.#.d");
    let (unit, enemy) = battle.pair();
    assert_eq!(battle.attempt(unit, "snap", Target::Unit(enemy)), Err(Refusal::NotInView));
}

#[test]
fn a_unit_can_shoot_what_only_its_friend_sees() {
    let mut battle = begin("S..S.d......");
    let unit = battle.attacker(1);
    let enemy = battle.defender(0);
    battle.perform(unit, "turn", Target::Direction(Direction::West));
    assert_eq!(battle.unit(unit).sees, []);
    battle.perform(unit, "snap", Target::Unit(enemy));
    assert_eq!((battle.unit(enemy).health, battle.unit(unit).facing), (0, Direction::East));
}

#[test]
fn a_walk_stops_when_an_enemy_comes_into_view() {
    let mut battle = Scenario::new("S........d").with("unit.soldier.sight = 6").begin();
    let unit = battle.attacker(0);
    battle.walk(unit, cell(7, 0));
    assert_eq!((battle.unit(unit).cell, battle.unit(unit).time), (cell(3, 0), 48));
}

#[test]
fn an_enemy_that_slips_away_is_remembered_where_it_left_sight_and_then_forgotten() {
    let mut battle = begin("S.....s ######. ######. ######.");
    battle.end_turns(1);
    battle.walk(battle.defender(0), cell(6, 3));
    battle.end_turns(1);
    assert_eq!(contacts(&battle, Team::Attackers), [(cell(6, 1), false)]);
    battle.end_turns(6);
    assert_eq!(contacts(&battle, Team::Attackers), []);
}

#[test]
fn a_contact_is_dropped_once_its_cell_is_seen_empty() {
    let mut battle = Scenario::new("S...s.......").with("unit.soldier.sight = 4").begin();
    let (unit, enemy) = battle.pair();
    battle.end_turns(1);
    battle.walk(enemy, cell(11, 0));
    battle.end_turns(1);
    assert_eq!(contacts(&battle, Team::Attackers).len(), 1);
    battle.walk(unit, cell(2, 0));
    assert_eq!(contacts(&battle, Team::Attackers), []);
}

#[test]
fn gunfire_gives_the_shooters_cell_away_without_bringing_it_into_view() {
    let mut battle = begin("S.#.d");
    battle.perform(battle.attacker(0), "snap", Target::Point(cell(2, 0).point_at(12)));
    assert_eq!(contacts(&battle, Team::Defenders), [(cell(0, 0), false)]);
}

#[test]
fn from_the_round_of_the_hunt_a_side_knows_where_its_enemies_are() {
    let mut battle = Scenario::new("S.#.d").mission("hunt_from = 2").begin();
    assert_eq!(contacts(&battle, Team::Attackers), []);
    battle.end_turns(2);
    assert_eq!(contacts(&battle, Team::Attackers), [(cell(4, 0), false)]);
}

#[test]
fn the_maps_viewshed_and_exposure_preview_what_the_battle_then_shows() {
    for cover in [".", "=", "#", "|", "\"", "%"] {
        let battle = begin(&format!("S...{cover}s......"));
        let map = battle.state().map();
        let (unit, enemy) = battle.pair();
        let [unit, enemy] = [unit, enemy].map(|id| battle.unit(id).body());
        let is_previewed = map.viewshed(unit, 20, enemy.stance).contains(&enemy.cell);
        assert_eq!(is_previewed, !["#", "|"].contains(&cover));
        assert_eq!(contacts(&battle, Team::Attackers).contains(&(enemy.cell, true)), is_previewed, "behind {cover}");
        assert_eq!(map.exposure(Medium::Sight, map.eyes(unit), enemy).aim().is_some(), is_previewed);
    }
}

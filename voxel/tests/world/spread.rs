//! Where many rounds would end.

use loftworks_voxel::*;

use crate::scenes::*;

const ROUNDS: usize = 400;

fn weapon(spread: u16) -> Weapon {
    let mut weapon = Weapon::new("gun", 1, BULLET);
    weapon.spread = spread;
    weapon
}

/// A standing shooter's trials at a standing target 20 cells to the south.
fn volley(map: &Map, weapon: &Weapon) -> Vec<Trial> {
    let [shooter, target] = [0, 20].map(|y| Body::standing(cell(4, y, 0)));
    map.spread(weapon, [map.muzzle(shooter), map.chest(target)], Some(target), ROUNDS)
}

fn hits(trials: &[Trial]) -> usize {
    trials.iter().filter(|trial| trial.hits).count()
}

#[test]
fn a_wider_spread_hits_less_often_and_always_the_same() {
    let map = scene([9, 24, 2], &[]);
    let [straight, narrow, wide] = [0, 30, 120].map(|spread| hits(&volley(&map, &weapon(spread))));
    assert!(straight == ROUNDS && straight > narrow && narrow > wide && wide > 0, "{straight} {narrow} {wide}");
    assert_eq!(volley(&map, &weapon(30)), volley(&map, &weapon(30)));
}

#[test]
fn no_round_hits_a_target_right_behind_a_wall() {
    let map = scene([9, 24, 2], &["steel 3,20,0 north", "steel 4,20,0 north", "steel 5,20,0 north"]);
    assert_eq!(hits(&volley(&map, &weapon(100))), 0);
    assert!(volley(&map, &weapon(0)).iter().all(|trial| trial.obstacle == Some(cell(4, 20, 0).at(Slot::North))));
}

#[test]
fn a_wall_behind_the_target_takes_no_hit_from_it() {
    let open = scene([9, 24, 2], &[]);
    let backed = scene([9, 24, 2], &["steel 4,20,0 south"]);
    let trials = volley(&backed, &weapon(60));
    assert_eq!(hits(&trials), hits(&volley(&open, &weapon(60))));
    assert!(trials.iter().filter(|trial| trial.hits).all(|trial| trial.obstacle.is_none()));
}

#[test]
fn no_round_hits_a_target_that_is_out_of_range() {
    let map = scene([9, 24, 2], &[]);
    let mut short = weapon(100);
    short.range = 19;
    assert_eq!(hits(&volley(&map, &short)), 0);
}

#[test]
fn a_throw_hits_if_it_comes_to_rest_within_a_cell_of_the_aim() {
    let map = scene([9, 24, 4], &[]);
    let mut grenade = weapon(0);
    grenade.thrown = true;
    let line = [point(4.5, 0.5, 0.7), map.landing_point(cell(4, 12, 0))];
    assert_eq!(hits(&map.spread(&grenade, line, None, 5)), 5);
    grenade.range = 8;
    assert_eq!(hits(&map.spread(&grenade, line, None, 5)), 0);
}

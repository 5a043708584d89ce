use loftworks_voxel::*;

use crate::scenes::*;

/// Each step as text, such as "door to 1,0,0 for 8".
fn walk(map: &Map, from: Cell, to: Cell) -> Vec<String> {
    let path = map.path(from, to, |_| false).unwrap();
    path.iter().map(|step| format!("{:?} to {} for {}", step.gait, step.to, step.cost).to_lowercase()).collect()
}

fn cost(map: &Map, from: Cell, to: Cell) -> Option<u32> {
    Some(map.path(from, to, |_| false)?.iter().map(|step| step.cost).sum())
}

#[test]
fn open_ground_has_eight_steps_and_diagonals_cost_half_more() {
    let costs: Vec<u32> = scene([3, 3, 1], &[]).steps(cell(1, 1, 0)).iter().map(|step| step.cost).collect();
    assert_eq!(costs, [4, 4, 4, 4, 6, 6, 6, 6]);
}

#[test]
fn no_corner_is_cut() {
    for obstacle in [
        "crate 1,0,0",
        "steel 1,0,0 south",
        "steel 1,1,0 north",
        "steel 0,0,0 east",
        "door 0,1,0 east",
        "deep_water 0,1,0",
    ] {
        assert_eq!(cost(&scene([2, 2, 1], &[obstacle]), cell(0, 0, 0), cell(1, 1, 0)), Some(8), "{obstacle}");
    }
}

#[test]
fn a_door_costs_time_until_it_is_opened() {
    let mut map = scene([2, 1, 1], &["door 1,0,0 west"]);
    assert_eq!(walk(&map, cell(0, 0, 0), cell(1, 0, 0)), ["door to 1,0,0 for 8"]);
    assert_eq!(map.open_doors(cell(0, 0, 0), Side::East).len(), 1);
    assert_eq!(walk(&map, cell(0, 0, 0), cell(1, 0, 0)), ["walk to 1,0,0 for 4"]);
}

#[test]
fn stairs_lead_up_and_down_unless_a_floor_covers_them() {
    let mut map = scene([4, 1, 2], &["low_stair 1,0,0", "high_stair 2,0,0", "deck 3,0,1"]);
    let bottom = cell(0, 0, 0);
    let top = cell(3, 0, 1);
    assert_eq!((cost(&map, bottom, top), cost(&map, top, bottom)), (Some(12), Some(12)));
    assert_eq!(cost(&map, cell(3, 0, 0), cell(2, 0, 0)), None, "the high end is too high to step on");
    add(&mut map, "deck 2,0,1");
    assert_eq!(cost(&map, bottom, top), None);
}

#[test]
fn ladders_and_lifts_climb_both_ways() {
    for parts in [&["ladder 0,0,0 east", "deck 1,0,1"][..], &["lift 0,0,0", "lift 0,0,1", "deck 1,0,1"]] {
        let map = scene([2, 1, 3], parts);
        assert_eq!(walk(&map, cell(0, 0, 0), cell(1, 0, 1)), ["climb to 0,0,1 for 8", "walk to 1,0,1 for 4"]);
        assert_eq!(cost(&map, cell(1, 0, 1), cell(0, 0, 0)), Some(12));
        assert!(!map.can_stand(cell(0, 0, 2)));
    }
}

#[test]
fn a_drop_is_one_way_and_at_most_a_level() {
    let map = scene([3, 1, 3], &["deck 0,0,1", "deck 2,0,2"]);
    assert_eq!(walk(&map, cell(0, 0, 1), cell(1, 0, 0)), ["drop to 1,0,0 for 8"]);
    assert_eq!((cost(&map, cell(1, 0, 0), cell(0, 0, 1)), cost(&map, cell(2, 0, 2), cell(1, 0, 0))), (None, None));
    assert_eq!(map.connected(cell(0, 0, 1)).iter().collect::<Vec<_>>(), [cell(0, 0, 1)]);
}

#[test]
fn shallows_slow_and_deep_water_stops() {
    assert_eq!(cost(&scene([3, 1, 1], &["shallows 1,0,0"]), cell(0, 0, 0), cell(2, 0, 0)), Some(14));
    assert_eq!(cost(&scene([3, 1, 1], &["deep_water 1,0,0"]), cell(0, 0, 0), cell(2, 0, 0)), None);
}

#[test]
fn a_breach_opens_a_path_over_its_rubble() {
    let mut map = scene([3, 1, 1], &["brick 1,0,0 west"]);
    assert!(!map.connected(cell(0, 0, 0)).contains(cell(2, 0, 0)));
    map.impact().strike(cell(1, 0, 0).at(Slot::West), 60, None).finish();
    assert!(map.connected(cell(0, 0, 0)).contains(cell(2, 0, 0)));
    assert_eq!(cost(&map, cell(0, 0, 0), cell(2, 0, 0)), Some(10));
}

#[test]
fn a_range_keeps_to_its_budget_and_out_of_occupied_cells() {
    let reachable = scene([9, 1, 1], &[]).reachable(&[cell(4, 0, 0)], 9, |other| other == cell(3, 0, 0));
    assert_eq!(reachable.iter().collect::<Vec<_>>(), [(cell(4, 0, 0), 0), (cell(5, 0, 0), 4), (cell(6, 0, 0), 8)]);
}

#[test]
fn paths_ranges_and_connection_agree_on_random_maps() {
    let mut dice = Seed(1).dice("walk");
    for _ in 0..15 {
        let map = random_map(&mut dice, [8, 8, 3], tiles(), 14);
        let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
        let start = *dice.pick(&footings).unwrap();
        let reachable = map.reachable(&[start], u32::MAX, |_| false);
        let connected = map.connected(start);
        for &other in &footings {
            assert_eq!(cost(&map, start, other), reachable.cost(other));
            assert_eq!(
                connected.contains(other),
                reachable.cost(other).is_some() && cost(&map, other, start).is_some()
            );
            for step in map.steps(other).iter().filter(|step| step.gait != Gait::Drop) {
                assert!(
                    map.steps(step.to).iter().any(|back| back.to == other),
                    "only drops are one-way: {other} to {}",
                    step.to
                );
            }
        }
    }
}

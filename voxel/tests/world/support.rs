use std::collections::BTreeSet;

use loftworks_voxel::*;

use crate::scenes::*;

/// Invulnerable tiles of every span up to `most`, so that only support decides what goes.
fn structure(dice: &mut Dice, most: u8) -> Map {
    let tile = |index: u8| {
        let mut tile = Tile::new(
            format!("tile_{index}"),
            [Slot::Floor, Slot::Floor, Slot::North, Slot::Object][usize::from(index % 4)],
            PILLAR,
        );
        tile.supportive = !index.is_multiple_of(7);
        tile.span = most - index % 3 % (most + 1);
        tile.anchored = index == 31;
        tile
    };
    let mut map = random_map(dice, [26, 22, 4], Tileset::new((0..32).map(tile).collect()).unwrap(), 30);
    // With most of the ground cleared, parts hang from supports far away.
    for (place, part) in map.parts().collect::<Vec<_>>() {
        if (place.cell.z == 0 || map.tiles()[part.tile].anchored) && dice.chance(85) {
            assert!(map.set(place, None));
        }
    }
    for place in map.floating() {
        assert!(map.set(place, None));
    }
    map
}

#[test]
fn local_collapse_equals_a_full_solve() {
    let mut dice = Seed(1).dice("support");
    let mut fallen = 0;
    for most in [0, 1, 2, 3, 5, 8] {
        let mut map = structure(&mut dice, most);
        for _ in 0..60 {
            let places: Vec<Place> = map.parts().map(|(place, _)| place).collect();
            let Some(&place) = dice.pick(&places) else { break };
            let mut full = map.clone();
            full.set(place, None);
            let expected: BTreeSet<Place> = full.floating().into_iter().collect();
            for &place in &expected {
                assert!(full.set(place, None));
            }

            assert_eq!(map.would_fall(place).into_iter().collect::<BTreeSet<_>>(), expected);
            map.impact().remove(place).finish();
            assert_eq!(map, full);
            fallen += expected.len();
        }
    }
    assert!(fallen > 200, "too little fell to prove anything: {fallen}");
}

#[test]
fn destroying_everything_in_any_order_ends_cleanly() {
    for seed in 0..12 {
        let mut dice = Seed(seed).dice("support");
        let mut map = random_map(&mut dice, [6, 6, 4], tiles(), 35);
        for place in map.floating() {
            assert!(map.set(place, None));
        }
        let mut bodies: Vec<Body> = (0..6).map(|x| Body::standing(map.resting_cell(cell(x, x, 3)))).collect();
        for _ in 0..5_000 {
            let places: Vec<Place> = map.parts().map(|(place, _)| place).collect();
            let Some(&place) = dice.pick(&places) else { break };
            let impact = map.impact().with_bodies(bodies);
            let impact = if dice.chance(50) { impact.strike(place, 60, None) } else { impact.remove(place) };
            bodies = impact.finish().bodies;
            assert_eq!(map.floating(), [], "seed {seed}");
            assert!(bodies.iter().all(|body| map.resting_cell(body.cell) == body.cell), "seed {seed}: nobody hovers");
        }
        assert_eq!(contents(&map), [""; 0], "seed {seed}");
    }
}

#[test]
fn reach_counts_columns_up_to_the_span_and_never_resets() {
    let map = scene(
        [6, 1, 3],
        &[
            "steel 0,0,0 north",
            "slab 0,0,1",
            "slab 1,0,1",
            "slab 2,0,1",
            "slab 3,0,1",
            "steel 2,0,1 north",
            "slab 2,0,2",
            "slab 3,0,2",
        ],
    );
    let reaches = map.reaches();
    let floors = |z| (0..4).map(|x| reaches.get(cell(x, 0, z).at(Slot::Floor))).collect::<Vec<_>>();
    assert_eq!(floors(1), [Some(0), Some(1), Some(2), None]);
    assert_eq!(floors(2), [None, None, Some(2), None]);
    assert_eq!(map.floating(), [cell(3, 0, 1).at(Slot::Floor), cell(3, 0, 2).at(Slot::Floor)]);
}

#[test]
fn collapse_comes_in_waves_that_crush_and_leave_rubble() {
    let parts = [
        "steel 0,0,0 north",
        "steel 0,0,1 north",
        "slab 0,0,2",
        "slab 1,0,2",
        "slab 2,0,2",
        "post 2,0,0",
        "slab 3,0,1",
    ];
    let mut map = scene([4, 1, 3], &parts);
    let bodies = vec![Body::standing(cell(1, 0, 0)), Body::standing(cell(1, 0, 2))];
    let aftermath = map.impact().with_bodies(bodies).remove(cell(0, 0, 1).at(Slot::North)).finish();
    let events: Vec<String> = aftermath.events.iter().map(|event| event.describe(map.tiles())).collect();
    let expected = [
        "steel at 0,0,1,north was destroyed",
        "slab at 0,0,2,floor fell in wave 1",
        "slab at 1,0,2,floor fell in wave 1",
        "slab at 2,0,2,floor fell in wave 1",
        "a unit took 40 damage",
        "post at 2,0,0,object was destroyed",
        "rubble was left at 0,0,0,object",
        "rubble was left at 1,0,0,object",
        "rubble was left at 2,0,0,object",
        "a unit fell from 1,0,2 to 1,0,0",
        "a unit took 15 damage",
        "slab at 3,0,1,floor fell in wave 2",
        "rubble was left at 3,0,0,object",
    ];
    assert_eq!(events, expected);
}

#[test]
fn invulnerable_parts_fall_and_anchored_ones_do_not() {
    let mut map = scene([2, 1, 3], &["post 0,0,0", "steel 0,0,1 west", "deck 1,0,2"]);
    map.impact().remove(cell(0, 0, 0).at(Slot::Object)).finish();
    assert_eq!(contents(&map), ["deck 1,0,2 floor"]);
}

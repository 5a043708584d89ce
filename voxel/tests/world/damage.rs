use loftworks_voxel::*;

use crate::scenes::*;

fn shoot(map: &mut Map, weapon: &Weapon, bodies: Vec<Body>) -> Vec<String> {
    let aftermath = map
        .impact()
        .with_bodies(bodies)
        .fire(weapon, point(0.5, 0.5, 0.625), point(1.0, 0.5, 0.625), &mut Seed(1).dice("fire"))
        .finish();
    aftermath.events.iter().map(|event| event.describe(map.tiles())).collect()
}

fn blasts(aftermath: &Aftermath) -> usize {
    aftermath.events.iter().filter(|event| matches!(event, Event::Blast { .. })).count()
}

#[test]
fn damage_adds_up_and_carries_down_the_chain_into_another_slot() {
    let mut map = scene([1, 1, 1], &["brick 0,0,0 east"]);
    let wall = cell(0, 0, 0).at(Slot::East);
    map.impact().strike(wall, 30, None).strike(wall, 15, None).finish();
    assert_eq!((contents(&map), map.part(wall).unwrap().damage), (vec!["cracked 0,0,0 east".into()], 5));
    map.impact().strike(wall, 1_000, None).finish();
    assert_eq!(contents(&map), ["rubble 0,0,0 object"]);
}

#[test]
fn a_long_chain_is_walked_in_one_blow() {
    let stage = |index: u32| {
        let mut tile = Tile::new(format!("stage_{index}"), Slot::Object, PILLAR);
        tile.health = Some(2);
        if index < 4_999 {
            tile.destroyed = Some(format!("stage_{}", index + 1));
        }
        tile
    };
    let tiles = Tileset::new((0..5_000).map(stage).collect()).unwrap();
    let mut map = Map::new(Size::new(1, 1, 1).unwrap(), tiles);
    add(&mut map, "stage_0 0,0,0");
    map.impact().strike(cell(0, 0, 0).at(Slot::Object), 9_001, None).finish();
    assert_eq!(contents(&map), ["stage_4500 0,0,0 object"]);
}

#[test]
fn invulnerable_tiles_and_taken_slots_are_left_alone() {
    let mut map = scene([1, 1, 1], &["steel 0,0,0 north", "cracked 0,0,0 south", "crate 0,0,0"]);
    map.impact()
        .strike(cell(0, 0, 0).at(Slot::North), u32::MAX, None)
        .strike(cell(0, 0, 0).at(Slot::South), 500, None)
        .finish();
    assert_eq!(contents(&map), ["steel 0,0,0 north", "crate 0,0,0 object"]);
}

#[test]
fn looping_explosive_chains_end() {
    let mut map = scene([3, 1, 1], &["ping 0,0,0 west", "ping 1,0,0 east"]);
    let aftermath = map.impact().strike(cell(0, 0, 0).at(Slot::West), u32::MAX, None).finish();
    assert_eq!(blasts(&aftermath), 4, "each of two stages goes off once in each of two places");
}

#[test]
fn a_shot_spends_power_on_glass_and_flies_on_through_its_frame() {
    let mut map = scene([6, 1, 1], &["glass 2,0,0 west", "brick 4,0,0 west"]);
    let events = shoot(&mut map, &Weapon::new("rifle", 35, BULLET), vec![]);
    assert_eq!(
        events,
        ["a round flew to 4.00,0.50,0.62", "glass at 2,0,0,west became window", "brick at 4,0,0,west took 25 damage"]
    );
}

#[test]
fn a_material_scales_the_damage_and_the_power_spent() {
    let mut map = scene([6, 1, 1], &["padded 2,0,0 west", "brick 4,0,0 west"]);
    let events = shoot(&mut map, &Weapon::new("rifle", 90, BULLET), vec![]);
    assert_eq!(events[1..], ["padded at 2,0,0,west was destroyed", "brick at 4,0,0,west took 10 damage"]);
}

#[test]
fn each_round_of_a_burst_meets_what_the_last_one_left() {
    let mut map = scene([6, 1, 1], &["brick 2,0,0 west"]);
    let mut weapon = Weapon::new("gun", 30, BULLET);
    weapon.rounds = 3;
    let events = shoot(&mut map, &weapon, vec![Body::standing(cell(0, 0, 0)), Body::standing(cell(4, 0, 0))]);
    assert_eq!(
        events[events.len() - 3..],
        ["cracked at 2,0,0,west became rubble", "a round flew to 4.25,0.50,0.62", "a unit took 30 damage"]
    );
}

#[test]
fn a_round_stops_at_its_range() {
    let mut map = scene([9, 1, 1], &["brick 8,0,0 west"]);
    let mut weapon = Weapon::new("pistol", 30, BULLET);
    weapon.range = 5;
    assert_eq!(shoot(&mut map, &weapon, vec![]), ["a round flew to 5.50,0.50,0.62"]);
}

#[test]
fn spread_stays_within_its_bound() {
    let mut weapon = Weapon::new("gun", 1, BULLET);
    let mut dice = Seed(1).dice("fire");
    weapon.spread = 50;
    let from = Point::new(0, 0, 0);
    let aim = Point::new(10_000, 0, 0);
    let mut widest = 0;
    for _ in 0..500 {
        widest = widest.max((weapon.stray(from, aim, &mut dice) - aim).abs().max_element());
    }
    assert!((400..=500).contains(&widest), "{widest}");
}

#[test]
fn a_wall_shelters_from_a_blast_until_it_is_breached() {
    for (wall, survives) in [("steel", true), ("cracked", false)] {
        let mut map = scene([5, 1, 1], &[&format!("{wall} 2,0,0 west"), "crate 3,0,0"]);
        let bodies = vec![Body::standing(cell(2, 0, 0))];
        let aftermath =
            map.impact().with_bodies(bodies).explode(point(1.5, 0.5, 0.5), Blast::new(100, 4, BULLET)).finish();
        assert_eq!(map.tile(cell(3, 0, 0).at(Slot::Object)).is_some(), survives);
        assert_eq!(aftermath.events.iter().any(|event| matches!(event, Event::Hurt { .. })), !survives);
    }
}

#[test]
fn explosives_set_each_other_off_as_far_as_they_reach() {
    let mut map = scene([16, 1, 1], &["barrel 0,0,0", "barrel 2,0,0", "barrel 4,0,0", "barrel 6,0,0", "barrel 12,0,0"]);
    let aftermath = map.impact().strike(cell(0, 0, 0).at(Slot::Object), 10, None).finish();
    assert_eq!((blasts(&aftermath), contents(&map)), (4, vec!["barrel 12,0,0 object".into()]));
}

#[test]
fn a_throw_clears_a_wall_but_not_a_roofed_one() {
    let from = point(0.5, 0.5, 0.8);
    let to = point(7.5, 0.5, 0.3);
    let mut map = scene([8, 1, 2], &["steel 4,0,0 west"]);
    let flight = map.throw(from, to);
    assert_eq!((flight.struck, flight.rest.cell()), (None, cell(7, 0, 0)));

    for x in 0..8 {
        add(&mut map, &format!("deck {x},0,1"));
    }
    let flight = map.throw(from, to);
    assert_eq!((flight.struck, flight.rest.cell()), (Some(cell(4, 0, 0).at(Slot::West)), cell(3, 0, 0)));
}

#[test]
fn the_changes_of_an_impact_undo_it() {
    let mut dice = Seed(9).dice("map");
    let before = random_map(&mut dice, [8, 8, 3], tiles(), 25);
    let mut map = before.clone();
    let aftermath = map.impact().explode(point(4.0, 4.0, 0.6), Blast::new(300, 5, BULLET)).finish();
    assert_ne!(map, before);
    for change in &aftermath.changes {
        assert!(map.set(change.place, change.before));
    }
    assert_eq!(map, before);
}

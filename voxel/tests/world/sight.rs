use loftworks_voxel::*;

use crate::scenes::*;

fn room(extra: &[&str]) -> Map {
    let mut map = scene([5, 5, 2], &[]);
    for step in 1..4 {
        for wall in [
            format!("{step},1,0 north"),
            format!("{step},4,0 north"),
            format!("1,{step},0 west"),
            format!("3,{step},0 east"),
        ] {
            add(&mut map, &format!("steel {wall}"));
        }
        for y in 1..4 {
            add(&mut map, &format!("deck {step},{y},1"));
        }
    }
    for part in extra {
        add(&mut map, part);
    }
    map
}

#[test]
fn sight_is_symmetric_and_the_viewshed_is_the_same_sight() {
    let mut dice = Seed(1).dice("sight");
    let map = random_map(&mut dice, [12, 12, 3], tiles(), 12);
    let footings: Vec<Cell> = map.size().cells().filter(|&cell| map.can_stand(cell)).collect();
    for _ in 0..24 {
        let [own_stance, other_stance] =
            [dice.index(2), dice.index(2)].map(|roll| [Stance::Standing, Stance::Kneeling][roll]);
        let observer = Body::new(*dice.pick(&footings).unwrap(), own_stance);
        let sees_back = |&cell: &Cell| {
            cell.plan_distance_squared(observer.cell) <= 64 && map.sees(Body::new(cell, other_stance), observer)
        };
        assert_eq!(
            map.viewshed(observer, 8, other_stance),
            footings.iter().copied().filter(sees_back).collect::<Vec<_>>()
        );
    }
}

#[test]
fn sight_is_what_the_reference_walker_says_of_each_ray() {
    let mut dice = Seed(2).dice("sight");
    for density in [4, 12, 30] {
        let map = random_map(&mut dice, [14, 14, 3], tiles(), density);
        let looks = |one: Body, other: Body| {
            let is_open = |&point: &Point| !Walker::Reference.blocked(&map, Medium::Sight, map.eyes(one), point);
            map.body_points(other).iter().any(is_open)
        };
        let footings: Vec<Cell> = map.footings_near(cell(7, 7, 0), 20).collect();
        for _ in 0..6 {
            let observer = Body::standing(*dice.pick(&footings).unwrap());
            let is_seen = |&cell: &Cell| looks(observer, Body::standing(cell)) || looks(Body::standing(cell), observer);
            assert_eq!(
                map.viewshed(observer, 20, Stance::Standing),
                footings.iter().copied().filter(is_seen).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn footings_follow_changes_to_the_map() {
    let mut dice = Seed(4).dice("footings");
    for size in [[5, 4, 3], [2, 2, 32]] {
        let mut map = random_map(&mut dice, size, tiles(), 25);
        let mut places: Vec<Place> = map.parts().map(|(place, _)| place).collect();
        while !places.is_empty() {
            map.set(places.swap_remove(dice.index(places.len())), None);
            let footings = map.size().cells().filter(|&cell| map.can_stand(cell));
            assert!(map.footings_near(cell(0, 0, 0), 20).eq(footings));
        }
    }
}

#[test]
fn nothing_is_near_an_observer_who_is_far_off_the_map() {
    let map = scene([3, 3, 1], &[]);
    for distance in [50_000, 65_538, -2_000_000] {
        assert_eq!(map.viewshed(Body::standing(cell(distance, 0, 0)), 20, Stance::Standing), []);
    }
}

/// Sight remembers what blocked it in floats, whose rounding grows with the length of a ray.
#[test]
fn sight_is_exact_from_far_off_the_map() {
    let mut dice = Seed(3).dice("sight");
    let map = random_map(&mut dice, [6, 6, 1], tiles(), 8);
    let looks = |one: Body, other: Body| {
        let is_open = |&point: &Point| !Walker::Reference.blocked(&map, Medium::Sight, map.eyes(one), point);
        map.body_points(other).iter().any(is_open)
    };
    for distance in [400, 1_500, 50_000, 2_000_000] {
        for _ in 0..1_000 {
            let near = Body::standing(cell(dice.between(0, 5), dice.between(0, 5), 0));
            let far = Body::standing(cell(distance, dice.between(-distance, distance), 0));
            assert_eq!(map.sees(far, near), looks(far, near) || looks(near, far), "{far:?} and {near:?}");
        }
    }
}

#[test]
fn eyes_are_at_21_and_15_above_the_feet_and_below_the_ceiling() {
    let map = scene([3, 1, 2], &["low_stair 1,0,0", "low_stair 2,0,0", "deck 2,0,1"]);
    let height = |x, stance| map.eyes(Body::new(cell(x, 0, 0), stance)).z / Cell::ART_VOXEL;
    assert_eq!(
        [
            height(0, Stance::Standing),
            height(0, Stance::Kneeling),
            height(1, Stance::Standing),
            height(2, Stance::Standing)
        ],
        [21, 15, 29, 23]
    );
}

#[test]
fn a_low_wall_hides_part_of_a_target_and_more_of_a_kneeling_one() {
    let map = scene([12, 1, 1], &["low_wall 10,0,0 west"]);
    let muzzle = map.muzzle(Body::standing(cell(0, 0, 0)));
    let exposed = |x, stance| map.exposure(Medium::Shot, muzzle, Body::new(cell(x, 0, 0), stance)).percent();
    assert_eq!(
        [exposed(9, Stance::Standing), exposed(10, Stance::Standing), exposed(10, Stance::Kneeling)],
        [100, 54, 45]
    );
}

#[test]
fn a_target_can_be_unseen_seen_with_no_shot_or_clear() {
    let shooter = Body::standing(cell(0, 0, 0));
    let target = Body::standing(cell(4, 0, 0));
    let [hedged, glazed, open] =
        ["hedge 2,0,0", "glass 2,0,0 west", "window 2,0,0 west"].map(|part| scene([5, 1, 1], &[part]));
    assert_eq!(hedged.line_of_fire(shooter, target), LineOfFire::Unseen);
    assert!(matches!(glazed.line_of_fire(shooter, target), LineOfFire::SeenButNoShot(hit) if hit.tile.name == "glass"));
    assert!(
        matches!(open.line_of_fire(shooter, target), LineOfFire::Clear(exposure) if exposure.aim() == Some(open.chest(target)))
    );
}

#[test]
fn cover_depends_on_direction() {
    let map = scene([5, 5, 1], &["steel 2,2,0 north", "low_wall 3,2,0 west", "post 1,3,0", "hedge 2,3,0"]);
    let cover = [Direction::North, Direction::East, Direction::South, Direction::SouthWest, Direction::West]
        .map(|direction| map.cover(cell(2, 2, 0), direction));
    assert_eq!(cover, [Cover::Full, Cover::Half, Cover::None, Cover::Full, Cover::None]);
}

#[test]
fn a_closed_room_has_no_leak_even_with_a_window_and_a_door() {
    let map = room(&["window 2,1,0 north", "door 1,2,0 west"]);
    assert_eq!((map.leak_in_room(cell(1, 1, 0), cell(3, 3, 0)), map.leaks()), (None, vec![]));
}

#[test]
fn the_leak_check_returns_a_ray_through_the_gap() {
    let hole = cell(3, 2, 0).at(Slot::East);
    let missing_wall = cell(1, 3, 0).at(Slot::West);
    let missing_roof = cell(2, 2, 1).at(Slot::Floor);
    for place in [hole, missing_wall, missing_roof] {
        let mut map = room(&[]);
        if place == hole {
            add(&mut map, "holed 3,2,0 east")
        } else {
            assert!(map.set(place, None))
        }
        let leak = map.leak_in_room(cell(1, 1, 0), cell(3, 3, 0)).unwrap();
        let is_inside =
            |end: Point| end.cell().z == 0 && (1..4).contains(&end.cell().x) && (1..4).contains(&end.cell().y);
        assert!(map.trace(leak.from, leak.to).is_none() && is_inside(leak.from) != is_inside(leak.to), "{leak:?}");
        assert!(leak.place.cell.plan_distance_squared(place.cell) <= 1 && leak.place.slot == place.slot);
    }
    let map = room(&["holed 3,2,0 east"]);
    assert_eq!(map.leak_in_run(cell(3, 2, 0), Side::East, 2).map(|leak| leak.place), Some(hole));
    assert!(map.leaks().iter().any(|leak| leak.place == hole));
}

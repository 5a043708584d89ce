use glam::IVec3;
use loftworks_voxel::*;

use crate::scenes::*;

const WALKERS: [Walker; 3] = [Walker::Reference, Walker::Portable, Walker::Fastest];

/// Sparse random shapes, some of them glass and some foliage.
fn speckled_map(dice: &mut Dice, size: [i32; 3], percent: u32) -> Map {
    let mut tiles = Vec::new();
    for index in 0..12 {
        let mut bits = u64::MAX;
        for _ in 0..2 + index % 4 {
            bits &= dice.below(u64::MAX);
        }
        let mut tile = Tile::new(format!("tile_{index}"), Slot::ALL[index % 6], Shape::from_bits(bits));
        tile.see_through = index % 5 == 1;
        tile.foliage = index % 5 == 2;
        tiles.push(tile);
    }
    random_map(dice, size, Tileset::new(tiles).unwrap(), percent)
}

/// Ends on coarse grids make rays that graze edges, run in planes and lie along diagonals.
fn awkward_ray(dice: &mut Dice, map: &Map) -> [Point; 2] {
    let grid = [IVec3::ONE, Voxel::UNITS / 2, Voxel::UNITS, Cell::UNITS / 2, Cell::UNITS][dice.index(5)];
    let extent = map.size().vector() * Cell::UNITS / grid;
    let margin = Cell::UNITS * [0, 0, 2, 15][dice.index(4)] / grid;
    let mut ends = [IVec3::ZERO; 2];
    for end in &mut ends {
        for axis in 0..3 {
            end[axis] = dice.between(-margin[axis], extent[axis] + margin[axis]) * grid[axis];
        }
    }
    let [from, mut to] = ends;
    match dice.index(8) {
        axis @ 0..3 => to[axis] = from[axis],
        3 => to.y = from.y + to.x - from.x,
        4 => to = from.with_z(to.z),
        5 => to = from + (to - from) / grid / 8 * grid,
        _ => {}
    }
    [from.into(), to.into()]
}

#[test]
fn tuned_walkers_give_exactly_the_reference_answer() {
    let mut dice = Seed(1).dice("rays");
    let mut hits = 0;
    let mut total = 0;
    let maps = [
        ([7, 5, 3], 20),
        ([40, 40, 4], 2),
        ([9, 9, 12], 4),
        ([6, 6, 32], 3),
        ([1024, 2, 1], 1),
        ([1, 1, 1], 60),
        ([300, 300, 1], 1),
    ];
    for (size, percent) in maps {
        let map = speckled_map(&mut dice, size, percent);
        for _ in 0..12_000 {
            let [from, to] = awkward_ray(&mut dice, &map);
            let medium = [Medium::Shot, Medium::Sight][dice.index(2)];
            let expected = Walker::Reference.trace(&map, medium, from, to);
            for walker in [Walker::Portable, Walker::Fastest] {
                assert_eq!(
                    walker.trace(&map, medium, from, to),
                    expected,
                    "{walker:?} on {size:?}: {from:?} to {to:?}"
                );
                assert_eq!(
                    walker.blocked(&map, medium, from, to),
                    expected.is_some(),
                    "{walker:?} on {size:?}: {from:?} to {to:?}"
                );
            }
            total += 1;
            if expected.is_some() {
                hits += 1;
            }
        }
    }
    assert!((total / 10..total * 9 / 10).contains(&hits), "both answers must be common: {hits} of {total}");
}

#[test]
fn tuned_tables_follow_changes_to_the_map() {
    let mut dice = Seed(2).dice("rays");
    let mut map = speckled_map(&mut dice, [6, 6, 10], 15);
    for (place, _) in map.parts().collect::<Vec<_>>() {
        map.set(place, None);
        for _ in 0..10 {
            let [from, to] = awkward_ray(&mut dice, &map);
            assert_eq!(map.trace(from, to), Walker::Reference.trace(&map, Medium::Shot, from, to));
        }
    }
    assert_eq!(map, Map::new(map.size(), map.tiles().clone()));
}

#[test]
fn a_ray_is_blocked_both_ways_or_neither() {
    let mut dice = Seed(3).dice("rays");
    let map = speckled_map(&mut dice, [8, 6, 3], 10);
    for _ in 0..10_000 {
        let [from, to] = awkward_ray(&mut dice, &map);
        for walker in WALKERS {
            assert_eq!(
                walker.blocked(&map, Medium::Shot, from, to),
                walker.blocked(&map, Medium::Shot, to, from),
                "{from:?} to {to:?}"
            );
        }
    }
}

#[test]
fn turning_the_map_changes_no_hit() {
    let mut dice = Seed(4).dice("rays");
    let map = speckled_map(&mut dice, [8, 5, 3], 10);
    let plan = (map.size().vector() * Cell::UNITS).truncate();
    for orient in Orient::ALL {
        let other = turned(&map, orient);
        for _ in 0..2_000 {
            let ray @ [from, to] = awkward_ray(&mut dice, &map);
            let [turned_from, turned_to] = ray.map(|end| orient.point(end.vector(), plan).into());
            assert_eq!(map.trace(from, to).map(|hit| hit.t), other.trace(turned_from, turned_to).map(|hit| hit.t));
        }
    }
}

#[test]
fn ray_cannot_slip_between_diagonal_walls() {
    let diagonal = Tile::new("diagonal", Slot::Object, Shape::from_bits(0x8421_8421_8421_8421));
    let tiles = Tileset::new(vec![diagonal]).unwrap();
    let mut map = Map::new(Size::new(6, 6, 1).unwrap(), tiles.clone());
    let part = Part::new(tiles.id("diagonal").unwrap(), Orient::IDENTITY);
    for step in 0..6 {
        assert!(map.set(cell(step, step, 0).at(Slot::Object), Some(part)));
    }
    let mut dice = Seed(5).dice("seams");
    for orient in Orient::ALL {
        let map = turned(&map, orient);
        for _ in 0..500 {
            // Straight through a corner where two of the wall's voxels meet.
            let seam = IVec3::new(64, 64, 0) * dice.between(1, 23) + IVec3::Z * dice.between(100, 284);
            let away = IVec3::new(dice.between(1, 400), -dice.between(1, 400), dice.between(-90, 90));
            let [from, to] = [seam + away, seam - away].map(|end| orient.point(end, [1536, 1536].into()).into());
            assert!(WALKERS.iter().all(|walker| walker.blocked(&map, Medium::Shot, from, to)), "{from:?} to {to:?}");
        }
    }
}

#[test]
fn odd_rays_have_defined_answers() {
    let map = scene([4, 1, 1], &["post 1,0,0"]);
    let inside = point(1.5, 0.5, 0.6);
    let far = 1_000_000.0;
    for walker in WALKERS {
        let t = |from, to| walker.trace(&map, Medium::Shot, from, to).map(|hit| hit.t);
        assert_eq!(t(inside, inside), None, "no length");
        assert_eq!(t(inside, point(3.5, 0.5, 0.6)), Some(0.0), "from inside a solid");
        assert_eq!(t(point(0.0, 0.5, 0.6), point(1.25, 0.5, 0.6)), None, "ending on a face");
        assert_eq!(t(point(1.25, 0.5, 0.6), point(0.0, 0.5, 0.6)), None, "leaving a face");
        assert_eq!(t(point(0.0, 0.25, 0.6), point(2.5, 0.25, 0.6)), Some(0.5), "along a face");
        assert_eq!(t(point(1.25 - far, 0.5, 0.6), point(1.25 + far, 0.5, 0.6)), Some(0.5), "from far outside");
        assert_eq!(t(point(-far, far, far), point(far, far, -far)), None, "far outside all the way");
        assert_eq!(
            t(Point::new(i32::MIN, i32::MIN, i32::MIN), Point::new(i32::MAX, i32::MAX, i32::MAX)),
            None,
            "the longest"
        );
    }
}

#[test]
fn a_hit_names_its_point_voxel_cell_slot_and_tile() {
    let map = scene([4, 2, 1], &["slab 2,1,0", "brick 2,1,0 west"]);
    let hit = map.trace(point(0.0, 1.4, 0.1), point(4.0, 1.4, 0.1)).unwrap();
    assert_eq!(
        (hit.point, hit.voxel, hit.place()),
        (point(2.0, 1.4, 0.1), Voxel::new(8, 5, 0), cell(2, 1, 0).at(Slot::West))
    );
    assert_eq!(hit.tile.name, "brick");
}

#[test]
fn glass_stops_only_shots_and_foliage_only_sight() {
    let map = scene([6, 1, 1], &["glass 1,0,0 west", "hedge 3,0,0"]);
    let stopper = |medium, from, to| {
        map.trace_as(medium, point(from, 0.5, 0.6), point(to, 0.5, 0.6)).map(|hit| hit.tile.name.as_str())
    };
    assert_eq!(stopper(Medium::Sight, 0.0, 6.0), Some("hedge"));
    assert_eq!(stopper(Medium::Shot, 6.0, 0.0), Some("glass"));
}

#[test]
fn batches_keep_their_order() {
    let mut dice = Seed(6).dice("rays");
    let map = speckled_map(&mut dice, [8, 8, 2], 10);
    let mut rays = Vec::new();
    for _ in 0..5_000 {
        rays.push(awkward_ray(&mut dice, &map));
    }
    let one_by_one: Vec<_> = rays.iter().map(|&[from, to]| map.trace(from, to)).collect();
    assert_eq!(map.trace_all(Medium::Shot, &rays), one_by_one);
    assert_eq!(map.count_blocked(Medium::Shot, &rays), one_by_one.iter().flatten().count());
}

/// Each takes two lanes, so they do not all fit.
#[test]
fn a_batch_may_hold_nothing_but_diagonals() {
    let mut dice = Seed(7).dice("rays");
    let map = speckled_map(&mut dice, [20, 20, 2], 3);
    let mut rays = Vec::new();
    for _ in 0..3_000 {
        let from = cell(dice.between(0, 9), dice.between(0, 9), 0).point_at(dice.between(0, 47));
        rays.push([from, from + IVec3::new(256, 256, 0) * dice.between(1, 10)]);
    }
    let expected: Vec<bool> = rays.iter().map(|&[from, to]| map.blocked(Medium::Shot, from, to)).collect();
    let mut answers = vec![false; rays.len()];
    map.find_blocked(Medium::Shot, &rays, &mut answers);
    assert!(answers == expected && answers.contains(&true) && answers.contains(&false));
}

#[test]
fn a_batch_gives_exactly_the_answers_of_its_rays_alone() {
    let mut dice = Seed(3).dice("rays");
    let maps = [
        ([7, 5, 3], 20),
        ([40, 40, 4], 3),
        ([30, 30, 12], 4),
        ([40, 40, 32], 3),
        ([1024, 3, 1], 1),
        ([1, 1, 1], 60),
        ([300, 300, 1], 1),
    ];
    for (size, percent) in maps {
        let map = speckled_map(&mut dice, size, percent);
        let rays: Vec<_> = (0..30_000).map(|_| awkward_ray(&mut dice, &map)).collect();
        for walker in [Walker::Portable, Walker::Fastest] {
            let mut answers = vec![true; rays.len()];
            walker.find_blocked(&map, Medium::Shot, &rays, &mut answers);
            for (&[from, to], answer) in rays.iter().zip(answers) {
                assert_eq!(answer, map.blocked(Medium::Shot, from, to), "{walker:?} on {size:?}: {from:?} to {to:?}");
            }
        }
    }
}

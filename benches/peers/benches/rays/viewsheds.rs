//! Whole viewsheds beside the same test by Embree's rays, each with and without a first batch and a cache of blockers.

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use glam::IVec3;
use loftworks_voxel::{Body, Cell, Map, Medium, Point, Stance};

use crate::RADIUS;
use crate::common::race;
use crate::embree::Embree;
use crate::occluders::{Occluders, Sightlines, TargetPlace, Traced};

const ROUNDS: usize = 15;

/// Two rows of a table: with the caches, and without.
pub fn compare(location: &str, map: &Map, embree: &Embree, observers: &[Body]) -> String {
    let ours_cached = |observer| map.viewshed(observer, RADIUS, Stance::Standing);
    let ours_plain = |observer| viewshed(map, observer, |from, to| map.blocked(Medium::Sight, from, to));
    let theirs_plain = |observer| viewshed(map, observer, |from, to| embree.blocked(from, to));
    let theirs_cached = |observer| viewshed_by_embree(map, embree, observer);
    let seconds = race(
        ROUNDS,
        [
            &mut || look_from_each(observers, ours_cached),
            &mut || look_from_each(observers, theirs_cached),
            &mut || look_from_each(observers, ours_plain),
            &mut || look_from_each(observers, theirs_plain),
        ],
    );
    for &observer in observers {
        assert_eq!(ours_cached(observer), ours_plain(observer));
    }
    let milliseconds = seconds.map(|seconds| seconds * 1e3 / observers.len() as f64);
    let row = |cache: &str, ours: f64, theirs: f64, agreement: f64| {
        format!("| {location} | {cache} | {ours:.3} ms | {theirs:.3} ms | {:.2}x | {agreement:.2}% |", theirs / ours)
    };
    [
        row("both", milliseconds[0], milliseconds[1], agreement(map, observers, theirs_cached)),
        row("neither", milliseconds[2], milliseconds[3], agreement(map, observers, theirs_plain)),
    ]
    .join("\n")
}

fn look_from_each(observers: &[Body], viewshed: impl Fn(Body) -> Vec<Cell>) {
    for &observer in observers {
        black_box(viewshed(observer));
    }
}

/// [`Map::viewshed`] step for step, with its own cache, but with Embree's rays and quads.
fn viewshed_by_embree(map: &Map, embree: &Embree, observer: Body) -> Vec<Cell> {
    let eyes = map.eyes(observer);
    let cells: Vec<Cell> = map.footings_near(observer.cell, RADIUS).collect();
    let rays: Vec<[Point; 2]> = cells.iter().map(|&cell| [eyes, map.eyes(Body::standing(cell))]).collect();
    let blocked = embree.find_by_streams(&rays, true);

    // A body below the map is under no ceiling. Moved by its eyes, it differs only on a few stairs.
    let target = Body::standing(Cell::new(0, 0, -2));
    let target_eyes = map.eyes(target);
    let points = |body| map.body_points(body).map(Point::vector);
    let trace = |from: IVec3, to: IVec3| embree.blocker(from.into(), to.into()).map_or(Traced::Clear, Traced::Blocked);
    let mut seen = Vec::with_capacity(cells.len());
    dispatch!(Level::new(), simd => {
        let lines = Sightlines::new(simd, points(observer), points(target));
        let mut occluders = Occluders::EMPTY;
        for ((cell, [_, there]), is_blocked) in cells.into_iter().zip(rays).zip(blocked) {
            let place = TargetPlace { offset: there - target_eyes, ceiling: i32::MAX };
            if !is_blocked || occluders.is_any_clear(simd, &lines, place, trace) {
                seen.push(cell);
            }
        }
    });
    seen
}

/// The same rays, one by one, by any tracer.
fn viewshed(map: &Map, observer: Body, mut blocked: impl FnMut(Point, Point) -> bool) -> Vec<Cell> {
    let own_points = map.body_points(observer);
    let eyes = own_points[1];
    let mut seen = Vec::new();
    for cell in map.footings_near(observer.cell, RADIUS) {
        let other_points = map.body_points(Body::standing(cell));
        if other_points.iter().any(|&point| !blocked(eyes, point))
            || own_points.iter().any(|&point| point != eyes && !blocked(other_points[1], point))
        {
            seen.push(cell);
        }
    }
    seen
}

/// The percentage of cells on which another viewshed agrees with the exact one.
fn agreement(map: &Map, observers: &[Body], viewshed: impl Fn(Body) -> Vec<Cell>) -> f64 {
    let mut agreed = 0;
    let mut total = 0;
    for &observer in observers {
        let exact = map.viewshed(observer, RADIUS, Stance::Standing);
        let other = viewshed(observer);
        for cell in map.footings_near(observer.cell, RADIUS) {
            total += 1;
            if exact.contains(&cell) == other.contains(&cell) {
                agreed += 1;
            }
        }
    }
    100.0 * f64::from(agreed) / f64::from(total)
}

//! Whole viewsheds beside the same test by Embree's rays, each with and without a cache of its last four blockers.

use std::hint::black_box;

use loftworks_voxel::{Body, Cell, Map, Medium, Point, Stance};

use crate::RADIUS;
use crate::common::race;
use crate::embree::{Embree, EmbreeWithCache};

const ROUNDS: usize = 15;

/// Two rows of a table: with the caches, and without.
pub fn compare(location: &str, map: &Map, embree: &Embree, observers: &[Body]) -> String {
    let ours_cached = |observer| map.viewshed(observer, RADIUS, Stance::Standing);
    let ours_plain = |observer| viewshed(map, observer, |from, to| map.blocked(Medium::Sight, from, to));
    let theirs_plain = |observer| viewshed(map, observer, |from, to| embree.blocked(from, to));
    let theirs_cached = |observer| {
        let mut cached = EmbreeWithCache::new(embree);
        viewshed(map, observer, |from, to| cached.blocked(from, to))
    };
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
        format!("| {location} | {cache} | {ours:.2} ms | {theirs:.2} ms | {:.2}x | {agreement:.2}% |", theirs / ours)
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

/// The rays of [`Map::viewshed`], in its order, by any tracer.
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

//! Tables cut from a finished layout, so that a solution is known to exist.

use std::collections::BTreeMap;

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::checker::{self, STEPS};
use crate::fixtures::*;

/// How a family of tables is drawn.
#[derive(Clone, Copy, Debug)]
struct Family {
    /// The percentage of edges that are not plain field.
    marked: u32,
    /// The percentage of sections that try to be larger than one module.
    large: u32,
    rotate: u32,
}

const FAMILIES: [Family; 3] = [
    Family { marked: 15, large: 30, rotate: 50 },
    Family { marked: 35, large: 15, rotate: 100 },
    Family { marked: 25, large: 0, rotate: 30 },
];

fn plant(seed: u64, side: i32, spare: u32, family: Family) -> (Kit, Location) {
    let mut dice = Seed(seed).dice("plant");
    let mut owner: BTreeMap<(i32, i32), usize> = BTreeMap::new();
    let mut pieces = Vec::new();
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        let cover =
            |(width, depth): (i32, i32)| (0..width).flat_map(move |dx| (0..depth).map(move |dy| (x + dx, y + dy)));
        let fits = |&extent: &(i32, i32)| {
            cover(extent).all(|square| square.0 < side && square.1 < side && !owner.contains_key(&square))
        };
        let wish = if dice.chance(family.large) { [(2, 1), (1, 2), (2, 2)][dice.index(3)] } else { (1, 1) };
        if let Some(extent) = [wish, (1, 1)].into_iter().find(fits) {
            owner.extend(cover(extent).map(|square| (square, pieces.len())));
            pieces.push((x, y, extent));
        }
    }
    // An edge is known by its middle, in half modules.
    let mut labels = BTreeMap::new();
    let mut label = |x: i32, y: i32| {
        *labels
            .entry((x, y))
            .or_insert_with(|| if dice.chance(family.marked) { ["road", "hedge"][dice.index(2)] } else { "field" })
    };
    let mut kinds: Vec<String> = Vec::new();
    let mut kind_of = Vec::new();
    for &(x, y, (width, depth)) in &pieces {
        let [north, south] =
            [y, y + depth].map(|y| (x..x + width).map(|x| label(2 * x + 1, 2 * y)).collect::<Vec<_>>().join(","));
        let [west, east] =
            [x, x + width].map(|x| (y..y + depth).map(|y| label(2 * x, 2 * y + 1)).collect::<Vec<_>>().join(","));
        let kind = format!("{width}x{depth} {north} {east} {south} {west}");
        kind_of.push(kinds.iter().position(|known| *known == kind).unwrap_or(kinds.len()));
        kinds.extend((!kinds.contains(&kind)).then_some(kind));
    }

    let (mut kit, mut location) = (tiles(), location([side, side], ""));
    let name = |kind: usize| format!("piece_{kind}");
    for (index, kind) in kinds.iter().enumerate() {
        kit.add_section(section(&format!("{} {kind}", name(index))));
        let (uses, mut entry) = (kind_of.iter().filter(|&&kind| kind == index).count() as u32, Entry::new(name(index)));
        (entry.min, entry.max, entry.rotate) =
            (u32::from(dice.chance(20)), Some(uses + spare), dice.chance(family.rotate));
        location.table.push(entry);
    }
    let touch = |a: usize, b: usize| {
        let beside = |(x, y): (i32, i32)| STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
        owner.iter().any(|(&square, &one)| {
            kind_of[one] == a
                && beside(square)
                    .filter_map(|square| owner.get(&square))
                    .any(|&other| other != one && kind_of[other] == b)
        })
    };
    for _ in 0..6 {
        let (a, b) = (dice.index(kinds.len()), dice.index(kinds.len()));
        location.never_adjacent.extend((!touch(a, b)).then(|| [name(a), name(b)]));
    }
    (kit, location)
}

fn all_are_solved(side: i32, spare: u32, tables: u64) {
    let tables = std::env::var("LOFTWORKS_TABLES").map_or(tables, |count| count.parse().unwrap());
    let mut unsolved = Vec::new();
    for (seed, family) in (0..tables).flat_map(|seed| FAMILIES.map(|family| (seed, family))) {
        let (kit, location) = plant(seed, side, spare, family);
        match Generator::new("planted", location.clone(), &kit).unwrap().lay_out(&Request::new(Seed(seed))) {
            Ok(layout) => checker::check(&kit, &location, &layout),
            Err(failure) => unsolved.push(format!("{family:?} {}", failure.headline())),
        }
    }
    assert!(unsolved.is_empty(), "{} unsolved: {unsolved:#?}", unsolved.len());
}

#[test]
fn six_by_six_with_no_spare_uses() {
    all_are_solved(6, 0, 12);
}

#[test]
fn ten_by_ten_with_one_spare_use_each() {
    all_are_solved(10, 1, 6);
}

#[test]
fn sixteen_by_sixteen_with_two_spare_uses_each() {
    all_are_solved(16, 2, 3);
}

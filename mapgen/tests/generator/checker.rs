//! Checks a layout against a location by the plainest means.

use std::collections::BTreeMap;

use loftworks_mapgen::*;
use loftworks_voxel::Placement;

/// A module of a placed section: which placement, and its labels clockwise from north.
pub type Square = (usize, [Option<String>; 4]);
pub const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// A section's modules as rows, after mirroring and turning.
fn modules(section: &Section, module: i32, orient: u8) -> Vec<Vec<[Option<String>; 4]>> {
    let (width, depth) = ((section.size[0] / module) as usize, (section.size[1] / module) as usize);
    let label = |labels: &Vec<String>, index: usize, outer: bool| {
        labels.get(index).or(labels.first()).filter(|_| outer).cloned()
    };
    let Edges { north, east, south, west } = &section.edges;
    let square = |x, y| {
        [
            label(north, x, y == 0),
            label(east, y, x == width - 1),
            label(south, x, y == depth - 1),
            label(west, y, x == 0),
        ]
    };
    let mut rows: Vec<Vec<_>> = (0..depth).map(|y| (0..width).map(|x| square(x, y)).collect()).collect();
    if orient >= 4 {
        rows.iter_mut().for_each(|row| row.reverse());
        rows.iter_mut().flatten().for_each(|square| square.swap(1, 3));
    }
    for _ in 0..orient % 4 {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x].clone()).collect()).collect();
        rows.iter_mut().flatten().for_each(|square| square.rotate_right(1));
    }
    rows
}

pub fn squares(kit: &Kit, module: i32, layout: &[Placement]) -> BTreeMap<(i32, i32), Square> {
    let mut squares = BTreeMap::new();
    for (index, placement) in layout.iter().enumerate().filter(|(_, placement)| !placement.overlay) {
        for (y, row) in (placement.at[1] / module..).zip(modules(
            &kit.sections[&placement.section],
            module,
            placement.orient.number(),
        )) {
            for (x, labels) in (placement.at[0] / module..).zip(row) {
                assert!(squares.insert((x, y), (index, labels)).is_none(), "two sections cover {x},{y}");
            }
        }
    }
    squares
}

pub fn check(kit: &Kit, location: &Location, layout: &[Placement]) {
    let squares = squares(kit, location.module, layout);
    let [width, depth] = location.size.map(|side| side / location.module);
    assert!(
        squares.keys().copied().eq((0..width).flat_map(|x| (0..depth).map(move |y| (x, y)))),
        "the map is not covered exactly"
    );

    let is = |index: usize, word: &String| {
        layout[index].section == *word || kit.sections[&layout[index].section].tags.contains(word)
    };
    let mut touching = Vec::new();
    for (&(x, y), (index, labels)) in &squares {
        for (side, (dx, dy)) in STEPS.into_iter().enumerate() {
            if let Some((other, facing)) = squares.get(&(x + dx, y + dy)).filter(|(other, _)| other != index) {
                assert!(
                    labels[side]
                        .as_ref()
                        .zip(facing[(side + 2) % 4].as_ref())
                        .is_none_or(|(own, facing)| own == facing),
                    "edges differ at {x},{y}"
                );
                touching.push((*index, *other));
            }
        }
    }
    for [first, second] in &location.never_adjacent {
        assert!(!touching.iter().any(|&(one, other)| is(one, first) && is(other, second)), "{first} touches {second}");
    }
    let all = |word: &String| {
        (0..layout.len()).filter(|&index| !layout[index].overlay && is(index, word)).collect::<Vec<_>>()
    };
    for [first, second] in &location.always_adjacent {
        assert!(
            all(first).iter().all(|&index| touching.iter().any(|&(one, other)| one == index && is(other, second))),
            "a {first} has no {second}"
        );
    }
    assert!(location.requires.iter().all(|[first, second]| all(first).is_empty() || !all(second).is_empty()));
    assert!(location.not_both.iter().all(|[first, second]| all(first).is_empty() || all(second).is_empty()));

    let rows = location.table.iter().map(|entry| (&entry.section, entry.min, entry.max, entry.per));
    for (word, min, max, _) in rows
        .chain(location.limits.iter().map(|limit| (&limit.tag, limit.min, limit.max, limit.per)))
        .filter(|(.., per)| per.is_none())
    {
        assert!(
            (min..=max.unwrap_or(u32::MAX)).contains(&(all(word).len() as u32)),
            "{word} is used {} times",
            all(word).len()
        );
    }
    for placement in layout.iter().filter(|placement| !placement.overlay) {
        let (entry, orient) = (
            location.table.iter().find(|entry| entry.section == placement.section).unwrap(),
            placement.orient.number(),
        );
        assert!(
            (entry.rotate || orient % 4 == 0) && (entry.mirror || orient < 4),
            "{placement:?} may not be turned so"
        );
    }
}

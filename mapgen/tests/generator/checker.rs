//! Checks a layout against a location by the plainest means.

use std::collections::BTreeMap;

use loftworks_mapgen::*;
use loftworks_voxel::Placement;

/// A module's labels, clockwise from north.
pub type SideLabels = [Option<String>; 4];
pub const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// A module of a placed section.
pub struct PlacedModule {
    /// A position in the layout.
    pub placement: usize,
    pub labels: SideLabels,
}

/// A section's modules as rows, after mirroring and turning.
fn turned_rows(section: &Section, module_size: i32, orient: u8) -> Vec<Vec<SideLabels>> {
    let [width, depth] = section.size.map(|side| (side / module_size) as usize);
    let label = |labels: &[String], index: usize| labels.get(index).or(labels.first()).cloned();
    let mut rows = vec![vec![SideLabels::default(); width]; depth];
    for (y, row) in rows.iter_mut().enumerate() {
        row[0][3] = label(&section.edges.west, y);
        row[width - 1][1] = label(&section.edges.east, y);
    }
    for (x, labels) in rows[0].iter_mut().enumerate() {
        labels[0] = label(&section.edges.north, x);
    }
    for (x, labels) in rows[depth - 1].iter_mut().enumerate() {
        labels[2] = label(&section.edges.south, x);
    }
    if orient >= 4 {
        for row in &mut rows {
            row.reverse();
            for labels in row {
                labels.swap(1, 3);
            }
        }
    }
    for _ in 0..orient % 4 {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x].clone()).collect()).collect();
        for labels in rows.iter_mut().flatten() {
            labels.rotate_right(1);
        }
    }
    rows
}

pub fn modules(kit: &Kit, module_size: i32, layout: &[Placement]) -> BTreeMap<(i32, i32), PlacedModule> {
    let mut modules = BTreeMap::new();
    for (index, placement) in layout.iter().enumerate().filter(|(_, placement)| !placement.overlay) {
        let rows = turned_rows(&kit.sections[&placement.section], module_size, placement.orient.number());
        let [left, top] = placement.at.map(|cell| cell / module_size);
        for (y, row) in (top..).zip(rows) {
            for (x, labels) in (left..).zip(row) {
                let earlier = modules.insert((x, y), PlacedModule { placement: index, labels });
                assert!(earlier.is_none(), "two sections cover {x},{y}");
            }
        }
    }
    modules
}

/// Checks that touching edges agree, and returns the pairs of placements that touch.
fn check_edges(modules: &BTreeMap<(i32, i32), PlacedModule>) -> Vec<(usize, usize)> {
    let mut touching = Vec::new();
    for (&(x, y), module) in modules {
        for (side, (dx, dy)) in STEPS.into_iter().enumerate() {
            let Some(other) = modules.get(&(x + dx, y + dy)) else { continue };
            if other.placement == module.placement {
                continue;
            }
            if let Some(own) = &module.labels[side]
                && let Some(facing) = &other.labels[(side + 2) % 4]
            {
                assert_eq!(own, facing, "edges differ at {x},{y}");
            }
            touching.push((module.placement, other.placement));
        }
    }
    touching
}

/// The positions in a layout of the sections with a name or tag.
fn called(kit: &Kit, layout: &[Placement], word: &String) -> Vec<usize> {
    let is_called =
        |placement: &Placement| placement.section == *word || kit.sections[&placement.section].tags.contains(word);
    (0..layout.len()).filter(|&index| !layout[index].overlay && is_called(&layout[index])).collect()
}

fn check_count(word: &str, count: usize, min: u32, max: Option<u32>) {
    assert!((min..=max.unwrap_or(u32::MAX)).contains(&(count as u32)), "{word} is used {count} times");
}

pub fn check(kit: &Kit, location: &Location, layout: &[Placement]) {
    let modules = modules(kit, location.module, layout);
    let [width, depth] = location.size.map(|side| side / location.module);
    let whole_map = (0..width).flat_map(|x| (0..depth).map(move |y| (x, y)));
    assert!(modules.keys().copied().eq(whole_map), "the map is not covered exactly");

    let touching = check_edges(&modules);
    let all = |word: &String| called(kit, layout, word);
    let touches = |one: usize, word: &String| all(word).iter().any(|&other| touching.contains(&(one, other)));
    for [first, second] in &location.never_adjacent {
        assert!(!all(first).iter().any(|&one| touches(one, second)), "{first} touches {second}");
    }
    for [first, second] in &location.always_adjacent {
        assert!(all(first).iter().all(|&one| touches(one, second)), "a {first} has no {second}");
    }
    assert!(location.requires.iter().all(|[first, second]| all(first).is_empty() || !all(second).is_empty()));
    assert!(location.not_both.iter().all(|[first, second]| all(first).is_empty() || all(second).is_empty()));

    for entry in location.table.iter().filter(|entry| entry.per.is_none()) {
        check_count(&entry.section, all(&entry.section).len(), entry.min, entry.max);
    }
    for limit in location.limits.iter().filter(|limit| limit.per.is_none() && limit.per_side.is_none()) {
        check_count(&limit.tag, all(&limit.tag).len(), limit.min, limit.max);
    }
    for placement in layout.iter().filter(|placement| !placement.overlay) {
        let entry = location.table.iter().find(|entry| entry.section == placement.section).unwrap();
        let orient = placement.orient.number();
        assert!(
            (entry.rotate || orient % 4 == 0) && (entry.mirror || orient < 4),
            "{placement:?} may not be turned so"
        );
    }
}

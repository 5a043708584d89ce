//! Tables cut from a finished layout, so that a solution is known to exist.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::*;
use loftworks_voxel::*;

use crate::checker::{self, STEPS};
use crate::fixtures::*;

/// How a table is drawn.
#[derive(Clone, Copy, Debug)]
struct TableStyle {
    /// The percentage of edges that are not plain field.
    marked: u32,
    /// The percentage of sections that try to be larger than one module.
    large: u32,
    rotate: u32,
}

const STYLES: [TableStyle; 3] = [
    TableStyle { marked: 15, large: 30, rotate: 50 },
    TableStyle { marked: 35, large: 15, rotate: 100 },
    TableStyle { marked: 25, large: 0, rotate: 30 },
];

/// A rectangle of modules in the finished layout.
#[derive(Clone, Copy, PartialEq)]
struct PlantedBlock {
    x: i32,
    y: i32,
    width: i32,
    depth: i32,
}

impl PlantedBlock {
    fn modules(self) -> impl Iterator<Item = (i32, i32)> {
        (self.x..self.x + self.width).flat_map(move |x| (self.y..self.y + self.depth).map(move |y| (x, y)))
    }

    fn touches(self, other: Self) -> bool {
        let mut beside = self.modules().flat_map(|(x, y)| STEPS.map(|(dx, dy)| (x + dx, y + dy)));
        beside.any(|module| other.modules().any(|own| own == module))
    }
}

/// Cuts a map of `side` by `side` modules into blocks.
fn cut(side: i32, style: TableStyle, dice: &mut Dice) -> Vec<PlantedBlock> {
    let mut taken = BTreeSet::new();
    let mut blocks = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let (width, depth) =
                if dice.chance(style.large) { [(2, 1), (1, 2), (2, 2)][dice.index(3)] } else { (1, 1) };
            let fits =
                |block: &PlantedBlock| block.modules().all(|(x, y)| x < side && y < side && !taken.contains(&(x, y)));
            let wishes = [PlantedBlock { x, y, width, depth }, PlantedBlock { x, y, width: 1, depth: 1 }];
            if let Some(block) = wishes.into_iter().find(fits) {
                taken.extend(block.modules());
                blocks.push(block);
            }
        }
    }
    blocks
}

/// Draws each edge's label when it is first asked for.
struct EdgeLabeller<'a> {
    /// An edge is known by its middle, in half modules.
    labels: BTreeMap<(i32, i32), &'static str>,
    marked: u32,
    dice: &'a mut Dice,
}

impl EdgeLabeller<'_> {
    fn side(&mut self, middles: impl Iterator<Item = (i32, i32)>) -> String {
        let mut side = Vec::new();
        for middle in middles {
            let label = match self.labels.get(&middle) {
                Some(&known) => known,
                None if self.dice.chance(self.marked) => ["road", "hedge"][self.dice.index(2)],
                None => "field",
            };
            self.labels.insert(middle, label);
            side.push(label);
        }
        side.join(",")
    }

    /// A block's size and edges, as `fixtures::section` reads them.
    fn describe(&mut self, PlantedBlock { x, y, width, depth }: PlantedBlock) -> String {
        let north = self.side((x..x + width).map(|x| (2 * x + 1, 2 * y)));
        let south = self.side((x..x + width).map(|x| (2 * x + 1, 2 * (y + depth))));
        let west = self.side((y..y + depth).map(|y| (2 * x, 2 * y + 1)));
        let east = self.side((y..y + depth).map(|y| (2 * (x + width), 2 * y + 1)));
        format!("{width}x{depth} {north} {east} {south} {west}")
    }
}

fn plant(seed: u64, side: i32, spare: u32, style: TableStyle) -> (Kit, Location) {
    let mut dice = Seed(seed).dice("plant");
    let blocks = cut(side, style, &mut dice);
    let mut labeller = EdgeLabeller { labels: BTreeMap::new(), marked: style.marked, dice: &mut dice };
    let mut kinds: Vec<(String, Vec<PlantedBlock>)> = Vec::new();
    for block in blocks {
        let description = labeller.describe(block);
        match kinds.iter_mut().find(|(known, _)| *known == description) {
            Some((_, uses)) => uses.push(block),
            None => kinds.push((description, vec![block])),
        }
    }

    let mut kit = tiles();
    let mut location = location([side, side], "");
    let name = |kind: usize| format!("piece_{kind}");
    for (kind, (description, uses)) in kinds.iter().enumerate() {
        kit.add_section(section(&format!("{} {description}", name(kind))));
        let mut entry = Entry::new(name(kind));
        entry.min = if dice.chance(20) { 1 } else { 0 };
        entry.max = Some(uses.len() as u32 + spare);
        entry.rotate = dice.chance(style.rotate);
        location.table.push(entry);
    }
    for _ in 0..6 {
        let first = dice.index(kinds.len());
        let second = dice.index(kinds.len());
        let touches_second =
            |&one: &PlantedBlock| kinds[second].1.iter().any(|&other| one != other && one.touches(other));
        if !kinds[first].1.iter().any(touches_second) {
            location.never_adjacent.push([name(first), name(second)]);
        }
    }
    (kit, location)
}

fn all_are_solved(side: i32, spare: u32, tables: u64) {
    let tables = std::env::var("LOFTWORKS_TABLES").map_or(tables, |count| count.parse().unwrap());
    let mut unsolved = Vec::new();
    for (seed, style) in (0..tables).flat_map(|seed| STYLES.map(|style| (seed, style))) {
        let (kit, location) = plant(seed, side, spare, style);
        match Generator::new("planted", location.clone(), &kit).unwrap().lay_out(&Request::new(Seed(seed))) {
            Ok(layout) => checker::check(&kit, &location, &layout),
            Err(failure) => unsolved.push(format!("{style:?} {}", failure.headline())),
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

//! Where units went down, as colours on a section.

use std::collections::BTreeMap;

use loftworks_assets::Catalogue;
use loftworks_voxel::{Cell, Place, Seed, Slot};

use crate::{Camera, Looks, Picture, Scene, Tint};

/// What an event adds to its own cell. Those beside it get half, and those at its corners a quarter.
const WEIGHT: u32 = 4;

/// How often something happened in each cell.
#[derive(Clone, Debug)]
pub struct Heat {
    counts: BTreeMap<Cell, u32>,
    most: u32,
}

impl Heat {
    /// Counts the cells. Each warms those round it too, so that a few dozen show a pattern and not noise.
    pub fn new(cells: &[Cell]) -> Self {
        let mut counts = BTreeMap::new();
        for &cell in cells {
            for (x, y) in (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))) {
                *counts.entry(Cell::new(cell.x + x, cell.y + y, cell.z)).or_insert(0) += WEIGHT >> (x * x + y * y);
            }
        }
        Self { most: counts.values().copied().fold(3 * WEIGHT, u32::max), counts }
    }

    /// From a faint yellow to a strong red for most often. The rest is dimmed.
    fn tint(&self, place: Place) -> Tint {
        match self.counts.get(&place.cell) {
            Some(count) if matches!(place.slot, Slot::Floor | Slot::Object) => Tint {
                colour: [255, (230 - 210 * count / self.most) as u8, 30],
                strength: (40 + 190 * count / self.most) as u8,
            },
            _ => Tint { colour: [20, 24, 36], strength: 110 },
        }
    }

    /// A section in these colours, cut away at its hottest level.
    pub fn picture(&self, catalogue: &Catalogue, section: &str) -> Option<Picture> {
        let map = catalogue.section_map(section, Seed(0)).ok()?;
        let looks = Looks::new(map.tiles(), catalogue);
        let tints = |place| Some(self.tint(place));
        let camera = Camera { top_level: self.hottest_level(), ..Camera::default() };
        Scene { tints: Some(&tints), ..Scene::new(&map, &looks, camera) }.picture().ok()
    }

    fn hottest_level(&self) -> i32 {
        let mut levels = BTreeMap::new();
        for (cell, count) in &self.counts {
            *levels.entry(cell.z).or_insert(0) += count;
        }
        levels.into_iter().rev().max_by_key(|&(_, count)| count).map_or(0, |(level, _)| level)
    }
}

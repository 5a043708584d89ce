//! A section while it is being drawn, with a map that follows it part by part.

mod boxes;

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Part, Place, Seed, Side, Size, Slot, Tileset};

pub use boxes::{CellBox, Clip, Room};

use crate::stamp::{Family, draw};
use crate::{Choice, Kit, Section};

/// A section that can be changed one place at a time.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// Its `parts` and `markers` are out of date; the two below hold them.
    section: Section,
    parts: BTreeMap<Place, usize>,
    markers: BTreeMap<Cell, MarkerKind>,
    map: Map,
    changed: Vec<Cell>,
}

impl Sketch {
    /// A sketch with room for at least so many levels. None if that is past a map's limits.
    /// `tiles` are those that can be shown, which may be more than the section uses.
    pub fn new(section: &Section, levels: i32, kit: &Kit, tiles: &Tileset) -> Option<Self> {
        let size = Size::new(section.size[0], section.size[1], levels.max(section.levels())).ok()?;
        let mut sketch = Self {
            section: Section { parts: Vec::new(), markers: Vec::new(), ..section.clone() },
            parts: section.parts.iter().copied().collect(),
            markers: section.markers.iter().map(|marker| (marker.cell, marker.kind)).collect(),
            map: Map::new(size, tiles.clone()),
            changed: Vec::new(),
        };
        let ground = size.cells().filter(|cell| cell.z == 0).map(|cell| cell.at(Slot::Floor));
        ground.chain(section.parts.iter().map(|&(place, _)| place)).for_each(|place| sketch.show(place, kit));
        sketch.changed.clear();
        Some(sketch)
    }

    /// The section as it is now.
    pub fn to_section(&self) -> Section {
        let parts = self.parts.iter().map(|(&place, &choice)| (place, choice)).collect();
        Section { parts, markers: self.markers().collect(), ..self.section.clone() }
    }

    /// What it looks like. Optional parts are all there, and each draw among tiles stays the same while others are painted.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Its markers.
    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        self.markers.iter().map(|(&cell, &kind)| Marker::new(kind, cell))
    }

    /// The cells that have changed since this was last asked.
    pub fn take_changed(&mut self) -> Vec<Cell> {
        std::mem::take(&mut self.changed)
    }

    /// What is in a place. The section's `ground` is not counted.
    pub fn get(&self, place: Place) -> Option<&Choice> {
        self.parts.get(&place).map(|&choice| &self.section.choices[choice])
    }

    /// Fills or empties a place. One outside the section is ignored.
    pub fn set(&mut self, place: Place, choice: Option<&Choice>, kit: &Kit) {
        if !self.map.size().contains(place.cell) || self.get(place) == choice {
            return;
        }
        match choice {
            Some(choice) => self.parts.insert(place, self.section.choice_index(choice)),
            None => self.parts.remove(&place),
        };
        self.show(place, kit);
    }

    /// Sets or clears a cell's marker.
    pub fn mark(&mut self, cell: Cell, kind: Option<MarkerKind>) {
        let before = match kind.filter(|_| self.map.size().contains(cell)) {
            Some(kind) => self.markers.insert(cell, kind),
            None => self.markers.remove(&cell),
        };
        self.changed.extend((before != self.markers.get(&cell).copied()).then_some(cell));
    }

    /// The part that a choice would give in a place.
    pub fn part_for(&self, place: Place, choice: &Choice, kit: &Kit) -> Option<Part> {
        let families: Vec<Family> = choice.tiles.iter().map(|name| Family::new(name, kit, self.map.tiles())).collect();
        let seed = <[i32; 3]>::from(place.cell)
            .into_iter()
            .fold(Seed(place.slot as u64), |seed, axis| seed.derive(axis as u64));
        let certain = (choice.chance < 100).then(|| Choice { chance: 100, ..choice.clone() });
        draw(self.map.tiles(), certain.as_ref().unwrap_or(choice), &families, place.slot, &mut seed.dice(""))
    }

    fn show(&mut self, place: Place, kit: &Kit) {
        let is_ground = place.cell.z == 0 && place.slot == Slot::Floor;
        let ground = self.section.ground.as_ref().filter(|_| is_ground).map(Choice::tile);
        let part = self.get(place).or(ground.as_ref()).and_then(|choice| self.part_for(place, choice, kit));
        self.map.set(place, part);
        self.changed.push(place.cell);
    }

    /// The places that a fill from here covers. Floors and objects spread over what is the same, and stop at walls on
    /// this level or, where there is no floor yet, the one below. Walls spread along their own line.
    pub fn flood(&self, start: Place) -> Vec<Place> {
        if !self.map.size().contains(start.cell) {
            return Vec::new();
        }
        let is_walled =
            |cell: Cell, side: Side| Map::edge(cell, side).iter().any(|place| self.parts.contains_key(place));
        let passes = |cell: Cell, side: Side| match start.slot.side() {
            Some(own) => side != own && side != own.opposite(),
            None => {
                !(is_walled(cell, side) || (self.get(cell.at(Slot::Floor)).is_none() && is_walled(cell.below(), side)))
            }
        };
        let tiles = |place: Place| self.get(place).map(|choice| &choice.tiles);
        let (mut found, mut frontier) = (BTreeSet::from([start]), vec![start.cell]);
        while let Some(cell) = frontier.pop() {
            for next in
                Side::ALL.into_iter().filter(|&side| passes(cell, side)).map(|side| cell.beside(side).at(start.slot))
            {
                if self.map.size().contains(next.cell) && tiles(next) == tiles(start) && found.insert(next) {
                    frontier.push(next.cell);
                }
            }
        }
        found.into_iter().collect()
    }

    /// The section at another size, growing or cut at its east and south. Lists of edge labels are fitted to `module`.
    pub fn resized(&self, size: [i32; 2], module: i32) -> Section {
        let mut section = Section { size, ..self.to_section() };
        let fits = |cell: Cell| cell.x < size[0] && cell.y < size[1];
        section.parts.retain(|(place, _)| fits(place.cell));
        section.markers.retain(|marker| fits(marker.cell));
        let edges = &mut section.edges;
        for (labels, length) in [
            (&mut edges.north, size[0]),
            (&mut edges.south, size[0]),
            (&mut edges.east, size[1]),
            (&mut edges.west, size[1]),
        ] {
            if labels.len() > 1 {
                labels.resize((length / module.max(1)).max(1) as usize, String::new());
            }
        }
        section
    }
}

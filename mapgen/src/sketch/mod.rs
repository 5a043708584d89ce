//! A section while it is being drawn, with a map that follows it part by part.

mod boxes;
mod changes;

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{
    Cell, Map, Marker, MarkerKind, Part, Place, Seed, Side, Size, Slot, Tile, Tileset, TilesetError,
};

pub use boxes::{CellBox, Clip, Room};
pub use changes::SketchChanges;

use crate::stamp::{TileVariants, draw};
use crate::{Choice, Kit, Section, Variety};

/// A section that can be changed one place at a time.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// Its `parts` and `markers` are out of date; the two below hold them.
    section: Section,
    parts: BTreeMap<Place, usize>,
    markers: BTreeMap<Cell, MarkerKind>,
    map: Map,
    changed: Vec<Cell>,
    /// What the section had in each place and cell that has been drawn on.
    replaced_parts: BTreeMap<Place, Option<usize>>,
    replaced_markers: BTreeMap<Cell, Option<MarkerKind>>,
    /// That of the map's tiles, when they were drawn.
    variety: BTreeMap<String, Variety>,
}

impl Sketch {
    /// A sketch with room for at least so many levels. None if that is past a map's limits.
    /// `tiles` are those that can be shown, which may be more than the section uses.
    pub fn new(section: &Section, levels: i32, kit: &Kit, tiles: &Tileset) -> Option<Self> {
        let size = Size::new(section.size[0], section.size[1], levels.max(section.levels())).ok()?;
        let mut sketch = Self {
            section: Section { parts: Vec::new(), markers: Vec::new(), ..section.clone() },
            parts: section.parts.iter().copied().collect(),
            markers: section.markers_by_cell(),
            map: Map::new(size, tiles.clone()),
            changed: Vec::new(),
            replaced_parts: BTreeMap::new(),
            replaced_markers: BTreeMap::new(),
            variety: variety_of(tiles, kit),
        };
        for place in sketch.shown_places() {
            sketch.map.set(place, sketch.part_shown(place, kit));
        }
        Some(sketch)
    }

    /// Lets it show these tiles of the kit too, with their variants, and returns whether any was new to it.
    /// The tiles that it had keep their IDs. After an error it is as it was.
    #[doc(hidden)]
    pub fn add_tiles<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        kit: &'a Kit,
    ) -> Result<bool, TilesetError> {
        let known = self.map.tiles();
        let is_new = |name: &str| known.id(name).is_none() && kit.tiles.contains_key(name);
        let needed: Vec<&str> = names.into_iter().filter(|name| kit.with_variants(name).any(is_new)).collect();
        if needed.is_empty() {
            return Ok(false);
        }
        let tiles = kit.tileset(needed.iter().copied())?;
        let added: Vec<Tile> = tiles.iter().map(|(_, tile)| tile).filter(|tile| is_new(&tile.name)).cloned().collect();
        let was_missed = self.section.tile_names().any(|name| kit.with_variants(name).any(is_new));
        self.map.add_tiles(added)?;
        self.variety = variety_of(self.map.tiles(), kit);
        if was_missed {
            for place in self.shown_places() {
                let part = self.part_shown(place, kit);
                if part != self.map.part(place) {
                    self.map.set(place, part);
                    self.changed.push(place.cell);
                }
            }
        }
        Ok(true)
    }

    /// The ground's floors and every filled place.
    fn shown_places(&self) -> Vec<Place> {
        let ground = self.map.size().cells().filter(|cell| cell.z == 0).map(|cell| cell.at(Slot::Floor));
        ground.chain(self.parts.keys().copied()).collect()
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
        let replaced = match choice {
            Some(choice) => self.parts.insert(place, self.section.choice_index(choice)),
            None => self.parts.remove(&place),
        };
        self.replaced_parts.entry(place).or_insert(replaced);
        self.map.set(place, self.part_shown(place, kit));
        self.changed.push(place.cell);
    }

    /// Sets or clears a cell's marker.
    pub fn mark(&mut self, cell: Cell, kind: Option<MarkerKind>) {
        let after = if self.map.size().contains(cell) { kind } else { None };
        let before = match after {
            Some(kind) => self.markers.insert(cell, kind),
            None => self.markers.remove(&cell),
        };
        if before != after {
            self.replaced_markers.entry(cell).or_insert(before);
            self.changed.push(cell);
        }
    }

    /// The part that a choice would give in a place.
    pub fn part_for(&self, place: Place, choice: &Choice, kit: &Kit) -> Option<Part> {
        let variants = TileVariants::of_each(&choice.tiles, kit, self.map.tiles());
        let Cell { x, y, z } = place.cell;
        let seed = Seed(place.slot as u64).derive(x as u64).derive(y as u64).derive(z as u64);
        let certain = if choice.chance < 100 { &Choice { chance: 100, ..choice.clone() } } else { choice };
        draw(self.map.tiles(), certain, &variants, place.slot, &mut seed.dice(""))
    }

    fn part_shown(&self, place: Place, kit: &Kit) -> Option<Part> {
        if let Some(choice) = self.get(place) {
            return self.part_for(place, choice, kit);
        }
        if place.cell.z != 0 || place.slot != Slot::Floor {
            return None;
        }
        self.part_for(place, &Choice::tile(self.section.ground.as_ref()?), kit)
    }

    /// The places that a fill from here covers. Floors and objects spread over what is the same, and stop at walls on
    /// this level or, where there is no floor yet, the one below. Walls spread along their own line.
    pub fn flood(&self, start: Place) -> Vec<Place> {
        if !self.map.size().contains(start.cell) {
            return Vec::new();
        }
        let tiles = |place: Place| self.get(place).map(|choice| &choice.tiles);
        let mut found = BTreeSet::from([start]);
        let mut frontier = vec![start];
        while let Some(place) = frontier.pop() {
            for side in Side::ALL {
                let next = place.cell.beside(side).at(place.slot);
                let is_alike = self.map.size().contains(next.cell) && tiles(next) == tiles(start);
                if is_alike && self.fill_spreads(place, side) && found.insert(next) {
                    frontier.push(next);
                }
            }
        }
        found.into_iter().collect()
    }

    fn fill_spreads(&self, Place { cell, slot }: Place, side: Side) -> bool {
        if let Some(own) = slot.side() {
            return side != own && side != own.opposite();
        }
        let has_floor = self.get(cell.at(Slot::Floor)).is_some();
        !self.has_wall(cell, side) && (has_floor || !self.has_wall(cell.below(), side))
    }

    /// Whether a wall stands on either side of an edge.
    fn has_wall(&self, cell: Cell, side: Side) -> bool {
        Map::edge(cell, side).iter().any(|place| self.parts.contains_key(place))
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

fn variety_of(tiles: &Tileset, kit: &Kit) -> BTreeMap<String, Variety> {
    let entries = tiles.iter().filter_map(|(_, tile)| kit.variety.get_key_value(&tile.name));
    entries.map(|(name, variety)| (name.clone(), variety.clone())).collect()
}

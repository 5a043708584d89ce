//! A section while it is being drawn, with a map that follows it part by part.

mod boxes;
mod changes;
mod derived;
mod entities;
mod placements;
mod selection;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{
    Cell, Map, Marker, MarkerKind, Orient, Part, Place, Seed, Side, Size, Slot, Tile, Tileset, TilesetError,
};

pub use self::boxes::{CellBox, Clip, Room};
pub use self::changes::SketchChanges;
use self::changes::{KitAsDrawn, Replaced};
use self::derived::DerivedLayers;
pub use self::entities::EntityOwner;
use self::placements::PrefabLayer;
pub use self::selection::Selection;
use crate::entities::drop_links_outside;
use crate::stamp::ChoiceStamp;
use crate::{Choice, Kit, Section};

/// Which of a section's looks a sketch shows.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SketchPreview {
    /// None shows it as it is drawn.
    pub theme: Option<String>,
    /// What decides among prefabs, and their themes.
    pub seed: Seed,
}

/// A section that can be changed one place at a time.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// Its `parts` and `markers` are out of date; the two below hold them. All cells are the map's.
    section: Section,
    parts: BTreeMap<Place, usize>,
    markers: BTreeMap<Cell, Marker>,
    entity_owners: Vec<EntityOwner>,
    prefabs: PrefabLayer,
    derived: DerivedLayers,
    preview: SketchPreview,
    /// The cells that are the section's own: all of the map, unless it is a prefab that is edited in place.
    plot: CellBox,
    /// What lies round and under such a prefab.
    surroundings: Option<BTreeMap<Place, Part>>,
    map: Map,
    changed: Vec<Cell>,
    replaced: Replaced,
    kit_as_drawn: KitAsDrawn,
    lacks_room_for_tiles: bool,
}

impl Sketch {
    /// A sketch with room for at least so many levels. None if that is past a map's limits.
    /// `tiles` are those that can be shown, which may be more than the section uses.
    pub fn new(section: &Section, levels: i32, kit: &Kit, tiles: &Tileset) -> Option<Self> {
        let size = Size::new(section.size[0], section.size[1], levels.max(section.levels())).ok()?;
        let mut sketch = Self::blank(section, Map::new(size, tiles.clone()), SketchPreview::default(), kit);
        sketch.show_all(kit);
        Some(sketch)
    }

    /// The same with just the tiles that it needs, and room for its prefabs too.
    #[doc(hidden)]
    pub fn previewing(section: &Section, levels: i32, kit: &Kit, preview: SketchPreview) -> Option<Self> {
        let size = Size::new(section.size[0], section.size[1], levels.max(kit.levels_of(section))).ok()?;
        let mut sketch = Self::blank(section, Map::new(size, Tileset::default()), preview, kit);
        sketch.extend_tileset(section.tile_names(), kit).ok()?;
        sketch.show_all(kit);
        Some(sketch)
    }

    /// One whose map shows nothing yet.
    fn blank(section: &Section, map: Map, preview: SketchPreview, kit: &Kit) -> Self {
        let origin = Cell::new(0, 0, 0);
        Self {
            section: Section { choices: section.choices.clone(), ..section.without_contents() },
            parts: section.parts.iter().copied().collect(),
            markers: section.markers_by_cell(),
            entity_owners: Vec::new(),
            prefabs: PrefabLayer::default(),
            derived: DerivedLayers::default(),
            preview,
            plot: CellBox::between(origin, origin + (map.size().vector() - 1)),
            surroundings: None,
            kit_as_drawn: KitAsDrawn::new(map.tiles(), kit),
            map,
            changed: Vec::new(),
            replaced: Replaced::default(),
            lacks_room_for_tiles: false,
        }
    }

    fn show_all(&mut self, kit: &Kit) {
        let mut derived = BTreeSet::new();
        if self.section.has_derived_parts() {
            derived = self.derive(glam::IVec2::ZERO, self.section.size.into(), kit);
        }
        self.expand_prefabs(kit);
        let ground = self.plot.lowest_level().cells().map(|cell| cell.at(Slot::Floor));
        let around = self.surroundings.iter().flat_map(BTreeMap::keys);
        let places: Vec<Place> = ground.chain(self.parts.keys().chain(around).chain(&derived).copied()).collect();
        let mut stamps = BTreeMap::new();
        for place in places {
            let part = self.part_shown(place, kit, &mut stamps);
            self.map.set(place, part);
        }
        self.changed.clear();
    }

    /// Lets it show these tiles of the kit too, with their variants, and returns whether any was new to it.
    /// The tiles that it had keep their IDs. After an error its map is as it was.
    #[doc(hidden)]
    pub fn add_tiles<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        kit: &'a Kit,
    ) -> Result<bool, TilesetError> {
        let known = self.map.tiles().clone();
        if !self.extend_tileset(names, kit)? {
            return Ok(false);
        }
        let was_missed = |name: &str| known.id(name).is_none() && self.map.tiles().id(name).is_some();
        if self.section.tile_names().any(|name| kit.with_variants(name).any(was_missed)) {
            let ground = self.plot.lowest_level().cells().map(|cell| cell.at(Slot::Floor));
            for place in ground.chain(self.parts.keys().copied()).collect::<Vec<_>>() {
                self.refresh(place, kit);
            }
        }
        Ok(true)
    }

    fn extend_tileset<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        kit: &'a Kit,
    ) -> Result<bool, TilesetError> {
        let known = self.map.tiles();
        let is_new = |name: &str| known.id(name).is_none() && kit.tiles.contains_key(kit.unpainted(name));
        let mut needed = BTreeSet::new();
        for name in names.into_iter().flat_map(|name| kit.with_variants(name)) {
            let themed = self.preview.theme.as_ref().map(|theme| kit.themed(name, theme));
            needed.extend(themed.filter(|themed| is_new(themed)));
            if is_new(name) {
                needed.insert(name.to_owned());
            }
        }
        if needed.is_empty() {
            return Ok(false);
        }
        let added: Result<Vec<Tile>, _> = kit
            .tileset(needed.iter().map(String::as_str))
            .map(|tiles| tiles.iter().map(|(_, tile)| tile).filter(|tile| is_new(&tile.name)).cloned().collect());
        if let Err(error) = added.and_then(|added| self.map.add_tiles(added)) {
            self.lacks_room_for_tiles |= matches!(error, TilesetError::TooMany(_));
            return Err(error);
        }
        self.kit_as_drawn.note_tiles(self.map.tiles(), kit);
        Ok(true)
    }

    /// Whether it has had to refuse tiles at a map's limit. Their parts are kept, but not shown.
    #[doc(hidden)]
    pub fn lacks_room_for_tiles(&self) -> bool {
        self.lacks_room_for_tiles
    }

    /// The section as it is now.
    pub fn to_section(&self) -> Section {
        let parts = self.parts.iter().map(|(&place, &choice)| (place, choice)).collect();
        let section = Section { parts, markers: self.markers().collect(), ..self.section.clone() };
        section.moved_by(-self.plot.corner().vector())
    }

    /// What it looks like. Optional parts are all there, and each draw among tiles stays the same while others are painted.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The cells of the map that can be drawn in.
    #[doc(hidden)]
    pub fn plot(&self) -> CellBox {
        self.plot
    }

    /// Its markers.
    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        self.markers.values().copied()
    }

    /// The marker on a cell.
    #[doc(hidden)]
    pub fn marker(&self, cell: Cell) -> Option<Marker> {
        self.markers.get(&cell).copied()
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
        if !self.plot.contains(place.cell) || self.get(place) == choice {
            return;
        }
        let replaced = match choice {
            Some(choice) => self.parts.insert(place, self.section.choice_index(choice)),
            None => self.parts.remove(&place),
        };
        self.replaced.parts.entry(place).or_insert(replaced);
        self.map.set(place, self.part_shown(place, kit, &mut BTreeMap::new()));
        self.changed.push(place.cell);
    }

    /// Brings one place of the map up to date.
    fn refresh(&mut self, place: Place, kit: &Kit) {
        let part = self.part_shown(place, kit, &mut BTreeMap::new());
        if part != self.map.part(place) {
            self.map.set(place, part);
            self.changed.push(place.cell);
        }
    }

    /// Sets or clears a cell's marker.
    pub fn mark(&mut self, cell: Cell, kind: Option<MarkerKind>) {
        self.set_marker(cell, kind.map(|kind| Marker::new(kind, cell)));
    }

    /// The same for a marker that may have a facing. It is put on the cell, whatever its own.
    #[doc(hidden)]
    pub fn set_marker(&mut self, cell: Cell, marker: Option<Marker>) {
        let after =
            if self.plot.contains(cell) { marker.map(|marker| marker.moved(cell, Orient::IDENTITY)) } else { None };
        let before = match after {
            Some(marker) => self.markers.insert(cell, marker),
            None => self.markers.remove(&cell),
        };
        if before != after {
            self.replaced.markers.entry(cell).or_insert(before);
            self.changed.push(cell);
        }
    }

    /// The part that a choice would give in a place.
    pub fn part_for(&self, place: Place, choice: &Choice, kit: &Kit) -> Option<Part> {
        self.draw(place, &ChoiceStamp::new(choice, kit, self.map.tiles()), kit)
    }

    fn draw(&self, place: Place, choice: &ChoiceStamp, kit: &Kit) -> Option<Part> {
        let Cell { x, y, z } = place.cell;
        let seed = Seed(place.slot as u64).derive(x as u64).derive(y as u64).derive(z as u64);
        Some(self.in_theme(choice.draw(self.map.tiles(), place.slot, &mut seed.dice(""))?, kit))
    }

    fn in_theme(&self, part: Part, kit: &Kit) -> Part {
        let Some(theme) = &self.preview.theme else { return part };
        let tiles = self.map.tiles();
        Part::new(tiles.id(&kit.themed(&tiles[part.tile].name, theme)).unwrap_or(part.tile), part.orient)
    }

    /// `stamps` keeps the choices that have been looked up, by their positions; none is the ground's.
    fn part_shown(&self, place: Place, kit: &Kit, stamps: &mut BTreeMap<Option<usize>, ChoiceStamp>) -> Option<Part> {
        if let Some(part) = self.prefabs.part(place) {
            return Some(part);
        }
        let look_up = |choice: &Choice| ChoiceStamp::new(choice, kit, self.map.tiles());
        if let Some(&choice) = self.parts.get(&place) {
            return self.draw(
                place,
                stamps.entry(Some(choice)).or_insert_with(|| look_up(&self.section.choices[choice])),
                kit,
            );
        }
        if let Some(choice) = self.derived.choice(place) {
            return self.draw(place, &look_up(choice), kit);
        }
        if let Some(ground) = &self.section.ground
            && self.is_ground_floor(place)
        {
            return self.draw(place, stamps.entry(None).or_insert_with(|| look_up(&Choice::tile(ground))), kit);
        }
        self.surroundings.as_ref()?.get(&place).copied()
    }

    /// Whether the section's `ground` fills a place when it is empty.
    fn is_ground_floor(&self, place: Place) -> bool {
        place.slot == Slot::Floor && self.plot.lowest_level().contains(place.cell)
    }

    /// The places that a fill from here covers. Floors and objects spread over what is the same, and stop at walls on
    /// this level or, where there is no floor yet, the one below. Walls spread along their own line.
    pub fn flood(&self, start: Place) -> Vec<Place> {
        if !self.plot.contains(start.cell) {
            return Vec::new();
        }
        let tiles = |place: Place| self.get(place).map(|choice| &choice.tiles);
        let mut found = BTreeSet::from([start]);
        let mut frontier = vec![start];
        while let Some(place) = frontier.pop() {
            for side in Side::ALL {
                let next = place.cell.beside(side).at(place.slot);
                let is_alike = self.plot.contains(next.cell) && tiles(next) == tiles(start);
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
        Map::edge(cell, side)
            .iter()
            .any(|&place| self.parts.contains_key(&place) || self.derived.choice(place).is_some())
    }

    /// The section at another size, growing or cut at its east and south. Lists of edge labels are fitted to `module`.
    pub fn resized(&self, size: [i32; 2], module: i32) -> Section {
        let mut section = Section { size, ..self.to_section() };
        let fits = |cell: Cell| cell.x < size[0] && cell.y < size[1];
        section.parts.retain(|(place, _)| fits(place.cell));
        section.markers.retain(|marker| fits(marker.cell));
        section.terrain.cut_to(size);
        for building in &mut section.buildings {
            building.cut_to(size);
        }
        section.buildings.retain(|building| !building.rooms.is_empty());
        section.entities.retain(|placed| placed.entity.extremes().all(fits));
        drop_links_outside(&mut section.entities, self.entities(), self.map.data_types());
        let far_corner =
            |placement: usize| Some(self.placement_box(placement)?.far_corner() + -self.plot.corner().vector());
        let placed = std::mem::take(&mut section.placed).into_iter().enumerate();
        let kept = placed.filter(|(index, placement)| fits(far_corner(*index).unwrap_or(placement.at)));
        section.placed = kept.map(|(_, placement)| placement).collect();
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

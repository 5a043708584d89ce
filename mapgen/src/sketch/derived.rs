//! A sketch's terrain and buildings, and the parts that they give, which are derived again only near a change.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, IVec3};
use loftworks_voxel::{Cell, Orient, Place, Size, Slot};

use super::{CellBox, Selection, Sketch};
use crate::building::Site;
use crate::derived::{DerivedParts, Shortfall};
use crate::footprint::{footprint, is_in_footprint};
use crate::terrain::{Column, GroundField};
use crate::{Building, Choice, Kit, Terrain};

/// Parts in the map's cells, with where they fall short.
#[derive(Clone, Debug, Default)]
struct Layer {
    parts: BTreeMap<Place, Choice>,
    shortfalls: Vec<Shortfall>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DerivedLayers {
    ground: Layer,
    /// For each building.
    buildings: Vec<Layer>,
}

impl DerivedLayers {
    pub fn choice(&self, place: Place) -> Option<&Choice> {
        self.buildings.iter().rev().chain([&self.ground]).find_map(|layer| layer.parts.get(&place))
    }
}

impl Layer {
    fn add(&mut self, derived: &DerivedParts, offset: IVec3) {
        self.parts.extend(derived.iter().map(|(place, choice)| ((place.cell + offset).at(place.slot), choice.clone())));
        self.shortfalls.extend(
            derived
                .shortfalls
                .iter()
                .map(|shortfall| Shortfall { cell: shortfall.cell + offset, kind: shortfall.kind.clone() }),
        );
    }
}

/// The first and the last of some columns, one further out on every side.
fn widened(columns: impl Iterator<Item = Column>) -> Option<[IVec2; 2]> {
    columns
        .map(|at| [IVec2::from(at) - 1, IVec2::from(at) + 1])
        .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
}

fn corners(building: &Building) -> impl Iterator<Item = Column> + use<> {
    building.bounds().into_iter().flat_map(|bounds| [bounds.corner(), bounds.far_corner()]).map(|cell| [cell.x, cell.y])
}

#[doc(hidden)]
impl Sketch {
    /// That of its section.
    pub fn name(&self) -> &str {
        &self.section.name
    }

    /// In the section's own columns.
    pub fn terrain(&self) -> &Terrain {
        &self.section.terrain
    }

    /// The section's own column that a cell of the map is in.
    pub fn column_of(&self, cell: Cell) -> Column {
        (cell - self.plot.corner()).truncate().into()
    }

    pub fn buildings(&self) -> &[Building] {
        &self.section.buildings
    }

    /// What its terrain or a building has in a place, even if another part lies over that.
    pub fn derived_choice(&self, place: Place) -> Option<&Choice> {
        self.derived.choice(place)
    }

    /// The position of the building whose part is shown in a place.
    pub fn building_at(&self, place: Place) -> Option<usize> {
        if self.parts.contains_key(&place) || self.placement_at(place).is_some() {
            return None;
        }
        self.derived.buildings.iter().rposition(|layer| layer.parts.contains_key(&place))
    }

    pub fn places_of_building(&self, building: usize) -> impl Iterator<Item = Place> {
        self.derived.buildings.get(building).into_iter().flat_map(|layer| layer.parts.keys().copied())
    }

    /// Where its terrain and its buildings fall short.
    pub fn shortfalls(&self) -> impl Iterator<Item = &Shortfall> {
        [&self.derived.ground].into_iter().chain(&self.derived.buildings).flat_map(|layer| &layer.shortfalls)
    }

    /// The map's level of the ground in a cell's column or, under a building, of its lowest floor.
    pub fn ground_level(&self, cell: Cell) -> i32 {
        let of_terrain = || self.plot.corner().z + self.terrain().height(self.column_of(cell)) / Terrain::STEPS;
        self.section.site().lowest_floor([cell.x, cell.y]).unwrap_or_else(of_terrain)
    }

    /// The level that a room which is drawn from a cell stands on: on a slope, the nearer floor's.
    pub fn room_level(&self, cell: Cell) -> i32 {
        let is_open_ground = self.section.site().lowest_floor([cell.x, cell.y]).is_none();
        let is_upper_slope = self.terrain().height(self.column_of(cell)) % Terrain::STEPS == Terrain::STEPS - 1;
        cell.z + i32::from(is_open_ground && is_upper_slope && cell.z == self.ground_level(cell))
    }

    /// The lowest and the highest level of its own parts and markers, in each column that has any.
    fn spans_of_things(&self) -> BTreeMap<Column, [i32; 2]> {
        let mut spans: BTreeMap<Column, [i32; 2]> = BTreeMap::new();
        for cell in self.parts.keys().map(|place| place.cell).chain(self.markers.keys().copied()) {
            let span = spans.entry([cell.x, cell.y]).or_insert([cell.z; 2]);
            *span = [span[0].min(cell.z), span[1].max(cell.z)];
        }
        spans
    }

    /// Whether all that is in a span stays on the map when it moves by so many levels.
    fn can_move(&self, span: Option<&[i32; 2]>, rise: i32) -> bool {
        span.is_none_or(|[low, high]| low + rise >= self.plot.corner().z && high + rise < Size::MAX_LEVELS)
    }

    /// Whatever is in a column goes up and down with it. The ground stays as it is under a building, and where that
    /// would push something off the map.
    pub fn set_terrain(&mut self, mut terrain: Terrain, kit: &Kit) {
        let old = &self.section.terrain;
        let lift = terrain.level - old.level;
        let offset = self.plot.corner().vector().truncate();
        let site = self.section.site();
        let spans = LazyCell::new(|| self.spans_of_things());
        let mut rises = BTreeMap::new();
        for at in terrain.differences(old) {
            let column = Column::from(IVec2::from(at) + offset);
            let rise = terrain.height(at) / Terrain::STEPS - old.height(at) / Terrain::STEPS;
            if site.lowest_floor(column).is_some() || (rise != lift && !self.can_move(spans.get(&column), rise)) {
                terrain.set_height(at, old.height(at) + lift * Terrain::STEPS);
            } else if rise != lift {
                rises.insert(column, rise);
            }
        }

        let mut buildings = self.section.buildings.clone();
        for building in &mut buildings {
            building.transform(Orient::IDENTITY, |cell| cell + IVec3::Z * lift);
        }
        self.change_intent(terrain, buildings, kit);
        if lift != 0 || !rises.is_empty() {
            self.move_vertically(|cell| rises.get(&[cell.x, cell.y]).copied().unwrap_or(lift), kit);
        }
    }

    /// Raises everything by a level, so that there is ground to dig. Returns false if it cannot be.
    pub fn make_room_to_dig(&mut self, kit: &Kit) -> bool {
        let mut terrain = self.terrain().clone();
        terrain.level += 1;
        let is_too_high =
            terrain.greatest_height() > Terrain::MAX_HEIGHT || kit.levels_of(&self.to_section()) >= Size::MAX_LEVELS;
        // A prefab lies on the ground of whatever holds it.
        if is_too_high || self.section.prefab.is_some() {
            return false;
        }
        self.grow_to(self.map.size().levels() + 1);
        self.set_terrain(terrain, kit);
        true
    }

    /// Moves each part, marker, entity and prefab by so many levels.
    fn move_vertically(&mut self, rise: impl Fn(Cell) -> i32, kit: &Kit) {
        let foot = self.plot.corner().z;
        let moved = |cell: Cell| Cell { z: (cell.z + rise(cell)).clamp(foot, Size::MAX_LEVELS - 1), ..cell };
        let places = self.parts.keys().filter(|place| rise(place.cell) != 0);
        let parts: Vec<(Place, Option<Choice>)> = places.map(|&place| (place, self.get(place).cloned())).collect();
        let markers: Vec<_> = self.markers().filter(|marker| rise(marker.cell) != 0).collect();
        let cells = parts.iter().map(|(place, _)| place.cell).chain(markers.iter().map(|marker| marker.cell));
        self.grow_to(cells.map(|cell| moved(cell).z + 1).max().unwrap_or(0));

        for &(place, _) in &parts {
            self.set(place, None, kit);
        }
        for (place, choice) in &parts {
            self.set(moved(place.cell).at(place.slot), choice.as_ref(), kit);
        }
        for marker in &markers {
            self.set_marker(marker.cell, None);
        }
        for marker in markers {
            self.set_marker(moved(marker.cell), Some(marker));
        }
        let mut entities = self.entities().to_vec();
        for placed in &mut entities {
            let entity = &mut placed.entity;
            let Some([width, depth, _]) = entity.size else {
                entity.transform(Orient::IDENTITY, moved);
                continue;
            };
            let [of_lowest, of_highest] = self.rises_under(CellBox::between(entity.at, entity.far_corner()), &rise);
            let top = (entity.far_corner().z + of_highest).min(Size::MAX_LEVELS - 1);
            entity.at.z = (entity.at.z + of_lowest).clamp(foot, Size::MAX_LEVELS - 1);
            entity.size = Some([width, depth, (top + 1 - entity.at.z).max(1)]);
        }
        self.set_entities(entities, kit);
        let mut placed = self.section.placed.clone();
        for placement in &mut placed {
            placement.at = moved(placement.at);
        }
        self.set_placed(placed, kit);
    }

    /// How far the lowest and the highest ground under a zone have just risen. Its bottom and its top follow those, so
    /// that it still covers both a hill and its foot.
    fn rises_under(&self, zone: CellBox, rise: impl Fn(Cell) -> i32) -> [i32; 2] {
        let within =
            |cell: Cell| Cell::from(cell.vector().clamp(self.plot.corner().vector(), self.plot.far_corner().vector()));
        let cells = CellBox::between(within(zone.corner()), within(zone.far_corner())).lowest_level().cells();
        let mut before = [i32::MAX, i32::MIN];
        let mut after = before;
        for cell in cells {
            let level = self.ground_level(cell);
            for (span, level) in [(&mut before, level - rise(cell)), (&mut after, level)] {
                *span = [span[0].min(level), span[1].max(level)];
            }
        }
        [after[0] - before[0], after[1] - before[1]]
    }

    /// One with no rooms is dropped.
    pub fn set_buildings(&mut self, mut buildings: Vec<Building>, kit: &Kit) {
        buildings.retain(|building| !building.rooms.is_empty());
        if buildings != self.section.buildings {
            self.change_intent(self.section.terrain.clone(), buildings, kit);
        }
    }

    /// The same, and what is on ground that a room levels, or no longer levels, goes up or down with that.
    pub fn redraw_buildings(&mut self, buildings: Vec<Building>, kit: &Kit) {
        let rooms = self.buildings().iter().chain(&buildings).flat_map(|building| &building.rooms);
        let columns = BTreeSet::from_iter(rooms.flat_map(|room| footprint([room.at.x, room.at.y], room.size)));
        let level = |sketch: &Self, at @ [x, y]: Column| {
            sketch.section.site().ground_floor(at).unwrap_or_else(|| sketch.ground_level(Cell::new(x, y, 0)))
        };
        let before: Vec<(Column, i32)> = columns.into_iter().map(|at| (at, level(self, at))).collect();
        self.set_buildings(buildings, kit);
        let rises = before.into_iter().map(|(at, old)| (at, level(self, at) - old));
        let mut rises: BTreeMap<Column, i32> = rises.filter(|&(_, rise)| rise != 0).collect();
        if !rises.is_empty() {
            let spans = self.spans_of_things();
            rises.retain(|at, rise| self.can_move(spans.get(at), *rise));
            self.move_vertically(|cell| rises.get(&[cell.x, cell.y]).copied().unwrap_or(0), kit);
        }
    }

    /// Turns some buildings into plain parts, and returns those.
    pub fn explode_buildings(&mut self, exploded: &BTreeSet<usize>, kit: &Kit) -> Selection {
        let is_exploded = |place: &Place| self.building_at(*place).is_some_and(|index| exploded.contains(&index));
        let places = exploded.iter().flat_map(|&index| self.places_of_building(index)).filter(is_exploded).collect();
        let mut terrain = self.section.terrain.clone();
        for room in exploded.iter().filter_map(|&index| self.section.buildings.get(index)).flat_map(|one| &one.rooms) {
            for cell in room.cells().lowest_level().cells() {
                terrain.set_height(
                    self.column_of(cell),
                    (self.ground_level(cell) - self.plot.corner().z) * Terrain::STEPS,
                );
                terrain.lines.remove(&self.column_of(cell));
            }
        }
        let kept = self.section.buildings.iter().enumerate().filter(|(index, _)| !exploded.contains(index));
        self.explode_into(terrain, kept.map(|(_, building)| building.clone()).collect(), places, kit)
    }

    /// The same for all its terrain, and so for its buildings too, which stand on that.
    pub fn explode_terrain(&mut self, kit: &Kit) -> Selection {
        let layers = [&self.derived.ground].into_iter().chain(&self.derived.buildings);
        let places = layers.flat_map(|layer| layer.parts.keys()).filter(|place| !self.parts.contains_key(place));
        // Its level stays, since that keeps the section flush with its neighbours on a map.
        let mut terrain = Terrain::on_level(self.terrain().level);
        for at in footprint([0, 0], self.section.size) {
            terrain.set_height(at, 0);
        }
        self.explode_into(terrain, Vec::new(), places.copied().collect(), kit)
    }

    /// What stays derived may come out otherwise without the rest, so what it would change is painted too.
    fn explode_into(
        &mut self,
        terrain: Terrain,
        buildings: Vec<Building>,
        places: BTreeSet<Place>,
        kit: &Kit,
    ) -> Selection {
        let before = self.derived.clone();
        self.change_intent(terrain, buildings, kit);
        let layers = [&before.ground].into_iter().chain(&before.buildings);
        for &place in layers.flat_map(|layer| layer.parts.keys()) {
            let choice = before.choice(place);
            if !self.parts.contains_key(&place) && (places.contains(&place) || choice != self.derived.choice(place)) {
                self.set(place, choice, kit);
            }
        }
        Selection { places, ..Selection::default() }
    }

    fn change_intent(&mut self, terrain: Terrain, buildings: Vec<Building>, kit: &Kit) {
        if self.replaced.intent.is_none() {
            self.replaced.intent = Some((self.section.terrain.clone(), self.section.buildings.clone()));
        }
        self.follow_intent(terrain, buildings, kit);
    }

    /// Takes other terrain and buildings, and shows what has changed.
    pub(super) fn follow_intent(&mut self, terrain: Terrain, buildings: Vec<Building>, kit: &Kit) {
        let old_terrain = std::mem::replace(&mut self.section.terrain, terrain);
        let old_buildings = std::mem::replace(&mut self.section.buildings, buildings);
        let offset = self.plot.corner().vector().truncate();
        let mut changed = self.section.terrain.differences(&old_terrain);
        if self.section.terrain.level != old_terrain.level {
            changed.extend([[0, 0], self.section.size]);
        }
        for index in 0..old_buildings.len().max(self.section.buildings.len()) {
            let versions = [old_buildings.get(index), self.section.buildings.get(index)];
            if versions[0] != versions[1] {
                let corners = versions.into_iter().flatten().flat_map(corners);
                changed.extend(corners.map(|at| Column::from(IVec2::from(at) - offset)));
            }
        }
        if let Some([low, high]) = widened(changed.into_iter()) {
            for place in self.derive(low, high, kit) {
                self.refresh(place, kit);
            }
        }
    }

    /// Derives what lies between two of the section's own columns, and returns the places where that has changed.
    pub(super) fn derive(&mut self, low: IVec2, high: IVec2, kit: &Kit) -> BTreeSet<Place> {
        let offset = self.plot.corner().vector();
        let low = low.max(IVec2::ZERO);
        let high = high.min(IVec2::from(self.section.size) - 1);
        let window @ [corner, size] = [low.into(), (high - low + 1).into()];
        let mut buildings = self.section.buildings.clone();
        for building in &mut buildings {
            building.transform(Orient::IDENTITY, |cell| cell + -offset);
        }
        let site = Site { buildings: &buildings, ..self.section.site() };
        let mut before = BTreeMap::new();
        let mut fresh = Vec::new();

        let ground = &mut self.derived.ground;
        for [x, y] in footprint(corner, size) {
            for cell in (0..self.map.size().levels()).map(|z| Cell::new(x + offset.x, y + offset.y, z)) {
                before.extend(
                    [Slot::Floor, Slot::Object].iter().filter_map(|&slot| ground.parts.remove_entry(&cell.at(slot))),
                );
            }
        }
        ground
            .shortfalls
            .retain(|shortfall| !is_in_footprint(corner, size, (shortfall.cell.vector() - offset).truncate().into()));
        let field = GroundField::of_site(site, self.section.ground.as_deref(), window, kit);
        fresh.push(field.parts(window, false, kit));
        ground.add(&fresh[0], offset);

        let kept = buildings.len().min(self.derived.buildings.len());
        before.extend(self.derived.buildings.drain(kept..).flat_map(|layer| layer.parts));
        self.derived.buildings.resize_with(buildings.len(), Layer::default);
        for (building, layer) in buildings.iter().zip(&mut self.derived.buildings) {
            if widened(corners(building)).is_some_and(|[first, last]| first.cmple(high).all() && last.cmpge(low).all())
            {
                before.extend(std::mem::take(layer).parts);
                let parts = building.parts(site, kit);
                layer.add(&parts, offset);
                fresh.push(parts);
            }
        }

        let places = fresh.iter().flat_map(|parts| &parts.parts).map(|(place, _)| (place.cell + offset).at(place.slot));
        let places: BTreeSet<Place> = places.chain(before.into_keys()).collect();
        self.grow_to(places.last().map_or(0, |place| place.cell.z + 1));
        // If they do not all fit, the parts are kept but not shown.
        let _ = self.extend_tileset(fresh.iter().flat_map(DerivedParts::tile_names), kit);
        places
    }
}

//! The holes through roofs and near walls by which the selected unit, and the ground under the pointer, are seen.

use std::collections::BTreeSet;

use glam::Vec2;
use loftworks_render::Camera;
use loftworks_voxel::{Cell, Map, Place, Size, Slot};

use crate::viewport::{Viewport, ViewportFrame};

/// A hole's half width and half height, in pixels at zoom 1.
const RADII: Vec2 = Vec2::new(72.0, 46.0);
/// The same of what must be in the way for one to open.
const BODY: Vec2 = Vec2::new(17.0, 19.0);
/// How far from its cell a hole can reach, in cells: on its own level, and further for each level above.
const REACH: i32 = 6;
const REACH_PER_LEVEL: i32 = 2;

/// All that the holes depend on.
#[derive(PartialEq)]
struct CutawayInputs {
    camera: Camera,
    frames: usize,
    holes: Vec<Cell>,
    unseen: Vec<Place>,
}

#[derive(Default)]
pub struct Cutaway {
    inputs: Option<CutawayInputs>,
    places: Vec<Place>,
    /// For each cell of the map, a bit for each slot that is left out.
    slots: Vec<u8>,
    size: Option<Size>,
}

/// The cell that the pointer means: it looks through walls, and through storeys and roofs above a level.
pub fn cell_behind_pointer(viewport: &Viewport, frame: &ViewportFrame, map: &Map, level: i32) -> Option<Cell> {
    let is_ignored =
        |place: Place| place.slot.side().is_some() || (place.cell.z > level && map.is_upstairs(place.cell));
    Some(viewport.pick(frame, map, &is_ignored)?.cell)
}

impl Cutaway {
    /// `frames` tells when the map has changed, and `unseen` are more parts to leave out.
    pub fn update(
        &mut self,
        viewport: &mut Viewport,
        (map, frames): (&Map, usize),
        holes: Vec<Cell>,
        unseen: Vec<Place>,
    ) {
        let camera = viewport.view.camera();
        let inputs = CutawayInputs { camera, frames, holes, unseen };
        if self.inputs.as_ref() == Some(&inputs) {
            return;
        }
        let mut places = inputs.unseen.clone();
        for &hole in &inputs.holes {
            places.extend(parts_in_the_way(map, camera, hole));
        }
        places.sort_unstable();
        places.dedup();
        let cells_only_in = |one: &[Place], other: &[Place]| {
            one.iter().filter(|place| other.binary_search(place).is_err()).map(|place| place.cell).collect::<Vec<_>>()
        };
        viewport.redraw_cells([cells_only_in(&places, &self.places), cells_only_in(&self.places, &places)].concat());
        let mut slots = vec![0; map.size().volume()];
        for place in &places {
            if let Some(index) = map.size().index(place.cell) {
                slots[index] |= 1 << place.slot as u8;
            }
        }
        *self = Self { inputs: Some(inputs), places, slots, size: Some(map.size()) };
    }

    pub fn leaves_out(&self, place: Place) -> bool {
        let index = self.size.and_then(|size| size.index(place.cell));
        index.is_some_and(|index| self.slots[index] >> place.slot as u8 & 1 == 1)
    }
}

/// None if nothing hides a unit in the cell.
fn parts_in_the_way(map: &Map, mut camera: Camera, hole: Cell) -> Vec<Place> {
    camera.zoom = 1;
    let size = map.size();
    let centre = camera.project(size, hole.point_at(12));
    // On the ground, whatever is nearer lies lower in the picture.
    let nearness = |point: loftworks_voxel::Point| camera.project(size, point.vector().with_z(0).into()).y;
    let own_nearness = nearness(hole.point_at(0));
    let is_indoors = map.is_indoors(hole);
    let mut places = Vec::new();
    let mut is_hidden = is_indoors;
    for z in hole.z..size.levels() {
        let reach = REACH + REACH_PER_LEVEL * (z - hole.z);
        for y in hole.y - reach..=hole.y + reach {
            for x in hole.x - reach..=hole.x + reach {
                let cell = Cell::new(x, y, z);
                for (slot, ..) in map.tiles_in(cell) {
                    let outwards = slot.side().map_or(glam::IVec3::ZERO, |side| side.offset() * (Cell::UNITS.x / 2));
                    let middle = cell.point_at(if slot == Slot::Floor { 0 } else { 12 }) + outwards;
                    let offset = camera.project(size, middle) - centre;
                    let is_nearer = nearness(middle) > own_nearness;
                    let is_cut = if z == hole.z {
                        slot.side().is_some() && is_nearer
                    } else {
                        // A hill is no roof, but what stands on one can be in the way.
                        (is_nearer || is_indoors) && (slot.side().is_some() || map.is_upstairs(cell))
                    };
                    if is_cut && (offset / RADII).length_squared() <= 1.0 {
                        places.push(cell.at(slot));
                        is_hidden |= (offset / BODY).length_squared() <= 1.0;
                    }
                }
            }
        }
    }
    if is_hidden { with_what_stands_on(places, map) } else { Vec::new() }
}

/// A parapet or a chimney would hang in the air if only what is under it were left out.
fn with_what_stands_on(places: Vec<Place>, map: &Map) -> Vec<Place> {
    let mut found = BTreeSet::from_iter(places.iter().copied());
    let mut waiting = places;
    while let Some(Place { cell, slot }) = waiting.pop() {
        let carried = match (slot, slot.side()) {
            (_, Some(side)) => Map::edge(cell.above(), side).to_vec(),
            (Slot::Floor, _) => vec![cell.at(Slot::Object)],
            _ => vec![cell.above().at(Slot::Object)],
        };
        for place in carried {
            let has_own_floor = place.slot == Slot::Object && is_shown(place.cell.at(Slot::Floor), &found, map);
            if !has_own_floor && is_shown(place, &found, map) {
                found.insert(place);
                waiting.push(place);
            }
        }
    }
    found.into_iter().collect()
}

fn is_shown(place: Place, left_out: &BTreeSet<Place>, map: &Map) -> bool {
    map.tile(place).is_some() && !left_out.contains(&place)
}

#[cfg(test)]
mod tests {
    use loftworks_voxel::{Orient, Part, Shape, Tile, Tileset};

    use super::*;

    #[test]
    fn what_stands_on_a_part_is_left_out_with_it() {
        let tiles = Tileset::new(vec![Tile::new("block", Slot::Object, Shape::FULL)]).unwrap();
        let part = Part::new(tiles.id("block").unwrap(), Orient::IDENTITY);
        let mut map = Map::new(Size::new(3, 3, 4).unwrap(), tiles);
        let at = |y, z, slot| Cell::new(1, y, z).at(slot);
        let cut = [at(1, 0, Slot::South), at(1, 1, Slot::Floor)];
        let carried = [at(1, 1, Slot::South), at(2, 2, Slot::North), at(1, 1, Slot::Object), at(1, 2, Slot::Object)];
        let on_its_own_floor = [at(1, 3, Slot::Floor), at(1, 3, Slot::Object)];
        for place in [&cut[..], &carried, &on_its_own_floor].concat() {
            map.set(place, Some(part));
        }
        let mut expected = [&cut[..], &carried].concat();
        expected.sort_unstable();
        assert_eq!(with_what_stands_on(cut.into(), &map), expected);
    }
}

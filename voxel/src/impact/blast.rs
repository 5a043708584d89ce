//! Explosions, traced to each part and body so that walls shelter until they are breached.

use std::collections::BTreeSet;

use glam::IVec3;

use super::{Event, Impact};
use crate::geometry::Area;
use crate::{Blast, Cell, Map, Medium, Place, Point, Shape, TileId, Voxel};

const FACES: [IVec3; 6] = [IVec3::Z, IVec3::X, IVec3::Y, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z];

/// Ordered nearest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartInReach {
    distance: i64,
    place: Place,
    tile: TileId,
}

impl Impact<'_> {
    pub(super) fn detonate(&mut self, centre: Point, blast: Blast) {
        let centre = open_air_near(self.map, centre);
        let radius = blast.radius.min(Blast::MAX_RADIUS);
        self.events.push(Event::Blast { centre, radius });
        let reach = i64::from(radius) * i64::from(Cell::UNITS.x);
        let power_at = |distance: i64| (i64::from(blast.power) * (reach - distance).max(0) / reach.max(1)) as u32;

        let mut targets = Vec::new();
        for cell in Area::around(self.map.size(), centre.cell(), centre.cell(), radius.into()).cells() {
            for (slot, tile, _) in self.map.tiles_in(cell) {
                let place = cell.at(slot);
                if self.map.health(place).is_none() {
                    continue;
                }
                let distance = distance_to(self.map, centre, place);
                if distance < reach {
                    targets.push(PartInReach { distance, place, tile });
                }
            }
        }
        // Nearest first, so that what is breached no longer shelters what is behind it.
        targets.sort_unstable();
        // A group is hit once, at its nearest part that the blast reaches.
        let mut spared: BTreeSet<Place> = BTreeSet::new();
        for PartInReach { distance, place, tile } in targets {
            let is_there = self.map.part(place).is_some_and(|part| part.tile == tile);
            if is_there && !spared.contains(&place) && is_exposed(self.map, centre, place) {
                if let Some(group) = self.map.group_at(place) {
                    spared.extend(group.parts.iter().map(|&(place, _)| place));
                }
                self.damage_chain(place, power_at(distance), Some(blast.damage_type));
            }
        }

        for (index, &body) in self.bodies.iter().enumerate() {
            let power = power_at(centre.distance(self.map.chest(body)));
            if power > 0 {
                // Cover halves the harm at best: any gap lets a blast in.
                let exposed = self.map.exposure(Medium::Shot, centre, body).percent();
                let amount = (u64::from(power) * u64::from(100 + exposed) / 200) as u32;
                if exposed > 0 {
                    self.events.push(Event::Hurt { body: index, amount, damage_type: Some(blast.damage_type) });
                }
            }
        }
    }
}

/// The point itself or, if it is buried (as in the wreck of what exploded), the nearest open voxel of its cell or the one above.
fn open_air_near(map: &Map, point: Point) -> Point {
    let open = |cell: Cell| !map.solids(Medium::Shot).shape(cell);
    if open(point.cell()).contains(point.voxel().local()) {
        return point;
    }
    let cells = [point.cell(), point.cell().above()].into_iter();
    let centres = cells.flat_map(|cell| open(cell).voxels().map(move |local| Voxel::in_cell(cell, local).centre()));
    centres.min_by_key(|centre| centre.distance(point)).unwrap_or(point)
}

/// A part with no voxels, such as flowers, is hit where it would be if it had them.
fn target_shape(map: &Map, place: Place) -> Shape {
    let shape = map.shape(place);
    if shape.is_empty() { Shape::layer(1) } else { shape }
}

fn distance_to(map: &Map, centre: Point, place: Place) -> i64 {
    let squared = |local| (Voxel::in_cell(place.cell, local).centre().wide() - centre.wide()).length_squared();
    target_shape(map, place).voxels().map(squared).min().unwrap_or(i64::MAX).isqrt()
}

/// Whether a ray from the centre reaches any outer face of the part.
fn is_exposed(map: &Map, centre: Point, place: Place) -> bool {
    let shape = target_shape(map, place);
    shape.voxels().any(|local| {
        let middle = Voxel::in_cell(place.cell, local).centre();
        FACES.into_iter().any(|outward| {
            let face = middle + outward * Voxel::UNITS / 2;
            let looks_at_centre = (centre.wide() - face.wide()).dot(outward.as_i64vec3()) > 0;
            looks_at_centre && !shape.contains(local + outward) && !map.blocked(Medium::Shot, centre, face)
        })
    })
}

//! One wave of collapse: everything unsupported falls together.

use std::collections::BTreeSet;

use super::{Event, Impact, most_explosive};
use crate::{Cell, Map, Part, Place, Slot};

/// What a collapse does to whatever is caught in it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollapseDamage {
    /// Done by a falling part, for each level that it falls.
    pub crush: u16,
    /// Taken by a body, for each level that it falls beyond the first.
    pub fall: u16,
}

impl CollapseDamage {
    pub const USUAL: Self = Self { crush: 20, fall: 15 };
}

/// What a falling part comes down on.
struct FallEnd {
    /// The lowest cell that it passes through.
    cell: Cell,
    /// The floor or object that stops it; the bare ground is neither.
    surface: Option<Place>,
}

impl Impact<'_> {
    pub(super) fn collapse_wave(&mut self) {
        let changed = std::mem::take(&mut self.unsettled);
        let unsupported = self.map.unsupported_near(&changed, &BTreeSet::new());
        // A group comes down when any of its parts does, and explodes once.
        let mut places = unsupported.clone();
        let mut duds = BTreeSet::new();
        for &place in &unsupported {
            if !duds.contains(&place) && self.map.group_at(place).is_some() {
                let parts = self.map.parts_joined_to(place);
                let loudest = most_explosive(self.map, &parts).map(|(place, _)| place);
                places.extend(parts.iter().map(|&(place, _)| place));
                duds.extend(parts.iter().map(|&(place, _)| place).filter(|&place| Some(place) != loudest));
            }
        }
        let falling: Vec<(Place, Part)> =
            places.iter().filter_map(|&place| Some((place, self.map.part(place)?))).collect();
        if !falling.is_empty() {
            self.waves += 1;
        }
        for &(place, _) in &falling {
            self.put(place, None);
        }
        // What was unsupported carried nothing, but what it has dragged down may have.
        self.unsettled = places.difference(&unsupported).map(|place| place.cell).collect();

        let landings: Vec<FallEnd> = falling.iter().map(|&(place, _)| landing(self.map, place)).collect();
        for (&(place, part), landing) in falling.iter().zip(&landings) {
            self.events.push(Event::Fell { wave: self.waves, place, part, onto: landing.cell });
        }
        for (&(place, part), landing) in falling.iter().zip(&landings) {
            self.crush(place, landing);
            if !duds.contains(&place) {
                self.queue_explosion(landing.cell.at(place.slot), part.tile);
            }
        }
        for (&(_, part), landing) in falling.iter().zip(&landings) {
            self.leave_rubble(part, landing.cell);
        }
        self.settle_bodies();
    }

    fn crush(&mut self, from: Place, landing: &FallEnd) {
        let crush = u32::from(self.collapse_damage.crush);
        let harm_at = |level: i32| crush * (from.cell.z - level).max(1) as u32;
        for (index, body) in self.bodies.iter().enumerate() {
            let beneath =
                body.cell.plan_distance_squared(from.cell) == 0 && (landing.cell.z..from.cell.z).contains(&body.cell.z);
            if beneath {
                self.events.push(Event::Hurt { body: index, amount: harm_at(body.cell.z), damage_type: None });
            }
        }
        if let Some(surface) = landing.surface {
            self.damage_chain(surface, harm_at(surface.cell.z), None);
        }
    }

    /// Rubble lies on the first surface at or below `cell`, if the slot there is free and the surface can carry it.
    fn leave_rubble(&mut self, fallen: Part, cell: Cell) {
        let Some(tile) = self.map.tiles().rubble(fallen.tile) else { return };
        let FallEnd { mut cell, surface } = first_surface(self.map, cell, true);
        if surface.is_some_and(|surface| surface.slot == Slot::Object) {
            // A pile takes in more rubble; only a full-height block has a top to lie on.
            if !self.map.ground(cell).bears_cell_above() {
                return;
            }
            cell = cell.above();
        }
        let place = cell.at(fallen.orient.slot(self.map.tiles()[tile].slot));
        let carried =
            cell.z == 0 || surface.and_then(|surface| self.map.tile(surface)).is_some_and(|tile| tile.supportive);
        if carried && self.map.size().contains(cell) && self.map.part(place).is_none() {
            self.put(place, Some(Part::new(tile, fallen.orient)));
            self.events.push(Event::Rubble { place, tile });
        }
    }

    fn settle_bodies(&mut self) {
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let from = body.cell;
            let to = self.map.resting_cell(body.cell);
            if to.z < from.z {
                body.cell = to;
                self.events.push(Event::Dropped { body: index, from, to });
                let amount = u32::from(self.collapse_damage.fall) * (from.z - to.z - 1) as u32;
                if amount > 0 {
                    self.events.push(Event::Hurt { body: index, amount, damage_type: None });
                }
            }
        }
    }
}

fn landing(map: &Map, from: Place) -> FallEnd {
    match from.slot {
        // A floor on the ground, which its group drags down, has nowhere lower to go.
        Slot::Floor if from.cell.z > 0 => first_surface(map, from.cell.below(), true),
        _ => first_surface(map, from.cell, false),
    }
}

/// The first object or floor going down. A wall falls past the object beside it, so the first cell's may be left out.
fn first_surface(map: &Map, mut cell: Cell, mut with_object: bool) -> FallEnd {
    loop {
        let slots = if with_object { &[Slot::Object, Slot::Floor][..] } else { &[Slot::Floor] };
        let surface = slots.iter().map(|&slot| cell.at(slot)).find(|&place| map.tile(place).is_some());
        if surface.is_some() || cell.z <= 0 {
            return FallEnd { cell, surface };
        }
        cell = cell.below();
        with_object = true;
    }
}

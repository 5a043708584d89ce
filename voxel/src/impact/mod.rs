//! Damage done to a map: blows, shots and blasts, and the collapse that follows.

mod blast;
mod collapse;
mod event;
mod shot;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub use collapse::CollapseDamage;
pub use event::{Aftermath, Change, Event};

use crate::{Blast, Body, Cell, DamageType, FinerShapes, Map, Part, Place, Point, TileId};

/// One or more blows, shots or blasts on a map and the bodies on it. Each runs until all is still again.
#[derive(Debug)]
pub struct Impact<'map> {
    map: &'map mut Map,
    bodies: Vec<Body>,
    events: Vec<Event>,
    before: BTreeMap<Place, Option<Part>>,
    /// Cells whose parts changed since support was last solved.
    unsettled: Vec<Cell>,
    waiting_blasts: VecDeque<(Point, Blast)>,
    /// Each tile explodes once in each place, so chain reactions end even if destruction chains loop.
    exploded: BTreeSet<(Place, TileId)>,
    waves: u32,
    collapse_damage: CollapseDamage,
    finer_shapes: Option<&'map dyn FinerShapes>,
}

/// What is left of a blow after one stage of a chain.
struct LeftoverPower {
    power: u32,
    /// Where the next stage stands, if there is one.
    successor: Option<Place>,
}

impl Map {
    /// Starts doing damage.
    pub fn impact(&mut self) -> Impact<'_> {
        Impact {
            map: self,
            bodies: Vec::new(),
            events: Vec::new(),
            before: BTreeMap::new(),
            unsettled: Vec::new(),
            waiting_blasts: VecDeque::new(),
            exploded: BTreeSet::new(),
            waves: 0,
            collapse_damage: CollapseDamage::USUAL,
            finer_shapes: None,
        }
    }
}

impl<'map> Impact<'map> {
    /// Has fired rounds meet these in place of the parts' own shapes.
    #[doc(hidden)]
    #[must_use]
    pub fn with_finer_shapes(self, finer_shapes: Option<&'map dyn FinerShapes>) -> Self {
        Self { finer_shapes, ..self }
    }

    /// Adds bodies, which stop shots, are hurt and fall. Events name them by their position in this list.
    #[must_use]
    pub fn with_bodies(self, bodies: Vec<Body>) -> Self {
        Self { bodies, ..self }
    }

    /// Sets what falling parts and falls do.
    #[doc(hidden)]
    #[must_use]
    pub fn with_collapse_damage(self, collapse_damage: CollapseDamage) -> Self {
        Self { collapse_damage, ..self }
    }

    /// Damages one part, carrying on down its chain. With no damage type, materials do not matter.
    pub fn strike(mut self, place: Place, amount: u32, damage_type: Option<DamageType>) -> Self {
        self.damage_chain(place, amount, damage_type);
        self.come_to_rest()
    }

    /// Takes a part away with the rest of its group, even an invulnerable one, with no successor and no explosion.
    pub fn remove(mut self, place: Place) -> Self {
        for (place, part) in self.map.parts_joined_to(place) {
            self.put(place, None);
            self.events.push(Event::Destroyed { place, tile: part.tile, into: None });
        }
        self.come_to_rest()
    }

    /// Sets off a blast.
    pub fn explode(mut self, centre: Point, blast: Blast) -> Self {
        self.waiting_blasts.push_back((centre, blast));
        self.come_to_rest()
    }

    /// Everything that happened.
    pub fn finish(self) -> Aftermath {
        let changes = self.before.iter().map(|(&place, &before)| Change { place, before, after: self.map.part(place) });
        Aftermath {
            changes: changes.filter(|change| change.before != change.after).collect(),
            events: self.events,
            bodies: self.bodies,
        }
    }

    fn come_to_rest(mut self) -> Self {
        while !self.waiting_blasts.is_empty() || !self.unsettled.is_empty() {
            match self.waiting_blasts.pop_front() {
                Some((centre, blast)) => self.detonate(centre, blast),
                None => self.collapse_wave(),
            }
        }
        self.exploded.clear();
        self
    }

    fn put(&mut self, place: Place, part: Option<Part>) {
        let old = self.map.part(place);
        self.before.entry(place).or_insert(old);
        if old.map(|old| old.tile) != part.map(|part| part.tile) {
            self.unsettled.push(place.cell);
        }
        self.map.set(place, part);
    }

    /// One blow, which visits each stage of the chain once.
    fn damage_chain(&mut self, mut place: Place, mut power: u32, damage_type: Option<DamageType>) {
        let mut visited = BTreeSet::new();
        while let Some(part) = self.map.part(place)
            && visited.insert(part.tile)
        {
            let Some(left) = self.damage_stage(place, power, damage_type) else { return };
            let Some(successor) = left.successor else { return };
            if left.power == 0 {
                return;
            }
            place = successor;
            power = left.power;
        }
    }

    /// Damages the stage that stands in a place. Returns what is left of the blow if that destroys it.
    fn damage_stage(&mut self, place: Place, power: u32, damage_type: Option<DamageType>) -> Option<LeftoverPower> {
        let part = self.map.part(place)?;
        let tile = &self.map.tiles()[part.tile];
        let health = u64::from(self.map.health(place)?.saturating_sub(part.damage));
        let percent = u64::from(damage_type.and_then(|kind| tile.takes.get(&kind).copied()).unwrap_or(100));
        let amount = u64::from(power) * percent / 100;
        if amount == 0 {
            return None;
        } else if amount < health {
            for (joined, other) in self.map.parts_joined_to(place) {
                self.put(joined, Some(Part { damage: part.damage + amount as u32, ..other }));
            }
            self.events.push(Event::Damaged { place, tile: part.tile, amount: amount as u32 });
            return None;
        }
        if self.map.group_at(place).is_some() {
            self.destroy_group(place);
            // What is left of the blow would take one piece out of the wreck.
            return Some(LeftoverPower { power: 0, successor: None });
        }
        let spent = (health * 100).div_ceil(percent) as u32;
        self.put(place, None);
        let successor = self.leave_successor(place, part);
        self.queue_explosion(place, part.tile);
        Some(LeftoverPower { power: power - spent, successor })
    }

    fn destroy_group(&mut self, member: Place) {
        let parts = self.map.parts_joined_to(member);
        for &(place, _) in &parts {
            self.put(place, None);
        }
        for &(place, part) in &parts {
            self.leave_successor(place, part);
        }
        if let Some((place, part)) = most_explosive(self.map, &parts) {
            self.queue_explosion(place, part.tile);
        }
    }

    /// Puts down what a part that has gone turns into, and returns where that stands.
    fn leave_successor(&mut self, place: Place, part: Part) -> Option<Place> {
        let tiles = self.map.tiles();
        let mut into = None;
        let mut successor = None;
        if let Some(next) = tiles.resolved(part.tile).destroyed {
            let home = tiles[next].slot;
            let slot = if home == tiles[part.tile].slot { place.slot } else { part.orient.slot(home) };
            let next_place = place.cell.at(slot);
            // A successor never pushes out another part.
            if self.map.part(next_place).is_none() {
                self.put(next_place, Some(Part::new(next, part.orient)));
                into = Some(next);
                successor = Some(next_place);
            }
        }
        self.events.push(Event::Destroyed { place, tile: part.tile, into });
        successor
    }

    fn queue_explosion(&mut self, place: Place, tile: TileId) {
        if let Some(blast) = self.map.tiles()[tile].explosive
            && self.exploded.insert((place, tile))
        {
            self.waiting_blasts.push_back((place.cell.point_at(Cell::HEIGHT * 5 / 8), blast));
        }
    }
}

/// A group explodes once, as the first of its parts with the strongest blast.
fn most_explosive(map: &Map, parts: &[(Place, Part)]) -> Option<(Place, Part)> {
    let power = |part: Part| map.tiles()[part.tile].explosive.map(|blast| blast.power);
    parts.iter().copied().min_by_key(|&(_, part)| std::cmp::Reverse(power(part)))
}

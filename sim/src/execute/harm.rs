//! What one round does to the landscape, and to the units and items on it.

use loftworks_voxel::{Body, Cell, Event, Point, Size, Weapon};

use super::Draft;
use crate::{Cloud, CloudId, ItemId, Object, Outcome, Smoke, UnitId};

/// Whose a body is.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Unit(UnitId),
    Item(ItemId),
}

impl Draft<'_> {
    pub(super) fn launch(&mut self, by: UnitId, weapon: &Weapon, smoke: Option<Smoke>, [from, towards]: [Point; 2]) {
        let units = self.state.units().filter(|unit| unit.is_up()).map(|unit| (Owner::Unit(unit.id), unit.body()));
        let targets = self.state.items().filter(|item| item.is_target());
        let (owners, bodies): (Vec<Owner>, Vec<Body>) =
            units.chain(targets.map(|item| (Owner::Item(item.id), Body::standing(item.cell)))).unzip();
        let aftermath = self.state.map.impact().with_bodies(bodies).fire_round(weapon, from, towards).finish();

        let stop = aftermath.events.first().and_then(|event| event.path().pop());
        let mut dropped = Vec::new();
        for event in aftermath.events {
            match event {
                Event::Hurt { body, amount, .. } => match owners[body] {
                    Owner::Unit(unit) => self.wound(unit, amount, by),
                    Owner::Item(item) => self.batter(item, amount),
                },
                Event::Dropped { body, to, .. } => {
                    self.shift(owners[body], to);
                    dropped.push(owners[body]);
                }
                event => self.tell(Outcome::Impact(event)),
            }
        }
        if let Some((Smoke { radius, rounds }, centre)) = smoke.zip(stop) {
            let id = CloudId(self.new_id());
            self.put(Object::Cloud(Cloud { id, centre, radius, turns_left: 2 * u16::from(rounds) }));
            self.view_changed = true;
        }
        if !aftermath.changes.is_empty() {
            self.parts.extend(aftermath.changes);
            self.settle(&dropped);
        }
    }

    pub(super) fn wound(&mut self, id: UnitId, power: u32, by: UnitId) {
        let victim = &self.state.units[&id];
        if !victim.is_up() {
            return;
        }
        let (team, cell) = (victim.team, victim.cell);
        let amount = power.saturating_sub(self.state.kind(victim).armour.into()).min(victim.health.into()) as u16;
        self.unit(id).health -= amount;
        self.tell(Outcome::Hurt { unit: id, amount });
        if self.state.units[&id].is_up() {
            return;
        }
        self.tell(Outcome::Downed { unit: id });
        let shooter = self.unit(by);
        shooter.kills = shooter.kills.saturating_add((shooter.team != team).into());
        let held: Vec<ItemId> = self.state.items().filter(|item| item.holder == Some(id)).map(|item| item.id).collect();
        for item in held {
            let item = self.item(item);
            (item.holder, item.cell) = (None, cell);
        }
    }

    fn batter(&mut self, id: ItemId, power: u32) {
        let Some(health @ 1..) = &mut self.item(id).health else { return };
        let amount = power.min((*health).into()) as u16;
        *health -= amount;
        self.tell(Outcome::ItemHurt { item: id, amount });
    }

    fn shift(&mut self, owner: Owner, to: Cell) {
        match owner {
            Owner::Item(item) => self.item(item).cell = to,
            Owner::Unit(unit) => {
                let from = std::mem::replace(&mut self.unit(unit).cell, to);
                self.tell(Outcome::Fell { unit, from, to });
            }
        }
    }

    /// Brings the fallen and loose items down with the terrain, and moves whatever is buried or shares a cell aside.
    fn settle(&mut self, dropped: &[Owner]) {
        let units = self.state.units().map(|unit| (Owner::Unit(unit.id), unit.cell, unit.is_up()));
        let lying = self.state.items().filter(|item| item.holder.is_none());
        let mut all: Vec<_> =
            units.chain(lying.map(|item| (Owner::Item(item.id), item.cell, item.is_target()))).collect();
        // Whoever was in a cell first keeps it.
        all.sort_by_key(|(owner, ..)| dropped.contains(owner));
        let mut filled = Vec::new();
        for (owner, from, is_solid) in all {
            let mut to = self.state.map.resting_cell(from);
            if !self.state.map.can_stand(to) || (is_solid && filled.contains(&to)) {
                to = self.nearest_free_cell(to);
            }
            filled.extend(is_solid.then_some(to));
            if to != from {
                self.shift(owner, to);
            }
        }
    }

    fn nearest_free_cell(&self, from: Cell) -> Cell {
        let within = |radius| {
            let free = self.state.map.footings_near(from, radius).filter(|&cell| !self.state.is_occupied(cell));
            free.min_by_key(|&cell| ((cell.z - from.z).abs(), cell.plan_distance_squared(from)))
        };
        [2, 8, 2 * Size::MAX_SIDE as u16].into_iter().find_map(within).unwrap_or(from)
    }
}

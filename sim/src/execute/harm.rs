//! What one round does to the landscape, and to the units and items on it.

use std::collections::BTreeSet;

use loftworks_voxel::{Body, Cell, Event, Point, Size, Weapon};

use super::FrameBuilder;
use crate::{Cloud, CloudId, ItemId, Object, Outcome, Smoke, UnitId};

/// Whose a body is.
#[derive(Clone, Copy, PartialEq)]
enum BodyOwner {
    Unit(UnitId),
    Item(ItemId),
}

/// A unit, up or down, or an item that nobody carries.
struct Occupant {
    owner: BodyOwner,
    cell: Cell,
    fills_cell: bool,
}

impl FrameBuilder<'_> {
    /// Returns where the round stopped.
    pub(super) fn launch(
        &mut self,
        by: UnitId,
        weapon: &Weapon,
        smoke: Option<Smoke>,
        from: Point,
        towards: Point,
    ) -> Option<Point> {
        let mut owners = Vec::new();
        let mut bodies = Vec::new();
        for unit in self.state.units().filter(|unit| unit.is_up()) {
            owners.push(BodyOwner::Unit(unit.id));
            bodies.push(unit.body());
        }
        for item in self.state.items().filter(|item| item.is_target()) {
            owners.push(BodyOwner::Item(item.id));
            bodies.push(Body::standing(item.cell));
        }
        let collapse_damage = self.state.mission().collapse_damage();
        let impact = self.state.map.impact().with_bodies(bodies).with_collapse_damage(collapse_damage);
        let aftermath = impact.fire_round(weapon, from, towards).finish();

        let stop = aftermath.events.first().and_then(|event| event.path().pop());
        let mut dropped = Vec::new();
        for event in aftermath.events {
            match event {
                Event::Hurt { body, amount, .. } => match owners[body] {
                    BodyOwner::Unit(unit) => self.wound(unit, amount, by),
                    BodyOwner::Item(item) => self.damage_item(item, amount),
                },
                Event::Dropped { body, to, .. } => {
                    self.move_body(owners[body], to);
                    dropped.push(owners[body]);
                }
                event => self.record(Outcome::Impact(event)),
            }
        }
        if let Some(Smoke { radius, rounds }) = smoke
            && let Some(centre) = stop
        {
            let id = CloudId(self.new_id());
            self.put(Object::Cloud(Cloud { id, centre, radius, turns_left: 2 * u16::from(rounds) }));
            self.view_changed = true;
        }
        // Damage alone moves nobody.
        let is_reshaped = aftermath
            .changes
            .iter()
            .any(|change| change.before.map(|part| part.tile) != change.after.map(|part| part.tile));
        let has_changes = !aftermath.changes.is_empty();
        self.parts.extend(aftermath.changes);
        if is_reshaped || (has_changes && !dropped.is_empty()) {
            self.settle(&dropped);
        }
        stop
    }

    pub(super) fn wound(&mut self, id: UnitId, power: u32, by: UnitId) {
        let armour = self.state.kind(&self.state.units[&id]).armour;
        self.take_health(id, power.saturating_sub(armour.into()), by);
    }

    pub(super) fn take_health(&mut self, id: UnitId, amount: u32, by: UnitId) {
        let victim = &self.state.units[&id];
        if !victim.is_up() {
            return;
        }
        let team = victim.team;
        let cell = victim.cell;
        let amount = amount.min(victim.health.into()) as u16;
        self.unit(id).health -= amount;
        self.record(Outcome::Hurt { unit: id, amount });
        if self.state.units[&id].is_up() {
            return self.alert(id);
        }
        self.unit(id).afflictions.clear();
        self.record(Outcome::Downed { unit: id });
        if self.state.unit(by).is_some_and(|shooter| shooter.team != team) {
            let shooter = self.unit(by);
            shooter.kills = shooter.kills.saturating_add(1);
        }
        let held: Vec<ItemId> = self.state.items().filter(|item| item.holder == Some(id)).map(|item| item.id).collect();
        for item in held {
            let item = self.item(item);
            item.holder = None;
            item.cell = cell;
        }
    }

    fn damage_item(&mut self, id: ItemId, power: u32) {
        let Some(health @ 1..) = &mut self.item(id).health else { return };
        let amount = power.min((*health).into()) as u16;
        *health -= amount;
        self.record(Outcome::ItemHurt { item: id, amount });
    }

    fn move_body(&mut self, owner: BodyOwner, to: Cell) {
        match owner {
            BodyOwner::Item(item) => self.item(item).cell = to,
            BodyOwner::Unit(unit) => {
                let from = std::mem::replace(&mut self.unit(unit).cell, to);
                self.record(Outcome::Fell { unit, from, to });
            }
        }
    }

    /// Brings the fallen and loose items down with the terrain, and moves whatever is buried or shares a cell aside.
    fn settle(&mut self, dropped: &[BodyOwner]) {
        let mut occupants = Vec::new();
        for unit in self.state.units() {
            occupants.push(Occupant { owner: BodyOwner::Unit(unit.id), cell: unit.cell, fills_cell: unit.is_up() });
        }
        for item in self.state.items().filter(|item| item.holder.is_none()) {
            occupants.push(Occupant { owner: BodyOwner::Item(item.id), cell: item.cell, fills_cell: item.is_target() });
        }
        // Whoever was in a cell first keeps it.
        occupants.sort_by_key(|occupant| dropped.contains(&occupant.owner));
        let mut filled = BTreeSet::new();
        for Occupant { owner, cell: from, fills_cell } in occupants {
            let mut to = self.state.map.resting_cell(from);
            if !self.state.map.can_stand(to) || (fills_cell && filled.contains(&to)) {
                to = self.nearest_free_cell(to);
            }
            if fills_cell {
                filled.insert(to);
            }
            if to != from {
                self.move_body(owner, to);
            }
        }
    }

    pub(super) fn nearest_free_cell(&self, from: Cell) -> Cell {
        let within = |radius| {
            let free = self.state.map.footings_near(from, radius).filter(|&cell| !self.state.is_occupied(cell));
            free.min_by_key(|&cell| ((cell.z - from.z).abs(), cell.plan_distance_squared(from)))
        };
        [2, 8, 2 * Size::MAX_SIDE as u16].into_iter().find_map(within).unwrap_or(from)
    }
}

//! Rounds and thrown things.

use std::collections::BTreeSet;

use glam::{I64Vec3, IVec3};

use super::{Event, Impact};
use crate::arc::short_of;
use crate::ray::{Ratio, Segment, first_obstacle};
use crate::{Cell, Dice, Point, Weapon};

impl Weapon {
    /// Where one round really heads: the aim, moved by up to the weapon's spread and most often by little.
    pub fn stray(&self, from: Point, aim: Point, dice: &mut Dice) -> Point {
        let half = (from.distance(aim) * i64::from(self.spread) / 2000).min(1 << 24) as i32;
        let mut offset = IVec3::ZERO;
        for axis in 0..3 {
            offset[axis] = dice.between(-half, half) + dice.between(-half, half);
        }
        aim + offset
    }

    /// The point itself or, if it is out of range, as far towards it as the weapon carries.
    pub fn within_range(&self, from: Point, to: Point) -> Point {
        Segment { from, to }.point_at(Ratio::new(self.range_in_units(), from.distance(to).max(1)).min(Ratio::ONE))
    }

    /// The line that a fired round follows, and how far along it the round is spent.
    pub(crate) fn line_of_flight(&self, from: Point, towards: Point) -> (Segment, Ratio) {
        // A whole multiple of the aim keeps the round exactly on the line that a trace to the aim tests.
        let multiple = self.range_in_units() / from.distance(towards).max(1) + 1;
        let direction: I64Vec3 = (towards.wide() - from.wide()) * multiple;
        let line = Segment { from, to: (from.wide() + direction).as_ivec3().into() };
        (line, Ratio::new(self.range_in_units(), from.distance(line.to).max(1)).min(Ratio::ONE))
    }

    fn range_in_units(&self) -> i64 {
        i64::from(self.range) * i64::from(Cell::UNITS.x)
    }
}

impl Impact<'_> {
    /// Fires or throws all of a weapon's rounds, each into what the last one left.
    pub fn fire(mut self, weapon: &Weapon, from: Point, aim: Point, dice: &mut Dice) -> Self {
        for _ in 0..weapon.rounds {
            self = self.fire_round(weapon, from, weapon.stray(from, aim, dice));
        }
        self
    }

    /// Fires or throws one round exactly at a point. A fired round carries on past it, to the weapon's range.
    pub fn fire_round(mut self, weapon: &Weapon, from: Point, towards: Point) -> Self {
        let stop =
            if weapon.thrown { Some(self.throw(weapon, from, towards)) } else { self.shoot(weapon, from, towards) };
        if let Some(centre) = stop
            && let Some(blast) = weapon.blast
        {
            self.waiting_blasts.push_back((centre, blast));
        }
        self.come_to_rest()
    }

    fn throw(&mut self, weapon: &Weapon, from: Point, towards: Point) -> Point {
        let flight = self.map.throw(from, weapon.within_range(from, towards));
        self.events.push(Event::Thrown { path: flight.path });
        if let Some(place) = flight.struck {
            self.damage_chain(place, weapon.power, Some(weapon.damage_type));
        }
        flight.rest
    }

    /// Returns the open point just before whatever stopped the round.
    fn shoot(&mut self, weapon: &Weapon, from: Point, towards: Point) -> Option<Point> {
        let (line, spent) = weapon.line_of_flight(from, towards);
        let body = self.first_body(line).filter(|&(time, _)| time <= spent);
        let limit = body.map_or(spent, |(time, _)| time);

        let first_event = self.events.len();
        let mut power = weapon.power;
        let mut visited = BTreeSet::new();
        let mut stopped = None;
        while let Some((place, time)) = first_obstacle(self.map, self.finer_shapes, line)
            && time <= limit
        {
            let first_visit = visited.insert((place, self.map.part(place)?.tile));
            let left = if first_visit { self.damage_stage(place, power, Some(weapon.damage_type)) } else { None };
            power = left.map_or(0, |left| left.power);
            // A shell goes off on the first thing that it meets.
            if power == 0 || weapon.blast.is_some() {
                stopped = Some(time);
                break;
            }
        }
        if stopped.is_none()
            && let Some((time, body)) = body
        {
            self.events.push(Event::Hurt { body, amount: power, damage_type: Some(weapon.damage_type) });
            stopped = Some(time);
        }
        let leaves_map =
            line.crossing(Point::default(), self.map.size().vector() * Cell::UNITS).map_or(spent, |(_, leave)| leave);
        let end = line.point_at(stopped.unwrap_or(spent.min(leaves_map)));
        self.events.insert(first_event, Event::Shot { from, to: end });
        if stopped.is_some() { Some(short_of(from, end)) } else { None }
    }

    /// The first body on the line, other than the one that it starts in.
    fn first_body(&self, line: Segment) -> Option<(Ratio, usize)> {
        let entries = self.bodies.iter().enumerate().filter_map(|(index, &body)| {
            let (corner, extent) = self.map.body_box(body);
            Some((line.crossing(corner, extent)?.0, index))
        });
        entries.filter(|&(time, _)| time > Ratio::ZERO).min()
    }
}

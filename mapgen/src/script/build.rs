//! Turns what a script decided into parts: sections, tunnels, vessels and the landing zone.

use std::collections::BTreeMap;

use glam::IVec3;
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Orient, Part, Placement, Seed, Side, Size, Slot};

use super::Tunnel;
use super::board::footprint;
use crate::stamp::Stamp;

/// All that a script decided, in cells.
#[derive(Debug)]
pub(crate) struct Plan {
    pub size: [i32; 2],
    /// The levels that its sections reach.
    levels: i32,
    pub(super) works: Vec<Work>,
    pub(super) berths: Vec<Berth>,
}

/// One change to the map. Order matters, since a tunnel is cut only through what is already there.
#[derive(Debug)]
pub(super) enum Work {
    Lay(Placement),
    Dig(Opening),
    /// A corner and a size.
    Clear([i32; 2], [i32; 2]),
}

/// A tunnel through the east or south side of one module.
#[derive(Debug)]
pub(super) struct Opening {
    pub at: [i32; 2],
    pub module: i32,
    pub side: Side,
    pub rect: [i32; 4],
    pub tunnel: Tunnel,
}

/// Ground that is kept for a craft or UFO.
#[derive(Debug)]
pub(super) struct Berth {
    pub at: [i32; 2],
    pub size: [i32; 2],
    pub level: i32,
    /// The section that stands there, and its levels.
    pub vessel: Option<(String, i32)>,
    pub is_craft: bool,
}

fn holds(corner: [i32; 2], size: [i32; 2], cell: [i32; 2]) -> bool {
    (0..2).all(|axis| (corner[axis]..corner[axis] + size[axis]).contains(&cell[axis]))
}

impl Plan {
    pub fn new(size: [i32; 2]) -> Self {
        Self { size, levels: 1, works: Vec::new(), berths: Vec::new() }
    }

    /// A plan that only lays these sections.
    pub fn of(size: [i32; 2], layout: Vec<Placement>) -> Self {
        Self { works: layout.into_iter().map(Work::Lay).collect(), ..Self::new(size) }
    }

    pub(super) fn lay(&mut self, placement: Placement, levels: i32) {
        self.levels = self.levels.max(placement.level + levels);
        self.works.push(Work::Lay(placement));
    }

    pub(super) fn clear(&mut self, corner: [i32; 2], size: [i32; 2]) {
        self.works.retain(|work| !matches!(work, Work::Lay(placement) if holds(corner, size, placement.at)));
        self.works.push(Work::Clear(corner, size));
    }

    /// The levels that the map needs, when no section has more than `tallest`.
    pub fn levels(&self, tallest: i32) -> i32 {
        // A vessel is raised onto the highest floor at its corner, which is not known yet.
        let vessels =
            self.berths.iter().filter_map(|berth| Some(berth.level.max(self.levels - 1) + berth.vessel.as_ref()?.1));
        let zones = self.berths.iter().map(|berth| berth.level + 1);
        vessels.chain(zones).fold(self.levels.max(tallest), i32::max).min(Size::MAX_LEVELS)
    }

    /// The sections in place, but for the vessels.
    pub fn layout(&self) -> Vec<Placement> {
        let laid =
            self.works.iter().filter_map(|work| if let Work::Lay(placement) = work { Some(placement) } else { None });
        laid.cloned().collect()
    }

    pub fn carry_out(&self, map: &mut Map, stamps: &BTreeMap<String, Stamp>, seed: Seed) {
        for work in &self.works {
            match work {
                Work::Lay(placement) => stamps[&placement.section].lay(map, placement, seed),
                Work::Dig(opening) => opening.cut(map),
                Work::Clear(corner, size) => {
                    for [x, y] in footprint(*corner, *size) {
                        for cell in (0..map.size().levels()).map(|z| Cell::new(x, y, z)) {
                            map.tiles_in(cell).for_each(|(slot, ..)| _ = map.set(cell.at(slot), None));
                        }
                    }
                }
            }
        }
        self.berths.iter().for_each(|berth| berth.occupy(map, stamps, seed));
    }

    /// Marks the ground kept for a craft, if no craft has brought landing markers of its own.
    pub fn mark_landing(&self, map: &mut Map) {
        let Some(berth) = self.berths.iter().rfind(|berth| berth.is_craft) else { return };
        let is_landing = |marker: &Marker| marker.kind == MarkerKind::Landing;
        map.markers.retain(|marker| !is_landing(marker) || holds(berth.at, berth.size, [marker.cell.x, marker.cell.y]));
        if !map.markers.iter().any(is_landing) {
            let cells = footprint(berth.at, berth.size).map(|[x, y]| map.resting_cell(Cell::new(x, y, berth.level)));
            let cells: Vec<Cell> = cells.filter(|&cell| map.can_stand(cell)).collect();
            map.markers.extend(cells.into_iter().map(|cell| Marker::new(MarkerKind::Landing, cell)));
        }
    }
}

impl Berth {
    fn occupy(&self, map: &mut Map, stamps: &BTreeMap<String, Stamp>, seed: Seed) {
        let is_under = |cell: Cell| cell.z <= self.level + 1 && holds(self.at, self.size, [cell.x, cell.y]);
        map.markers.retain(|marker| !is_under(marker.cell));
        let Some((name, _)) = &self.vessel else { return };
        let [x, y] = self.at;
        let has_floor = |&z: &i32| map.tile(Cell::new(x, y, z).at(Slot::Floor)).is_some();
        let mut placement = Placement::new(name, self.at, Orient::IDENTITY);
        (placement.overlay, placement.level) =
            (true, (0..map.size().levels()).rfind(has_floor).unwrap_or(0).max(self.level));
        for (place, _) in &stamps[name].section.parts {
            map.set((place.cell + IVec3::new(x, y, placement.level)).at(Slot::Object), None);
        }
        stamps[name].lay(map, &placement, seed);
    }
}

impl Opening {
    fn cut(&self, map: &mut Map) {
        let ([x, y, width, depth], tunnel, last) = (self.rect, &self.tunnel, self.module - 1);
        let is_east = self.side == Side::East;
        let (start, length, lining, across, along) = match is_east {
            true => (y, depth, &tunnel.north_wall, Slot::West, Slot::North),
            false => (x, width, &tunnel.west_wall, Slot::North, Slot::West),
        };
        let (start, end) = (start.clamp(0, self.module), (start + length).clamp(0, self.module));
        let corner = Cell::new(self.at[0], self.at[1], tunnel.level.into());
        let rim = |step: i32| corner + if is_east { IVec3::new(last, step, 0) } else { IVec3::new(step, last, 0) };
        let part =
            |map: &Map, name: &Option<String>| Some(Part::new(map.tiles().id(name.as_ref()?)?, Orient::IDENTITY));
        let [floor, lining, post] = [&tunnel.floor, lining, &tunnel.corner].map(|name| part(map, name));
        for (near, far) in (start..end).map(|step| (rim(step), rim(step).beside(self.side))) {
            if floor.is_some() {
                map.set(near.at(Slot::Floor), floor);
            }
            let is_free =
                map.tile(far.at(Slot::Object)).is_some_and(|tile| tile.is_passable() && tile.walking_cost() == 0);
            let cleared = [near.at(across), near.at(Slot::Object), near.at(self.side.slot()), far.at(across)];
            cleared
                .into_iter()
                .chain(is_free.then_some(far.at(Slot::Object)))
                .for_each(|place| _ = map.set(place, None));
        }
        if lining.is_some() {
            map.set(rim(start).at(along), lining);
            map.set(rim(end).at(along), lining);
        }
        let post_place = rim(start).beside(self.side).at(along);
        if post.is_some() && map.tile(post_place).is_none() {
            map.set(post_place, post);
        }
    }
}

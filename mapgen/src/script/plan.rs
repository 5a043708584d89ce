//! Turns what a script decided into parts: sections, tunnels, vessels and the landing zone.

use std::collections::BTreeMap;

use glam::IVec3;
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Orient, Part, Placement, Seed, Side, Size, Slot};

use super::Tunnel;
use crate::CellBox;
use crate::entities::clear_game_data;
use crate::footprint::{footprint, is_in_footprint};
use crate::stamp::ThemedStamp;
use crate::terrain::Landscape;

/// All that a script decided, in cells.
#[derive(Debug)]
pub(crate) struct BuildPlan {
    pub size: [i32; 2],
    /// How the whole map is turned from the way that its location is written.
    pub turn: Orient,
    /// The levels that its sections reach.
    levels: i32,
    pub(super) steps: Vec<BuildStep>,
    pub(super) vessel_sites: Vec<VesselSite>,
}

/// One change to the map. Order matters, since a tunnel is cut only through what is already there.
#[derive(Debug)]
pub(super) enum BuildStep {
    Lay(Placement),
    Dig(TunnelOpening),
    Clear { corner: [i32; 2], size: [i32; 2] },
}

/// A tunnel through the east or south side of one module.
#[derive(Debug)]
pub(super) struct TunnelOpening {
    pub at: [i32; 2],
    pub module_size: i32,
    pub side: Side,
    pub rect: [i32; 4],
    pub tunnel: Tunnel,
}

/// Ground that is kept for a craft or UFO.
#[derive(Debug)]
pub(super) struct VesselSite {
    pub at: [i32; 2],
    pub size: [i32; 2],
    pub level: i32,
    /// The section that stands there, and its levels.
    pub vessel: Option<(String, i32)>,
    pub is_craft: bool,
}

impl BuildPlan {
    pub fn new(size: [i32; 2]) -> Self {
        Self { size, turn: Orient::IDENTITY, levels: 1, steps: Vec::new(), vessel_sites: Vec::new() }
    }

    /// A plan that only lays these sections.
    pub fn of(size: [i32; 2], layout: Vec<Placement>) -> Self {
        Self { steps: layout.into_iter().map(BuildStep::Lay).collect(), ..Self::new(size) }
    }

    pub(super) fn lay(&mut self, placement: Placement, levels: i32) {
        self.levels = self.levels.max(placement.level + levels);
        self.steps.push(BuildStep::Lay(placement));
    }

    pub(super) fn clear(&mut self, corner: [i32; 2], size: [i32; 2]) {
        self.steps
            .retain(|step| !matches!(step, BuildStep::Lay(placement) if is_in_footprint(corner, size, placement.at)));
        self.steps.push(BuildStep::Clear { corner, size });
    }

    /// The levels that the map needs, when no section has more than `tallest`.
    pub fn levels(&self, tallest: i32) -> i32 {
        // A vessel is raised onto the highest floor at its corner, which is not known yet.
        let vessels =
            self.vessel_sites.iter().filter_map(|site| Some(site.level.max(self.levels - 1) + site.vessel.as_ref()?.1));
        let zones = self.vessel_sites.iter().map(|site| site.level + 1);
        vessels.chain(zones).fold(self.levels.max(tallest), i32::max).min(Size::MAX_LEVELS)
    }

    /// The sections in place, but for the vessels.
    pub fn layout(&self) -> Vec<Placement> {
        let laid = self
            .steps
            .iter()
            .filter_map(|step| if let BuildStep::Lay(placement) = step { Some(placement) } else { None });
        laid.cloned().collect()
    }

    pub fn build(
        &self,
        map: &mut Map,
        stamps: &BTreeMap<String, ThemedStamp>,
        seed: Seed,
        mut landscape: Option<&mut Landscape<'_>>,
    ) {
        for step in &self.steps {
            match step {
                BuildStep::Lay(placement) => {
                    stamps[&placement.section].lay(map, placement, seed, landscape.as_deref_mut())
                }
                BuildStep::Dig(opening) => opening.cut(map),
                BuildStep::Clear { corner, size } => clear_parts(map, *corner, *size),
            }
        }
        for site in &self.vessel_sites {
            site.lay_vessel(map, stamps, seed);
        }
    }

    /// Marks the ground kept for a craft, if no craft has brought landing markers of its own.
    pub fn mark_landing(&self, map: &mut Map) {
        let Some(site) = self.vessel_sites.iter().rfind(|site| site.is_craft) else { return };
        let is_landing = |marker: &Marker| marker.kind == MarkerKind::Landing;
        map.markers.retain(|marker| {
            !is_landing(marker) || is_in_footprint(site.at, site.size, [marker.cell.x, marker.cell.y])
        });
        if !map.markers.iter().any(is_landing) {
            let cells = footprint(site.at, site.size).map(|[x, y]| map.resting_cell(Cell::new(x, y, site.level)));
            let cells: Vec<Cell> = cells.filter(|&cell| map.can_stand(cell)).collect();
            map.markers.extend(cells.into_iter().map(|cell| Marker::new(MarkerKind::Landing, cell)));
        }
    }
}

fn clear_parts(map: &mut Map, corner: [i32; 2], size: [i32; 2]) {
    for [x, y] in footprint(corner, size) {
        for z in 0..map.size().levels() {
            let cell = Cell::new(x, y, z);
            for (slot, ..) in map.tiles_in(cell) {
                map.set(cell.at(slot), None);
            }
        }
    }
}

impl VesselSite {
    fn lay_vessel(&self, map: &mut Map, stamps: &BTreeMap<String, ThemedStamp>, seed: Seed) {
        let [x, y] = self.at;
        let far_corner = Cell::new(x + self.size[0] - 1, y + self.size[1] - 1, self.level + 1);
        clear_game_data(map, CellBox::between(Cell::new(x, y, 0), far_corner));
        let Some((name, _)) = &self.vessel else { return };
        let has_floor = |&z: &i32| map.tile(Cell::new(x, y, z).at(Slot::Floor)).is_some();
        let mut placement = Placement::new(name, self.at, Orient::IDENTITY);
        placement.overlay = true;
        placement.level = (0..map.size().levels()).rfind(has_floor).unwrap_or(0).max(self.level);
        for (place, _) in &stamps[name].section().parts {
            map.set((place.cell + IVec3::new(x, y, placement.level)).at(Slot::Object), None);
        }
        stamps[name].lay(map, &placement, seed, None);
    }
}

impl TunnelOpening {
    fn cut(&self, map: &mut Map) {
        let tunnel = &self.tunnel;
        let [x, y, width, depth] = self.rect;
        let is_east = self.side == Side::East;
        let [start, end] = if is_east { [y, y + depth] } else { [x, x + width] };
        let start = start.clamp(0, self.module_size);
        let end = end.clamp(0, self.module_size);
        let crossed_wall = if is_east { Slot::West } else { Slot::North };
        let side_wall = if is_east { Slot::North } else { Slot::West };

        let floor = named_part(map, tunnel.floor.as_deref());
        for step in start..end {
            let near = self.rim_cell(step);
            let far = near.beside(self.side);
            if floor.is_some() {
                map.set(near.at(Slot::Floor), floor);
            }
            for place in [near.at(crossed_wall), near.at(Slot::Object), near.at(self.side.slot()), far.at(crossed_wall)]
            {
                map.set(place, None);
            }
            if map.tile(far.at(Slot::Object)).is_some_and(|tile| tile.is_passable() && tile.walking_cost() == 0) {
                map.set(far.at(Slot::Object), None);
            }
        }

        let lining = if is_east { &tunnel.north_wall } else { &tunnel.west_wall };
        if let Some(lining) = named_part(map, lining.as_deref()) {
            map.set(self.rim_cell(start).at(side_wall), Some(lining));
            map.set(self.rim_cell(end).at(side_wall), Some(lining));
        }
        let corner = self.rim_cell(start).beside(self.side).at(side_wall);
        if let Some(post) = named_part(map, tunnel.corner.as_deref())
            && map.tile(corner).is_none()
        {
            map.set(corner, Some(post));
        }
    }

    /// The cell so many steps along the side that is cut, inside the module.
    fn rim_cell(&self, step: i32) -> Cell {
        let last = self.module_size - 1;
        let [x, y] = if self.side == Side::East { [last, step] } else { [step, last] };
        Cell::new(self.at[0] + x, self.at[1] + y, self.tunnel.level.into())
    }
}

fn named_part(map: &Map, tile: Option<&str>) -> Option<Part> {
    Some(Part::new(map.tiles().id(tile?)?, Orient::IDENTITY))
}

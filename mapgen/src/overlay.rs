//! Sections laid on cleared ground inside others.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Dice, Map, Orient, Place, Placement, Slot};

use crate::CellBox;
use crate::entities::clear_game_data;
use crate::footprint::{footprint, is_in_footprint, turned_footprint};
use crate::stamp::ThemedStamp;
use crate::terrain::Landscape;
use crate::{Overlay, Section};

pub(crate) fn fits(overlay: &Section, host: &Section, rotate: bool) -> bool {
    let [width, depth] = overlay.size;
    let [host_width, host_depth] = host.size;
    (width <= host_width && depth <= host_depth) || (rotate && depth <= host_width && width <= host_depth)
}

/// One way for an overlay to lie on a host.
struct OverlayFit {
    /// A position among the hosts.
    host: usize,
    orient: Orient,
    /// How much wider and deeper the host is, in cells.
    slack: [i32; 2],
}

/// Lays each overlay on a host of its own. The error is one that finds none.
pub(crate) fn lay_all<'a>(
    overlays: &'a [Overlay],
    stamps: &BTreeMap<String, ThemedStamp>,
    map: &mut Map,
    turn: Orient,
    dice: &mut Dice,
    mut landscape: Option<&mut Landscape<'_>>,
) -> Result<(), &'a Overlay> {
    let mut hosts = if overlays.is_empty() { Vec::new() } else { map.layout.clone() };
    for overlay in overlays {
        if !dice.chance(overlay.chance.into()) {
            continue;
        }
        let stamp = &stamps[&overlay.section];
        let size = [map.size().width(), map.size().depth()];
        let mut options = ways_to_lie(overlay, &hosts, stamps);
        options.retain(|fit| {
            let host = &hosts[fit.host];
            let [at, extent] =
                turned_footprint(host.at, stamps[&host.section].extent(host.orient), turn.inverse(), size);
            overlay.region.is_none_or(|region| region.holds(at, extent, turn.extent(size.into()).into()))
        });
        let Some(&OverlayFit { host, orient, slack }) = dice.pick(&options) else { return Err(overlay) };
        let host = hosts.remove(host);
        let [left, top] = host.at;
        let at = [left + draw_offset(slack[0], dice), top + draw_offset(slack[1], dice)];
        let [width, depth] = stamp.extent(orient);
        let ground = landscape.as_ref().map_or(0, |landscape| landscape.level([at[0] + width / 2, at[1] + depth / 2]));
        clear(map, at, [width, depth], ground);
        let mut placement = Placement::new(&overlay.section, at, orient);
        placement.overlay = true;
        placement.level = (ground - stamp.section().terrain.level).max(0);
        stamp.put_on(map, &placement, dice, landscape.as_deref_mut());
        map.layout.push(placement);
    }
    Ok(())
}

fn ways_to_lie(overlay: &Overlay, hosts: &[Placement], stamps: &BTreeMap<String, ThemedStamp>) -> Vec<OverlayFit> {
    // An overlay that may not turn by itself turns with its host.
    let turns = if overlay.rotate { 4 } else { 1 };
    let mut ways = Vec::new();
    for (index, host) in hosts.iter().enumerate() {
        let host_stamp = &stamps[&host.section];
        if !host_stamp.section().answers_to(&overlay.on) {
            continue;
        }
        let [host_width, host_depth] = host_stamp.extent(host.orient);
        for turn in 0..turns {
            let orient = Orient::turn(host.orient.quarters() + turn);
            let [width, depth] = stamps[&overlay.section].extent(orient);
            if width <= host_width && depth <= host_depth {
                ways.push(OverlayFit { host: index, orient, slack: [host_width - width, host_depth - depth] });
            }
        }
    }
    ways
}

/// Keeps off the host's rim where there is room, which leaves its edges as its neighbours expect them.
fn draw_offset(slack: i32, dice: &mut Dice) -> i32 {
    if slack < 2 { 0 } else { dice.between(1, slack - 1) }
}

/// Leaves only the ground's floors. A whole object that reaches in goes altogether, with the entities on it.
fn clear(map: &mut Map, corner: [i32; 2], size: [i32; 2], ground: i32) {
    let far_corner = Cell::new(corner[0] + size[0] - 1, corner[1] + size[1] - 1, map.size().levels() - 1);
    clear_game_data(map, CellBox::between(Cell::new(corner[0], corner[1], 0), far_corner));
    let is_inside = |place: &Place| is_in_footprint(corner, size, [place.cell.x, place.cell.y]);
    let mut cut: Vec<Place> = Vec::new();
    for group in map.groups().iter().filter(|group| group.parts.iter().any(|(place, _)| is_inside(place))) {
        cut.extend(group.parts.iter().map(|&(place, _)| place));
    }
    let cut_cells: BTreeSet<Cell> = cut.iter().map(|place| place.cell).collect();
    map.retain_entities(|entity| entity.size.is_some() || !cut_cells.contains(&entity.at));
    for place in cut.into_iter().filter(|place| place.cell.z != ground || place.slot != Slot::Floor) {
        map.set(place, None);
    }
    for [x, y] in footprint(corner, size) {
        for z in 0..map.size().levels() {
            let cell = Cell::new(x, y, z);
            for (slot, ..) in map.tiles_in(cell) {
                if z != ground || slot != Slot::Floor {
                    map.set(cell.at(slot), None);
                }
            }
        }
    }
}

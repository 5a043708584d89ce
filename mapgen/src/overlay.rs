//! Sections laid on cleared ground inside others.

use std::collections::BTreeMap;

use loftworks_voxel::{Cell, Dice, Map, Orient, Placement, Slot};

use crate::stamp::Stamp;
use crate::{Overlay, Section};

pub(crate) fn fits(overlay: &Section, host: &Section, rotate: bool) -> bool {
    let ([width, depth], [host_width, host_depth]) = (overlay.size, host.size);
    (width <= host_width && depth <= host_depth) || (rotate && depth <= host_width && width <= host_depth)
}

/// Lays each overlay on a host of its own. Returns false if one finds none.
pub(crate) fn lay_all(overlays: &[Overlay], stamps: &BTreeMap<String, Stamp>, map: &mut Map, dice: &mut Dice) -> bool {
    let mut hosts = if overlays.is_empty() { Vec::new() } else { map.layout.clone() };
    for overlay in overlays {
        if !dice.chance(overlay.chance.into()) {
            continue;
        }
        let stamp = &stamps[&overlay.section];
        let named = hosts.iter().enumerate().filter(|(_, host)| stamps[&host.section].section.answers_to(&overlay.on));
        let options: Vec<(usize, Orient, [i32; 2])> = named
            .flat_map(|(index, host)| {
                let room = stamps[&host.section].extent(host.orient);
                // An overlay that may not turn by itself turns with its host.
                let turns =
                    (0..if overlay.rotate { 4 } else { 1 }).map(|turn| Orient::turn(host.orient.quarters() + turn));
                turns.map(move |orient| (index, orient, [0, 1].map(|axis| room[axis] - stamp.extent(orient)[axis])))
            })
            .filter(|(.., slack)| slack.iter().all(|&slack| slack >= 0))
            .collect();
        let Some(&(index, orient, slack)) = dice.pick(&options) else { return false };
        let host = hosts.remove(index);
        // Off the host's rim where there is room, which leaves its edges as its neighbours expect them.
        let at = [0, 1].map(|axis| {
            host.at[axis] + if slack[axis] < 2 { slack[axis] / 2 } else { dice.between(1, slack[axis] - 1) }
        });
        clear(map, at, stamp.extent(orient));
        let mut placement = Placement::new(&overlay.section, at, orient);
        placement.overlay = true;
        stamp.press(map, &placement, dice);
        map.layout.push(placement);
    }
    true
}

/// Leaves only the ground's floors.
fn clear(map: &mut Map, [left, top]: [i32; 2], [width, depth]: [i32; 2]) {
    let (across, down, levels) = (left..left + width, top..top + depth, map.size().levels());
    map.markers.retain(|marker| !(across.contains(&marker.cell.x) && down.contains(&marker.cell.y)));
    for cell in down.flat_map(|y| across.clone().flat_map(move |x| (0..levels).map(move |z| Cell::new(x, y, z)))) {
        for (slot, ..) in map.tiles_in(cell).filter(|&(slot, ..)| cell.z > 0 || slot != Slot::Floor) {
            map.set(cell.at(slot), None);
        }
    }
}

//! Finds the demands of a deployment that no layout of one size can meet.

use loftworks_voxel::{Cell, MarkerKind};

use super::{ZONE_RADIUS, is_in_zone};
use crate::{Conflict, Deployment, Section};

/// The best that any layout can offer of one kind of marker. Each figure errs on the side of the layout.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MarkerSupply {
    /// The most on one map.
    pub most: u64,
    /// The fewest cells between one of them and a side of the map.
    pub margin: i32,
    /// The most that can lie above one another.
    pub levels: u64,
}

impl MarkerSupply {
    /// For markers that may be on any cell.
    pub const UNLIMITED: Self = Self { most: u64::MAX, margin: 0, levels: u64::MAX };

    /// For at most so many markers, from sections that lie on the ground.
    pub fn of_sections<'a>(kind: MarkerKind, most: u64, sections: impl Iterator<Item = &'a Section>) -> Self {
        let mut margin = i32::MAX;
        let mut levels = 0;
        for section in sections {
            let [width, depth] = section.size;
            let mut heights = std::collections::BTreeSet::new();
            for Cell { x, y, z } in section.marked_cells(kind) {
                margin = margin.min(x).min(y).min(width - 1 - x).min(depth - 1 - y);
                heights.insert(z);
            }
            levels = levels.max(heights.len() as u64);
        }
        Self { most, margin: margin.max(0), levels }
    }
}

/// Why no map of this width and depth can pass a deployment's checks; empty if one may.
pub(crate) fn impossible_demands(
    deployment: Deployment,
    size: [i32; 2],
    supply_of: impl Fn(MarkerKind) -> MarkerSupply,
) -> Vec<Conflict> {
    let landing = supply_of(MarkerKind::Landing);
    let mut conflicts = Vec::new();
    for kind in deployment.kinds() {
        let supply = supply_of(kind);
        let needed = deployment.needed(kind) as u64;
        if supply.most == 0 {
            conflicts.push(Conflict::NoMarkers { kind });
            continue;
        }
        if supply.most < needed {
            conflicts.push(Conflict::TooManyMarkersNeeded { kind, needed, most: supply.most });
        }
        if kind != MarkerKind::Landing && landing.most > 0 {
            let most = greatest_distance(size, landing.margin + supply.margin);
            if most < deployment.distance.into() {
                conflicts.push(Conflict::DistanceTooGreat { kind, distance: deployment.distance, most });
            }
        }
    }
    if !conflicts.is_empty() {
        return conflicts;
    }

    let most = match deployment.spread {
        0 => cells_in_zone().saturating_mul(landing.levels),
        spread => cells_in_zone().min(most_cells_apart([2 * ZONE_RADIUS + 1; 2], spread.into())),
    };
    if most < deployment.landing.into() {
        conflicts.push(Conflict::LandingZoneTooLarge { needed: deployment.landing.into(), most });
        conflicts.extend(deployment.spread_conflict());
    }
    let gap = deployment.objective_gap();
    if gap > 0 {
        let most = most_cells_apart(size, gap.into());
        if most < deployment.objectives.into() {
            conflicts.push(Conflict::TooManyObjectives { needed: deployment.objectives.into(), gap, most });
        }
    }
    conflicts
}

/// The distance between opposite corners, rounded down, when both sides are shortened by `margins`.
fn greatest_distance(size: [i32; 2], margins: i32) -> u64 {
    let [across, down] = size.map(|side| (side - 1 - margins).max(0) as u64);
    (across.pow(2) + down.pow(2)).isqrt()
}

/// The cells of one level that lie in a landing zone.
fn cells_in_zone() -> u64 {
    let offsets = -ZONE_RADIUS..=ZONE_RADIUS;
    let cells = offsets.clone().flat_map(|y| offsets.clone().map(move |x| Cell::new(x, y, 0)));
    cells.filter(|&cell| is_in_zone(cell, Cell::new(0, 0, 0))).count() as u64
}

/// The most cells that can all be `gap` apart: a block whose diagonal is shorter holds only one.
fn most_cells_apart(size: [i32; 2], gap: u64) -> u64 {
    let block_side = ((gap.pow(2) - 1) / 2).isqrt() + 1;
    size.iter().map(|&side| (side as u64).div_ceil(block_side)).product()
}

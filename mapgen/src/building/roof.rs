//! Chooses the parts of a building's roofs. Old seeds depend on each choice.
//!
//! Every room has a ceiling, which keeps it tight and carries the roof: so a roof stands for just as long as the
//! walls under it do.

use std::collections::BTreeSet;

use loftworks_voxel::Direction::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
use loftworks_voxel::{Cell, Orient, Side, Size, Slot};

use super::floor_plan::FloorPlan;
use super::parts::{FamilyUse, PartList};
use super::roof_plan::{FLAT_RING, RoofPlan, levels_up};
use super::{Building, RoofForm, Site};
use crate::derived::{Shortfall, ShortfallKind};
use crate::surround::{Patterns, Surround};

/// By the ways in which a cell falls.
const PITCHES: &Patterns = &[
    ("", &[South]),
    ("_hip", &[South, East]),
    ("_valley", &[SouthEast]),
    ("_peak", &[North, South]),
    ("_peak_end", &[North, South, East]),
    ("_point", &[North, South, East, West]),
    ("_peak_corner", &[South, East, NorthWest]),
    ("_peak_tee", &[South, NorthEast, NorthWest]),
    ("_fork", &[South, NorthWest]),
    ("_notch", &[SouthEast, SouthWest]),
    ("_saddle", &[SouthEast, NorthWest]),
    ("_three_valleys", &[SouthEast, SouthWest, NorthEast]),
    ("_cross", &[SouthEast, SouthWest, NorthEast, NorthWest]),
];
/// By where the roof lies that it hangs from.
const EAVES: &Patterns =
    &[("roof_eave", &[North]), ("roof_eave_corner", &[NorthWest]), ("roof_eave_nook", &[North, West])];

/// The orientation that takes the north to one side and the east to another.
fn orient_taking(north_to: Side, east_to: Side) -> Option<Orient> {
    Orient::ALL.into_iter().find(|orient| orient.side(Side::North) == north_to && orient.side(Side::East) == east_to)
}

pub(super) fn add(building: &Building, plan: &FloorPlan, site: Site<'_>, list: &mut PartList<'_>) {
    for top in BTreeSet::from_iter(plan.spans.values().map(|&[_, top]| top)) {
        // A low wing's roof is planned with the taller parts in it, so that it runs up to their walls.
        let columns = plan.spans.iter().filter(|(_, span)| span[1] >= top);
        let outline: BTreeSet<Cell> = columns.map(|(&[x, y], _)| Cell::new(x, y, top)).collect();
        let cells: Vec<Cell> = outline.iter().copied().filter(|&cell| !plan.has(cell)).collect();
        let roof = RoofPlan::new(&outline, building);

        let mut is_flat = building.roof == RoofForm::Flat;
        if !is_flat && let Some(reason) = obstacle(&roof, &cells, list) {
            list.shortfalls.push(Shortfall { cell: cells[0], kind: ShortfallKind::NoRoof(reason) });
            is_flat = true;
        }
        if is_flat {
            add_flat_roof(&cells, &outline, list);
        } else {
            let mut roofer = Roofer { roof: &roof, plan, site, list };
            for &cell in &cells {
                roofer.add_pitched_cell(cell);
            }
            roofer.add_eaves(&cells);
        }
    }
}

/// Why some cells can have no pitched roof.
fn obstacle(roof: &RoofPlan, cells: &[Cell], list: &PartList<'_>) -> Option<String> {
    if list.tile(FamilyUse::Roofs, &["roof_high"]).is_none() {
        return Some(format!(
            "`{}` has no pitched roofs: choose a roofing, or a flat roof",
            list.family(FamilyUse::Roofs)
        ));
    }
    if cells.iter().any(|&cell| cell.z + levels_up(roof.ring(cell)) >= Size::MAX_LEVELS) {
        return Some(format!("a map has only {} levels", Size::MAX_LEVELS));
    }
    None
}

fn add_flat_roof(cells: &[Cell], outline: &BTreeSet<Cell>, list: &mut PartList<'_>) {
    for &cell in cells {
        list.put(cell.at(Slot::Floor), FamilyUse::Roofs, &["roof_flat", "floor"], None);
        for side in Side::ALL.into_iter().filter(|&side| !outline.contains(&cell.beside(side))) {
            list.trim(cell.at(side.slot()), FamilyUse::Walls, "low_wall", None);
        }
    }
}

struct Roofer<'a, 'k> {
    roof: &'a RoofPlan,
    plan: &'a FloorPlan,
    site: Site<'a>,
    list: &'a mut PartList<'k>,
}

impl Roofer<'_, '_> {
    /// `cell` is on the level of the ceiling.
    fn add_pitched_cell(&mut self, cell: Cell) {
        let ring = self.roof.ring(cell);
        let top = Cell { z: cell.z + levels_up(ring), ..cell };
        self.list.put(cell.at(Slot::Floor), FamilyUse::Floors, &["floor", "roof_flat"], None);
        for z in cell.z..top.z {
            self.list.put(Cell { z, ..cell }.at(Slot::Object), FamilyUse::Roofs, &["roof_truss"], None);
        }
        let falls = self.roof.falls(cell);
        for side in Side::ALL
            .into_iter()
            .filter(|&side| self.plan.has(cell.beside(side)) || self.roof.ring(cell.beside(side)) < 0)
        {
            self.close_side(cell, top, side, falls);
        }
        if ring == FLAT_RING {
            return self.list.put(top.at(Slot::Floor), FamilyUse::Roofs, &["roof_flat", "floor"], None);
        }

        let Some((mut ending, orients)) = falls.role_in(PITCHES) else { return };
        let uphill = orients[0].side(Side::North);
        let across = cell.beside(uphill);
        if ending.is_empty() && self.roof.ring(across) == ring && self.roof.falls(across).has_side(uphill) {
            ending = "_ridge";
        }
        let plain = if ring % 2 == 0 { "roof_high" } else { "roof_low" };
        let role = format!("{plain}{ending}");
        self.list.put(top.at(Slot::Object), FamilyUse::Roofs, &[&role, plain], Some(orients[0]));
        for side in Side::ALL.into_iter().filter(|&side| self.roof.has_gable(cell, side)) {
            let verge = orient_taking(uphill, side);
            self.overhang(top.beside(side), &format!("{role}_verge"), verge);
            if ring == 0 {
                for down in
                    [1, 3].map(|quarters| side.turned(quarters)).into_iter().filter(|&down| falls.has_side(down))
                {
                    self.overhang(
                        cell.beside(side).beside(down),
                        "roof_eave_verge",
                        orient_taking(down.opposite(), side),
                    );
                }
            }
        }
    }

    /// Walls in the attic on one side of a cell, up to the roof, but not where a taller room's wall does that.
    fn close_side(&mut self, cell: Cell, top: Cell, side: Side, falls: Surround) {
        let ring = self.roof.ring(cell);
        let is_high = ring % 2 == 0;
        let ways_down: Vec<Side> =
            [1, 3].map(|quarters| side.turned(quarters)).into_iter().filter(|&way| falls.has_side(way)).collect();
        let knee_wall = if is_high { Some("knee_wall") } else { None };
        let (last, orient) = match ways_down[..] {
            _ if ring == FLAT_RING => (None, None),
            _ if falls.has_side(side) => (knee_wall, None),
            [down] => (Some(if is_high { "gable" } else { "gable_low" }), orient_taking(side, down.opposite())),
            [_, _] => (Some(if is_high { "gable_peak" } else { "gable_tip" }), None),
            _ => (knee_wall, None),
        };
        for level in (cell.z..=top.z).map(|z| Cell { z, ..cell }).filter(|level| !self.plan.has(level.beside(side))) {
            match last {
                _ if level != top => self.list.trim(level.at(side.slot()), FamilyUse::Walls, "wall", None),
                Some(role) => self.list.trim(level.at(side.slot()), FamilyUse::Walls, role, orient),
                None => {}
            }
        }
    }

    fn add_eaves(&mut self, cells: &[Cell]) {
        let own: BTreeSet<Cell> = cells.iter().copied().collect();
        let around = cells.iter().flat_map(|&cell| loftworks_voxel::Direction::ALL.map(|way| cell + way.offset()));
        for cell in BTreeSet::from_iter(around).into_iter().filter(|&cell| self.roof.ring(cell) < 0) {
            let has_eaves = |way: loftworks_voxel::Direction| {
                let roofed = cell + way.offset();
                let mut sides = Side::ALL.into_iter().filter(|side| side.offset().dot(way.offset()) < 0);
                own.contains(&roofed) && sides.all(|side| self.roof.falls(roofed).has_side(side))
            };
            if let Some((role, orients)) = Surround::of(has_eaves).simplified().role_in(EAVES) {
                self.overhang(cell, role, Some(orients[0]));
            }
        }
    }

    /// Nothing overhangs where a unit might stand, or where another roof may be.
    fn overhang(&mut self, cell: Cell, role: &str, orient: Option<Orient>) {
        if orient.is_some() && self.site.is_open_air(cell.below()) {
            self.list.trim(cell.at(Slot::Object), FamilyUse::Roofs, role, orient);
        }
    }
}

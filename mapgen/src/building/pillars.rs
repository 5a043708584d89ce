//! Props up what is too far from a building's walls, by the rules of support and its tiles' own spans.

use std::collections::BTreeSet;

use glam::IVec3;
use loftworks_voxel::{Cell, Map, Orient, Part, Place, Shape, Size, Slot, Tile, Tileset};

use super::access::Access;
use super::floor_plan::FloorPlan;
use super::parts::{FamilyUse, PartList};
use crate::CellBox;
use crate::derived::{Shortfall, ShortfallKind};

/// Each round props up the lowest level on which anything floats.
const MAX_ROUNDS: usize = 24;
/// The name of what stands in for the ground. No project's tile can have it.
const GROUND: &str = "";

/// The building alone, with only the rules of its tiles that bear on support.
struct TrialMap {
    map: Map,
    /// Where its cell 0,0,0 lies in the section.
    origin: IVec3,
}

impl TrialMap {
    fn new(plan: &FloorPlan, list: &PartList<'_>, pillar: Option<&str>) -> Option<Self> {
        let names: BTreeSet<&str> = list.parts.values().map(|&(tile, _)| tile).chain(pillar).collect();
        let bare = |own: &Tile| {
            let mut tile = Tile::new(&own.name, own.slot, Shape::EMPTY);
            tile.supportive = own.supportive;
            tile.span = own.span;
            tile.anchored = own.anchored;
            tile
        };
        let mut ground = Tile::new(GROUND, Slot::Object, Shape::EMPTY);
        ground.supportive = true;
        ground.anchored = true;
        let tiles = names.into_iter().filter_map(|name| list.kit.tiles.get(name)).map(bare).chain([ground]);

        let bounds = CellBox::around(list.parts.keys().map(|place| place.cell))?;
        let origin = bounds.corner().vector().with_z(0);
        let size = Size::new(bounds.extent().x, bounds.extent().y, bounds.far_corner().z + 1).ok()?;
        let mut trial = Self { map: Map::new(size, Tileset::new(tiles.collect()).ok()?), origin };
        for (&place, &(tile, _)) in &list.parts {
            trial.put(place, tile);
        }
        for (&[x, y], &[bottom, _]) in &plan.spans {
            trial.put(Cell::new(x, y, bottom - 1).at(Slot::Object), GROUND);
        }
        Some(trial)
    }

    fn put(&mut self, place: Place, tile: &str) {
        let part = self.map.tiles().id(tile).map(|tile| Part::new(tile, Orient::IDENTITY));
        self.map.set((place.cell + -self.origin).at(place.slot), part);
    }

    fn floating(&self) -> Vec<Place> {
        self.map.floating().into_iter().map(|place| (place.cell + self.origin).at(place.slot)).collect()
    }
}

fn distance(one: Cell, other: Cell) -> i32 {
    (one - other).truncate().abs().element_sum()
}

pub(super) fn add(access: &Access<'_>, plan: &FloorPlan, list: &mut PartList<'_>) {
    let pillar = list.tile(FamilyUse::Walls, &["pillar"]);
    let Some(mut trial) = TrialMap::new(plan, list, pillar) else { return };
    let floor = list.tile(FamilyUse::Floors, &["floor"]).and_then(|name| list.kit.tiles.get(name));
    let reach = floor.map_or(0, |floor| i32::from(floor.span));
    let mut pillars: BTreeSet<Cell> = BTreeSet::new();
    let mut floating = trial.floating();
    for _ in 0..MAX_ROUNDS {
        let needed = floating.iter().filter(|place| !list.trimmings.contains(place)).map(|place| place.cell);
        let (Some(pillar), Some(lowest)) = (pillar, needed.clone().map(|cell| cell.z).min()) else { break };
        let unpropped: BTreeSet<Cell> = needed.filter(|cell| cell.z == lowest).map(Cell::below).collect();
        let added = places_under(unpropped, reach, access, &mut pillars);
        if added.is_empty() {
            break;
        }
        for place in added.into_iter().map(|cell| cell.at(Slot::Object)) {
            trial.put(place, pillar);
            list.parts.insert(place, (pillar, None));
        }
        floating = trial.floating();
    }

    let first = floating.iter().filter(|place| !list.trimmings.contains(place)).min();
    list.shortfalls.extend(first.map(|place| Shortfall { cell: place.cell, kind: ShortfallKind::Unsupported }));
    for place in floating.iter().filter(|place| list.trimmings.contains(place)) {
        list.parts.remove(place);
    }
}

/// Adds pillars within reach of some cells of one level, each on others as far down as there is room. Returns them.
fn places_under(mut cells: BTreeSet<Cell>, reach: i32, access: &Access<'_>, pillars: &mut BTreeSet<Cell>) -> Vec<Cell> {
    let mut added = Vec::new();
    while let Some(first) = cells.pop_first() {
        let has_room = |cell: Cell, pillars: &BTreeSet<Cell>| {
            access.has_room_round(cell)
                && CellBox::between(cell, cell).with_ring().cells().all(|near| !pillars.contains(&near))
        };
        let near = |middle: Cell| {
            let corner = IVec3::new(reach, reach, 0);
            CellBox::between(middle + -corner, middle + corner)
                .cells()
                .filter(move |&cell| distance(cell, middle) <= reach)
        };
        // The one that holds up most, from as near as it can.
        let merit = |&middle: &Cell| {
            let held: Vec<Cell> = near(middle).filter(|cell| cells.contains(cell)).chain([first]).collect();
            (held.len(), -held.iter().map(|&cell| distance(cell, middle).pow(2)).sum::<i32>())
        };
        let Some(top) = near(first).filter(|&cell| has_room(cell, pillars)).max_by_key(merit) else { continue };
        let column: Vec<Cell> =
            (0..=top.z).rev().map(|z| Cell { z, ..top }).take_while(|&cell| has_room(cell, pillars)).collect();
        pillars.extend(&column);
        added.extend(column);
        for cell in near(top) {
            cells.remove(&cell);
        }
    }
    added
}

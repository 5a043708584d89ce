//! The colours over a battle's terrain: the fog, the selected unit's movement range, and the zones of the objectives.

use std::collections::BTreeMap;

use loftworks_render::Tint;
use loftworks_sim::{Phase, State, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Direction, Map, Place, Side, Size, Slot};

use super::preview::usual_attack;
use crate::viewport::{MapLine, Viewport};

const FOG: Tint = Tint::new([12, 14, 30], 115);
const CAN_STILL_FIRE: Tint = Tint::new([80, 180, 255], 26);
const NO_TIME_TO_FIRE: Tint = Tint::new([255, 200, 70], 20);
const ZONE: Tint = Tint::new([122, 222, 140], 70);
/// How far within its cells a zone's border runs, in world units, so that it and a range's both show.
const ZONE_INSET: i32 = 32;

/// All that the tints depend on.
#[derive(PartialEq)]
struct TintInputs {
    frames: usize,
    viewer: Option<Team>,
    walker: Option<UnitId>,
}

/// For each cell of a map, whether it is out of the fog.
struct Light {
    size: Size,
    is_lit: Vec<bool>,
}

#[derive(Default)]
pub struct TerrainTints {
    inputs: Option<TintInputs>,
    /// None if there is no fog.
    light: Option<Light>,
    floors: BTreeMap<Cell, Tint>,
    pub borders: Vec<MapLine>,
}

impl TerrainTints {
    /// Works them out again if need be, and redraws what changes. `walker` is the unit whose range is shown.
    pub fn update(&mut self, state: &State, viewer: Option<Team>, walker: Option<UnitId>, viewport: &mut Viewport) {
        let inputs = Some(TintInputs { frames: state.frames(), viewer, walker });
        if self.inputs == inputs {
            return;
        }
        let map = state.map();
        let light = viewer.filter(|_| state.game().phase == Phase::During).map(|team| Light::new(state, team));
        let range = walker.and_then(|unit| state.unit(unit)).map(|unit| range(state, unit)).unwrap_or_default();
        let objectives = state.objectives(viewer.unwrap_or(Team::Attackers)).into_iter().filter(|one| !one.is_met);
        let contested = state.outlook(viewer.unwrap_or(Team::Attackers)).contested_zone().unwrap_or_default();
        let zones: BTreeMap<Cell, Tint> =
            objectives.flat_map(|one| one.cells).chain(contested.iter().copied()).map(|cell| (cell, ZONE)).collect();
        let mut borders = borders(map, &zones, ZONE_INSET);
        borders.extend(self::borders(map, &range, 0));
        let mut floors = range;
        floors.extend(zones);

        match (&self.light, &light) {
            (Some(old), Some(new)) => {
                let changed = map.size().cells().filter(|&cell| old.has(cell) != new.has(cell));
                // A wall is lit from either side.
                viewport.redraw_cells(
                    changed.flat_map(|cell| Side::ALL.map(|side| cell.beside(side)).into_iter().chain([cell])),
                );
            }
            (None, None) => {}
            _ => viewport.redraw(),
        }
        let differs = |cell: &&Cell| self.floors.get(cell) != floors.get(cell);
        viewport.redraw_cells(self.floors.keys().chain(floors.keys()).filter(differs).copied());
        *self = Self { inputs, light, floors, borders };
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        let is_lit = |light: &Light| {
            light.has(place.cell) || place.slot.side().is_some_and(|side| light.has(place.cell.beside(side)))
        };
        let floor = self.floors.get(&place.cell).copied().filter(|_| place.slot == Slot::Floor);
        if floor == Some(ZONE) || self.light.as_ref().is_none_or(is_lit) { floor } else { Some(FOG) }
    }
}

impl Light {
    fn new(state: &State, team: Team) -> Self {
        let map = state.map();
        let mut light = Self { size: map.size(), is_lit: vec![false; map.size().volume()] };
        for cell in state.outlook(team).watched_cells() {
            light.shine_up_from(map, cell);
            if !map.is_upstairs(cell) {
                // A hill is lit with its top.
                for index in (0..cell.z).filter_map(|z| map.size().index(Cell { z, ..cell })) {
                    light.is_lit[index] = true;
                }
            }
            // What cannot be stood in is lit with the ground beside it, unless a wall is between.
            for way in Direction::ALL {
                let neighbour = cell + way.offset();
                let is_walled = way
                    .side()
                    .is_some_and(|side| Map::edge(cell, side).into_iter().any(|wall| map.part(wall).is_some()));
                if !is_walled && !map.can_stand(neighbour) {
                    light.shine_up_from(map, neighbour);
                }
            }
        }
        light
    }

    /// The cell and the air above it, as far as the next floor.
    fn shine_up_from(&mut self, map: &Map, mut cell: Cell) {
        while let Some(index) = self.size.index(cell).filter(|&index| !self.is_lit[index]) {
            self.is_lit[index] = true;
            cell = cell.above();
            if map.part(cell.at(Slot::Floor)).is_some() {
                break;
            }
        }
    }

    fn has(&self, cell: Cell) -> bool {
        self.size.index(cell).is_some_and(|index| self.is_lit[index])
    }
}

/// The border of each colour. The outer border of a range goes round both its colours, and a lone obstacle gets none.
fn borders(map: &Map, cells: &BTreeMap<Cell, Tint>, inset: i32) -> Vec<MapLine> {
    let is_within = |cell: Cell, border: Tint| {
        // Ground runs on up slopes and stairs.
        let levels = [cell, map.resting_cell(cell), if map.can_stand(cell) { cell } else { cell.above() }];
        levels.iter().any(|cell| cells.get(cell).is_some_and(|&tint| tint == border || border == NO_TIME_TO_FIRE))
    };
    let is_enclosed =
        |cell: Cell, border| Side::ALL.into_iter().filter(|&side| is_within(cell.beside(side), border)).count() >= 3;
    let mut lines = Vec::new();
    for (&cell, &tint) in cells {
        for side in Side::ALL {
            if !is_within(cell.beside(side), tint) && !is_enclosed(cell.beside(side), tint) {
                lines.push(MapLine::along(map, cell, side, inset, tint.colour));
            }
        }
    }
    lines
}

/// Where a unit can go, and whether it could still fire from there.
fn range(state: &State, unit: &Unit) -> BTreeMap<Cell, Tint> {
    let outlook = state.outlook(unit.team);
    if outlook.game().phase == Phase::Before {
        return outlook.zone().iter().map(|&cell| (cell, CAN_STILL_FIRE)).collect();
    }
    let time = u32::from(unit.time);
    let attack_time = usual_attack(&outlook.offers(unit.id)).map_or(0, |attack| attack.time);
    let tint = |cost: u32| if cost + attack_time <= time { CAN_STILL_FIRE } else { NO_TIME_TO_FIRE };
    outlook.range(unit, time).iter().map(|(cell, cost)| (cell, tint(cost))).collect()
}

//! The colours over a battle's terrain: the fog, and the selected unit's movement range.

use std::collections::{HashMap, HashSet};

use loftworks_render::Tint;
use loftworks_sim::{Phase, State, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Direction, Map, Place, Side, Slot};

use super::preview::usual_attack;
use crate::theme;
use crate::viewport::{MapPainter, Viewport, units};

const FOG: Tint = Tint::new([12, 14, 30], 105);
const CAN_STILL_FIRE: Tint = Tint::new([80, 180, 255], 26);
const NO_TIME_TO_FIRE: Tint = Tint::new([255, 200, 70], 20);

/// All that the tints depend on.
#[derive(PartialEq)]
struct TintInputs {
    frames: usize,
    viewer: Option<Team>,
    walker: Option<UnitId>,
}

#[derive(Default)]
pub struct TerrainTints {
    inputs: Option<TintInputs>,
    /// The columns that are out of the fog, if there is any.
    lit: Option<HashSet<[i32; 2]>>,
    range: HashMap<Cell, Tint>,
}

impl TerrainTints {
    /// Works them out again if need be, and redraws what changes. `walker` is the unit whose range is shown.
    pub fn update(&mut self, state: &State, viewer: Option<Team>, walker: Option<UnitId>, viewport: &mut Viewport) {
        let inputs = Some(TintInputs { frames: state.frames(), viewer, walker });
        if self.inputs == inputs {
            return;
        }
        let lit = match viewer {
            Some(team) if state.game().phase == Phase::During => Some(lit_columns(state, team)),
            _ => None,
        };
        let range = walker.and_then(|unit| state.unit(unit)).map(|unit| range(state, unit)).unwrap_or_default();
        match (&self.lit, &lit) {
            (Some(old), Some(new)) => {
                for &[x, y] in old.symmetric_difference(new) {
                    viewport.redraw_cells((0..state.map().size().levels()).map(|z| Cell::new(x, y, z)));
                }
            }
            (None, None) => {}
            _ => viewport.redraw(),
        }
        viewport.redraw_cells(self.range.keys().chain(range.keys()).copied());
        *self = Self { inputs, lit, range };
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        if place.slot == Slot::Floor
            && let Some(&tint) = self.range.get(&place.cell)
        {
            return Some(tint);
        }
        let is_in_fog = self.lit.as_ref().is_some_and(|lit| !lit.contains(&[place.cell.x, place.cell.y]));
        if is_in_fog { Some(FOG) } else { None }
    }

    /// Draws the borders of the movement range. A lone obstacle within it gets none.
    pub fn outline_range(&self, painter: &MapPainter, map: &Map) {
        for (&cell, &tint) in &self.range {
            if cell.z > painter.projection.camera.top_level {
                continue;
            }
            let corner = cell.corner().vector().with_z(units::feet(map, cell).z);
            let corners = painter.rectangle_corners(corner.into(), [Cell::UNITS.x; 2]);
            for (index, side) in Side::ALL.into_iter().enumerate() {
                let neighbour = cell.beside(side);
                if !self.is_within(neighbour, tint) && !self.is_enclosed(neighbour, tint) {
                    let ends = [corners[index], corners[(index + 1) % 4]];
                    painter.painter.line_segment(ends, (1.5, theme::rgb(tint.colour)));
                }
            }
        }
    }

    /// Whether a cell is inside the border of this colour. The outer border goes round both colours.
    fn is_within(&self, cell: Cell, border: Tint) -> bool {
        self.range.get(&cell).is_some_and(|&tint| tint == border || border == NO_TIME_TO_FIRE)
    }

    fn is_enclosed(&self, cell: Cell, border: Tint) -> bool {
        Side::ALL.into_iter().filter(|&side| self.is_within(cell.beside(side), border)).count() >= 3
    }
}

fn lit_columns(state: &State, team: Team) -> HashSet<[i32; 2]> {
    let mut lit = HashSet::new();
    for cell in state.outlook(team).watched_cells() {
        lit.insert([cell.x, cell.y]);
        // What cannot be stood in is lit with the ground beside it.
        for way in Direction::ALL {
            let neighbour = cell + way.offset();
            if !state.map().can_stand(neighbour) {
                lit.insert([neighbour.x, neighbour.y]);
            }
        }
    }
    lit
}

/// Where a unit can go, and whether it could still fire from there.
fn range(state: &State, unit: &Unit) -> HashMap<Cell, Tint> {
    let outlook = state.outlook(unit.team);
    if outlook.game().phase == Phase::Before {
        return outlook.zone().iter().map(|&cell| (cell, CAN_STILL_FIRE)).collect();
    }
    let time = u32::from(unit.time);
    let attack_time = usual_attack(&outlook.offers(unit.id)).map_or(0, |attack| attack.time);
    let tint = |cost: u32| if cost + attack_time <= time { CAN_STILL_FIRE } else { NO_TIME_TO_FIRE };
    outlook.range(unit, time).iter().map(|(cell, cost)| (cell, tint(cost))).collect()
}

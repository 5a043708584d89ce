//! What a unit notices: the terrain's symmetric sight, narrowed by range, facing and smoke.

use loftworks_voxel::{Body, Cell, Gait, Point};

use crate::{Cloud, State, Unit};

/// Smoke hides nothing this near, in cells.
const THROUGH_SMOKE: i32 = 2;

impl State {
    /// A unit looks over the half circle ahead and into the cells that touch its own. It also notices
    /// whoever it could bump into, even through leaves or a hatch.
    pub(crate) fn notices(&self, observer: &Unit, body: Body) -> bool {
        self.notices_along(observer, body, &mut None)
    }

    /// `is_clear` keeps the answer of the rays, which is the same the other way round.
    pub(crate) fn notices_along(&self, observer: &Unit, body: Body, is_clear: &mut Option<bool>) -> bool {
        let squared = observer.cell.plan_distance_squared(body.cell);
        let is_touching = squared <= 2;
        let is_ahead = (body.cell - observer.cell).dot(observer.facing.offset()) >= 0;
        if !observer.is_active() || !(is_ahead || is_touching) || squared > i32::from(self.kind(observer).sight).pow(2)
        {
            return false;
        }
        if squared > THROUGH_SMOKE.pow(2)
            && self.clouds().any(|cloud| crosses(cloud, self.map.eyes(observer.body()), self.map.eyes(body)))
        {
            return false;
        }
        *is_clear.get_or_insert_with(|| self.map.sees(observer.body(), body))
            || (is_touching && self.is_one_step_away(observer.cell, body.cell))
    }

    /// Whether a cell is one step away, with no shut door in between.
    pub(crate) fn is_one_step_away(&self, from: Cell, cell: Cell) -> bool {
        self.map.steps(from).iter().any(|step| step.to == cell && step.gait != Gait::Door)
    }
}

/// Whether a segment comes within a cloud's radius of its centre.
fn crosses(cloud: &Cloud, from: Point, to: Point) -> bool {
    let wide = |point: Point| point.vector().as_i64vec3();
    let line = wide(to) - wide(from);
    let offset = wide(cloud.centre) - wide(from);
    let length = i128::from(line.dot(line));
    let along = i128::from(line.dot(offset));
    let apart = i128::from(offset.dot(offset));
    let nearest = along.clamp(0, length);
    let radius = i128::from(cloud.radius) * i128::from(Cell::UNITS.x);
    // The squared distance from the nearest point, times `length` so that nothing is divided.
    apart * length - 2 * nearest * along + nearest * nearest <= radius * radius * length
}

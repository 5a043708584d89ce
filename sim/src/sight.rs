//! What a unit notices: the terrain's symmetric sight, narrowed by range, facing and smoke.

use loftworks_voxel::{Body, Cell, Gait, Point};

use crate::{Cloud, State, Unit};

/// Smoke hides nothing this near, in cells.
const THROUGH_SMOKE: i32 = 2;

impl State {
    /// A unit looks over the half circle ahead and into the cells that touch its own. It also notices
    /// whoever it could bump into, even through leaves or a hatch.
    pub(crate) fn notices(&self, observer: &Unit, body: Body) -> bool {
        let squared = observer.cell.plan_distance_squared(body.cell);
        let ahead = (body.cell - observer.cell).dot(observer.facing.offset()) >= 0;
        let in_smoke = || {
            self.clouds().any(|cloud| {
                squared > THROUGH_SMOKE.pow(2)
                    && crosses(cloud, [observer.body(), body].map(|body| self.map.eyes(body)))
            })
        };
        observer.is_up()
            && (ahead || squared <= 2)
            && squared <= i32::from(self.kind(observer).sight).pow(2)
            && !in_smoke()
            && (self.map.sees(observer.body(), body) || (squared <= 2 && self.is_at_hand(observer.cell, body.cell)))
    }

    /// Whether a cell is one step away, with no shut door in between.
    pub(crate) fn is_at_hand(&self, from: Cell, cell: Cell) -> bool {
        self.map.steps(from).iter().any(|step| step.to == cell && step.gait != Gait::Door)
    }
}

/// Whether a segment comes within a cloud's radius of its centre.
fn crosses(cloud: &Cloud, [from, to]: [Point; 2]) -> bool {
    let wide = |point: Point| point.vector().as_i64vec3();
    let (line, offset) = (wide(to) - wide(from), wide(cloud.centre) - wide(from));
    let [length, along, apart] = [line.dot(line), line.dot(offset), offset.dot(offset)].map(i128::from);
    let (nearest, radius) = (along.clamp(0, length), i128::from(cloud.radius) * i128::from(Cell::UNITS.x));
    // The squared distance from the nearest point, times `length` so that nothing is divided.
    apart * length - 2 * nearest * along + nearest * nearest <= radius * radius * length
}

//! Which lines of sight a frame may have changed, so that only those are traced again.

use glam::IVec2;
use loftworks_voxel::Cell;

use super::FrameBuilder;
use crate::UnitId;

pub(super) struct ViewChange {
    /// Whether any line may differ, as when smoke clears.
    is_everywhere: bool,
    /// The columns in which a part has become another.
    columns: Vec<IVec2>,
    /// In order.
    pub moved: Vec<UnitId>,
}

impl ViewChange {
    pub fn of(builder: &FrameBuilder<'_>) -> Self {
        let mut columns = Vec::new();
        for change in &builder.parts {
            let [before, after] = [change.before, change.after].map(|part| part.map(|part| (part.tile, part.orient)));
            let column = change.place.cell.vector().truncate();
            if before != after && !columns.contains(&column) {
                columns.push(column);
            }
        }
        Self { is_everywhere: builder.view_changed, columns, moved: builder.moved_units() }
    }

    /// Whether it can matter to units that have not moved.
    pub fn has_scenery(&self) -> bool {
        self.is_everywhere || !self.columns.is_empty()
    }

    pub fn has_moved(&self, unit: UnitId) -> bool {
        self.moved.binary_search(&unit).is_ok()
    }

    /// Whether the scenery has changed within a cell and a half of the line between two cells.
    /// The rays between two bodies, and the steps between neighbours, stay within one cell of it.
    pub fn touches(&self, from: Cell, to: Cell) -> bool {
        if self.is_everywhere {
            return true;
        }
        let start = from.vector().truncate();
        let end = to.vector().truncate();
        let way = (end - start).as_i64vec2();
        let low = start.min(end) - 1;
        let high = start.max(end) + 1;
        self.columns.iter().any(|&column| {
            let across = way.perp_dot((column - start).as_i64vec2());
            column.cmpge(low).all() && column.cmple(high).all() && 4 * across * across <= 9 * way.length_squared()
        })
    }
}

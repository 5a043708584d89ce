//! Paths and ranges.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use loftworks_voxel::{Cell, Gait, Map};

use crate::handles::call_on_map;
use crate::memory::{cell, fill, rows};
use crate::numbers::within;

/// The numbers of one step of a path: a cell, what it costs to get there from the start, and how it is entered. That is
/// 0 by walking, 1 through a door, 2 by climbing and 3 by dropping.
pub const LW_STEP: i32 = 5;
/// The numbers of one cell within reach: the cell, and what it costs to get there.
pub const LW_REACHED: i32 = 4;

fn step_row(cell: Cell, cost: u32, gait: Gait) -> [i32; LW_STEP as usize] {
    [cell.x, cell.y, cell.z, cost as i32, gait as i32]
}

fn reached_row((cell, cost): (Cell, u32)) -> [i32; LW_REACHED as usize] {
    [cell.x, cell.y, cell.z, cost as i32]
}

unsafe fn footing(map: &Map, start: *const i32) -> Result<Cell> {
    // SAFETY: passed on.
    let cell = unsafe { cell(map, start) }?;
    ensure!(map.can_stand(cell), "nobody can stand in the cell {cell}");
    Ok(cell)
}

unsafe fn cell_set(start: *const i32, count: i32) -> Result<BTreeSet<Cell>> {
    // SAFETY: passed on.
    Ok(unsafe { rows::<_, 3>(start, count) }?.iter().map(|&coordinates| coordinates.into()).collect())
}

/// The cheapest walk between two cells that keeps out of the `taken` ones. Its first row is the start. Returns the
/// number of rows, or 0 if there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_path(
    map: i32,
    from: *const i32,
    to: *const i32,
    taken: *const i32,
    taken_count: i32,
    out: *mut i32,
    capacity: i32,
) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe {
        let from = footing(map, from)?;
        let taken = cell_set(taken, taken_count)?;
        let Some(steps) = map.path(from, cell(map, to)?, |cell| taken.contains(&cell)) else { return Ok(0) };
        let mut rows = vec![step_row(from, 0, Gait::Walk)];
        let mut cost = 0;
        for step in steps {
            cost += step.cost;
            rows.push(step_row(step.to, cost, step.gait));
        }
        fill(out, capacity, rows)
    })
}

/// Every cell that a walk of at most `budget` reaches, keeping out of the `taken` ones. Returns the number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_map_reach(
    map: i32,
    from: *const i32,
    budget: i32,
    taken: *const i32,
    taken_count: i32,
    out: *mut i32,
    capacity: i32,
) -> i32 {
    // SAFETY: the caller keeps the crate's rule.
    call_on_map(map, |map| unsafe {
        let taken = cell_set(taken, taken_count)?;
        let reached =
            map.reachable(&[footing(map, from)?], within("a budget", budget, i32::MAX)?, |cell| taken.contains(&cell));
        fill(out, capacity, reached.iter().map(reached_row))
    })
}

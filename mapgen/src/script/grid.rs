//! The grid of modules that a script fills.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::Dice;

use super::pool::ScriptRow;
use crate::footprint::{footprint, is_in_footprint};

/// A module's x and y.
pub(super) type ModulePosition = [i32; 2];

pub(super) struct ScriptGrid<'a> {
    pub size: [i32; 2],
    /// The row that covers each module, and its north-west module.
    modules: Vec<Option<(&'a ScriptRow, ModulePosition)>>,
    /// For each footprint, the corners that the present command has not yet ruled out.
    open: BTreeMap<[i32; 2], Vec<ModulePosition>>,
}

impl<'a> ScriptGrid<'a> {
    pub fn new(size: [i32; 2]) -> Self {
        Self { size, modules: vec![None; (size[0] * size[1]) as usize], open: BTreeMap::new() }
    }

    fn index(&self, module @ [x, y]: ModulePosition) -> Option<usize> {
        if is_in_footprint([0, 0], self.size, module) { Some((y * self.size[0] + x) as usize) } else { None }
    }

    pub fn cover(&self, module: ModulePosition) -> Option<(&'a ScriptRow, ModulePosition)> {
        self.modules[self.index(module)?]
    }

    /// The row whose north-west corner is here.
    pub fn corner(&self, module: ModulePosition) -> Option<&'a ScriptRow> {
        self.cover(module).filter(|&(_, corner)| corner == module).map(|(row, _)| row)
    }

    /// As in the game, a large section counts as group 0 in all but its north-west module.
    pub fn is_in_group(&self, module: ModulePosition, group: i32) -> bool {
        self.cover(module)
            .is_some_and(|(row, corner)| if corner == module { row.groups.contains(&group) } else { group == 0 })
    }

    pub fn is_free(&self, corner: ModulePosition, size: [i32; 2]) -> bool {
        footprint(corner, size).all(|module| self.index(module).is_some_and(|index| self.modules[index].is_none()))
    }

    pub fn is_empty(&self) -> bool {
        self.modules.iter().all(Option::is_none)
    }

    pub fn first_hole(&self) -> Option<ModulePosition> {
        footprint([0, 0], self.size).find(|&module| self.cover(module).is_none())
    }

    pub fn fill(&mut self, corner: ModulePosition, size: [i32; 2], row: Option<&'a ScriptRow>) {
        for module in footprint(corner, size) {
            if let Some(index) = self.index(module) {
                self.modules[index] = row.map(|row| (row, corner));
            }
        }
    }

    /// The distinct corners at which a footprint lies wholly in the map and in one of the rectangles.
    pub fn within(&self, rects: &[[i32; 4]], size: [i32; 2]) -> Vec<ModulePosition> {
        let corners = |&[x, y, width, depth]: &[i32; 4]| {
            let low = [x.max(0), y.max(0)];
            let high = [(x + width).min(self.size[0]), (y + depth).min(self.size[1])];
            footprint(low, [0, 1].map(|axis| high[axis] - low[axis] - size[axis] + 1))
        };
        rects.iter().flat_map(corners).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Forgets the corners that were gathered for the last command's rectangles.
    pub fn next_command(&mut self) {
        self.open.clear();
    }

    /// The corner of a free footprint, drawn evenly. With no rectangles it may be anywhere.
    pub fn draw_corner(&mut self, rects: &[[i32; 4]], size: [i32; 2], dice: &mut Dice) -> Option<ModulePosition> {
        let whole = [[0, 0, self.size[0], self.size[1]]];
        let mut open =
            self.open.remove(&size).unwrap_or_else(|| self.within(if rects.is_empty() { &whole } else { rects }, size));
        let mut found = None;
        while found.is_none() && !open.is_empty() {
            let index = dice.index(open.len());
            if self.is_free(open[index], size) {
                found = Some(open[index]);
            } else {
                open.swap_remove(index);
            }
        }
        self.open.insert(size, open);
        found
    }
}

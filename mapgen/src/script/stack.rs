//! Stacks sections on one another, as a command's `vertical_levels` ask.

use super::grid::ModulePosition;
use super::pool::{DrawPool, ScriptRow};
use super::run::ScriptRun;
use super::{Command, CommandKind, StackLevel, StackLevelKind};

/// Levels that fail to fit, or add no height, before a stack is ended.
const MAX_MISSES: u32 = 20;

impl Command {
    pub(super) fn level_of_kind(&self, kind: StackLevelKind) -> Option<&StackLevel> {
        self.vertical_levels.iter().find(|level| level.kind == kind)
    }

    /// The level that the section on the ground is drawn from, in place of the command's own choice.
    pub(super) fn base_level(&self) -> Option<&StackLevel> {
        let ground = self.level_of_kind(StackLevelKind::Ground);
        if ground.is_none() && matches!(self.action, CommandKind::AddBlock | CommandKind::FillArea) {
            return self.level_of_kind(StackLevelKind::Middle);
        }
        ground
    }

    /// The levels that take turns between the ground and the ceiling.
    fn fillers(&self, is_carrying: bool) -> Vec<StackFiller<'_>> {
        let mut fillers = Vec::new();
        for spec in &self.vertical_levels {
            let uses_left = match spec.kind {
                StackLevelKind::Craft if matches!(self.action, CommandKind::AddCraft | CommandKind::AddUfo) => 1,
                StackLevelKind::Line if self.action == CommandKind::AddLine && is_carrying => 1,
                StackLevelKind::Ground | StackLevelKind::Ceiling | StackLevelKind::Craft | StackLevelKind::Line => 0,
                StackLevelKind::Middle | StackLevelKind::Empty | StackLevelKind::Decoration => {
                    self.repeats_above_ground(spec)
                }
            };
            if uses_left > 0 {
                fillers.push(StackFiller { spec, uses_left });
            }
        }
        fillers
    }

    fn repeats_above_ground(&self, spec: &StackLevel) -> u32 {
        if spec.max_repeats == 0 {
            u32::MAX
        } else if self.base_level().is_some_and(|base| std::ptr::eq(base, spec)) {
            spec.max_repeats - 1
        } else {
            spec.max_repeats
        }
    }
}

impl StackLevel {
    fn height_or(&self, usual: i32) -> i32 {
        self.height.map_or(usual, i32::from)
    }
}

/// A level that a stack may still use between its ground and its ceiling.
struct StackFiller<'a> {
    spec: &'a StackLevel,
    uses_left: u32,
}

impl<'a> ScriptRun<'a> {
    fn draw_for_level(
        &mut self,
        command: &Command,
        spec: &StackLevel,
        terrain: &'a [ScriptRow],
    ) -> Option<&'a ScriptRow> {
        let terrain = self.terrain_of(Some(spec), terrain);
        DrawPool::new(&spec.groups, &spec.blocks, 0, spec.size.or(command.size)).draw(terrain, &mut self.dice)
    }

    /// Lays a section of road on a free module: on the ground, unless the command puts a ground level under it.
    pub fn lay_road(
        &mut self,
        command: &Command,
        terrain: &'a [ScriptRow],
        module: ModulePosition,
        road: &'a ScriptRow,
    ) {
        if let Some(base) = command.base_level()
            && let Some(ground) = self.draw_for_level(command, base, terrain)
            && ground.size == road.size
        {
            self.lay(ground, module);
            self.stack(command, terrain, module, ground, Some(road));
        } else {
            self.lay(road, module);
            self.stack(command, terrain, module, road, None);
        }
    }

    /// Builds on a section that lies on the ground. `carried` is the road or vessel that has a level of its own.
    /// Returns the level of the vessel's.
    pub fn stack(
        &mut self,
        command: &Command,
        terrain: &'a [ScriptRow],
        corner: ModulePosition,
        ground: &ScriptRow,
        carried: Option<&'a ScriptRow>,
    ) -> i32 {
        let fits = |row: &&ScriptRow| row.size[0] <= ground.size[0] && row.size[1] <= ground.size[1];
        let mut level = command.base_level().map_or(ground.height, |base| base.height_or(ground.height));
        let mut top = match command.height {
            None | Some(0) => self.levels,
            Some(height) => self.levels.min(height.into()),
        };

        // The ceiling's room is set aside first.
        let mut ceiling = None;
        if let Some(spec) = command.level_of_kind(StackLevelKind::Ceiling)
            && let Some(row) = self.draw_for_level(command, spec, terrain).filter(fits)
            && level + spec.height_or(row.height) <= top
        {
            top -= spec.height_or(row.height);
            ceiling = Some(row);
        }

        let mut fillers = command.fillers(carried.is_some());
        let mut turn = 0;
        let mut misses = 0;
        let mut flat_in_a_row = 0;
        let mut vessel_level = 0;
        while !fillers.is_empty() && level < top && misses.max(flat_in_a_row) <= MAX_MISSES {
            turn %= fillers.len();
            let spec = fillers[turn].spec;
            let row = match spec.kind {
                StackLevelKind::Empty | StackLevelKind::Craft => None,
                StackLevelKind::Line => carried,
                _ => {
                    let drawn = self.draw_for_level(command, spec, terrain).filter(fits);
                    if drawn.is_none() {
                        misses += 1;
                    }
                    drawn
                }
            };
            let height = height_taken(spec, row, carried);
            if level + height > top {
                misses += 1;
                continue;
            }
            if let Some(row) = row {
                self.lay_above(row, corner, level);
            }
            if spec.kind == StackLevelKind::Craft {
                vessel_level = level;
            }
            level += height;
            flat_in_a_row = if height == 0 { flat_in_a_row + 1 } else { 0 };
            fillers[turn].uses_left -= 1;
            if fillers[turn].uses_left == 0 {
                fillers.remove(turn);
            } else {
                turn += 1;
            }
        }
        if let Some(row) = ceiling {
            self.lay_above(row, corner, level);
        }
        vessel_level
    }
}

/// The levels that one use of `spec` adds to a stack, when it lays this row's section.
fn height_taken(spec: &StackLevel, row: Option<&ScriptRow>, carried: Option<&ScriptRow>) -> i32 {
    match (spec.kind, row) {
        (StackLevelKind::Empty, _) => spec.height_or(1),
        (StackLevelKind::Craft, _) => spec.height_or(carried.map_or(1, |vessel| vessel.height)),
        (_, None) => 0,
        (StackLevelKind::Decoration, Some(_)) => spec.height_or(0),
        (_, Some(row)) => spec.height_or(row.height),
    }
}

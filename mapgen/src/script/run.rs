//! Runs a script's commands on a grid of modules.

use std::collections::BTreeSet;

use loftworks_voxel::{Dice, Orient, Placement, Seed, Side, Size, SizeError};

use super::compiled::CompiledScript;
use super::grid::{ModulePosition, ScriptGrid};
use super::plan::{BuildPlan, BuildStep, TunnelOpening, VesselSite};
use super::pool::{DrawPool, ScriptRow, of_group};
use super::{Command, CommandKind, Course, StackLevel, StackLevelKind};
use crate::failure::Explanation;
use crate::footprint::{beside, footprint};
use crate::layout::StepLog;
use crate::{Conflict, SolverStep};

/// The modules kept clear for landing when there is no craft to measure.
const LANDING_ZONE: [i32; 2] = [1, 2];
/// The group of the ground under a craft or UFO.
const LANDING_GROUP: i32 = 1;
/// Positions tried for a road.
const ROAD_TRIES: usize = 21;
/// A tunnel's opening within a module, if its command has no rectangle.
const USUAL_OPENING: [i32; 4] = [3, 3, 3, 3];

impl CompiledScript {
    /// `size` is in cells. Pins are laid before the first command that is not a `resize`.
    pub fn run(
        &self,
        size: [i32; 2],
        seed: Seed,
        pins: &[Placement],
        log: &mut StepLog,
    ) -> Result<BuildPlan, Explanation> {
        log.start_again();
        let mut run = ScriptRun {
            script: self,
            grid: ScriptGrid::new(size.map(|cells| cells / self.module_size)),
            levels: self.levels,
            plan: BuildPlan::new(size),
            dice: seed.dice("script"),
            log,
            last_fill: None,
        };
        let mut succeeded = BTreeSet::new();
        let mut waiting_pins = pins;
        for (index, command) in self.commands.iter().enumerate() {
            if command.action != CommandKind::Resize {
                for pin in waiting_pins {
                    run.pin(pin)?;
                }
                waiting_pins = &[];
            }
            let holds = |&label: &i32| succeeded.contains(&label.unsigned_abs()) == (label > 0);
            if !command.conditionals.iter().all(holds) || !run.dice.chance(command.chance.into()) {
                continue;
            }
            let success = run.command(index, command).map_err(|error| {
                let reason = error.to_string();
                run.explain(None, Conflict::Command { command: index + 1, action: command.action, reason })
            })?;
            if success {
                succeeded.insert(command.label);
            }
        }
        let Some(hole) = run.grid.first_hole() else { return Ok(run.plan) };
        let (index, reason) = match &run.last_fill {
            Some((index, miss)) => (*index, miss.to_string()),
            None => (self.commands.len() - 1, "is the last, and no `fill_area` ran".to_owned()),
        };
        let conflict = Conflict::Hole { square: hole, command: index + 1, action: self.commands[index].action, reason };
        Err(run.explain(Some(hole), conflict))
    }
}

/// Why a command ends the script.
#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error("finds no room for its vessel")]
    NoRoomForVessel,
    #[error("finds no section of one module in group {0}")]
    NoRoadPiece(i32),
    #[error("finds no vessel in group {0}")]
    NoVessel(i32),
    #[error("comes after a section was laid")]
    ResizedTooLate,
    #[error("cannot be done: {0}")]
    BadSize(#[from] SizeError),
}

/// Why no section was added.
#[derive(Debug, thiserror::Error)]
enum AddBlockError<'a> {
    #[error("stopped when its draw gave no section")]
    NothingDrawn,
    #[error("stopped when it drew `{0}` and found no room for it")]
    NoRoom(&'a str),
}

/// The rows that one execution of a command draws from.
#[derive(Clone, Copy)]
struct CommandTerrains<'a> {
    /// For the section on the ground.
    ground: &'a [ScriptRow],
    /// For everything else.
    own: &'a [ScriptRow],
}

/// One map in the making.
pub(super) struct ScriptRun<'a> {
    pub script: &'a CompiledScript,
    pub grid: ScriptGrid<'a>,
    pub levels: i32,
    pub plan: BuildPlan,
    pub dice: Dice,
    log: &'a mut StepLog,
    /// The last command that laid sections over an area, and why it stopped.
    last_fill: Option<(usize, AddBlockError<'a>)>,
}

impl<'a> ScriptRun<'a> {
    fn explain(&self, module: Option<ModulePosition>, conflict: Conflict) -> Explanation {
        let at = module.map(|module| self.cells(module));
        Explanation { at, partial: self.plan.layout(), ..Explanation::of(vec![conflict]) }
    }

    fn cells(&self, modules: [i32; 2]) -> [i32; 2] {
        modules.map(|modules| modules * self.script.module_size)
    }

    fn pin(&mut self, pin: &Placement) -> Result<(), Explanation> {
        let corner = pin.at.map(|cells| cells / self.script.module_size);
        let row = self.script.terrains.values().flatten().find(|row| row.section == pin.section);
        let reason = match row {
            None => "is not in the table",
            Some(_) if pin.orient != Orient::IDENTITY => "is turned, and a script turns nothing",
            Some(_) if self.cells(corner) != pin.at => "is not on the grid of modules",
            Some(row) if self.grid.cover(corner).is_some() || !self.has_room(corner, row) => {
                "is off the map, or overlaps another pin"
            }
            Some(row) => {
                self.lay(row, corner);
                return Ok(());
            }
        };
        Err(self.explain(None, Conflict::Pin { pin: pin.clone(), reason: reason.into() }))
    }

    fn has_room(&self, corner: ModulePosition, row: &ScriptRow) -> bool {
        (0..2).all(|axis| corner[axis] < self.grid.size[axis]) && self.grid.is_free(corner, row.size)
    }

    /// Whether it succeeded, or why the map cannot be made.
    fn command(&mut self, index: usize, command: &'a Command) -> Result<bool, CommandError> {
        self.grid.next_command();
        let usual =
            if matches!(command.action, CommandKind::AddCraft | CommandKind::AddUfo) { LANDING_GROUP } else { 0 };
        let base = command.base_level();
        let mut pool = match base {
            Some(level) => DrawPool::new(&level.groups, &level.blocks, usual, level.size.or(command.size)),
            None => DrawPool::new(&command.groups, &command.blocks, usual, command.size)
                .limited(&command.freqs, &command.max_uses),
        };
        let mut success = false;
        for _ in 0..command.executions {
            if self.log.is_cancelled() {
                break;
            }
            let own = self.script.terrain(self.dice.pick(&command.terrain).map_or("", |name| name));
            let terrains = CommandTerrains { ground: self.terrain_of(base, own), own };
            match command.action {
                CommandKind::AddBlock => success |= self.add_block(command, terrains, &mut pool).is_ok(),
                CommandKind::FillArea => success |= self.fill_area(index, command, terrains, &mut pool),
                CommandKind::AddLine => success = self.add_lines(command, own)?,
                CommandKind::AddCraft | CommandKind::AddUfo => {
                    success |= self.add_vessel(command, terrains, &mut pool)?
                }
                CommandKind::DigTunnel => {
                    self.dig(command);
                    return Ok(true);
                }
                CommandKind::CheckBlock => return Ok(self.check(command, own)),
                CommandKind::RemoveBlock => return Ok(self.remove(command, own)),
                CommandKind::Resize => {
                    self.resize(command)?;
                    return Ok(false);
                }
            }
        }
        Ok(success)
    }

    /// The terrain that a level of a stack names, or else the usual one.
    pub fn terrain_of(&self, level: Option<&StackLevel>, usual: &'a [ScriptRow]) -> &'a [ScriptRow] {
        match level.and_then(|level| level.terrain.as_ref()) {
            Some(name) => self.script.terrain(name),
            None => usual,
        }
    }

    fn add_block(
        &mut self,
        command: &Command,
        terrains: CommandTerrains<'a>,
        pool: &mut DrawPool,
    ) -> Result<(), AddBlockError<'a>> {
        let row = pool.draw(terrains.ground, &mut self.dice).ok_or(AddBlockError::NothingDrawn)?;
        let corner = self
            .grid
            .draw_corner(&command.rects, row.size, &mut self.dice)
            .ok_or(AddBlockError::NoRoom(&row.section))?;
        self.lay(row, corner);
        self.stack(command, terrains.own, corner, row, None);
        Ok(())
    }

    /// Whether it laid anything.
    fn fill_area(
        &mut self,
        index: usize,
        command: &Command,
        terrains: CommandTerrains<'a>,
        pool: &mut DrawPool,
    ) -> bool {
        let mut has_laid = false;
        loop {
            if let Err(miss) = self.add_block(command, terrains, pool) {
                self.last_fill = Some((index, miss));
                return has_laid;
            }
            has_laid = true;
        }
    }

    fn placement(&self, row: &ScriptRow, corner: ModulePosition) -> Placement {
        Placement::new(&row.section, self.cells(corner), Orient::IDENTITY)
    }

    pub fn lay(&mut self, row: &'a ScriptRow, corner: ModulePosition) {
        let placement = self.placement(row, corner);
        self.grid.fill(corner, row.size, Some(row));
        self.log.note(|| SolverStep::Laid(placement.clone()));
        self.plan.lay(placement, row.levels);
    }

    /// Lays a row's section on or over what is there.
    pub fn lay_above(&mut self, row: &ScriptRow, corner: ModulePosition, level: i32) {
        let mut placement = self.placement(row, corner);
        placement.overlay = true;
        placement.level = level;
        self.plan.lay(placement, row.levels);
    }

    pub fn lift(&mut self, corner: ModulePosition) {
        let Some(row) = self.grid.corner(corner) else { return };
        let placement = self.placement(row, corner);
        self.grid.fill(corner, row.size, None);
        self.plan.clear(placement.at, self.cells(row.size));
        self.log.note(|| SolverStep::Lifted(placement));
    }

    fn add_lines(&mut self, command: &'a Command, terrain: &'a [ScriptRow]) -> Result<bool, CommandError> {
        let success = self.add_line(command, terrain, command.direction == Some(Course::Horizontal))?;
        if success && command.direction == Some(Course::Both) {
            self.add_line(command, terrain, true)?;
        }
        Ok(success)
    }

    fn add_line(
        &mut self,
        command: &'a Command,
        terrain: &'a [ScriptRow],
        is_horizontal: bool,
    ) -> Result<bool, CommandError> {
        let [vertical, horizontal, crossing] = command.road_groups.unwrap_or(Command::ROAD_GROUPS);
        let along = if is_horizontal { horizontal } else { vertical };
        let across = if is_horizontal { vertical } else { horizontal };
        let roads = self.terrain_of(command.level_of_kind(StackLevelKind::Line), terrain);
        for _ in 0..ROAD_TRIES {
            let Some([x, y]) = self.grid.draw_corner(&command.rects, [1, 1], &mut self.dice) else { break };
            let [width, depth] = self.grid.size;
            let start = if is_horizontal { [0, y] } else { [x, 0] };
            let size = if is_horizontal { [width, 1] } else { [1, depth] };
            let is_road =
                |module| self.grid.corner(module).is_some_and(|row| row.size == [1, 1] && row.groups.contains(&across));
            if !footprint(start, size).all(|module| self.grid.cover(module).is_none() || is_road(module)) {
                continue;
            }
            let mut rows = Vec::new();
            for module in footprint(start, size) {
                let group = if self.grid.cover(module).is_some() { crossing } else { along };
                let Some(row) = of_group(roads, group, [1, 1], &mut self.dice) else {
                    return if command.required { Err(CommandError::NoRoadPiece(group)) } else { Ok(false) };
                };
                rows.push((module, row));
            }
            for (module, row) in rows {
                self.lift(module);
                self.lay_road(command, terrain, module, row);
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn add_vessel(
        &mut self,
        command: &'a Command,
        terrains: CommandTerrains<'a>,
        pool: &mut DrawPool,
    ) -> Result<bool, CommandError> {
        let is_craft = command.action == CommandKind::AddCraft;
        let vessel = match (&command.vessel, command.vessel_group) {
            (Some(name), Some(group)) => {
                let rows: Vec<&ScriptRow> =
                    self.script.terrain(name).iter().filter(|row| row.groups.contains(&group)).collect();
                Some(*self.dice.pick(&rows).ok_or(CommandError::NoVessel(group))?)
            }
            (Some(name), None) => self.dice.pick(self.script.terrain(name)),
            (None, _) => None,
        };
        let size = match vessel {
            Some(vessel) => vessel.size,
            None if is_craft => LANDING_ZONE,
            None => return Ok(false),
        };
        let Some(corner) = self.grid.draw_corner(&command.rects, size, &mut self.dice) else {
            let is_fatal = command.required && command.label == 0;
            return if is_fatal { Err(CommandError::NoRoomForVessel) } else { Ok(false) };
        };
        let mut level = 0;
        for module in footprint(corner, size) {
            if let Some(row) = pool.draw(terrains.ground, &mut self.dice)
                && self.grid.is_free(module, row.size)
            {
                self.lay(row, module);
                level = level.max(self.stack(command, terrains.own, module, row, vessel));
            }
        }
        let vessel = vessel.map(|row| (row.section.clone(), row.levels));
        self.plan.vessel_sites.push(VesselSite {
            at: self.cells(corner),
            size: self.cells(size),
            level,
            vessel,
            is_craft,
        });
        Ok(true)
    }

    fn dig(&mut self, command: &Command) {
        let rect = command.rects.first().copied().unwrap_or(USUAL_OPENING);
        let sides: &[Side] = match command.direction {
            Some(Course::Horizontal) => &[Side::East],
            Some(Course::Vertical) => &[Side::South],
            Some(Course::Both) | None => &[Side::East, Side::South],
        };
        for module in footprint([0, 0], self.grid.size) {
            for &side in sides {
                if let Some((_, corner)) = self.grid.cover(module)
                    && let Some((_, other_corner)) = self.grid.cover(beside(module, side))
                    && corner != other_corner
                {
                    let tunnel = command.tunnel.clone().unwrap_or_default();
                    let opening = TunnelOpening {
                        at: self.cells(module),
                        module_size: self.script.module_size,
                        side,
                        rect,
                        tunnel,
                    };
                    self.plan.steps.push(BuildStep::Dig(opening));
                }
            }
        }
    }

    fn check(&self, command: &Command, terrain: &[ScriptRow]) -> bool {
        let is_listed = |row: &ScriptRow| {
            let mut listed = command.blocks.iter().filter_map(|&index| terrain.get(usize::try_from(index).ok()?));
            listed.any(|listed| std::ptr::eq(listed, row))
        };
        self.grid.within(&command.rects, [1, 1]).into_iter().any(|module| match (&*command.groups, &*command.blocks) {
            ([], []) => self.grid.cover(module).is_some(),
            ([], _) => self.grid.corner(module).is_some_and(is_listed),
            (groups, _) => groups.iter().any(|&group| self.grid.is_in_group(module, group)),
        })
    }

    fn remove(&mut self, command: &Command, terrain: &[ScriptRow]) -> bool {
        // The game does not compare blocks: any position that exists removes them all.
        let is_listed = command.blocks.iter().any(|&index| usize::try_from(index).is_ok_and(|at| at < terrain.len()));
        let is_wanted = |row: &ScriptRow| match &*command.groups {
            [] => command.blocks.is_empty() || is_listed,
            groups => groups.iter().any(|group| row.groups.contains(group)),
        };
        let mut corners = self.grid.within(&command.rects, [1, 1]);
        corners.retain(|&module| self.grid.corner(module).is_some_and(is_wanted));
        for &corner in &corners {
            self.lift(corner);
        }
        !corners.is_empty()
    }

    fn resize(&mut self, command: &Command) -> Result<(), CommandError> {
        if !self.grid.is_empty() || !self.plan.vessel_sites.is_empty() {
            return Err(CommandError::ResizedTooLate);
        }
        let asked = command.size.unwrap_or_default();
        let size = [0, 1].map(|axis| if asked[axis] > 0 { asked[axis] } else { self.grid.size[axis] });
        if let Some(height) = command.height
            && height > 0
        {
            self.levels = height.into();
        }
        let [width, depth] = self.cells(size);
        Size::new(width, depth, self.levels)?;
        self.grid = ScriptGrid::new(size);
        self.plan = BuildPlan::new([width, depth]);
        Ok(())
    }
}

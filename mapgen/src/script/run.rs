//! Runs a script's commands on a grid of modules.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Dice, Orient, Placement, Seed, Side, Size};

use super::board::{Board, Square, footprint};
use super::build::{Berth, Opening, Plan, Work};
use super::pool::{Piece, Pool, of_group};
use super::{Action, Command, Course, StoreyKind};
use crate::layout::{Journal, Stuck};
use crate::{Conflict, Kit, Location, SolverStep};

/// The modules kept clear for landing when there is no craft to measure.
const LANDING_ZONE: [i32; 2] = [1, 2];
/// The group of the ground under a craft or UFO.
const LANDING_GROUP: i32 = 1;
/// The height of the game's usual mission.
const USUAL_LEVELS: i32 = 4;
/// Places tried for a road.
const ROAD_TRIES: usize = 21;
/// A tunnel's opening within a module, if its command has no rectangle.
const USUAL_OPENING: [i32; 4] = [3, 3, 3, 3];

/// A location's script, with its table sorted into terrains.
#[derive(Debug)]
pub(crate) struct Script {
    commands: Vec<Command>,
    terrains: BTreeMap<String, Vec<Piece>>,
    module: i32,
    /// The levels that a stack fills unless it is told otherwise.
    levels: i32,
}

impl Script {
    /// None if the location has no script. It must have been validated.
    pub fn new(location: &Location, kit: &Kit) -> Option<Self> {
        if location.script.is_empty() {
            return None;
        }
        let mut terrains = BTreeMap::<String, Vec<Piece>>::new();
        for entry in &location.table {
            let section = &kit.sections[&entry.section];
            terrains.entry(entry.terrain.clone()).or_default().push(Piece {
                section: entry.section.clone(),
                size: section.size.map(|cells| cells / location.module),
                height: entry.height.map_or(section.levels(), i32::from),
                levels: section.levels(),
                groups: if entry.groups.is_empty() { vec![0] } else { entry.groups.clone() },
            });
        }
        let asked = location.script.iter().filter_map(|command| command.height).map(i32::from);
        let levels = terrains.values().flatten().map(|piece| piece.height).chain(asked).fold(USUAL_LEVELS, i32::max);
        Some(Self { commands: location.script.clone(), terrains, module: location.module, levels })
    }

    pub(super) fn terrain(&self, name: &str) -> &[Piece] {
        self.terrains.get(name).map_or(&[], Vec::as_slice)
    }

    /// `size` is in cells. Pins are laid before the first command that is not a `resize`.
    pub fn run(&self, size: [i32; 2], seed: Seed, pins: &[Placement], journal: &mut Journal) -> Result<Plan, Stuck> {
        journal.start_again();
        let mut run = Run {
            script: self,
            board: Board::new(size.map(|cells| cells / self.module)),
            levels: self.levels,
            plan: Plan::new(size),
            dice: seed.dice("script"),
            journal,
            last_fill: None,
        };
        let (mut succeeded, mut pins) = (BTreeSet::new(), pins);
        for (index, command) in self.commands.iter().enumerate() {
            if command.action != Action::Resize {
                std::mem::take(&mut pins).iter().try_for_each(|pin| run.pin(pin))?;
            }
            let holds = |&label: &i32| succeeded.contains(&label.unsigned_abs()) == (label > 0);
            if !command.conditionals.iter().all(holds) || !run.dice.chance(command.chance.into()) {
                continue;
            }
            let fault = |reason| Conflict::Command { command: index + 1, action: command.action, reason };
            if run.command(index, command).map_err(|reason| run.stuck(None, fault(reason)))? {
                succeeded.insert(command.label);
            }
        }
        let Some(square) = run.board.first_hole() else { return Ok(run.plan) };
        let last = (self.commands.len() - 1, "is the last, and no `fill_area` ran".to_owned());
        let (index, reason) = run.last_fill.take().unwrap_or(last);
        let hole = Conflict::Hole { square, command: index + 1, action: self.commands[index].action, reason };
        Err(run.stuck(Some(square), hole))
    }
}

/// One map in the making.
pub(super) struct Run<'a> {
    pub script: &'a Script,
    pub board: Board<'a>,
    pub levels: i32,
    pub plan: Plan,
    pub dice: Dice,
    journal: &'a mut Journal,
    /// The last command that laid sections over an area, and why it stopped.
    last_fill: Option<(usize, String)>,
}

impl<'a> Run<'a> {
    fn stuck(&self, square: Option<Square>, conflict: Conflict) -> Stuck {
        let at = square.map(|square| self.cells(square));
        Stuck { at, partial: self.plan.layout(), ..Stuck::over(vec![conflict]) }
    }

    fn cells(&self, modules: [i32; 2]) -> [i32; 2] {
        modules.map(|modules| modules * self.script.module)
    }

    fn pin(&mut self, pin: &Placement) -> Result<(), Stuck> {
        let corner = pin.at.map(|cells| cells / self.script.module);
        let piece = self.script.terrains.values().flatten().find(|piece| piece.section == pin.section);
        let reason = match piece {
            None => "is not in the table",
            Some(_) if pin.orient != Orient::IDENTITY => "is turned, and a script turns nothing",
            Some(_) if self.cells(corner) != pin.at => "is not on the grid of modules",
            Some(piece) if self.board.cover(corner).is_some() || !self.is_on_board(corner, piece) => {
                "is off the map, or overlaps another pin"
            }
            Some(piece) => {
                self.lay(piece, corner);
                return Ok(());
            }
        };
        Err(self.stuck(None, Conflict::Pin { pin: pin.clone(), reason: reason.into() }))
    }

    fn is_on_board(&self, corner: Square, piece: &Piece) -> bool {
        (0..2).all(|axis| corner[axis] < self.board.size[axis]) && self.board.is_free(corner, piece.size)
    }

    /// Whether it succeeded, or why the map cannot be made.
    fn command(&mut self, index: usize, command: &'a Command) -> Result<bool, String> {
        self.board.next_command();
        let usual = if matches!(command.action, Action::AddCraft | Action::AddUfo) { LANDING_GROUP } else { 0 };
        let base = command.base_storey();
        let mut pool = match base {
            Some(storey) => Pool::new(&storey.groups, &storey.blocks, usual, storey.size.or(command.size)),
            None => Pool::new(&command.groups, &command.blocks, usual, command.size)
                .limited(&command.freqs, &command.max_uses),
        };
        let mut success = false;
        for _ in 0..command.executions {
            if self.journal.is_cancelled() {
                break;
            }
            let terrain = self.script.terrain(self.dice.pick(&command.terrain).map_or("", |name| name));
            let ground =
                base.and_then(|storey| storey.terrain.as_ref()).map_or(terrain, |name| self.script.terrain(name));
            let mut add = |run: &mut Self| {
                let piece = pool.draw(ground, &mut run.dice).ok_or(None)?;
                let corner = run.board.draw_place(&command.rects, piece.size, &mut run.dice).ok_or(Some(piece))?;
                run.lay(piece, corner);
                run.stack(command, terrain, corner, piece, None);
                Ok::<(), Option<&Piece>>(())
            };
            match command.action {
                Action::AddBlock => success |= add(self).is_ok(),
                Action::FillArea => loop {
                    let reason = match add(self) {
                        Ok(()) => {
                            success = true;
                            continue;
                        }
                        Err(None) => "stopped when its draw gave no section".to_owned(),
                        Err(Some(piece)) => {
                            format!("stopped when it drew `{}` and found no room for it", piece.section)
                        }
                    };
                    break self.last_fill = Some((index, reason));
                },
                Action::AddLine => success = self.add_lines(command, terrain),
                Action::AddCraft | Action::AddUfo => {
                    success |= self.add_vessel(command, [ground, terrain], &mut pool)?
                }
                Action::DigTunnel => {
                    self.dig(command);
                    return Ok(true);
                }
                Action::CheckBlock => return Ok(self.check(command, terrain)),
                Action::RemoveBlock => return Ok(self.remove(command, terrain)),
                Action::Resize => return self.resize(command).map(|()| false),
            }
        }
        Ok(success)
    }

    fn placement(&self, piece: &Piece, corner: Square) -> Placement {
        Placement::new(&piece.section, self.cells(corner), Orient::IDENTITY)
    }

    pub fn lay(&mut self, piece: &'a Piece, corner: Square) {
        let placement = self.placement(piece, corner);
        self.board.fill(corner, piece.size, Some(piece));
        self.journal.note(|| SolverStep::Laid(placement.clone()));
        self.plan.lay(placement, piece.levels);
    }

    /// Lays a piece on or over what is there.
    pub fn lay_above(&mut self, piece: &Piece, corner: Square, level: i32) {
        let mut placement = self.placement(piece, corner);
        (placement.overlay, placement.level) = (true, level);
        self.plan.lay(placement, piece.levels);
    }

    pub fn lift(&mut self, corner: Square) {
        let Some(piece) = self.board.corner(corner) else { return };
        let placement = self.placement(piece, corner);
        self.board.fill(corner, piece.size, None);
        self.plan.clear(placement.at, self.cells(piece.size));
        self.journal.note(|| SolverStep::Lifted(placement));
    }

    fn add_lines(&mut self, command: &'a Command, terrain: &'a [Piece]) -> bool {
        let success = self.add_line(command, terrain, command.direction == Some(Course::Horizontal));
        if success && command.direction == Some(Course::Both) {
            self.add_line(command, terrain, true);
        }
        success
    }

    fn add_line(&mut self, command: &'a Command, terrain: &'a [Piece], is_horizontal: bool) -> bool {
        let [vertical, horizontal, crossing] = command.road_groups.unwrap_or(Command::ROAD_GROUPS);
        let (along, across) = if is_horizontal { (horizontal, vertical) } else { (vertical, horizontal) };
        let named = command.vertical_levels.iter().find(|storey| storey.kind == StoreyKind::Line);
        let roads = named.and_then(|storey| storey.terrain.as_ref()).map_or(terrain, |name| self.script.terrain(name));
        for _ in 0..ROAD_TRIES {
            let Some([x, y]) = self.board.draw_place(&command.rects, [1, 1], &mut self.dice) else { break };
            let [width, depth] = self.board.size;
            let (start, size) = if is_horizontal { ([0, y], [width, 1]) } else { ([x, 0], [1, depth]) };
            let is_road = |square| {
                self.board.corner(square).is_some_and(|piece| piece.size == [1, 1] && piece.groups.contains(&across))
            };
            if !footprint(start, size).all(|square| self.board.cover(square).is_none() || is_road(square)) {
                continue;
            }
            let draw = |square| {
                let group = if self.board.cover(square).is_some() { crossing } else { along };
                Some((square, of_group(roads, group, [1, 1], &mut self.dice)?))
            };
            let Some(pieces) = footprint(start, size).map(draw).collect::<Option<Vec<_>>>() else { break };
            for (square, piece) in pieces {
                self.lift(square);
                self.lay_road(command, terrain, square, piece);
            }
            return true;
        }
        false
    }

    /// `terrains` are that of the ground, and that of the command.
    fn add_vessel(
        &mut self,
        command: &'a Command,
        terrains: [&'a [Piece]; 2],
        pool: &mut Pool,
    ) -> Result<bool, String> {
        let is_craft = command.action == Action::AddCraft;
        let vessel = command.vessel.as_ref().and_then(|name| self.dice.pick(self.script.terrain(name)));
        let Some(size) = vessel.map(|piece| piece.size).or(is_craft.then_some(LANDING_ZONE)) else { return Ok(false) };
        let Some(corner) = self.board.draw_place(&command.rects, size, &mut self.dice) else {
            let is_fatal = command.required && command.label == 0;
            return if is_fatal { Err("finds no room for its vessel".into()) } else { Ok(false) };
        };
        let mut level = 0;
        for square in footprint(corner, size) {
            if let Some(piece) = pool.draw(terrains[0], &mut self.dice)
                && self.board.is_free(square, piece.size)
            {
                self.lay(piece, square);
                level = level.max(self.stack(command, terrains[1], square, piece, vessel));
            }
        }
        let vessel = vessel.map(|piece| (piece.section.clone(), piece.levels));
        self.plan.berths.push(Berth { at: self.cells(corner), size: self.cells(size), level, vessel, is_craft });
        Ok(true)
    }

    fn dig(&mut self, command: &Command) {
        let rect = command.rects.first().copied().unwrap_or(USUAL_OPENING);
        let sides = [(Side::East, Course::Vertical), (Side::South, Course::Horizontal)];
        for square @ [x, y] in footprint([0, 0], self.board.size) {
            for (side, _) in sides.into_iter().filter(|&(_, not)| command.direction != Some(not)) {
                let beyond = [x + side.offset().x, y + side.offset().y];
                let covers = self.board.cover(square).zip(self.board.cover(beyond));
                if covers.is_some_and(|((_, one), (_, other))| one != other) {
                    let (at, module) = (self.cells(square), self.script.module);
                    let tunnel = command.tunnel.clone().unwrap_or_default();
                    self.plan.works.push(Work::Dig(Opening { at, module, side, rect, tunnel }));
                }
            }
        }
    }

    fn check(&self, command: &Command, terrain: &[Piece]) -> bool {
        let is_listed = |piece: &Piece| {
            let mut listed = command.blocks.iter().filter_map(|&index| terrain.get(usize::try_from(index).ok()?));
            listed.any(|listed| std::ptr::eq(listed, piece))
        };
        self.board.within(&command.rects, [1, 1]).into_iter().any(|square| match (&*command.groups, &*command.blocks) {
            ([], []) => self.board.cover(square).is_some(),
            ([], _) => self.board.corner(square).is_some_and(is_listed),
            (groups, _) => groups.iter().any(|&group| self.board.is_in_group(square, group)),
        })
    }

    fn remove(&mut self, command: &Command, terrain: &[Piece]) -> bool {
        // The game does not compare blocks: any position that exists removes them all.
        let is_listed = command.blocks.iter().any(|&index| usize::try_from(index).is_ok_and(|at| at < terrain.len()));
        let is_wanted = |piece: &Piece| match &*command.groups {
            [] => command.blocks.is_empty() || is_listed,
            groups => groups.iter().any(|group| piece.groups.contains(group)),
        };
        let mut corners = self.board.within(&command.rects, [1, 1]);
        corners.retain(|&square| self.board.corner(square).is_some_and(is_wanted));
        corners.iter().for_each(|&corner| self.lift(corner));
        !corners.is_empty()
    }

    fn resize(&mut self, command: &Command) -> Result<(), String> {
        if !self.board.is_untouched() || !self.plan.berths.is_empty() {
            return Err("comes after a section was laid".into());
        }
        let asked = command.size.unwrap_or_default();
        let size = [0, 1].map(|axis| if asked[axis] > 0 { asked[axis] } else { self.board.size[axis] });
        self.levels = command.height.filter(|&height| height > 0).map_or(self.levels, i32::from);
        let [width, depth] = self.cells(size);
        Size::new(width, depth, self.levels).map_err(|error| format!("cannot be done: {error}"))?;
        (self.board, self.plan) = (Board::new(size), Plan::new([width, depth]));
        Ok(())
    }
}

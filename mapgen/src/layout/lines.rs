//! Roads, rivers and shores: routes across the grid, which then decide where their labels lie.

use loftworks_voxel::{Dice, Placement, Side};

use super::bits;
use super::constraints::Constraints;
use super::options::{BlockedModule, ModuleOptions};
use super::table::{CompiledTable, ModuleEdge};
use crate::failure::Explanation;
use crate::{Conflict, Line, LineEnd};

/// For each side of a module, the label of the line that crosses it.
type Crossings = [Option<ModuleEdge>; 4];

pub(super) struct LineRouter<'a, 't> {
    constraints: &'a Constraints<'t>,
    labels: Vec<ModuleEdge>,
    crossings: Vec<Crossings>,
}

/// One line being routed.
struct LineRoute<'a> {
    line: &'a Line,
    label: ModuleEdge,
    heading: Side,
    /// The first module that it could not pass, with the crossings that it wanted there.
    refused: Option<(usize, Crossings)>,
    /// For each module, the sides through which it has been entered.
    tried: Vec<[bool; 4]>,
}

/// A module that a route has entered.
struct RouteStep {
    module: usize,
    entry: Side,
    /// Its crossings before the line came.
    before: Crossings,
    /// The ways on that are not yet tried.
    exits: Vec<Side>,
}

impl<'a, 't> LineRouter<'a, 't> {
    pub fn new(constraints: &'a Constraints<'t>) -> Self {
        let labels: Vec<ModuleEdge> =
            constraints.table.location.lines.iter().filter_map(|line| constraints.table.edge(&line.label)).collect();
        let modules = if labels.is_empty() { 0 } else { constraints.grid.module_count() };
        Self { constraints, labels, crossings: vec![[None; 4]; modules] }
    }

    /// Takes the lines of an earlier layout, if a pin lies on one. A new route would hardly ever meet the pin.
    pub fn keep(&mut self, layout: &[Placement]) -> bool {
        let Constraints { table, grid, pins, .. } = self.constraints;
        let has_line = |state: usize| table.states[state].edges.iter().any(|edge| self.labels.contains(edge));
        let mut pinned = pins.iter().flat_map(|(pin, _)| pin.cover(table, *grid));
        if layout.is_empty() || !pinned.any(|(_, state)| has_line(state)) {
            return false;
        }
        let pieces = layout
            .iter()
            .filter(|placement| !placement.overlay)
            .filter_map(|placement| self.constraints.find(placement));
        for (module, state) in pieces.flat_map(|laid| laid.cover(table, *grid)) {
            self.crossings[module] =
                table.states[state].edges.map(|edge| if self.labels.contains(&edge) { Some(edge) } else { None });
        }
        true
    }

    pub fn route_all(&mut self, options: &ModuleOptions<'_>, dice: &mut Dice) -> Result<(), Explanation> {
        let Constraints { table, grid, .. } = self.constraints;
        for (line, label) in table.location.lines.iter().zip(self.labels.clone()) {
            let end = line.to.and_then(LineEnd::side);
            let from = line.from.or(end.map(Side::opposite)).unwrap_or_else(|| Side::ALL[dice.index(4)]);
            let mut starts: Vec<usize> =
                (0..grid.module_count()).filter(|&module| grid.beside(module, from).is_none()).collect();
            let repeats = line.every.map_or(1, |every| (starts.len() / every as usize).max(1));
            let breadth = starts.len();
            for repeat in 0..repeats {
                if !dice.chance(line.chance.into()) {
                    continue;
                }
                // Each repeat starts in its own band if it can, and off its last row, which spreads them out.
                starts.sort_unstable();
                starts.rotate_left(repeat * breadth / repeats);
                let band_width = if repeats > 1 { breadth / repeats - 1 } else { breadth };
                let (band, rest) = starts.split_at_mut(band_width.max(1));
                dice.shuffle(band);
                dice.shuffle(rest);
                let mut route = LineRoute {
                    line,
                    label,
                    heading: end.unwrap_or(from.opposite()),
                    refused: None,
                    tried: vec![[false; 4]; grid.module_count()],
                };
                self.route_from_any(&mut route, options, dice, &starts, from)?;
            }
        }
        Ok(())
    }

    /// Keeps the route from the first of the starts that has one.
    fn route_from_any(
        &mut self,
        route: &mut LineRoute<'_>,
        options: &ModuleOptions<'_>,
        dice: &mut Dice,
        starts: &[usize],
        from: Side,
    ) -> Result<(), Explanation> {
        for &start in starts {
            if self.extend(route, options, dice, start, from) {
                return Ok(());
            }
        }
        Err(self.no_route(route))
    }

    /// Searches depth first from a module entered through one side, and keeps the route if it reaches its end.
    fn extend(
        &mut self,
        route: &mut LineRoute<'_>,
        options: &ModuleOptions<'_>,
        dice: &mut Dice,
        start: usize,
        from: Side,
    ) -> bool {
        let mut way: Vec<RouteStep> = Vec::new();
        let mut next = Some((start, from));
        loop {
            if let Some((module, entry)) = next.take()
                && self.may_enter(route, module, entry)
            {
                let before = self.crossings[module];
                let joins = route.line.to == Some(LineEnd::Junction) && before.contains(&Some(route.label));
                if joins && !way.is_empty() && self.try_crossing(route, options, module, before, &[entry]) {
                    return true;
                }
                let exits = if joins { Vec::new() } else { exits(route, entry, dice) };
                way.push(RouteStep { module, entry, before, exits });
            }
            let Some(step) = way.last_mut() else { return false };
            let Some(exit) = step.exits.pop() else {
                self.crossings[step.module] = step.before;
                way.pop();
                continue;
            };
            let beyond = self.constraints.grid.beside(step.module, exit);
            let may_leave = exit == route.heading && route.line.to != Some(LineEnd::Junction);
            if step.before[exit as usize].is_none()
                && (beyond.is_some() || may_leave)
                && self.try_crossing(route, options, step.module, step.before, &[step.entry, exit])
            {
                let Some(beyond) = beyond else { return true };
                next = Some((beyond, exit.opposite()));
            }
        }
    }

    fn may_enter(&self, route: &mut LineRoute<'_>, module: usize, entry: Side) -> bool {
        let constraints = self.constraints;
        let margin = i32::from(route.line.margin);
        let [x, y] = constraints.grid.position(module);
        let (across, breadth) =
            if route.heading.offset().x == 0 { (x, constraints.grid.width) } else { (y, constraints.grid.depth) };
        let runs_in_from_side = route.line.from.is_some_and(|from| from != route.heading.opposite());
        let in_region = route.line.region.is_none_or(|region| {
            region.holds(constraints.grid_cell(module), [constraints.table.location.module; 2], constraints.size())
        });
        let is_new = !route.tried[module][entry as usize];
        route.tried[module][entry as usize] = true;
        is_new
            && in_region
            && (runs_in_from_side || (margin..breadth - margin).contains(&across))
            && self.crossings[module][entry as usize].is_none()
    }

    /// Adds crossings to a module if some section that may lie there has just those.
    fn try_crossing(
        &mut self,
        route: &mut LineRoute<'_>,
        options: &ModuleOptions<'_>,
        module: usize,
        mut crossings: Crossings,
        sides: &[Side],
    ) -> bool {
        for &side in sides {
            crossings[side as usize] = Some(route.label);
        }
        let table = self.constraints.table;
        // A larger section may suit one module of a route and not the next, so a route never counts on one.
        let is_whole = |state: usize| table.pieces[table.states[state].piece].states.len() == 1;
        let small_pieces_exist = || {
            bits::members(options.at(module))
                .any(|state| is_whole(state) && table.states[state].edges.contains(&route.label))
        };
        let carriers = || bits::members(options.at(module)).filter(|&state| self.carries(table, state, crossings));
        let possible = carriers().any(is_whole) || (carriers().next().is_some() && !small_pieces_exist());
        if possible {
            self.crossings[module] = crossings;
        } else if route.refused.is_none() {
            route.refused = Some((module, crossings));
        }
        possible
    }

    /// Whether a state has line labels on just these sides. A line may also run inside a piece that has its label.
    fn carries(&self, table: &CompiledTable, state: usize, crossings: Crossings) -> bool {
        let state = &table.states[state];
        let piece_has = |label| {
            table.states[table.pieces[state.piece].states.clone()].iter().any(|state| state.edges.contains(&label))
        };
        state.edges.into_iter().zip(crossings).all(|pair| match pair {
            (ModuleEdge::Seam(_), Some(label)) => piece_has(label),
            (edge, Some(label)) => edge == label,
            (edge, None) => !self.labels.contains(&edge),
        })
    }

    fn no_route(&self, route: &LineRoute<'_>) -> Explanation {
        let wanted =
            route.refused.map(|(_, crossings)| crossings.map(|edge| self.constraints.table.label(edge?).cloned()));
        let telling = route.refused.filter(|&(module, crossings)| self.is_particular(module, crossings));
        Explanation {
            at: telling.map(|(module, _)| self.constraints.cell(module)),
            wanted: wanted.map(Box::new),
            ..Explanation::of(vec![Conflict::Line { label: route.line.label.clone() }])
        }
    }

    /// Whether a refusal is down to its module: another line runs there, or the table has a section that fits elsewhere.
    fn is_particular(&self, module: usize, crossings: Crossings) -> bool {
        let table = self.constraints.table;
        self.crossings[module] != [None; 4]
            || (0..table.states.len()).any(|state| self.carries(table, state, crossings))
    }

    /// Leaves each module only the states that carry its lines.
    pub fn apply(&self, options: &mut ModuleOptions<'_>) -> Result<(), BlockedModule> {
        let table = self.constraints.table;
        let mut masks = std::collections::BTreeMap::new();
        for (module, &crossings) in self.crossings.iter().enumerate() {
            let mask = masks
                .entry(crossings)
                .or_insert_with(|| bits::from_fn(table.states.len(), |state| self.carries(table, state, crossings)));
            options.keep(module, |word| mask[word])?;
        }
        options.propagate()
    }
}

/// The ways on, with the preferred one last.
fn exits(route: &LineRoute<'_>, entry: Side, dice: &mut Dice) -> Vec<Side> {
    let mut exits = vec![route.heading.turned(1), route.heading.turned(3)];
    dice.shuffle(&mut exits);
    let turns_aside = dice.chance(route.line.bends.into());
    exits.insert(if turns_aside { 0 } else { 2 }, route.heading);
    exits.retain(|&exit| exit != entry);
    exits
}

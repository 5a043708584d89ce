//! Decides which sides between modules are walls, so that what is left is rooms and tunnels with routes and loops.

use loftworks_voxel::{Dice, Side};

use super::bits;
use super::constraints::Constraints;
use super::grid::LaidPiece;
use super::options::{BlockedModule, ModuleOptions};
use super::table::ModuleEdge;
use crate::Enclosure;
use crate::routes::PassageGraph;

/// A wall is put in only if the ways round it are found within so many modules, which keeps time in step with area.
const DETOUR_MODULES: usize = 60;
/// The places tried for each hall.
const HALL_TRIES: usize = 24;

/// The east or south side of a module, and the module beyond it.
#[derive(Clone, Copy)]
struct InnerSide {
    module: usize,
    side: Side,
    beyond: usize,
}

impl InnerSide {
    /// Leaves both modules only the states in a set for their side, or else changes nothing.
    fn keep(self, options: &mut ModuleOptions<'_>, by_side: &[Vec<u64>; 4]) -> Result<(), BlockedModule> {
        let mark = options.mark();
        let near = options.keep(self.module, |word| by_side[self.side as usize][word]);
        let far = near.and_then(|()| options.keep(self.beyond, |word| by_side[self.side.opposite() as usize][word]));
        far.and_then(|()| options.propagate()).inspect_err(|_| options.undo(mark))
    }
}

impl Constraints<'_> {
    pub fn enclose(
        &self,
        enclosure: &Enclosure,
        options: &mut ModuleOptions<'_>,
        dice: &mut Dice,
    ) -> Result<(), BlockedModule> {
        let Self { table, grid, .. } = *self;
        self.lay_halls(enclosure.scaled(enclosure.halls, grid.module_count()), options, dice);
        let is_wall = |edge: ModuleEdge| table.label(edge).is_some_and(|label| enclosure.walls.contains(label));
        let is_line = |edge| table.location.lines.iter().any(|line| table.label(edge) == Some(&line.label));
        let states = |test: &dyn Fn(ModuleEdge) -> bool| {
            Side::ALL.map(|side| table.states_where(|state| test(state.edges[side as usize])))
        };
        let closed = states(&is_wall);
        let open = states(&|edge| !is_wall(edge) && !is_line(edge));

        let mut graph = PassageGraph::new(grid.module_count());
        let mut sides = Vec::new();
        for module in 0..grid.module_count() {
            for side in [Side::East, Side::South] {
                if let Some(beyond) = grid.beside(module, side)
                    && bits::overlap(options.at(module), &open[side as usize])
                {
                    graph.join(module, beyond);
                    sides.push(InnerSide { module, side, beyond });
                }
            }
        }
        dice.shuffle(&mut sides);
        let loops = enclosure.scaled(enclosure.loops, grid.module_count());
        for inner in sides {
            graph.part(inner.module, inner.beyond);
            let is_spare = graph.loops() >= loops
                && graph.has_routes(inner.module, inner.beyond, enclosure.routes, DETOUR_MODULES);
            if is_spare && inner.keep(options, &closed).is_ok() {
                continue;
            }
            if inner.keep(options, &open).is_ok() {
                graph.join(inner.module, inner.beyond);
            } else {
                inner.keep(options, &closed)?;
            }
        }
        Ok(())
    }

    /// A section that is larger than a module would hardly ever suit walls that were drawn first.
    fn lay_halls(&self, count: usize, options: &mut ModuleOptions<'_>, dice: &mut Dice) {
        let Self { table, grid, .. } = *self;
        let mut used = vec![0; self.bounds.len()];
        let mut taken = vec![false; grid.module_count()];
        for _ in 0..count.min(grid.module_count() / 2) {
            for _ in 0..HALL_TRIES {
                let module = dice.index(grid.module_count());
                let is_hall = |&state: &usize| {
                    let row = table.states[state].row;
                    table.area(row) > 1
                        && table.counts.of_row[row].iter().all(|&group| used[group] < self.bounds[group].max)
                };
                let states: Vec<usize> = bits::members(options.at(module)).filter(is_hall).collect();
                let Some(drawn) = dice.weighted(states.iter().map(|&state| table.states[state].weight)) else {
                    continue;
                };
                let laid = LaidPiece::covering(table, grid, module, states[drawn]);
                if laid.footprint(table, grid).any(|module| taken[module]) {
                    continue;
                }
                let mark = options.mark();
                if options.fix(module, states[drawn]).and_then(|()| options.propagate()).is_err() {
                    options.undo(mark);
                    continue;
                }
                for module in laid.footprint(table, grid) {
                    taken[module] = true;
                }
                for &group in &table.counts.of_row[laid.row(table)] {
                    used[group] += 1;
                }
                break;
            }
        }
    }
}

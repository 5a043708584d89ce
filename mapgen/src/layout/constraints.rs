//! A table at one size, with its pins: everything that holds whatever the seed.

use loftworks_voxel::{Orient, Placement, Side};

use super::bits;
use super::counts::CountBounds;
use super::grid::{LaidPiece, ModuleGrid};
use super::options::ModuleOptions;
use super::table::{CompiledTable, ModuleEdge};
use crate::Conflict;
use crate::failure::Explanation;
use crate::footprint::{is_in_footprint, turned_footprint};

pub(super) struct Constraints<'t> {
    pub table: &'t CompiledTable,
    pub grid: ModuleGrid,
    /// How the grid lies on the map. The table's sides and regions are the grid's.
    turn: Orient,
    /// By group.
    pub bounds: Vec<CountBounds>,
    pub pins: Vec<(LaidPiece, Orient)>,
}

impl<'t> Constraints<'t> {
    pub fn new(
        table: &'t CompiledTable,
        size: [i32; 2],
        turn: Orient,
        pins: &[Placement],
    ) -> Result<Self, Explanation> {
        let [width, depth] = (turn.extent(size.into()) / table.location.module).into();
        let grid = ModuleGrid { width, depth };
        let bounds = table.counts.groups.iter().map(|group| group.bounds(grid.module_count() as u64)).collect();
        let mut constraints = Self { table, grid, turn, bounds, pins: Vec::new() };
        for pin in pins.iter().filter(|pin| !pin.overlay) {
            constraints.add_pin(pin)?;
        }
        Ok(constraints)
    }

    fn add_pin(&mut self, pin: &Placement) -> Result<(), Explanation> {
        let Self { table, grid, .. } = *self;
        let refusal = |reason: &str| Conflict::Pin { pin: pin.clone(), reason: reason.to_owned() };
        let Some(laid) = self.find(pin) else {
            return Err(Explanation::of(vec![refusal("is not a way that the table can lay a section on this map")]));
        };
        let orient = pin.orient.then(self.turn.inverse());
        if self.pins.contains(&(laid, orient)) {
            return Ok(());
        }
        for taken in self.pins.iter().flat_map(|(other, _)| other.footprint(table, grid)) {
            if laid.footprint(table, grid).any(|module| module == taken) {
                return Err(Explanation::of(vec![refusal("overlaps another pin")]));
            }
        }
        self.pins.push((laid, orient));
        for &group in &table.counts.of_row[laid.row(table)] {
            let pinned = self.pins.iter().filter(|(pin, _)| table.counts.holds(group, pin.row(table))).count();
            let max = self.bounds[group].max;
            if pinned as u64 > max {
                let used_up = Conflict::UsedUp { name: table.counts.groups[group].name.clone(), max };
                return Err(Explanation::of(vec![refusal("is one too many"), used_up]));
            }
        }
        Ok(())
    }

    /// The piece and module of a placement, if the table allows it.
    pub fn find(&self, placement: &Placement) -> Option<LaidPiece> {
        let module_size = self.table.location.module;
        let section = self.table.sections.iter().find(|section| section.name == placement.section)?;
        let map_size = self.turn.extent(self.size().into()).into();
        if placement.at.iter().any(|cell| cell % module_size != 0) || !is_in_footprint([0, 0], map_size, placement.at) {
            return None;
        }
        let extent = placement.orient.extent(section.size.into()).into();
        let [at, _] = turned_footprint(placement.at, extent, self.turn.inverse(), map_size);
        let orient = placement.orient.then(self.turn.inverse());
        let corner = self.grid.module_at(at.map(|cell| cell / module_size))?;
        let matches = |&piece: &usize| {
            let candidate = &self.table.pieces[piece];
            self.table.sections[candidate.row].name == placement.section
                && candidate.orients.contains(&orient)
                && self.may_lie(piece, self.grid.position(corner))
        };
        (0..self.table.pieces.len()).find(matches).map(|piece| LaidPiece { piece, corner })
    }

    pub fn placement(&self, laid: LaidPiece, orient: Orient) -> Placement {
        let extent = self.table.pieces[laid.piece].extent.map(|modules| modules * self.table.location.module);
        let [at, _] = turned_footprint(self.grid_cell(laid.corner), extent, self.turn, self.size());
        Placement::new(self.table.name(laid.row(self.table)), at, orient.then(self.turn))
    }

    /// A piece in the first of its turns, before one is drawn.
    pub fn provisional_placement(&self, laid: LaidPiece) -> Placement {
        self.placement(laid, self.table.pieces[laid.piece].orients[0])
    }

    /// A module's north-west cell on the map.
    pub fn cell(&self, module: usize) -> [i32; 2] {
        turned_footprint(self.grid_cell(module), [self.table.location.module; 2], self.turn, self.size())[0]
    }

    /// The same before the grid is turned.
    pub fn grid_cell(&self, module: usize) -> [i32; 2] {
        self.grid.position(module).map(|modules| modules * self.table.location.module)
    }

    pub fn size(&self) -> [i32; 2] {
        [self.grid.width, self.grid.depth].map(|modules| modules * self.table.location.module)
    }

    /// Whether a piece with this north-west module is on the map and in its region.
    pub fn may_lie(&self, piece: usize, [x, y]: [i32; 2]) -> bool {
        let piece = &self.table.pieces[piece];
        let location = &self.table.location;
        let cells = |modules: [i32; 2]| modules.map(|modules| modules * location.module);
        let in_region = || {
            location.table[piece.row]
                .region
                .is_none_or(|region| region.holds(cells([x, y]), cells(piece.extent), self.size()))
        };
        x >= 0
            && y >= 0
            && x + piece.extent[0] <= self.grid.width
            && y + piece.extent[1] <= self.grid.depth
            && in_region()
    }

    /// Whether an edge may lie on one side of the map.
    pub fn suits_border(&self, edge: ModuleEdge, side: Side) -> bool {
        let location = &self.table.location;
        let allowed = location.border.side(side);
        let is_line = |label: &String| location.lines.iter().any(|line| line.label == *label);
        allowed.is_empty() || self.table.label(edge).is_none_or(|label| allowed.contains(label) || is_line(label))
    }

    /// Whether some turn of a row is no larger than the map.
    pub fn has_space_for(&self, row: usize) -> bool {
        let [width, depth] = self.table.sections[row].size;
        let fits = |extent: [i32; 2]| extent[0] <= self.size()[0] && extent[1] <= self.size()[1];
        fits([width, depth]) || (self.table.location.table[row].rotate && fits([depth, width]))
    }

    /// Whether no rule rules a row out entirely.
    pub fn may_use(&self, row: usize) -> bool {
        let counts = &self.table.counts;
        self.has_space_for(row)
            && counts.of_row[row].iter().all(|&group| self.bounds[group].max > 0)
            && counts.excluded_by(row).all(|group| !counts.holds(group, row))
    }

    /// Each module's states by size, region and border alone.
    pub fn initial_options(&self) -> ModuleOptions<'t> {
        let table = self.table;
        let usable: Vec<bool> = table.rows().map(|row| self.may_use(row)).collect();
        let is_free = |piece: usize| {
            table.pieces[piece].states.len() == 1 && table.location.table[table.pieces[piece].row].region.is_none()
        };
        let anywhere = table.states_where(|state| usable[state.row] && is_free(state.piece));
        let particular = table.states_where(|state| usable[state.row] && !is_free(state.piece));
        let borders = Side::ALL.map(|side| {
            table.states_where(|state| {
                let edge = state.edges[side as usize];
                self.suits_border(edge, side) && table.may_face(state.row, edge, None)
            })
        });

        let mut options = anywhere.repeat(self.grid.module_count());
        for (module, options) in options.chunks_mut(table.words()).enumerate() {
            let [x, y] = self.grid.position(module);
            for index in bits::members(&particular) {
                let state = &table.states[index];
                if self.may_lie(state.piece, [x - state.offset[0], y - state.offset[1]]) {
                    bits::insert(options, index);
                }
            }
            for (border, neighbour) in borders.iter().zip(self.grid.neighbours(module)) {
                if neighbour.is_none() {
                    bits::intersect(options, border);
                }
            }
        }
        ModuleOptions::new(table, self.grid, options)
    }
}

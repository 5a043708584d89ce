//! A table at one size, with its pins: everything that holds whatever the seed.

use loftworks_voxel::{Orient, Placement, Side};

use super::board::Board;
use super::counts::Bounds;
use super::grid::{Grid, Laid};
use super::table::{Face, Table};
use super::{Stuck, bits};
use crate::Conflict;

pub(super) struct Puzzle<'t> {
    pub table: &'t Table,
    pub grid: Grid,
    /// By group.
    pub bounds: Vec<Bounds>,
    pub pins: Vec<(Laid, Orient)>,
}

impl<'t> Puzzle<'t> {
    pub fn new(table: &'t Table, size: [i32; 2], pins: &[Placement]) -> Result<Self, Stuck> {
        let [width, depth] = size.map(|side| side / table.location.module);
        let grid = Grid { width, depth };
        let bounds = table.counts.groups.iter().map(|group| group.bounds(grid.squares() as u64)).collect();
        let mut puzzle = Self { table, grid, bounds, pins: Vec::new() };
        for pin in pins.iter().filter(|pin| !pin.overlay) {
            let refuse =
                |reason: &str| Stuck::over(vec![Conflict::Pin { pin: pin.clone(), reason: reason.to_owned() }]);
            let laid =
                puzzle.find(pin).ok_or_else(|| refuse("is not a way that the table can lay a section on this map"))?;
            if puzzle.pins.contains(&(laid, pin.orient)) {
                continue;
            }
            let squares = |laid: Laid| laid.cover(table, grid).map(|(square, _)| square);
            if puzzle
                .pins
                .iter()
                .any(|&(other, _)| squares(other).any(|taken| squares(laid).any(|square| square == taken)))
            {
                return Err(refuse("overlaps another pin"));
            }
            puzzle.pins.push((laid, pin.orient));
            for &group in &table.counts.of_row[laid.row(table)] {
                let pinned = puzzle.pins.iter().filter(|(pin, _)| table.counts.holds(group, pin.row(table))).count();
                let max = puzzle.bounds[group].max;
                if pinned as u64 > max {
                    let mut stuck = refuse("is one too many");
                    stuck.conflicts.push(Conflict::UsedUp { name: table.counts.groups[group].name.clone(), max });
                    return Err(stuck);
                }
            }
        }
        Ok(puzzle)
    }

    /// The piece and square of a placement, if the table allows it.
    pub fn find(&self, placement: &Placement) -> Option<Laid> {
        let module = self.table.location.module;
        let corner = self
            .grid
            .square(placement.at.map(|cell| cell / module))
            .filter(|_| placement.at.iter().all(|cell| cell % module == 0))?;
        let matches = |&piece: &usize| {
            let candidate = &self.table.pieces[piece];
            self.table.sections[candidate.row].name == placement.section
                && candidate.orients.contains(&placement.orient)
                && self.may_lie(piece, self.grid.position(corner))
        };
        (0..self.table.pieces.len()).find(matches).map(|piece| Laid { piece, corner })
    }

    pub fn placement(&self, laid: Laid, orient: Orient) -> Placement {
        Placement::new(self.table.name(laid.row(self.table)), self.cell(laid.corner), orient)
    }

    /// A square's north-west cell.
    pub fn cell(&self, square: usize) -> [i32; 2] {
        self.grid.position(square).map(|module| module * self.table.location.module)
    }

    pub fn size(&self) -> [i32; 2] {
        [self.grid.width, self.grid.depth].map(|modules| modules * self.table.location.module)
    }

    /// Whether a piece with this north-west square is on the map and in its region.
    pub fn may_lie(&self, piece: usize, [x, y]: [i32; 2]) -> bool {
        let (piece, location) = (&self.table.pieces[piece], &self.table.location);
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
    pub fn suits_border(&self, face: Face, side: Side) -> bool {
        let location = &self.table.location;
        let allowed = location.border.side(side);
        let is_line = |label: &String| location.lines.iter().any(|line| line.label == *label);
        allowed.is_empty() || self.table.label(face).is_none_or(|label| allowed.contains(label) || is_line(label))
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

    /// Each square's states by size, region and border alone.
    pub fn board(&self) -> Board<'t> {
        let table = self.table;
        let usable: Vec<bool> = (0..table.sections.len()).map(|row| self.may_use(row)).collect();
        let is_free = |piece: usize| {
            table.pieces[piece].states.len() == 1 && table.location.table[table.pieces[piece].row].region.is_none()
        };
        let anywhere = table.states_where(|state| usable[state.row] && is_free(state.piece));
        let particular = table.states_where(|state| usable[state.row] && !is_free(state.piece));
        let borders =
            Side::ALL.map(|side| table.states_where(|state| self.suits_border(state.faces[side as usize], side)));

        let mut options = anywhere.repeat(self.grid.squares());
        for (square, options) in options.chunks_mut(table.words()).enumerate() {
            let [x, y] = self.grid.position(square);
            for index in bits::members(&particular) {
                let state = &table.states[index];
                if self.may_lie(state.piece, [x - state.offset[0], y - state.offset[1]]) {
                    bits::insert(options, index);
                }
            }
            for (border, _) in
                borders.iter().zip(self.grid.neighbours(square)).filter(|(_, neighbour)| neighbour.is_none())
            {
                options.iter_mut().zip(border).for_each(|(options, border)| *options &= border);
            }
        }
        Board::new(table, self.grid, options)
    }
}

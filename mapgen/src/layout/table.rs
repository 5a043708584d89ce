//! A location compiled for the solver, at no particular size.
//!
//! A *piece* is a table row turned some way; a *state* is one module of a piece. Each square of
//! the grid ends up with one state.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use loftworks_voxel::{Cell, Orient, Side};

use super::bits;
use super::counts::Counts;
use crate::{Kit, Location, Section};

/// What one side of a state shows its neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Face {
    /// An edge that fits any other edge.
    Any,
    /// A position in [`Table::labels`].
    Label(usize),
    /// The inside of a piece, which only this state continues.
    Seam(usize),
}

#[derive(Debug)]
pub(super) struct Piece {
    pub row: usize,
    /// The turns that give this footprint and these edges, which the solver need not tell apart.
    pub orients: Vec<Orient>,
    /// In modules.
    pub extent: [i32; 2],
    /// Row by row.
    pub states: Range<usize>,
}

#[derive(Debug)]
pub(super) struct State {
    pub piece: usize,
    pub row: usize,
    pub offset: [i32; 2],
    pub faces: [Face; 4],
    /// The row's weight, shared among its turns and modules.
    pub weight: u64,
    /// For each side, a position in [`Table::classes`].
    pub classes: [usize; 4],
}

/// The states that accept the same neighbours on one side.
#[derive(Debug)]
pub(super) struct Class {
    pub members: Vec<u64>,
    pub accepts: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) location: Location,
    /// By row.
    pub(crate) sections: Vec<Arc<Section>>,
    pub(super) labels: Vec<String>,
    pub(super) pieces: Vec<Piece>,
    pub(super) states: Vec<State>,
    pub(super) classes: Vec<Class>,
    pub(super) counts: Counts,
}

impl Table {
    /// The location must have passed validation against the kit.
    pub(crate) fn new(location: Location, kit: &Kit) -> Self {
        let sections = location.table.iter().map(|entry| Arc::clone(&kit.sections[&entry.section])).collect();
        let mut table = Self {
            location,
            sections,
            labels: Vec::new(),
            pieces: Vec::new(),
            states: Vec::new(),
            classes: Vec::new(),
            counts: Counts::default(),
        };
        (0..table.sections.len()).for_each(|row| table.add_row(row));
        table.sort_into_classes();
        table.counts = Counts::new(&table, kit);
        table
    }

    fn add_row(&mut self, row: usize) {
        let entry = self.location.table[row].clone();
        let allowed =
            |orient: &Orient| (entry.rotate || orient.quarters() == 0) && (entry.mirror || !orient.mirrored());
        let orients: Vec<Orient> = Orient::ALL.into_iter().filter(allowed).collect();
        let mut alike: BTreeMap<_, Vec<Orient>> = BTreeMap::new();
        for &orient in &orients {
            alike.entry(self.turned_faces(row, orient)).or_default().push(orient);
        }
        for ((extent @ [width, _], faces), turns) in alike {
            let (first, piece) = (self.states.len(), self.pieces.len());
            let weight = ((u64::from(entry.weight.min(1 << 20)) << 12) * turns.len() as u64)
                .div_ceil((orients.len() * faces.len()) as u64);
            for (index, outer) in (0..).zip(faces) {
                let seam =
                    |side: Side| Face::Seam(first + (index + side.offset().x + side.offset().y * width) as usize);
                let faces = Side::ALL.map(|side| outer[side as usize].unwrap_or_else(|| seam(side)));
                self.states.push(State {
                    piece,
                    row,
                    offset: [index % width, index / width],
                    faces,
                    weight,
                    classes: [0; 4],
                });
            }
            self.pieces.push(Piece { row, orients: turns, extent, states: first..self.states.len() });
        }
    }

    /// A turned section's extent in modules, and the outer faces of each module.
    fn turned_faces(&mut self, row: usize, orient: Orient) -> ([i32; 2], Vec<[Option<Face>; 4]>) {
        let section = Arc::clone(&self.sections[row]);
        let [width, depth] = section.size.map(|side| side / self.location.module);
        let extent = orient.extent([width, depth].into());
        let mut faces = vec![[None; 4]; (width * depth) as usize];
        for (x, y) in (0..depth).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let turned = orient.square(Cell::new(x, y, 0).vector(), [width, depth].into());
            let outer = [(y == 0, x), (x == width - 1, y), (y == depth - 1, x), (x == 0, y)];
            for (side, (_, module)) in Side::ALL.into_iter().zip(outer).filter(|(_, (is_outer, _))| *is_outer) {
                let face = section.edges.label(side, module as usize).map_or(Face::Any, |label| self.intern(label));
                faces[(turned.y * extent.x + turned.x) as usize][orient.side(side) as usize] = Some(face);
            }
        }
        (extent.into(), faces)
    }

    fn intern(&mut self, label: &str) -> Face {
        self.face(label).unwrap_or_else(|| {
            self.labels.push(label.to_owned());
            Face::Label(self.labels.len() - 1)
        })
    }

    fn sort_into_classes(&mut self) {
        let rows = 0..self.sections.len();
        let shunned: Vec<Vec<bool>> =
            rows.clone().map(|row| rows.clone().map(|other| self.shuns(row, other)).collect()).collect();
        let total = self.states.len();
        for side in Side::ALL {
            let mut known = BTreeMap::new();
            for index in 0..total {
                let (face, shunned) = (self.states[index].faces[side as usize], &shunned[self.states[index].row]);
                let class = *known.entry((face, shunned)).or_insert_with(|| {
                    let accepts = bits::from_fn(total, |other| {
                        match (face, self.states[other].faces[side.opposite() as usize]) {
                            (Face::Seam(next), _) => next == other,
                            (_, Face::Seam(_)) => false,
                            (_, facing) => face.fits(facing) && !shunned[self.states[other].row],
                        }
                    });
                    self.classes.push(Class { members: bits::empty(total), accepts });
                    self.classes.len() - 1
                });
                bits::insert(&mut self.classes[class].members, index);
                self.states[index].classes[side as usize] = class;
            }
        }
    }

    /// A section that appears once cannot lie beside itself either.
    fn shuns(&self, row: usize, other: usize) -> bool {
        let entry = &self.location.table[row];
        (row == other && entry.max == Some(1) && entry.per.is_none()) || self.forbidden_pair(row, other).is_some()
    }

    pub(super) fn forbidden_pair(&self, row: usize, other: usize) -> Option<&[String; 2]> {
        let (one, other) = (&self.sections[row], &self.sections[other]);
        let applies = |[a, b]: &&[String; 2]| {
            (one.answers_to(a) && other.answers_to(b)) || (one.answers_to(b) && other.answers_to(a))
        };
        self.location.never_adjacent.iter().find(applies)
    }

    pub(super) fn face(&self, label: &str) -> Option<Face> {
        self.labels.iter().position(|known| known == label).map(Face::Label)
    }

    pub(super) fn label(&self, face: Face) -> Option<&String> {
        if let Face::Label(index) = face { self.labels.get(index) } else { None }
    }

    /// The states that may lie on one side of a state.
    pub(super) fn accepts(&self, state: usize, side: Side) -> &[u64] {
        &self.classes[self.states[state].classes[side as usize]].accepts
    }

    pub(super) fn states_where(&self, test: impl Fn(&State) -> bool) -> Vec<u64> {
        bits::from_fn(self.states.len(), |state| test(&self.states[state]))
    }

    pub(super) fn name(&self, row: usize) -> String {
        self.sections[row].name.clone()
    }

    /// A row's area in modules.
    pub(super) fn area(&self, row: usize) -> u64 {
        self.sections[row].size.iter().map(|side| (side / self.location.module) as u64).product()
    }

    pub(super) fn words(&self) -> usize {
        self.states.len().div_ceil(64)
    }
}

impl Face {
    /// Whether two outer edges may touch.
    pub fn fits(self, other: Self) -> bool {
        self == other || self == Self::Any || other == Self::Any
    }
}

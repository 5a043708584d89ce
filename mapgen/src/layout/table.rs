//! A location compiled for the solver, at no particular size.
//!
//! A *piece* is a table row turned some way; a *state* is one module of a piece. Each module of
//! the grid ends up with one state.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use loftworks_voxel::{Cell, Orient, Side};

use super::bits;
use super::counts::CountRules;
use super::frontage::Frontage;
use crate::footprint::footprint;
use crate::{Kit, Location, Section};

/// What one side of a state shows its neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ModuleEdge {
    /// An edge that fits any other edge.
    Any,
    /// A position in [`CompiledTable::labels`].
    Label(usize),
    /// The inside of a piece, which only this state continues.
    Seam(usize),
}

#[derive(Debug)]
pub(super) struct LayoutPiece {
    pub row: usize,
    /// The turns that give this footprint and these edges, which the solver need not tell apart.
    pub orients: Vec<Orient>,
    /// In modules.
    pub extent: [i32; 2],
    /// Row by row.
    pub states: Range<usize>,
}

#[derive(Debug)]
pub(super) struct ModuleState {
    pub piece: usize,
    pub row: usize,
    pub offset: [i32; 2],
    pub edges: [ModuleEdge; 4],
    /// The row's weight, shared among its turns and modules.
    pub weight: u64,
    /// For each side, a position in [`CompiledTable::classes`].
    pub classes: [usize; 4],
}

/// The states that accept the same neighbours on one side.
#[derive(Debug)]
pub(super) struct NeighbourClass {
    pub members: Vec<u64>,
    pub accepts: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct CompiledTable {
    pub(crate) location: Location,
    /// By row.
    pub(crate) sections: Vec<Arc<Section>>,
    pub(super) labels: Vec<String>,
    pub(super) pieces: Vec<LayoutPiece>,
    pub(super) states: Vec<ModuleState>,
    pub(super) classes: Vec<NeighbourClass>,
    pub(super) counts: CountRules,
    pub(super) frontages: Vec<Frontage>,
}

impl CompiledTable {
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
            counts: CountRules::default(),
            frontages: Vec::new(),
        };
        for row in table.rows() {
            table.add_row(row);
        }
        table.add_frontages();
        table.sort_into_classes();
        table.counts = CountRules::new(&table, kit);
        table
    }

    pub(crate) fn rows(&self) -> Range<usize> {
        0..self.sections.len()
    }

    fn add_row(&mut self, row: usize) {
        let entry = self.location.table[row].clone();
        let orients: Vec<Orient> = entry.orients().collect();
        let mut alike: BTreeMap<_, Vec<Orient>> = BTreeMap::new();
        for &orient in &orients {
            alike.entry(self.turned_edges(row, orient)).or_default().push(orient);
        }
        for ((extent @ [width, _], edges), turns) in alike {
            let first = self.states.len();
            let piece = self.pieces.len();
            let weight = ((u64::from(entry.weight.min(1 << 20)) << 12) * turns.len() as u64)
                .div_ceil((orients.len() * edges.len()) as u64);
            for (index, outer) in (0..).zip(edges) {
                let seam =
                    |side: Side| ModuleEdge::Seam(first + (index + side.offset().x + side.offset().y * width) as usize);
                let edges = Side::ALL.map(|side| outer[side as usize].unwrap_or_else(|| seam(side)));
                self.states.push(ModuleState {
                    piece,
                    row,
                    offset: [index % width, index / width],
                    edges,
                    weight,
                    classes: [0; 4],
                });
            }
            self.pieces.push(LayoutPiece { row, orients: turns, extent, states: first..self.states.len() });
        }
    }

    /// A turned section's extent in modules, and the outer edges of each module.
    fn turned_edges(&mut self, row: usize, orient: Orient) -> ([i32; 2], Vec<[Option<ModuleEdge>; 4]>) {
        let section = Arc::clone(&self.sections[row]);
        let [width, depth] = section.size.map(|side| side / self.location.module);
        let extent = orient.extent([width, depth].into());
        let mut edges = vec![[None; 4]; (width * depth) as usize];
        for [x, y] in footprint([0, 0], [width, depth]) {
            let turned = orient.square(Cell::new(x, y, 0).vector(), [width, depth].into());
            for side in Side::ALL {
                let (is_outer, along) = match side {
                    Side::North => (y == 0, x),
                    Side::East => (x == width - 1, y),
                    Side::South => (y == depth - 1, x),
                    Side::West => (x == 0, y),
                };
                if is_outer {
                    let edge = match section.edges.label(side, along as usize) {
                        Some(label) => self.intern(label),
                        None => ModuleEdge::Any,
                    };
                    edges[(turned.y * extent.x + turned.x) as usize][orient.side(side) as usize] = Some(edge);
                }
            }
        }
        (extent.into(), edges)
    }

    fn intern(&mut self, label: &str) -> ModuleEdge {
        if let Some(known) = self.edge(label) {
            return known;
        }
        self.labels.push(label.to_owned());
        ModuleEdge::Label(self.labels.len() - 1)
    }

    fn sort_into_classes(&mut self) {
        let banned_by_row: Vec<Vec<bool>> =
            self.rows().map(|row| self.rows().map(|other| self.may_not_touch(row, other)).collect()).collect();
        for side in Side::ALL {
            let mut known = BTreeMap::new();
            for index in 0..self.states.len() {
                let edge = self.states[index].edges[side as usize];
                let row = self.states[index].row;
                let banned = &banned_by_row[row];
                let faced: Vec<bool> = self.frontages.iter().map(|rule| rule.faced_rows[row]).collect();
                let class = *known.entry((edge, banned, faced)).or_insert(self.classes.len());
                if class == self.classes.len() {
                    let accepts = self.accepted_states(row, edge, side, banned);
                    self.classes.push(NeighbourClass { members: bits::empty(self.states.len()), accepts });
                }
                bits::insert(&mut self.classes[class].members, index);
                self.states[index].classes[side as usize] = class;
            }
        }
    }

    /// The states that may lie against a row's edge on one side, but for those of the `banned` rows.
    fn accepted_states(&self, row: usize, edge: ModuleEdge, side: Side, banned: &[bool]) -> Vec<u64> {
        bits::from_fn(self.states.len(), |other| match (edge, self.states[other].edges[side.opposite() as usize]) {
            (ModuleEdge::Seam(next), _) => next == other,
            (_, ModuleEdge::Seam(_)) => false,
            (_, facing) => {
                let other = self.states[other].row;
                edge.fits(facing)
                    && !banned[other]
                    && self.may_face(row, edge, Some(other))
                    && self.may_face(other, facing, Some(row))
            }
        })
    }

    /// A section that appears once cannot lie beside itself either.
    fn may_not_touch(&self, row: usize, other: usize) -> bool {
        let entry = &self.location.table[row];
        (row == other && entry.max == Some(1) && entry.per.is_none()) || self.forbidden_pair(row, other).is_some()
    }

    pub(super) fn forbidden_pair(&self, row: usize, other: usize) -> Option<&[String; 2]> {
        self.location.rule_against_touching(&self.sections[row], &self.sections[other])
    }

    pub(super) fn edge(&self, label: &str) -> Option<ModuleEdge> {
        self.labels.iter().position(|known| known == label).map(ModuleEdge::Label)
    }

    pub(super) fn label(&self, edge: ModuleEdge) -> Option<&String> {
        if let ModuleEdge::Label(index) = edge { self.labels.get(index) } else { None }
    }

    /// The states that may lie on one side of a state.
    pub(super) fn accepts(&self, state: usize, side: Side) -> &[u64] {
        &self.classes[self.states[state].classes[side as usize]].accepts
    }

    pub(super) fn states_where(&self, test: impl Fn(&ModuleState) -> bool) -> Vec<u64> {
        bits::from_fn(self.states.len(), |state| test(&self.states[state]))
    }

    pub(super) fn name(&self, row: usize) -> String {
        self.sections[row].name.clone()
    }

    /// A row's area in modules.
    pub(crate) fn area(&self, row: usize) -> u64 {
        self.sections[row].size.iter().map(|side| (side / self.location.module) as u64).product()
    }

    pub(super) fn words(&self) -> usize {
        self.states.len().div_ceil(64)
    }
}

impl ModuleEdge {
    /// Whether two outer edges may touch.
    pub fn fits(self, other: Self) -> bool {
        self == other || self == Self::Any || other == Self::Any
    }
}

//! A table's weights on one map, bent by its noise fields.

use loftworks_voxel::Seed;

use super::puzzle::Puzzle;
use super::table::Table;
use crate::field::Noise;

pub(super) struct Weights {
    seed: Seed,
    /// For each row with a bias: its strength, and its field's position in `fields`.
    biases: Vec<Option<(i32, usize)>>,
    /// Each field's value at each square.
    fields: Vec<Vec<i32>>,
}

impl Weights {
    pub fn new(puzzle: &Puzzle<'_>, seed: Seed) -> Self {
        let location = &puzzle.table.location;
        let biases = location.table.iter().map(|entry| {
            let bias = entry.bias.as_ref()?;
            Some((bias.strength.into(), location.fields.keys().position(|name| *name == bias.field)?))
        });
        let fields = location.fields.iter().map(|(name, &field)| {
            let noise = Noise::new(name, field, seed);
            let middles =
                (0..puzzle.grid.squares()).map(|square| puzzle.cell(square).map(|corner| corner + location.module / 2));
            middles.map(|[x, y]| noise.at(x, y)).collect()
        });
        Self { seed, biases: biases.collect(), fields: fields.collect() }
    }

    pub fn of(&self, table: &Table, state: usize, square: usize) -> u64 {
        let state = &table.states[state];
        self.biases[state.row].map_or(state.weight, |(strength, field)| {
            let percent = (100 + strength * self.fields[field][square] / 16).clamp(1, 10_000);
            (state.weight * percent as u64).div_ceil(100)
        })
    }

    /// How much of the map is filled before a limited group first comes up.
    pub fn head_start(&self, group: usize, squares: u64) -> u64 {
        self.seed.derive(group as u64).0 % squares
    }
}

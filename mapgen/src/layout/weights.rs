//! A table's weights on one map, bent by its noise fields.

use loftworks_voxel::Seed;

use super::constraints::Constraints;
use super::table::CompiledTable;
use crate::field::SeededNoise;

pub(super) struct RowWeights {
    seed: Seed,
    /// For each row with a bias: its strength, and its field's position in `fields`.
    biases: Vec<Option<(i32, usize)>>,
    /// Each field's value at each module.
    fields: Vec<Vec<i32>>,
}

impl RowWeights {
    pub fn new(constraints: &Constraints<'_>, seed: Seed) -> Self {
        let location = &constraints.table.location;
        let biases = location.table.iter().map(|entry| {
            let bias = entry.bias.as_ref()?;
            Some((bias.strength.into(), location.fields.keys().position(|name| *name == bias.field)?))
        });
        let fields = location.fields.iter().map(|(name, &field)| {
            let noise = SeededNoise::new(name, field, seed);
            let middles = (0..constraints.grid.module_count())
                .map(|module| constraints.cell(module).map(|corner| corner + location.module / 2));
            middles.map(|[x, y]| noise.at(x, y)).collect()
        });
        Self { seed, biases: biases.collect(), fields: fields.collect() }
    }

    pub fn of(&self, table: &CompiledTable, state: usize, module: usize) -> u64 {
        let state = &table.states[state];
        let Some((strength, field)) = self.biases[state.row] else { return state.weight };
        let percent = (100 + strength * self.fields[field][module] / 16).clamp(1, 10_000);
        (state.weight * percent as u64).div_ceil(100)
    }

    /// How much of the map is filled before a limited group first comes up.
    pub fn head_start(&self, group: usize, modules: u64) -> u64 {
        self.seed.derive(group as u64).0 % modules
    }
}

//! Noise fields that give the same whole numbers on every platform.

use loftworks_voxel::Seed;
use noise::Vector2;
use noise::core::perlin::perlin_2d;
use noise::permutationtable::NoiseHasher;

use crate::Field;

/// A [`Field`] with a seed. It is its own hasher because `noise`'s table is shuffled by `rand`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeededNoise {
    seed: Seed,
    scale: f64,
}

impl SeededNoise {
    pub fn new(name: &str, field: Field, seed: Seed) -> Self {
        Self { seed: seed.for_purpose(name), scale: field.scale.into() }
    }

    /// The value at a cell, from -100 to 100.
    pub fn at(&self, x: i32, y: i32) -> i32 {
        // Perlin noise is 0 on its lattice, so the lattice is moved by the seed.
        let shift = |byte: usize| f64::from(self.seed.0.to_le_bytes()[byte]) / 16.0;
        let octave = |frequency: f64| {
            let along = |cell: i32, byte| f64::from(cell) * frequency / self.scale + shift(byte);
            perlin_2d(Vector2::new(along(x, 0), along(y, 1)), self)
        };
        ((octave(1.0) * 110.0 + octave(3.0) * 35.0).round() as i32).clamp(-100, 100)
    }
}

impl NoiseHasher for SeededNoise {
    fn hash(&self, lattice: &[isize]) -> usize {
        let mixed = lattice.iter().fold(self.seed, |seed, &coordinate| seed.derive(coordinate as i64 as u64));
        (mixed.0 & 0xff) as usize
    }
}

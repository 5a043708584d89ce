//! Random numbers that are the same on every platform and in every release.

use std::fmt;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

/// The number that a map or a battle grows from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// An unrelated seed for one numbered use, such as a retry.
    pub const fn derive(self, number: u64) -> Self {
        Self(scramble(scramble(self.0) ^ number))
    }

    /// An unrelated seed for one named purpose.
    pub fn for_purpose(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |seed, byte| seed.derive(byte.into()))
    }

    /// The stream of dice for one purpose, so that more rolls for one never change another's.
    pub fn dice(self, purpose: &str) -> Dice {
        let seed = self.for_purpose(purpose);
        Dice(Pcg32::new(seed.0, seed.derive(0).0))
    }
}

/// The SplitMix64 step, which spreads neighbouring seeds far apart.
const fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A stream of rolls. The sampling is written here because `rand` may change its own between versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dice(Pcg32);

impl Dice {
    /// A number from 0 up to but not including `bound`; 0 if `bound` is 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A position in a list of `length` items.
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        let choices = (i64::from(high) - i64::from(low) + 1).max(0);
        (i64::from(low) + self.below(choices as u64) as i64) as i32
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent.into()
    }

    /// One of the items, or none from an empty list.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// A position in the weights, in proportion to them; none if they add up to 0.
    pub fn weighted(&mut self, weights: impl Iterator<Item = u64> + Clone) -> Option<usize> {
        let roll = self.below(weights.clone().sum());
        let mut total = 0;
        for (position, weight) in weights.enumerate() {
            total += weight;
            if roll < total {
                return Some(position);
            }
        }
        None
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

//! A section's ground as it was meant: the kind of each column, its height, and any line that runs over it.

mod banks;
mod field;
mod landscape;
mod occupants;
mod parts;
mod paths;
mod sculpt;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

pub(crate) use self::banks::Terraces;
pub(crate) use self::field::GroundField;
pub(crate) use self::landscape::Landscape;
pub(crate) use self::paths::UnlaidPath;
pub use self::sculpt::Sculpt;
use crate::footprint::is_in_footprint;

/// A column's x and y.
pub type Column = [i32; 2];

/// A section's ground as it was meant. Heights are in steps, each of which a unit can walk up.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terrain {
    /// The level of the ground where it has not been raised or lowered. It is above 0 so that it can be dug.
    pub level: i32,
    /// The family that is painted on each column, in place of the section's `ground`.
    pub grounds: BTreeMap<Column, Arc<str>>,
    /// That of the hedge, fence or barrier there.
    pub lines: BTreeMap<Column, Arc<str>>,
    /// The steps above or below `level`, but never 0.
    rises: BTreeMap<Column, i32>,
}

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [grounds, lines] =
            [&self.grounds, &self.lines].map(|layer| Vec::from_iter(layer.iter().map(|(at, name)| (at, &**name))));
        (self.level, grounds, lines, Vec::from_iter(&self.rises)).serialize(serializer)
    }
}

impl Terrain {
    /// The steps in a level: two of slope, and one onto the next floor.
    pub const STEPS: i32 = 3;
    /// In steps above the floor of level 0.
    pub const MAX_HEIGHT: i32 = 35;

    /// Flat, and with nothing painted on it.
    pub fn on_level(level: i32) -> Self {
        Self { level, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.level == 0 && self.grounds.is_empty() && self.lines.is_empty() && self.rises.is_empty()
    }

    /// The height of ground that has not been raised or lowered.
    pub fn usual_height(&self) -> i32 {
        self.level * Self::STEPS
    }

    /// In steps above the floor of level 0.
    pub fn height(&self, at: Column) -> i32 {
        self.usual_height() + self.rises.get(&at).copied().unwrap_or(0)
    }

    /// It is kept within the limits.
    pub fn set_height(&mut self, at: Column, height: i32) {
        match height.clamp(0, Self::MAX_HEIGHT) - self.usual_height() {
            0 => self.rises.remove(&at),
            rise => self.rises.insert(at, rise),
        };
    }

    /// The columns that have been raised or lowered.
    pub fn reshaped_columns(&self) -> impl Iterator<Item = Column> {
        self.rises.keys().copied()
    }

    pub fn greatest_height(&self) -> i32 {
        self.usual_height() + self.rises.values().copied().fold(0, i32::max)
    }

    /// The families that it names, each at least once.
    pub fn families(&self) -> impl Iterator<Item = &str> {
        self.grounds.values().chain(self.lines.values()).map(|name| &**name)
    }

    pub fn replace_family(&mut self, old: &str, new: &str) {
        let new: Arc<str> = new.into();
        for name in self.grounds.values_mut().chain(self.lines.values_mut()).filter(|name| ***name == *old) {
            *name = Arc::clone(&new);
        }
    }

    /// Drops what lies outside a section of this size.
    pub(crate) fn cut_to(&mut self, size: [i32; 2]) {
        let fits = |at: &Column| is_in_footprint([0, 0], size, *at);
        self.grounds.retain(|at, _| fits(at));
        self.lines.retain(|at, _| fits(at));
        self.rises.retain(|at, _| fits(at));
    }

    /// The columns in which another differs, but for its `level`. Some may come twice.
    pub(crate) fn differences(&self, other: &Self) -> Vec<Column> {
        let mut columns = Vec::new();
        add_differences(&self.grounds, &other.grounds, &mut columns);
        add_differences(&self.lines, &other.lines, &mut columns);
        add_differences(&self.rises, &other.rises, &mut columns);
        columns
    }

    /// About how many parts it comes to in a section of this size, at most.
    pub(crate) fn most_parts(&self, [width, depth]: [i32; 2]) -> u64 {
        let raised = self.rises.values().map(|&rise| u64::from(rise.unsigned_abs()) / 3 + 2);
        let under = (width * depth * self.level).unsigned_abs();
        raised.sum::<u64>() + (self.grounds.len() + self.lines.len()) as u64 + 2 * u64::from(under)
    }
}

fn add_differences<T: PartialEq>(one: &BTreeMap<Column, T>, other: &BTreeMap<Column, T>, columns: &mut Vec<Column>) {
    if one != other {
        columns.extend(one.iter().filter(|&(at, value)| other.get(at) != Some(value)).map(|(at, _)| at));
        columns.extend(other.keys().filter(|at| !one.contains_key(*at)));
    }
}

//! How the alternatives among prefabs and themes are decided.

use loftworks_voxel::{Cell, Seed};

use super::choices::appears;
use crate::PrefabPlacement;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Draws {
    /// As on a map.
    Random(Seed),
    /// As in the editor, where whatever is optional is there.
    Shown(Seed),
    /// For a check: counting from 0 goes through every alternative.
    Numbered(usize, Optionals),
}

/// Which optional things a check has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optionals {
    All,
    /// Not those inside its prefabs.
    Own,
    None,
}

impl Draws {
    /// Those of one placement. They depend on where it is, so that adding another changes nothing.
    pub fn for_placement(self, placement: &PrefabPlacement) -> Self {
        self.derived(|seed| at_cell(seed, placement.at))
    }

    /// The same for an entity, which does not share them with a placement in its cell.
    pub fn for_entity(self, at: Cell) -> Self {
        self.derived(|seed| at_cell(seed.for_purpose("entity"), at))
    }

    /// Those of one of several placements, or entities, that are at one cell.
    pub fn for_twin(self, earlier_twins: u64) -> Self {
        self.derived(|seed| seed.derive(earlier_twins))
    }

    fn derived(self, derive: impl Fn(Seed) -> Seed) -> Self {
        match self {
            Self::Random(seed) => Self::Random(derive(seed)),
            Self::Shown(seed) => Self::Shown(derive(seed)),
            Self::Numbered(..) => self,
        }
    }

    /// Those of what a prefab holds.
    pub fn inside(self) -> Self {
        match self {
            Self::Numbered(number, Optionals::Own) => Self::Numbered(number, Optionals::None),
            _ => self,
        }
    }

    pub fn appears(self, chance: u8) -> bool {
        match self {
            Self::Random(seed) => appears(chance, &mut seed.dice("chance")),
            Self::Numbered(_, Optionals::None) => chance >= 100,
            Self::Shown(_) | Self::Numbered(..) => true,
        }
    }

    /// One of some items. A number is used up by it, so that what is drawn next counts on its own.
    pub fn pick<'a, T>(&mut self, purpose: &str, items: &'a [T]) -> Option<&'a T> {
        if items.len() < 2 {
            return items.first();
        }
        match self {
            Self::Random(seed) | Self::Shown(seed) => seed.dice(purpose).pick(items),
            Self::Numbered(number, _) => {
                let item = &items[*number % items.len()];
                *number /= items.len();
                Some(item)
            }
        }
    }
}

fn at_cell(seed: Seed, at: Cell) -> Seed {
    seed.derive(at.x as u64).derive(at.y as u64).derive(at.z as u64)
}

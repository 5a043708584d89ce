//! How the alternatives among prefabs and themes are decided.

use loftworks_voxel::Seed;

use super::choices::appears;
use crate::PrefabPlacement;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Draws {
    /// As on a map.
    Random(Seed),
    /// As in the editor, where whatever is optional is there.
    Shown(Seed),
    /// For a check: counting from 0 goes through every alternative, and whatever is optional is there.
    Numbered(usize),
}

impl Draws {
    /// Those of one placement. They depend on where it is, so that adding another changes nothing.
    pub fn for_placement(self, placement: &PrefabPlacement) -> Self {
        let at = placement.at;
        let derive = |seed: Seed| {
            let located = seed.derive(at.x as u64).derive(at.y as u64).derive(at.z as u64);
            located.derive(placement.orient.number().into()).derive(placement.chance.into())
        };
        match self {
            Self::Random(seed) => Self::Random(derive(seed)),
            Self::Shown(seed) => Self::Shown(derive(seed)),
            Self::Numbered(_) => self,
        }
    }

    /// Those of one of several placements that are alike in all that [`Draws::for_placement`] reads.
    pub fn for_twin(self, earlier_twins: u64) -> Self {
        match self {
            Self::Random(seed) => Self::Random(seed.derive(earlier_twins)),
            Self::Shown(seed) => Self::Shown(seed.derive(earlier_twins)),
            Self::Numbered(_) => self,
        }
    }

    pub fn appears(self, chance: u8) -> bool {
        match self {
            Self::Random(seed) => appears(chance, &mut seed.dice("chance")),
            Self::Shown(_) | Self::Numbered(_) => true,
        }
    }

    /// One of some items. A number is used up by it, so that what is drawn next counts on its own.
    pub fn pick<'a, T>(&mut self, purpose: &str, items: &'a [T]) -> Option<&'a T> {
        if items.len() < 2 {
            return items.first();
        }
        match self {
            Self::Random(seed) | Self::Shown(seed) => seed.dice(purpose).pick(items),
            Self::Numbered(number) => {
                let item = &items[*number % items.len()];
                *number /= items.len();
                Some(item)
            }
        }
    }
}

//! The art of units and items: models that are found by the row's name.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_sim::Rulebook;
use loftworks_voxel::{Direction, Orient, Shape};

use super::gather::Gathered;
use crate::art::Drawing;
use crate::problem::{Fault, Spot};
use crate::{Art, Catalogue, Kind, Subject};

/// How a figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pose {
    /// With the model NAME.
    Standing,
    /// With NAME_kneeling.
    Kneeling,
    /// With NAME_fallen.
    Fallen,
}

/// Each pose's suffix, and the shape that is drawn if it has no model.
pub(crate) const POSES: [(&str, u64); 3] =
    [("", 0x0660_0660_0660_0660), ("_kneeling", 0x0660_0660_0660), ("_fallen", 0x6660)];
const STAND_IN: [u8; 3] = [205, 210, 220];

/// For each pose that has a model, facing north and north-east.
type Poses = [Option<[Arc<Drawing>; 2]>; 3];

#[derive(Debug)]
pub(super) struct Figures {
    by_row: BTreeMap<Subject, Poses>,
    stand_in: [Arc<Art>; 3],
}

/// Each unit and item, with the `art` that it names.
fn rows(rules: &Rulebook) -> impl Iterator<Item = (Kind, &String, Option<&String>)> {
    let units = rules.units.iter().map(|(name, row)| (Kind::Unit, name, row.art.as_ref()));
    units.chain(rules.items.iter().map(|(name, row)| (Kind::Item, name, row.art.as_ref())))
}

impl Figures {
    pub fn new(all: &Gathered<'_>, rules: &Rulebook, previous: Option<&Self>, faults: &mut Vec<Fault>) -> Self {
        let blocks = || POSES.map(|(_, shape)| Arc::new(Art::from_shape(Shape::from_bits(shape), STAND_IN)));
        let stand_in = previous.map_or_else(blocks, |previous| previous.stand_in.clone());
        let mut by_row = BTreeMap::new();
        for (kind, name, art) in rows(rules) {
            let spot = || all.index[&kind].spot(name).map_or_else(Spot::default, |spot| spot.key("art"));
            art.iter().for_each(|art| _ = all.workshop.recipes.resolve(art, spot, faults));
            let earlier = previous.and_then(|previous| previous.by_row.get(&kind.named(name)));
            let poses = [0, 1, 2].map(|pose| {
                let recipe = all.workshop.recipes.get(&format!("{}{}", art.unwrap_or(name), POSES[pose].0))?;
                let earlier = earlier.and_then(|poses| poses[pose].as_ref());
                Some([
                    all.workshop.draw(recipe, Art::from_blueprint, earlier.map(|pair| &pair[0]), faults),
                    all.workshop.draw(recipe, Art::diagonal, earlier.map(|pair| &pair[1]), faults),
                ])
            });
            by_row.insert(kind.named(name), poses);
        }
        Self { by_row, stand_in }
    }
}

impl Catalogue {
    /// The art of a type of unit or item, and how to turn it. One that has no model is a plain block.
    pub fn figure(&self, kind: Kind, name: &str, pose: Pose, facing: Direction) -> (&Arc<Art>, Orient) {
        let row = self.index[&kind].entry(name).and_then(|(name, ..)| self.figures.by_row.get(&kind.named(name)));
        let drawn = row.and_then(|poses| poses[pose as usize].as_ref()).map(|pair| &pair[facing as usize % 2].art);
        (drawn.unwrap_or(&self.figures.stand_in[pose as usize]), Orient::turn(facing as u8 / 2))
    }

    /// Each unit and item, with the name of its standing model.
    pub(crate) fn figure_models(&self) -> impl Iterator<Item = (Subject, &String)> {
        rows(&self.rulebook).map(|(kind, name, art)| (kind.named(name), art.unwrap_or(name)))
    }
}

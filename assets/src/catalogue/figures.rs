//! The art of units and items: models that are found by the row's name.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_sim::Rulebook;
use loftworks_voxel::{Direction, Orient, Shape};

use super::gather::Gathered;
use crate::problem::{Fault, Spot};
use crate::reference::ContentRef;
use crate::{Art, Catalogue, Kind};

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
const POSES: [(&str, u64); 3] = [("", 0x0660_0660_0660_0660), ("_kneeling", 0x0660_0660_0660), ("_fallen", 0x6660)];
const STAND_IN: [u8; 3] = [205, 210, 220];

/// For each pose, facing north and north-east.
type Poses = [[Arc<Art>; 2]; 3];

#[derive(Debug)]
pub(super) struct Figures {
    by_row: BTreeMap<(Kind, String), Poses>,
    stand_in: Poses,
}

impl Figures {
    pub fn new(all: &Gathered<'_>, rules: &Rulebook, previous: Option<&Self>, faults: &mut Vec<Fault>) -> Self {
        let blocks = || {
            POSES
                .map(|(_, shape)| Arc::new(Art::from_shape(Shape::from_bits(shape), STAND_IN)))
                .map(|art| [art.clone(), art])
        };
        let stand_in = previous.map_or_else(blocks, |previous| previous.stand_in.clone());
        let units = rules.units.iter().map(|(name, row)| (Kind::Unit, name, &row.art));
        let mut by_row = BTreeMap::new();
        for (kind, name, art) in units.chain(rules.items.iter().map(|(name, row)| (Kind::Item, name, &row.art))) {
            let key = (kind, name.clone());
            let spot = || all.index[&kind].spot(name).map_or_else(Spot::default, |spot| spot.key("art"));
            art.iter().for_each(|art| _ = all.workshop.recipes.resolve(&ContentRef::<Art>::new(art), spot, faults));
            let mut art = |pose: usize, diagonal: usize| {
                let recipe = all.workshop.recipes.get(&format!("{}{}", art.as_ref().unwrap_or(name), POSES[pose].0));
                let Some(recipe) = recipe else { return Arc::clone(&stand_in[pose][diagonal]) };
                let blueprint = all.workshop.blueprint(recipe, faults);
                let art = if diagonal == 1 { Art::diagonal(blueprint) } else { Art::from_blueprint(blueprint) };
                art.or_equal(
                    previous.and_then(|previous| previous.by_row.get(&key)).map(|poses| &poses[pose][diagonal]),
                )
            };
            let poses = [0, 1, 2].map(|pose| [0, 1].map(|diagonal| art(pose, diagonal)));
            by_row.insert(key, poses);
        }
        Self { by_row, stand_in }
    }
}

impl Catalogue {
    /// The art of a type of unit or item, and how to turn it. One that has no model is a plain block.
    pub fn figure(&self, kind: Kind, name: &str, pose: Pose, facing: Direction) -> (&Arc<Art>, Orient) {
        let row = self.current_name(kind, name).ok().and_then(|name| self.figures.by_row.get(&(kind, name.to_owned())));
        (&row.unwrap_or(&self.figures.stand_in)[pose as usize][facing as usize % 2], Orient::turn(facing as u8 / 2))
    }
}

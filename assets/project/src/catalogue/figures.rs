//! The art of units, items and entities: models that are found by the row's name.

use std::sync::{Arc, LazyLock};

use loftworks_voxel::{Direction, Orient, Shape};

use super::art::blueprint;
use super::resolver::{Resolution, Resolver};
use crate::document::{Definition, NameTable};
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

/// What each pose adds to the name of the model.
pub(crate) const POSE_SUFFIXES: [&str; 3] = ["", "_kneeling", "_fallen"];

/// What is drawn for each pose that has no model.
static STAND_INS: LazyLock<[Arc<Art>; 3]> = LazyLock::new(|| {
    let shapes = [0x0660_0660_0660_0660, 0x0660_0660_0660, 0x6660].map(Shape::from_bits);
    shapes.map(|shape| Arc::new(Art::from_shape(shape, [205, 210, 220])))
});

/// For each pose that has a model, facing north and north-east.
pub(crate) type Poses = [Option<[Arc<Art>; 2]>; 3];

/// `art` is the model that the row names, if it does.
pub(super) fn resolve(
    resolver: &mut Resolver<'_>,
    row: &Definition,
    art: Option<&String>,
    earlier: Option<&Resolution>,
) {
    if let Some(art) = art {
        resolver.follow(NameTable::Recipes, art, || {
            row.path().key(if row.entity_kind().is_some() { "model" } else { "art" })
        });
    }
    let mut poses = Poses::default();
    for (pose, suffix) in POSE_SUFFIXES.iter().enumerate() {
        let Some(model) = resolver.get(NameTable::Recipes, &format!("{}{suffix}", art.unwrap_or(&row.name))) else {
            continue;
        };
        let earlier = earlier.and_then(|earlier| earlier.poses.as_ref()?[pose].as_ref());
        poses[pose] = Some([
            Art::from_blueprint(blueprint(resolver, model)).or_equal(earlier.map(|pair| &pair[0])),
            Art::diagonal(blueprint(resolver, model)).or_equal(earlier.map(|pair| &pair[1])),
        ]);
    }
    resolver.result.poses = Some(Box::new(poses));
}

impl Catalogue {
    /// The art of a type of unit, item or entity, and how to turn it. One that has no model is a plain block.
    pub fn figure(&self, kind: Kind, name: &str, pose: Pose, facing: Direction) -> (&Arc<Art>, Orient) {
        let row = self.index.get(kind, name).and_then(|row| self.resolution(kind.into(), &row.name));
        let drawn = row.and_then(|row| row.poses.as_ref()?[pose as usize].as_ref());
        let art = drawn.map_or(&STAND_INS[pose as usize], |pair| &pair[facing as usize % 2]);
        (art, Orient::turn(facing as u8 / 2))
    }

    /// Each unit and item, with the name of its standing model.
    pub(crate) fn figure_models(&self) -> impl Iterator<Item = (Subject, &String)> {
        let rules = self.rulebook();
        let units = rules.units.iter().map(|(name, row)| (Kind::Unit.named(name), row.art.as_ref().unwrap_or(name)));
        let items = rules.items.iter().map(|(name, row)| (Kind::Item.named(name), row.art.as_ref().unwrap_or(name)));
        units.chain(items)
    }
}

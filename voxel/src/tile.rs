//! A kind of floor, wall or object, with everything that the rules know about it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Blast, Cell, DamageType, Medium, Shape, Slot, Values};

/// A kind of floor, wall or object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tile {
    /// What other tiles, sections and art know it by.
    pub name: String,
    /// Where it is drawn unturned.
    pub slot: Slot,
    /// Its solid voxels, unturned.
    pub shape: Shape,
    /// Stops shots but not sight, as glass does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub see_through: bool,
    /// Stops sight but not shots, as leaves do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foliage: bool,
    /// Its gaps are meant, as a window's are, so they are not leaks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opening: bool,
    /// The damage that destroys it; none means invulnerable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub health: Option<u32>,
    /// What it becomes when destroyed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub destroyed: Option<String>,
    /// What it leaves after a fall, in place of the last object on its destruction chain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rubble: Option<String>,
    /// The percentage that it takes of each damage type, from its material; 100 if not listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub takes: BTreeMap<DamageType, u16>,
    /// The blast when it is destroyed or falls.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explosive: Option<Blast>,
    /// Whether it carries other parts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supportive: bool,
    /// How many columns it may reach out from its support, up to [`Tile::MAX_SPAN`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub span: u8,
    /// Whether it stands with no support.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchored: bool,
    /// How high units stand on it, in art voxels up to 24.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: u8,
    /// Whether units can walk on or through it; none lets its shape decide.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passable: Option<bool>,
    /// The time that walking on or through it takes; see [`Tile::walking_cost`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Option<u8>,
    /// Makes a wall a door: the tile that it becomes when opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opens: Option<String>,
    /// Whether units climb it. On a floor it makes a hatch, or a lift to another such floor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ladder: bool,
    /// The game's own properties that it was given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Values,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Tile {
    /// The largest span.
    pub const MAX_SPAN: u8 = 8;
    /// The cost of a step on plain ground, and of opening a door.
    pub const PLAIN_COST: u8 = 4;

    /// An invulnerable tile with no flags.
    pub fn new(name: impl Into<String>, slot: Slot, shape: Shape) -> Self {
        Self {
            name: name.into(),
            slot,
            shape,
            see_through: false,
            foliage: false,
            opening: false,
            health: None,
            destroyed: None,
            rubble: None,
            takes: BTreeMap::new(),
            explosive: None,
            supportive: false,
            span: 0,
            anchored: false,
            height: 0,
            passable: None,
            cost: None,
            opens: None,
            ladder: false,
            properties: Values::new(),
        }
    }

    /// Whether its shape stops this kind of ray.
    pub fn stops(&self, medium: Medium) -> bool {
        match medium {
            Medium::Shot => !self.foliage,
            Medium::Sight => !self.see_through,
        }
    }

    /// Whether units can walk on or through it. Unless `passable` says otherwise, floors, doors, ladders,
    /// foliage and things to stand on are, and so is any shape that leaves a body's width free at waist and chest.
    pub fn is_passable(&self) -> bool {
        let body = Shape::from_bits(match self.slot {
            Slot::Floor => 0,
            Slot::North | Slot::South => 0x0000_6666_6666_0000,
            Slot::East | Slot::West => 0x0000_0ff0_0ff0_0000,
            Slot::Object => 0x0000_0660_0660_0000,
        });
        let stood_on = self.height > 0 && self.slot.side().is_none();
        let climbed = self.ladder && self.slot == Slot::Object;
        let by_nature = stood_on || climbed || self.foliage || self.opens.is_some() || (self.shape & body).is_empty();
        i32::from(self.height) < Cell::HEIGHT && self.passable.unwrap_or(by_nature)
    }

    /// Its `cost`, or else 4 for floors and doors and 0 for the rest. A step pays for the floor and the
    /// object that it enters and the walls that it crosses.
    pub fn walking_cost(&self) -> u8 {
        self.cost.unwrap_or(if self.slot == Slot::Floor || self.opens.is_some() { Self::PLAIN_COST } else { 0 })
    }

    /// The names of the tiles that it can turn into, each with the field that gives it.
    pub fn successors(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("destroyed", &self.destroyed), ("rubble", &self.rubble), ("opens", &self.opens)]
            .into_iter()
            .filter_map(|(field, name)| Some((field, name.as_deref()?)))
    }
}

//! The record of an impact.

use serde::{Deserialize, Serialize};

use crate::{Body, Cell, DamageType, Part, Place, Point, TileId, Tileset};

/// One thing that happened, in order. `body` is a position in the impact's list of bodies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are explained with their event")]
pub enum Event {
    /// A round flew this far.
    Shot { from: Point, to: Point },
    /// Something was thrown along this path.
    Thrown { path: Vec<Point> },
    /// Something exploded; the radius is in cells.
    Blast { centre: Point, radius: u8 },
    /// A part took damage and stands.
    Damaged { place: Place, tile: TileId, amount: u32 },
    /// A part was destroyed, and became another or nothing.
    Destroyed { place: Place, tile: TileId, into: Option<TileId> },
    /// A part lost its support and fell as far as a cell. Waves count from 1.
    Fell { wave: u32, place: Place, part: Part, onto: Cell },
    /// A fallen part left rubble.
    Rubble { place: Place, tile: TileId },
    /// A body was hit by a round or a blast or, with no damage type, by falling parts or the ground.
    Hurt { body: usize, amount: u32, damage_type: Option<DamageType> },
    /// A body lost its footing.
    Dropped { body: usize, from: Cell, to: Cell },
}

impl Event {
    /// The corners of the way that a round or thrown thing took; none for other events.
    pub fn path(&self) -> Vec<Point> {
        match self {
            Self::Shot { from, to } => vec![*from, *to],
            Self::Thrown { path } => path.clone(),
            _ => Vec::new(),
        }
    }

    /// What happened, in a few words, given the tiles of the map that it happened on.
    pub fn describe(&self, tiles: &Tileset) -> String {
        let name = |id: &TileId| tiles.get(*id).map_or("a part", |tile| &tile.name);
        match self {
            Self::Shot { to, .. } => format!("a round flew to {to}"),
            Self::Thrown { path } => format!("it came to rest at {}", path.last().copied().unwrap_or_default()),
            Self::Blast { centre, radius } => format!("a blast of radius {radius} at {centre}"),
            Self::Damaged { place, tile, amount } => format!("{} at {place} took {amount} damage", name(tile)),
            Self::Destroyed { place, tile, into: Some(into) } => {
                format!("{} at {place} became {}", name(tile), name(into))
            }
            Self::Destroyed { place, tile, into: None } => format!("{} at {place} was destroyed", name(tile)),
            Self::Fell { wave, place, part, .. } => format!("{} at {place} fell in wave {wave}", name(&part.tile)),
            Self::Rubble { place, tile } => format!("{} was left at {place}", name(tile)),
            Self::Hurt { amount, .. } => format!("a unit took {amount} damage"),
            Self::Dropped { from, to, .. } => format!("a unit fell from {from} to {to}"),
        }
    }
}

/// A place whose part is different afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Where.
    pub place: Place,
    /// What was there.
    pub before: Option<Part>,
    /// What is there now.
    pub after: Option<Part>,
}

/// Everything that an impact did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aftermath {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The net changes, from which the impact can be undone or done again.
    pub changes: Vec<Change>,
    /// Where the bodies are now.
    pub bodies: Vec<Body>,
}

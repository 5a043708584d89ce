//! The types of `game.json`. Their comments are the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use loftworks_voxel::{DataTypes, Map, Values};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::data::{AnyValues, GameEntity, GamePlaced};
use crate::export::parts_in_draw_order;

/// A Loftworks map with all that a game needs to draw it, walk on it, shoot through it and break it.
/// x runs east, y south and z up.
#[derive(Serialize, JsonSchema)]
pub(super) struct GameMap<'a> {
    /// The version of this format. Later versions only add keys.
    pub format: u32,
    /// Width, depth and levels, in cells.
    pub size: [i32; 3],
    /// A cell's extent in world units, which rays are given in.
    pub cell_units: [i32; 3],
    /// The location that it was generated from.
    pub location: Option<&'a str>,
    /// The seed that it was generated with, in decimal, since it may be past what a JSON number holds.
    pub seed: Option<String>,
    pub atlas: GameAtlas,
    /// Every tile on the map, and every tile that those can become. Others refer to a tile by its position here.
    pub tiles: Vec<GameTile<'a>>,
    /// In the order in which to paint them.
    #[schemars(with = "Vec<GamePart>")]
    pub parts: GameParts<'a>,
    pub markers: Vec<GameMarker>,
    /// The objects whose parts share their health, and are destroyed or fall together.
    pub groups: Vec<GameGroup<'a>>,
    /// The sections that it was laid out from.
    pub sections: Vec<GameSection<'a>>,
    pub entities: Vec<GameEntity<'a>>,
    pub placed: Vec<GamePlaced<'a>>,
    /// The designer's own, of the location.
    #[schemars(with = "AnyValues")]
    pub properties: &'a Values,
    /// The `kinds` of entity, the `properties` and the `tables` that the designer declared, each by name.
    #[schemars(with = "BTreeMap<String, AnyValues>")]
    pub types: &'a DataTypes,
    /// Rays with their answers, to test a port of the rule: a solid voxel blocks a ray when its closed box touches
    /// the open segment.
    pub rays: Vec<GameRay>,
}

/// The picture that holds the sprites. A part in cell x,y,z is painted with its frame's `origin` on the pixel
/// `x * east + y * south + z * up`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Atlas")]
pub(super) struct GameAtlas {
    /// The file, in the same folder.
    pub image: &'static str,
    /// The width and height of every sprite's frame.
    pub frame: [i32; 2],
    /// Where a cell's lowest north-west corner lies in a frame.
    pub origin: [i32; 2],
    pub east: [i32; 2],
    pub south: [i32; 2],
    pub up: [i32; 2],
}

/// A kind of floor, wall or object.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Tile")]
pub(super) struct GameTile<'a> {
    pub name: &'a str,
    /// Where it goes unturned: floor, north, east, south, west or object.
    pub slot: &'static str,
    pub tags: &'a [String],
    /// Its 4x4x4 solid voxels in each orientation, as 16 hex digits: bit `x + 4y + 16z`.
    pub shapes: [String; 8],
    /// The top left corner of its frame in the atlas, in each orientation.
    pub sprites: [[i32; 2]; 8],
    pub stops_shots: bool,
    pub stops_sight: bool,
    /// The damage that destroys it; null means invulnerable.
    pub health: Option<u32>,
    /// The percentage that it takes of each damage type; 100 if not listed.
    pub takes: BTreeMap<String, u16>,
    /// The tile that it becomes when destroyed.
    pub destroyed: Option<usize>,
    /// The tile that it leaves after a fall.
    pub rubble: Option<usize>,
    /// The blast when it is destroyed or falls.
    pub explosive: Option<GameBlast>,
    pub support: GameSupport,
    pub movement: GameMovement,
    /// The designer's own. One that is not listed has its default in `types.properties`.
    #[schemars(with = "AnyValues")]
    pub properties: &'a Values,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Blast")]
pub(super) struct GameBlast {
    pub power: u32,
    /// In cells.
    pub radius: u8,
    pub damage_type: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Support")]
pub(super) struct GameSupport {
    /// Whether it carries other parts.
    pub supportive: bool,
    /// How many columns it may reach out from its support.
    pub span: u8,
    /// Whether it stands with no support.
    pub anchored: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Movement")]
pub(super) struct GameMovement {
    /// Whether units can walk on or through it.
    pub passable: bool,
    /// The time that doing so takes.
    pub cost: u8,
    /// How high units stand on it, in 24ths of a level.
    pub height: u8,
    /// Whether units climb it.
    pub ladder: bool,
    /// The tile that a door becomes when opened.
    pub opens: Option<usize>,
}

/// A map's parts, which are written one by one so that no list of them is held.
pub(super) struct GameParts<'a>(pub &'a Map);

impl Serialize for GameParts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = (0..self.0.size().levels()).flat_map(|level| parts_in_draw_order(self.0, level));
        serializer.collect_seq(parts.map(|(place, part)| GamePart {
            cell: place.cell.vector().into(),
            slot: place.slot.name(),
            tile: part.tile.index(),
            orient: part.orient.number(),
            damage: part.damage,
        }))
    }
}

/// A tile in a slot of a cell.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Part")]
pub(super) struct GamePart {
    pub cell: [i32; 3],
    pub slot: &'static str,
    pub tile: usize,
    /// 0 to 3 are clockwise quarter turns seen from above; 4 to 7 mirror x first and then turn.
    pub orient: u8,
    /// What it has taken towards its health.
    pub damage: u32,
}

/// One object of several parts. Damage to any of them counts for all, in place of their tiles' own health. When that
/// is spent, each becomes its tile's `destroyed`, and the group is over.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Group")]
pub(super) struct GameGroup<'a> {
    /// The prefab that it was made from.
    pub name: &'a str,
    /// Null means invulnerable.
    pub health: Option<u32>,
    pub parts: Vec<GamePlace>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Place")]
pub(super) struct GamePlace {
    pub cell: [i32; 3],
    pub slot: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Marker")]
pub(super) struct GameMarker {
    /// landing, spawn or objective.
    pub kind: &'static str,
    pub cell: [i32; 3],
    /// north, north_east, east and so on, if the designer chose one.
    pub facing: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Section")]
pub(super) struct GameSection<'a> {
    pub name: &'a str,
    /// Its lowest north-west cell.
    pub cell: [i32; 3],
    pub orient: u8,
}

/// A segment in world units.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Ray")]
pub(super) struct GameRay {
    pub from: [i32; 3],
    pub to: [i32; 3],
    /// Where a shot stops, or null if it gets through.
    pub shot: Option<GameHit>,
    /// Where sight stops, or null if it gets through.
    pub sight: Option<GameHit>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Hit")]
pub(super) struct GameHit {
    /// How far along the ray, from 0 to 1.
    pub t: f64,
    /// The voxel touched, counted from the map's corner, four to a cell. Of several touched at once, the lowest,
    /// then northmost, then westmost.
    pub voxel: [i32; 3],
}

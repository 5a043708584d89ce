//! A tile as it is written in `tiles/*.toml`.

use loftworks_voxel::{Shape, Slot};
use serde::Deserialize;

use super::{BlastEntry, MaterialRow};
use crate::reference::ContentRef;

/// The fields that it shares with `Tile` mean the same.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TileEntry {
    #[serde(default)]
    pub was: Vec<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub slot: Slot,
    pub shape: ContentRef<Shape>,
    pub art: Option<String>,
    pub sprite: Option<SpriteEntry>,
    #[serde(default)]
    pub see_through: bool,
    #[serde(default)]
    pub foliage: bool,
    #[serde(default)]
    pub opening: bool,
    pub health: Option<u32>,
    pub material: Option<ContentRef<MaterialRow>>,
    pub destroyed: Option<ContentRef<TileEntry>>,
    pub rubble: Option<ContentRef<TileEntry>>,
    pub explosive: Option<BlastEntry>,
    #[serde(default)]
    pub supportive: bool,
    #[serde(default)]
    pub span: u8,
    #[serde(default)]
    pub anchored: bool,
    #[serde(default)]
    pub height: u8,
    pub passable: Option<bool>,
    pub cost: Option<u8>,
    pub opens: Option<ContentRef<TileEntry>>,
    #[serde(default)]
    pub ladder: bool,
    #[serde(default)]
    pub variants: Vec<ContentRef<TileEntry>>,
    #[serde(default)]
    pub spin: bool,
}

/// Positions are in the sheet's pixels, so that adding to the sheet moves nothing.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpriteEntry {
    pub file: String,
    pub at: [i32; 2],
    pub size: Option<[i32; 2]>,
    pub anchor: Option<[i32; 2]>,
    pub cell_width: Option<i32>,
    #[serde(default)]
    pub facings: Vec<FacingEntry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FacingEntry {
    pub turn: Quarters,
    #[serde(default)]
    pub mirror: bool,
    pub at: [i32; 2],
    pub size: Option<[i32; 2]>,
    pub anchor: Option<[i32; 2]>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Quarters(pub u8);

impl TryFrom<i64> for Quarters {
    type Error = String;

    fn try_from(turn: i64) -> Result<Self, String> {
        if (0..4).contains(&turn) { Ok(Self(turn as u8)) } else { Err(format!("`turn` is 0 to 3, not {turn}")) }
    }
}
